//! What an artist and a game programmer do: posters, palettes, textures, plotters, loops and pipes.

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use crate::Desk;

/// A disc with a soft edge, whose radius is a quarter of the side.
fn disc(desk: &Desk, side: u32) {
    let shade = |x: u32, y: u32| {
        let [x, y] = [x, y].map(|at| f64::from(at) + 0.5 - f64::from(side) / 2.0);
        image::Luma([(255.0 * (x.hypot(y) - f64::from(side) / 4.0 + 0.5)) as u8])
    };
    image::GrayImage::from_fn(side, side, shade).save(desk.path("disc.png")).unwrap();
}

fn frames(desk: &Desk, name: &str) -> Vec<image::Frame> {
    GifDecoder::new(std::io::Cursor::new(desk.read(name)))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap()
}

#[test]
fn a_small_disc_makes_a_large_one_with_a_round_and_sharp_edge() {
    let desk = Desk::new();
    disc(&desk, 40);
    desk.report(
        "field disc.png --width 800 --ink-colour black --palette white,white -o large.png",
        0,
    );
    let large = image::open(desk.path("large.png")).unwrap().into_luma8();
    assert_eq!(large.dimensions(), (800, 800));
    for (x, y, shade) in large.enumerate_pixels() {
        let radius = (f64::from(x) - 399.5).hypot(f64::from(y) - 399.5);
        assert!(radius > 197.0 || shade[0] == 0, "{x},{y}");
        assert!(radius < 203.0 || shade[0] == 255, "{x},{y}");
    }
}

#[test]
fn lines_are_smooth_in_a_large_picture_too() {
    let desk = Desk::new();
    image::GrayImage::from_pixel(2600, 2000, image::Luma([255]))
        .save(desk.path("blank.png"))
        .unwrap();
    for marks in ["field --contours 200", "solve --to 2500,700 --plain"] {
        desk.report(
            &format!("{marks} blank.png --from 100,100 --palette gray,gray -o large.png"),
            0,
        );
        let large = image::open(desk.path("large.png")).unwrap().into_rgb8();
        let shades: std::collections::HashSet<_> =
            (300..2300).flat_map(|x| (0..900).map(move |y| (x, y))).map(|at| large[at]).collect();
        assert!(shades.len() >= 10, "{marks}: {}", shades.len());
    }
}

#[test]
fn transparency_is_kept_and_takes_no_colour_of_its_own() {
    let desk = Desk::new();
    disc(&desk, 1000);
    for name in ["glow.png", "glow.tif"] {
        desk.report(&format!("field disc.png --method exact --range 0,200 --palette red,transparent --ink-colour #0000ff80 -o {name}"), 0);
        let glow = image::open(desk.path(name)).unwrap().into_rgba8();
        assert_eq!(
            [500, 849, 999].map(|x| glow[(x, 500)].0),
            [[0, 0, 255, 128], [255, 0, 0, 128], [255, 0, 0, 0]]
        );
    }
}

#[test]
fn palettes_have_their_published_colours() {
    // As Matplotlib has them at a fifth of the way.
    for (name, colour) in
        [("viridis", "#414487"), ("turbo", "#3e9bfe"), ("cividis", "#35456c"), ("blues", "#d0e1f2")]
    {
        let found = name.parse::<isofront::Palette>().unwrap().at(0.2).colour;
        let expected: isofront::Colour = colour.parse().unwrap();
        assert!((0..3).all(|i| found.0[i].abs_diff(expected.0[i]) <= 1), "{name}: {found}");
    }
}

#[test]
fn a_texture_holds_the_distance_at_each_of_its_pixels() {
    let desk = Desk::new();
    disc(&desk, 640);
    desk.report("field disc.png --signed --method fmm2 --range -100,100 --width 64 --depth 8 --inside bright --field sdf.png", 0);
    let image::DynamicImage::ImageLuma8(texture) = image::open(desk.path("sdf.png")).unwrap()
    else {
        panic!("not of 8 bits")
    };
    assert_eq!(texture.dimensions(), (64, 64));
    for (x, y, grey) in texture.enumerate_pixels() {
        let distance = 10.0 * (f64::from(x) - 31.5).hypot(f64::from(y) - 31.5) - 160.0;
        assert!((f64::from(grey[0]) - (127.5 - 1.275 * distance).clamp(0.0, 255.0)).abs() < 1.0);
    }
}

#[test]
fn a_plotter_gets_one_closed_stroke_for_each_ring_in_millimetres() {
    let desk = Desk::new();
    disc(&desk, 200);
    desk.report(
        "field disc.png --signed --method fmm2 --cell 0.5 --contours 10 --isolines rings.svg",
        0,
    );
    let text = String::from_utf8(desk.read("rings.svg")).unwrap();
    assert!(text.contains(r#"width="100mm""#));
    for level in [-20.0, -10.0, 0.0, 10.0, 20.0] {
        let group = text
            .split_once(&format!(r#"id="level_{level}""#))
            .unwrap()
            .1
            .split_once("</g>")
            .unwrap()
            .0;
        let [_, stroke] = group.split(r#"d="M"#).collect::<Vec<_>>()[..] else { panic!("{group}") };
        for point in stroke.split_once('Z').unwrap().0.split('L') {
            let (x, y) = point.split_once(' ').unwrap();
            let radius = (x.parse::<f64>().unwrap() - 50.0).hypot(y.parse::<f64>().unwrap() - 50.0);
            assert!((radius - 25.0 - level).abs() < 0.1, "{level}: {radius}");
        }
    }
}

#[test]
fn an_animation_has_the_length_that_was_asked_and_a_loop_has_no_seam() {
    let desk = Desk::new();
    disc(&desk, 100);
    desk.report("field disc.png --width 150 --repeat 20 --duration 1 --fps 12 -o loop.gif", 0);
    let all = frames(&desk, "loop.gif");
    let milliseconds: u32 = all.iter().map(|frame| frame.delay().numer_denom_ms().0).sum();
    assert_eq!((all.len(), milliseconds, all[0].buffer().width()), (12, 1000, 150));
    let change = |i: usize| {
        let pairs = all[i].buffer().iter().zip(all[(i + 1) % 12].buffer().iter());
        pairs.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
    };
    assert!(change(0) > 0.0 && (change(11) / change(0) - 1.0).abs() < 0.1);

    desk.report("error --size 5 -o heap.gif", 0);
    assert_eq!(frames(&desk, "heap.gif").len(), 1 + 5 * 5);
}

#[test]
fn what_goes_through_pipes_is_what_goes_through_files() {
    let desk = Desk::new();
    for (command, input, format) in
        [("field", "assets/cave.tif", "tif"), ("solve", "assets/maze.png", "svg")]
    {
        desk.report(&format!("{command} {input} -o out.{format}"), 0);
        let piped = assert_cmd::cargo::cargo_bin_cmd!("isofront")
            .args([command, "-", "-o", "-", "--format", format])
            .write_stdin(desk.read(input))
            .output()
            .unwrap();
        assert!(piped.stdout == desk.read(&format!("out.{format}")), "{command}");
        assert!(String::from_utf8(piped.stderr).unwrap().contains("wrote -"));
    }
}
