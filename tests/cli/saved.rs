//! Files as other programs save them, each against a figure that can be worked out by hand.

use serde_json::Value;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::Desk;

const FOOT: f64 = 0.3048;

fn assert_near(found: &Value, wanted: f64, what: &str) {
    let is_near = found.as_f64().is_some_and(|found| (found / wanted - 1.0).abs() < 5e-3);
    assert!(is_near, "{what}: {found} should be {wanted}");
}

/// A GeoTIFF of 11 by 3 cells, 10 units square, that rises by so much in each column.
fn ramp(rise: f32, [left, top]: [f64; 2], keys: &[[u16; 2]]) -> Vec<u8> {
    let mut directory = vec![1, 1, 0, keys.len() as u16];
    directory.extend(keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::Gray32Float>(11, 3).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, left, top, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    image.write_data(&(0..33).map(|i| rise * (i % 11) as f32).collect::<Vec<_>>()).unwrap();
    file.into_inner()
}

#[test]
fn feet_and_stretched_projections_become_true_metres() {
    let desk = Desk::new();
    let [projected, system, height_unit] = [1024, 3072, 4099];
    let utm = [500_000.0, 4e6];
    // Mercator doubles lengths at 60 degrees of latitude.
    let cases = [
        ("UTM", utm, &[[projected, 1], [system, 32633]][..], 100.0, 10.0),
        (
            "heights in feet",
            utm,
            &[[projected, 1], [system, 32633], [height_unit, 9002]],
            100.0,
            10.0 * FOOT,
        ),
        (
            "state plane",
            [6.5e6, 1.85e6],
            &[[projected, 1], [system, 2229]],
            100.0 * FOOT,
            10.0 * FOOT,
        ),
        ("Web Mercator", [0.0, 8_399_738.0], &[[projected, 1], [system, 3857]], 50.0, 10.0),
        ("World Mercator", [0.0, 8_362_699.0], &[[projected, 1], [system, 3395]], 50.0, 10.0),
    ];
    for (name, corner, keys, run, rise) in cases {
        desk.write("ramp.tif", ramp(1.0, corner, keys));
        let report = desk.report("terrain ramp.tif --from 0,1 --to 10,1 --no-picture", 0);
        assert_near(&report["ascent"], rise, name);
        assert_near(&report["distance"], f64::hypot(run, rise), name);
    }
}

#[test]
fn field_measures_a_geotiff_in_metres_and_keeps_its_place() {
    let desk = Desk::new();
    desk.write("ramp.tif", ramp(0.0, [500_000.0, 4e6], &[[1024, 1], [3072, 32633]]));
    let report = desk.report("field ramp.tif --from 10,1 --field out.tif", 0);
    let [before, after] =
        ["ramp.tif", "out.tif"].map(|name| isofront::Map::open(desk.path(name)).unwrap());
    assert_eq!(report["unit"], "m");
    assert_eq!(after.georeference().unwrap().epsg(), Some(32633));
    assert_eq!(before.cell(), after.cell());
}

fn level_grid(columns: usize, rows: usize, header: &str) -> String {
    format!(
        "ncols {columns}\nnrows {rows}\n{header}\n{}",
        ("0 ".repeat(columns) + "\n").repeat(rows)
    )
}

#[test]
fn a_grid_in_degrees_has_each_rows_own_width_and_joins_round_the_globe() {
    let desk = Desk::new();
    desk.write("world.asc", level_grid(360, 180, "xllcorner -180\nyllcorner -90\ncellsize 1"));
    desk.write("world.prj", r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]"#);
    let ten_degrees = 10f64.to_radians() * 6_371_008.8 * 60.5f64.to_radians().cos();
    for ends in ["--from 100,29 --to 110,29", "--from 355,29 --to 5,29"] {
        let report = desk.report(&format!("terrain world.asc {ends} --no-picture"), 0);
        assert_near(&report["distance"], ten_degrees, ends);
    }
}

#[test]
fn missing_data_is_not_walked_over_however_it_is_marked() {
    let desk = Desk::new();
    let header = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value";
    desk.write("digits.asc", format!("{header} -3.4028234663852886e+38\n1 -3.402823e+38 1\n"));
    desk.report("terrain digits.asc --from 0,0 --to 2,0 --no-picture", 1);

    desk.write("ramp.tif", ramp(1.0, [500_000.0, 4e6], &[[1024, 1], [3072, 32633]]));
    let band = r#"<PAMRasterBand band="1"><NoDataValue>5</NoDataValue></PAMRasterBand>"#;
    desk.write("ramp.tif.aux.xml", format!("<PAMDataset>{band}</PAMDataset>"));
    desk.report("terrain ramp.tif --from 0,1 --to 10,1 --no-picture", 1);
}

#[test]
fn a_pgm_holds_heights_up_to_its_own_greatest_value() {
    let desk = Desk::new();
    desk.write("steps.pgm", "P2\n3 1\n4095\n0 100 400\n");
    let report = desk.report("terrain steps.pgm --z-scale 1 --from 0,0 --to 2,0 --no-picture", 0);
    assert_near(&report["ascent"], 400.0, "PGM");
}

#[test]
fn edge_lists_keep_their_weights_and_their_direction() {
    let desk = Desk::new();
    let lists = [
        ("a text column first", "from,to,road,km\n1,2,High St,3\n2,3,Low St,4\n1,3,Ring,9\n"),
        ("a comment", "# From To Weight\n1 2 3\n2 3 4\n1 3 9\n3 4 1\n"),
        ("OSMnx", "u,v,key,oneway,length\n1,2,0,False,3\n2,3,0,True,4\n3,1,0,True,1\n"),
        ("Gephi", "Source,Target,Type,Weight\n1,2,Directed,3\n2,3,Directed,4\n3,1,Directed,1\n"),
        ("NetworkX", "1 2 {'weight': 3}\n2 3 {'weight': 4}\n1 3 {'weight': 9}\n"),
        ("two edges", "1,2,3\n2,3,4\n"),
        ("ids as floats", "from,to,weight\n1.0,2.0,3\n2.0,3.0,4\n"),
        ("ids with exponents", "1.0e+00,2.0e+00,3\n2.0e+00,3.0e+00,4\n"),
        ("full-width digits", "from,to,weight\n1,２,3\n2,3,4\n"),
        ("a comma in a name", "from;to;weight\n1;\"a,b\";3.500\n\"a,b\";3;3.500\n"),
        ("two forms of one name", "from,to,weight\n1,Caf\u{e9},3\nCafe\u{301},3,4\n"),
    ];
    for (name, list) in lists {
        desk.write("edges.csv", list);
        assert_near(
            &desk.report("graph route edges.csv --from 1 --to 3", 0)["distance"],
            7.0,
            name,
        );
    }
    desk.write("edges.csv", "a,b,minutes,km\n1,2,30,3\n2,3,40,4\n");
    let report = desk.report("graph route edges.csv --columns a,b,km --from 1 --to 3", 0);
    assert_near(&report["distance"], 7.0, "named columns");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let desk = Desk::new();
    desk.write("maze.png", "%PDF-1.7\n1 0 obj\n");
    let run = desk.run("solve maze.png");
    assert!(run.status == 2 && run.stderr.contains("PDF"), "{}", run.stderr);
}
