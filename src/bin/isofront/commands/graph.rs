//! `isofront graph`: routes and all-pairs tables on a waypoint network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isofront::task::{GraphTask, RouteResult};
use isofront::{Network, Output, Routes, Table, TableMethod};

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::choice;
use crate::report::{Report, Status, short};

/// The summary lists no more nodes than this.
const MOST_LISTED: usize = 12;

#[derive(clap::Subcommand)]
pub enum Command {
    /// The shortest route from one node to another, or to all
    #[command(after_help = "Examples:
  isofront graph route assets/waypoints.csv --from 1 --to 5
  isofront graph route assets/waypoints.csv --from 1 --to 5 --close 2,5
  isofront graph route assets/flights.csv --nodes assets/cities.csv --from Lisbon --to Auckland")]
    Route(RouteArgs),
    /// Distances and next hops between all pairs
    #[command(after_help = "Examples:
  isofront graph table assets/matrix.csv --no-edge 999
  isofront graph table assets/flights.csv --nodes assets/cities.csv --distances km.csv")]
    Table(TableArgs),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
struct Source {
    /// Positions: a CSV with x,y (and z) or lat,lon, and perhaps id
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// The header's names for the ends and the weight [default: the usual names]
    #[arg(long, value_name = "FROM,TO[,WEIGHT]", value_parser = columns)]
    columns: Option<Columns>,
    /// Edges go one way
    #[arg(long)]
    directed: bool,
    /// Take the edge between two nodes out
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    close: Vec<String>,
    /// The value that means no edge in a matrix
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    no_edge: Option<f64>,
}

#[derive(clap::Args)]
pub struct RouteArgs {
    /// A CSV of from,to[,weight], a square matrix, or a DIMACS .gr file
    edges: PathBuf,
    /// The start
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    from: String,
    /// The end [default: every node]
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    to: Option<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    picture: PictureFile,
    /// The route: .csv, .geojson or .gpx
    #[arg(long, value_name = "FILE", requires = "to")]
    path: Option<PathBuf>,
    /// The distance to every node: .csv or .npy
    #[arg(long, value_name = "FILE")]
    distances: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct TableArgs {
    /// As for `route` [default: every pair of --nodes is joined]
    #[arg(required_unless_present = "nodes")]
    edges: Option<PathBuf>,
    /// How to compute it
    #[arg(long, default_value = "auto", value_parser = choice(METHODS))]
    method: TableMethod,
    /// Only the rows of these nodes
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "method")]
    only: Vec<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    picture: PictureFile,
    /// The distances, a row for each start: .csv or .npy
    #[arg(long, value_name = "FILE")]
    distances: Option<PathBuf>,
    /// The next hops, a row for each start: .csv or .npy
    #[arg(long, value_name = "FILE")]
    next: Option<PathBuf>,
}

const METHODS: &[(&str, TableMethod)] = &[
    ("auto", TableMethod::Auto),
    ("floyd", TableMethod::Floyd),
    ("dijkstra", TableMethod::Dijkstra),
];

pub fn run(command: &Command, console: &Console) -> Result<Status> {
    let report = match command {
        Command::Route(args) => route(args, console),
        Command::Table(args) => table(args, console),
    };
    Ok(console.report(&report?.finished()))
}

#[derive(Clone)]
struct Columns(Vec<String>);

fn columns(text: &str) -> Result<Columns, &'static str> {
    let names: Vec<_> = text.split(',').map(String::from).collect();
    (2..=3).contains(&names.len()).then_some(Columns(names)).ok_or("give two or three names")
}

impl Source {
    /// Checks the outputs, and sets out the task.
    fn prepare(
        &self,
        edges: Option<&Path>,
        picture: &PictureFile,
        others: &[(&Option<PathBuf>, Output)],
        console: &Console,
    ) -> Result<(GraphTask, Files, Report)> {
        let input = edges.or(self.nodes.as_deref()).context("give a file of edges, or --nodes")?;
        let report = Report::new(input, console.bar());
        ensure!(
            picture.output.is_none() || self.nodes.is_some(),
            "there is no picture without positions; give them with --nodes"
        );
        let default = self.nodes.as_ref().map(|_| default_picture(input, "graph"));
        let files = Files::new(picture, default, others)?;
        files.protect(edges.into_iter().chain(self.nodes.as_deref()))?;

        let mut task = GraphTask::default();
        (task.files.edges, task.files.nodes) = (edges.map(Into::into), self.nodes.clone());
        (task.files.directed, task.files.no_edge) = (self.directed, self.no_edge);
        task.files.columns = self.columns.clone().map_or(Vec::new(), |Columns(names)| names);
        (task.closed, task.progress) = (self.close.clone(), report.progress());
        Ok((task, files, report))
    }
}

/// The default picture is left out if the nodes turn out to have no positions.
fn picture_file(files: Files, asked: &PictureFile, network: &Network) -> Option<PathBuf> {
    files.picture.filter(|_| asked.output.is_some() || network.positions().is_some())
}

fn describe_network(network: &Network, edge_count: usize, report: &mut Report) {
    report.set("nodes", network.node_count());
    report.set("edges", edge_count);
    report.set("unit", if network.is_in_km() { "km" } else { "units" });
}

