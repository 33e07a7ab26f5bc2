//! What a GeoTIFF's tags mean (OGC GeoTIFF 1.1).

use super::crs::{self, Crs, FOOT, SURVEY_FOOT};
use crate::error::{Error, Result};
use crate::grid::{GeoKeys, Georeference, Point, Unit, projections};

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const ANGULAR_UNITS: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const DOUBLES_TAG: u16 = 34736;
const ASCII_TAG: u16 = 34737;
const USER_DEFINED: u16 = 32767;

/// What stands before well-known text in a citation.
const CITED: &str = "ESRI PE String = ";

/// PROJ's names for the methods of a projection that has no code, and for its parameters.
#[rustfmt::skip]
const METHODS: [(u16, &str); 10] = [
    (1, "tmerc"), (7, "merc"), (8, "lcc"), (9, "lcc"), (10, "laea"), (11, "aea"), (14, "stere"),
    (15, "stere"), (17, "eqc"), (24, "sinu"),
];
#[rustfmt::skip]
const PARAMETERS: [(u16, &str); 15] = [
    (3078, "lat_1"), (3078, "lat_ts"), (3079, "lat_2"), (3080, "lon_0"), (3081, "lat_0"),
    (3082, "x_0"), (3083, "y_0"), (3084, "lon_0"), (3085, "lat_0"), (3086, "x_0"), (3087, "y_0"),
    (3088, "lon_0"), (3089, "lat_0"), (3092, "k_0"), (3095, "lon_0"),
];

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

    fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, DOUBLES_TAG)?)).copied()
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
        let (directory, doubles, ascii) =
            (self.directory.clone(), self.doubles.clone(), self.ascii.clone());
        let keys = (!directory.is_empty()).then_some(GeoKeys {
            directory,
            doubles,
            ascii,
            pixel_is_point,
        });
        Ok(Some(Georeference { keys, ..Georeference::new(corner, across, down, Unit::Unknown)? }))
    }

    /// The gain and the offset that the model tags put on heights.
    pub fn rescale(&self) -> Option<(f64, f64)> {
        let (&[_, _, gain, ..], &[_, _, stored, _, _, height, ..]) =
            (&self.pixel_scale[..], &self.tiepoint[..])
        else {
            return None;
        };
        // Many programs write a 1 or the cell size here and mean nothing by it. GDAL heeds it only
        // beside a vertical system.
        let is_meant = gain != 0.0 && self.code(VERTICAL_CRS).is_some();
        Some((gain, height - stored * gain)).filter(|&rescale| is_meant && rescale != (1.0, 0.0))
    }

    pub fn crs(&self) -> Result<Option<Crs>> {
        let unsupported = |code| {
            Error::format(format!(
                "its unit, EPSG:{code}, is not supported; reproject it with gdalwarp"
            ))
        };
        let known = |key: u16| self.code(key).filter(|code| (1..USER_DEFINED).contains(code));
        let stated = match self.code(LINEAR_UNITS) {
            None => None,
            Some(USER_DEFINED) => {
                Some(self.number(LINEAR_UNIT_SIZE).ok_or_else(|| unsupported(USER_DEFINED))?)
            }
            Some(code) => Some(metres_in(code).ok_or_else(|| unsupported(code))?),
        };
        // ArcGIS leaves the codes out, and puts well-known text among the citations.
        let cited = self
            .ascii
            .split_once(CITED)
            .and_then(|(_, text)| Crs::of_text(text.split('|').next()?));
        let mut crs = match (self.code(MODEL_TYPE), known(PROJECTED_CRS), cited) {
            (Some(2), ..) => match self.code(ANGULAR_UNITS) {
                None | Some(9102 | 9122) => {
                    Crs { epsg: known(GEOGRAPHIC_CRS), ..Crs::of_unit(Unit::Degrees) }
                }
                Some(code) => return Err(unsupported(code)),
            },
            (_, Some(code), _) => Crs::of_code(code),
            (_, None, Some(cited)) => cited,
            (None, None, None) if stated.is_none() && self.height_unit().is_none() => {
                return Ok(None);
            }
            (_, None, None) => {
                Crs { projection: self.own_projection(stated), ..Crs::of_unit(Unit::Unknown) }
            }
        };
        if let Some(metres) = stated.filter(|_| crs.unit != Unit::Degrees) {
            // A unit that overrides the code's leaves its false origin in doubt.
            let is_overridden =
                matches!(crs.unit, Unit::Metres(own) if (own / metres - 1.0).abs() > 1e-4);
            crs.projection.take_if(|_| is_overridden);
            crs.unit = Unit::Metres(metres);
        }
        crs.height_unit = self.height_unit().or(crs.height_unit);
        Ok(Some(crs.on_globe_of(self.number(SEMI_MAJOR_AXIS))))
    }

    /// A projection that the keys spell out.
    fn own_projection(&self, unit: Option<f64>) -> Option<String> {
        let (code, unit) = (self.code(PROJECTION_METHOD)?, unit.unwrap_or(1.0));
        let method = METHODS.iter().find(|(known, _)| *known == code)?.1;
        let axis = self.number(SEMI_MAJOR_AXIS).unwrap_or(6_378_137.0);
        let mut definition = format!("+proj={method} +a={axis} +rf=298.257223563 +to_meter={unit}");
        for (key, name) in PARAMETERS {
            let Some(value) = self.number(key) else { continue };
            definition += &match (code, name) {
                (_, "x_0" | "y_0") => format!(" +{name}={}", value * unit),
                (9, "lat_0") => format!(" +lat_0={value} +lat_1={value}"),
                (15, "lat_0") => format!(" +lat_0={} +lat_ts={value}", 90f64.copysign(value)),
                _ => format!(" +{name}={value}"),
            };
        }
        Some(projections::on_datum(definition, self.code(GEOGRAPHIC_CRS)))
    }

    /// The length of one unit of height, if the file says.
    fn height_unit(&self) -> Option<f64> {
        // GeoTIFF 1.1 leaves the unit out when the code implies it. Every system that is not in
        // metres ends its name with its unit, and these are the commonest.
        let implied = || match self.code(VERTICAL_CRS)? {
            5702 | 6358 | 6360 | 8052 | 8053 => Some(SURVEY_FOOT),
            5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 => Some(FOOT),
            _ => {
                let named =
                    |word: &str| crs::unit_named(self.ascii.split_once(word)?.1.split(')').next()?);
                named("height (").or_else(|| named("depth (")).or(Some(1.0))
            }
        };
        self.code(VERTICAL_UNITS).and_then(metres_in).or_else(implied)
    }
}

