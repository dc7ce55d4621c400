//! Runs the engine on a thread of its own, where the newest request displaces all others.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};

use super::session::Session;
use super::{Entry, Failure, Input, Outcome, Request};
use crate::editing::Watch;
use crate::infer::{Monitor, STACK_BYTES};
use crate::julia::Abort;

pub struct Worker {
    tasks: Sender<(Ticket, Task)>,
    shared: Arc<Shared>,
}

/// Numbers the requests, so that the outcome of one that was displaced can be told and dropped.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Ticket(u64);

/// Answers one request and hands on its outcome.
type Task = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Default)]
struct Shared {
    /// Its lock also guards the monitor's `cancelled`, so that a cancellation can neither be
    /// missed nor hit the request that follows.
    control: Mutex<Control>,
    monitor: Arc<Monitor>,
    watch: Mutex<Option<Watch>>,
}

#[derive(Default)]
struct Control {
    /// The one request whose answer is wanted.
    wanted: Ticket,
    /// The latest request whose answer was taken.
    taken: Ticket,
    /// Ends the Julia in use.
    running: Abort,
    /// Ends the Julia that a reload is starting.
    loading: Option<Abort>,
}

impl Worker {
    /// Opens the input. `then` gets the calls to explore, which are none for a program that was
    /// given no call.
    pub fn start(
        input: Input,
        calls: Vec<String>,
        wants_reference: bool,
        own_modules: Vec<String>,
        then: impl FnOnce(Ticket, Outcome<Vec<Entry>>) + Send + 'static,
    ) -> Result<Self> {
        let (tasks, queue) = mpsc::channel();
        let worker = Self { tasks, shared: Arc::default() };
        let shared = worker.shared.clone();
        on_engine_thread(move || {
            let abort = shared.control().running.clone();
            let opened =
                Session::open(input, wants_reference, own_modules, abort, shared.monitor.clone())
                    .and_then(|session| Ok((session.explorer.entries(&calls)?, session)));
            match opened {
                Ok((entries, session)) => {
                    then(Ticket::default(), Ok(entries));
                    shared.serve(session, &queue);
                }
                Err(error) => then(Ticket::default(), Err(Failure::Error(error))),
            }
        })?;
        Ok(worker)
    }

    /// Calls `on_save` whenever the program, or a file that it includes, has been saved. Where the
    /// system allows no watching, it is never called.
    pub fn watch(&self, on_save: impl Fn() + Send + 'static) {
        *lock(&self.shared.watch) = Watch::start(on_save).ok();
    }

    /// Displaces any earlier request. `then` runs on the engine's thread, unless this request is
    /// itself displaced before it begins.
    pub fn submit<R: Request>(
        &self,
        request: R,
        then: impl FnOnce(Ticket, Outcome<R::Answer>) + Send + 'static,
    ) {
        self.cancel();
        let (ticket, shared) = (self.shared.control().wanted, self.shared.clone());
        let task = move |session: &mut Session| {
            let outcome = request.run(session);
            if !session.has_successor() {
                shared.control().loading = None;
            }
            let may_have_new_files = R::MAY_LOAD_FILES && outcome.is_ok();
            then(ticket, outcome);
            if let Some(watch) = lock(&shared.watch).as_mut().filter(|_| may_have_new_files) {
                watch.add(session.files());
            }
        };
        // The queue closes only when opening failed, which has been reported.
        let _ = self.tasks.send((ticket, Box::new(task)));
    }

    /// Gives up the request in hand.
    pub fn cancel(&self) {
        let mut control = self.shared.control();
        self.shared.monitor.cancelled.store(true, Ordering::SeqCst);
        if let Some(loading) = control.loading.take() {
            loading.abort();
        }
        control.wanted.0 += 1;
    }

    /// Whether to take an outcome. A reload takes effect only once its outcome is taken.
    pub fn wants(&self, ticket: Ticket) -> bool {
        let mut control = self.shared.control();
        if control.wanted == ticket {
            control.taken = ticket;
            if let Some(loaded) = control.loading.take() {
                std::mem::replace(&mut control.running, loaded).abort();
            }
        }
        control.wanted == ticket
    }

    /// How far the request in hand has come.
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

    fn serve(&self, mut session: Session, queue: &Receiver<(Ticket, Task)>) {
        let mut latest = Ticket::default();
        for (ticket, task) in queue {
            let (mut control, abort) = (self.control(), Abort::default());
            let (is_wanted, is_latest_taken) = (control.wanted == ticket, control.taken == latest);
            if is_wanted {
                self.monitor.cancelled.store(false, Ordering::SeqCst);
                self.monitor.frames_inferred.store(0, Ordering::Relaxed);
                control.loading = Some(abort.clone());
            }
            drop(control);
            session.begin(is_latest_taken, abort);
            if is_wanted {
                task(&mut session);
            }
            latest = ticket;
        }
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
