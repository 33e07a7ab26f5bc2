//! Marching through corridors one pixel wide, where the front is a few single pixels.
//!
//! Nearly every step there adds exactly 1, so a first-in first-out queue keeps pixels in order. The
//! march steers by a byte for each pixel and only writes the times, so it seldom waits for memory.

use super::March;
use super::patch::Patch;
use super::storage::{BLOCK, TILE};
use crate::grid::{Mask, Pixel, SIDES};
use crate::simd::vectorised;
use crate::solve::{MinHeap, eikonal};

/// The low bits of a pixel's byte: which of its sides lead to a free pixel of the block.
const WAYS: u8 = 0b1111;
const ON_BORDER: u8 = 1 << 4;
const REACHED: u8 = 1 << 5;
/// How each side changes a pixel's place, which is its row and column as one number.
const STEPS: [i16; 4] = [-1, 1, -(BLOCK as i16), BLOCK as i16];

/// A front of more pixels than this spills into the heap.
const QUEUE: usize = 256;

pub(super) struct Corridors {
    pixels: Box<[u8; BLOCK * BLOCK]>,
    /// Pixels that were lowered out of turn: sources, news from other blocks, and meeting fronts.
    arrivals: MinHeap,
}

/// A ring of pixels: the time of each, and its place above its byte less the way it was reached by.
struct Queue {
    times: [f64; QUEUE],
    entries: [u32; QUEUE],
    head: usize,
    tail: usize,
}

impl Queue {
    #[inline]
    fn push(&mut self, time: f64, place: u16, byte: u8) {
        (self.times[self.tail % QUEUE], self.entries[self.tail % QUEUE]) =
            (time, u32::from(place) << 8 | u32::from(byte));
        self.tail += 1;
    }

    #[inline]
    fn pop_up_to(&mut self, limit: f64) -> Option<(f64, u16, u8)> {
        let (time, entry) = (self.times[self.head % QUEUE], self.entries[self.head % QUEUE]);
        (self.head < self.tail && time <= limit).then(|| {
            self.head += 1;
            (time, (entry >> 8) as u16, entry as u8)
        })
    }
}

impl Corridors {
    /// Whether hardly any of a block's free pixels belong to a free 2 × 2 square. If none does,
    /// second order has nothing to add to first.
    pub fn suit(patch: &Patch, open: &Mask, is_second_order: bool) -> bool {
        let (size, mut free, mut roomy) = (patch.size(), 0, 0);
        for y in (0..size.height).step_by(if is_second_order { 1 } else { 5 }) {
            for x in (0..size.width).step_by(64) {
                let (row, next) =
                    (patch.bits(open, Pixel::new(x, y)), patch.bits(open, Pixel::new(x, y + 1)));
                free += row.count_ones();
                roomy += (row & next & (row & next) >> 1).count_ones();
            }
        }
        if is_second_order { roomy == 0 } else { roomy * 16 < free }
    }

    pub fn new(patch: &Patch, open: &Mask) -> Self {
        let mut pixels: Box<[u8; BLOCK * BLOCK]> = bytemuck::zeroed_box();
        let within = open.window(patch.corner, patch.size());
        vectorised!({
            for (y, row) in pixels.chunks_mut(BLOCK).enumerate().take(patch.size().height) {
                for (x, part) in (0..).step_by(64).zip(row.as_chunks_mut::<64>().0) {
                    for (side, step) in SIDES.into_iter().enumerate() {
                        let free = Mask::unpack(within.bits(Pixel { x, y }.step(step)));
                        part.iter_mut()
                            .zip(free)
                            .for_each(|(byte, free)| *byte |= free & 1 << side);
                    }
                }
                let border = if y == 0 || y == BLOCK - 1 { 1 } else { BLOCK - 1 };
                row.iter_mut().step_by(border).for_each(|byte| *byte |= ON_BORDER);
            }
        });
        Self { pixels, arrivals: MinHeap::default() }
    }

    pub fn least(&self) -> f64 {
        self.arrivals.least()
    }

    pub fn spread_from(&mut self, pixel: Pixel, time: f64) {
        self.pixels[pixel.y * BLOCK + pixel.x] |= REACHED;
        self.arrivals.push(time, pixel.y * BLOCK + pixel.x);
    }

    /// The full update of one free pixel.
    #[inline(never)]
    pub fn improve(&mut self, patch: &mut Patch, pixel: Pixel) {
        let [left, right, up, down] = SIDES.map(|side| patch[pixel.step(side)]);
        let time = eikonal::square(left.min(right), up.min(down), 1.0);
        if time < patch[pixel] {
            patch[pixel] = time;
            self.spread_from(pixel, time);
        }
    }

    /// Marches for one turn.
    pub fn march(&mut self, patch: &mut Patch, march: &March) {
        let until = march.limit.min(self.least() + march.turn);
        let mut queue = Queue { times: [0.0; QUEUE], entries: [0; QUEUE], head: 0, tail: 0 };
        let (stride, origin) = (patch.layout.stride, patch.layout.index(Pixel::default()));
        let mut next_arrival = self.least();
        loop {
            let (time, place, byte) =
                match queue.pop_up_to(if until < next_arrival { until } else { next_arrival }) {
                    Some(next) => next,
                    None => {
                        let Some((time, place)) = self.arrivals.pop_up_to(until) else { break };
                        next_arrival = self.least();
                        (time, place as u16, self.pixels[place])
                    }
                };
            if byte & ON_BORDER != 0 {
                tell_neighbours(patch, pixel_at(place), time);
            }
            let mut ways = byte & WAYS;
            while ways != 0 {
                let side = ways.trailing_zeros() as usize % 4;
                ways &= ways - 1;
                let next = place.wrapping_add_signed(STEPS[side]);
                let (byte, Pixel { x, y }) = (self.pixels[usize::from(next)], pixel_at(next));
                if byte & REACHED == 0 && queue.tail - queue.head < QUEUE {
                    self.pixels[usize::from(next)] = byte | REACHED;
                    patch.values[origin + y * stride + x] = time + 1.0;
                    queue.push(time + 1.0, next, byte & !(1 << (side ^ 1)));
                } else if time < patch[Pixel { x, y }] {
                    self.improve(patch, Pixel { x, y });
                    next_arrival = self.least();
                }
            }
        }
        while let Some((time, place, _)) = queue.pop_up_to(f64::INFINITY) {
            self.arrivals.push(time, place.into());
        }
    }
}

#[inline(never)]
fn tell_neighbours(patch: &mut Patch, pixel: Pixel, time: f64) {
    patch.note_change(Pixel::new(pixel.x / TILE, pixel.y / TILE));
    for (side, next) in SIDES.map(|step| pixel.step(step)).into_iter().enumerate() {
        if next.x.max(next.y) >= BLOCK && time < patch[next] && patch[next].is_finite() {
            patch.call(side, time);
        }
    }
}

#[inline]
fn pixel_at(place: u16) -> Pixel {
    Pixel::new(usize::from(place) % BLOCK, usize::from(place) / BLOCK)
}
