//! How a field is drawn and saved.

use std::path::PathBuf;

use anyhow::Result;
use isofront::task::Quantity;
use isofront::{Canvas, Field, Georeference, Palette, Style};
use serde_json::json;

use super::ground::choice;
use super::numbers;
use crate::report::{Report, short};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Drawing")]
pub struct Look {
    /// A name such as viridis, magma, turbo or greys, or colours such as gold,red,navy
    #[arg(long, value_name = "NAME|COLOURS")]
    palette: Option<Palette>,
    /// Draw a coloured map, over the picture itself, or a key for print [default: map, or overlay on a photo]
    #[arg(long, value_parser = choice(&[("map", Style::Map), ("overlay", Style::Overlay), ("key", Style::Key)]))]
    pub style: Option<Style>,
    /// Draw lines of equal distance, D apart [default: a round interval]
    #[arg(long, value_name = "D", value_parser = numbers::positive)]
    contours: Option<Option<f64>>,
    /// Colour in flat bands, as wide as the contours are apart
    #[arg(long)]
    bands: bool,
    /// Run through the palette and back in every D of distance
    #[arg(long, value_name = "D", value_parser = numbers::positive)]
    repeat: Option<f64>,
    /// Add a colour bar
    #[arg(long)]
    legend: bool,
    /// The distances at the ends of the palette, and of a 16-bit PNG
    #[arg(long, value_name = "A,B", value_parser = numbers::range, allow_hyphen_values = true)]
    pub range: Option<(f64, f64)>,
    /// The distances: .npy, .tif, .csv or 16-bit .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub field: Option<PathBuf>,
}

impl Look {
    /// `quantity` is the legend's caption.
    pub fn dress<'a>(&self, canvas: Canvas<'a>, quantity: Quantity) -> Canvas<'a> {
        let mut canvas = canvas.contours(self.contours.is_some()).bands(self.bands);
        if let Some(palette) = &self.palette {
            canvas = canvas.palette(palette.clone());
        }
        if let Some(style) = self.style {
            canvas = canvas.style(style);
        }
        if let Some(interval) = self.contours.flatten() {
            canvas = canvas.interval(interval);
        }
        if let Some(period) = self.repeat {
            canvas = canvas.repeat(period);
        }
        if let Some((low, high)) = self.range {
            canvas = canvas.range(low, high);
        }
        if self.legend { canvas.legend(quantity.to_string()) } else { canvas }
    }
}

/// Saves a field if that was asked for, and says what a PNG's greys mean.
pub fn save_field(
    field: &Field,
    path: &Option<PathBuf>,
    place: Option<&Georeference>,
    range: Option<(f64, f64)>,
    report: &mut Report,
) -> Result<()> {
    report.save(path, |path| field.save_with(path, place, range))?;
    if let Some(path) = path.as_ref().filter(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    }) {
        let (low, high) = range.unwrap_or_else(|| field.png_range());
        report.set("range", json!([low, high]));
        report.say(format!(
            "in {}, black is {} and white is {}",
            path.display(),
            short(low),
            short(high)
        ));
    }
    Ok(())
}
