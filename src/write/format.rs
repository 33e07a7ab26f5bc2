//! Which formats each kind of output may have.

use std::io;
use std::path::Path;

use super::geojson::Placer;
use crate::error::{Error, Result};
use crate::grid::{Georeference, Size};

/// A kind of file that can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A drawn picture.
    Picture,
    /// Distances or errors on a grid.
    Field,
    /// A path or a route.
    Path,
    /// Labels or flow.
    Layer,
    /// A table of distances or next hops.
    Table,
    /// The figures of a study.
    Figures,
    /// Lines of equal distance.
    Isolines,
    /// Labels, which a TIFF can hold too.
    Labels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    Gif,
    Svg,
    Pdf,
    Npy,
    Tiff,
    Csv,
    GeoJson,
    Gpx,
}

impl Output {
    /// The file that saving to this path would make or replace, with every link followed.
    pub fn destination(path: impl AsRef<Path>) -> Result<std::path::PathBuf> {
        super::atomic::followed(path.as_ref()).map_err(|error| Error::from(error).in_file(path))
    }

    /// Whether a name stands for standard output, as `-.png` does and any other with that stem.
    pub fn is_standard(path: impl AsRef<Path>) -> bool {
        path.as_ref().with_extension("") == Path::new("-")
    }

    fn formats(self) -> &'static [(&'static str, Format)] {
        use Format::*;
        match self {
            Self::Picture => &[
                ("png", Png),
                ("jpg", Jpeg),
                ("jpeg", Jpeg),
                ("svg", Svg),
                ("gif", Gif),
                ("tif", Tiff),
                ("tiff", Tiff),
                ("pdf", Pdf),
            ],
            Self::Field => {
                &[("npy", Npy), ("tif", Tiff), ("tiff", Tiff), ("png", Png), ("csv", Csv)]
            }
            Self::Path => &[("csv", Csv), ("geojson", GeoJson), ("json", GeoJson), ("gpx", Gpx)],
            Self::Layer => &[("npy", Npy), ("png", Png)],
            Self::Labels => &[("npy", Npy), ("png", Png), ("tif", Tiff), ("tiff", Tiff)],
            Self::Table => &[("csv", Csv), ("npy", Npy)],
            Self::Figures => &[("csv", Csv)],
            Self::Isolines => &[("svg", Svg), ("geojson", GeoJson), ("json", GeoJson)],
        }
    }

    /// Finds a wrong extension or a place that cannot be written, before any slow work is done.
    pub fn check(self, path: impl AsRef<Path>) -> Result<()> {
        self.format(path.as_ref())?;
        super::atomic::check(path.as_ref())
    }

    /// Finds a format that cannot hold what lies here, and says whether it will have the map's own
    /// coordinates where readers expect longitude and latitude.
    pub fn check_place(self, path: impl AsRef<Path>, place: Option<&Georeference>) -> Result<bool> {
        let is_on_globe = || Placer::new(place).map(|positions| positions.is_on_globe());
        let is_local = match self.format(path.as_ref())? {
            Format::Gpx => {
                is_on_globe().and_then(|is| is.then_some(false).ok_or(Error::NotOnGlobe))
            }
            Format::GeoJson => is_on_globe().map(|is| !is && place.is_some()),
            _ => Ok(false),
        };
        is_local.map_err(|error| error.in_file(path))
    }

    pub(super) fn format(self, path: &Path) -> Result<Format> {
        let extension = path.extension().unwrap_or_default();
        let found = self.formats().iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let names: Vec<_> = self.formats().iter().map(|(name, _)| format!(".{name}")).collect();
            Error::invalid(format!("this output's name must end in one of {}", names.join(", ")))
                .in_file(path)
        })
    }
}

/// The sides of a GIF or a JPEG.
pub(super) fn short_sides(size: Size) -> io::Result<(u16, u16)> {
    let side = |pixels: usize| {
        u16::try_from(pixels)
            .map_err(|_| io::Error::other("this format holds at most 65,535 pixels on a side"))
    };
    Ok((side(size.width)?, side(size.height)?))
}
