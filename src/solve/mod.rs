//! From source, blocked and free nodes to a distance field.
//!
//! A [`Problem`] goes in, a [`Method`] picks one of the solvers here, and a [`Field`] comes out.

mod bottleneck;
mod buckets;
mod clearance;
pub(crate) mod dijkstra;
mod eikonal;
pub(crate) mod exact;
mod field;
mod heap;
mod method;
mod problem;
mod queue;
mod second_order;
mod speed;
#[cfg(test)]
pub(crate) mod tests;
mod tiled;

pub(crate) use bottleneck::bottleneck;
pub(crate) use buckets::Buckets;
pub use clearance::{Clearance, Narrowest};
pub use field::Field;
pub(crate) use field::{Trail, cached};
pub use method::Method;
pub use problem::Problem;
pub(crate) use problem::Seed;
pub(crate) use queue::MinHeap;
