//! A Julia child process that serves facts, and its embedded source. Never knows about inference.

mod launcher;
mod pipeline;
mod repl;
#[cfg(all(test, feature = "julia-tests"))]
mod tests;

use std::ffi::OsString;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use launcher::Launcher;
use pipeline::{Lines, Pipeline};
pub use repl::{Repl, write_package};

use crate::read::{self, FactSource, Reader};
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
const SYNTAX: &str = concat!(
    include_str!("server/session/syntax.jl"),
    include_str!("server/session/syntax_output.jl")
);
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
    ("syntax", &[SOURCES, SYNTAX]),
    ("arity", &[include_str!("server/session/builtins.jl")]),
    ("files", &[FILES]),
    ("path", &[SOURCES, FILES]),
    ("machine", &[REFERENCE, include_str!("server/session/machine_code.jl")]),
    ("defined", &[WORDS, include_str!("server/session/defined.jl")]),
    ("opening", &[WORDS]),
    ("stale", &[WORDS]),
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
    include_str!("server/verifier/wording.jl"),
    include_str!("server/verifier/trial.jl"),
    "end\nconst answer_verify = Verifier.answer\n",
);

/// Greets first, in words that any Julia can run, so that the version is known even if the server
/// does not load. The source travels in the environment, which keeps it off the disk and out of
/// `ps`. Its module is bound to no name, so the program finds `Main` empty. The first collection of
/// garbage takes a quarter of a second, so the collector is off until the user's code runs or much
/// is allocated.
const BOOTSTRAP: &str = concat!(
    r#"GC.enable(false); let line = IOBuffer(); write(line, "julia "); "#,
    r#"print(line, Int(VERSION.major)); write(line, " "); "#,
    r#"print(line, Int(VERSION.minor)); write(line, " "); "#,
    r#"print(line, Int(VERSION.patch)); write(line, "\n"); "#,
    r#"write(stdin, String(take!(line))) end; "#,
    r#"include_string(identity, Module(:Rlyeh), ENV["RLYEH_SERVER"], "rlyeh")"#,
);

const OLDEST_VERSION: [u32; 3] = [1, 10, 0];
const SUPPORTED: &str = "rlyeh supports Julia 1.10 to 1.13";

#[derive(Clone, Debug)]
pub struct Options {
    pub program: Option<PathBuf>,
    /// A path, a juliaup channel or both. Without it, `$JULIA`, and then `julia` on `PATH`.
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

impl Options {
    pub fn launcher(&self) -> Launcher {
        Launcher::chosen(self.julia.as_deref())
    }
}

/// Starts Julia and loads the program. Julia ends when the reader is dropped.
pub fn start(options: &Options, abort: &Abort) -> Result<Reader> {
    let julia = options.launcher();
    let mut process = Process::spawn(command(&julia, options)?, options.timeout, abort)
        .map_err(|error| anyhow!("cannot run `{julia}`: {error}; {}", julia.remedy()))?;

    let greeting = process.read_line();
    let Some(version) = greeting.as_deref().ok().and_then(read::julia_version) else {
        let problem = match greeting {
            Err(Silence::Aborted) => bail!(STOPPED),
            Err(Silence::TimedOut) => "did not answer in time (see --timeout)",
            _ => "is not Julia, or did not start",
        };
        bail!("`{julia}` {problem}; {}{}", julia.remedy(), process.last_output());
    };
    ensure!(
        version >= OLDEST_VERSION,
        "`{julia}` is {}, and {SUPPORTED}; name a newer one with --julia or $JULIA",
        named(version)
    );
    let mut child = Child { process, version };
    let mut said = child.answer(Work::Own("loading rlyeh's own code"));
    if said.as_deref() == Ok("loading") {
        said = child.answer(Work::Users("loading the program"));
    }
    said.map_err(anyhow::Error::msg)?;
    let server = Server { child, pipeline: Pipeline::default(), parts: Parts::default() };
    Ok(Reader::live(Box::new(server), version))
}

fn named([major, minor, patch]: [u32; 3]) -> String {
    format!("Julia {major}.{minor}.{patch}")
}

fn command(julia: &Launcher, options: &Options) -> Result<Command> {
    let mut command = julia.command();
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
    child: Child,
    pipeline: Pipeline,
    parts: Parts,
}

impl FactSource for Server {
    fn answer(&mut self, request: &str) -> Result<Option<String>, String> {
        for load in self.parts.loads_before(request) {
            self.pipeline.exchange(&mut self.child, &load)?;
        }
        let answer = self.pipeline.exchange(&mut self.child, request)?;
        if matches!(request.split(' ').next(), Some("signature" | "verify")) {
            self.pipeline.forget_early_answers();
        }
        Ok(Some(answer))
    }
}

/// What Julia is doing, by whose code is to blame if it never answers.
#[derive(Clone, Copy)]
enum Work {
    Own(&'static str),
    Users(&'static str),
}

impl Work {
    fn of(request: &str) -> Self {
        let words: Vec<_> = request.splitn(3, ' ').collect();
        match words[..] {
            ["signature", ..] | ["verify", "arguments", ..] => {
                Self::Users("evaluating the call's arguments")
            }
            ["expansion", ..] => Self::Users("expanding a generated function"),
            ["fold", ..] => Self::Users("running a call on constants"),
            ["reference" | "elements" | "verdicts", ..] => Self::Own("running its own inference"),
            ["machine", ..] => Self::Own("compiling"),
            ["verify", "original"] => Self::Users("running the original call"),
            ["verify", ..] => Self::Own("running the optimized code"),
            ["load", ..] => Self::Own("loading rlyeh's own code"),
            _ => Self::Own("answering a question"),
        }
    }
}

struct Child {
    process: Process,
    version: [u32; 3],
}

impl Child {
    /// The next line, or the message that ends the session.
    fn answer(&mut self, work: Work) -> Result<String, String> {
        let (julia, timeout) = (|| named(self.version), self.process.timeout());
        let problem = match (self.process.read_line(), work) {
            (Ok(line), _) => match read::last_words(&line) {
                Some(message) => message,
                None => return Ok(line),
            },
            (Err(Silence::Aborted), _) => return Err(STOPPED.into()),
            (Err(Silence::TimedOut), Work::Users(doing)) => format!(
                "Julia was still {doing} after {timeout:?} and was stopped; look for code that \
                 never ends, or allow more time with --timeout"
            ),
            (Err(Silence::TimedOut), Work::Own(doing)) => format!(
                "Julia was still {doing} after {timeout:?} and was stopped; \
                 allow more time with --timeout"
            ),
            (Err(Silence::Ended(status)), Work::Users(doing)) => format!(
                "Julia died while {doing} ({status}); check that the program runs in Julia itself"
            ),
            (Err(Silence::Ended(status)), Work::Own(doing)) => {
                format!(
                    "{} died while {doing} ({status}); {SUPPORTED}. Please report this.",
                    julia()
                )
            }
        };
        Err(problem + &self.process.last_output())
    }
}

impl Lines for Child {
    fn send(&mut self, requests: &str) {
        self.process.write(requests);
    }

    fn receive(&mut self, request: &str) -> Result<String, String> {
        self.answer(Work::of(request))
    }
}
