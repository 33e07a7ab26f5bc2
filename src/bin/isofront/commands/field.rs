//! `isofront field`: a distance field, as a picture or as data.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isofront::{
    Canvas, Clearance, Coverage, Drawing, End, Map, Mask, Output, Outside, Picture, Problem,
};

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::{Ground, InkOptions};
use crate::options::look::{Look, save_field};
use crate::options::place::{Chart, Place};
use crate::report::{Report, Stage, Status, pair, short};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isofront field assets/shapes.png --contours --legend
  isofront field assets/shapes.png --signed --range -40,40 --field texture.png
  isofront field assets/office.yaml --from 60,60 --from 340,240 --labels rooms.png")]
pub struct Args {
    /// A picture, a ROS or MovingAI map, or a 0/1 matrix
    #[arg(value_name = "PICTURE")]
    input: PathBuf,
    /// A source: 120,45 or 50%,0%, a colour, or `ink` [default: coloured markers, or else the ink]
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Sources")]
    from: Vec<Place>,
    /// A picture whose ink is the source
    #[arg(long, value_name = "PICTURE", help_heading = "Sources")]
    sources: Option<PathBuf>,
    /// Measure from the ink's edge, negative inside
    #[arg(long, conflicts_with_all = ["from", "sources", "labels", "radius", "speed", "outside"], help_heading = "Sources")]
    signed: bool,
    /// Points are in the map's own coordinates
    #[arg(long, help_heading = "Sources")]
    world: bool,
    #[command(flatten)]
    ground: Ground,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    picture: PictureFile,
    /// Each pixel's nearest source: .npy or .png
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Each pixel's unit step towards its source: .npy or .png
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut report = Report::new(&args.input, console.bar());
    let others = [
        (&args.look.field, Output::Field),
        (&args.labels, Output::Layer),
        (&args.flow, Output::Layer),
    ];
    let files = Files::new(&args.picture, Some(default_picture(&args.input, "field")), &others)?;
    let (map, speeds) = args.ground.read(&args.input)?;
    let drawn = args.sources.as_ref().map(Picture::open).transpose()?;
    files.protect(
        [
            Some(&*args.input),
            map.companion(),
            args.sources.as_deref(),
            args.ground.speed.as_deref(),
        ]
        .into_iter()
        .flatten(),
    )?;
    report.set_grid(map.picture().size(), Some(args.ground.method), args.ground.unit(&map));

    report.begin(Stage::Classify);
    let mut problem = if args.signed {
        signed(args, &map, &mut report)
    } else {
        let chart = Chart::new(map.picture().size(), map.georeference(), args.world)?;
        let found =
            with_sources(&map, &args.ground.ink, &args.from, chart, drawn.is_some(), &mut report);
        found.with_context(|| args.input.display().to_string())?
    };
    if let Some((picture, path)) = drawn.zip(args.sources.as_ref()) {
        let ink = Drawing::of(&picture, args.ground.ink.rule());
        ensure!(!ink.ink().is_empty(), "{}: it has no ink to be a source", path.display());
        problem = problem.sources(ink.ink()).with_context(|| path.display().to_string())?;
    }
    if args.ground.outside == Some(Outside::Blocked) {
        let outside = problem.walls().outside();
        problem = problem.avoiding(&outside)?;
    }
    problem = args.ground.measure(problem, &map, speeds)?.progress(report.bar.callback());

    report.begin(Stage::Solve);
    if let Some(radius) = args.ground.radius {
        problem = Clearance::of(&problem).keeping(radius)?;
    }
    let blocked_by = args
        .ground
        .radius
        .map_or(String::new(), |radius| format!(", with its walls grown by --radius {radius}"));
    let field = problem
        .solve(args.ground.method)
        .with_context(|| format!("{}{blocked_by}", args.input.display()))?;

    report.begin(Stage::Trace);
    let (labels, flow) =
        (args.labels.as_ref().map(|_| field.labels()), args.flow.as_ref().map(|_| field.flow()));

    report.begin(Stage::Write);
    let ((least, greatest), quantity) = (field.range(), args.ground.quantity(&map));
    report.set("least", least);
    report.set("greatest", greatest);
    report.lead(format!("{quantity} from {} to {}", short(least), short(greatest)));
    report.save(&files.picture, |file| {
        args.look.dress(Canvas::new(map.picture()).field(&field), &quantity).save(file)
    })?;
    save_field(&field, &args.look.field, map.georeference(), args.look.range, &mut report)?;
    report.save(&args.labels, |file| labels.iter().try_for_each(|labels| labels.save(file)))?;
    report.save(&args.flow, |file| flow.iter().try_for_each(|flow| flow.save(file)))?;
    Ok(console.report(&report.finished()))
}

fn signed(args: &Args, map: &Map, report: &mut Report) -> Problem {
    report.set("sources", "edge");
    report.say("the source is the ink's edge");
    let cell = args.ground.cell(map);
    match map.walls() {
        Some(walls) => Problem::signed(&Coverage::from(walls.clone()), cell),
        None => {
            Problem::signed(Drawing::of(map.picture(), args.ground.ink.rule()).coverage(), cell)
        }
    }
}

/// The walls and sources of a map. `has_more` says that the caller will add sources of its own.
pub fn with_sources(
    map: &Map,
    reading: &InkOptions,
    from: &[Place],
    chart: Chart,
    has_more: bool,
    report: &mut Report,
) -> Result<Problem> {
    let (picture, ink) = (map.picture(), reading.ink(map));
    let is_unsaid = from.is_empty() && !has_more;
    let markers = (is_unsaid && !reading.is_plain(map))
        .then(|| Drawing::of(picture, reading.rule()).markers())
        .flatten();
    if let Some(markers) = markers {
        report.set("sources", "markers");
        report.say("the coloured markers are the sources, and the other ink is wall");
        return Ok(Problem::new(ink.without(&markers)).sources(&markers)?);
    }

    let is_ink_the_source = is_unsaid || from.contains(&Place::Ink);
    let ends = from
        .iter()
        .filter(|&&place| place != Place::Ink)
        .map(|&place| chart.end(place))
        .collect::<Result<Vec<_>>>()?;
    let colours = ends.iter().filter_map(|end| {
        if let End::Colour(colour) = end { Some(picture.pixels_like(*colour)) } else { None }
    });
    let walls = if is_ink_the_source {
        Mask::empty(ink.size())
    } else {
        colours.fold(ink.clone(), |walls, free| walls.without(&free))
    };
    let mut problem = Problem::new(walls);
    if is_ink_the_source {
        problem = problem.sources(&ink)?;
    }
    for end in ends {
        problem = match end {
            End::At(given) => {
                let used = reading.settle(map, problem.walls(), given)?;
                report.moved(given, used);
                report.push("from", pair(used));
                problem.source(used)?
            }
            End::Colour(colour) => {
                let pixels = picture.pixels_like(colour);
                ensure!(!pixels.is_empty(), "no pixel is near the colour {colour}");
                problem.sources(&pixels)?
            }
        };
    }
    report.set("sources", if is_ink_the_source { "ink" } else { "given" });
    report.say(if is_ink_the_source {
        "the ink is the source, and nothing is wall"
    } else {
        "the ink is wall"
    });
    Ok(problem)
}
