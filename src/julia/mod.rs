//! A Julia child process that serves facts, and its embedded source. Never knows about inference.

mod pipeline;
mod repl;
#[cfg(all(test, feature = "julia-tests"))]
mod tests;

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use pipeline::{Lines, Pipeline};
pub use repl::{Repl, write_package};

use crate::read::{self, Reader, Source};
pub use crate::unix::Abort;
use crate::unix::{Process, Silence};

/// The server's compiled part, which is the module `Rlyeh`.
const COMPILED: &str = concat!(
    include_str!("server/names.jl"),
    include_str!("server/terms.jl"),
    include_str!("server/requests.jl"),
    include_str!("server/bodies.jl"),
    include_str!("server/facts.jl"),
    include_str!("server/channel.jl"),
);

/// Its interpreted part, `Rlyeh.Session`, which follows `SESSION_START`.
const SESSION: &str = concat!(
    include_str!("server/session/prelude.jl"),
    include_str!("server/session/terms.jl"),
    include_str!("server/session/bodies.jl"),
    include_str!("server/session/facts.jl"),
    include_str!("server/session/calls.jl"),
    include_str!("server/session/serve.jl"),
);
const SESSION_START: &str = concat!("module Session\n", include_str!("server/session/options.jl"));

const SOURCES: &str = include_str!("server/session/sources.jl");
const REFERENCE: &str = include_str!("server/session/reference.jl");
const SAMPLE: &str = include_str!("server/session/sample.jl");
const FILES: &str = include_str!("server/session/files.jl");
const WORDS: &str = include_str!("server/session/words.jl");

/// The code that the server is sent before the first request with each verb, since whatever it is
/// started with delays the first screen.
const PARTS: &[(&str, &[&str])] = &[
    ("source", &[SOURCES]),
    ("declarations", &[SOURCES, include_str!("server/session/declarations.jl")]),
    ("elements", &[REFERENCE]),
    ("reference", &[REFERENCE, include_str!("server/session/listings.jl")]),
    ("installation", &[SAMPLE]),
    ("sample", &[WORDS, SAMPLE]),
    ("verdicts", &[REFERENCE, SAMPLE]),
    ("syntax", &[SOURCES, include_str!("server/session/syntax.jl")]),
    ("files", &[FILES]),
    ("path", &[SOURCES, FILES]),
    ("machine", &[REFERENCE, include_str!("server/session/machine_code.jl")]),
    ("defined", &[WORDS, include_str!("server/session/defined.jl")]),
    ("opening", &[WORDS]),
    ("callers", &[WORDS, include_str!("server/session/callers.jl")]),
    ("verify", &[VERIFIER]),
];

const VERIFIER: &str = concat!(
    "module Verifier\n",
    include_str!("server/verifier/prelude.jl"),
    include_str!("server/verifier/actions.jl"),
    include_str!("server/verifier/machine.jl"),
    include_str!("server/verifier/state.jl"),
    include_str!("server/verifier/picture.jl"),
    include_str!("server/verifier/trial.jl"),
    "end\nconst answer_verify = Verifier.answer\n",
);

/// The source travels in the environment, which keeps it off the disk and out of `ps`. Its module
/// is bound to no name, so the program finds `Main` empty. The first collection of garbage takes a
/// quarter of a second, so the collector is off until the user's code runs or much is allocated.
const BOOTSTRAP: &str =
    r#"GC.enable(false); include_string(identity, Module(:Rlyeh), ENV["RLYEH_SERVER"], "rlyeh")"#;

#[derive(Clone, Debug)]
pub struct Options {
    pub program: Option<PathBuf>,
    /// Without it, `$JULIA`, and then `julia` on `PATH`.
    pub julia: Option<PathBuf>,
    pub project: Option<PathBuf>,
    pub usings: Vec<String>,
    /// How long Julia may take to load the program, and to give any one answer.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(60);
        Self { program: None, julia: None, project: None, usings: Vec::new(), timeout }
    }
}

/// Starts Julia and loads the program. Julia ends when the reader is dropped.
pub fn start(options: &Options, abort: &Abort) -> Result<Reader> {
    let from_environment = || env::var_os("JULIA").filter(|path| !path.is_empty()).map(Into::into);
    let julia = options.julia.clone().or_else(from_environment).unwrap_or_else(|| "julia".into());
    let remedy = "install Julia from https://julialang.org, or name it with --julia or $JULIA";
    let mut process = Process::spawn(command(&julia, options)?, options.timeout, abort)
        .map_err(|error| anyhow::anyhow!("cannot run `{}`: {error}; {remedy}", julia.display()))?;

    let greeting = process.read_line();
    let Some(version) = greeting.as_deref().ok().and_then(read::julia_version) else {
        let problem = match greeting {
            Err(Silence::Aborted) => bail!(STOPPED),
            Err(Silence::TimedOut) => "did not answer in time (see --timeout)",
            _ => "is not Julia 1.10 or later",
        };
        bail!("`{}` {problem}; {remedy}{}", julia.display(), process.last_output());
    };
    read_answer(&mut process, "loading the program").map_err(anyhow::Error::msg)?;
    let server = Server { process, pipeline: Pipeline::default(), parts: Parts::default() };
    Ok(Reader::live(Box::new(server), version))
}

