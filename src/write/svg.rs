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
    let on_paper = |pixels: usize, axis: usize| match figure.print.dpi {
        Some(dpi) => format!("{}in", (pixels as f64 / dpi[axis] * 1e4).round() / 1e4),
        None => pixels.to_string(),
    };
    let mut document = Document::new()
        .set("version", "1.1")
        .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        .set("width", on_paper(width, 0))
        .set("height", on_paper(height, 1))
        .set("viewBox", (0, 0, width, height));
    if !figure.is_translucent() {
        document.append(
            Rectangle::new().set("width", width).set("height", height).set("fill", "#ffffff"),
        );
    }
    #[cfg(feature = "documents")]
    let mut vectors = figure.print.vectors;
    for item in figure.items {
        #[cfg(feature = "documents")]
        if let (Some(vectors), Item::Image { raster, .. }) = (vectors.take(), &item) {
            document.append(original(&vectors, raster.size())?);
            continue;
        }
        match item {
            Item::Image { corner, raster } => {
                let mut png = Vec::new();
                raster_png(&mut png, &raster, None)?;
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

/// A page at this size. It is written anew from what was parsed, so no script or link comes with it.
#[cfg(feature = "documents")]
fn original(
    vectors: &crate::grid::Vectors,
    size: crate::grid::Size,
) -> io::Result<svg::node::element::Group> {
    let (text, width, height) = match vectors {
        crate::grid::Vectors::Svg(tree) => {
            (tree.to_string(&Default::default()), tree.size().width(), tree.size().height())
        }
        crate::grid::Vectors::Pdf(bytes, index) => {
            let pdf = hayro::hayro_syntax::Pdf::new(bytes.clone())
                .map_err(|_| io::ErrorKind::InvalidData)?;
            let (page, cache) = (&pdf.pages()[*index], hayro_svg::RenderCache::new());
            let (width, height) = page.render_dimensions();
            (
                hayro_svg::convert(page, &cache, &Default::default(), &Default::default()),
                width,
                height,
            )
        }
    };
    let scale = format!("scale({} {})", size.width as f32 / width, size.height as f32 / height);
    Ok(svg::node::element::Group::new()
        .set("class", "page")
        .set("transform", scale)
        .add(svg::node::Blob::new(text)))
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
