//! A volume as three slices through one voxel, with its paths as they are seen along each axis.

use super::draw::Moment;
use super::frame::Frame;
use super::text::Align;
use super::{Canvas, Figure, Lines, Style, theme};
use crate::grid::{Bounds, Cell, Path, Picture, Pixel, Point, Size};
use crate::solve::Field;

/// The slices are enlarged until together they are about this wide.
const COMFORTABLE: usize = 1400;
const MARGIN: usize = 24;
const CAPTION: f64 = 18.0;

impl Canvas<'_> {
    pub(super) fn slices(&self, field: &Field) -> Figure {
        let (shape, focus) = (field.shape(), self.focus(field));
        let [width, height, depth] = shape.sides();
        let zoom =
            (COMFORTABLE / (2 * width + height)).min(COMFORTABLE / 2 / height.max(depth)).max(1);
        let mut figure = Figure::blank(0, 0);
        for (axis, across, down) in [(2, 0, 1), (1, 0, 2), (0, 1, 2)] {
            let slice = field.slice(axis, focus[axis]);
            let frame = Frame::enlarged(Bounds::whole(slice.size()), zoom, None);
            let blank = Picture::from_ink(slice.walls().clone());
            let mut canvas = self.clone().interval(self.step(field));
            (canvas.picture, canvas.field, canvas.style) = (&blank, Some(&slice), Some(Style::Map));
            (canvas.unknown, canvas.too_narrow) = (None, None);
            (canvas.paths, canvas.notices, canvas.legend) = (Vec::new(), Vec::new(), None);

            let corner = Pixel::new(figure.size.width + MARGIN, MARGIN + 2 * CAPTION as usize);
            figure.place(canvas.draw(frame, Moment::Finished(0.0)), corner);
            let place =
                |at: [f64; 3]| corner.centre() + frame.place(Point::new(at[across], at[down]));
            self.paths.iter().for_each(|path| add_path(&mut figure, path, place));
            let [level, across, down] = [axis, across, down].map(|axis| ["x", "y", "z"][axis]);
            let caption = format!("{level} = {}  ({across} across, {down} down)", focus[axis]);
            let at = Point::new(corner.x as f64, MARGIN as f64 + 0.6 * CAPTION);
            figure.text(&caption, at, CAPTION, Align::Left);
            figure.size.width = figure.size.width.max(corner.x + 15 * CAPTION as usize);
        }
        figure.size =
            Size { width: figure.size.width + MARGIN, height: figure.size.height + MARGIN };
        if let Some(caption) = &self.legend {
            figure.add_legend(&self.shading(field), caption);
        }
        figure
    }

    /// Half-way along the first path, or else the first source, or else the middle.
    fn focus(&self, field: &Field) -> [usize; 3] {
        let shape = field.shape();
        let source = field.seeds().first().map(|seed| shape.voxel(seed.pixel));
        let Some(path) = self.paths.first() else {
            return source.unwrap_or(shape.sides().map(|side| side / 2));
        };
        let legs: Vec<_> =
            (1..path.points().len()).map(|i| [point(path, i - 1), point(path, i)]).collect();
        let length =
            |[a, b]: &[[f64; 3]; 2]| Cell::UNIT.span(std::array::from_fn(|axis| b[axis] - a[axis]));
        let (mut left, mut middle) = (legs.iter().map(length).sum::<f64>() / 2.0, point(path, 0));
        for leg @ [a, b] in &legs {
            if left > 0.0 {
                middle = std::array::from_fn(|axis| {
                    a[axis] + (b[axis] - a[axis]) * (left / length(leg)).min(1.0)
                });
            }
            left -= length(leg);
        }
        std::array::from_fn(|axis| (middle[axis].round() as usize).min(shape.sides()[axis] - 1))
    }
}

fn point(path: &Path, i: usize) -> [f64; 3] {
    [path.points()[i].x, path.points()[i].y, path.depths().get(i).copied().unwrap_or(0.0)]
}

fn add_path(figure: &mut Figure, path: &Path, place: impl Fn([f64; 3]) -> Point) {
    let lines = path.pieces().map(|piece| piece.map(|i| place(point(path, i))).collect()).collect();
    figure.stroke(Lines {
        casing: Some((theme::WALL, 1.0)),
        ..Lines::new("route", lines, 5.0, theme::ROUTE)
    });
    figure.pin(place(point(path, 0)), 9.0, theme::START);
    figure.pin(place(point(path, path.points().len() - 1)), 9.0, theme::END);
}
