//! Shortest distances round walls, by casting beams of sight in order of distance.
//!
//! A shortest path is straight but for bends at wall corners. So each pixel has a *root*, the source
//! or last corner on its path, and its distance is the root's plus a straight line. Beams go out
//! from the sources. Each corner that casts a shadow becomes a root and sends beams into it.

use prefetch_index::prefetch_index;

use super::beam::{Beam, Root, UNSEEN, WALL};
use super::caster::{Caster, Ownership};
use super::queue::BeamQueue;
use crate::error::Result;
use crate::grid::{Buffer, Cell, Grid, Mask, Pixel, Point, Size};
use crate::solve::Setup;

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
    pub fn cast(setup: &Setup) -> Result<Self> {
        let size = setup.size();
        let cores = setup
            .shapes
            .as_ref()
            .map_or_else(|| Mask::empty(size), |shapes| shapes.without(&shapes.rim()));
        let blocked = setup.open.without(&cores).padded(1).inverted();
        let owners = Grid::from_rows(blocked.size(), |y, row| {
            blocked.runs(y).for_each(|run| row[run].fill(WALL))
        });
        let unseen = Root { distance: f64::INFINITY, ..Root::default() };
        let sources = setup.seeds.len()
            + setup.edge.len()
            + setup.shapes.as_ref().map_or(0, |shapes| shapes.count())
            - cores.count();
        let roots = Buffer::zeroed(1 + sources + outer_corners(&blocked));
        let mut sight =
            Self { size, cell: setup.cell(), owners, roots, root_count: 0, advances: 0, cores };
        sight.add_root(unseen);
        let mut queue = BeamQueue::new(setup);
        sight.plant_sources(setup, &mut queue);
        sight.run(setup, &mut queue)?;
        Ok(sight)
    }

    fn add_root(&mut self, root: Root) -> u32 {
        self.roots[self.root_count] = root;
        self.root_count += 1;
        self.root_count as u32 - 1
    }

    fn plant_sources(&mut self, setup: &Setup, queue: &mut BeamQueue) {
        for seed in setup.all_seeds() {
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
                    queue.add_beam(root.distance, beam);
                }
            }
        }
    }

    fn run(&mut self, setup: &Setup, queue: &mut BeamQueue) -> Result<()> {
        let total = setup.open.count();
        let mut caster = Caster::new(self.owners.size(), self.cell);
        while queue.open_next_band() {
            loop {
                let mut view = Ownership { owners: self.owners.values_mut(), roots: &self.roots };
                while let Some(beam) = queue.stack.pop() {
                    caster.follow(&mut view, beam, queue);
                }
                let Some((distance, corner)) = queue.next_corner() else { break };
                if caster.claim(corner.at) {
                    let source = self.roots[corner.seen_by.root as usize].source;
                    let root = self.add_root(Root {
                        at: corner.at,
                        distance,
                        parent: corner.seen_by.root,
                        source,
                    });
                    corner.shadow(root).for_each(|beam| queue.stack.push(beam));
                }
            }
            setup.progress.report(caster.painted, total)?;
            if queue.is_due(setup.horizon(|target| self.distance(target))) {
                break;
            }
        }
        self.advances = caster.advances;
        Ok(())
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

    /// The unit step, in lengths and not pixels, along which the distance rises at a reached pixel.
    pub fn gradient(&self, pixel: Pixel) -> Point {
        let away = pixel.step((1, 1)).centre() - self.root(pixel).at;
        Point::new(away.x * self.cell.dx, away.y * self.cell.dy) * (1.0 / self.cell.measure(away))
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
