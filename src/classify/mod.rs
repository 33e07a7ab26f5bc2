//! From a picture's colours to ink, ground and markers.

mod coverage;
mod drawing;
mod ink;
mod markers;
mod snap;
mod survey;
mod tone;

pub use coverage::Coverage;
pub use drawing::Drawing;
pub use ink::{Ink, InkRule};
pub(crate) use markers::{Marker, find_markers};
pub(crate) use tone::Tone;
