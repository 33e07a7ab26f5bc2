//! What a GIS analyst and a roboticist do: costs, hikes, reach, web maps and waypoints.

use isofront::{Map, Point};
use serde_json::Value;

use crate::Desk;

const UTM_33: &str = r#"PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;

/// 41 by 41 cells of 10 m. With no shift, the lower left one is where the zone's meridian meets the equator.
fn grid(desk: &Desk, stem: &str, shift: f64, value: impl Fn(usize, usize) -> f64) {
    let row = |y| (0..41).map(|x| format!("{} ", value(x, y))).collect::<String>() + "\n";
    let header =
        format!("ncols 41\nnrows 41\nxllcenter {}\nyllcenter 0\ncellsize 10\n", 500_000.0 + shift);
    desk.write(&format!("{stem}.asc"), header + &(0..41).map(row).collect::<String>());
    desk.write(&format!("{stem}.prj"), UTM_33);
}

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap()
}

fn table(desk: &Desk, name: &str) -> (String, Vec<Vec<f64>>) {
    let text = String::from_utf8(desk.read(name)).unwrap();
    let rows = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect());
    (text.lines().next().unwrap().into(), rows.collect())
}

#[test]
fn a_cost_raster_is_enough_and_its_place_reaches_every_output() {
    let desk = Desk::new();
    grid(&desk, "cost", 0.0, |x, y| if (x, y) == (5, 5) { -9999.0 } else { 3.0 });
    let report = desk.report("solve --cost cost.asc --lonlat --from 15,0 --to 15,0.0036188 --field time.tif --path way.geojson", 0);
    assert!((number(&report, "distance") - 1200.0).abs() < 1e-3 && report["unit"] == "m");
    let time = Map::open(desk.path("time.tif")).unwrap();
    assert_eq!(time.unknown().unwrap().pixels().collect::<Vec<_>>(), [(5, 5).into()]);
    let place = time.georeference().unwrap();
    assert!(
        (place.globe().unwrap().lonlat(place.to_world(Point::new(0.0, 40.0))).unwrap().x - 15.0)
            .abs()
            < 1e-9
    );

    // At the equator a degree of latitude is 110,574.3 m, which the projection shrinks by 0.9996.
    let json: Value = serde_json::from_slice(&desk.read("way.geojson")).unwrap();
    let end = json["features"][0]["geometry"]["coordinates"].as_array().unwrap().last().unwrap();
    assert!(end[0] == 15.0 && (end[1].as_f64().unwrap() - 400.0 / 0.9996 / 110_574.3).abs() < 1e-8);
    assert!(json.get("crs").is_none());
}

