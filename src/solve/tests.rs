//! The solvers against each other and against plain searches, on seeded random problems.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::moves::STEPS;
use super::second_order::Start;
use super::setup::Setup;
use super::solution::{BackPointers, Solved, Values};
use super::*;
use crate::grid::{Cell, Grid, Mask, Pixel, Shape, Size};

pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        // A smaller seed is no simpler a case.
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

/// Open ground, specks, coarse blocks or a lattice of corridors with loops.
pub(crate) fn random_walls(random: &mut fastrand::Rng, longest: usize) -> Mask {
    let size = Size::new(random.usize(1..=longest), random.usize(1..=longest)).unwrap();
    let (kind, density, period) = (random.u8(0..4), random.f32() * 0.42, random.usize(2..=7));
    let noise = Grid::from_vec(size, (0..size.area()).map(|_| random.f32()).collect()).unwrap();
    Mask::from_fn(size, |Pixel { x, y }| match kind {
        0 => false,
        1 => noise[(x, y)] < density,
        2 => noise[(x / period, y / period)] < density,
        _ => {
            let period = if period < 5 { 2 } else { period };
            match (x % period == 0, y % period == 0) {
                (true, true) => true,
                (false, false) => false,
                (vertical, _) => {
                    noise[(x / period * period + usize::from(!vertical), y / period * period)]
                        < 0.45
                }
            }
        }
    })
}

pub(crate) fn random_pixel(random: &mut fastrand::Rng, size: Size) -> Pixel {
    Pixel::new(random.usize(..size.width), random.usize(..size.height))
}

/// Any mixture of walls, cells, late starts, drawn sources, limits and, if allowed, speeds.
pub(crate) fn random_problem(seed: u64, longest: usize, with_speeds: bool) -> Problem {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut walls = random_walls(&mut random, longest);
    let size = walls.size();
    let sources: Vec<_> =
        (0..random.usize(1..4)).map(|_| random_pixel(&mut random, size)).collect();
    sources.iter().for_each(|&source| walls.set(source, false));
    let mut problem = Problem::new(walls);
    if random.u8(0..4) == 0 {
        problem = problem.cell(Cell::new(0.3 + random.f64() * 3.0, 0.3 + random.f64()).unwrap());
    }
    if with_speeds && random.u8(0..3) == 0 {
        let (decades, grain) = ([0.05, 1.0, 8.0][random.usize(..3)], random.usize(1..20));
        let noise = (0..size.area()).map(|_| 10f32.powf(-decades * random.f32()));
        let noise = Grid::from_vec(size, noise.collect()).unwrap();
        problem = problem
            .speed(Grid::from_fn(size, |pixel| noise[(pixel.x / grain, pixel.y / grain)]))
            .unwrap();
    }
    if random.u8(0..5) == 0 {
        let centre = random_pixel(&mut random, size);
        let radius = random.f64() * longest as f64 / 8.0;
        problem = problem
            .sources(&Mask::from_fn(size, |pixel| pixel.distance(centre) <= radius))
            .unwrap();
    }
    if random.u8(0..6) == 0 {
        problem = problem.max_distance(random.f64() * longest as f64).unwrap();
    }
    let latest = [0.0, 0.0, 3.0, 2000.0][random.usize(..4)];
    sources.into_iter().fold(problem, |problem, source| {
        problem.source_starting_at(source, latest * random.f64()).unwrap()
    })
}

