//! What is to be solved: walls, sources, speeds and the size of a pixel.

use std::sync::Arc;

use super::setup::{Seed, Setup};
use super::speed::{Speed, SpeedRange};
use crate::error::{Error, Result, not_negative};
use crate::grid::{Cell, Coverage, Grid, Mask, Metric, Numbers, NumbersRef, Pixel, Size};
use crate::progress::{Progress, Verdict};

/// Walls, sources and how to measure between them. Clones share their grids, and the setters may be
/// called in any order.
///
/// A wall pixel is a closed square, and so is everything beyond the grid. A path may touch a wall,
/// but never enters one or slips between two that meet at a corner.
///
/// ```
/// use isofront::{Mask, Method, Problem, Size};
///
/// let walls = Mask::from_fn(Size::new(100, 60)?, |pixel| pixel.x == 50 && pixel.y < 40);
/// let field = Problem::new(walls).source((10, 20))?.solve(Method::Exact)?;
///
/// assert_eq!(field.get((13, 24)), 5.0);
/// let path = field.trace((90, 20)).expect("there is a way round the wall");
/// assert!((path.length() - field.get((90, 20))).abs() < 1e-9);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Problem {
    /// As they were given, so that new speeds can replace the old.
    bare: Masks,
    /// With a wall wherever the speed is 0.
    ground: Masks,
    speeds: Option<(Arc<Numbers>, SpeedRange)>,
    metric: Metric,
    seeds: Arc<Vec<Seed>>,
    /// Each set of drawn sources, and how many single sources came before it.
    shapes: Vec<(usize, Arc<Mask>)>,
    /// The ink whose edge is a source.
    ink: Option<Arc<Coverage>>,
    limit: f64,
    targets: Vec<Pixel>,
    progress: Progress,
}

#[derive(Clone, Debug)]
struct Masks {
    open: Arc<Mask>,
    /// Ground outside a maze, or too near a wall, is not open but is no wall.
    walls: Arc<Mask>,
}

impl Masks {
    fn confined_to(&self, region: &Mask) -> Self {
        Self { open: Arc::new(self.open.intersection(region)), walls: self.walls.clone() }
    }

    fn with_walls(&self, walls: &Mask) -> Self {
        Self { open: Arc::new(self.open.without(walls)), walls: Arc::new(self.walls.union(walls)) }
    }
}

/// A problem's sources as they are once all its parts are known.
#[derive(Debug)]
pub(super) struct ResolvedSources {
    pub seeds: Arc<Vec<Seed>>,
    pub shapes: Option<Mask>,
}

impl Problem {
    /// A problem with these walls and no source yet.
    pub fn new(walls: Mask) -> Self {
        let ground = Masks { open: Arc::new(walls.inverted()), walls: Arc::new(walls) };
        Self {
            bare: ground.clone(),
            ground,
            speeds: None,
            metric: Metric::default(),
            seeds: Arc::default(),
            shapes: Vec::new(),
            ink: None,
            limit: f64::MAX,
            targets: Vec::new(),
            progress: Progress::default(),
        }
    }

    /// A problem with no walls and no source yet.
    pub fn open_ground(size: Size) -> Self {
        Self::new(Mask::empty(size))
    }

    /// The distance from the edge of some ink, negative inside it. The grid's border is no edge.
    pub fn signed(coverage: &Coverage, cell: Cell) -> Self {
        let ground = Self::open_ground(coverage.inside().size()).cell(cell);
        Self { ink: Some(Arc::new(coverage.clone())), ..ground }
    }

    /// Adds a source at distance 0. Fails if it is on a wall or beyond the grid.
    pub fn source(self, pixel: impl Into<Pixel>) -> Result<Self> {
        self.source_starting_at(pixel, 0.0)
    }

    /// Adds a source whose front sets off at distance `start`, which must not be negative.
    /// If another front comes by sooner, the pixel takes that front's distance.
    pub fn source_starting_at(mut self, pixel: impl Into<Pixel>, start: f64) -> Result<Self> {
        let seed = Seed {
            pixel: self.require_open(pixel.into())?,
            start: not_negative("a start", start)?,
        };
        Arc::make_mut(&mut self.seeds).push(seed);
        Ok(self)
    }

