//! An open file, and what its first bytes say that it is.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use file_format::FileFormat;
use image::ImageFormat;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Picture(ImageFormat),
    Npy,
    Svg,
    Pdf,
    Text,
}

/// A pipe is read whole into memory, up to this many bytes.
const MOST_PIPED: usize = 1 << 30;

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(super) struct Input {
    pub reader: BufReader<Box<dyn Source>>,
    /// All that came, if it came through a pipe.
    pub piped: Option<Arc<[u8]>>,
    pub path: PathBuf,
    pub len: u64,
    pub kind: Kind,
}

/// Opens a file for `parse`, and names it in any error.
pub(super) fn with_input<T>(path: &Path, parse: impl FnOnce(Input) -> Result<T>) -> Result<T> {
    Input::open(path).and_then(parse).map_err(|error| error.in_file(path))
}

impl Input {
    fn open(path: &Path) -> Result<Self> {
        let piped = if path == Path::new("-") {
            Some(drain(std::io::stdin().lock())?)
        } else {
            match path.metadata()?.file_type() {
                kind if kind.is_file() => None,
                kind if kind.is_dir() => return Err(Error::format("it is a folder")),
                #[cfg(unix)]
                kind if std::os::unix::fs::FileTypeExt::is_fifo(&kind) => {
                    Some(drain(File::open(path)?)?)
                }
                _ => return Err(Error::format("it is not a regular file or a pipe")),
            }
        };
        let (source, len): (Box<dyn Source>, _) = match &piped {
            Some(bytes) => (Box::new(Cursor::new(bytes.clone())), bytes.len() as u64),
            None => (Box::new(File::open(path)?), path.metadata()?.len()),
        };
        let mut reader = BufReader::with_capacity(1 << 16, source);
        let kind = match reader.fill_buf()? {
            [] => return Err(Error::format("the file is empty")),
            head => kind_of(head),
        };
        Ok(Self { reader, piped, path: path.into(), len, kind })
    }

    /// The whole file as text: UTF-8, or UTF-16 with a byte-order mark.
    pub fn text(mut self) -> Result<String> {
        if let Some(name) = foreign_format(self.reader.fill_buf()?) {
            return Err(Error::format(format!("its format is {name}, which is not supported")));
        }
        crate::grid::require_memory(3 * self.len as usize)?;
        let mut bytes = Vec::new();
        self.reader.read_to_end(&mut bytes)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
            _ => Err(Error::format("it is in no known format; if it is text, save it as UTF-8")),
        }
    }

    pub fn bytes(mut self) -> Result<Vec<u8>> {
        crate::grid::require_memory(self.len as usize)?;
        let mut bytes = Vec::new();
        self.reader.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Refuses a header that claims more than the file could hold, before memory is spent on it.
    pub fn require_room(&self, claimed: usize, most_per_byte: u64, what: &str) -> Result<()> {
        if claimed as u64 > self.len.saturating_mul(most_per_byte) {
            let len = self.len;
            return Err(Error::format(format!(
                "it is cut short: {len} bytes cannot hold the {claimed} {what} that it claims"
            )));
        }
        Ok(())
    }
}

fn drain(pipe: impl Read) -> Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    if pipe.take(MOST_PIPED as u64 + 1).read_to_end(&mut bytes)? > MOST_PIPED {
        return Err(Error::format("a pipe may bring 1 GiB at most; save it as a file"));
    }
    crate::grid::require_memory(bytes.len())?;
    Ok(bytes.into())
}

fn kind_of(head: &[u8]) -> Kind {
    match (head, image::guess_format(head)) {
        ([0x93, b'N', b'U', b'M', b'P', b'Y', ..], _) => Kind::Npy,
        ([b'%', b'P', b'D', b'F', b'-', ..], _) if cfg!(feature = "documents") => Kind::Pdf,
        _ if cfg!(feature = "documents") && is_svg(head) => Kind::Svg,
        // BigTIFF.
        ([b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..], _) => Kind::Picture(ImageFormat::Tiff),
        // These two have signatures so short that a table's first name can match them.
        (_, Ok(ImageFormat::Pnm)) if !head.get(2).is_some_and(u8::is_ascii_whitespace) => {
            Kind::Text
        }
        (_, Ok(ImageFormat::Bmp)) if !head.contains(&0) => Kind::Text,
        (_, Ok(format)) => Kind::Picture(format),
        _ => Kind::Text,
    }
}

fn is_svg(head: &[u8]) -> bool {
    let text = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let is_html = text
        .get(..64)
        .is_some_and(|start| start.windows(4).any(|word| word.eq_ignore_ascii_case(b"html")));
    text.starts_with(b"<") && !is_html && text.windows(4).any(|tag| tag == b"<svg")
}

/// The name of a format that is neither read here nor plain text.
fn foreign_format(head: &[u8]) -> Option<String> {
    let scientific: [(&[u8], _); 6] = [
        (b"\x89HDF", "HDF5 or netCDF-4"),
        (b"CDF\x01", "netCDF"),
        (b"CDF\x02", "netCDF"),
        (b"LASF\0", "a LAS point cloud"),
        (b"EHFA_HEADER", "ERDAS Imagine"),
        (b"\x0e\x03\x13\x01", "HDF4"),
    ];
    if let Some((_, name)) = scientific.into_iter().find(|(magic, _)| head.starts_with(magic)) {
        return Some(name.into());
    }
    // Some signatures are only a few letters, with which a table's first name may begin.
    let is_binary = head.contains(&0) && !matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let is_document = [&b"%PDF"[..], b"%!PS", b"<svg", b"<html", b"<!DOCTYPE", b"<?xml"]
        .iter()
        .any(|start| head.starts_with(start));
    let format = FileFormat::from_bytes(head);
    let is_known = format != FileFormat::ArbitraryBinaryData && (is_binary || is_document);
    let is_sidecar = format == FileFormat::ExtensibleMarkupLanguage
        && head.windows(11).any(|word| word == b"<PAMDataset");
    (is_known && !is_sidecar).then(|| format.short_name().unwrap_or(format.name()).into())
}

/// The lines that hold something, trimmed and numbered from 1.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(separator).map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// An error about one line of a text file.
pub(super) fn at_line(line: usize, problem: impl std::fmt::Display) -> Error {
    Error::format(format!("line {line}: {problem}"))
}
