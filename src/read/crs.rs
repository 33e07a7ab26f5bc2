//! Coordinate systems: their units, and the true size on the ground of a grid's cells.

use crate::error::Result;
use crate::grid::{Cell, EARTH_RADIUS_KM, Georeference, Metric, Point, Size, Unit, projections};

pub(super) const FOOT: f64 = 0.3048;
pub(super) const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// A projection that is this near to true is taken as it stands, as surveyors take it.
const NEAR_ENOUGH: f64 = 0.01;

/// An ESRI `.prj` only names its datum. These are the commonest that lie apart from WGS 84, with the
/// codes of their geographic systems.
#[rustfmt::skip]
const DATUMS: [(&str, u16); 25] = [
    ("Amersfoort", 4289), ("Australian_1966", 4202), ("Australian_1984", 4203), ("Belge_1972", 4313),
    ("CH1903", 4149), ("CH1903+", 4150), ("Deutsches_Hauptdreiecksnetz", 4314), ("European_1950", 4230),
    ("GGRS_1987", 4121), ("Hungarian_1972", 4237), ("Israel", 4141), ("KKJ", 4123), ("MGI", 4312),
    ("Monte_Mario", 4265), ("NTF", 4275), ("New_Zealand_1949", 4272), ("North_American_1927", 4267),
    ("OSGB_1936", 4277), ("Pulkovo_1942", 4284), ("RT_1990", 4124), ("S_JTSK", 4156),
    ("South_American_1969", 4618), ("TM65", 4299), ("TM75", 4300), ("Tokyo", 4301),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Crs {
    pub unit: Unit,
    pub epsg: Option<u16>,
    /// The projection, as a PROJ string.
    pub projection: Option<String>,
    /// The well-known text that it came from, less any vertical system.
    pub text: Option<String>,
    /// The length of a unit of height, in metres.
    pub height_unit: Option<f64>,
    /// Of the globe that degrees are measured on, in metres.
    pub radius: f64,
}

impl Crs {
    pub fn of_unit(unit: Unit) -> Self {
        Self {
            unit,
            epsg: None,
            projection: None,
            text: None,
            height_unit: None,
            radius: 1000.0 * EARTH_RADIUS_KM,
        }
    }

    pub fn of_code(code: u16) -> Self {
        let projection = projections::of_code(code);
        let unit = projection.as_deref().and_then(projections::unit).unwrap_or(Unit::Unknown);
        Self { epsg: Some(code), projection, ..Self::of_unit(unit) }
    }

    /// From well-known text, as a `.prj` file holds it.
    pub fn of_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let (level, vertical) = text.split_at(text.find(",VERT").unwrap_or(text.len()));
        // A system's own unit is its last, and its own code closes it.
        let last_unit = |part: &str| number_after(part.rsplit_once("UNIT[")?.1);
        let code = level
            .strip_suffix("]]")
            .and_then(|level| number_after(level.rsplit_once("[\"EPSG\"")?.1));
        let start = level.find("PROJC").or(level.find("LOCAL_CS"));
        let unit = match start {
            Some(_) => Unit::Metres(last_unit(level).filter(|&metres| metres > 0.0)?),
            None => level.contains("GEOG").then_some(Unit::Degrees)?,
        };
        let epsg = code.map(|code| code as u16);
        let own = || {
            let datum = DATUMS.iter().find(|(name, _)| level.contains(&format!("\"D_{name}\"")));
            let definition = projections::of_text(&level[start.or(level.find("GEOG"))?..])?;
            Some(projections::on_datum(definition, datum.map(|&(_, code)| code)))
        };
        let projection = epsg.and_then(projections::of_code).or_else(own);
        let text = Some(level[start.or(level.find("GEOG"))?..].to_owned());
        let crs = Self {
            epsg,
            projection,
            text,
            height_unit: last_unit(vertical),
            ..Self::of_unit(unit)
        };
        let axis = ["SPHEROID[", "ELLIPSOID["]
            .iter()
            .find_map(|word| number_after(level.split_once(word)?.1));
        Some(crs.on_globe_of(axis))
    }

    /// See [`Georeference`].
    pub fn definition(&self) -> Option<String> {
        let is_stated =
            self.epsg.is_some() || self.text.as_ref().is_some_and(|text| text.starts_with("PROJC"));
        self.projection
            .clone()
            .or_else(|| self.epsg.and_then(projections::of_code))
            .or(is_stated.then(String::new))
    }

    /// Keeps the Earth's mean radius unless the semi-major axis is plainly another planet's.
    pub fn on_globe_of(self, axis: Option<f64>) -> Self {
        let other =
            axis.filter(|&axis| axis > 1e3 && (axis / self.radius - 1.0).abs() > NEAR_ENOUGH);
        Self { radius: other.unwrap_or(self.radius), ..self }
    }

    /// The size of a grid's cells, in metres if the unit is known.
    pub fn metric(&self, place: &Georeference, size: Size) -> Result<Metric> {
        let (across, down) = (place.across, place.down);
        let middle_of =
            |row: usize| place.to_world(Point::new((size.width - 1) as f64 / 2.0, row as f64));
        let stated = |metres: f64| Cell::new(metres * across.length(), metres * down.length());
        let rows: Vec<Cell> = match self.unit {
            Unit::Unknown => return Ok(stated(1.0)?.into()),
            Unit::Degrees => {
                let degree = self.radius.to_radians();
                let cell = |row: usize| {
                    // A row on a pole has no width, and steps must have some.
                    let scale =
                        Cell::flat(degree * middle_of(row).y.to_radians().cos().max(1e-6), degree);
                    Cell::new(scale.measure(across), scale.measure(down))
                };
                (0..size.height).map(cell).collect::<Result<_>>()?
            }
            Unit::Metres(metres) => {
                let stated = stated(metres)?;
                let measure = self.projection.as_deref().and_then(projections::ruler);
                let cell = |row: usize| {
                    let side = |step: Point| {
                        measure.as_ref()?(middle_of(row) - step * 0.5, middle_of(row) + step * 0.5)
                    };
                    Cell::new(side(across)?, side(down)?).ok()
                };
                let is_off =
                    |row: usize| cell(row).is_some_and(|cell| differ(cell, stated, NEAR_ENOUGH));
                if ![0, size.height / 2, size.height - 1].into_iter().any(is_off) {
                    return Ok(stated.into());
                }
                (0..size.height).map(|row| cell(row).unwrap_or(stated)).collect()
            }
        };
        let (above, below) = (rows[(size.height - 1) / 2], rows[size.height / 2]);
        let cell = Cell::new(above.dx.midpoint(below.dx), above.dy.midpoint(below.dy))?;
        let varies = rows.iter().any(|&row| differ(row, cell, 1e-4));
        let span = across.x.abs() * size.width as f64;
        let wraps = self.unit == Unit::Degrees
            && across.y == 0.0
            && (span - 360.0).abs() < 1.001 * across.x.abs();
        Ok(Metric {
            rows: varies.then(|| rows.into()),
            wraps: [wraps, false, false],
            ..cell.into()
        })
    }
}

