//! A CSV of nodes: their ids and where they are.

use super::csv_reader::{CsvReader, Row};
use crate::error::{Error, Result};
use crate::network::{Direction, Names, Positions};

const IDS: &[&str] = &["id", "nodeid", "node", "osmid", "key"];
const LABELS: &[&str] = &["name", "label", "code", "city"];
const LATITUDES: &[&str] = &["lat", "latitude"];
const LONGITUDES: &[&str] = &["lon", "lng", "long", "longitude"];

pub(super) struct Nodes {
    pub names: Names,
    pub positions: Option<Positions>,
    /// Whether the names are the file's own, and not row numbers.
    pub has_ids: bool,
    /// In a file with no ids, other names that edges may use.
    labels: Option<Names>,
}

impl Nodes {
    #[inline]
    pub fn find(&self, name: &str) -> Result<usize> {
        let found = self.names.find(name).or_else(|| self.labels.as_ref()?.find(name));
        found.ok_or_else(|| Error::UnknownNode(name.into()))
    }
}

struct Columns {
    id: Option<usize>,
    label: Option<usize>,
    axes: Vec<usize>,
    is_globe: bool,
}

impl Columns {
    fn named_in(row: &Row) -> Option<Self> {
        let globe = row.column(LATITUDES).zip(row.column(LONGITUDES));
        let lettered: Vec<_> =
            ["x", "y", "z", "w", "v", "u"].iter().map_while(|axis| row.column(&[axis])).collect();
        let numbered =
            |from: usize| (from..).map_while(|axis| row.column(&[&format!("x{axis}")])).collect();
        let axes = [
            globe.map_or(Vec::new(), |(north, east)| vec![north, east]),
            lettered,
            numbered(0),
            numbered(1),
        ];
        let axes = axes.into_iter().find(|axes| axes.len() >= 2).unwrap_or_default();
        let columns = Self {
            id: row.column(IDS),
            label: row.column(LABELS),
            axes,
            is_globe: globe.is_some(),
        };
        (!columns.axes.is_empty() || columns.id.is_some() && row.used() == 1).then_some(columns)
    }
}

pub(super) fn parse(text: &str) -> Result<Nodes> {
    let mut reader = CsvReader::new(text);
    let Some(columns) = reader.find_header(|row, _| Columns::named_in(row))? else {
        return Err(Error::format(
            "it needs a header with x and y, or lat and lon, and perhaps id",
        ));
    };
    reader.learn_notation(|column| columns.axes.contains(&column));
    let (mut names, mut values, mut count) = (Names::default(), Vec::new(), 0);
    while let Some(row) = reader.next_row()? {
        if row.used() == 0 {
            continue;
        }
        for &axis in &columns.axes {
            values.push(
                row.number(axis)?
                    .filter(|value| value.abs() <= 1e100)
                    .ok_or_else(|| row.error("a coordinate is missing or not finite"))?,
            );
        }
        if let [.., latitude, longitude] = values[..]
            && columns.is_globe
        {
            Direction::checked(latitude, longitude).map_err(|error| row.error(error))?;
        }
        if let Some(column) = columns.id.or(columns.label) {
            let name = row.name(column);
            if (names.intern(name) != count || name.is_empty()) && columns.id.is_some() {
                return Err(row.error(format!("the id {name:?} is empty or was used before")));
            }
        }
        count += 1;
    }
    let positions = match columns.axes.len() {
        0 => None,
        _ if columns.is_globe => Some(Positions::on_globe(values.as_chunks().0)?),
        axes => Some(Positions::flat(axes, values)?),
    };
    Ok(match columns.id {
        Some(_) => Nodes { names, positions, has_ids: true, labels: None },
        None => Nodes {
            labels: (names.len() == count).then_some(names),
            names: Names::numbered(0, count),
            positions,
            has_ids: false,
        },
    })
}
