//! Follows what Julia says of its loading, to tell slow work from a hang and to show it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

/// What Julia is precompiling, for any thread to read.
#[derive(Clone, Default, Debug)]
pub struct Precompiling(Arc<Mutex<Option<(String, Instant)>>>);

impl Precompiling {
    /// Such as `precompiling Tables, Parsers (3 done)`, and how long that has been so.
    pub fn now(&self) -> Option<(String, Duration)> {
        self.lock().as_ref().map(|(doing, since)| (doing.clone(), since.elapsed()))
    }

    fn set(&self, doing: Option<String>) {
        *self.lock() = doing.map(|doing| (doing, Instant::now()));
    }

    fn lock(&self) -> MutexGuard<'_, Option<(String, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Progress {
    /// The packages whose locks Julia waits for.
    awaited: Vec<String>,
    /// The packages whose locks it holds.
    held: Vec<String>,
    done: FxHashSet<String>,
    /// The files and packages that it has come to.
    reached: FxHashSet<String>,
    shown: Precompiling,
}

impl Progress {
    pub fn new(shown: Precompiling) -> Self {
        let (done, reached) = Default::default();
        Self { awaited: Vec::new(), held: Vec::new(), done, reached, shown }
    }

    /// `None` if the line is not about progress. Else whether Julia has come further, which a loop
    /// that includes the same file again has not.
    pub fn note(&mut self, line: &str) -> Option<bool> {
        let (event, name) = line.strip_prefix("progress ")?.split_once(' ')?;
        let take =
            |list: &mut Vec<String>| Some(list.remove(list.iter().position(|it| it == name)?));
        match event {
            "locking" => self.awaited.push(name.into()),
            "precompiling" => self.held.extend(take(&mut self.awaited)),
            "unlocked" => match take(&mut self.held) {
                Some(package) => drop(self.done.insert(package)),
                None => drop(take(&mut self.awaited)),
            },
            _ => return Some(self.reached.insert(name.into())),
        }
        self.shown.set(self.precompiling());
        Some(true)
    }

    pub fn precompiling(&self) -> Option<String> {
        let doing = match (self.held.join(", "), self.awaited.join(", ")) {
            (held, _) if !held.is_empty() => format!("precompiling {held}"),
            (_, awaited) if awaited.is_empty() => return None,
            (_, awaited) => format!("waiting for another process to precompile {awaited}"),
        };
        Some(match self.done.len() {
            0 => doing,
            done => format!("{doing} ({done} done)"),
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        // An idle Julia may end while the one that replaces it precompiles.
        if self.precompiling().is_some() {
            self.shown.set(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packages_in_hand_are_shown_until_their_locks_are_given_up() {
        let shown = Precompiling::default();
        let mut progress = Progress::new(shown.clone());
        let mut after = |events: &[&str]| {
            for event in events {
                assert_eq!(progress.note(&format!("progress {event}")), Some(true));
            }
            shown.now().map(|it| it.0).unwrap_or_default()
        };
        assert_eq!(after(&["locking A"]), "waiting for another process to precompile A");
        assert_eq!(after(&["unlocked A"]), "");
        let both = ["locking A", "locking B", "precompiling B", "precompiling A"];
        assert_eq!(after(&both), "precompiling B, A");
        assert_eq!(after(&["unlocked B"]), "precompiling A (1 done)");
        drop(progress);
        assert_eq!(shown.now(), None);
    }

    #[test]
    fn only_a_new_file_is_progress() {
        let mut progress = Progress::new(Precompiling::default());
        let lines = ["progress reached a b.jl", "progress reached a b.jl", "ready"];
        assert_eq!(lines.map(|line| progress.note(line)), [Some(true), Some(false), None]);
    }
}
