//! Choosing a maze's two ends among given points, markers, openings and rooms.

use super::outline::{Opening, Outline, Widths};
use super::sketch::Sketch;
use crate::classify::Marker;
use crate::error::Doubt;
use crate::grid::{Bounds, Colour, Component, Pixel, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Start,
    Either,
    Goal,
}

impl Role {
    pub fn of(marker: &Marker) -> Self {
        let roles = [(Colour([0, 255, 0]), Self::Start), (Colour([255, 0, 0]), Self::Goal)];
        roles
            .into_iter()
            .find(|&(colour, _)| marker.has_hue(colour))
            .map_or(Self::Either, |(_, role)| role)
    }
}

/// A place that may be an end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// Where the route ends, in the picture.
    pub point: Point,
    /// The corridor pixel of the sketch that stands for it.
    pub anchor: Pixel,
    pub role: Role,
    /// How strong a sign of an end it is, from 0 to 1.
    pub trust: f64,
    /// Whether someone marked it, with a colour or an option.
    pub is_marked: bool,
}

/// What marks ends in a picture, whatever the reading.
pub(super) struct Signs {
    pub given: [Option<Pixel>; 2],
    pub markers: Vec<Marker>,
}

pub(super) struct Finder<'a> {
    pub sketch: &'a Sketch,
    pub outline: &'a Outline,
    pub widths: &'a Widths,
}

