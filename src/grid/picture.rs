//! A decoded picture: upright, eight bits a channel, and laid on a backing.

use super::{Bounds, Colour, Grid, Mask, Pixel, Print, Size};

/// A picture's pixels. Open one with [`Picture::open`].
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) pixels: Pixels,
    pub(crate) transparency: Option<Transparency>,
    pub(crate) print: Print,
}

/// Colours as they look on white, in the least memory that holds them.
#[derive(Clone, Debug)]
pub(crate) enum Pixels {
    TwoTone { is_dark: Mask, dark: Colour, light: Colour },
    Grey(Grid<u8>),
    Colours(Grid<Colour>),
}

#[derive(Clone, Debug)]
pub(crate) struct Transparency {
    pub alpha: Grid<u8>,
    /// Whether all that can be seen has one colour, so that alpha alone holds the drawing.
    pub is_cutout: bool,
    /// Whether what can be seen is so light that it was meant for a dark backing.
    pub is_pale: bool,
}

impl From<Pixels> for Picture {
    fn from(pixels: Pixels) -> Self {
        Self { pixels, transparency: None, print: Print::default() }
    }
}

impl Picture {
    /// Black ink on white.
    pub fn from_ink(ink: Mask) -> Self {
        let pixels = Pixels::TwoTone { is_dark: ink, dark: Colour::BLACK, light: Colour::WHITE };
        pixels.into()
    }

    /// From greys, 0 being black.
    pub fn from_grey(greys: Grid<u8>) -> Self {
        let pixels = two_tones(&greys, |grey| Colour([grey; 3])).unwrap_or(Pixels::Grey(greys));
        pixels.into()
    }

    /// From opaque colours.
    pub fn from_colours(colours: Grid<Colour>) -> Self {
        if colours.values().iter().all(|colour| colour.chroma() == 0) {
            return Self::from_grey(colours.map(|colour| colour.0[0]));
        }
        let pixels = two_tones(&colours, |colour| colour).unwrap_or(Pixels::Colours(colours));
        pixels.into()
    }

    /// From red, green, blue and an alpha that is not premultiplied.
    pub fn from_rgba(rgba: &Grid<[u8; 4]>) -> Self {
        let colour = |[r, g, b, _]: [u8; 4]| Colour([r, g, b]);
        let on_white =
            Self::from_colours(rgba.map(|pixel| Colour::WHITE.under(colour(pixel), pixel[3])));
        // Colour is unreliable where alpha is low.
        let visible =
            || rgba.values().iter().filter(|pixel| pixel[3] >= 128).map(|&pixel| colour(pixel));
        let count = visible().count();
        let Some(first) = visible().next().filter(|_| count < rgba.size().area()) else {
            return on_white;
        };
        let is_cutout = visible().all(|colour| colour.difference(first) <= 16);
        let is_pale = 2 * visible().filter(|colour| colour.luma() > 215).count() > count
            && 2 * count < rgba.size().area();
        Self {
            transparency: Some(Transparency {
                alpha: rgba.map(|pixel| pixel[3]),
                is_cutout,
                is_pale,
            }),
            ..on_white
        }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        match &self.pixels {
            Pixels::TwoTone { is_dark, .. } => is_dark.size(),
            Pixels::Grey(greys) => greys.size(),
            Pixels::Colours(colours) => colours.size(),
        }
    }

    /// A part of the picture, as it looks on white.
    pub(crate) fn window(&self, part: Bounds) -> Self {
        let (size, corner) = (part.size(), part.min);
        let cut = match &self.pixels {
            Pixels::TwoTone { is_dark, dark, light } => Pixels::TwoTone {
                is_dark: is_dark.window(corner, size),
                dark: *dark,
                light: *light,
            }
            .into(),
            _ => Self::from_colours(Grid::from_fn(size, |at| {
                self.colour(Pixel::new(corner.x + at.x, corner.y + at.y))
            })),
        };
        Self { print: self.print.clone(), ..cut }
    }

