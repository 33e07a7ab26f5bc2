//! A field and its paths, drawn over a picture.

use super::shading::Shading;
use super::ticks::round_step;
use super::{Figure, Lines, Palette, Raster, backdrop, contours, theme};
use crate::error::{Error, Result, positive};
use crate::grid::{
    Colour, Path, Picture, Pixel, Point, Print, Size, quantile, require_memory, strided,
};
use crate::maze::Sighting;
use crate::solve::Field;

/// A small picture is enlarged by a whole factor towards this many pixels.
const COMFORTABLE: usize = 900;
/// A picture with very narrow corridors is enlarged further, but not past this.
const LARGEST_ENLARGED: usize = 2100;

/// What lies under the paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// The field in colour, with dark walls and pale unreached ground.
    Map,
    /// The picture itself. The field tints it only if there is no path to show.
    Overlay,
    /// The picture itself with a thin line and nothing else, for print.
    Key,
}

/// A picture in the making. Its parts may be given in any order.
///
/// ```
/// use isofront::{Canvas, Mask, Method, Picture, Problem, Size};
///
/// let walls = Mask::from_fn(Size::new(1000, 600)?, |pixel| pixel.x == 500 && pixel.y > 150);
/// let field = Problem::new(walls.clone()).source((200, 400))?.solve(Method::Fmm2)?;
/// let (picture, path) = (Picture::from_ink(walls), field.trace((800, 400)));
///
/// let canvas = Canvas::new(&picture).field(&field).path(path.as_ref()).contours(true);
/// assert_eq!(canvas.figure()?.size(), picture.size());
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Canvas<'a> {
    pub(super) picture: &'a Picture,
    pub(super) field: Option<&'a Field>,
    pub(super) paths: Vec<&'a Path>,
    pub(super) style: Option<Style>,
    pub(super) notices: Vec<(Pixel, f64)>,
    refusal: Option<&'a Sighting>,
    palette: Option<Palette>,
    range: Option<(f64, f64)>,
    interval: Option<f64>,
    period: Option<f64>,
    has_contours: bool,
    has_bands: bool,
    pub(super) legend: Option<String>,
    pub(super) path_width: Option<f64>,
    pub(super) path_colour: Option<Colour>,
    pub(super) dashes: Option<[f64; 2]>,
}

/// How the picture's pixels map to a figure's.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The figure's pixels for each of the picture's.
    pub zoom: f64,
    /// The usual width of a corridor in the picture, if it has walls.
    pub corridor: Option<usize>,
    pub size: Size,
}

impl Frame {
    /// Enlarges a tiny picture by a whole factor.
    pub fn fitting(size: Size, corridor: Option<usize>) -> Self {
        let for_corridors = corridor
            .map_or(1, |width| 4usize.div_ceil(width))
            .min(LARGEST_ENLARGED / size.longer_side());
        let factor = (COMFORTABLE / size.longer_side()).max(for_corridors).max(1);
        Self { zoom: factor as f64, corridor, size: size.enlarged(factor) }
    }

    pub fn place(&self, point: Point) -> Point {
        (point + Point::new(0.5, 0.5)) * self.zoom
    }

    /// A width that is thick in the figure but leaves room in a corridor.
    pub fn line_width(&self) -> f64 {
        let side = self.size.longer_side() as f64;
        let in_corridor =
            self.corridor.map_or(f64::INFINITY, |corridor| 0.34 * corridor as f64 * self.zoom);
        in_corridor.min(side / 110.0).max(1.0)
    }

    pub fn pin_radius(&self) -> f64 {
        (1.3 * self.line_width()).max(self.size.longer_side() as f64 / 120.0)
    }
}

impl<'a> Canvas<'a> {
    /// A canvas that shows only the picture so far.
    pub fn new(picture: &'a Picture) -> Self {
        Self {
            picture,
            field: None,
            paths: Vec::new(),
            style: None,
            notices: Vec::new(),
            refusal: None,
            palette: None,
            range: None,
            interval: None,
            period: None,
            has_contours: false,
            has_bands: false,
            legend: None,
            path_width: None,
            path_colour: None,
            dashes: None,
        }
    }

    /// Shows a field, which must be of the picture's size. A volume is shown by three slices.
    pub fn field(self, field: &'a Field) -> Self {
        Self { field: Some(field), ..self }
    }

