//! Where a task's time went.

use std::time::Instant;

/// The seconds that each stage of a task took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// Reading the files that the task opens itself.
    pub read: f64,
    /// Finding walls, sources and ends.
    pub classify: f64,
    /// Computing distances.
    pub solve: f64,
    /// Following them back.
    pub trace: f64,
}

/// Does some work, and adds the time that it took to a stage's.
pub(super) fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *seconds += began.elapsed().as_secs_f64();
    result
}
