//! Saving a table of how hard some mazes are.

use std::io::Write;
use std::path::Path;

use super::atomic::save;
use super::format::Output;
use super::network::cell;
use crate::corridors::Difficulty;
use crate::error::Result;

impl Difficulty {
    /// Saves CSV, from each maze's file, its page and its place on that page, both from 1.
    pub fn save_all(rows: &[(String, [usize; 2], Self)], path: impl AsRef<Path>) -> Result<()> {
        Output::Figures.format(path.as_ref())?;
        save(path.as_ref(), |sink| {
            writeln!(sink, "file,page,maze,cells,turns,junctions,dead_ends,loops")?;
            rows.iter().try_for_each(|(file, [page, maze], difficulty)| {
                let Self { cells, turns, junctions, dead_ends, loops } = difficulty;
                writeln!(
                    sink,
                    "{},{page},{maze},{cells},{turns},{junctions},{dead_ends},{loops}",
                    cell(file)
                )
            })
        })
    }
}
