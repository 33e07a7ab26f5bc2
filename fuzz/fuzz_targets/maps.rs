//! MovingAI maps, ROS descriptions, 0/1 matrices and npy.

#![no_main]

mod scratch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(map) = isofront::Map::open(scratch::file("input", bytes)) {
        assert!(map.walls().is_none_or(|walls| walls.size() == map.picture().size()));
    }
});
