//! Where nodes are: in flat space of any number of axes, or on the globe.

use crate::error::{Error, Result};
use crate::grid::EARTH_RADIUS_KM;

/// A position for each node of a network.
#[derive(Clone, Debug)]
pub struct Positions {
    axes: usize,
    values: Vec<f64>,
    /// On the globe, each node as seen from its centre.
    directions: Option<Vec<Direction>>,
}

/// A unit vector: towards 0°E on the equator, towards 90°E, and towards the North Pole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Direction(pub [f64; 3]);

impl Positions {
    /// From `axes` coordinates for each node in turn.
    pub fn flat(axes: usize, values: Vec<f64>) -> Result<Self> {
        if axes < 2
            || !values.len().is_multiple_of(axes)
            || values.iter().any(|value| value.is_nan() || value.abs() > 1e100)
        {
            return Err(Error::invalid(
                "each node needs the same number of finite coordinates, and at least two",
            ));
        }
        Ok(Self { axes, values, directions: None })
    }

    /// From each node's latitude and longitude, in degrees.
    pub fn on_globe(places: &[[f64; 2]]) -> Result<Self> {
        let directions = places
            .iter()
            .map(|&[latitude, longitude]| Direction::checked(latitude, longitude))
            .collect::<Result<_>>()?;
        Ok(Self { axes: 2, values: places.as_flattened().to_vec(), directions: Some(directions) })
    }

    /// Whether they are latitudes and longitudes.
    pub fn is_on_globe(&self) -> bool {
        self.directions.is_some()
    }

    /// A node's coordinates, or its latitude and longitude. Empty if there is no such node.
    pub fn of(&self, node: usize) -> &[f64] {
        self.values.chunks(self.axes).nth(node).unwrap_or_default()
    }

    /// The straight line between two nodes, or the great circle in km on a sphere of 6371.0088 km.
    /// NaN if either node does not exist.
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        match &self.directions {
            _ if from.max(to) >= self.len() => f64::NAN,
            Some(directions) => EARTH_RADIUS_KM * directions[from].angle(directions[to]),
            None => self
                .of(from)
                .iter()
                .zip(self.of(to))
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f64>()
                .sqrt(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len() / self.axes
    }

    pub(crate) fn directions(&self) -> Option<&[Direction]> {
        self.directions.as_deref()
    }
}

impl Direction {
    pub fn new(latitude: f64, longitude: f64) -> Self {
        let ((north, level), (east, front)) =
            (latitude.to_radians().sin_cos(), longitude.to_radians().sin_cos());
        Self([level * front, level * east, north])
    }

    pub fn checked(latitude: f64, longitude: f64) -> Result<Self> {
        if latitude.abs() <= 90.0 && longitude.abs() <= 360.0 {
            return Ok(Self::new(latitude, longitude));
        }
        Err(Error::invalid(format!(
            "latitude {latitude} and longitude {longitude} are not on the globe"
        )))
    }

    /// The direction of any vector; that of the zero vector is 0°N 0°E.
    pub fn of(vector: [f64; 3]) -> Self {
        let length = Self(vector).dot(Self(vector)).sqrt();
        Self(if length > 1e-12 { vector.map(|part| part / length) } else { [1.0, 0.0, 0.0] })
    }

    pub fn latitude_and_longitude(self) -> (f64, f64) {
        let [x, y, z] = self.0;
        (z.atan2(x.hypot(y)).to_degrees(), y.atan2(x).to_degrees())
    }

    pub fn dot(self, other: Self) -> f64 {
        (0..3).map(|i| self.0[i] * other.0[i]).sum()
    }

    pub fn cross(self, other: Self) -> [f64; 3] {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.0[i] * other.0[j] - self.0[j] * other.0[i])
    }

    /// In radians. Unlike an arc cosine, this form is precise at every angle.
    pub fn angle(self, other: Self) -> f64 {
        let cross = Self(self.cross(other));
        cross.dot(cross).sqrt().atan2(self.dot(other))
    }
}

/// Points along the great circle between two places, both included, at most `step` degrees apart.
pub(crate) fn great_circle(
    from: Direction,
    to: Direction,
    step: f64,
) -> impl Iterator<Item = Direction> {
    let angle = from.angle(to);
    // Between opposite places every way is as short, so take the one over the North Pole.
    let by_way_of =
        if angle > std::f64::consts::PI - 1e-9 { Direction([1e-6, 0.0, 1.0]) } else { to };
    let onwards = Direction::of(Direction::of(from.cross(by_way_of)).cross(from));
    let count = (angle.to_degrees() / step).ceil().max(1.0) as u32;
    (0..count)
        .map(move |i| (angle * f64::from(i) / f64::from(count)).sin_cos())
        .map(move |(sin, cos)| Direction([0, 1, 2].map(|i| from.0[i] * cos + onwards.0[i] * sin)))
        .chain([to])
}
