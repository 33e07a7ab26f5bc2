//! SRTM tiles and their names, `.prj` files and costs, and where on the Earth they say that a map lies.

#![no_main]

mod scratch;

use isofront::{Map, Point};

const GRID: &[u8] = b"ncols 2\nnrows 1\nxllcorner 500000\nyllcorner 40\ncellsize 10\n1 2";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name: String =
        String::from_utf8_lossy(bytes).chars().take(12).filter(|c| c.is_alphanumeric()).collect();
    let tile = scratch::file(
        &format!("{name}.hgt"),
        if bytes.len() > 20 { bytes } else { &[1; 2 * 61 * 61] },
    );
    scratch::file("grid.prj", bytes);
    for path in [&tile, &scratch::file("grid.asc", GRID), &scratch::file("costs", bytes)] {
        let Ok(map) = Map::open(path) else { continue };
        let corner = |place: &isofront::Georeference| {
            place.globe()?.lonlat(place.to_world(Point::default()))
        };
        assert!(
            map.georeference()
                .and_then(|place| corner(place).ok())
                .is_none_or(|at| at.x.abs() <= 180.0)
        );
        drop(map.into_speeds_from_costs());
    }
    std::fs::remove_file(tile).unwrap();
});
