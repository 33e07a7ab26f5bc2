//! Plain values on a grid of pixels: positions, arrays, masks, and where they lie in the world.

mod array;
mod buffer;
mod colour;
mod components;
mod geometry;
mod georeference;
mod mask;
mod morphology;
mod path;
mod picture;
mod probe;

pub use array::Grid;
pub(crate) use buffer::Buffer;
pub use colour::Colour;
pub(crate) use components::{Components, Connectivity};
pub(crate) use geometry::{Bounds, SIDES};
pub use geometry::{Cell, MAX_PIXELS, Pixel, Point, Size};
pub(crate) use georeference::{EARTH_RADIUS_KM, GeoKeys};
pub use georeference::{Georeference, Unit};
pub use mask::Mask;
pub use path::Path;
pub(crate) use path::{simplify, subdivide};
pub use picture::Picture;
pub(crate) use picture::Pixels;

/// The fewest pixels that are worth handing to another thread.
const PIXELS_PER_TASK: usize = 1 << 17;

/// How many rows of this width make one parallel task.
pub(crate) fn rows_per_task(width: usize) -> usize {
    PIXELS_PER_TASK.div_ceil(width.max(1))
}
