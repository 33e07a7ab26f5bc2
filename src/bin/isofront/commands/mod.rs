//! A file for each command: validate, call the library, fill in a report.

mod batch;
pub mod field;
pub mod solve;
