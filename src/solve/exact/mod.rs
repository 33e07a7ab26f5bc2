//! The true Euclidean distance: by beams of sight among walls, and by a transform without them.

mod beam;
mod sight;
#[cfg(test)]
mod tests;
pub(crate) mod transform;

use std::sync::OnceLock;

pub(crate) use sight::Sight;

use super::Problem;
use super::field::{Trail, Values};

pub(super) fn solve(problem: &Problem) -> (Values, Trail) {
    let starts_together = problem.seeds.iter().all(|seed| seed.start == 0.0);
    if starts_together && problem.open.count() == problem.size().area() {
        let distances =
            transform::distances(&problem.source_mask(), problem.cell, |distance| distance);
        return (Values::Rows(distances), Trail::Straight(OnceLock::new()));
    }
    let sight = Sight::cast(problem);
    (Values::Rows(sight.distances()), Trail::Sight(sight))
}
