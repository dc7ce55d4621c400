//! Runs the engine on a thread of its own, where the newest job displaces all others.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};

use super::watch::Watch;
use super::{Answer, Explorer, Input, Job};
use crate::infer::{Monitor, STACK_BYTES};
use crate::julia::Abort;

pub struct Worker {
    jobs: Sender<(u64, Job)>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Its lock also guards the monitor's `cancelled`, so that a cancellation can neither be
    /// missed nor hit the job that follows.
    control: Mutex<Control>,
    monitor: Arc<Monitor>,
    watch: Mutex<Option<Watch>>,
}

#[derive(Default)]
struct Control {
    /// The one job whose answer is wanted.
    wanted: u64,
    taken: u64,
    /// Ends the Julia in use.
    running: Abort,
    /// Ends the Julia that a reload is starting.
    loading: Option<Abort>,
}

impl Worker {
    /// Opens the input as job 0. `deliver` gets each outcome with the number of its job.
    pub fn start(
        input: Input,
        calls: Vec<String>,
        wants_reference: bool,
        deliver: impl Fn(u64, Result<Answer>) + Send + 'static,
    ) -> Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let worker = Self { jobs, shared: Arc::default() };
        let shared = worker.shared.clone();
        on_engine_thread(move || {
            let abort = shared.control().running.clone();
            let opened = Explorer::open(&input, &abort, shared.monitor.clone())
                .and_then(|explorer| Ok((explorer.entries(&calls)?, explorer)));
            match opened {
                Ok((entries, mut explorer)) => {
                    if !wants_reference {
                        explorer.forgo_reference();
                    }
                    deliver(0, Ok(Answer::Opened(entries)));
                    shared.serve(explorer, &input, &queue, &deliver);
                }
                Err(error) => deliver(0, Err(error)),
            }
        })?;
        Ok(worker)
    }

    /// Calls `on_save` whenever the program, or a file that it includes, has been saved. Where the
    /// system allows no watching, it is never called.
    pub fn watch(&self, on_save: impl Fn() + Send + 'static) {
        *lock(&self.shared.watch) = Watch::start(on_save).ok();
    }

    pub fn submit(&self, job: Job) {
        // The queue closes only when opening failed, which has been reported.
        let _ = self.jobs.send((self.cancel(), job));
    }

    /// Gives up on the job in hand, and returns the number of the next.
    pub fn cancel(&self) -> u64 {
        let mut control = self.shared.control();
        self.shared.monitor.cancelled.store(true, Ordering::SeqCst);
        if let Some(loading) = control.loading.take() {
            loading.abort();
        }
        control.wanted += 1;
        control.wanted
    }

    /// Whether to take an answer. Taking that of a reload makes the reload count.
    pub fn wants(&self, job: u64) -> bool {
        let mut control = self.shared.control();
        if control.wanted == job {
            control.taken = job;
            if let Some(loaded) = control.loading.take() {
                std::mem::replace(&mut control.running, loaded).abort();
            }
        }
        control.wanted == job
    }

    /// How far the job in hand has come.
    pub fn frames_inferred(&self) -> usize {
        self.shared.monitor.frames_inferred.load(Ordering::Relaxed)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
        self.shared.control().running.abort();
    }
}

impl Shared {
    fn control(&self) -> MutexGuard<'_, Control> {
        lock(&self.control)
    }

    fn serve(
        &self,
        mut explorer: Explorer,
        input: &Input,
        queue: &Receiver<(u64, Job)>,
        deliver: &dyn Fn(u64, Result<Answer>),
    ) {
        // The screen goes on with its old queries unless it has taken a reload's answer, which may
        // cross a cancellation. Until then the old explorer stays in charge.
        let mut reloaded: Option<(u64, Explorer)> = None;
        for (number, job) in queue {
            let (is_wanted, taken) = self.begin(number);
            if let Some((_, new)) = reloaded.take().filter(|reloaded| reloaded.0 == taken) {
                explorer = new;
            }
            if !is_wanted {
                continue;
            }
            let mut new = None;
            let outcome = explorer.answer(job, || Ok(new.insert(self.reopen(input, number)?)));
            reloaded = new
                .filter(|_| matches!(outcome, Ok(Answer::Reloaded { .. })))
                .map(|new| (number, new));
            if reloaded.is_none() {
                self.control().loading = None;
            }
            let may_add_files = matches!(
                outcome,
                Ok(Answer::Page(..) | Answer::Methods(_) | Answer::Reloaded { .. })
            );
            deliver(number, outcome);
            if let Some(watch) = lock(&self.watch).as_mut().filter(|_| may_add_files) {
                watch.add(reloaded.as_ref().map_or(&explorer, |new| &new.1).files());
            }
        }
    }

    /// Whether a job is still wanted, and the latest job whose answer was taken.
    fn begin(&self, number: u64) -> (bool, u64) {
        let control = self.control();
        if control.wanted == number {
            self.monitor.cancelled.store(false, Ordering::SeqCst);
            self.monitor.frames_inferred.store(0, Ordering::Relaxed);
        }
        (control.wanted == number, control.taken)
    }

    fn reopen(&self, input: &Input, number: u64) -> Result<Explorer> {
        let abort = Abort::default();
        {
            let mut control = self.control();
            ensure!(control.wanted == number, "cancelled");
            control.loading = Some(abort.clone());
        }
        Explorer::open(input, &abort, self.monitor.clone())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under this lock")
}

/// Starts a thread with the stack that inference needs.
pub fn on_engine_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let thread = thread::Builder::new().name("engine".to_owned()).stack_size(STACK_BYTES);
    thread.spawn(work).context("cannot reserve the engine's stack; raise the limit on memory")
}
