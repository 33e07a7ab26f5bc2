//! ROS `map_server` maps: a YAML file, and the picture of occupancy that it names.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::input::{lines, with_input};
use super::map::Map;
use super::picture;
use crate::error::{Error, Result, positive};
use crate::grid::{Cell, Georeference, Grid, Mask, Picture, Point, Size, Unit};

/// Greys as RViz and the map saver show them.
const OCCUPIED: u8 = 0;
const UNKNOWN: u8 = 205;
const FREE: u8 = 254;

#[derive(Deserialize)]
struct Description {
    image: PathBuf,
    #[serde(deserialize_with = "number")]
    resolution: f64,
    /// The lower left corner's x and y, and the map's turn about it in radians.
    origin: [Number; 3],
    #[serde(default)]
    negate: Option<Number>,
    #[serde(deserialize_with = "number")]
    occupied_thresh: f64,
    #[serde(deserialize_with = "number")]
    free_thresh: f64,
    #[serde(default)]
    mode: Option<String>,
}

/// A number or a flag, in quotes or not, as ROS's own parser takes them.
#[derive(Clone, Copy, Deserialize)]
struct Number(#[serde(deserialize_with = "number")] f64);

fn number<'de, D: serde::Deserializer<'de>>(source: D) -> Result<f64, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a number")]
    enum Written {
        Bare(f64),
        Flag(bool),
        Quoted(String),
    }
    match Written::deserialize(source)? {
        Written::Bare(value) => Ok(value),
        Written::Flag(flag) => Ok(f64::from(u8::from(flag))),
        Written::Quoted(text) => match text.trim().to_ascii_lowercase().as_str() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            digits => digits
                .parse()
                .map_err(|_| serde::de::Error::custom(format!("{text:?} is not a number"))),
        },
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

pub(super) fn is_ros(text: &str) -> bool {
    let is_key = |line: &str| {
        ["image", "resolution"].contains(&line.split(':').next().unwrap_or_default().trim())
    };
    lines(text).take(64).any(|(_, line)| line.contains(':') && is_key(line))
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Map> {
    let map: Description = serde_saphyr::from_str(text)
        .map_err(|cause| Error::format(format!("it is not a valid ROS map: {cause}")))?;
    let mode = map.checked_mode()?;
    let image_path = path.parent().unwrap_or(Path::new("")).join(&map.image);
    let image = with_input(&image_path, picture::decode)?.into_rgba8();
    let size = Size::new(image.width() as usize, image.height() as usize)?;

    let percents: Vec<u8> =
        (0..=3 * 255).map(|sum| map.percent(mode, f64::from(sum) / 765.0)).collect();
    let occupancy = Grid::from_fn(size, |at| {
        match image.get_pixel(at.x as u32, at.y as u32).0.map(usize::from) {
            [r, g, b, 255] => percents[r + g + b],
            _ => u8::MAX,
        }
    });
    // A cell that is only partly occupied counts as unknown.
    let cells = occupancy.map(|percent| match percent {
        0 => FREE,
        100 => OCCUPIED,
        _ => UNKNOWN,
    });
    let walls = Mask::from_grid(&cells, |cell| cell == OCCUPIED);
    let unknown = Mask::from_grid(&cells, |cell| cell == UNKNOWN);

    let [x, y, yaw] = map.origin.map(|Number(value)| value);
    let across = Point::new(yaw.cos(), yaw.sin()) * map.resolution;
    let down = Point::new(across.y, -across.x);
    let place = Georeference::new(
        Point::new(x, y) - down * size.height as f64,
        across,
        down,
        Unit::Metres(1.0),
    )?;
    Ok(Map {
        walls: Some(walls),
        unknown: Some(unknown),
        place: Some(place),
        metric: Some(Cell::new(map.resolution, map.resolution)?.into()),
        companions: vec![image_path],
        occupancy: Some(occupancy),
        has_free_grey: percents[3 * usize::from(UNKNOWN)] == 0
            && image.pixels().any(|pixel| pixel.0 == [UNKNOWN, UNKNOWN, UNKNOWN, 255]),
        ..Map::from(Picture::from_grey(cells))
    })
}

impl Description {
    fn checked_mode(&self) -> Result<Mode> {
        positive("its resolution", self.resolution)?;
        if !(0.0..=self.occupied_thresh).contains(&self.free_thresh) || self.occupied_thresh > 1.0 {
            return Err(Error::format(
                "its thresholds must keep 0 ≤ free_thresh ≤ occupied_thresh ≤ 1",
            ));
        }
        match self.mode.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None | Some("trinary") => Ok(Mode::Trinary),
            Some("scale") => Ok(Mode::Scale),
            Some("raw") => Ok(Mode::Raw),
            Some(other) => {
                Err(Error::format(format!("its mode is {other:?}, not trinary, scale or raw")))
            }
        }
    }

    /// The occupancy of a grey from 0 to 1. Over 100 is unknown.
    fn percent(&self, mode: Mode, grey: f64) -> u8 {
        let is_negated = self.negate.is_some_and(|Number(flag)| flag != 0.0);
        let occupancy = if is_negated { grey } else { 1.0 - grey };
        let percent = match mode {
            Mode::Raw => 255.0 * grey,
            _ if occupancy <= self.free_thresh => 0.0,
            _ if occupancy >= self.occupied_thresh => 100.0,
            Mode::Scale => {
                100.0 * (occupancy - self.free_thresh) / (self.occupied_thresh - self.free_thresh)
            }
            Mode::Trinary => return u8::MAX,
        };
        percent.round_ties_even() as u8
    }
}
