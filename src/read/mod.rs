//! Files in, clean values out. Orientation, depth, nodata, encodings and limits all end here.
//!
//! A format is known by its content, never by its name.

mod esri;
mod geo_tags;
mod input;
mod map;
mod matrix;
mod movingai;
mod npy;
mod number;
mod picture;
mod ros;
mod samples;
mod sheet;
mod tiff;

pub use map::{Map, Unknown};
pub(crate) use samples::{Samples, Scale};
