//! The 255 colours that stand best for some pictures.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::grid::{Colour, Grid, strided};

const MOST_COLOURS: usize = 255;
const SAMPLES: usize = 150_000;

pub(super) struct Quantiser {
    pub palette: Vec<Colour>,
    /// For every colour, 1 more than its index, or 0 until that is first asked for.
    known: Vec<AtomicU8>,
}

impl Quantiser {
    /// Each next colour is the one that those so far serve worst, weighted by its use. So flat
    /// colours are exact, and a small pin still gets its own.
    pub fn new(pictures: &[&Grid<Colour>]) -> Self {
        let mut counts = BTreeMap::new();
        for pixels in pictures.iter().map(|picture| picture.values()) {
            strided(pixels.len(), SAMPLES)
                .for_each(|i| *counts.entry(pixels[i].0).or_insert(0.0f32) += 1.0);
        }
        let mut waiting: Vec<_> =
            counts.into_iter().map(|(rgb, count)| (Colour(rgb), count.sqrt(), 1e6)).collect();
        let mut palette = Vec::new();
        while palette.len() < MOST_COLOURS.min(waiting.len()) {
            let worst = waiting.iter().max_by_key(|(_, weight, gap)| (weight * gap).to_bits());
            let chosen = worst.map_or(Colour::BLACK, |&(colour, ..)| colour);
            waiting
                .iter_mut()
                .for_each(|(colour, _, gap)| *gap = f32::min(*gap, colour.gap(chosen) as f32));
            palette.push(chosen);
        }
        Self { palette, known: std::iter::repeat_with(AtomicU8::default).take(1 << 24).collect() }
    }

    pub fn indices(&self, picture: &Grid<Colour>) -> Grid<u8> {
        picture.map(|colour @ Colour([r, g, b])| {
            let slot = &self.known[u32::from_be_bytes([0, r, g, b]) as usize];
            if slot.load(Relaxed) == 0 {
                slot.store(1 + colour.nearest_in(&self.palette), Relaxed);
            }
            slot.load(Relaxed) - 1
        })
    }
}
