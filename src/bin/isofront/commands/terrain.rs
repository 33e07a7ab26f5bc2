//! `isofront terrain`: the shortest walk over a surface, within a slope limit.

use std::path::PathBuf;

use anyhow::{Context, Result};
use isofront::{
    Cell, Drawing, InkRule, Map, Neighbours, Output, Palette, Pixel, Slope, Terrain, Unit,
    Viewpoint, WalkRules,
};
use serde_json::json;

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::choice;
use crate::options::look::save_field;
use crate::options::numbers;
use crate::options::place::{Chart, Place};
use crate::report::{Report, Stage, Status, pair, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront terrain assets/hills.asc --from 8,110 --to 190,14 --max-slope 8% --neighbours 32
  isofront terrain assets/hills.asc --from 8,110 --to 190,14 --view view.png
  isofront terrain assets/hills.asc --world --from 40,80 --to 950,560 --path walk.geojson")]
pub struct Args {
    /// GeoTIFF, ESRI ASCII, .npy, CSV or a grey picture
    #[arg(value_name = "HEIGHTS")]
    input: PathBuf,
    /// The start: 120,45 or 50%,0%
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    from: Place,
    /// The end
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    to: Place,
    /// Points are in the map's own coordinates
    #[arg(long, help_heading = "Route")]
    world: bool,
    /// Every step must be less steep than this: degrees, or a grade such as 10%
    #[arg(long, value_name = "SLOPE", allow_negative_numbers = true, help_heading = "Route")]
    max_slope: Option<Slope>,
    /// The same, for climbing only
    #[arg(long, value_name = "SLOPE", allow_negative_numbers = true, help_heading = "Route")]
    max_uphill: Option<Slope>,
    /// The same, for descending only
    #[arg(long, value_name = "SLOPE", allow_negative_numbers = true, help_heading = "Route")]
    max_downhill: Option<Slope>,
    /// More give straighter routes and gentler zigzags
    #[arg(
        long,
        alias = "neighbors",
        value_name = "N",
        default_value = "8",
        help_heading = "Route"
    )]
    #[arg(value_parser = choice(&[("8", Neighbours::Eight), ("16", Neighbours::Sixteen), ("32", Neighbours::ThirtyTwo)]))]
    neighbours: Neighbours,
    /// The size of a cell, in the unit of the heights [default: the file's, or 1]
    #[arg(long, value_name = "DX[,DY]", value_parser = numbers::cell, allow_negative_numbers = true, help_heading = "Reading the heights")]
    cell: Option<Cell>,
    /// Multiply the stored samples by this; a picture needs it
    #[arg(long, value_name = "K", value_parser = numbers::positive, allow_negative_numbers = true, help_heading = "Reading the heights")]
    z_scale: Option<f64>,
    /// A picture or 0/1 matrix whose ink is blocked
    #[arg(long, value_name = "FILE", help_heading = "Reading the heights")]
    walls: Option<PathBuf>,
    /// A name such as viridis or magma, or colours such as gold,red,navy
    #[arg(long, value_name = "NAME|COLOURS", help_heading = "Drawing")]
    palette: Option<Palette>,
    /// The compass bearing that --view looks from, and the degrees above the horizon [default: 205,35]
    #[arg(long, value_name = "BEARING,UP", value_parser = viewpoint, allow_hyphen_values = true, requires = "view", help_heading = "Drawing")]
    view_from: Option<Viewpoint>,
    /// Multiply the heights in --view [default: enough to show the shape]
    #[arg(long, value_name = "K", value_parser = numbers::positive, requires = "view", help_heading = "Drawing")]
    exaggerate: Option<f64>,
    #[command(flatten)]
    picture: PictureFile,
    /// A picture of the surface in three dimensions
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    /// A plot of height along the route
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// The route with its heights: .csv or .geojson
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// The distances: .tif, .npy, .csv or 16-bit .png
    #[arg(long, value_name = "FILE")]
    field: Option<PathBuf>,
}

fn viewpoint(text: &str) -> Result<Viewpoint, String> {
    numbers::two(text)
        .and_then(|(bearing, up)| Viewpoint::new(bearing, up).map_err(|error| error.to_string()))
}

