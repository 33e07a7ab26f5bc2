//! The ways to compute a field, and which solver does each.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use super::field::{Trail, Values};
use super::second_order::SecondOrder;
use super::{Problem, dijkstra, exact, heap, tiled};
use crate::error::{Error, Result};

/// How distances are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// First-order Fast Marching, on tiles with SIMD and threads.
    #[default]
    Fmm,
    /// The same field by the textbook min-heap of pixels.
    Heap,
    /// Second-order Fast Marching, started from exact values round a point source.
    Fmm2,
    /// The true Euclidean distance round the walls. It takes no speed map.
    Exact,
    /// Dijkstra's search over eight neighbours, cutting no corner.
    Dijkstra,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Fmm, Self::Heap, Self::Fmm2, Self::Exact, Self::Dijkstra];

    /// The name that [`FromStr`] takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fmm => "fmm",
            Self::Heap => "heap",
            Self::Fmm2 => "fmm2",
            Self::Exact => "exact",
            Self::Dijkstra => "dijkstra",
        }
    }

    pub(super) fn run(self, problem: &Problem) -> Result<(Values, Trail)> {
        Ok(match self {
            Self::Fmm => (march(problem, None), Trail::Gradient),
            Self::Heap => (Values::Rows(heap::march(problem, None)), Trail::Gradient),
            Self::Fmm2 => {
                let (started, second_order) = SecondOrder::prepare(problem);
                (
                    march(&started, Some(&second_order).filter(|masks| !masks.smooth.is_empty())),
                    Trail::Gradient,
                )
            }
            Self::Exact if problem.speed.is_some() => {
                return Err(Error::invalid(
                    "the exact method takes no speed map: it measures straight lines, and where the \
                     speed varies the quickest way is curved",
                ));
            }
            Self::Exact => exact::solve(problem),
            Self::Dijkstra => dijkstra::solve(problem),
        })
    }
}

/// The tiles where they can do the job, and otherwise the heap, which gives the same field.
pub(super) fn march(problem: &Problem, second_order: Option<&SecondOrder>) -> Values {
    match tiled::march(problem, second_order, Level::new()) {
        Some(blocks) => Values::Blocks(blocks),
        None => Values::Rows(heap::march(problem, second_order)),
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known =
            Self::ALL.iter().copied().find(|method| method.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|method| method.name()).collect();
            Error::invalid(format!("there is no method {name:?}; choose from {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
