//! The kinds of ground that have colours of their own, and their outlines at any size.

use std::borrow::Cow;

use super::frame::Frame;
use super::{Canvas, theme};
use crate::grid::{Colour, Kernel, Mask, Paint, Picture, Pixel, Resampler};
use crate::solve::Field;

/// The slope of the spline through a step, at its middle.
const SPLINE_SLOPE: f64 = 0.7;

pub(super) struct Ground<'a> {
    pub name: &'static str,
    pub mask: Cow<'a, Mask>,
    pub paint: Paint,
    /// Whether it is what the picture draws, and so may have soft edges.
    pub is_ink: bool,
}

impl<'a> Canvas<'a> {
    /// Those that the field has, in the order that they are painted.
    pub(super) fn grounds(&self, field: &'a Field) -> Vec<Ground<'a>> {
        let all = [
            ("too narrow", self.too_narrow, theme::TOO_NARROW.into(), false),
            ("wall", Some(field.walls()), self.wall, self.unknown.is_none()),
            ("unknown", self.unknown, theme::UNKNOWN.into(), false),
            ("source", field.shapes(), self.ink, field.walls().is_empty()),
        ];
        let ground = |(name, mask, paint, is_ink): (_, Option<&'a Mask>, _, _)| {
            Some(Ground {
                name,
                mask: Cow::Borrowed(mask.filter(|mask| !mask.is_empty())?),
                paint,
                is_ink,
            })
        };
        all.into_iter().filter_map(ground).collect()
    }

    /// All that has no value and is of no other kind.
    pub(super) fn unreached_ground(&self, field: &'a Field) -> Ground<'a> {
        let scratch = || vec![0.0; field.size().width];
        let blank = Mask::from_rows_with(field.size(), scratch, |values, y, words| {
            field.read_row(y, values);
            Mask::pack(values, words, f64::is_infinite);
        });
        let mask =
            self.grounds(field).iter().fold(blank, |rest, ground| rest.without(&ground.mask));
        Ground { name: "not reached", mask: Cow::Owned(mask), paint: self.unreached, is_ink: false }
    }
}

/// How much of each pixel of a painting one kind of ground covers.
pub(super) struct Outline<'a> {
    mask: &'a Mask,
    soft: Option<SoftEdges<'a>>,
    resampler: Resampler,
    /// Undoes the blur of enlarging.
    sharpness: f64,
}

/// The picture's own edges, to stand in place of stairs of pixels.
struct SoftEdges<'a> {
    picture: &'a Picture,
    rims: Mask,
    ground: Colour,
    contrast: f64,
}

impl<'a> Outline<'a> {
    pub fn new(ground: &'a Ground, picture: &'a Picture, frame: Frame) -> Self {
        let mask = &*ground.mask;
        let soft = (ground.is_ink && !picture.is_two_tone())
            .then(|| SoftEdges::new(picture, mask))
            .flatten();
        // A route touches the very corners of walls, so hard ones stay square.
        let is_square =
            frame.zoom <= 1.0 || ground.name == "wall" && picture.is_two_tone() || !frame.is_smooth;
        let (kernel, sharpness) = if is_square {
            (Kernel::Area, 1.0)
        } else {
            (Kernel::Spline, frame.zoom / SPLINE_SLOPE)
        };
        Self { mask, soft, resampler: frame.resampler(mask.size(), kernel), sharpness }
    }

    /// From 0 or less for none, to 1 or more for all.
    pub fn covers(&self, y: usize, covers: &mut [f64]) {
        self.resampler.row(y, covers, |y, row| {
            row.fill(0.0);
            self.mask.runs(y).for_each(|run| row[run].fill(1.0));
            let Some(SoftEdges { picture, rims, ground, contrast }) = &self.soft else { return };
            for x in rims.runs(y).flatten() {
                let cover =
                    f64::from(picture.colour(Pixel { x, y }).difference(*ground)) / contrast;
                // Ink must stay plain to see however faint it was, and free ground must stay free.
                row[x] = if row[x] == 1.0 { cover.clamp(0.55, 1.0) } else { cover.min(0.45) };
            }
        });
        if self.sharpness != 1.0 {
            // Just under a half, so that a faint line of one pixel does not vanish.
            covers.iter_mut().for_each(|cover| *cover = 0.5 + (*cover - 0.47) * self.sharpness);
        }
    }
}

impl<'a> SoftEdges<'a> {
    fn new(picture: &'a Picture, ink: &Mask) -> Option<Self> {
        let usual_colour = |of_ink: bool| picture.usual_colour(|at| ink.get(at) == of_ink);
        let (solid, ground) = (usual_colour(true)?, usual_colour(false)?);
        let (rims, contrast) =
            (ink.rim().union(&ink.inverted().rim()), solid.difference(ground).max(1).into());
        Some(Self { picture, rims, ground, contrast })
    }
}
