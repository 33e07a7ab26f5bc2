//! Checking where results will go, before the slow part starts.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isofront::{Map, Output};

use crate::report::Report;

/// Where the picture goes.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct PictureFile {
    /// The picture: .png, .jpg, .tif, .svg, .pdf or .gif, or - for standard output [default: STEM.COMMAND.png, if no file is named]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Draw no picture
    #[arg(long, conflicts_with = "output")]
    pub no_picture: bool,
    /// The format of a picture whose name is not given, as with -o - [default: png]
    #[arg(long, value_parser = ["png", "jpg", "tif", "svg", "pdf", "gif"])]
    pub format: Option<String>,
}

/// One run's outputs, each checked against its inputs and against the others.
pub struct Files {
    pub picture: Option<PathBuf>,
    outputs: Vec<(PathBuf, Output)>,
}

impl Files {
    /// The picture goes to `default` unless some output is named or none is wanted.
    pub fn new(
        picture: &PictureFile,
        default: Option<PathBuf>,
        others: &[(&Option<PathBuf>, Output)],
    ) -> Result<Self> {
        let is_default = !picture.no_picture && others.iter().all(|(path, _)| path.is_none());
        let is_piped = picture.output.as_deref() == Some(Path::new("-"));
        ensure!(
            is_piped || picture.format.is_none(),
            "a file's name gives its format; to write to a pipe, give -o - with --format"
        );
        ensure!(
            !is_piped || !std::io::stdout().is_terminal(),
            "standard output is a terminal; send the picture to a file or a pipe"
        );
        let usual = default.as_deref().and_then(Path::extension).and_then(OsStr::to_str);
        let piped =
            Path::new("-").with_extension(picture.format.as_deref().or(usual).unwrap_or("png"));
        let picture =
            is_piped.then_some(piped).or(picture.output.clone()).or(default.filter(|_| is_default));
        let (mut outputs, mut places) = (Vec::new(), HashSet::new());
        for (path, kind) in [(&picture, Output::Picture)].iter().chain(others) {
            let Some(path) = path else { continue };
            kind.check(path)?;
            ensure!(
                places.insert(if Output::is_standard(path) {
                    "-".into()
                } else {
                    Output::destination(path)?
                }),
                "{} is named for two outputs",
                path.display()
            );
            outputs.push((path.clone(), *kind));
        }
        Ok(Self { picture, outputs })
    }

    /// Fails if an output is one of the files that a map was read from.
    pub fn protect_map(&self, map: &Map) -> Result<()> {
        self.protect(map.file())?;
        self.protect(map.companions())
    }

    /// Fails if an output needs longitude and latitude that the map cannot give.
    pub fn check_place(&self, map: &Map, report: &mut Report) -> Result<()> {
        for (path, kind) in &self.outputs {
            if kind.check_place(path, map.georeference())? {
                report.remark(format!(
                    "{} has the map's own coordinates, since the map names no place on the Earth",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    /// Fails if an output is one of these inputs, under any spelling or link.
    pub fn protect<P: AsRef<Path>>(&self, inputs: impl IntoIterator<Item = P>) -> Result<()> {
        // Only regular files are opened to be compared: opening a pipe could wait for ever.
        let outputs: Vec<_> = self
            .outputs
            .iter()
            .map(|(output, _)| output)
            .filter(|output| output.is_file())
            .collect();
        for input in
            inputs.into_iter().filter(|input| !outputs.is_empty() && input.as_ref().is_file())
        {
            for output in &outputs {
                let is_same = same_file::is_same_file(&input, output).unwrap_or(false);
                ensure!(
                    !is_same,
                    "{} is an input, and will not be overwritten; name another output",
                    output.display()
                );
            }
        }
        Ok(())
    }
}

/// `STEM.COMMAND.png`, in the current folder.
pub fn default_picture(input: &Path, command: &str) -> PathBuf {
    let mut name =
        input.file_stem().filter(|_| input.is_file()).unwrap_or("piped".as_ref()).to_owned();
    name.push(format!(".{command}.png"));
    name.into()
}
