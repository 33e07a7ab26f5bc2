//! Keeping a table right as edges come, go and change.

use super::table::Table;
use crate::error::{Result, not_negative};
use crate::progress::Progress;
use crate::simd::vectorised;

impl Table {
    /// Adds an edge, or gives one a new weight.
    ///
    /// A new or cheaper edge takes one pass over the table. A dearer one has the rows that used it
    /// searched again.
    pub fn set_edge(&mut self, from: usize, to: usize, weight: f64) -> Result<()> {
        let (old, weight) = (self.network.weight(from, to), not_negative("a weight", weight)?);
        self.network.set_edge(from, to, Some(weight))?;
        match old {
            Some(old) if old < weight => self.search_rows_that_use(from, to, old)?,
            // Without the row that starts at the edge's far end, there is nothing to patch from.
            _ if self.only.is_some() => self.search_rows_that_use(from, to, weight)?,
            _ => self.directions(from, to).for_each(|(from, to)| self.shorten(from, to, weight)),
        }
        self.finish_change();
        Ok(())
    }

    /// Takes an edge out, and searches again the rows that used it. Fails if there is no such edge.
    pub fn close_edge(&mut self, from: usize, to: usize) -> Result<()> {
        let old = self.network.weight(from, to);
        self.network.close_edge(from, to)?;
        self.search_rows_that_use(from, to, old.unwrap_or_default())?;
        self.finish_change();
        Ok(())
    }

    fn finish_change(&mut self) {
        if self.only.is_none() {
            super::hops::untangle(&self.network.links, &mut self.hops, self.stride);
        }
    }

    fn directions(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        [(from, to), (to, from)].into_iter().take(if self.network.is_directed { 1 } else { 2 })
    }

    /// Every route that gains goes to the edge as before, crosses it, and goes on as before.
    fn shorten(&mut self, from: usize, to: usize, weight: f64) {
        let onwards = self.distances_from(to).to_vec();
        let rows = self.distances.chunks_mut(self.stride).zip(self.hops.chunks_mut(self.stride));
        vectorised!({
            for (start, (distances, hops)) in rows.take(onwards.len()).enumerate() {
                let (across, first_hop) =
                    (distances[from] + weight, if start == from { to as i32 } else { hops[from] });
                if across < distances[to] {
                    for ((best, hop), on) in distances.iter_mut().zip(hops).zip(&onwards) {
                        (*best, *hop) = if across + on < *best {
                            (across + on, first_hop)
                        } else {
                            (*best, *hop)
                        };
                    }
                }
            }
        });
    }

    fn search_rows_that_use(&mut self, from: usize, to: usize, weight: f64) -> Result<()> {
        let uses = |(start, row): (usize, &[f64])| {
            let is_tight = |(from, to): (usize, usize)| {
                start == from
                    || row[from].is_finite() && row[from] + weight <= row[to] * (1.0 + 1e-9)
            };
            self.directions(from, to).any(is_tight)
        };
        let wanted: Vec<bool> =
            self.starts().into_iter().zip(self.distances.chunks(self.stride)).map(uses).collect();
        self.search_rows(&wanted, &Progress::default())
    }
}
