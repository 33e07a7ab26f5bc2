//! Painting thick, smooth lines by each pixel's distance from them.
//!
//! A general stroker builds an outline first, which takes seconds for the way through a large maze.

use fearless_simd::{Level, dispatch, f32x16, i32x16, mask32x16, prelude::*};
use rayon::prelude::*;

use super::Lines;
use super::raster::Dot;
use crate::grid::{Grid, Point};

/// Each task paints this many rows.
const BAND: usize = 16;
const LANES: usize = 16;

pub(super) fn paint<T: Dot>(
    pixels: &mut Grid<T>,
    lines: &Lines,
    ink: &T::Ink,
    casing_ink: &T::Ink,
) {
    let size = pixels.size();
    let core = lines.width as f32 / 2.0 + 0.5;
    let reach = core + lines.casing.map_or(0.0, |(_, width)| width as f32);
    let mut bands = vec![Vec::new(); size.height.div_ceil(BAND)];
    for line in &lines.lines {
        for (i, &from) in line.iter().enumerate().take(line.len().max(2) - 1) {
            let segment = Segment::new(from, *line.get(i + 1).unwrap_or(&from));
            let rows = segment.rows(reach);
            bands
                .iter_mut()
                .take(rows.end.div_ceil(BAND))
                .skip(rows.start / BAND)
                .for_each(|band| band.push(segment));
        }
    }
    // A line thinner than a pixel is drawn fainter instead.
    let strength = 255.0 * (lines.opacity * lines.width.min(1.0)) as f32;
    let blocks = size.width.div_ceil(LANES);
    let tasks = pixels.values_mut().par_chunks_mut(BAND * size.width).zip(bands).enumerate();
    let scratch = || Nearest {
        squares: vec![[f32::INFINITY; LANES]; BAND * blocks],
        touched: Vec::new(),
        blocks,
    };
    let brush = Brush::<T> { core, reach, strength, ink, casing_ink };
    let paint_band =
        |nearest: &mut Nearest, (band, (rows, segments)): (usize, (&mut [T], Vec<Segment>))| {
            let top = band * BAND;
            dispatch!(Level::new(), simd => {
                for segment in &segments {
                    nearest.measure(simd, segment, reach, top..top + rows.len() / size.width);
                }
                for block in nearest.touched.drain(..) {
                    let (x, y) = (block % blocks * LANES, block / blocks);
                    let squares = nearest.squares[block];
                    nearest.squares[block] = [f32::INFINITY; LANES];
                    let walls = lines.keep_off.as_ref();
                    let barred = walls.map_or(0, |walls| walls.bits((x, top + y).into()));
                    let dots = &mut rows[y * size.width..][..size.width][x..];
                    brush.paint(simd, dots, squares, barred & 0xffff);
                }
            });
        };
    tasks.filter(|(_, (_, segments))| !segments.is_empty()).for_each_init(scratch, paint_band);
}

struct Brush<'a, T: Dot> {
    /// How far from the line its own ink reaches, and how far its casing's.
    core: f32,
    reach: f32,
    strength: f32,
    ink: &'a T::Ink,
    casing_ink: &'a T::Ink,
}

impl<T: Dot> Brush<'_, T> {
    /// Paints sixteen pixels by their squared distances from the line, but for those that are `barred`.
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, dots: &mut [T], squares: [f32; LANES], barred: u64) {
        let distances = f32x16::load_array(simd, squares).sqrt();
        let distances = mask32x16::from_bitmask(simd, barred)
            .select(f32x16::splat(simd, self.reach), distances);
        let layers = [(self.reach, self.casing_ink), (self.core, self.ink)];
        for &(edge, ink) in &layers[usize::from(self.reach <= self.core)..] {
            let covers = (-distances + edge).clamp(0.0, 1.0) * self.strength;
            let (mut lanes, covers) =
                (covers.simd_gt(0.0).to_bitmask(), covers.to_int::<i32x16<S>>().to_array());
            while let Some(dot) =
                dots.get_mut(lanes.trailing_zeros() as usize).filter(|_| lanes != 0)
            {
                dot.paint(ink, covers[lanes.trailing_zeros() as usize % LANES] as u8);
                lanes &= lanes - 1;
            }
        }
    }
}

/// With pixel centres at whole numbers.
#[derive(Clone, Copy)]
struct Segment {
    x: f32,
    y: f32,
    dx: f32,
    dy: f32,
}

impl Segment {
    fn new(from: Point, to: Point) -> Self {
        Self {
            x: from.x as f32 - 0.5,
            y: from.y as f32 - 0.5,
            dx: (to.x - from.x) as f32,
            dy: (to.y - from.y) as f32,
        }
    }

    #[inline(always)]
    fn rows(&self, reach: f32) -> std::ops::Range<usize> {
        within(self.y + self.dy.min(0.0) - reach, self.y + self.dy.max(0.0) + reach)
    }
}

/// The whole numbers strictly between two others, from 0 up.
#[inline(always)]
fn within(low: f32, high: f32) -> std::ops::Range<usize> {
    (low + 1.0) as u32 as usize..(high + 0.999) as u32 as usize
}

/// Each pixel's least squared distance from a line, for one band in blocks of 16 pixels.
struct Nearest {
    squares: Vec<[f32; LANES]>,
    touched: Vec<usize>,
    blocks: usize,
}

impl Nearest {
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        segment: &Segment,
        reach: f32,
        band: std::ops::Range<usize>,
    ) {
        let Segment { x, y, dx, dy } = *segment;
        let rows = segment.rows(reach);
        let rows = rows.start.max(band.start)..rows.end.min(band.end);
        // Only the part of a long segment that is near this band counts.
        let x_at = |row: f32| x + dx * ((row - y) / dy).clamp(0.0, 1.0);
        let (a, b) = if dy.abs() < 1.0 {
            (x, x + dx)
        } else {
            (x_at(band.start as f32 - reach), x_at(band.end as f32 + reach))
        };
        let columns = within(a.min(b) - reach, a.max(b) + reach);
        let per_square = 1.0 / (dx * dx + dy * dy).max(1e-12);
        for block in columns.start / LANES..columns.end.div_ceil(LANES).min(self.blocks) {
            let across =
                f32x16::from_fn(simd, |lane| lane as f32) + ((block * LANES) as u32 as f32 - x);
            for row in rows.clone() {
                let down = row as u32 as f32 - y;
                let along = ((across * dx + down * dy) * per_square).clamp(0.0, 1.0);
                let (off_x, off_y) = (across - along * dx, along * dy - down);
                let index = (row - band.start) * self.blocks + block;
                let old = &mut self.squares[index];
                if old[0] == f32::INFINITY {
                    self.touched.push(index);
                }
                (off_x * off_x + off_y * off_y)
                    .min(f32x16::load_array_ref(simd, old))
                    .store_array(old);
            }
        }
    }
}
