//! How `solve` and `field` read a map and measure on it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isofront::{
    Cell, Drawing, Grid, Ink, InkRule, Map, Mask, Method, Outside, Pixel, Problem, Unknown,
};

use super::numbers;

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
    pub fn rule(&self) -> InkRule {
        if self.plain { InkRule::PLAIN } else { InkRule::new(self.ink, self.threshold) }
    }

    /// Whether nothing about this map is to be guessed.
    pub fn is_plain(&self, map: &Map) -> bool {
        self.plain || map.walls().is_some()
    }

    pub fn ink(&self, map: &Map) -> Mask {
        map.walls()
            .cloned()
            .unwrap_or_else(|| Drawing::of(map.picture(), self.rule()).ink().clone())
    }

    /// A given point itself or, unless the map is plain, a free one close by.
    pub fn settle(&self, map: &Map, walls: &Mask, pixel: Pixel) -> Result<Pixel> {
        if map.unknown().is_some_and(|unknown| unknown.get(pixel)) {
            bail!("the point {pixel} lies on an unknown cell; add --unknown free to allow those");
        }
        if self.is_plain(map) && walls.get(pixel) {
            bail!(isofront::Error::OnWall(pixel));
        }
        Ok(walls.nearest_free(pixel)?)
    }
}

#[derive(clap::Args, Clone)]
pub struct Ground {
    #[command(flatten)]
    pub ink: InkOptions,
    /// Whether the ground round a maze is in play
    #[arg(long, value_parser = choice(&[("open", Outside::Open), ("blocked", Outside::Blocked)]))]
    pub outside: Option<Outside>,
    /// What a ROS map's unknown cells are
    #[arg(long, default_value = "blocked", value_parser = choice(&[("blocked", Unknown::Blocked), ("free", Unknown::Free)]))]
    unknown: Unknown,
    /// How to compute distances
    #[arg(long, default_value = "fmm", value_parser = method(), help_heading = "Measuring")]
    pub method: Method,
    /// A speed for each pixel: .npy, TIFF, or a picture's grey from 0 to 1; 0 is wall
    #[arg(long, value_name = "FILE", help_heading = "Measuring")]
    pub speed: Option<PathBuf>,
    /// The size of a pixel
    #[arg(long, value_name = "DX[,DY]", value_parser = numbers::cell, allow_negative_numbers = true, help_heading = "Measuring")]
    cell: Option<Cell>,
    /// Keep this far from every wall
    #[arg(long, value_name = "R", value_parser = numbers::not_negative, allow_negative_numbers = true, help_heading = "Measuring")]
    pub radius: Option<f64>,
    /// Stop at this distance
    #[arg(long, value_name = "D", value_parser = numbers::not_negative, allow_negative_numbers = true, help_heading = "Measuring")]
    pub max_distance: Option<f64>,
}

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

impl Ground {
    /// The map, and the speeds if there are any.
    pub fn read(&self, path: &Path) -> Result<(Map, Option<Grid<f32>>)> {
        Ok((
            Map::open_with(path, self.unknown)?,
            self.speed.as_ref().map(Grid::open_speeds).transpose()?,
        ))
    }

    pub fn cell(&self, map: &Map) -> Cell {
        self.cell.or(map.cell()).unwrap_or_default()
    }

    pub fn unit(&self, map: &Map) -> &'static str {
        match (map.cell(), self.cell) {
            (Some(_), _) => "m",
            (None, Some(_)) => "units",
            (None, None) => "px",
        }
    }

    /// What the field's values are called, with their unit.
    pub fn quantity(&self, map: &Map) -> String {
        if self.speed.is_some() { "time".into() } else { format!("distance ({})", self.unit(map)) }
    }

    /// Adds the cell size, the unknown cells, the speeds and the limit.
    pub fn measure(
        &self,
        problem: Problem,
        map: &Map,
        speeds: Option<Grid<f32>>,
    ) -> Result<Problem> {
        let mut problem = problem.cell(self.cell(map));
        if let Some(unknown) = map.unknown() {
            problem = problem.avoiding(unknown)?;
        }
        if let Some((speeds, path)) = speeds.zip(self.speed.as_ref()) {
            problem = problem.speed(speeds).with_context(|| path.display().to_string())?;
        }
        Ok(self.max_distance.into_iter().try_fold(problem, Problem::max_distance)?)
    }
}
