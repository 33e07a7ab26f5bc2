//! A first-order march as the textbook tells it, one settled pixel at a time.

use super::arrival::arrival;
use super::{Field, Method};
use crate::grid::Pixel;

/// The pixel that leaves the heap, and the trial times that its neighbours then get.
pub(crate) struct Step {
    pub settled: Pixel,
    pub trials: Vec<(Pixel, f64)>,
}

impl Field {
    /// The longest side of a grid that is small enough to teach from.
    pub(crate) const TINY: usize = 16;

    /// The steps that make this field, if first-order Fast Marching did.
    pub(crate) fn steps(&self) -> Option<Vec<Step>> {
        self.method.filter(|method| matches!(method, Method::Fmm | Method::Heap))?;
        let (size, lattice) = (self.size(), self.lattice());
        let setup = self.problem.setup(&self.sources, self.problem.own_speed());
        let mut order: Vec<_> = size.pixels().filter(|&at| self.unsigned(at).is_finite()).collect();
        order.sort_by(|&a, &b| self.unsigned(a).total_cmp(&self.unsigned(b)));
        let mut times = vec![f64::INFINITY; size.area()];
        let step = |settled: Pixel| {
            times[size.index(settled)] = self.unsigned(settled);
            let trial = |index: usize| {
                let is_far = times.get(index)?.is_infinite() && self.free().get(size.pixel(index));
                let time = |at: usize| times.get(at).copied().unwrap_or(f64::INFINITY);
                let beside = |axis, steps| lattice.neighbour(index, axis, steps);
                is_far.then(|| (size.pixel(index), arrival::<2>(&setup, None, index, beside, time)))
            };
            let sides = (0..4)
                .map(|side| lattice.neighbour(size.index(settled), side / 2, [-1, 1][side % 2]));
            Step { settled, trials: sides.filter_map(trial).collect() }
        };
        Some(order.into_iter().map(step).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::grid::{Mask, Size};
    use crate::solve::{Method, Problem};

    #[test]
    fn each_pixel_is_settled_at_its_last_trial_time() {
        let walls = Mask::from_fn(Size::new(9, 7).unwrap(), |at| at.x == 4 && at.y < 5);
        let field = Problem::new(walls).source((1, 1)).unwrap().solve(Method::Heap).unwrap();
        let mut trials = std::collections::HashMap::from([((1, 1).into(), 0.0)]);
        for step in field.steps().unwrap() {
            let least = trials.values().copied().fold(f64::MAX, f64::min);
            assert!((trials.remove(&step.settled).unwrap() - least).abs() < 1e-12);
            assert!((field.get(step.settled) - least).abs() < 1e-12);
            trials.extend(step.trials);
        }
        assert!(trials.is_empty());
    }
}
