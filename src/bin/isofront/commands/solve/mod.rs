//! `isofront solve`: the way through a maze, floor plan or map.

mod batch;
mod book;
mod describe;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use isofront::task::{Place, SolveResult, SolveTask, Target};
use isofront::{Canvas, Colour, Difficulty, Inflation, Opened, Output, Style};

use crate::console::{Bar, Console};
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::GroundOptions;
use crate::options::look::{Look, save_field};
use crate::options::numbers;
use crate::options::points::Points;
use crate::report::{Report, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront solve assets/maze.png
  isofront solve assets/circle.png --style key -o key.pdf
  isofront solve assets/office.yaml --world --from -4,-2 --to 8,5 --radius 0.3
  isofront solve assets/maze.png assets/circle.png --out-dir solved")]
pub struct Args {
    /// Pictures, SVG, PDF, ROS or MovingAI maps, 0/1 matrices, volumes, or folders; - is standard input
    #[arg(value_name = "PICTURE", required_unless_present_any = ["speed", "cost"])]
    inputs: Vec<PathBuf>,
    /// The start: 120,45 or 50%,0%, a colour, a side such as top, or a letter [default: found]
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    from: Option<Place>,
    /// The end; give several to share one march
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Route")]
    to: Vec<Place>,
    #[command(flatten, next_help_heading = "Route")]
    points: Points,
    /// Keep to the middle of corridors
    #[arg(long, alias = "centered", help_heading = "Route")]
    centred: bool,
    /// Prefer to keep this far from walls, as Nav2 does; FALL is its cost_scaling_factor
    #[arg(long, value_name = "R[,FALL]", value_parser = numbers::inflation, conflicts_with = "centred", help_heading = "Route")]
    inflation: Option<Inflation>,
    /// Make the path of points this far apart, with headings and rounded corners
    #[arg(long, value_name = "D", value_parser = numbers::positive, help_heading = "Route")]
    spacing: Option<f64>,
    /// Count the route's cells, turns and junctions, and the maze's dead ends and loops
    #[arg(long, help_heading = "Route")]
    difficulty: bool,
    #[command(flatten)]
    ground: GroundOptions,
    #[command(flatten)]
    look: Look,
    /// The path's width in pixels [default: to suit the corridors]
    #[arg(long, value_name = "W", value_parser = numbers::positive)]
    path_width: Option<f64>,
    /// The path's colour
    #[arg(long, alias = "path-color", value_name = "COLOUR")]
    path_colour: Option<Colour>,
    /// Draw the path in dashes of this length, with gaps of that, in pixels
    #[arg(long, value_name = "DASH[,GAP]", value_parser = numbers::dashes)]
    dashes: Option<(f64, f64)>,
    #[command(flatten)]
    picture: PictureFile,
    /// The difficulty of every maze, as one table: .csv
    #[arg(long, value_name = "FILE")]
    figures: Option<PathBuf>,
    /// The path: .csv, .geojson or .gpx
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// A picture of what was seen: walls, outline, possible ends and the evidence
    #[arg(long, value_name = "FILE")]
    explain: Option<PathBuf>,
    /// A folder for the pictures of several inputs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "no_picture"])]
    out_dir: Option<PathBuf>,
}

/// Each maze's file, its page and place, and its difficulty.
type Rows = Mutex<Vec<(String, [usize; 2], Difficulty)>>;

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let rows = Rows::default();
    let status = solve_all(args, console, &rows)?;
    if let Some(file) = &args.figures {
        let mut rows = rows.into_inner().unwrap_or_else(PoisonError::into_inner);
        rows.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        Difficulty::save_all(&rows, file)?;
    }
    Ok(status)
}

fn solve_all(args: &Args, console: &Console, rows: &Rows) -> Result<Status> {
    let others = [
        (&args.look.field, Output::Field),
        (&args.look.isolines, Output::Isolines),
        (&args.path, Output::Path),
        (&args.explain, Output::Picture),
        (&args.figures, Output::Figures),
    ];
    ensure!(
        !args.inputs.is_empty()
            || args.from.is_some() && !args.to.is_empty() && args.out_dir.is_none(),
        "with no picture, give --from and --to, and no --out-dir"
    );
    if let ([] | [_], None) = (&args.inputs[..], &args.out_dir)
        && !args.inputs.iter().any(|input| input.is_dir())
    {
        let input = args
            .inputs
            .first()
            .map(PathBuf::as_path)
            .or(args.ground.raster())
            .context("give a picture")?;
        let files = |is_book: bool| {
            let default =
                default_picture(input, "solve").with_extension(if is_book { "pdf" } else { "png" });
            Files::new(&args.picture, Some(default), &others)
        };
        return Ok(console.report(&solve(args, input, files, console.bar(), rows)?));
    }
    let inputs = batch::inputs(&args.inputs)?;
    let names_a_file =
        args.picture.output.is_some() || others[..4].iter().any(|(path, _)| path.is_some());
    ensure!(
        inputs.len() == 1 || !names_a_file,
        "several inputs cannot share -o, --field, --isolines, --path or --explain; use --out-dir"
    );
    Files::new(&PictureFile::default(), None, &others)?.protect(&inputs)?;
    let (folder, format) =
        (args.out_dir.as_deref().unwrap_or(Path::new("")), args.picture.format.as_deref());
    batch::run(&inputs, folder, format.unwrap_or("png"), console, |input, output| {
        let output = args.picture.output.clone().or((!args.picture.no_picture).then_some(output));
        let picture = PictureFile { output, format: None, ..args.picture };
        solve(args, input, |_| Files::new(&picture, None, &others), Bar::hidden(), rows)
    })
}

