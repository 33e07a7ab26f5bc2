//! Which block takes its turn when, on however many threads, with one result.
//!
//! Turns wait in a line. Any thread may take the next and finish it at any time, but a turn's changes
//! are delivered only when it reaches the head of the line, and only then do new turns join. So what
//! each turn sees never depends on timing, and yet no thread waits at a barrier.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use super::March;
use crate::error::{Error, Result};
use crate::grid::Pixel;

/// The line holds at least this many turns, if so many blocks are ready. More would run far ahead
/// of the front, into work that has to be done again.
const LINE: usize = 16;
/// A thread looks this far down the line for a block that it had last.
const AFFINITY: usize = 8;
/// How often an idle thread looks for work before it lets others have its core.
const SPINS: usize = 2000;

/// Progress is reported when a block begins, and after this many turns.
const REPORT_EVERY: usize = 512;

/// A part of the grid that one thread works on at a time. Its sides are left, right, up, down,
/// before and behind, and its times are in the march's unit.
pub(super) trait Block: Send {
    /// What it tells a neighbour of its changes.
    type Letter: Send;

    fn has_begun(&self) -> bool;
    /// The time at a pixel of the grid, if that is in this block.
    fn time_at(&self, pixel: Pixel) -> Option<f64>;
    /// The least time that is still waiting after a turn.
    fn key(&mut self) -> f64;
    fn inbox(&mut self) -> &mut Vec<Self::Letter>;
    /// Says whether every tile settled.
    fn take_turn(&mut self, march: &March) -> bool;
    /// The key to wake the neighbour on one side with, and the letters for it.
    fn take_post(&mut self, side: usize) -> (f64, impl Iterator<Item = Self::Letter>);

    /// Gets ready for a first turn, on a thread that has nothing better to do.
    fn get_ready(&mut self, _march: &March) {}
}

/// A block, its neighbour on each side, and the least time that waits in it at first.
pub(super) type Placed<B> = (B, [Option<usize>; 6], f64);

struct Slot<B: Block> {
    /// `None` while a thread has it. It is boxed so that handing it over is cheap.
    block: Option<Box<B>>,
    neighbours: [Option<usize>; 6],
    /// Borders that came since the block last joined the line, and the least time that waits in it.
    post: Vec<B::Letter>,
    key: f64,
    /// The key of its turn, while it is in the line.
    turn_key: Option<f64>,
    /// The thread that had it last, in whose cache it may still be.
    thread: usize,
}

struct Turn<B: Block> {
    block: usize,
    post: Vec<B::Letter>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    Taken,
    Finished,
}

pub(super) struct Schedule<'a, B: Block> {
    march: &'a March<'a>,
    slots: Vec<Slot<B>>,
    /// The blocks that have a finite key.
    waiting: Vec<usize>,
    line: VecDeque<Turn<B>>,
    /// The blocks that an idle thread may yet get ready, ahead of the front.
    untouched: std::ops::Range<usize>,
    begun: usize,
    has_failed: bool,
    is_cancelled: bool,
    /// The time at each of the problem's targets so far, and so how far the march need go.
    at_targets: Vec<f64>,
    limit: f64,
}

impl<'a, B: Block> Schedule<'a, B> {
    pub fn new(march: &'a March, blocks: impl Iterator<Item = Placed<B>>) -> Self {
        let slot = |(block, neighbours, key)| {
            let (block, post) = (Some(Box::new(block)), Vec::new());
            (Slot { block, neighbours, post, key: f64::INFINITY, turn_key: None, thread: 0 }, key)
        };
        let (slots, keys): (Vec<_>, Vec<_>) = blocks.map(slot).unzip();
        // A march that stops early should not pay for memory that it never reaches.
        let stops_early = march.setup.limit < f64::MAX || !march.setup.targets.is_empty();
        let untouched = 0..if stops_early { 0 } else { slots.len() };
        let mut schedule = Self {
            march,
            slots,
            waiting: Vec::new(),
            line: VecDeque::new(),
            untouched,
            begun: 0,
            has_failed: false,
            is_cancelled: false,
            at_targets: vec![f64::INFINITY; march.setup.targets.len()],
            limit: march.limit,
        };
        keys.into_iter().enumerate().for_each(|(id, key)| schedule.wake(id, key));
        schedule.fill_line();
        schedule
    }

