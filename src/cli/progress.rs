//! A line on standard error that shows long work going on, if that is a terminal.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::infer::Monitor;
use crate::ir::escaped;

/// Work that is done sooner shows nothing.
const DELAY: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);

/// Counts the frames of whichever call is being inferred.
pub static MONITOR: LazyLock<Arc<Monitor>> = LazyLock::new(Arc::default);

/// The line is gone again when this returns, so `work` itself must print nothing.
pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    during_stages(|| doing.to_owned(), work)
}

/// The same, for work that says what it is doing now.
pub fn during_stages<T>(doing: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    let bar = ProgressBar::new_spinner();
    if bar.is_hidden() {
        return work();
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    bar.set_style(style.expect("the template is valid"));
    MONITOR.frames_inferred.store(0, Ordering::Relaxed);
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = DELAY;
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(match MONITOR.frames_inferred.load(Ordering::Relaxed) {
                    0 => escaped(&doing()),
                    frames => format!("{}: {frames} frames inferred", escaped(&doing())),
                });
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
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {elapsed} {wide_msg}");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
}
