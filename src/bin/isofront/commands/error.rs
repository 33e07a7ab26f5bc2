//! `isofront error`: each method's error against the true distance.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isofront::task::{ErrorTask, Findings, Place};
use isofront::{Convergence, Map, Measurement, Method, Output, Study};
use serde_json::{Value, json};

use super::field::describe_sources;
use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::{InkOptions, method};
use crate::report::{Report, Status, pair};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront error --method fmm
  isofront error assets/shapes.png --from 40,40 --method fmm,fmm2
  isofront error --convergence --size 201 -o orders.png --figures orders.csv")]
pub struct Args {
    /// Measure round the walls of a picture, or from its shapes [default: an empty square]
    #[arg(value_name = "PICTURE")]
    input: Option<PathBuf>,
    /// A source: 120,45 or 50%,0%, or a colour [default: the middle of the empty square]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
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
    isofront::Size::new(args.size, args.size).context("--size")?;
    let mut report = Report::new(args.input.as_deref().unwrap_or(Path::new("")), console.bar());
    let mut task = ErrorTask::default();
    (task.from, task.side, task.convergence) = (args.from.clone(), args.size, args.convergence);
    task.ground = args.ink.ground();
    task.ground.progress = report.progress();
    if !args.method.is_empty() {
        task.methods = args.method.clone();
    } else if args.field.is_some() {
        task.methods.truncate(1);
    }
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
        &[(&args.field, Output::Field), (&args.figures, Output::Figures)],
    )?;
    let map = args.input.as_ref().map(Map::open).transpose()?;
    map.iter().try_for_each(|map| files.protect_map(map))?;

    let result = report.run(|| task.run(map.as_ref()), |result| result.timings)?;

    report.set_grid(result.size, None, "px");
    let truth = if map.is_some() { "the exact distance" } else { "Pythagoras" };
    report.say(format!("errors in pixels on {}, against {truth}", result.size));
    if let Some(sources) = &result.sources {
        describe_sources(sources, |pixel| vec![pixel.x, pixel.y], &mut report);
    }
    match &result.findings {
        Findings::Convergence(found) => {
            describe_convergence(found, &mut report);
            report.save(&files.picture, |file| found.figure().save(file))?;
            report.save(&args.figures, |file| found.save(file))?;
        }
        Findings::Study(study) => {
            describe_study(study, &mut report);
            report.save(&files.picture, |file| study.figure().save(file))?;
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
        let grids = series.errors.iter().map(|(width, [max, mean, rms])| {
json!({ "width": width, "max": max, "mean": mean, "rms": rms })
});
        all.insert(
            series.method.to_string(),
            json!({ "order": series.order(), "grids": grids.collect::<Value>() }),
        );
    }
    report.set("convergence", all);
}
