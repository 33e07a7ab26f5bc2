//! GeoJSON (RFC 7946), and the positions that it and GPX hold.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::grid::{Georeference, Globe, Point};

/// Each position is x, y and perhaps a height.
pub(super) type Line = Vec<Vec<f64>>;

/// Turns pixels into longitude and latitude. A map that is nowhere on the Earth keeps its own coordinates.
pub(super) struct Placer<'a> {
    place: Option<&'a Georeference>,
    globe: Option<Globe>,
}

impl<'a> Placer<'a> {
    pub fn new(place: Option<&'a Georeference>) -> Result<Self> {
        match place.map(Georeference::globe) {
            None | Some(Err(Error::NotOnGlobe)) => Ok(Self { place, globe: None }),
            Some(globe) => Ok(Self { place, globe: Some(globe?) }),
        }
    }

    pub fn is_on_globe(&self) -> bool {
        self.globe.is_some()
    }

    /// One line through points with any heights, or several if it crosses the antimeridian.
    pub fn lines(&self, points: impl Iterator<Item = (Point, Option<f64>)>) -> Result<Vec<Line>> {
        let position = |(point, height): (Point, Option<f64>)| {
            let world = self.place.map_or(point, |place| place.to_world(point));
            let Point { x, y } =
                self.globe.as_ref().map_or(Ok(world), |globe| globe.lonlat(world))?;
            Ok([x, y].into_iter().chain(height).collect())
        };
        let line = points.map(position).collect::<Result<Line>>()?;
        Ok(if self.is_on_globe() { cut_at_antimeridian(line) } else { vec![line] })
    }
}

/// A line of longitudes and latitudes, to a tenth of a millimetre, and cut at the antimeridian.
pub(super) fn cut_at_antimeridian(positions: Line) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::new());
    for mut here in positions {
        here[..2].iter_mut().for_each(|degrees| *degrees = (*degrees * 1e9).round() / 1e9);
        if let Some(last) = line.last().filter(|last| (here[0] - last[0]).abs() > 180.0) {
            let edge = 180f64.copysign(last[0]);
            let share = Some((edge - last[0]) / (here[0] + 2.0 * edge - last[0]))
                .filter(|share| share.is_finite());
            let rest =
                last.iter().zip(&here).skip(1).map(|(a, b)| a + (b - a) * share.unwrap_or(0.0));
            let [end, start] =
                [edge, -edge].map(|edge| [edge].into_iter().chain(rest.clone()).collect());
            line.push(end);
            lines.push(std::mem::replace(&mut line, vec![start]));
        }
        line.push(here);
    }
    lines.push(line);
    lines
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection {
    features: Vec<Feature>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature {
    properties: Value,
    geometry: Geometry,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    LineString(Line),
    MultiLineString(Vec<Line>),
}

/// A collection of features, each one line or several, with its properties.
pub(super) fn write(sink: &mut impl Write, features: Vec<(Vec<Line>, Value)>) -> io::Result<()> {
    let feature = |(mut lines, properties): (Vec<Line>, Value)| {
        // A LineString needs two positions, even for a trip that goes nowhere.
        lines.iter_mut().filter(|line| line.len() == 1).for_each(|line| line.push(line[0].clone()));
        let geometry = match <[Line; 1]>::try_from(lines) {
            Ok([only]) => Geometry::LineString(only),
            Err(several) => Geometry::MultiLineString(several),
        };
        Feature { properties, geometry }
    };
    serde_json::to_writer(
        &mut *sink,
        &FeatureCollection { features: features.into_iter().map(feature).collect() },
    )?;
    writeln!(sink)
}
