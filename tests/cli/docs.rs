//! Every command in the docs and the help runs as written.

use std::path::PathBuf;

use crate::Desk;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    docs.chain(["README.md".into()])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// A line that ends in `# exits 1` must do that.
fn run_commands(text: &str, desk: &Desk) -> usize {
    let lines = text.lines().filter_map(|line| {
        line.trim().strip_prefix("isofront ").or(line.strip_prefix("cargo run --release -- "))
    });
    let run = |line: &str| {
        let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
        let outcome = desk.run(command.split(" > ").next().unwrap());
        assert_eq!(
            outcome.status,
            i32::from(comment.starts_with("exits 1")),
            "{line}: {}",
            outcome.stderr
        );
    };
    lines.map(run).count()
}

#[test]
fn the_commands_in_the_docs_run_and_make_the_pictures_that_they_show() {
    let desk = Desk::new();
    let code = |page: &str| {
        page.split("```sh")
            .skip(1)
            .map(|block| block.split("```").next().unwrap())
            .collect::<String>()
    };
    assert!(pages().iter().map(|(_, page)| run_commands(&code(page), &desk)).sum::<usize>() > 30);
    let names = |folder: PathBuf| {
        let mut names: Vec<_> =
            std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.retain(|name| name != "remake");
        names.sort();
        names
    };
    assert_eq!(names(desk.path("output")), names("output".into()));
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    for (path, page) in pages() {
        for target in page.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                target.starts_with("https://") || path.parent().unwrap().join(target).exists(),
                "{} links to {target}",
                path.display()
            );
        }
    }
}

#[test]
fn the_examples_in_the_help_run() {
    let desk = Desk::new();
    for command in ["", "solve", "field", "error", "terrain", "graph route", "graph table"] {
        let help = desk.run(&format!("{command} --help")).stdout;
        assert!(run_commands(help.split_once("Examples:").unwrap().1, &desk) >= 2);
    }
}
