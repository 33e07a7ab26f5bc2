//! Distance fields and shortest paths from pictures, terrain and networks.
//!
//! Solve a maze picture:
//!
//! ```
//! use isofront::{Canvas, Maze, Method, Picture};
//!
//! let picture = Picture::open("assets/maze.png")?;
//! let solution = Maze::find(&picture)?.solve(Method::Fmm)?;
//! # let folder = tempfile::tempdir()?;
//! # let solved = folder.path().join("solved.png");
//! Canvas::new(&picture).field(solution.field()).path(solution.path()).save(solved)?;
//! # Ok::<(), isofront::Error>(())
//! ```
//!
//! Or use no files at all:
//!
//! ```
//! use isofront::{Grid, Mask, Method, Problem, Size};
//!
//! let size = Size::new(320, 200)?;
//! let walls = Mask::from_fn(size, |pixel| pixel.x == 160 && pixel.y < 150);
//! let speeds = Grid::from_fn(size, |pixel| if pixel.y > 170 { 3.0 } else { 1.0 });
//! let field = Problem::new(walls).speed(speeds)?.source((10, 20))?.solve(Method::Fmm2)?;
//!
//! let path = field.trace((300, 40)).expect("the wall does not reach the bottom");
//! assert!(path.points().iter().any(|point| point.y > 170.0)); // it takes the fast lane
//! # Ok::<(), isofront::Error>(())
//! ```
//!
//! | To | Begin with |
//! | --- | --- |
//! | Solve a maze picture | [`Maze`], [`Hints`], [`Sighting`] |
//! | Compute a field, path, labels or flow | [`Problem`], [`Method`], [`Field`] |
//! | Read a picture or a robot's map | [`Picture`], [`Drawing`], [`Map`] |
//! | Keep clear of walls | [`Clearance`] |
//! | Draw | [`Canvas`], [`Palette`], [`Figure`] |
//! | Measure a method's error | [`Study`], [`Convergence`] |
//! | Walk over heights | [`Terrain`], [`WalkRules`] |
//! | Route over waypoints | [`Network`], [`Table`] |
//!
//! Positions are `x, y`: column and row from the top left, with pixel centres at whole numbers.
//! Work runs on rayon's current thread pool, and results do not depend on its size.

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
pub use maze::{Candidate, End, Hints, Maze, Near, Outside, Pair, Sighting, Solution};
pub use network::{Network, Positions};
pub use read::{Map, NetworkFiles, Unknown};
pub use render::{Canvas, Figure, Palette, Style, Viewpoint};
pub use solve::{Clearance, Field, Method, Narrowest, Problem};
pub use terrain::{Landscape, Neighbours, Slope, Terrain, Walk, WalkRules, Walks};
pub use write::Output;
