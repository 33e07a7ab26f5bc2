//! The sides of a volume.

use std::fmt;

use super::{MAX_PIXELS, Pixel, Size};
use crate::error::{Error, Result};

/// The width, height and depth of a volume.
///
/// A volume is stored as one grid, with its pages one below another. So each [`Mask`](super::Mask)
/// or [`Grid`](super::Grid) of it has the size [`Shape::stacked`], and each voxel is a pixel of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape([usize; 3]);

impl Shape {
    /// Fails if the volume would be empty, or have more voxels than a grid may have pixels.
    pub fn new(width: usize, height: usize, depth: usize) -> Result<Self> {
        let shape = Self([width, height, depth]);
        match (width as u128 * height as u128).saturating_mul(depth as u128) {
            0 => Err(Error::invalid(format!("a grid of {shape} holds nothing"))),
            found if found > MAX_PIXELS as u128 => {
                let what = if depth == 1 { "pixels" } else { "voxels" };
                Err(Error::TooLarge { what, found, limit: MAX_PIXELS })
            }
            _ => Ok(shape),
        }
    }

    /// Of a grid that holds this many pages.
    pub(crate) fn of_stack(size: Size, depth: usize) -> Self {
        Self([size.width, size.height / depth, depth])
    }

    pub(crate) fn of_sides(sides: [usize; 3]) -> Self {
        Self(sides)
    }

    /// The numbers of columns, rows and pages.
    pub fn sides(self) -> [usize; 3] {
        self.0
    }

    /// The number of pages.
    pub fn depth(self) -> usize {
        self.0[2]
    }

    /// The size of one page.
    pub fn page(self) -> Size {
        Size { width: self.0[0], height: self.0[1] }
    }

    /// The size of the grid that holds all the pages.
    pub fn stacked(self) -> Size {
        Size { width: self.0[0], height: self.0[1] * self.0[2] }
    }

    /// The pixel that holds the voxel at `[x, y, z]`. Fails if there is no such voxel.
    pub fn pixel(self, voxel: [usize; 3]) -> Result<Pixel> {
        if (0..3).all(|axis| voxel[axis] < self.0[axis]) {
            return Ok(self.stack(voxel));
        } else if self.depth() == 1 && voxel[2] == 0 {
            return self.page().require(Pixel::new(voxel[0], voxel[1]));
        }
        let [x, y, z] = voxel.map(|at| at as isize);
        Err(Error::invalid(format!(
            "the point {x},{y},{z} lies outside the volume, which is {self}"
        )))
    }

    /// The `[x, y, z]` of the voxel that a pixel holds.
    #[inline]
    pub fn voxel(self, pixel: Pixel) -> [usize; 3] {
        if self.depth() == 1 {
            return [pixel.x, pixel.y, 0];
        }
        [pixel.x, pixel.y % self.0[1], pixel.y / self.0[1]]
    }

    /// A pixel as people write it: `x,y,z` in a volume and `x,y` on a single page.
    pub fn name(self, pixel: Pixel) -> String {
        let [x, y, z] = self.voxel(pixel);
        if self.depth() == 1 { pixel.to_string() } else { format!("{x},{y},{z}") }
    }

    #[inline]
    pub(crate) fn stack(self, [x, y, z]: [usize; 3]) -> Pixel {
        Pixel::new(x, z * self.0[1] + y)
    }

    /// The error for a point that lies on a wall.
    pub(crate) fn on_wall(self, pixel: Pixel) -> Error {
        if self.depth() == 1 {
            return Error::OnWall(pixel);
        }
        Error::invalid(format!("the point {} lies on a wall", self.name(pixel)))
    }
}

impl From<Size> for Shape {
    fn from(size: Size) -> Self {
        Self::of_stack(size.clamped(), 1)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [width, height, 1] => write!(f, "{width}×{height}"),
            [width, height, depth] => write!(f, "{width}×{height}×{depth}"),
        }
    }
}
