//! Searching a terrain, and what is found.

use super::steps::Steps;
use super::{Neighbours, Slope, Terrain, TerrainRef, WalkRules};
use crate::error::Result;
use crate::grid::{Path, Pixel, Point, require_memory};
use crate::solve::dijkstra::{Costs, search};
use crate::solve::moves::{Moves, STEPS};
use crate::solve::{BackPointers, Field, Problem, bottleneck};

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
        self.view().walks_from(start, rules)
    }

    /// The slope that a limit must exceed for a walk to exist, when put on the directions that
    /// `rules` limits, or on both if it limits neither. `None` if walls or missing data part the ends.
    pub fn least_slope(
        &self,
        from: impl Into<Pixel>,
        to: impl Into<Pixel>,
        rules: WalkRules,
    ) -> Result<Option<Slope>> {
        self.view().least_slope(from, to, rules)
    }
}

impl<'a> TerrainRef<'a> {
    /// As [`Terrain::walks_from`].
    pub fn walks_from(self, start: impl Into<Pixel>, rules: WalkRules) -> Result<Walks<'a>> {
        Ok(Walks { field: self.distances(start.into(), None, rules)?, terrain: self })
    }

    /// As [`Terrain::least_slope`].
    pub fn least_slope(
        &self,
        from: impl Into<Pixel>,
        to: impl Into<Pixel>,
        rules: WalkRules,
    ) -> Result<Option<Slope>> {
        self.least_slope_above([from.into(), to.into()], rules, 0.0)
    }

    /// The length of the walk to each cell, or to those no further than `target`.
    pub(crate) fn distances(
        &self,
        start: Pixel,
        target: Option<Pixel>,
        rules: WalkRules,
    ) -> Result<Field> {
        let mut problem = self.ground.clone().source(self.require_ground(start)?)?;
        if let Some(target) = target {
            problem = problem.stop_at(target)?;
        }
        require_memory(13 * self.size().area())?;
        with_neighbours!(rules, distances(self, &problem, rules))
    }

    /// As `least_slope`, given that there is no walk within `rules`, which is quicker.
    pub(crate) fn least_slope_beyond(
        &self,
        ends: [Pixel; 2],
        rules: WalkRules,
    ) -> Result<Option<Slope>> {
        self.least_slope_above(
            ends,
            rules,
            Some(rules.uphill.min(rules.downhill)).filter(|grade| grade.is_finite()).unwrap_or(0.0),
        )
    }

    fn least_slope_above(
        &self,
        [from, to]: [Pixel; 2],
        rules: WalkRules,
        floor: f64,
    ) -> Result<Option<Slope>> {
        let ends = [self.require_ground(from)?, self.require_ground(to)?];
        require_memory(12 * self.size().area())?;
        Ok(with_neighbours!(rules, least_grade(self, ends, rules, floor)).map(Slope))
    }
}

fn distances<const N: usize>(
    terrain: &TerrainRef,
    problem: &Problem,
    rules: WalkRules,
) -> Result<Field> {
    let (steps, heights) = (Steps::new(terrain), terrain.heights.values());
    let moves = Moves::<N>::new(problem.free(), problem.metric());
    let length = |(run, rise): (f64, f64)| {
        let is_allowed =
            (rise < rules.uphill * run) & (-rise < rules.downhill * run) | (rise == 0.0);
        if is_allowed { (run * run + rise * rise).sqrt() } else { f64::INFINITY }
    };
    let cost = |from: usize, to: usize, step: usize, run: f64| match step {
        0..8 => length((run, heights[to] - heights[from])),
        _ => steps.pieces(from, step, run).map(length).sum(),
    };
    problem.solve_with(|setup| Ok(search(setup, &moves, Costs::Heights(heights), cost)?.into()))
}

fn least_grade<const N: usize>(
    terrain: &TerrainRef,
    ends: [Pixel; 2],
    rules: WalkRules,
    floor: f64,
) -> Option<f64> {
    let (steps, moves) =
        (Steps::new(terrain), Moves::<N>::new(terrain.ground.free(), terrain.metric()));
    let is_limited = [rules.uphill, rules.downhill].map(f64::is_finite);
    let counts = |rise: f64| is_limited[usize::from(rise < 0.0)] || is_limited == [false; 2];
    let grade = |(run, rise): (f64, f64)| if counts(rise) { rise.abs() / run } else { 0.0 };
    let steepest = |from, _, step| {
        steps.pieces(from, step, moves.lengths(from)[step]).map(grade).fold(0.0, f64::max)
    };
    bottleneck(terrain.size(), &moves, ends, floor, steepest).map(|(grade, _)| grade)
}

/// The shortest walks from one cell.
#[derive(Debug)]
pub struct Walks<'a> {
    pub(crate) terrain: TerrainRef<'a>,
    pub(crate) field: Field,
}

impl Walks<'_> {
    /// The length of the walk to each cell.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The walk to one cell, or `None` if there is none.
    pub fn to(&self, end: impl Into<Pixel>) -> Option<Walk> {
        Walk::along(&self.terrain, &self.field, end.into())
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
    /// `field` is the terrain's distances.
    pub(crate) fn along(terrain: &TerrainRef, field: &Field, end: Pixel) -> Option<Self> {
        let (path, steps) = (field.trace(end)?, Steps::new(terrain));
        let BackPointers::Steps(arrivals) = field.back_pointers() else { return None };
        let cells: Vec<Pixel> = path.points().iter().map(|point| point.pixel()).collect();
        let (mut ascent, mut descent, mut steepest) = (0.0, 0.0, 0.0f64);
        for pair in cells.windows(2) {
            let step = arrivals.step_to(pair[1])?;
            let run = terrain
                .metric()
                .measure(pair[0].centre(), Point::new(STEPS[step].0 as f64, STEPS[step].1 as f64));
            for (run, rise) in steps.pieces(terrain.size().index(pair[0]), step, run) {
                ascent += rise.max(0.0);
                descent += (-rise).max(0.0);
                steepest = steepest.max(rise.abs() / run);
            }
        }
        let profile = cells.iter().map(|&cell| (field.get(cell), terrain.height(cell))).collect();
        Some(Self { path, profile, ascent, descent, steepest })
    }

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
