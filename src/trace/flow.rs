//! The direction to the nearest source, at every pixel.

use super::descent::{downhill, escape};
use crate::grid::{Grid, Pixel, Point};
use crate::solve::{BackPointers, Field};

impl Field {
    /// For each pixel, the unit step `[dx, dy]` in pixels with which its shortest path sets off for
    /// a source. It is zero on sources, on walls and where unreached.
    pub fn flow(&self) -> Grid<[f32; 2]> {
        let heading_for = |next: &(dyn Fn(Pixel) -> Option<Point> + Sync)| {
            Grid::from_fn(self.size(), |pixel| {
                let next = self.unsigned(pixel).is_finite().then(|| next(pixel)).flatten();
                unit(next.map_or(Point::default(), |next| next - pixel.centre()))
            })
        };
        match self.back_pointers() {
            BackPointers::Gradient => self.gradient_flow(),
            BackPointers::Steps(arrivals) => {
                heading_for(&|pixel| arrivals.before(pixel).map(Pixel::centre))
            }
            BackPointers::Sight(sight) => heading_for(&|pixel| sight.way_back(pixel).next()),
            BackPointers::Straight(nearest) => {
                let nearest = self.nearest_sources(nearest);
                heading_for(&|pixel| Some(self.size().pixel(nearest[pixel] as usize).centre()))
            }
        }
    }

    fn gradient_flow(&self) -> Grid<[f32; 2]> {
        let sources = self.sources();
        Grid::from_rows_with(
            self.size(),
            || Neighbourhood::new(self),
            |rows, y, flow| {
                rows.centre_on(self, y);
                let cell = self.metric().at(y);
                crate::simd::vectorised!({
                    for (slot, (here, sides)) in flow.iter_mut().zip(rows.times()) {
                        *slot = if here.is_finite() {
                            unit(downhill(here, sides, cell))
                        } else {
                            [0.0; 2]
                        };
                    }
                });
                for (x, (slot, (here, _))) in flow.iter_mut().zip(rows.times()).enumerate() {
                    if *slot == [0.0; 2] && here.is_finite() && !sources.get((x, y)) {
                        *slot = unit(
                            escape(self, Pixel { x, y }, here.next_down())[1].centre()
                                - Pixel { x, y }.centre(),
                        );
                    }
                }
            },
        )
    }
}

#[inline(always)]
fn unit(step: Point) -> [f32; 2] {
    let scale = 1.0 / step.length().max(f64::MIN_POSITIVE);
    [(step.x * scale) as f32, (step.y * scale) as f32]
}

/// Three rows of a field without its signs, with infinity beyond the grid.
pub(super) struct Neighbourhood {
    rows: [Vec<f64>; 3],
    centre: Option<usize>,
}

impl Neighbourhood {
    pub fn new(field: &Field) -> Self {
        Self {
            rows: std::array::from_fn(|_| vec![f64::INFINITY; field.size().width + 2]),
            centre: None,
        }
    }

    pub fn centre_on(&mut self, field: &Field, y: usize) {
        let kept = if self.centre.replace(y).is_some_and(|last| last + 1 == y) { 2 } else { 0 };
        self.rows.rotate_left(1);
        for (i, row) in self.rows.iter_mut().enumerate().skip(kept) {
            let inner = &mut row[1..=field.size().width];
            match (y + i).checked_sub(1).filter(|&y| y < field.size().height) {
                Some(y) => field.read_unsigned_row(y, inner),
                None => inner.fill(f64::INFINITY),
            }
        }
    }

    /// For each pixel of the middle row, its time and those to its left, right, top and bottom.
    #[inline(always)]
    pub fn times(&self) -> impl Iterator<Item = (f64, [f64; 4])> {
        let [above, middle, below] = &self.rows;
        let columns =
            middle[1..].iter().zip(middle).zip(&middle[2..]).zip(&above[1..]).zip(&below[1..]);
        columns.map(|((((&here, &left), &right), &up), &down)| (here, [left, right, up, down]))
    }
}
