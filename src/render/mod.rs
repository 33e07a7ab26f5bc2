//! Values to pictures. Nothing here solves, and nothing here touches a file.
//!
//! Every picture is first a [`Figure`]: a list of images, lines and filled shapes. That is then
//! turned into pixels here, or written as SVG.

mod animation;
mod axes;
mod backdrop;
mod blends;
mod canvas;
mod cells;
mod chart;
mod convergence;
mod draw;
mod explain;
mod figure;
mod frame;
mod grounds;
mod indexed;
mod legend;
mod light;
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
mod stroke;
mod study;
mod text;
mod theme;
mod ticks;
mod view;

pub(crate) use animation::{Animation, Frames};
pub use canvas::{Canvas, Style};
pub use figure::Figure;
pub(crate) use figure::{Item, Lines};
pub use palette::Palette;
pub(crate) use raster::Raster;
pub use view::Viewpoint;
