//! A maze's corridors as a graph: junctions, and the runs between them.
//!
//! The free ground is first drawn as lines one pixel wide: by its [`cells`] if it is a rectangular
//! maze, and otherwise by its [`skeleton`]. The [`graph`] is read off either. A way through that
//! gives the centred line, which is [`ruled`] to suit the maze, and the maze's [`Difficulty`].

mod cells;
mod difficulty;
mod graph;
mod rings;
mod ruled;
mod skeleton;
mod upright;

pub use self::difficulty::Difficulty;
use self::graph::{Graph, Way};
use crate::grid::{Components, Connectivity, Grid, Mask, Pixel, Point};
use crate::solve::Problem;

/// Corridors as lines whose pixels join by their sides.
struct Sketch {
    lines: Mask,
    /// Where each column and each row of it lies in the picture.
    columns: Vec<f64>,
    rows: Vec<f64>,
    /// The pixel of `lines` that each given point is joined to.
    anchors: Vec<Pixel>,
    /// For a skeleton, the distance to the nearest wall, in the picture's pixels.
    room: Option<Grid<f32>>,
    /// From the middle of one cell to the next.
    pitch: f64,
}

impl Sketch {
    fn place(&self, at: Pixel) -> Point {
        Point::new(self.columns[at.x], self.rows[at.y])
    }
}

/// The part of a problem's ground that can be reached from a start, and the way from there to an end.
pub(crate) struct Corridors {
    /// The picture's pixel at the top left of all that follows.
    corner: Pixel,
    free: Mask,
    width: f64,
    sketch: Sketch,
    graph: Graph,
    way: Way,
}

impl Corridors {
    /// `None` if there is no way, or no wall.
    pub fn of(problem: &Problem, ends: [Pixel; 2]) -> Option<Self> {
        if problem.shape().depth() > 1 {
            return None;
        }
        let parts = Components::of(problem.free(), Connectivity::Sides);
        let reached = parts.reached(ends[0], problem.tunnels());
        let free = parts.select(|part| reached[part.id]);
        let bounds = free.bounds()?.widened(1, free.size());
        let (corner, free) = (bounds.min, free.window(bounds.min, bounds.size()));
        let local = |at: &Pixel| at.step((-(corner.x as isize), -(corner.y as isize)));
        let tunnels = problem
            .tunnels()
            .iter()
            .filter(|mouths| mouths.iter().all(|mouth| free.get(local(mouth))));
        let points: Vec<_> = ends.iter().chain(tunnels.flatten()).map(local).collect();
        let width = free.padded(1).inverted().corridor_width()? as f64;

        let with = |sketch: Sketch| {
            let graph = Graph::of(&sketch, &points, width);
            Some((graph.way()?, graph, sketch))
        };
        // A skeleton is worked at a coarser scale, unless that closes some narrow place.
        let coarse = (width / 9.0) as usize;
        let (way, graph, sketch) = (cells::sketch(&free, width, &points).and_then(with))
            .or_else(|| skeleton::sketch(&free, width, &points, coarse.max(1)).and_then(with))
            .or_else(|| {
                skeleton::sketch(&free, width, &points, 1).filter(|_| coarse > 1).and_then(with)
            })?;
        let width = if sketch.room.is_none() { width.min(sketch.pitch) } else { width };
        Some(Self { corner, free, width, sketch, graph, way })
    }

    /// Whether the maze is one of rectangular cells.
    pub fn is_rectangular(&self) -> bool {
        self.sketch.room.is_none()
    }
}
