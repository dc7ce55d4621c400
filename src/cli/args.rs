//! The options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::progress::PRECOMPILING;
use crate::explore::{Input, Query, Stage, Step, is_script};
use crate::julia;
use crate::lattice::Layers;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    /// One object a line
    Json,
}

/// What to analyse.
#[derive(Args)]
pub struct Subject {
    /// A Julia program (.jl), which is run as by `include`; a package's folder; a capture
    /// (.jlir); any other file of printed IR; or - for standard input
    input: Option<PathBuf>,
    /// A call in Julia's syntax, with values or ::Types: 'parse(::Type{Int}, "1")'. Of a
    /// paste, a listing's number or its function's name
    #[arg(long = "call", value_name = "CALL", allow_hyphen_values = true)]
    pub calls: Vec<String>,
    /// A package of the environment, to take whole with its extensions
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// A script or test/runtests.jl to run first; methods are then also checked for the types
    /// that Julia compiled them for
    #[arg(long, value_name = "FILE")]
    workload: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    /// Take facts from the Julia whose socket is standard input
    #[arg(long, hide = true, conflicts_with_all = ["input", "workload", "julia", "project", "usings", "timeout"])]
    repl: bool,
}

/// How to analyse it, and with which Julia.
#[derive(Args)]
pub struct Common {
    /// julia, none, all, a list such as const,partial, or changes such as +alias,-undef
    #[arg(long, value_name = "LIST", default_value = "julia", allow_hyphen_values = true)]
    pub layers: Layers,
    /// Do not compare with Julia's own inference
    #[arg(long)]
    pub no_reference: bool,
    /// The Julia to run: a path, or a juliaup channel such as +1.10 [default: $JULIA, else `julia` on PATH]
    #[arg(long, value_name = "PATH")]
    julia: Option<PathBuf>,
    /// The environment to load, as in Julia
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// A package to load first
    #[arg(long = "using", value_name = "PKG")]
    usings: Vec<String>,
    /// How long to wait for any one answer from Julia; a package may precompile for longer
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
}

/// What to print of each call.
#[derive(Args)]
pub struct Print {
    #[command(flatten)]
    pub subject: Subject,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Print each statement's inlining cost, which is not time, and why the method and each call are inlined or not
    #[arg(long)]
    pub costs: bool,
    /// Print the effects of the method and of each statement, and what costs it an attribute
    #[arg(long)]
    pub effects: bool,
    /// Print a callee: statement numbers such as 4,7.2,o3 (.2 its second callee, o optimized)
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    descend: Vec<Step>,
    /// Which of the methods that match the call, most specific first
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    method: u16,
}

impl Print {
    pub fn query(&self, call: &str, stage: Stage) -> Query {
        let root = Query::root(call, self.subject.common.layers, stage);
        Query { method: usize::from(self.method) - 1, path: self.descend.clone(), ..root }
    }
}

impl Subject {
    pub fn input(&self) -> Result<Input> {
        if self.repl {
            return julia::Repl::attach().map(Input::Repl);
        }
        let Some(path) = &self.input else {
            let is_live =
                self.common.project.is_some() || !self.common.usings.is_empty() || self.runs_code();
            return if self.calls.is_empty() && !is_live { Ok(Input::Tour) } else { self.live() };
        };
        let name = path.display();
        let is_piped = path == Path::new("-");
        let is_program = || has_extension(path, "jl") || is_script(path, !self.calls.is_empty());
        ensure!(
            !has_extension(path, "ipynb"),
            "{name} is a notebook. Export it with `jupyter nbconvert --to script`, \
             and open the .jl file that this writes"
        );
        if !is_piped && (path.is_dir() || is_program()) {
            return self.live();
        }
        ensure!(!self.runs_code(), "--package and --workload need Julia code, and {name} is none");
        if is_piped {
            Input::piped()
        } else if has_extension(path, "jlir") {
            Ok(Input::Capture(path.clone()))
        } else if path.exists() {
            Ok(Input::Paste(path.clone()))
        } else {
            bail!("there is no file or command {name}; see rlyeh --help")
        }
    }

    /// The module to check whole, and its name in the report. In the Julia that started us,
    /// `--package` names any module that is loaded.
    pub fn whole<'a>(&'a self, input: &'a Input) -> Option<(&'a str, String)> {
        let loaded = self.package.as_deref().filter(|_| self.repl);
        let whole = loaded.map(|name| (name, name.to_owned())).or_else(|| input.whole());
        whole.filter(|_| self.calls.is_empty())
    }

    fn runs_code(&self) -> bool {
        self.package.is_some() || self.workload.is_some()
    }

    fn live(&self) -> Result<Input> {
        let folder = self.input.as_deref().filter(|path| path.is_dir());
        let package = match (folder, &self.package) {
            (Some(_), Some(_)) => bail!("name the package by its folder or by --package, not both"),
            (Some(folder), None) => Some(julia::Package::in_folder(folder)?),
            (None, name) => name.as_deref().map(julia::Package::named).transpose()?,
        };
        let options = self.common.julia(self.input.clone().filter(|_| folder.is_none()));
        Ok(Input::Live(julia::Options { package, workload: self.workload.clone(), ..options }))
    }
}

impl Common {
    pub fn julia(&self, program: Option<PathBuf>) -> julia::Options {
        let usual = julia::Options::default();
        let timeout = self.timeout.map_or(usual.timeout, |n| Duration::from_secs(n.into()));
        julia::Options {
            program,
            julia: self.julia.clone(),
            project: self.project.clone(),
            usings: self.usings.clone(),
            timeout,
            precompile_timeout: usual.precompile_timeout.max(timeout),
            precompiling: PRECOMPILING.clone(),
            ..usual
        }
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
