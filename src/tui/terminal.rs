//! Drives the explorer on a real terminal.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use crossterm::event::{self, KeyEventKind};
use crossterm::{execute, terminal};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::{App, Event};
use super::clipboard::Clipboard;
use super::command::{Command, Io};
use super::draw::Painter;
use super::draw::highlight::{self, Coloured};
use super::keys::{Gesture, Key, Press};
use super::layout::Size;
use super::screen::{Output, Screen, restore};
use super::state::{Bookmarks, Launch, Settings, State, files};
use super::table;
use super::task::Reply;
use crate::explore::{Outcome, Ticket, Worker};
use crate::unix::{self, Signal};

const TICK: Duration = Duration::from_millis(80);

enum Message {
    Press(Press),
    Resized,
    Unreadable(io::Error),
    Answer(Ticket, Outcome<Reply>),
    Coloured(Coloured),
    Saved,
    Signal(Signal),
}

/// Why the explorer ends, short of an error.
enum End {
    Quit,
    Signal(Signal),
}

/// `settings` is a file to use in place of the usual one, and `theme` overrules it.
pub fn explore(launch: Launch, settings: Option<&Path>, theme: Option<&str>) -> Result<()> {
    let settings = Settings::load(table::keymap(), settings, theme)?;
    ensure!(
        io::stdout().is_terminal(),
        "the explorer needs a terminal, and standard output is not one; \
         `rlyeh show` prints the IR, and `rlyeh render` the screen"
    );
    let (post, inbox) = mpsc::channel();
    let send = sender(&post);
    Signal::catch(move |signal| send(Message::Signal(signal)))?;
    let send = sender(&post);
    let bookmarks = Bookmarks::open(files::bookmarks(), &launch.input);
    let app = App::new(State::new(launch, settings, bookmarks, Size { columns: 0, rows: 0 }));
    let worker = app.start_worker(move |ticket, outcome| send(Message::Answer(ticket, outcome)))?;
    let send = sender(&post);
    worker.watch(move || send(Message::Saved));

    let screen =
        Screen::take(app.state.settings.wants_mouse).context("cannot take over the terminal")?;
    let terminal = Terminal::new(CrosstermBackend::new(Output::default()))?;
    let (reader, clipboard) = (Some(Reader::start(&post)), Clipboard::default());
    let end = Driver { app, worker, terminal, screen, clipboard, reader, post, inbox }.run()?;
    if let End::Signal(signal) = end {
        signal.obey()?;
    }
    Ok(())
}

/// Sending fails only once the explorer has ended.
fn sender(post: &Sender<Message>) -> impl Fn(Message) + use<> {
    let post = post.clone();
    move |message| drop(post.send(message))
}

struct Driver {
    app: App,
    worker: Worker,
    terminal: Terminal<CrosstermBackend<Output>>,
    screen: Screen,
    clipboard: Clipboard,
    /// `None` while the terminal is lent.
    reader: Option<Reader>,
    post: Sender<Message>,
    inbox: Receiver<Message>,
}

