//! From a picture's colours to ink, ground and markers.

mod drawing;
mod ink;
mod markers;
mod sampling;
mod snap;
mod tone;

pub use drawing::Drawing;
pub use ink::{Ink, InkRule};
pub(crate) use markers::{Marker, find_markers};
pub(crate) use tone::Tone;
