//! The binary, run as a user runs it, in a folder that holds a copy of the samples.

mod art;
mod bad_input;
mod commands;
mod docs;
mod ground;
mod keys;
mod pictures;
mod saved;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

struct Desk(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        ["assets", "output"]
            .iter()
            .for_each(|folder| std::fs::create_dir(desk.path(folder)).unwrap());
        for sample in std::fs::read_dir("assets").unwrap().map(|entry| entry.unwrap().path()) {
            std::fs::copy(&sample, desk.path(&sample)).unwrap();
        }
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The files at the top, with what they hold.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = std::fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
    }

    fn run(&self, line: &str) -> Run {
        let output = assert_cmd::cargo::cargo_bin_cmd!("isofront")
            .current_dir(self.0.path())
            .args(line.split_whitespace())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The JSON report of a run that ends with this status.
    fn report(&self, line: &str, status: i32) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, status, "{line}: {}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }
}
