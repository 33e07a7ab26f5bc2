//! Which source is nearest to each pixel.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::carry::{Cargo, NOT_YET, carry};
use crate::grid::{Components, Grid, Pixel, shared};
use crate::solve::Field;

/// A label plus 2 in the high half of a word, and in the low half how doubtful it is.
///
/// Taking the strongest neighbour's label would drag borders along the grid's axes. So rival
/// neighbours cancel each other's certainty, and the border then follows the gradient.
struct Label;

impl Label {
    const fn word(label: i32, doubt: f32) -> u64 {
        ((label + 2) as u64) << 32 | doubt.to_bits() as u64
    }

    fn of(word: u64) -> i32 {
        (word >> 32) as i32 - 2
    }
}

impl Cargo for Label {
    const UNREACHED: u64 = Self::word(-1, 0.0);

    #[inline(always)]
    fn blend<const N: usize>(words: [u64; N], shares: [f32; N]) -> u64 {
        if words.iter().all(|&word| word == words[0]) {
            return words[0];
        }
        let votes: [f32; N] =
            std::array::from_fn(|i| shares[i] * (1.0 - f32::from_bits(words[i] as u32)));
        let margin = |label: i32| {
            (0..N)
                .map(|i| if Self::of(words[i]) == label { votes[i] } else { -votes[i] })
                .sum::<f32>()
        };
        let (mut label, mut certainty) = (-1, f32::NEG_INFINITY);
        for rival in words.map(Self::of) {
            if margin(rival) > certainty {
                (label, certainty) = (rival, margin(rival));
            }
        }
        // Doubt fades away from a border, and once it is slight it must not keep words apart.
        Self::word(label, if certainty > 0.999 { 0.0 } else { 1.0 - certainty.max(0.0) })
    }
}

impl Field {
    /// For each pixel, the number of the source that it is reached from, or -1 if it is not reached.
    ///
    /// Sources count from 0 in the order that they were added. Of drawn sources, each connected shape
    /// is one, in the reading order of their first pixels.
    pub fn labels(&self) -> Grid<i32> {
        let mut words = Grid::zeroed(self.size());
        if self.number_sources(shared(words.values_mut())) == 1 {
            return self.map(|time| if time.is_finite() { 0 } else { -1 });
        }
        carry::<Label>(self, shared(words.values_mut()));
        words.map(|word: f64| Label::of(word.to_bits()))
    }

    /// Labels the sources that no other front overtook, and counts them all.
    fn number_sources(&self, words: &[AtomicU64]) -> i32 {
        let (mut count, mut sets) = (0, self.shape_sets().iter().peekable());
        let claim = |pixel: Pixel, start: f64, label: i32| {
            let word = &words[self.size().index(pixel)];
            if word.load(Relaxed) == NOT_YET && self.leads(pixel, start) {
                word.store(Label::word(label, 0.0), Relaxed);
            }
        };
        let mut seeds = self.seeds().iter().chain(self.edge());
        for place in 0..=self.seeds().len() + self.edge().len() {
            while let Some((_, set)) = sets.next_if(|(after, _)| *after == place) {
                let shapes = Components::on(&self.lattice(), set);
                for y in 0..self.size().height {
                    for (run, id) in shapes.row(y) {
                        run.for_each(|x| claim(Pixel { x, y }, 0.0, count + id as i32));
                    }
                }
                count += shapes.parts.len() as i32;
            }
            if let Some(seed) = seeds.next() {
                claim(seed.pixel, seed.start, count);
                count += 1;
            }
        }
        count
    }

    /// Whether a source was reached, and by no other front before its own start.
    pub(super) fn leads(&self, source: Pixel, start: f64) -> bool {
        (start * (1.0 - 1e-6)..f64::INFINITY).contains(&self.unsigned(source))
    }
}
