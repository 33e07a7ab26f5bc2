//! Scales along a map's edges, in its own units.

use super::figure::text_size;
use super::frame::Frame;
use super::text::Align;
use super::ticks::ticks;
use super::{Canvas, Figure, theme};
use crate::grid::{Cell, Pixel, Point, Size, Unit};
use crate::read::Map;

/// The coordinates of a picture's outer top left corner, and what a column and a row add to them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ruler {
    corner: Point,
    step: Point,
    unit: &'static str,
}

impl Ruler {
    /// A map's own coordinates if they run along its edges, or else lengths from its corner.
    pub fn of(map: &Map, cell: Cell, unit: &'static str) -> Option<Self> {
        let Some(place) =
            map.georeference().filter(|place| place.across.y == 0.0 && place.down.x == 0.0)
        else {
            return (unit != "px").then_some(Self {
                corner: Point::default(),
                step: Point::new(cell.dx, cell.dy),
                unit,
            });
        };
        let unit = match place.unit {
            Unit::Degrees => "°",
            Unit::Metres(1.0) => "m",
            Unit::Metres(0.3047..0.3049) => "ft",
            _ => "",
        };
        Some(Self { corner: place.corner, step: Point::new(place.across.x, place.down.y), unit })
    }

    /// The marks along x or y of a window: where each is in the picture's pixels, and its label.
    fn marks(&self, frame: Frame, axis: usize, count: f64) -> Vec<(f64, String)> {
        let pick = |point: Point| [point.x, point.y][axis];
        let edges = [pick(frame.window.min.centre()), pick(frame.window.max.centre()) + 1.0];
        let [a, b] = edges.map(|edge| pick(self.corner) + edge * pick(self.step));
        let marks = ticks((a.min(b), a.max(b)), count).into_iter();
        marks
            .map(|(value, label)| ((value - pick(self.corner)) / pick(self.step) - 0.5, label))
            .collect()
    }
}

/// The size of the scales' text, and how many letters the longest label of y has.
fn lettering(canvas: &Canvas, frame: Frame) -> Option<(Ruler, f64, usize)> {
    let ruler = canvas.ruler.filter(|_| canvas.legend.is_some())?;
    let size = canvas.width.map_or(frame.size, |width| frame.window.size().at_width(width));
    let letters = ruler.marks(frame, 1, 6.0).iter().map(|(_, label)| label.chars().count()).max();
    Some((ruler, 0.85 * text_size(size), letters.unwrap_or(1)))
}

/// The room that the scales take on the left and on the right, which is also the room above.
pub(super) fn margins(canvas: &Canvas, frame: Frame) -> [usize; 2] {
    lettering(canvas, frame).map_or([0; 2], |(_, em, letters)| {
        [0.64 * letters as f64 + 1.6, 2.2].map(|ems| (ems * em) as usize)
    })
}

impl Canvas<'_> {
    pub(super) fn with_axes(&self, map: Figure, frame: Frame) -> Figure {
        let Some((ruler, em, letters)) = lettering(self, frame) else { return map };
        let ([left, around], Size { width, height }) = (margins(self, frame), frame.size);
        let mut figure =
            Figure::blank(left + width + around, around + height + (2.0 * em) as usize);
        figure.place(map, Pixel::new(left, around));
        let corner = Pixel::new(left, around).centre();
        figure.frame(corner, frame.size);
        let at = |x: f64, y: f64| corner + frame.place(Point::new(x, y));
        let most_across = (width as f64 / ((letters + 4) as f64 * em)).clamp(2.0, 8.0);
        for (x, label) in ruler.marks(frame, 0, most_across) {
            let foot = Point::new(at(x, 0.0).x, corner.y + height as f64);
            figure.rule(foot, foot + Point::new(0.0, 0.4 * em), em / 12.0, theme::TEXT);
            if foot.x + 0.32 * em * (label.len() as f64) < figure.size.width as f64 {
                figure.text(&label, foot + Point::new(0.0, 1.2 * em), em, Align::Centre);
            }
        }
        for (y, label) in ruler.marks(frame, 1, (height as f64 / (3.0 * em)).clamp(1.0, 6.0)) {
            let foot = Point::new(corner.x, at(0.0, y).y);
            figure.rule(foot, foot - Point::new(0.4 * em, 0.0), em / 12.0, theme::TEXT);
            figure.text(&label, foot - Point::new(0.7 * em, 0.0), em, Align::Right);
        }
        figure.text(ruler.unit, corner - Point::new(0.7 * em, 1.2 * em), em, Align::Right);
        figure
    }
}
