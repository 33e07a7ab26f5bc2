//! Distance fields and shortest paths from pictures, terrain and networks.

mod accuracy;
mod classify;
mod error;
mod graph;
mod grid;
mod maze;
mod network;
mod progress;
mod read;
mod render;
mod simd;
mod solve;
mod terrain;
mod trace;
mod write;

pub use accuracy::{Convergence, Measurement, Series, Study};
pub use classify::{Coverage, Drawing, Ink, InkRule};
pub use error::{Doubt, Error, Result};
pub use graph::{MAX_TABLE_NODES, Route, Routes, Table, TableMethod};
pub use grid::{
    Cell, Colour, Georeference, Grid, MAX_PIXELS, Mask, Path, Picture, Pixel, Point, Size, Unit,
};
pub use maze::{End, Hints, Maze, Outside, Sighting, Solution};
pub use network::{Network, Positions};
pub use read::{Map, NetworkFiles, Unknown};
pub use render::{Canvas, Figure, Palette, Style, Viewpoint};
pub use solve::{Clearance, Field, Method, Narrowest, Problem};
pub use terrain::{Landscape, Neighbours, Slope, Terrain, Walk, WalkRules, Walks};
pub use write::Output;