fn command(julia: &Path, options: &Options) -> Result<Command> {
    let mut command = Command::new(julia);
    command.args(["--startup-file=no", "--history-file=no", "--color=no"]);
    if let Some(project) = &options.project {
        // `@.` and `@name` are Julia's own names for environments.
        ensure!(
            project.exists() || project.as_os_str().as_encoded_bytes().starts_with(b"@"),
            "there is no project at {}; give --project the directory that holds Project.toml",
            project.display()
        );
        command.arg(OsString::from_iter(["--project=".as_ref(), project.as_os_str()]));
    }
    let program = options.program.as_deref().map(readable_program).transpose()?;
    let has_second_core = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    command.env("RLYEH_SERVER", if has_second_core { on_two_threads() } else { on_one_thread() });
    command.args(["-e", BOOTSTRAP, "--"]);
    command.arg(program.unwrap_or_default()).args(&options.usings);
    Ok(command)
}

fn server() -> String {
    format!("{COMPILED}{SESSION_START}{SESSION}end\n")
}

fn on_one_thread() -> String {
    server() + "Session.serve(nothing)"
}

fn on_two_threads() -> String {
    let source = literal(&[SESSION, include_str!("server/session/compiling.jl")].concat());
    let lowering = include_str!("server/session/lowering.jl");
    format!(
        "{SESSION_START}const SOURCE = {source}\n{lowering}end\n{COMPILED}\
         Core.eval(Session, fetch(Session.LOWERING))\n\
         Session.serve(Session.compile_ahead())"
    )
}

/// A Julia string on one line.
fn literal(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' | '"' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(letter).collect::<String>())
}

fn readable_program(program: &Path) -> Result<PathBuf> {
    ensure!(!program.is_dir(), "{} is a directory; name a Julia file", program.display());
    File::open(program)
        .and_then(|_| path::absolute(program))
        .with_context(|| format!("cannot read {}", program.display()))
}

const STOPPED: &str = "Julia was stopped";

/// Those of `PARTS` that a server has been sent.
#[derive(Default)]
struct Parts(Vec<&'static str>);

impl Parts {
    /// The requests that bring the code which a request needs.
    fn loads_before(&mut self, request: &str) -> Vec<String> {
        let verb = request.split(' ').next();
        let needed = PARTS.iter().filter(|parts| Some(parts.0) == verb).flat_map(|parts| parts.1);
        let new: Vec<_> = needed.copied().filter(|part| !self.0.contains(part)).collect();
        self.0.extend(&new);
        new.into_iter().map(read::load_request).collect()
    }
}

struct Server {
    process: Process,
    pipeline: Pipeline,
    parts: Parts,
}

impl Source for Server {
    fn answer(&mut self, request: &str) -> Result<Option<String>, String> {
        for load in self.parts.loads_before(request) {
            self.pipeline.exchange(&mut self.process, &load)?;
        }
        let answer = self.pipeline.exchange(&mut self.process, request)?;
        if matches!(request.split(' ').next(), Some("signature" | "verify")) {
            self.pipeline.forget_early_answers();
        }
        Ok(Some(answer))
    }
}

impl Lines for Process {
    fn send(&mut self, requests: &str) {
        self.write(requests);
    }

    fn receive(&mut self, request: &str) -> Result<String, String> {
        let words: Vec<_> = request.splitn(3, ' ').collect();
        let doing = match words[..] {
            ["load", ..] => "loading rlyeh's own code",
            ["signature", ..] | ["verify", "arguments", ..] => "evaluating the call's arguments",
            ["expansion", ..] => "expanding a generated function",
            ["fold", ..] => "running a call on constants",
            ["reference" | "elements" | "verdicts", ..] => "running its own inference",
            ["machine", ..] => "compiling",
            ["verify", "original"] => "running the original call",
            ["verify", ..] => "running the optimized code",
            _ => "answering a question",
        };
        read_answer(self, doing)
    }
}

/// The next line, or the message that ends the session.
fn read_answer(process: &mut Process, doing: &str) -> Result<String, String> {
    let problem = match process.read_line() {
        Ok(line) => match read::last_words(&line) {
            Some(message) => message,
            None => return Ok(line),
        },
        Err(Silence::Aborted) => return Err(STOPPED.into()),
        Err(Silence::TimedOut) => format!(
            "Julia was still {doing} after {:?} and was stopped; look for code that never \
                 ends, or allow more time with --timeout",
            process.timeout()
        ),
        Err(Silence::Ended(status)) => format!(
            "Julia died while {doing} ({status}); check that the program runs in Julia itself"
        ),
    };
    Err(problem + &process.last_output())
}
