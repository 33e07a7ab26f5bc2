//! A made-up surface, for samples, games and tests.

use crate::grid::{Grid, Point, Size};

/// Level ground at height 0, with Gaussian hills and hollows and flat-roofed buildings.
/// Positions and widths are in cells.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Landscape {
    hills: Vec<Feature>,
    buildings: Vec<Feature>,
}

#[derive(Clone, Copy, Debug)]
struct Feature {
    centre: Point,
    /// How far it reaches from its centre, each way.
    reach: Point,
    height: f64,
}

impl Landscape {
    /// Adds a hill whose standard deviation is `spread`. A negative height makes a hollow.
    pub fn hill(mut self, (x, y): (f64, f64), spread: f64, height: f64) -> Self {
        self.hills.push(Feature {
            centre: Point::new(x, y),
            reach: Point::new(spread, spread),
            height,
        });
        self
    }

    /// Adds a building whose level roof is `height` above the ground at its centre.
    pub fn building(mut self, (x, y): (f64, f64), (width, depth): (f64, f64), height: f64) -> Self {
        self.buildings.push(Feature {
            centre: Point::new(x, y),
            reach: Point::new(width, depth) * 0.5,
            height,
        });
        self
    }

    /// The height of each cell.
    pub fn heights(&self, size: Size) -> Grid<f64> {
        Grid::from_fn(size, |cell| {
            let at = cell.centre();
            let covers = |building: &&Feature| {
                (at.x - building.centre.x).abs() <= building.reach.x
                    && (at.y - building.centre.y).abs() <= building.reach.y
            };
            let roofs = self
                .buildings
                .iter()
                .filter(covers)
                .map(|building| self.ground(building.centre) + building.height);
            roofs.reduce(f64::max).unwrap_or_else(|| self.ground(at))
        })
    }

    fn ground(&self, at: Point) -> f64 {
        self.hills.iter().fold(0.0, |sum, hill| {
            sum + hill.height * (-0.5 * (at.distance(hill.centre) / hill.reach.x).powi(2)).exp()
        })
    }
}
