//! Isolines alone: GeoJSON for a map, or SVG for a pen plotter or a cutter.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;
use svg::node::element::{self, Description, Group};
use svg::{Document, Node};

use super::atomic::save;
use super::format::{Format, Output};
use super::geojson::{self, Placer};
use crate::error::Result;
use crate::grid::{CSS_DPI, Georeference, Point, Print, line_length, round_step};
use crate::solve::Field;
use crate::task::{FieldResult, SolveResult, TerrainResult};
use crate::trace::Isoline;

const MM_PER_INCH: f64 = 25.4;
/// In millimetres: ground that is larger than the first is drawn to scale, about as large as the second.
const SHEETS: [f64; 2] = [2000.0, 280.0];
/// A pen would leave only a dot for a stroke of less than this share of the drawing's side.
const SPECK: f64 = 0.01;

impl FieldResult<'_> {
    /// Saves the [`Field::isolines`] as GeoJSON with a feature for each level, or as SVG with a group for each.
    pub fn save_isolines(&self, path: impl AsRef<Path>, interval: Option<f64>) -> Result<()> {
        let sheet = Sheet::new(&self.field, self.quantity.unit, self.map.print());
        save_isolines(path.as_ref(), &self.field, interval, self.map.georeference(), sheet)
    }
}

impl SolveResult<'_> {
    /// As [`FieldResult::save_isolines`]. Fails if no ends were found.
    pub fn save_isolines(&self, path: impl AsRef<Path>, interval: Option<f64>) -> Result<()> {
        let field = &self.trips.as_ref().map_err(|&doubt| crate::Error::NoMaze(doubt))?.field;
        let sheet = Sheet::new(field, self.quantity.unit, self.map.print());
        save_isolines(path.as_ref(), field, interval, self.map.georeference(), sheet)
    }
}

impl TerrainResult {
    /// As [`FieldResult::save_isolines`].
    pub fn save_isolines(&self, path: impl AsRef<Path>, interval: Option<f64>) -> Result<()> {
        let sheet = Sheet::new(&self.field, self.unit, &Print::default());
        save_isolines(path.as_ref(), &self.field, interval, self.terrain.georeference(), sheet)
    }
}

/// How large a field is on paper.
struct Sheet {
    /// The sides of a pixel, in millimetres.
    pixel: Point,
    /// How many times as large the ground is, if it has a size.
    scale: Option<f64>,
    /// See [`Map::fineness`](crate::Map::fineness).
    fineness: f64,
}

impl Sheet {
    /// Lengths in a unit with no name are taken as millimetres.
    fn new(field: &Field, unit: &str, print: &Print) -> Self {
        let (cell, size, fineness) = (field.cell(), field.size(), print.fineness());
        if unit == "px" {
            let [across, down] = print.dpi.unwrap_or([CSS_DPI; 2]).map(|dpi| MM_PER_INCH / dpi);
            return Self { pixel: Point::new(across, down), scale: None, fineness };
        }
        let pixel = Point::new(cell.dx, cell.dy) * if unit == "m" { 1000.0 } else { 1.0 };
        let side = (pixel.x * size.width as f64).max(pixel.y * size.height as f64);
        let scale = if side > SHEETS[0] { round_step(side, SHEETS[1]) } else { 1.0 };
        Self { pixel: pixel * (1.0 / scale), scale: Some(scale), fineness }
    }
}

fn save_isolines(
    path: &Path,
    field: &Field,
    interval: Option<f64>,
    place: Option<&Georeference>,
    sheet: Sheet,
) -> Result<()> {
    let (format, isolines) = (Output::Isolines.format(path)?, field.isolines(interval)?);
    if format == Format::Svg {
        return save(path, |sink| plot(sink, field, &isolines, &sheet));
    }
    let (positions, half) =
        (Placer::new(place).map_err(|error| error.in_file(path))?, Point::new(0.5, 0.5));
    let as_given = |&at: &Point| {
        (if sheet.fineness == 1.0 { at } else { (at + half) * (1.0 / sheet.fineness) - half }, None)
    };
    let feature = |Isoline { level, lines }: &Isoline| {
        let lines = lines
            .iter()
            .map(|line| positions.lines(line.iter().map(as_given)))
            .collect::<Result<Vec<_>>>()?;
        Ok((lines.concat(), json!({ "level": level })))
    };
    let features = isolines.iter().map(feature).collect::<Result<Vec<_>>>()?;
    save(path, |sink| geojson::write(sink, features))
}

/// One unit of the drawing is a millimetre.
fn plot(
    sink: &mut impl Write,
    field: &Field,
    isolines: &[Isoline],
    sheet: &Sheet,
) -> io::Result<()> {
    let (size, rounded) = (field.size(), |mm: f64| (mm * 1000.0).round() / 1000.0);
    let (width, height) =
        (rounded(size.width as f64 * sheet.pixel.x), rounded(size.height as f64 * sheet.pixel.y));
    let mut document = Document::new()
        .set("version", "1.1")
        .set("xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape")
        .set("width", format!("{width}mm"))
        .set("height", format!("{height}mm"))
        .set("viewBox", (0, 0, width, height));
    if let Some(scale) = sheet.scale {
        document.append(Description::new().add(svg::node::Text::new(format!("Scale 1:{scale}"))));
    }
    let stroke = |line: &Vec<Point>| {
        let mut data = String::new();
        let is_closed = line.first() == line.last();
        for (i, at) in line[..line.len() - usize::from(is_closed)].iter().enumerate() {
            let [x, y] = [(at.x + 0.5) * sheet.pixel.x, (at.y + 0.5) * sheet.pixel.y].map(rounded);
            let _ = write!(data, "{}{x} {y}", if i == 0 { 'M' } else { 'L' });
        }
        element::Path::new().set("d", data + if is_closed { "Z" } else { "" })
    };
    for Isoline { level, lines } in isolines {
        let mut strokes = lines
            .iter()
            .filter(|line| line_length(line) >= SPECK * size.longer_side() as f64)
            .map(stroke)
            .peekable();
        let layer = Group::new()
            .set("id", format!("level_{level}"))
            .set("inkscape:groupmode", "layer")
            .set("inkscape:label", level.to_string())
            .set("fill", "none")
            .set("stroke", "#000000")
            .set("stroke-width", rounded((width.max(height) / 300.0).min(0.3)))
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round");
        if strokes.peek().is_some() {
            document.append(strokes.fold(layer, Group::add));
        }
    }
    writeln!(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{document}")
}
