//! The front as it spreads, and then the path as it is drawn.

use super::canvas::Frame;
use super::raster::index_of;
use super::shading::{SOURCE, UNREACHED, WALL};
use super::{Canvas, Figure, Lines, Raster, backdrop, stroke};
use crate::error::Result;
use crate::grid::{Colour, Grid, Pixel};

/// A larger picture is shrunk to this, to keep the file small enough to post.
const LARGEST: usize = 1100;
const FRONT_FRAMES: u8 = 60;
const PATH_FRAMES: usize = 20;

/// Three pictures, and for each pixel the frames at which it turns from each to the next.
pub(crate) struct Animation {
    pub palette: Vec<Colour>,
    pub bare: Grid<u8>,
    pub flooded: Grid<u8>,
    pub finished: Grid<u8>,
    pub turns: Grid<[u8; 2]>,
    pub frames: u8,
}

impl Canvas<'_> {
    /// `None` if there is no field on a single page to animate.
    pub(crate) fn animation(&self) -> Result<Option<Animation>> {
        self.check()?;
        let Some(field) = self.field.filter(|field| field.shape().depth() == 1) else {
            return Ok(None);
        };
        let (shading, mut frame) = (self.shading(field), self.frame());
        let (low, high) = field.range();
        let per_distance = f64::from(FRONT_FRAMES - 1) / high.max(-low).max(f64::MIN_POSITIVE);
        let mut arrivals =
            field.map(
                |value| if value.is_finite() { 1 + (value.abs() * per_distance) as u8 } else { 0 },
            );
        let mut shades = backdrop::shades(field, &shading);
        let shrink = field.size().longer_side().div_ceil(LARGEST);
        if shrink > 1 {
            frame = Frame { zoom: 1.0 / shrink as f64, size: field.size().shrunk(shrink), ..frame };
            (shades, arrivals) =
                (backdrop::thinned(&shades, shrink), backdrop::thinned(&arrivals, shrink));
            // Thin walls would come out dashed, so where corridors can spare it every wall pixel counts.
            if frame.corridor.is_some_and(|corridor| corridor >= 3 * shrink) {
                field.walls().shrunk(shrink).pixels().for_each(|pixel| shades[pixel] = WALL);
            }
        }
        let zoom = (frame.zoom as usize).max(1);
        let route = self.route(frame, false);
        let no_route = || Lines { lines: Vec::new(), ..route.clone() };
        let mut palette = shading.colours();
        let mut draw = |shades: Grid<u8>, is_flooded: bool, route: Lines| {
            let mut figure = Figure::of(shading.raster(shades).enlarged(zoom));
            if is_flooded {
                self.add_contours(&mut figure, frame);
            }
            self.add_marks(&mut figure, frame, route, true);
            let Raster::Indexed { indices, palette: own } = figure.rasterise(true) else {
                unreachable!("a map has one palette")
            };
            let shared: Vec<u8> =
                own.into_iter().map(|colour| index_of(&mut palette, colour)).collect();
            indices.map(|index| shared[usize::from(index)])
        };
        let bare = draw(
            shades.map(|shade| if shade == WALL || shade == SOURCE { shade } else { UNREACHED }),
            false,
            no_route(),
        );
        let (flooded, finished) =
            (draw(shades.clone(), true, no_route()), draw(shades, true, route.clone()));

        let (mut drawn, parts) =
            (Grid::filled(bare.size(), 0), if self.paths.is_empty() { 0 } else { PATH_FRAMES });
        for part in (0..parts).rev() {
            let lines = route.lines.iter().map(|line| stretch(line, part, parts)).collect();
            let at = FRONT_FRAMES + 1 + part as u8;
            stroke::paint(
                &mut drawn,
                &Lines { lines, width: route.width + 1.0, ..route.clone() },
                at,
                at,
            );
        }
        let turns = Grid::from_fn(bare.size(), |at| {
            let arrival = arrivals.get(Pixel::new(at.x / zoom, at.y / zoom)).unwrap_or(0);
            [arrival, drawn[at].max(arrival)]
        });
        Ok(Some(Animation {
            palette,
            bare,
            flooded,
            finished,
            turns,
            frames: FRONT_FRAMES + 1 + parts as u8,
        }))
    }
}

/// One of `parts` equal stretches of a line.
fn stretch(line: &[crate::grid::Point], part: usize, parts: usize) -> Vec<crate::grid::Point> {
    let each = line.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>() / parts as f64;
    let (from, to) = (each * part as f64, each * (part + 1) as f64);
    let (mut points, mut gone) = (Vec::new(), 0.0);
    for pair in line.windows(2) {
        let length = pair[0].distance(pair[1]);
        if gone + length > from && gone < to {
            points.extend(
                [from, to]
                    .map(|at| pair[0].towards(pair[1], ((at - gone) / length).clamp(0.0, 1.0))),
            );
        }
        gone += length;
    }
    points
}
