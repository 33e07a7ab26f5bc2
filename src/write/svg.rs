//! SVG 1.1, with plain attributes only: some editors drop what CSS or SVG 2 styles.

use std::fmt::Write as _;
use std::io::{self, Write};

use base64::Engine;
use svg::node::element::{Image, Path, Rectangle, Title};
use svg::{Document, Node};
use tiny_skia::PathSegment;

use super::png::raster_png;
use crate::grid::Colour;
use crate::render::{Figure, Item, Lines};

pub(super) fn write(sink: &mut impl Write, figure: Figure) -> io::Result<()> {
    let (width, height) = (figure.size.width, figure.size.height);
    let mut document = Document::new()
        .set("version", "1.1")
        .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "#ffffff"));
    for item in figure.items {
        match item {
            Item::Image { corner, raster } => {
                let mut png = Vec::new();
                raster_png(&mut png, &raster)?;
                let link = format!(
                    "data:image/png;base64,{}",
                    base64::prelude::BASE64_STANDARD.encode(png)
                );
                let placed = Image::new().set("x", corner.x).set("y", corner.y);
                document.append(
                    placed
                        .set("width", raster.size().width)
                        .set("height", raster.size().height)
                        .set("xlink:href", link),
                );
            }
            Item::Lines(lines) => strokes(&lines).for_each(|path| document.append(path)),
            Item::Shape { path, colour, words } => {
                let mut shape =
                    Path::new().set("d", outline(&path)).set("fill", colour.to_string());
                if let Some(words) = words {
                    // XML has no way to hold these characters.
                    shape.append(Title::new(words.replace(
                        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
                        " ",
                    )));
                }
                document.append(shape);
            }
        }
    }
    writeln!(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{document}")
}

/// Two decimals, which is a hundredth of a pixel.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

fn strokes(lines: &Lines) -> impl Iterator<Item = Path> {
    let mut data = String::new();
    for line in &lines.lines {
        for (i, point) in line.iter().enumerate() {
            let _ = write!(
                data,
                "{}{} {}",
                if i == 0 { 'M' } else { 'L' },
                rounded(point.x),
                rounded(point.y)
            );
        }
    }
    let stroke = move |(colour, width): (Colour, f64)| {
        let path = Path::new().set("class", lines.name).set("d", data.as_str()).set("fill", "none");
        let path = path
            .set("stroke", colour.to_string())
            .set("stroke-width", rounded(width))
            .set("stroke-opacity", lines.opacity);
        path.set("stroke-linecap", "round").set("stroke-linejoin", "round")
    };
    let casing = lines.casing.map(|(colour, border)| (colour, lines.width + 2.0 * border));
    casing.into_iter().chain([(lines.colour, lines.width)]).map(stroke)
}

fn outline(path: &tiny_skia::Path) -> String {
    let command = |letter: char, points: &[tiny_skia::Point]| {
        let numbers: Vec<_> = points
            .iter()
            .map(|at| format!("{} {}", rounded(at.x.into()), rounded(at.y.into())))
            .collect();
        format!("{letter}{}", numbers.join(" "))
    };
    let segment = |segment| match segment {
        PathSegment::MoveTo(to) => command('M', &[to]),
        PathSegment::LineTo(to) => command('L', &[to]),
        PathSegment::QuadTo(via, to) => command('Q', &[via, to]),
        PathSegment::CubicTo(first, second, to) => command('C', &[first, second, to]),
        PathSegment::Close => command('Z', &[]),
    };
    path.segments().map(segment).collect()
}
