//! Smooth edges in a picture of 256 colours, by blends that are added to its palette.

use super::raster::Dot;
use crate::grid::Colour;

/// An edge has this many steps from bare to covered.
const STEPS: usize = 6;
/// The pixels of an edge stand alone, so they may be this many levels from their true colours.
const TOLERANCE: u8 = 10;

/// For each step of cover, what each index becomes under one ink.
#[derive(Clone)]
pub(super) struct Blends([[u8; 256]; STEPS + 1]);

impl Dot for u8 {
    type Ink = Blends;

    #[inline]
    fn paint(&mut self, ink: &Blends, cover: u8) {
        *self = ink.0[(usize::from(cover) * STEPS + 127) / 255][usize::from(*self)];
    }
}

fn blend(ground: Colour, ink: Colour, step: usize) -> Colour {
    ground.under(ink, (255 * step / STEPS) as u8)
}

/// Adds the inks, which are in the order that they are laid on, and as many blends as there is room
/// for: the first ink's with every ground, and each other's with the ink before it.
pub(super) fn make_room(palette: &mut Vec<Colour>, inks: &[Colour]) {
    let on_ground =
        inks.iter().take(1).flat_map(|&ink| palette.iter().map(move |&ground| (ground, ink)));
    let on_ink = || inks.windows(2).map(|pair| (pair[0], pair[1]));
    let pairs: Vec<_> = on_ink().take(1).chain(on_ground).chain(on_ink()).collect();
    let blends = pairs.iter().flat_map(|&(ground, ink)| {
        (1..STEPS).map(move |step| (blend(ground, ink, step), TOLERANCE))
    });
    for (colour, tolerance) in inks.iter().map(|&ink| (ink, 0)).chain(blends) {
        if palette.len() < 256
            && palette.iter().rev().all(|known| known.difference(colour) > tolerance)
        {
            palette.push(colour);
        }
    }
}

impl Blends {
    pub fn new(palette: &[Colour], ink: Colour) -> Self {
        Self(std::array::from_fn(|step| {
            std::array::from_fn(|index| match palette.get(index) {
                Some(&ground) if step > 0 => blend(ground, ink, step).nearest_in(palette),
                _ => index as u8,
            })
        }))
    }
}
