//! Faults that users of other solvers report.

use isofront::{Error, Grid, Mask, Method, Pixel, Problem};

use crate::{drawn, size};

#[test]
fn a_source_in_a_corner_or_on_the_border_spreads() {
    for &method in Method::ALL {
        for (source, along) in [((0, 0), (39, 0)), ((39, 29), (0, 29)), ((0, 15), (39, 15))] {
            let field =
                Problem::open_ground(size(40, 30)).source(source).unwrap().solve(method).unwrap();
            assert!((field.get(along) - 39.0).abs() < 1e-4, "{method} from {source:?}");
            assert!(field.to_grid().values().iter().all(|distance| distance.is_finite()));
        }
    }
}

#[test]
fn sources_read_zero_beyond_column_4000() {
    let shapes = Mask::from_fn(size(5000, 20), |pixel| pixel.x % 499 == 498 && pixel.y == 7);
    for &method in Method::ALL {
        let field = Problem::open_ground(shapes.size())
            .sources(&shapes)
            .unwrap()
            .source((4999, 19))
            .unwrap()
            .solve(method)
            .unwrap();
        assert!(
            shapes.pixels().chain([Pixel::new(4999, 19)]).all(|source| field.get(source) == 0.0),
            "{method}"
        );
    }
}

#[test]
fn the_front_does_not_leak_through_speed_zero() {
    let speeds = Grid::from_fn(size(40, 40), |pixel| if pixel.x == 20 { 0.0 } else { 2.0 });
    for method in [Method::Fmm, Method::Heap, Method::Fmm2, Method::Dijkstra] {
        let field = Problem::open_ground(speeds.size())
            .speed(speeds.clone())
            .unwrap()
            .source((3, 3))
            .unwrap()
            .solve(method)
            .unwrap();
        assert!((field.get((19, 3)) - 8.0).abs() < 1e-4);
        assert!(
            speeds.size().pixels().all(|pixel| field.get(pixel).is_finite() == (pixel.x < 20)),
            "{method}"
        );
    }
}

#[test]
fn nothing_squeezes_between_walls_that_meet_at_a_corner() {
    let fence = Mask::from_fn(size(40, 40), |pixel| pixel.x == pixel.y);
    for &method in Method::ALL {
        let field = Problem::new(fence.clone()).source((6, 5)).unwrap().solve(method).unwrap();
        assert!(
            fence.size().pixels().all(|pixel| field.get(pixel).is_finite() == (pixel.x > pixel.y)),
            "{method}"
        );
        assert!(field.trace((5, 6)).is_none());
    }
}

#[test]
fn a_start_in_a_wall_or_beyond_the_grid_is_an_error() {
    let problem = Problem::new(drawn(&[".#", ".."]));
    assert!(matches!(problem.clone().source((1, 0)), Err(Error::OnWall(_))));
    assert!(matches!(problem.clone().source((2, 0)), Err(Error::Outside { .. })));
    assert!(matches!(problem.solve(Method::Fmm), Err(Error::NoSource)));
    let stopped = problem.source((0, 0)).unwrap().speed(Grid::filled(size(2, 2), 0.0)).unwrap();
    assert!(matches!(stopped.solve(Method::Fmm), Err(Error::OnWall(_))));
}

#[test]
fn a_path_over_open_ground_is_one_straight_line_at_any_angle() {
    for method in [Method::Fmm, Method::Fmm2, Method::Exact] {
        let field =
            Problem::open_ground(size(301, 301)).source((150, 150)).unwrap().solve(method).unwrap();
        for target in
            (0..=300).step_by(7).flat_map(|along| [Pixel::new(along, 0), Pixel::new(300, along)])
        {
            assert_eq!(
                field.trace(target).unwrap().points(),
                [Pixel::new(150, 150).centre(), target.centre()]
            );
        }
    }
}

#[test]
fn the_descent_arrives_from_a_ridge_and_over_level_ground() {
    // The target is equally far by both ways round the wall.
    let walls = Mask::from_fn(size(41, 41), |pixel| pixel.x == 20 && (5..36).contains(&pixel.y));
    let field = Problem::new(walls).source((10, 20)).unwrap().solve(Method::Fmm).unwrap();
    assert!(
        (field.trace((30, 20)).unwrap().length() - (2.0 * 9.5f64.hypot(15.5) + 1.0)).abs() < 0.6
    );

    // Beyond the slow band, a step is too small to change the time at all.
    let speeds = Grid::from_fn(size(60, 20), |pixel| if pixel.x == 10 { 1e-20 } else { 1.0 });
    let field = Problem::open_ground(speeds.size())
        .speed(speeds)
        .unwrap()
        .source((0, 0))
        .unwrap()
        .solve(Method::Fmm)
        .unwrap();
    assert_eq!(field.get((30, 9)), field.get((59, 19)));
    assert_eq!(field.trace((59, 19)).unwrap().start(), Pixel::new(0, 0).centre());
    assert!(field.flow().values().iter().skip(1).all(|&step| step != [0.0; 2]));
}

#[test]
fn a_corridor_longer_than_f32_can_count_stays_exact() {
    let side = 1001;
    let walls = Mask::from_fn(size(side, side), |Pixel { x, y }| {
        y % 2 == 1 && x != if y % 4 == 1 { side - 1 } else { 0 }
    });
    let (start, steps) = (2e7, (walls.inverted().count() - 1) as f64);
    let field =
        Problem::new(walls).source_starting_at((0, 0), start).unwrap().solve(Method::Fmm).unwrap();
    assert_eq!(field.get((side - 1, side - 1)), start + steps);
    assert_eq!(field.trace((side - 1, side - 1)).unwrap().length(), steps);
}
