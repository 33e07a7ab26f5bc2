//! Volumes, seams, level sets and extension, against closed forms and against each other.

use isofront::{Cell, Field, Grid, Mask, Method, Pixel, Problem, Shape};
use proptest::prelude::*;

use crate::{seeded, size};

fn filled(shape: Shape, value: impl Fn([f64; 3]) -> f64 + Sync) -> Grid<f64> {
    Grid::from_fn(shape.stacked(), |pixel| value(shape.voxel(pixel).map(|at| at as f64)))
}

fn open(shape: Shape) -> Problem {
    Problem::volume(shape, Mask::empty(shape.stacked())).unwrap()
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

fn mean_error(ours: &Grid<f64>, truth: &Grid<f64>) -> f64 {
    let errors = ours.values().iter().zip(truth.values()).map(|(a, b)| (a - b).abs());
    errors.sum::<f64>() / truth.values().len() as f64
}

fn random_shape(random: &mut fastrand::Rng, longest: usize) -> Shape {
    let depth = if random.bool() { 1 } else { random.usize(2..longest) };
    Shape::new(random.usize(1..2 * longest), random.usize(1..longest), depth).unwrap()
}

fn random_pixel(random: &mut fastrand::Rng, shape: Shape) -> Pixel {
    shape.pixel(shape.sides().map(|side| random.usize(..side))).unwrap()
}

/// The points of the path to a target, or none.
fn points(field: &Field, target: Pixel) -> Vec<Vec<[f64; 3]>> {
    let Some(path) = field.trace(target) else { return Vec::new() };
    let point =
        |i: usize| [path.points()[i].x, path.points()[i].y, *path.depths().get(i).unwrap_or(&0.0)];
    path.pieces().map(|piece| piece.map(point).collect()).collect()
}

#[test]
fn the_distance_from_a_ball_converges_and_second_order_does_better() {
    for depth_share in [0, 1] {
        let error = |side: usize, method: Method| {
            let shape = Shape::new(side, side, 1.max(side * depth_share)).unwrap();
            let centre = [0.47, 0.52, 0.5 * depth_share as f64].map(|share| share * side as f64);
            let radius = side as f64 / 4.0;
            let levels = filled(shape, |at| apart(at, centre).powi(2) - radius * radius);
            let field = open(shape).solve_level_set(levels.view(), None, method).unwrap();
            mean_error(&field.to_grid(), &filled(shape, |at| apart(at, centre) - radius))
                / side as f64
        };
        let [coarse, fine] =
            [32, 96].map(|side| [error(side, Method::Fmm), error(side, Method::Fmm2)]);
        assert!(fine[0] < 0.4 * coarse[0] && fine[1] < 0.5 * coarse[1], "{coarse:?} {fine:?}");
        assert!(fine[1] < 0.4 * fine[0] && fine[1] * 96.0 < 0.1, "{fine:?}");
    }
}

#[test]
fn a_flat_contour_is_placed_within_the_cell_on_unequal_sides() {
    let shape = Shape::new(20, 30, 40).unwrap();
    let levels = filled(shape, |[_, _, z]| 7.0 * (z - 11.3));
    let problem = open(shape).cell(Cell::voxel(1.0, 3.0, 0.5).unwrap());
    for method in [Method::Fmm, Method::Heap, Method::Fmm2] {
        let field = problem.solve_level_set(levels.view(), None, method).unwrap();
        assert!(
            mean_error(&field.into_grid(), &filled(shape, |[_, _, z]| 0.5 * (z - 11.3))) < 1e-5
        );
    }
}

#[test]
fn a_source_between_pixels_is_measured_from_where_it_is() {
    for (shape, source) in
        [(Shape::new(200, 150, 1), [80.3, 70.5, 0.0]), (Shape::new(70, 60, 50), [30.5, 20.2, 25.7])]
    {
        let shape = shape.unwrap();
        let field = open(shape).source_at(source).unwrap().solve(Method::Fmm2).unwrap();
        assert!(mean_error(&field.to_grid(), &filled(shape, |at| apart(at, source))) < 0.1);
        let path = field.trace((0, 0)).unwrap();
        assert!((path.length() - apart([0.0; 3], source)).abs() < 1e-6, "{path:?}");
        assert!(field.labels().values().iter().all(|&label| label == 0));
    }
}

#[test]
fn values_are_carried_along_the_normals_of_a_ball() {
    let (shape, centre) = (Shape::new(60, 60, 60).unwrap(), [29.7, 30.2, 29.4]);
    let levels = filled(shape, |at| apart(at, centre) - 12.0);
    let truth = filled(shape, |at| (at[2] - centre[2]) / apart(at, centre));
    let near_the_ball = filled(shape, |at| (at[2] - centre[2]) / 12.0);
    let field = open(shape).solve_level_set(levels.view(), None, Method::Fmm2).unwrap();
    let extended = field.extend_from_contour(levels.view(), near_the_ball.view(), None).unwrap();
    assert!(mean_error(&extended, &truth) < 0.025);
}

#[test]
fn a_shape_that_spans_pages_and_a_seam_has_one_label() {
    let shape = Shape::new(12, 9, 5).unwrap();
    let mut sources = Mask::empty(shape.stacked());
    for voxel in [[0, 2, 0], [11, 3, 1], [5, 8, 1], [5, 0, 2]] {
        sources.set(shape.pixel(voxel).unwrap(), true);
    }
    let problem = open(shape).sources(&sources).unwrap().wrap([true, false, false]);
    let labels = problem.solve(Method::Fmm).unwrap().labels();
    assert_eq!(sources.pixels().map(|pixel| labels[pixel]).collect::<Vec<_>>(), [0, 0, 1, 2]);
}

#[test]
fn a_path_crosses_the_seam_in_two_pieces() {
    let walls = Mask::from_fn(size(100, 40), |pixel| pixel.x == 50);
    let field = Problem::new(walls)
        .wrap([true, false, false])
        .source((10, 20))
        .unwrap()
        .solve(Method::Fmm)
        .unwrap();
    assert_eq!(field.get((90, 20)), 20.0);
    let pieces = [[[10.0, 20.0, 0.0], [-0.5, 20.0, 0.0]], [[99.5, 20.0, 0.0], [90.0, 20.0, 0.0]]];
    assert_eq!(points(&field, Pixel::new(90, 20)), pieces);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn exact_is_the_distance_to_the_nearest_copy_of_a_source(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (shape, wraps) = (random_shape(random, 20), [(); 3].map(|()| random.bool()));
        let sides = [(); 3].map(|()| 0.5 + random.f64());
        let sources = [(); 3].map(|()| random_pixel(random, shape));
        let problem = open(shape).wrap(wraps).cell(Cell::voxel(sides[0], sides[1], sides[2]).unwrap());
        let problem = sources.iter().fold(problem, |problem, &source| problem.source(source).unwrap());
        let to = |at: [f64; 3], source: Pixel| {
            let along = |axis: usize| {
                let gap = (at[axis] - shape.voxel(source)[axis] as f64).abs();
                sides[axis] * if wraps[axis] { gap.min(shape.sides()[axis] as f64 - gap) } else { gap }
            };
            apart([0, 1, 2].map(along), [0.0; 3])
        };
        let field = problem.solve(Method::Exact).unwrap();
        let truth = filled(shape, |at| sources.map(|source| to(at, source)).into_iter().fold(f64::MAX, f64::min));
        prop_assert!(mean_error(&field.to_grid(), &truth) < 1e-12);
        let (target, labels) = (random_pixel(random, shape), field.labels());
        prop_assert!((field.trace(target).unwrap().length() - truth[target]).abs() < 1e-9);
        let at = shape.voxel(target).map(|at| at as f64);
        prop_assert!((to(at, sources[labels[target] as usize]) - truth[target]).abs() < 1e-9);
    }

    #[test]
    fn shifting_a_wrapped_level_set_shifts_its_field(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (shape, phases) = (random_shape(random, 50), [(); 3].map(|()| 6.0 * random.f64()));
        let shift = shape.sides().map(|side| random.usize(..side));
        let wave = |at: [f64; 3], i: usize| (std::f64::consts::TAU * at[i] / shape.sides()[i] as f64 + phases[i]).sin();
        let levels = filled(shape, |at| wave(at, 0) + 0.7 * wave(at, 1) + 0.2 * wave(at, 2));
        let shifted = |grid: &Grid<f64>| {
            filled(shape, |at| grid[shape.pixel([0, 1, 2].map(|i| (at[i] as usize + shift[i]) % shape.sides()[i])).unwrap()])
        };
        for (method, tolerance) in [(Method::Fmm, 1e-5), (Method::Fmm2, 1e-3)] {
            let solve = |levels: &Grid<f64>| open(shape).wrap([true; 3]).solve_level_set(levels.view(), None, method);
            let (Ok(field), Ok(other)) = (solve(&levels), solve(&shifted(&levels))) else { continue };
            prop_assert!(mean_error(&shifted(&field.into_grid()), &other.into_grid()) < tolerance);
        }
    }

    #[test]
    fn second_order_on_a_plane_is_that_of_a_volume_of_like_pages(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (width, height, pitch) = (random.usize(20..330), random.usize(20..60), 3.0 + 20.0 * random.f64());
        let [page, pages] = [1, 3].map(|depth| {
            let shape = Shape::new(width, height, depth).unwrap();
            let levels = filled(shape, |[x, y, _]| (x / pitch).sin() + (y / pitch + 1.0).cos() - 0.9);
            open(shape).solve_level_set(levels.view(), None, Method::Fmm2).map(Field::into_grid)
        });
        let (Ok(page), Ok(pages)) = (page, pages) else { return Ok(()) };
        prop_assert!(mean_error(&Grid::from_fn(page.size(), |pixel| pages[pixel]), &page) < 1e-3);
    }

    #[test]
    fn paths_keep_out_of_walls_and_come_from_a_source(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (shape, wraps) = (random_shape(random, 30), [true, random.bool(), random.bool()]);
        let [source, target] = [(); 2].map(|()| random_pixel(random, shape));
        let mut walls = Mask::empty(shape.stacked());
        walls.size().pixels().for_each(|pixel| walls.set(pixel, pixel != source && random.f32() < 0.3));
        let problem = Problem::volume(shape, walls.clone()).unwrap().wrap(wraps).source(source).unwrap();
        for method in [Method::Fmm, Method::Fmm2] {
            let field = problem.solve(method).unwrap();
            let pieces = points(&field, target);
            prop_assert_eq!(pieces.is_empty(), field.get(target).is_infinite());
            let Some(path) = field.trace(target) else { continue };
            prop_assert_eq!(pieces[0][0], shape.voxel(source).map(|at| at as f64));
            prop_assert!(path.length() <= 1.1 * field.get(target) + 1.0);
            for pair in pieces.iter().flat_map(|piece| piece.windows(2)).filter(|pair| apart(pair[0], pair[1]) > 1e-6) {
                for share in (0..97).map(|i| (f64::from(i) + 0.37) / 97.0) {
                    let at = [0, 1, 2].map(|i| (pair[0][i] + share * (pair[1][i] - pair[0][i])).round() as usize);
                    prop_assert!(!walls.get(shape.pixel(at).unwrap()));
                }
            }
        }
    }
}
