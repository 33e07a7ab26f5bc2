//! The `.gr` files of the 9th DIMACS Challenge: `p sp NODES ARCS`, then `a FROM TO WEIGHT` for each arc.

use super::edge_list::{EdgeList, checked_weight};
use super::input::{at_line, lines};
use super::nodes::Nodes;
use crate::error::{Error, Result};
use crate::network::{Edge, MAX_NODES, Names};

/// Nodes need no line of their own, so only this many may be beyond what the arcs could touch.
const MOST_IDLE: usize = 1 << 20;

pub(super) fn is_dimacs(text: &str) -> bool {
    lines(text).take(1000).any(|(_, line)| {
        line.split_ascii_whitespace().take(2).map(str::to_ascii_lowercase).eq(["p", "sp"])
    })
}

/// The file's node 1 is the first of `nodes`, unless they have ids.
pub(super) fn parse(text: &str, nodes: Option<&Nodes>) -> Result<EdgeList> {
    let (mut header, mut edges) = (None, Vec::new());
    for (line, row) in lines(text) {
        let mut words = row.split_ascii_whitespace();
        let [kind, a, b, c] = std::array::from_fn(|_| words.next().unwrap_or_default());
        let count = |word: &str| {
            word.parse::<usize>()
                .map_err(|_| at_line(line, format!("{word:?} is not a whole number")))
        };
        match (kind, header) {
            ("p" | "P", None) => header = Some(checked_header(count(b)?, count(c)?, text.len())?),
            ("a" | "A", Some((node_count, _))) => {
                let node = |word| match (count(word)?, nodes.filter(|nodes| nodes.has_ids)) {
                    (_, Some(nodes)) => nodes.find(word).map_err(|error| at_line(line, error)),
                    (number, None) if (1..=node_count).contains(&number) => Ok(number - 1),
                    _ => Err(at_line(line, Error::UnknownNode(word.into()))),
                };
                let weight = c
                    .parse()
                    .map_err(|_| format!("{c:?} is not a number"))
                    .and_then(checked_weight);
                edges.push(Edge::new(
                    node(a)?,
                    node(b)?,
                    weight.map_err(|problem| at_line(line, problem))?,
                ));
            }
            _ if kind.starts_with(['c', 'C']) => {}
            _ => {
                return Err(at_line(
                    line,
                    "it is not a comment, the one `p sp` line, or an arc after that",
                ));
            }
        }
    }
    let (node_count, arc_count) = header.ok_or_else(|| Error::format("it has no `p sp` line"))?;
    if arc_count != edges.len() {
        return Err(Error::format(format!(
            "it holds {} arcs, but its header says {arc_count}",
            edges.len()
        )));
    }
    let names = match nodes {
        Some(nodes) if nodes.has_ids => nodes.names.clone(),
        Some(nodes) if nodes.names.len() != node_count => {
            return Err(Error::format(format!(
                "it has {node_count} nodes, but the file of nodes has {}",
                nodes.names.len()
            )));
        }
        _ => Names::numbered(1, node_count),
    };
    Ok(EdgeList { names, edges, is_directed: true })
}

fn checked_header(nodes: usize, arcs: usize, bytes: usize) -> Result<(usize, usize)> {
    if nodes > MAX_NODES {
        return Err(Error::TooLarge {
            what: "nodes in one network",
            found: nodes as u128,
            limit: MAX_NODES,
        });
    }
    if arcs > bytes || nodes > 2 * arcs + MOST_IDLE {
        return Err(Error::format(format!(
            "its header claims {nodes} nodes and {arcs} arcs, which is more than it holds"
        )));
    }
    Ok((nodes, arcs))
}
