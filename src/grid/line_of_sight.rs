//! What can be seen across a mask.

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
