//! How much room there is round each pixel, for routes that keep away from the walls.

use super::dijkstra::Moves;
use super::exact::transform;
use super::{Problem, bottleneck};
use crate::error::{Result, not_negative};
use crate::grid::{Grid, Mask, Pixel};

/// The place that limits how large a round body can make a trip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Narrowest {
    /// The largest radius that gets through.
    pub radius: f64,
    /// Where a larger one sticks.
    pub pixel: Pixel,
}

/// The room round each pixel of a problem: the gap between its square and the nearest wall's.
///
/// A path may run anywhere in a free pixel, so this is the room that it is sure to have.
///
/// ```
/// use isofront::{Clearance, Mask, Method, Problem, Size};
///
/// let walls = Mask::from_fn(Size::new(60, 40)?, |pixel| pixel.x == 30 && pixel.y.abs_diff(20) > 4);
/// let room = Clearance::of(&Problem::new(walls).source((10, 20))?);
///
/// assert!(room.keeping(3.0)?.solve(Method::Fmm)?.get((50, 20)).is_finite());
/// assert_eq!(room.narrowest((10, 20), (50, 20)).map(|door| door.radius), Some(4.0));
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clearance {
    problem: Problem,
    room: Grid<f32>,
}

impl Clearance {
    /// Measures the room in a problem. The grid's border counts as wall.
    pub fn of(problem: &Problem) -> Self {
        // The gap between two squares is the distance from one's centre to the other's neighbours.
        let walls = problem.open.padded(1).inverted().grown_once(true);
        let near_walls = walls.window(Pixel::new(1, 1), problem.size());
        Self {
            problem: problem.clone(),
            room: transform::distances(&near_walls, problem.cell, |gap| gap as f32),
        }
    }

    /// The problem for a round body of this radius: pixels with less room are blocked.
    pub fn keeping(&self, radius: f64) -> Result<Problem> {
        let radius = not_negative("a radius", radius)? as f32;
        Ok(self.problem.clone().confined_to(&Mask::from_grid(&self.room, |room| room >= radius)))
    }

    /// The problem with speeds that rise away from the walls, so that its paths keep to the middle
    /// of corridors. The values of its field are costs, not distances.
    pub fn centred(&self) -> Result<Problem> {
        let side = self.problem.cell.shorter_side() as f32;
        let speeds = Grid::from_fn(self.room.size(), |pixel| {
            let pull = (1.0 + self.room[pixel] / side).powi(2);
            self.problem
                .speed
                .as_ref()
                .map_or(pull, |speed| (pull * speed.values[pixel]).min(f32::MAX))
        });
        Problem { limit: f64::MAX, ..self.problem.clone() }.speed(speeds)
    }

    /// The narrowest place on the roomiest way between two pixels; `None` if there is no way at all.
    pub fn narrowest(&self, from: impl Into<Pixel>, to: impl Into<Pixel>) -> Option<Narrowest> {
        let (from, to, size) = (from.into(), to.into(), self.room.size());
        let at_start = self.room.get(from).filter(|_| size.contains(to))?;
        let room = self.room.values();
        let tightness = |index: usize| f64::from(f32::MAX.to_bits() - room[index].to_bits());
        // Only the first four steps: a diagonal one would skip the pixels beside it.
        let badness = |_, to, step| if step < 4 { tightness(to) } else { f64::INFINITY };
        let moves = Moves::<8>::new(&self.problem);
        let (_, gate) = bottleneck(size, &moves, [from, to], badness)?;
        let pixel = if at_start < self.room[gate] { from } else { gate };
        Some(Narrowest { radius: self.room[pixel].into(), pixel })
    }
}