fn differ(a: Cell, b: Cell, share: f64) -> bool {
    (a.dx / b.dx - 1.0).abs() > share || (a.dy / b.dy - 1.0).abs() > share
}

/// The number after the next comma.
fn number_after(text: &str) -> Option<f64> {
    text.split([',', ']']).nth(1)?.trim_matches([' ', '"']).parse().ok()
}

/// The unit of a grid that names none, or `None` if it could as well be degrees as lengths.
pub(super) fn guess_unit(place: &Georeference, size: Size) -> Option<Unit> {
    let far = place.corner + place.across * size.width as f64 + place.down * size.height as f64;
    let side = place.across.length();
    let is_on_globe = [place.corner, far]
        .iter()
        .all(|at| at.x.abs() <= 360.0 + side && at.y.abs() <= 90.0 + side);
    let lower_left = place.corner + place.down * size.height as f64;
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-4 * value;
    if !is_on_globe || side >= 0.1 || lower_left.length() <= side {
        return Some(Unit::Unknown);
    }
    // Nobody surveys in steps of a millimetre, or of 8.333 mm, but 30 arc seconds are usual.
    (side <= 0.001 || !is_whole(side * 1e4) && is_whole(side * 36e3)).then_some(Unit::Degrees)
}

/// The length in metres of a unit of height, by the names that GDAL and EPSG use.
pub(super) fn unit_named(name: &str) -> Option<f64> {
    match name.trim().to_ascii_lowercase().as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" | "international foot" => Some(FOOT),
        "ftus" | "us-ft" | "us survey foot" | "us survey feet" | "foot_us" => Some(SURVEY_FOOT),
        "km" | "kilometre" | "kilometer" => Some(1e3),
        "dm" | "decimetre" | "decimeter" => Some(0.1),
        "cm" | "centimetre" | "centimeter" => Some(0.01),
        "mm" | "millimetre" | "millimeter" => Some(0.001),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(x: f64, y: f64, side: f64) -> Georeference {
        Georeference::new(
            Point::new(x, y),
            Point::new(side, 0.0),
            Point::new(0.0, -side),
            Unit::Unknown,
        )
        .unwrap()
    }

    #[test]
    fn well_known_text_gives_the_units_and_the_code() {
        let degrees =
            r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"],UNIT["Degree",0.0174532925199433]]"#;
        assert_eq!(Crs::of_text(degrees).map(|crs| crs.unit), Some(Unit::Degrees));
        let unit = r#"UNIT["foot",0.3048,AUTHORITY["EPSG","9002"]]"#;
        let plane = format!(r#"PROJCS["Plane",{degrees},{unit},AUTHORITY["EPSG","2913"]]"#);
        let crs = Crs::of_text(&format!(r#"{plane},VERTCS["Height",UNIT["Meter",1.0]]"#)).unwrap();
        assert_eq!(
            (crs.unit, crs.epsg, crs.height_unit),
            (Unit::Metres(FOOT), Some(2913), Some(1.0))
        );
    }

    #[test]
    fn each_row_in_degrees_has_its_own_width_and_the_whole_globe_wraps() {
        let size = Size::new(360, 180).unwrap();
        let metric = Crs::of_unit(Unit::Degrees).metric(&grid(-180.0, 90.5, 1.0), size).unwrap();
        assert!((metric.at(90).dx - 111_195.1).abs() < 0.1 && metric.wraps[0]);
        assert!((metric.at(30).dx / metric.at(30).dy - 0.5).abs() < 1e-12);
    }

    #[test]
    #[cfg(feature = "crs")]
    fn only_a_projection_that_is_far_from_true_is_corrected() {
        let side = |code: u16, x: f64, y: f64| {
            Crs::of_code(code).metric(&grid(x, y, 10.0), Size::new(2, 2).unwrap()).unwrap().cell.dx
        };
        assert_eq!(side(32633, 500e3, 5000e3), 10.0);
        assert!((side(2263, 984e3, 194e3) - 10.0 * SURVEY_FOOT).abs() < 1e-9);
        // At 60° north, a parallel of the ellipsoid is 0.50126 times as long as the equator.
        for (code, north) in [(3857, 8_399_738.0), (3395, 8_362_699.0)] {
            assert!((side(code, 0.0, north) - 5.0126).abs() < 1e-4, "{code}");
        }
    }

    #[test]
    #[cfg(feature = "crs")]
    fn a_datum_that_is_only_named_is_shifted_or_else_refused() {
        let text = r#"GEOGCS["G",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
        let globe = |text: &str| {
            let definition = Crs::of_text(text).unwrap().definition();
            Georeference { definition, unit: Unit::Degrees, ..grid(0.0, 0.0, 1.0) }.globe()
        };
        // The Ordnance Survey's meridian lies about 112 m west of WGS 84's at Greenwich.
        let west = -globe(text).unwrap().lonlat(Point::new(0.0, 51.48)).unwrap().x * 69_470.0;
        assert!((west - 112.0).abs() < 3.0, "{west}");
        assert!(globe(&text.replace("OSGB_1936", "Unheard_Of")).is_err());
    }

    #[test]
    fn only_arc_seconds_are_taken_for_degrees_without_asking() {
        let guess = |x: f64, side: f64| guess_unit(&grid(x, 50.0, side), Size::new(9, 9).unwrap());
        assert_eq!(guess(6.0, 0.008_333_333), Some(Unit::Degrees));
        assert_eq!((guess(6.0, 0.05), guess(6e5, 0.05)), (None, Some(Unit::Unknown)));
    }
}
