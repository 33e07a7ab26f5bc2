//! A file for each command: validate, call the library, fill in a report.

pub mod error;
pub mod field;
pub mod graph;
pub mod manual;
pub mod solve;
pub mod terrain;
