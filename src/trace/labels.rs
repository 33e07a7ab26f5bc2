//! Which source is nearest to each pixel.

use super::descent::{escape, fall};
use super::flow::Neighbourhood;
use crate::grid::{Components, Connectivity, Grid, Pixel};
use crate::solve::{BackPointers, Field};

const NO_SOURCE: i32 = -1;
const NOT_YET: i32 = -2;

impl Field {
    /// For each pixel, the number of the source that it is reached from, or -1 if it is not reached.
    ///
    /// Sources count from 0 in the order that they were added. Of drawn sources, each connected shape
    /// is one, in the reading order of their first pixels.
    pub fn labels(&self) -> Grid<i32> {
        let mut labels = self.map(|time| if time.is_finite() { NOT_YET } else { NO_SOURCE });
        if self.number_sources(&mut labels) == 1 {
            return labels.map(|label| if label == NO_SOURCE { label } else { 0 });
        }
        let from_source = |source: &(dyn Fn(Pixel) -> Pixel + Sync)| {
            Grid::from_fn(self.size(), |pixel| {
                if labels[pixel] == NOT_YET { labels[source(pixel)] } else { labels[pixel] }
            })
        };
        match self.back_pointers() {
            BackPointers::Sight(sight) => from_source(&|pixel| sight.source(pixel)),
            BackPointers::Straight(nearest) => {
                let nearest = self.nearest_sources(nearest);
                from_source(&|pixel| self.size().pixel(nearest[pixel] as usize))
            }
            BackPointers::Steps(arrivals) => inherit(self, labels, |index| {
                let before = arrivals.before(self.size().pixel(index))?;
                Some(([self.size().index(before); 2], 1.0))
            }),
            BackPointers::Gradient => {
                let (slopes, width) = (self.slopes(), self.size().width);
                let slopes = slopes.values();
                inherit(self, labels, |index| {
                    let [across, down] = slopes[index].map(isize::from);
                    let (beside, over) = (across.signum(), down.signum() * width as isize);
                    let steps = [
                        if across == 0 { over } else { beside },
                        if down == 0 { beside } else { over },
                    ];
                    (steps[0] != 0).then(|| {
                        (
                            steps.map(|step| index.wrapping_add_signed(step)),
                            across.abs() as f32 / WHOLE as f32,
                        )
                    })
                })
            }
        }
    }

    /// Labels the sources that no other front overtook, and counts them all.
    fn number_sources(&self, labels: &mut Grid<i32>) -> i32 {
        let (mut count, mut sets) = (0, self.shape_sets().iter().peekable());
        let mut claim = |pixel: Pixel, start: f64, label: i32| {
            if labels[pixel] == NOT_YET && self.unsigned(pixel) >= start * (1.0 - 1e-9) {
                labels[pixel] = label;
            }
        };
        for place in 0..=self.seeds().len() {
            while let Some((_, set)) = sets.next_if(|(after, _)| *after == place) {
                let shapes = Components::of(set, Connectivity::Corners);
                for y in 0..self.size().height {
                    shapes.row(y).for_each(|(run, id)| {
                        run.for_each(|x| claim(Pixel { x, y }, 0.0, count + id as i32))
                    });
                }
                count += shapes.parts.len() as i32;
            }
            if let Some(seed) = self.seeds().get(place) {
                claim(seed.pixel, seed.start, count);
                count += 1;
            }
        }
        count
    }

    /// How each pixel's time is shared between its earlier neighbours across and down, with the
    /// signs of the steps to them.
    fn slopes(&self) -> Grid<[i16; 2]> {
        Grid::from_rows_with(
            self.size(),
            || Neighbourhood::new(self),
            |rows, y, slopes| {
                rows.centre_on(self, y);
                let cell = self.metric().at(y);
                let aspect2 = (cell.dy / cell.dx).powi(2);
                for (slot, (here, [left, right, up, down])) in slopes.iter_mut().zip(rows.times()) {
                    let (across, down) = (fall(here, left, right) * aspect2, fall(here, up, down));
                    let scale = WHOLE / (across.abs() + down.abs());
                    *slot = [(across * scale) as i16, (down * scale) as i16];
                }
            },
        )
    }
}

/// The share of a pixel that comes wholly from one neighbour.
const WHOLE: f64 = 32000.0;

/// Hands labels on from the sources. `parents(index)` gives two earlier pixels and the first's share.
///
/// Taking the stronger parent's label would drag borders along the grid's axes. So each label has
/// a certainty, and rival parents cancel each other's: the border then follows the gradient.
fn inherit(
    field: &Field,
    mut grid: Grid<i32>,
    parents: impl Fn(usize) -> Option<([usize; 2], f32)>,
) -> Grid<i32> {
    let size = grid.size();
    let mut doubt_grid = Grid::<f32>::zeroed(size);
    let (labels, doubts, mut stack) = (grid.values_mut(), doubt_grid.values_mut(), Vec::new());
    for first in 0..labels.len() {
        let mut index = first;
        while labels[first] == NOT_YET {
            let ([a, b], share) = parents(index).unwrap_or_else(|| {
                let way_out =
                    escape(field, size.pixel(index), field.unsigned(size.pixel(index)).next_down());
                ([size.index(way_out[way_out.len() - 1]); 2], 1.0)
            });
            if let Some(waiting) =
                [a, b].into_iter().find(|&parent| labels[parent] == NOT_YET && parent != index)
            {
                stack.push(std::mem::replace(&mut index, waiting));
                continue;
            }
            let (for_a, for_b) = (share * (1.0 - doubts[a]), (1.0 - share) * (1.0 - doubts[b]));
            let certainty =
                if labels[a] == labels[b] { for_a + for_b } else { (for_a - for_b).abs() };
            labels[index] = labels[if for_a >= for_b { a } else { b }].max(NO_SOURCE);
            doubts[index] = 1.0 - certainty;
            index = stack.pop().unwrap_or(first);
        }
    }
    grid
}
