//! SVG and PDF, drawn finely enough that a hairline wall holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use resvg::usvg;

use super::content::{Cells, Content, page_index};
use super::input::{Input, Kind, with_input};
use super::map::{Map, Unknown};
use crate::error::{Error, Result};
use crate::grid::{CSS_DPI, Colour, Grid, Picture, Print, Size, Vectors, require_memory};

/// A page is drawn with at least this many pixels along its longer side, and twice as fine as 96 dpi.
const LEAST_SIDE: f64 = 1400.0;
/// It is drawn again if that leaves its corridors narrower than this many pixels.
const LEAST_CORRIDOR: f64 = 7.0;
const MOST_PIXELS: f64 = 40e6;
/// The renderers count in 16 bits.
const MOST_SIDE: f64 = 30_000.0;

/// A PDF of any number of pages.
pub struct Book {
    pdf: Pdf,
    bytes: Arc<Vec<u8>>,
    file: PathBuf,
}

/// What a file of any kind holds.
pub enum Opened {
    /// One map.
    Map(Box<Map>),
    /// A PDF of several pages.
    Book(Box<Book>),
}

impl Opened {
    /// As [`Map::open_with`], but a PDF may have several pages.
    pub fn open(path: impl AsRef<Path>, unknown: Unknown) -> Result<Self> {
        let opened = with_input(path.as_ref(), |input| match input.kind {
            Kind::Pdf => Book::read(input).map(|book| Self::Book(book.into())),
            _ => Map::read(input, None, unknown).map(|map| Self::Map(map.into())),
        });
        match opened? {
            Self::Book(book) if book.pages() == 1 => Ok(Self::Map(book.page(1)?.into())),
            other => Ok(other),
        }
    }
}

impl Book {
    /// Fails if the file is no PDF, or one that is locked or broken.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        with_input(path.as_ref(), Self::read)
    }

    fn read(input: Input) -> Result<Self> {
        let (file, bytes) = (input.path.clone(), Arc::new(input.bytes()?));
        let damaged = || Error::format("the PDF is damaged or cut short");
        let pdf = Pdf::new(bytes.clone()).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
                Error::format("the PDF is locked with a password; save a copy without one")
            }
            LoadPdfError::Decryption(_) => {
                Error::format("the PDF is encrypted in a way that is not supported")
            }
            LoadPdfError::Invalid => damaged(),
        })?;
        // The parser makes the best of a part of a file, which would pass for pages with no maze.
        if !bytes.windows(5).rev().any(|mark| mark == b"%%EOF") {
            return Err(damaged());
        }
        if pdf.pages().is_empty() {
            return Err(Error::format("the PDF has no pages"));
        }
        Ok(Self { pdf, bytes, file })
    }

    /// The number of pages.
    pub fn pages(&self) -> usize {
        self.pdf.pages().len()
    }

    /// Draws one page. They count from 1.
    pub fn page(&self, number: usize) -> Result<Map> {
        let map = self
            .content(number)
            .and_then(super::open::into_map)
            .map_err(|error| error.in_file(&self.file))?;
        Ok(Map { file: Some(self.file.clone()), ..map })
    }

    fn content(&self, number: usize) -> Result<Content> {
        let index = page_index(number, self.pages())?;
        let page = &self.pdf.pages()[index];
        let (width, height) = page.render_dimensions();
        let sides = [width, height].map(|points| f64::from(points) * CSS_DPI / 72.0);
        drawn(sides, Vectors::Pdf(self.bytes.clone(), index), |size| {
            // The renderer rounds its size down.
            let scale = |pixels: usize, points: f32| (pixels as f32 + 0.01) / points;
            let settings = hayro::PixmapSettings {
                x_scale: scale(size.width, width),
                y_scale: scale(size.height, height),
                bg_color: hayro::vello_cpu::color::palette::css::WHITE,
            };
            let pixmap = hayro::render(
                page,
                &hayro::RenderCache::new(),
                &Default::default(),
                &Default::default(),
                &settings,
            );
            opaque(size, pixmap.data_as_u8_slice())
        })
    }
}

