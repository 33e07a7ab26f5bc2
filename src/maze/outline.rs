//! A maze's outline: as near as a ball too large for its corridors can roll to the walls.
//!
//! The ball makes no guess about shape. Where it touches ground that leads on into the maze, there
//! is an opening.

use super::sketch::Sketch;
use crate::grid::{Cell, Components, Connectivity, Grid, Mask, Pixel, Point};
use crate::solve::exact::transform;

/// More of the outline than this is open only round scattered obstacles.
pub(super) const MOST_OPEN: f64 = 0.3;

/// A gap in the outer wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub centre: Pixel,
    pub width: usize,
}

/// All in the sketch's pixels.
pub(super) struct Outline {
    pub outside: Mask,
    /// Whether a ball found it. If not, it is the picture's border.
    pub is_rolled: bool,
    /// The corridors: the sizeable regions of free ground within the outline.
    pub ground: Mask,
    pub openings: Vec<Opening>,
    /// The share of the outline where corridors meet the outside.
    pub openness: f64,
    /// The free pixels within the outline, in corridors or not.
    pub free: usize,
    /// The pieces of ink that stand free in the corridors.
    pub islands: usize,
}

/// What a ball of this radius can reach from beyond the mask, and a little further into crevices.
fn roll(walls: &Mask, radius: usize, seep: usize) -> Mask {
    let margin = radius + 1;
    let padded = walls.padded(margin);
    let centres = Components::of(&padded.grown(radius).inverted(), Connectivity::Sides);
    let reached = centres.select(|part| part.id == 0).grown(radius);
    // Slivers along a wavy wall would otherwise join one opening to the next.
    (0..seep).fold(reached, |reached, _| reached.grown_once(false).without(&padded))
}

impl Outline {
    pub fn around(sketch: &Sketch, walls: &Mask, radius: usize) -> Option<Self> {
        let size = walls.size();
        let rolled = roll(walls, radius, sketch.gap / 6);
        let crop = |mask: &Mask| mask.window(Pixel::new(radius + 1, radius + 1), size);
        let (outside, shore) = (crop(&rolled), crop(&rolled.grown_once(false).without(&rolled)));

        Self::within(sketch, outside, &shore)
    }

    /// For a maze whose outer wall is the picture's border.
    pub fn of_whole_picture(sketch: &Sketch) -> Option<Self> {
        let nothing = Mask::empty(sketch.ink.size());
        Some(Self { is_rolled: false, ..Self::within(sketch, nothing.clone(), &nothing)? })
    }

    /// `shore` is the pixels next to the outside.
    fn within(sketch: &Sketch, outside: Mask, shore: &Mask) -> Option<Self> {
        let size = outside.size();
        // Loose ink is left out, since a word or an arrow may stand right in a gap.
        let free = outside.union(&sketch.peeled).union(&sketch.long_ink()).inverted();
        let regions = Components::of(&free, Connectivity::Sides);
        // Corridors have much wall beside them, where a blank region merely has much area.
        let mut beside_wall = vec![0usize; regions.parts.len()];
        let rim = free.intersection(&sketch.ink.grown_once(false));
        for y in 0..size.height {
            let regions_met = rim
                .runs(y)
                .filter_map(|run| Some((regions.at(Pixel::new(run.start, y))?.id, run.len())));
            regions_met.for_each(|(id, length)| beside_wall[id] += length);
        }
        let most = beside_wall.iter().copied().max().filter(|&most| most > 0)?;
        let ground = regions.select(|region| beside_wall[region.id] * 8 >= most);

        let mouths = ground.intersection(shore);
        let contacts = Components::of(&mouths, Connectivity::Corners);
        let openings = contacts.parts.iter().take(64).filter_map(|part| {
            Some(Opening {
                centre: mouths.nearest(part.centroid().pixel(), part.extent() as f64)?,
                width: part.extent(),
            })
        });
        let around_ground = ground.bounds()?.widened(2 * sketch.stroke + sketch.gap, size);
        let shore_length = shore.window(around_ground.min, around_ground.size()).count();
        let openness = mouths.count() as f64 / shore_length.max(1) as f64;
        let islands = sketch
            .parts
            .parts
            .iter()
            .filter(|part| sketch.is_loose(part) && ground.get(part.centroid().pixel()))
            .count();
        Some(Self {
            openings: openings.collect(),
            openness,
            free: free.count(),
            islands,
            is_rolled: true,
            outside,
            ground,
        })
    }
}

