//! The unit of a grid whose own file does not name one.

use std::path::Path;

use crate::grid::{Georeference, Point, Size, Unit};

/// No projected grid has cells this small away from the origin, and few in degrees have larger.
const LARGEST_IN_DEGREES: f64 = 0.1;

/// Takes the unit from the `.prj` file beside the grid or, with none, from whether its numbers can only be degrees.
pub(super) fn settle_unit(place: &mut Georeference, size: Size, grid: &Path) {
    let text = Some(grid.with_extension("prj"))
        .filter(|path| path.is_file())
        .and_then(|path| std::fs::read_to_string(path).ok());
    if let Some((unit, epsg)) = text.as_deref().and_then(parse) {
        (place.unit, place.epsg) = (unit, epsg);
        return;
    }
    let far = place.to_world(Point::new(size.width as f64 - 1.0, size.height as f64 - 1.0));
    let is_on_globe = [place.to_world(Point::default()), far]
        .iter()
        .all(|at| at.x.abs() <= 360.0 && at.y.abs() <= 90.0);
    let lower_left = place.corner + place.down * size.height as f64;
    if is_on_globe
        && place.across.length() < LARGEST_IN_DEGREES
        && lower_left.length() > place.across.length()
    {
        place.unit = Unit::Degrees;
    }
}

fn parse(text: &str) -> Option<(Unit, Option<u16>)> {
    let text = text.trim().trim_start_matches('\u{feff}').to_ascii_uppercase();
    // The system's own code closes the text. Its unit is the last before any vertical system.
    let epsg = text
        .strip_suffix("]]")
        .and_then(|text| text.rsplit_once("\"EPSG\",")?.1.trim_matches([' ', '"']).parse().ok());
    let level = text.split(",VERT").next()?;
    match level.contains("PROJC") || level.starts_with("LOCAL_CS") {
        true => Some((
            Unit::Metres(
                level.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()?,
            ),
            epsg,
        )),
        false => level.contains("GEOGC").then_some((Unit::Degrees, epsg)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn well_known_text_gives_the_unit_and_the_code() {
        let degrees =
            r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"],UNIT["Degree",0.0174532925199433]]"#;
        assert_eq!(parse(degrees), Some((Unit::Degrees, None)));
        let feet = format!(
            r#"PROJCS["Plane",{degrees},UNIT["foot",0.3048,AUTHORITY["EPSG","9002"]],AUTHORITY["EPSG","2913"]]"#
        );
        assert_eq!(parse(&feet), Some((Unit::Metres(0.3048), Some(2913))));
    }
}
