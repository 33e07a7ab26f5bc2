//! How fast each method's error falls as the grid is refined.

use super::{Case, Study};
use crate::error::{Error, Result};
use crate::grid::{Grid, Mask, Pixel, Size};
use crate::solve::{Method, Problem};

/// A picture is refined no further than this many pixels.
const MOST_PIXELS: usize = 1 << 26;
/// An error below this, in pixels of the first grid, is only rounding.
const ROUNDING: f64 = 1e-9;

/// One method's errors on finer and finer grids, all in pixels of the grid that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series {
    /// The method.
    pub method: Method,
    /// For each grid: its width in pixels, and the largest, mean and root-mean-square errors.
    pub errors: Vec<(usize, [f64; 3])>,
    /// For each grid, how long the method took.
    pub seconds: Vec<f64>,
}

impl Series {
    /// The power of the pixel size that the mean error falls with, by least squares. `None` for a
    /// method that has no error.
    pub fn order(&self) -> Option<f64> {
        let count = self.errors.len() as f64;
        let logs =
            || self.errors.iter().map(|&(width, [_, mean, _])| ((width as f64).ln(), mean.ln()));
        let middle = logs().map(|(x, _)| x).sum::<f64>() / count;
        let slope = logs().map(|(x, y)| (x - middle) * y).sum::<f64>()
            / logs().map(|(x, _)| (x - middle).powi(2)).sum::<f64>();
        self.errors.iter().all(|(_, [_, mean, _])| *mean > ROUNDING).then_some(-slope)
    }
}

/// One experiment, repeated on finer and finer grids.
#[derive(Clone, Debug)]
pub struct Convergence(Vec<Series>);

impl Convergence {
    /// The empty square, on grids from a quarter as fine as `side` to four times as fine.
    pub fn of_open_square(side: usize, methods: &[Method]) -> Result<Self> {
        Self::of_case(Case::Point, side, methods)
    }

    /// As [`Convergence::of_open_square`], for any case.
    pub fn of_case(case: Case, side: usize, methods: &[Method]) -> Result<Self> {
        if side < 16 {
            return Err(Error::invalid("a study of convergence needs a size of 16 or more"));
        }
        let sides = [side / 4, side / 2, side, side.saturating_mul(2), side.saturating_mul(4)];
        super::require_memory_for(Size::new(sides[4], sides[4])?, methods)?;
        Self::collect(
            methods,
            sides.into_iter().map(|finer| {
                Ok((Study::of_case(case, finer, methods)?, side as f64 / finer as f64))
            }),
        )
    }

    /// The problem with each pixel cut into 1, 3², 5² and 7². As for a [`Study`], it must have
    /// no speeds. The soft edge of a signed problem is taken as hard.
    pub fn of(problem: &Problem, methods: &[Method]) -> Result<Self> {
        let factors = [1, 3, 5, 7]
            .into_iter()
            .filter(|&factor| factor <= 3 || problem.size().enlarged(factor).area() <= MOST_PIXELS);
        Self::collect(
            methods,
            factors.map(|factor| Ok((Study::of(&problem.refined(factor)?, methods)?, 1.0))),
        )
    }

    /// As [`Study::against`], on every eighth, fourth and second row and column, and then on all.
    /// The problem must have one source and no walls, since those would not survive.
    pub fn against(problem: &Problem, truth: &Grid<f64>, methods: &[Method]) -> Result<Self> {
        let size = problem.size();
        size.require_same(truth.size())?;
        let source =
            problem.only_source().filter(|_| problem.free().count() == size.area()).ok_or_else(
                || Error::invalid("convergence to a reference needs one point source and no walls"),
            )?;
        if size.width.min(size.height) < 32 {
            return Err(Error::invalid(
                "convergence to a reference needs 32 pixels or more each way",
            ));
        }
        let study = |stride: usize| {
            let first = Pixel::new(source.x % stride, source.y % stride);
            let coarse =
                Size { width: size.width - first.x, height: size.height - first.y }.shrunk(stride);
            let fine = |at: Pixel| Pixel::new(first.x + at.x * stride, first.y + at.y * stride);
            let speeds = Grid::from_fn(coarse, |at| problem.speed_at(fine(at)) / stride as f64);
            let problem = Problem::new(Mask::empty(coarse))
                .measured_by(problem.metric().cell.into())
                .speed(speeds)?;
            let problem = problem.source((source.x / stride, source.y / stride))?;
            Ok((
                Study::against(&problem, &Grid::from_fn(coarse, |at| truth[fine(at)]), methods)?,
                1.0,
            ))
        };
        Self::collect(methods, [8, 4, 2, 1].into_iter().map(study))
    }

    /// Takes each grid's study with the factor that brings its errors to the common unit.
    fn collect(
        methods: &[Method],
        studies: impl Iterator<Item = Result<(Study, f64)>>,
    ) -> Result<Self> {
        let mut all: Vec<_> = methods
            .iter()
            .map(|&method| Series { method, errors: Vec::new(), seconds: Vec::new() })
            .collect();
        for study in studies {
            let (study, scale) = study?;
            for (series, found) in all.iter_mut().zip(study.measurements()) {
                series.seconds.push(found.seconds);
                series.errors.push((
                    study.problem.size().width,
                    [found.max, found.mean, found.rms].map(|error| error * scale),
                ));
            }
        }
        Ok(Self(all))
    }

    /// One for each method, in the order given.
    pub fn series(&self) -> &[Series] {
        &self.0
    }
}

impl From<Vec<Series>> for Convergence {
    /// Puts series together, as from several runs.
    fn from(series: Vec<Series>) -> Self {
        Self(series)
    }
}