    /// Makes a source of every pixel of `shapes` that is not on a wall.
    pub fn sources(mut self, shapes: &Mask) -> Result<Self> {
        self.size().require_same(shapes.size())?;
        self.shapes.push((self.seeds.len(), Arc::new(shapes.clone())));
        Ok(self)
    }

    /// Gives each pixel a speed, as a grid of `f32` or `f64`, so that the field holds times. A speed
    /// of 0 is a wall. Fails unless all others are from 1e-100 to 1e100.
    pub fn speed(self, speeds: impl Into<Numbers>) -> Result<Self> {
        self.shared_speed(Arc::new(speeds.into()))
    }

    pub(crate) fn shared_speed(self, speeds: Arc<Numbers>) -> Result<Self> {
        let range = Speed::new(speeds.view())?.range;
        let stopped = self.stopped_by(speeds.view())?;
        Ok(Self { speeds: Some((speeds, range)), ..stopped })
    }

    /// With no speeds of its own, and with walls where these are 0.
    pub(super) fn stopped_by(self, speeds: NumbersRef) -> Result<Self> {
        self.size().require_same(speeds.size())?;
        Ok(Self {
            ground: self.bare.with_walls(&speeds.mask(|speed| speed == 0.0)),
            speeds: None,
            ..self
        })
    }

    /// Sets the size of a pixel. The default is 1 by 1.
    pub fn cell(self, cell: Cell) -> Self {
        self.measured_by(cell.into())
    }

