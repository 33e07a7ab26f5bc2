//! The picture's own pixels that look like the walls near them.

use super::network::{CORE, WALL};
use super::view::{View, box_sum};
use crate::classify::Marker;
use crate::grid::{Colour, Grid, Mask, Picture, Pixel};

/// Colours are averaged over blocks of this many of the view's pixels, and their neighbours.
const BLOCK: usize = 8;
/// Where more of the corridors' cores than this looks like wall, the floor has things on it.
const BUSY: f32 = 0.12;
/// A colour this far from the floor's is plain to see.
const TINT: f32 = 55.0;

pub(super) struct InkMap {
    /// On the picture's grid.
    pub pixels: Mask,
    /// On the view's grid: the pixels that have any ink in them.
    pub touched: Mask,
    /// Those of them that may be walls which the model has missed.
    pub suspect: Mask,
    /// On the view's grid: the pixels that are plainly not the colour of the floor round them.
    pub tinted: Mask,
}

/// The colours of floor and wall in one place.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Contrast {
    floor: [f32; 3],
    /// From the floor's colour to the wall's, over the square of its length.
    axis: [f32; 3],
    /// One over that square.
    scale: f32,
}

impl Contrast {
    /// Whether a colour is over half way to the wall's, and not far off to the side.
    #[inline]
    fn is_wall(&self, colour: Colour) -> bool {
        let off = difference(colour, self.floor);
        let along = dot(off, self.axis);
        let aside = dot(off, off) * self.scale - along * along;
        along > 0.5 && 4.0 * (along - 0.5).powi(2) >= aside
    }
}

fn difference(colour: Colour, from: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|i| f32::from(colour.0[i]) - from[i])
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl InkMap {
    pub fn of(picture: &Picture, view: &View, exempt: Option<&Mask>, dots: &[&Marker]) -> Self {
        let block = |at: Pixel| Pixel::new(at.x / BLOCK, at.y / BLOCK);
        let floors = local_mean(view, |at| {
            (picture.colour(view.to_picture(at)).0.map(f32::from), view.seen[at][CORE].powi(4))
        });
        // A thin line fills little of a view's pixel, so take the strongest colour across it.
        let walls = local_mean(view, |at| {
            let ([columns, rows], wall) = (view.footprint(at), view.seen[at][WALL]);
            let diagonal = columns.zip(rows).take(if wall > 0.5 { usize::MAX } else { 0 });
            let offs = diagonal
                .map(|(x, y)| difference(picture.colour(Pixel { x, y }), floors[block(at)]));
            let off = offs.max_by_key(|&off| dot(off, off).to_bits()).unwrap_or_default();
            (off, dot(off, off))
        });
        let contrasts = Grid::from_fn(floors.size(), |at| {
            let scale = 1.0 / dot(walls[at], walls[at]).max(100.0);
            Contrast { floor: floors[at], axis: walls[at].map(|channel| channel * scale), scale }
        });

        let part = view.part;
        let blocks: Vec<_> = (part.min.x..=part.max.x)
            .map(|x| block(view.to_view(Pixel { x, ..part.min })).x)
            .collect();
        let mut pixels = Mask::from_rows(picture.size(), |y, words| {
            let contrasts = contrasts.row(block(view.to_view(Pixel { y, ..part.min })).y);
            for (x, &block) in
                (part.min.x..).zip(&blocks).filter(|_| (part.min.y..=part.max.y).contains(&y))
            {
                words[x / 64] |=
                    u64::from(contrasts[block].is_wall(picture.colour(Pixel { x, y }))) << (x % 64);
            }
        });
        if let Some(exempt) = exempt {
            pixels = pixels.without(exempt);
        }
        for dot in dots {
            // A lossy file smears a dot's tint over the thin wall beside it, which stays far darker.
            let is_paint = |at: &&Pixel| picture.colour(**at).difference(dot.colour) < 80;
            dot.pixels.iter().filter(is_paint).for_each(|&at| pixels.set(at, false));
        }

        let touched = Mask::from_fn(view.size(), |at| {
            let [columns, mut rows] = view.footprint(at);
            rows.any(|y| {
                (pixels.bits(Pixel::new(columns.start, y)).trailing_zeros() as usize)
                    < columns.len().min(64)
            })
        });
        let clutter = local_mean(view, |at| {
            (
                [f32::from(u8::from(touched.get(at))); 3],
                f32::from(u8::from(view.seen[at][CORE] > 0.8)),
            )
        });
        // Corridors of a pixel or two have no room for things on their floor.
        let is_clear = |at: Pixel| clutter[block(at)][0] < BUSY || view.corridor_in_picture() < 2.5;
        let suspect = Mask::from_fn(view.size(), |at| touched.get(at) && is_clear(at));
        let tinted = Mask::from_fn(view.size(), |at| {
            let off = difference(picture.colour(view.to_picture(at)), floors[block(at)]);
            dot(off, off) > TINT.powi(2)
        });
        Self { pixels, touched, suspect, tinted }
    }
}

/// For each block, the weighted mean of some values round it.
fn local_mean(view: &View, value: impl Fn(Pixel) -> ([f32; 3], f32) + Sync) -> Grid<[f32; 3]> {
    let sums = Grid::from_fn(view.size().shrunk(BLOCK), |block| {
        let mut sum = [0.0; 4];
        for y in (block.y * BLOCK..view.size().height).take(BLOCK) {
            for x in (block.x * BLOCK..view.size().width).take(BLOCK) {
                let ([a, b, c], weight) = value(Pixel { x, y });
                sum = [
                    sum[0] + weight * a,
                    sum[1] + weight * b,
                    sum[2] + weight * c,
                    sum[3] + weight,
                ];
            }
        }
        sum
    });
    box_sum(&box_sum(&sums)).map(|[a, b, c, weight]| [a, b, c].map(|sum| sum / (weight + 1e-9)))
}
