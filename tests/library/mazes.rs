//! Finding mazes with no hints, across shapes and dresses, and refusing what is not one.

use isofront::{Doubt, End, Error, Hints, Mask, Maze, Method, Outside, Picture, Pixel};
use rayon::prelude::*;

use crate::dress::{Dress, Ends, Puzzle, Shape, puzzle};
use crate::plan::{Plan, Spot, distance};
use crate::{Scratch, drawn, size};

fn crosses([a, b]: [Spot; 2], [c, d]: [Spot; 2]) -> bool {
    let side = |p: Spot, q: Spot, r: Spot| (q.0 - p.0) * (r.1 - p.1) - (q.1 - p.1) * (r.0 - p.0);
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

fn distance_to_leg(at: Spot, [a, b]: [Spot; 2]) -> f32 {
    let share = (((at.0 - a.0) * (b.0 - a.0) + (at.1 - a.1) * (b.1 - a.1))
        / distance(a, b).powi(2))
    .clamp(0.0, 1.0);
    distance(at, (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1)))
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Solved,
    Refused(String),
    Wrong(&'static str),
}

fn judge(puzzle: &Puzzle) -> Verdict {
    let picture = Picture::open(Scratch::new().file("maze", &puzzle.file)).unwrap();
    let solution = match Maze::find(&picture) {
        Ok(maze) => maze.solve(Method::Fmm).unwrap(),
        Err(error) => return Verdict::Refused(error.to_string()),
    };
    let Some(path) = solution.path() else { return Verdict::Refused("no way".into()) };
    let points: Vec<Spot> =
        path.points().iter().map(|at| (at.x as f32 + 0.5, at.y as f32 + 0.5)).collect();
    let legs = || points.windows(2).map(|pair| [pair[0], pair[1]]);
    let is_near = |a: Spot, b: Spot| distance(a, b) < 1.6 * puzzle.corridor;
    let ([start, end], first, last) = (puzzle.ends, points[0], points[points.len() - 1]);
    if !(is_near(first, start) && is_near(last, end) || is_near(first, end) && is_near(last, start))
    {
        Verdict::Wrong("its ends are elsewhere")
    } else if legs().any(|leg| puzzle.walls.iter().any(|&wall| crosses(leg, wall))) {
        Verdict::Wrong("it crosses a wall")
    } else if !puzzle
        .doors
        .iter()
        .all(|&door| legs().any(|leg| distance_to_leg(door, leg) < 1.1 * puzzle.corridor))
    {
        Verdict::Wrong("it misses a door")
    } else {
        Verdict::Solved
    }
}

/// Set `MAZE_SEED` to try other mazes, and `MAZE_FOLDER` to keep those that fail.
#[test]
fn generated_mazes_are_solved_and_none_wrongly() {
    use Dress::*;
    let base: u64 = std::env::var("MAZE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut cases = Vec::new();
    for dress in [
        Plain,
        Inverted,
        Coloured,
        Transparent,
        Faint,
        Jpeg,
        Rotated,
        Wobbly,
        Photo,
        OnTable,
        Framed,
        Signposted,
    ] {
        for shape in
            [Shape::Squares, Shape::Hexagons, Shape::Triangles, Shape::Rings, Shape::Irregular]
        {
            cases.extend(
                [Ends::Openings, Ends::Markers, Ends::OpeningAndMarker]
                    .map(|ends| (shape, ends, dress)),
            );
        }
        cases.push((Shape::Rings, Ends::OpeningAndRoom, dress));
    }
    let attempt = |(i, &(shape, ends, dress)): (usize, &_)| {
        let puzzle = puzzle(shape, ends, dress, 1000 * base + i as u64);
        let (name, verdict) = (
            format!("{shape:?}-{ends:?}-{dress:?}-{base}"),
            Some(judge(&puzzle)).filter(|verdict| *verdict != Verdict::Solved)?,
        );
        if let Ok(folder) = std::env::var("MAZE_FOLDER") {
            std::fs::write(format!("{folder}/{name}.png"), &puzzle.file).unwrap();
        }
        Some((name, verdict))
    };
    let failures: Vec<_> = cases.par_iter().enumerate().filter_map(attempt).collect();
    assert!(failures.is_empty(), "{} of {} fail: {failures:#?}", failures.len(), cases.len());
}

/// A square maze with corridors 9 wide, a margin, and openings at these spots.
fn with_openings(spots: &[Spot]) -> Mask {
    let mut plan = Plan::squares(12, 12, |_| true);
    plan.carve(&mut fastrand::Rng::with_seed(3));
    spots.iter().for_each(|&spot| drop(plan.open_near(spot)));
    let lines: Vec<_> = plan
        .sides
        .iter()
        .filter(|side| side.is_wall)
        .map(|side| [side.line[0], side.line[1]])
        .collect();
    Mask::from_fn(size(161, 161), |pixel| {
        lines.iter().any(|&line| {
            distance_to_leg((pixel.x as f32 / 10.0 - 2.0, pixel.y as f32 / 10.0 - 2.0), line) < 0.05
        })
    })
}

#[test]
fn unclear_ends_are_refused_with_what_was_seen() {
    let doubt = |spots: &[Spot]| match Maze::find(&Picture::from_ink(with_openings(spots))) {
        Err(Error::NoMaze(doubt)) => doubt,
        other => panic!("{other:?}"),
    };
    assert_eq!(doubt(&[]), Doubt::Openings(0));
    assert_eq!(
        doubt(&[(2.5, 0.0), (9.5, 0.0), (0.0, 6.5), (12.0, 6.5), (5.5, 12.0)]),
        Doubt::Openings(5)
    );
    assert!(matches!(
        Maze::find(&Picture::from_ink(Mask::empty(size(50, 50)))),
        Err(Error::NoMaze(Doubt::NoWalls))
    ));
}

#[test]
fn with_one_end_given_the_other_is_found_and_the_outside_is_not_walked() {
    let picture = Picture::from_ink(with_openings(&[(2.5, 0.0), (5.5, 0.0)]));
    let inside = Maze::find(&picture).unwrap().solve(Method::Fmm).unwrap().path().unwrap().length();
    let mut hints = Hints::default();
    hints.to = Some(End::At(Pixel::new(45, 8)));
    let maze = Maze::find_with(&picture, &hints).unwrap();
    assert!(
        maze.start().x.abs_diff(75) <= 2
            && maze.end() == Pixel::new(45, 8)
            && maze.outside() == Outside::Blocked
    );
    assert!(
        (maze.solve(Method::Fmm).unwrap().path().unwrap().length() - inside - 12.0).abs() < 8.0
    );
    hints.outside = Some(Outside::Open);
    assert!(
        Maze::find_with(&picture, &hints)
            .unwrap()
            .solve(Method::Fmm)
            .unwrap()
            .path()
            .unwrap()
            .length()
            < 45.0
    );
}

#[test]
fn a_maze_with_no_way_through_has_ends_and_no_path() {
    let walls = drawn(&["#.#####", "#.#...#", "#.#.#.#", "#.#.#.#", "#####.#"]);
    assert!(
        Maze::find(&Picture::from_ink(walls)).unwrap().solve(Method::Fmm).unwrap().path().is_none()
    );
}

#[test]
fn among_scattered_obstacles_the_whole_picture_is_in_play() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let blots: Vec<_> = (0..220)
            .map(|_| {
                (random.usize(..400), random.usize(..400), random.usize(2..12), random.usize(2..12))
            })
            .collect();
        let is_blot = |at: Pixel| {
            blots
                .iter()
                .any(|&(x, y, across, down)| at.x.abs_diff(x) <= across && at.y.abs_diff(y) <= down)
        };
        let walls = Mask::from_fn(size(400, 400), is_blot);
        let mut hints = Hints::default();
        [hints.from, hints.to] = [200, 390].map(|row| {
            walls.inverted().pixels().find(|at| at.y >= row && at.x >= row).map(End::At)
        });
        let maze = Maze::find_with(&Picture::from_ink(walls.clone()), &hints).unwrap();
        assert_eq!(
            (maze.outside(), maze.ground().free()),
            (Outside::Open, &walls.inverted()),
            "seed {seed}"
        );
    }
}
