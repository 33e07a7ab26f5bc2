//! Routes and tables against Bellman and Ford's plain method.

use isofront::{Network, NetworkFiles, Table, TableMethod};
use proptest::prelude::*;

use crate::{Scratch, seeded};

/// Often zero, tiny or tied, since those are what make next hops loop.
fn weight(random: &mut fastrand::Rng, is_awkward: bool) -> f64 {
    match random.u8(0..6) {
        0 | 1 if is_awkward => 0.0,
        2 if is_awkward => 1e-15 * random.f64(),
        3 if is_awkward => 1e6 * random.f64(),
        4 => random.u8(1..4).into(),
        _ => 0.1 + 5.0 * random.f64(),
    }
}

fn random_network(random: &mut fastrand::Rng, count: usize, is_awkward: bool) -> Network {
    let mut network = if random.bool() { Network::one_way() } else { Network::two_way() };
    (0..count).for_each(|node| assert_eq!(network.add_node(&format!("n{node}")), node));
    let edges: Vec<_> = (0..random.usize(..5 * count))
        .map(|_| (random.usize(..count), random.usize(..count), weight(random, is_awkward)))
        .collect();
    network.add_edges(edges).unwrap();
    network
}

fn bellman_ford(network: &Network, start: usize) -> Vec<f64> {
    let both_ways = network.edges().flat_map(|(a, b, _)| [(a, b), (b, a)]);
    let links: Vec<_> =
        both_ways.filter_map(|(from, to)| Some((from, to, network.weight(from, to)?))).collect();
    let (mut distances, mut before) = (vec![f64::INFINITY; network.node_count()], Vec::new());
    distances[start] = 0.0;
    while distances != before {
        before.clone_from(&distances);
        links.iter().for_each(|&(from, to, weight)| {
            distances[to] = distances[to].min(distances[from] + weight)
        });
    }
    distances
}

fn agree(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-8 * a.min(b) + 1e-9
}

/// Every distance is right, and every chain of next hops arrives and is that long.
fn is_right(table: &Table) -> bool {
    let network = table.network();
    (0..network.node_count()).all(|from| {
        bellman_ford(network, from).into_iter().enumerate().all(|(to, truth)| {
            let hops: Vec<_> = std::iter::successors(Some(from), |&at| table.next_hop(at, to))
                .take(network.node_count() + 1)
                .collect();
            let length: f64 =
                hops.windows(2).map(|hop| network.weight(hop[0], hop[1]).unwrap_or(f64::NAN)).sum();
            agree(table.distance(from, to), truth)
                && if truth.is_finite() {
                    hops.last() == Some(&to) && agree(length, truth)
                } else {
                    hops.len() == 1
                }
        })
    })
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn both_methods_give_right_tables(seed: u64, count in prop_oneof![8 => 1..70usize, 1 => 250..270usize], is_awkward: bool) {
        let network = random_network(&mut fastrand::Rng::with_seed(seed), count, is_awkward);
        let truth = bellman_ford(&network, 0)[count - 1];
        prop_assert!(agree(network.route(0, count - 1).unwrap().map_or(f64::INFINITY, |route| route.distance()), truth));
        for method in [TableMethod::Floyd, TableMethod::Dijkstra] {
            prop_assert!(is_right(&Table::new(network.clone(), method).unwrap()), "{method:?}");
        }
    }

    #[test]
    fn live_changes_keep_a_table_right(seed: u64, count in 2..24usize, is_awkward: bool) {
        let mut random = fastrand::Rng::with_seed(seed);
        let network = random_network(&mut random, count, is_awkward);
        let mut tables = [Table::new(network.clone(), TableMethod::Auto).unwrap(), Table::only(network, &[1]).unwrap()];
        for _ in 0..25 {
            let known = random.choice(tables[0].network().edges().collect::<Vec<_>>()).filter(|_| random.bool());
            let (from, to) = known.map_or((random.usize(..count), random.usize(..count)), |(from, to, _)| (from, to));
            let (closes, weight) = (known.is_some() && random.bool(), weight(&mut random, is_awkward));
            for table in &mut tables {
                if closes { table.close_edge(from, to) } else { table.set_edge(from, to, weight) }.unwrap();
            }
            prop_assert!(is_right(&tables[0]));
            prop_assert!((0..count).all(|to| agree(tables[1].distance(1, to), tables[0].distance(1, to))));
        }
    }
}

