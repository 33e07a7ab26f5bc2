//! Positions and sizes. Everything is `x, y`: column and row from the top left.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use crate::error::{Error, Result, positive};

/// The most pixels or cells that a grid may have.
pub const MAX_PIXELS: usize = 1 << 30;

/// The steps to the four pixels that share a side with one: left, right, up, down.
pub(crate) const SIDES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// A whole pixel, counted from 0 at the top left.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(C)]
pub struct Pixel {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

impl Pixel {
    /// The pixel in column `x` and row `y`.
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }

    /// The middle of the pixel.
    pub fn centre(self) -> Point {
        Point::new(self.x as isize as f64, self.y as isize as f64)
    }

    /// A step off the top or the left wraps round to a pixel that no grid contains.
    #[inline]
    pub(crate) fn step(self, (dx, dy): (isize, isize)) -> Self {
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }

    /// The straight distance to another pixel, in pixels.
    pub fn distance(self, other: Self) -> f64 {
        self.centre().distance(other.centre())
    }
}

impl From<(usize, usize)> for Pixel {
    fn from((x, y): (usize, usize)) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Pixel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x as isize, self.y as isize)
    }
}

/// A position that may lie between pixels. Pixel centres are at whole numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Point {
    /// Rightwards.
    pub x: f64,
    /// Downwards in a picture; northwards on a map.
    pub y: f64,
}

