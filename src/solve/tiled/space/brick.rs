//! A box of tiles, which is the schedule's block.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::tile::{Tile, Tiling};
use super::visit::Work;
use super::{Times, stiff};
use crate::grid::{Lattice, Pixel, Shape};
use crate::solve::tiled::agenda::{Agenda, Dirty};
use crate::solve::tiled::schedule::{Block, Placed};
use crate::solve::tiled::scheme::{Even, Scheme, Second, Uneven};
use crate::solve::tiled::{March, STIFF};

pub(super) struct Brick<'a> {
    tiling: &'a Tiling,
    times: Times<'a>,
    /// The real time of one of the march's units.
    unit: f64,
    /// Its tiles along each axis.
    span: [Range<usize>; 3],
    agenda: Agenda,
    has_begun: bool,
    inbox: Vec<Letter>,
    outbox: [Vec<Letter>; 6],
}

/// A tile, and what has changed beside it.
type Letter = ([usize; 3], Dirty);

impl<'a> Brick<'a> {
    /// Bricks as near alike as can be. Each is several tiles thick, so no stencil reaches past it.
    pub fn all(
        tiling: &'a Tiling,
        times: Times<'a>,
        dirty: &[Dirty],
        unit: f64,
    ) -> impl Iterator<Item = Placed<Self>> {
        let (tiles, most) = (&tiling.tiles, if tiling.lattice.is_volume() { 4 } else { 16 });
        let counts = tiles.sides.map(|side| side.div_ceil(most));
        let bricks = Lattice::new(Shape::of_sides(counts), tiles.wraps);
        (0..counts.iter().product()).map(move |id| {
            let place = bricks.voxel(id);
            let first = |axis: usize, brick: usize| brick * tiles.sides[axis] / counts[axis];
            let span: [_; 3] =
                std::array::from_fn(|axis| first(axis, place[axis])..first(axis, place[axis] + 1));
            let mut brick = Self {
                tiling,
                times,
                unit,
                span: span.clone(),
                agenda: Agenda::default(),
                has_begun: false,
                inbox: Vec::new(),
                outbox: Default::default(),
            };
            for z in span[2].clone() {
                for y in span[1].clone() {
                    span[0]
                        .clone()
                        .for_each(|x| brick.wake([x, y, z], dirty[tiles.index([x, y, z])]));
                }
            }
            let neighbour = |side: usize| bricks.step(place, side / 2, [-1, 1][side % 2]);
            let key = brick.key();
            (
                brick,
                std::array::from_fn(|side| neighbour(side).map(|place| bricks.index(place))),
                key,
            )
        })
    }

    fn holds(&self, tile: [usize; 3]) -> bool {
        (0..3).all(|axis| self.span[axis].contains(&tile[axis]))
    }

    fn wake(&mut self, [x, y, z]: [usize; 3], dirty: Dirty) {
        let [across, down, deep] = &self.span;
        self.agenda.wake(
            ((z - deep.start) * down.len() + y - down.start) * across.len() + x - across.start,
            dirty,
        );
    }

    /// The next tile of this turn.
    fn next(&mut self) -> Option<Letter> {
        let ((id, dirty), [across, down, deep]) = (self.agenda.next()?, &self.span);
        let row = id / across.len();
        Some((
            [
                across.start + id % across.len(),
                down.start + row % down.len(),
                deep.start + row / down.len(),
            ],
            dirty,
        ))
    }

    fn march<U: Scheme, const N: usize>(&mut self, march: &March) -> bool {
        dispatch!(march.level, simd => self.march_in::<_, U, N>(&mut Work::new(simd), march))
    }

    #[inline(always)]
    fn march_in<S: Simd, U: Scheme, const N: usize>(
        &mut self,
        work: &mut Work<S>,
        march: &March,
    ) -> bool {
        self.agenda.begin_turn(march.turn, march.limit);
        while let Some((place, dirty)) = self.next() {
            let tile = self.tiling.tile(place);
            let Some(sides) = self.settle::<S, U, N>(work, &tile, place, dirty, march) else {
                return false;
            };
            for (side, dirty) in
                sides.into_iter().enumerate().filter(|(_, dirty)| dirty.earliest.is_finite())
            {
                match self.tiling.tiles.step(place, side / 2, [-1, 1][side % 2]) {
                    Some(next) if self.holds(next) => self.wake(next, dirty),
                    Some(next) => self.outbox[side].push((next, dirty)),
                    None => {}
                }
            }
        }
        !(U::IS_SECOND_ORDER && self.agenda.is_restless())
    }

