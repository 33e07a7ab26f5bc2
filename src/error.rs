//! Everything that can go wrong, and where.

use std::path::{Path, PathBuf};

use crate::grid::{Pixel, Size};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A missing route is not an error: it is `None`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with this file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file as it was named.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The operating system refused a read or a write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are not what their format says, or use a part of it that is not supported.
    #[error("{0}")]
    Format(String),
    /// An argument has no meaning, or does not go with another.
    #[error("{0}")]
    Invalid(String),
    /// The input is past a stated limit.
    #[error("{found} {what} are past the limit of {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: u128,
        /// How many there may be.
        limit: usize,
    },
    /// The system would not supply the memory that the job needs.
    #[error("there is too little memory: about {} MB more is needed", .needed.div_ceil(1 << 20))]
    OutOfMemory {
        /// In bytes.
        needed: usize,
    },
    /// A progress callback asked for the work to stop.
    #[error("it was cancelled")]
    Cancelled,
    /// Two grids that belong together differ in size.
    #[error("its size is {found}, where {expected} is needed")]
    SizeMismatch {
        /// The size of the grid at fault.
        found: Size,
        /// The size of the grid that it goes with.
        expected: Size,
    },
    /// A point lies beyond the grid.
    #[error("the point {pixel} lies outside the picture, which is {size}")]
    Outside {
        /// The point.
        pixel: Pixel,
        /// The size of the grid.
        size: Size,
    },
    /// A point lies on a blocked pixel.
    #[error("the point {0} lies on a wall")]
    OnWall(Pixel),
    /// There is nothing to measure distance from.
    #[error("there is no source to measure from")]
    NoSource,
    /// No reading of the picture is convincingly a maze with two ends.
    #[error("{0}")]
    NoMaze(Doubt),
    /// An end was named by a side or a letter that no possible end has. It holds those that there are.
    #[error("no possible end is there or has that letter: {0}")]
    NoSuchEnd(String),
    /// A network has no node of this name.
    #[error("there is no node {0:?}")]
    UnknownNode(String),
    /// A matrix of weights differs from its transpose, but its edges were said to be two-way.
    #[error("the matrix is not symmetric: {0} to {1} differs from {1} to {0}")]
    NotSymmetric(String, String),
    /// A picture was given as heights with nothing to say what its greys mean.
    #[error("a picture has no height scale of its own")]
    NoHeightScale,
    /// A grid does not say what its coordinates are in, and they make sense in two ways.
    #[error("its cells of {0} could be in degrees or in metres, and no .prj file says which")]
    UnclearUnit(f64),
    /// A point lies on a cell that a map does not know.
    #[error("the point {0} lies on an unknown cell")]
    OnUnknown(Pixel),
    /// A table of edges has a column of numbers whose name does not say whether they are the weights.
    #[error("its column {0:?} holds numbers, which may or may not be the weights")]
    UnclearColumn(String),
    /// A point has a fraction, as map coordinates do and pixels do not.
    #[error("{0} is not a whole pixel")]
    NotWhole(f64),
    /// This page, counted from 1, cannot be stacked on the first to make a volume.
    #[error("its page {0} differs from the first in size or kind, so they make no volume")]
    UnlikePages(usize),
    /// A PDF of this many pages was opened as one map.
    #[error("it has {0} pages, where one is needed")]
    SeveralPages(usize),
    /// A volume of this many pages was given to a job that works on one.
    #[error("it is a volume of {0} pages, where a single page is needed")]
    NotOnePage(usize),
    /// A route through a volume was asked for with an end missing.
    #[error("it is a volume of {0} pages, in which both ends must be given")]
    NoEndsInVolume(usize),
    /// Error was to be measured under a speed map, with nothing to say what is true.
    #[error("with speeds, the true field is not known")]
    NoReference,
    /// Longitude and latitude are needed, and the map names no coordinate system.
    #[error("the map does not say where on the Earth it lies, so it has no longitude and latitude")]
    NotOnGlobe,
    /// Points were given in map coordinates, and the map has none.
    #[error("the map does not say where it lies, so it has no coordinates of its own")]
    NoGeoreference,
}

/// What was seen in a picture that could not be read as a maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// Nothing looks like walls with corridors between them.
    #[error("no maze was found: nothing looks like walls round corridors")]
    NoWalls,
    /// The outer wall has this many openings, and no marker or room settles the ends.
    #[error("the maze has {}, so its two ends are not clear", count_openings(*.0))]
    Openings(usize),
    /// The only route between the ends passes through what seems to be a wall.
    #[error("every way between the ends seems to cross a wall")]
    Unstable,
    /// No pair of the possible ends is likely enough.
    #[error("it is not clear which two places are the maze's ends")]
    Unclear,
}

fn count_openings(count: usize) -> String {
    match count {
        0 => "no opening and no pair of markers".into(),
        1 => "one opening and no marker or central room".into(),
        _ => format!("{count} openings"),
    }
}

impl Error {
    /// Names the file that this error is about.
    #[must_use]
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: Box::new(self) }
    }

    /// The error itself, without the names of the files round it.
    pub fn cause(&self) -> &Self {
        match self {
            Self::File { cause, .. } => cause.cause(),
            other => other,
        }
    }

    pub(crate) fn format(problem: impl ToString) -> Self {
        Self::Format(problem.to_string())
    }

    pub(crate) fn invalid(problem: impl ToString) -> Self {
        Self::Invalid(problem.to_string())
    }
}

/// Passes `value` on if it is finite and above zero.
pub(crate) fn positive(what: &str, value: f64) -> Result<f64> {
    if value > 0.0 && value.is_finite() {
        return Ok(value);
    }
    Err(Error::invalid(format!("{what} must be a number above 0, not {value}")))
}

/// Passes `value` on if it is finite and not below zero.
pub(crate) fn not_negative(what: &str, value: f64) -> Result<f64> {
    if value >= 0.0 && value.is_finite() {
        return Ok(value.abs()); // -0 would sort after every other value by its bits
    }
    Err(Error::invalid(format!("{what} must be a number of 0 or more, not {value}")))
}
