//! Trying tones and thresholds until one reading convinces.

use rayon::prelude::*;

use super::ends::{Candidate, Role, Signs, in_order};
use super::reading::Reading;
use super::sketch::Sketch;
use super::{End, Hints, Outside, Sighting, peel};
use crate::classify::{Ink, Marker, Tone, find_markers};
use crate::error::{Doubt, Error, Result};
use crate::grid::{Colour, Mask, Picture, Pixel};

/// A reading with less confidence than this is not believed.
const LEAST_CONFIDENCE: f64 = 0.2;
/// A believed reading that is this much like a maze ends the search.
const SURE: f64 = 0.65;

/// Where to look for ink.
#[derive(Clone, Copy)]
enum Guess {
    Ink(Ink),
    /// Everything but a ground of this colour.
    AllBut(Colour),
}

/// The masks of ink that one guess gives, the likeliest first, and the readings of them.
struct Attempt {
    inkings: Vec<Mask>,
    readings: Vec<Reading>,
}

struct Search<'a> {
    picture: &'a Picture,
    hints: &'a Hints,
    given: [Option<Pixel>; 2],
    markers: Vec<Marker>,
    /// Markers and the colours of given ends, which are never wall.
    freed: Mask,
}

pub(super) fn best_reading(picture: &Picture, hints: &Hints) -> Result<Sighting> {
    let search = Search::new(picture, hints)?;
    let mut attempts = Vec::new();
    // The best reading so far: its confidence, and what it shows.
    let mut best = (LEAST_CONFIDENCE, None);
    for (rank, guess) in search.guesses().into_iter().enumerate() {
        let attempt = search.attempt(guess);
        if let Some(reading) = attempt.convincing() {
            let confidence = search.confidence(reading) * 0.9f64.powi(rank as i32);
            if confidence > best.0 {
                best = (confidence, Some(attempt.sighting(reading)));
                if reading.likeness >= SURE {
                    break;
                }
            }
        }
        attempts.push(attempt);
    }
    best.1.map_or_else(|| search.fall_back(&attempts), Ok)
}

impl<'a> Search<'a> {
    fn new(picture: &'a Picture, hints: &'a Hints) -> Result<Self> {
        let (mut freed, mut given) = (Mask::empty(picture.size()), [None; 2]);
        for (slot, end) in given.iter_mut().zip([hints.from, hints.to]) {
            *slot = match end {
                None => None,
                Some(End::At(pixel)) => Some(picture.size().require(pixel)?),
                Some(End::Colour(colour)) => {
                    freed = freed.union(&picture.pixels_like(colour));
                    Some(picture.find(colour).ok_or_else(|| {
                        Error::invalid(format!("no pixel is near the colour {colour}"))
                    })?)
                }
            };
        }
        let markers = if hints.ink == crate::classify::InkRule::PLAIN {
            Vec::new()
        } else {
            find_markers(picture)
        };
        markers.iter().flat_map(|marker| &marker.pixels).for_each(|&pixel| freed.set(pixel, true));
        Ok(Self { picture, hints, given, markers, freed })
    }

    fn guesses(&self) -> Vec<Guess> {
        let mut inks =
            self.hints.ink.ink.map_or_else(|| self.picture.likely_inks(), |ink| vec![ink]);
        // Given points stand on the ground, which tells the two tones apart.
        let hits = |ink: &Ink| {
            ink.of_two_tones(self.picture)
                .map_or(0, |mask| self.given.iter().flatten().filter(|&&at| mask.get(at)).count())
        };
        inks.sort_by_cached_key(hits);
        if self.picture.is_two_tone()
            && self.given.iter().all(Option::is_some)
            && inks[0] != Ink::Alpha
        {
            inks.truncate(1);
        }
        let mut guesses: Vec<_> = inks.into_iter().map(Guess::Ink).collect();
        if self.hints.ink == Default::default() && !self.picture.is_two_tone() {
            guesses.extend(
                self.picture.main_colours().into_iter().map(|(ground, _)| Guess::AllBut(ground)),
            );
        }
        guesses
    }

    fn inkings(&self, guess: Guess) -> Vec<Mask> {
        let at_thresholds = |tone: Tone| {
            tone.thresholds().into_iter().map(|threshold| tone.at_least(threshold)).collect()
        };
        let masks: Vec<Mask> = match (guess, self.hints.ink.threshold) {
            (Guess::Ink(ink), Some(threshold)) => vec![ink.at(self.picture, threshold)],
            (Guess::Ink(ink), None) => ink
                .of_two_tones(self.picture)
                .map_or_else(|| at_thresholds(ink.tone(self.picture)), |mask| vec![mask]),
            (Guess::AllBut(ground), _) => at_thresholds(Tone::unlike(self.picture, ground)),
        };
        let mut distinct = Vec::new();
        for mask in masks.iter().map(|mask| mask.without(&self.freed)) {
            if !distinct.contains(&mask) {
                distinct.push(mask);
            }
        }
        distinct
    }

    fn signs(&self, ink: &Mask) -> Result<Signs> {
        let [from, to] = self.given.map(|end| end.map(|pixel| ink.nearest_free(pixel)).transpose());
        Ok(Signs { given: [from?, to?], markers: self.markers.clone() })
    }