fn amount(distance: f64, network: &Network) -> String {
    short(distance) + if network.is_in_km() { " km" } else { "" }
}

fn route(args: &RouteArgs, console: &Console) -> Result<Report> {
    let others = [(&args.path, Output::Path), (&args.distances, Output::Table)];
    let (task, files, mut report) =
        args.source.prepare(Some(&args.edges), &args.picture, &others, console)?;

    let search = || task.route(&args.from, args.to.as_deref(), files.picture.is_some());
    let result = report.run(search, |result| result.timings)?;

    let RouteResult { network, from, route, all, .. } = &result;
    describe_network(network, network.edge_count(), &mut report);
    report.set("method", "dijkstra");
    report.set("from", network.name(*from));
    match (result.to, all) {
        (Some(to), _) => describe_route(&result, to, &mut report),
        (None, Some(all)) => describe_reach(&result, all, console.is_json, &mut report),
        (None, None) => {}
    }
    report.save(&picture_file(files, &args.picture, network), |file| {
        network.figure(route.as_ref(), all.as_ref().map(Routes::distances))?.save(file)
    })?;
    if let Some(route) = route {
        report.save(&args.path, |file| network.save_route(route, file))?;
    }
    report.save(&args.distances, |file| {
        Table::only(result.network, &[result.from])?.save_distances(file)
    })?;
    Ok(report)
}

fn describe_route(
    RouteResult { network, from, route, .. }: &RouteResult,
    to: usize,
    report: &mut Report,
) {
    let (from, to) = (network.name(*from), network.name(to));
    report.set("to", &*to);
    report.set("reachable", route.is_some());
    let Some(route) = route else {
        report.say(format!("from {from} to {to}: no route"));
        return report.fail(Status::NoRoute, format!("there is no route from {from} to {to}"));
    };
    let names: Vec<_> = route.nodes().iter().map(|&node| network.name(node)).collect();
    report.say(format!("from {from} to {to}: distance {}", amount(route.distance(), network)));
    report.say(match &names[..] {
        [first, second, .., last] if names.len() > 4 * MOST_LISTED => {
            format!("{first} → {second} → … → {last} ({} nodes)", names.len())
        }
        few => few.join(" → "),
    });
    report.set("distance", route.distance());
    report.set("route", names);
}

fn describe_reach(
    RouteResult { network, from, .. }: &RouteResult,
    all: &Routes,
    is_json: bool,
    report: &mut Report,
) {
    let reached =
        || all.distances().iter().copied().enumerate().filter(|(_, distance)| distance.is_finite());
    let count = reached().count();
    report.say(format!(
        "from {}: {count} of {} nodes reached",
        network.name(*from),
        network.node_count()
    ));
    for (node, distance) in reached().take(MOST_LISTED) {
        report.say(format!("{}: {}", network.name(node), amount(distance, network)));
    }
    if count > MOST_LISTED {
        report.say("… --distances FILE or --json gives them all");
    }
    if is_json {
        let named = reached().map(|(node, distance)| (network.name(node), distance));
        report.set("distances", named.collect::<serde_json::Value>());
    }
}

fn table(args: &TableArgs, console: &Console) -> Result<Report> {
    let others = [(&args.distances, Output::Table), (&args.next, Output::Table)];
    let (task, files, mut report) =
        args.source.prepare(args.edges.as_deref(), &args.picture, &others, console)?;

    let result = report.run(|| task.table(args.method, &args.only), |result| result.timings)?;

    let (table, network) = (&result.table, result.table.network());
    describe_network(network, result.edge_count, &mut report);
    describe_table(table, &mut report);
    if network.node_count() > MOST_LISTED && args.distances.is_none() && args.next.is_none() {
        report.say("save the table with --distances FILE and --next FILE");
    }
    report.save(&picture_file(files, &args.picture, network), |file| {
        network.figure(None, None)?.save(file)
    })?;
    report.save(&args.distances, |file| table.save_distances(file))?;
    report.save(&args.next, |file| table.save_next_hops(file))?;
    Ok(report)
}

fn describe_table(table: &Table, report: &mut Report) {
    let (network, starts) = (table.network(), table.starts());
    let others_reached = |&from: &usize| {
        table.distances_from(from).iter().filter(|distance| distance.is_finite()).count() - 1
    };
    let joined: usize = starts.iter().map(others_reached).sum();
    let pairs = starts.len() * network.node_count().saturating_sub(1);
    let method =
        METHODS.iter().find(|(_, method)| *method == table.method()).map_or("", |(name, _)| name);
    report.set("method", method);
    report.set("pairs_with_a_route", joined);
    report.say(format!("{joined} of {pairs} pairs have a route, by {method}"));
    if network.node_count() > MOST_LISTED {
        return;
    }
    let cells = |cell: &dyn Fn(usize) -> String| -> String {
        (0..network.node_count()).map(|node| format!(" {:>9.9}", cell(node))).collect()
    };
    report.say(format!("{:9}{}", "", cells(&|to| network.name(to).into())));
    for from in starts {
        report.say(format!(
            "{:9.9}{}",
            network.name(from),
            cells(&|to| short(table.distance(from, to)))
        ));
    }
}
