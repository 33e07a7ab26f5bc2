//! Heights, with the cells that can be walked on.

use std::path::Path;

use crate::error::{Error, Result};
use crate::grid::{Cell, Georeference, Grid, GridRef, Mask, Metric, Pixel, Size};
use crate::progress::{Progress, Verdict};
use crate::read::Map;
use crate::solve::Problem;

/// Beyond this a "height" is some program's mark for no data, and its square would overflow.
const HIGHEST: f64 = 1e30;

/// A height for each cell, in the same unit as the cells' sides.
///
/// ```
/// use isofront::{Cell, Landscape, Size, Slope, Terrain, WalkRules};
///
/// let heights = Landscape::default().hill((50.0, 30.0), 10.0, 20.0).heights(Size::new(100, 60)?);
/// let terrain = Terrain::new(heights, Cell::UNIT);
/// let gentle = WalkRules::default().max_slope(Slope::degrees(10.0)?);
///
/// let walk = terrain.walks_from((0, 30), gentle)?.to((99, 30)).expect("there is a way round");
/// assert!(walk.steepest().to_degrees() < 10.0 && walk.length() > 99.0);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terrain {
    heights: Grid<f64>,
    ground: Problem,
    place: Option<Georeference>,
}

/// A [`Terrain`] whose heights someone else owns.
#[derive(Clone, Debug)]
pub struct TerrainRef<'a> {
    pub(super) heights: GridRef<'a, f64>,
    /// Walls, cells with no data, the cells' size, and who is told of progress.
    pub(super) ground: Problem,
}

impl Terrain {
    /// A cell whose height is not finite has no data, and is blocked.
    pub fn new(heights: Grid<f64>, cell: Cell) -> Self {
        Self::measured_by(heights, cell.into())
    }

    fn measured_by(mut heights: Grid<f64>, metric: Metric) -> Self {
        let ground = TerrainRef::new(heights.view(), metric.cell).ground.measured_by(metric);
        ground.free().inverted().pixels().for_each(|pixel| heights[pixel] = f64::NAN);
        Self { ground, heights, place: None }
    }

    /// Reads GeoTIFF, ESRI ASCII, npy or CSV. Degrees and feet become metres.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, None, None)
    }

    /// As [`Map::open`] and then [`Terrain::from_map`].
    pub fn open_with(
        path: impl AsRef<Path>,
        z_scale: Option<f64>,
        cell: Option<Cell>,
    ) -> Result<Self> {
        Self::from_map(Map::open(&path)?, z_scale, cell).map_err(|error| error.in_file(path))
    }

    /// Takes a map's numbers as heights, with a factor for the stored samples or a cell size in place
    /// of the map's own. A grey picture can be taken too, and needs the factor.
    pub fn from_map(map: Map, z_scale: Option<f64>, cell: Option<Cell>) -> Result<Self> {
        let (metric, place) = (map.metric(cell)?, map.georeference().cloned());
        Ok(Self { place, ..Self::measured_by(map.into_heights(z_scale, cell.is_none())?, metric) })
    }

    /// Blocks these cells too.
    pub fn walls(self, walls: Mask) -> Result<Self> {
        Ok(Self { ground: self.ground.with_walls(&walls)?, ..self })
    }

    /// Has `callback` told the share of each search that is done, from 0 to 1. It can cancel.
    #[must_use]
    pub fn progress<V: Verdict>(self, callback: impl Fn(f64) -> V + Send + Sync + 'static) -> Self {
        self.reporting_to(Progress::new(callback))
    }

    pub(crate) fn changing_ground(
        self,
        change: impl FnOnce(Problem) -> Result<Problem>,
    ) -> Result<Self> {
        Ok(Self { ground: change(self.ground)?, ..self })
    }

    pub(crate) fn reporting_to(self, progress: Progress) -> Self {
        Self { ground: self.ground.reporting_to(progress), ..self }
    }

    /// The terrain, borrowed.
    pub fn view(&self) -> TerrainRef<'_> {
        TerrainRef { heights: self.heights.view(), ground: self.ground.clone() }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> Size {
        self.heights.size()
    }

    /// The size of a cell. Where that differs from row to row, it is the middle row's.
    pub fn cell(&self) -> Cell {
        self.ground.metric().cell
    }

    /// The heights, with NaN where there is no data.
    pub fn heights(&self) -> &Grid<f64> {
        &self.heights
    }

    /// Where the terrain lies, if its file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.place.as_ref()
    }

    /// The cell itself, if a walk can stand there.
    pub fn require_ground(&self, cell: impl Into<Pixel>) -> Result<Pixel> {
        self.view().require_ground(cell.into())
    }
}

impl<'a> TerrainRef<'a> {
    /// A cell whose height is not finite has no data, and is blocked.
    pub fn new(heights: GridRef<'a, f64>, cell: Cell) -> Self {
        let has_data = Mask::from_view(heights, |height| height.abs() < HIGHEST);
        Self {
            heights,
            ground: Problem::open_ground(heights.size()).cell(cell).confined_to(&has_data),
        }
    }

    /// Blocks these cells too.
    pub fn walls(self, walls: &Mask) -> Result<Self> {
        Ok(Self { ground: self.ground.with_walls(walls)?, ..self })
    }

    /// As [`Terrain::progress`].
    #[must_use]
    pub fn progress<V: Verdict>(self, callback: impl Fn(f64) -> V + Send + Sync + 'static) -> Self {
        Self { ground: self.ground.progress(callback), ..self }
    }

    pub(crate) fn size(&self) -> Size {
        self.heights.size()
    }

    pub(crate) fn metric(&self) -> &Metric {
        self.ground.metric()
    }

    /// NaN where there is no data, and beyond the grid.
    #[inline]
    pub(crate) fn height(&self, cell: Pixel) -> f64 {
        if self.size().contains(cell) && self.heights[cell].abs() < HIGHEST {
            self.heights[cell]
        } else {
            f64::NAN
        }
    }

    pub(super) fn require_ground(&self, cell: Pixel) -> Result<Pixel> {
        self.metric().cell.checked()?;
        if self.height(self.size().require(cell)?).is_nan() {
            return Err(Error::invalid(format!("the cell {cell} has no data")));
        }
        if self.ground.walls().get(cell) { Err(Error::OnWall(cell)) } else { Ok(cell) }
    }
}