    /// Runs every turn, and says which blocks the front reached. `None` if one did not settle.
    pub fn run(self) -> Result<Option<Vec<bool>>> {
        let threads = if self.slots.len() > 2 { rayon::current_num_threads().min(LINE) } else { 1 };
        let shared =
            Shared { march: self.march, schedule: Mutex::new(self), changes: AtomicUsize::new(0) };
        let work = |thread| shared.work(thread);
        if threads == 1 {
            work(0);
        } else {
            rayon::scope(|scope| {
                (1..threads).for_each(|thread| scope.spawn(move |_| work(thread)));
                work(0);
            });
        }
        let schedule =
            shared.schedule.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        if schedule.is_cancelled {
            return Err(Error::Cancelled);
        }
        let has_begun = |slot: &Slot<B>| slot.block.as_ref().is_some_and(|block| block.has_begun());
        Ok((!schedule.has_failed).then(|| schedule.slots.iter().map(has_begun).collect()))
    }

    /// A waiting turn, for choice one whose block this thread had last.
    fn take_turn(&mut self, thread: usize) -> Option<(usize, Box<B>)> {
        let open = self
            .line
            .iter_mut()
            .filter(|turn| turn.stage == Stage::Waiting && self.slots[turn.block].block.is_some());
        let turn =
            open.take(AFFINITY).min_by_key(|turn| self.slots[turn.block].thread != thread)?;
        let slot = &mut self.slots[turn.block];
        let mut block = slot.block.take()?;
        std::mem::swap(block.inbox(), &mut turn.post);
        (turn.stage, slot.thread) = (Stage::Taken, thread);
        self.begun += usize::from(!block.has_begun());
        Some((turn.block, block))
    }

    /// A block that the front has yet to come near, for a thread with nothing better to do.
    fn take_untouched(&mut self) -> Option<(usize, Box<B>)> {
        self.untouched.find_map(|id| {
            let slot = &mut self.slots[id];
            Some((id, slot.block.take_if(|block| !block.has_begun() && slot.turn_key.is_none())?))
        })
    }

    fn hand_in(&mut self, id: usize, block: Box<B>) {
        self.slots[id].block = Some(block);
        self.line
            .iter_mut()
            .filter(|turn| turn.block == id && turn.stage == Stage::Taken)
            .for_each(|turn| turn.stage = Stage::Finished);
        while let Some(turn) = self.line.pop_front_if(|turn| turn.stage == Stage::Finished) {
            self.deliver(turn.block);
            let post = &mut self.slots[turn.block].post;
            if post.is_empty() {
                *post = turn.post; // empty too, but it has room
            }
            self.fill_line();
        }
    }

    /// Posts a block's changed borders, and wakes the neighbours that they matter to.
    fn deliver(&mut self, id: usize) {
        let Some(mut block) = self.slots[id].block.take() else { return };
        self.note_targets(&block);
        self.wake(id, block.key());
        for (side, neighbour) in self.slots[id].neighbours.into_iter().enumerate() {
            let (key, letters) = block.take_post(side);
            if let Some(neighbour) = neighbour {
                self.slots[neighbour].post.extend(letters);
                self.wake(neighbour, key);
            }
        }
        (self.slots[id].block, self.slots[id].turn_key) = (Some(block), None);
    }

    fn note_targets(&mut self, block: &B) {
        for (time, &target) in self.at_targets.iter_mut().zip(self.march.setup.targets) {
            *time = block.time_at(target).unwrap_or(*time);
        }
        if let Some(last) = self.at_targets.iter().copied().reduce(f64::max) {
            self.limit = self.march.limit.min(last * (1.0 + 1e-9));
        }
    }

