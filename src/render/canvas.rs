//! A field and its paths over a picture: all that can be said about how they look.

use super::axes::Ruler;
use super::{Palette, theme};
use crate::grid::{Colour, Mask, Paint, Path, Picture, Pixel};
use crate::maze::Sighting;
use crate::solve::Field;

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
    /// As a map, and lit as a surface that falls away from the sources.
    Lit,
    /// As a map, with each cell's value written in it. A GIF shows the heap's steps.
    Cells,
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
    pub(super) refusal: Option<&'a Sighting>,
    /// Two kinds of blocked ground that are no walls.
    pub(super) unknown: Option<&'a Mask>,
    pub(super) too_narrow: Option<&'a Mask>,
    pub(super) ruler: Option<Ruler>,
    pub(super) palette: Option<Palette>,
    pub(super) range: Option<(f64, f64)>,
    pub(super) interval: Option<f64>,
    pub(super) period: Option<f64>,
    pub(super) has_contours: bool,
    pub(super) has_bands: bool,
    pub(super) legend: Option<String>,
    pub(super) width: Option<usize>,
    pub(super) ink: Paint,
    pub(super) wall: Paint,
    pub(super) unreached: Paint,
    pub(super) path_width: Option<f64>,
    pub(super) path_colour: Option<Colour>,
    pub(super) dashes: Option<[f64; 2]>,
    pub(super) seconds: Option<f64>,
    pub(super) frame_rate: Option<f64>,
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
            unknown: None,
            too_narrow: None,
            ruler: None,
            width: None,
            ink: theme::PAPER.into(),
            wall: theme::WALL.into(),
            unreached: theme::UNREACHED.into(),
            seconds: None,
            frame_rate: None,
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

    /// By default a path is drawn over a photograph, a tiny field as cells, and anything else as a map.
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

    /// The width of the figure in pixels. The field is interpolated, and lines are drawn at that size.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The colour of drawn sources.
    pub fn ink_colour(self, paint: impl Into<Paint>) -> Self {
        Self { ink: paint.into(), ..self }
    }

    /// The colour of walls.
    pub fn wall_colour(self, paint: impl Into<Paint>) -> Self {
        Self { wall: paint.into(), ..self }
    }

    /// The colour of ground that the front does not reach.
    pub fn unreached_colour(self, paint: impl Into<Paint>) -> Self {
        Self { unreached: paint.into(), ..self }
    }

    /// How many seconds an animation moves for.
    pub fn duration(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// How many frames an animation shows in a second, up to 50.
    pub fn frame_rate(self, rate: f64) -> Self {
        Self { frame_rate: Some(rate), ..self }
    }
}
