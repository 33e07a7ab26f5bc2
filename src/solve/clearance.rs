//! How much room there is round each pixel, for routes that keep away from the walls.

use std::sync::OnceLock;

use super::exact::{separable, transform};
use super::moves::Moves;
use super::{Problem, bottleneck};
use crate::error::{Error, Result, not_negative, positive};
use crate::grid::{Bounds, Cell, Grid, Lattice, Mask, Metric, Pixel, cached};

/// The place that limits how large a round body can make a trip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Narrowest {
    /// The largest radius that gets through.
    pub radius: f64,
    /// Where a larger one sticks.
    pub pixel: Pixel,
}

/// Ground that a body only just fits on costs this much more, as in Nav2's planners.
const PENALTY: f32 = 2.0;
/// Up to a radius of this many pixels, growing the walls is quicker than measuring all the room.
const SMALL: f64 = 100.0;

/// A wish to keep away from the walls, as Nav2's inflation layer has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inflation {
    /// How far from a wall it is felt.
    pub radius: f64,
    /// The rate at which it falls with distance. By default it falls to a twentieth within its radius.
    pub fall: Option<f64>,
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
    cell: Cell,
    /// On a plane, the pixels that have no room.
    near_walls: Option<Mask>,
    room: OnceLock<Grid<f32>>,
}

impl Clearance {
    /// Measures the room in a problem. The grid's border counts as wall.
    pub fn of(problem: &Problem) -> Self {
        Self::with_doors(problem, &[], 0)
    }

    /// As [`Clearance::of`], but within `reach` pixels of a door only true walls count, so that a
    /// body can stand in an opening with the blocked ground or the grid's border at its back.
    pub(crate) fn with_doors(problem: &Problem, doors: &[Pixel], reach: usize) -> Self {
        let lattice = problem.metric().lattice(problem.size());
        let cell = problem.metric().cell.checked().unwrap_or_default(); // solving reports a bad one
        if !lattice.is_plane() {
            return Self {
                problem: problem.clone(),
                cell,
                near_walls: None,
                room: OnceLock::new(),
            };
        }
        let mut obstacles = problem.free().padded(1).inverted();
        for door in doors {
            for at in Bounds::around(door.step((1, 1)), reach, obstacles.size()).pixels() {
                obstacles.set(at, problem.walls().get(at.step((-1, -1))));
            }
        }
        if obstacles.is_empty() {
            return Self::of(problem);
        }
        // The gap between two squares is the distance from one's centre to the other's neighbours.
        let near_walls = obstacles.dilated_once(true).window(Pixel::new(1, 1), problem.size());
        Self { problem: problem.clone(), cell, near_walls: Some(near_walls), room: OnceLock::new() }
    }

    /// The problem for a round body of this radius: pixels with less room are blocked.
    pub fn keeping(&self, radius: f64) -> Result<Problem> {
        let radius = not_negative("a radius", radius)? as f32;
        let metric = self.problem.metric();
        let is_usual = |cell: &Cell| (cell.dx / metric.cell.dx - 1.0).abs() < 0.02;
        if !metric.rows.iter().flat_map(|rows| rows.iter()).all(is_usual) {
            return Err(Error::invalid(
                "a radius needs cells of one size, and this map's differ from row to row",
            ));
        }
        let fits = match &self.near_walls {
            Some(near) if f64::from(radius) < SMALL * self.cell.shorter_side() => {
                let is_within = |x: usize, y: usize| {
                    (self.cell.measure(Pixel { x, y }.centre()) as f32) < radius
                };
                let reaches: Vec<_> =
                    (0..).map_while(|y| (0..).take_while(|&x| is_within(x, y)).last()).collect();
                near.dilated_by(&reaches).inverted()
            }
            _ => Mask::from_grid(self.room(), |room| room >= radius),
        };
        Ok(self.problem.clone().confined_to(&fits))
    }

    fn room(&self) -> &Grid<f32> {
        cached(&self.room, || match &self.near_walls {
            Some(near) => transform::distances(near, self.cell, |gap| gap as f32),
            None => room_in_space(
                self.problem.free(),
                &self.problem.metric().lattice(self.problem.size()),
                self.cell,
            ),
        })
    }

