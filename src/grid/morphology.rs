//! Dilating, cropping and rescaling masks, 64 pixels at a time.

use super::{Mask, Pixel, Size};

impl Mask {
    /// Adds the pixels that share a side with a set one and, with `corners`, those that share a corner.
    pub(crate) fn dilated_once(&self, corners: bool) -> Self {
        let last_row = self.size().height - 1;
        Self::from_rows(self.size(), |y, words| {
            let (above, here, below) =
                (self.row(y.saturating_sub(1)), self.row(y), self.row(last_row.min(y + 1)));
            let column = |i: usize| above[i] | here[i] | below[i];
            let spreads = |i: usize| match (i < here.len(), corners) {
                (false, _) => 0,
                (true, false) => here[i],
                (true, true) => column(i),
            };
            for (i, word) in words.iter_mut().enumerate() {
                let sideways = spreads(i) << 1 | spreads(i) >> 1;
                *word =
                    column(i) | sideways | spreads(i.wrapping_sub(1)) >> 63 | spreads(i + 1) << 63;
            }
        })
    }

    /// Dilates by an octagon, which is near enough a disc.
    pub(crate) fn dilated(&self, radius: usize) -> Self {
        (0..radius).fold(self.clone(), |mask, step| mask.dilated_once(step % 2 == 0))
    }

    /// Dilates by a shape that reaches so many columns each way in its middle row, in the rows next
    /// to that, and so on. They must not grow.
    pub(crate) fn dilated_by(&self, reaches: &[usize]) -> Self {
        Self::from_rows(self.size(), |y, words| {
            for (dy, &reach) in reaches.iter().enumerate() {
                for row in
                    [y.wrapping_sub(dy), y + dy].into_iter().filter(|&row| row < self.size().height)
                {
                    words.iter_mut().zip(self.row(row)).for_each(|(word, more)| *word |= more);
                }
                // All that has been gathered so far spreads together.
                for _ in reaches.get(dy + 1).copied().unwrap_or(0)..reach {
                    let mut before = 0;
                    for i in 0..words.len() {
                        let (here, after) = (words[i], words.get(i + 1).copied().unwrap_or(0));
                        words[i] |= here << 1
                            | here >> 1
                            | std::mem::replace(&mut before, here) >> 63
                            | after << 63;
                    }
                }
            }
        })
    }

    /// The set pixels that share a side with a clear pixel of the grid.
    pub(crate) fn rim(&self) -> Self {
        self.intersection(&self.inverted().dilated_once(false))
    }

    /// Whether setting or clearing a pixel leaves the topology as it is: Yokoi's connectivity number is 1.
    pub(crate) fn is_simple(&self, pixel: Pixel) -> bool {
        let [above, here, below] = [-1, 0, 1].map(|dy| self.bits(pixel.step((-1, dy))));
        let ring = [here >> 2, above >> 2, above >> 1, above, here, below, below >> 1, below >> 2];
        let begins_a_front = |k: usize| ring[k] & !(ring[k + 1] & ring[(k + 2) % 8]) & 1;
        [0, 2, 4, 6].map(begins_a_front).iter().sum::<u64>() == 1
    }

    /// A window of this size whose top left is at `corner`, which may lie beyond the grid.
    pub(crate) fn window(&self, corner: Pixel, size: Size) -> Self {
        Self::from_rows(size, |y, words| {
            for (i, word) in words.iter_mut().enumerate() {
                *word = self.bits(corner.step((64 * i as isize, y as isize)));
            }
        })
    }

    /// The mask with a clear margin all round.
    pub(crate) fn padded(&self, margin: usize) -> Self {
        let Size { width, height } = self.size();
        let corner = Pixel::default().step((-(margin as isize), -(margin as isize)));
        self.window(corner, Size { width: width + 2 * margin, height: height + 2 * margin })
    }

    /// One pixel for each `factor` × `factor`, set if any of them is.
    pub(crate) fn shrunk(&self, factor: usize) -> Self {
        if factor == 1 {
            return self.clone();
        }
        Self::from_rows(self.size().shrunk(factor), |y, words| {
            for run in (y * factor..self.size().height).take(factor).flat_map(|y| self.runs(y)) {
                Self::fill_words(words, run.start / factor..run.end.div_ceil(factor));
            }
        })
    }

    /// Each pixel made `factor` × `factor`, cut off at `size`.
    pub(crate) fn enlarged(&self, factor: usize, size: Size) -> Self {
        if factor == 1 {
            return self.clone();
        }
        Self::from_rows(size, |y, words| {
            for run in self.runs(y / factor) {
                Self::fill_words(words, run.start * factor..size.width.min(run.end * factor));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_grows_into_an_octagon_across_words() {
        let dot = Mask::from_fn(Size::new(130, 11).unwrap(), |pixel| pixel == Pixel::new(64, 5));
        let octagon = Mask::from_fn(dot.size(), |pixel| {
            let (dx, dy) = (pixel.x.abs_diff(64), pixel.y.abs_diff(5));
            dx.max(dy) <= 4 && dx + dy <= 6
        });
        assert_eq!(dot.dilated(4), octagon);
    }

    #[test]
    fn shrinking_keeps_thin_lines_and_padding_is_undone_by_a_window() {
        let line = Mask::drawn(&["..#..", "..#..", "..#.."]);
        assert_eq!(line.shrunk(2), Mask::drawn(&[".#.", ".#."]));
        assert_eq!(line.shrunk(2).enlarged(2, line.size()), Mask::drawn(&["..##."; 3]));
        assert_eq!(line.padded(100).window(Pixel::new(100, 100), line.size()), line);
    }
}
