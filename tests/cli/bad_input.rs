//! Each mistake exits 2 with a message that names its cause, and no file is harmed.

use crate::Desk;

#[test]
fn mistakes_are_named_and_harm_nothing() {
    let desk = Desk::new();
    let maze = desk.read("assets/maze.png");
    desk.write("maze.png", &maze);
    desk.write("cut.png", &maze[..maze.len() / 2]);
    desk.write("empty.png", "");
    desk.write("vast.pgm", "P5 40000 40000 255\n");
    desk.write("claims.pgm", "P5 30000 30000 255\n0");
    desk.write("even.csv", "2,2\n2,2\n");
    desk.write("slow.csv", "1,1\n1,-2\n");
    desk.write("free.csv", "0,0\n0,0\n");
    desk.write("old.png", "an earlier result");
    std::fs::hard_link(desk.path("maze.png"), desk.path("twin.png")).unwrap();
    let before = desk.contents();
    for (line, cause) in [
        ("solve missing.png -o old.png", "missing.png"),
        ("solve empty.png -o old.png", "empty.png: the file is empty"),
        ("solve cut.png -o old.png", "cut.png"),
        ("solve vast.pgm", "past the limit"),
        ("solve claims.pgm", "cut short"),
        ("solve maze.png --from 5000,3 -o old.png", "5000,3 lies outside"),
        ("solve maze.png --from -1,3", "-1,3 lies outside"),
        ("solve maze.png --from 1.5,3", "--world"),
        ("solve maze.png --from --to 3,3", "missing"),
        ("solve maze.png --plain --from 28,28 --to 40,40", "wall"),
        ("solve maze.png --from purple", "colour"),
        ("solve maze.png -o twin.png", "is an input"),
        ("solve maze.png -o output/../maze.png", "is an input"),
        ("solve maze.png -o old.png --field ./old.png", "two outputs"),
        ("solve maze.png -o old.png --path way.txt", "way.txt"),
        (
            "solve maze.png -o old.png --path nowhere/way.csv",
            "way.csv: it cannot be written: its folder",
        ),
        ("solve assets/office.yaml --from 60,60 --to 70,60 -o assets/office.png", "is an input"),
        ("solve assets/office.yaml --from 1,1 --to 70,60", "--unknown free"),
        ("field free.csv", "no source"),
        ("field free.csv --from 0,0 --speed slow.csv", "slow.csv: the speed at 1,1 is -2"),
        ("field maze.png --speed even.csv", "even.csv: its size is 2×2"),
        ("field maze.png --palette mud", "viridis"),
        ("error --size 99999", "--size"),
        ("terrain maze.png --from 0,0 --to 1,1", "--z-scale"),
        ("terrain assets/hills.asc --from 0,0 --to 1,1 --max-slope 95", "95"),
        ("graph route assets/waypoints.csv --from 1 --to Zed", "Zed"),
        ("graph route assets/waypoints.csv --from 1 --close 1,5", "no edge"),
        ("graph route assets/waypoints.csv --from 1 -o old.png", "--nodes"),
    ] {
        let run = desk.run(line);
        assert!(
            run.status == 2 && run.stderr.contains(cause),
            "{line}: exit {}: {}",
            run.status,
            run.stderr
        );
        assert!(desk.contents() == before, "{line} changed a file");
    }
}
