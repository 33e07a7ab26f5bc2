//! Marching through corridors one pixel wide, where the front is a few single pixels.
//!
//! Nearly every step there adds exactly 1, so a first-in first-out queue keeps pixels in order.

use super::patch::{Patch, UNREACHED};
use super::storage::{BLOCK, TILE};
use crate::grid::{Mask, Pixel, SIDES};
use crate::solve::{MinHeap, eikonal};

/// A queued pixel: its index in the patch above its row and column, so one addition steps all three.
type Entry = u64;

#[derive(Default)]
pub(super) struct Corridors {
    /// Pixels that were lowered out of turn: sources, news from other blocks, and meeting fronts.
    arrivals: MinHeap,
}

impl Corridors {
    /// Whether hardly any of a block's free pixels belong to a free 2 × 2 square.
    pub fn suit(patch: &Patch, open: &Mask) -> bool {
        let (size, mut free, mut roomy) = (patch.tiles.enlarged(TILE), 0, 0);
        for y in (0..size.height).step_by(5) {
            for x in (0..size.width).step_by(64) {
                let (row, next) =
                    (patch.bits(open, Pixel::new(x, y)), patch.bits(open, Pixel::new(x, y + 1)));
                free += row.count_ones();
                roomy += (row & next & (row & next) >> 1).count_ones();
            }
        }
        roomy * 16 < free
    }

    pub fn spread_from(&mut self, pixel: Pixel, time: f64) {
        self.arrivals.push(time, pixel.y * BLOCK + pixel.x);
    }

    /// The full update of one free pixel.
    pub fn improve(&mut self, patch: &mut Patch, pixel: Pixel) {
        let [left, right, up, down] = SIDES.map(|side| patch[pixel.step(side)]);
        let time = eikonal::square(left.min(right), up.min(down), 1.0);
        if time < patch[pixel] {
            patch[pixel] = time;
            self.spread_from(pixel, time);
        }
    }

    pub fn march(&mut self, patch: &mut Patch) {
        let layout = patch.layout;
        let steps = SIDES
            .map(|(dx, dy)| ((dy * layout.stride as isize + dx) << 16) + dy * BLOCK as isize + dx);
        let mut queue = [0 as Entry; 1024];
        let (mut head, mut tail) = (0, 0);
        let mut next_arrival = self.arrivals.least();
        loop {
            let mut entry = queue[head % queue.len()];
            if head < tail && patch.values[entry as usize >> 16] <= next_arrival {
                head += 1;
            } else {
                let Some((_, place)) = self.arrivals.pop() else { return };
                entry = (layout.index(pixel_of(place as Entry)) << 16 | place) as Entry;
                next_arrival = self.arrivals.least();
            }
            let Pixel { x, y } = pixel_of(entry);
            let mut needs_care = (x.wrapping_sub(1) >= BLOCK - 2)
                | (y.wrapping_sub(1) >= BLOCK - 2)
                | (tail - head > queue.len() - 8);
            if !needs_care {
                let time = patch.values[entry as usize >> 16];
                // No branch here: which way a corridor turns cannot be predicted.
                for step in steps {
                    let next = entry.wrapping_add_signed(step as i64);
                    let value = &mut patch.values[next as usize >> 16];
                    let is_new = value.to_bits() == UNREACHED.to_bits();
                    needs_care |=
                        (time.to_bits() + 1..UNREACHED.to_bits()).contains(&value.to_bits());
                    *value = f64::from_bits(std::hint::select_unpredictable(
                        is_new,
                        (time + 1.0).to_bits(),
                        value.to_bits(),
                    ));
                    queue[tail % queue.len()] = next;
                    tail += usize::from(is_new);
                }
            }
            if needs_care {
                self.spread_with_care(patch, Pixel { x, y });
                next_arrival = self.arrivals.least();
            }
        }
    }

    /// Spreads from a pixel on the block's border, or one beside another front.
    #[inline(never)]
    fn spread_with_care(&mut self, patch: &mut Patch, pixel: Pixel) {
        let time = patch[pixel];
        for (side, step) in SIDES.into_iter().enumerate() {
            let next = pixel.step(step);
            let gains = time < patch[next] && patch[next].is_finite();
            if next.x < BLOCK && next.y < BLOCK {
                if gains {
                    self.improve(patch, next);
                }
            } else {
                patch.note_change(Pixel::new(pixel.x / TILE, pixel.y / TILE));
                if gains {
                    patch.call(side, time);
                }
            }
        }
    }
}

#[inline]
fn pixel_of(entry: Entry) -> Pixel {
    Pixel::new(entry as usize % BLOCK, entry as usize / BLOCK % BLOCK)
}
