//! Terrain in three dimensions, with a depth buffer so that hills hide what is behind them.

use super::light::lit;
use super::relief::Relief;
use super::text::Align;
use super::{Figure, Lines, Palette, Raster, theme};
use crate::error::{Error, Result, positive};
use crate::grid::{Colour, Grid, Pixel, Point, Size, simplify};
use crate::terrain::{Walk, Walks};

const WIDTH: usize = 1200;
const TALLEST: usize = 1000;
const MARGIN: f64 = 30.0;
/// The surface is drawn this many times too large and then averaged, to soften its edges.
const OVERSAMPLING: usize = 2;
/// A finer grid is thinned to this many cells along its longer side.
const MOST_CELLS: usize = 900;
const SIDE_WALL: Colour = Colour::hex(0x8f8a99);

/// Where a terrain is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    bearing: f64,
    elevation: f64,
    exaggeration: Option<f64>,
}

impl Default for Viewpoint {
    /// From a little west of south, 35° up.
    fn default() -> Self {
        Self { bearing: 205.0, elevation: 35.0, exaggeration: None }
    }
}

impl Viewpoint {
    /// From this compass bearing, and from 1 to 90 degrees above the horizon. The grid's top is north.
    pub fn new(bearing: f64, elevation: f64) -> Result<Self> {
        if !(bearing.is_finite() && (1.0..=90.0).contains(&elevation)) {
            return Err(Error::invalid(
                "a viewpoint is a compass bearing, and 1 to 90 degrees above the horizon",
            ));
        }
        Ok(Self { bearing, elevation, exaggeration: None })
    }

    /// Multiplies the heights. By default gentle country is stretched until its shape shows.
    pub fn exaggerated(self, factor: f64) -> Result<Self> {
        Ok(Self { exaggeration: Some(positive("the exaggeration", factor)?.min(1e6)), ..self })
    }
}

/// A point on the screen, and how near it is to the viewer.
#[derive(Clone, Copy)]
struct Projected {
    at: Point,
    nearness: f64,
}

/// A parallel projection of cells and heights.
struct Camera {
    /// What one column, one row and one unit of height each add to x, y and nearness.
    axes: [[f64; 3]; 3],
    offset: Point,
}

impl Camera {
    fn see(&self, cell: Point, height: f64) -> Projected {
        let [x, y, nearness] = [0, 1, 2].map(|i| {
            self.axes[0][i] * cell.x + self.axes[1][i] * cell.y + self.axes[2][i] * height
        });
        Projected { at: Point::new(x, y) + self.offset, nearness }
    }
}

struct Screen {
    colours: Grid<Colour>,
    nearness: Grid<f32>,
}

impl Walks<'_> {
    /// The surface seen from an angle, with a walk on it that is hidden where a hill stands in front.
    pub fn view(&self, walk: Option<&Walk>, palette: &Palette, viewpoint: Viewpoint) -> Figure {
        Relief { terrain: &self.terrain, field: self.field() }.view(walk, palette, viewpoint)
    }
}

