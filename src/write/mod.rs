//! Values to files. A file's extension names its format, and it is written whole or not at all.

mod atomic;
mod difficulty;
mod format;
mod geotiff;
mod gif;
mod grids;
mod layers;
mod network;
mod npy;
mod path;
#[cfg(feature = "documents")]
mod pdf;
mod picture;
mod png;
mod study;
mod svg;

pub use format::Output;
#[cfg(feature = "documents")]
pub use pdf::PdfPages;
