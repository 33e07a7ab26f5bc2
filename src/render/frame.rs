//! How a picture's pixels map to a figure's.

use crate::grid::{Bounds, Kernel, Mask, Pixel, Point, Resampler, Size};

/// A small picture is enlarged by a whole factor towards this many pixels.
const COMFORTABLE: usize = 900;
/// A picture with very narrow corridors is enlarged further, but not past this.
const LARGEST_ENLARGED: usize = 2100;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The part of the picture that is shown.
    pub window: Bounds,
    /// The figure's pixels for each of the picture's.
    pub zoom: f64,
    /// Whether the picture is interpolated. If not, the zoom is whole and its pixels are squares.
    pub is_smooth: bool,
    /// The usual width of a corridor in the picture, if it has walls.
    pub corridor: Option<usize>,
    pub size: Size,
}

impl Frame {
    pub fn enlarged(window: Bounds, factor: usize, corridor: Option<usize>) -> Self {
        Self {
            window,
            zoom: factor as f64,
            is_smooth: false,
            corridor,
            size: window.size().enlarged(factor),
        }
    }

    /// Enlarges a tiny picture by a whole factor.
    pub fn fitting(window: Bounds, corridor: Option<usize>) -> Self {
        let side = window.size().longer_side();
        let for_corridors =
            corridor.map_or(1, |width| 4usize.div_ceil(width)).min(LARGEST_ENLARGED / side);
        Self::enlarged(window, (COMFORTABLE / side).max(for_corridors).max(1), corridor)
    }

    /// The same view, interpolated to this width.
    pub fn at_width(self, width: usize) -> Self {
        let size = self.window.size().at_width(width);
        Self { zoom: width as f64 / self.window.size().width as f64, is_smooth: true, size, ..self }
    }

    /// The size that the backdrop is painted at, and the factor that it is then enlarged by.
    pub fn painting(&self) -> (Size, usize) {
        if self.is_smooth { (self.size, 1) } else { (self.window.size(), self.zoom as usize) }
    }

    /// From a picture of this size to the size of the painting.
    pub fn resampler(&self, source: Size, kernel: Kernel) -> Resampler {
        Resampler::new(source, self.window, self.painting().0, kernel)
    }

    pub fn place(&self, point: Point) -> Point {
        (point - self.window.min.centre() + Point::new(0.5, 0.5)) * self.zoom
    }

    /// The picture's pixel under one of the painting's.
    pub fn pixel_under(&self, at: Pixel) -> Pixel {
        let (size, window) = (self.painting().0, self.window);
        let along = |at: usize, new: usize, old: usize| (2 * at + 1) * old / (2 * new);
        Pixel::new(
            window.min.x + along(at.x, size.width, window.size().width),
            window.min.y + along(at.y, size.height, window.size().height),
        )
    }

    /// One of the picture's masks in the figure's pixels, if they are squares.
    pub fn mask(&self, mask: &Mask) -> Mask {
        mask.window(self.window.min, self.window.size()).enlarged(self.zoom as usize, self.size)
    }

    /// A width that is thick in the figure but leaves room in a corridor.
    pub fn line_width(&self) -> f64 {
        let side = self.size.longer_side() as f64;
        let in_corridor =
            self.corridor.map_or(f64::INFINITY, |corridor| 0.34 * corridor as f64 * self.zoom);
        in_corridor.min(side / 110.0).max(1.0)
    }

    pub fn pin_radius(&self) -> f64 {
        (1.3 * self.line_width()).max(self.size.longer_side() as f64 / 120.0)
    }
}