    /// Adds a path and marks its ends. `None` adds nothing.
    pub fn path(mut self, path: impl Into<Option<&'a Path>>) -> Self {
        self.paths.extend(path.into());
        self
    }

    /// Rings a place, such as a door that is too narrow. The radius is in pixels.
    pub fn notice(mut self, pixel: Pixel, radius: f64) -> Self {
        self.notices.push((pixel, radius));
        self
    }

    /// Shows what was seen in place of a route.
    pub(super) fn refusal(self, refusal: Option<&'a Sighting>) -> Self {
        Self { refusal, ..self }
    }

    /// By default a path is drawn over a photograph, and anything else as a map.
    pub fn style(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
    }

    /// The default is green to violet, by way of white in a signed field.
    pub fn palette(self, palette: Palette) -> Self {
        Self { palette: Some(palette), ..self }
    }

    /// Fixes the values at the palette's ends, so that two pictures can be compared.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// Draws lines of equal distance.
    pub fn contours(self, has_contours: bool) -> Self {
        Self { has_contours, ..self }
    }

    /// Colours the field in flat bands.
    pub fn bands(self, has_bands: bool) -> Self {
        Self { has_bands, ..self }
    }

    /// The distance between contours, and the width of bands. The default is a round number.
    pub fn interval(self, interval: f64) -> Self {
        Self { interval: Some(interval), ..self }
    }

    /// Runs through the palette and back again in each stretch of this distance.
    pub fn repeat(self, period: f64) -> Self {
        Self { period: Some(period), ..self }
    }

    /// Adds a colour bar with this caption below the picture.
    pub fn legend(self, caption: impl Into<String>) -> Self {
        Self { legend: Some(caption.into()), ..self }
    }

    /// The width of paths, in the picture's pixels. The default suits the corridors.
    pub fn path_width(self, width: f64) -> Self {
        Self { path_width: Some(width), ..self }
    }

    /// The colour of paths.
    pub fn path_colour(self, colour: Colour) -> Self {
        Self { path_colour: Some(colour), ..self }
    }

    /// Draws paths in dashes of this length, with gaps of that, in the picture's pixels.
    pub fn dashes(self, dash: f64, gap: f64) -> Self {
        Self { dashes: Some([dash, gap]), ..self }
    }

    /// Draws everything. Fails if the field's size is not the picture's, or a setting makes no sense.
    pub fn figure(&self) -> Result<Figure> {
        self.check()?;
        Ok(match (self.refusal, self.field) {
            (Some(sighting), _) => sighting.figure_over(self.picture),
            (_, Some(field)) if field.shape().depth() > 1 => self.slices(field),
            _ => self.draw(self.frame()),
        })
    }

    pub(super) fn draw(&self, frame: Frame) -> Figure {
        let is_key = self.style == Some(Style::Key);
        let is_overlay = self.style.map_or_else(
            || !self.paths.is_empty() && self.picture.is_photo(),
            |style| style != Style::Map,
        );
        let field = self.field.filter(|_| !is_key && (!is_overlay || self.paths.is_empty()));
        let raster = match field {
            Some(field) => self.coloured(field, is_overlay, frame),
            None => Raster::Colours(self.picture.map(|colour| colour)),
        };
        let mut figure = Figure::of(raster.enlarged(frame.zoom as usize));
        let Print { dpi, vectors } = self.picture.print.clone();
        figure.print = Print {
            dpi: dpi.map(|dpi| dpi.map(|dpi| dpi * frame.zoom)),
            vectors: vectors.filter(|_| field.is_none()),
        };
        self.add_contours(&mut figure, frame);
        let route = self.route(frame, is_overlay || self.field.is_none());
        if is_key {
            figure.stroke(route)
        } else {
            self.add_marks(&mut figure, frame, route, field.is_some())
        }
        figure
    }

