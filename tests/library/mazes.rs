//! Finding mazes with no hints, across shapes and dresses, and refusing what is not one.

use isofront::{
    Colour, Doubt, End, Error, Grid, Hints, Mask, Maze, Method, Near, Outside, Picture, Pixel,
    Sighting,
};
use mazegen::{Chance, Kind, Puzzle, Recipe};
use rayon::prelude::*;

use crate::{drawn, size};

/// Seeds from here on are in no lesson, and in no puzzle that the score was fitted to.
const UNSEEN: u64 = 700_000_000;

fn picture_of(puzzle: &Puzzle) -> Picture {
    let size = size(puzzle.picture.width() as usize, puzzle.picture.height() as usize);
    let colours = puzzle.picture.pixels().map(|pixel| Colour(pixel.0)).collect();
    Picture::from_colours(Grid::from_vec(size, colours).unwrap())
}

/// `None` for a refusal, and otherwise what is wrong with the route, if anything.
fn verdict(puzzle: &Puzzle) -> Option<Option<&'static str>> {
    let solution = Maze::find(&picture_of(puzzle)).ok()?.solve(Method::Fmm).unwrap();
    let points = solution.path()?.points().iter().map(|at| [at.x as f32, at.y as f32]);
    Some(puzzle.label.fault(&points.collect::<Vec<_>>()))
}

/// The generator goes well beyond ordinary pictures, so some of its mazes defeat a person too.
#[test]
fn most_generated_mazes_are_solved_and_few_wrongly() {
    let puzzles = (UNSEEN..UNSEEN + 50).into_par_iter().map(Puzzle::random);
    let verdicts: Vec<_> =
        puzzles.filter(|puzzle| puzzle.label.kind.is_none()).map(|one| verdict(&one)).collect();
    let right = verdicts.iter().filter(|verdict| **verdict == Some(None)).count();
    let wrong = verdicts.iter().flatten().flatten().count();
    assert!(10 * right >= 6 * verdicts.len() && 10 * wrong <= verdicts.len(), "{verdicts:?}");
}

#[test]
fn pictures_with_no_maze_are_refused() {
    for seed in UNSEEN..UNSEEN + 12 {
        let chance = &mut Chance::new(seed);
        let recipe = Recipe { mazes: 0, ..Recipe::random(12.0, chance) };
        assert_eq!(verdict(&Puzzle::new(recipe, 30.0, chance)), None, "seed {seed}");
    }
}

#[test]
fn the_thread_count_does_not_change_a_reading() {
    let picture = Picture::open("assets/circle.png").unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sighting = pool.install(|| Sighting::of(&picture, &Hints::default())).unwrap();
        let maze = sighting.maze().unwrap();
        (sighting.confidence(), maze.start(), maze.end(), maze.ground().walls().clone())
    });
    assert!(one == three && one.0 < 1.0);
}

