//! Drives the explorer on a real terminal, and gives the terminal back however it ends.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{env, panic, thread};

use anyhow::{Context, Result, ensure};
use crossterm::event::{self, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::app::{App, Event};
use super::draw::draw;
use super::layout::Size;
use super::paint::{Colouring, Painter};
use super::theme::Theme;
use super::{Session, highlight, keys};
use crate::explore::{Answer, Worker};

const TICK: Duration = Duration::from_millis(80);

enum Message {
    Terminal(io::Result<event::Event>),
    Answer(u64, Result<Answer>),
    Coloured(String, Colouring),
    Signal(i32),
}

pub fn explore(session: Session, theme: &str) -> Result<()> {
    let theme = Theme::load(theme)?;
    ensure!(
        io::stdout().is_terminal(),
        "the explorer needs a terminal, and standard output is not one; \
         `rlyeh show` prints the IR, and `rlyeh render` the screen"
    );
    let is_colourless = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let theme = if is_colourless { Theme::colourless() } else { theme };

    let (post, inbox) = mpsc::channel();
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let send = sender(&post);
    thread::spawn(move || signals.forever().for_each(|signal| send(Message::Signal(signal))));
    let send = sender(&post);
    let highlighter =
        highlight::start(&theme, move |code, look| send(Message::Coloured(code, look)));

    let raw_mode = RawMode::enter().context("cannot take over the terminal")?;
    let send = sender(&post);
    thread::spawn(move || {
        loop {
            send(Message::Terminal(event::read()));
        }
    });
    let send = sender(&post);
    let deliver = move |job, outcome| send(Message::Answer(job, outcome));
    let worker = Worker::start(session.input.clone(), session.calls.clone(), deliver)?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::stdout()))?;
    let signal = run(&session, &mut terminal, Painter::new(theme, highlighter), &worker, &inbox)?;
    drop((worker, raw_mode));
    Ok(signal.map_or(Ok(()), signal_hook::low_level::emulate_default_handler)?)
}

/// Sending fails only once the explorer has ended.
fn sender(post: &Sender<Message>) -> impl Fn(Message) + use<> {
    let post = post.clone();
    move |message| drop(post.send(message))
}

/// Returns the signal that ended it, if one did.
fn run(
    session: &Session,
    terminal: &mut Terminal<CrosstermBackend<io::Stdout>>,
    mut painter: Painter,
    worker: &Worker,
    inbox: &Receiver<Message>,
) -> Result<Option<i32>> {
    let mut app = App::new(session, Size { columns: 0, rows: 0 });
    loop {
        terminal.draw(|frame| {
            let size = Size { columns: frame.area().width, rows: frame.area().height };
            app.update(Event::Resize(size));
            draw(&app, &mut painter, frame.buffer_mut());
        })?;
        let first = if app.is_busy() { inbox.recv_timeout(TICK).ok() } else { inbox.recv().ok() };
        if first.is_none() {
            app.update(Event::Tick { frames_inferred: worker.frames_inferred() });
        }
        for message in first.into_iter().chain(inbox.try_iter()) {
            let event = match message {
                Message::Signal(signal) => return Ok(Some(signal)),
                Message::Coloured(code, colouring) => {
                    painter.learn(code, colouring);
                    None
                }
                Message::Answer(job, outcome) => {
                    worker.wants(job).then_some(Event::Answer(outcome))
                }
                Message::Terminal(event) => match event.context("cannot read the terminal")? {
                    event::Event::Key(key) if key.kind != KeyEventKind::Release => {
                        if (key.modifiers, key.code) == (KeyModifiers::CONTROL, KeyCode::Char('c'))
                        {
                            return Ok(None);
                        }
                        keys::plain(key).map(Event::Key)
                    }
                    _ => None,
                },
            };
            if let Some(command) = event.and_then(|event| app.update(event))
                && command.obey(worker)?.is_break()
            {
                return Ok(None);
            }
        }
    }
}

struct RawMode;

impl RawMode {
    fn enter() -> io::Result<Self> {
        let drawing_thread = thread::current().id();
        let report = panic::take_hook();
        // The engine's panics come back as errors, and must not be printed over the screen.
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == drawing_thread {
                restore();
                report(panic);
            }
        }));
        terminal::enable_raw_mode()?;
        let raw_mode = Self;
        execute!(io::stdout(), EnterAlternateScreen)?;
        Ok(raw_mode)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        if !thread::panicking() {
            restore();
        }
    }
}

/// A terminal that refuses is gone, and needs no restoring.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
}
