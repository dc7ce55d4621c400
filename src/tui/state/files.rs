//! Where the user's own files are, and how one is read and replaced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use etcetera::BaseStrategy;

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

/// The file is whole, old or new, whatever happens. A link stays a link, and permissions stay.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let real =
            if path.is_symlink() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = real.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        if let Ok(old) = real.metadata() {
            if old.permissions().readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&real)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
