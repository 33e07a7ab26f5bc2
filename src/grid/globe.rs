//! Between a map's own coordinates and WGS 84 longitude and latitude.

use super::{Georeference, Point, Unit, projections};
use crate::error::{Error, Result};

/// Converts a map's coordinates to longitude and latitude, in degrees and in that order, and back.
pub struct Globe(Box<dyn Fn(Point, bool) -> Option<Point>>);

impl Georeference {
    /// Fails if the map names no coordinate system, or one that cannot be converted.
    pub fn globe(&self) -> Result<Globe> {
        match (self.definition.as_deref().map(projections::converter), self.unit) {
            (Some(Some(convert)), _) => Ok(Globe(Box::new(convert))),
            (_, Unit::Degrees) if self.definition.as_ref().is_none_or(String::is_empty) => {
                Ok(Globe(Box::new(|at, _| Some(at))))
            }
            (Some(None), _) => Err(Error::invalid(
                "the map's projection or datum is not one that can be turned into WGS 84; reproject it with gdalwarp",
            )),
            (None, _) => Err(Error::NotOnGlobe),
        }
    }
}

impl Globe {
    /// The longitude is from -180 to 180.
    pub fn lonlat(&self, world: Point) -> Result<Point> {
        let Point { x, y } = self.convert(world, false)?;
        Ok(Point::new(if x.abs() > 180.0 { (x + 180.0).rem_euclid(360.0) - 180.0 } else { x }, y))
    }

    /// The map's coordinates of a longitude and a latitude.
    pub fn world(&self, lonlat: Point) -> Result<Point> {
        if lonlat.y.abs() > 90.0 {
            return Err(Error::invalid(format!(
                "{} is no latitude; give the longitude first",
                lonlat.y
            )));
        }
        self.convert(lonlat, true)
    }

    fn convert(&self, at: Point, is_back: bool) -> Result<Point> {
        self.0(at, is_back).filter(|found| found.length().is_finite()).ok_or_else(|| {
            Error::invalid(format!(
                "the point {},{} is beyond the reach of the map's projection",
                at.x, at.y
            ))
        })
    }
}
