//! The explorer in a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use vt100::{Color, Screen};

use crate::BINARY;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    first_modes: String,
    /// Keeps the user's own settings and bookmarks out of it.
    _home: tempfile::TempDir,
}

impl Terminal {
    fn open(no_color: &str) -> Self {
        let mut command = CommandBuilder::new(BINARY);
        command.env_clear();
        command.env("NO_COLOR", no_color);
        let mut terminal = Self::spawn(command);
        terminal.press("", "Julia agrees");
        assert!(terminal.parser.screen().alternate_screen());
        terminal
    }

    pub fn spawn(mut command: CommandBuilder) -> Self {
        let size = PtySize { rows: 30, cols: 110, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let first_modes = format!("{:?}", pair.master.get_termios().unwrap());
        let home = tempfile::tempdir().unwrap();
        command.env("COLORTERM", "truecolor");
        command.env("HOME", home.path());
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (post, output) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = post.send(bytes[..count].to_vec());
            }
        });
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard: pair.master.take_writer().unwrap(),
            pty: pair.master,
            output,
            parser: vt100::Parser::new(size.rows, size.cols, 0),
            first_modes,
            _home: home,
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&Screen) -> bool) {
        while !holds(self.parser.screen()) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("the screen stayed at:\n{}", self.parser.screen().contents());
            };
            self.parser.process(&bytes);
        }
    }

    #[track_caller]
    pub fn press(&mut self, keys: &str, expected: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.wait_until(|screen| screen.contents().contains(expected));
    }

    fn resize(&mut self, rows: u16, cols: u16) {
        self.parser.screen_mut().set_size(rows, cols);
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    /// Checks that the terminal is as it was found, and tells whether the exit was a success.
    pub fn restored(mut self) -> bool {
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        let status = self.child.wait().unwrap();
        assert_eq!(format!("{:?}", self.pty.get_termios().unwrap()), self.first_modes);
        status.success()
    }
}

/// The colour of the first letter of some text on the screen.
fn colour_of(screen: &Screen, text: &str) -> Option<Color> {
    screen.rows(0, screen.size().1).zip(0..).find_map(|(line, row)| {
        let column = line[..line.find(text)?].chars().count();
        Some(screen.cell(row, column as u16)?.fgcolor())
    })
}

#[test]
fn a_user_switches_a_layer_descends_resizes_and_quits() {
    let mut terminal = Terminal::open("");
    terminal
        .wait_until(|screen| colour_of(screen, "\"many\" :") == Some(Color::Rgb(147, 209, 136)));
    terminal.press("1", "returns Union{Int64, String}");
    terminal.press("1[[\t\r", "twice(::Float64) › exp(::Float64)");
    terminal.press("\x7fc", "Julia will not do it");

    terminal.resize(20, 60);
    terminal.wait_until(|screen| screen.rows(0, 60).last().unwrap().contains("q quit"));
    terminal.press("q", "");
    assert!(terminal.restored());
}

#[test]
fn a_key_that_comes_with_a_resize_is_not_lost() {
    let mut terminal = Terminal::open("");
    for round in 0..100 {
        terminal.resize(30, 111 + round);
        terminal.press("1", ["returns Union{Int64, String}", "returns Int64"][round as usize % 2]);
    }
}

#[test]
fn a_burst_of_keys_is_read_to_its_end() {
    let mut terminal = Terminal::open("");
    terminal.press(&format!("{}q", "jk".repeat(1500)), "");
    assert!(terminal.restored());
}

#[test]
fn no_color_is_honoured_and_ctrl_c_restores_the_terminal() {
    let mut terminal = Terminal::open("1");
    assert_eq!(colour_of(terminal.parser.screen(), "Julia agrees"), Some(Color::Default));
    terminal.press("/\x03", "");
    assert!(terminal.restored());
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_until_fg() {
    let mut shell = CommandBuilder::new("sh");
    shell.args(["-mc", "\"$0\"; echo stopped; read line; fg", BINARY]);
    let mut terminal = Terminal::spawn(shell);
    terminal.press("", "Julia agrees");
    terminal.press("\x1a", "stopped");
    assert!(!terminal.parser.screen().alternate_screen());
    terminal.press("\r", "Julia agrees");
    terminal.press("1", "returns Union{Int64, String}");
    terminal.press("q", "");
    assert!(terminal.restored());
}

#[test]
#[cfg(target_os = "linux")]
fn a_copy_with_no_clipboard_says_that_it_may_have_failed() {
    Terminal::open("").press("P", "Perhaps not copied");
}

#[test]
fn a_signal_restores_the_terminal() {
    for signal in ["TERM", "HUP", "INT"] {
        let terminal = Terminal::open("");
        let kill = format!("kill -{signal} {}", terminal.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!terminal.restored());
    }
}
