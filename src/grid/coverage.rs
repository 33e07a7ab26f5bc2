//! Ink with soft edges, which place its outline within a pixel.

use super::{Cell, Grid, Lattice, Mask, Pixel};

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

    /// The cover from 0 to 1 some steps from a voxel. The grid's border is carried on beyond it.
    fn at(&self, lattice: &Lattice, from: [usize; 3], step: [isize; 3]) -> f64 {
        let along = |axis: usize| lattice.along(axis, from[axis] as isize + step[axis]);
        let pixel =
            lattice.shape.stack(std::array::from_fn(|axis| along(axis).unwrap_or(from[axis])));
        self.cover
            .as_ref()
            .map_or(f64::from(self.inside.get(pixel)), |cover| f64::from(cover[pixel]) / 255.0)
    }

    /// The distance to the edge from a pixel that is beside it.
    pub(crate) fn distance_to_edge(&self, lattice: &Lattice, pixel: Pixel, cell: Cell) -> f64 {
        let (voxel, sides) = (lattice.shape.voxel(pixel), cell.sides());
        let here = self.at(lattice, voxel, [0; 3]);
        let mut least = sides[..lattice.axes()].iter().copied().fold(0.0, f64::max);
        for (axis, steps) in (0..lattice.axes()).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let there =
                self.at(lattice, voxel, std::array::from_fn(|i| if i == axis { steps } else { 0 }));
            if (there >= 0.5) == (here >= 0.5) {
                continue;
            }
            // The ink in the two pixels, pushed to the inner one's far side, reaches to the edge.
            let from_inner = (here + there - 0.5).clamp(0.0, 1.0);
            let along_axis = if here >= 0.5 { from_inner } else { 1.0 - from_inner };
            let is_soft = (here - there).abs() < 1.0;
            let normal = if is_soft { self.slope(lattice, voxel, cell) } else { [0.0; 3] };
            // A slanting edge is nearer than its crossing. Past 60° the slope is of some other edge.
            let facing = match normal[axis] {
                0.0 => 1.0,
                facing => (facing.abs() / Cell::UNIT.span(normal)).max(0.5),
            };
            least = least.min(along_axis * sides[axis] * facing);
        }
        least
    }

    /// The gradient of the cover: Sobel's within a page, and a central difference across pages.
    fn slope(&self, lattice: &Lattice, voxel: [usize; 3], cell: Cell) -> [f64; 3] {
        let rise = |x: isize, y: isize, z: isize| {
            self.at(lattice, voxel, [x, y, z]) - self.at(lattice, voxel, [-x, -y, -z])
        };
        [
            (rise(1, -1, 0) + 2.0 * rise(1, 0, 0) + rise(1, 1, 0)) / cell.dx,
            (rise(-1, 1, 0) + 2.0 * rise(0, 1, 0) + rise(1, 1, 0)) / cell.dy,
            4.0 * rise(0, 0, 1) / cell.dz,
        ]
    }
}
