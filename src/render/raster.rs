//! A figure as pixels.

use bytemuck::Pod;
use tiny_skia::{FillRule, Transform};

use super::{Figure, Item, stroke, theme};
use crate::grid::{Colour, Grid, Pixel, Size};

#[derive(Clone, Debug)]
pub(crate) enum Raster {
    /// A third of the memory and far quicker to compress, but edges cannot be softened.
    Indexed {
        indices: Grid<u8>,
        palette: Vec<Colour>,
    },
    Colours(Grid<Colour>),
}

/// A pixel that can be painted on.
pub(super) trait Dot: Pod + Send + Sync {
    fn paint(&mut self, ink: Self, cover: u8);
}

impl Dot for u8 {
    #[inline]
    fn paint(&mut self, ink: Self, cover: u8) {
        *self = if cover >= 112 { ink } else { *self };
    }
}

impl Dot for Colour {
    #[inline]
    fn paint(&mut self, ink: Self, cover: u8) {
        *self = self.under(ink, cover);
    }
}

impl Raster {
    pub fn size(&self) -> Size {
        match self {
            Self::Indexed { indices, .. } => indices.size(),
            Self::Colours(colours) => colours.size(),
        }
    }

    pub fn into_colours(self) -> Grid<Colour> {
        match self {
            Self::Indexed { indices, palette } => indices.map(|index| palette[usize::from(index)]),
            Self::Colours(colours) => colours,
        }
    }
}

impl Figure {
    /// With `indexed`, the result is indexed if all the figure's images share one palette.
    pub(crate) fn rasterise(self, indexed: bool) -> Raster {
        let mut palettes = self.items.iter().filter_map(|item| match item {
            Item::Image { raster: Raster::Indexed { palette, .. }, .. } => Some(Some(palette)),
            Item::Image { .. } => Some(None),
            _ => None,
        });
        match palettes.next().flatten() {
            Some(first) if indexed && palettes.all(|other| other == Some(first)) => {
                let mut palette = first.clone();
                let indices = |raster| match raster {
                    Raster::Indexed { indices, .. } => indices,
                    Raster::Colours(_) => unreachable!("every image was just seen to be indexed"),
                };
                Raster::Indexed {
                    indices: self.paint(indices, |colour| index_of(&mut palette, colour)),
                    palette,
                }
            }
            _ => Raster::Colours(self.paint(Raster::into_colours, |colour| colour)),
        }
    }

    fn paint<T: Dot>(
        self,
        pixels_of: impl Fn(Raster) -> Grid<T>,
        mut ink: impl FnMut(Colour) -> T,
    ) -> Grid<T> {
        let mut items = self.items.into_iter().peekable();
        let covers_all =
            |item: &Item| matches!(item, Item::Image { raster, .. } if raster.size() == self.size);
        let mut pixels = match items.next_if(covers_all) {
            Some(Item::Image { raster, .. }) => pixels_of(raster),
            _ => Grid::filled(self.size, ink(theme::PAPER)),
        };
        for item in items {
            match item {
                Item::Image { corner, raster } => {
                    let image = pixels_of(raster);
                    for y in 0..image.size().height {
                        pixels.row_mut(corner.y + y)[corner.x..][..image.size().width]
                            .copy_from_slice(image.row(y));
                    }
                }
                Item::Lines(lines) => {
                    let casing = ink(lines.casing.map_or(lines.colour, |(colour, _)| colour));
                    stroke::paint(&mut pixels, &lines, ink(lines.colour), casing);
                }
                Item::Shape { path, colour, .. } => fill(&mut pixels, &path, ink(colour)),
            }
        }
        pixels
    }
}

/// The colour's place in the palette, to which it is added if there is room. GIF keeps the last place.
pub(super) fn index_of(palette: &mut Vec<Colour>, colour: Colour) -> u8 {
    if !palette.contains(&colour) && palette.len() < 255 {
        palette.push(colour);
    }
    (0..palette.len()).min_by_key(|&index| palette[index].difference(colour)).unwrap_or(0) as u8
}

fn fill<T: Dot>(pixels: &mut Grid<T>, path: &tiny_skia::Path, ink: T) {
    let (bounds, size) = (path.bounds(), pixels.size());
    let corner = Pixel::new(bounds.left() as usize, bounds.top() as usize);
    let side =
        |to: f32, from: usize, most: usize| (to.ceil() as usize).min(most).saturating_sub(from);
    let (width, height) =
        (side(bounds.right(), corner.x, size.width), side(bounds.bottom(), corner.y, size.height));
    let Some(mut cover) = tiny_skia::Mask::new(width as u32, height as u32) else { return };
    cover.fill_path(
        path,
        FillRule::Winding,
        true,
        Transform::from_translate(-(corner.x as f32), -(corner.y as f32)),
    );
    for (y, covers) in (corner.y..).zip(cover.data().chunks(width)) {
        pixels.row_mut(y)[corner.x..]
            .iter_mut()
            .zip(covers)
            .for_each(|(pixel, &cover)| pixel.paint(ink, cover));
    }
}
