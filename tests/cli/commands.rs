//! What each command reports and writes.

use serde_json::json;

use crate::Desk;

#[test]
fn solve_finds_the_ends_and_names_its_picture_after_the_input() {
    let desk = Desk::new();
    let report = desk.report("solve assets/maze.png", 0);
    assert_eq!(
        (&report["outside"], &report["outputs"]),
        (&json!("blocked"), &json!(["maze.solve.png"]))
    );
    assert!(report["from"][0].as_u64() < Some(32) && report["to"][0].as_u64() > Some(1256));
    assert_eq!(image::image_dimensions(desk.path("maze.solve.png")).unwrap(), (1288, 672));
}

#[test]
fn the_thread_count_changes_no_byte() {
    let desk = Desk::new();
    let outputs = |threads: usize| {
        desk.report(&format!("solve assets/circle.png --threads {threads} -o a.png --field a.npy --path a.csv --contours"), 0);
        desk.contents()
    };
    assert!(outputs(1) == outputs(2));
}

#[test]
fn with_no_route_it_exits_1_says_so_and_writes_no_path() {
    let desk = Desk::new();
    desk.write("walls.csv", "0,1,0\n0,1,0\n");
    let report = desk.report("solve walls.csv --from 0,0 --to 2,0 --path way.csv", 1);
    assert!(
        report["reachable"] == false
            && report["error"].as_str().unwrap().contains("no way")
            && !desk.path("way.csv").exists()
    );
    assert!(desk.run("solve assets/shapes.png").stderr.contains("--from and --to"));
}

#[test]
fn points_may_be_percentages_colours_or_on_a_wall() {
    let desk = Desk::new();
    let plan = image::RgbImage::from_fn(101, 41, |x, y| match (x, y) {
        (48..=52, ..30) => [0, 0, 0].into(),
        (89..=91, 9..=11) => [40, 40, 230].into(),
        _ => [255, 255, 255].into(),
    });
    plan.save(desk.path("plan.png")).unwrap();
    let report = desk.report("solve plan.png --from 48,10 --to blue --to 0%,25% --method exact", 0);
    assert_eq!(
        (&report["from"], &report["to"], &report["targets"][1]["distance"]),
        (&json!([47, 10]), &json!([90, 10]), &json!(47.0))
    );
    assert_eq!(report["moved"][0]["given"], json!([48, 10]));
    assert_eq!(desk.report("field plan.png", 0)["sources"], "markers");
}

#[test]
fn a_radius_that_does_not_fit_names_one_that_does() {
    let (desk, trip) =
        (Desk::new(), "solve assets/office.yaml --world --from -8,4 --to 8,-5 --no-picture");
    let largest = desk.report(&format!("{trip} --radius 1"), 1)["largest_radius"].as_f64().unwrap();
    assert_eq!(desk.report(&format!("{trip} --radius {largest}"), 0)["unit"], "m");
    desk.report(&format!("{trip} --radius {}", largest + 0.001), 1);
}

#[test]
fn a_slope_limit_that_is_too_tight_names_one_that_is_not() {
    let (desk, trip) =
        (Desk::new(), "terrain assets/hills.asc --from 8,110 --to 62,78 --no-picture");
    let message = desk.report(&format!("{trip} --max-slope 2"), 1)["error"].to_string();
    let least: f64 =
        message.rsplit_once("is ").unwrap().1.split('°').next().unwrap().parse().unwrap();
    desk.report(&format!("{trip} --max-slope {least}"), 0);
    desk.report(&format!("{trip} --max-slope {}", least - 0.02), 1);
}

