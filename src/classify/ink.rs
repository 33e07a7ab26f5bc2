//! What a user may say about which pixels are ink.

use std::str::FromStr;

use super::Tone;
use crate::error::{Error, Result};
use crate::grid::{Colour, Mask, Picture};

/// Which part of a picture is drawn on the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// What is darker than the ground.
    Dark,
    /// What is lighter than the ground.
    Light,
    /// What is opaque.
    Alpha,
    /// What has about this colour.
    Colour(Colour),
}

impl FromStr for Ink {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "dark" => Ok(Self::Dark),
            "light" => Ok(Self::Light),
            "alpha" => Ok(Self::Alpha),
            _ => (text.parse().map(Self::Colour)).map_err(|_| {
                Error::invalid(format!("{text:?} is not dark, light, alpha or a colour"))
            }),
        }
    }
}

/// How ink is told from ground. Whatever is left unsaid is worked out from the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InkRule {
    /// Which part is ink.
    pub ink: Option<Ink>,
    /// Dark ink is below this grey and light ink above it; alpha is at least this; a colour differs
    /// by less than this in every channel.
    pub threshold: Option<u8>,
}

impl InkRule {
    /// Guesses nothing: on a white backing, darker than mid-grey is ink.
    pub const PLAIN: Self = Self { ink: Some(Ink::Dark), threshold: Some(128) };

    /// A rule with either guess settled, or both, or neither.
    pub const fn new(ink: Option<Ink>, threshold: Option<u8>) -> Self {
        Self { ink, threshold }
    }
}

impl Ink {
    /// The ink at a threshold that the user gave.
    pub(crate) fn at(self, picture: &Picture, threshold: u8) -> Mask {
        match (self, &picture.transparency) {
            (Self::Dark, _) => picture.mask(|colour| colour.luma() < threshold),
            (Self::Light, _) => picture.mask(|colour| colour.luma() > threshold),
            (Self::Colour(ink), _) => picture.mask(|colour| colour.difference(ink) < threshold),
            (Self::Alpha, Some(transparency)) => {
                Mask::from_grid(&transparency.alpha, |alpha| alpha >= threshold)
            }
            (Self::Alpha, None) => Mask::empty(picture.size()).inverted(),
        }
    }

    /// The ink of a picture that has only two tones, and so needs no threshold.
    pub(crate) fn of_two_tones(self, picture: &Picture) -> Option<Mask> {
        let crate::grid::Pixels::TwoTone { is_dark, dark, light } = &picture.pixels else {
            return None;
        };
        match self {
            Self::Alpha => None,
            Self::Colour(ink) if light.difference(ink) < dark.difference(ink) => {
                Some(is_dark.inverted())
            }
            Self::Light => Some(is_dark.inverted()),
            Self::Dark | Self::Colour(_) => Some(is_dark.clone()),
        }
    }

    /// How strongly each pixel is of this ink.
    pub(crate) fn tone(self, picture: &Picture) -> Tone {
        match self {
            Self::Dark => Tone::against_paper(picture, false),
            Self::Light => Tone::against_paper(picture, true),
            Self::Colour(ink) => Tone::like(picture, ink),
            Self::Alpha => Tone::opacity(picture),
        }
    }
}