fn route(network: &Network, from: &str, to: &str) -> (String, f64) {
    let route =
        network.route(network.node(from).unwrap(), network.node(to).unwrap()).unwrap().unwrap();
    (
        route.nodes().iter().map(|&node| network.name(node)).collect::<Vec<_>>().join(" "),
        route.distance(),
    )
}

#[test]
fn the_worked_examples() {
    let mut waypoints = Network::open("assets/waypoints.csv").unwrap();
    assert_eq!(route(&waypoints, "1", "5"), ("1 2 5".into(), 10.0));
    waypoints.close_edge(waypoints.node("5").unwrap(), waypoints.node("2").unwrap()).unwrap();
    assert_eq!(route(&waypoints, "1", "5"), ("1 6 5".into(), 13.0));
    let mut files = NetworkFiles::default();
    (files.edges, files.no_edge) = (Some("assets/matrix.csv".into()), Some(999.0));
    assert_eq!(route(&Network::open_with(&files).unwrap(), "0", "5"), ("0 1 4 5".into(), 8.0));
}

#[test]
fn one_network_saved_in_many_ways_reads_the_same() {
    let utf16 = |text: &str| {
        "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let scratch = Scratch::new();
    for file in [
        "from,to,weight\nÅ,B,1.5\nB,C,2.25\nB,C,9\nÅ,Å,1\n".into(),
        "\u{feff}My roads;;\r\n\r\n Source ;TARGET;Length (km)\r\nÅ;B;1,5\r\n;;\r\nB;C;2,25\r\n"
            .into(),
        "sep=|\nnote|weight|to|from\nx|1.5|B|Å\n|2.25|C|B".into(),
        "Å B 1.5\nB  C  2.25\n".into(),
        "Roads\n,Å,B,C\nÅ,0,\"1,5\",\nB,\"1,5\",0,\"2,25\"\nC,,\"2,25\",0\n".into(),
        utf16("from\tto\tweight\nÅ\tB\t1,5\nB\tC\t2,25\n"),
    ] {
        assert_eq!(
            route(&Network::open(scratch.file("edges", &file)).unwrap(), "Å", "C"),
            ("Å B C".into(), 3.75),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn a_bad_edge_is_named_with_its_line() {
    let scratch = Scratch::new();
    for (file, cause) in [
        ("from,to,weight\r\n\r\nA,B,1\r\nB,C,-5\r\n", "line 4: the weight -5 is negative"),
        ("from,to,weight\nA,B,far\n", "line 2: \"far\" is not a number"),
        ("from,to,weight\nA,B,1,5\n", "line 2: it has 4 cells"),
        ("0,1,2\n3,0,1\n2,1,0\n", "not symmetric"),
        ("1,2,5\n2,3,4\n1,3,7\n", "a matrix or a list"),
        ("p sp 2 1\na 1 3 7\n", "line 2: there is no node \"3\""),
    ] {
        let message = Network::open(scratch.file("edges", file)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn on_the_globe_routes_are_great_circles_cut_at_the_antimeridian_and_names_stay_text() {
    let (scratch, mut files) = (Scratch::new(), NetworkFiles::default());
    files.nodes =
        Some(scratch.file("nodes.csv", "ID,Longitude,Latitude\n=1+1,135,0\n<b>&,-135,0\n"));
    let network = Network::open_with(&files).unwrap();
    let route = network.route(0, 1).unwrap().unwrap();
    assert!((route.distance() - 6371.0088 * std::f64::consts::FRAC_PI_2).abs() < 1e-9);

    network.save_route(&route, scratch.path("route.geojson")).unwrap();
    let json: serde_json::Value = serde_json::from_str(&scratch.text("route.geojson")).unwrap();
    let lines = json["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    assert!(
        lines.len() == 2
            && lines[0].as_array().unwrap().last().unwrap()[0] == 180.0
            && lines[1][0][0] == -180.0
    );
    network.figure(Some(&route), None).unwrap().save(scratch.path("globe.svg")).unwrap();
    assert!(scratch.text("globe.svg").contains("&lt;b&gt;&amp;"));

    Table::new(network, TableMethod::Auto)
        .unwrap()
        .save_distances(scratch.path("table.csv"))
        .unwrap();
    assert!(scratch.text("table.csv").starts_with(",'=1+1,<b>&\n'=1+1,0,"));
    assert_eq!(Network::open(scratch.path("table.csv")).unwrap().name(0), "=1+1");
}
