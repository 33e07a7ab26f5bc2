//! From a field back to its sources: one path, or a label, a value and a direction for every pixel.
//! Across those run its isolines.

mod carry;
mod descent;
mod extend;
mod flow;
mod isolines;
mod labels;
mod refract;
mod slope;
mod space;
mod standoff;
mod taut;
mod waypoints;

use std::sync::OnceLock;

pub use isolines::Isoline;
pub(crate) use isolines::{contours, round_interval};
pub(crate) use standoff::clear_of_walls;
pub(crate) use waypoints::require_few;

use crate::grid::{Cell, Grid, Path, Pixel, Point};
use crate::solve::exact::{separable, transform};
use crate::solve::{BackPointers, Field};

impl Field {
    /// The shortest path from the nearest source to `target`, or `None` if it was not reached.
    ///
    /// The path begins exactly at a source, ends at the target's centre, and never enters a wall.
    pub fn trace(&self, target: impl Into<Pixel>) -> Option<Path> {
        let last = self.trace_above_ground(target.into())?;
        let before = |path: &Path| self.trace_above_ground(self.tunnel_to(path.start().pixel())?);
        let Some(earlier) = before(&last) else { return Some(last) };
        let all = [last].into_iter().chain(std::iter::successors(Some(earlier), before));
        let mut stretches: Vec<_> = all.map(|path| path.points().to_vec()).collect();
        stretches.reverse();
        Some(Path::through_tunnels(&stretches, self.metric(), self.size().width))
    }

    /// As far back as a source, or the mouth of a tunnel.
    fn trace_above_ground(&self, target: Pixel) -> Option<Path> {
        if self.unsigned(target).is_infinite() {
            return None;
        }
        let (lattice, mut points) = (self.lattice(), vec![target.centre()]);
        let rolled_up = |mut line: Vec<[f64; 3]>| {
            line.dedup();
            line.reverse();
            Some(Path::rolled_up(&line, self.metric(), &lattice))
        };
        match self.back_pointers() {
            BackPointers::Gradient if lattice.is_plane() => points = descent::descend(self, target),
            BackPointers::Gradient => return rolled_up(space::descend(self, target)),
            BackPointers::Steps(arrivals) => {
                let before = |&at: &Pixel| arrivals.before(at);
                points.extend(std::iter::successors(before(&target), before).map(Pixel::centre));
            }
            BackPointers::Sight(sight) => points.extend(sight.way_back(target)),
            BackPointers::Straight(nearest) => {
                let source = self.size().pixel(self.nearest_sources(nearest)[target] as usize);
                let (end, step) =
                    (lattice.shape.voxel(target).map(|at| at as f64), self.step(target, source));
                return rolled_up(vec![end, std::array::from_fn(|axis| end[axis] + step[axis])]);
            }
        }
        self.move_onto_source(&mut points);
        points.dedup();
        points.reverse();
        Some(Path::new(points, self.metric(), self.size().width))
    }

    /// Leads a line that ends at a source pixel's centre to the source itself.
    fn move_onto_source(&self, line: &mut Vec<Point>) {
        let centre = line[line.len() - 1];
        let [x, y, _] = self.off_centre(centre.pixel());
        let source = centre + Point::new(x, y);
        if let [.., before, _] = line[..]
            && self.is_euclidean()
            && self.free().covers(before, source)
        {
            line.pop();
        }
        line.push(source);
    }

    /// The shortest step from one pixel to another, in voxels.
    fn step(&self, from: Pixel, to: Pixel) -> [f64; 3] {
        let lattice = self.lattice();
        lattice
            .between(lattice.shape.voxel(from), lattice.shape.voxel(to))
            .map(|steps| steps as f64)
    }

    fn nearest_sources<'a>(&self, nearest: &'a OnceLock<Grid<u32>>) -> &'a Grid<u32> {
        crate::grid::cached(nearest, || match self.lattice() {
            lattice if lattice.is_plane() => transform::nearest(self.sources(), self.cell()),
            lattice => separable::nearest(self.sources(), &lattice, self.cell()),
        })
    }
}

/// What turns the fall of time along each axis into a step down the gradient, in voxels.
fn weights(cell: Cell) -> [f64; 3] {
    cell.sides().map(|side| (cell.dx / side).powi(2))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::grid::Point;
    use crate::solve::tests::{config, random_pixel, random_problem};
    use crate::solve::{Method, Problem};

    /// Walks the path in short steps, a hair to either side: one of the two must be on free ground,
    /// and joined by a side to the last free pixel.
    fn stays_clear(problem: &Problem, points: &[Point]) -> bool {
        points.windows(2).all(|pair| {
            let steps = (pair[0].distance(pair[1]) * 20.0) as usize + 1;
            (0..=steps).map(|i| pair[0].towards(pair[1], i as f64 / steps as f64)).all(|point| {
                let around = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
                let free = around
                    .map(|(x, y)| problem.free().get((point + Point::new(x, y) * 1e-7).pixel()));
                free != [false; 4]
                    && free != [true, false, true, false]
                    && free != [false, true, false, true]
            })
        })
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn paths_run_from_a_source_to_the_target_and_keep_out_of_walls(seed: u64) {
            let problem = random_problem(seed, 120, true);
            let mut random = fastrand::Rng::with_seed(seed);
            for field in Method::ALL.iter().filter_map(|&method| problem.solve(method).ok()) {
                let target = random_pixel(&mut random, problem.size());
                let path = field.trace(target);
                prop_assert_eq!(path.is_some(), field.get(target).is_finite());
                let Some(path) = path else { continue };
                prop_assert!(field.sources().get(path.start().pixel()));
                prop_assert_eq!(path.start().pixel().centre(), path.start());
                prop_assert_eq!(path.end(), target.centre());
                prop_assert!(stays_clear(&problem, path.points()));
                if field.is_euclidean() {
                    let slack = 2.0 * field.cell().longer_side();
                    prop_assert!(path.length() <= 1.1 * field.get(target) + slack);
                }
            }
        }
    }
}
