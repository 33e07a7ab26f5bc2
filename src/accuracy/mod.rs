//! How wrong each method is, and where.

mod cases;
mod convergence;

use std::time::Instant;

pub use cases::Case;
pub use convergence::{Convergence, Series};
use rayon::prelude::*;

use crate::error::Result;
use crate::grid::{Grid, Pixel, Size, require_memory};
use crate::solve::{Field, Method, Problem};

/// One method's error. Absolute figures are in the problem's unit, over all reached pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The method.
    pub method: Method,
    /// The method's distance less the true one; infinite where unreached.
    pub errors: Grid<f64>,
    /// The largest error, without its sign.
    pub max: f64,
    /// The mean error, without signs.
    pub mean: f64,
    /// The root-mean-square error.
    pub rms: f64,
    /// The largest error as a share of the true distance.
    pub max_relative: f64,
    /// The mean error as a share of the true distance.
    pub mean_relative: f64,
    /// Where the error is largest.
    pub worst: Pixel,
    /// How long the method took.
    pub seconds: f64,
}

/// The errors of some methods on one problem.
///
/// ```
/// use isofront::{Method, Study};
///
/// let study = Study::of_open_square(101, &[Method::Fmm, Method::Fmm2])?;
/// let [first, second] = study.measurements() else { unreachable!() };
/// assert!(second.max < first.max / 10.0);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) problem: Problem,
    measurements: Vec<Measurement>,
}

impl Study {
    /// The classic experiment: a source in the middle of an empty square, against Pythagoras.
    pub fn of_open_square(side: usize, methods: &[Method]) -> Result<Self> {
        Self::of_case(Case::Point, side, methods)
    }

    /// Measures against [`Method::Exact`], so the problem must have no speed map.
    pub fn of(problem: &Problem, methods: &[Method]) -> Result<Self> {
        require_memory_for(problem.size(), methods)?;
        Self::against(problem, &problem.solve(Method::Exact)?.into_grid(), methods)
    }

    /// Measures against a field that is known, wherever that is finite.
    pub fn against(problem: &Problem, truth: &Grid<f64>, methods: &[Method]) -> Result<Self> {
        problem.size().require_same(truth.size())?;
        require_memory_for(problem.size(), methods)?;
        Self::measuring(problem, truth, methods, |method| problem.solve(method))
    }

    fn measuring(
        problem: &Problem,
        truth: &Grid<f64>,
        methods: &[Method],
        solve: impl Fn(Method) -> Result<Field>,
    ) -> Result<Self> {
        let measurements =
            methods.iter().map(|&method| measure(&solve, truth, method)).collect::<Result<_>>()?;
        Ok(Self { problem: problem.clone(), measurements })
    }

    /// One for each method, in the order given.
    pub fn measurements(&self) -> &[Measurement] {
        &self.measurements
    }
}

/// The truth, each method's errors, and one march.
fn require_memory_for(size: Size, methods: &[Method]) -> Result<()> {
    require_memory(size.area() * (18 + 8 * methods.len()))
}

#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    errors: f64,
    squares: f64,
    shares: f64,
    worst: (f64, Pixel),
    worst_share: f64,
}

impl Sums {
    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            errors: self.errors + other.errors,
            squares: self.squares + other.squares,
            shares: self.shares + other.shares,
            worst: if other.worst.0 > self.worst.0 { other.worst } else { self.worst },
            worst_share: self.worst_share.max(other.worst_share),
        }
    }
}

fn measure(
    solve: impl Fn(Method) -> Result<Field>,
    truth: &Grid<f64>,
    method: Method,
) -> Result<Measurement> {
    let timed = || {
        let began = Instant::now();
        solve(method).map(|field| (field, began.elapsed().as_secs_f64()))
    };
    let (field, mut seconds) = timed()?;
    // One short run is mostly noise.
    for _ in 0..if seconds < 0.005 { 3 } else { 0 } {
        seconds = seconds.min(timed()?.1);
    }
    let errors = Grid::from_rows(truth.size(), |y, row| {
        field.read_row(y, row);
        let error = |found: f64, truth: f64| {
            if (found - truth).is_finite() { found - truth } else { f64::INFINITY }
        };
        row.iter_mut().zip(truth.row(y)).for_each(|(found, &truth)| *found = error(*found, truth));
    });
    let row_sums = |y| {
        let reached = errors
            .row(y)
            .iter()
            .zip(truth.row(y))
            .enumerate()
            .filter(|(_, (error, _))| error.is_finite());
        reached.fold(Sums::default(), |sums, (x, (error, truth))| {
            let (error, share) =
                (error.abs(), if *truth == 0.0 { 0.0 } else { (error / truth).abs() });
            sums.plus(Sums {
                count: 1.0,
                errors: error,
                squares: error * error,
                shares: share,
                worst: (error, Pixel { x, y }),
                worst_share: share,
            })
        })
    };
    // Added in the order of the rows, so that threads change no digit.
    let rows: Vec<_> = (0..truth.size().height).into_par_iter().map(row_sums).collect();
    let sums = rows.into_iter().fold(Sums::default(), Sums::plus);
    let ((max, worst), count) = (sums.worst, sums.count.max(1.0));
    let (mean, rms, mean_relative) =
        (sums.errors / count, (sums.squares / count).sqrt(), sums.shares / count);
    Ok(Measurement {
        method,
        errors,
        max,
        mean,
        rms,
        max_relative: sums.worst_share,
        mean_relative,
        worst,
        seconds,
    })
}