impl Point {
    /// The point at `x, y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The pixel that holds this point. Beyond the top or the left, it is one that no grid contains.
    pub fn pixel(self) -> Pixel {
        // `floor` would be a call into the C library.
        let floor = |at: f64| (at as isize).saturating_sub(isize::from(at < at as isize as f64));
        let nearest = |at: f64| floor(at + 0.5) as usize;
        Pixel::new(nearest(self.x), nearest(self.y))
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The point this share of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The width and height of a grid: each at least 1, and together at most [`MAX_PIXELS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// Fails if the grid would be empty or past the limit.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        match width as u128 * height as u128 {
            0 => Err(Error::invalid(format!("a grid of {width}×{height} holds nothing"))),
            found if found > MAX_PIXELS as u128 => {
                Err(Error::TooLarge { what: "pixels", found, limit: MAX_PIXELS })
            }
            _ => Ok(Self { width, height }),
        }
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// Whether the pixel lies on the grid.
    #[inline]
    pub fn contains(self, pixel: Pixel) -> bool {
        pixel.x < self.width && pixel.y < self.height
    }

    /// Every pixel, in reading order.
    pub fn pixels(self) -> impl Iterator<Item = Pixel> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Pixel { x, y }))
    }

    /// The fields are public, so a size that comes in may not be one that `new` allows. Where there
    /// is no error to return, it becomes the nearest that is.
    pub(crate) fn clamped(self) -> Self {
        let width = self.width.clamp(1, MAX_PIXELS);
        Self { width, height: self.height.clamp(1, MAX_PIXELS / width) }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        Self::new(self.width, self.height)
    }

    pub(crate) fn longer_side(self) -> usize {
        self.width.max(self.height)
    }

    #[inline]
    pub(crate) fn index(self, pixel: Pixel) -> usize {
        pixel.y * self.width + pixel.x
    }

    #[inline]
    pub(crate) fn pixel(self, index: usize) -> Pixel {
        Pixel::new(index % self.width, index / self.width)
    }

    /// The pixel of the grid that is nearest to a point.
    pub(crate) fn clamp(self, point: Point) -> Pixel {
        let Pixel { x, y } = Point::new(point.x.max(0.0), point.y.max(0.0)).pixel();
        Pixel::new(x.min(self.width - 1), y.min(self.height - 1))
    }

    /// The size of a grid with one pixel for each `factor` × `factor` of these.
    pub(crate) fn shrunk(self, factor: usize) -> Self {
        Self { width: self.width.div_ceil(factor), height: self.height.div_ceil(factor) }
    }

    pub(crate) fn at_width(self, width: usize) -> Self {
        let height = (self.height as f64 * width as f64 / self.width as f64).round() as usize;
        Self { width, height: height.max(1) }
    }

    pub(crate) fn enlarged(self, factor: usize) -> Self {
        Self { width: self.width * factor, height: self.height * factor }
    }

    pub(crate) fn require(self, pixel: Pixel) -> Result<Pixel> {
        if self.contains(pixel) { Ok(pixel) } else { Err(Error::Outside { pixel, size: self }) }
    }

    pub(crate) fn require_count(self, count: usize) -> Result<()> {
        if count != self.area() {
            return Err(Error::invalid(format!("{count} values do not fill a grid of {self}")));
        }
        Ok(())
    }

    pub(crate) fn require_same(self, found: Self) -> Result<()> {
        if found == self { Ok(()) } else { Err(Error::SizeMismatch { found, expected: self }) }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// The sides of one pixel, in the unit that distances are wanted in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// The width.
    pub dx: f64,
    /// The height.
    pub dy: f64,
    /// In a volume, the distance from one page to the next.
    pub dz: f64,
}

impl Cell {
    /// A pixel of 1 by 1.
    pub const UNIT: Self = Self { dx: 1.0, dy: 1.0, dz: 1.0 };

    /// Fails unless both sides are between 1e-30 and 1e30, within which no power of one overflows.
    /// In a volume it is as deep as it is wide.
    pub fn new(dx: f64, dy: f64) -> Result<Self> {
        Self::voxel(dx, dy, dx)
    }

    /// As [`Cell::new`], with a depth of its own.
    pub fn voxel(dx: f64, dy: f64, dz: f64) -> Result<Self> {
        for side in [dx, dy, dz] {
            if !(1e-30..=1e30).contains(&positive("a cell's side", side)?) {
                return Err(Error::invalid(format!(
                    "a cell's side of {side:e} is not within 1e-30 to 1e30"
                )));
            }
        }
        Ok(Self { dx, dy, dz })
    }

    /// For sides that are known to be sound, or are checked later.
    pub(crate) fn flat(dx: f64, dy: f64) -> Self {
        Self { dx, dy, dz: dx }
    }

    #[inline]
    pub(crate) fn sides(self) -> [f64; 3] {
        [self.dx, self.dy, self.dz]
    }

    /// The length of a step that is given in voxels.
    #[inline]
    pub(crate) fn span(self, [x, y, z]: [f64; 3]) -> f64 {
        ((x * self.dx).powi(2) + (y * self.dy).powi(2) + (z * self.dz).powi(2)).sqrt()
    }

    /// The length of a step that is given in pixels.
    #[inline]
    pub(crate) fn measure(self, step: Point) -> f64 {
        Point::new(step.x * self.dx, step.y * self.dy).length()
    }

    /// The fields are public, so a cell that comes in may not be one that `new` allows.
    pub(crate) fn checked(self) -> Result<Self> {
        Self::voxel(self.dx, self.dy, self.dz)
    }

    pub(crate) fn shorter_side(self) -> f64 {
        self.dx.min(self.dy)
    }

    pub(crate) fn longer_side(self) -> f64 {
        self.dx.max(self.dy)
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self::UNIT
    }
}

/// A box of pixels, from `min` to `max` with both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: Pixel,
    pub max: Pixel,
}

impl Bounds {
    /// The pixels of a grid that are within `reach` columns and rows of `centre`.
    pub fn around(centre: Pixel, reach: usize, size: Size) -> Self {
        Self { min: centre, max: centre }.widened(reach, size)
    }

    pub fn whole(size: Size) -> Self {
        Self { min: Pixel::default(), max: Pixel::new(size.width - 1, size.height - 1) }
    }

    pub fn widened(self, by: usize, size: Size) -> Self {
        Self {
            min: Pixel::new(self.min.x.saturating_sub(by), self.min.y.saturating_sub(by)),
            max: Pixel::new(
                (self.max.x + by).min(size.width - 1),
                (self.max.y + by).min(size.height - 1),
            ),
        }
    }

    pub fn size(self) -> Size {
        Size { width: self.max.x - self.min.x + 1, height: self.max.y - self.min.y + 1 }
    }

    pub fn centre(self) -> Point {
        self.min.centre().towards(self.max.centre(), 0.5)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Pixel::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Pixel::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// The distance from the box to a pixel: 0 for one inside it.
    pub fn distance(self, pixel: Pixel) -> f64 {
        let Self { min, max } = self;
        pixel.distance(Pixel::new(pixel.x.clamp(min.x, max.x), pixel.y.clamp(min.y, max.y)))
    }

    pub fn pixels(self) -> impl Iterator<Item = Pixel> {
        self.size().pixels().map(move |p| Pixel::new(self.min.x + p.x, self.min.y + p.y))
    }
}