#[test]
fn a_batch_goes_on_past_a_bad_file_and_keeps_like_named_inputs_apart() {
    let desk = Desk::new();
    desk.write("maze.jpg", desk.read("assets/circle.png"));
    desk.write("broken.png", "not a picture");
    let run = desk.run("solve broken.png assets/maze.png . --out-dir keys --json");
    let reports: Vec<serde_json::Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((run.status, reports.len()), (2, 4));
    assert_eq!(image::image_dimensions(desk.path("keys/maze.solve.png")).unwrap(), (1288, 672));
    assert_eq!(image::image_dimensions(desk.path("keys/maze-2.solve.png")).unwrap(), (960, 960));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in [&["completions", "zsh"][..], &["graph", "table", "assets/waypoints.csv"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_isofront"))
            .args(arguments)
            .stdout(writer)
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn a_refusal_gives_letters_and_a_command_that_settles_it() {
    let desk = Desk::new();
    let mut maze = image::open("assets/maze.png").unwrap().to_luma8();
    let (width, height) = maze.dimensions();
    // A third opening, in the bottom wall, which leaves it unclear which two are meant.
    let wall = (0..height).rev().find(|&y| maze[(width / 2, y)][0] < 128).unwrap();
    let door = (width / 2..).find(|&x| (x..x + 24).all(|x| maze[(x, wall - 10)][0] > 128)).unwrap();
    for (x, y) in (door..door + 24).flat_map(|x| (wall - 10..=wall).map(move |y| (x, y))) {
        maze[(x, y)] = [255].into();
    }
    maze.save(desk.path("three.png")).unwrap();
    assert_eq!(desk.report("solve three.png", 1)["candidates"].as_array().unwrap().len(), 3);
    let hint = desk.run("solve three.png").stderr;
    let command = hint.lines().find_map(|line| line.split_once("as in: isofront ")).expect(&hint).1;
    assert_eq!(desk.report(command, 0)["outside"], "blocked");
}

#[test]
fn the_evidence_adds_up_to_the_confidence() {
    let report = Desk::new().report("solve assets/circle.png --explain seen.png", 0);
    let odds = |pair: &serde_json::Value| {
        let terms = pair["evidence"].as_object().unwrap().values();
        terms
            .map(|term| term["value"].as_f64().unwrap() * term["weight"].as_f64().unwrap())
            .sum::<f64>()
            .exp()
    };
    let pairs = report["pairs"].as_array().unwrap();
    let confidence = odds(&pairs[0]) / (1.0 + pairs.iter().map(odds).sum::<f64>());
    assert!((confidence - report["confidence"].as_f64().unwrap()).abs() < 0.02, "{report}");
}

#[test]
fn a_radius_fits_between_openings_that_were_found() {
    Desk::new().report("solve assets/maze.png --radius 2 --no-picture", 0);
}

#[test]
fn error_measures_from_the_given_point() {
    let report = Desk::new().report("error --size 51 --from 0,0 --method fmm --no-picture", 0);
    assert_eq!(report["errors"]["fmm"]["worst"], json!([50, 50]));
}

#[test]
fn contours_too_close_to_draw_are_refused() {
    let run = Desk::new().run("field assets/shapes.png --contours 0.01");
    assert!(run.status == 2 && run.stderr.contains("contour"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_dangling_link_is_followed() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("target.png", desk.path("link.png")).unwrap();
    desk.report("solve assets/maze.png -o link.png", 0);
    assert!(desk.path("link.png").is_symlink() && desk.path("target.png").is_file());
}

#[test]
fn one_obstacle_is_no_maze_and_explaining_changes_no_route() {
    let desk = Desk::new();
    let shade = |x, y| [if (29..31).contains(&x) && y < 30 { 0u8 } else { 255 }].into();
    image::GrayImage::from_fn(60, 40, shade).save(desk.path("wall.png")).unwrap();
    for options in ["", "--ink dark", "--plain", "--plain --explain seen.png"] {
        let line = format!("solve wall.png --from 2,2 --to 57,2 --method exact {options}");
        let length = desk.report(&line, 0)["length"].as_f64().unwrap();
        assert!((length - 2.0 * f64::hypot(26.5, 27.5) - 2.0).abs() < 1e-6, "{options}: {length}");
    }
}

#[test]
fn a_further_target_outside_does_not_send_the_first_route_round_the_maze() {
    let (desk, trip) =
        (Desk::new(), "solve assets/maze.png --from 26,97 --to 1261,574 --no-picture");
    let [alone, both] = ["", "--to 1287,671"].map(|more| desk.report(&format!("{trip} {more}"), 0));
    assert!((alone["length"].as_f64().unwrap() - both["length"].as_f64().unwrap()).abs() < 1.0);
}

#[test]
fn a_volume_keeps_its_pages_in_every_output_and_one_can_be_picked() {
    let desk = Desk::new();
    let line =
        "field assets/cave.tif --from 6,12,6 --field out.tif --labels labels.npy --flow flow.npy";
    assert_eq!(desk.report(line, 0)["from"], serde_json::json!([[6, 12, 6]]));
    let header = |name: &str| String::from_utf8_lossy(&desk.read(name)[..100]).into_owned();
    assert!(
        header("labels.npy").contains("(60, 80, 120)")
            && header("flow.npy").contains("(60, 80, 120, 3)")
    );
    assert_eq!(isofront::Map::open(desk.path("out.tif")).unwrap().shape().sides(), [120, 80, 60]);
    assert_eq!(desk.report("field assets/cave.tif --page 7 --from 6,12", 0)["height"], 80);
    for (line, cause) in [
        ("solve assets/cave.tif", "--page"),
        ("field assets/cave.tif --page 61", "pages 1 to 60"),
        ("field assets/cave.tif --from 6,12", "x,y,z"),
        ("field assets/cave.tif --from 0,0,0", "0,0,0 lies on a wall"),
        ("field assets/cave.tif --from 6,12,6 --method exact", "no walls"),
        ("terrain out.tif --from 1,1 --to 2,2", "volume"),
    ] {
        let run = desk.run(line);
        assert!(run.status == 2 && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
}
