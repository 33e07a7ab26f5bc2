//! Many inputs at once: a line for each, and one bad file stops none of the rest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use crate::console::{Bar, Console, explained};
use crate::report::{Report, Status};

const PICTURES: [&str; 14] = [
    "png", "jpg", "jpeg", "gif", "bmp", "pbm", "pgm", "ppm", "pnm", "tif", "tiff", "webp", "svg",
    "pdf",
];

/// The files that were named, and the pictures in the folders that were, less earlier results.
pub fn inputs(named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_puzzle = |path: &PathBuf| {
        let is_picture = PICTURES.iter().any(|known| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known))
        });
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        is_picture
            && !stem.ends_with(".solve")
            && !stem.starts_with('.')
            && (path.is_file() || !path.exists())
    };
    let mut inputs = Vec::new();
    for path in named {
        if !path.is_dir() {
            inputs.push(path.clone());
            continue;
        }
        let entries =
            path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut found: Vec<PathBuf> = entries.with_context(|| path.display().to_string())?;
        found.retain(is_puzzle);
        found.sort();
        ensure!(!found.is_empty(), "{}: the folder holds no pictures", path.display());
        inputs.extend(found);
    }
    Ok(inputs)
}

/// Calls `job(input, output)` for each input, and prints the reports in the inputs' order.
pub fn run(
    inputs: &[PathBuf],
    folder: &Path,
    extension: &str,
    console: &Console,
    job: impl Fn(&Path, PathBuf) -> Result<Report> + Sync,
) -> Result<Status> {
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let outputs = outputs(inputs, folder, extension);
    let bar = console.bar();
    bar.begin("solve");
    let (next, progress) = (AtomicUsize::new(0), bar.callback());
    // The next report to print, those that are waiting behind it, and the worst status so far.
    let printing = Mutex::new((0, BTreeMap::new(), Status::Done));
    // One job for each thread at a time, so that memory does not grow with the number of inputs.
    rayon::broadcast(|_| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(input) = inputs.get(index) else { return };
            let report = job(input, outputs[index].clone()).unwrap_or_else(|error| {
                let mut report = Report::new(input, Bar::hidden());
                report.fail(Status::BadInput, explained(&error));
                report
            });
            let (printed, waiting, worst) =
                &mut *printing.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            waiting.insert(index, report);
            while let Some(report) = waiting.remove(printed) {
                *worst = console.report_briefly(&report).max(*worst);
                *printed += 1;
            }
            progress((*printed + waiting.len()) as f64 / inputs.len() as f64);
        }
    });
    Ok(printing.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()).2)
}

/// `STEM.solve.EXTENSION` for each input, with a number added where that is taken or is an input.
fn outputs(inputs: &[PathBuf], folder: &Path, extension: &str) -> Vec<PathBuf> {
    // Some file systems ignore case.
    let key = |path: &Path| {
        isofront::Output::destination(path)
            .unwrap_or_else(|_| path.into())
            .to_string_lossy()
            .to_lowercase()
    };
    let mut taken: HashSet<_> = inputs.iter().map(|input| key(input)).collect();
    let mut copies: HashMap<String, usize> = HashMap::new();
    let mut output = |input: &PathBuf| {
        let stem = input.file_stem().unwrap_or_default().to_string_lossy();
        let copy = copies.entry(stem.to_lowercase()).or_default();
        loop {
            *copy += 1;
            let number = if *copy == 1 { String::new() } else { format!("-{copy}") };
            let path = folder.join(format!("{stem}{number}.solve.{extension}"));
            if taken.insert(key(&path)) {
                return path;
            }
        }
    };
    inputs.iter().map(&mut output).collect()
}
