//! How a field is drawn and saved.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isofront::task::Quantity;
use isofront::{Canvas, Field, Georeference, Paint, Palette, Style, Texture};
use serde_json::json;

use super::ground::choice;
use super::numbers;
use crate::report::{Report, short};

const STYLES: &[(&str, Style)] = &[
    ("map", Style::Map),
    ("lit", Style::Lit),
    ("cells", Style::Cells),
    ("overlay", Style::Overlay),
    ("key", Style::Key),
];

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Drawing")]
pub struct Look {
    /// A name such as viridis, magma, turbo or greys, or colours such as gold,red,transparent
    #[arg(long, value_name = "NAME|COLOURS")]
    palette: Option<Palette>,
    /// A coloured map, a lit surface, values in cells, the picture itself, or a key for print [default: to suit]
    #[arg(long, value_parser = choice(STYLES))]
    pub style: Option<Style>,
    /// Draw lines of equal distance, D apart [default: a round interval]
    #[arg(long, value_name = "D", value_parser = numbers::positive)]
    contours: Option<Option<f64>>,
    /// Colour in flat bands, as wide as the contours are apart
    #[arg(long)]
    bands: bool,
    /// Run through the palette and back in every D of distance; a GIF then loops
    #[arg(long, value_name = "D", value_parser = numbers::positive)]
    repeat: Option<f64>,
    /// Add a colour bar, and axes to a map
    #[arg(long)]
    legend: bool,
    /// The distances at the ends of the palette, and of a PNG --field
    #[arg(long, value_name = "A,B", value_parser = numbers::range, allow_hyphen_values = true)]
    range: Option<(f64, f64)>,
    /// The width of the picture, and of a PNG --field
    #[arg(long, value_name = "N")]
    width: Option<NonZeroUsize>,
    /// The colour of ink that is a source
    #[arg(long, alias = "ink-color", value_name = "COLOUR")]
    ink_colour: Option<Paint>,
    /// The colour of walls
    #[arg(long, alias = "wall-color", value_name = "COLOUR")]
    wall_colour: Option<Paint>,
    /// The colour of ground that is not reached
    #[arg(long, alias = "unreached-color", value_name = "COLOUR")]
    unreached_colour: Option<Paint>,
    /// How long a GIF moves for [default: 4, or 2 for a loop]
    #[arg(long, value_name = "SECONDS", value_parser = numbers::positive)]
    duration: Option<f64>,
    /// A GIF's frames in a second, up to 50 [default: 20, or 3 steps of the heap]
    #[arg(long, value_name = "N", value_parser = numbers::positive)]
    fps: Option<f64>,
    /// The distances: .npy, .tif, .csv or grey .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub field: Option<PathBuf>,
    /// The contours alone: .svg for a plotter, or .geojson
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub isolines: Option<PathBuf>,
}

impl Look {
    /// `quantity` is the legend's caption.
    pub fn dress<'a>(&self, canvas: Canvas<'a>, quantity: Quantity) -> Canvas<'a> {
        let range = |canvas: Canvas<'a>, (low, high)| canvas.range(low, high);
        let mut canvas = canvas.contours(self.contours.is_some()).bands(self.bands);
        canvas = self.palette.clone().into_iter().fold(canvas, Canvas::palette);
        canvas = self.style.into_iter().fold(canvas, Canvas::style);
        canvas = self.interval().into_iter().fold(canvas, Canvas::interval);
        canvas = self.repeat.into_iter().fold(canvas, Canvas::repeat);
        canvas = self.range.into_iter().fold(canvas, range);
        canvas = self.width.into_iter().map(usize::from).fold(canvas, Canvas::width);
        canvas = self.ink_colour.into_iter().fold(canvas, Canvas::ink_colour);
        canvas = self.wall_colour.into_iter().fold(canvas, Canvas::wall_colour);
        canvas = self.unreached_colour.into_iter().fold(canvas, Canvas::unreached_colour);
        canvas = self.duration.into_iter().fold(canvas, Canvas::duration);
        canvas = self.fps.into_iter().fold(canvas, Canvas::frame_rate);
        if self.legend { canvas.legend(quantity.to_string()) } else { canvas }
    }

    /// Fails if an option would have no file to act on.
    pub fn check(&self, picture: Option<&Path>) -> Result<()> {
        let is_gif =
            picture.and_then(Path::extension).is_some_and(|end| end.eq_ignore_ascii_case("gif"));
        ensure!(
            is_gif || self.duration.or(self.fps).is_none(),
            "--duration and --fps are for a GIF"
        );
        ensure!(
            self.width.is_none() || picture.is_some() || self.field.as_deref().is_some_and(is_png),
            "--width is for the picture and a PNG --field, and there is neither"
        );
        Ok(())
    }

    pub fn interval(&self) -> Option<f64> {
        self.contours.flatten()
    }

    pub fn texture(&self) -> Texture {
        let mut texture = Texture::default();
        (texture.range, texture.width) = (self.range, self.width.map(usize::from));
        texture
    }
}

/// Saves a field if that was asked for, and says what a PNG's greys mean.
pub fn save_field(
    field: &Field,
    path: &Option<PathBuf>,
    place: Option<&Georeference>,
    texture: Texture,
    report: &mut Report,
) -> Result<()> {
    let Some(png) = path.as_ref().filter(|path| is_png(path)) else {
        return Ok(report.save(path, |path| field.save_with(path, place, None))?);
    };
    report.save(path, |path| field.save_texture(path, texture))?;
    let (low, high) = texture.range.unwrap_or_else(|| field.png_range());
    let (black, white) = if texture.is_inverted { (high, low) } else { (low, high) };
    report.set("range", json!([black, white]));
    report.say(format!(
        "in {}, black is {} and white is {}",
        png.display(),
        short(black),
        short(white)
    ));
    Ok(())
}

pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}
