//! All that is specific to Unix.

mod process;
mod replace;

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
pub use std::os::unix::net::UnixStream as Socket;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

pub use process::{Abort, Process, Silence};
pub use replace::replace;

/// A request from outside to end.
#[derive(Clone, Copy)]
pub struct Signal(i32);

impl Signal {
    /// From now on the signals that would end the process go to `receive` instead.
    pub fn catch(receive: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        thread::spawn(move || signals.forever().map(Signal).for_each(receive));
        Ok(())
    }

    /// Whether a key sends it, to every process that shares the terminal.
    pub fn is_from_keyboard(self) -> bool {
        matches!(self.0, SIGINT | SIGQUIT)
    }

    /// Ends the process as the signal would have.
    pub fn obey(self) -> io::Result<()> {
        signal_hook::low_level::emulate_default_handler(self.0)
    }
}

/// Stops the job as the terminal would on Ctrl-Z, with the REPL that we may be part of, and returns
/// when the shell resumes it.
pub fn suspend() -> io::Result<()> {
    Ok(rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?)
}

/// What Julia opens when no variable names an editor.
pub fn default_editor() -> String {
    match std::fs::canonicalize("/etc/alternatives/editor") {
        _ if cfg!(target_os = "macos") => "open -t".to_owned(),
        Ok(program) => program.display().to_string(),
        Err(_) => "emacs".to_owned(),
    }
}

/// Starts a program that goes on after we end, holds none of our streams, and gets no signal from
/// our terminal.
pub fn leave_running(program: &Path, arguments: &[&str]) -> io::Result<()> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0).spawn().map(drop)
}

/// The terminal, whatever standard input is.
pub fn keyboard() -> io::Result<File> {
    File::options().read(true).write(true).open("/dev/tty")
}

/// Standard input, if it is a socket.
pub fn inherited_socket() -> io::Result<Socket> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.local_addr()?;
    socket.set_nonblocking(false)?;
    Ok(socket)
}
