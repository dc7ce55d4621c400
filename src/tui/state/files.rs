//! Where the user's own files are, and how one is read and replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use etcetera::BaseStrategy;

use crate::unix;

const FOLDER: &str = "rlyeh";

pub fn settings() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join(FOLDER).join("config.toml"))
}

pub fn bookmarks() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join(FOLDER).join("bookmarks.json"))
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let mut text = String::new();
    match File::open(path).and_then(|file| DecodeReaderBytes::new(file).read_to_string(&mut text)) {
        Ok(_) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Waits until no other rlyeh is changing the file, and keeps them waiting while the result lives.
/// It is the folder that is locked, since the file is replaced by another.
pub fn lock(path: &Path) -> Result<File> {
    let take = || -> io::Result<File> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let folder = File::open(folder)?;
        folder.lock()?;
        Ok(folder)
    };
    take().with_context(|| format!("cannot write {}", path.display()))
}

/// The caller holds the [`lock`] from before it read the file.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    unix::replace(path, |file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}
