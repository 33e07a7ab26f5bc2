//! A mask of ink, shrunk until it is cheap to study, and sorted into walls and loose ink.

use crate::grid::{Component, Components, Connectivity, Mask, Pixel, Point, Size};

/// A corridor keeps at least this many pixels of width.
const CORRIDOR: usize = 8;

pub(super) struct Sketch {
    /// The picture's pixels along one side of each of the sketch's.
    pub factor: usize,
    pub ink: Mask,
    pub parts: Components,
    /// Solid surroundings that were peeled off. They shape no outline, but are not ground either.
    pub peeled: Mask,
    /// Where the full picture has an edge of ink.
    pub detail: Mask,
    /// The usual width of a corridor, and of a wall.
    pub gap: usize,
    pub stroke: usize,
    /// Whether the ink was thickened to close cracks.
    pub is_healed: bool,
}

impl Sketch {
    /// Sketches one layer of some ink. Shrinking keeps every pixel of it, so that no thin wall leaks.
    pub fn of(ink: &Mask, layer: &Mask, gap: usize) -> Self {
        let factor = (gap / CORRIDOR).max(1);
        let peeled = ink.without(layer).inverted().shrunk(factor).inverted();
        Self::new(
            layer.shrunk(factor),
            [peeled, layer.rim().shrunk(factor)],
            factor,
            gap / factor,
            false,
        )
    }

    /// A sketch for corridors as wide as the usual gap in the ink. Text or grain round a maze can
    /// outnumber its corridors, so if most of the space is in much wider gaps, one for those too.
    pub fn at_each_scale(ink: &Mask, layer: &Mask, narrowest: usize) -> Vec<Self> {
        let (Some(usual), Some(roomy)) = (layer.usual_gap(), layer.roomy_gap()) else {
            return Vec::new();
        };
        let gaps =
            [usual].into_iter().chain(Some(roomy).filter(|&roomy| 2 * roomy > 3 * usual + 2));
        gaps.filter(|&gap| gap >= narrowest).map(|gap| Self::of(ink, layer, gap)).collect()
    }

    /// The sketch with cracks of a pixel or two closed, if its corridors can spare the room.
    pub fn healed(&self) -> Option<Self> {
        (self.gap >= 5).then(|| {
            Self::new(
                self.ink.grown_once(true),
                [self.peeled.clone(), self.detail.clone()],
                self.factor,
                self.gap,
                true,
            )
        })
    }

    fn new(
        ink: Mask,
        [peeled, detail]: [Mask; 2],
        factor: usize,
        gap: usize,
        is_healed: bool,
    ) -> Self {
        let stroke = ink.inverted().usual_gap().unwrap_or(1);
        Self {
            factor,
            parts: Components::of(&ink, Connectivity::Corners),
            ink,
            peeled,
            detail,
            gap,
            stroke,
            is_healed,
        }
    }

    /// Whether a part is too small to be a stretch of wall: a letter, an arrow, a speck.
    pub fn is_loose(&self, part: &Component) -> bool {
        2 * part.extent() < 3 * self.gap + 2 * self.stroke
    }

    /// All the ink that is not loose.
    pub fn long_ink(&self) -> Mask {
        self.parts.select(|part| !self.is_loose(part))
    }

    /// The ink that gives the maze its outline: the parts that are large, unlike a caption's.
    pub fn structure(&self) -> Mask {
        let largest = self.parts.parts.iter().map(Component::extent).max().unwrap_or(0);
        self.parts.select(|part| !self.is_loose(part) && 8 * part.extent() >= largest)
    }

    /// Whether walls run along much of the picture's border, which may then stand in for the rest.
    pub fn lacks_margin(&self) -> bool {
        let Size { width, height } = self.ink.size();
        let border = (0..width)
            .flat_map(|x| [(x, 0), (x, height - 1)])
            .chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
        2 * border.filter(|&pixel| self.ink.get(pixel)).count() > width + height
    }

    /// The sketch's outside in the full picture. The sketch's walls are too thick, so the outside
    /// seeps on into them until it meets the real ones, or a route could run along their outer face.
    pub fn outside_in_full(&self, outside: &Mask, walls: &Mask) -> Mask {
        let enlarged = outside.enlarged(self.factor, walls.size());
        let spare = self.long_ink().enlarged(self.factor, walls.size()).without(walls);
        let depth = 2 * (self.factor * (1 + usize::from(self.is_healed)) - 1);
        (0..depth).fold(enlarged, |outside, _| {
            outside.grown_once(false).intersection(&spare).union(&outside)
        })
    }

    pub fn shrink(&self, pixel: Pixel) -> Pixel {
        Pixel::new(pixel.x / self.factor, pixel.y / self.factor)
    }

    /// The middle of a pixel of the sketch, in the picture.
    pub fn enlarge(&self, pixel: Pixel) -> Point {
        pixel.centre() * self.factor as f64 + Point::new(1.0, 1.0) * ((self.factor - 1) / 2) as f64
    }
}
