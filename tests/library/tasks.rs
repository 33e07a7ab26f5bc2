//! Whole jobs, borrowed arrays, progress, and calls that must fail and not panic.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use isofront::task::SolveTask;
use isofront::{
    Cell, Drawing, Error, Grid, GridRef, InkRule, Map, Mask, Method, Picture, Pixel, Problem,
};

use crate::size;

fn trip(from: &str, to: &str) -> SolveTask {
    let mut task = SolveTask::default();
    (task.from, task.to) = (Some(from.parse().unwrap()), vec![to.parse().unwrap()]);
    task
}

#[test]
fn a_centred_path_keeps_to_the_middle_where_the_shortest_brushes_the_corner() {
    let map = Map::from_walls(Mask::from_fn(size(100, 100), |at| at.x < 79 && at.y > 20));
    let mut task = trip("10,10", "89,89");
    let gap = |task: &SolveTask| {
        let trips = task.run(&map).unwrap().trips.unwrap();
        let points = trips.targets[0].path.as_ref().unwrap().points();
        points.iter().map(|at| (at.x - 78.5).hypot(at.y - 20.5)).fold(f64::MAX, f64::min)
    };
    assert!(gap(&task) < 1.0);
    task.centred = true;
    assert!((8.0..14.0).contains(&gap(&task)), "{}", gap(&task));
}

#[test]
fn progress_rises_to_one_and_can_cancel_every_method() {
    let walls = Mask::from_fn(size(700, 700), |at| at.x == 350 && at.y < 600);
    let problem = Problem::new(walls).source((0, 0)).unwrap();
    for &method in Method::ALL.iter() {
        let shares = Arc::new(Mutex::new(Vec::new()));
        let seen = shares.clone();
        let watched = problem.clone().progress(move |share| seen.lock().unwrap().push(share));
        watched.solve(method).unwrap();
        let shares = shares.lock().unwrap();
        assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{method}: {shares:?}");

        let cancelled = problem.clone().progress(|_| ControlFlow::Break(())).solve(method);
        assert!(matches!(cancelled, Err(Error::Cancelled)), "{method}");
    }
}

#[test]
fn a_march_that_stops_at_its_target_is_right_that_far_and_goes_no_further() {
    let walls = Mask::from_fn(size(900, 600), |at| at.x == 50 && at.y < 60);
    let problem = Problem::new(walls).source((10, 10)).unwrap();
    for &method in Method::ALL.iter() {
        let whole = problem.solve(method).unwrap();
        let near = problem.clone().stop_at((90, 10)).unwrap().solve(method).unwrap();
        assert!((near.get((90, 10)) - whole.get((90, 10))).abs() < 1e-3, "{method}");
        assert!(near.trace((90, 10)).is_some() && near.get((899, 599)).is_infinite(), "{method}");
    }
}

#[test]
fn borrowed_speeds_give_the_field_that_owned_ones_do() {
    let speeds = Grid::from_fn(size(90, 70), |at| 1.0 + (at.x * at.y % 7) as f32);
    let problem = Problem::open_ground(speeds.size()).source((3, 4)).unwrap();
    let mut times = vec![0.0; speeds.size().area()];
    let borrowed = GridRef::new(speeds.size(), speeds.values()).unwrap();
    problem.solve_over(borrowed, Method::Fmm).unwrap().write_to(&mut times).unwrap();
    let owned = problem.speed(speeds).unwrap().solve(Method::Fmm).unwrap();
    assert!(owned.write_to(&mut [0.0; 3]).is_err());
    assert_eq!(times, owned.into_grid().into_vec());
}

#[test]
fn a_signed_field_is_the_same_whenever_its_cell_and_speed_are_set() {
    let disc = Mask::from_fn(size(60, 60), |at| at.distance(Pixel::new(30, 30)) < 14.0);
    let (picture, cell) = (Picture::from_ink(disc), Cell::new(2.0, 3.0).unwrap());
    let drawing = Drawing::of(&picture, InkRule::PLAIN);
    let field = |problem: Problem| problem.solve(Method::Heap).unwrap().into_grid();
    let early = field(Problem::signed(drawing.coverage(), cell));
    let late = Problem::signed(drawing.coverage(), Cell::default()).cell(cell);
    assert!(early == field(late.clone()));
    let quick = field(late.speed(Grid::filled(size(60, 60), 4.0)).unwrap());
    assert!(size(60, 60).pixels().all(|at| (early[at] - 4.0 * quick[at]).abs() < 1e-9));
}

#[test]
fn a_side_of_zero_is_an_error_and_no_panic() {
    let mut flat = Cell::default();
    flat.dx = 0.0;
    let problem = Problem::open_ground(size(9, 9)).source((0, 0)).unwrap();
    assert!(problem.cell(flat).solve(Method::Fmm).is_err());
    let mut empty = size(4, 4);
    empty.width = 0;
    assert!(Grid::from_vec(empty, Vec::<f32>::new()).is_err());
    assert!(Mask::empty(size(3, 3)).difference(&Mask::empty(size(4, 3))).is_err());
}

#[test]
fn every_marching_method_takes_the_short_way_round_the_globe() {
    let header = "ncols 360\nnrows 20\nxllcorner -180\nyllcorner 50\ncellsize 1\n";
    let scratch = crate::Scratch::new();
    scratch.file("globe.prj", r#"GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#);
    let map = Map::open(scratch.file("globe.asc", header.to_owned() + &"0 ".repeat(7200))).unwrap();
    for method in [Method::Fmm, Method::Heap, Method::Fmm2] {
        let mut task = SolveTask::default();
        (task.from, task.to) = (Some("2,9".parse().unwrap()), vec!["352,9".parse().unwrap()]);
        task.ground.method = method;
        let trips = task.run(&map).unwrap().trips.unwrap();
        // Ten degrees along 60.5° N.
        let (distance, path) =
            (trips.targets[0].distance.unwrap(), trips.targets[0].path.clone().unwrap());
        assert!(
            (distance / 547_550.0 - 1.0).abs() < 0.003
                && (path.length() / distance - 1.0).abs() < 0.003
        );
        assert_eq!(path.pieces().count(), 2);
    }
}

#[test]
fn a_map_that_is_mostly_unknown_is_drawn_cropped() {
    let scratch = crate::Scratch::new();
    let grey = |i: usize| {
        if (100..140).contains(&(i % 300)) && (50..70).contains(&(i / 300)) {
            "254 "
        } else {
            "205 "
        }
    };
    scratch.file(
        "slam.pgm",
        format!("P2 300 300 255 {}", (0..300 * 300).map(grey).collect::<String>()),
    );
    let yaml = "image: slam.pgm\nresolution: 0.1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.19";
    let map = Map::open(scratch.file("slam.yaml", yaml)).unwrap();
    let mut task = isofront::task::FieldTask::default();
    task.from = vec!["110,60".parse().unwrap()];
    let result = task.run(&map).unwrap();
    let size = result.canvas().width(420).figure().unwrap().size();
    assert_eq!((size.width, size.height, result.field.size()), (420, 220, map.size()));
}
