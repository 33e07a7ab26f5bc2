//! Problems whose true fields are known in closed form.

use super::{Study, require_memory_for};
use crate::error::{Error, Result};
use crate::grid::{Grid, Mask, Pixel, Point, Size};
use crate::solve::{Method, Problem};

/// A problem on a square, which is the same shape however many pixels it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Case {
    /// A point in the middle.
    #[default]
    Point,
    /// The signed distance from a circle half as wide as the square.
    Circle,
    /// A point in the middle, with a speed that rises evenly from 1 at the top to 3 at the bottom.
    Gradient,
    /// A point beside a wall, and the shadow behind it.
    Shadow,
}

impl Study {
    /// Measures on a square of this many pixels along a side.
    pub fn of_case(case: Case, side: usize, methods: &[Method]) -> Result<Self> {
        let (size, middle) = (Size::new(side, side)?, Pixel::new(side / 2, side / 2));
        if case != Case::Point && side < 4 {
            return Err(Error::invalid("this case needs a size of 4 or more"));
        }
        require_memory_for(size, methods)?;
        let (open, span) = (Problem::open_ground(size), side as f64);
        match case {
            Case::Point => Self::against(
                &open.source(middle)?,
                &Grid::from_fn(size, |at| at.distance(middle)),
                methods,
            ),
            Case::Circle => {
                let truth = Grid::from_fn(size, |at| at.distance(middle) - span / 4.0);
                Self::measuring(&open, &truth, methods, |method| {
                    open.solve_level_set(truth.view(), None, method)
                })
            }
            Case::Gradient => {
                let rise = 2.0 / span;
                let speed = |at: Pixel| 2.0 + rise * (at.y as f64 - middle.y as f64);
                // Rays are arcs of circles, as in the hyperbolic half-plane.
                let time = |at: Pixel| {
                    2.0 / rise
                        * (0.5 * rise * at.distance(middle) / (speed(middle) * speed(at)).sqrt())
                            .asinh()
                };
                let problem = open.speed(Grid::from_fn(size, speed))?.source(middle)?;
                Self::against(&problem, &Grid::from_fn(size, time), methods)
            }
            Case::Shadow => {
                let (source, columns, rows) = (
                    Pixel::new(side / 5, side / 5),
                    middle.x..middle.x + side.div_ceil(20),
                    0..middle.y,
                );
                let walls =
                    Mask::from_fn(size, |at| columns.contains(&at.x) && rows.contains(&at.y));
                let [near, far] = [columns.start, columns.end]
                    .map(|x| Pixel::new(x, rows.end).centre() - Point::new(0.5, 0.5));
                let truth = Grid::from_fn(size, |at| {
                    round_corners(source.centre(), [near, far], at.centre())
                });
                Self::against(&Problem::new(walls).source(source)?, &truth, methods)
            }
        }
    }
}

/// The length of a thread from a source above and to the left of a wall's two lower corners.
fn round_corners(source: Point, [near, far]: [Point; 2], at: Point) -> f64 {
    let (ray, step) = (near - source, at - source);
    if at.x < near.x || ray.x * step.y >= ray.y * step.x {
        step.length()
    } else if at.y > near.y {
        ray.length() + near.distance(at)
    } else {
        ray.length() + near.distance(far) + far.distance(at)
    }
}