impl Relief<'_> {
    pub fn view(&self, walk: Option<&Walk>, palette: &Palette, viewpoint: Viewpoint) -> Figure {
        let (terrain, cell) = (self.terrain, self.terrain.metric().cell);
        let stretch = viewpoint.exaggeration.unwrap_or_else(|| self.emphasis().round());
        let step = terrain.size().longer_side().div_ceil(MOST_CELLS);
        let mesh = terrain.size().shrunk(step);
        let node = |at: Pixel| Pixel::new(at.x * step, at.y * step);
        let nodes = || mesh.pixels().map(node).filter(|&at| !terrain.height(at).is_nan());
        let breadth =
            cell.measure(Point::new(terrain.size().width as f64, terrain.size().height as f64));
        let floor = nodes().map(|at| terrain.height(at)).fold(f64::MAX, f64::min)
            - 0.015 * breadth / stretch;

        let ((east, north), (up, level)) =
            (viewpoint.bearing.to_radians().sin_cos(), viewpoint.elevation.to_radians().sin_cos());
        let axes = [
            [-north, east * up, east * level].map(|part| part * cell.dx),
            [-east, -north * up, -north * level].map(|part| part * cell.dy),
            [0.0, -level, up].map(|part| part * stretch),
        ];
        let unscaled = Camera { axes, offset: Point::default() };
        let corners = nodes().flat_map(|at| {
            [terrain.height(at), floor].map(|height| unscaled.see(at.centre(), height).at)
        });
        let widen = |(low, high): (Point, Point), at: Point| {
            (
                Point::new(low.x.min(at.x), low.y.min(at.y)),
                Point::new(high.x.max(at.x), high.y.max(at.y)),
            )
        };
        let (low, high) =
            corners.fold((Point::new(f64::MAX, f64::MAX), Point::new(f64::MIN, f64::MIN)), widen);
        let span =
            Point::new((high.x - low.x).max(1e-3 * breadth), (high.y - low.y).max(1e-3 * breadth));
        let zoom =
            ((WIDTH as f64 - 2.0 * MARGIN) / span.x).min((TALLEST as f64 - 2.0 * MARGIN) / span.y);
        let size = Size { width: WIDTH, height: (span.y * zoom + 2.0 * MARGIN) as usize };
        let offset = Point::new((WIDTH as f64 - span.x * zoom) / 2.0, MARGIN) - low * zoom;
        let camera = Camera { axes: axes.map(|axis| axis.map(|part| part * zoom)), offset };

        let tints = self.tints(palette);
        let mut screen = Screen::new(size.enlarged(OVERSAMPLING));
        let has_square = |at: Pixel| {
            [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|&to| {
                mesh.contains(at.step(to)) && !terrain.height(node(at.step(to))).is_nan()
            })
        };
        for square in mesh.pixels().filter(|&at| has_square(at)) {
            let cells = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|to| node(square.step(to)));
            let [a, b, c, d] = cells.map(|at| terrain.height(at));
            let slope = Point::new((b - a + c - d) / cell.dx, (d - a + c - b) / cell.dy)
                * (0.5 * stretch / step as f64);
            let top = cells
                .map(|at| (camera.see(at.centre(), terrain.height(at)), lit(tints[at], slope)));
            screen.quad(top);
            for (side, beyond) in [(0, -1), (1, 0), (0, 1), (-1, 0)]
                .into_iter()
                .enumerate()
                .filter(|&(_, beyond)| !has_square(square.step(beyond)))
            {
                let colour = lit(SIDE_WALL, Point::new(-beyond.0 as f64, -beyond.1 as f64));
                let ends = [side, (side + 1) % 4];
                let feet = ends.map(|end| camera.see(cells[end].centre(), floor));
                screen.quad(
                    [top[ends[0]].0, top[ends[1]].0, feet[1], feet[0]].map(|seen| (seen, colour)),
                );
            }
        }

        let mut figure = Figure::of(Raster::Colours(screen.averaged(size)));
        if let Some(walk) = walk {
            // A point on the surface must not be hidden by the very squares that it lies between.
            let slack = 3.0 * step as f64 * cell.longer_side() * zoom + 2.0 / up;
            let points: Vec<_> = walk
                .path()
                .points()
                .iter()
                .zip(walk.profile())
                .map(|(&at, &(_, height))| camera.see(at, height))
                .collect();
            let stretches = walk
                .path()
                .pieces()
                .flat_map(|piece| screen.visible_stretches(&points[piece], slack));
            let route = Lines::new("route", stretches.collect(), 4.5, theme::ROUTE);
            figure.stroke(Lines { casing: Some((theme::WALL, 0.9)), ..route });
            for (end, colour) in [(points[0], theme::START), (points[points.len() - 1], theme::END)]
            {
                if screen.shows(end, slack) {
                    figure.pin(end.at, 9.0, colour);
                }
            }
        }
        if stretch != 1.0 {
            figure.text(
                &format!("heights × {stretch}"),
                Point::new(WIDTH as f64 - 14.0, size.height as f64 - 16.0),
                15.0,
                Align::Right,
            );
        }
        figure
    }
}

