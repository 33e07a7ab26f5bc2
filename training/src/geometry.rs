//! Lines and boxes on the page, whose unit is the distance from one corridor to the next.

use std::f32::consts::TAU;

use glam::Vec2;

pub type Line = Vec<Vec2>;

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let none = Self { min: Vec2::MAX, max: Vec2::MIN };
        points.into_iter().fold(none, |all, at| Self { min: all.min.min(at), max: all.max.max(at) })
    }

    pub fn centred(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, at: Vec2) -> bool {
        at.cmpge(self.min).all() && at.cmple(self.max).all()
    }

    /// Closed: the first corner comes again at the end.
    pub fn outline(self) -> Line {
        let Self { min, max } = self;
        vec![min, min.with_x(max.x), max, min.with_y(max.y), min]
    }
}

/// A closed regular polygon with its first corner at `centre + corner`.
pub fn polygon(centre: Vec2, corner: Vec2, sides: usize) -> Line {
    let turn = |i: usize| Vec2::from_angle(TAU * i as f32 / sides as f32);
    (0..=sides).map(|i| centre + turn(i).rotate(corner)).collect()
}

pub fn circle(centre: Vec2, radius: f32) -> Line {
    polygon(centre, Vec2::X * radius, 20)
}

/// The quadratic Bézier curve from `a` to `b`.
pub fn bend(a: Vec2, control: Vec2, b: Vec2, steps: usize) -> Line {
    let at = |t: f32| a.lerp(control, t).lerp(control.lerp(b, t), t);
    (0..=steps).map(|i| at(i as f32 / steps as f32)).collect()
}

pub fn length(line: &[Vec2]) -> f32 {
    line.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The same line with points at most `step` apart.
pub fn subdivided(line: &[Vec2], step: f32) -> Line {
    let mut points: Line = line.iter().take(1).copied().collect();
    for leg in line.windows(2) {
        let parts = (leg[0].distance(leg[1]) / step).ceil().max(1.0);
        points.extend((1..=parts as usize).map(|i| leg[0].lerp(leg[1], i as f32 / parts)));
    }
    points
}

pub fn distance_to_line(at: Vec2, line: &[Vec2]) -> f32 {
    let to_leg = |leg: &[Vec2]| {
        let along = leg[1] - leg[0];
        let share = (at - leg[0]).dot(along) / along.length_squared().max(1e-9);
        at.distance(leg[0] + along * share.clamp(0.0, 1.0))
    };
    line.windows(2).map(to_leg).fold(f32::MAX, f32::min)
}
