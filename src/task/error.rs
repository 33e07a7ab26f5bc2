//! Each method's error against the true distance.

use super::field::{FieldTask, Sources};
use super::ground::Ground;
use super::place::Place;
use super::timings::{Timings, timed};
use crate::accuracy::{Case, Convergence, Study};
use crate::error::{Error, Result};
use crate::grid::{Cell, Mask, Size};
use crate::read::Map;
use crate::solve::{Field, Method};

/// What `isofront error` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ErrorTask {
    /// The sources, as for a [`FieldTask`]. In the empty square, the default is its middle.
    pub from: Vec<Place>,
    /// What is measured if there is no map, no source and no reference.
    pub case: Case,
    /// The true field, which speeds need. With no other sources, they are where this is 0.
    pub reference: Option<Map>,
    /// The side of the empty square, which is used if there is no map.
    pub side: usize,
    /// The methods to measure.
    pub methods: Vec<Method>,
    /// Whether to repeat on finer and finer grids.
    pub convergence: bool,
    /// How a map is read. Unless a cell is given here, errors are in pixels whatever the map's own.
    pub ground: Ground,
}

impl Default for ErrorTask {
    fn default() -> Self {
        let methods = vec![Method::Fmm, Method::Fmm2, Method::Dijkstra];
        Self {
            from: Vec::new(),
            case: Case::Point,
            reference: None,
            side: 501,
            methods,
            convergence: false,
            ground: Ground::default(),
        }
    }
}

/// What an [`ErrorTask`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct ErrorResult {
    /// The size of the grid.
    pub size: Size,
    /// What was measured from, unless it was the middle of the empty square.
    pub sources: Option<Sources>,
    /// The errors.
    pub findings: Findings,
    /// On a grid that is small enough to teach from, the heap's own field.
    pub lesson: Option<Field>,
    /// Where the time went.
    pub timings: Timings,
}

/// The errors on one grid, or on several.
#[derive(Debug)]
pub enum Findings {
    /// On the grid as it is.
    Study(Box<Study>),
    /// On finer and finer grids.
    Convergence(Convergence),
}

impl ErrorTask {
    /// Measures on a map or, with none, on a square.
    pub fn run(&self, map: Option<&Map>) -> Result<ErrorResult> {
        let (mut timings, methods) = (Timings::default(), &self.methods[..]);
        map.into_iter().chain(&self.reference).try_for_each(Map::require_one_page)?;
        let size = map
            .or(self.reference.as_ref())
            .map_or_else(|| Size::new(self.side, self.side), |map| Ok(map.size()))?;
        let is_case = map.is_none() && self.from.is_empty() && self.reference.is_none();
        if self.ground.speeds.is_some() && self.reference.is_none() {
            return Err(Error::NoReference);
        } else if !is_case && self.case != Case::Point {
            return Err(Error::invalid("a case has its own walls and sources"));
        }
        let (findings, sources) = if is_case {
            let findings = timed(&mut timings.solve, || match self.convergence {
                true => {
                    Convergence::of_case(self.case, self.side, methods).map(Findings::Convergence)
                }
                false => {
                    Study::of_case(self.case, self.side, methods).map(Box::new).map(Findings::Study)
                }
            })?;
            (findings, None)
        } else {
            let (findings, sources) = self.on_map(
                map.unwrap_or(&Map::from_walls(Mask::empty(size))),
                map.is_some(),
                &mut timings,
            )?;
            (findings, Some(sources))
        };
        let lesson = match &findings {
            Findings::Study(study)
                if size.longer_side() <= Field::TINY && self.case != Case::Circle =>
            {
                Some(study.problem.solve(Method::Heap)?)
            }
            _ => None,
        };
        Ok(ErrorResult { size, sources, findings, lesson, timings })
    }

    fn on_map(
        &self,
        map: &Map,
        is_drawn: bool,
        timings: &mut Timings,
    ) -> Result<(Findings, Sources)> {
        let methods = &self.methods[..];
        let ground = Ground { cell: self.ground.cell.or(Some(Cell::UNIT)), ..self.ground.clone() };
        let mut task = FieldTask { from: self.from.clone(), ground, ..FieldTask::default() };
        let read = |reference: &Map| {
            map.require_under(reference)?;
            reference.clone().into_heights(None, false).map_err(|error| reference.blame(error))
        };
        let truth = self.reference.as_ref().map(read).transpose()?;
        if let Some(truth) = truth.as_ref().filter(|_| self.from.is_empty()) {
            let zeros = Mask::from_grid(truth, |time| time == 0.0);
            match zeros.count() {
                0 if !is_drawn => return Err(Error::NoSource),
                0 => {}
                1 => task.from.extend(zeros.pixels().map(Place::from)),
                _ if !is_drawn => task.sources = Some(Map::from_walls(zeros)),
                _ => {}
            }
        }
        let (problem, sources) = timed(&mut timings.classify, || task.problem(map))?;
        let study = |study: Study| Findings::Study(Box::new(study));
        let findings = timed(&mut timings.solve, || match (&truth, self.convergence) {
            (Some(truth), true) => {
                Convergence::against(&problem, truth, methods).map(Findings::Convergence)
            }
            (Some(truth), false) => Study::against(&problem, truth, methods).map(study),
            (None, true) => Convergence::of(&problem, methods).map(Findings::Convergence),
            (None, false) => Study::of(&problem, methods).map(study),
        })?;
        Ok((findings, sources))
    }
}
