//! The folder where compiled images of the server are kept between runs.
//!
//! An entry is named by the server's source and by the Julia that it was compiled for. It appears
//! by one rename and is never changed, so readers need no lock. One lock keeps builders apart.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{cmp, env};

use etcetera::BaseStrategy;

/// Those that were used last are kept.
const MOST_ENTRIES: usize = 6;
/// How long an image that could not be built is not tried again unasked.
const RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

const LOCK: &str = "lock";
const DRAFT: &str = "draft";
/// The file that an entry has in place of its image, with the reason.
const FAILURE: &str = "failure";

#[derive(Clone, Debug)]
pub struct Cache {
    /// Holds nothing but ours, so anything in it may be deleted.
    folder: PathBuf,
    /// Whether a run that finds no image builds it at once, and not after it has ended.
    pub(super) waits: bool,
}

impl Cache {
    /// What `$RLYEH_CACHE` and `$RLYEH_CACHE_DIR` ask for. `None` if it is switched off.
    pub fn chosen() -> Option<Self> {
        let waits = match env::var_os("RLYEH_CACHE").unwrap_or_default().to_str()? {
            "" | "on" => false,
            "wait" => true,
            _ => return None,
        };
        let named = env::var_os("RLYEH_CACHE_DIR").filter(|named| !named.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("rlyeh"));
        Self::within(&named.map(PathBuf::from).or_else(usual)?, waits)
    }

    pub(super) fn within(parent: &Path, waits: bool) -> Option<Self> {
        Some(Self { folder: path::absolute(parent).ok()?.join("server-images"), waits })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Notes that an entry has been used, if the cache can be written.
    pub(super) fn touch(&self, entry: &str) {
        let opened = File::open(self.folder.join(entry));
        let _ = opened.and_then(|entry| entry.set_modified(SystemTime::now()));
    }

    pub(super) fn has_failed_lately(&self, entry: &str) -> bool {
        let age = modified(&self.folder.join(entry).join(FAILURE)).and_then(|it| it.elapsed().ok());
        age.is_some_and(|age| age < RETRY_AFTER)
    }

    /// `None` while another process is writing.
    pub(super) fn try_lock(&self) -> io::Result<Option<Writer<'_>>> {
        let lock = self.lock_file()?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Writer { folder: &self.folder, _lock: lock })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error),
        }
    }

    pub(super) fn lock(&self) -> io::Result<Writer<'_>> {
        let lock = self.lock_file()?;
        lock.lock()?;
        Ok(Writer { folder: &self.folder, _lock: lock })
    }

    fn lock_file(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::options().create(true).append(true).open(self.folder.join(LOCK))
    }

    /// How many images there are, and their bytes.
    pub fn size(&self) -> (usize, u64) {
        let images = entries(&self.folder).filter(|entry| !entry.join(FAILURE).exists());
        let bytes = |entry: PathBuf| {
            children(&entry).filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>()
        };
        images.map(bytes).fold((0, 0), |(count, total), bytes| (count + 1, total + bytes))
    }

    /// Waits for a build that is under way, whose image would otherwise appear afterwards.
    pub fn clear(&self) -> io::Result<()> {
        let _writer = self.lock()?;
        children(&self.folder).filter(|it| !it.ends_with(LOCK)).try_for_each(|it| remove(&it))
    }
}

/// The right to change the cache.
pub(super) struct Writer<'a> {
    folder: &'a Path,
    _lock: File,
}

impl Writer<'_> {
    /// An empty folder to work in, which is deleted with the writer or else by the next one.
    pub fn draft(&self) -> io::Result<PathBuf> {
        let draft = self.folder.join(DRAFT);
        remove(&draft)?;
        fs::create_dir(&draft)?;
        Ok(draft)
    }

    /// Makes a folder into an entry. A Julia that runs from the one that it replaces goes on.
    pub fn publish(&self, made: &Path, entry: &str) -> io::Result<()> {
        let entry = self.folder.join(entry);
        remove(&entry)?;
        let mut others: Vec<_> = entries(self.folder).collect();
        others.sort_by_cached_key(|other| cmp::Reverse(modified(other)));
        others.iter().skip(MOST_ENTRIES - 1).try_for_each(|other| remove(other))?;
        fs::rename(made, entry)
    }

    pub fn publish_failure(&self, reason: &str, entry: &str) -> io::Result<()> {
        let draft = self.draft()?;
        fs::write(draft.join(FAILURE), reason)?;
        self.publish(&draft, entry)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        let _ = remove(&self.folder.join(DRAFT));
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|child| Some(child.ok()?.path()))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(folder).filter(|child| !child.ends_with(LOCK) && !child.ends_with(DRAFT))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

/// Whatever is there, if anything.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(cache: &Cache, entry: &str, age: u64) {
        let writer = cache.lock().unwrap();
        let draft = writer.draft().unwrap();
        fs::write(draft.join("Rlyeh.ji"), "image").unwrap();
        let made = SystemTime::now() - Duration::from_secs(age);
        File::open(&draft).unwrap().set_modified(made).unwrap();
        writer.publish(&draft, entry).unwrap();
    }

    #[test]
    fn keeps_the_entries_that_were_used_last_and_nothing_beside_them_is_touched() {
        let parent = tempfile::tempdir().unwrap();
        fs::write(parent.path().join("mine"), "").unwrap();
        let cache = Cache::within(parent.path(), false).unwrap();
        for n in 0..10 {
            add(&cache, &n.to_string(), 1000 - n);
            cache.touch("0");
        }
        let kept = (0..10).filter(|n| cache.folder().join(n.to_string()).exists());
        assert_eq!(kept.collect::<Vec<_>>(), [0, 5, 6, 7, 8, 9]);
        assert_eq!(cache.size(), (MOST_ENTRIES, 30));
        cache.clear().unwrap();
        assert_eq!(cache.size(), (0, 0));
        assert!(parent.path().join("mine").exists());
    }

    #[test]
    fn has_one_writer_at_a_time_and_remembers_a_failure() {
        let parent = tempfile::tempdir().unwrap();
        let cache = Cache::within(parent.path(), false).unwrap();
        let writer = cache.lock().unwrap();
        assert!(cache.try_lock().unwrap().is_none());
        writer.publish_failure("no linker", "a").unwrap();
        assert!(cache.has_failed_lately("a") && !cache.has_failed_lately("b"));
        assert_eq!(cache.size(), (0, 0));
        drop(writer);
        add(&cache, "a", 0);
        assert!(!cache.has_failed_lately("a"));
    }
}
