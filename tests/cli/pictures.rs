//! Each thing that is drawn, against a small reference picture in `tests/pictures`.
//!
//! On a mismatch, the expected, the actual and their difference are saved in `target/tmp`.
//! `RENEW=1 cargo test --test cli pictures` makes the references again.

use std::path::{Path, PathBuf};

use image::{AnimationDecoder, DynamicImage, RgbImage};

use crate::Desk;

/// A reference has at most this many pixels along a side.
const SIDE: u32 = 500;
/// Fields differ in their last digits between processors, which moves a shade or an edge a little.
const LEVELS: u8 = 12;
const SHARE: f64 = 0.0005;

/// The mean of each `factor` × `factor` pixels.
fn shrunk(picture: &RgbImage) -> RgbImage {
    let factor = picture.width().max(picture.height()).div_ceil(SIDE);
    RgbImage::from_fn(picture.width() / factor, picture.height() / factor, |x, y| {
        let block =
            (0..factor * factor).map(|i| (x * factor + i % factor, y * factor + i / factor));
        let mean = |channel: usize| {
            block.clone().map(|at| u32::from(picture[at][channel])).sum::<u32>() / (factor * factor)
        };
        image::Rgb([0, 1, 2].map(|channel| mean(channel) as u8))
    })
}

/// Of a GIF, the last frame.
fn open(file: &Path) -> RgbImage {
    if file.extension().unwrap() != "gif" {
        let seen = image::open(file).unwrap().into_rgba8();
        let on_white = |[r, g, b, alpha]: [u8; 4]| {
            [r, g, b].map(|level| 255 - (u32::from(255 - level) * u32::from(alpha) / 255) as u8)
        };
        return RgbImage::from_fn(seen.width(), seen.height(), |x, y| {
            image::Rgb(on_white(seen[(x, y)].0))
        });
    }
    let reader = std::io::BufReader::new(std::fs::File::open(file).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(reader).unwrap().into_frames();
    DynamicImage::from(frames.last().unwrap().unwrap().into_buffer()).into_rgb8()
}

/// Runs a command whose last word names its picture, and returns that with its reference's path.
fn draw(desk: &Desk, line: &str, extension: &str) -> (PathBuf, PathBuf) {
    for input in ["maze.png", "shapes.png"] {
        desk.write(input, std::fs::read(format!("tests/pictures/inputs/{input}")).unwrap());
    }
    let run = desk.run(line);
    assert!(run.status < 2, "{line}: {}", run.stderr);
    let name = line.rsplit(' ').next().unwrap();
    (desk.path(name), Path::new("tests/pictures").join(name).with_extension(extension))
}

fn check(line: &str) {
    let desk = Desk::new();
    let (drawn, reference) = draw(&desk, line, "png");
    compare(&drawn, &reference);
}

fn compare(drawn: &Path, reference: &Path) {
    let actual = shrunk(&open(drawn));
    if std::env::var_os("RENEW").is_some() {
        actual.save(reference).unwrap();
    }
    let expected = open(reference);
    let difference = RgbImage::from_fn(actual.width(), actual.height(), |x, y| {
        let theirs = expected.get_pixel_checked(x, y).map_or([0; 3], |pixel| pixel.0);
        image::Rgb([0, 1, 2].map(|channel| actual[(x, y)][channel].abs_diff(theirs[channel])))
    });
    let apart = difference.pixels().filter(|pixel| pixel.0.iter().any(|&by| by > LEVELS)).count();
    let allowed = SHARE * f64::from(actual.width() * actual.height());
    if actual.dimensions() != expected.dimensions() || apart as f64 > allowed {
        let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(reference.file_stem().unwrap());
        for (name, picture) in
            [("expected", expected), ("actual", actual), ("difference", difference)]
        {
            picture.save(stem.with_extension(format!("{name}.png"))).unwrap();
        }
        panic!("{apart} pixels differ; see {}.*.png", stem.display());
    }
}

macro_rules! pictures {
    ($($name:ident: $line:literal,)*) => {
        $(#[test] fn $name() { check($line) })*
    };
}

pictures! {
    route: "solve maze.png -o route.png",
    key: "solve maze.png --style key -o key.png",
    arcs: "solve assets/circle.png --style key --dashes 14,8 -o arcs.png",
    explain: "solve maze.png --explain explain.png",
    front: "solve maze.png -o front.gif",
    contours: "field shapes.png --contours -o contours.png",
    bands: "field shapes.png --bands --palette magma -o bands.png",
    signed: "field shapes.png --signed -o signed.png",
    legend: "field shapes.png --from 5,5 --legend -o legend.png",
    labels: "field shapes.png --labels labels.png",
    poster: "field shapes.png --width 1000 --contours --ink-colour gold -o poster.png",
    lit: "field shapes.png --signed --style lit -o lit.png",
    glow: "field shapes.png --palette teal,transparent --range 0,20 -o glow.png",
    waves: "field shapes.png --repeat 20 --duration 0.3 --width 400 -o waves.gif",
    texture: "field shapes.png --signed --width 48 --depth 8 --inside bright --field texture.png",
    cells: "solve assets/tiny.csv --from 1,1 --to 7,1 --style cells -o cells.png",
    heap: "field assets/tiny.csv --from 1,1 --max-distance 4.5 -o heap.gif",
    axes: "solve assets/office.yaml --world --from -8,4 --to 8,-5 --radius 0.6 --legend -o axes.png",
    shadow: "error --case shadow --size 12 --method fmm -o shadow.png",
    hike: "terrain assets/hills.asc --from 8,110 --from 150,20 --hiking --contours -o hike.png",
    slices: "solve assets/cave.tif --from 6,12,6 --to 104,73,55 -o slices.png",
    errors: "error --size 101 --method fmm,dijkstra -o errors.png",
    orders: "error --convergence --size 40 -o orders.png",
    relief: "terrain assets/hills.asc --from 8,110 --to 190,14 --max-slope 8% -o relief.png",
    profile: "terrain assets/hills.asc --from 8,110 --to 190,14 --profile profile.png",
    view: "terrain assets/hills.asc --from 8,110 --to 190,14 --view view.png",
    globe: "graph route assets/flights.csv --nodes assets/cities.csv --from Lisbon --to Auckland -o globe.png",
}

/// Real times differ from run to run, so these grow with the number of pixels.
#[test]
fn costs() {
    use isofront::{Convergence, Method};
    let mut all =
        Convergence::of_open_square(40, &[Method::Fmm, Method::Fmm2]).unwrap().series().to_vec();
    for (series, each) in all.iter_mut().zip([2e-9, 9e-9]) {
        series.seconds =
            series.errors.iter().map(|(width, _)| each * width.pow(2) as f64).collect();
    }
    let desk = Desk::new();
    Convergence::from(all).cost_figure().save(desk.path("costs.png")).unwrap();
    compare(&desk.path("costs.png"), Path::new("tests/pictures/costs.png"));
}

/// The exact method gives the same digits everywhere, so the text itself can be compared.
#[test]
fn vectors() {
    let desk = Desk::new();
    let line = "solve maze.png --method exact --style overlay --path-width 2 -o vectors.svg";
    let (drawn, reference) = draw(&desk, line, "svg");
    if std::env::var_os("RENEW").is_some() {
        std::fs::copy(&drawn, &reference).unwrap();
    }
    let without_bitmap = |file: &Path| {
        let text = std::fs::read_to_string(file).unwrap();
        let (before, rest) = text.split_once("base64,").unwrap();
        format!("{before}{}", &rest[rest.find('"').unwrap()..])
    };
    assert_eq!(without_bitmap(&drawn), without_bitmap(&reference));
}
