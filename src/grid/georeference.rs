//! Where a grid lies in the world.

use super::{Point, Size};
use crate::error::{Error, Result};

/// The Earth's mean radius, as the International Union of Geodesy and Geophysics gives it.
pub(crate) const EARTH_RADIUS_KM: f64 = 6371.0088;

/// Two grids lie over each other if they are nowhere further apart than this share of a cell.
const MOST_DRIFT: f64 = 0.1;

/// What a map's coordinates are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Unit {
    /// The file does not say.
    Unknown,
    /// A length of this many metres: 1 for metres, 0.3048 for feet.
    Metres(f64),
    /// Degrees of longitude and latitude.
    Degrees,
}

/// A GeoTIFF's description of its coordinate system, kept whole so that outputs can repeat it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub ascii: String,
    /// Whether the file's coordinates name the centres of pixels, not their corners.
    pub pixel_is_point: bool,
}

/// The link between pixels and a map's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    /// Where the outer corner of the top left pixel lies.
    pub(crate) corner: Point,
    /// The step of one column, and of one row.
    pub(crate) across: Point,
    pub(crate) down: Point,
    pub(crate) unit: Unit,
    pub(crate) epsg: Option<u16>,
    /// The coordinate system as a PROJ string. It is empty for one that is stated but not understood.
    pub(crate) definition: Option<String>,
    pub(crate) keys: Option<GeoKeys>,
}

impl Georeference {
    pub(crate) fn new(corner: Point, across: Point, down: Point, unit: Unit) -> Result<Self> {
        let place = Self { corner, across, down, unit, epsg: None, definition: None, keys: None };
        if !(place.determinant().is_normal() && corner.length().is_finite()) {
            return Err(Error::format("its origin and cell size do not place it on a map"));
        }
        Ok(place)
    }

    /// What the map's coordinates are measured in.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The EPSG code of the coordinate system, if the file names one.
    pub fn epsg(&self) -> Option<u16> {
        self.epsg
    }

    /// The map coordinates of a point in pixels.
    pub fn to_world(&self, point: Point) -> Point {
        self.corner + self.across * (point.x + 0.5) + self.down * (point.y + 0.5)
    }

    /// The point in pixels at these map coordinates.
    pub fn to_pixels(&self, world: Point) -> Point {
        let (offset, across, down) = (world - self.corner, self.across, self.down);
        let column = offset.x * down.y - offset.y * down.x;
        let row = offset.y * across.x - offset.x * across.y;
        Point::new(column / self.determinant() - 0.5, row / self.determinant() - 0.5)
    }

    /// Fails unless a grid that lies as `other` says is, cell for cell, over this one of this size.
    pub(crate) fn require_under(&self, other: &Self, size: Size) -> Result<()> {
        let differs = |what: &str, own: String, theirs: String| {
            Err(Error::invalid(format!(
                "it does not lie over the map: its {what} {theirs}, and the map's {own}"
            )))
        };
        let system = |place: &Self| match (place.epsg, place.unit) {
            (Some(code), _) => format!("is EPSG:{code}"),
            (None, Unit::Degrees) => "is in degrees".into(),
            (None, _) => "is a projection with no code".into(),
        };
        if let (Ok(own), Ok(theirs)) = (self.globe(), other.globe()) {
            let moved = theirs.lonlat(other.corner).and_then(|lonlat| own.world(lonlat));
            let is_same =
                moved.is_ok_and(|moved| moved.distance(other.corner) < 0.5 * self.across.length());
            if !is_same && [self.unit, other.unit] != [Unit::Degrees; 2] {
                return differs("coordinate system", system(self), system(other));
            }
        }
        let in_cells =
            |gap: Point| (self.to_pixels(self.corner + gap) + Point::new(0.5, 0.5)).length();
        let drift = in_cells((other.across - self.across) * size.width as f64)
            + in_cells((other.down - self.down) * size.height as f64);
        let cell = |place: &Self| format!("are {} by {}", place.across.x, -place.down.y);
        let corner = |place: &Self| format!("is at {},{}", place.corner.x, place.corner.y);
        if drift > MOST_DRIFT {
            differs("cells", cell(self), cell(other))
        } else if in_cells(other.corner - self.corner) > MOST_DRIFT {
            differs("top left corner", corner(self), corner(other))
        } else {
            Ok(())
        }
    }

    fn determinant(&self) -> f64 {
        self.across.x * self.down.y - self.across.y * self.down.x
    }
}
