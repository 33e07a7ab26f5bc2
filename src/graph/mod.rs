//! Routes and all-pairs tables on a waypoint network.

mod dijkstra;
mod floyd;
mod hops;
mod live;
mod table;

pub use dijkstra::{Route, Routes};
pub use table::{MAX_TABLE_NODES, Table, TableMethod};

/// Stands for no node, as a next hop or a parent.
pub(crate) const NONE: i32 = -1;
