//! What is to be solved: walls, sources, speeds and the size of a pixel.

use std::sync::Arc;

use super::speed::Speed;
use super::{Field, Method};
use crate::classify::Coverage;
use crate::error::{Error, Result, not_negative};
use crate::grid::{Cell, Grid, Mask, Pixel, Size};
use crate::progress::Progress;

/// A single source pixel and the distance that it starts at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub pixel: Pixel,
    pub start: f64,
}

/// Walls, sources and how to measure between them. Clones share their grids.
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
    pub(crate) open: Arc<Mask>,
    /// What is drawn as wall. Ground outside a maze, or too near a wall, is blocked but is no wall.
    pub(crate) walls: Arc<Mask>,
    pub(crate) speed: Option<Arc<Speed>>,
    pub(crate) cell: Cell,
    pub(crate) seeds: Arc<Vec<Seed>>,
    /// Drawn sources, which all start at 0.
    pub(crate) shapes: Option<Arc<Mask>>,
    /// Each set of drawn sources as it was given, and how many single sources came before it.
    pub(crate) shape_sets: Vec<(usize, Arc<Mask>)>,
    /// In a signed problem, the pixels whose distance is negative.
    pub(crate) inside: Option<Arc<Mask>>,
    pub(crate) limit: f64,
    pub(crate) progress: Progress,
}

impl Problem {
    /// A problem with these walls and no source yet.
    pub fn new(walls: Mask) -> Self {
        Self {
            open: Arc::new(walls.inverted()),
            walls: Arc::new(walls),
            speed: None,
            cell: Cell::UNIT,
            seeds: Arc::default(),
            shapes: None,
            shape_sets: Vec::new(),
            inside: None,
            limit: f64::MAX,
            progress: Progress::default(),
        }
    }

    /// A problem with no walls and no source yet.
    pub fn open_ground(size: Size) -> Self {
        Self::new(Mask::empty(size))
    }

    /// The distance from the edge of some ink, negative inside it. The grid's border is no edge.
    pub fn signed(coverage: &Coverage, cell: Cell) -> Self {
        let seeds =
            coverage.edge(cell).into_iter().map(|(pixel, start)| Seed { pixel, start }).collect();
        let inside = coverage.inside().clone();
        let ground = Self::open_ground(inside.size()).cell(cell);
        Self { seeds: Arc::new(seeds), inside: Some(Arc::new(inside)), ..ground }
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
        let all =
            self.shapes.as_ref().map_or_else(|| shapes.clone(), |earlier| earlier.union(shapes));
        self.shapes = Some(Arc::new(all));
        self.shape_sets.push((self.seeds.len(), Arc::new(shapes.clone())));
        Ok(self.without_walled_shapes())
    }

    /// Gives each pixel a speed, so that the field holds times. A speed of 0 is a wall.
    /// Fails if one is negative or not finite.
    pub fn speed(mut self, speeds: Grid<f32>) -> Result<Self> {
        self.size().require_same(speeds.size())?;
        let moving = Mask::from_grid(&speeds, |speed| speed > 0.0);
        self.speed = Some(Arc::new(Speed::new(speeds)?));
        self.walls = Arc::new(self.walls.union(&moving.inverted()));
        Ok(self.confined_to(&moving))
    }

    /// Sets the size of a pixel. The default is 1 by 1.
    pub fn cell(self, cell: Cell) -> Self {
        Self { cell, ..self }
    }

    /// Stops the march here, and leaves what is further away infinite.
    pub fn max_distance(self, limit: f64) -> Result<Self> {
        Ok(Self { limit: not_negative("the greatest distance", limit)?, ..self })
    }

    /// Has `callback` told the share of the work done, from 0 to 1, as the solve goes on.
    pub fn progress(self, callback: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { progress: Progress::new(callback), ..self }
    }

    /// The size of the grid.
    pub fn size(&self) -> Size {
        self.open.size()
    }

    /// The pixels that are walls.
    pub fn walls(&self) -> &Mask {
        &self.walls
    }

    /// The pixels that are not blocked.
    pub fn free(&self) -> &Mask {
        &self.open
    }

    /// Computes the distance to every pixel. The result is the same for any number of threads.
    pub fn solve(&self, method: Method) -> Result<Field> {
        if self.seeds.is_empty() && self.shapes.is_none() {
            return Err(Error::NoSource);
        }
        // A speed map or a radius may have blocked a source since it was added.
        self.seeds.iter().try_for_each(|seed| self.require_open(seed.pixel).map(drop))?;
        let (values, trail) = method.run(self)?;
        self.progress.report(1, 1);
        Ok(Field::new(self.clone(), values, trail))
    }

    /// Blocks some pixels without making walls of them, so that they are drawn as unreached ground.
    pub fn avoiding(self, region: &Mask) -> Result<Self> {
        self.size().require_same(region.size())?;
        Ok(self.confined_to(&region.inverted()))
    }

    /// Blocks everything outside `region`.
    pub(crate) fn confined_to(mut self, region: &Mask) -> Self {
        self.open = Arc::new(self.open.intersection(region));
        self.without_walled_shapes()
    }

    fn without_walled_shapes(mut self) -> Self {
        let free = self.shapes.take().map(|shapes| shapes.intersection(&self.open));
        Self { shapes: free.filter(|shapes| !shapes.is_empty()).map(Arc::new), ..self }
    }

    fn require_open(&self, pixel: Pixel) -> Result<Pixel> {
        if self.open.get(self.size().require(pixel)?) {
            Ok(pixel)
        } else {
            Err(Error::OnWall(pixel))
        }
    }

    /// Every source pixel, single or drawn.
    pub(crate) fn all_seeds(&self) -> impl Iterator<Item = Seed> {
        let drawn = self.shapes.iter().flat_map(|shapes| shapes.pixels());
        self.seeds.iter().copied().chain(drawn.map(|pixel| Seed { pixel, start: 0.0 }))
    }

    pub(crate) fn source_mask(&self) -> Mask {
        let mut sources =
            self.shapes.as_deref().cloned().unwrap_or_else(|| Mask::empty(self.size()));
        self.seeds.iter().for_each(|seed| sources.set(seed.pixel, true));
        sources
    }

    /// The time that a unit of length takes at a free pixel.
    #[inline]
    pub(crate) fn slowness(&self, pixel: Pixel) -> f64 {
        self.speed.as_ref().map_or(1.0, |speed| 1.0 / f64::from(speed.values[pixel]))
    }

    pub(crate) fn has_even_speed(&self) -> bool {
        self.speed.as_ref().is_none_or(|speed| speed.least == speed.greatest)
    }
}
