//! A figure as pixels.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use tiny_skia::{FillRule, Transform};

use super::blends::{self, Blends};
use super::raster::Dot;
use super::{Figure, Item, Raster, stroke, theme};
use crate::grid::{Colour, Grid, Paint, Pixel};

impl Figure {
    /// The picture as pixels, as it looks on white.
    pub fn into_pixels(self) -> Grid<Colour> {
        self.rasterise().into_colours()
    }

    /// Whether any of it can be seen through. It then has no paper behind it.
    pub(crate) fn is_translucent(&self) -> bool {
        self.items
            .iter()
            .any(|item| matches!(item, Item::Image { raster: Raster::Translucent(_), .. }))
    }

    /// A figure that is one indexed image with marks on it stays indexed.
    pub(crate) fn rasterise(self) -> Raster {
        match &self.items[..] {
            _ if self.is_translucent() => {
                Raster::Translucent(
                    self.paint(Paint::default(), Raster::into_paints, |colour| colour),
                )
            }
            [Item::Image { raster: Raster::Indexed { indices, palette }, .. }, marks @ ..]
                if indices.size() == self.size
                    && !marks.iter().any(|mark| matches!(mark, Item::Image { .. })) =>
            {
                let (mut palette, inks) =
                    (palette.clone(), marks.iter().flat_map(inks).collect::<Vec<_>>());
                blends::make_room(&mut palette, &inks);
                let distinct: HashSet<_> = inks.into_iter().collect();
                let tables: HashMap<_, _> =
                    distinct.into_par_iter().map(|ink| (ink, Blends::new(&palette, ink))).collect();
                let indices = |raster| match raster {
                    Raster::Indexed { indices, .. } => indices,
                    _ => unreachable!("the only image is indexed"),
                };
                Raster::Indexed {
                    indices: self.paint(0, indices, |ink| tables[&ink].clone()),
                    palette,
                }
            }
            _ => Raster::Colours(self.paint(theme::PAPER, Raster::into_colours, |colour| colour)),
        }
    }

    fn paint<T: Dot>(
        self,
        paper: T,
        pixels_of: impl Fn(Raster) -> Grid<T>,
        ink: impl Fn(Colour) -> T::Ink,
    ) -> Grid<T> {
        let mut items = self.items.into_iter().peekable();
        let covers_all =
            |item: &Item| matches!(item, Item::Image { raster, .. } if raster.size() == self.size);
        let mut pixels = match items.next_if(covers_all) {
            Some(Item::Image { raster, .. }) => pixels_of(raster),
            _ => Grid::filled(self.size, paper),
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
                    stroke::paint(&mut pixels, &lines, &ink(lines.colour), &casing);
                }
                Item::Shape { path, colour, .. } => fill(&mut pixels, &path, &ink(colour)),
            }
        }
        pixels
    }
}

/// In the order that they are laid on.
fn inks(mark: &Item) -> Vec<Colour> {
    match mark {
        Item::Image { .. } => Vec::new(),
        Item::Lines(lines) => {
            lines.casing.iter().map(|casing| casing.0).chain([lines.colour]).collect()
        }
        Item::Shape { colour, .. } => vec![*colour],
    }
}

fn fill<T: Dot>(pixels: &mut Grid<T>, path: &tiny_skia::Path, ink: &T::Ink) {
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
