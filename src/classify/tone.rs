//! How strongly each pixel is ink, and the threshold that suits that.

use crate::grid::{Bounds, Colour, Coverage, Grid, Picture, Pixel, Pixels, strided};
use crate::simd::vectorised;

/// The paper's brightness is measured in about this many patches along the picture's longer side.
const PATCHES: usize = 48;
/// Paper is taken to be at least this share as bright as the brightest, so that a black table top
/// is ink and not very noisy paper.
const DEEPEST_SHADOW: f32 = 0.3;

/// From 0 on the ground to 255 on the strongest ink that there could be.
pub(crate) struct Tone(pub(super) Grid<u8>);

impl Tone {
    pub fn opacity(picture: &Picture) -> Self {
        Self(
            picture
                .transparency
                .as_ref()
                .map_or_else(|| Grid::filled(picture.size(), 255), |seen| seen.alpha.clone()),
        )
    }

    /// The difference from a ground of one flat colour.
    pub fn unlike(picture: &Picture, ground: Colour) -> Self {
        Self(picture.map(|colour| colour.difference(ground)))
    }

    /// The nearness to an ink, relative to the colour that is commonest among the rest.
    pub fn like(picture: &Picture, ink: Colour) -> Self {
        let differences =
            picture.main_colours().into_iter().map(|(colour, _)| colour.difference(ink));
        let reach =
            f32::from(differences.filter(|&difference| difference > 60).min().unwrap_or(128));
        let table: Vec<u8> = (0..=255u8)
            .map(|difference| (255.0 * (1.0 - f32::from(difference) / reach)) as u8)
            .collect();
        Self(picture.map(|colour| table[usize::from(colour.difference(ink))]))
    }

    /// How much darker than the paper round it each pixel is, in the channel where that is most.
    /// So coloured ink counts in full, and uneven light not at all. `negative` looks for light ink.
    pub fn against_paper(picture: &Picture, negative: bool) -> Self {
        let flip = if negative { 255 } else { 0 };
        let size = picture.size();
        let patch = (size.longer_side() / PATCHES).max(6);
        let gains = paper(picture, patch, flip).map(|paper| paper.map(|channel| 255.0 / channel));
        let between = |at: usize, patches: usize| {
            let place = ((at as f32 + 0.5) / patch as f32 - 0.5).clamp(0.0, patches as f32 - 1.0);
            (place as usize, (place as usize + 1).min(patches - 1), place.fract())
        };
        let mix =
            |a: [f32; 3], b: [f32; 3], share: f32| [0, 1, 2].map(|i| a[i] + (b[i] - a[i]) * share);
        // The light changes slowly, so short stretches of a row share one gain.
        let stretch = (patch / 6).max(1);
        Self(Grid::from_rows(size, |y, row| {
            let (upper, lower, down) = between(y, gains.size().height);
            for (x, part) in (0..).step_by(stretch).zip(row.chunks_mut(stretch)) {
                let (left, right, across) = between(x + stretch / 2, gains.size().width);
                let along = |y| mix(gains[(left, y)], gains[(right, y)], across);
                let gain = mix(along(upper), along(lower), down).map(|gain| (gain * 256.0) as u32);
                let darkness = |Colour(colour): Colour| {
                    let lit = |i: usize| (u32::from(colour[i] ^ flip) * gain[i]) >> 8;
                    255 - lit(0).min(lit(1)).min(lit(2)).min(255) as u8
                };
                match &picture.pixels {
                    Pixels::Colours(colours) => part
                        .iter_mut()
                        .zip(&colours.row(y)[x..])
                        .for_each(|(slot, &colour)| *slot = darkness(colour)),
                    _ => (x..)
                        .zip(part)
                        .for_each(|(x, slot)| *slot = darkness(picture.colour(Pixel { x, y }))),
                }
            }
        }))
    }

    /// Each pixel's strength as a share of the strongest near it, so that pale ink counts in full.
    /// Anything weaker than `faintest` is ground.
    pub fn coverage(&self, faintest: u8) -> Coverage {
        let (strengths, size) = (&self.0, self.0.size());
        let cover = Grid::from_rows_with(
            size,
            || vec![0u8; size.width + 4],
            |peaks, y, row| {
                vectorised!({
                    peaks.fill(faintest.saturating_mul(2).max(1));
                    for near in y.saturating_sub(2)..size.height.min(y + 3) {
                        peaks[2..]
                            .iter_mut()
                            .zip(strengths.row(near))
                            .for_each(|(peak, &value)| *peak = value.max(*peak));
                    }
                    for ((slot, &strength), five) in
                        row.iter_mut().zip(strengths.row(y)).zip(peaks.windows(5))
                    {
                        let peak = five[0].max(five[1]).max(five[2]).max(five[3]).max(five[4]);
                        *slot = (f32::from(strength) * 255.0 / f32::from(peak) + 0.5) as u8;
                    }
                });
            },
        );
        cover.into()
    }

