//! How wide the space between walls is.

use super::{Mask, strided};

impl Mask {
    /// Taking this mask as walls: the usual width of a corridor.
    ///
    /// Most gaps along a row cross a corridor, and the rest run along one and are longer. Gaps count
    /// by the root of their length, so that specks of noise do not outvote the corridors.
    pub(crate) fn corridor_width(&self) -> Option<usize> {
        let mut gaps = Vec::new();
        for y in strided(self.size().height, (100_000 / self.size().width).clamp(16, 128)) {
            let mut end = None;
            gaps.extend(self.runs(y).filter_map(|run| Some(run.start - end.replace(run.end)?)));
        }
        gaps.sort_unstable();
        let weight = |gap: usize| (gap as f64).sqrt();
        let mut left = 0.3 * gaps.iter().map(|&gap| weight(gap)).sum::<f64>();
        gaps.into_iter().find(|&gap| {
            left -= weight(gap);
            left <= 0.0
        })
    }
}
