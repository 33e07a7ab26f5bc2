//! A mask of ink, shrunk until it is cheap to study, and sorted into walls and loose ink.

use crate::grid::{Component, Components, Connectivity, Mask, Pixel, Point};

/// A corridor keeps at least this many pixels of width.
const CORRIDOR: usize = 8;

pub(super) struct Sketch {
    /// The picture's pixels along one side of each of the sketch's.
    pub factor: usize,
    pub ink: Mask,
    pub parts: Components,
    /// The usual width of a corridor, and of a wall.
    pub gap: usize,
    pub stroke: usize,
    /// Whether the ink was thickened to close cracks.
    pub is_healed: bool,
}

impl Sketch {
    /// Shrinking keeps every pixel of ink, so that no thin wall leaks. `None` if there are no
    /// corridors of at least `narrowest` pixels.
    pub fn of(ink: &Mask, narrowest: usize) -> Option<Self> {
        let gap = ink.usual_gap().filter(|&gap| gap >= narrowest)?;
        let factor = (gap / CORRIDOR).max(1);
        Some(Self::new(ink.shrunk(factor), factor, gap / factor, false))
    }

    /// The sketch with cracks of a pixel or two closed, if its corridors can spare the room.
    pub fn healed(&self) -> Option<Self> {
        (self.gap >= 5).then(|| Self::new(self.ink.grown_once(true), self.factor, self.gap, true))
    }

    fn new(ink: Mask, factor: usize, gap: usize, is_healed: bool) -> Self {
        let stroke = ink.inverted().usual_gap().unwrap_or(1);
        Self {
            factor,
            parts: Components::of(&ink, Connectivity::Corners),
            ink,
            gap,
            stroke,
            is_healed,
        }
    }

    /// Whether a part is too small to be a stretch of wall: a letter, an arrow, a speck.
    pub fn is_loose(&self, part: &Component) -> bool {
        2 * part.extent() < 3 * self.gap + 2 * self.stroke
    }

    /// Sets of parts that may be the maze's walls: first all that are large, and then what is left as
    /// the surroundings are peeled away, be they a table top or a frame.
    pub fn structures(&self) -> Vec<Vec<Component>> {
        let mut parts: Vec<_> =
            self.parts.parts.iter().copied().filter(|part| !self.is_loose(part)).collect();
        let mut structures = Vec::new();
        while let Some(&largest) = parts
            .iter()
            .max_by_key(|part| part.bounds.size().area())
            .filter(|_| structures.len() < 3)
        {
            structures.push(
                parts
                    .iter()
                    .copied()
                    .filter(|part| 8 * part.extent() >= largest.extent())
                    .collect(),
            );
            let count = parts.len();
            parts.retain(|part| !part.bounds.touches_border(self.ink.size()));
            if parts.len() == count {
                parts.retain(|part| part.id != largest.id && largest.bounds.contains(part.bounds));
            }
        }
        structures
    }

    /// The pixels of some parts, which are in the order of their ids.
    pub fn select(&self, parts: &[Component]) -> Mask {
        self.parts.select(|part| parts.binary_search_by_key(&part.id, |kept| kept.id).is_ok())
    }

    pub fn shrink(&self, pixel: Pixel) -> Pixel {
        Pixel::new(pixel.x / self.factor, pixel.y / self.factor)
    }

    /// The middle of a pixel of the sketch, in the picture.
    pub fn enlarge(&self, pixel: Pixel) -> Point {
        pixel.centre() * self.factor as f64 + Point::new(1.0, 1.0) * ((self.factor - 1) / 2) as f64
    }
}
