//! Copies text, and says no more than is known of whether that worked.

use std::io;

use crossterm::clipboard::CopyToClipboard;
use crossterm::execute;

use super::command::Command;

/// Under X11 the text is gone once the connection that offers it is closed, so that is kept.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// The terminal is asked too, since over SSH only it reaches the user. It never answers.
    pub fn copy(&mut self, text: &str) -> io::Result<Command> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        let is_copied = self.0.as_mut().is_some_and(|system| system.set_text(text).is_ok());
        let lines = format!("{} lines of Markdown", text.lines().count());
        Ok(match is_copied {
            true => Command::say(format!("Copied {lines}.")),
            false => Command::Notify(
                "Perhaps not copied",
                format!(
                    "No clipboard here, so {lines} went to the terminal. If nothing pastes, it \
                     lacks OSC 52: use `rlyeh show`."
                ),
            ),
        })
    }
}
