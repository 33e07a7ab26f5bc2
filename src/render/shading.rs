//! Which shade of a palette stands for which value.

use super::palette::{Palette, TINTS};
use crate::grid::Paint;

#[derive(Clone, Debug)]
pub(super) struct Shading {
    pub palette: Palette,
    /// The values at the palette's ends.
    pub range: (f64, f64),
    /// Whether 0 takes the palette's middle, with each side stretched to its own end.
    pub is_diverging: bool,
    /// The width of flat bands of colour.
    pub band: Option<f64>,
    /// The change of value over which one band turns into the next.
    pub softness: f64,
    /// The distance in which the palette runs out and back, and the share of that to start at.
    pub period: Option<f64>,
    pub phase: f64,
}

impl Shading {
    pub fn linear(palette: Palette, range: (f64, f64)) -> Self {
        Self {
            palette,
            range,
            is_diverging: false,
            band: None,
            softness: 0.0,
            period: None,
            phase: 0.0,
        }
    }

    /// Which of `count` shades each value gets, in a form that a loop can do in SIMD lanes. A value
    /// that is not finite gets `count` itself.
    pub fn indexer(&self, count: usize) -> impl Fn(f64) -> u16 + Sync + use<> {
        let Self { range: (low, high), band, period, phase, .. } = *self;
        let (last, per_softness) = ((count - 1) as f64, 1.0 / self.softness.max(1e-300));
        let per = |span: f64| if span > 0.0 { 1.0 / span } else { 0.0 };
        let (origin, at_origin, below, above) = if self.is_diverging {
            (0.0, 0.5, 0.5 * per(-low), 0.5 * per(high))
        } else {
            (low, 0.0, per(high - low), per(high - low))
        };
        #[inline(always)]
        move |value| {
            let share_at = |value: f64| match period.map(|period| (value - origin) / period - phase)
            {
                Some(turns) => 2.0 * (turns - (turns + 0.5).floor()).abs(),
                None => at_origin + (value - origin) * if value < origin { below } else { above },
            };
            let share = match band {
                Some(band) => {
                    let edge = (value / band + 0.5).floor() * band;
                    let past = ((value - edge + 1e-9 * band) * per_softness + 0.5).clamp(0.0, 1.0);
                    (1.0 - past) * share_at(edge - 0.5 * band) + past * share_at(edge + 0.5 * band)
                }
                None => share_at(value),
            };
            let shade =
                if share > 0.0 { if share < 1.0 { share * last } else { last } } else { 0.0 };
            // Adding 2⁵² leaves the rounded number in the lowest bits.
            (if value.abs() < f64::INFINITY { shade } else { last + 1.0 } + (1u64 << 52) as f64)
                .to_bits() as u16
        }
    }

    /// The paint for each value, with `unreached` for those that are not finite.
    pub fn painter(&self, unreached: impl Into<Paint>) -> impl Fn(f64) -> Paint + Sync {
        let (index, unreached) = (self.indexer(TINTS), unreached.into());
        #[inline(always)]
        move |value| self.palette.0.get(usize::from(index(value))).copied().unwrap_or(unreached)
    }

    pub fn is_opaque(&self) -> bool {
        self.palette.0.iter().all(|paint| paint.is_opaque())
    }
}