/// One page, counted from 1. A PDF of several pages needs that to be said.
pub(super) fn read(input: Input, page: Option<usize>) -> Result<Content> {
    if input.kind == Kind::Svg {
        page_index(page.unwrap_or(1), 1)?;
        return svg(&input.bytes()?);
    }
    let book = Book::read(input)?;
    match (page, book.pages()) {
        (None, count @ 2..) => Err(Error::SeveralPages(count)),
        _ => book.content(page.unwrap_or(1)),
    }
}

fn svg(bytes: &[u8]) -> Result<Content> {
    const FONT: &str = "DejaVu Sans";
    let mut options = usvg::Options { font_family: FONT.into(), ..usvg::Options::default() };
    // Pictures that are within the file are drawn. No other file is read.
    options.image_href_resolver.resolve_string = Box::new(|_, _| None);
    options
        .fontdb_mut()
        .load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
    // This is the family that stands in for any that is missing.
    options.fontdb_mut().set_serif_family(FONT);
    let tree = usvg::Tree::from_data(bytes, &options)
        .map_err(|cause| Error::format(format!("the SVG is damaged: {cause}")))?;
    let (size, tree) = (tree.size(), Arc::new(tree));
    drawn([size.width(), size.height()].map(f64::from), Vectors::Svg(tree.clone()), |pixels| {
        let draw = |ground: tiny_skia::Color| {
            let mut pixmap = tiny_skia::Pixmap::new(pixels.width as u32, pixels.height as u32)
                .ok_or_else(|| Error::format("the SVG is empty"))?;
            pixmap.fill(ground);
            let scale = tiny_skia::Transform::from_scale(
                pixels.width as f32 / size.width(),
                pixels.height as f32 / size.height(),
            );
            resvg::render(&tree, scale, &mut pixmap.as_mut());
            opaque(pixels, pixmap.data())
        };
        // A drawing that is all white was meant for a dark ground.
        let on_white = draw(tiny_skia::Color::WHITE)?;
        if on_white.mask(|colour| colour.luma() < 240).is_empty() {
            draw(tiny_skia::Color::BLACK)
        } else {
            Ok(on_white)
        }
    })
}

/// Has `draw` make a picture of a page with these sides, as finely as it needs.
fn drawn(
    sides: [f64; 2],
    vectors: Vectors,
    draw: impl Fn(Size) -> Result<Picture>,
) -> Result<Content> {
    let longer = sides[0].max(sides[1]);
    if !(sides[0].min(sides[1]) > 0.0 && longer.is_finite()) {
        return Err(Error::format("its page has no size"));
    }
    let finest = (MOST_PIXELS / (sides[0] * sides[1])).sqrt().min(MOST_SIDE / longer);
    let draw_at = |scale: f64| {
        let [width, height] = sides.map(|side| ((side * scale).round() as usize).max(1));
        require_memory(12 * width * height)?;
        draw(Size::new(width, height)?)
    };
    let scale = (LEAST_SIDE / longer).ceil().max(2.0).min(finest);
    let mut picture = draw_at(scale)?;
    let corridor = picture.mask(|colour| colour.luma() < 200).corridor_width();
    let needed = corridor.map_or(1.0, |width| (LEAST_CORRIDOR / width as f64).ceil());
    if needed > 1.0 && scale < finest {
        picture = draw_at((scale * needed).min(finest))?;
    }
    let Size { width, height } = picture.size();
    let dpi = [width as f64 / sides[0], height as f64 / sides[1]].map(|scale| scale * CSS_DPI);
    Ok(Content {
        print: Print { dpi: Some(dpi), vectors: Some(vectors) },
        ..Cells::Picture(picture).into()
    })
}

fn opaque(size: Size, rgba: &[u8]) -> Result<Picture> {
    let pixels = rgba.as_chunks::<4>().0;
    size.require_count(pixels.len())?;
    let row = |y: usize| &pixels[y * size.width..][..size.width];
    let is_grey =
        |y: usize| row(y).iter().fold(true, |all, &[r, g, b, _]| all & (r == g) & (g == b));
    Ok(if (0..size.height).all(is_grey) {
        Picture::from_grey(Grid::from_rows(size, |y, greys| {
            greys.iter_mut().zip(row(y)).for_each(|(grey, pixel)| *grey = pixel[0])
        }))
    } else {
        Picture::from_colours(Grid::from_rows(size, |y, colours| {
            colours
                .iter_mut()
                .zip(row(y))
                .for_each(|(colour, &[r, g, b, _])| *colour = Colour([r, g, b]));
        }))
    })
}
