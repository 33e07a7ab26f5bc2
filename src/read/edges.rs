//! A CSV of edges, one to a row, and how to tell it from a matrix of weights.

use std::borrow::Cow;

use super::csv_reader::{CsvReader, Row};
use super::edge_list::{EdgeList, NetworkFiles, checked_weight};
use super::nodes::Nodes;
use super::weights;
use crate::error::{Error, Result};
use crate::network::{Edge, Names};

#[rustfmt::skip]
const FROM: &[&str] = &[
    "from", "source", "src", "start", "origin", "fromid", "fromnode", "fromnodeid", "sourceid", "node1",
];
#[rustfmt::skip]
const TO: &[&str] = &[
    "to", "target", "dst", "dest", "destination", "end", "toid", "tonode", "tonodeid", "targetid", "node2",
];
#[rustfmt::skip]
const WEIGHT: &[&str] = &[
    "weight", "cost", "distance", "dist", "length", "km", "miles", "time", "minutes", "duration", "w",
];
/// Columns that say whether each edge goes one way.
const DIRECTION: &[&str] = &["directed", "oneway", "type"];
/// Columns of numbers that are plainly not weights.
const LABELS: &[&str] =
    &["", "id", "edge", "edgeid", "index", "row", "no", "name", "label", "key", "osmid"];

struct Columns {
    ends: [usize; 2],
    weight: Option<usize>,
    direction: Option<usize>,
    /// Whether that column is called `type`, in which a number is some kind of road.
    is_type: bool,
    /// With no column of weights, those whose names do not say what they hold.
    unclear: Vec<(usize, String)>,
    /// The width of the header. A longer row has probably split a number at its decimal comma.
    width: usize,
}

impl Columns {
    const UNNAMED: Self = Self {
        ends: [0, 1],
        weight: Some(2),
        direction: None,
        is_type: false,
        unclear: Vec::new(),
        width: 3,
    };

    /// `is_first` says that only titles come before this row.
    fn named_in(row: &Row, is_first: bool, given: &[String]) -> Option<Self> {
        let (direction, width) = (row.column(DIRECTION), row.width());
        let is_type = direction == row.column(&["type"]);
        if !given.is_empty() {
            let place =
                |name: &String| row.cells().position(|cell| cell.eq_ignore_ascii_case(name.trim()));
            let places: Vec<_> = given.iter().map(place).collect::<Option<_>>()?;
            let (ends, weight) = (*places.first_chunk()?, places.get(2).copied());
            return Some(Self { ends, weight, direction, is_type, unclear: Vec::new(), width });
        }
        // A row with a number in it is an edge, whatever its nodes are called. So is `u,v` lower down.
        let lettered = row.column(&["u"]).zip(row.column(&["v"])).filter(|_| is_first);
        let ends = <[usize; 2]>::from(lettered.or(row.column(FROM).zip(row.column(TO)))?);
        if (0..row.used()).any(|column| row.is_number(column)) {
            return None;
        }
        let is_spare = |column: &usize| !ends.contains(column) && Some(*column) != direction;
        let others: Vec<_> = (0..row.used().min(256)).filter(is_spare).collect();
        // As in `length_m` and `travel time`.
        let has_word = |column: usize, word: &str| {
            row.cell(column)
                .split(|c: char| !c.is_alphanumeric())
                .any(|own| own.eq_ignore_ascii_case(word))
        };
        let by_word = || {
            WEIGHT
                .iter()
                .find_map(|word| others.iter().copied().find(|&column| has_word(column, word)))
        };
        let weight = row.column(WEIGHT).or_else(by_word);
        let is_unclear =
            |column: &usize| weight.is_none() && !LABELS.contains(&row.key(*column).as_str());
        let unclear = others
            .iter()
            .copied()
            .filter(is_unclear)
            .map(|column| (column, row.cell(column).into()))
            .collect();
        Some(Self { ends, weight, direction, is_type, unclear, width })
    }
}

