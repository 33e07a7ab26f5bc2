//! `isofront solve`: the way through a maze, floor plan or map.

mod batch;
mod trip;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isofront::{Canvas, Clearance, Method, Output, Outside, Pixel};
use serde_json::json;

use self::trip::{Trip, find_trip};
use crate::console::{Bar, Console, explained};
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::Ground;
use crate::options::look::{Look, save_field};
use crate::options::numbers;
use crate::options::place::Place;
use crate::report::{Report, Stage, Status, pair, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront solve assets/maze.png
  isofront solve assets/circle.png --centred --style overlay -o key.svg
  isofront solve assets/office.yaml --world --from -4,-2 --to 8,5 --radius 0.3
  isofront solve assets/maze.png assets/circle.png --out-dir solved")]
pub struct Args {
    /// Pictures, ROS or MovingAI maps, 0/1 matrices, or folders of pictures
    #[arg(required = true, value_name = "PICTURE")]
    inputs: Vec<PathBuf>,
    /// The start: 120,45 or 50%,0% or a colour [default: found in the picture]
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    from: Option<Place>,
    /// The end; give several to share one march
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    to: Vec<Place>,
    /// Points are in the map's own coordinates
    #[arg(long, help_heading = "Route")]
    world: bool,
    /// Keep to the middle of corridors
    #[arg(long, alias = "centered", help_heading = "Route")]
    centred: bool,
    #[command(flatten)]
    ground: Ground,
    #[command(flatten)]
    look: Look,
    /// The path's width in pixels [default: to suit the corridors]
    #[arg(long, value_name = "W", value_parser = numbers::positive)]
    path_width: Option<f64>,
    #[command(flatten)]
    picture: PictureFile,
    /// The path: .csv or .geojson
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// A picture of what was seen: walls, outline and possible ends
    #[arg(long, value_name = "FILE")]
    explain: Option<PathBuf>,
    /// A folder for the pictures of several inputs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "no_picture"])]
    out_dir: Option<PathBuf>,
    /// The format of the pictures in --out-dir
    #[arg(long, default_value = "png", value_parser = ["png", "jpg", "svg", "gif"], requires = "out_dir")]
    format: String,
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let others = [
        (&args.look.field, Output::Field),
        (&args.path, Output::Path),
        (&args.explain, Output::Picture),
    ];
    if let ([input], None) = (&args.inputs[..], &args.out_dir)
        && !input.is_dir()
    {
        let files = Files::new(&args.picture, Some(default_picture(input, "solve")), &others)?;
        return Ok(console.report(&solve(args, input, &files, console.bar())?));
    }
    let inputs = batch::inputs(&args.inputs)?;
    let names_a_file =
        args.picture.output.is_some() || others.iter().any(|(path, _)| path.is_some());
    ensure!(
        inputs.len() == 1 || !names_a_file,
        "several inputs cannot share -o, --field, --path or --explain; use --out-dir"
    );
    let folder = args.out_dir.as_deref().unwrap_or(Path::new(""));
    batch::run(&inputs, folder, &args.format, console, |input, output| {
        let output = args.picture.output.clone().or((!args.picture.no_picture).then_some(output));
        solve(
            args,
            input,
            &Files::new(&PictureFile { output, ..args.picture }, None, &others)?,
            Bar::hidden(),
        )
    })
}

fn solve(args: &Args, input: &Path, files: &Files, bar: Bar) -> Result<Report> {
    let mut report = Report::new(input, bar);
    let (map, speeds) = args.ground.read(input)?;
    files
        .protect([input].into_iter().chain(map.companion()).chain(args.ground.speed.as_deref()))?;
    let unit = args.ground.unit(&map);
    report.set_grid(map.picture().size(), Some(args.ground.method), unit);

    report.begin(Stage::Classify);
    let trip = match find_trip(args, &map, &mut report).with_context(|| input.display().to_string())
    {
        Err(error) if matches!(error.downcast_ref(), Some(isofront::Error::NoMaze(_))) => {
            report.set("reachable", false);
            report.lead("no maze with two ends was found");
            report.fail(Status::NoRoute, explained(&error));
            return Ok(report.finished());
        }
        found => found?,
    };
    let ground = args.ground.measure(trip.ground.clone(), &map, speeds)?;
    let problem = ground.progress(report.bar.callback()).source(trip.start)?;

    report.begin(Stage::Solve);
    let room = args.ground.radius.map(|radius| (Clearance::of(&problem), radius));
    let fitted =
        room.as_ref().map_or(Ok(problem.clone()), |(room, radius)| room.keeping(*radius))?;
    let fits_at_start = fitted.free().get(trip.start);
    let field = if fits_at_start { &fitted } else { &problem }.solve(args.ground.method)?;
    let middles = (args.centred && fits_at_start)
        .then(|| Clearance::of(&fitted).centred()?.solve(Method::Fmm))
        .transpose()?;

    report.begin(Stage::Trace);
    let trace = |&target: &Pixel| {
        middles
            .as_ref()
            .unwrap_or(&field)
            .trace(target)
            .filter(|_| fits_at_start && field.get(target).is_finite())
    };
    let paths: Vec<_> = trip.targets.iter().map(trace).collect();
    let mut canvas =
        args.look.dress(Canvas::new(map.picture()).field(&field), &args.ground.quantity(&map));
    canvas = args.path_width.into_iter().fold(canvas, Canvas::path_width);
    let results: Vec<_> = trip
        .targets
        .iter()
        .zip(&paths)
        .map(|(&to, path)| (to, path.as_ref().map(|path| (field.get(to), path.length()))))
        .collect();
    describe(&mut report, &trip, &results, unit, args.ground.speed.is_some());
    for (&target, path) in trip.targets.iter().zip(&paths) {
        canvas = canvas.path(path.as_ref());
        let stuck = room
            .as_ref()
            .filter(|_| path.is_none())
            .and_then(|(room, radius)| Some((room.narrowest(trip.start, target)?, *radius)));
        if let Some((narrowest, radius)) =
            stuck.filter(|(narrowest, radius)| narrowest.radius < *radius)
        {
            let (largest, at) = (narrowest.radius as f32, narrowest.pixel);
            report.set("largest_radius", narrowest.radius);
            report.set("narrowest", pair(at));
            report.fail(Status::NoRoute, format!("a radius of {radius} does not fit at {at}; the largest that reaches {target} is {largest} {unit}"));
            canvas = canvas.notice(at, radius / field.cell().dx);
        } else if path.is_none() {
            let limit =
                args.ground.max_distance.map_or(String::new(), |limit| format!(" within {limit}"));
            report.fail(
                Status::NoRoute,
                format!("there is no way from {} to {target}{limit}", trip.start),
            );
            canvas = canvas.notice(target, 0.0);
        }
    }

    report.begin(Stage::Write);
    report.save(&files.picture, |file| canvas.save(file))?;
    save_field(&field, &args.look.field, map.georeference(), args.look.range, &mut report)?;
    if paths.iter().any(Option::is_some) {
        let paths: Vec<_> = paths.iter().map(Option::as_ref).collect();
        report
            .save(&args.path, |file| isofront::Path::save_all(&paths, file, map.georeference()))?;
    }
    Ok(report.finished())
}

/// `results` holds each target with the distance and length of its path, if it has one.
fn describe(
    report: &mut Report,
    trip: &Trip,
    results: &[(Pixel, Option<(f64, f64)>)],
    unit: &str,
    is_timed: bool,
) {
    report.set("from", pair(trip.start));
    report.set("to", pair(results[0].0));
    report.set("reachable", results.iter().all(|(_, found)| found.is_some()));
    report.set("distance", results[0].1.map(|(distance, _)| distance));
    report.set("length", results[0].1.map(|(_, length)| length));
    for &(to, found) in results.iter().filter(|_| results.len() > 1) {
        let (distance, length) = found.unzip();
        report.push("targets", json!({ "to": pair(to), "reachable": found.is_some(), "distance": distance, "length": length }));
    }
    for &(to, found) in results.iter().rev() {
        let outcome = found.map_or("no route".into(), |(distance, length)| {
            let measure = if is_timed {
                format!("time {}", short(distance))
            } else {
                format!("distance {} {unit}", short(distance))
            };
            format!("{measure}, path {} {unit} long", short(length))
        });
        report.lead(format!("from {} to {to}: {outcome}", trip.start));
    }
    let is_open = trip.outside == Outside::Open;
    report.set("outside", if is_open { "open" } else { "blocked" });
    report.say(if is_open {
        "the whole picture is in play"
    } else {
        "the ground outside the maze is blocked"
    });
}