    fn wake(&mut self, id: usize, key: f64) {
        let slot = &mut self.slots[id];
        if key < slot.key
            && key <= self.march.limit
            && std::mem::replace(&mut slot.key, key).is_infinite()
        {
            self.waiting.push(id);
        }
    }

    /// Whether no neighbour is about to change a block's input. In a maze, a neighbour whose front
    /// is at a far different time is in another corridor, and is no reason to wait.
    fn is_ready(&self, id: usize) -> bool {
        let Slot { key, turn_key, neighbours, .. } = &self.slots[id];
        let is_related = |other: f64| (other - key).abs() < self.march.related;
        let is_ahead = |&other: &usize| {
            let slot = &self.slots[other];
            slot.turn_key.is_some_and(is_related)
                || (slot.key, other) < (*key, id) && is_related(slot.key)
        };
        *key <= self.limit && turn_key.is_none() && !neighbours.iter().flatten().any(is_ahead)
    }

    /// Adds the nearest blocks that are ready.
    fn fill_line(&mut self) {
        while self.line.len() < LINE.max(self.waiting.len() / 8) {
            let ready = self.waiting.iter().enumerate().filter(|&(_, &id)| self.is_ready(id));
            let Some((place, _)) = ready.min_by_key(|&(_, &id)| (self.slots[id].key.to_bits(), id))
            else {
                return;
            };
            let block = self.waiting.swap_remove(place);
            let slot = &mut self.slots[block];
            slot.turn_key = Some(std::mem::replace(&mut slot.key, f64::INFINITY));
            self.line.push_back(Turn {
                block,
                post: std::mem::take(&mut slot.post),
                stage: Stage::Waiting,
            });
        }
    }
}

struct Shared<'a, B: Block> {
    march: &'a March<'a>,
    schedule: Mutex<Schedule<'a, B>>,
    /// Counts the blocks handed in, so that an idle thread can watch it and leave the lock alone.
    changes: AtomicUsize,
}

impl<'a, B: Block> Shared<'a, B> {
    /// One thread's share.
    fn work(&self, thread: usize) {
        let _alarm = Alarm(self);
        let mut schedule = self.lock();
        while !schedule.line.is_empty() && !schedule.has_failed {
            let turn = schedule.take_turn(thread);
            let (is_turn, taken) = (turn.is_some(), turn.or_else(|| schedule.take_untouched()));
            let (begun, count) = (schedule.begun, schedule.slots.len());
            let next_look = self.changes.load(Ordering::Relaxed) + 1;
            drop(schedule);
            let Some((id, mut block)) = taken else {
                for spins in (0..).take_while(|_| self.changes.load(Ordering::Relaxed) < next_look)
                {
                    if spins < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
                }
                schedule = self.lock();
                continue;
            };
            if !is_turn {
                block.get_ready(self.march);
            }
            let is_due = is_turn && (!block.has_begun() || next_look.is_multiple_of(REPORT_EVERY));
            let is_cancelled = is_due && self.march.setup.progress.report(begun, count).is_err();
            let has_failed = is_cancelled || is_turn && !block.take_turn(self.march);
            schedule = self.lock();
            schedule.has_failed |= has_failed;
            schedule.is_cancelled |= is_cancelled;
            schedule.hand_in(id, block);
            self.changes.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// The lock is held for well under the time that it takes to go to sleep, so try for it first.
    fn lock(&self) -> MutexGuard<'_, Schedule<'a, B>> {
        let soon = (0..SPINS)
            .find_map(|_| self.schedule.try_lock().inspect_err(|_| std::hint::spin_loop()).ok());
        soon.unwrap_or_else(|| {
            self.schedule.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
        })
    }
}

/// Wakes the other threads when this one leaves, and stops them if it leaves by unwinding, as it
/// does when a progress callback panics.
struct Alarm<'s, 'a, B: Block>(&'s Shared<'a, B>);

impl<B: Block> Drop for Alarm<'_, '_, B> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().has_failed = true;
        }
        self.0.changes.fetch_add(1, Ordering::Relaxed);
    }
}
