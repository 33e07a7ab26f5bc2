//! PDF, with a page for each figure. A page that came as vectors stays vectors.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Transform};
use krilla::image::Image;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Stroke};
use krilla::pdf::{Pdf, PdfDocument};
use krilla::surface::Surface;
use krilla_svg::SurfaceExt;
use tiny_skia::PathSegment;

use super::atomic::save;
use super::png::raster_png;
use crate::error::Result;
use crate::grid::{CSS_DPI, Colour, Vectors};
use crate::render::{Figure, Item, Lines, Raster};

/// A PDF in the making.
#[derive(Default)]
pub struct PdfPages {
    document: krilla::Document,
    /// The last PDF that a page was taken from, so that its pages share their fonts.
    source: Option<(Arc<Vec<u8>>, PdfDocument)>,
}

pub(super) fn write(sink: &mut impl Write, figure: Figure) -> io::Result<()> {
    let mut pages = PdfPages::default();
    pages.draw(figure)?;
    pages.write(sink)
}

fn failed(cause: impl std::fmt::Debug) -> io::Error {
    io::Error::other(format!("the PDF cannot be made: {cause:?}"))
}

impl PdfPages {
    /// Adds a page of the figure's size in print.
    pub fn add(&mut self, figure: Figure) -> Result<()> {
        Ok(self.draw(figure)?)
    }

    /// Writes the file.
    pub fn save(self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |sink| self.write(sink))
    }

    fn write(self, sink: &mut impl Write) -> io::Result<()> {
        sink.write_all(&self.document.finish().map_err(failed)?)
    }

    fn draw(&mut self, figure: Figure) -> io::Result<()> {
        let Figure { size, items, mut print } = figure;
        if let Some(Vectors::Pdf(bytes, _)) = &print.vectors
            && self.source.as_ref().is_none_or(|(known, _)| !Arc::ptr_eq(known, bytes))
        {
            let pdf = Pdf::new(bytes.clone()).map_err(failed)?;
            self.source = Some((bytes.clone(), PdfDocument::new(Arc::new(pdf))));
        }
        let [across, down] = print.dpi.unwrap_or([CSS_DPI; 2]).map(|dpi| (72.0 / dpi) as f32);
        let settings = PageSettings::from_wh(size.width as f32 * across, size.height as f32 * down);
        let mut page = self.document.start_page_with(settings.ok_or_else(|| failed(size))?);
        let mut surface = page.surface();
        surface.push_transform(&Transform::from_scale(across, down));
        let drawn = items.into_iter().try_for_each(|item| match item {
            Item::Image { corner, raster } => {
                surface
                    .push_transform(&Transform::from_translate(corner.x as f32, corner.y as f32));
                let drawn = image(
                    &mut surface,
                    &raster,
                    print.vectors.take(),
                    self.source.as_ref().map(|source| &source.1),
                );
                surface.pop();
                drawn
            }
            Item::Lines(lines) => {
                stroke(&mut surface, &lines);
                Ok(())
            }
            Item::Shape { path, colour, .. } => {
                fill(&mut surface, &path, colour);
                Ok(())
            }
        });
        surface.pop();
        drawn
    }
}

fn image(
    surface: &mut Surface,
    raster: &Raster,
    vectors: Option<Vectors>,
    source: Option<&PdfDocument>,
) -> io::Result<()> {
    let size = krilla::geom::Size::from_wh(raster.size().width as f32, raster.size().height as f32)
        .ok_or_else(|| failed(raster.size()))?;
    match (vectors, source) {
        (Some(Vectors::Pdf(_, index)), Some(source)) => surface.draw_pdf_page(source, size, index),
        (Some(Vectors::Svg(tree)), _) => {
            surface.draw_svg(&tree, size, Default::default()).ok_or_else(|| failed("its SVG"))?
        }
        _ => {
            let mut png = Vec::new();
            raster_png(&mut png, raster, None)?;
            surface.draw_image(Image::from_png(png.into(), false).map_err(failed)?, size);
        }
    }
    Ok(())
}

fn stroke(surface: &mut Surface, lines: &Lines) {
    let mut path = PathBuilder::new();
    for line in lines.lines.iter().filter(|line| !line.is_empty()) {
        path.move_to(line[0].x as f32, line[0].y as f32);
        line[1..].iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    }
    let Some(path) = path.finish() else { return };
    let casing = lines.casing.map(|(colour, border)| (colour, lines.width + 2.0 * border));
    surface.set_fill(None);
    for (Colour([r, g, b]), width) in casing.into_iter().chain([(lines.colour, lines.width)]) {
        surface.set_stroke(Some(Stroke {
            paint: rgb::Color::new(r, g, b).into(),
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            opacity: NormalizedF32::new(lines.opacity as f32).unwrap_or(NormalizedF32::ONE),
            ..Stroke::default()
        }));
        surface.draw_path(&path);
    }
}

fn fill(surface: &mut Surface, shape: &tiny_skia::Path, Colour([r, g, b]): Colour) {
    let mut path = PathBuilder::new();
    for segment in shape.segments() {
        match segment {
            PathSegment::MoveTo(to) => path.move_to(to.x, to.y),
            PathSegment::LineTo(to) => path.line_to(to.x, to.y),
            PathSegment::QuadTo(via, to) => path.quad_to(via.x, via.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => path.close(),
        }
    }
    let Some(path) = path.finish() else { return };
    surface.set_stroke(None);
    surface.set_fill(Some(Fill { paint: rgb::Color::new(r, g, b).into(), ..Fill::default() }));
    surface.draw_path(&path);
}
