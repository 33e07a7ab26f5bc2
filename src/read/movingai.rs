//! The `.map` files of the MovingAI pathfinding benchmarks.

use super::input::{at_line, lines};
use crate::error::{Error, Result};
use crate::grid::{Mask, Size};

pub(super) fn is_movingai(text: &str) -> bool {
    lines(text).take(8).any(|(_, line)| {
        line.split_whitespace().map(str::to_ascii_lowercase).eq(["type", "octile"])
    })
}

/// The walls. Ground (`.` and `G`) and swamp (`S`) are free; water, trees and `@` or `O` are not.
pub(super) fn parse(text: &str) -> Result<Mask> {
    let mut rows = lines(text);
    let header: Vec<_> =
        rows.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("map")).take(16).collect();
    let side = |key: &str| {
        let value = |line: &str| line.to_ascii_lowercase().strip_prefix(key)?.trim().parse().ok();
        header
            .iter()
            .find_map(|(_, line)| value(line))
            .ok_or_else(|| Error::format(format!("its header gives no {key}")))
    };
    let size = Size::new(side("width")?, side("height")?)?;
    let rows: Vec<_> = rows.collect();
    if rows.len() != size.height {
        return Err(Error::format(format!(
            "it has {} rows, but its header says {}",
            rows.len(),
            size.height
        )));
    }
    for &(line, row) in &rows {
        if let Some(unknown) = row.chars().find(|&c| !".GS@OTW".contains(c.to_ascii_uppercase())) {
            return Err(at_line(line, format!("{unknown:?} is no kind of terrain")));
        } else if row.len() != size.width {
            return Err(at_line(
                line,
                format!("it has {} cells, but the header says {}", row.len(), size.width),
            ));
        }
    }
    let is_wall = |cell: u8| !matches!(cell.to_ascii_uppercase(), b'.' | b'G' | b'S');
    Ok(Mask::from_rows(size, |y, words| Mask::pack(rows[y].1.as_bytes(), words, is_wall)))
}