/// A maze of 12 by 12 cells, 10 pixels apart within a margin of 20, with openings at these spots,
/// which are counted in cells.
fn with_openings(spots: &[(f32, f32)]) -> Mask {
    let is_wall = |Pixel { x, y }| {
        (20..=140).contains(&x) && (20..=140).contains(&y) && (x % 10 == 0 || y % 10 == 0)
    };
    let mut walls = Mask::from_fn(size(161, 161), is_wall);
    let mut open = |(x, y): (f32, f32)| {
        let door = Pixel::new((20.0 + 10.0 * x) as usize, (20.0 + 10.0 * y) as usize);
        let near = walls.size().pixels().filter(|at| at.distance(door) < 4.5);
        near.for_each(|at| walls.set(at, false));
    };
    spots.iter().copied().for_each(&mut open);

    let mut random = fastrand::Rng::with_seed(3);
    let (mut trail, mut seen) = (vec![(0, 0)], vec![(0, 0)]);
    while let Some(&(x, y)) = trail.last() {
        let mut next = vec![(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        next.retain(|to| (0..12).contains(&to.0) && (0..12).contains(&to.1) && !seen.contains(to));
        if let Some(to) = random.choice(next) {
            open(((x + to.0 + 1) as f32 / 2.0, (y + to.1 + 1) as f32 / 2.0));
            trail.push(to);
            seen.push(to);
        } else {
            trail.pop();
        }
    }
    walls
}

fn length(maze: &Maze) -> f64 {
    maze.solve(Method::Fmm).unwrap().path().unwrap().length()
}

#[test]
fn a_plain_maze_is_read_without_the_model_at_any_scale_and_through_dust() {
    let walls = with_openings(&[(2.5, 0.0), (9.5, 12.0)]);
    let shortest = length(&Maze::find(&Picture::from_ink(walls.clone())).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for (scale, specks) in [(2, 0), (5, 1000), (12, 1000)] {
        let side = 161 * scale;
        let mut large =
            Mask::from_fn(size(side, side), |at| walls.get((at.x / scale, at.y / scale)));
        (0..specks).for_each(|_| large.set((random.usize(..side), random.usize(..side)), true));
        let sighting = Sighting::of(&Picture::from_ink(large), &Hints::default()).unwrap();
        assert!(sighting.pairs().is_empty(), "the model ran at scale {scale}");
        let ratio = length(&sighting.maze().unwrap()) / (scale as f64 * shortest);
        assert!((ratio - 1.0).abs() < 0.05, "{ratio} at scale {scale}");
    }
}

/// Three times as large, with the first cell green and the last red if it `has_cells`.
fn painted(walls: &Mask, [wall, floor]: [[u8; 3]; 2], has_cells: bool, noise: u8) -> Picture {
    let colour = |at: Pixel| {
        let Pixel { x, y } = Pixel::new(at.x / 3, at.y / 3);
        let plain = match (walls.get((x, y)), x / 10, y / 10) {
            (true, ..) => wall,
            (_, 2, 2) if has_cells => [0, 200, 0],
            (_, 13, 13) if has_cells => [220, 0, 0],
            _ => floor,
        };
        let shade = fastrand::Rng::with_seed((at.y * 1000 + at.x) as u64).u8(..=noise);
        Colour(plain.map(|channel| channel.saturating_sub(shade)))
    };
    Picture::from_colours(Grid::from_fn(size(483, 483), colour))
}

#[test]
fn painted_cells_are_joined_the_same_way_in_either_tone_and_through_noise() {
    let (walls, dark, light) = (with_openings(&[]), [40; 3], [255; 3]);
    let shortest = length(&Maze::find(&painted(&walls, [dark, light], true, 0)).unwrap());
    assert!(shortest > 3.0 * 160.0, "{shortest}");
    for (tones, noise) in [([light, dark], 0), ([dark, light], 40), ([light, dark], 40)] {
        let maze = Maze::find(&painted(&walls, tones, true, noise)).unwrap();
        let ratio = length(&maze) / shortest;
        assert!((ratio - 1.0).abs() < 0.05 && maze.start().y < 100, "{ratio}: {tones:?} {noise}");
    }
}

#[test]
fn thick_walls_are_read_the_right_way_out_whether_dark_or_light() {
    let thin = with_openings(&[(2.5, 0.0), (9.5, 12.0)]);
    let near = |at: Pixel| (0..16).any(|i| thin.get((at.x + i % 4, at.y + i / 4)));
    let walls = Mask::from_fn(thin.size(), near);
    let shortest = 3.0 * length(&Maze::find(&Picture::from_ink(walls.clone())).unwrap());
    let (navy, yellow) = ([30, 50, 110], [255, 235, 120]);
    for tones in [[navy, yellow], [yellow, navy]] {
        let ratio = length(&Maze::find(&painted(&walls, tones, false, 30)).unwrap()) / shortest;
        assert!((ratio - 1.0).abs() < 0.1, "{ratio}: {tones:?}");
    }
}

#[test]
fn letters_sides_and_rough_points_choose_among_the_openings() {
    let picture = Picture::from_ink(with_openings(&[(2.5, 0.0), (0.0, 6.5), (9.5, 12.0)]));
    assert!(Maze::find(&picture).is_err());
    let choices = [
        [Near::Letter('A'), Near::Letter('C')],
        [Near::Top, Near::Bottom],
        [Near::Point(Pixel::new(48, 16)), Near::Point(Pixel::new(113, 145))],
    ];
    for choice in choices {
        let mut hints = Hints::default();
        [hints.from_near, hints.to_near] = choice.map(Some);
        let maze = Maze::find_with(&picture, &hints).unwrap();
        let off =
            maze.start().distance(Pixel::new(45, 20)) + maze.end().distance(Pixel::new(115, 140));
        assert!(off < 12.0 && maze.outside() == Outside::Blocked, "{choice:?}");
    }
}

#[test]
fn unclear_ends_are_refused_with_what_was_seen() {
    let doubt = |spots: &[(f32, f32)]| match Maze::find(&Picture::from_ink(with_openings(spots))) {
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

#[test]
fn corridors_that_all_run_one_way_make_a_maze_too() {
    let is_wall = |x: usize, y: usize| {
        let gap = if (y / 10).is_multiple_of(2) { 2..10 } else { 52..60 };
        !(2..60).contains(&x) || y % 10 < 2 && !gap.contains(&x)
    };
    let level = Mask::from_fn(size(62, 52), |at| is_wall(at.x, at.y));
    let upright = Mask::from_fn(size(52, 62), |at| is_wall(at.y, at.x));
    let [a, b] =
        [level, upright].map(|walls| length(&Maze::find(&Picture::from_ink(walls)).unwrap()));
    assert!(a > 200.0 && (a - b).abs() < 2.0, "{a} and {b}");
}

#[test]
fn tones_that_waver_by_a_level_are_still_taken_pixel_for_pixel() {
    let walls = drawn(&["#.#######", "#...#...#", "###.#.#.#", "#.....#.#", "#######.#"]);
    let shade = |at: Pixel| {
        let level = ((at.x + at.y) % 2) as u8;
        Colour([if walls.get(at) { level } else { 255 - level }; 3])
    };
    let maze = Maze::find(&Picture::from_colours(Grid::from_fn(walls.size(), shade))).unwrap();
    assert_eq!(maze.ground().walls(), &walls);
}

#[test]
fn a_route_goes_under_bridges_and_never_turns_at_one() {
    let verdict_on = |seed: u64| {
        let chance = &mut Chance::new(seed);
        let recipes = std::iter::repeat_with(|| Recipe::random(11.0, chance));
        let recipe =
            recipes.into_iter().find(|recipe| recipe.bridges > 0.2 && recipe.is_plain).unwrap();
        let plain = Recipe {
            ends: Some([Kind::Opening; 2]),
            loops: 0.0,
            halls: 0.0,
            spare_openings: 0,
            mazes: 1,
            ..recipe
        };
        verdict(&Puzzle::new(plain, 28.0, chance))
    };
    let verdicts: Vec<_> = (UNSEEN..UNSEEN + 8).map(verdict_on).collect();
    let right = verdicts.iter().filter(|verdict| **verdict == Some(None)).count();
    assert!(right >= 5 && verdicts.iter().flatten().flatten().count() == 0, "{verdicts:?}");
}
