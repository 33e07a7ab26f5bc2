//! Evenly spaced points along a path, for a robot to follow.

use super::clear_of_walls;
use crate::error::{Error, Result, positive};
use crate::grid::{Path, Pixel, Point, subdivide};
use crate::solve::Field;

const MOST_POINTS: usize = 10_000_000;
/// At this share of the spacing from a corner, no step across a right angle touches it.
const SWING: f64 = 0.4;

pub(crate) fn require_few(length: f64, spacing: f64) -> Result<()> {
    match (length / positive("the spacing", spacing)?) as usize {
        count if count > MOST_POINTS => {
            Err(Error::TooLarge { what: "waypoints", found: count as u128, limit: MOST_POINTS })
        }
        _ => Ok(()),
    }
}

impl Field {
    /// Points this far apart along one of the field's paths, with [headings](Path::headings).
    ///
    /// The path swings wide of corners where there is room. A straight step from one point to the next
    /// never leaves the free ground: where it would, and at the end, it is shorter. Fails in a volume.
    pub fn waypoints(&self, path: &Path, spacing: f64) -> Result<Path> {
        if self.shape().depth() > 1 {
            return Err(Error::NotOnePage(self.shape().depth()));
        }
        require_few(path.length(), spacing)?;
        let (blocked, room) = (self.free().inverted(), SWING * spacing / self.cell().longer_side());
        let spaced = |points: &[Point]| {
            // Where speeds differ, a wider turn could be a far slower one.
            let rooms = [1.0, 0.5, 0.25, 0.125]
                .into_iter()
                .filter(|_| self.is_euclidean() && points.len() > 2);
            let mut lines = rooms.map(|share| {
                clear_of_walls(points, &blocked, self.free(), (share * room).max(1.0))
            });
            let is_clear = |line: &Vec<Point>| {
                line.windows(2).all(|pair| self.free().covers(pair[0], pair[1]))
            };
            let line = lines.find(is_clear).unwrap_or_else(|| points.to_vec());
            self.step_along(&subdivide(&line, 1.0), spacing)
        };
        Ok(path.redrawn(self.metric(), spaced).with_headings(self.metric()))
    }

    fn step_along(&self, line: &[Point], spacing: f64) -> Vec<Point> {
        let gap = |from: Point, to: Point| self.metric().measure(from, to - from);
        // A line may end on a seam, which is the very edge of the grid.
        let far = Pixel::new(self.size().width - 1, self.size().height - 1).centre();
        let within = |at: Point| Point::new(at.x.clamp(0.0, far.x), at.y.clamp(0.0, far.y));
        let sees = |from: Point, to: Point| self.free().covers(within(from), within(to));
        // `line[passed]` is the last point at or before the last stop.
        let (mut stops, mut passed) = (vec![line[0]], 0);
        while passed + 1 < line.len() {
            let here = stops[stops.len() - 1];
            let beyond =
                (passed + 1..line.len()).find(|&i| gap(here, line[i]) > spacing * (1.0 + 1e-9));
            let (mut stop, mut before) =
                beyond.map_or((line[line.len() - 1], line.len() - 1), |i| {
                    let (mut near, mut far) =
                        (if i == passed + 1 { here } else { line[i - 1] }, line[i]);
                    for _ in 0..40 {
                        let middle = near.towards(far, 0.5);
                        *if gap(here, middle) > spacing { &mut far } else { &mut near } = middle;
                    }
                    (
                        Point::new(
                            (far.x * 1e9).round() / 1e9 + 0.0,
                            (far.y * 1e9).round() / 1e9 + 0.0,
                        ),
                        i - 1,
                    )
                });
            if before > passed && !sees(here, stop) {
                let hidden = (passed + 2..=before).find(|&i| !sees(here, line[i]));
                before = hidden.map_or(before, |i| i - 1);
                stop = line[before];
            }
            stops.push(stop);
            passed = before;
        }
        stops.dedup_by(|next, last| next.distance(*last) < 1e-6);
        stops.pop();
        stops.extend(line.last());
        stops
    }
}
