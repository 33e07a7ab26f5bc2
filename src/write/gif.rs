//! GIF. Each frame of an animation holds only the pixels that change, so the file stays small.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use crate::grid::{Colour, Grid, Mask, Size};
use crate::render::Animation;

/// The index that leaves a pixel as it was. No palette is this long.
const UNCHANGED: u8 = 255;
/// In hundredths of a second.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 250;

fn sides(size: Size) -> io::Result<(u16, u16)> {
    let side = |pixels: usize| {
        u16::try_from(pixels).map_err(|_| io::Error::other("a GIF's side is at most 65,535 pixels"))
    };
    Ok((side(size.width)?, side(size.height)?))
}

pub(super) fn still(sink: impl Write, pixels: &Grid<Colour>) -> io::Result<()> {
    let (width, height) = sides(pixels.size())?;
    let frame = Frame::from_rgb_speed(width, height, bytemuck::cast_slice(pixels.values()), 10);
    Encoder::new(sink, width, height, &[])
        .and_then(|mut encoder| encoder.write_frame(&frame))
        .map_err(io::Error::other)
}

pub(super) fn animation(sink: impl Write, animation: &Animation) -> io::Result<()> {
    let (width, height) = sides(animation.bare.size())?;
    let frames: Vec<_> =
        (0..animation.frames).into_par_iter().map(|number| frame(animation, number)).collect();
    let mut palette = animation.palette.clone();
    palette.resize(256, Colour::BLACK);
    let mut encoder = Encoder::new(sink, width, height, bytemuck::cast_slice(&palette))
        .map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    frames
        .iter()
        .try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))
        .map_err(io::Error::other)?;
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

fn frame(animation: &Animation, number: u8) -> Frame<'static> {
    let Animation { bare, flooded, finished, turns, .. } = animation;
    let changes = Mask::from_grid(turns, |[first, second]| {
        (number == 0) | (first == number) | (second == number)
    });
    let bounds =
        changes.bounds().unwrap_or(crate::grid::Bounds::around(Default::default(), 0, bare.size()));
    let mut buffer = Vec::with_capacity(bounds.size().area());
    for y in bounds.min.y..=bounds.max.y {
        let pixels = turns.row(y).iter().zip(bare.row(y)).zip(flooded.row(y)).zip(finished.row(y));
        buffer.extend(pixels.skip(bounds.min.x).take(bounds.size().width).map(
            |(((&turns, &bare), &flooded), &finished)| match turns {
                [_, second] if second == number => finished,
                [first, _] if first == number => flooded,
                _ if number == 0 => bare,
                _ => UNCHANGED,
            },
        ));
    }
    let mut frame = Frame {
        left: bounds.min.x as u16,
        top: bounds.min.y as u16,
        width: bounds.size().width as u16,
        height: bounds.size().height as u16,
        delay: if number + 1 == animation.frames { LAST_DELAY } else { DELAY },
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: buffer.into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
