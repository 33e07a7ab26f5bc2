//! A network and a route on it, on the plane or on a globe turned towards the route.

use super::shading::Shading;
use super::text::Align;
use super::{Figure, Lines, Palette, theme};
use crate::error::{Error, Result};
use crate::graph::Route;
use crate::grid::{Colour, Point, Size};
use crate::network::{Direction, Network, Positions, great_circle};

const SIDE: usize = 1100;
const MARGIN: f64 = 60.0;
const EDGE: Colour = Colour::hex(0x6b7594);
const SEA: Colour = Colour::hex(0xeef3fb);
const GRATICULE: Colour = Colour::hex(0xc3cee3);
/// Nodes are named in a network, or on a route, of up to this many.
const MOST_NAMED: usize = 40;
/// Past this many pixels of edge the picture is solid, so only a sample of the edges is drawn.
const MOST_INK: f64 = 2e7;

/// How nodes and the ways between them land on the picture.
enum Projection<'a> {
    Flat { places: Vec<Point> },
    Globe { directions: &'a [Direction], axes: [Direction; 3] },
}

impl Network {
    /// Draws the network and a route. With `distances`, one for each node, nodes are coloured by them.
    /// Fails if the nodes have no positions.
    pub fn figure(&self, route: Option<&Route>, distances: Option<&[f64]>) -> Result<Figure> {
        let positions = self.positions().ok_or_else(|| {
            Error::invalid("a network can be drawn only if its nodes have positions")
        })?;
        let stops = route.map_or(&[][..], Route::nodes);
        stops.iter().try_for_each(|&node| self.require(node).map(drop))?;
        let (projection, size) = Projection::fitting(positions, stops);
        let mut figure = Figure::blank(size.width, size.height);
        projection.draw_globe(&mut figure);

        let ink: f64 = self
            .edges()
            .map(|(from, to, _)| projection.node(from).0.distance(projection.node(to).0))
            .sum();
        let drawn = self
            .edges()
            .step_by((ink / MOST_INK) as usize + 1)
            .flat_map(|(from, to, _)| projection.way(from, to, true));
        let width = (0.09 * size.area() as f64 / ink.max(1.0)).clamp(0.3, 2.0);
        figure.stroke(Lines { opacity: 0.75, ..Lines::new("edges", drawn.collect(), width, EDGE) });

        let dot =
            (0.22 * (size.area() as f64 / self.node_count().max(1) as f64).sqrt()).clamp(1.5, 16.0);
        let farthest = distances
            .into_iter()
            .flatten()
            .copied()
            .filter(|distance| distance.is_finite())
            .fold(0.0, f64::max);
        let shading = Shading::linear(Palette::default(), (0.0, farthest));
        // There are few shades, since each one is a pass over the picture.
        const SHADES: usize = 30;
        let index = shading.indexer(SHADES);
        let shades =
            (0..SHADES).map(|shade| shading.palette.at(shade as f64 / (SHADES - 1) as f64));
        let colours: Vec<_> = shades.map(|paint| paint.colour).chain([EDGE]).collect();
        let mut dots = vec![Vec::new(); colours.len()];
        for (node, (at, _)) in (0..self.node_count())
            .map(|node| (node, projection.node(node)))
            .filter(|(_, (_, is_in_view))| *is_in_view)
        {
            let shade = index(
                distances
                    .and_then(|distances| distances.get(node).copied())
                    .unwrap_or(f64::INFINITY),
            );
            dots[usize::from(shade)].push(vec![at, at]);
        }
        for (lines, colour) in dots.into_iter().zip(colours).filter(|(lines, _)| !lines.is_empty())
        {
            figure.stroke(Lines::new("nodes", lines, dot, colour));
        }

        let legs = |in_view| {
            stops.windows(2).flat_map(|leg| projection.way(leg[0], leg[1], in_view)).collect()
        };
        figure.stroke(Lines {
            opacity: 0.35,
            ..Lines::new("route behind", legs(false), 2.5, theme::ROUTE_ON_PICTURE)
        });
        figure.stroke(Lines {
            casing: Some((theme::PAPER, 1.2)),
            ..Lines::new("route", legs(true), 4.5, theme::ROUTE_ON_PICTURE)
        });
        for (i, &stop) in stops.iter().enumerate() {
            match i {
                0 => figure.pin(projection.node(stop).0, 11.0, theme::START),
                _ if i + 1 == stops.len() => figure.pin(projection.node(stop).0, 11.0, theme::END),
                _ if stops.len() <= MOST_NAMED => {
                    figure.pin(projection.node(stop).0, 6.5, theme::WALL)
                }
                _ => {}
            }
        }
        self.name_nodes(&mut figure, &projection, stops);
        if distances.is_some() {
            figure.add_legend(
                &shading,
                if self.is_in_km() {
                    "distance from the start (km)"
                } else {
                    "distance from the start"
                },
            );
        }
        Ok(figure)
    }

