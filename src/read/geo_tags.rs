//! What a GeoTIFF's tags mean (OGC GeoTIFF 1.1).

use crate::error::{Error, Result};
use crate::grid::{GeoKeys, Georeference, Point, Unit};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const ANGULAR_UNITS: u16 = 2054;
const PROJECTED_CRS: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const DOUBLES_TAG: u16 = 34736;
const USER_DEFINED: u16 = 32767;
const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

#[derive(Default)]
pub(super) struct GeoTags {
    pub pixel_scale: Vec<f64>,
    pub tiepoint: Vec<f64>,
    pub transformation: Vec<f64>,
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub ascii: String,
}

impl GeoTags {
    /// A key's value, or its offset into the tag `location`.
    fn entry(&self, key: u16, location: u16) -> Option<u16> {
        let entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.copied().find(|entry| entry[..2] == [key, location]).map(|entry| entry[3])
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0)
    }

    pub fn georeference(&self) -> Result<Option<Georeference>> {
        let (origin, across, down) =
            match (&self.pixel_scale[..], &self.tiepoint[..], &self.transformation[..]) {
                (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => (
                    Point::new(x - column * dx, y + row * dy),
                    Point::new(dx, 0.0),
                    Point::new(0.0, -dy),
                ),
                (_, _, &[a, b, _, x, c, d, _, y, ..]) => {
                    (Point::new(x, y), Point::new(a, c), Point::new(b, d))
                }
                _ => return Ok(None),
            };
        let pixel_is_point = self.code(RASTER_TYPE) == Some(2);
        let corner = if pixel_is_point { origin - (across + down) * 0.5 } else { origin };
        let unit = self.unit()?;
        let crs = self.code(if unit == Unit::Degrees { GEOGRAPHIC_CRS } else { PROJECTED_CRS });
        let (directory, doubles, ascii) =
            (self.directory.clone(), self.doubles.clone(), self.ascii.clone());
        Ok(Some(Georeference {
            epsg: crs.filter(|code| (1..USER_DEFINED).contains(code)),
            keys: (!directory.is_empty()).then_some(GeoKeys {
                directory,
                doubles,
                ascii,
                pixel_is_point,
            }),
            ..Georeference::new(corner, across, down, unit)?
        }))
    }

    fn unit(&self) -> Result<Unit> {
        let unsupported = |code| {
            Error::format(format!(
                "its unit, EPSG:{code}, is not supported; reproject it with gdalwarp"
            ))
        };
        match (self.code(MODEL_TYPE), self.code(LINEAR_UNITS)) {
            (Some(2), _) => match self.code(ANGULAR_UNITS) {
                None | Some(9102 | 9122) => Ok(Unit::Degrees),
                Some(code) => Err(unsupported(code)),
            },
            (_, Some(USER_DEFINED)) => {
                let size = self
                    .entry(LINEAR_UNIT_SIZE, DOUBLES_TAG)
                    .and_then(|at| self.doubles.get(usize::from(at)));
                size.map(|&metres| Unit::Metres(metres)).ok_or_else(|| unsupported(USER_DEFINED))
            }
            (_, Some(code)) => metres_in(code).map(Unit::Metres).ok_or_else(|| unsupported(code)),
            // GeoTIFF 1.1 leaves the unit to the code. These are Web Mercator and the UTM zones.
            _ if matches!(
                self.code(PROJECTED_CRS),
                Some(3857 | 25828..=25838 | 26901..=26923 | 32601..=32760)
            ) =>
            {
                Ok(Unit::Metres(1.0))
            }
            _ => Ok(Unit::Unknown),
        }
    }

    /// The length of one unit of height, if the file says.
    pub fn metres_per_height(&self) -> Option<f64> {
        // GeoTIFF 1.1 leaves the unit out when the code implies it. These are the codes in feet for
        // NAVD88, NGVD29 and mean sea level.
        let implied = || match self.code(VERTICAL_CRS)? {
            6360 | 5702 | 8052 => Some(SURVEY_FOOT),
            8228 | 8050 => Some(FOOT),
            _ => Some(1.0),
        };
        self.code(VERTICAL_UNITS).and_then(metres_in).or_else(implied)
    }
}

fn metres_in(epsg_unit: u16) -> Option<f64> {
    match epsg_unit {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        9036 => Some(1000.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;

    fn tags(scale: f64, keys: &[[u16; 2]]) -> GeoTags {
        let directory = [1, 1, 0, keys.len() as u16]
            .into_iter()
            .chain(keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
        let (pixel_scale, tiepoint) =
            (vec![scale, scale, 0.0], vec![0.0, 0.0, 0.0, 10.0, 61.0, 0.0]);
        GeoTags { pixel_scale, tiepoint, directory: directory.collect(), ..GeoTags::default() }
    }

    #[test]
    fn degrees_and_feet_become_metres() {
        let size = Size::new(4, 4).unwrap();
        let cell =
            tags(0.5, &[[MODEL_TYPE, 2]]).georeference().unwrap().unwrap().cell(size).unwrap();
        assert!((cell.dy - 55_597.5).abs() < 0.1 && (cell.dx / cell.dy - 0.5).abs() < 1e-12);
        let feet = tags(10.0, &[[MODEL_TYPE, 1], [LINEAR_UNITS, 9002], [VERTICAL_UNITS, 9003]]);
        assert_eq!(feet.georeference().unwrap().unwrap().cell(size).unwrap().dx, 3.048);
        assert_eq!(feet.metres_per_height(), Some(SURVEY_FOOT));
    }

    #[test]
    fn a_tiepoint_names_a_corner_unless_pixels_are_points() {
        let first = |kind| {
            tags(2.0, &[[RASTER_TYPE, kind]])
                .georeference()
                .unwrap()
                .unwrap()
                .to_world(Point::default())
        };
        assert_eq!((first(1), first(2)), (Point::new(11.0, 60.0), Point::new(10.0, 61.0)));
    }
}
