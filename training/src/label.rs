//! The right answer for one picture, as a line of `labels.jsonl` holds it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::geometry::{distance_to_line, length, subdivided};

/// Points are `[x, y]` in pixels, with pixel centres at whole numbers.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Label {
    pub file: String,
    /// `none` if there is no route to find, `weave` with bridges, `several` with more than one maze.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// `given` if the picture does not show its ends.
    pub ends: String,
    pub start: [f32; 2],
    pub end: [f32; 2],
    /// Whether the picture tells the start from the end.
    pub ordered: bool,
    /// The usual width of a corridor.
    pub corridor: f32,
    /// How far off an end may be, where a large figure marks it.
    pub slack: f32,
    /// A route may stop anywhere this near the end.
    pub goal_radius: f32,
    /// Whether there is just one route.
    pub unique: bool,
    /// The length of the taut path, if that is known.
    pub shortest: f32,
    /// Along the middle of the corridors.
    pub route: Vec<[f32; 2]>,
}

impl Label {
    /// Why a path is not the answer, if it is not.
    pub fn fault(&self, path: &[[f32; 2]]) -> Option<&'static str> {
        if self.kind.as_deref() == Some("none") {
            return Some("there is no route to find");
        }
        let path: Vec<_> = path.iter().copied().map(Vec2::from).collect();
        let (start, end) = (Vec2::from(self.start), Vec2::from(self.end));
        let near = self.slack.max(2.0 * self.corridor + 2.0);
        let room = near.max(self.goal_radius + self.corridor);
        let joins = |a: Vec2, b: Vec2| a.distance(start) <= near && b.distance(end) <= room;
        let (first, last) = (path[0], path[path.len() - 1]);
        if !(joins(first, last) || joins(last, first)) {
            return Some("its ends are elsewhere");
        }
        let route: Vec<_> = self.route.iter().copied().map(Vec2::from).collect();
        // A leak through a wall can only shorten a route. Cutting corners takes off far less.
        if length(&path) < (0.55 * length(&route)).max(0.85 * self.shortest) - near - room {
            return Some("it is too short");
        }
        let route = subdivided(&route, self.corridor);
        let between_ends =
            route.iter().filter(|at| at.distance(start) > near && at.distance(end) > room);
        let missed =
            between_ends.filter(|&&at| distance_to_line(at, &path) > 1.5 * self.corridor + 1.0);
        (self.unique && 50 * missed.count() > route.len()).then_some("it skips part of the route")
    }
}
