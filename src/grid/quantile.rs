//! Typical values from a sample, where looking at all would cost too much.

/// About `wanted` numbers below `count`, evenly apart. The stride is odd, so that it does not keep
/// step with a grid's width.
pub(crate) fn strided(count: usize, wanted: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count).step_by((count / wanted) | 1)
}

/// The value that this share of some values lie below. `None` if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let rank = ((values.len() as f64 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
