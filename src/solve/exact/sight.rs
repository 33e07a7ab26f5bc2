//! Shortest distances round walls, by casting beams of sight in order of distance.
//!
//! A shortest path is straight but for bends at wall corners. So each pixel has a *root*, the source
//! or last corner on its path, and its distance is the root's plus a straight line. Beams go out
//! from the sources. Each corner that casts a shadow becomes a root and sends beams into it.

use std::collections::BTreeMap;

use prefetch_index::prefetch_index;

use super::beam::{Beam, Corner, Scene, View};
use crate::grid::{Buffer, Cell, Grid, Mask, Pixel, Point, Size};
use crate::solve::{MinHeap, Problem};

/// Beams advance in bands of this many pixels of distance, so that none runs far past its rivals.
const BAND: f64 = 8.0;
/// Below this many beams and corners, this many bands are taken at once.
const FEW_BEAMS: usize = 24;
const BANDS_FOR_FEW: u64 = 8;

pub(super) const UNSEEN: u32 = 0;
pub(super) const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Root {
    /// In the coordinates of the padded grid.
    pub at: Point,
    pub distance: f64,
    /// The root before this one, or `UNSEEN` for a source.
    pub parent: u32,
    /// The index of the pixel where the path begins.
    pub source: u32,
}

#[derive(Debug)]
pub(crate) struct Sight {
    size: Size,
    cell: Cell,
    /// Each pixel's root, on a grid with a border of wall.
    owners: Grid<u32>,
    /// The first is a stand-in for `UNSEEN`.
    roots: Buffer<Root>,
    root_count: usize,
    /// The work done: how many times a beam moved on by a row.
    pub(super) advances: usize,
    /// Pixels deep inside drawn sources. No path needs to cross them, so beams take them for wall.
    cores: Mask,
}

impl Sight {
    pub fn cast(problem: &Problem) -> Self {
        let size = problem.size();
        let cores = problem
            .shapes
            .as_ref()
            .map_or_else(|| Mask::empty(size), |shapes| shapes.without(&shapes.rim()));
        let blocked = problem.open.without(&cores).padded(1).inverted();
        let owners = Grid::from_rows(blocked.size(), |y, row| {
            blocked.runs(y).for_each(|run| row[run].fill(WALL))
        });
        let unseen = Root { distance: f64::INFINITY, ..Root::default() };
        let sources = problem.seeds.len()
            + problem.shapes.as_ref().map_or(0, |shapes| shapes.count())
            - cores.count();
        let roots = Buffer::zeroed(1 + sources + outer_corners(&blocked));
        let mut sight =
            Self { size, cell: problem.cell, owners, roots, root_count: 0, advances: 0, cores };
        sight.add_root(unseen);
        let mut schedule = Schedule::new(problem);
        sight.plant_sources(problem, &mut schedule);
        sight.run(problem, &mut schedule);
        sight
    }

    fn add_root(&mut self, root: Root) -> u32 {
        self.roots[self.root_count] = root;
        self.root_count += 1;
        self.root_count as u32 - 1
    }

    fn plant_sources(&mut self, problem: &Problem, schedule: &mut Schedule) {
        for seed in problem.all_seeds() {
            let pixel = seed.pixel.step((1, 1));
            if !self.cores.get(seed.pixel)
                && seed.start < self.roots[self.owners[pixel] as usize].distance
            {
                let source = self.size.index(seed.pixel) as u32;
                self.owners[pixel] = self.add_root(Root {
                    at: pixel.centre(),
                    distance: seed.start,
                    parent: UNSEEN,
                    source,
                });
            }
        }
        for (id, root) in self.roots[..self.root_count].iter().enumerate().skip(1) {
            for (beam, ahead) in Beam::round_source(id as u32) {
                // A source just ahead that starts no later is nearer to all that this beam could see.
                let next = self.roots.get(self.owners[root.at.pixel().step(ahead)] as usize);
                if next.is_some_and(|next| next.distance > root.distance) {
                    schedule.add_beam(root.distance, beam);
                }
            }
        }
    }

    fn run(&mut self, problem: &Problem, schedule: &mut Schedule) {
        let total = problem.open.count();
        let mut scene = Scene::new(self.owners.size(), self.cell);
        while schedule.open_next_band() {
            loop {
                let mut view = View { owners: self.owners.values_mut(), roots: &self.roots };
                while let Some(beam) = schedule.stack.pop() {
                    scene.follow(&mut view, beam, schedule);
                }
                let Some((distance, corner)) = schedule.next_corner() else { break };
                if scene.claim(corner.at) {
                    let source = self.roots[corner.seen_by.root as usize].source;
                    let root = self.add_root(Root {
                        at: corner.at,
                        distance,
                        parent: corner.seen_by.root,
                        source,
                    });
                    corner.shadow(root).for_each(|beam| schedule.stack.push(beam));
                }
            }
            problem.progress.report(scene.painted, total);
        }
        self.advances = scene.advances;
    }

    fn root(&self, pixel: Pixel) -> Root {
        if self.cores.get(pixel) {
            let source = self.size.index(pixel) as u32;
            return Root { at: pixel.step((1, 1)).centre(), source, ..Root::default() };
        }
        *self.roots.get(self.owners[pixel.step((1, 1))] as usize).unwrap_or(&self.roots[0])
    }

