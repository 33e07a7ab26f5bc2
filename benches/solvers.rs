//! Times the library: `cargo bench`, or `cargo bench -- fmm2` for a part of it.

#[expect(dead_code, reason = "only square mazes are needed here")]
#[path = "../examples/samples/plan.rs"]
mod plan;

use criterion::{BatchSize, Criterion, Throughput};
use isofront::{
    Cell, Grid, Landscape, Mask, Method, Neighbours, Network, Pixel, Problem, Result, Size, Slope,
    Table, TableMethod, Terrain, WalkRules,
};

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    fields(&mut criterion)?;
    terrain(&mut criterion)?;
    networks(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}

/// A perfect maze whose walls are one pixel thick and `period` apart.
fn maze(size: Size, period: usize) -> Mask {
    let cells = ((size.width - 1) / period) as i32;
    let mut plan = plan::Plan::squares(cells, cells, |_| true);
    plan.carve(&mut fastrand::Rng::with_seed(1));
    let mut walls = Mask::empty(size);
    for side in plan.sides.iter().filter(|side| side.is_wall) {
        let (from, to) = (side.line[0], side.line[1]);
        let along =
            |a: f32, b: f32, step: usize| (a * period as f32 + (b - a) * step as f32) as usize;
        (0..=period).for_each(|step| {
            walls.set((along(from.0, to.0, step), along(from.1, to.1, step)), true)
        });
    }
    walls
}

fn fields(criterion: &mut Criterion) -> Result<()> {
    for side in [64, 256, 2048] {
        let size = Size::new(side, side)?;
        let waves = |at: Pixel| {
            1.2 + (20.0 * at.x as f32 / side as f32).sin()
                * (14.0 * at.y as f32 / side as f32).cos()
        };
        let workloads = [
            ("open", Problem::open_ground(size)),
            ("wide maze", Problem::new(maze(size, 13))),
            ("thin maze", Problem::new(maze(size, 2))),
            ("speed map", Problem::open_ground(size).speed(Grid::from_fn(size, waves))?),
        ];
        for (name, problem) in workloads {
            let (problem, mut group) =
                (problem.source((1, 1))?, criterion.benchmark_group(format!("{name} {side}")));
            group.throughput(Throughput::Elements(size.area() as u64));
            for &method in
                Method::ALL.iter().filter(|&&method| method != Method::Exact || name != "speed map")
            {
                group.bench_function(method.name(), |bencher| {
                    bencher.iter(|| problem.solve(method))
                });
            }
        }
    }
    Ok(())
}

fn terrain(criterion: &mut Criterion) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let hills = (0..40).fold(Landscape::default(), |land, _| {
        land.hill((1024.0 * random.f64(), 1024.0 * random.f64()), 45.0, 35.0)
    });
    let terrain = Terrain::new(hills.heights(Size::new(1024, 1024)?), Cell::UNIT);
    for neighbours in [Neighbours::Eight, Neighbours::Sixteen, Neighbours::ThirtyTwo] {
        let rules = WalkRules::default().max_slope(Slope::degrees(20.0)?).neighbours(neighbours);
        criterion.bench_function(&format!("terrain 1024/{neighbours:?}"), |bencher| {
            bencher.iter(|| terrain.walks_from((0, 0), rules))
        });
    }
    Ok(())
}

/// Each node is joined to those that are these many places after it.
fn network(count: usize, offsets: &[usize]) -> Result<Network> {
    let (mut network, mut random) = (Network::two_way(), fastrand::Rng::with_seed(1));
    for node in 0..count {
        network.add_node(&node.to_string());
    }
    let pairs = (0..count)
        .flat_map(|from| offsets.iter().map(move |offset| (from, from + offset)))
        .filter(|&(_, to)| to < count);
    network.add_edges(pairs.map(|(from, to)| (from, to, 1.0 + 9.0 * random.f64())))?;
    Ok(network)
}

fn networks(criterion: &mut Criterion) -> Result<()> {
    let streets = network(250_000, &[1, 500])?;
    criterion
        .bench_function("route/250000 nodes", |bencher| bencher.iter(|| streets.route(0, 249_999)));
    for count in [144, 1000] {
        for (kind, network) in [
            ("dense", network(count, &(1..count).collect::<Vec<_>>())?),
            ("sparse", network(count, &[1, 12, 13])?),
        ] {
            let mut group = criterion.benchmark_group(format!("table {kind} {count}"));
            for method in [TableMethod::Floyd, TableMethod::Dijkstra] {
                let build = |network| Table::new(network, method);
                group.bench_function(format!("{method:?}"), |bencher| {
                    bencher.iter_batched(|| network.clone(), build, BatchSize::LargeInput)
                });
            }
            let table = Table::new(network, TableMethod::Auto)?;
            let mut change = |name: &str, apply: fn(&mut Table) -> Result<()>| {
                group.bench_function(name, |bencher| {
                    bencher.iter_batched_ref(|| table.clone(), apply, BatchSize::LargeInput)
                });
            };
            change("add an edge", |table| table.set_edge(5, 100, 0.5));
            change("close an edge", |table| table.close_edge(70, 71));
        }
    }
    Ok(())
}
