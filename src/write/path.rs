//! Saving paths as CSV or GeoJSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::atomic::save;
use super::format::{Format, Output};
use super::grids::{lines_in_parallel, push_number};
use crate::error::Result;
use crate::grid::{Georeference, Path, Point, Unit};
use crate::task::SolveResult;
use crate::terrain::Walk;

impl Path {
    /// Saves the points as CSV or GeoJSON, in pixels.
    pub fn save(&self, file: impl AsRef<std::path::Path>) -> Result<()> {
        Self::save_all(&[Some(self)], file, None)
    }

    /// Saves the paths to several targets, with map coordinates if there is a georeference. Where
    /// there are several, a CSV column or a GeoJSON property `path` holds each one's place in `paths`.
    pub fn save_all(
        paths: &[Option<&Self>],
        file: impl AsRef<std::path::Path>,
        place: Option<&Georeference>,
    ) -> Result<()> {
        let format = Output::Path.format(file.as_ref())?;
        let numbered =
            || paths.iter().enumerate().filter_map(|(number, path)| Some((number, (*path)?)));
        save(file.as_ref(), |sink| {
            if format == Format::GeoJson {
                let feature = |(number, path): (usize, &Self)| {
                    let lines = lines(path, |i| {
                        [position(path.points()[i], place), depth(path, i).collect()].concat()
                    });
                    (lines, json!({ "path": number, "length": path.length() }))
                };
                return geojson(sink, numbered().map(feature), place);
            }
            let (is_volume, has_several) =
                (numbered().any(|(_, path)| !path.depths().is_empty()), paths.len() > 1);
            let extra: Vec<_> =
                is_volume.then_some("z").into_iter().chain(has_several.then_some("path")).collect();
            csv_header(sink, place, &extra)?;
            numbered().try_for_each(|(number, path)| {
                csv_rows(sink, path.points(), place, |i| {
                    depth(path, i).chain(has_several.then_some(number as f64))
                })
            })
        })
    }
}

impl SolveResult<'_> {
    /// Saves the path to each target as [`Path::save_all`] does, with the map's coordinates.
    pub fn save_paths(&self, file: impl AsRef<std::path::Path>) -> Result<()> {
        let targets = self.trips.iter().flat_map(|trips| &trips.targets);
        let coarse = |path: &Path| path.shrunk(self.map.fineness());
        let paths: Vec<_> = targets.map(|target| target.path.as_ref().map(coarse)).collect();
        let paths: Vec<_> = paths.iter().map(Option::as_ref).collect();
        Path::save_all(&paths, file, self.map.georeference())
    }
}

impl Walk {
    /// Saves the walk as CSV with heights and the distance so far, or as GeoJSON with heights.
    pub fn save(
        &self,
        file: impl AsRef<std::path::Path>,
        place: Option<&Georeference>,
    ) -> Result<()> {
        let (format, points, profile) =
            (Output::Path.format(file.as_ref())?, self.path().points(), self.profile());
        save(file.as_ref(), |sink| {
            if format == Format::GeoJson {
                let lines = lines(self.path(), |i| {
                    [position(points[i], place), vec![profile[i].1]].concat()
                });
                let properties = json!({
                    "length": self.length(),
                    "ascent": self.ascent(),
                    "descent": self.descent(),
                    "steepest": self.steepest().to_degrees(),
                });
                return geojson(sink, [(lines, properties)].into_iter(), place);
            }
            csv_header(sink, place, &["height", "distance"])?;
            csv_rows(sink, points, place, |i| [profile[i].1, profile[i].0].into_iter())
        })
    }
}

/// The positions of each unbroken piece of a path.
fn lines(path: &Path, position: impl Fn(usize) -> Vec<f64>) -> Vec<Vec<Vec<f64>>> {
    path.pieces().map(|piece| piece.map(&position).collect()).collect()
}

/// A point's z, if the path is in a volume.
fn depth(path: &Path, i: usize) -> impl Iterator<Item = f64> {
    path.depths().get(i).copied().into_iter()
}

fn position(point: Point, place: Option<&Georeference>) -> Vec<f64> {
    let Point { x, y } = place.map_or(point, |place| place.to_world(point));
    vec![x, y]
}

fn csv_header(
    sink: &mut impl Write,
    place: Option<&Georeference>,
    extra: &[&str],
) -> io::Result<()> {
    let positions: &[_] =
        if place.is_some() { &["x", "y", "world_x", "world_y"] } else { &["x", "y"] };
    writeln!(sink, "{}", [positions, extra].concat().join(","))
}

fn csv_rows<I: Iterator<Item = f64>>(
    sink: &mut impl Write,
    points: &[Point],
    place: Option<&Georeference>,
    extra: impl Fn(usize) -> I + Sync,
) -> io::Result<()> {
    lines_in_parallel(sink, points.len(), 4, |i, line| {
        let positions = [points[i]].into_iter().chain(place.map(|place| place.to_world(points[i])));
        positions
            .flat_map(|at| [at.x, at.y])
            .chain(extra(i))
            .for_each(|value| push_number(line, value, ','));
        line.pop();
    })
}

/// A collection of features, each one line or several, with its properties.
pub(super) fn geojson(
    sink: &mut impl Write,
    features: impl Iterator<Item = (Vec<Vec<Vec<f64>>>, Value)>,
    place: Option<&Georeference>,
) -> io::Result<()> {
    let feature = |(mut lines, properties): (Vec<Vec<Vec<f64>>>, Value)| {
        // A LineString needs two positions, even for a trip that goes nowhere.
        lines.iter_mut().filter(|line| line.len() == 1).for_each(|line| line.push(line[0].clone()));
        let geometry = match &lines[..] {
            [only] => json!({ "type": "LineString", "coordinates": only }),
            several => json!({ "type": "MultiLineString", "coordinates": several }),
        };
        json!({ "type": "Feature", "properties": properties, "geometry": geometry })
    };
    let mut collection = json!({ "type": "FeatureCollection" });
    // RFC 7946 assumes WGS 84. GDAL and QGIS read any other system from the older `crs` member.
    if let Some(code) = place
        .and_then(|place| place.epsg.filter(|&code| place.unit != Unit::Degrees || code != 4326))
    {
        let name = format!("urn:ogc:def:crs:EPSG::{code}");
        collection["crs"] = json!({ "type": "name", "properties": { "name": name } });
    }
    collection["features"] = features.map(feature).collect();
    serde_json::to_writer(&mut *sink, &collection)?;
    writeln!(sink)
}
