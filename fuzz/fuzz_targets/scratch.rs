//! The readers take files, so each input is saved as one.

use std::path::PathBuf;
use std::sync::LazyLock;

/// It holds the picture that the sample ROS map names.
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("grey.pgm"), include_bytes!("../../tests/corpus/grey.pgm"))
        .unwrap();
    folder
});

pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}
