//! `isofront terrain`: the shortest or the quickest walks over a surface, within a slope limit.

use std::path::PathBuf;

use anyhow::Result;
use isofront::task::{Effort, Place, Speeds, TerrainResult, TerrainTask};
use isofront::{
    Cell, Map, Method, Neighbours, Output, Palette, Pixel, Slope, Texture, Unit, Viewpoint,
    WalkRules,
};
use serde_json::json;

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::choice;
use crate::options::look::save_field;
use crate::options::numbers;
use crate::options::points::Points;
use crate::report::{Report, Status, pair, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront terrain assets/hills.asc --from 8,110 --to 190,14 --max-slope 8% --neighbours 32
  isofront terrain assets/hills.asc --from 8,110 --to 190,14 --view view.png
  isofront terrain assets/hills.asc --from 8,110 --hiking --max-slope 30 --isolines reach.geojson")]
pub struct Args {
    /// GeoTIFF, ESRI ASCII, SRTM .hgt, .npy, CSV or a grey picture
    #[arg(value_name = "HEIGHTS")]
    input: PathBuf,
    /// The start: 120,45 or 50%,0%; of several, each cell takes the nearest
    #[arg(
        long,
        required = true,
        value_name = "P",
        allow_hyphen_values = true,
        help_heading = "Route"
    )]
    from: Vec<Place>,
    /// The end [default: none, and the result is the field]
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    to: Option<Place>,
    #[command(flatten, next_help_heading = "Route")]
    points: Points,
    /// Take the least time by Tobler's hiking function; distances are then in seconds
    #[arg(long, help_heading = "Route")]
    hiking: bool,
    /// A factor on each cell's length or hiking time; no data is blocked
    #[arg(long, value_name = "FILE", help_heading = "Route")]
    cost: Option<PathBuf>,
    /// Stop at this distance
    #[arg(long, value_name = "D", value_parser = numbers::not_negative)]
    #[arg(allow_negative_numbers = true, help_heading = "Route")]
    max_distance: Option<f64>,
    /// Put the points of --path this far apart, with headings
    #[arg(long, value_name = "D", value_parser = numbers::positive, requires = "path", help_heading = "Route")]
    spacing: Option<f64>,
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
    /// Draw lines of equal distance, D apart [default: a round interval]
    #[arg(long, value_name = "D", value_parser = numbers::positive, help_heading = "Drawing")]
    contours: Option<Option<f64>>,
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
    #[arg(long, value_name = "FILE", requires = "to")]
    profile: Option<PathBuf>,
    /// The route with its heights: .csv, .geojson or .gpx
    #[arg(long, value_name = "FILE", requires = "to")]
    path: Option<PathBuf>,
    /// The distances: .tif, .npy, .csv or 16-bit .png
    #[arg(long, value_name = "FILE")]
    field: Option<PathBuf>,
    /// The contours alone: .geojson, or .svg for a plotter
    #[arg(long, value_name = "FILE")]
    isolines: Option<PathBuf>,
    /// Each cell's nearest start: .tif, .npy or .png
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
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
        if self.hiking { rules.hiking() } else { rules }
    }
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut report = Report::new(&args.input, console.bar());
    let others = [
        (&args.field, Output::Field),
        (&args.path, Output::Path),
        (&args.isolines, Output::Isolines),
        (&args.labels, Output::Labels),
        (&args.view, Output::Picture),
        (&args.profile, Output::Picture),
    ];
    let files = Files::new(&args.picture, Some(default_picture(&args.input, "terrain")), &others)?;
    let mut viewpoint = args.view_from.unwrap_or_default();
    if let Some(factor) = args.exaggerate {
        viewpoint = viewpoint.exaggerated(factor)?;
    }
    let map = Map::open(&args.input)?;
    let mut task = TerrainTask::default();
    (task.from, task.to, task.coordinates) =
        (args.from.clone(), args.to, args.points.coordinates());
    (task.rules, task.cell, task.z_scale) = (args.rules(), args.cell, args.z_scale);
    (task.max_distance, task.spacing, task.labels) =
        (args.max_distance, args.spacing, args.labels.is_some());
    task.walls = args.walls.as_ref().map(Map::open).transpose()?;
    task.speeds = args.cost.as_ref().map(Speeds::open_costs).transpose()?;
    task.stop_early = [&files.picture, &args.view, &args.field, &args.isolines, &args.labels]
        .iter()
        .all(|file| file.is_none());
    task.progress = report.progress();
    let costs = task.speeds.as_ref().map(Speeds::map);
    task.walls.iter().chain(costs).chain([&map]).try_for_each(|map| files.protect_map(map))?;
    files
        .check_place(costs.filter(|_| map.georeference().is_none()).unwrap_or(&map), &mut report)?;

    let result = report.run(|| task.run(map), |result| result.timings)?;

    describe(&result, args, &mut report);
    let (palette, place) =
        (args.palette.clone().unwrap_or_default(), result.terrain.georeference());
    let interval = || Some(args.contours.flatten().unwrap_or_else(|| result.interval()));
    report.save(&files.picture, |file| {
        result.relief(&palette, args.contours.and_then(|_| interval()))?.save(file)
    })?;
    report.save(&args.view, |file| result.view(&palette, viewpoint).save(file))?;
    let mut texture = Texture::default();
    texture.range = Some(result.field.usual_range());
    save_field(&result.field, &args.field, place, texture, &mut report)?;
    report.save(&args.isolines, |file| result.save_isolines(file, interval()))?;
    report.save(&args.labels, |file| result.save_labels(file))?;
    if let Some(walk) = &result.walk {
        report.save(&args.profile, |file| walk.profile_figure(result.unit).save(file))?;
        report
            .save(&args.path, |file| result.waypoints.as_ref().unwrap_or(walk).save(file, place))?;
    }
    Ok(console.report(&report.finished()))
}

