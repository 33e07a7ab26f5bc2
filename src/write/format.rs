//! Which formats each kind of output may have.

use std::path::Path;

use crate::error::{Error, Result};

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
}

impl Output {
    /// The file that saving to this path would make or replace, with every link followed.
    pub fn destination(path: impl AsRef<Path>) -> Result<std::path::PathBuf> {
        super::atomic::followed(path.as_ref()).map_err(|error| Error::from(error).in_file(path))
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
            Self::Path => &[("csv", Csv), ("geojson", GeoJson), ("json", GeoJson)],
            Self::Layer => &[("npy", Npy), ("png", Png)],
            Self::Table => &[("csv", Csv), ("npy", Npy)],
            Self::Figures => &[("csv", Csv)],
        }
    }

    /// Finds a wrong extension or a place that cannot be written, before any slow work is done.
    pub fn check(self, path: impl AsRef<Path>) -> Result<()> {
        self.format(path.as_ref())?;
        super::atomic::check(path.as_ref())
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
