//! Moving pictures: the front and then the path, waves that loop, or the heap's steps.

use super::axes::margins;
use super::backdrop::Backdrop;
use super::draw::Moment;
use super::frame::Frame;
use super::raster::Dot;
use super::{Canvas, Lines, Style, stroke};
use crate::error::{Error, Result};
use crate::grid::{Colour, Grid, Pixel, Point, line_length, require_memory};
use crate::solve::Field;

/// A larger picture is shrunk to this, unless its width is given.
const LARGEST: usize = 4096;
const MOST_FRAMES: usize = 3000;
/// GIF counts in hundredths of a second, and viewers slow down any frame of less than two.
const MOST_RATE: f64 = 50.0;
/// In seconds.
const LAST_LOOK: f64 = 2.5;

pub(crate) struct Animation<'a> {
    pub frames: Frames<'a>,
    pub count: usize,
    /// Frames in a second.
    pub rate: f64,
    /// How many more seconds the last one stays.
    pub pause: f64,
}

pub(crate) enum Frames<'a> {
    /// Three pictures, and for each pixel the frames at which it turns from each to the next.
    Turning { pictures: Box<[Grid<Colour>; 3]>, turns: Grid<[u16; 2]> },
    /// Each is drawn from its number.
    Drawn(Box<dyn Fn(usize) -> Grid<Colour> + Sync + 'a>),
}

/// A pixel's turns, painted with the frame at which a line comes by.
impl Dot for [u16; 2] {
    type Ink = u16;

    #[inline]
    fn paint(&mut self, frame: &u16, cover: u8) {
        self[1] = if cover > 0 { *frame } else { self[1] };
    }
}

impl<'a> Canvas<'a> {
    /// `None` if there is no field on a single page to animate.
    pub(crate) fn animation(&self) -> Result<Option<Animation<'a>>> {
        self.check()?;
        let Some(field) = self.field.filter(|field| field.shape().depth() == 1) else {
            return Ok(None);
        };
        let mut canvas = self.clone();
        if self.chosen_style() == Style::Cells
            && let Some(steps) = field.steps()
        {
            let count = steps.len() + 1;
            let rate = self
                .seconds
                .map(|seconds| count as f64 / seconds)
                .or(self.frame_rate)
                .unwrap_or(3.0);
            let draw = move |done: usize| canvas.after_steps(field, &steps[..done]).into_pixels();
            return Ok(Some(Animation {
                frames: Frames::Drawn(Box::new(draw)),
                count,
                rate: rate.min(MOST_RATE),
                pause: LAST_LOOK,
            }));
        }

        let is_on_picture = matches!(self.chosen_style(), Style::Overlay | Style::Key);
        canvas.style = Some(if is_on_picture { Style::Map } else { self.chosen_style() });
        let mut frame = canvas.frame();
        if self.width.is_none() && frame.size.longer_side() > LARGEST {
            frame = frame.at_width((frame.size.width * LARGEST / frame.size.longer_side()).max(1));
        }
        require_memory(32 * frame.size.area())?;
        let rate = self.frame_rate.unwrap_or(20.0);
        let seconds = self.seconds.unwrap_or(if self.period.is_some() { 2.0 } else { 4.0 });
        let count = ((seconds * rate).round() as usize).max(3);
        if rate > MOST_RATE {
            return Err(Error::invalid(format!(
                "a GIF shows at most {MOST_RATE} frames in a second"
            )));
        } else if count > MOST_FRAMES {
            return Err(Error::TooLarge {
                what: "frames",
                found: count as u128,
                limit: MOST_FRAMES,
            });
        }
        let (frames, pause) = if self.period.is_some() {
            let draw = move |i: usize| {
                canvas.draw(frame, Moment::Finished(i as f64 / count as f64)).into_pixels()
            };
            (Frames::Drawn(Box::new(draw)), 0.0)
        } else {
            (canvas.flood(field, frame, count as u16), LAST_LOOK)
        };
        Ok(Some(Animation { frames, count, rate, pause }))
    }

    fn flood(&self, field: &Field, frame: Frame, count: u16) -> Frames<'a> {
        let moments = [Moment::Bare, Moment::Flooded, Moment::Finished(0.0)];
        let pictures = moments.map(|moment| self.draw(frame, moment).into_pixels());
        let path_frames = if self.paths.is_empty() { 0 } else { count.div_ceil(4) };
        let (full, (low, high)) = (count - 1 - path_frames, field.usual_range());
        let per_distance = f64::from(full) / high.max(-low).max(f64::MIN_POSITIVE);

        let (backdrop, (size, factor)) =
            (Backdrop::new(self, field, frame, Moment::Flooded), frame.painting());
        let arrivals = Grid::from_rows(size, |y, row| {
            for ((x, slot), value) in (0..).zip(row).zip(backdrop.values(y)) {
                let value = if value.is_finite() { value } else { backdrop.beside(Pixel { x, y }) };
                *slot = ((value.abs() * per_distance).ceil() as u16).clamp(1, full);
            }
        });
        let corner: Pixel = <(usize, usize)>::from(margins(self, frame)).into();
        let mut turns = Grid::from_fn(pictures[0].size(), |at| {
            let within = Pixel::new(
                at.x.wrapping_sub(corner.x) / factor,
                at.y.wrapping_sub(corner.y) / factor,
            );
            [arrivals.get(within).unwrap_or(0), count - 1]
        });
        let route = self.route(frame, false);
        for part in (0..path_frames).rev() {
            let shares = [part, part + 1].map(|part| f64::from(part) / f64::from(path_frames));
            let lines = route
                .lines
                .iter()
                .map(|line| stretch(line, shares).map(|at| at + corner.centre()).collect());
            let lines =
                Lines { lines: lines.collect(), width: route.width + 1.0, keep_off: None, ..route };
            stroke::paint(&mut turns, &lines, &(full + 1 + part), &(full + 1 + part));
        }
        Frames::Turning { pictures: pictures.into(), turns }
    }
}

/// The part of a line between two shares of its length.
fn stretch(line: &[Point], shares: [f64; 2]) -> impl Iterator<Item = Point> {
    let ([from, to], mut gone) = (shares.map(|share| share * line_length(line)), 0.0);
    let part = move |pair: &[Point]| {
        let (start, length) = (gone, pair[0].distance(pair[1]));
        gone += length;
        (gone > from && start < to).then(|| {
            [from, to].map(|at| pair[0].towards(pair[1], ((at - start) / length).clamp(0.0, 1.0)))
        })
    };
    line.windows(2).filter_map(part).flatten()
}
