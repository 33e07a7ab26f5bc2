//! Files in, clean values out. Orientation, depth, nodata, encodings and limits all end here.
//!
//! A format is known by its content, never by its name. Each kind of grid is read into a
//! [`content::Content`], which [`sidecars`] add to and [`open`] settles into a [`Map`].

mod content;
mod crs;
mod csv_reader;
mod dimacs;
#[cfg(feature = "documents")]
mod document;
mod edge_list;
mod edges;
mod esri;
mod fax;
mod geo_tags;
mod hgt;
mod input;
mod map;
mod matrix;
mod movingai;
mod network;
mod nodes;
mod npy;
mod number;
mod open;
mod picture;
mod quantities;
mod ros;
mod sidecars;
mod tiff;
mod weights;

#[cfg(feature = "documents")]
pub use document::{Book, Opened};
pub use edge_list::NetworkFiles;
pub use map::{Map, Unknown};