impl Screen {
    fn new(size: Size) -> Self {
        Self { colours: Grid::filled(size, theme::PAPER), nearness: Grid::filled(size, f32::MIN) }
    }

    fn quad(&mut self, [a, b, c, d]: [(Projected, Colour); 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }

    fn triangle(&mut self, corners: [(Projected, Colour); 3]) {
        let [a, b, c] =
            corners.map(|(seen, _)| seen.at * OVERSAMPLING as f64 - Point::new(0.5, 0.5));
        let cross = |from: Point, to: Point, at: Point| {
            (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x)
        };
        let (per_area, size) = (1.0 / cross(a, b, c), self.colours.size());
        let span = |[a, b, c]: [f64; 3], side: usize| {
            (a.min(b).min(c) + 0.999_999) as usize..side.min((a.max(b).max(c) + 1.0) as usize)
        };
        for y in span([a.y, b.y, c.y], size.height) {
            for pixel in span([a.x, b.x, c.x], size.width).map(|x| Pixel { x, y }) {
                let weights = [(b, c), (c, a), (a, b)]
                    .map(|(from, to)| cross(from, to, pixel.centre()) * per_area);
                let blend = |of: &dyn Fn(&(Projected, Colour)) -> f64| {
                    (0..3).map(|i| weights[i] * of(&corners[i])).sum::<f64>()
                };
                if weights.iter().all(|&weight| weight >= -1e-6)
                    && blend(&|corner| corner.0.nearness) as f32 > self.nearness[pixel]
                {
                    self.nearness[pixel] = blend(&|corner| corner.0.nearness) as f32;
                    self.colours[pixel] = Colour(
                        [0, 1, 2].map(|i| (blend(&|corner| corner.1.0[i].into()) + 0.5) as u8),
                    );
                }
            }
        }
    }

    fn averaged(&self, size: Size) -> Grid<Colour> {
        Grid::from_fn(size, |at| {
            let block = Size { width: OVERSAMPLING, height: OVERSAMPLING };
            let samples = || {
                block.pixels().map(|within| {
                    self.colours[(at.x * OVERSAMPLING + within.x, at.y * OVERSAMPLING + within.y)]
                })
            };
            Colour([0, 1, 2].map(|i| {
                (samples().map(|colour| usize::from(colour.0[i])).sum::<usize>() / block.area())
                    as u8
            }))
        })
    }

    fn shows(&self, seen: Projected, slack: f64) -> bool {
        self.nearness
            .get((seen.at * OVERSAMPLING as f64).pixel())
            .is_none_or(|front| seen.nearness + slack >= f64::from(front))
    }

    fn visible_stretches(&self, points: &[Projected], slack: f64) -> Vec<Vec<Point>> {
        let between = |pair: &[Projected]| {
            let (a, b, count) = (pair[0], pair[1], pair[0].at.distance(pair[1].at) as u32 + 1);
            let shares = (0..count).map(move |i| f64::from(i) / f64::from(count));
            shares.map(move |share| Projected {
                at: a.at.towards(b.at, share),
                nearness: a.nearness + (b.nearness - a.nearness) * share,
            })
        };
        let fine: Vec<_> =
            points.windows(2).flat_map(between).chain(points.last().copied()).collect();
        let stretches =
            fine.split(|&seen| !self.shows(seen, slack)).filter(|stretch| stretch.len() > 1);
        stretches
            .map(|stretch| simplify(&stretch.iter().map(|seen| seen.at).collect::<Vec<_>>(), 0.1))
            .collect()
    }
}
