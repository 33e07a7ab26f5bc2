//! `isofront graph`: routes and all-pairs tables on a waypoint network.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isofront::{Network, NetworkFiles, Output, Table, TableMethod};

use crate::console::Console;
use crate::options::files::{Files, PictureFile, default_picture};
use crate::options::ground::choice;
use crate::report::{Report, Stage, Status, short};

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
    /// The route: .csv or .geojson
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

impl Source {
    /// Checks the outputs, reads the network, and closes its edges.
    fn open(
        &self,
        edges: Option<&Path>,
        picture: &PictureFile,
        others: &[(&Option<PathBuf>, Output)],
        console: &Console,
    ) -> Result<(Network, Files, Report)> {
        let input = edges.or(self.nodes.as_deref()).context("give a file of edges, or --nodes")?;
        let mut report = Report::new(input, console.bar());
        ensure!(
            picture.output.is_none() || self.nodes.is_some(),
            "there is no picture without positions; give them with --nodes"
        );
        let mut files = Files::new(
            picture,
            self.nodes.as_ref().map(|_| default_picture(input, "graph")),
            others,
        )?;
        files.protect(edges.into_iter().chain(self.nodes.as_deref()))?;

        let mut wanted = NetworkFiles::default();
        (wanted.edges, wanted.nodes, wanted.directed, wanted.no_edge) =
            (edges.map(Into::into), self.nodes.clone(), self.directed, self.no_edge);
        let mut network = Network::open_with(&wanted)?;
        files.picture.take_if(|_| picture.output.is_none() && network.positions().is_none());
        let closed = self
            .close
            .iter()
            .map(|edge| ends_of(&network, edge).with_context(|| format!("--close {edge}")))
            .collect::<Result<Vec<_>>>()?;
        for (i, &(from, to)) in closed.iter().enumerate() {
            let was_closed = closed[..i].iter().any(|&earlier| {
                earlier == (from, to) || earlier == (to, from) && network.weight(from, to).is_none()
            });
            if !was_closed {
                network.close_edge(from, to).context("--close")?;
            }
        }
        report.set("nodes", network.node_count());
        report.set("edges", network.edge_count());
        report.set("unit", if network.is_in_km() { "km" } else { "units" });
        Ok((network, files, report))
    }
}

/// The two nodes of `A,B`. A name may hold commas itself.
fn ends_of(network: &Network, text: &str) -> Result<(usize, usize)> {
    let splits = text.match_indices(',').map(|(at, _)| {
        Ok((network.node(text[..at].trim())?, network.node(text[at + 1..].trim())?))
    });
    match splits.reduce(Result::or) {
        Some(ends) => ends,
        None => bail!("give an edge as two nodes with a comma between"),
    }
}