    fn name_nodes(&self, figure: &mut Figure, projection: &Projection, stops: &[usize]) {
        let few = (0..self.node_count())
            .filter(|&node| self.node_count() <= MOST_NAMED && projection.node(node).1);
        let on_route = stops.iter().copied().filter(|_| stops.len() <= MOST_NAMED);
        let mut named: Vec<Point> = Vec::new();
        for node in
            stops.first().into_iter().chain(stops.last()).copied().chain(on_route).chain(few)
        {
            let at = projection.node(node).0 - Point::new(0.0, 24.0);
            if named
                .iter()
                .all(|other| (other.x - at.x).abs() > 50.0 || (other.y - at.y).abs() > 20.0)
            {
                named.push(at);
                figure.label(
                    &self.name(node).chars().take(32).collect::<String>(),
                    at,
                    17.0,
                    Align::Centre,
                );
            }
        }
    }
}

impl<'a> Projection<'a> {
    const RADIUS: f64 = SIDE as f64 / 2.0 - 0.7 * MARGIN;
    const CENTRE: Point = Point::new(SIDE as f64 / 2.0, SIDE as f64 / 2.0);

    fn fitting(positions: &'a Positions, stops: &[usize]) -> (Self, Size) {
        if let Some(directions) = positions.directions() {
            let along: Vec<_> = stops
                .windows(2)
                .flat_map(|leg| great_circle(directions[leg[0]], directions[leg[1]], 1.0))
                .collect();
            let shown = if along.is_empty() { directions } else { &along };
            let front = Direction::of(
                [0, 1, 2].map(|i| shown.iter().map(|direction| direction.0[i]).sum()),
            );
            let east = Direction::of(Direction([0.0, 0.0, 1.0]).cross(front));
            return (
                Self::Globe { directions, axes: [east, Direction::of(east.cross(front)), front] },
                Size { width: SIDE, height: SIDE },
            );
        }
        // North is up, as on a map.
        let places: Vec<_> = (0..positions.len())
            .map(|node| Point::new(positions.of(node)[0], -positions.of(node)[1]))
            .collect();
        let extreme = |pick: fn(f64, f64) -> f64| {
            places
                .iter()
                .copied()
                .reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
                .unwrap_or_default()
        };
        let (low, span) = (extreme(f64::min), extreme(f64::max) - extreme(f64::min));
        let zoom = (SIDE as f64 - 2.0 * MARGIN) / span.x.max(span.y).max(1e-100);
        let size = Size {
            width: (span.x * zoom + 2.0 * MARGIN).max(400.0) as usize,
            height: (span.y * zoom + 2.0 * MARGIN) as usize,
        };
        let offset = Point::new((size.width as f64 - span.x * zoom) / 2.0, MARGIN);
        (
            Self::Flat {
                places: places.iter().map(|&place| (place - low) * zoom + offset).collect(),
            },
            size,
        )
    }

    /// Where a node lands, and whether it is on the near side.
    fn node(&self, node: usize) -> (Point, bool) {
        match self {
            Self::Flat { places } => (places[node], true),
            Self::Globe { directions, axes } => on_globe(directions[node], axes),
        }
    }

    /// The stretches of the way between two nodes that are in view, or those that are not.
    fn way(&self, from: usize, to: usize, in_view: bool) -> Vec<Vec<Point>> {
        match self {
            Self::Flat { places } => {
                in_view.then(|| vec![places[from], places[to]]).into_iter().collect()
            }
            Self::Globe { directions, axes } => {
                stretches(great_circle(directions[from], directions[to], 1.5), axes, in_view)
            }
        }
    }

    fn draw_globe(&self, figure: &mut Figure) {
        let Self::Globe { axes, .. } = self else { return };
        let degrees = |limit: i32, step: usize| (-limit..=limit).step_by(step).map(f64::from);
        let meridians = degrees(180, 15).flat_map(|east| {
            stretches(degrees(90, 1).map(|north| Direction::new(north, east)), axes, true)
        });
        let parallels = degrees(75, 15).flat_map(|north| {
            stretches(degrees(180, 1).map(|east| Direction::new(north, east)), axes, true)
        });
        figure.disc(Self::CENTRE, Self::RADIUS, SEA);
        figure.stroke(Lines::new(
            "graticule",
            meridians.chain(parallels).collect(),
            1.0,
            GRATICULE,
        ));
        figure.circle(Self::CENTRE, Self::RADIUS, 1.5, EDGE);
    }
}

fn on_globe(direction: Direction, [right, down, front]: &[Direction; 3]) -> (Point, bool) {
    let offset = Point::new(direction.dot(*right), direction.dot(*down));
    (Projection::CENTRE + offset * Projection::RADIUS, direction.dot(*front) >= 0.0)
}

fn stretches(
    curve: impl Iterator<Item = Direction>,
    axes: &[Direction; 3],
    in_view: bool,
) -> Vec<Vec<Point>> {
    let points: Vec<_> = curve.map(|direction| on_globe(direction, axes)).collect();
    let kept = points.split(|&(_, is_near)| is_near != in_view).filter(|stretch| stretch.len() > 1);
    kept.map(|stretch| stretch.iter().map(|&(at, _)| at).collect()).collect()
}