impl Finder<'_> {
    /// Every place that was weighed, and the start and the end.
    pub fn choose(&self, signs: &Signs) -> (Vec<Candidate>, Result<[Candidate; 2], Doubt>) {
        let given: Option<Vec<_>> = (signs.given.into_iter().zip([Role::Start, Role::Goal]))
            .filter_map(|(pixel, role)| Some(self.given(pixel?, role)))
            .collect();
        let Some(mut chosen) = given else { return (Vec::new(), Err(Doubt::NoWalls)) };
        let markers: Vec<_> = signs
            .markers
            .iter()
            .filter_map(|marker| self.marked(marker))
            .map(|found| Candidate { is_marked: true, ..found })
            .collect();
        let openings: Vec<_> = self
            .outline
            .openings
            .iter()
            .map(|opening| self.at(opening.centre, Role::Either, 1.0))
            .collect();
        let seen = [&markers[..], &openings[..]].concat();
        let is_at_opening = |candidate: &Candidate| {
            openings.iter().any(|opening| self.coincide(opening, candidate))
        };

        // A lone marker in a maze that has its two openings is an ornament.
        let mut markers = markers;
        if openings.len() == 2 && markers.len() + chosen.len() != 2 {
            markers.retain(is_at_opening);
        }
        if markers.len() > 2 {
            markers.retain(|marker| marker.role != Role::Either);
        }
        // Each kind of sign is used only if it names no more ends than are missing.
        let kinds: [&dyn Fn() -> Vec<Candidate>; 5] = [
            &|| markers.clone(),
            &|| openings.clone(),
            &|| {
                self.outline
                    .openings
                    .iter()
                    .filter(|opening| self.is_signposted(opening))
                    .map(|opening| self.at(opening.centre, Role::Either, 0.7))
                    .collect()
            },
            &|| if openings.len() > 2 { Vec::new() } else { self.emblems() },
            &|| {
                self.widths
                    .room(&self.outline.ground)
                    .filter(|_| openings.len() <= 1)
                    .map(|room| self.at(room, Role::Goal, 0.4))
                    .into_iter()
                    .collect()
            },
        ];
        for kind in kinds {
            if chosen.len() < 2 {
                let mut fresh = kind();
                fresh.retain(|candidate| {
                    !chosen.iter().any(|taken| self.coincide(taken, candidate))
                });
                if chosen.len() + fresh.len() <= 2 {
                    chosen.extend(fresh);
                }
            }
        }
        let pair = <[Candidate; 2]>::try_from(chosen).map_err(|_| Doubt::Openings(openings.len()));
        (seen, pair.map(|pair| in_order(pair, signs)))
    }

    fn corridor(&self) -> f64 {
        f64::from(2.0 * self.widths.usual)
    }

    fn at(&self, anchor: Pixel, role: Role, trust: f64) -> Candidate {
        Candidate { point: self.sketch.enlarge(anchor), anchor, role, trust, is_marked: false }
    }

    fn coincide(&self, a: &Candidate, b: &Candidate) -> bool {
        a.anchor.distance(b.anchor) < 1.5 * self.corridor()
            && (a.anchor == b.anchor
                || self.outline.ground.covers(a.anchor.centre(), b.anchor.centre()))
    }

    fn nearest_opening(&self, to: Bounds, reach: f64) -> Option<Pixel> {
        let centres = self.outline.openings.iter().map(|opening| opening.centre);
        centres
            .filter(|&centre| to.distance(centre) <= reach)
            .min_by_key(|&centre| to.distance(centre).to_bits())
    }

    /// A point outside the maze enters it by the opening that it stands before.
    fn given(&self, pixel: Pixel, role: Role) -> Option<Candidate> {
        let at = self.sketch.shrink(pixel);
        let anchor = if self.outline.outside.get(at) {
            let reach =
                (4.0 * self.corridor()).max(self.sketch.ink.size().longer_side() as f64 / 5.0);
            self.nearest_opening(Bounds { min: at, max: at }, reach)?
        } else {
            self.outline.ground.nearest(at, if self.sketch.ink.get(at) { 2.5 } else { 0.0 })?
        };
        Some(Candidate { point: pixel.centre(), anchor, role, trust: 1.0, is_marked: true })
    }

    /// A marker outside the maze labels the opening beside it, or the corridor if it is sealed.
    fn marked(&self, marker: &Marker) -> Option<Candidate> {
        let role = Role::of(marker);
        let (at, corridor) = (self.sketch.shrink(marker.centre), self.corridor());
        let bounds = Bounds {
            min: self.sketch.shrink(marker.bounds.min),
            max: self.sketch.shrink(marker.bounds.max),
        };
        if !self.outline.outside.get(at) {
            let anchor = self.outline.ground.nearest(at, corridor / 2.0)?;
            let found = self.at(anchor, role, if anchor.distance(at) < 2.0 { 1.0 } else { 0.6 });
            return Some(if anchor == at {
                Candidate { point: marker.centre.centre(), ..found }
            } else {
                found
            });
        }
        if let Some(opening) = self.nearest_opening(bounds, 3.0 * corridor) {
            return Some(self.at(opening, role, 1.0));
        }
        let behind_wall = self
            .outline
            .ground
            .nearest(at, bounds.size().longer_side() as f64 / 2.0 + 1.5 * corridor)?;
        (self.outline.openings.len() < 2).then(|| self.at(behind_wall, role, 0.6))
    }

    /// Loose ink of some size that is more than a stroke: an arrow, a letter, a ball.
    fn figures(&self) -> impl Iterator<Item = &Component> {
        self.sketch.parts.parts.iter().filter(|part| {
            let thickness = part.bounds.size().width.min(part.bounds.size().height);
            part.extent() as f64 <= 3.0 * self.corridor()
                && 3 * thickness >= self.sketch.gap
                && 4 * thickness > 5 * self.sketch.stroke + 2
        })
    }

    fn is_signposted(&self, opening: &Opening) -> bool {
        let reach = self.corridor() + opening.width as f64;
        self.figures().any(|part| {
            self.outline.outside.get(part.centroid().pixel())
                && part.bounds.distance(opening.centre) <= reach
        })
    }

    /// Figures that stand free in the corridors.
    fn emblems(&self) -> Vec<Candidate> {
        let middles = self
            .figures()
            .filter(|part| self.sketch.is_loose(part))
            .map(|part| part.bounds.centre().pixel());
        middles
            .filter(|&at| self.outline.ground.get(at))
            .take(3)
            .map(|at| self.at(at, Role::Either, 0.5))
            .collect()
    }
}

/// Given ends keep their places. Others go by colour, and then by reading order.
pub(super) fn in_order(mut pair: [Candidate; 2], signs: &Signs) -> [Candidate; 2] {
    match signs.given {
        [None, None] => pair.sort_by_key(|end| (end.role, end.anchor.y, end.anchor.x)),
        [None, Some(_)] => pair.reverse(),
        [Some(_), _] => {}
    }
    pair
}