#[test]
fn rasters_that_do_not_lie_over_each_other_are_refused_with_the_difference() {
    let desk = Desk::new();
    grid(&desk, "flat", 0.0, |_, _| 7.0);
    grid(&desk, "moved", 30.0, |_, _| 2.0);
    grid(&desk, "far", 0.0, |_, _| 2.0);
    desk.write("far.prj", UTM_33.replace("15.0", "21.0"));
    for (cost, cause) in [("moved", "corner is at 500025,405"), ("far", "coordinate system")] {
        let run = desk.run(&format!("terrain flat.asc --from 0,0 --cost {cost}.asc"));
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_hike_takes_toblers_time_each_way_times_any_cost() {
    let desk = Desk::new();
    grid(&desk, "ramp", 0.0, |x, _| 100.0 + x as f64);
    grid(&desk, "mud", 0.0, |_, _| 2.5);
    for (ends, grade) in [("--from 0,9 --to 40,9", 0.1f64), ("--from 40,9 --to 0,9", -0.1)] {
        let seconds = 400.0 / (6.0 / 3.6 * (-3.5 * (grade + 0.05).abs()).exp());
        for (more, factor) in [("", 1.0), ("--cost mud.asc --neighbours 32", 2.5)] {
            let report = desk.report(
                &format!("terrain ramp.asc {ends} --hiking {more} --spacing 100 --path way.csv"),
                0,
            );
            assert!((number(&report, "distance") / (factor * seconds) - 1.0).abs() < 1e-9);
            assert!((number(&report, "length") - 400f64.hypot(40.0)).abs() < 1e-9);
            let (header, rows) = table(&desk, "way.csv");
            assert_eq!(header, "x,y,world_x,world_y,height,distance,time,heading");
            assert!(
                rows.len() == 6
                    && (rows[2][5] - 200.0).abs() < 1e-9
                    && rows[0][7].cos() == grade.signum()
            );
        }
    }
}

#[test]
fn reach_is_shared_among_several_starts_and_stops_at_a_limit() {
    let desk = Desk::new();
    grid(&desk, "flat", 0.0, |_, _| 7.0);
    let line = "terrain flat.asc --from 10,20 --from 30,20 --max-distance 85 --contours 50 --labels near.tif --isolines reach.geojson";
    assert!((80.0..=85.0).contains(&number(&desk.report(line, 0), "greatest")));
    let near = isofront::Terrain::open(desk.path("near.tif")).unwrap();
    assert!(
        near.heights()[(17, 20)] == 0.0
            && near.heights()[(23, 20)] == 1.0
            && near.heights()[(20, 20)].is_nan()
    );
    let json: Value = serde_json::from_slice(&desk.read("reach.geojson")).unwrap();
    let [ring] = &json["features"].as_array().unwrap()[..] else { panic!("{json}") };
    assert!(
        ring["properties"]["level"] == 50.0
            && ring["geometry"]["coordinates"].as_array().unwrap().len() == 2
    );
}

#[test]
fn an_srtm_tile_lies_where_its_name_says_and_makes_a_track_for_a_gps() {
    let desk = Desk::new();
    let heights = (0..121 * 121)
        .flat_map(|i: i16| if i == 1 { i16::MIN } else { 300 + i / 121 }.to_be_bytes());
    desk.write("s34w071.hgt", heights.collect::<Vec<_>>());
    let report =
        desk.report("terrain s34w071.hgt --lonlat --from -71,-33 --to -71,-34 --path way.gpx", 0);
    assert!(
        (number(&report, "length") - 111_195.1).abs() < 0.2 && number(&report, "ascent") == 120.0
    );
    let track = String::from_utf8(desk.read("way.gpx")).unwrap();
    assert!(track.contains(r#"<trkpt lat="-34" lon="-71"><ele>420.00</ele></trkpt>"#));
    assert!(desk.run("terrain s34w071.hgt --from 1,0").stderr.contains("no data"));
    assert!(
        desk.run("solve assets/office.yaml --from 60,60 --to 70,70 --path way.gpx")
            .stderr
            .contains("longitude")
    );
}

#[test]
fn waypoints_are_evenly_spaced_and_no_step_between_them_comes_too_near_a_wall() {
    let desk = Desk::new();
    let walls = Map::open("assets/office.yaml")
        .unwrap()
        .walls()
        .unwrap()
        .pixels()
        .map(|at| at.centre())
        .collect::<Vec<_>>();
    let gap = |at: [f64; 2]| {
        let to = |wall: &Point| {
            ((wall.x - at[0]).abs() - 0.5).max(0.0).hypot(((wall.y - at[1]).abs() - 0.5).max(0.0))
        };
        0.05 * walls.iter().map(to).fold(f64::MAX, f64::min)
    };
    let mean_gaps = ["--spacing 0.5", "--spacing 0.5 --inflation 1", "--spacing 3"].map(|options| {
        desk.report(&format!("solve assets/office.yaml --world --from -8,4 --to 8,-5 --radius 0.3 {options} --path way.csv"), 0);
        let (rows, spacing) = (table(&desk, "way.csv").1, if options.ends_with('3') { 3.0 } else { 0.5 });
        let (mut gaps, mut short) = (Vec::new(), 0);
        for pair in rows.windows(2) {
            let (dx, dy) = (pair[1][2] - pair[0][2], pair[1][3] - pair[0][3]);
            assert!(dx.hypot(dy) < spacing + 1e-6 && (dy.atan2(dx) - pair[0][4]).cos() > 1.0 - 1e-9);
            short += usize::from(dx.hypot(dy) < spacing - 1e-6);
            gaps.extend((0..10).map(|i| gap([0, 1].map(|axis| pair[0][axis] + (pair[1][axis] - pair[0][axis]) * f64::from(i) / 10.0))));
        }
        assert!(gaps.iter().all(|&gap| gap > 0.3 - 1e-6) && short <= 2 + 3 * usize::from(spacing > 1.0), "{options}: {short}");
        gaps.iter().sum::<f64>() / gaps.len() as f64
    });
    assert!(mean_gaps[1] > 1.1 * mean_gaps[0], "{mean_gaps:?}");
}

#[test]
fn a_ros_speed_map_slows_a_robot_by_its_occupancy() {
    let desk = Desk::new();
    desk.write("zone.pgm", format!("P2 11 1 255 {}", "102 ".repeat(11)));
    desk.write("zone.yaml", "image: zone.pgm\nmode: scale\nresolution: 0.1\norigin: [0, 0, 0]\noccupied_thresh: 1\nfree_thresh: 0");
    let report = desk.report("solve --speed zone.yaml --from 0,0 --to 10,0 --no-picture", 0);
    assert!((number(&report, "distance") - 1.0 / 0.4).abs() < 1e-5, "{report}");
}
