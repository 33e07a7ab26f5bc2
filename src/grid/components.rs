//! The connected parts of a mask, found by joining runs of pixels row by row.

use std::ops::Range;

use super::{Bounds, Mask, Pixel, Point, Size};

/// Which pixels count as touching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Connectivity {
    /// Those that share a side, as free pixels must.
    Sides,
    /// Those that share a corner too, as wall pixels may.
    Corners,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    pub id: usize,
    pub area: usize,
    pub bounds: Bounds,
    sum: Point,
}

impl Component {
    pub fn centroid(&self) -> Point {
        self.sum * (1.0 / self.area as f64)
    }

    pub fn extent(&self) -> usize {
        self.bounds.size().longer_side()
    }
}

#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// An earlier run of the same part while joining, and afterwards the part's id.
    link: u32,
}

/// The parts of a mask, numbered in the reading order of their first pixels.
pub(crate) struct Components {
    size: Size,
    runs: Vec<Run>,
    row_starts: Vec<usize>,
    pub parts: Vec<Component>,
}

impl Components {
    pub fn of(mask: &Mask, connectivity: Connectivity) -> Self {
        let slack = u32::from(connectivity == Connectivity::Corners);
        let (mut runs, mut row_starts) = (Vec::<Run>::new(), vec![0]);
        for y in 0..mask.size().height {
            let mut above = row_starts[y.saturating_sub(1)]..runs.len();
            for columns in mask.runs(y) {
                let (start, end, this) = (columns.start as u32, columns.end as u32, runs.len());
                runs.push(Run { start, end, link: this as u32 });
                while !above.is_empty() && runs[above.start].end + slack <= start {
                    above.start += 1;
                }
                for other in above.clone() {
                    if runs[other].start >= end + slack {
                        break;
                    }
                    let (a, b) = (first_run(&mut runs, other), first_run(&mut runs, this));
                    runs[a.max(b)].link = a.min(b) as u32;
                }
            }
            row_starts.push(runs.len());
        }
        let mut components = Self { size: mask.size(), runs, row_starts, parts: Vec::new() };
        components.number_parts();
        components
    }

    fn number_parts(&mut self) {
        for y in 0..self.size.height {
            for index in self.row_starts[y]..self.row_starts[y + 1] {
                let Run { start, end, link } = self.runs[index];
                let bounds = Bounds {
                    min: Pixel::new(start as usize, y),
                    max: Pixel::new(end as usize - 1, y),
                };
                let id = if link as usize == index {
                    self.parts.push(Component {
                        id: self.parts.len(),
                        area: 0,
                        bounds,
                        sum: Point::default(),
                    });
                    self.parts.len() - 1
                } else {
                    self.runs[link as usize].link as usize
                };
                self.runs[index].link = id as u32;
                let part = &mut self.parts[id];
                part.area += (end - start) as usize;
                part.bounds = part.bounds.union(bounds);
                part.sum = part.sum + bounds.centre() * f64::from(end - start);
            }
        }
    }

    /// The runs of one row, each with the id of its part.
    pub fn row(&self, y: usize) -> impl Iterator<Item = (Range<usize>, usize)> {
        let runs = &self.runs[self.row_starts[y]..self.row_starts[y + 1]];
        runs.iter().map(|run| (run.start as usize..run.end as usize, run.link as usize))
    }

    /// The part that holds this pixel.
    pub fn at(&self, pixel: Pixel) -> Option<&Component> {
        let runs = &self.runs[*self.row_starts.get(pixel.y)?..*self.row_starts.get(pixel.y + 1)?];
        let run = runs.get(runs.partition_point(|run| run.end as usize <= pixel.x))?;
        (run.start as usize <= pixel.x).then(|| &self.parts[run.link as usize])
    }

    /// The pixels of the parts that pass `keep`.
    pub fn select(&self, keep: impl Fn(&Component) -> bool) -> Mask {
        let kept: Vec<bool> = self.parts.iter().map(keep).collect();
        Mask::from_rows(self.size, |y, words| {
            self.row(y)
                .filter(|&(_, id)| kept[id])
                .for_each(|(run, _)| Mask::fill_words(words, run));
        })
    }
}

/// The earliest run known to be joined to `run`, shortening the links on the way.
fn first_run(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].link as usize != run {
        runs[run].link = runs[runs[run].link as usize].link;
        run = runs[run].link as usize;
    }
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_join_parts_only_when_asked() {
        let mask = Mask::drawn(&["#.#..", "###..", "...##"]);
        let apart = Components::of(&mask, Connectivity::Sides);
        assert_eq!(apart.parts.iter().map(|part| part.area).collect::<Vec<_>>(), [5, 2]);
        assert_eq!(apart.at(Pixel::new(4, 2)).unwrap().centroid(), Point::new(3.5, 2.0));
        assert!(apart.at(Pixel::new(1, 0)).is_none());
        assert_eq!(apart.select(|part| part.id == 1), Mask::drawn(&[".....", ".....", "...##"]));
        assert_eq!(Components::of(&mask, Connectivity::Corners).parts.len(), 1);
    }
}
