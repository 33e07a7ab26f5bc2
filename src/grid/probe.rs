//! Questions about the space in a mask: how wide it is, and what can be seen across it.

use super::{Mask, Pixel, Point};

impl Mask {
    /// Whether every pixel that the segment enters or touches is set.
    pub(crate) fn covers(&self, a: Point, b: Point) -> bool {
        const TOUCH: f64 = 1e-6;
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        if a.y < TOUCH - 0.5 || a.x.min(b.x) < TOUCH - 0.5 {
            return false;
        }
        let cell = |at: f64| (at + 0.5) as i32 as usize;
        let is_level = b.y - a.y < TOUCH;
        let slope = if is_level { 0.0 } else { (b.x - a.x) / (b.y - a.y) };
        let x_at = |y: f64| a.x + (y.max(a.y).min(b.y) - a.y) * slope;
        (cell(a.y - TOUCH)..cell(b.y + TOUCH) + 1).all(|y| {
            let middle = f64::from(y as i32);
            let (from, to) = if is_level {
                (a.x, b.x)
            } else {
                (x_at(middle - 0.5 - TOUCH), x_at(middle + 0.5 + TOUCH))
            };
            let (first, last) = (cell(from.min(to) - TOUCH), cell(from.max(to) + TOUCH));
            (first..last + 1)
                .step_by(64)
                .all(|x| self.bits(Pixel { x, y }).trailing_ones() as usize > (last - x).min(63))
        })
    }

    /// The usual distance between set pixels, which for walls is the width of a corridor.
    ///
    /// Most gaps along a row cross a corridor, and the rest run along one and are longer. Gaps count
    /// by the root of their length, so that specks of noise do not outvote the corridors.
    pub(crate) fn usual_gap(&self) -> Option<usize> {
        let height = self.size().height;
        let rows = (100_000 / self.size().width).clamp(16, 128);
        let mut gaps = Vec::new();
        for y in (0..height).step_by((height / rows) | 1) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_may_not_even_touch_a_clear_pixel() {
        let mask = Mask::drawn(&["###", "#.#", "###"]);
        assert!(mask.covers(Point::new(0.0, 0.0), Point::new(2.0, 0.4)));
        assert!(!mask.covers(Point::new(0.0, 1.0), Point::new(1.0, 0.0)));
        assert!(!mask.covers(Point::new(0.0, 1.0), Point::new(2.0, 1.0)));
        assert!(!mask.covers(Point::new(0.0, 0.0), Point::new(3.0, 0.0)));
    }
}