impl Args {
    fn rules(&self) -> WalkRules {
        let rules = self
            .max_slope
            .into_iter()
            .fold(WalkRules::default().neighbours(self.neighbours), WalkRules::max_slope);
        let rules = self.max_uphill.into_iter().fold(rules, WalkRules::max_uphill);
        self.max_downhill.into_iter().fold(rules, WalkRules::max_downhill)
    }
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut report = Report::new(&args.input, console.bar());
    let others = [
        (&args.field, Output::Field),
        (&args.path, Output::Path),
        (&args.view, Output::Picture),
        (&args.profile, Output::Picture),
    ];
    let files = Files::new(&args.picture, Some(default_picture(&args.input, "terrain")), &others)?;
    files.protect([&args.input].into_iter().chain(&args.walls))?;
    let mut terrain =
        Terrain::open_with(&args.input, args.z_scale, args.cell)?.progress(report.bar.callback());
    if let Some(path) = &args.walls {
        let map = Map::open(path)?;
        files.protect(map.companion())?;
        let ink = map
            .walls()
            .cloned()
            .unwrap_or_else(|| Drawing::of(map.picture(), InkRule::default()).ink().clone());
        terrain = terrain.walls(ink).with_context(|| path.display().to_string())?;
    }

    report.begin(Stage::Classify);
    let (place, cell) = (terrain.georeference(), terrain.cell());
    let locate = |point| {
        Ok(terrain.require_ground(Chart::new(terrain.size(), place, args.world)?.pixel(point)?)?)
    };
    let [from, to] = [args.from, args.to].map(|point| -> Result<Pixel> {
        locate(point)
            .map_err(|error: anyhow::Error| error.context(args.input.display().to_string()))
    });
    let (from, to) = (from?, to?);
    let stated = place.map_or(Unit::Unknown, |place| place.unit());
    let unit = if stated == Unit::Unknown { "units" } else { "m" };
    report.set_grid(terrain.size(), Some(isofront::Method::Dijkstra), unit);
    report.set("cell", json!([cell.dx, cell.dy]));
    report.set("from", pair(from));
    report.set("to", pair(to));

    report.begin(Stage::Solve);
    let walks = terrain.walks_from(from, args.rules())?;

    report.begin(Stage::Trace);
    let walk = walks.to(to);
    report.set("reachable", walk.is_some());
    if let Some(walk) = &walk {
        let (length, ascent, descent, steepest) =
            (walk.length(), walk.ascent(), walk.descent(), walk.steepest());
        for (key, value) in [
            ("distance", length),
            ("length", length),
            ("ascent", ascent),
            ("descent", descent),
            ("steepest", steepest.to_degrees()),
        ] {
            report.set(key, value);
        }
        report.lead(format!("from {from} to {to}: {} {unit}", short(length)));
        let (degrees, percent) = (steepest.to_degrees(), 100.0 * steepest.to_grade());
        report.say(format!(
            "up {} {unit}, down {} {unit}, steepest step {degrees:.1}° ({percent:.1}%)",
            short(ascent),
            short(descent)
        ));
    } else {
        report.lead(format!("from {from} to {to}: no route"));
        let least = terrain.least_slope(from, to, args.rules())?;
        report.set("least_slope", least.map(Slope::to_degrees));
        report.fail(Status::NoRoute, why_not(least));
    }
    report.say(format!(
        "cells are {} by {} {unit}{}",
        short(cell.dx),
        short(cell.dy),
        if stated == Unit::Degrees && args.cell.is_none() {
            ", converted from degrees"
        } else {
            ""
        }
    ));

    report.begin(Stage::Write);
    let palette = args.palette.clone().unwrap_or_default();
    let viewpoint = args
        .exaggerate
        .into_iter()
        .try_fold(args.view_from.unwrap_or_default(), Viewpoint::exaggerated)?;
    report.save(&files.picture, |file| walks.relief(walk.as_ref(), &palette, unit).save(file))?;
    report.save(&args.view, |file| walks.view(walk.as_ref(), &palette, viewpoint).save(file))?;
    save_field(walks.field(), &args.field, place, None, &mut report)?;
    if let Some(walk) = &walk {
        report.save(&args.profile, |file| walk.profile_figure(unit).save(file))?;
        report.save(&args.path, |file| walk.save(file, place))?;
    }
    Ok(console.report(&report.finished()))
}

fn why_not(least: Option<Slope>) -> String {
    // Rounded up, so that either figure can be given back as the limit.
    let above = |value: f64| ((value * 100.0).floor() + 1.0) / 100.0;
    least.map_or("there is no route at any slope: walls or missing data lie between the ends".into(), |least| {
        let (degrees, percent) = (above(least.to_degrees()), above(100.0 * least.to_grade()));
        format!("there is no route within the slope limit; the least limit that gives one is {degrees}° ({percent}%)")
    })
}