fn describe(result: &TerrainResult, args: &Args, report: &mut Report) {
    let TerrainResult { terrain, unit, .. } = result;
    let cell = terrain.cell();
    report.set_grid(terrain.size(), Some(Method::Dijkstra), unit);
    report.set("cell", json!([cell.dx, cell.dy]));
    if let Some(to) = result.to {
        describe_walk(result, to, args.max_distance, report);
    } else {
        let (least, greatest) = result.field.range();
        let quantity = match result.effort {
            Effort::Length => format!("distance ({unit})"),
            Effort::Cost => "cost".into(),
            Effort::Seconds => "time (s)".into(),
        };
        report.set("from", result.from.iter().copied().map(pair).collect::<Vec<_>>());
        report.set("least", least);
        report.set("greatest", greatest);
        report.say(format!("{quantity} from {} to {}", short(least), short(greatest)));
        if result.field.usual_range().1 < greatest {
            report.remark("a few cells lie far beyond the rest; --max-slope or --max-distance leaves them out");
        }
    }
    let is_in_degrees = terrain.georeference().is_some_and(|place| place.unit() == Unit::Degrees);
    let origin = if is_in_degrees && args.cell.is_none() {
        " in the middle row, converted from degrees"
    } else {
        ""
    };
    report.say(format!("cells are {} by {} {unit}{origin}", short(cell.dx), short(cell.dy)));
}

fn describe_walk(result: &TerrainResult, to: Pixel, limit: Option<f64>, report: &mut Report) {
    let (from, unit) = (
        result.walk.as_ref().map_or(result.from[0], |walk| walk.path().start().pixel()),
        result.unit,
    );
    report.set("from", pair(from));
    report.set("to", pair(to));
    report.set("reachable", result.walk.is_some());
    let Some(walk) = &result.walk else {
        report.say(format!("from {from} to {to}: no route"));
        report.set("least_slope", result.least_slope.map(Slope::to_degrees));
        let cause = limit.map_or_else(
            || why_not(result.least_slope),
            |limit| format!("there is no route within {limit}"),
        );
        return report.fail(Status::NoRoute, cause);
    };
    let (degrees, percent) = (walk.steepest().to_degrees(), 100.0 * walk.steepest().to_grade());
    report.set("distance", result.field.get(to));
    report.set("length", walk.length());
    report.set("ascent", walk.ascent());
    report.set("descent", walk.descent());
    report.set("steepest", degrees);
    let [length, up, down] = [walk.length(), walk.ascent(), walk.descent()].map(short);
    let effort = match (walk.time().map(short), walk.time_in_words()) {
        (_, Some(words)) => format!(" in {words}"),
        (Some(cost), None) => format!(" at a cost of {cost}"),
        (None, _) => String::new(),
    };
    report.say(format!("from {from} to {to}: {length} {unit}{effort}"));
    report.say(format!(
        "up {up} {unit}, down {down} {unit}, steepest step {degrees:.1}° ({percent:.1}%)"
    ));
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
