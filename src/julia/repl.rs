//! The Julia of a REPL, which has started us with a socket to it as standard input.
//!
//! We send it the server's source, so its package stays tiny and suits any version of ours.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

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
    tables: Option<MethodTables>,
}

/// The answers to `methods`, which are most of what Julia says of a small call.
struct MethodTables {
    /// Julia starts a new one whenever they may have changed.
    era: u64,
    answers: FxHashMap<String, String>,
}

impl Repl {
    /// There is only one standard input, so a second call gives the same Julia.
    pub fn attach() -> Result<Self> {
        static ATTACHED: OnceLock<Repl> = OnceLock::new();
        let repl = ATTACHED.get().cloned().map_or_else(Self::greet, Ok)?;
        Ok(ATTACHED.get_or_init(|| repl).clone())
    }

    fn greet() -> Result<Self> {
        let socket = unix::inherited_socket()
            .context("--repl is for the Julia package that `rlyeh setup` writes")?;
        let mut channel =
            Channel { socket: BufReader::new(socket), parts: Parts(vec![SOURCES]), tables: None };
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

    /// Lets the readers of one era share its method tables.
    pub(super) fn keep_method_tables(&self, era: u64) {
        let tables = &mut self.channel.lock().unwrap_or_else(PoisonError::into_inner).tables;
        if tables.as_ref().is_none_or(|it| it.era != era) {
            *tables = Some(MethodTables { era, answers: FxHashMap::default() });
        }
    }

    /// Lets Julia go on with its own work. Tells whether it has come back.
    pub(super) fn await_next_visit(&self) -> bool {
        self.channel.lock().unwrap_or_else(PoisonError::into_inner).exchange("").is_ok()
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
        if let Some(answer) = channel.tables.as_ref().and_then(|it| it.answers.get(request)) {
            return Ok(Some(answer.clone()));
        }
        for load in channel.parts.loads_before(request) {
            channel.exchange(&load)?;
        }
        let answer = channel.exchange(request)?;
        if let Some(tables) = channel.tables.as_mut().filter(|_| request.starts_with("methods ")) {
            tables.answers.insert(request.to_owned(), answer.clone());
        }
        Ok(Some(answer))
    }
}

macro_rules! package_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../julia/", $name)))),*] };
}

/// The package as the repository has it, but for the file that names the program.
const PACKAGE: [(&str, &str); 8] = package_files!(
    "Project.toml",
    "src/Rlyeh.jl",
    "src/assertion.jl",
    "src/calls.jl",
    "src/engine.jl",
    "src/explore.jl",
    "src/findings.jl",
    "src/process.jl"
);

/// Writes the package `Rlyeh` into a folder, and gives the line of Julia that loads it.
///
/// The line avoids Julia's loader, which in 1.10 would first instantiate the user's environment.
pub fn write_package(folder: &Path, program: &Path) -> Result<String> {
    let text = |path: &Path| {
        path.to_str().map(literal).with_context(|| format!("{} is not Unicode", path.display()))
    };
    let package = folder.join("Rlyeh");
    let program = format!("const PROGRAM = {}\n", text(program)?);
    for (name, contents) in PACKAGE.into_iter().chain([("src/program.jl", program.as_str())]) {
        let file = package.join(name);
        let written =
            fs::create_dir_all(package.join("src")).and_then(|()| fs::write(&file, contents));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(format!("include({}); using .Rlyeh", text(&package.join("src/Rlyeh.jl"))?))
}