fn route(args: &RouteArgs, console: &Console) -> Result<Report> {
    let others = [(&args.path, Output::Path), (&args.distances, Output::Table)];
    let (network, files, mut report) =
        args.source.open(Some(&args.edges), &args.picture, &others, console)?;
    let node =
        |name: &String| network.node(name.trim()).with_context(|| args.edges.display().to_string());
    let (from, to) = (node(&args.from)?, args.to.as_ref().map(node).transpose()?);
    let unit = if network.is_in_km() { " km" } else { "" };
    report.set("method", "dijkstra");
    report.set("from", network.name(from));

    report.begin(Stage::Solve);
    let all =
        (to.is_none() || files.picture.is_some()).then(|| network.routes_from(from)).transpose()?;
    let route = to
        .map(|to| all.as_ref().map_or_else(|| network.route(from, to), |all| Ok(all.to(to))))
        .transpose()?
        .flatten();

    report.begin(Stage::Trace);
    if let Some(to) = to {
        report.set("to", network.name(to));
        report.set("reachable", route.is_some());
        let outcome = route.as_ref().map_or("no route".into(), |route| {
            format!("distance {}{unit}", short(route.distance()))
        });
        report.lead(format!("from {} to {}: {outcome}", network.name(from), network.name(to)));
        match &route {
            Some(route) => {
                let names: Vec<_> = route.nodes().iter().map(|&node| network.name(node)).collect();
                report.set("distance", route.distance());
                report.say(match &names[..] {
                    [first, second, .., last] if names.len() > 4 * MOST_LISTED => {
                        format!("{first} → {second} → … → {last} ({} nodes)", names.len())
                    }
                    few => few.join(" → "),
                });
                report.set("route", names);
            }
            None => report.fail(
                Status::NoRoute,
                format!("there is no route from {} to {}", network.name(from), network.name(to)),
            ),
        }
    } else if let Some(all) = &all {
        let reached =
            || all.distances().iter().enumerate().filter(|(_, distance)| distance.is_finite());
        report.lead(format!(
            "from {}: {} of {} nodes reached",
            network.name(from),
            reached().count(),
            network.node_count()
        ));
        reached().take(MOST_LISTED).for_each(|(node, &distance)| {
            report.say(format!("{}: {}{unit}", network.name(node), short(distance)))
        });
        if reached().count() > MOST_LISTED {
            report.say("… --distances FILE or --json gives them all");
        }
        if console.is_json {
            report.set(
                "distances",
                reached()
                    .map(|(node, &distance)| (network.name(node), distance))
                    .collect::<serde_json::Value>(),
            );
        }
    }

    report.begin(Stage::Write);
    report.save(&files.picture, |file| {
        network.figure(route.as_ref(), all.as_ref().map(|all| all.distances()))?.save(file)
    })?;
    if let Some(route) = &route {
        report.save(&args.path, |file| network.save_route(route, file))?;
    }
    report.save(&args.distances, |file| Table::only(network, &[from])?.save_distances(file))?;
    Ok(report)
}

fn table(args: &TableArgs, console: &Console) -> Result<Report> {
    let others = [(&args.distances, Output::Table), (&args.next, Output::Table)];
    let (network, files, mut report) =
        args.source.open(args.edges.as_deref(), &args.picture, &others, console)?;
    let only = args
        .only
        .iter()
        .map(|name| network.node(name.trim()))
        .collect::<Result<Vec<_>, _>>()
        .context("--only")?;

    report.begin(Stage::Solve);
    let table = if only.is_empty() {
        Table::with_progress(network, args.method, report.bar.callback())
    } else {
        Table::only(network, &only)
    }?;

    report.begin(Stage::Write);
    let (network, starts) = (table.network(), table.starts());
    let joined = starts
        .iter()
        .map(|&from| {
            table.distances_from(from).iter().filter(|distance| distance.is_finite()).count() - 1
        })
        .sum::<usize>();
    let method =
        METHODS.iter().find(|(_, method)| *method == table.method()).map_or("", |(name, _)| name);
    report.set("method", method);
    report.set("pairs_with_a_route", joined);
    report.lead(format!(
        "{joined} of {} pairs have a route, by {method}",
        starts.len() * network.node_count().saturating_sub(1)
    ));
    if network.node_count() <= MOST_LISTED {
        let names = |name: &dyn Fn(usize) -> String| {
            (0..network.node_count())
                .map(|node| format!(" {:>9.9}", name(node)))
                .collect::<String>()
        };
        report.say(format!("{:9}{}", "", names(&|to| network.name(to).into())));
        for &from in &starts {
            report.say(format!(
                "{:9.9}{}",
                network.name(from),
                names(&|to| short(table.distance(from, to)))
            ));
        }
    } else if args.distances.is_none() && args.next.is_none() {
        report.say("save the table with --distances FILE and --next FILE");
    }
    report.save(&files.picture, |file| network.figure(None, None)?.save(file))?;
    report.save(&args.distances, |file| table.save_distances(file))?;
    report.save(&args.next, |file| table.save_next_hops(file))?;
    Ok(report)
}