    pub(crate) fn measured_by(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Stops the march here, and leaves what is further away infinite.
    pub fn max_distance(self, limit: f64) -> Result<Self> {
        Ok(Self { limit: not_negative("the greatest distance", limit)?, ..self })
    }

    /// Stops the march once it has reached this pixel and any others given so, and leaves what is
    /// further away infinite. Fails if it is beyond the grid.
    pub fn stop_at(mut self, target: impl Into<Pixel>) -> Result<Self> {
        self.targets.push(self.size().require(target.into())?);
        Ok(self)
    }

    /// Has `callback` told the share of the work done, from 0 to 1, as the solve goes on. If it
    /// returns [`Break`](std::ops::ControlFlow::Break), the solve fails with [`Error::Cancelled`].
    pub fn progress<V: Verdict>(self, callback: impl Fn(f64) -> V + Send + Sync + 'static) -> Self {
        self.reporting_to(Progress::new(callback))
    }

    pub(crate) fn reporting_to(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Blocks some pixels without making walls of them, so that they are drawn as unreached ground.
    pub fn avoiding(self, region: &Mask) -> Result<Self> {
        self.size().require_same(region.size())?;
        Ok(self.confined_to(&region.inverted()))
    }

    /// Blocks everything outside `region`.
    pub(crate) fn confined_to(self, region: &Mask) -> Self {
        self.changing_ground(|ground| ground.confined_to(region))
    }

    pub(crate) fn with_walls(self, walls: &Mask) -> Result<Self> {
        self.size().require_same(walls.size())?;
        Ok(self.changing_ground(|ground| ground.with_walls(walls)))
    }

    fn changing_ground(self, change: impl Fn(&Masks) -> Masks) -> Self {
        let bare = change(&self.bare);
        let ground = if self.speeds.is_some() { change(&self.ground) } else { bare.clone() };
        Self { bare, ground, ..self }
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.ground.open.size()
    }

    /// The pixels that are walls.
    pub fn walls(&self) -> &Mask {
        &self.ground.walls
    }

    /// The pixels that are not blocked.
    pub fn free(&self) -> &Mask {
        &self.ground.open
    }

    pub(super) fn shared_walls(&self) -> &Arc<Mask> {
        &self.ground.walls
    }

    pub(crate) fn metric(&self) -> &Metric {
        &self.metric
    }

    pub(super) fn own_speed(&self) -> Option<Speed<'_>> {
        self.speeds.as_ref().map(|(values, range)| Speed { values: values.view(), range: *range })
    }

    /// In a signed problem, the pixels whose distance is negative.
    pub(super) fn inside(&self) -> Option<&Mask> {
        self.ink.as_deref().map(Coverage::inside)
    }

    pub(super) fn shape_sets(&self) -> &[(usize, Arc<Mask>)] {
        &self.shapes
    }

    pub(super) fn unlimited(self) -> Self {
        Self { limit: f64::MAX, ..self }
    }

    /// Fails if there are none, or one has been blocked since it was added.
    pub(super) fn resolve_sources(&self, speed: Option<Speed>) -> Result<ResolvedSources> {
        self.metric.cell.checked()?;
        self.seeds.iter().try_for_each(|seed| self.require_open(seed.pixel).map(drop))?;
        let mut seeds = self.seeds.clone();
        if let Some(ink) = &self.ink {
            let seed = |pixel: Pixel, distance: f64| {
                let speed = speed.map_or(1.0, |speed| speed.values.at(self.size().index(pixel)));
                Seed { pixel, start: distance / speed }
            };
            let mut edge = ink.edge(|row| self.metric.at(row), seed, self.free());
            edge.splice(0..0, seeds.iter().copied());
            seeds = Arc::new(edge);
        }
        let free_shapes = self.shapes.iter().map(|(_, shapes)| shapes.intersection(self.free()));
        let shapes = free_shapes.reduce(|all, more| all.union(&more)).filter(|all| !all.is_empty());
        if seeds.is_empty() && shapes.is_none() {
            return Err(Error::NoSource);
        }
        Ok(ResolvedSources { seeds, shapes })
    }

    pub(super) fn setup<'a>(
        &'a self,
        sources: &'a ResolvedSources,
        speed: Option<Speed<'a>>,
    ) -> Setup<'a> {
        Setup {
            open: self.free(),
            speed,
            metric: &self.metric,
            seeds: &sources.seeds,
            shapes: sources.shapes.as_ref(),
            is_signed: self.ink.is_some(),
            limit: self.limit,
            targets: &self.targets,
            progress: &self.progress,
        }
    }

    /// The same problem with each pixel cut into `factor` × `factor`. An odd factor keeps a source's
    /// centre a centre.
    pub(crate) fn refined(&self, factor: usize) -> Result<Self> {
        let size = self.size().enlarged(factor).checked()?;
        let finer = |mask: &Mask| mask.enlarged(factor, size);
        let middle = |at: Pixel| Pixel::new(at.x * factor + factor / 2, at.y * factor + factor / 2);
        let part = |cell: Cell| Cell { dx: cell.dx / factor as f64, dy: cell.dy / factor as f64 };
        let rows = (0..size.height).map(|y| part(self.metric.at(y / factor)));
        let fine = Self {
            metric: Metric {
                cell: part(self.metric.cell),
                rows: self.metric.rows.as_ref().map(|_| rows.collect()),
                ..self.metric
            },
            seeds: Arc::new(
                self.seeds.iter().map(|seed| Seed { pixel: middle(seed.pixel), ..*seed }).collect(),
            ),
            shapes: self
                .shapes
                .iter()
                .map(|(after, shapes)| (*after, Arc::new(finer(shapes))))
                .collect(),
            ink: self.inside().map(|inside| Arc::new(finer(inside).into())),
            limit: self.limit,
            targets: self.targets.iter().copied().map(middle).collect(),
            progress: self.progress.clone(),
            ..Self::new(finer(&self.bare.walls)).confined_to(&finer(&self.bare.open))
        };
        let Some(Speed { values, .. }) = self.own_speed() else { return Ok(fine) };
        let coarse = |at: Pixel| self.size().index(Pixel::new(at.x / factor, at.y / factor));
        fine.speed(Grid::from_fn(size, |at| values.at(coarse(at))))
    }

    fn require_open(&self, pixel: Pixel) -> Result<Pixel> {
        if self.free().get(self.size().require(pixel)?) {
            Ok(pixel)
        } else {
            Err(Error::OnWall(pixel))
        }
    }
}
