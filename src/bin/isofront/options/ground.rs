//! How `solve` and `field` read a map and measure on it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isofront::task::{Ground, Speeds};
use isofront::{Cell, Ink, InkRule, Map, Method, Outside, Unknown};

use super::numbers;
use super::points::Points;

/// Which pixels are ink.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading the picture")]
pub struct InkOptions {
    /// Guess nothing: darker than mid-grey is ink, and the whole picture is in play
    #[arg(long, conflicts_with_all = ["ink", "threshold"])]
    plain: bool,
    /// What is ink: dark, light, alpha or a colour
    #[arg(long, value_name = "KIND")]
    ink: Option<Ink>,
    /// The grey, from 0 to 255, that parts ink from ground
    #[arg(long, value_name = "N")]
    threshold: Option<u8>,
}

impl InkOptions {
    pub fn ground(&self) -> Ground {
        let mut ground = Ground::default();
        (ground.plain, ground.ink) = (self.plain, InkRule::new(self.ink, self.threshold));
        ground
    }
}

#[derive(clap::Args, Clone)]
pub struct GroundOptions {
    #[command(flatten)]
    pub ink: InkOptions,
    /// Whether the ground round a maze is in play
    #[arg(long, value_parser = choice(OUTSIDES))]
    pub outside: Option<Outside>,
    /// What a map's unknown cells are
    #[arg(long, default_value = "blocked", value_parser = choice(UNKNOWNS))]
    pub unknown: Unknown,
    /// One page of a PDF, a TIFF or a volume, from 1 [default: all]
    #[arg(long, value_name = "N")]
    pub page: Option<usize>,
    /// How to compute distances
    #[arg(long, default_value = "fmm", value_parser = method())]
    #[arg(help_heading = "Measuring")]
    pub method: Method,
    /// A speed for each pixel: .npy, TIFF, a ROS speed map, or a picture's grey from 0 to 1; 0 is wall
    #[arg(long, value_name = "FILE")]
    #[arg(help_heading = "Measuring")]
    speed: Option<PathBuf>,
    /// The time for each unit of length in each pixel; no data is blocked
    #[arg(long, value_name = "FILE", conflicts_with = "speed", help_heading = "Measuring")]
    cost: Option<PathBuf>,
    /// The size of a pixel
    #[arg(long, value_name = "DX[,DY[,DZ]]", value_parser = numbers::cell)]
    #[arg(allow_negative_numbers = true, help_heading = "Measuring")]
    cell: Option<Cell>,
    /// Join the edges along these axes, as in x or xy, so that the field tiles
    #[arg(long, value_name = "AXES", value_parser = axes, help_heading = "Measuring")]
    wrap: Option<[bool; 3]>,
    /// Keep this far from every wall
    #[arg(long, value_name = "R", value_parser = numbers::not_negative)]
    #[arg(allow_negative_numbers = true, help_heading = "Measuring")]
    pub radius: Option<f64>,
    /// Stop at this distance
    #[arg(long, value_name = "D", value_parser = numbers::not_negative)]
    #[arg(allow_negative_numbers = true, help_heading = "Measuring")]
    pub max_distance: Option<f64>,
}

const OUTSIDES: &[(&str, Outside)] = &[("open", Outside::Open), ("blocked", Outside::Blocked)];
const UNKNOWNS: &[(&str, Unknown)] = &[("blocked", Unknown::Blocked), ("free", Unknown::Free)];

/// A parser for one of a few named values.
pub fn choice<T: Clone + Send + Sync>(
    values: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|(name, _)| name)).try_map(|name| {
        values
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value.clone())
            .ok_or("no such value")
    })
}

pub fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name()))
        .try_map(|name| name.parse())
}

fn axes(text: &str) -> Result<[bool; 3], &'static str> {
    let text = text.to_ascii_lowercase();
    if text.is_empty() || !text.chars().all(|axis| "xyz,".contains(axis)) {
        return Err("name the axes by x, y and z, as in xy");
    }
    Ok(['x', 'y', 'z'].map(|axis| text.contains(axis)))
}

impl GroundOptions {
    /// The file of speeds or of costs, which can stand in for a picture.
    pub fn raster(&self) -> Option<&Path> {
        self.speed.as_deref().or(self.cost.as_deref())
    }

    pub fn open(&self, path: &Path) -> Result<Map> {
        Ok(match self.page {
            Some(page) => Map::open_page(path, page, self.unknown)?,
            None => Map::open_with(path, self.unknown)?,
        })
    }

    pub fn ground(&self, points: &Points) -> Result<Ground> {
        let mut ground = self.ink.ground();
        (ground.coordinates, ground.outside, ground.method) =
            (points.coordinates(), self.outside, self.method);
        (ground.cell, ground.radius, ground.max_distance) =
            (self.cell, self.radius, self.max_distance);
        ground.wrap = self.wrap.unwrap_or_default();
        let costs = || self.cost.as_ref().map(Speeds::open_costs);
        ground.speeds = self.speed.as_ref().map(Speeds::open).or_else(costs).transpose()?;
        Ok(ground)
    }
}
