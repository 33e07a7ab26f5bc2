//! A figure as pixels.

use tiny_skia::{FillRule, Transform};

use super::raster::{Dot, index_of};
use super::{Figure, Item, Raster, stroke, theme};
use crate::grid::{Colour, Grid, Pixel};

impl Figure {
    /// The picture as pixels.
    pub fn into_pixels(self) -> Grid<Colour> {
        self.rasterise(false).into_colours()
    }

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
