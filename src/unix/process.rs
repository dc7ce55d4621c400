//! A child that exchanges lines with us over a socket, and cannot outlive us.
//!
//! A shell leads the child's process group and waits on a socket whose other end only we hold.
//! However we end, the kernel closes that end, and the shell kills the whole group. A child
//! that has files to remove is first asked to end.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, ErrorKind, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How often a wait for an answer checks that the child lives. The socket alone does not tell,
/// since a process that the child started may hold it open.
const POLL: Duration = Duration::from_millis(50);
/// The last line that came says how to end. Descriptor 3 is the child's output, which closes once
/// the child and those that share it have ended.
const WATCHDOG: &str = "exec 3<&1 >/dev/null; trap '' HUP TERM
    while read -r line; do manner=$line; done
    if [ \"$manner\" = gently ]; then
        kill -s TERM 0
        { command -p sleep 10; kill -s KILL 0; } &
        command -p cat <&3
    fi
    kill -s KILL 0";
const KEPT_OUTPUT_BYTES: usize = 4096;
const SHOWN_OUTPUT_LINES: usize = 20;

/// Ends, from any thread, every Julia that was or will be started with it.
#[derive(Clone, Default)]
pub struct Abort(Arc<Mutex<Lifelines>>);

#[derive(Default)]
struct Lifelines {
    is_aborted: bool,
    held: Vec<Weak<UnixStream>>,
}

impl Abort {
    pub fn abort(&self) {
        let mut lifelines = lock(&self.0);
        lifelines.is_aborted = true;
        for lifeline in lifelines.held.drain(..).filter_map(|held| held.upgrade()) {
            let _ = lifeline.shutdown(Shutdown::Both);
        }
    }

    pub fn is_aborted(&self) -> bool {
        lock(&self.0).is_aborted
    }
}

/// Why no line came.
pub enum Silence {
    Aborted,
    TimedOut,
    Ended(ExitStatus),
}

pub struct Process {
    child: Child,
    watchdog: Watchdog,
    channel: BufReader<UnixStream>,
    /// The end of what the child wrote to its standard output and error.
    output: Arc<Mutex<VecDeque<u8>>>,
    drain: JoinHandle<()>,
    abort: Abort,
    is_gentle: bool,
}

impl Process {
    pub fn spawn(mut command: Command, timeout: Duration, abort: &Abort) -> io::Result<Self> {
        let (channel, childs_end) = UnixStream::pair()?;
        channel.set_read_timeout(Some(POLL))?;
        channel.set_write_timeout(Some(timeout.max(POLL)))?;
        let (printed, printer) = io::pipe()?;
        let watchdog = Watchdog::spawn(printed.try_clone()?)?;
        let child = command
            .stdin(OwnedFd::from(childs_end))
            .stdout(printer.try_clone()?)
            .stderr(printer)
            .process_group(watchdog.shell.id() as i32)
            .spawn()?;
        lock(&abort.0).held.push(Arc::downgrade(&watchdog.lifeline));
        let output = Arc::default();
        let kept = Arc::clone(&output);
        let drain = thread::spawn(move || keep_tail(printed, &kept));
        let channel = BufReader::new(channel);
        Ok(Self { child, watchdog, channel, output, drain, abort: abort.clone(), is_gentle: false })
    }

    /// Whether the child is to be asked to end, and given a few seconds, before it is killed.
    pub fn end_gently(&mut self, is_gentle: bool) {
        let manner = if is_gentle { "gently\n" } else { "at once\n" };
        // A watchdog that takes no more lines is already ending the child.
        let _ = (&*self.watchdog.lifeline).write_all(manner.as_bytes());
        self.is_gentle = is_gentle;
    }

    pub fn write(&mut self, lines: &str) {
        // A child that cannot take a line will not answer it either, and reading tells why.
        let _ = self.channel.get_ref().write_all(lines.as_bytes());
    }

    pub fn read_line(&mut self, deadline: Instant) -> Result<String, Silence> {
        let mut line = Vec::new();
        let mut ended = None;
        loop {
            let read = self.channel.read_until(b'\n', &mut line);
            if line.pop_if(|last| *last == b'\n').is_some() {
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            if self.abort.is_aborted() {
                return Err(Silence::Aborted);
            }
            // The end is reported one read after it is seen, so that last words are not lost.
            if let Some(status) = ended {
                return Err(Silence::Ended(status));
            }
            ended = self.child.try_wait().ok().flatten();
            if ended.is_none() && Instant::now() > deadline {
                return Err(Silence::TimedOut);
            }
            if !read.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                thread::sleep(POLL / 10);
            }
        }
    }

    /// Ends the child, and gives its last lines as a paragraph to add to a message.
    pub fn last_output(&mut self) -> String {
        // A child that is asked to end prints a long stack, which says nothing of the failure.
        let before = self.is_gentle.then(|| lock(&self.output).clone());
        self.end();
        let started = Instant::now();
        while !self.drain.is_finished() && started.elapsed() < POLL * 10 {
            thread::sleep(POLL / 10);
        }
        let mut output = before.unwrap_or_else(|| lock(&self.output).clone());
        let text = String::from_utf8_lossy(output.make_contiguous());
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        match &lines[lines.len().saturating_sub(SHOWN_OUTPUT_LINES)..] {
            [] => String::new(),
            last => format!("\nIts last output:\n  {}", last.join("\n  ")),
        }
    }

    fn end(&mut self) {
        self.watchdog.end();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

struct Watchdog {
    shell: Child,
    lifeline: Arc<UnixStream>,
}

impl Watchdog {
    fn spawn(childs_output: PipeReader) -> io::Result<Self> {
        let (lifeline, shells_end) = UnixStream::pair()?;
        let shell = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .stdin(OwnedFd::from(shells_end))
            .stdout(childs_output)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { shell, lifeline: Arc::new(lifeline) })
    }

    fn end(&mut self) {
        let _ = self.lifeline.shutdown(Shutdown::Both);
        let _ = self.shell.wait();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.end();
    }
}

fn keep_tail(mut printed: PipeReader, kept: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; 1 << 14];
    while let Ok(count @ 1..) = printed.read(&mut chunk) {
        let mut kept = lock(kept);
        kept.extend(&chunk[..count]);
        let excess = kept.len().saturating_sub(KEPT_OUTPUT_BYTES);
        kept.drain(..excess);
    }
}

/// What these locks guard is valid at every step, so a panic elsewhere cannot spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