pub(super) fn outside_of(walls: &Mask) -> Mask {
    let outline = |layer: &Mask| {
        let sketch = Sketch::of(walls, layer, layer.usual_gap()?);
        let outline = Outline::around(&sketch, &sketch.structure(), sketch.gap + 1)?;
        Some((
            outline.ground.count() * sketch.factor.pow(2),
            outline.openness,
            sketch.outside_in_full(&outline.outside, walls),
        ))
    };
    // The innermost wall that still encloses most of the ground.
    let outlines = super::peel::layers(walls).into_iter().filter_map(|layer| outline(&layer));
    let best =
        outlines.reduce(
            |outer, inner| if 2 * inner.0 > outer.0 && inner.1 < MOST_OPEN { inner } else { outer },
        );
    best.map_or_else(|| Mask::empty(walls.size()), |(.., outside)| outside)
}

/// How wide the ground is along its middle lines.
pub(super) struct Widths {
    room: Grid<f32>,
    /// The median distance from a middle line to the wall.
    pub usual: f32,
    /// The share of the middle lines that are about as roomy as that.
    pub evenness: f64,
    /// The length of the middle lines, in corridor widths.
    pub cells: f64,
}

impl Widths {
    pub fn of(ground: &Mask) -> Option<Self> {
        let room = transform::distances(&ground.padded(1).inverted(), Cell::UNIT, |distance| {
            distance as f32
        });
        let mut ridge = Vec::new();
        for y in 1..room.size().height - 1 {
            let (above, row, below) = (room.row(y - 1), room.row(y), room.row(y + 1));
            let peaks = |&x: &usize| {
                row[x] > row[x - 1] && row[x] >= row[x + 1]
                    || row[x] > above[x] && row[x] >= below[x]
            };
            ridge.extend(ground.runs(y - 1).flatten().map(|x| x + 1).filter(peaks).map(|x| row[x]));
        }
        let middle = ridge.len().checked_sub(1)? / 2;
        let usual = *ridge.select_nth_unstable_by(middle, f32::total_cmp).1;
        let even = ridge
            .iter()
            .filter(|&&room| (0.6 * usual - 0.5..=1.5 * usual + 0.5).contains(&room))
            .count();
        let cells = ridge.len() as f64 / f64::from(2.0 * usual);
        Some(Self { room, usual, evenness: even as f64 / ridge.len() as f64, cells })
    }

    /// The middle of a room: a place much wider than the corridors, or a little wider and central.
    pub fn room(&self, ground: &Mask) -> Option<Pixel> {
        let bounds = ground.bounds()?;
        let room_at = |pixel: Pixel| self.room[pixel.step((1, 1))];
        let widest = ground.pixels().map(room_at).fold(0.0, f32::max);
        let centre = ground.pixels().fold(Point::default(), |sum, pixel| sum + pixel.centre())
            * (1.0 / ground.count() as f64);
        let roomiest = ground.pixels().filter(|&pixel| room_at(pixel) >= 0.93 * widest);
        let middle = roomiest.min_by_key(|pixel| pixel.centre().distance(centre).to_bits())?;
        let off_centre = middle.centre().distance(centre) / bounds.size().longer_side() as f64;
        let is_at_centre = middle.centre().distance(centre) < f64::from(self.usual);
        let needed = if is_at_centre {
            1.3
        } else if off_centre < 0.12 {
            1.8
        } else {
            2.6
        };
        (widest >= needed * self.usual && widest >= self.usual + 1.0).then_some(middle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;

    #[test]
    fn a_gap_in_a_ring_is_an_opening_and_its_middle_is_a_room() {
        let centre = Pixel::new(50, 50);
        let walls = Mask::from_fn(Size::new(101, 101).unwrap(), |pixel| {
            let on = |radius: f64| (pixel.distance(centre) - radius).abs() < 1.0;
            let in_gap = |below: bool| pixel.x.abs_diff(50) < 4 && (pixel.y > 50) == below;
            on(45.0) && !in_gap(false) || on(35.0) && !in_gap(true) || on(25.0) && !in_gap(false)
        });
        let sketch = Sketch::of(&walls, &walls, walls.usual_gap().unwrap());
        let outline = Outline::around(&sketch, &sketch.ink, sketch.gap + 1).unwrap();
        let [opening] = outline.openings[..] else { panic!("{:?}", outline.openings) };
        assert!(sketch.enlarge(opening.centre).distance(Point::new(50.0, 5.0)) < 4.0);
        let room = Widths::of(&outline.ground).unwrap().room(&outline.ground).unwrap();
        assert!(sketch.enlarge(room).distance(centre.centre()) < 2.0);
    }
}