/// The text with no comments, and with NetworkX's `{'weight': 5}` as a third cell. Lines keep their
/// numbers. Also returns the last comment above the data, which may be a header.
fn cleaned(text: &str) -> (Cow<'_, str>, &str) {
    if !text.contains(['#', '%', '{']) {
        return (text.into(), "");
    }
    let (mut clean, mut header, mut has_data) = (String::with_capacity(text.len()), "", false);
    for line in text.split_inclusive('\n') {
        // A name may begin with either mark, but is not that mark alone.
        let comment = line.trim_start().strip_prefix(['#', '%']).filter(|rest| {
            rest.starts_with(['#', '%', ' ', '\t', '\r', '\n'])
                || !has_data && !rest.contains([',', ';', '\t', ' ', '|'])
        });
        if let Some(comment) = comment {
            header = if has_data || comment.trim().is_empty() { header } else { comment };
            clean.push('\n');
            continue;
        }
        has_data |= !line.trim().is_empty();
        match line.trim_end().strip_suffix('}').and_then(|line| line.split_once('{')) {
            Some((ends, attributes)) => {
                let value =
                    |key: &&str| attributes.split_once(&format!("'{key}':"))?.1.split(',').next();
                clean.extend([ends, WEIGHT.iter().find_map(value).unwrap_or("1").trim(), "\n"]);
            }
            None => clean.push_str(line),
        }
    }
    (clean.into(), header)
}

pub(super) fn parse(text: &str, nodes: Option<&Nodes>, files: &NetworkFiles) -> Result<EdgeList> {
    let has_attributes = text.contains("{'");
    let (text, comment) = cleaned(text);
    let mut reader = CsvReader::new(&text);
    let recognise = |row: &Row, is_first| Columns::named_in(row, is_first, &files.columns);
    let columns = match reader
        .find_header(recognise)?
        .or(CsvReader::new(comment.trim()).find_header(recognise)?)
    {
        Some(columns) => columns,
        None if !files.columns.is_empty() => {
            return Err(Error::format(format!(
                "it has no header with the columns {}",
                files.columns.join(", ")
            )));
        }
        None if !has_attributes && weights::is_matrix(&mut reader, files.no_edge.is_some())? => {
            return weights::parse(&mut reader, nodes, files);
        }
        None => {
            reader.skip_titles()?;
            Columns::UNNAMED
        }
    };
    reader.learn_notation(|column| Some(column) == columns.weight);

    let (mut names, mut edges) = (Names::default(), Vec::<Edge>::new());
    // The edges whose rows say that they go both ways, and whether any says that it does not.
    let (mut two_way, mut is_directed) = (Vec::new(), files.directed);
    let is_placed = nodes.is_some_and(|nodes| nodes.positions.is_some());
    while let Some(row) = reader.next_row()? {
        let (used, width) = (row.used(), columns.width);
        if used == 0 {
            continue;
        } else if used > width {
            return Err(row.error(format!("it has {used} cells, where {width} are expected")));
        } else if let Some((_, name)) =
            columns.unclear.iter().find(|(column, _)| edges.is_empty() && row.is_number(*column))
        {
            return Err(Error::UnclearColumn(name.clone()));
        }
        let mut node = |column: usize| match (row.name(column), nodes) {
            ("", _) => Err(row.error("an edge needs two nodes")),
            (name, Some(nodes)) => nodes.find(name).map_err(|error| row.error(error)),
            (name, None) => Ok(names.intern(name)),
        };
        let (from, to) = (node(columns.ends[0])?, node(columns.ends[1])?);
        let weight = columns.weight.map(|column| row.number(column)).transpose()?.flatten();
        // With no positions, edges may all count as 1, but a gap among weights is a mistake.
        if !is_placed
            && edges.first().is_some_and(|first| first.weight.is_nan() != weight.is_none())
        {
            return Err(row.error(
                "some edges have a weight and some have none, \
                 and there are no positions to measure those by",
            ));
        }
        if weight.is_some() && weight == files.no_edge {
            continue;
        }
        let weight =
            weight.map_or(Ok(f64::NAN), checked_weight).map_err(|problem| row.error(problem))?;
        edges.push(Edge::new(from, to, weight));
        let says = |column: usize| {
            goes_one_way(row.cell(column)).filter(|_| !(columns.is_type && row.is_number(column)))
        };
        match columns.direction.map(says) {
            Some(Some(true)) => is_directed = true,
            Some(said) if said.is_some() || !files.directed => {
                two_way.push(Edge::new(to, from, weight))
            }
            _ => {}
        }
    }
    if edges.is_empty() && nodes.is_none() {
        return Err(Error::format("it holds no edges"));
    }
    if is_directed {
        edges.extend(two_way);
    }
    Ok(EdgeList { names: nodes.map_or(names, |nodes| nodes.names.clone()), edges, is_directed })
}

fn goes_one_way(cell: &str) -> Option<bool> {
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    let is_one_way = is_any(&["directed", "true", "yes", "1"]);
    (is_one_way || is_any(&["undirected", "mutual", "false", "no", "0"])).then_some(is_one_way)
}
