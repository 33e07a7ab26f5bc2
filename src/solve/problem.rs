//! What is to be solved: walls, sources, speeds and the size of a pixel.

use std::sync::Arc;

use super::setup::{Seed, Setup};
use super::sources::{Resolved, Sources};
use super::speed::{Speed, SpeedRange};
use crate::error::{Error, Result, not_negative};
use crate::grid::{Cell, Coverage, Grid, Mask, Metric, Numbers, Pixel, Shape, Size};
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
    sources: Sources,
    /// The two mouths of each.
    tunnels: Vec<[Pixel; 2]>,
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

impl Problem {
    /// A problem with these walls and no source yet.
    pub fn new(walls: Mask) -> Self {
        let ground = Masks { open: Arc::new(walls.inverted()), walls: Arc::new(walls) };
        Self {
            bare: ground.clone(),
            ground,
            speeds: None,
            metric: Metric::default(),
            sources: Sources::default(),
            tunnels: Vec::new(),
            limit: f64::MAX,
            targets: Vec::new(),
            progress: Progress::default(),
        }
    }

    /// A problem with no walls and no source yet.
    pub fn open_ground(size: Size) -> Self {
        Self::new(Mask::empty(size))
    }

    /// A problem in a volume, with these walls and no source yet. Fails unless they have its
    /// [stacked](Shape::stacked) size.
    ///
    /// ```
    /// use isofront::{Mask, Method, Problem, Shape};
    ///
    /// let shape = Shape::new(40, 30, 20)?;
    /// let problem = Problem::volume(shape, Mask::empty(shape.stacked()))?;
    /// let field = problem.source(shape.pixel([1, 1, 1])?)?.solve(Method::Exact)?;
    /// assert_eq!(field.get(shape.pixel([3, 4, 7])?), 7.0);
    /// # Ok::<(), isofront::Error>(())
    /// ```
    pub fn volume(shape: Shape, walls: Mask) -> Result<Self> {
        shape.stacked().require_same(walls.size())?;
        Ok(Self::new(walls).measured_by(Metric { depth: shape.depth(), ..Metric::default() }))
    }

    /// The distance from the edge of some ink, negative inside it. The grid's border is no edge.
    pub fn signed(coverage: &Coverage, cell: Cell) -> Self {
        let ground = Self::open_ground(coverage.inside().size()).cell(cell);
        Self {
            sources: Sources { ink: Some(Arc::new(coverage.clone())), ..Sources::default() },
            ..ground
        }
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
        Arc::make_mut(&mut self.sources.seeds).push(seed);
        Ok(self)
    }

    /// Adds a source at `[x, y, z]`, which may lie between pixels. On a single page, z is 0.
    pub fn source_at(mut self, point: [f64; 3]) -> Result<Self> {
        let nearest = point.map(|at| (at + 0.5).floor());
        let voxel = nearest.map(|at| if at.is_nan() { usize::MAX } else { at as isize as usize });
        let step = std::array::from_fn(|axis| point[axis] - nearest[axis]);
        if step != [0.0; 3] {
            Arc::make_mut(&mut self.sources.off_centre).push((self.sources.seeds.len(), step));
        }
        let pixel = self.shape().pixel(voxel)?;
        self.source(pixel)
    }

    /// Makes a source of every pixel of `shapes` that is not on a wall.
    pub fn sources(mut self, shapes: &Mask) -> Result<Self> {
        self.size().require_same(shapes.size())?;
        self.sources.shapes.push((self.sources.seeds.len(), Arc::new(shapes.clone())));
        Ok(self)
    }

    /// Gives each pixel a speed, as a grid of `f32` or `f64`, so that the field holds times. A speed
    /// of 0 is a wall. Fails unless all others are from 1e-100 to 1e100.
    pub fn speed(self, speeds: impl Into<Numbers>) -> Result<Self> {
        self.shared_speed(Arc::new(speeds.into()))
    }

    pub(crate) fn shared_speed(self, speeds: Arc<Numbers>) -> Result<Self> {
        let speed = Speed::new(speeds.view())?;
        let (range, stopped) = (speed.range, self.stopped_by(speed)?);
        Ok(Self { speeds: Some((speeds, range)), ..stopped })
    }

    /// With no speeds of its own, and with walls where these are 0.
    pub(super) fn stopped_by(self, speed: Speed) -> Result<Self> {
        self.size().require_same(speed.values.size())?;
        let stopped = speed.range.has_zero.then(|| speed.values.mask(|speed| speed == 0.0));
        let ground = stopped.map_or(self.bare.clone(), |stopped| self.bare.with_walls(&stopped));
        Ok(Self { ground, speeds: None, ..self })
    }

