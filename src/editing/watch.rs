//! Tells when one of some files has been saved with other contents.
//!
//! It watches their folders, since many editors save by renaming a new file over the old one.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several events, and the file is whole only after the last.
const QUIET: Duration = Duration::from_millis(100);

type Contents = Mutex<BTreeMap<PathBuf, Vec<u8>>>;

pub struct Watch {
    watcher: RecommendedWatcher,
    /// As last seen.
    contents: Arc<Contents>,
    post: Sender<()>,
    /// When the program began to load, until its files are first added.
    started: Option<SystemTime>,
}

impl Watch {
    pub fn start(on_save: impl Fn() + Send + 'static) -> Result<Self> {
        let (post, events) = mpsc::channel();
        let contents: Arc<Contents> = Arc::default();
        let (watched, notice) = (contents.clone(), post.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let watched = watched.lock().expect("nothing panics under this lock");
            if !event.kind.is_access() && event.paths.iter().any(|path| watched.contains_key(path))
            {
                let _ = notice.send(());
            }
        })?;
        let seen = contents.clone();
        thread::spawn(move || report(&events, &seen, &on_save));
        Ok(Self { watcher, contents, post, started: Some(SystemTime::now()) })
    }

    /// A file that cannot be watched is skipped. The user can still reload by hand. One that was saved
    /// as the program first loaded counts as saved now, since Julia may have read it before.
    pub fn add(&mut self, files: Vec<PathBuf>) {
        let loading = self.started.take().map(|started| started..SystemTime::now());
        // An editor writes to what a link points to.
        for file in files.into_iter().flat_map(fs::canonicalize) {
            let mut contents = self.contents.lock().expect("nothing panics under this lock");
            if let (false, Some(folder)) = (contents.contains_key(&file), file.parent()) {
                let saved = fs::metadata(&file).and_then(|it| it.modified()).ok();
                let is_new = loading.as_ref().zip(saved).is_some_and(|it| it.0.contains(&it.1));
                let seen = if is_new { None } else { fs::read(&file).ok() };
                contents.insert(file.clone(), seen.unwrap_or_default());
                drop(contents);
                if is_new {
                    let _ = self.post.send(());
                }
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
    fn a_save_while_the_program_loads_is_not_lost() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (post, saves) = mpsc::channel();
        let mut watch = Watch::start(move || _ = post.send(())).unwrap();
        fs::write(&file, "1").unwrap();
        // The clock that stamps files lags a little.
        file.as_file().set_modified(SystemTime::now()).unwrap();
        watch.add(vec![file.path().into()]);
        assert_eq!(saves.recv_timeout(Duration::from_secs(60)), Ok(()));
    }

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
