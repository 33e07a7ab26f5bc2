//! `isofront solve`: the way through a maze, floor plan or map.

mod batch;
mod describe;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isofront::Output;
use isofront::task::{Place, SolveTask};

use crate::console::{Bar, Console};
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::GroundOptions;
use crate::options::look::{Look, save_field};
use crate::options::numbers;
use crate::report::{Report, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront solve assets/maze.png
  isofront solve assets/circle.png --centred --style overlay -o key.svg
  isofront solve assets/office.yaml --world --from -4,-2 --to 8,5 --radius 0.3
  isofront solve assets/maze.png assets/circle.png --out-dir solved")]
pub struct Args {
    /// Pictures, ROS or MovingAI maps, 0/1 matrices, volumes, or folders of pictures
    #[arg(required = true, value_name = "PICTURE")]
    inputs: Vec<PathBuf>,
    /// The start: 120,45 or 50%,0%, a colour, a side such as top, or a letter [default: found]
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
    ground: GroundOptions,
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
    /// A picture of what was seen: walls, outline, possible ends and the evidence
    #[arg(long, value_name = "FILE")]
    explain: Option<PathBuf>,
    /// A folder for the pictures of several inputs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "no_picture"])]
    out_dir: Option<PathBuf>,
    /// The format of the pictures in --out-dir
    #[arg(long, default_value = "png", requires = "out_dir")]
    #[arg(value_parser = ["png", "jpg", "svg", "gif"])]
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
    let map = args.ground.open(input)?;
    files.protect_map(&map)?;
    files.protect(&args.ground.speed)?;
    let mut task = SolveTask::default();
    (task.from, task.to, task.centred) = (args.from, args.to.clone(), args.centred);
    task.stop_early = files.picture.is_none() && args.look.field.is_none();
    task.explain = args.explain.is_some();
    task.ground = args.ground.ground(args.world)?;
    task.ground.progress = report.progress();

    let result = report.run(|| task.run(&map), |result| result.timings)?;

    describe::describe(&result, &task, input, &mut report);
    if let Some(sighting) = &result.sighting {
        report.save(&args.explain, |file| sighting.figure().save(file))?;
    }
    let mut canvas = args.look.dress(result.canvas(), result.quantity);
    if let Some(width) = args.path_width {
        canvas = canvas.path_width(width);
    }
    report.save(&files.picture, |file| canvas.save(file))?;
    if let Ok(trips) = &result.trips {
        let (file, place) = (&args.look.field, map.georeference());
        save_field(&trips.field, file, place, args.look.range, &mut report)?;
        if trips.targets.iter().any(|target| target.path.is_some()) {
            report.save(&args.path, |file| result.save_paths(file))?;
        }
    }
    Ok(report.finished())
}
