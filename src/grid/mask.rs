//! A yes or no for each pixel, packed 64 to a word.

use std::fmt;
use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use super::{Bounds, Buffer, Grid, GridRef, Pixel, Size, rows_per_task};
use crate::error::Result;
use crate::simd::vectorised;

/// A set of pixels, such as walls or sources. Nothing beyond the grid is in it.
///
/// ```
/// use isofront::{Mask, Size};
///
/// let mut walls = Mask::from_fn(Size::new(8, 4)?, |pixel| pixel.x == 5);
/// walls.set((5, 0), false); // a door
/// assert_eq!(walls.count(), 3);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Mask {
    size: Size,
    /// Each row begins a word, with its leftmost pixel in the lowest bit. Spare bits are clear.
    words: Vec<u64>,
}

impl Mask {
    /// A mask with no pixel set.
    pub fn empty(size: Size) -> Self {
        let size = size.clamped();
        Self { size, words: vec![0; size.width.div_ceil(64) * size.height] }
    }

    /// Asks `is_set` for each pixel, on several threads.
    pub fn from_fn(size: Size, is_set: impl Fn(Pixel) -> bool + Sync) -> Self {
        let size = size.clamped();
        Self::from_rows(size, |y, words| {
            for x in 0..size.width {
                words[x / 64] |= u64::from(is_set(Pixel { x, y })) << (x % 64);
            }
        })
    }

    /// The pixels of `grid` whose value passes `test`.
    pub fn from_grid<T: Pod + Sync>(grid: &Grid<T>, test: impl Fn(T) -> bool + Sync) -> Self {
        Self::from_view(grid.view(), test)
    }

    /// As [`Mask::from_grid`], for borrowed values such as `bool`s.
    pub fn from_view<T: Copy + Sync>(grid: GridRef<T>, test: impl Fn(T) -> bool + Sync) -> Self {
        Self::from_rows(grid.size(), |y, words| Self::pack(grid.row(y), words, &test))
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the pixel is set.
    #[inline]
    pub fn get(&self, pixel: impl Into<Pixel>) -> bool {
        let pixel = pixel.into();
        self.size.contains(pixel)
            && self.words[pixel.y * self.stride() + pixel.x / 64] >> (pixel.x % 64) & 1 == 1
    }

    /// Sets or clears a pixel. Beyond the grid it does nothing.
    #[inline]
    pub fn set(&mut self, pixel: impl Into<Pixel>, value: bool) {
        let pixel = pixel.into();
        if self.size.contains(pixel) {
            let (word, bit) = (&mut self.row_mut(pixel.y)[pixel.x / 64], pixel.x % 64);
            *word = *word & !(1 << bit) | u64::from(value) << bit;
        }
    }

    /// The number of pixels that are set.
    pub fn count(&self) -> usize {
        vectorised!({ self.words.iter().map(|word| word.count_ones() as usize).sum() })
    }

    /// Whether no pixel is set.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The pixels that are set, in reading order.
    pub fn pixels(&self) -> impl Iterator<Item = Pixel> {
        (0..self.size.height).flat_map(move |y| self.runs(y).flatten().map(move |x| Pixel { x, y }))
    }

    /// What `each` makes of every set pixel, in reading order, worked out on several threads.
    pub(crate) fn map_pixels<T: Pod + Send>(&self, each: impl Fn(Pixel) -> T + Sync) -> Buffer<T> {
        let (rows, mut all) = (rows_per_task(4 * self.size.width), Buffer::zeroed(self.count()));
        let (mut rest, mut tasks) = (&mut all[..], Vec::new());
        for words in self.words.chunks(rows * self.stride()) {
            let count: usize = words.iter().map(|word| word.count_ones() as usize).sum();
            tasks.extend(rest.split_off_mut(..count));
        }
        tasks.into_par_iter().enumerate().for_each(|(task, slots)| {
            let mut slots = slots.iter_mut();
            for y in (task * rows..self.size.height).take(rows) {
                for (x, slot) in self.runs(y).flatten().zip(&mut slots) {
                    *slot = each(Pixel { x, y });
                }
            }
        });
        all
    }

    /// The pixels that are not set here.
    #[must_use]
    pub fn inverted(&self) -> Self {
        let mut inverse =
            Self { size: self.size, words: self.words.iter().map(|word| !word).collect() };
        inverse.clear_spare_bits();
        inverse
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a | b)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    /// The pixels that are set here and not in `other`. Fails unless the two are of one size.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.size.require_same(other.size)?;
        Ok(self.without(other))
    }

