//! Finding a maze in a picture: its walls, its outline and its two ends.
//!
//! A clean maze in a rectangular [`frame`] is recognised at once. For any other picture, several
//! readings are made and the most maze-like is kept:
//!
//! 1. [`search`] picks a tone and a threshold, which give a mask of ink to [`peel`] surroundings off.
//! 2. A [`sketch`] shrinks that until a corridor is a few pixels wide, and tells walls from loose ink.
//! 3. A ball rolled round the walls gives the [`outline`] and the openings in it.
//! 4. Openings, markers and rooms give the [`ends`].
//! 5. A march between them gives a [`reading`] its merit.
//! 6. The best is [`transfer`]red to the full picture.

mod ends;
mod frame;
mod outline;
mod peel;
mod reading;
mod search;
mod sketch;
mod transfer;

use crate::classify::InkRule;
use crate::error::{Doubt, Error, Result};
use crate::grid::{Colour, Mask, Path, Picture, Pixel};
use crate::solve::{Field, Method, Problem};

/// One end of a maze, as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// This pixel or, if it is on a wall, a free one close by.
    At(Pixel),
    /// The middle of the largest patch of about this colour. No pixel of the colour is a wall.
    Colour(Colour),
}

/// Whether a route may use the ground round a maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// The whole picture is in play.
    Open,
    /// Only what lies within the outer wall is.
    Blocked,
}

/// What is known about a maze beforehand. Each part that is given settles one guess.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// Which pixels are wall.
    pub ink: InkRule,
    /// The start.
    pub from: Option<End>,
    /// The end.
    pub to: Option<End>,
    /// Whether the route may go round the outside.
    pub outside: Option<Outside>,
}

/// What was seen in a picture, whether or not it is a maze. [`Sighting::figure`] draws it.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub(crate) walls: Mask,
    pub(crate) outside: Option<Mask>,
    /// Ground beside faint or broken walls, blocked so that no route slips through them.
    pub(crate) sealed: Option<Mask>,
    pub(crate) candidates: Vec<Pixel>,
    pub(crate) ends: Result<[Pixel; 2], Doubt>,
}

impl Sighting {
    /// Reads a picture. It fails only if a given end is beyond the picture, deep in a wall, or of a
    /// colour that is not there.
    pub fn of(picture: &Picture, hints: &Hints) -> Result<Self> {
        let mut sighting = frame::recognise(picture, hints)
            .map_or_else(|| search::best_reading(picture, hints), Ok)?;
        sighting.outside.take_if(|_| hints.outside == Some(Outside::Open));
        Ok(sighting)
    }

    /// The maze, if there is a convincing one.
    pub fn maze(&self) -> Result<Maze> {
        let [start, end] = self.ends.map_err(Error::NoMaze)?;
        let blocked = self.outside.iter().chain(&self.sealed);
        let ground =
            blocked.into_iter().try_fold(Problem::new(self.walls.clone()), Problem::avoiding)?;
        let outside = if self.outside.is_some() { Outside::Blocked } else { Outside::Open };
        Ok(Maze { ground, start, end, outside })
    }
}

impl Mask {
    /// Taking this mask as a maze's walls: the ground outside them, up to the mouths of its openings.
    pub fn outside(&self) -> Mask {
        outline::outside_of(self)
    }
}

/// A maze with its two ends.
///
/// ```
/// use isofront::{Maze, Method, Picture};
///
/// let maze = Maze::find(&Picture::open("assets/circle.png")?)?;
/// let length = maze.solve(Method::Exact)?.path().map(|path| path.length());
/// assert!(maze.start().y < maze.end().y && length > Some(2000.0));
/// # Ok::<(), isofront::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Maze {
    ground: Problem,
    start: Pixel,
    end: Pixel,
    outside: Outside,
}

impl Maze {
    /// Works out walls, outline and ends from the picture alone.
    pub fn find(picture: &Picture) -> Result<Self> {
        Self::find_with(picture, &Hints::default())
    }

    /// As [`Maze::find`], with some guesses settled.
    pub fn find_with(picture: &Picture, hints: &Hints) -> Result<Self> {
        Sighting::of(picture, hints)?.maze()
    }

    /// A green marker, or else the end that comes first in reading order.
    pub fn start(&self) -> Pixel {
        self.start
    }

    /// A red marker, a central room, or else the end that comes last in reading order.
    pub fn end(&self) -> Pixel {
        self.end
    }

    /// Whether the ground round the maze is in play.
    pub fn outside(&self) -> Outside {
        self.outside
    }

    /// The maze's free ground as a problem with no source, to add speeds or a cell size to.
    pub fn ground(&self) -> &Problem {
        &self.ground
    }

    /// Marches from the start, and traces the way to the end.
    pub fn solve(&self, method: Method) -> Result<Solution> {
        let field = self.ground.clone().source(self.start)?.solve(method)?;
        Ok(Solution { path: field.trace(self.end), field })
    }
}

/// A solved maze.
#[derive(Debug)]
pub struct Solution {
    field: Field,
    path: Option<Path>,
}

impl Solution {
    /// The distance of every pixel from the start.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// The way through, or `None` if the walls leave none.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_ref()
    }
}
