//! Replaces a user's file so that it is never lost or left half written.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

/// Those of any new file, which the user's umask narrows.
const USUAL_MODE: u32 = 0o666;
/// As in Linux.
const MOST_LINKS: usize = 40;

/// The file is whole, old or new, whatever happens. A link stays a link, and permissions stay.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe can only be written to.
        return write(&mut File::create(path)?);
    }
    let real = link_target(path)?;
    let folder = real.parent().ok_or(ErrorKind::IsADirectory)?;
    let usual = Permissions::from_mode(USUAL_MODE);
    let mut draft = tempfile::Builder::new().permissions(usual).tempfile_in(folder)?;
    if let Some(old) = old {
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&real)?;
    Ok(())
}

/// Unlike `canonicalize`, it also follows a link to a file that is yet to be made.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_is_written_through_even_if_its_file_is_yet_to_be_made() {
        let folder = tempfile::tempdir().unwrap();
        let [link, real, circle] = ["link", "real", "circle"].map(|it| folder.path().join(it));
        symlink("real", &link).unwrap();
        for text in ["first", "second"] {
            replace(&link, |file| file.write_all(text.as_bytes())).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(&real).unwrap(), text);
        }
        replace(&link, |_| Err(ErrorKind::StorageFull.into())).unwrap_err();
        assert_eq!(fs::read_to_string(&real).unwrap(), "second");
        symlink("circle", &circle).unwrap();
        replace(&circle, |_| Ok(())).unwrap_err();
    }
}
