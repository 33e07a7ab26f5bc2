//! A place as a user gives it: `120,45`, `50%,0%`, map coordinates, a colour, a side or a letter.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::{Colour, Georeference, Pixel, Point, Shape, Size};
use crate::maze::{End, Near};

/// A start, an end or a source. It parses from the text that the command line takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A point, as x and y.
    At([Coordinate; 2]),
    /// A point in a volume, as x, y and z.
    Within([Coordinate; 3]),
    /// What has about this colour.
    Colour(Colour),
    /// One of a maze's possible ends, by its side or its letter.
    Near(Near),
    /// All that is drawn, as a source.
    Ink,
}

/// One part of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinate {
    /// A column or a row or, if the task says so, one of the map's own coordinates.
    Number(f64),
    /// From 0 at the first column or row to 100 at the last.
    Percent(f64),
}

/// What the numbers of a point are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// A column and a row.
    #[default]
    Pixels,
    /// The map's own coordinates.
    World,
    /// WGS 84 longitude and latitude.
    LonLat,
}

/// A given point that was on a wall, and the free one that stood in for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moved {
    /// The point on the wall.
    pub given: Pixel,
    /// The free one.
    pub used: Pixel,
}

impl From<Pixel> for Place {
    fn from(pixel: Pixel) -> Self {
        Self::At([pixel.x, pixel.y].map(|at| Coordinate::Number(at as f64)))
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        let coordinate = |text: &str| match text.trim().strip_suffix('%') {
            Some(share) => number(share).map(Coordinate::Percent),
            None => number(text).map(Coordinate::Number),
        };
        match text.split(',').map(coordinate).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y]) => return Ok(Self::At([x, y])),
            Some(&[x, y, z]) => return Ok(Self::Within([x, y, z])),
            _ => {}
        }
        let word = text.trim().to_ascii_lowercase();
        Ok(match (word.as_str(), word.as_bytes()) {
            ("ink", _) => Self::Ink,
            ("top", _) => Self::Near(Near::Top),
            ("bottom", _) => Self::Near(Near::Bottom),
            ("left", _) => Self::Near(Near::Left),
            ("right", _) => Self::Near(Near::Right),
            ("centre" | "center", _) => Self::Near(Near::Centre),
            (_, &[letter @ b'a'..=b'z']) => {
                Self::Near(Near::Letter(letter.to_ascii_uppercase().into()))
            }
            _ if text.starts_with("--") => return Err(Error::invalid("its point is missing")),
            _ => Self::Colour(text.parse().map_err(|_| {
                Error::invalid("give a point as 120,45 or 50%,0%, or a colour, a side or a letter")
            })?),
        })
    }
}

impl fmt::Display for Place {
    /// As text that parses.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At([x, y]) => write!(f, "{x},{y}"),
            Self::Within([x, y, z]) => write!(f, "{x},{y},{z}"),
            Self::Colour(Colour([r, g, b])) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            Self::Near(Near::Point(pixel)) => write!(f, "{pixel}"),
            Self::Near(Near::Letter(letter)) => write!(f, "{letter}"),
            Self::Near(side) => f.write_str(&format!("{side:?}").to_lowercase()),
            Self::Ink => f.write_str("ink"),
        }
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Percent(share) => write!(f, "{share}%"),
        }
    }
}

/// Turns places into the pixels of one grid.
#[derive(Clone, Copy)]
pub(super) struct Locator<'a> {
    size: Size,
    shape: Shape,
    /// See [`Map::fineness`](crate::Map::fineness).
    pub fineness: f64,
    /// Present when numbers are map coordinates.
    world: Option<&'a Georeference>,
    is_lonlat: bool,
}

impl<'a> Locator<'a> {
    pub fn new(
        shape: Shape,
        place: Option<&'a Georeference>,
        coordinates: Coordinates,
    ) -> Result<Self> {
        let (is_world, is_lonlat) =
            (coordinates != Coordinates::Pixels, coordinates == Coordinates::LonLat);
        let world = is_world
            .then(|| place.ok_or(if is_lonlat { Error::NotOnGlobe } else { Error::NoGeoreference }))
            .transpose()?;
        Ok(Self { size: shape.stacked(), shape, fineness: 1.0, world, is_lonlat })
    }

