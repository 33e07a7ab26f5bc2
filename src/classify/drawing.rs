//! One plain reading of a picture that need not be a maze.

use super::{Ink, InkRule, Tone, find_markers};
use crate::grid::{Coverage, Mask, Picture};

/// In a flat picture, a colour this far from the ground's is ink.
const FAINTEST: u8 = 32;

/// A picture's ink, of any colour.
///
/// ```
/// use isofront::{Drawing, InkRule, Method, Picture, Problem};
///
/// let picture = Picture::open("assets/shapes.png")?;
/// let drawing = Drawing::of(&picture, InkRule::default());
/// let field = Problem::open_ground(picture.size()).sources(drawing.ink())?.solve(Method::Exact)?;
/// assert_eq!(field.range().0, 0.0);
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drawing<'a> {
    picture: &'a Picture,
    coverage: Coverage,
}

impl<'a> Drawing<'a> {
    /// Finds the ink. Of two tones it is the darker, on a transparent ground it is what is opaque,
    /// and otherwise it is whatever stands out from the ground.
    pub fn of(picture: &'a Picture, rule: InkRule) -> Self {
        let is_alpha =
            picture.transparency.as_ref().is_some_and(|seen| seen.is_cutout || seen.is_pale);
        let ink = rule.ink.or(is_alpha.then_some(Ink::Alpha));
        let at_best_threshold =
            |tone: Tone| tone.coverage(tone.threshold().map_or(128, |best| best / 4 * 3));
        let coverage = match (ink, rule.threshold) {
            (ink, None) if let Some(mask) = ink.unwrap_or(Ink::Dark).of_two_tones(picture) => {
                mask.into()
            }
            (Some(Ink::Dark), Some(128)) if !picture.is_two_tone() => {
                picture.map(|colour| 255 - colour.luma()).into()
            }
            (ink, Some(threshold)) => ink.unwrap_or(Ink::Dark).at(picture, threshold).into(),
            (Some(Ink::Alpha), None) => Tone::opacity(picture).coverage(FAINTEST),
            (Some(ink), None) => at_best_threshold(ink.tone(picture)),
            (None, None) if picture.is_photo() => {
                at_best_threshold(picture.likely_inks()[0].tone(picture))
            }
            (None, None) => Tone::unlike(picture, picture.ground_colour()).coverage(FAINTEST),
        };
        Self { picture, coverage }
    }

    /// The pixels that are ink.
    pub fn ink(&self) -> &Mask {
        self.coverage.inside()
    }

    /// The ink with its soft edges, for [`Problem::signed`](crate::Problem::signed).
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// The pixels of the small coloured markers, if there are any and the other ink is dark.
    pub fn markers(&self) -> Option<Mask> {
        let mut markers = Mask::empty(self.picture.size());
        find_markers(self.picture)
            .iter()
            .flat_map(|marker| &marker.pixels)
            .for_each(|&pixel| markers.set(pixel, true));
        if markers.is_empty() {
            return None;
        }
        let other_ink = self.ink().without(&markers.dilated(2));
        let dark = other_ink
            .intersection(&self.picture.mask(|colour| colour.luma() < 128 && colour.chroma() < 64));
        (2 * dark.count() > other_ink.count() && dark.count() > markers.count()).then_some(markers)
    }
}
