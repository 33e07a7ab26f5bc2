//! Each method against mathematics.

use isofront::{Convergence, Grid, Method, Problem, Study};

use crate::size;

#[test]
fn the_first_diagonal_neighbour_reads_one_plus_half_root_two() {
    let field =
        Problem::open_ground(size(21, 21)).source((10, 10)).unwrap().solve(Method::Fmm).unwrap();
    assert!((field.get((11, 11)) - (1.0 + 0.5f64.sqrt())).abs() < 1e-6);
}

#[test]
fn errors_on_the_open_square_are_the_known_ones() {
    let study =
        Study::of_open_square(1024, &[Method::Fmm, Method::Fmm2, Method::Exact, Method::Dijkstra])
            .unwrap();
    let [first, second, exact, octile] = study.measurements() else { panic!() };
    assert!((first.max - 2.11).abs() < 0.01 && first.errors[(512, 0)].abs() < 1e-4);
    assert_eq!((first.worst.x, first.worst.y), (0, 0));
    assert!(second.max < 0.01 && exact.max < 1e-9);
    // Eight neighbours are worst at 22.5°, by a factor of √(4 - 2√2).
    assert!((1.0 + octile.max_relative - (4.0 - 8f64.sqrt()).sqrt()).abs() < 1e-6);
}

#[test]
fn each_method_converges_at_its_order() {
    let found = Convergence::of_open_square(
        200,
        &[Method::Fmm, Method::Heap, Method::Fmm2, Method::Dijkstra, Method::Exact],
    )
    .unwrap();
    let orders: Vec<_> = found.series().iter().map(|series| series.order()).collect();
    // A point source costs first order a logarithm, which shows as an order a little under 1.
    for (order, expected) in orders.iter().zip([0.7..0.9, 0.7..0.9, 1.8..2.2, -0.05..0.05]) {
        assert!(expected.contains(&order.unwrap()), "{orders:?}");
    }
    assert_eq!(orders[4], None);
}

#[test]
fn in_a_linear_gradient_of_speed_times_follow_the_closed_form() {
    let (gradient, speed) = (0.01, |y: usize| 1.0 + 0.01 * y as f64);
    let speeds = Grid::from_fn(size(600, 600), |pixel| speed(pixel.y) as f32);
    let problem =
        Problem::open_ground(speeds.size()).speed(speeds).unwrap().source((100, 100)).unwrap();
    let truth = (1.0
        + gradient * gradient * 450f64.hypot(120.0).powi(2) / (2.0 * speed(100) * speed(220)))
    .acosh()
        / gradient;
    let error = |method| (problem.solve(method).unwrap().get((550, 220)) - truth).abs();
    assert!(error(Method::Fmm) < 1.0 && error(Method::Fmm2) < error(Method::Fmm) / 3.0);
}

#[test]
fn the_closed_forms_agree_with_the_exact_method_or_are_converged_to() {
    use isofront::{Case, Convergence, Method, Study};
    for side in [7, 40, 101] {
        assert!(
            Study::of_case(Case::Shadow, side, &[Method::Exact]).unwrap().measurements()[0].max
                < 1e-9
        );
    }
    for (case, method, order) in
        [(Case::Gradient, Method::Fmm2, 1.8), (Case::Circle, Method::Fmm, 0.9)]
    {
        let found = Convergence::of_case(case, 80, &[method]).unwrap();
        assert!(found.series()[0].order().unwrap() > order, "{found:?}");
    }
}

#[test]
fn a_reference_is_measured_against_from_its_zero_and_on_coarser_grids() {
    use isofront::task::{ErrorTask, Findings};
    use isofront::{Grid, Method, Numbers, Size};
    let size = Size::new(130, 97).unwrap();
    let mut task = ErrorTask::default();
    task.ground.speeds = Some(Numbers::from(Grid::filled(size, 4.0)).into());
    assert!(matches!(task.run(None), Err(isofront::Error::NoReference)));

    let truth = Grid::from_fn(size, |at| at.distance((37, 50).into()) / 4.0);
    (task.reference, task.methods, task.convergence) =
        (Some(Numbers::from(truth).into()), vec![Method::Fmm], true);
    let Findings::Convergence(found) = task.run(None).unwrap().findings else { panic!() };
    let series = &found.series()[0];
    assert!(series.errors[3].0 == 130 && (0.3..0.45).contains(&series.errors[3].1[0]));
    assert!((0.6..1.0).contains(&series.order().unwrap()), "{series:?}");
}
