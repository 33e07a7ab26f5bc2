//! Searching a terrain, and what is found.

use super::steps::Steps;
use super::{Neighbours, Slope, Terrain, WalkRules};
use crate::error::{Error, Result};
use crate::grid::{Path, Pixel};
use crate::solve::dijkstra::{Costs, Moves, STEPS, search};
use crate::solve::{Field, Problem, bottleneck};

/// Calls a function that is generic over the number of neighbours.
macro_rules! with_neighbours {
    ($rules:expr, $function:ident $arguments:tt) => {
        match $rules.neighbours {
            Neighbours::Eight => $function::<8> $arguments,
            Neighbours::Sixteen => $function::<16> $arguments,
            Neighbours::ThirtyTwo => $function::<32> $arguments,
        }
    };
}

impl Terrain {
    /// The shortest walks from one cell to all others. A step costs its length in three dimensions.
    pub fn walks_from(&self, start: impl Into<Pixel>, rules: WalkRules) -> Result<Walks<'_>> {
        let problem = self.ground.clone().source(self.require_ground(start)?)?;
        Ok(Walks { terrain: self, field: with_neighbours!(rules, distances(self, problem, rules)) })
    }

    /// The slope that a limit must exceed for a walk to exist, when put on the directions that
    /// `rules` limits, or on both if it limits neither. `None` if walls or missing data part the ends.
    pub fn least_slope(
        &self,
        from: impl Into<Pixel>,
        to: impl Into<Pixel>,
        rules: WalkRules,
    ) -> Result<Option<Slope>> {
        let ends = [self.require_ground(from)?, self.require_ground(to)?];
        Ok(with_neighbours!(rules, least_grade(self, ends, rules)).map(Slope))
    }

    /// The cell itself, if a walk can stand there.
    pub fn require_ground(&self, cell: impl Into<Pixel>) -> Result<Pixel> {
        match self.size().require(cell.into())? {
            cell if self.heights[cell].is_nan() => {
                Err(Error::invalid(format!("the cell {cell} has no data")))
            }
            cell if self.ground.walls.get(cell) => Err(Error::OnWall(cell)),
            cell => Ok(cell),
        }
    }
}

fn distances<const N: usize>(terrain: &Terrain, problem: Problem, rules: WalkRules) -> Field {
    let (steps, moves, heights) =
        (Steps::new(terrain), Moves::<N>::new(&problem), terrain.heights.values());
    let length = |(run, rise): (f64, f64)| {
        let is_allowed =
            (rise < rules.uphill * run) & (-rise < rules.downhill * run) | (rise == 0.0);
        if is_allowed { (run * run + rise * rise).sqrt() } else { f64::INFINITY }
    };
    let cost = |from: usize, to: usize, step: usize| match step {
        0..8 => length((moves.lengths[step], heights[to] - heights[from])),
        _ => steps.pieces(from, step).map(length).sum(),
    };
    let (values, trail) = search(&problem, &moves, Costs::Heights(heights), cost);
    Field::new(problem, values, trail)
}

fn least_grade<const N: usize>(
    terrain: &Terrain,
    ends: [Pixel; 2],
    rules: WalkRules,
) -> Option<f64> {
    let (steps, is_limited) =
        (Steps::new(terrain), [rules.uphill, rules.downhill].map(f64::is_finite));
    let counts = |rise: f64| is_limited[usize::from(rise < 0.0)] || is_limited == [false; 2];
    let grade = |(run, rise): (f64, f64)| if counts(rise) { rise.abs() / run } else { 0.0 };
    let steepest = |from, _, step| steps.pieces(from, step).map(grade).fold(0.0, f64::max);
    bottleneck(terrain.size(), &Moves::<N>::new(&terrain.ground), ends, steepest)
        .map(|(grade, _)| grade)
}

/// The shortest walks from one cell.
#[derive(Debug)]
pub struct Walks<'a> {
    pub(crate) terrain: &'a Terrain,
    field: Field,
}

impl Walks<'_> {
    /// The length of the walk to each cell.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The walk to one cell, or `None` if there is none.
    pub fn to(&self, end: impl Into<Pixel>) -> Option<Walk> {
        let (path, steps) = (self.field.trace(end)?, Steps::new(self.terrain));
        let cells: Vec<Pixel> = path.points().iter().map(|point| point.pixel()).collect();
        let (mut ascent, mut descent, mut steepest) = (0.0, 0.0, 0.0f64);
        for pair in cells.windows(2) {
            let step = STEPS.iter().position(|&step| pair[0].step(step) == pair[1])?;
            for (run, rise) in steps.pieces(self.terrain.size().index(pair[0]), step) {
                *if rise > 0.0 { &mut ascent } else { &mut descent } += rise.abs();
                steepest = steepest.max(rise.abs() / run);
            }
        }
        let profile =
            cells.iter().map(|&cell| (self.field.get(cell), self.terrain.heights[cell])).collect();
        Some(Walk { path, profile, ascent, descent, steepest })
    }
}

/// One walk over a terrain.
#[derive(Clone, Debug)]
pub struct Walk {
    path: Path,
    profile: Vec<(f64, f64)>,
    ascent: f64,
    descent: f64,
    steepest: f64,
}

impl Walk {
    /// The cells that it steps on, as seen from above.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For each point of the path, the distance walked so far and the height.
    pub fn profile(&self) -> &[(f64, f64)] {
        &self.profile
    }

    /// The length in three dimensions.
    pub fn length(&self) -> f64 {
        self.profile.last().map_or(0.0, |&(distance, _)| distance)
    }

    /// All the climbing, added up.
    pub fn ascent(&self) -> f64 {
        self.ascent
    }

    /// All the descending, added up.
    pub fn descent(&self) -> f64 {
        self.descent
    }

    /// The steepest step, up or down.
    pub fn steepest(&self) -> Slope {
        Slope(self.steepest)
    }
}
