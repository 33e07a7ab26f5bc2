//! An airline grows between 144 cities, one route at a time, and its table of fares stays right.
//!
//! Run it with `cargo run --release --example airline`.

#![expect(clippy::print_stdout)]

use std::time::{Duration, Instant};

use isofront::{Network, Positions, Table, TableMethod};

const CITIES: usize = 144;

fn main() -> isofront::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let places: Vec<_> =
        (0..CITIES).map(|_| [random.f64() * 120.0 - 55.0, random.f64() * 360.0 - 180.0]).collect();
    let globe = Positions::on_globe(&places)?;
    let mut network = Network::two_way();
    for city in 0..CITIES {
        network.add_node(&format!("city {city}"));
    }
    let mut table = Table::new(network, TableMethod::Auto)?;

    let (mut openings, mut closings, mut routes) = (Vec::new(), Vec::new(), Vec::new());
    while routes.len() < 600 {
        let (from, to) = (random.usize(..CITIES), random.usize(..CITIES));
        let km = globe.distance(from, to);
        if from != to && km < 7000.0 && table.network().weight(from, to).is_none() {
            let began = Instant::now();
            table.set_edge(from, to, km)?;
            openings.push(began.elapsed());
            routes.push((from, to));
        }
    }
    for &(from, to) in &routes[..100] {
        let began = Instant::now();
        table.close_edge(from, to)?;
        closings.push(began.elapsed());
    }

    summarise("opening a route", openings);
    summarise("closing a route", closings);
    if let Some(trip) = table.route(0, 1) {
        let stops: Vec<_> = trip.nodes().iter().map(|&city| table.network().name(city)).collect();
        println!("{}: {:.0} km", stops.join(" → "), trip.distance());
    }
    Ok(())
}

fn summarise(change: &str, mut times: Vec<Duration>) {
    times.sort();
    println!(
        "{change}: usually {:.0?}, at worst {:.0?}, of a 16 ms frame",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}
