//! A CSV of edges, one to a row, and how to tell it from a matrix of weights.

use super::network::{EdgeList, NetworkFiles, checked_weight};
use super::nodes::Nodes;
use super::sheet::{Row, Sheet};
use super::weights;
use crate::error::{Error, Result};
use crate::network::{Edge, Names};

const FROM: &[&str] =
    &["from", "source", "src", "start", "origin", "fromid", "fromnode", "sourceid", "node1"];
const TO: &[&str] =
    &["to", "target", "dst", "dest", "destination", "end", "toid", "tonode", "targetid", "node2"];
const WEIGHT: &[&str] = &[
    "weight", "cost", "distance", "dist", "length", "km", "miles", "time", "minutes", "duration",
    "w",
];
/// Columns of numbers that are plainly not weights.
const LABELS: &[&str] = &["", "id", "edge", "edgeid", "index", "row", "no", "name"];

struct Columns {
    ends: [usize; 2],
    weight: Option<usize>,
    /// A column whose name does not say whether it holds the weights.
    unclear: Option<(usize, String)>,
    /// The width of the header. A longer row has probably split a number at its decimal comma.
    width: usize,
}

impl Columns {
    fn named_in(row: &Row) -> Option<Self> {
        let (ends, weight) = ([row.column(FROM)?, row.column(TO)?], row.column(WEIGHT));
        let mut others = (0..row.used()).filter(|column| {
            !ends.contains(column) && !LABELS.contains(&row.key(*column).as_str())
        });
        let unclear = others
            .next()
            .filter(|_| weight.is_none())
            .map(|column| (column, row.cell(column).into()));
        Some(Self { ends, weight, unclear, width: row.width() })
    }
}

pub(super) fn parse(text: &str, nodes: Option<&Nodes>, files: &NetworkFiles) -> Result<EdgeList> {
    let mut sheet = Sheet::new(text);
    let columns = match sheet.find_header(Columns::named_in)? {
        Some(columns) => columns,
        None if weights::is_matrix(&mut sheet, files.no_edge.is_some())? => {
            return weights::parse(&mut sheet, nodes, files);
        }
        None => {
            sheet.skip_titles()?;
            Columns { ends: [0, 1], weight: Some(2), unclear: None, width: 3 }
        }
    };
    let (mut names, mut edges) = (Names::default(), Vec::<Edge>::new());
    let is_placed = nodes.is_some_and(|nodes| nodes.positions.is_some());
    while let Some(row) = sheet.next_row()? {
        match row.used() {
            0 => continue,
            used if used > columns.width => {
                return Err(
                    row.error(format!("it has {used} cells, where {} are expected", columns.width))
                );
            }
            _ => {}
        }
        let mut node = |column: usize| match (row.name(column), nodes) {
            ("", _) => Err(row.error("an edge needs two nodes")),
            (name, Some(nodes)) => nodes.find(name).map_err(|error| row.error(error)),
            (name, None) => Ok(names.intern(name)),
        };
        let (from, to) = (node(columns.ends[0])?, node(columns.ends[1])?);
        if let Some((_, name)) = columns
            .unclear
            .as_ref()
            .filter(|(column, _)| edges.is_empty() && row.is_number(*column))
        {
            return Err(Error::format(format!(
                "its column {name:?} holds numbers; name it `weight` if they are the weights, or else take it out"
            )));
        }
        let weight = columns.weight.map(|column| row.number(column)).transpose()?.flatten();
        // With no positions, edges may all count as 1, but a gap among weights is a mistake.
        if !is_placed
            && edges.first().is_some_and(|first| first.weight.is_nan() != weight.is_none())
        {
            return Err(row.error("some edges have a weight and some have none, and there are no positions to measure those by"));
        }
        if weight.is_none() || weight != files.no_edge {
            edges.push(Edge::new(
                from,
                to,
                weight
                    .map_or(Ok(f64::NAN), checked_weight)
                    .map_err(|problem| row.error(problem))?,
            ));
        }
    }
    if edges.is_empty() && nodes.is_none() {
        return Err(Error::format("it holds no edges"));
    }
    Ok(EdgeList {
        names: nodes.map_or(names, |nodes| nodes.names.clone()),
        edges,
        is_directed: files.directed,
    })
}
