//! Points, colours, palettes and slopes, as they are typed on the command line.

#![no_main]

use isofront::task::FieldTask;
use isofront::{Map, Mask};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (
        text.parse::<isofront::Palette>(),
        text.parse::<isofront::Slope>(),
        text.parse::<isofront::Ink>(),
    );
    let size = isofront::Size::new(40, 30).unwrap();
    if let Ok(place) = text.parse() {
        let mut task = FieldTask::default();
        task.from = vec![place];
        let map = Map::from_walls(Mask::empty(size));
        if let Ok(result) = task.run(&map) {
            assert!(result.sources.points.iter().all(|&pixel| size.contains(pixel)));
        }
    }
});
