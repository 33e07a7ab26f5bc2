//! Files in, clean values out. Orientation, depth, nodata, encodings and limits all end here.
//!
//! A format is known by its content, never by its name.

mod dimacs;
mod edges;
mod esri;
mod geo_tags;
mod input;
mod map;
mod matrix;
mod movingai;
mod network;
mod nodes;
mod npy;
mod number;
mod picture;
mod projection;
mod ros;
mod samples;
mod sheet;
mod tiff;
mod weights;

pub use map::{Map, Unknown};
pub use network::NetworkFiles;
pub(crate) use samples::{Samples, Scale};
