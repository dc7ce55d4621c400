//! Takes the terminal over, writes to it, and gives it back however the explorer ends.

use std::io::{self, Write};
use std::{mem, panic, thread};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use super::draw::colours::with_basic_codes;

/// The terminal in raw mode and on its alternate screen.
pub struct Screen {
    wants_mouse: bool,
}

impl Screen {
    pub fn take(wants_mouse: bool) -> io::Result<Self> {
        let drawing_thread = thread::current().id();
        let report = panic::take_hook();
        // The engine's panics come back as errors, and must not be printed over the screen.
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == drawing_thread {
                restore();
                report(panic);
            }
        }));
        let screen = Self { wants_mouse };
        screen.enter()?;
        Ok(screen)
    }

    pub fn enter(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        if self.wants_mouse { execute!(io::stdout(), EnableMouseCapture) } else { Ok(()) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !thread::panicking() {
            restore();
        }
    }
}

/// A terminal that refuses is gone, and needs no restoring.
pub fn restore() {
    let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

/// Standard output, held back until a screen is whole.
#[derive(Default)]
pub struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let text = with_basic_codes(&String::from_utf8_lossy(&mem::take(&mut self.0)));
        io::stdout().write_all(text.as_bytes())?;
        io::stdout().flush()
    }
}