    pub fn distance(&self, pixel: Pixel) -> f64 {
        self.root(pixel).reach(pixel.step((1, 1)).centre(), self.cell)
    }

    pub fn distances(&self) -> Grid<f64> {
        let roots = &self.roots[..];
        Grid::from_rows(self.size, |y, row| {
            let below = self.owners.row(y + 2);
            for (x, (slot, &owner)) in row.iter_mut().zip(&self.owners.row(y + 1)[1..]).enumerate()
            {
                prefetch_index(roots, below.get(x + 1).map_or(0, |&owner| owner as usize));
                let root =
                    &roots[std::hint::select_unpredictable(owner == WALL, UNSEEN, owner) as usize];
                *slot = root.reach(Pixel::new(x + 1, y + 1).centre(), self.cell);
            }
            self.cores.runs(y).for_each(|run| row[run].fill(0.0));
        })
    }

    /// The bends of the shortest path from a reached pixel, and last its source.
    pub fn way_back(&self, pixel: Pixel) -> impl Iterator<Item = Point> {
        let parent =
            |root: &Root| (root.parent != UNSEEN).then(|| self.roots[root.parent as usize]);
        std::iter::successors(Some(self.root(pixel)), parent)
            .map(|root| root.at - Point::new(1.0, 1.0))
    }

    /// The source that is nearest to a reached pixel.
    pub fn source(&self, pixel: Pixel) -> Pixel {
        self.size.pixel(self.root(pixel).source as usize)
    }
}

/// The number of grid vertices that touch just one blocked pixel, or three.
fn outer_corners(blocked: &Mask) -> usize {
    let Size { width, height } = blocked.size();
    let odd = |at: Pixel| {
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .into_iter()
            .fold(0, |odd, step| odd ^ blocked.bits(at.step(step)))
    };
    (0..height)
        .flat_map(|y| {
            (0..width).step_by(64).map(move |x| odd(Pixel { x, y }).count_ones() as usize)
        })
        .sum()
}

impl Root {
    /// The distance to a point by way of this root.
    #[inline]
    pub fn reach(&self, point: Point, cell: Cell) -> f64 {
        self.distance + cell.measure(point - self.at)
    }
}

/// The beams and corners that are still to come, in order of distance.
pub(super) struct Schedule {
    band_width: f64,
    limit: f64,
    band_end: f64,
    /// The current band's beams. A stack reverses their order each band, without which the first of
    /// a line of sources would stay ahead and paint everything before being cut.
    stack: Vec<Beam>,
    later: BTreeMap<u64, Vec<Beam>>,
    corner_queue: MinHeap,
    corners: Vec<Corner>,
    spare_corners: Vec<usize>,
}

impl Schedule {
    fn new(problem: &Problem) -> Self {
        Self {
            band_width: BAND * problem.cell.longer_side(),
            limit: problem.limit,
            band_end: f64::NEG_INFINITY,
            stack: Vec::new(),
            later: BTreeMap::new(),
            corner_queue: MinHeap::default(),
            corners: Vec::new(),
            spare_corners: Vec::new(),
        }
    }

    #[inline]
    pub fn is_due(&self, distance: f64) -> bool {
        distance <= self.band_end
    }

    /// `distance` is the least that anything the beam has yet to see can have.
    #[inline]
    pub fn add_beam(&mut self, distance: f64, beam: Beam) {
        if self.is_due(distance) {
            self.stack.push(beam);
        } else if distance <= self.limit {
            self.later.entry((distance / self.band_width) as u64).or_default().push(beam);
        }
    }

    pub fn add_corner(&mut self, distance: f64, corner: Corner) {
        if distance <= self.limit {
            let slot = self.spare_corners.pop().unwrap_or(self.corners.len());
            match self.corners.get_mut(slot) {
                Some(spare) => *spare = corner,
                None => self.corners.push(corner),
            }
            self.corner_queue.push(distance, slot);
        }
    }

    fn next_corner(&mut self) -> Option<(f64, Corner)> {
        let (distance, slot) = self.corner_queue.pop_up_to(self.band_end)?;
        self.spare_corners.push(slot);
        Some((distance, self.corners[slot]))
    }

    fn open_next_band(&mut self) -> bool {
        let corner = self.corner_queue.least();
        let corner_band = corner.is_finite().then(|| (corner / self.band_width) as u64);
        let Some(band) = self.later.keys().next().copied().into_iter().chain(corner_band).min()
        else {
            return false;
        };
        // A front of a few beams has no rivals to outrun, and short bands would only interrupt it.
        let waiting = self.corners.len() - self.spare_corners.len()
            + self.later.get(&band).map_or(0, Vec::len);
        let last = band.saturating_add(if waiting < FEW_BEAMS { BANDS_FOR_FEW - 1 } else { 0 });
        self.band_end = (last as f64 + 1.0) * self.band_width;
        if corner_band == Some(band) {
            self.band_end = self.band_end.max(corner); // in case of rounding
        }
        while let Some(beams) = self.later.first_entry().filter(|entry| *entry.key() <= last) {
            self.stack.extend(beams.remove());
        }
        true
    }
}
