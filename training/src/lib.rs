//! Seeded pictures of mazes, with the truth about them.

mod camera;
mod chance;
mod clutter;
mod decoys;
mod ends;
mod geometry;
mod label;
mod lens;
mod lesson;
mod lettering;
mod paint;
mod plan;
mod puzzle;
mod scene;
mod shapes;
mod sheet;
mod signs;
mod walls;

pub use chance::Chance;
pub use ends::Kind;
pub use label::Label;
pub use lesson::Lesson;
pub use puzzle::Puzzle;
pub use scene::Recipe;
pub use shapes::Lattice;
pub use walls::{Style, Walls};
