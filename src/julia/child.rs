//! A Julia of our own: starts it, exchanges lines with it, and says what went wrong if it is lost.

use std::ffi::OsString;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::embedded::{self, BOOTSTRAP, Parts, on_one_thread, on_two_threads};
use super::journal::{Journal, is_dispensable};
use super::live::outcome;
use super::pipeline::{Lines, Pipeline};
use super::progress::{Precompiling, Progress};
use super::{Cache, Launcher, Package};
use crate::read::{self, FactSource, Loss, Reader};
use crate::unix::{Abort, Process, Silence};

pub(super) const OLDEST_VERSION: [u32; 3] = [1, 10, 0];
pub(super) const SUPPORTED: &str = "rlyeh supports Julia 1.10 to 1.13";
const STOPPED: &str = "Julia was stopped";
/// For a `show` method, which Julia may have to compile first.
const SHOW_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Options {
    pub program: Option<PathBuf>,
    /// A path, a juliaup channel or both. Without it, `$JULIA`, and then `julia` on `PATH`.
    pub julia: Option<PathBuf>,
    pub project: Option<PathBuf>,
    pub usings: Vec<String>,
    /// It is loaded with every extension whose packages are installed.
    pub package: Option<Package>,
    /// A script that runs once all is loaded, so that Julia compiles what it calls.
    pub workload: Option<PathBuf>,
    /// How long Julia may take to give any one answer, and to come to the next file as it loads.
    pub timeout: Duration,
    /// How long it may take to precompile any one package, and to run the workload.
    pub precompile_timeout: Duration,
    pub precompiling: Precompiling,
    pub cache: Option<Cache>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            program: None,
            julia: None,
            project: None,
            usings: Vec::new(),
            package: None,
            workload: None,
            timeout: Duration::from_secs(60),
            precompile_timeout: Duration::from_secs(30 * 60),
            precompiling: Precompiling::default(),
            cache: Cache::chosen(),
        }
    }
}

impl Options {
    pub fn launcher(&self) -> Launcher {
        Launcher::chosen(self.julia.as_deref())
    }
}

/// Starts Julia with some more flags, and loads the program.
pub(super) fn launch(options: &Options, flags: &[&str], abort: &Abort) -> Result<Server> {
    let julia = options.launcher();
    // A mistyped name is told before any time goes into loading.
    options.workload.as_deref().map(readable_program).transpose()?;
    let mut process = Process::spawn(command(&julia, options, flags)?, options.timeout, abort)
        .map_err(|error| anyhow!("cannot run `{julia}`: {error}; {}", julia.remedy()))?;

    let greeting = process.read_line(Instant::now() + options.timeout);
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
    let mut child = Child {
        process,
        version,
        timeout: options.timeout,
        precompile_timeout: options.precompile_timeout,
        is_running_workload: false,
        is_showing: false,
        progress: Progress::new(options.precompiling.clone()),
    };
    let mut said = child.answer(Work::Own("loading rlyeh's own code"));
    let image = said.as_deref().ok().and_then(Image::of);
    if image.is_some() {
        said = child.answer(Work::Own("loading rlyeh's own code"));
    }
    if said.as_deref() == Ok("loading") {
        said = child.answer(Work::Users("loading the program"));
    }
    said?;
    let parts = image.iter().find(|it| it.is_loaded).map(|_| Parts::of_image()).unwrap_or_default();
    let (options, abort) = (options.clone(), abort.clone());
    let flags = flags.iter().map(|&flag| flag.to_owned()).collect();
    let child = Replaceable { child, journal: Some(Journal::default()), options, flags, abort };
    Ok(Server { child, pipeline: Pipeline::default(), parts, image })
}

/// Loads the extensions of the options' package, and runs their workload.
pub(super) fn prepare_package(reader: &Reader, options: &Options) -> Result<()> {
    if let Some(package) = &options.package {
        prepare(reader, "extensions", &package.name)?;
    }
    if let Some(file) = options.workload.as_deref().map(readable_program).transpose()? {
        prepare(reader, "workload", file.to_str().context("the workload's path is not Unicode")?)?;
    }
    Ok(())
}

/// Has Julia run more of the user's code, before any fact is asked for.
fn prepare(reader: &Reader, verb: &str, subject: &str) -> Result<()> {
    let request = read::text_request(verb, subject);
    match (reader.perform(&request, |items| outcome(items, |_| Ok(()))), reader.loss()) {
        (Some(outcome), _) => outcome.map_err(anyhow::Error::msg),
        (None, Some(loss)) => Err(loss.clone().into()),
        (None, None) => bail!("Julia could not load the {verb}; RLYEH_LOG=FILE records why"),
    }
}

