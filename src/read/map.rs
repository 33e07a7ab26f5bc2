//! Any grid that a file holds, with where it lies and how large its cells are.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::content::Meaning;
use crate::error::{Error, Result};
use crate::grid::{
    Cell, Georeference, Grid, Mask, Metric, Numbers, NumbersRef, Picture, Pixel, Print, Shape,
    Size, Unit,
};

/// What to do with the cells that a map does not know to be free or occupied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Keep out of them.
    #[default]
    Blocked,
    /// Go through them.
    Free,
}

/// A picture, a ROS or MovingAI map, or a grid of numbers: walls as 0 and 1, speeds, or heights.
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) size: Size,
    pub(super) depth: usize,
    pub(super) print: Print,
    /// Made from the numbers when first asked for, if the file holds no picture.
    pub(super) picture: OnceLock<Picture>,
    /// NaN where there is no data.
    pub(super) numbers: Option<(Numbers, Meaning)>,
    /// The length of a unit of height in metres, if the file says.
    pub(super) height_unit: Option<f64>,
    pub(super) walls: Option<Mask>,
    pub(super) unknown: Option<Mask>,
    pub(super) place: Option<Georeference>,
    pub(super) metric: Option<Metric>,
    /// Whether its coordinates could as well be degrees as lengths.
    pub(super) has_unclear_unit: bool,
    pub(super) file: Option<PathBuf>,
    pub(super) companions: Vec<PathBuf>,
    pub(super) has_free_grey: bool,
    /// Of a ROS map, in percent. Over 100 is unknown.
    pub(super) occupancy: Option<Grid<u8>>,
}

impl Map {
    pub(super) fn blank(size: Size) -> Self {
        Self {
            size,
            depth: 1,
            print: Print::default(),
            picture: OnceLock::new(),
            numbers: None,
            height_unit: None,
            walls: None,
            unknown: None,
            place: None,
            metric: None,
            has_unclear_unit: false,
            file: None,
            companions: Vec::new(),
            has_free_grey: false,
            occupancy: None,
        }
    }

    /// A map that says which of its pixels are walls.
    pub fn from_walls(walls: Mask) -> Self {
        let size = walls.size();
        Self { walls: Some(walls), ..Self::blank(size) }
    }

    /// The same map as a volume. Fails unless it has that shape's [stacked](Shape::stacked) size.
    pub fn into_volume(self, shape: Shape) -> Result<Self> {
        shape.stacked().require_same(self.size)?;
        Ok(Self { depth: shape.depth(), place: None, metric: None, ..self })
    }

    /// The width and height. A volume's pages lie one below another.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The sides of the volume. A single page has a depth of 1.
    pub fn shape(&self) -> Shape {
        Shape::of_stack(self.size, self.depth)
    }

    pub(crate) fn require_one_page(&self) -> Result<()> {
        if self.depth == 1 { Ok(()) } else { Err(Error::NotOnePage(self.depth)) }
    }

