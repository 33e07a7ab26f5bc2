//! Walks over surfaces whose answers are known.

use isofront::{Cell, Grid, Neighbours, Slope, Terrain, WalkRules};
use proptest::prelude::*;

use crate::{Scratch, seeded, size};

const ALL: [Neighbours; 3] = [Neighbours::Eight, Neighbours::Sixteen, Neighbours::ThirtyTwo];

fn limit(text: &str) -> WalkRules {
    WalkRules::default().max_slope(text.parse().unwrap())
}

fn length(
    terrain: &Terrain,
    from: (usize, usize),
    to: (usize, usize),
    rules: WalkRules,
) -> Option<f64> {
    terrain.walks_from(from, rules).unwrap().to(to).map(|walk| walk.length())
}

#[test]
fn a_steep_plane_is_crossed_on_the_level_and_climbed_in_zigzags() {
    let plane =
        Terrain::new(Grid::from_fn(size(40, 40), |cell| 0.2 * cell.x as f64 - 5.0), Cell::UNIT);
    assert_eq!(length(&plane, (5, 0), (5, 30), limit("1")), Some(30.0));
    assert_eq!(length(&plane, (0, 20), (20, 20), limit("10%")), None);
    let walk = plane
        .walks_from((0, 20), limit("10%").neighbours(Neighbours::Sixteen))
        .unwrap()
        .to((20, 20))
        .unwrap();
    assert!(
        (walk.length() - 20.0 * 5.04f64.sqrt()).abs() < 1e-9
            && (walk.ascent() - 4.0).abs() < 1e-9
            && walk.descent() == 0.0
    );
    assert!((walk.steepest().to_grade() - 0.2 / 5f64.sqrt()).abs() < 1e-9);
    let uphill = WalkRules::default().max_uphill(Slope::degrees(5.0).unwrap());
    assert!(
        length(&plane, (0, 20), (20, 20), uphill).is_none()
            && length(&plane, (20, 20), (0, 20), uphill).is_some()
    );
}

#[test]
fn no_step_jumps_missing_data_a_ridge_or_a_ditch() {
    for barrier in [f64::NAN, 50.0, -50.0] {
        let terrain = Terrain::new(
            Grid::from_fn(size(20, 20), |cell| if cell.x == 10 { barrier } else { 0.0 }),
            Cell::UNIT,
        );
        assert!(ALL.iter().all(|&neighbours| {
            length(&terrain, (2, 9), (17, 9), limit("30").neighbours(neighbours)).is_none()
        }));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_least_slope_is_just_where_a_route_appears(seed: u64, neighbours in prop::sample::select(&ALL[..])) {
        let mut random = fastrand::Rng::with_seed(seed);
        let heights = Grid::from_vec(size(15, 12), (0..180).map(|_| random.f64()).collect()).unwrap();
        let (terrain, rules) = (Terrain::new(heights, Cell::new(2.0, 3.0).unwrap()), WalkRules::default().neighbours(neighbours));
        let least = terrain.least_slope((0, 0), (14, 11), rules).unwrap().unwrap().to_grade();
        let within = |grade: f64| terrain.walks_from((0, 0), rules.max_slope(Slope::grade(grade).unwrap())).unwrap().to((14, 11));
        prop_assert!(within(least * 0.999_999).is_none());
        prop_assert!(within(least * 1.000_001).is_some_and(|walk| (walk.steepest().to_grade() / least - 1.0).abs() < 1e-5));
    }
}

#[test]
fn a_saved_field_lies_where_its_terrain_does() {
    let scratch = Scratch::new();
    let grid = "NCOLS 3\nnrows 2\nxllcenter 500005\nyllcenter 4000005\ncellsize 10\nNODATA_value -1\n0 0 -1\n0 0 24\n";
    let terrain = Terrain::open(scratch.file("in.asc", grid)).unwrap();
    let (walks, place) =
        (terrain.walks_from((0, 1), WalkRules::default()).unwrap(), terrain.georeference());
    walks.field().save_with(scratch.path("out.tif"), place, None).unwrap();
    let saved = Terrain::open(scratch.path("out.tif")).unwrap();
    assert!(
        saved.georeference() == place
            && saved.heights()[(2, 0)].is_nan()
            && saved.heights().row(1) == [0.0, 10.0, 36.0]
    );
    walks.to((2, 1)).unwrap().save(scratch.path("out.csv"), place).unwrap();
    assert!(scratch.text("out.csv").ends_with("height,distance\n0,1,500005,4000005,0,0\n1,1,500015,4000005,0,10\n2,1,500025,4000005,24,36\n"));
}

#[test]
fn a_grid_in_degrees_gets_cells_in_metres_and_a_picture_needs_a_scale() {
    let scratch = Scratch::new();
    let cell = Terrain::open(scratch.file(
        "in.asc",
        "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 59.999\ncellsize 0.001\n1 2\n3 4",
    ))
    .unwrap()
    .cell();
    assert!((cell.dy - 111.195).abs() < 1e-3 && (cell.dx - 55.5975).abs() < 1e-3);
    image::ImageBuffer::from_pixel(2, 2, image::Luma([40_001u16]))
        .save(scratch.path("in.png"))
        .unwrap();
    assert!(matches!(
        Terrain::open(scratch.path("in.png")).unwrap_err().cause(),
        isofront::Error::NoHeightScale
    ));
    assert_eq!(
        Terrain::open_with(scratch.path("in.png"), Some(0.5), None).unwrap().heights()[(1, 1)],
        20_000.5
    );
}

#[test]
fn a_hill_hides_the_route_behind_it() {
    let heights =
        isofront::Landscape::default().hill((50.0, 40.0), 9.0, 40.0).heights(size(101, 81));
    let (terrain, scratch) = (Terrain::new(heights, Cell::UNIT), Scratch::new());
    let walks = terrain.walks_from((0, 2), WalkRules::default()).unwrap();
    let stretches_from = |bearing| {
        let viewpoint = isofront::Viewpoint::new(bearing, 15.0).unwrap();
        walks
            .view(walks.to((100, 2)).as_ref(), &Default::default(), viewpoint)
            .save(scratch.path("view.svg"))
            .unwrap();
        scratch
            .text("view.svg")
            .lines()
            .find(|line| line.contains("\"route\""))
            .unwrap()
            .matches('M')
            .count()
    };
    assert_eq!((stretches_from(0.0), stretches_from(180.0)), (1, 2));
}
