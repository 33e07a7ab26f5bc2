//! Ink with soft edges, which place its outline within a pixel.

use rayon::prelude::*;

use super::{Cell, Grid, Mask, Pixel, Point, SIDES};

/// How much of each pixel is covered by ink. A pixel that is half covered or more is inside.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// `None` if every edge is hard.
    cover: Option<Grid<u8>>,
    inside: Mask,
}

impl From<Grid<u8>> for Coverage {
    /// 0 is bare ground and 255 is solid ink.
    fn from(cover: Grid<u8>) -> Self {
        Self { inside: Mask::from_grid(&cover, |cover| cover >= 128), cover: Some(cover) }
    }
}

impl From<Mask> for Coverage {
    /// Hard edges, each half-way between two pixels.
    fn from(inside: Mask) -> Self {
        Self { cover: None, inside }
    }
}

impl Coverage {
    /// The pixels that are half covered or more.
    pub fn inside(&self) -> &Mask {
        &self.inside
    }

    /// The cover from 0 to 1, with the grid's border carried on beyond it.
    fn at(&self, pixel: Pixel) -> f64 {
        let pixel = self.inside.size().clamp(pixel.centre());
        self.cover
            .as_ref()
            .map_or(f64::from(self.inside.get(pixel)), |cover| f64::from(cover[pixel]) / 255.0)
    }

    /// What `each` makes of every pixel `within` a mask and beside the edge, and of its distance from it.
    pub(crate) fn edge<T: Send>(
        &self,
        cell_in_row: impl Fn(usize) -> Cell + Sync,
        each: impl Fn(Pixel, f64) -> T + Sync,
        within: &Mask,
    ) -> Vec<T> {
        let rims = self.inside.rim().union(&self.inside.inverted().rim()).intersection(within);
        let (size, mut indices) = (rims.size(), Vec::with_capacity(rims.count()));
        indices.extend(rims.pixels().map(|pixel| size.index(pixel) as u32));
        let pixels = indices.par_iter().map(|&index| size.pixel(index as usize));
        pixels.map(|at| each(at, self.distance_to_edge(at, cell_in_row(at.y)))).collect()
    }

    fn distance_to_edge(&self, pixel: Pixel, cell: Cell) -> f64 {
        let here = self.at(pixel);
        let crossings = SIDES.into_iter().map(|side| (side, self.at(pixel.step(side))));
        let distances = crossings.filter(|&(_, there)| (there >= 0.5) != (here >= 0.5)).map(
            |((dx, _), there)| {
                // The ink in the two pixels, pushed to the inner one's far side, reaches to the edge.
                let from_inner = (here + there - 0.5).clamp(0.0, 1.0);
                let along_axis = if here >= 0.5 { from_inner } else { 1.0 - from_inner };
                let normal = if (here - there).abs() < 1.0 {
                    self.slope(pixel, cell)
                } else {
                    Point::default()
                };
                let (side, facing) =
                    if dx != 0 { (cell.dx, normal.x) } else { (cell.dy, normal.y) };
                // A slanting edge is nearer than its crossing. Past 60° the slope is of some other edge.
                along_axis
                    * side
                    * if facing == 0.0 { 1.0 } else { (facing.abs() / normal.length()).max(0.5) }
            },
        );
        distances.fold(cell.longer_side(), f64::min)
    }

    /// Sobel's gradient of the cover.
    fn slope(&self, pixel: Pixel, cell: Cell) -> Point {
        let rise = |x: isize, y: isize| self.at(pixel.step((x, y))) - self.at(pixel.step((-x, -y)));
        let across = rise(1, -1) + 2.0 * rise(1, 0) + rise(1, 1);
        Point::new(across / cell.dx, (rise(-1, 1) + 2.0 * rise(0, 1) + rise(1, 1)) / cell.dy)
    }
}