    /// Sets the size of a pixel. The default is 1 by 1.
    pub fn cell(self, cell: Cell) -> Self {
        let metric = Metric { cell, rows: None, ..self.metric };
        self.measured_by(metric)
    }

    /// Says for x, y and z whether the grid's two ends are joined, so that fronts and paths cross there.
    pub fn wrap(mut self, axes: [bool; 3]) -> Self {
        self.metric.wraps = axes;
        self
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

    /// As [`Problem::progress`], with a callback that is already wrapped.
    pub fn reporting_to(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Blocks some pixels without making walls of them, so that they are drawn as unreached ground.
    pub fn avoiding(self, region: &Mask) -> Result<Self> {
        self.size().require_same(region.size())?;
        Ok(self.confined_to(&region.inverted()))
    }

    pub(crate) fn with_tunnels(self, tunnels: Vec<[Pixel; 2]>) -> Self {
        Self { tunnels, ..self }
    }

    pub(crate) fn tunnels(&self) -> &[[Pixel; 2]] {
        &self.tunnels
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

    /// The sides of the volume. A single page has a depth of 1.
    pub fn shape(&self) -> Shape {
        Shape::of_stack(self.size(), self.metric.depth)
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

    pub(crate) fn has_speeds(&self) -> bool {
        self.speeds.is_some()
    }

    pub(crate) fn speed_at(&self, pixel: Pixel) -> f64 {
        self.own_speed().map_or(1.0, |speed| speed.values.at(self.size().index(pixel)))
    }

    /// Its source, if that is one pixel.
    pub(crate) fn only_source(&self) -> Option<Pixel> {
        let Sources { seeds, shapes, ink: None, .. } = &self.sources else { return None };
        let drawn = shapes.iter().flat_map(|(_, shapes)| shapes.pixels());
        let mut all = seeds.iter().map(|seed| seed.pixel).chain(drawn);
        all.next().filter(|_| all.next().is_none())
    }

    pub(super) fn given_sources(&self) -> &Sources {
        &self.sources
    }

    pub(super) fn unlimited(self) -> Self {
        Self { limit: f64::MAX, ..self }
    }

    pub(super) fn setup<'a>(
        &'a self,
        sources: &'a Resolved,
        speed: Option<Speed<'a>>,
    ) -> Setup<'a> {
        Setup {
            open: self.free(),
            speed,
            metric: &self.metric,
            seeds: &sources.seeds,
            shapes: sources.shapes.as_ref(),
            off_centre: &self.sources.off_centre,
            edge: &sources.edge,
            movable: None,
            inside: sources.inside.as_ref().filter(|inside| !inside.is_empty()),
            limit: self.limit,
            targets: &self.targets,
            progress: &self.progress,
        }
    }

    /// The same problem with each pixel cut into `factor` × `factor`. An odd factor keeps a source's
    /// centre a centre.
    pub(crate) fn refined(&self, factor: usize) -> Result<Self> {
        if self.metric.depth > 1 || !self.sources.off_centre.is_empty() {
            return Err(Error::invalid(
                "only a single page with sources on its pixels can be refined",
            ));
        }
        let (size, sources) = (self.size().enlarged(factor).checked()?, &self.sources);
        let finer = |mask: &Mask| mask.enlarged(factor, size);
        let middle = |at: Pixel| Pixel::new(at.x * factor + factor / 2, at.y * factor + factor / 2);
        let part = |cell: Cell| Cell::flat(cell.dx / factor as f64, cell.dy / factor as f64);
        let rows = (0..size.height).map(|y| part(self.metric.at(y / factor)));
        let fine = Self {
            metric: Metric {
                cell: part(self.metric.cell),
                rows: self.metric.rows.as_ref().map(|_| rows.collect()),
                ..self.metric
            },
            sources: Sources {
                seeds: Arc::new(
                    sources
                        .seeds
                        .iter()
                        .map(|seed| Seed { pixel: middle(seed.pixel), ..*seed })
                        .collect(),
                ),
                off_centre: Arc::default(),
                shapes: sources
                    .shapes
                    .iter()
                    .map(|(after, shapes)| (*after, Arc::new(finer(shapes))))
                    .collect(),
                ink: sources.ink.as_ref().map(|ink| Arc::new(finer(ink.inside()).into())),
            },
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
            Err(self.shape().on_wall(pixel))
        }
    }
}