    pub(super) fn check(&self) -> Result<()> {
        for (what, value) in [
            ("the interval", self.interval),
            ("the period", self.period),
            ("a path's width", self.path_width),
            ("a dash", self.dashes.map(|[dash, _]| dash)),
            ("the gap between dashes", self.dashes.map(|[_, gap]| gap)),
        ] {
            value.map(|value| positive(what, value)).transpose()?;
        }
        if let Some((low, high)) =
            self.range.filter(|(low, high)| !(low < high && (high - low).is_finite()))
        {
            return Err(Error::invalid(format!("a range must rise, and {low} to {high} does not")));
        }
        let Some(field) = self.field else { return Ok(()) };
        self.picture.size().require_same(field.size())?;
        if field.shape().depth() > 1 {
            return Ok(());
        }
        let frame = self.frame();
        if let Some(interval) = self.interval.filter(|_| self.has_contours) {
            let least = 1.5 * usual_rise(field) / frame.zoom;
            if interval < least {
                let least = least as f32;
                return Err(Error::invalid(format!(
                    "contours {interval} apart would run together; \
                     they must be at least {least} apart"
                )));
            }
        }
        require_memory(2 * frame.size.area())
    }

    pub(super) fn frame(&self) -> Frame {
        let (size, corridor) =
            (self.picture.size(), self.field.and_then(|field| field.walls().corridor_width()));
        // Between the tubes of a weave are gaps that pass for narrow corridors.
        let between_walls = self
            .field
            .filter(|_| self.style == Some(Style::Key))
            .and_then(|field| field.free().inverted().corridor_width());
        let corridor = corridor.map(|width| width.max(between_walls.unwrap_or(0)));
        // A key that is meant for print keeps its pixels, unless its corridors have no room for a line.
        let is_for_print = self.style == Some(Style::Key) && self.picture.print.dpi.is_some();
        if is_for_print && corridor.is_none_or(|width| width >= 4) {
            return Frame { zoom: 1.0, corridor, size };
        }
        Frame::fitting(size, corridor)
    }

    pub(super) fn shading(&self, field: &Field) -> Shading {
        let range = self.range.unwrap_or_else(|| field.range());
        let is_diverging = field.is_signed() && range.0 < 0.0 && range.1 > 0.0;
        let palette = self.palette.clone().unwrap_or_else(if is_diverging {
            Palette::diverging
        } else {
            Palette::default
        });
        Shading {
            palette,
            range,
            is_diverging,
            band: self.has_bands.then(|| self.step(field)),
            period: self.period,
        }
    }

    pub(super) fn step(&self, field: &Field) -> f64 {
        self.interval.unwrap_or_else(|| {
            let (low, high) = self.range.unwrap_or_else(|| field.range());
            round_step(high - low, 16.0)
        })
    }

    fn coloured(&self, field: &Field, is_overlay: bool, frame: Frame) -> Raster {
        let shading = self.shading(field);
        let shades = backdrop::shades(field, &shading);
        if is_overlay {
            return Raster::Colours(backdrop::tinted(self.picture, &shades, &shading.colours()));
        }
        let is_soft = !self.picture.is_two_tone() && frame.size.area() <= Figure::MOST_SOFTENED;
        let softened =
            is_soft.then(|| backdrop::softened(&shades, &shading.colours(), field, self.picture));
        softened.flatten().map_or_else(|| shading.raster(shades), Raster::Colours)
    }

    pub(super) fn add_contours(&self, figure: &mut Figure, frame: Frame) {
        let Some(field) = self.field.filter(|_| self.has_contours) else { return };
        let mut lines = contours::contours(field, self.step(field), (frame.zoom as usize).max(2));
        lines.iter_mut().flatten().for_each(|point| *point = frame.place(*point));
        let is_dark =
            self.shading(field).palette.0.iter().filter(|colour| colour.luma() < 70).count() > 60;
        let (colour, width) = (
            if is_dark { Colour::WHITE } else { theme::WALL },
            (frame.size.longer_side() as f64 / 800.0).max(1.0),
        );
        figure.stroke(Lines { opacity: 0.6, ..Lines::new("contours", lines, width, colour) });
    }
}

/// How much a field usually changes from one pixel to the next.
fn usual_rise(field: &Field) -> f64 {
    let rise = |index: usize| {
        let at = field.size().pixel(index);
        let [across, down] = [(1, 0), (0, 1)].map(|step| field.get(at.step(step)) - field.get(at));
        across.hypot(down)
    };
    let rises =
        strided(field.size().area(), 2003).map(rise).filter(|rise| rise.is_finite() && *rise > 0.0);
    quantile(rises, 0.5).unwrap_or(0.0)
}
