//! The true Euclidean distance: by beams of sight among walls, and by a transform without them.

mod beam;
mod caster;
mod queue;
mod sight;
#[cfg(test)]
mod tests;
pub(crate) mod transform;

use std::sync::OnceLock;

pub(crate) use sight::Sight;

use super::Setup;
use super::solution::{BackPointers, Solved, Values};
use crate::error::Result;

pub(super) fn solve(setup: &Setup) -> Result<Solved> {
    let starts_together = setup.seeds.iter().all(|seed| seed.start == 0.0);
    if starts_together && setup.open.count() == setup.size().area() {
        let distances =
            transform::distances(&setup.source_mask(), setup.cell(), |distance| distance);
        let back_pointers = BackPointers::Straight(OnceLock::new());
        return Ok(Solved { values: Values::Rows(distances), back_pointers });
    }
    let sight = Sight::cast(setup)?;
    Ok(Solved {
        values: Values::Rows(sight.distances()),
        back_pointers: BackPointers::Sight(sight),
    })
}
