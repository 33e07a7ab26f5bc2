//! A PDF of several pages: one report, and one PDF or a picture for each page.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isofront::task::{SolveResult, SolveTask, Timings};
use isofront::{Book, Canvas, Doubt, Figure, Output, PdfPages, Style};
use serde_json::Value;

use super::{Args, Rows, describe, note_difficulty};
use crate::options::files::Files;
use crate::report::{Report, Status};

struct Page {
    number: usize,
    mazes: Vec<Value>,
    /// Whether it seems to have a maze that was not solved.
    is_in_doubt: bool,
    figure: Option<Figure>,
}

pub fn solve(
    args: &Args,
    task: &SolveTask,
    (input, book): (&Path, &Book),
    files: &Files,
    rows: &Rows,
    report: &mut Report,
) -> Result<()> {
    let is_for_one_page = [&args.path, &args.look.field, &args.look.isolines, &args.explain]
        .iter()
        .any(|file| file.is_some());
    ensure!(
        !is_for_one_page,
        "{} has {} pages, and --path, --field, --isolines and --explain are for one; pick it with --page",
        input.display(),
        book.pages()
    );
    let as_pdf = files
        .picture
        .as_ref()
        .filter(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("pdf")));
    ensure!(
        as_pdf.is_some() || !files.picture.as_ref().is_some_and(Output::is_standard),
        "only a PDF can take all {} pages to standard output; pick one with --page",
        book.pages()
    );
    let file_for = |page: usize| {
        files
            .picture
            .as_ref()
            .filter(|_| as_pdf.is_none())
            .map(|file| numbered(file, page, book.pages()))
    };
    let make = |number: usize, result: SolveResult| {
        note_difficulty(rows, input, number, &result);
        let targets = || result.trips.iter().flat_map(|trips| &trips.targets);
        let is_in_doubt = match &result.trips {
            Ok(trips) => trips.unsolved > 0 || targets().any(|target| target.path.is_none()),
            Err(doubt) => *doubt != Doubt::NoWalls,
        };
        let canvas = if result.trips.is_ok() {
            args.canvas(&result)
        } else {
            Canvas::new(result.map.picture()).style(Style::Key)
        };
        file_for(number).map(|file| canvas.save(file)).transpose()?;
        let mazes = targets()
            .filter(|target| target.path.is_some())
            .map(|target| describe::entry(result.map, target))
            .collect();
        Ok(Page {
            number,
            mazes,
            is_in_doubt,
            figure: as_pdf.map(|_| canvas.figure()).transpose()?,
        })
    };
    let (mut pdf, mut pages) = (PdfPages::default(), Vec::new());
    let take = |mut page: Page| {
        page.figure.take().map(|figure| pdf.add(figure)).transpose()?;
        pages.push(page);
        Ok(())
    };
    let began = std::time::Instant::now();
    let timed = || task.run_book(book, make, take).map(|()| began.elapsed().as_secs_f64());
    report.run(timed, |&seconds| {
        let mut timings = Timings::default();
        timings.solve = seconds;
        timings
    })?;

    describe(&pages, report);
    pages.iter().filter_map(|page| file_for(page.number)).for_each(|file| report.wrote(&file));
    Ok(report.save(&as_pdf.cloned(), |file| pdf.save(file))?)
}

fn describe(pages: &[Page], report: &mut Report) {
    let count: usize = pages.iter().map(|page| page.mazes.len()).sum();
    report.say(format!("{count} mazes solved on {} pages", pages.len()));
    report.set("pages", pages.len());
    report.set("reachable", count > 0 && pages.iter().all(|page| !page.is_in_doubt));
    for page in pages {
        for mut maze in page.mazes.iter().cloned() {
            maze["page"] = page.number.into();
            report.push("mazes", maze);
        }
    }
    let numbers = |keep: fn(&Page) -> bool| {
        pages.iter().filter(|page| keep(page)).map(|page| page.number).collect::<Vec<_>>()
    };
    let listed =
        |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let (blank, doubtful) = (
        numbers(|page| page.mazes.is_empty() && !page.is_in_doubt),
        numbers(|page| page.is_in_doubt),
    );
    if !blank.is_empty() {
        report.say(format!("passed through, with no maze: page {}", listed(&blank)));
    }
    if !doubtful.is_empty() {
        let hint = format!("hint: see why with --page {}", doubtful[0]);
        report.fail(
            Status::NoRoute,
            format!("a maze was not solved on page {}\n  {hint}", listed(&doubtful)),
        );
    } else if count == 0 {
        report.fail(Status::NoRoute, "no page has a maze".into());
    }
    report.set("passed_through", blank);
    report.set("unsolved", doubtful);
}

/// `answers-07.png` for `answers.png`.
fn numbered(file: &Path, page: usize, pages: usize) -> PathBuf {
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{page:00$}.", pages.to_string().len()));
    name.push(file.extension().unwrap_or_default());
    file.with_file_name(name)
}
