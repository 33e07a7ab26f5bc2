//! The true Euclidean distance: by beams of sight among walls, and by a transform without them.

mod beam;
mod caster;
mod envelope;
mod queue;
pub(crate) mod separable;
mod sight;
#[cfg(test)]
mod tests;
pub(crate) mod transform;

use std::sync::OnceLock;

pub(crate) use sight::Sight;

use super::Setup;
use super::solution::{BackPointers, Solved, Values};
use crate::error::Result;

/// Whether each pixel's distance is simply that to the nearest source.
pub(super) fn is_transform(setup: &Setup) -> bool {
    setup.single_seeds().all(|seed| seed.start == 0.0) && setup.open.count() == setup.size().area()
}

pub(super) fn solve(setup: &Setup) -> Result<Solved> {
    if is_transform(setup) {
        let (sources, lattice) = (setup.source_mask(), setup.lattice());
        let distances = if lattice.is_plane() {
            transform::distances(&sources, setup.cell(), |distance| distance)
        } else {
            separable::distances(&sources, &lattice, setup.cell())
        };
        let back_pointers = BackPointers::Straight(OnceLock::new());
        return Ok(Solved { values: Values::Rows(distances), back_pointers });
    }
    let sight = Sight::cast(setup)?;
    Ok(Solved {
        values: Values::Rows(sight.distances()),
        back_pointers: BackPointers::Sight(sight),
    })
}
