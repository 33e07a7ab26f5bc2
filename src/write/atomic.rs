//! Writing a file whole or not at all: into a draft beside it, which then takes its name.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::Output;
use crate::error::{Error, Result};

pub(super) type Sink<'a> = BufWriter<&'a File>;

/// Has `write` fill the file at `path`. If anything fails, what was there before stays.
pub(super) fn save(path: &Path, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut sink = BufWriter::with_capacity(1 << 16, file);
        write(&mut sink)?;
        sink.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    };
    let saved = if Output::is_standard(path) {
        send(io::stdout().lock(), fill)
    } else {
        Target::new(path).and_then(|target| match &target.old {
            Some(old) if !old.is_file() => send(File::options().write(true).open(path)?, fill),
            _ => target.replace(fill),
        })
    };
    saved.map_err(|error| Error::from(error).in_file(path))
}

/// A pipe gets all or nothing too, and some formats must seek.
fn send(mut pipe: impl Write, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = tempfile::tempfile()?;
    fill(&draft)?;
    draft.rewind()?;
    match io::copy(&mut draft, &mut pipe).and_then(|_| pipe.flush()) {
        // Whoever closed the pipe has read all that they want.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        sent => sent,
    }
}

/// Whether `save` could begin.
pub(super) fn check(path: &Path) -> Result<()> {
    if Output::is_standard(path) {
        return Ok(());
    }
    let checked = Target::new(path).and_then(|target| match &target.old {
        Some(old) if !old.is_file() => Ok(()),
        _ => tempfile::tempfile_in(target.folder()).map(drop),
    });
    checked.map_err(|error| {
        let cause = match error.kind() {
            std::io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        Error::invalid(format!("it cannot be written: {cause}")).in_file(path)
    })
}

/// Where a path leads through any links, whether or not there is a file there yet.
pub(super) fn followed(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("its links go round in a loop"))
}

struct Target {
    /// With links followed, so that a link stays a link.
    path: PathBuf,
    old: Option<std::fs::Metadata>,
}

impl Target {
    fn new(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        match &old {
            Some(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Some(old) if old.permissions().readonly() => {
                Err(io::ErrorKind::PermissionDenied.into())
            }
            _ => Ok(Self { path: followed(path)?, old }),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    fn replace(&self, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        let mut names = tempfile::Builder::new();
        names.prefix(".isofront-");
        let create = |name: &Path| File::create_new(name);
        let draft = match unnamed::create(self.folder()) {
            Some(file) => {
                fill(&file)?;
                names.make_in(self.folder(), |name| unnamed::link(&file, name))?.into_temp_path()
            }
            None => {
                let named = names.make_in(self.folder(), create)?;
                fill(named.as_file())?;
                named.into_temp_path()
            }
        };
        if let Some(old) = &self.old {
            std::fs::set_permissions(&draft, old.permissions())?;
        }
        draft.persist(&self.path).map_err(|failure| failure.error)
    }
}

/// A draft with no name until it is whole, so that even a kill leaves nothing behind.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let can_link = Path::new("/proc/self/fd").is_dir();
        rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))
            .ok()
            .filter(|_| can_link)
            .map(File::from)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(
            CWD,
            format!("/proc/self/fd/{}", file.as_raw_fd()),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.csv");
        save(&path, |sink| sink.write_all(b"old")).unwrap();
        let failed = save(&path, |sink| {
            sink.write_all(&[0; 1 << 17]).and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert!(failed.unwrap_err().to_string().contains("result.csv"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
