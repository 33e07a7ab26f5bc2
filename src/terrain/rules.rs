//! What a walker may do.

use std::str::FromStr;

use crate::error::{Error, Result, not_negative};

/// A steepness. It parses from degrees, as `25`, or from a grade, as `10%`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Slope(pub(super) f64);

impl Slope {
    /// From an angle of 0 to 90 degrees.
    pub fn degrees(degrees: f64) -> Result<Self> {
        match degrees {
            90.0 => Ok(Self(f64::INFINITY)),
            0.0..90.0 => Ok(Self(degrees.abs().to_radians().tan())),
            _ => Err(Error::invalid(format!("a slope of {degrees} degrees is not within 0 to 90"))),
        }
    }

    /// From the rise for each unit of run: 0.1 is 10%.
    pub fn grade(grade: f64) -> Result<Self> {
        not_negative("a grade", grade).map(Self)
    }

    /// The angle in degrees.
    pub fn to_degrees(self) -> f64 {
        self.0.atan().to_degrees()
    }

    /// The rise for each unit of run.
    pub fn to_grade(self) -> f64 {
        self.0
    }
}

impl FromStr for Slope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |digits: &str| {
            digits
                .trim()
                .parse::<f64>()
                .map_err(|_| Error::invalid(format!("{text:?} is not a slope such as 25 or 10%")))
        };
        match text.trim().strip_suffix('%') {
            Some(percent) => Self::grade(number(percent)? / 100.0),
            None => Self::degrees(number(text.trim().trim_end_matches('°'))?),
        }
    }
}

/// How many cells one step can reach. More give straighter routes and gentler zigzags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Neighbours {
    /// A king's moves.
    #[default]
    Eight,
    /// A knight's moves too.
    Sixteen,
    /// Moves of three cells by one or two as well.
    ThirtyTwo,
}

/// Limits on a walk's steps. A step is allowed if it is level, or less steep than its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct WalkRules {
    pub(super) uphill: f64,
    pub(super) downhill: f64,
    pub(super) neighbours: Neighbours,
    pub(crate) is_hiking: bool,
}

impl Default for WalkRules {
    /// Eight neighbours, and no limit.
    fn default() -> Self {
        Self {
            uphill: f64::INFINITY,
            downhill: f64::INFINITY,
            neighbours: Neighbours::Eight,
            is_hiking: false,
        }
    }
}

impl WalkRules {
    /// Limits both directions. Of several limits on one direction, the tightest holds.
    pub fn max_slope(self, slope: Slope) -> Self {
        self.max_uphill(slope).max_downhill(slope)
    }

    /// Limits climbing.
    pub fn max_uphill(self, slope: Slope) -> Self {
        Self { uphill: self.uphill.min(slope.0), ..self }
    }

    /// Limits descending.
    pub fn max_downhill(self, slope: Slope) -> Self {
        Self { downhill: self.downhill.min(slope.0), ..self }
    }

    /// Seeks the least time in seconds, by Tobler's hiking function. Lengths must be in metres.
    pub fn hiking(self) -> Self {
        Self { is_hiking: true, ..self }
    }

    /// Sets how far a step may reach.
    pub fn neighbours(self, neighbours: Neighbours) -> Self {
        Self { neighbours, ..self }
    }
}
