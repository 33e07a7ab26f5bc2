//! Values to pictures. Nothing here solves, and nothing here touches a file.
//!
//! Every picture is first a [`Figure`]: a list of images, lines and filled shapes. That is then
//! turned into pixels here, or written as SVG.

mod animation;
mod backdrop;
mod canvas;
mod chart;
mod contours;
mod explain;
mod figure;
mod legend;
mod network;
mod palette;
mod profile;
mod raster;
mod rasterise;
mod relief;
mod results;
mod route;
mod shading;
mod slices;
mod standoff;
mod stroke;
mod study;
mod text;
mod theme;
mod ticks;
mod view;

pub(crate) use animation::Animation;
pub use canvas::{Canvas, Style};
pub use figure::Figure;
pub(crate) use figure::{Item, Lines};
pub use palette::Palette;
pub(crate) use raster::Raster;
pub use view::Viewpoint;