    /// Its numbers, if they are no picture and no mask, and so may have a zero contour.
    pub(crate) fn level_set(&self) -> Option<NumbersRef<'_>> {
        let (numbers, meaning) = self.numbers.as_ref().filter(|_| self.walls.is_none())?;
        let has_negatives = || (0..self.size.area()).any(|index| numbers.view().at(index) < 0.0);
        (*meaning == Meaning::Data || *meaning == Meaning::Either && has_negatives())
            .then(|| numbers.view())
    }

    /// How the map looks. Numbers are shown as greys.
    pub fn picture(&self) -> &Picture {
        crate::grid::cached(&self.picture, || {
            let picture = match (&self.walls, &self.numbers) {
                (None, Some((numbers, meaning))) => Picture::from_grey(greys(numbers, *meaning)),
                (walls, _) => {
                    Picture::from_ink(walls.clone().unwrap_or_else(|| Mask::empty(self.size)))
                }
            };
            Picture { print: self.print.clone(), ..picture }
        })
    }

    /// How many of the map's pixels make one of those that points and lengths are given in. That is
    /// 1 but for SVG and PDF, whose pixels of 1/96 inch are drawn more finely.
    pub fn fineness(&self) -> f64 {
        self.print.fineness()
    }

    pub(crate) fn print(&self) -> &Print {
        &self.print
    }

    /// A pixel as a user would give it: x and y, and z in a volume.
    pub fn point(&self, pixel: Pixel) -> Vec<usize> {
        let voxel = self.shape().voxel(pixel).into_iter().take(2 + usize::from(self.depth > 1));
        voxel.map(|at| ((at as f64 + 0.5) / self.fineness()) as usize).collect()
    }

    /// The walls, if the file says which they are. A picture does not: see [`Drawing`](crate::Drawing).
    pub fn walls(&self) -> Option<&Mask> {
        self.walls.as_ref()
    }

    /// The cells that are blocked because they are unknown, or have no data.
    pub fn unknown(&self) -> Option<&Mask> {
        self.unknown.as_ref()
    }

    /// Whether it is a ROS map whose thresholds make free ground of the grey that usually means unknown.
    pub fn has_free_grey(&self) -> bool {
        self.has_free_grey
    }

    /// Where the map lies, if the file says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.place.as_ref()
    }

    /// The size of a pixel, if the file says: in metres, unless its [`Unit`] is unknown. Where that
    /// differs from row to row, it is the middle row's.
    pub fn cell(&self) -> Option<Cell> {
        self.metric.as_ref().map(|metric| metric.cell)
    }

    /// The first of [`Map::companions`].
    pub fn companion(&self) -> Option<&Path> {
        self.companions().first().map(PathBuf::as_path)
    }

    /// The other files that were read, such as a ROS map's picture or a `.prj`.
    pub fn companions(&self) -> &[PathBuf] {
        &self.companions
    }

    /// The file that the map was read from, if it was.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn unit(&self) -> Unit {
        self.place.as_ref().map_or(Unit::Unknown, Georeference::unit)
    }

    /// How to measure on the map: by this cell if one is given, or else by its own.
    pub(crate) fn metric(&self, cell: Option<Cell>) -> Result<Metric> {
        let own = Metric { depth: self.depth, ..self.metric.clone().unwrap_or_default() };
        let fine = |sides: [f64; 3]| {
            Cell::voxel(sides[0] / self.fineness(), sides[1] / self.fineness(), sides[2])
        };
        match cell.or((self.fineness() != 1.0).then_some(Cell::UNIT)) {
            Some(cell) => Ok(Metric { cell: fine(cell.checked()?.sides())?, rows: None, ..own }),
            None if self.has_unclear_unit => Err(Error::UnclearUnit(own.cell.dx)),
            None => Ok(own),
        }
    }

    /// Fails if it holds numbers that show no walls, such as heights.
    pub(crate) fn require_drawing(&self) -> Result<()> {
        let (None, Some((numbers, meaning))) = (&self.walls, &self.numbers) else { return Ok(()) };
        if matches!(meaning, Meaning::Greys { .. })
            || *meaning == Meaning::Either && self.place.is_none()
        {
            return Ok(());
        }
        let numbers = numbers.view();
        let is_other = |&index: &usize| numbers.at(index) != 0.0 && numbers.at(index) != 1.0;
        let index = (0..self.size.area()).find(is_other).unwrap_or(0);
        let (at, value) = (self.size.pixel(index), numbers.at(index));
        let found = if value.is_nan() { "empty".into() } else { value.to_string() };
        let [column, row, page] = self.shape().voxel(at).map(|at| at + 1);
        let page = if self.depth > 1 { format!("page {page}, ") } else { String::new() };
        Err(Error::format(format!(
            "{page}row {row}, column {column} is {found}, but a map's cells are 0 for free or 1 for wall"
        )))
    }

    /// Open ground that lies where this does, and is unknown where this has no data.
    pub(crate) fn bare(&self) -> Self {
        let unknown = self.unknown.clone().filter(|_| self.occupancy.is_none());
        let bare = Self::from_walls(Mask::empty(self.size)).placed_as(self);
        Self {
            depth: self.depth,
            unknown,
            file: self.file.clone(),
            companions: self.companions.clone(),
            ..bare
        }
    }

    /// The same map, lying where another does unless it says so itself.
    pub(crate) fn placed_as(self, other: &Self) -> Self {
        if self.place.is_some() || other.place.is_none() {
            return self;
        }
        let Self { place, metric, has_unclear_unit, .. } = other;
        Self {
            place: place.clone(),
            metric: metric.clone(),
            has_unclear_unit: *has_unclear_unit,
            ..self
        }
    }

    /// Fails unless another map lies over this one, cell for cell. The error names the other's file.
    pub(crate) fn require_under(&self, other: &Self) -> Result<()> {
        let places = self.place.as_ref().zip(other.place.as_ref());
        let checked = places.map_or(Ok(()), |(own, theirs)| own.require_under(theirs, self.size));
        checked
            .and_then(|()| self.size.require_same(other.size))
            .map_err(|error| other.blame(error))
    }

    /// Names the map's file, if it has one, in an error about it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}

/// Numbers that say no more are taken to run to 1 or 255 if they fit, and else from least to greatest.
fn greys(numbers: &Numbers, meaning: Meaning) -> Grid<u8> {
    let (numbers, size) = (numbers.view(), numbers.view().size());
    let (black, white) = match meaning {
        Meaning::Greys { most, is_inverted: false } => (0.0, most),
        Meaning::Greys { most, is_inverted: true } => (most, 0.0),
        _ => {
            let finite = || {
                (0..size.area()).map(|index| numbers.at(index)).filter(|value| value.is_finite())
            };
            let (least, most) =
                (finite().fold(f64::MAX, f64::min), finite().fold(f64::MIN, f64::max));
            [1.0, 255.0]
                .into_iter()
                .find(|&white| least >= 0.0 && most <= white)
                .map_or((least, most), |white| (0.0, white))
        }
    };
    let grey = |value: f64| {
        if value.is_nan() { 255 } else { ((value - black) / (white - black) * 255.0 + 0.5) as u8 }
    };
    Grid::from_rows(size, |y, row| numbers.read(y * size.width, row, grey))
}

impl From<Picture> for Map {
    fn from(picture: Picture) -> Self {
        let (size, print) = (picture.size(), picture.print.clone());
        Self { picture: picture.into(), print, ..Self::blank(size) }
    }
}

impl From<Numbers> for Map {
    /// As heights or speeds, NaN is no data. Numbers that are all 0 or 1 are walls as well.
    fn from(numbers: Numbers) -> Self {
        let (view, size) = (numbers.view(), numbers.view().size());
        let is_mask = (0..size.area()).all(|index| view.at(index) == 0.0 || view.at(index) == 1.0);
        let walls = is_mask.then(|| view.mask(|cell| cell == 1.0));
        Self { walls, numbers: Some((numbers, Meaning::Data)), ..Self::blank(size) }
    }
}
