//! A line on standard error that shows long work going on, if that is a terminal. A log gets
//! only a note of each package that is slow to precompile.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::complain;
use crate::infer::Monitor;
use crate::ir::escaped;
use crate::julia::Precompiling;

/// Work that is done sooner shows nothing.
const DELAY: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);
const LOG_DELAY: Duration = Duration::from_secs(20);

/// Counts the frames of whichever call is being inferred.
pub static MONITOR: LazyLock<Arc<Monitor>> = LazyLock::new(Arc::default);

pub static PRECOMPILING: LazyLock<Precompiling> = LazyLock::new(Precompiling::default);

/// The line is gone again when this returns, so `work` itself must print nothing.
pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    during_stages(|| doing.to_owned(), work)
}

/// The same, for work that says what it is doing now.
pub fn during_stages<T>(doing: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    let bar = ProgressBar::new_spinner();
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    bar.set_style(style.expect("the template is valid"));
    MONITOR.frames_inferred.store(0, Ordering::Relaxed);
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (mut wait, mut logged) = (DELAY, None);
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let roots = MONITOR.roots.load(Ordering::Relaxed) as u64;
                if roots > 0 {
                    bar.set_style(counting());
                    bar.set_length(roots);
                    bar.set_position(MONITOR.roots_done.load(Ordering::Relaxed) as u64);
                }
                let message =
                    match (PRECOMPILING.now(), MONITOR.frames_inferred.load(Ordering::Relaxed)) {
                        (Some((packages, elapsed)), _) => {
                            let message = format!("Julia is {packages}");
                            if bar.is_hidden()
                                && elapsed > LOG_DELAY
                                && logged.as_ref() != Some(&packages)
                            {
                                complain("note", &message);
                                logged = Some(packages);
                            }
                            message
                        }
                        (None, 0) => doing(),
                        (None, frames) => format!("{}: {frames} frames inferred", doing()),
                    };
                bar.set_message(escaped(&message));
                bar.tick();
                wait = TICK;
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}

/// A bar for a known number of steps.
pub fn counter(steps: usize) -> ProgressBar {
    ProgressBar::new(steps as u64).with_style(counting())
}

fn counting() -> ProgressStyle {
    ProgressStyle::with_template("{bar:20} {pos}/{len} {elapsed} {wide_msg}")
        .expect("the template is valid")
}
