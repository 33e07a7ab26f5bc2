//! Zeroed memory that is cheap to touch for the first time.
//!
//! On a large grid, faulting in 4 KiB pages costs more than the march that fills them, so large
//! buffers ask for huge pages.

use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes};

use crate::error::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;
/// Below this many bytes, clearing a whole huge page costs more than it saves.
const WORTH_MAPPING: usize = 400 << 10;

/// Asks the system for this many bytes and gives them back untouched. Rust aborts when an allocation
/// fails, so a large job calls this first to fail with an error instead.
pub(crate) fn require_memory(needed: usize) -> Result<()> {
    if needed > 8 * HUGE_PAGE && MmapMut::map_anon(needed).is_err() {
        return Err(Error::OutOfMemory { needed });
    }
    Ok(())
}

/// Numbers as words that several threads may read and write at once.
pub(crate) fn shared(values: &mut [f64]) -> &[AtomicU64] {
    <[AtomicU64]>::mut_from_bytes(values.as_mut_bytes()).expect("a float is aligned as a word is")
}

#[derive(Debug)]
pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    Mapped { map: MmapMut, bytes: Range<usize> },
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Self {
        let bytes = len * size_of::<T>();
        let mapped = if bytes >= WORTH_MAPPING { Self::mapped(bytes) } else { None };
        mapped.unwrap_or_else(|| Self::Heap(bytemuck::zeroed_vec(len)))
    }

    /// The values as a vector that can grow, which gives up the huge pages.
    pub fn growable(&mut self) -> &mut Vec<T> {
        match self {
            Self::Heap(values) => values,
            Self::Mapped { .. } => {
                *self = Self::Heap(self.to_vec());
                self.growable()
            }
        }
    }

    pub fn truncate(&mut self, len: usize) {
        match self {
            Self::Heap(values) => values.truncate(len),
            Self::Mapped { bytes, .. } => {
                bytes.end = bytes.end.min(bytes.start + len * size_of::<T>())
            }
        }
    }

    fn mapped(bytes: usize) -> Option<Self> {
        let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage); // small pages are only slower
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        Some(Self::Mapped { map, bytes: start..start + bytes })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped { map, bytes } => bytemuck::cast_slice(&map[bytes.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped { map, bytes } => bytemuck::cast_slice_mut(&mut map[bytes.clone()]),
        }
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}