impl Driver {
    fn run(mut self) -> Result<End> {
        let send = sender(&self.post);
        let highlighter = highlight::start(move |coloured| send(Message::Coloured(coloured)));
        let mut painter = Painter::new(self.app.state.settings.theme());
        let mut last_tick = Instant::now();
        loop {
            let size = self.terminal.size()?;
            let size = Size { columns: size.width, rows: size.height };
            if size != self.app.state.size
                && let Some(end) = self.apply(Event::Resize(size))?
            {
                return Ok(end);
            }
            self.terminal.draw(|frame| self.app.draw(&mut painter, frame.buffer_mut()))?;
            // Should the highlighter be gone, code stays plain.
            let _ = painter.request().map(|request| highlighter.send(request));

            let was_busy = self.app.work.is_busy();
            let first =
                if was_busy { self.inbox.recv_timeout(TICK).ok() } else { self.inbox.recv().ok() };
            if !was_busy {
                last_tick = Instant::now();
            } else if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                self.app.update(Event::Tick { frames_inferred: self.worker.frames_inferred() });
            }
            let mut next = first;
            while let Some(message) = next {
                let event = match message {
                    Message::Signal(signal) => return Ok(End::Signal(signal)),
                    Message::Press(Press::Key(Key::INTERRUPT)) => return Ok(End::Quit),
                    Message::Press(Press::Key(key @ Key::SUSPEND))
                        if self.app.state.settings.keymap.action(key).is_none() =>
                    {
                        self.lend(|| unix::suspend().context("cannot suspend"))?.map(Event::Report)
                    }
                    Message::Unreadable(error) => {
                        return Err(error).context("cannot read the terminal");
                    }
                    Message::Press(press) => Some(Event::Press(press)),
                    Message::Saved => Some(Event::Saved),
                    Message::Resized => None,
                    Message::Answer(ticket, outcome) => {
                        self.worker.wants(ticket).then_some(Event::Answer(outcome))
                    }
                    Message::Coloured(coloured) => {
                        painter.learn(coloured);
                        None
                    }
                };
                if let Some(end) = event.map_or(Ok(None), |event| self.apply(event))? {
                    return Ok(end);
                }
                next = self.inbox.try_recv().ok();
            }
        }
    }

    fn apply(&mut self, event: Event) -> Result<Option<End>> {
        let mut report = None;
        for io in self.app.update(event) {
            match io {
                Io::Submit(job) => {
                    let send = sender(&self.post);
                    job.submit(
                        &self.worker,
                        Box::new(move |ticket, it| send(Message::Answer(ticket, it))),
                    );
                }
                Io::Cancel => self.worker.cancel(),
                Io::Edit(editor) => report = self.lend(|| editor.run())?,
                Io::Copy(text) => report = Some(self.clipboard.copy(&text)?),
                Io::Quit => return Ok(Some(End::Quit)),
                Io::Fail(error) => return Err(error),
            }
        }
        report.map_or(Ok(None), |report| self.apply(Event::Report(report)))
    }

    /// Lends the terminal to the editor or the shell. Gives what to tell the user if that failed.
    fn lend(&mut self, borrower: impl FnOnce() -> Result<()>) -> Result<Option<Command>> {
        if let Some(reader) = self.reader.take() {
            reader.stop();
        }
        restore();
        let outcome = borrower();
        self.screen.enter()?;
        // A new terminal remembers no cells, so it draws them all.
        execute!(io::stdout(), terminal::Clear(terminal::ClearType::All))?;
        self.terminal = Terminal::new(CrosstermBackend::new(Output::default()))?;
        // An interrupt from the keyboard was meant for the editor.
        for message in self.inbox.try_iter().collect::<Vec<_>>() {
            if !matches!(message, Message::Signal(signal) if signal.is_from_keyboard()) {
                sender(&self.post)(message);
            }
        }
        self.reader = Some(Reader::start(&self.post));
        Ok(outcome.err().as_ref().map(Command::error))
    }
}

/// The thread that reads keys. It must stop for the editor, whose keys it would take.
struct Reader {
    is_stopped: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Reader {
    fn start(post: &Sender<Message>) -> Self {
        let (is_stopped, send) = (Arc::new(AtomicBool::new(false)), sender(post));
        let stop = is_stopped.clone();
        let thread = thread::spawn(move || {
            while !stop.load(Ordering::SeqCst) {
                match Self::next() {
                    Ok(message) => message.into_iter().for_each(&send),
                    Err(error) => return send(Message::Unreadable(error)),
                }
            }
        });
        Self { is_stopped, thread }
    }

    fn next() -> io::Result<Option<Message>> {
        if !event::poll(TICK)? {
            return Ok(None);
        }
        Ok(match event::read()? {
            event::Event::Key(key) if key.kind != KeyEventKind::Release => {
                Some(Message::Press(Press::Key(key.into())))
            }
            event::Event::Mouse(mouse) => Gesture::of(mouse.kind)
                .map(|it| Message::Press(Press::Mouse(it, (mouse.column, mouse.row).into()))),
            event::Event::Resize(..) => Some(Message::Resized),
            _ => None,
        })
    }

    fn stop(self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Had it panicked, it would have stopped too.
        let _ = self.thread.join();
    }
}
