//! Numbers that a solver can get wrong while looking right.

use isofront::{Cell, Field, Grid, Mask, Method, Path, Pixel, Problem};

use crate::size;

fn over(speeds: Grid<f64>, source: Pixel) -> Problem {
    Problem::open_ground(speeds.size()).speed(speeds).unwrap().source(source).unwrap()
}

/// The mean error of `fmm2` on the unit square where the speed is 1 + 2y.
fn error_in_a_gradient(side: usize) -> f64 {
    let (step, source) = (1.0 / (side - 1) as f64, Pixel::new(side / 2, side / 2));
    let speed = |at: Pixel| 1.0 + 2.0 * step * at.y as f64;
    let problem = over(Grid::from_fn(size(side, side), speed), source);
    let field = problem.cell(Cell::new(step, step).unwrap()).solve(Method::Fmm2).unwrap();
    let error = |at: Pixel| {
        let squared = (step * at.distance(source)).powi(2);
        (field.get(at) - (1.0 + 2.0 * squared / (speed(at) * speed(source))).acosh() / 2.0).abs()
    };
    field.size().pixels().map(error).sum::<f64>() / field.size().area() as f64
}

#[test]
fn fmm2_is_second_order_where_the_speed_is_smooth() {
    let (coarse, fine) = (error_in_a_gradient(101), error_in_a_gradient(401));
    assert!((coarse / fine).log(4.0) > 1.8 && fine < 5e-6, "{coarse} and {fine}");
}

#[test]
fn one_pixel_of_barely_another_speed_does_not_spoil_fmm2() {
    let source = Pixel::new(100, 100);
    let speed = |at: Pixel| if at == Pixel::new(101, 100) { 1.000_001 } else { 1.0 };
    let field = over(Grid::from_fn(size(201, 201), speed), source).solve(Method::Fmm2).unwrap();
    assert!(field.size().pixels().all(|at| (field.get(at) - at.distance(source)).abs() < 0.03));
}

#[test]
fn unit_steps_survive_behind_a_very_slow_band() {
    for slow in [1e-5, 1e-7, 1e-9] {
        let speeds = Grid::from_fn(size(64, 64), |at| if at.x == 5 { slow } else { 1.0 });
        let problem = over(speeds, Pixel::new(0, 0));
        let [tiles, heap] = [Method::Fmm, Method::Heap].map(|way| problem.solve(way).unwrap());
        for at in problem.size().pixels().filter(|at| at.x > 6) {
            let rise = |field: &Field| field.get(at) - field.get((at.x - 1, at.y));
            assert!((rise(&tiles) - rise(&heap)).abs() < 1e-2, "at {at} behind {slow}");
        }
        let length = |field: &Field| field.trace((63, 40)).unwrap().length();
        assert!((length(&tiles) - length(&heap)).abs() < 0.5);
    }
}

#[test]
fn speeds_keep_all_their_digits_and_their_range() {
    for speed in [1e-50, 0.1, 1e40] {
        let problem = over(Grid::filled(size(20, 20), speed), Pixel::new(0, 0));
        for (method, tolerance) in [(Method::Heap, 1e-14), (Method::Fmm, 1e-6)] {
            let time = problem.solve(method).unwrap().get((19, 0));
            assert!((time * speed / 19.0 - 1.0).abs() < tolerance, "{time} at {speed}");
        }
    }
}

/// On a border between two pixels, the faster counts.
fn time_along(path: &Path, speeds: &Grid<f64>) -> f64 {
    let mut time = 0.0;
    for leg in path.points().windows(2) {
        let (dx, dy) = (leg[1].x - leg[0].x, leg[1].y - leg[0].y);
        for share in (0..1000).map(|i| (f64::from(i) + 0.5) / 1000.0) {
            let (x, y) = (leg[0].x + share * dx, leg[0].y + share * dy);
            let near = [(-0.02, -0.02), (-0.02, 0.02), (0.02, -0.02), (0.02, 0.02)]
                .map(|(u, v)| speeds[((x + u).round() as usize, (y + v).round() as usize)]);
            time += dx.hypot(dy) / 1000.0 / near.into_iter().fold(0.0, f64::max);
        }
    }
    time
}

#[test]
fn among_slow_lakes_a_path_costs_what_the_field_says() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let lakes: Vec<_> =
            (0..40).map(|_| Pixel::new(random.usize(8..56), random.usize(..64))).collect();
        let speed =
            |at: Pixel| if lakes.iter().any(|&lake| at.distance(lake) < 3.5) { 1e-3 } else { 1.0 };
        let speeds = Grid::from_fn(size(64, 64), speed);
        let field = over(speeds.clone(), Pixel::new(1, 10)).solve(Method::Fmm).unwrap();
        let time = time_along(&field.trace((62, 50)).unwrap(), &speeds);
        assert!(time < 1.1 * field.get((62, 50)), "seed {seed}: {time}");
    }
}

#[test]
fn first_order_is_as_long_on_a_staircase_as_the_manual_says() {
    let walls = Mask::from_fn(size(200, 200), |at| at.x != at.y && at.x != at.y + 1);
    let problem = Problem::new(walls).source((0, 0)).unwrap();
    let [first, exact] =
        [Method::Fmm, Method::Exact].map(|method| problem.solve(method).unwrap().get((199, 199)));
    assert!((first / exact - 2f64.sqrt()).abs() < 0.01, "{first} against {exact}");
}

#[test]
fn a_slanting_line_of_slow_pixels_is_crossed_at_a_corner() {
    let speeds = Grid::from_fn(size(21, 21), |at| if at.x + at.y == 20 { 0.01 } else { 1.0 });
    let field = over(speeds.clone(), Pixel::new(2, 2)).solve(Method::Fmm).unwrap();
    assert!(time_along(&field.trace((18, 18)).unwrap(), &speeds) < field.get((18, 18)));
}

#[test]
fn a_thin_slow_band_is_crossed_for_what_the_field_says_at_any_slant() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..60 {
        let (slope, half) = (2.0 * random.f64() - 1.0, 0.8 + 1.5 * random.f64());
        let is_slow = |at: Pixel| (at.x as f64 - 30.0 - slope * (at.y as f64 - 20.0)).abs() < half;
        let speeds = Grid::from_fn(size(60, 40), |at| if is_slow(at) { 1e-3 } else { 1.0 });
        let field =
            over(speeds.clone(), Pixel::new(2, random.usize(..40))).solve(Method::Fmm).unwrap();
        let end = (57, random.usize(..40));
        let time = time_along(&field.trace(end).unwrap(), &speeds);
        assert!(time < 1.1 * field.get(end), "case {case}: {time} for {}", field.get(end));
    }
}
