//! Tells when one of some files has been saved with other contents.
//!
//! It watches their folders, since many editors save by renaming a new file over the old one.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several events, and the file is whole only after the last.
const QUIET: Duration = Duration::from_millis(100);

type Contents = Mutex<BTreeMap<PathBuf, Vec<u8>>>;

pub struct Watch {
    watcher: RecommendedWatcher,
    /// As last seen.
    contents: Arc<Contents>,
}

impl Watch {
    pub fn start(on_save: impl Fn() + Send + 'static) -> Result<Self> {
        let (post, events) = mpsc::channel();
        let contents: Arc<Contents> = Arc::default();
        let watched = contents.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let watched = watched.lock().expect("nothing panics under this lock");
            if !event.kind.is_access() && event.paths.iter().any(|path| watched.contains_key(path))
            {
                let _ = post.send(());
            }
        })?;
        let seen = contents.clone();
        thread::spawn(move || report(&events, &seen, &on_save));
        Ok(Self { watcher, contents })
    }

    /// A file that cannot be watched is skipped. The user can still reload by hand.
    pub fn add(&mut self, files: Vec<PathBuf>) {
        // An editor writes to what a link points to.
        for file in files.into_iter().flat_map(fs::canonicalize) {
            let mut contents = self.contents.lock().expect("nothing panics under this lock");
            if let (false, Some(folder)) = (contents.contains_key(&file), file.parent()) {
                contents.insert(file.clone(), fs::read(&file).unwrap_or_default());
                drop(contents);
                let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }
}

fn report(events: &Receiver<()>, contents: &Contents, on_save: &dyn Fn()) {
    while events.recv().is_ok() {
        while events.recv_timeout(QUIET).is_ok() {}
        let mut has_changed = false;
        for (file, seen) in contents.lock().expect("nothing panics under this lock").iter_mut() {
            if let Ok(now) = fs::read(file) {
                has_changed |= std::mem::replace(seen, now) != *seen;
            }
        }
        if has_changed {
            on_save();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_is_seen_in_place_and_by_rename_time_after_time() {
        let folder = tempfile::tempdir().unwrap();
        let (file, draft) = (folder.path().join("a.jl"), folder.path().join("a.jl~"));
        fs::write(&file, "0").unwrap();
        let (post, saves) = mpsc::channel();
        let seen = file.clone();
        let mut watch = Watch::start(move || drop(post.send(fs::read(&seen).unwrap()))).unwrap();
        watch.add(vec![file.clone()]);
        for (text, is_renamed) in [("1", false), ("2", true), ("3", true), ("4", false)] {
            fs::write(if is_renamed { &draft } else { &file }, text).unwrap();
            if is_renamed {
                fs::rename(&draft, &file).unwrap();
            }
            while saves.recv_timeout(Duration::from_secs(60)).unwrap() != text.as_bytes() {}
        }
    }
}