    /// The colour of a pixel of the picture.
    #[inline]
    pub(crate) fn colour(&self, pixel: Pixel) -> Colour {
        match &self.pixels {
            Pixels::TwoTone { is_dark, dark, light } => {
                *if is_dark.get(pixel) { dark } else { light }
            }
            Pixels::Grey(greys) => Colour([greys[pixel]; 3]),
            Pixels::Colours(colours) => colours[pixel],
        }
    }

    /// The pixels whose colour passes `test`.
    pub(crate) fn mask(&self, test: impl Fn(Colour) -> bool + Sync) -> Mask {
        match &self.pixels {
            Pixels::TwoTone { is_dark, dark, light } => match (test(*dark), test(*light)) {
                (true, false) => is_dark.clone(),
                (false, true) => is_dark.inverted(),
                (true, true) => Mask::empty(self.size()).inverted(),
                (false, false) => Mask::empty(self.size()),
            },
            Pixels::Grey(greys) => {
                let passes: [bool; 256] = std::array::from_fn(|grey| test(Colour([grey as u8; 3])));
                // Most tests part the greys at one level, and a comparison runs in SIMD lanes.
                let first = passes.iter().take_while(|&&other| other == passes[0]).count();
                match u8::try_from(first).ok().filter(|_| !passes[first..].contains(&passes[0])) {
                    Some(level) => Mask::from_grid(greys, |grey| (grey < level) == passes[0]),
                    None => Mask::from_grid(greys, |grey| passes[usize::from(grey)]),
                }
            }
            Pixels::Colours(colours) => Mask::from_grid(colours, test),
        }
    }

    /// A grid with `convert` applied to each colour.
    pub(crate) fn map<T: bytemuck::Pod + Send + Sync>(
        &self,
        convert: impl Fn(Colour) -> T + Sync,
    ) -> Grid<T> {
        match &self.pixels {
            Pixels::TwoTone { .. } => {
                Grid::from_fn(self.size(), |pixel| convert(self.colour(pixel)))
            }
            Pixels::Grey(greys) => greys.map(|grey| convert(Colour([grey; 3]))),
            Pixels::Colours(colours) => colours.map(convert),
        }
    }

    /// The median colour, by its grey, of some of the pixels.
    pub(crate) fn usual_colour(&self, counts: impl Fn(Pixel) -> bool) -> Option<Colour> {
        let mut colours: Vec<_> =
            self.samples().filter(|&at| counts(at)).map(|at| self.colour(at)).collect();
        colours.sort_unstable_by_key(|colour| colour.luma());
        colours.get(colours.len() / 2).copied()
    }

    /// Up to some thousands of pixels, spread over the picture with no period that a maze could share.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Pixel> {
        let Size { width, height } = self.size();
        // The R2 sequence (Roberts, 2018).
        let along =
            |i: usize, ratio: f64, side: usize| ((i as f64 * ratio).fract() * side as f64) as usize;
        (0..8192.min(width * height)).map(move |i| {
            Pixel::new(along(i, 0.754_877_666, width), along(i, 0.569_840_291, height))
        })
    }
}

fn two_tones<T: bytemuck::Pod + PartialEq + Sync>(
    grid: &Grid<T>,
    colour: impl Fn(T) -> Colour,
) -> Option<Pixels> {
    let first = grid.values()[0];
    let second = grid.values().iter().copied().find(|&value| value != first).unwrap_or(first);
    let is_either = |chunk: &[T]| {
        chunk.iter().fold(true, |all, &value| all & ((value == first) | (value == second)))
    };
    if !grid.values().chunks(4096).all(is_either) {
        return None;
    }
    let (dark, light) = if colour(first).luma() < colour(second).luma() {
        (first, second)
    } else {
        (second, first)
    };
    // A picture of one tone is ink only if that tone is dark.
    let has_ink = dark != light || colour(dark).luma() < 128;
    let is_dark = Mask::from_grid(grid, |value| has_ink & (value == dark));
    Some(Pixels::TwoTone { is_dark, dark: colour(dark), light: colour(light) })
}
