//! Small patches of a hue that the rest of the picture does not have.

use crate::error::{Error, Result};
use crate::grid::{Bounds, Colour, Components, Connectivity, Grid, Mask, Picture, Pixel, Pixels};

/// A colour at least this far from grey has a hue that can be trusted.
const VIVID: u8 = 64;
/// The faintest tint that still belongs to a marker's soft edge.
const TINTED: u8 = 24;
/// Hues within this many degrees count as the same.
const SAME_HUE: f32 = 28.0;
const HUES: u32 = 12;
/// Hues are mapped on a coarse grid with about this many cells along its longer side.
const CELLS: usize = 160;

#[derive(Clone, Debug)]
pub(crate) struct Marker {
    /// The marker's pixel that is nearest to its middle.
    pub centre: Pixel,
    pub bounds: Bounds,
    pub colour: Colour,
    pub pixels: Vec<Pixel>,
}

impl Marker {
    /// `pixels` must not be empty.
    fn new(picture: &Picture, pixels: Vec<Pixel>) -> Self {
        let bounds = pixels.iter().fold(Bounds { min: pixels[0], max: pixels[0] }, |all, &at| {
            all.union(Bounds { min: at, max: at })
        });
        let off_centre = |at: &&Pixel| at.centre().distance(bounds.centre()).to_bits();
        let centre = *pixels.iter().min_by_key(off_centre).unwrap_or(&pixels[0]);
        let colour = pixels
            .iter()
            .map(|&at| picture.colour(at))
            .max_by_key(|colour| colour.chroma())
            .unwrap_or_default();
        Self { centre, bounds, colour, pixels }
    }
}

impl Picture {
    /// The pixels of about this hue or, for a grey, of about this shade.
    pub fn pixels_like(&self, colour: Colour) -> Mask {
        if colour.chroma() < VIVID {
            self.mask(|other| other.difference(colour) <= 40)
        } else {
            self.mask(|other| other.chroma() >= VIVID && other.hue_gap(colour) <= SAME_HUE)
        }
    }

    /// The middle of the largest patch of about this colour, if there is any.
    pub fn find(&self, colour: Colour) -> Option<Pixel> {
        let patches = Components::of(&self.pixels_like(colour), Connectivity::Corners);
        let largest = patches.parts.iter().min_by_key(|part| std::cmp::Reverse(part.area))?;
        patches
            .select(|part| part.id == largest.id)
            .nearest(largest.centroid().pixel(), f64::INFINITY)
    }

    /// The pixels of any of these colours, which name ends and so are never wall.
    pub(crate) fn pixels_like_any(&self, colours: impl Iterator<Item = Colour>) -> Option<Mask> {
        colours.map(|colour| self.pixels_like(colour)).reduce(|all, more| all.union(&more))
    }

    /// As [`Picture::find`], with an error that names the colour.
    pub(crate) fn locate(&self, colour: Colour) -> Result<Pixel> {
        self.find(colour)
            .ok_or_else(|| Error::invalid(format!("no pixel is near the colour {colour}")))
    }
}

/// The markers in reading order. Letters that stand close together are one marker.
pub(crate) fn find_markers(picture: &Picture) -> Vec<Marker> {
    let Pixels::Colours(colours) = &picture.pixels else { return Vec::new() };
    let (size, cell) = (colours.size(), colours.size().longer_side().div_ceil(CELLS));
    let vivid = Mask::from_grid(colours, |colour| colour.chroma() >= VIVID);
    let hue_bit =
        |pixel: Pixel| 1u16 << ((colours[pixel].hue() * HUES as f32 / 360.0 + 0.5) as u32 % HUES);
    let hues = Grid::from_rows(size.shrunk(cell), |row, hues: &mut [u16]| {
        for y in (row * cell..size.height).take(cell) {
            // The ends of a run and a few pixels between tell its hues.
            let probes = vivid
                .runs(y)
                .flat_map(|run| run.clone().step_by(cell.div_ceil(2)).chain([run.end - 1]));
            probes.for_each(|x| hues[x / cell] |= hue_bit(Pixel { x, y }));
        }
    });

    // A hue that runs far belongs to the walls or the ground, and so do its neighbours beside it.
    let patches = |cells: &Mask| Components::of(&cells.dilated_once(true), Connectivity::Corners);
    let runs_far = |extent: usize| extent > 4 + hues.size().longer_side() / 5;
    let with_hues = |bits: u16| Mask::from_grid(&hues, |hues| hues & bits != 0);
    let is_common =
        |bit: &u16| patches(&with_hues(*bit)).parts.iter().any(|part| runs_far(part.extent()));
    let common = (0..HUES).map(|hue| 1 << hue).filter(is_common).fold(0, |all, bit| all | bit);
    let akin = common | (common << 1 | common >> 1 | common << (HUES - 1) | common >> (HUES - 1));

    let mut markers = Vec::new();
    let rare = patches(&with_hues(!akin));
    for part in rare.parts.iter().filter(|part| !runs_far(part.extent())) {
        let corner = |at: Pixel, inset: usize| {
            size.clamp(Pixel::new(at.x * cell + inset, at.y * cell + inset).centre())
        };
        let area =
            Bounds { min: corner(part.bounds.min, 0), max: corner(part.bounds.max, cell - 1) };
        let is_own = |at: &Pixel| {
            rare.at(Pixel::new(at.x / cell, at.y / cell)).is_some_and(|found| found.id == part.id)
        };
        let mut cores: Vec<_> = area
            .pixels()
            .filter(|&at| vivid.get(at) && hue_bit(at) & akin == 0)
            .filter(is_own)
            .collect();
        // Markers of different hues may stand side by side.
        while let Some(colour) =
            cores.iter().map(|&at| colours[at]).max_by_key(|colour| colour.chroma())
        {
            let (same, others) =
                cores.iter().partition(|&&at| colours[at].hue_gap(colour) <= 2.0 * SAME_HUE);
            cores = others;
            let core = Marker::new(picture, same);
            let is_edge = |&at: &Pixel| {
                colours[at].chroma() >= TINTED && colours[at].hue_gap(colour) <= SAME_HUE
            };
            let pixels = core.bounds.widened(2, size).pixels().filter(is_edge).collect();
            markers.push(Marker { pixels, ..core });
        }
    }
    // Specks of noise are small and dull beside a real marker.
    let mut areas: Vec<_> = markers.iter().map(|marker| marker.pixels.len()).collect();
    areas.sort_unstable_by(|a, b| b.cmp(a));
    markers.retain(|marker| {
        let rank = usize::from(marker.colour.chroma() > 200);
        marker.colour.chroma() >= 96 && 20 * marker.pixels.len() >= *areas.get(rank).unwrap_or(&0)
    });
    markers.sort_by_key(|marker| (marker.centre.y, marker.centre.x));
    markers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;

    #[test]
    fn dots_are_markers_and_coloured_walls_are_not() {
        let colours = Grid::from_fn(Size::new(400, 300).unwrap(), |pixel| match pixel {
            _ if pixel.distance(Pixel::new(50, 210)) < 6.0 => Colour::hex(0x00b000),
            Pixel { x: 333, y: 31 } => Colour::hex(0xff0000),
            _ if pixel.x % 20 == 0 => Colour::hex(0x2040e0),
            _ => Colour::WHITE,
        });
        let centres: Vec<_> = find_markers(&Picture::from_colours(colours))
            .iter()
            .map(|marker| marker.centre)
            .collect();
        assert_eq!(centres, [Pixel::new(333, 31), Pixel::new(50, 210)]);
    }
}
