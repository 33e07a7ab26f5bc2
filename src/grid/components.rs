//! The connected parts of a mask, found by joining runs of pixels row by row.

use std::ops::Range;

use super::{Bounds, Lattice, Mask, Pixel, Point, Size};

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
        let mut components = Self::of_runs(mask);
        for y in 1..mask.size().height {
            components.join_rows(y - 1, y, connectivity);
        }
        components.number_parts();
        components
    }

    /// The parts whose voxels share a corner or more, across pages and seams.
    pub fn on(lattice: &Lattice, mask: &Mask) -> Self {
        let (mut components, last) = (Self::of_runs(mask), mask.size().width - 1);
        for y in 0..mask.size().height {
            for (dy, dz) in [(0, 0), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
                let row =
                    lattice.row_beside(y, 1, dy).and_then(|row| lattice.row_beside(row, 2, dz));
                let Some(row) = row else { continue };
                components.join_rows(row, y, Connectivity::Corners);
                for (left, right) in [(row, y), (y, row)] {
                    if lattice.wraps[0] && mask.get((0, left)) && mask.get((last, right)) {
                        let starts = &components.row_starts;
                        components.join(starts[left], starts[right + 1] - 1);
                    }
                }
            }
        }
        components.number_parts();
        components
    }

    /// With each run a part of its own.
    fn of_runs(mask: &Mask) -> Self {
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        for y in 0..mask.size().height {
            for Range { start, end } in mask.runs(y) {
                runs.push(Run { start: start as u32, end: end as u32, link: runs.len() as u32 });
            }
            row_starts.push(runs.len());
        }
        Self { size: mask.size(), runs, row_starts, parts: Vec::new() }
    }

    fn join_rows(&mut self, first: usize, second: usize, connectivity: Connectivity) {
        let slack = u32::from(connectivity == Connectivity::Corners);
        let mut others = self.row_starts[first]..self.row_starts[first + 1];
        for this in self.row_starts[second]..self.row_starts[second + 1] {
            let Run { start, end, .. } = self.runs[this];
            while !others.is_empty() && self.runs[others.start].end + slack <= start {
                others.start += 1;
            }
            for other in others.clone() {
                if self.runs[other].start >= end + slack {
                    break;
                }
                self.join(other, this);
            }
        }
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (first_run(&mut self.runs, a), first_run(&mut self.runs, b));
        self.runs[a.max(b)].link = a.min(b) as u32;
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

    /// For each part, whether it holds a pixel or is joined to the one that does by some links.
    pub fn reached(&self, start: Pixel, links: &[[Pixel; 2]]) -> Vec<bool> {
        let id = |pixel: Pixel| self.at(pixel).map(|part| part.id);
        let mut links: Vec<_> = links.iter().filter_map(|&[a, b]| Some([id(a)?, id(b)?])).collect();
        let (mut reached, mut fresh) = (vec![false; self.parts.len()], Vec::from_iter(id(start)));
        while let Some(part) = fresh.pop() {
            reached[part] = true;
            fresh.extend(
                links.extract_if(.., |link| link.contains(&part)).map(|[a, b]| a + b - part),
            );
        }
        reached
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