    fn attempt(&self, guess: Guess) -> Attempt {
        let inkings = self.inkings(guess);
        let is_exact = inkings.len() == 1; // no threshold changes it, so it is taken pixel for pixel
        // In a large photograph, gaps of a pixel or two are noise, and slow to study.
        let narrowest = if is_exact { 1 } else { 1 + self.picture.size().longer_side() / 500 };
        let sketches = inkings.par_iter().enumerate().flat_map(|(inking, ink)| {
            let at_each_scale = |layer: Mask| {
                Sketch::at_each_scale(ink, &layer, if inking == 0 { 1 } else { narrowest })
            };
            let mut sketches: Vec<_> =
                peel::layers(ink).into_iter().flat_map(at_each_scale).collect();
            sketches.extend(
                sketches
                    .iter()
                    .filter(|_| !is_exact)
                    .filter_map(Sketch::healed)
                    .collect::<Vec<_>>(),
            );
            sketches.into_par_iter().map(move |sketch| (inking, sketch))
        });
        let readings =
            sketches.flat_map_iter(|(inking, sketch)| match self.signs(&inkings[inking]) {
                Ok(signs) => Reading::all(inking, sketch, &signs, self.hints.outside),
                Err(_) => Vec::new(),
            });
        Attempt { readings: readings.collect(), inkings }
    }

    /// A green and a red marker are there to be the ends, so a reading that leaves one out is suspect.
    fn confidence(&self, reading: &Reading) -> f64 {
        let has_pair =
            self.markers.len() == 2 && Role::of(&self.markers[0]) != Role::of(&self.markers[1]);
        let ignores_it = has_pair && reading.ends.iter().flatten().any(|end| !end.is_marked);
        reading.confidence() * if ignores_it { 0.25 } else { 1.0 }
    }

    /// With no convincing route: a maze that has none, open ground between known ends, or a doubt.
    fn fall_back(&self, attempts: &[Attempt]) -> Result<Sighting> {
        let likeliest = |keep: fn(&Reading) -> bool| {
            attempts.iter().find_map(|attempt| {
                let kept = attempt
                    .readings
                    .iter()
                    .filter(|reading| reading.likeness > 1.5 * LEAST_CONFIDENCE && keep(reading));
                Some((attempt, kept.max_by(by(|reading| reading.likeness))?))
            })
        };
        let first = attempts.iter().find_map(|attempt| attempt.inkings.first());
        let walls = first.cloned().unwrap_or_else(|| Mask::empty(self.picture.size()));
        let signs = self.signs(&walls)?;
        if let Some((attempt, blocked)) = likeliest(|reading| {
            reading.ends.is_ok() && reading.route.is_none() && reading.likeness >= SURE
        }) {
            return Ok(attempt.sighting(blocked));
        }
        let candidates = signs.markers.iter().map(|marker| marker.centre).collect();
        let open =
            Sighting { walls, outside: None, sealed: None, candidates, ends: Err(Doubt::NoWalls) };
        let seen = likeliest(|_| true);
        // Markers that lie round a maze, and not in it, are no reason to walk round it.
        if let Some(ends) = known_ends(&signs).filter(|_| {
            seen.is_none_or(|(attempt, _)| attempt.inkings.first() != first)
                || signs.given.iter().all(Option::is_some)
        }) {
            let outside =
                (self.hints.outside == Some(Outside::Blocked)).then(|| open.walls.outside());
            return Ok(Sighting { ends: Ok(ends), outside, ..open });
        }
        Ok(seen.map_or(open, |(attempt, reading)| Sighting {
            ends: reading.ends.and(Err(Doubt::Unstable)),
            ..attempt.sighting(reading)
        }))
    }
}

/// The ends, if given points and markers name just two.
fn known_ends(signs: &Signs) -> Option<[Pixel; 2]> {
    let given: Vec<Pixel> = signs.given.into_iter().flatten().collect();
    let is_needed = |marker: &&Marker| {
        given.len() < 2 && given.iter().all(|&at| marker.bounds.distance(at) > 2.0)
    };
    let markers =
        signs.markers.iter().filter(is_needed).map(|marker| (marker.centre, Role::of(marker)));
    let ends = given.iter().map(|&at| (at, Role::Either)).chain(markers);
    let ends: Vec<_> = ends
        .map(|(anchor, role)| Candidate {
            point: anchor.centre(),
            anchor,
            role,
            trust: 1.0,
            is_marked: true,
        })
        .collect();
    Some(in_order(ends.try_into().ok()?, signs).map(|end| end.anchor))
}

impl Attempt {
    fn sighting(&self, reading: &Reading) -> Sighting {
        reading.sighting(&self.inkings[reading.inking], self.inkings.len() > 1)
    }

    /// The best reading, unless its route exists only where the walls are thinnest.
    fn convincing(&self) -> Option<&Reading> {
        // Thresholds further down the list are less likely, and healing is a last resort.
        let prior = |reading: &Reading| {
            reading.confidence()
                * 0.96f64.powi(reading.inking as i32)
                * if reading.sketch.is_healed { 0.7 } else { 1.0 }
        };
        let routed = || self.readings.iter().filter(|reading| reading.route.is_some());
        let likeliest = routed().max_by(by(|reading| prior(reading) * reading.length().sqrt()))?;
        // A leak can only shorten a route. So between the same ends, the longest is the right one.
        let rivals = || {
            routed().filter(|rival| {
                rival.has_ends_of(likeliest) && rival.confidence() >= 0.6 * likeliest.confidence()
            })
        };
        let longest = rivals().max_by(by(Reading::length))?;
        let agreeing: Vec<_> = rivals().filter(|rival| rival.follows(longest)).collect();
        let thinnest = (0..self.inkings.len()).min_by_key(|&inking| self.inkings[inking].count());
        let is_stable = self.inkings.len() < 3
            || agreeing.iter().any(|reading| Some(reading.inking) != thinnest);
        agreeing.into_iter().max_by(by(prior)).filter(|_| is_stable)
    }
}

fn by(score: impl Fn(&Reading) -> f64) -> impl Fn(&&Reading, &&Reading) -> std::cmp::Ordering {
    move |a, b| score(a).total_cmp(&score(b))
}
