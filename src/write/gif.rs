//! GIF. Each frame of an animation holds only the pixels that change, so the file stays small.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use super::format::short_sides;
use super::quantise::Quantiser;
use crate::grid::{Bounds, Colour, Grid, Mask, Pixel, Size};
use crate::render::{Animation, Frames};

/// The index that leaves a pixel as it was. No palette is this long.
const UNCHANGED: u8 = 255;

pub(super) fn still(sink: impl Write, pixels: &Grid<Colour>) -> io::Result<()> {
    let quantiser = Quantiser::new(&[pixels]);
    let mut encoder = encoder(sink, pixels.size(), &quantiser)?;
    encoder
        .write_lzw_pre_encoded_frame(&frame(None, &quantiser.indices(pixels)))
        .map_err(io::Error::other)?;
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

pub(super) fn animation(sink: impl Write, animation: Animation) -> io::Result<()> {
    let Animation { frames, count, rate, pause } = animation;
    let (quantiser, size, layers) = match &frames {
        Frames::Turning { pictures, turns } => {
            let quantiser = Quantiser::new(&pictures.each_ref());
            let layers = pictures.iter().map(|picture| quantiser.indices(picture)).collect();
            (quantiser, turns.size(), layers)
        }
        Frames::Drawn(draw) => {
            let some = [0, 1, 2, 3].map(|third| draw(third * (count - 1) / 3));
            (Quantiser::new(&some.each_ref()), some[0].size(), Vec::new())
        }
    };
    let picture = |number: usize| match &frames {
        Frames::Turning { turns, .. } => turned(&layers, turns, number as u16),
        Frames::Drawn(draw) => quantiser.indices(&draw(number)),
    };
    // Rounding the time of each frame, not its length, keeps the whole as long as was asked.
    let hundredths = |number: usize| {
        (100.0 * (number as f64 / rate + if number == count { pause } else { 0.0 })).round()
    };

    let mut encoder = encoder(sink, size, &quantiser)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    let mut last = None;
    for numbers in (0..count).collect::<Vec<_>>().chunks(2 * rayon::current_num_threads()) {
        let mut pictures: Vec<_> = numbers.par_iter().map(|&number| picture(number)).collect();
        let encode = |(i, &number): (usize, &usize)| Frame {
            delay: (hundredths(number + 1) - hundredths(number)) as u16,
            ..frame(
                i.checked_sub(1).map(|before| &pictures[before]).or(last.as_ref()),
                &pictures[i],
            )
        };
        for frame in numbers.par_iter().enumerate().map(encode).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        last = pictures.pop();
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

fn encoder<W: Write>(sink: W, size: Size, quantiser: &Quantiser) -> io::Result<Encoder<W>> {
    let ((width, height), mut palette) = (short_sides(size)?, quantiser.palette.clone());
    palette.resize(256, Colour::BLACK);
    Encoder::new(sink, width, height, bytemuck::cast_slice(&palette)).map_err(io::Error::other)
}

fn turned(layers: &[Grid<u8>], turns: &Grid<[u16; 2]>, number: u16) -> Grid<u8> {
    Grid::from_rows(turns.size(), |y, row| {
        let choices = layers[0].row(y).iter().zip(layers[1].row(y)).zip(layers[2].row(y));
        crate::simd::vectorised!({
            for ((slot, &[first, second]), ((&bare, &flooded), &finished)) in
                row.iter_mut().zip(turns.row(y)).zip(choices)
            {
                *slot = if number >= second {
                    finished
                } else if number >= first {
                    flooded
                } else {
                    bare
                };
            }
        });
    })
}

/// What has changed since the picture before.
fn frame(before: Option<&Grid<u8>>, picture: &Grid<u8>) -> Frame<'static> {
    let changes = Grid::from_rows(picture.size(), |y, row| {
        row.copy_from_slice(picture.row(y));
        for (slot, &old) in row.iter_mut().zip(before.map_or(&[][..], |before| before.row(y))) {
            *slot = if *slot == old { UNCHANGED } else { *slot };
        }
    });
    let bounds = Mask::from_grid(&changes, |index| index != UNCHANGED).bounds();
    let bounds = bounds.unwrap_or(Bounds::around(Pixel::default(), 0, picture.size()));
    let mut frame = Frame {
        left: bounds.min.x as u16,
        top: bounds.min.y as u16,
        width: bounds.size().width as u16,
        height: bounds.size().height as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: changes.cropped(bounds.min, bounds.size()).into_vec().into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
