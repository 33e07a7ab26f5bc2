//! Which shade of a palette stands for which value.

use super::palette::{Palette, SHADES};
use super::{Raster, theme};
use crate::grid::{Colour, Grid};

/// Indices that follow the palette's own.
pub(super) const UNREACHED: u8 = SHADES as u8;
pub(super) const WALL: u8 = UNREACHED + 1;
pub(super) const SOURCE: u8 = UNREACHED + 2;

#[derive(Clone, Debug)]
pub(super) struct Shading {
    pub palette: Palette,
    /// The values at the palette's ends.
    pub range: (f64, f64),
    /// Whether 0 takes the palette's middle, with each side stretched to its own end.
    pub is_diverging: bool,
    /// The width of flat bands of colour.
    pub band: Option<f64>,
    /// The distance in which the palette runs out and back.
    pub period: Option<f64>,
}

impl Shading {
    pub fn linear(palette: Palette, range: (f64, f64)) -> Self {
        Self { palette, range, is_diverging: false, band: None, period: None }
    }

    /// The index for each value, in a form that a loop can do in SIMD lanes.
    pub fn indexer(&self) -> impl Fn(f64) -> u8 + Sync + use<> {
        const LAST: f64 = (SHADES - 1) as f64;
        let ((low, high), band, period) = (self.range, self.band, self.period);
        let per = |span: f64| if span > 0.0 { 1.0 / span } else { 0.0 };
        let (origin, at_origin, below, above) = if self.is_diverging {
            (0.0, 0.5, 0.5 * per(-low), 0.5 * per(high))
        } else {
            (low, 0.0, per(high - low), per(high - low))
        };
        #[inline(always)]
        move |value| {
            let banded = band.map_or(value, |band| ((value / band).floor() + 0.5) * band) - origin;
            let share = match period {
                Some(period) => 2.0 * (banded / period - (banded / period + 0.5).floor()).abs(),
                None => at_origin + banded * if banded < 0.0 { below } else { above },
            };
            let shade =
                if share > 0.0 { if share < 1.0 { share * LAST } else { LAST } } else { 0.0 };
            // Adding 2⁵² leaves the rounded number in the lowest bits.
            (if value.abs() < f64::INFINITY { shade } else { f64::from(UNREACHED) }
                + (1u64 << 52) as f64)
                .to_bits() as u8
        }
    }

    pub fn colours(&self) -> Vec<Colour> {
        self.palette
            .0
            .iter()
            .copied()
            .chain([theme::UNREACHED, theme::WALL, theme::PAPER])
            .collect()
    }

    pub fn raster(&self, indices: Grid<u8>) -> Raster {
        Raster::Indexed { indices, palette: self.colours() }
    }
}
