//! `isofront error`: each method's error against the true distance.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isofront::task::{ErrorTask, Findings, Place, Speeds};
use isofront::{Case, Cell, Convergence, Map, Measurement, Method, Output, Study};
use serde_json::{Value, json};

use super::field::describe_sources;
use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::{InkOptions, choice, method};
use crate::options::numbers;
use crate::options::points::Points;
use crate::report::{Report, Status, pair};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront error --method fmm
  isofront error assets/shapes.png --from 40,40 --method fmm,fmm2
  isofront error --case gradient --convergence --size 201 -o orders.png --figures orders.csv")]
pub struct Args {
    /// Measure round the walls of a picture, or from its shapes [default: an empty square]
    #[arg(value_name = "PICTURE")]
    input: Option<PathBuf>,
    /// A source: 120,45 or 50%,0%, or a colour [default: the middle of the empty square]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    from: Vec<Place>,
    #[command(flatten)]
    points: Points,
    /// A square whose true field has a closed form
    #[arg(long, default_value = "point", value_parser = choice(CASES), conflicts_with_all = ["input", "from", "reference", "speed"])]
    case: Case,
    /// A speed for each pixel, as for `field`
    #[arg(long, value_name = "FILE")]
    speed: Option<PathBuf>,
    /// The true field: .npy, .tif or .csv; with no --from, the sources are where it is 0
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    reference: Option<PathBuf>,
    /// The size of a pixel in the reference's unit
    #[arg(long, value_name = "DX[,DY]", value_parser = numbers::cell)]
    cell: Option<Cell>,
    /// The side of the empty square
    #[arg(long, value_name = "N", default_value_t = 501, conflicts_with = "input")]
    size: usize,
    /// The methods, with commas between [default: fmm,fmm2,dijkstra; with --field, fmm]
    #[arg(long, value_delimiter = ',', value_parser = method())]
    method: Vec<Method>,
    /// Repeat on finer and finer grids, and plot each method's order
    #[arg(long, conflicts_with = "field")]
    convergence: bool,
    #[command(flatten)]
    ink: InkOptions,
    #[command(flatten)]
    picture: PictureFile,
    /// The signed error of one method: .npy, .tif, .csv or .png
    #[arg(long, value_name = "FILE")]
    field: Option<PathBuf>,
    /// The figures of --convergence: .csv
    #[arg(long, value_name = "FILE", requires = "convergence")]
    figures: Option<PathBuf>,
    /// A plot of error against time, on the grids of --convergence
    #[arg(long, value_name = "FILE", conflicts_with = "field")]
    times: Option<PathBuf>,
}

const CASES: &[(&str, Case)] = &[
    ("point", Case::Point),
    ("circle", Case::Circle),
    ("gradient", Case::Gradient),
    ("shadow", Case::Shadow),
];

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    isofront::Size::new(args.size, args.size).context("--size")?;
    let mut report = Report::new(args.input.as_deref().unwrap_or(Path::new("")), console.bar());
    let mut task = ErrorTask::default();
    (task.from, task.side, task.case) = (args.from.clone(), args.size, args.case);
    task.convergence = args.convergence || args.times.is_some();
    task.ground = args.ink.ground();
    (task.ground.coordinates, task.ground.cell) = (args.points.coordinates(), args.cell);
    task.ground.progress = report.progress();
    if !args.method.is_empty() {
        task.methods = args.method.clone();
    } else if args.field.is_some() {
        task.methods.truncate(1);
    }
    ensure!(args.cell.is_none() || args.reference.is_some(), "--cell is for a --reference");
    let count = task.methods.len();
    ensure!(
        args.field.is_none() || count == 1,
        "--field holds the error of one method, and --method names {count}"
    );
    let default =
        args.input.as_ref().map_or("error.png".into(), |input| default_picture(input, "error"));
    let files = Files::new(
        &args.picture,
        Some(default),
        &[
            (&args.field, Output::Field),
            (&args.figures, Output::Figures),
            (&args.times, Output::Picture),
        ],
    )?;
    let map = args.input.as_ref().map(Map::open).transpose()?;
    task.reference = args.reference.as_ref().map(Map::open).transpose()?;
    task.ground.speeds = args.speed.as_ref().map(Speeds::open).transpose()?;
    let speeds = task.ground.speeds.as_ref().map(Speeds::map);
    map.iter().chain(&task.reference).chain(speeds).try_for_each(|map| files.protect_map(map))?;

    let result = report.run(|| task.run(map.as_ref()), |result| result.timings)?;

    report.set_grid(result.size, None, "px");
    let (unit, truth) = match args.case {
        _ if args.reference.is_some() => ("", "the reference"),
        _ if map.is_some() => (" in pixels", "the exact distance"),
        Case::Point => (" in pixels", "Pythagoras"),
        Case::Gradient => (" in time", "the closed form"),
        _ => (" in pixels", "the closed form"),
    };
    report.say(format!("errors{unit} on {}, against {truth}", result.size));
    report.save(&files.picture, |file| result.save_picture(file))?;
    if let Some(sources) = &result.sources {
        describe_sources(sources, |pixel| vec![pixel.x, pixel.y], &mut report);
    }
    match &result.findings {
        Findings::Convergence(found) => {
            describe_convergence(found, &mut report);
            report.save(&args.times, |file| found.cost_figure().save(file))?;
            report.save(&args.figures, |file| found.save(file))?;
        }
        Findings::Study(study) => {
            describe_study(study, &mut report);
            report.save(&args.field, |file| study.measurements()[0].save(file))?;
        }
    }
    Ok(console.report(&report.finished()))
}

fn describe_study(study: &Study, report: &mut Report) {
    report
        .say("method     largest      mean       rms  largest %    mean %     worst at        ms");
    let mut errors = serde_json::Map::new();
    for found in study.measurements() {
        let Measurement { method, max, mean, rms, max_relative, mean_relative, seconds, .. } =
            found;
        let absolute = format!("{max:9.4} {mean:9.4} {rms:9.4}");
        let relative = format!("{:10.3} {:9.3}", 100.0 * max_relative, 100.0 * mean_relative);
        let (worst, ms) = (found.worst.to_string(), 1000.0 * seconds);
        report.say(format!("{method:8} {absolute} {relative} {worst:>12} {ms:9.1}"));
        let figures = json!({
            "max": max, "mean": mean, "rms": rms, "max_relative": max_relative,
            "mean_relative": mean_relative, "worst": pair(found.worst), "seconds": seconds,
        });
        errors.insert(method.to_string(), figures);
    }
    report.set("errors", errors);
}

fn describe_convergence(found: &Convergence, report: &mut Report) {
    let widths: String =
        found.series()[0].errors.iter().map(|(width, _)| format!("{width:>11}")).collect();
    report.say(format!("mean error at width {widths}   order"));
    let mut all = serde_json::Map::new();
    for series in found.series() {
        let means: String =
            series.errors.iter().map(|(_, [_, mean, _])| format!("{mean:11.3e}")).collect();
        report.say(format!(
            "{:19} {means} {:>7}",
            series.method,
            series.order().map_or("exact".into(), |order| format!("{order:.2}"))
        ));
        let grids = series.errors.iter().zip(&series.seconds).map(|((width, [max, mean, rms]), seconds)| {
            json!({ "width": width, "max": max, "mean": mean, "rms": rms, "seconds": seconds })
        });
        all.insert(
            series.method.to_string(),
            json!({ "order": series.order(), "grids": grids.collect::<Value>() }),
        );
    }
    report.set("convergence", all);
}
