//! How wide the space between walls is.

use super::{Mask, Size, strided};

impl Mask {
    /// Taking this mask as walls: the usual width of a corridor.
    pub(crate) fn corridor_width(&self) -> Option<usize> {
        let Size { width, height } = self.size();
        let lines = |length: usize| (100_000 / length).clamp(16, 128);
        let (mut across, mut down) = (Vec::new(), Vec::new());
        for y in strided(height, lines(width)) {
            let mut end = None;
            across.extend(self.runs(y).filter_map(|run| Some(run.start - end.replace(run.end)?)));
        }
        for x in strided(width, lines(4 * height)) {
            let (walls, mut end) = ((0..height).filter(|&y| self.get((x, y))), None);
            down.extend(walls.filter_map(|y| Some(y - end.replace(y + 1)?)).filter(|&gap| gap > 0));
        }
        // Where all the corridors run one way, only the other direction crosses them.
        match (usual(across), usual(down)) {
            (Some(across), Some(down)) if 2 * down < across => Some(down),
            (across, down) => across.or(down),
        }
    }
}

/// Most gaps along a line cross a corridor, and the rest run along one and are longer. Gaps count
/// by the root of their length, so that specks of noise do not outvote the corridors.
fn usual(mut gaps: Vec<usize>) -> Option<usize> {
    gaps.sort_unstable();
    let weight = |gap: usize| (gap as f64).sqrt();
    let mut left = 0.3 * gaps.iter().map(|&gap| weight(gap)).sum::<f64>();
    gaps.into_iter().find(|&gap| {
        left -= weight(gap);
        left <= 0.0
    })
}