/// A volume, or a page with a seam, with any mixture of walls, cells, speeds and late starts.
pub(crate) fn random_space(seed: u64, longest: usize) -> Problem {
    let mut random = fastrand::Rng::with_seed(seed);
    let is_volume = random.u8(0..3) > 0;
    let mut side = || random.usize(1..=if is_volume { longest } else { 5 * longest });
    let shape = Shape::new(side(), side(), if is_volume { side() } else { 1 }).unwrap();
    let size = shape.stacked();
    let noise = Grid::from_vec(size, (0..size.area()).map(|_| random.f64()).collect()).unwrap();
    let coarse =
        |pixel: Pixel, grain: usize| noise[shape.stack(shape.voxel(pixel).map(|at| at / grain))];
    let (density, grain) = ([0.0, 0.2, 0.38][random.usize(..3)], random.usize(1..6));
    let sources: Vec<_> =
        (0..random.usize(1..4)).map(|_| random_pixel(&mut random, size)).collect();
    let walls = Mask::from_fn(size, |at| coarse(at, grain) < density && !sources.contains(&at));
    let wraps = [random.bool() || !is_volume, random.bool(), random.bool()];
    let mut problem = Problem::volume(shape, walls).unwrap().wrap(wraps);
    if random.u8(0..3) == 0 {
        let [dx, dy, dz] = [(); 3].map(|()| 0.3 + 2.0 * random.f64());
        problem = problem.cell(Cell::voxel(dx, dy, dz).unwrap());
    }
    if random.u8(0..3) == 0 {
        let (decades, grain) = ([0.05, 1.0, 8.0][random.usize(..3)], random.usize(1..20));
        problem = problem
            .speed(Grid::from_fn(size, |at| 10f64.powf(-decades * coarse(at, grain))))
            .unwrap();
    }
    let latest = [0.0, 0.0, 3.0, 20000.0][random.usize(..4)];
    let add = |problem: Problem, source| {
        problem.source_starting_at(source, latest * random.f64()).unwrap()
    };
    sources.into_iter().fold(problem, add)
}

/// The share of pixels at which two fields differ by more than `relative`.
fn share_apart(ours: &Field, theirs: &Field, relative: f64) -> f64 {
    let limit = ours.limit;
    let is_apart = |&pixel: &Pixel| {
        let (a, b) = (ours.get(pixel), theirs.get(pixel));
        // A value just at the limit may round to either side of it.
        a != b && (a.min(limit) - b.min(limit)).abs() > relative * (1.0 + a.min(b))
    };
    ours.size().pixels().filter(is_apart).count() as f64 / ours.size().area() as f64
}

/// What `with` makes of the problem as the solvers see it.
pub(crate) fn with_setup<T>(problem: &Problem, with: impl FnOnce(&Setup) -> T) -> T {
    let (open, metric, speed) = (problem.free(), problem.metric(), problem.own_speed());
    let sources = problem.given_sources().resolve(open, metric, speed, None).unwrap();
    with(&problem.setup(&sources, problem.own_speed()))
}

fn field_of(problem: &Problem, values: Values) -> Field {
    let mut solved = Some(Solved { values, back_pointers: BackPointers::Gradient });
    problem.solve_with(|_| Ok(solved.take().unwrap())).unwrap()
}