    /// The problem with speeds that rise away from the walls, so that its paths keep to the middle
    /// of corridors. The values of its field are costs, not distances.
    pub fn centred(&self) -> Result<Problem> {
        let side = self.problem.metric().cell.checked()?.shorter_side() as f32;
        self.pulled(self.problem.clone(), |room| (1.0 + room / side).powi(2))
    }

    /// As [`Clearance::centred`], but only near the walls, for a round body of this radius.
    pub fn inflated(&self, radius: f64, inflation: Inflation) -> Result<Problem> {
        let reach = positive("the inflation", inflation.radius)?;
        if reach <= radius {
            return Err(Error::invalid(format!(
                "the inflation must reach further than the radius of {radius}"
            )));
        }
        let fall = inflation
            .fall
            .map_or(Ok(3.0 / (reach - radius)), |fall| not_negative("its fall", fall))?;
        let [radius, reach, fall] = [radius, reach, fall].map(|value| value as f32);
        let dread =
            |room: f32| if room < reach { (-fall * (room - radius).max(0.0)).exp() } else { 0.0 };
        self.pulled(self.keeping(radius.into())?, |room| 1.0 / (1.0 + PENALTY * dread(room)))
    }

    /// The problem with its speeds multiplied by a function of the room.
    fn pulled(&self, problem: Problem, pull: impl Fn(f32) -> f32 + Sync) -> Result<Problem> {
        let problem = problem.unlimited();
        let Some(speed) = self.problem.own_speed() else {
            return problem.speed(self.room().map(pull));
        };
        let size = self.room().size();
        let relative = |pixel: Pixel| speed.values.at(size.index(pixel)) / speed.range.greatest;
        problem.speed(Grid::from_fn(size, |pixel| {
            f64::from(pull(self.room()[pixel])) * relative(pixel)
        }))
    }

    /// The narrowest place on the roomiest way between two pixels; `None` if there is no way at all,
    /// and in a volume or where the top is joined to the bottom.
    pub fn narrowest(&self, from: impl Into<Pixel>, to: impl Into<Pixel>) -> Option<Narrowest> {
        let (from, to, size) = (from.into(), to.into(), self.room().size());
        let Metric { depth, wraps, .. } = *self.problem.metric();
        let at_start =
            self.room().get(from).filter(|_| size.contains(to) && depth == 1 && !wraps[1])?;
        let room = self.room().values();
        let tightness = |index: usize| f64::from(f32::MAX.to_bits() - room[index].to_bits());
        // Only the first four steps: a diagonal one would skip the pixels beside it.
        let badness = |_, to, step| if step < 4 { tightness(to) } else { f64::INFINITY };
        let moves = Moves::<8>::new(self.problem.free(), self.problem.metric());
        let (_, gate) = bottleneck(size, &moves, [from, to], 0.0, badness)?;
        let pixel = if at_start < self.room()[gate] { from } else { gate };
        Some(Narrowest { radius: self.room()[pixel].into(), pixel })
    }
}

/// The room in a volume, or in a grid with seams. A border with no seam is wall.
fn room_in_space(free: &Mask, lattice: &Lattice, cell: Cell) -> Grid<f32> {
    let widen = |near: Mask, axis: usize| lattice.dilated_along(&near, axis..axis + 1);
    let borders = Mask::from_fn(free.size(), |pixel| {
        let voxel = lattice.shape.voxel(pixel);
        (0..2 * lattice.axes())
            .any(|side| lattice.step(voxel, side / 2, [-1, 1][side % 2]).is_none())
    });
    let near_walls = (0..lattice.axes()).fold(free.inverted(), widen).union(&borders);
    let most = cell.span(lattice.sides.map(|side| side as f64));
    separable::distances(&near_walls, lattice, cell).map(|gap| gap.min(most) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;

    #[test]
    fn growing_the_walls_blocks_just_what_has_too_little_room() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..40 {
            let mut walls = Mask::empty(Size::new(random.usize(20..200), 60).unwrap());
            (0..9).for_each(|_| {
                walls.set((random.usize(..walls.size().width), random.usize(..60)), true)
            });
            let cell = Cell::new(0.05, [0.05, 0.12][random.usize(..2)]).unwrap();
            let (room, radius) = (
                Clearance::of(&Problem::new(walls).cell(cell)),
                0.05 * f64::from(random.u8(1..14)),
            );
            let expected = Mask::from_grid(room.room(), |room| room >= radius as f32);
            assert_eq!(room.keeping(radius).unwrap().free(), &expected);
        }
    }
}
