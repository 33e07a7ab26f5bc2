//! Saving a network's routes and tables.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::atomic::save;
use super::format::{Format, Output};
use super::grids::{lines_in_parallel, push_number};
use super::{geojson, gpx, npy};
use crate::error::{Error, Result};
use crate::graph::{Route, Table};
use crate::network::{Network, Positions, great_circle};

/// A name as one CSV cell. An apostrophe keeps a spreadsheet from running it as a formula.
pub(super) fn cell(name: &str) -> String {
    let is_formula = name.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !name.parse().is_ok_and(f64::is_finite);
    let text = if is_formula { format!("'{name}") } else { name.into() };
    // Semicolons and tabs too, since a spreadsheet may split at those.
    if text.contains(['"', ',', ';', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

impl Table {
    /// Saves the distances with a row for each start: as CSV with names, or as npy (`f64`).
    pub fn save_distances(&self, file: impl AsRef<Path>) -> Result<()> {
        self.save(
            file.as_ref(),
            |from| self.distances_from(from),
            |line, distance| push_number(line, distance, ','),
        )
    }

    /// Saves the next hops: as CSV with names, or as npy (`int32` node numbers, with -1 for none).
    pub fn save_next_hops(&self, file: impl AsRef<Path>) -> Result<()> {
        let names = self.cells();
        self.save(
            file.as_ref(),
            |from| self.hops_from(from),
            |line, hop| line.extend([names.get(hop as usize).map_or("", String::as_str), ","]),
        )
    }

    fn cells(&self) -> Vec<String> {
        (0..self.network().node_count()).map(|node| cell(&self.network().name(node))).collect()
    }

    fn save<'a, T: npy::Element>(
        &self,
        file: &Path,
        row: impl Fn(usize) -> &'a [T] + Sync,
        push: impl Fn(&mut String, T) + Sync,
    ) -> Result<()> {
        let (format, starts, count) =
            (Output::Table.format(file)?, self.starts(), self.network().node_count());
        save(file, |sink| {
            if format == Format::Npy {
                npy::header::<T>(sink, &[starts.len(), count])?;
                return starts
                    .iter()
                    .try_for_each(|&from| sink.write_all(bytemuck::cast_slice(row(from))));
            }
            let names = self.cells();
            writeln!(sink, ",{}", names.join(","))?;
            lines_in_parallel(sink, starts.len(), count.max(1), |i, line| {
                line.extend([&names[starts[i]], ","]);
                row(starts[i]).iter().for_each(|&value| push(line, value));
                line.pop();
            })
        })
    }
}

impl Network {
    /// Saves a route: as CSV with each node's position, id and distance so far, or as GeoJSON or GPX,
    /// which need positions and on the globe follow great circles.
    pub fn save_route(&self, route: &Route, file: impl AsRef<Path>) -> Result<()> {
        route.nodes().iter().try_for_each(|&node| self.require(node).map(drop))?;
        match (Output::Path.format(file.as_ref())?, self.positions()) {
            (Format::Csv, _) => save(file.as_ref(), |sink| self.route_csv(sink, route)),
            (_, None) => {
                Err(Error::invalid("this format needs the positions of the nodes").in_file(file))
            }
            (Format::Gpx, Some(positions)) if positions.is_on_globe() => {
                save(file.as_ref(), |sink| {
                    gpx::write(sink, [lines(positions, route.nodes())].into_iter())
                })
            }
            (Format::Gpx, _) => {
                Err(Error::invalid("GPX needs the latitudes and longitudes of the nodes")
                    .in_file(file))
            }
            (_, Some(positions)) => {
                let names: Vec<_> = route.nodes().iter().map(|&node| self.name(node)).collect();
                let feature = (
                    lines(positions, route.nodes()),
                    json!({ "route": names, "distance": route.distance() }),
                );
                save(file.as_ref(), |sink| geojson::write(sink, vec![feature]))
            }
        }
    }

    fn route_csv(&self, sink: &mut impl Write, route: &Route) -> io::Result<()> {
        let axes = self
            .positions()
            .map_or("", |positions| if positions.is_on_globe() { "lat,lon," } else { "x,y," });
        writeln!(sink, "{axes}id,distance")?;
        let (mut distance, mut last) = (0.0, None);
        route.nodes().iter().try_for_each(|&node| {
            distance += last.replace(node).and_then(|last| self.weight(last, node)).unwrap_or(0.0);
            let mut line = String::new();
            self.positions()
                .iter()
                .flat_map(|positions| &positions.of(node)[..2])
                .for_each(|&value| push_number(&mut line, value, ','));
            writeln!(sink, "{line}{},{distance}", cell(&self.name(node)))
        })
    }
}

/// The route's positions. On the globe they are cut at the antimeridian, as RFC 7946 asks.
fn lines(positions: &Positions, nodes: &[usize]) -> Vec<Vec<Vec<f64>>> {
    let Some(directions) = positions.directions() else {
        return vec![
            nodes
                .iter()
                .map(|&node| positions.of(node).iter().copied().take(3).collect())
                .collect(),
        ];
    };
    let legs = nodes
        .windows(2)
        .flat_map(|leg| great_circle(directions[leg[0]], directions[leg[1]], 1.0).skip(1));
    let all = nodes.first().map(|&first| directions[first]).into_iter().chain(legs);
    geojson::cut_at_antimeridian(
        all.map(|direction| direction.latitude_and_longitude())
            .map(|(north, east)| vec![east, north])
            .collect(),
    )
}
