//! ESRI ASCII grids, GeoTIFF tags and matrices, and a walk on whatever they give.

#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(terrain) =
        isofront::Terrain::open_with(scratch::file("input", bytes), Some(1.0), None)
        && terrain.size().area() < 10_000
        && let Ok(walks) = terrain.walks_from((0, 0), isofront::WalkRules::default())
    {
        assert!(walks.to((1, 1)).is_none_or(|walk| walk.length().is_finite()));
    }
});
