//! A grid so small that each cell can hold its value, and the heap's steps over it.

use std::collections::BTreeMap;

use super::frame::Frame;
use super::text::Align;
use super::ticks::briefly;
use super::{Canvas, Figure, Lines, Raster, theme};
use crate::error::{Error, Result};
use crate::grid::{Bounds, Colour, Grid, Pixel, Point, Size};
use crate::solve::{Field, Step};

/// The longest side that can be drawn so.
const MOST: usize = 48;
/// In pixels.
const LEAST_SIDE: usize = 40;
const MOST_SIDE: usize = 96;

const TRIAL: Colour = Colour::hex(0xffd98a);
const RULE: Colour = Colour::hex(0xffffff);

pub(super) fn is_tiny(size: Size) -> bool {
    size.longer_side() <= Field::TINY
}

pub(super) fn require_room(size: Size) -> Result<()> {
    if size.longer_side() > MOST {
        return Err(Error::invalid(format!(
            "values fit in the cells of a grid up to {MOST} on a side, and this is {size}"
        )));
    }
    Ok(())
}

/// The side of a cell in the figure.
pub(super) fn side(size: Size, width: Option<usize>) -> usize {
    width.map_or((900 / size.longer_side()).clamp(LEAST_SIDE, MOST_SIDE), |width| {
        (width / size.width).max(1)
    })
}

impl Figure {
    /// Rules the lines between the cells of a frame whose top left is at `corner`.
    pub(super) fn rule_cells(&mut self, corner: Point, frame: Frame) {
        let (cells, far) =
            (frame.window.size(), Pixel::new(frame.size.width, frame.size.height).centre());
        let line = |from: Point, step: Point| vec![corner + from, corner + from + step];
        let upright = (1..cells.width)
            .map(|x| line(Point::new(x as f64 * frame.zoom, 0.0), Point::new(0.0, far.y)));
        let level = (1..cells.height)
            .map(|y| line(Point::new(0.0, y as f64 * frame.zoom), Point::new(far.x, 0.0)));
        self.stroke(Lines {
            opacity: 0.7,
            ..Lines::new("cells", upright.chain(level).collect(), 2.0, RULE)
        });
    }

    /// Writes a finite value in the middle of a cell of this side and colour.
    pub(super) fn write_value(&mut self, value: f64, at: Point, side: f64, ground: Colour) {
        if value.is_finite() {
            let (words, ink) =
                (briefly(value), if ground.luma() < 125 { Colour::WHITE } else { theme::WALL });
            let size = side * (1.4 / words.chars().count() as f64).min(0.3);
            self.text_in(ink, &words, at, size, Align::Centre);
        }
    }
}

impl Canvas<'_> {
    pub(super) fn add_cells(&self, figure: &mut Figure, field: &Field, frame: Frame, route: Lines) {
        figure.rule_cells(Point::default(), frame);
        figure.stroke(Lines {
            width: 0.05 * frame.zoom,
            casing: None,
            colour: self.path_colour.unwrap_or(theme::ROUTE_ON_PICTURE),
            ..route
        });
        let shading = self.shading(field);
        let paint = shading.painter(self.unreached);
        for pixel in frame.window.pixels() {
            let is_ink = field.shapes().is_some_and(|shapes| shapes.get(pixel));
            let ground = if is_ink { self.ink } else { paint(field.get(pixel)) };
            figure.write_value(
                field.get(pixel),
                frame.place(pixel.centre()),
                frame.zoom,
                ground.on_white(),
            );
        }
    }

    /// The march after some steps, with the heap beside it.
    pub(super) fn after_steps(&self, field: &Field, steps: &[Step]) -> Figure {
        let (size, shading) = (field.size(), self.shading(field));
        let frame = Frame::enlarged(Bounds::whole(size), side(size, self.width), None);
        let paint = shading.painter(self.unreached);
        let mut colours = Grid::from_fn(size, |at| {
            if field.walls().get(at) { self.wall } else { self.unreached }.on_white()
        });
        let mut trials: BTreeMap<_, _> =
            field.sources().pixels().map(|at| (size.index(at), field.unsigned(at))).collect();
        for step in steps {
            trials.remove(&size.index(step.settled));
            colours[step.settled] = paint(field.get(step.settled)).on_white();
            for &(pixel, time) in &step.trials {
                trials
                    .entry(size.index(pixel))
                    .and_modify(|old| *old = old.min(time))
                    .or_insert(time);
            }
        }
        let mut heap: Vec<_> =
            trials.into_iter().map(|(index, time)| (size.pixel(index), time)).collect();
        heap.sort_by(|a, b| a.1.total_cmp(&b.1));
        heap.iter().for_each(|&(pixel, _)| colours[pixel] = TRIAL);

        let mut figure = Figure::of(Raster::Colours(colours.clone()).enlarged(frame.zoom as usize));
        figure.rule_cells(Point::default(), frame);
        let settled = steps.iter().map(|step| (step.settled, field.get(step.settled)));
        for (pixel, value) in settled.chain(heap.iter().copied()) {
            figure.write_value(value, frame.place(pixel.centre()), frame.zoom, colours[pixel]);
        }
        if let Some(last) = steps.last().filter(|_| !heap.is_empty()) {
            figure.circle(
                frame.place(last.settled.centre()),
                0.46 * frame.zoom,
                0.05 * frame.zoom,
                theme::END,
            );
        }
        figure.place(heap_list(&heap, frame.size.height), Pixel::new(frame.size.width, 0));
        figure.size.height += 12;
        let settled = shading.palette.at(0.3).on_white();
        figure.add_swatches(&[
            ("settled", settled),
            ("trial", TRIAL),
            ("far", self.unreached.on_white()),
        ]);
        figure
    }
}

/// As many of the trial cells as fit in this height, least first.
fn heap_list(heap: &[(Pixel, f64)], height: usize) -> Figure {
    const EM: f64 = 17.0;
    let mut list = Figure::blank(11 * EM as usize, height);
    let line = |row: usize| (1.2 + 1.5 * row as f64) * EM;
    list.text(&format!("heap of {}", heap.len()), Point::new(1.3 * EM, line(0)), EM, Align::Left);
    for (row, (pixel, time)) in
        (1..).zip(heap).take_while(|&(row, _)| line(row) + EM < height as f64)
    {
        list.square(Point::new(1.3 * EM, line(row) - 0.4 * EM), 0.8 * EM, TRIAL);
        list.text(&briefly(*time), Point::new(2.7 * EM, line(row)), EM, Align::Left);
        list.text(&pixel.to_string(), Point::new(10.0 * EM, line(row)), 0.85 * EM, Align::Right);
    }
    list
}
