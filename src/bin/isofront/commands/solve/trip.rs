//! From a map and the options to the ground and the ends of a route.

use anyhow::{Context, Result};
use isofront::{End, Hints, Ink, Map, Outside, Picture, Pixel, Problem, Sighting};

use super::Args;
use crate::options::place::Chart;
use crate::report::Report;

/// Where a route may run, and between which pixels.
pub struct Trip {
    pub ground: Problem,
    pub start: Pixel,
    pub targets: Vec<Pixel>,
    pub outside: Outside,
}

/// Takes the ends that were given, and finds the rest.
pub fn find_trip(args: &Args, map: &Map, report: &mut Report) -> Result<Trip> {
    let (picture, reading) = (map.picture(), &args.ground.ink);
    let chart = Chart::new(picture.size(), map.georeference(), args.world)?;
    let from = args.from.map(|place| chart.end(place)).transpose()?;
    let to = args.to.iter().map(|&place| chart.end(place)).collect::<Result<Vec<_>>>()?;
    let locate = |end: &End| match *end {
        End::At(pixel) => Ok(pixel),
        End::Colour(colour) => {
            picture.find(colour).with_context(|| format!("no pixel is near the colour {colour}"))
        }
    };
    let free_colours = |walls: isofront::Mask| {
        let colours = from
            .iter()
            .chain(&to)
            .filter_map(|end| if let End::Colour(colour) = end { Some(*colour) } else { None });
        colours.fold(walls, |walls, colour| walls.without(&picture.pixels_like(colour)))
    };

    let mut hints = Hints::default();
    (hints.ink, hints.from, hints.to, hints.outside) =
        (reading.rule(), from, to.first().copied(), args.ground.outside);
    let mut plain = None;
    if reading.is_plain(map) {
        let walls = free_colours(reading.ink(map));
        let settle = |end: &End| reading.settle(map, &walls, locate(end)?);
        let (start, targets) = (
            from.as_ref().map(settle).transpose()?,
            to.iter().map(settle).collect::<Result<Vec<_>>>()?,
        );
        let outside = args.ground.outside.unwrap_or(Outside::Open);
        if let (Some(start), [_, ..], Outside::Open, None) =
            (start, &targets[..], outside, &args.explain)
        {
            return Ok(Trip { ground: Problem::new(walls), start, targets, outside });
        }
        (hints.from, hints.to) = (start.map(End::At), targets.first().copied().map(End::At));
        (hints.ink, hints.outside) = (isofront::InkRule::new(Some(Ink::Dark), None), Some(outside));
        plain = Some(Picture::from_ink(walls));
    }

    let look = |hints: &Hints| Sighting::of(plain.as_ref().unwrap_or(picture), hints);
    let mut sighting = look(&hints)?;
    let further = to.iter().skip(1).map(locate).collect::<Result<Vec<_>>>()?;
    let shuts_out = |maze: isofront::Maze| {
        further.iter().any(|&at| !maze.ground().free().get(at) && !maze.ground().walls().get(at))
    };
    if hints.outside.is_none() && !further.is_empty() && sighting.maze().is_ok_and(shuts_out) {
        hints.outside = Some(Outside::Open);
        sighting = look(&hints)?;
    }
    report.save(&args.explain, |file| sighting.figure().save(file))?;
    let maze = sighting.maze()?;
    let mut targets = vec![maze.end()];
    for &pixel in &further {
        targets.push(reading.settle(map, maze.ground().walls(), pixel)?);
    }
    for (end, used) in from.iter().zip([maze.start()]).chain(to.iter().zip(targets.clone())) {
        if let End::At(given) = end {
            report.moved(*given, used);
        }
    }
    Ok(Trip {
        ground: maze.ground().clone(),
        start: maze.start(),
        targets,
        outside: maze.outside(),
    })
}