/// The least time at each pixel, over its own start and one step from each neighbour.
fn after_one_more_step(setup: &Setup, field: &Field) -> Grid<f64> {
    let mut best = Grid::filled(setup.size(), f64::INFINITY);
    setup.all_seeds().for_each(|seed| best[seed.pixel] = best[seed.pixel].min(seed.start));
    for pixel in setup.open.pixels() {
        for &(dx, dy) in &STEPS[..8] {
            let touched = [(dx, dy), (dx, 0), (0, dy)].map(|step| pixel.step(step));
            if touched.iter().all(|&cell| setup.open.get(cell)) {
                let other = touched[0];
                let slowness = 0.5 * (setup.slowness(pixel) + setup.slowness(other));
                let cost = setup.cell().measure(other.centre() - pixel.centre()) * slowness;
                best[pixel] = best[pixel].min(field.get(other) + cost);
            }
        }
    }
    best
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn tiles_give_the_heaps_field_on_every_simd_level(seed: u64) {
        let problem = random_problem(seed, [40, 300, 700][seed as usize % 3], true);
        let heap = problem.solve(Method::Heap).unwrap();
        for level in crate::simd::levels() {
            match with_setup(&problem, |setup| tiled::march(setup, None, level)).unwrap() {
                Some(values) => {
                    let tiles = field_of(&problem, values);
                    prop_assert_eq!(share_apart(&tiles, &heap, 2e-6), 0.0);
                }
                None => prop_assert!(problem.size().width.min(problem.size().height) < 8),
            }
        }
    }

    #[test]
    fn second_order_tiles_settle_on_the_heaps_field(seed: u64) {
        let problem = random_problem(seed, 400, true);
        let first_order = |setup: &Setup| heap::march(setup, None).map(Values::Rows);
        let start = with_setup(&problem, |setup| Start::new(setup, first_order)).unwrap();
        let masks = Some(&start.masks);
        let heap = with_setup(&problem, |setup| heap::march(&start.applied_to(setup), masks));
        let heap = field_of(&problem, Values::Rows(heap.unwrap()));
        for level in crate::simd::levels() {
            let tiles = |setup: &Setup| tiled::march(&start.applied_to(setup), masks, level);
            match with_setup(&problem, tiles).unwrap() {
                // Where two neighbours tie, rounding picks the formula, which is worth a tenth of a step.
                Some(values) => {
                    let tiles = field_of(&problem, values);
                    let shares = [5e-3, 1e-2].map(|most| share_apart(&tiles, &heap, most));
                    prop_assert!(shares[0] < 0.04 && shares[1] < 0.01, "{shares:?}");
                }
                None => prop_assert!(problem.size().width.min(problem.size().height) < 8),
            }
        }
    }

    #[test]
    fn in_space_tiles_give_the_heaps_field_on_every_simd_level(seed: u64) {
        let problem = random_space(seed, [12, 40, 80][seed as usize % 3]);
        let heap = problem.solve(Method::Heap).unwrap();
        for level in crate::simd::levels() {
            if let Some(values) = with_setup(&problem, |setup| tiled::march(setup, None, level)).unwrap() {
                prop_assert_eq!(share_apart(&field_of(&problem, values), &heap, 3e-6), 0.0);
            }
        }
    }

    #[test]
    fn in_space_second_order_tiles_settle_on_the_heaps_field(seed: u64) {
        let problem = random_space(seed, 45);
        let first_order = |setup: &Setup| heap::march(setup, None).map(Values::Rows);
        let start = with_setup(&problem, |setup| Start::new(setup, first_order)).unwrap();
        let masks = Some(&start.masks);
        let heap = with_setup(&problem, |setup| heap::march(&start.applied_to(setup), masks));
        let heap = field_of(&problem, Values::Rows(heap.unwrap()));
        let tiles = |setup: &Setup| tiled::march(&start.applied_to(setup), masks, crate::simd::levels()[0]);
        match with_setup(&problem, tiles).unwrap() {
            Some(values) => prop_assert!(share_apart(&field_of(&problem, values), &heap, 1e-2) < 0.01),
            None => prop_assert!(problem.size().width.min(problem.size().height) < 8),
        }
    }

    #[test]
    fn every_method_reaches_the_same_pixels_and_none_is_zero_but_a_source(seed: u64) {
        let problem = random_problem(seed, 90, true).unlimited();
        let heap = problem.solve(Method::Heap).unwrap();
        let sources = with_setup(&problem, |setup| setup.source_mask());
        for field in Method::ALL.iter().filter_map(|&method| problem.solve(method).ok()) {
            for pixel in problem.size().pixels() {
                prop_assert_eq!(field.get(pixel).is_finite(), heap.get(pixel).is_finite());
                prop_assert!(field.get(pixel) > 0.0 || sources.get(pixel));
            }
        }
    }

    #[test]
    fn dijkstra_leaves_no_step_that_could_improve_a_pixel(seed: u64) {
        let problem = random_problem(seed, 60, true).unlimited();
        let field = problem.solve(Method::Dijkstra).unwrap();
        let best = with_setup(&problem, |setup| after_one_more_step(setup, &field));
        prop_assert_eq!(share_apart(&field, &field_of(&problem, Values::Rows(best)), 1e-12), 0.0);
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    for seed in 0..24 {
        let problem =
            if seed < 12 { random_problem(seed, 900, true) } else { random_space(seed, 130) };
        for method in [Method::Fmm, Method::Fmm2] {
            let on = |threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| problem.solve(method).unwrap().to_grid())
            };
            assert!(on(1) == on(3), "seed {seed}, {method}");
        }
    }
}
