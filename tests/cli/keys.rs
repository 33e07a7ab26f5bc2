//! What a puzzle maker does: vectors in and out, books, pages of mazes, and difficulty.

use isofront::{Book, Map};
use serde_json::json;

use crate::Desk;

/// Its route has 5 cells, 4 turns and 3 junctions, and it has 3 dead ends.
const PLAN: [&str; 7] =
    ["# #####", "#     #", "### # #", "#   # #", "### ###", "#     #", "##### #"];

/// The two ends of each wall, with cells 40 apart.
fn walls(plan: &[&str], left: usize, top: usize) -> Vec<[usize; 4]> {
    let cells = (0..plan.len()).flat_map(|y| (0..plan[0].len()).map(move |x| (x, y)));
    let walls = cells.filter(|&(x, y)| (x + y) % 2 == 1 && plan[y].as_bytes()[x] == b'#');
    let line = |(x, y): (usize, usize)| {
        [
            left + 20 * (x - x % 2),
            top + 20 * (y - y % 2),
            left + 20 * (x + x % 2),
            top + 20 * (y + y % 2),
        ]
    };
    walls.map(line).collect()
}

fn svg(lines: &[[usize; 4]], more: &str) -> String {
    let data: String = lines.iter().map(|[a, b, c, d]| format!("M{a} {b}L{c} {d}")).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="384" height="192">{more}<path d="{data}" stroke="black" stroke-width="0.3" stroke-linecap="square"/></svg>"#
    )
}

/// A PDF with these lines on each page. A reader has to find its objects with no table of them.
fn pdf(pages: &[Vec<[usize; 4]>]) -> String {
    let kids: String = (0..pages.len()).map(|i| format!("{} 0 R ", 3 + 2 * i)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()),
    ];
    for lines in pages {
        let moves: String =
            lines.iter().map(|[a, b, c, d]| format!("{a} {b} m {c} {d} l ")).collect();
        let stream = format!("0.75 0 0 -0.75 0 144 cm 2 J 0 w {moves}S");
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 288 144]/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let body: String = objects
        .iter()
        .zip(1..)
        .map(|(object, id)| format!("{id} 0 obj\n{object}\nendobj\n"))
        .collect();
    format!("%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")
}

#[test]
fn a_hairline_svg_is_measured_in_its_own_pixels_and_stays_vectors() {
    let desk = Desk::new();
    desk.write("maze.svg", svg(&walls(&PLAN, 30, 30), ""));
    let report =
        desk.report("solve maze.svg --style key --difficulty -o key.svg --path key.csv", 0);
    assert_eq!((&report["width"], &report["height"]), (&json!(384), &json!(192)));
    assert_eq!(
        report["difficulty"],
        json!({ "cells": 5, "turns": 4, "junctions": 3, "dead_ends": 3, "loops": 0 })
    );
    let text = String::from_utf8(desk.read("key.csv")).unwrap();
    let points: Vec<Vec<f64>> = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    let corners = [[50.0, 50.0], [90.0, 50.0], [90.0, 130.0], [130.0, 130.0]];
    assert!(points.len() == 6 && points[0][1] < 20.0 && points[5][1] > 160.0, "{points:?}");
    for (point, corner) in points[1..].iter().zip(corners) {
        assert!((point[0] + 0.5 - corner[0]).hypot(point[1] + 0.5 - corner[1]) < 0.3, "{points:?}");
    }
    let key = String::from_utf8(desk.read("key.svg")).unwrap();
    assert!(key.contains(r#"width="4in""#) && !key.contains("<image"));
}

#[test]
fn an_svg_reads_no_other_file() {
    let desk = Desk::new();
    let linked = format!(
        r#"<image href="{}" width="384" height="192"/>"#,
        desk.path("assets/maze.png").display()
    );
    let pictures = ["", &linked].map(|more| {
        desk.write("maze.svg", svg(&walls(&PLAN, 30, 30), more));
        desk.report("solve maze.svg --style key -o key.png", 0);
        desk.read("key.png")
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_book_keeps_its_pages_and_each_of_its_mazes_is_solved() {
    let desk = Desk::new();
    let mut looped = PLAN;
    looped[3] = "#     #";
    desk.write(
        "book.pdf",
        pdf(&[
            vec![],
            [walls(&PLAN, 30, 30), walls(&looped, 230, 30)].concat(),
            walls(&PLAN, 130, 30),
        ]),
    );
    let report = desk.report("solve book.pdf --style key -o answers.pdf --figures counts.csv", 0);
    assert_eq!(report["passed_through"], json!([1]));
    let places: Vec<_> = report["mazes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|maze| (maze["page"].as_u64().unwrap(), (maze["from"][0].as_u64().unwrap() + 5) / 10))
        .collect();
    assert_eq!(places, [(2, 5), (2, 25), (3, 15)]);
    let counts = String::from_utf8(desk.read("counts.csv")).unwrap();
    assert_eq!(
        counts.lines().map(|line| line.rsplit(',').next().unwrap()).collect::<Vec<_>>(),
        ["loops", "0", "1", "0"]
    );

    let answers = Book::open(desk.path("answers.pdf")).unwrap();
    let red = |page: &Map| page.picture().pixels_like("red".parse().unwrap()).count();
    let pages = [1, 2, 3].map(|number| answers.page(number).unwrap());
    assert_eq!(pages[0].size().width as f64 / pages[0].fineness(), 384.0);
    assert!(
        answers.pages() == 3
            && red(&pages[0]) == 0
            && red(&pages[1]) > red(&pages[2])
            && red(&pages[2]) > 0
    );

    desk.write("broken.pdf", "%PDF-1.4\nnothing");
    let whole = pdf(&[walls(&PLAN, 30, 30)]);
    desk.write("cut.pdf", &whole[..whole.len() - 80]);
    for (line, cause) in [
        ("field book.pdf", "--page"),
        ("solve book.pdf --path p.csv", "--page"),
        ("solve broken.pdf", "damaged"),
        ("solve cut.pdf", "cut short"),
    ] {
        let run = desk.run(line);
        assert!(run.status == 2 && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
}

#[test]
fn the_size_in_print_passes_through_every_format() {
    let desk = Desk::new();
    desk.write("maze.svg", svg(&walls(&PLAN, 30, 30), ""));
    let mut input = "maze.svg".to_owned();
    for format in ["png", "jpg", "tif", "svg"] {
        desk.report(&format!("field {input} --from 1,1 --style overlay -o next.{format}"), 0);
        input = format!("next.{format}");
    }
    assert!(String::from_utf8(desk.read("next.svg")).unwrap().contains(r#"width="4in""#));
}
