//! One walk over a terrain, and its figures.

use super::steps::Steps;
use super::{Slope, TerrainRef};
use crate::error::Result;
use crate::grid::{Path, Pixel, Point};
use crate::solve::moves::STEPS;
use crate::solve::{BackPointers, Field};
use crate::trace::require_few;

/// One walk over a terrain.
#[derive(Clone, Debug)]
pub struct Walk {
    path: Path,
    profile: Vec<(f64, f64)>,
    times: Vec<f64>,
    pub(crate) is_hike: bool,
    ascent: f64,
    descent: f64,
    steepest: f64,
}

impl Walk {
    /// `field` is what a search of the terrain found.
    pub(crate) fn along(
        terrain: &TerrainRef,
        field: &Field,
        is_hike: bool,
        end: Pixel,
    ) -> Option<Self> {
        let (path, steps) = (field.trace(end)?, Steps::new(terrain));
        let BackPointers::Steps(arrivals) = field.back_pointers() else { return None };
        let cells: Vec<Pixel> = path.points().iter().map(|point| point.pixel()).collect();
        let (mut ascent, mut descent, mut steepest) = (0.0, 0.0, 0.0f64);
        let (mut length, mut profile) = (0.0, vec![(0.0, terrain.height(cells[0]))]);
        for pair in cells.windows(2) {
            let step = arrivals.step_to(pair[1])?;
            let run = terrain
                .metric()
                .measure(pair[0].centre(), Point::new(STEPS[step].0 as f64, STEPS[step].1 as f64));
            for (run, rise) in steps.pieces(terrain.size().index(pair[0]), step, run) {
                ascent += rise.max(0.0);
                descent += (-rise).max(0.0);
                steepest = steepest.max(rise.abs() / run);
                length += (run * run + rise * rise).sqrt();
            }
            profile.push((length, terrain.height(pair[1])));
        }
        let timed = cells.iter().filter(|_| is_hike || terrain.ground.has_speeds());
        Some(Self {
            path,
            profile,
            times: timed.map(|&cell| field.get(cell)).collect(),
            is_hike,
            ascent,
            descent,
            steepest,
        })
    }

    /// The same walk, with [headings](Path::headings) and a point after each such length of it.
    pub(crate) fn spaced(&self, terrain: &TerrainRef, spacing: f64) -> Result<Self> {
        require_few(self.length(), spacing)?;
        let (mut stops, mut first) = (Vec::new(), 0);
        let mut path = self.path.redrawn(terrain.metric(), |points| {
            let profile = &self.profile[first..][..points.len()];
            let (start, end) = (profile[0].0, profile[points.len() - 1].0);
            let marks = (0u32..)
                .map(|i| start + f64::from(i) * spacing)
                .take_while(|&mark| mark < end - 1e-9 * spacing);
            let locate = |mark: f64| {
                let i = profile.partition_point(|&(distance, _)| distance <= mark) - 1;
                let next = (i + 1).min(points.len() - 1);
                (
                    i,
                    next,
                    (mark - profile[i].0) / (profile[next].0 - profile[i].0).max(f64::MIN_POSITIVE),
                )
            };
            let own: Vec<_> = marks.chain([end]).map(locate).collect();
            stops.extend(own.iter().map(|&(i, next, share)| (first + i, first + next, share)));
            first += points.len();
            own.iter().map(|&(i, next, share)| points[i].towards(points[next], share)).collect()
        });
        path = path.with_headings(terrain.metric());
        let between = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let profile = |&(i, next, share): &(usize, usize, f64)| {
            let [a, b] = [self.profile[i], self.profile[next]];
            (between(a.0, b.0, share), between(a.1, b.1, share))
        };
        let time = |&(i, next, share): &(usize, usize, f64)| {
            Some(between(*self.times.get(i)?, self.times[next], share))
        };
        Ok(Self {
            path,
            profile: stops.iter().map(profile).collect(),
            times: stops.iter().filter_map(time).collect(),
            ..*self
        })
    }

    /// The cells that it steps on, as seen from above.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For each point of the path, the distance walked so far and the height.
    pub fn profile(&self) -> &[(f64, f64)] {
        &self.profile
    }

    /// For each point of the path, the time so far. There are none unless it is a hike or has costs.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The whole time, which for a hike is in seconds.
    pub fn time(&self) -> Option<f64> {
        self.times.last().copied()
    }

    /// The time of a hike, as in `2 h 05 min`.
    pub fn time_in_words(&self) -> Option<String> {
        let seconds = self.time().filter(|_| self.is_hike)?.round();
        let minutes = (seconds / 60.0).round();
        Some(match seconds {
            ..120.0 => format!("{seconds} s"),
            ..3570.0 => format!("{minutes} min"),
            _ => format!("{} h {:02} min", (minutes / 60.0).floor(), minutes % 60.0),
        })
    }

    /// The length in three dimensions.
    pub fn length(&self) -> f64 {
        self.profile.last().map_or(0.0, |&(distance, _)| distance)
    }

    /// All the climbing, added up.
    pub fn ascent(&self) -> f64 {
        self.ascent
    }

    /// All the descending, added up.
    pub fn descent(&self) -> f64 {
        self.descent
    }

    /// The steepest step, up or down.
    pub fn steepest(&self) -> Slope {
        Slope(self.steepest)
    }
}
