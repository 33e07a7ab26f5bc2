//! Options that several commands share, and the checks that they need.

pub mod files;
pub mod ground;
pub mod look;
pub mod numbers;
pub mod points;
