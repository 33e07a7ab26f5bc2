//! `isofront terrain`: the shortest walk over a surface, within a slope limit.

use std::path::PathBuf;

use anyhow::Result;
use isofront::task::{Place, TerrainResult, TerrainTask};
use isofront::{Cell, Map, Method, Neighbours, Output, Palette, Slope, Unit, Viewpoint, WalkRules};
use serde_json::json;

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::choice;
use crate::options::look::save_field;
use crate::options::numbers;
use crate::report::{Report, Status, pair, short};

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
    #[arg(value_parser = choice(NEIGHBOURS))]
    neighbours: Neighbours,
    /// The size of a cell, in the unit of the heights [default: the file's, or 1]
    #[arg(long, value_name = "DX[,DY]", value_parser = numbers::cell)]
    #[arg(allow_negative_numbers = true, help_heading = "Reading the heights")]
    cell: Option<Cell>,
    /// Multiply the stored samples by this; a picture needs it
    #[arg(long, value_name = "K", value_parser = numbers::positive)]
    #[arg(allow_negative_numbers = true, help_heading = "Reading the heights")]
    z_scale: Option<f64>,
    /// A picture or 0/1 matrix whose ink is blocked
    #[arg(long, value_name = "FILE", help_heading = "Reading the heights")]
    walls: Option<PathBuf>,
    /// A name such as viridis or magma, or colours such as gold,red,navy
    #[arg(long, value_name = "NAME|COLOURS", help_heading = "Drawing")]
    palette: Option<Palette>,
    /// The compass bearing that --view looks from, and the degrees above the horizon [default: 205,35]
    #[arg(long, value_name = "BEARING,UP", value_parser = viewpoint)]
    #[arg(allow_hyphen_values = true, requires = "view", help_heading = "Drawing")]
    view_from: Option<Viewpoint>,
    /// Multiply the heights in --view [default: enough to show the shape]
    #[arg(long, value_name = "K", value_parser = numbers::positive)]
    #[arg(requires = "view", help_heading = "Drawing")]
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

const NEIGHBOURS: &[(&str, Neighbours)] =
    &[("8", Neighbours::Eight), ("16", Neighbours::Sixteen), ("32", Neighbours::ThirtyTwo)];

fn viewpoint(text: &str) -> Result<Viewpoint, String> {
    numbers::two(text)
        .and_then(|(bearing, up)| Viewpoint::new(bearing, up).map_err(|error| error.to_string()))
}

impl Args {
    fn rules(&self) -> WalkRules {
        let mut rules = WalkRules::default().neighbours(self.neighbours);
        for limit in [self.max_slope, self.max_uphill].into_iter().flatten() {
            rules = rules.max_uphill(limit);
        }
        for limit in [self.max_slope, self.max_downhill].into_iter().flatten() {
            rules = rules.max_downhill(limit);
        }
        rules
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
    let mut viewpoint = args.view_from.unwrap_or_default();
    if let Some(factor) = args.exaggerate {
        viewpoint = viewpoint.exaggerated(factor)?;
    }
    let map = Map::open(&args.input)?;
    let mut task = TerrainTask::new(args.from, args.to);
    (task.world, task.rules, task.cell, task.z_scale) =
        (args.world, args.rules(), args.cell, args.z_scale);
    task.walls = args.walls.as_ref().map(Map::open).transpose()?;
    task.stop_early = files.picture.is_none() && args.view.is_none() && args.field.is_none();
    task.progress = report.progress();
    task.walls.iter().chain([&map]).try_for_each(|map| files.protect_map(map))?;

    let result = report.run(|| task.run(map), |result| result.timings)?;

    describe(&result, args.cell.is_some(), &mut report);
    let (palette, place) =
        (args.palette.clone().unwrap_or_default(), result.terrain.georeference());
    report.save(&files.picture, |file| result.relief(&palette).save(file))?;
    report.save(&args.view, |file| result.view(&palette, viewpoint).save(file))?;
    save_field(&result.field, &args.field, place, None, &mut report)?;
    if let Some(walk) = &result.walk {
        report.save(&args.profile, |file| walk.profile_figure(result.unit).save(file))?;
        report.save(&args.path, |file| walk.save(file, place))?;
    }
    Ok(console.report(&report.finished()))
}

fn describe(result: &TerrainResult, was_cell_given: bool, report: &mut Report) {
    let TerrainResult { terrain, from, to, unit, .. } = result;
    let cell = terrain.cell();
    report.set_grid(terrain.size(), Some(Method::Dijkstra), unit);
    report.set("cell", json!([cell.dx, cell.dy]));
    report.set("from", pair(*from));
    report.set("to", pair(*to));
    report.set("reachable", result.walk.is_some());
    if let Some(walk) = &result.walk {
        let (degrees, percent) = (walk.steepest().to_degrees(), 100.0 * walk.steepest().to_grade());
        report.set("distance", walk.length());
        report.set("length", walk.length());
        report.set("ascent", walk.ascent());
        report.set("descent", walk.descent());
        report.set("steepest", degrees);
        let [length, up, down] = [walk.length(), walk.ascent(), walk.descent()].map(short);
        report.say(format!("from {from} to {to}: {length} {unit}"));
        report.say(format!(
            "up {up} {unit}, down {down} {unit}, steepest step {degrees:.1}° ({percent:.1}%)"
        ));
    } else {
        report.say(format!("from {from} to {to}: no route"));
        report.set("least_slope", result.least_slope.map(Slope::to_degrees));
        report.fail(Status::NoRoute, why_not(result.least_slope));
    }
    let is_in_degrees = terrain.georeference().is_some_and(|place| place.unit() == Unit::Degrees);
    let origin = if is_in_degrees && !was_cell_given {
        " in the middle row, converted from degrees"
    } else {
        ""
    };
    report.say(format!("cells are {} by {} {unit}{origin}", short(cell.dx), short(cell.dy)));
}

fn why_not(least: Option<Slope>) -> String {
    // Rounded up, so that either figure can be given back as the limit.
    let above = |value: f64| ((value * 100.0).floor() + 1.0) / 100.0;
    let Some(least) = least else {
        return "there is no route at any slope: walls or missing data lie between the ends".into();
    };
    let (degrees, percent) = (above(least.to_degrees()), above(100.0 * least.to_grade()));
    let limit = format!("the least limit that gives one is {degrees}° ({percent}%)");
    format!("there is no route within the slope limit; {limit}")
}
