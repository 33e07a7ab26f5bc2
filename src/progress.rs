//! How long calls tell their caller where they are, and how the caller stops them.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, Result};

/// What a progress callback returns: `()` to go on, or a [`ControlFlow`] that can cancel the work.
pub trait Verdict {
    /// Whether the work should stop, with [`Error::Cancelled`].
    fn cancels(self) -> bool;
}

impl Verdict for () {
    fn cancels(self) -> bool {
        false
    }
}

impl Verdict for ControlFlow<()> {
    fn cancels(self) -> bool {
        self.is_break()
    }
}

/// A callback that is told the share of the work done, from 0 to 1. The default tells nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<dyn Fn(f64) -> bool + Send + Sync>>);

impl Progress {
    /// `callback` may be called on any of rayon's threads.
    pub fn new<V: Verdict>(callback: impl Fn(f64) -> V + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(move |share| callback(share).cancels())))
    }

    pub(crate) fn report(&self, done: usize, total: usize) -> Result<()> {
        match &self.0 {
            Some(cancels) if cancels((done as f64 / total.max(1) as f64).min(1.0)) => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Progress").field(&self.0.is_some()).finish()
    }
}
