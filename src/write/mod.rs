//! Values to files. A file's extension names its format, and it is written whole or not at all.

mod atomic;
mod format;
mod geotiff;
mod gif;
mod grids;
mod layers;
mod network;
mod npy;
mod path;
mod picture;
mod png;
mod study;
mod svg;

pub use format::Output;
