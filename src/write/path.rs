//! Saving paths as CSV, GeoJSON or GPX.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::atomic::save;
use super::format::{Format, Output};
use super::geojson::{self, Placer};
use super::gpx;
use super::grids::{lines_in_parallel, push_number};
use crate::error::Result;
use crate::grid::{Georeference, Path, Point};
use crate::task::SolveResult;
use crate::terrain::Walk;

/// A path with all that is saved of it.
struct Track<'a> {
    path: &'a Path,
    /// A value for each point. A column called `z` or `height` is the third coordinate.
    columns: Vec<(&'static str, Vec<f64>)>,
    properties: Value,
}

impl Path {
    /// Saves the points as CSV or GeoJSON, in pixels.
    pub fn save(&self, file: impl AsRef<std::path::Path>) -> Result<()> {
        Self::save_all(&[Some(self)], file, None)
    }

    /// Saves the paths to several targets. With a georeference, CSV has the map's coordinates too, and
    /// GeoJSON and GPX have longitude and latitude. Where there are several, a CSV column or a GeoJSON
    /// property `path` holds each one's place in `paths`.
    pub fn save_all(
        paths: &[Option<&Self>],
        file: impl AsRef<std::path::Path>,
        place: Option<&Georeference>,
    ) -> Result<()> {
        let tracks = paths.iter().enumerate().filter_map(|(number, &path)| {
            let path = path?;
            let numbers =
                vec![number as f64; if paths.len() > 1 { path.points().len() } else { 0 }];
            let columns = vec![("z", path.depths().to_vec()), ("path", numbers)];
            Some(Track {
                path,
                columns,
                properties: json!({ "path": number, "length": path.length() }),
            })
        });
        save_tracks(tracks.collect(), file.as_ref(), place)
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
    /// Saves the walk with its heights, as [`Path::save_all`] would. CSV has the distance and any time so far.
    pub fn save(
        &self,
        file: impl AsRef<std::path::Path>,
        place: Option<&Georeference>,
    ) -> Result<()> {
        let (distances, heights) = self.profile().iter().copied().unzip();
        let columns =
            vec![("height", heights), ("distance", distances), ("time", self.times().to_vec())];
        let mut properties = json!({
            "length": self.length(),
            "ascent": self.ascent(),
            "descent": self.descent(),
            "steepest": self.steepest().to_degrees(),
        });
        self.time().inspect(|&time| properties["time"] = time.into());
        save_tracks(vec![Track { path: self.path(), columns, properties }], file.as_ref(), place)
    }
}

fn save_tracks(
    mut tracks: Vec<Track>,
    file: &std::path::Path,
    place: Option<&Georeference>,
) -> Result<()> {
    for track in &mut tracks {
        let headings: Vec<_> =
            track.path.headings().iter().map(|&heading| on_map(heading, place)).collect();
        if !headings.is_empty() {
            track.properties["headings"] = json!(headings);
        }
        track.columns.push(("heading", headings));
        track.columns.retain(|(_, values)| !values.is_empty());
    }
    let format = Output::Path.format(file)?;
    if format == Format::Csv {
        return save(file, |sink| csv(sink, &tracks, place));
    }
    Output::Path.check_place(file, place)?;
    let positions = Placer::new(place)?;
    let feature = |Track { path, columns, properties }| {
        let third = columns.iter().find(|(name, _)| matches!(*name, "z" | "height"));
        let point = |i: usize| (path.points()[i], third.map(|(_, values)| values[i]));
        let lines = path
            .pieces()
            .map(|piece| positions.lines(piece.map(point)))
            .collect::<Result<Vec<_>>>()?;
        Ok((lines.concat(), properties))
    };
    let features = tracks.into_iter().map(feature).collect::<Result<Vec<_>>>()?;
    save(file, |sink| match format {
        Format::Gpx => gpx::write(sink, features.into_iter().map(|(lines, _)| lines)),
        _ => geojson::write(sink, features),
    })
}

/// A heading among pixels, as one from the map's x towards its y.
fn on_map(heading: f64, place: Option<&Georeference>) -> f64 {
    let Some(Georeference { across, down, .. }) = place else { return heading };
    let Point { x, y } =
        *across * (heading.cos() / across.length()) + *down * (heading.sin() / down.length());
    y.atan2(x) + 0.0
}

fn csv(sink: &mut impl Write, tracks: &[Track], place: Option<&Georeference>) -> io::Result<()> {
    let positions =
        ["x", "y", "world_x", "world_y"].into_iter().take(if place.is_some() { 4 } else { 2 });
    let others = tracks.iter().take(1).flat_map(|track| &track.columns).map(|&(name, _)| name);
    writeln!(sink, "{}", positions.chain(others).collect::<Vec<_>>().join(","))?;
    tracks.iter().try_for_each(|Track { path, columns, .. }| {
        lines_in_parallel(sink, path.points().len(), 4, |i, line| {
            let point = path.points()[i];
            let positions = [point].into_iter().chain(place.map(|place| place.to_world(point)));
            let values = positions
                .flat_map(|at| [at.x, at.y])
                .chain(columns.iter().map(|(_, values)| values[i]));
            values.for_each(|value| push_number(line, value, ','));
            line.pop();
        })
    })
}
