//! `isofront error`: each method's error against the true distance.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isofront::{Convergence, Map, Method, Output, Problem, Size, Study};
use serde_json::{Value, json};

use super::field::with_sources;
use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::{InkOptions, method};
use crate::options::place::{Chart, Place};
use crate::report::{Report, Stage, Status, pair};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront error --method fmm
  isofront error assets/shapes.png --from 40,40 --method fmm,fmm2
  isofront error --convergence --size 201 -o orders.png --figures orders.csv")]
pub struct Args {
    /// Measure round the walls of a picture, or from its shapes [default: an empty square]
    #[arg(value_name = "PICTURE")]
    input: Option<PathBuf>,
    /// A source in the picture: 120,45 or 50%,0%, or a colour
    #[arg(long, value_name = "P", requires = "input", allow_hyphen_values = true)]
    from: Vec<Place>,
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
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut report = Report::new(args.input.as_deref().unwrap_or(Path::new("")), console.bar());
    let methods = match (&args.method[..], &args.field) {
        ([], None) => &[Method::Fmm, Method::Fmm2, Method::Dijkstra],
        ([], Some(_)) => &[Method::Fmm][..],
        (given, _) => given,
    };
    ensure!(
        args.field.is_none() || methods.len() == 1,
        "--field holds the error of one method, and --method names {}",
        methods.len()
    );
    let default =
        args.input.as_ref().map_or("error.png".into(), |input| default_picture(input, "error"));
    let files = Files::new(
        &args.picture,
        Some(default),
        &[(&args.field, Output::Field), (&args.figures, Output::Figures)],
    )?;
    let problem =
        args.input.as_ref().map(|input| read(args, input, &files, &mut report)).transpose()?;
    let size = problem.as_ref().map_or_else(
        || Size::new(args.size, args.size).context("--size"),
        |problem| Ok(problem.size()),
    )?;
    report.set_grid(size, None, "px");
    report.lead(format!(
        "errors in pixels on {size}, against {}",
        if problem.is_some() { "the exact distance" } else { "Pythagoras" }
    ));

    report.begin(Stage::Solve);
    if args.convergence {
        let found = problem.map_or_else(
            || Convergence::of_open_square(args.size, methods),
            |problem| Convergence::of(&problem, methods),
        )?;
        describe_convergence(&found, &mut report);
        report.begin(Stage::Write);
        report.save(&files.picture, |file| found.figure().save(file))?;
        report.save(&args.figures, |file| found.save(file))?;
    } else {
        let study = problem.map_or_else(
            || Study::of_open_square(args.size, methods),
            |problem| Study::of(&problem, methods),
        )?;
        describe_study(&study, &mut report);
        report.begin(Stage::Write);
        report.save(&files.picture, |file| study.figure().save(file))?;
        report.save(&args.field, |file| study.measurements()[0].save(file))?;
    }
    Ok(console.report(&report.finished()))
}

fn read(args: &Args, input: &Path, files: &Files, report: &mut Report) -> Result<Problem> {
    let map = Map::open(input)?;
    files.protect([input].into_iter().chain(map.companion()))?;
    report.begin(Stage::Classify);
    let chart = Chart::new(map.picture().size(), None, false)?;
    let problem = with_sources(&map, &args.ink, &args.from, chart, false, report)
        .with_context(|| input.display().to_string())?;
    Ok(map
        .unknown()
        .into_iter()
        .try_fold(problem, Problem::avoiding)?
        .progress(report.bar.callback()))
}

fn describe_study(study: &Study, report: &mut Report) {
    report
        .say("method     largest      mean       rms  largest %    mean %     worst at        ms");
    let mut errors = serde_json::Map::new();
    for found in study.measurements() {
        let (max, mean, rms, worst) = (found.max, found.mean, found.rms, found.worst.to_string());
        let (max_share, mean_share, ms) =
            (100.0 * found.max_relative, 100.0 * found.mean_relative, 1000.0 * found.seconds);
        report.say(format!("{:8} {max:9.4} {mean:9.4} {rms:9.4} {max_share:10.3} {mean_share:9.3} {worst:>12} {ms:9.1}", found.method));
        let figures = json!({
            "max": max, "mean": mean, "rms": rms, "max_relative": found.max_relative,
            "mean_relative": found.mean_relative, "worst": pair(found.worst), "seconds": found.seconds,
        });
        errors.insert(found.method.to_string(), figures);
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
        let grids = series.errors.iter().map(|(width, [max, mean, rms])| json!({ "width": width, "max": max, "mean": mean, "rms": rms }));
        all.insert(
            series.method.to_string(),
            json!({ "order": series.order(), "grids": grids.collect::<Value>() }),
        );
    }
    report.set("convergence", all);
}
