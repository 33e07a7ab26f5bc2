//! One flat block's turn: take in the neighbours' borders, march, and post its own.

use fearless_simd::dispatch;

use super::corridors::{Bytes, Corridors};
use super::patch::Patch;
use super::storage::BLOCK;
use super::tiles::Tiles;
use crate::grid::{Mask, Pixel};
use crate::solve::tiled::schedule::Block;
use crate::solve::tiled::{HALO, March, TILE};

/// One tile's share of a block's border, on its way to a neighbour's halo.
pub(super) struct Strip {
    /// The side of the block that receives it.
    side: usize,
    first: usize,
    values: [[f64; TILE]; HALO],
}

/// What waits to be updated in a block.
enum Front<'a> {
    Tiles(Box<Tiles>),
    Corridors(Corridors<'a>),
}

pub(super) struct Flat<'a> {
    patch: Patch<'a>,
    /// `None` until the block's first turn.
    front: Option<Front<'a>>,
    /// The front that it will begin with, if an idle thread has made that.
    ready: Option<Front<'a>>,
    /// Zeroed memory, which is touched only if the block turns out to be corridors.
    spare: Option<&'a mut Bytes>,
    pub seeds: Vec<(Pixel, f64)>,
    inbox: Vec<Strip>,
    /// The last two stay empty.
    outbox: [Vec<Strip>; 6],
}

impl<'a> Flat<'a> {
    pub fn new(patch: Patch<'a>, spare: &'a mut Bytes) -> Self {
        Self {
            patch,
            front: None,
            ready: None,
            spare: Some(spare),
            seeds: Vec::new(),
            inbox: Vec::new(),
            outbox: Default::default(),
        }
    }
}

impl Block for Flat<'_> {
    type Letter = Strip;

    fn has_begun(&self) -> bool {
        self.front.is_some()
    }

    fn time_at(&self, pixel: Pixel) -> Option<f64> {
        let Pixel { x, y } = self.patch.corner;
        let local = pixel.step((-(x as isize), -(y as isize)));
        (self.has_begun() && self.patch.size().contains(local)).then(|| self.patch[local])
    }

    fn inbox(&mut self) -> &mut Vec<Strip> {
        &mut self.inbox
    }

    fn key(&mut self) -> f64 {
        match &mut self.front {
            Some(Front::Tiles(tiles)) => tiles.least(),
            Some(Front::Corridors(corridors)) => corridors.least(),
            None => f64::INFINITY,
        }
    }

    fn take_post(&mut self, side: usize) -> (f64, impl Iterator<Item = Strip>) {
        (std::mem::replace(&mut self.patch.calls[side], f64::INFINITY), self.outbox[side].drain(..))
    }

    fn take_turn(&mut self, march: &March) -> bool {
        let mut front = self.front.take().unwrap_or_else(|| self.begin(march));
        self.receive(&mut front, march);
        let settled = match &mut front {
            Front::Tiles(tiles) => tiles.march(&mut self.patch, march),
            Front::Corridors(corridors) => {
                corridors.march(&mut self.patch, march);
                true
            }
        };
        self.front = Some(front);
        self.post(march);
        settled
    }

    fn get_ready(&mut self, march: &March) {
        self.ready = Some(self.fresh_front(march));
    }
}

impl<'a> Flat<'a> {
    /// Lays out the walls, which is all that can be done before the front arrives.
    fn fresh_front(&mut self, march: &March) -> Front<'a> {
        let (patch, setup) = (&mut self.patch, march.setup);
        dispatch!(march.level, simd => patch.clear(simd, setup.open));
        let is_plain = setup.speed.is_none() && march.is_even && setup.movable.is_none();
        let suits_corridors =
            is_plain && Corridors::suit(patch, setup.open, march.second_order.is_some());
        match self.spare.take().filter(|_| suits_corridors) {
            Some(bytes) => Front::Corridors(Corridors::new(patch, setup.open, bytes)),
            None => Front::Tiles(Box::default()),
        }
    }

    fn begin(&mut self, march: &March) -> Front<'a> {
        let mut front = self.ready.take().unwrap_or_else(|| self.fresh_front(march));
        let (patch, setup) = (&mut self.patch, march.setup);
        let shapes = setup
            .shapes
            .as_ref()
            .map(|shapes| shapes.window(patch.corner, patch.size()))
            .filter(|shapes| !shapes.is_empty());
        let has_sources = !self.seeds.is_empty() || shapes.is_some();
        for (pixel, start) in std::mem::take(&mut self.seeds) {
            patch[pixel] = patch[pixel].min(start);
            front.spread_from(patch, pixel, start);
        }
        if let Some(shapes) = shapes {
            plant_shapes(patch, &shapes, &mut front);
        }
        self.receive(&mut front, march);
        if let Front::Tiles(tiles) = &mut front
            && !has_sources
        {
            tiles.sweep(&mut self.patch, march);
        }
        front
    }

    fn receive(&mut self, front: &mut Front, march: &March) {
        let patch = &mut self.patch;
        for Strip { side, first, values } in self.inbox.drain(..) {
            for (along, (new, deeper)) in (first..).zip(values[0].into_iter().zip(values[1])) {
                let pixel = |depth| Patch::on_side(side, along, depth);
                let old = std::mem::replace(&mut patch[pixel(-1)], new);
                let mut has_changed = old != new;
                if march.second_order.is_some() {
                    has_changed |= std::mem::replace(&mut patch[pixel(-2)], deeper) != deeper;
                }
                if has_changed
                    && old.min(new) < patch[pixel(0)] + march.slack
                    && patch[pixel(0)].is_finite()
                {
                    match front {
                        Front::Tiles(tiles) => tiles.wake_at(pixel(0), old.min(new)),
                        Front::Corridors(corridors) => corridors.improve(patch, pixel(0)),
                    }
                }
            }
        }
    }

    fn post(&mut self, march: &March) {
        let depth = if march.second_order.is_some() { HALO } else { 1 };
        for (side, outbox) in self.outbox.iter_mut().enumerate().take(4) {
            let changed = std::mem::take(&mut self.patch.changed[side]);
            for first in (0..BLOCK).step_by(TILE).filter(|first| changed >> (first / TILE) & 1 == 1)
            {
                let mut values = [[0.0; TILE]; HALO];
                for (depth, line) in values.iter_mut().enumerate().take(depth) {
                    *line = std::array::from_fn(|i| {
                        self.patch[Patch::on_side(side, first + i, depth as isize)]
                    });
                }
                outbox.push(Strip { side: side ^ 1, first, values });
            }
        }
    }
}

impl Front<'_> {
    /// Takes note of a source.
    fn spread_from(&mut self, patch: &mut Patch, pixel: Pixel, start: f64) {
        match self {
            Self::Tiles(tiles) => tiles.wake_around(patch, pixel, start),
            Self::Corridors(corridors) => corridors.spread_from(pixel, start),
        }
    }
}

fn plant_shapes(patch: &mut Patch, within: &Mask, front: &mut Front) {
    for y in 0..within.size().height {
        for run in within.runs(y) {
            let first = patch.layout.index(Pixel::new(run.start, y));
            patch.values[first..first + run.len()].fill(0.0);
        }
    }
    if let Front::Corridors(corridors) = front {
        return within.pixels().for_each(|pixel| corridors.spread_from(pixel, 0.0));
    }
    // Only a shape's rim has anywhere to spread to, and the block's border counts as rim.
    for pixel in within.padded(1).rim().pixels() {
        front.spread_from(patch, pixel.step((-1, -1)), 0.0);
    }
}