    /// As [`Mask::difference`], for masks of any two sizes laid with their top left corners together.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }

    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        if other.size != self.size {
            return self.combined(&other.window(Pixel::default(), self.size), combine);
        }
        let words = self.words.iter().zip(&other.words).map(|(&a, &b)| combine(a, b)).collect();
        Self { size: self.size, words }
    }

    /// Has `fill` write the words of each row, on several threads.
    pub(crate) fn from_rows(size: Size, fill: impl Fn(usize, &mut [u64]) + Sync) -> Self {
        Self::from_rows_with(size, || (), |(), y, words| fill(y, words))
    }

    /// As `from_rows`, with scratch space that one thread keeps from row to row.
    pub(crate) fn from_rows_with<S>(
        size: Size,
        scratch: impl Fn() -> S + Sync,
        fill: impl Fn(&mut S, usize, &mut [u64]) + Sync,
    ) -> Self {
        let mut mask = Self::empty(size);
        let stride = mask.stride();
        let rows = mask.words.par_chunks_mut(stride).enumerate();
        rows.with_min_len(8 * rows_per_task(size.width))
            .for_each_init(&scratch, |scratch, (y, words)| fill(scratch, y, words));
        mask.clear_spare_bits();
        mask
    }

    /// Writes one bit for each value of a row.
    pub(crate) fn pack<T: Copy>(values: &[T], words: &mut [u64], test: impl Fn(T) -> bool) {
        vectorised!({
            for (word, values) in words.iter_mut().zip(values.chunks(64)) {
                let mut flags = [0u8; 64];
                for (flag, &value) in flags.iter_mut().zip(values) {
                    *flag = u8::from(test(value));
                }
                // The product gathers the lowest bits of eight bytes into its top byte.
                let gather = |eight: [u8; 8]| {
                    (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
                };
                *word = u64::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 8]>(flags).map(gather));
            }
        });
    }

    /// Each of 64 bits as a byte that is all ones or all zeros.
    #[inline(always)]
    pub(crate) fn unpack(word: u64) -> [u8; 64] {
        let copies = word.to_le_bytes().map(|byte| [byte; 8]);
        let mut bytes: [u8; 64] = bytemuck::cast(copies);
        for (i, byte) in bytes.iter_mut().enumerate() {
            *byte = if *byte & 1 << (i % 8) == 0 { 0 } else { 255 };
        }
        bytes
    }

    /// Writes `value` into `row` wherever row `y` is set.
    pub(crate) fn stamp(&self, y: usize, row: &mut [u8], value: u8) {
        vectorised!({
            for (&word, part) in self.row(y).iter().zip(row.chunks_mut(64)) {
                part.iter_mut()
                    .zip(Self::unpack(word))
                    .for_each(|(slot, set)| *slot = *slot & !set | value & set);
            }
        });
    }

    fn clear_spare_bits(&mut self) {
        let (stride, used) = (self.stride(), u64::MAX >> (self.size.width.wrapping_neg() % 64));
        self.words.chunks_mut(stride).for_each(|row| row[stride - 1] &= used);
    }

    #[inline]
    fn stride(&self) -> usize {
        self.size.width.div_ceil(64)
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride()..][..self.stride()]
    }

    /// The caller keeps the spare bits clear.
    #[inline]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[y * stride..][..stride]
    }

    /// The 64 pixels from `first` rightwards, which may begin up to 63 left of the grid.
    #[inline]
    pub(crate) fn bits(&self, first: Pixel) -> u64 {
        if first.y >= self.size.height {
            return 0;
        }
        let (row, at) = (self.row(first.y), first.x as isize >> 6);
        let word = |at: isize| u128::from(row.get(at as usize).copied().unwrap_or(0));
        ((word(at + 1) << 64 | word(at)) >> (first.x % 64)) as u64
    }

    /// The stretches of set pixels in one row, from left to right.
    pub(crate) fn runs(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let row = self.row(y);
        let (mut next_word, mut changes, mut carry) = (0, 0u64, 0);
        let mut next_change = move || {
            while changes == 0 {
                if next_word > row.len() {
                    return None;
                }
                let word = row.get(next_word).copied().unwrap_or(0);
                (changes, carry) = (word ^ (word << 1 | carry), word >> 63);
                next_word += 1;
            }
            let x = (next_word - 1) * 64 + changes.trailing_zeros() as usize;
            changes &= changes - 1;
            Some(x)
        };
        std::iter::from_fn(move || Some(next_change()?..next_change()?))
    }

    /// Sets a stretch of one row.
    pub(crate) fn fill(&mut self, y: usize, columns: Range<usize>) {
        Self::fill_words(self.row_mut(y), columns);
    }

    pub(crate) fn fill_words(words: &mut [u64], columns: Range<usize>) {
        let mut x = columns.start;
        while x < columns.end {
            let count = (64 - x % 64).min(columns.end - x);
            words[x / 64] |= u64::MAX >> (64 - count) << (x % 64);
            x += count;
        }
    }

    /// The least box that holds every set pixel.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let row_bounds = |y| {
            let row = self.row(y);
            let (first, last) =
                (row.iter().position(|&w| w != 0)?, row.iter().rposition(|&w| w != 0)?);
            Some(Bounds {
                min: Pixel::new(64 * first + row[first].trailing_zeros() as usize, y),
                max: Pixel::new(64 * last + row[last].ilog2() as usize, y),
            })
        };
        (0..self.size.height).filter_map(row_bounds).reduce(Bounds::union)
    }

    /// The set pixel that is nearest to `pixel`, if one is within `reach` of it.
    pub(crate) fn nearest(&self, pixel: Pixel, reach: f64) -> Option<Pixel> {
        let near =
            Bounds::around(pixel, reach.min(self.size.longer_side() as f64) as usize, self.size);
        (near.min.y..=near.max.y)
            .flat_map(|y| {
                self.runs(y).map(move |run| Pixel::new(pixel.x.clamp(run.start, run.end - 1), y))
            })
            .min_by(|a, b| a.distance(pixel).total_cmp(&b.distance(pixel)))
            .filter(|found| found.distance(pixel) <= reach)
    }

    /// A mask from rows of text in which `#` is set.
    #[cfg(test)]
    pub(crate) fn drawn(rows: &[&str]) -> Self {
        let size = Size::new(rows[0].len(), rows.len()).unwrap();
        Self::from_fn(size, |pixel| rows[pixel.y].as_bytes()[pixel.x] == b'#')
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({}, {} set)", self.size, self.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_of_a_mask_agrees_with_its_pixels() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in [1, 63, 64, 65, 128, 200] {
            let size = Size::new(width, 5).unwrap();
            let values =
                Grid::from_vec(size, (0..size.area()).map(|_| random.u8(0..4)).collect()).unwrap();
            let mask = Mask::from_grid(&values, |value| value > 0);
            let expected: Vec<_> = size.pixels().filter(|&pixel| values[pixel] > 0).collect();
            assert_eq!(mask.pixels().collect::<Vec<_>>(), expected);
            assert_eq!(mask.inverted().count(), size.area() - expected.len());
            for first in size.pixels().map(|pixel| pixel.step((-3, 0))) {
                let bits =
                    (0..64).fold(0, |bits, i| bits | u64::from(mask.get(first.step((i, 0)))) << i);
                assert_eq!(mask.bits(first), bits);
            }
        }
    }
}
