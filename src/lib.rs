//! Distance fields and shortest paths from pictures, terrain and networks.
//!
//! Each command of the tool is a [`task`]. This one is
//! `isofront solve office.yaml --world --from -8,4 --to 8,-5 --radius 0.3`:
//!
//! ```
//! use isofront::Map;
//! use isofront::task::{Coordinates, SolveTask};
//!
//! let map = Map::open("assets/office.yaml")?;
//! let mut task = SolveTask::default();
//! (task.from, task.to) = (Some("-8,4".parse()?), vec!["8,-5".parse()?]);
//! (task.ground.coordinates, task.ground.radius) = (Coordinates::World, Some(0.3));
//! let result = task.run(&map)?;
//! # let folder = tempfile::tempdir()?;
//! # let picture = folder.path().join("office.solve.png");
//! result.canvas().save(picture)?;
//! let metres = result.trips.as_ref().ok().and_then(|trips| trips.targets[0].distance);
//! assert!(metres.is_some_and(|metres| (metres - 20.86).abs() < 0.01));
//! # Ok::<(), isofront::Error>(())
//! ```
//!
//! The parts that tasks are made of are public too. Solve a maze picture:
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
//! | Do what a command does | [`task`] |
//! | Solve a maze picture | [`Maze`], [`Hints`], [`Sighting`] |
//! | Compute a field, path, labels or flow | [`Problem`], [`Method`], [`Field`] |
//! | Work in a volume, or from a level set | [`Shape`], [`Problem::volume`], [`Problem::solve_level_set`] |
//! | Read a picture or a robot's map | [`Picture`], [`Drawing`], [`Map`] |
//! | Work on arrays that you own | [`GridRef`], [`Problem::solve_over`], [`Field::write_to`], [`TerrainRef`] |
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
mod corridors;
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
pub mod task;
mod terrain;
mod trace;
mod write;

pub use accuracy::{Case, Convergence, Measurement, Series, Study};
pub use classify::{Drawing, Ink, InkRule};
pub use corridors::Difficulty;
pub use error::{Doubt, Error, Result};
pub use graph::{MAX_TABLE_NODES, Route, Routes, Table, TableMethod};
pub use grid::{
    Cell, Colour, Coverage, Georeference, Globe, Grid, GridRef, MAX_PIXELS, Mask, Numbers,
    NumbersRef, Paint, Path, Picture, Pixel, Point, Shape, Size, Unit,
};
pub use maze::{Candidate, End, Hints, Maze, Near, Outside, Pair, Sighting, Solution};
pub use network::{Network, Positions};
pub use progress::{Progress, Verdict};
#[cfg(feature = "documents")]
pub use read::{Book, Opened};
pub use read::{Map, NetworkFiles, Unknown};
pub use render::{Canvas, Figure, Palette, Style, Viewpoint};
pub use solve::{Clearance, Field, Inflation, Method, Narrowest, Problem};
pub use terrain::{Landscape, Neighbours, Slope, Terrain, TerrainRef, Walk, WalkRules, Walks};
pub use trace::Isoline;
#[cfg(feature = "documents")]
pub use write::PdfPages;
pub use write::{Output, Texture};
