//! A point as a user gives it: `120,45`, `50%,0%`, map coordinates, or a colour.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use isofront::{Colour, End, Georeference, Pixel, Point, Size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    At([Coordinate; 2]),
    Colour(Colour),
    /// All that is drawn.
    Ink,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinate {
    Number(f64),
    Percent(f64),
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let coordinate = |text: &str| {
            let number =
                |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
            match text.trim().strip_suffix('%') {
                Some(share) => number(share).map(Coordinate::Percent),
                None => number(text).map(Coordinate::Number),
            }
        };
        match text.split_once(',').and_then(|(x, y)| Some([coordinate(x)?, coordinate(y)?])) {
            Some(coordinates) => Ok(Self::At(coordinates)),
            None if text.eq_ignore_ascii_case("ink") => Ok(Self::Ink),
            None if text.starts_with("--") => Err("its point is missing".into()),
            None => text
                .parse()
                .map(Self::Colour)
                .map_err(|_| "give a point as 120,45 or 50%,0%, or a colour".into()),
        }
    }
}

/// The grid that places are given on.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    size: Size,
    /// Present when numbers are map coordinates.
    world: Option<&'a Georeference>,
}

impl<'a> Chart<'a> {
    pub fn new(size: Size, place: Option<&'a Georeference>, is_world: bool) -> Result<Self> {
        ensure!(
            !is_world || place.is_some(),
            "--world needs a map that says where it lies, and this one does not"
        );
        Ok(Self { size, world: place.filter(|_| is_world) })
    }

    pub fn end(self, place: Place) -> Result<End> {
        match place {
            Place::At(coordinates) => self.locate(coordinates).map(End::At),
            Place::Colour(colour) => Ok(End::Colour(colour)),
            Place::Ink => {
                bail!("`ink` is a source for the field command; here give a point or a colour")
            }
        }
    }

    pub fn pixel(self, place: Place) -> Result<Pixel> {
        let Place::At(coordinates) = place else { bail!("give the points as x,y") };
        self.locate(coordinates)
    }

    fn locate(self, coordinates: [Coordinate; 2]) -> Result<Pixel> {
        let Size { width, height, .. } = self.size;
        if let (Some(world), [Coordinate::Number(x), Coordinate::Number(y)]) =
            (self.world, coordinates)
        {
            let [a, b] = [(-0.5, -0.5), (width as f64 - 0.5, height as f64 - 0.5)]
                .map(|(x, y)| world.to_world(Point::new(x, y)));
            let point = Some(world.to_pixels(Point::new(x, y)))
                .filter(|point| !(point.x.is_nan() || point.y.is_nan()));
            return (point.map(Point::pixel).filter(|&pixel| self.size.contains(pixel)))
                .with_context(|| {
                    format!(
                        "the point {x},{y} lies outside the map, whose corners are {},{} and {},{}",
                        a.x, a.y, b.x, b.y
                    )
                });
        }
        let along = |coordinate, side: usize| match coordinate {
            Coordinate::Percent(share) => Ok(share / 100.0 * (side - 1) as f64),
            Coordinate::Number(_) if self.world.is_some() => {
                bail!("with --world, give both numbers in the map's coordinates")
            }
            Coordinate::Number(whole) if whole.fract() == 0.0 => Ok(whole),
            Coordinate::Number(other) => {
                bail!("{other} is not a whole pixel; add --world if it is a map coordinate")
            }
        };
        let pixel =
            Point::new(along(coordinates[0], width)?, along(coordinates[1], height)?).pixel();
        ensure!(self.size.contains(pixel), isofront::Error::Outside { pixel, size: self.size });
        Ok(pixel)
    }
}
