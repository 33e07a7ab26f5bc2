//! How long calls tell their caller where they are.

use std::fmt;
use std::sync::Arc;

/// An optional callback that is told the share of the work done, from 0 to 1.
#[derive(Clone, Default)]
pub(crate) struct Progress(Option<Arc<dyn Fn(f64) + Send + Sync>>);

impl Progress {
    pub fn new(callback: impl Fn(f64) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(callback)))
    }

    pub fn report(&self, done: usize, total: usize) {
        if let Some(callback) = &self.0 {
            callback((done as f64 / total.max(1) as f64).min(1.0));
        }
    }

    /// For loops that count single nodes: reports only now and then.
    #[inline]
    pub fn tick(&self, done: usize, total: usize) {
        if done.is_multiple_of(1 << 16) {
            self.report(done, total);
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Progress").field(&self.0.is_some()).finish()
    }
}
