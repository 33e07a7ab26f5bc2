//! A checked speed map, with the figures that solvers size their steps by.

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::simd::vectorised;

#[derive(Debug)]
pub(crate) struct Speed {
    pub values: Grid<f32>,
    /// The least, the median and the greatest of the speeds above 0.
    pub least: f32,
    pub typical: f32,
    pub greatest: f32,
}

impl Speed {
    pub fn new(values: Grid<f32>) -> Result<Self> {
        let extremes = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        // As integers, positive floats keep their order and all that is invalid sorts above them.
        // Adding 0 clears the sign of -0, and the wrap takes 0 out of the minimum.
        let ranks =
            |speed: &f32| ((speed + 0.0).to_bits().wrapping_sub(1), (speed + 0.0).to_bits());
        let (below_least, greatest) = (values.values().par_chunks(1 << 18))
            .map(|chunk| vectorised!({ chunk.iter().map(ranks).fold((u32::MAX, 0), extremes) }))
            .reduce(|| (u32::MAX, 0), extremes);
        if greatest > f32::MAX.to_bits() {
            let is_invalid = |&pixel: &_| !(0.0..=f32::MAX).contains(&values[pixel]);
            let pixel = values.size().pixels().find(is_invalid).unwrap_or_default();
            let problem = format!(
                "the speed at {pixel} is {}; it must be a number of 0 or more",
                values[pixel]
            );
            return Err(Error::Invalid(problem));
        }
        let (least, greatest) =
            (f32::from_bits(below_least.wrapping_add(1)), f32::from_bits(greatest));
        let samples = values.values().iter().step_by((values.size().area() / 1009) | 1);
        let mut samples: Vec<f32> = samples.copied().filter(|&speed| speed > 0.0).collect();
        samples.sort_unstable_by(f32::total_cmp);
        let typical = samples.get(samples.len() / 2).copied().unwrap_or(greatest);
        Ok(Self { values, least, typical, greatest })
    }
}
