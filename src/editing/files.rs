//! Reads and replaces a file of text that the user may also edit.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;

use crate::unix;

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let mut text = String::new();
    match File::open(path).and_then(|file| DecodeReaderBytes::new(file).read_to_string(&mut text)) {
        Ok(_) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The file is whole, old or new, whatever happens.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    unix::replace(path, |file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}
