//! Distance fields and shortest paths from pictures, terrain and networks.

mod classify;
mod error;
mod grid;
mod maze;
mod progress;
mod read;
mod render;
mod simd;
mod solve;
mod trace;
mod write;

pub use classify::{Coverage, Drawing, Ink, InkRule};
pub use error::{Doubt, Error, Result};
pub use grid::{
    Cell, Colour, Georeference, Grid, MAX_PIXELS, Mask, Path, Picture, Pixel, Point, Size, Unit,
};
pub use maze::{End, Hints, Maze, Outside, Sighting, Solution};
pub use read::{Map, Unknown};
pub use render::{Canvas, Figure, Palette, Style};
pub use solve::{Clearance, Field, Method, Narrowest, Problem};
pub use write::Output;
