//! The Julia of a REPL, which has started us with a socket to it as standard input.
//!
//! We send it the server's source, so its package stays tiny and suits any version of ours.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::child::{OLDEST_VERSION, SUPPORTED, named};
use super::embedded::{ATTACHING, Parts, SOURCES, literal, server};
use crate::read::{self, FactSource, Loss, Reader};
use crate::unix::{self, Socket};

const GONE: &str = "the REPL's Julia no longer answers";

#[derive(Clone)]
pub struct Repl {
    channel: Arc<Mutex<Channel>>,
    version: [u32; 3],
}

struct Channel {
    socket: BufReader<Socket>,
    parts: Parts,
}

impl Repl {
    pub fn attach() -> Result<Self> {
        let socket = unix::inherited_socket()
            .context("--repl is for the Julia package that `rlyeh setup` writes")?;
        let mut channel = Channel { socket: BufReader::new(socket), parts: Parts(vec![SOURCES]) };
        let source = format!(
            "{}include_string(Session, {}, \"rlyeh\")\nSession",
            server(),
            literal(&[SOURCES, ATTACHING].concat())
        );
        let greeting = channel.exchange(&format!("{}\n{source}", source.len() + 1));
        let version = greeting.ok().as_deref().and_then(read::julia_version).context(GONE)?;
        ensure!(version >= OLDEST_VERSION, "this is {}, and {SUPPORTED}", named(version));
        Ok(Self { channel: Arc::new(Mutex::new(channel)), version })
    }

    /// A reader that has asked nothing yet, and so sees Julia as it is now.
    pub fn reader(&self) -> Reader {
        Reader::live(Box::new(self.clone()), self.version)
    }
}

impl Channel {
    fn exchange(&mut self, request: &str) -> Result<String, Loss> {
        let mut line = String::new();
        let sent = self.socket.get_ref().write_all(format!("{request}\n").as_bytes());
        sent.and_then(|()| self.socket.read_line(&mut line)).map_err(|_| GONE)?;
        let line = line.strip_suffix('\n').ok_or(GONE)?;
        read::fatal_message(line).map_or_else(|| Ok(line.to_owned()), |message| Err(message.into()))
    }
}

impl FactSource for Repl {
    fn answer(&mut self, request: &str) -> Result<Option<String>, Loss> {
        let mut channel = self.channel.lock().unwrap_or_else(PoisonError::into_inner);
        for load in channel.parts.loads_before(request) {
            channel.exchange(&load)?;
        }
        channel.exchange(request).map(Some)
    }
}

/// Writes the package `Rlyeh` into a folder, and gives the line of Julia that loads it.
///
/// The line avoids Julia's loader, which in 1.10 would first instantiate the user's environment.
pub fn write_package(folder: &Path, program: &Path) -> Result<String> {
    let text = |path: &Path| {
        path.to_str().map(literal).with_context(|| format!("{} is not Unicode", path.display()))
    };
    let package = folder.join("Rlyeh");
    let program = format!("const PROGRAM = {}\n", text(program)?);
    for (name, contents) in [
        ("Project.toml", include_str!("package/Project.toml")),
        ("src/Rlyeh.jl", include_str!("package/Rlyeh.jl")),
        ("src/explore.jl", include_str!("package/explore.jl")),
        ("src/program.jl", &program),
    ] {
        let file = package.join(name);
        let written =
            fs::create_dir_all(package.join("src")).and_then(|()| fs::write(&file, contents));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(format!("include({}); using .Rlyeh", text(&package.join("src/Rlyeh.jl"))?))
}
