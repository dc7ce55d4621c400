//! The real binary in a pseudo-terminal, timed until text appears.

use std::io::{Read, Write};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rlyeh");

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Box<dyn Read + Send>,
    parser: vt100::Parser,
    /// When the program started, or the latest key was pressed.
    since: Instant,
    _pty: Box<dyn MasterPty + Send>,
    _settings: TempDir,
}

impl Terminal {
    pub fn open(arguments: &[&str]) -> Result<Self> {
        let size = PtySize { rows: 48, cols: 160, ..PtySize::default() };
        let (pair, settings) = (native_pty_system().openpty(size)?, TempDir::new()?);
        let mut command = CommandBuilder::new(BINARY);
        command.args(arguments);
        command.env("XDG_CONFIG_HOME", settings.path());
        command.env("XDG_DATA_HOME", settings.path());
        Ok(Self {
            since: Instant::now(),
            child: pair.slave.spawn_command(command)?,
            keyboard: pair.master.take_writer()?,
            output: pair.master.try_clone_reader()?,
            parser: vt100::Parser::new(size.rows, size.cols, 0),
            _pty: pair.master,
            _settings: settings,
        })
    }

    /// Milliseconds until the screen shows `text`.
    pub fn wait_for(&mut self, text: &str) -> Result<f64> {
        while !self.parser.screen().contents().contains(text) {
            self.read()?;
        }
        Ok(self.since.elapsed().as_secs_f64() * 1e3)
    }

    pub fn press(&mut self, keys: &str) -> Result<&mut Self> {
        self.since = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        Ok(self)
    }

    pub fn peak_megabytes(&self) -> Result<f64> {
        peak_megabytes(self.child.process_id().context("rlyeh has ended")?)
    }

    fn read(&mut self) -> Result<()> {
        let mut bytes = [0; 1 << 16];
        let count = self.output.read(&mut bytes).unwrap_or(0);
        ensure!(count > 0, "rlyeh ended at:\n{}", self.parser.screen().contents());
        self.parser.process(&bytes[..count]);
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The most that a process itself has held in memory, which only Linux tells.
pub fn peak_megabytes(process: u32) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("no peak is recorded")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