pub(super) fn named([major, minor, patch]: [u32; 3]) -> String {
    format!("Julia {major}.{minor}.{patch}")
}

fn command(julia: &Launcher, options: &Options, flags: &[&str]) -> Result<Command> {
    let mut command = julia.command();
    command.args(["--startup-file=no", "--history-file=no", "--color=no"]).args(flags);
    let folder = options.package.as_ref().and_then(|it| it.folder.as_ref());
    if let Some(folder) = folder.filter(|_| options.project.is_some()) {
        // The folder comes before any other copy of its package. An empty entry is Julia's own path.
        let usual = env::var_os("JULIA_LOAD_PATH").unwrap_or_default();
        let path = env::join_paths([folder.clone()].into_iter().chain(env::split_paths(&usual)));
        command.env("JULIA_LOAD_PATH", path.context("Julia cannot load from this folder")?);
    }
    if let Some(project) = options.project.as_ref().or(folder) {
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
    let loader = options.cache.as_ref().and_then(|cache| embedded::image_loader(cache.folder()));
    command.env("RLYEH_LOADER", loader.unwrap_or_default());
    command.args(["-e", BOOTSTRAP, "--"]);
    command.arg(program.unwrap_or_default()).args(&options.usings);
    command.args(options.package.as_ref().map(|it| &it.name));
    Ok(command)
}

fn readable_program(program: &Path) -> Result<PathBuf> {
    ensure!(!program.is_dir(), "{} is a directory; name a Julia file", program.display());
    File::open(program)
        .and_then(|_| path::absolute(program))
        .with_context(|| format!("cannot read {}", program.display()))
}

/// What Julia says of its entry in the cache.
pub(super) struct Image {
    pub entry: String,
    pub is_loaded: bool,
}

impl Image {
    fn of(line: &str) -> Option<Self> {
        let (build, is_loaded) = line.strip_prefix("image ")?.split_once(' ')?;
        let entry = embedded::image_entry(&build.parse::<u64>().ok()?.to_string());
        Some(Self { entry, is_loaded: is_loaded.parse().ok()? })
    }
}

pub(super) struct Server {
    child: Replaceable,
    pipeline: Pipeline,
    parts: Parts,
    /// `None` without a cache.
    pub image: Option<Image>,
}

impl Server {
    pub fn into_reader(self) -> Reader {
        let version = self.child.child.version;
        Reader::live(Box::new(self), version)
    }
}

impl FactSource for Server {
    fn expect(&mut self, requests: Vec<String>) {
        self.pipeline.expect(requests);
    }

    fn answer(&mut self, request: &str) -> Result<Option<String>, Loss> {
        if is_dispensable(request) && self.child.journal.is_none() {
            return Ok(None);
        }
        for load in self.parts.loads_before(request) {
            self.pipeline.exchange(&mut self.child, &load)?;
        }
        let answer = self.pipeline.exchange(&mut self.child, request)?;
        if matches!(request.split(' ').next(), Some("signature" | "verify")) {
            self.pipeline.forget_prefetched();
        }
        Ok(Some(answer))
    }
}

/// A Julia that another takes over from, if a package's `show` hangs or ends it.
struct Replaceable {
    child: Child,
    /// `None` once that has happened. No further `show` is run then.
    journal: Option<Journal>,
    options: Options,
    flags: Vec<String>,
    abort: Abort,
}

impl Replaceable {
    fn replace(&mut self) -> Option<()> {
        let flags: Vec<_> = self.flags.iter().map(String::as_str).collect();
        self.child = launch(&self.options, &flags, &self.abort).ok()?.child.child;
        self.journal.take()?.replay(&mut self.child)
    }
}

impl Lines for Replaceable {
    fn send(&mut self, requests: &str) {
        self.journal.iter_mut().for_each(|journal| journal.note_requests(requests));
        self.child.send(requests);
    }

    fn receive(&mut self, request: &str) -> Result<String, Loss> {
        let answer = match self.child.receive(request) {
            Err(loss) if is_dispensable(request) && !self.abort.is_aborted() => {
                self.replace().ok_or(loss)?;
                "unknown".to_owned()
            }
            answer => answer?,
        };
        self.journal.iter_mut().for_each(|journal| journal.note_answer(request, &answer));
        Ok(answer)
    }
}

/// What Julia is doing, and whose code is to blame if it never answers.
#[derive(Clone, Copy)]
enum Work {
    Own(&'static str),
    Users(&'static str),
}

impl Work {
    fn of(request: &str) -> Self {
        let words: Vec<_> = request.splitn(3, ' ').collect();
        match words[..] {
            ["signature", ..] | ["verify" | "profile", "arguments", ..] => {
                Self::Users("evaluating the call's arguments")
            }
            ["extensions", ..] => Self::Users("loading the package's extensions"),
            ["workload", ..] => Self::Users("running the workload"),
            ["expansion", ..] => Self::Users("expanding a generated function"),
            ["shown", ..] => Self::Users("running a `show` method"),
            ["fold", ..] => Self::Users("running a call on constants"),
            ["reference" | "elements" | "verdicts", ..] => Self::Own("running its own inference"),
            ["machine", ..] => Self::Own("compiling"),
            ["verify", "original"] => Self::Users("running the original call"),
            ["verify", ..] => Self::Own("running the optimized code"),
            ["profile", "warm" | "sample" | "time" | "allocations"] => {
                Self::Users("running the call")
            }
            ["load", ..] => Self::Own("loading rlyeh's own code"),
            _ => Self::Own("answering a question"),
        }
    }
}

struct Child {
    process: Process,
    version: [u32; 3],
    timeout: Duration,
    precompile_timeout: Duration,
    progress: Progress,
    is_running_workload: bool,
    is_showing: bool,
}

impl Child {
    fn timeout(&self) -> Duration {
        if self.is_showing {
            return self.timeout.min(SHOW_TIMEOUT);
        }
        let is_slow = self.is_running_workload || self.progress.precompiling().is_some();
        if is_slow { self.precompile_timeout } else { self.timeout }
    }

    /// The next line that is not about progress. Each step forward renews the time that is allowed.
    fn read_line(&mut self) -> Result<String, Silence> {
        let mut deadline = Instant::now() + self.timeout();
        loop {
            let line = self.process.read_line(deadline)?;
            match self.progress.note(&line) {
                None => return Ok(line),
                Some(true) => {
                    // A Julia that is killed as it precompiles leaves its locks behind.
                    self.process.end_gently(self.progress.precompiling().is_some());
                    deadline = Instant::now() + self.timeout();
                }
                Some(false) if Instant::now() > deadline => return Err(Silence::TimedOut),
                Some(false) => {}
            }
        }
    }

    /// The next line, or why there will be no more.
    fn answer(&mut self, work: Work) -> Result<String, Loss> {
        let line = self.read_line();
        let timeout = self.timeout();
        let still =
            |doing: &str| format!("Julia was still {doing} after {timeout:?} and was stopped");
        let (cause, advice) = match (line, work) {
            (Ok(line), _) => match read::fatal_message(&line) {
                Some(message) => (message, ""),
                None => return Ok(line),
            },
            (Err(Silence::Aborted), _) => return Err(STOPPED.into()),
            (Err(Silence::TimedOut), _) if let Some(doing) = self.progress.precompiling() => (
                still(&doing),
                "; see whether `using` it ends in Julia itself, or allow more time with --timeout",
            ),
            (Err(Silence::TimedOut), Work::Users(doing)) => {
                (still(doing), "; look for code that never ends, or allow more time with --timeout")
            }
            (Err(Silence::TimedOut), Work::Own(doing)) => {
                (still(doing), "; allow more time with --timeout")
            }
            (Err(Silence::Ended(status)), Work::Users(doing)) => (
                format!("Julia died while {doing} ({status})"),
                "; check that the program runs in Julia itself",
            ),
            (Err(Silence::Ended(status)), Work::Own(doing)) => (
                format!("{} died while {doing} ({status})", named(self.version)),
                &*format!("; {SUPPORTED}. Please report this."),
            ),
        };
        Err(Loss { cause, details: advice.to_owned() + &self.process.last_output() })
    }
}

impl Lines for Child {
    fn send(&mut self, requests: &str) {
        self.process.write(requests);
    }

    fn receive(&mut self, request: &str) -> Result<String, Loss> {
        self.is_running_workload = request.starts_with("workload ");
        self.is_showing = is_dispensable(request);
        self.answer(Work::of(request))
    }
}
