//! `exact` against a plain search of the visibility graph, which shares no code with it.

use proptest::prelude::*;

use crate::grid::{Cell, Mask, Pixel, Point, Size};
use crate::solve::tests::{config, random_pixel, random_problem, with_setup};
use crate::solve::{Method, Problem};

/// Coordinates are doubled, so that pixel centres are even and the lines between pixels are odd.
type Node = (i64, i64);

/// Whether a path may be at the point `(x, y) / parts`.
fn is_passable(open: &Mask, (x, y): Node, parts: i64) -> bool {
    let cells =
        |at: i64| [(at + parts - 1).div_euclid(2 * parts), (at + parts).div_euclid(2 * parts)];
    let ([left, right], [top, bottom]) = (cells(x), cells(y));
    let free = [(left, top), (right, top), (right, bottom), (left, bottom)]
        .map(|(x, y)| open.get((x as usize, y as usize)));
    free != [false; 4] && free != [true, false, true, false] && free != [false, true, false, true]
}

/// Tests every point where the segment meets a line between pixels, and one between each two.
fn sees(open: &Mask, a: Node, b: Node) -> bool {
    let parts = 2 * (b.0 - a.0).abs().max(1) * (b.1 - a.1).abs().max(1);
    (0..=parts).all(|i| {
        is_passable(open, (a.0 * parts + (b.0 - a.0) * i, a.1 * parts + (b.1 - a.1) * i), parts)
    })
}

fn by_visibility_graph(problem: &Problem) -> impl Fn(Pixel) -> f64 {
    let (open, Size { width, height }) = (problem.free(), problem.size());
    let centre = |pixel: Pixel| (2 * pixel.x as i64, 2 * pixel.y as i64);
    let is_corner = |at: &Pixel| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].iter().filter(|&&step| open.get(at.step(step))).count()
            == 3
    };
    let corners = Size { width, height }
        .pixels()
        .filter(is_corner)
        .map(|at| ((centre(at).0 + 1, centre(at).1 + 1), f64::INFINITY));
    let seeds: Vec<_> = with_setup(problem, |setup| setup.all_seeds().collect());
    let cell = problem.metric().cell;
    let mut waiting: Vec<(Node, f64)> =
        seeds.iter().map(|seed| (centre(seed.pixel), seed.start)).chain(corners).collect();
    let by_way_of = move |(from, distance): (Node, f64), to: Node, best: f64| {
        let length = distance
            + cell.measure(Point::new((to.0 - from.0) as f64, (to.1 - from.1) as f64)) / 2.0;
        if length < best && sees(open, from, to) { length } else { best }
    };
    let mut settled = Vec::new();
    while let Some(nearest) =
        (0..waiting.len()).min_by(|&a, &b| waiting[a].1.total_cmp(&waiting[b].1))
    {
        let node = waiting.swap_remove(nearest);
        waiting.iter_mut().for_each(|(to, best)| *best = by_way_of(node, *to, *best));
        settled.push(node);
    }
    move |pixel| {
        settled.iter().fold(f64::INFINITY, |best, &node| by_way_of(node, centre(pixel), best))
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn exact_gives_the_visibility_graphs_distances(seed: u64) {
        let problem = random_problem(seed, 34, false);
        let (field, truth) = (problem.solve(Method::Exact).unwrap(), by_visibility_graph(&problem));
        for pixel in problem.free().pixels() {
            let (found, truth) = (field.get(pixel).min(field.limit), truth(pixel).min(field.limit));
            prop_assert!((found - truth).abs() < 1e-9, "{found} at {pixel} should be {truth}");
        }
    }

    #[test]
    fn open_ground_is_the_least_straight_line_across_bands(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = Size::new(random.usize(1..40), random.usize(1..200)).unwrap();
        let count = random.usize(1..30);
        let sources: Vec<_> = (0..count).map(|_| random_pixel(&mut random, size)).collect();
        let cell = Cell::new(1.0, [1.0, 0.3, 7.0][random.usize(..3)]).unwrap();
        let mut problem = Problem::open_ground(size).cell(cell);
        for &source in &sources {
            problem = problem.source(source).unwrap();
        }
        let field = problem.solve(Method::Exact).unwrap();
        for pixel in size.pixels() {
            let lines = sources.iter().map(|source| cell.measure(source.centre() - pixel.centre()));
            let truth = lines.fold(f64::MAX, f64::min);
            prop_assert!((field.get(pixel) - truth).abs() < 1e-9);
        }
    }
}

/// Beams that are not cut soon enough give the right answer, a hundred times more slowly.
#[test]
fn a_line_or_a_ring_of_sources_costs_few_beams_for_each_pixel() {
    let size = Size::new(300, 300).unwrap();
    let line = Mask::from_fn(size, |pixel| pixel.y == pixel.x / 3 + 100);
    let ring =
        Mask::from_fn(size, |pixel| (pixel.distance(Pixel::new(150, 150)) - 120.0).abs() < 0.6);
    for sources in [line, ring] {
        let problem = Problem::open_ground(size).sources(&sources).unwrap();
        let advances = with_setup(&problem, super::Sight::cast).unwrap().advances;
        assert!(advances < 4 * size.area(), "{advances} advances");
    }
}
