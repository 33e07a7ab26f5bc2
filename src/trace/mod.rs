//! From a field back to its sources: one path, or a label and a direction for every pixel.

mod descent;
mod flow;
mod labels;
mod taut;

use crate::grid::{Grid, Path, Pixel};
use crate::solve::exact::transform;
use crate::solve::{BackPointers, Field};

impl Field {
    /// The shortest path from the nearest source to `target`, or `None` if it was not reached.
    ///
    /// The path begins exactly at a source's centre, ends at the target's, and never enters a wall.
    pub fn trace(&self, target: impl Into<Pixel>) -> Option<Path> {
        let target = target.into();
        if self.unsigned(target).is_infinite() {
            return None;
        }
        let mut points = vec![target.centre()];
        match self.back_pointers() {
            BackPointers::Gradient => points = descent::descend(self, target),
            BackPointers::Steps(arrivals) => {
                points.extend(
                    std::iter::successors(arrivals.before(target), |&at| arrivals.before(at))
                        .map(Pixel::centre),
                );
            }
            BackPointers::Sight(sight) => points.extend(sight.way_back(target)),
            BackPointers::Straight(nearest) => {
                points.push(self.nearest_source(nearest, target).centre())
            }
        }
        points.dedup();
        points.reverse();
        Some(Path::new(points, self.metric(), self.size().width))
    }

    fn nearest_source(&self, nearest: &std::sync::OnceLock<Grid<u32>>, pixel: Pixel) -> Pixel {
        self.size().pixel(self.nearest_sources(nearest)[pixel] as usize)
    }

    fn nearest_sources<'a>(&self, nearest: &'a std::sync::OnceLock<Grid<u32>>) -> &'a Grid<u32> {
        crate::grid::cached(nearest, || transform::nearest(self.sources(), self.cell()))
    }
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