    #[inline(always)]
    fn settle<S: Simd, U: Scheme, const N: usize>(
        &mut self,
        work: &mut Work<S>,
        tile: &Tile,
        place: [usize; 3],
        dirty: Dirty,
        march: &March,
    ) -> Option<[Dirty; 6]> {
        let (fastest, slowest) = if march.contrast > STIFF {
            march.slowness_range(tile.corner[0], tile.rows())
        } else {
            (1.0, march.contrast)
        };
        if slowest > STIFF * fastest {
            return stiff::visit::<N>(self.times, march, tile);
        }
        // No path within a tile takes longer than this.
        let reach = super::tile::sides(N).iter().product::<usize>() as f64 * march.aspect * slowest;
        let key = dirty.earliest;
        let sides = work.visit::<U, N>(self.times, march, tile, [key, reach]);
        // A visit is precise only near its key. A later change, from another front, waits for its own.
        if dirty.latest > key + reach {
            let earliest = self.earliest_after(tile, key + reach);
            if earliest <= dirty.latest * (1.0 + 1e-6) {
                self.wake(place, Dirty { earliest, ..dirty });
            }
        }
        sides
    }

    /// The least time above `after` in a tile or next to it.
    fn earliest_after(&self, tile: &Tile, after: f64) -> f64 {
        let around = |axis: usize| -1..=tile.extent[axis] as isize;
        let rows = around(2).flat_map(|z| around(1).map(move |y| (y, z)));
        let mut earliest = f64::INFINITY;
        for (y, z) in rows {
            let outside = [(y, 1), (z, 2)].map(|(at, axis)| at as usize >= tile.extent[axis]);
            let Some(row) = tile.row(y, z).filter(|_| outside != [true; 2]) else { continue };
            let margin = usize::from(outside == [false; 2]);
            for &x in &tile.columns[2 - margin..2 + tile.extent[0] + margin] {
                let time =
                    self.times.get(x.saturating_add(row * tile.lattice.sides[0])) / self.unit;
                earliest = if time > after { earliest.min(time) } else { earliest };
            }
        }
        earliest
    }
}

impl Block for Brick<'_> {
    type Letter = Letter;

    fn has_begun(&self) -> bool {
        self.has_begun
    }

    fn time_at(&self, pixel: Pixel) -> Option<f64> {
        let lattice = &self.tiling.lattice;
        let voxel = lattice.shape.voxel(pixel);
        self.holds(self.tiling.tile_of(voxel))
            .then(|| self.times.get(lattice.index(voxel)) / self.unit)
    }

    fn key(&mut self) -> f64 {
        self.agenda.least()
    }

    fn inbox(&mut self) -> &mut Vec<Letter> {
        &mut self.inbox
    }

    fn take_turn(&mut self, march: &March) -> bool {
        self.has_begun = true;
        while let Some((tile, dirty)) = self.inbox.pop() {
            self.wake(tile, dirty);
        }
        match (march.second_order.is_some(), march.is_even, self.tiling.lattice.is_volume()) {
            (true, _, true) => self.march::<Second, 3>(march),
            (true, _, false) => self.march::<Second, 2>(march),
            (false, true, true) => self.march::<Even, 3>(march),
            (false, true, false) => self.march::<Even, 2>(march),
            (false, false, true) => self.march::<Uneven, 3>(march),
            (false, false, false) => self.march::<Uneven, 2>(march),
        }
    }

    fn take_post(&mut self, side: usize) -> (f64, impl Iterator<Item = Letter>) {
        let keys = self.outbox[side].iter().map(|(_, dirty)| dirty.earliest);
        (keys.fold(f64::INFINITY, f64::min), self.outbox[side].drain(..))
    }
}
