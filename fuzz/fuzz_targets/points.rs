//! Points, colours, palettes and slopes, as they are typed on the command line.

#![no_main]

#[path = "../../src/bin/isofront/options/place.rs"]
mod place;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (
        text.parse::<isofront::Palette>(),
        text.parse::<isofront::Slope>(),
        text.parse::<isofront::Ink>(),
    );
    let size = isofront::Size::new(40, 30).unwrap();
    if let Ok(place) = text.parse() {
        let chart = place::Chart::new(size, None, false).unwrap();
        let _ = chart.end(place);
        assert!(chart.pixel(place).ok().is_none_or(|pixel| size.contains(pixel)));
    }
});
