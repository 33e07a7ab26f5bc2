//! GPX 1.1, for a GPS.

use std::io::{self, Write};

use super::geojson::Line;

/// Each track is one segment or several, of longitudes, latitudes and any heights in metres.
pub(super) fn write(
    sink: &mut impl Write,
    tracks: impl Iterator<Item = Vec<Line>>,
) -> io::Result<()> {
    writeln!(sink, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        sink,
        r#"<gpx version="1.1" creator="isofront" xmlns="http://www.topografix.com/GPX/1/1">"#
    )?;
    for (number, segments) in (1..).zip(tracks) {
        writeln!(sink, "<trk><name>Route {number}</name>")?;
        for segment in segments {
            writeln!(sink, "<trkseg>")?;
            for position in segment {
                // The schema has no longitude of 180, but has -180.
                let (longitude, latitude) =
                    (if position[0] == 180.0 { -180.0 } else { position[0] }, position[1]);
                let height = position
                    .get(2)
                    .map_or(String::new(), |height| format!("<ele>{height:.2}</ele>"));
                writeln!(sink, r#"<trkpt lat="{latitude}" lon="{longitude}">{height}</trkpt>"#)?;
            }
            writeln!(sink, "</trkseg>")?;
        }
        writeln!(sink, "</trk>")?;
    }
    writeln!(sink, "</gpx>")
}
