//! Edge lists, weight matrices, DIMACS and lists of nodes, and a table of whatever they give.

#![no_main]

mod scratch;

use isofront::{Network, NetworkFiles, Table, TableMethod};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (input, known) =
        (scratch::file("input", bytes), scratch::file("nodes", b"id,x,y\nA,0,0\nB,3,4\nC,1,9\n"));
    for (edges, nodes) in [(Some(&input), None), (Some(&input), Some(&known)), (None, Some(&input))]
    {
        let mut files = NetworkFiles::default();
        (files.edges, files.nodes, files.directed) =
            (edges.cloned(), nodes.cloned(), bytes.len().is_multiple_of(2));
        if let Some(network) = Network::open_with(&files)
            .ok()
            .filter(|network| (1..50).contains(&network.node_count()))
        {
            let last = network.node_count() - 1;
            let is_joined = network.route(0, last).unwrap().is_some();
            assert_eq!(
                Table::new(network, TableMethod::Floyd).unwrap().route(0, last).is_some(),
                is_joined
            );
        }
    }
});
