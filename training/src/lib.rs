//! Seeded pictures of mazes, with the truth about them.

mod camera;
mod chance;
mod clutter;
mod decoys;
mod ends;
mod geometry;
mod lens;
mod lesson;
mod lettering;
mod paint;
mod plan;
mod scene;
mod shapes;
mod sheet;
mod signs;
mod walls;

pub use lesson::Lesson;
