//! Whole jobs, as the command line does them.
//!
//! A task is a struct of plain options, whose defaults are the command's. Its `run` takes a
//! [`Map`](crate::Map) and gives one result, from which the report, the picture and each file are made.
//!
//! | Command | Task | Result |
//! | --- | --- | --- |
//! | `solve` | [`SolveTask`] | [`SolveResult`] |
//! | `field` | [`FieldTask`] | [`FieldResult`] |
//! | `error` | [`ErrorTask`] | [`ErrorResult`] |
//! | `terrain` | [`TerrainTask`] | [`TerrainResult`] |
//! | `graph route`, `graph table` | [`GraphTask`] | [`RouteResult`], [`TableResult`] |

mod error;
mod field;
mod graph;
mod ground;
mod place;
mod solve;
mod speeds;
mod terrain;
mod timings;
mod trip;

pub use error::{ErrorResult, ErrorTask, Findings};
pub use field::{FieldResult, FieldTask, SourceKind, Sources};
pub use graph::{GraphTask, RouteResult, TableResult};
pub use ground::{Ground, Quantity};
pub use place::{Coordinate, Coordinates, Moved, Place};
pub use solve::{SolveResult, SolveTask, Target, Trips};
pub use speeds::Speeds;
pub use terrain::{Effort, TerrainResult, TerrainTask};
pub use timings::Timings;
