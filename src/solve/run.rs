//! From a problem to its field: which solver does each method.

use std::borrow::Cow;

use fearless_simd::Level;

use super::level_set::Signs;
use super::second_order::{SecondOrder, Start};
use super::setup::Setup;
use super::solution::{BackPointers, Solved, Values};
use super::speed::Speed;
use super::{Field, Method, Problem, dijkstra, exact, heap, straight, tiled, tunnels};
use crate::error::Result;
use crate::grid::NumbersRef;

impl Problem {
    /// Computes the distance to every pixel. The result is the same for any number of threads.
    pub fn solve(&self, method: Method) -> Result<Field> {
        Ok(Field {
            method: Some(method),
            ..self.solve_by(self.own_speed(), None, |setup| run(method, setup))?
        })
    }

    /// As [`Problem::speed`] and then [`Problem::solve`], with speeds that are only borrowed.
    ///
    /// ```
    /// use isofront::{GridRef, Method, Problem, Size};
    ///
    /// let (size, speeds, mut times) = (Size::new(4, 1)?, [1.0, 1.0, 0.5, 0.25], [0.0; 4]);
    /// let problem = Problem::open_ground(size).source((0, 0))?;
    /// problem.solve_over(GridRef::new(size, &speeds)?, Method::Fmm)?.write_to(&mut times)?;
    /// assert_eq!(times, [0.0, 1.0, 3.0, 7.0]);
    /// # Ok::<(), isofront::Error>(())
    /// ```
    pub fn solve_over<'a>(
        &self,
        speeds: impl Into<NumbersRef<'a>>,
        method: Method,
    ) -> Result<Field> {
        let speed = Speed::new(speeds.into())?;
        self.clone().stopped_by(speed)?.solve_by(Some(speed), None, |setup| run(method, setup))
    }

    /// Measures from the zero contour of a level set too, which is placed between the pixels. The
    /// field has the level set's sign, and where that is NaN the ground is blocked. Any `speeds`
    /// are borrowed, and replace the problem's own.
    ///
    /// ```
    /// use isofront::{GridRef, Method, Problem, Size};
    ///
    /// let (size, levels) = (Size::new(4, 1)?, [-9.0, -1.0, 3.0, 4.0]);
    /// let levels = GridRef::new(size, &levels)?;
    /// let field = Problem::open_ground(size).solve_level_set(levels, None, Method::Fmm)?;
    /// assert_eq!(field.to_grid().values(), [-1.25, -0.25, 0.75, 1.75]);
    /// # Ok::<(), isofront::Error>(())
    /// ```
    pub fn solve_level_set<'a>(
        &self,
        levels: impl Into<NumbersRef<'a>>,
        speeds: Option<NumbersRef>,
        method: Method,
    ) -> Result<Field> {
        let levels = levels.into();
        self.size().require_same(levels.size())?;
        let (signs, speed) = (Signs::of(levels), speeds.map(Speed::new).transpose()?);
        let mut problem = self.clone().avoiding(&signs.undefined)?;
        if let Some(speed) = speed {
            problem = problem.stopped_by(speed)?;
        }
        let speed = speed.or(self.own_speed());
        problem.solve_by(speed, Some((levels, signs)), |setup| {
            // The pixels beside the contour say where it is, so only another source may overtake them.
            let is_alone = setup.seeds.is_empty() && setup.shapes.is_none();
            let movable = (is_alone && matches!(method, Method::Fmm | Method::Heap))
                .then(|| setup.open.without(&setup.source_mask()));
            run(method, &Setup { movable: movable.as_ref(), ..*setup })
        })
    }

    /// Has a solver of the caller's own make the field.
    pub(crate) fn solve_with(&self, solver: impl FnMut(&Setup) -> Result<Solved>) -> Result<Field> {
        Ok(Field { is_euclidean: false, ..self.solve_by(self.own_speed(), None, solver)? })
    }

    fn solve_by(
        &self,
        speed: Option<Speed>,
        level_set: Option<(NumbersRef, Signs)>,
        mut solver: impl FnMut(&Setup) -> Result<Solved>,
    ) -> Result<Field> {
        let sources = self.given_sources().resolve(self.free(), self.metric(), speed, level_set)?;
        let setup = self.setup(&sources, speed);
        let (mut seeds, mut exits) = (Cow::Borrowed(setup.seeds), Vec::new());
        if !self.tunnels().is_empty() {
            exits = tunnels::exits(&setup, self.tunnels(), &mut solver)?;
            seeds.to_mut().extend(exits.iter().map(|(seed, _)| seed));
        }
        let solution = solver(&Setup { seeds: &seeds, ..setup })?;
        setup.progress.report(1, 1)?;
        Ok(Field {
            problem: self.clone(),
            limit: setup.horizon(|target| solution.values.get(target)),
            is_euclidean: setup.has_even_speed() && setup.metric.rows.is_none(),
            sources,
            exits,
            solution,
            method: None,
            source_mask: Default::default(),
            range: Default::default(),
        })
    }
}

fn run(method: Method, setup: &Setup) -> Result<Solved> {
    method.check(setup)?;
    let values = match method {
        Method::Fmm => march(&Setup { seeds: &straight::with_corners(setup), ..*setup }, None)?,
        Method::Heap => Values::Rows(heap::march(
            &Setup { seeds: &straight::with_corners(setup), ..*setup },
            None,
        )?),
        Method::Fmm2 => {
            let start = Start::new(setup, |opening| march(opening, None))?;
            march(
                &start.applied_to(setup),
                Some(&start.masks).filter(|masks| !masks.smooth.is_empty()),
            )?
        }
        Method::Exact => return exact::solve(setup),
        Method::Dijkstra => return Ok(dijkstra::solve(setup)?.into()),
    };
    Ok(Solved { values, back_pointers: BackPointers::Gradient })
}

/// The tiles where they can do the job, and otherwise the heap, which gives the same field.
fn march(setup: &Setup, second_order: Option<&SecondOrder>) -> Result<Values> {
    Ok(match tiled::march(setup, second_order, Level::new())? {
        Some(values) => values,
        None => Values::Rows(heap::march(setup, second_order)?),
    })
}