impl Args {
    fn task(&self, files: &Files, report: &Report) -> Result<SolveTask> {
        let (mut task, is_key) = (SolveTask::default(), self.look.style == Some(Style::Key));
        (task.from, task.to) = (self.from, self.to.clone());
        (task.centred, task.either_way) = (self.centred || is_key, is_key && self.path.is_none());
        task.difficulty = self.difficulty || self.figures.is_some();
        (task.inflation, task.spacing) = (self.inflation, self.spacing);
        task.stop_early = (is_key || files.picture.is_none())
            && self.look.field.is_none()
            && self.look.isolines.is_none();
        task.explain = self.explain.is_some();
        task.ground = self.ground.ground(&self.points)?;
        task.ground.progress = report.progress();
        Ok(task)
    }

    fn canvas<'a>(&self, result: &'a SolveResult) -> Canvas<'a> {
        let mut canvas = self.look.dress(result.canvas(), result.quantity);
        if let Some(width) = self.path_width {
            canvas = canvas.path_width(width);
        }
        if let Some(colour) = self.path_colour {
            canvas = canvas.path_colour(colour);
        }
        self.dashes.map_or(canvas.clone(), |(dash, gap)| canvas.dashes(dash, gap))
    }
}

fn note_difficulty(rows: &Rows, input: &Path, page: usize, result: &SolveResult) {
    let targets = result.trips.iter().flat_map(|trips| &trips.targets).zip(1..);
    let row = |(target, place): (&Target, usize)| {
        Some((input.display().to_string(), [page, place], target.difficulty?))
    };
    rows.lock().unwrap_or_else(PoisonError::into_inner).extend(targets.filter_map(row));
}

fn solve(
    args: &Args,
    input: &Path,
    files: impl Fn(bool) -> Result<Files>,
    bar: Bar,
    rows: &Rows,
) -> Result<Report> {
    let mut report = Report::new(input, bar);
    let opened = match args.ground.page {
        _ if args.inputs.is_empty() => None,
        Some(_) => Some(Opened::Map(args.ground.open(input)?.into())),
        None => Some(Opened::open(input, args.ground.unknown)?),
    };
    let files = files(matches!(opened, Some(Opened::Book(_))))?;
    args.look.check(files.picture.as_deref())?;
    let task = args.task(&files, &report)?;
    files.protect([input])?;
    task.ground.speeds.iter().try_for_each(|speeds| files.protect_map(speeds.map()))?;
    let map = match opened {
        Some(Opened::Book(book)) => {
            book::solve(args, &task, (input, &book), &files, rows, &mut report)?;
            return Ok(report.finished());
        }
        Some(Opened::Map(map)) => task.ground.map(Some(*map))?,
        None => task.ground.map(None)?,
    };
    files.protect_map(&map)?;
    files.check_place(&map, &mut report)?;

    let result = report.run(|| task.run(&map), |result| result.timings)?;

    describe::describe(&result, &task, input, &mut report);
    note_difficulty(rows, input, args.ground.page.unwrap_or(1), &result);
    if let Some(sighting) = &result.sighting {
        report.save(&args.explain, |file| sighting.figure().save(file))?;
    }
    report.save(&files.picture, |file| args.canvas(&result).save(file))?;
    if let Ok(trips) = &result.trips {
        let (file, place) = (&args.look.field, map.georeference());
        save_field(&trips.field, file, place, args.look.texture(), &mut report)?;
        report
            .save(&args.look.isolines, |file| result.save_isolines(file, args.look.interval()))?;
        if trips.targets.iter().any(|target| target.path.is_some()) {
            report.save(&args.path, |file| result.save_paths(file))?;
        }
    }
    Ok(report.finished())
}
