//! Reading a grid at another size, a row at a time.

use super::{Bounds, Size};

/// How much each pixel counts towards a new one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kernel {
    /// By how much they overlap, which keeps pixels square.
    Area,
    /// Linear interpolation, which averages when it shrinks.
    Linear,
    /// Linear interpolation at the new pixel's centre alone.
    Sample,
    /// The cubic B-spline, whose level lines have no corners.
    Spline,
}

pub(crate) struct Resampler {
    source: Size,
    window: Bounds,
    /// Across and down. `None` if pixels are only copied.
    taps: Option<[Taps; 2]>,
}

/// For each new pixel along an axis, the first old one that counts, and `count` weights from there.
struct Taps {
    firsts: Vec<usize>,
    weights: Vec<f64>,
    count: usize,
}

impl Taps {
    fn new(side: usize, (start, span): (usize, usize), wanted: usize, kernel: Kernel) -> Self {
        let step = span as f64 / wanted as f64;
        let stretch = if kernel == Kernel::Sample { 1.0 } else { step.max(1.0) };
        let radius = match kernel {
            Kernel::Area => 0.5 + step / 2.0,
            Kernel::Linear | Kernel::Sample => stretch,
            Kernel::Spline => 2.0 * stretch,
        };
        let cube = |value: f64| value.max(0.0).powi(3);
        let weight = |gap: f64| match kernel {
            Kernel::Area => (radius - gap).clamp(0.0, step.min(1.0)),
            Kernel::Linear | Kernel::Sample => (radius - gap).max(0.0),
            Kernel::Spline => cube(2.0 - gap / stretch) - 4.0 * cube(1.0 - gap / stretch),
        };
        let count = side.min((2.0 * radius).ceil() as usize);
        let mut taps = Self { firsts: Vec::new(), weights: Vec::new(), count };
        for i in 0..wanted {
            let centre = start as f64 + (i as f64 + 0.5) * step - 0.5;
            let first = ((centre - radius + 1.0) as usize).min(side - count);
            let weights = (first..first + count).map(|at| weight((at as f64 - centre).abs()));
            let total: f64 = weights.clone().sum();
            taps.firsts.push(first);
            taps.weights.extend(weights.map(|weight| weight / total));
        }
        taps
    }
}

impl Resampler {
    /// Shows `window`, a part of a grid of size `source`, in `size` pixels.
    pub fn new(source: Size, window: Bounds, size: Size, kernel: Kernel) -> Self {
        let taps = (window.size() != size).then(|| {
            [
                Taps::new(source.width, (window.min.x, window.size().width), size.width, kernel),
                Taps::new(source.height, (window.min.y, window.size().height), size.height, kernel),
            ]
        });
        Self { source, window, taps }
    }

    /// Fills the new row `y`. `read` fills a whole row of the source.
    pub fn row(&self, y: usize, new: &mut [f64], read: impl Fn(usize, &mut [f64])) {
        if self.taps.is_none() && new.len() == self.source.width {
            return read(self.window.min.y + y, new);
        }
        let mut old = vec![0.0; self.source.width];
        let Some([across, down]) = &self.taps else {
            read(self.window.min.y + y, &mut old);
            return new.copy_from_slice(&old[self.window.min.x..=self.window.max.x]);
        };
        let mut sums = vec![0.0; self.source.width];
        for (row, weight) in (down.firsts[y]..).zip(&down.weights[y * down.count..][..down.count]) {
            read(row, &mut old);
            sums.iter_mut().zip(&old).for_each(|(sum, value)| *sum += weight * value);
        }
        if sums.iter().all(|&sum| sum == sums[0]) {
            return new.fill(sums[0]);
        }
        let taps = across.firsts.iter().zip(across.weights.chunks_exact(across.count));
        for (slot, (&first, weights)) in new.iter_mut().zip(taps) {
            *slot = weights.iter().zip(&sums[first..]).map(|(weight, sum)| weight * sum).sum();
        }
    }

    /// As `row`, from the finite values alone. Where none counts, the result is not finite.
    pub fn finite_row(&self, y: usize, new: &mut [f64], read: impl Fn(usize, &mut [f64])) {
        if self.taps.is_none() {
            return self.row(y, new, read);
        }
        let mut shares = vec![0.0; new.len()];
        self.row(y, &mut shares, |y, row| {
            read(y, row);
            row.iter_mut().for_each(|value| *value = f64::from(value.is_finite()));
        });
        self.row(y, new, |y, row| {
            read(y, row);
            row.iter_mut().for_each(|value| *value = if value.is_finite() { *value } else { 0.0 });
        });
        new.iter_mut().zip(shares).for_each(|(value, share)| *value /= share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_the_same_ramp_at_any_size_and_gaps_are_left_out() {
        let source = Size { width: 12, height: 12 };
        for (side, kernel) in
            [(30, Kernel::Linear), (30, Kernel::Spline), (4, Kernel::Area), (5, Kernel::Sample)]
        {
            let resampler = Resampler::new(
                source,
                Bounds::whole(source),
                Size { width: side, height: side },
                kernel,
            );
            let (mut row, middle) = (vec![0.0; side], side / 2);
            resampler.finite_row(middle, &mut row, |y, row| {
                (0..12)
                    .for_each(|x| row[x] = if x < 2 { f64::INFINITY } else { (x + 10 * y) as f64 });
            });
            let at = (middle as f64 + 0.5) * 12.0 / side as f64 - 0.5;
            assert!((row[middle] - 11.0 * at).abs() < 1e-9, "{side}: {row:?}");
            assert!(side < 30 || !row[0].is_finite());
        }
    }
}