/// The keys for a system that came from elsewhere: its code, or else its text as ArcGIS cites it.
pub(super) fn keys_of(crs: &Crs) -> Option<GeoKeys> {
    let (mut ascii, is_degrees) = (String::new(), crs.unit == Unit::Degrees);
    let (model, system) = match crs.epsg {
        Some(code) if is_degrees => (2, [GEOGRAPHIC_CRS, 0, 1, code]),
        Some(code) => (1, [PROJECTED_CRS, 0, 1, code]),
        None => {
            ascii = format!("{CITED}{}|", crs.text.as_ref()?);
            (USER_DEFINED, [PROJECTED_CITATION, ASCII_TAG, ascii.len().try_into().ok()?, 0])
        }
    };
    let directory =
        [[1, 1, 0, 3], [MODEL_TYPE, 0, 1, model], [RASTER_TYPE, 0, 1, 1], system].concat();
    Some(GeoKeys { directory, ascii, ..GeoKeys::default() })
}

fn metres_in(epsg_unit: u16) -> Option<f64> {
    match epsg_unit {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        9005 => Some(0.304_797_265_4),
        9036 => Some(1000.0),
        1033 => Some(0.01),
        1025 => Some(0.001),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(scale: f64, keys: &[[u16; 2]]) -> GeoTags {
        let directory = [1, 1, 0, keys.len() as u16]
            .into_iter()
            .chain(keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
        let (pixel_scale, tiepoint) =
            (vec![scale, scale, 0.0], vec![0.0, 0.0, 0.0, 10.0, 61.0, 0.0]);
        GeoTags { pixel_scale, tiepoint, directory: directory.collect(), ..GeoTags::default() }
    }

    #[test]
    fn cells_and_heights_each_have_their_own_unit() {
        let crs = |keys: &[[u16; 2]]| tags(10.0, keys).crs().unwrap().unwrap();
        assert_eq!(crs(&[[MODEL_TYPE, 2]]).unit, Unit::Degrees);
        let feet = crs(&[[MODEL_TYPE, 1], [LINEAR_UNITS, 9002], [VERTICAL_UNITS, 9003]]);
        assert_eq!((feet.unit, feet.height_unit), (Unit::Metres(FOOT), Some(SURVEY_FOOT)));
        assert_eq!(crs(&[[LINEAR_UNITS, 9002], [VERTICAL_CRS, 5703]]).height_unit, Some(1.0));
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
