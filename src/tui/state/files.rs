//! Where the user's own files are, and how one is locked from before it is read until it is replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

pub use crate::editing::files::{read, replace};

const FOLDER: &str = "rlyeh";

pub fn settings() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join(FOLDER).join("config.toml"))
}

pub fn bookmarks() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join(FOLDER).join("bookmarks.json"))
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
