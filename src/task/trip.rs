//! From a map and the places that were given to the ground and the ends of a route.

use super::ground::Ground;
use super::place::{Coordinate, Moved, Place};
use crate::classify::{Ink, InkRule};
use crate::error::{Doubt, Error, Result};
use crate::grid::{Picture, Pixel};
use crate::maze::{End, Hints, Near, Outside, Sighting};
use crate::read::Map;
use crate::solve::Problem;

/// Where a route may run, and between which pixels.
pub(super) struct Trip {
    pub problem: Problem,
    pub start: Pixel,
    pub targets: Vec<Pixel>,
    pub outside: Outside,
    pub moved: Vec<Moved>,
    /// The ends of any other mazes on the page.
    pub others: Vec<[Pixel; 2]>,
}

/// As in [`SolveTask`](super::SolveTask).
pub(super) struct Wishes {
    pub explain: bool,
    pub either_way: bool,
}

#[derive(Clone, Copy)]
enum Aim {
    Exact(End),
    Near(Near),
}

impl Aim {
    fn exact(self) -> Option<End> {
        if let Self::Exact(end) = self { Some(end) } else { None }
    }

    fn near(self) -> Option<Near> {
        if let Self::Near(near) = self { Some(near) } else { None }
    }
}

/// Takes the ends that were given, and finds the rest. A plain map with all its ends given needs
/// no sighting, and gets one only to explain it.
pub(super) fn find(
    map: &Map,
    options: &Ground,
    (from, to): (Option<Place>, &[Place]),
    Wishes { explain, either_way }: Wishes,
) -> Result<(Option<Sighting>, Result<Trip, Doubt>)> {
    map.require_drawing()?;
    let depth = map.shape().depth();
    if depth > 1
        && (from.is_none()
            || to.is_empty()
            || from.iter().chain(to).any(|place| matches!(place, Place::Near(_))))
    {
        return Err(Error::NoEndsInVolume(depth));
    }
    // A maze that wraps round has no outline to find.
    let is_plain = options.is_plain(map) || options.wrap.contains(&true);
    let locator = options.locator(map)?;
    let aim = |&place: &Place| match place {
        Place::Near(near) => Ok(Aim::Near(near)),
        Place::At([Coordinate::Percent(_), _] | [_, Coordinate::Percent(_)]) if !is_plain => {
            locator.pixel(place).map(|pixel| Aim::Near(Near::Point(pixel)))
        }
        _ => locator.end(place).map(Aim::Exact),
    };
    let mut from = from.as_ref().map(aim).transpose()?;
    let mut to = to.iter().map(aim).collect::<Result<Vec<_>>>()?;
    let mut hints =
        Hints { ink: options.ink, outside: options.outside, either_way, ..Hints::default() };

    let mut stated = None;
    if is_plain {
        let walls = options.walls(map, from.iter().chain(&to).filter_map(|aim| aim.exact()))?;
        let mut pixels = Vec::new();
        for aim in from.iter_mut().chain(&mut to) {
            if let Aim::Exact(end) = aim {
                pixels.push(options.settle(map, &walls, end.locate(map.picture())?)?);
                *end = End::At(pixels[pixels.len() - 1]);
            }
        }
        let outside = options.outside.unwrap_or(Outside::Open);
        if pixels.len() == to.len() + 1 && !to.is_empty() && outside == Outside::Open {
            let (start, targets) = (pixels[0], pixels[1..].to_vec());
            let sighting = explain.then(|| Sighting::new(walls.clone(), Ok([start, targets[0]])));
            let trip = Trip {
                problem: Problem::new(walls),
                start,
                targets,
                outside,
                moved: vec![],
                others: vec![],
            };
            return Ok((sighting, Ok(trip)));
        }
        map.require_one_page()?;
        (hints.ink, hints.outside) = (InkRule::new(Some(Ink::Dark), None), Some(outside));
        stated = Some(walls);
    }

    (hints.from, hints.from_near) = (from.and_then(Aim::exact), from.and_then(Aim::near));
    (hints.to, hints.to_near) = to.first().map_or((None, None), |aim| (aim.exact(), aim.near()));
    let mut sighting = match &stated {
        Some(walls) => Sighting::of(&Picture::from_ink(walls.clone()), &hints)?,
        None => Sighting::of(map.picture(), &hints)?,
    };
    if let Some(walls) = stated {
        sighting.keep_to(walls, hints.from.zip(hints.to));
    }
    let trip = match sighting.ends {
        Ok(ends) => Ok(through(&mut sighting, ends, map, options, (from, &to))?),
        Err(doubt) => Err(doubt),
    };
    Ok((Some(sighting), trip))
}

/// The trip between a sighting's two ends, and on to any further targets.
fn through(
    sighting: &mut Sighting,
    [start, end]: [Pixel; 2],
    map: &Map,
    options: &Ground,
    (from, to): (Option<Aim>, &[Aim]),
) -> Result<Trip> {
    let mut targets = vec![end];
    for aim in to.iter().skip(1) {
        targets.push(match *aim {
            Aim::Exact(end) => {
                let pixel = end.locate(map.picture())?;
                if let Some(coloured) = map.picture().pixels_like_any(end.colour().into_iter()) {
                    sighting.clear(&coloured);
                }
                options.settle(map, &sighting.walls, pixel)?
            }
            Aim::Near(near) => sighting.locate(near)?,
        });
    }
    if options.outside.is_none() {
        targets.iter_mut().for_each(|target| *target = sighting.lead_out_to(*target));
    }

    let mut moved = Vec::new();
    for (aim, used) in from.iter().zip([start]).chain(to.iter().zip(targets.iter().copied())) {
        if let Aim::Exact(End::At(given)) = *aim
            && given != used
        {
            moved.push(Moved { given, used });
        }
    }
    let (maze, others) = (sighting.maze()?, sighting.others.iter().flatten().copied().collect());
    Ok(Trip {
        problem: maze.ground().clone(),
        start,
        targets,
        outside: maze.outside(),
        moved,
        others,
    })
}
