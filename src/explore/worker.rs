//! Runs the engine on a thread of its own, where the newest job displaces all others.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};

use super::{
    Agreement, Claims, Entry, Explanation, Explorer, Input, Page, Query, Question, Survey,
};
use crate::infer::{Monitor, STACK_BYTES};
use crate::julia::Abort;

#[derive(Debug)]
pub enum Job {
    Page(Query),
    Explain(Query, Question),
    Survey(Query),
    Compare(Result<Claims, &'static str>),
}

#[derive(Debug)]
pub enum Answer {
    Opened(Vec<Entry>),
    /// With the warnings that have come up since the last page.
    Page(Box<Page>, Vec<String>),
    Compared(Agreement),
    Explained(Explanation),
    Surveyed(Survey),
}

pub struct Worker {
    jobs: Sender<(u64, Job)>,
    /// The one job whose answer is wanted. Its lock also guards the monitor's `cancelled`, so that
    /// a cancellation can neither be missed nor hit the job that follows.
    wanted: Arc<Mutex<u64>>,
    monitor: Arc<Monitor>,
    abort: Abort,
}

impl Worker {
    /// Opens the input as job 0. `deliver` gets each outcome with the number of its job.
    pub fn start(
        input: Input,
        calls: Vec<String>,
        deliver: impl Fn(u64, Result<Answer>) + Send + 'static,
    ) -> Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let worker =
            Self { jobs, wanted: Arc::default(), monitor: Arc::default(), abort: Abort::default() };
        let (wanted, monitor) = (worker.wanted.clone(), worker.monitor.clone());
        let abort = worker.abort.clone();
        on_engine_thread(move || {
            let opened = Explorer::open(&input, &abort, monitor)
                .and_then(|explorer| Ok((explorer.entries(&calls)?, explorer)));
            match opened {
                Ok((entries, explorer)) => {
                    deliver(0, Ok(Answer::Opened(entries)));
                    serve(explorer, &queue, &wanted, &deliver);
                }
                Err(error) => deliver(0, Err(error)),
            }
        })?;
        Ok(worker)
    }

    pub fn submit(&self, job: Job) {
        // The queue closes only when opening failed, which has been reported.
        let _ = self.jobs.send((self.cancel(), job));
    }

    /// Gives up on the job in hand, and returns the number of the next.
    pub fn cancel(&self) -> u64 {
        let mut wanted = self.wanted.lock().expect("nothing panics under this lock");
        self.monitor.cancelled.store(true, Ordering::SeqCst);
        *wanted += 1;
        *wanted
    }

    pub fn wants(&self, job: u64) -> bool {
        *self.wanted.lock().expect("nothing panics under this lock") == job
    }

    /// How far the job in hand has come.
    pub fn frames_inferred(&self) -> usize {
        self.monitor.frames_inferred.load(Ordering::Relaxed)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
        self.abort.abort();
    }
}

fn serve(
    mut explorer: Explorer,
    queue: &Receiver<(u64, Job)>,
    wanted: &Mutex<u64>,
    deliver: &dyn Fn(u64, Result<Answer>),
) {
    for (number, job) in queue {
        {
            let wanted = wanted.lock().expect("nothing panics under this lock");
            if *wanted != number {
                continue;
            }
            explorer.monitor.cancelled.store(false, Ordering::SeqCst);
            explorer.monitor.frames_inferred.store(0, Ordering::Relaxed);
        }
        let outcome = match job {
            Job::Page(query) => explorer
                .page(&query)
                .map(|page| Answer::Page(Box::new(page), explorer.new_warnings())),
            Job::Explain(query, question) => {
                explorer.explain(&query, question).map(Answer::Explained)
            }
            Job::Survey(query) => explorer.survey(&query).map(Answer::Surveyed),
            Job::Compare(claims) => explorer.agreement(&claims).map(Answer::Compared),
        };
        deliver(number, outcome);
    }
}

/// Starts a thread with the stack that inference needs.
pub fn on_engine_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let thread = thread::Builder::new().name("engine".to_owned()).stack_size(STACK_BYTES);
    thread.spawn(work).context("cannot reserve the engine's stack; raise the limit on memory")
}