    /// The threshold that best parts ink from ground, unless that is down in the ground's noise.
    pub fn threshold(&self) -> Option<u8> {
        let sample: Vec<u8> =
            strided(self.0.size().area(), 200_000).map(|index| self.0.values()[index]).collect();
        let Split { threshold, ground } = Split::of(&sample);
        (threshold >= ground.saturating_add(6)).then_some(threshold)
    }
}

/// The paper's colour in each patch: the brightest there, with patches that ink fills closed over.
fn paper(picture: &Picture, patch: usize, flip: u8) -> Grid<[f32; 3]> {
    let (size, patches) = (picture.size(), picture.size().shrunk(patch));
    let brightest = Grid::from_fn(patches, |at| {
        let span = |at: usize, side: usize| {
            strided(patch, 12).map(move |i| at * patch + i).filter(move |&i| i < side)
        };
        let pixels = span(at.y, size.height)
            .flat_map(|y| span(at.x, size.width).map(move |x| Pixel { x, y }));
        let mut colours: Vec<_> = pixels
            .map(|pixel| Colour(picture.colour(pixel).0.map(|channel| channel ^ flip)))
            .collect();
        let rank = colours.len() * 17 / 20; // not the very brightest, which is noise
        colours.select_nth_unstable_by_key(rank, |colour| colour.luma()).1.0.map(f32::from)
    });
    let filter = |grid: &Grid<[f32; 3]>, pick: fn(f32, f32) -> f32| {
        Grid::from_fn(patches, |at| {
            Bounds::around(at, 2, patches)
                .pixels()
                .fold(grid[at], |a, near| [0, 1, 2].map(|i| pick(a[i], grid[near][i])))
        })
    };
    let floor =
        DEEPEST_SHADOW * brightest.values().as_flattened().iter().copied().fold(16.0, f32::max);
    filter(&filter(&brightest, f32::max), f32::min)
        .map(|paper| paper.map(|channel| channel.max(floor)))
}

/// The best parting of some values in two (Otsu, 1979).
pub(super) struct Split {
    /// The least value of the upper class. In an empty gap, it is the middle.
    pub threshold: u8,
    /// The median of the lower class.
    pub ground: u8,
}

impl Split {
    pub fn of(values: &[u8]) -> Self {
        let mut counts = [0.0; 256];
        values.iter().for_each(|&value| counts[usize::from(value)] += 1.0);
        let (total, total_sum) =
            (values.len() as f64, (0..256).map(|i| i as f64 * counts[i]).sum::<f64>());
        let (mut count, mut sum, mut best) = (0.0, 0.0, (0.0, 128, 128));
        for threshold in 1..256 {
            count += counts[threshold - 1];
            sum += counts[threshold - 1] * (threshold - 1) as f64;
            let spread = count
                * (total - count)
                * (sum / count - (total_sum - sum) / (total - count)).powi(2);
            if spread > best.0 {
                best = (spread, threshold, threshold);
            } else if spread == best.0 && spread > 0.0 {
                best.2 = threshold;
            }
        }
        let threshold = (best.1 + best.2) / 2;
        let mut left = counts[..threshold].iter().sum::<f64>() / 2.0;
        let ground = counts.iter().position(|count| {
            left -= count;
            left <= 0.0
        });
        Self { threshold: threshold as u8, ground: ground.unwrap_or(0) as u8 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Mask, Size};

    #[test]
    fn lines_are_found_though_the_shadow_is_darker_than_the_lit_ink() {
        let size = Size::new(300, 200).unwrap();
        let lines = Mask::from_fn(size, |pixel| pixel.x % 20 == 9 || pixel.y % 20 == 9);
        let light = |pixel: Pixel| 90.0 + pixel.x as f32 / 2.0;
        let greys = Grid::from_fn(size, |pixel| {
            (light(pixel) * if lines.get(pixel) { 0.6 } else { 1.0 }) as u8
        });
        let tone = Tone::against_paper(&Picture::from_grey(greys), false);
        let threshold = tone.threshold().unwrap();
        assert_eq!(Mask::from_grid(&tone.0, |strength| strength >= threshold), lines);
    }
}
