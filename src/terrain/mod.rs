//! The shortest walk over a surface, within a slope limit.

mod landscape;
mod rules;
mod steps;
mod walk;

use std::path::Path;

pub use landscape::Landscape;
pub use rules::{Neighbours, Slope, WalkRules};
pub use walk::{Walk, Walks};

use crate::error::{Error, Result, positive};
use crate::grid::{Cell, Georeference, Grid, Mask, Size, Unit};
use crate::read::{Samples, Scale};
use crate::solve::Problem;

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
    pub(crate) heights: Grid<f64>,
    /// Walls, cells with no data, and the cell size.
    pub(crate) ground: Problem,
    place: Option<Georeference>,
}

impl Terrain {
    /// A cell whose height is not finite has no data, and is blocked.
    pub fn new(mut heights: Grid<f64>, cell: Cell) -> Self {
        // Beyond this a "height" is some program's mark for no data, and its square would overflow.
        const HIGHEST: f64 = 1e30;
        let has_data = Mask::from_grid(&heights, |height| height.abs() < HIGHEST);
        has_data.inverted().pixels().for_each(|pixel| heights[pixel] = f64::NAN);
        Self {
            ground: Problem::open_ground(heights.size()).cell(cell).confined_to(&has_data),
            heights,
            place: None,
        }
    }

    /// Reads GeoTIFF, ESRI ASCII, npy or CSV. Degrees and feet become metres.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, None, None)
    }

    /// As [`Terrain::open`], with a factor for the stored heights or a cell size in place of the
    /// file's own. A grey picture can be read too, and needs the factor.
    pub fn open_with(
        path: impl AsRef<Path>,
        z_scale: Option<f64>,
        cell: Option<Cell>,
    ) -> Result<Self> {
        let Samples { mut values, scale, place } = Samples::<f64>::open(path.as_ref())?;
        let scales = || {
            let unit = place.as_ref().map_or(Unit::Unknown, Georeference::unit);
            let factor = match (z_scale, scale, unit) {
                (Some(factor), ..) => positive("the height scale", factor)?,
                (None, Scale::Greys(_), _) => return Err(Error::NoHeightScale),
                (None, Scale::Metres(metres), Unit::Unknown) if metres != 1.0 && cell.is_none() => {
                    return Err(Error::format(
                        "its heights are in feet but its cells have no stated unit; give the cell size in metres",
                    ));
                }
                // Heights with no stated unit are taken to share the map's, as GDAL takes them.
                (None, Scale::Metres(metres), _) | (None, Scale::Numbers, Unit::Metres(metres)) => {
                    metres
                }
                (None, Scale::Numbers, _) => 1.0,
            };
            let own_cell =
                || place.as_ref().map_or(Ok(Cell::UNIT), |place| place.cell(values.size()));
            Ok((factor, cell.map_or_else(own_cell, Ok)?))
        };
        let (factor, cell) = scales().map_err(|error| error.in_file(path))?;
        if factor != 1.0 {
            values.values_mut().iter_mut().for_each(|height| *height *= factor);
        }
        Ok(Self { place, ..Self::new(values, cell) })
    }

    /// Blocks these cells too.
    pub fn walls(self, walls: Mask) -> Result<Self> {
        self.size().require_same(walls.size())?;
        let ground = Problem::new(walls.union(&self.ground.walls))
            .cell(self.cell())
            .confined_to(&self.ground.open);
        Ok(Self { ground, ..self })
    }

    /// Has `callback` told the share of each search that is done, from 0 to 1.
    #[must_use]
    pub fn progress(self, callback: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self { ground: self.ground.progress(callback), ..self }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> Size {
        self.heights.size()
    }

    /// The size of a cell.
    pub fn cell(&self) -> Cell {
        self.ground.cell
    }

    /// The heights, with NaN where there is no data.
    pub fn heights(&self) -> &Grid<f64> {
        &self.heights
    }

    /// Where the terrain lies, if its file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.place.as_ref()
    }
}
