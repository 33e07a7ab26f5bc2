//! A square matrix of weights, with a row for each start. Its rows and columns may have names.

use super::csv_reader::{CsvReader, Row};
use super::edge_list::{EdgeList, NetworkFiles, checked_weight};
use super::nodes::Nodes;
use crate::error::{Error, Result};
use crate::network::{Edge, Names};

fn is_no_edge(cell: &str) -> bool {
    ["", "-", "–", "∞", "inf", "infinity"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a reader with no header of edges is a matrix. Three rows of three numbers could be either.
pub(super) fn is_matrix(reader: &mut CsvReader, has_no_edge_value: bool) -> Result<bool> {
    reader.skip_titles()?;
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut all_numbers = true;
    while let Some(row) = reader.next_row()?.filter(|_| rows.len() < 5) {
        all_numbers &= (0..row.used()).all(|column| row.is_number(column));
        rows.extend((row.used() > 0).then(|| row.cells().map(String::from).collect()));
    }
    let Some(first) = rows.first() else { return Ok(false) };
    let used = rows
        .iter()
        .map(|row| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1))
        .max()
        .unwrap_or(0);
    let has_empty_end = rows.iter().any(|row| row.iter().take(2).any(|cell| is_no_edge(cell)));
    let has_same_names = rows.len() == used
        && rows.iter().zip(first).skip(1).all(|(row, name)| row[0] == *name)
        && !all_numbers
        && rows[1..].iter().all(|row| {
            row[1..]
                .iter()
                .all(|cell| is_no_edge(cell) || cell.contains(|c: char| c.is_ascii_digit()))
        });
    if used > 3 || has_empty_end || has_same_names || rows.len() != used || !all_numbers {
        return Ok(used > 3 || has_empty_end || has_same_names);
    }
    if has_no_edge_value
        || rows
            .iter()
            .enumerate()
            .all(|(i, row)| row.get(i).is_some_and(|cell| cell.parse() == Ok(0.0)))
    {
        return Ok(true);
    } else if used == 2 {
        return Ok(false);
    }
    Err(Error::format(
        "it could be a matrix or a list of edges; \
         give a list the header from,to,weight, or a matrix a diagonal of zeros",
    ))
}

/// The names of the columns, and whether each row begins with a name too.
fn header(row: &Row, rows_below: usize) -> Option<(Vec<String>, bool)> {
    let is_word = |column| !row.is_number(column) && !is_no_edge(row.cell(column));
    let has_words = (1..row.used()).all(is_word) && row.used() > 1;
    let is_numbered = !row.is_number(0)
        && (0..2)
            .any(|first| row.cells().skip(1).zip(first..).all(|(cell, i)| cell.parse() == Ok(i)));
    let has_corner = row.used() == rows_below + 1;
    // An empty corner before 1, 2, 3 could also be a first row of weights, which has no 0 in it.
    let is_header = has_words
        || is_numbered && has_corner && (is_word(0) || row.cell(1) == "0" || row.used() > 4);
    is_header.then(|| {
        (
            (usize::from(has_corner)..row.used()).map(|column| row.name(column).into()).collect(),
            has_corner,
        )
    })
}

pub(super) fn parse(
    reader: &mut CsvReader,
    nodes: Option<&Nodes>,
    files: &NetworkFiles,
) -> Result<EdgeList> {
    let (mut filled, mut all, mut width) = (0usize, 0, 0);
    reader.skip_titles()?;
    while let Some(row) = reader.next_row()? {
        (filled, all, width) =
            (filled + usize::from(row.used() > 0), all + 1, width.max(row.used()));
    }
    reader.skip_titles()?;
    let header = reader.next_row()?.and_then(|row| header(&row, filled.saturating_sub(1)));
    if header.is_none() {
        reader.skip_titles()?;
    }
    let (rows, skip) = (
        filled - usize::from(header.is_some()),
        usize::from(header.as_ref().is_some_and(|(_, has_corner)| *has_corner)),
    );
    // A row of empty cells is a node with no edges only where the matrix would be short without it.
    let keeps_empty_rows = rows < width - skip && all >= width;
    let side = header
        .as_ref()
        .map_or(if keeps_empty_rows { width } else { rows }, |(names, _)| names.len());
    reader.learn_notation(|column| column >= skip);
    let (names, order) = names(header.map(|(names, _)| names), side, nodes)?;

    let (mut edges, mut from, mut has_gaps) = (Vec::new(), 0, false);
    while let Some(row) = reader.next_row()? {
        if row.used() == 0 && !(keeps_empty_rows && from < side) {
            continue;
        } else if from == side || row.used() > side + skip || row.width() < side + skip {
            let (cells, hint) = (
                row.used().saturating_sub(skip),
                "if it is a list of edges, give it the header from,to,weight",
            );
            return Err(row.error(format!(
                "with {cells} cells, it does not fit a square matrix of {side} rows; {hint}"
            )));
        } else if skip == 1
            && nodes.map_or(names.find(row.name(0)), |nodes| nodes.find(row.name(0)).ok())
                != Some(order[from])
        {
            return Err(row.error(format!(
                "its name {:?} is not that of column {}",
                row.name(0),
                from + 1
            )));
        }
        for to in (0..side).filter(|&to| to != from) {
            let weight =
                if is_no_edge(row.cell(to + skip)) { None } else { row.number(to + skip)? };
            match weight.filter(|&weight| Some(weight) != files.no_edge) {
                Some(weight) => edges.push(Edge::new(
                    order[from],
                    order[to],
                    checked_weight(weight).map_err(|problem| row.error(problem))?,
                )),
                None => has_gaps = true,
            }
        }
        from += 1;
    }
    if from < side {
        return Err(Error::format(format!("the matrix has {side} columns but {from} rows")));
    }
    if files.no_edge.is_none()
        && !has_gaps
        && 3 * edges.iter().filter(|edge| edge.weight == 0.0).count() > edges.len()
    {
        return Err(Error::format(
            "many of the matrix's cells are 0; say which value means no edge, be it 0 or another",
        ));
    }
    if !files.directed {
        require_symmetry(&edges, &names)?;
    }
    Ok(EdgeList { names, edges, is_directed: files.directed })
}

/// The nodes' names, and the node that each column stands for.
fn names(
    header: Option<Vec<String>>,
    side: usize,
    nodes: Option<&Nodes>,
) -> Result<(Names, Vec<usize>)> {
    match (header, nodes) {
        (None, None) => Ok((Names::numbered(0, side), (0..side).collect())),
        (None, Some(nodes)) if nodes.names.len() == side => {
            Ok((nodes.names.clone(), (0..side).collect()))
        }
        (None, Some(nodes)) => Err(Error::format(format!(
            "the matrix has {side} rows, but there are {} nodes",
            nodes.names.len()
        ))),
        (Some(header), Some(nodes)) => Ok((
            nodes.names.clone(),
            header.iter().map(|name| nodes.find(name)).collect::<Result<_>>()?,
        )),
        (Some(header), None) => {
            let mut names = Names::default();
            match header.iter().enumerate().find(|(column, name)| names.intern(name) != *column) {
                Some((_, name)) => {
                    Err(Error::format(format!("two of the matrix's columns are named {name:?}")))
                }
                None => Ok((names, (0..side).collect())),
            }
        }
    }
}

fn require_symmetry(edges: &[Edge], names: &Names) -> Result<()> {
    let links = crate::network::Links::new(names.len(), edges, false);
    let ends = |edge: &Edge| (edge.from as usize, edge.to as usize);
    match edges
        .iter()
        .map(ends)
        .find(|&(from, to)| links.weight(from, to) != links.weight(to, from))
    {
        Some((from, to)) => Err(Error::NotSymmetric(names.get(from).into(), names.get(to).into())),
        None => Ok(()),
    }
}
