//! `isofront field`: a distance field, as a picture or as data.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isofront::task::{FieldTask, Place, SourceKind, Sources, Speeds};
use isofront::{Map, Output, Pixel};

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::{GroundOptions, choice};
use crate::options::look::{Look, is_png, save_field};
use crate::options::points::Points;
use crate::report::{Report, Status, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront field assets/shapes.png --contours --legend
  isofront field assets/shapes.png --signed --range -40,40 --width 128 --depth 8 --field texture.png
  isofront field assets/office.yaml --from 60,60 --from 340,240 --labels rooms.png")]
pub struct Args {
    /// A picture, a ROS or MovingAI map, a 0/1 matrix, or a volume; - is standard input
    #[arg(value_name = "PICTURE", required_unless_present_any = ["speed", "cost"])]
    input: Option<PathBuf>,
    /// A source: 120,45 or 50%,0% or 5,4,3, a colour, or `ink` [default: coloured markers, or else the ink]
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Sources")]
    from: Vec<Place>,
    /// A picture whose ink is the source
    #[arg(long, value_name = "PICTURE", help_heading = "Sources")]
    sources: Option<PathBuf>,
    /// Measure from the ink's edge, or the zero contour of an array, negative inside
    #[arg(long, help_heading = "Sources")]
    #[arg(conflicts_with_all = ["from", "sources", "labels", "radius", "outside"])]
    signed: bool,
    #[command(flatten, next_help_heading = "Sources")]
    points: Points,
    #[command(flatten)]
    ground: GroundOptions,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    picture: PictureFile,
    /// The bits of a PNG --field [default: 16]
    #[arg(long, value_name = "BITS", value_parser = choice(&[("8", 8u8), ("16", 16)]))]
    depth: Option<u8>,
    /// How the inside, or the source, looks in a PNG --field [default: dark]
    #[arg(long, value_parser = choice(&[("dark", false), ("bright", true)]))]
    inside: Option<bool>,
    /// Each pixel's nearest source: .npy, .png or .tif
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Each pixel's unit step towards its source: .npy or .png
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let input = args.input.as_deref().or(args.ground.raster()).context("give a picture")?;
    let mut report = Report::new(input, console.bar());
    let others = [
        (&args.look.field, Output::Field),
        (&args.look.isolines, Output::Isolines),
        (&args.labels, Output::Labels),
        (&args.flow, Output::Layer),
    ];
    let files = Files::new(&args.picture, Some(default_picture(input, "field")), &others)?;
    ensure!(
        args.depth.is_none() && args.inside.is_none()
            || args.look.field.as_deref().is_some_and(is_png),
        "--depth and --inside are for a PNG --field"
    );
    args.look.check(files.picture.as_deref())?;
    let map = args.input.as_ref().map(|input| args.ground.open(input)).transpose()?;
    let mut task = FieldTask::default();
    (task.from, task.signed) = (args.from.clone(), args.signed);
    (task.labels, task.flow) = (args.labels.is_some(), args.flow.is_some());
    task.sources = args.sources.as_ref().map(Map::open).transpose()?;
    task.ground = args.ground.ground(&args.points)?;
    task.ground.progress = report.progress();
    let map = task.ground.map(map)?;
    let speeds = task.ground.speeds.as_ref().map(Speeds::map);
    task.sources.iter().chain(speeds).chain([&map]).try_for_each(|map| files.protect_map(map))?;
    files.check_place(&map, &mut report)?;

    let result = report.run(|| task.run(&map), |result| result.timings)?;

    let ((least, greatest), quantity) = (result.field.range(), result.quantity);
    report.set_map(&map, args.ground.method, quantity.unit);
    report.say(format!("{quantity} from {} to {}", short(least), short(greatest)));
    describe_sources(&result.sources, |pixel| map.point(pixel), &mut report);
    report.set("least", least);
    report.set("greatest", greatest);
    report.remark_on(&map);
    report.save(&files.picture, |file| args.look.dress(result.canvas(), quantity).save(file))?;
    let mut texture = args.look.texture();
    (texture.is_shallow, texture.is_inverted) = (args.depth == Some(8), args.inside == Some(true));
    save_field(&result.field, &args.look.field, map.georeference(), texture, &mut report)?;
    report.save(&args.look.isolines, |file| result.save_isolines(file, args.look.interval()))?;
    report.save(&args.labels, |file| result.save_labels(file))?;
    report.save(&args.flow, |file| result.save_flow(file))?;
    Ok(console.report(&report.finished()))
}

pub fn describe_sources(
    sources: &Sources,
    point: impl Fn(Pixel) -> Vec<usize>,
    report: &mut Report,
) {
    report.moved(&sources.moved, &point);
    sources.points.iter().for_each(|&pixel| report.push("from", point(pixel).into()));
    let (kind, words) = match sources.kind {
        SourceKind::Given => ("given", "the sources are as given, and any ink is wall"),
        SourceKind::Markers => {
            ("markers", "the coloured markers are the sources, and the other ink is wall")
        }
        SourceKind::Ink => ("ink", "the ink is the source, and nothing is wall"),
        SourceKind::Edge => ("edge", "the source is the ink's edge"),
        SourceKind::Contour => ("contour", "the source is the zero contour"),
    };
    report.set("sources", kind);
    report.say(words);
}
