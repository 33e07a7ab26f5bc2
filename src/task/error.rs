//! Each method's error against the true distance.

use super::field::{FieldTask, Sources};
use super::ground::Ground;
use super::place::Place;
use super::timings::{Timings, timed};
use crate::accuracy::{Convergence, Study};
use crate::error::Result;
use crate::grid::{Cell, Mask, Size};
use crate::read::Map;
use crate::solve::Method;

/// What `isofront error` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ErrorTask {
    /// The sources, as for a [`FieldTask`]. In the empty square, the default is its middle.
    pub from: Vec<Place>,
    /// The side of the empty square, which is used if there is no map.
    pub side: usize,
    /// The methods to measure.
    pub methods: Vec<Method>,
    /// Whether to repeat on finer and finer grids.
    pub convergence: bool,
    /// How a map is read. Errors are in pixels, whatever the size of its cells.
    pub ground: Ground,
}

impl Default for ErrorTask {
    fn default() -> Self {
        let methods = vec![Method::Fmm, Method::Fmm2, Method::Dijkstra];
        Self { from: Vec::new(), side: 501, methods, convergence: false, ground: Ground::default() }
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
    /// Measures on a map or, with none, on the empty square.
    pub fn run(&self, map: Option<&Map>) -> Result<ErrorResult> {
        let (mut timings, methods) = (Timings::default(), &self.methods[..]);
        map.map(Map::require_one_page).transpose()?;
        let size = map.map_or_else(|| Size::new(self.side, self.side), |map| Ok(map.size()))?;
        if map.is_none() && self.from.is_empty() {
            let findings = timed(&mut timings.solve, || {
                if self.convergence {
                    Convergence::of_open_square(self.side, methods).map(Findings::Convergence)
                } else {
                    Study::of_open_square(self.side, methods).map(Box::new).map(Findings::Study)
                }
            })?;
            return Ok(ErrorResult { size, sources: None, findings, timings });
        }
        let ground = Ground { cell: Some(Cell::UNIT), ..self.ground.clone() };
        let task = FieldTask { from: self.from.clone(), ground, ..FieldTask::default() };
        let (problem, sources) = timed(&mut timings.classify, || match map {
            Some(map) => task.problem(map),
            None => task.problem(&Map::from_walls(Mask::empty(size))),
        })?;
        let findings = timed(&mut timings.solve, || {
            if self.convergence {
                Convergence::of(&problem, methods).map(Findings::Convergence)
            } else {
                Study::of(&problem, methods).map(Box::new).map(Findings::Study)
            }
        })?;
        Ok(ErrorResult { size, sources: Some(sources), findings, timings })
    }
}