    /// A point or a colour.
    pub fn end(self, place: Place) -> Result<End> {
        match place {
            Place::Colour(colour) => Ok(End::Colour(colour)),
            Place::Ink => {
                Err(Error::invalid("`ink` is a source for a field; here give a point or a colour"))
            }
            _ => self.pixel(place).map(End::At),
        }
    }

    pub fn pixel(self, place: Place) -> Result<Pixel> {
        match (place, self.world) {
            (Place::At(_), _) if self.shape.depth() > 1 => Err(Error::invalid(format!(
                "it is a volume of {}, so a point is x,y,z",
                self.shape
            ))),
            (Place::Within(_), _) if self.shape.depth() == 1 => {
                Err(Error::invalid("it has a single page, so a point is x,y"))
            }
            (Place::Within(point), _) => {
                let along = |axis: usize| self.along(point[axis], self.shape.sides()[axis]);
                self.shape
                    .pixel([along(0)?, along(1)?, along(2)?].map(|at| at.round() as isize as usize))
            }
            (Place::At([Coordinate::Number(x), Coordinate::Number(y)]), Some(world)) => {
                self.on_map(Point::new(x, y), world)
            }
            (Place::At([x, y]), _) => {
                let point =
                    Point::new(self.along(x, self.size.width)?, self.along(y, self.size.height)?);
                self.size.require(point.pixel())
            }
            (Place::Near(_), _) => Err(Error::invalid(
                "a side or a letter names an end of a maze; here give a point as x,y",
            )),
            _ => Err(Error::invalid("give the points as x,y")),
        }
    }

    fn along(self, coordinate: Coordinate, side: usize) -> Result<f64> {
        match coordinate {
            Coordinate::Percent(share) => Ok(share / 100.0 * (side - 1) as f64),
            Coordinate::Number(_) if self.world.is_some() => Err(Error::invalid(
                "give both numbers in the map's coordinates, or both as percentages",
            )),
            Coordinate::Number(at) if self.fineness != 1.0 => Ok((at + 0.5) * self.fineness - 0.5),
            Coordinate::Number(whole) if whole.fract() == 0.0 => Ok(whole),
            Coordinate::Number(other) => Err(Error::NotWhole(other)),
        }
    }

    fn on_map(self, given: Point, world: &Georeference) -> Result<Pixel> {
        let globe = self.is_lonlat.then(|| world.globe()).transpose()?;
        let at = globe.as_ref().map_or(Ok(given), |globe| globe.world(given))?;
        // A longitude may be counted from either side.
        let turns: &[f64] =
            if world.unit() == crate::grid::Unit::Degrees { &[0.0, 360.0, -360.0] } else { &[0.0] };
        let points = turns.iter().map(|turn| world.to_pixels(at + Point::new(*turn, 0.0)));
        let mut pixels = points.filter(|point| point.length().is_finite()).map(Point::pixel);
        pixels.find(|&pixel| self.size.contains(pixel)).ok_or_else(|| {
            let far = Point::new(self.size.width as f64 - 0.5, self.size.height as f64 - 0.5);
            let [a, b] = [Point::new(-0.5, -0.5), far].map(|corner| world.to_world(corner));
            let as_given =
                |at: Point| globe.as_ref().and_then(|globe| globe.lonlat(at).ok()).unwrap_or(at);
            let [at, a, b] = [given, as_given(a), as_given(b)]
                .map(|at| format!("{},{}", (at.x * 1e6).round() / 1e6, (at.y * 1e6).round() / 1e6));
            let order = if self.is_lonlat { ", with the longitude first" } else { "" };
            Error::invalid(format!(
                "the point {at} lies outside the map, whose corners are {a} and {b}{order}"
            ))
        })
    }
}
