//! The commands, and which code runs each.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use super::args::{Format, Print, Subject};
use super::output::{Status, emit};
use super::review::Project;
use super::{
    allocs, assertions, cache, capture, check, doctor, install, print, profile, progress, verify,
};
use crate::explore::{Stage, on_engine_thread};
use crate::opt::{PASSES, Pass};
use crate::tui::{self, Keys, Picture, Size};

/// Explore Julia's typed IR. With no arguments, opens a tour that needs no Julia.
#[derive(Parser)]
#[command(name = "rlyeh", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    project: Project,
    /// dark, light, colour-blind, one of your own, or the path of a .tmTheme file
    #[arg(long, env = "RLYEH_THEME")]
    theme: Option<String>,
    /// The file of settings [default: rlyeh/config.toml in your configuration folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the IR of each call
    Show {
        #[command(flatten)]
        print: Print,
        #[arg(long, value_enum, default_value = "typed")]
        stage: Stage,
    },
    /// Print what a pass of the optimizer changes, and why
    Diff {
        #[command(flatten)]
        print: Print,
        /// In their order; cse and licm (code motion) are rlyeh's, and Julia does not do them
        #[arg(long, value_parser = passes(), default_value = "cse")]
        pass: &'static Pass,
        /// Instead, compare listings of a paste with this one, named as for --call
        #[arg(long, value_name = "LISTING", conflicts_with = "pass")]
        against: Option<String>,
        /// For cse and licm, also print the statements that did not change
        #[arg(long)]
        unfolded: bool,
    },
    /// Report dynamic calls, boxes, missing methods and undefined names, by root cause
    Check(check::Check),
    /// Print what each call allocates and why, without running it
    Allocs {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Run each call, and the optimized IR for it, in Julia, and compare what they do
    Verify {
        #[command(flatten)]
        subject: Subject,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Run each call under Julia's profilers, and print the time and memory that each line takes
    Profile(profile::Profiling),
    /// Say which Julia was found, and compare a sample of its own calls with its inference
    Doctor(doctor::Doctor),
    /// Save all that is needed to explore the calls without Julia, your source lines included
    Capture {
        #[command(flatten)]
        subject: Subject,
        /// The capture to write
        #[arg(short, long, value_name = "OUT.jlir")]
        output: PathBuf,
        /// Leave your source lines out; the lowered code and the constants stay
        #[arg(long)]
        no_source: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Print the explorer's screen after pressing some keys
    Render {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        project: Project,
        /// Characters and names such as <Tab>, <Enter>, <Backspace>, <Esc> and <Down>
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        keys: Keys,
        /// Columns by rows
        #[arg(long, default_value = "120x40")]
        size: Size,
        #[arg(long, value_enum, default_value = "text")]
        format: Picture,
        /// For ansi and svg: dark, light, colour-blind, or the path of a .tmTheme file
        #[arg(long)]
        theme: Option<String>,
    },
    /// Write the Julia package that has `@rlyeh f(x)`, and print the line that loads it
    Setup {
        /// Where to put it [default: rlyeh/julia in your data folder]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
    /// Say where the compiled code that starts Julia sooner is kept, and how large it is
    Cache {
        #[command(subcommand)]
        action: Option<cache::Action>,
    },
    /// Print the script that completes rlyeh's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Run `check` for each `@test_rlyeh` of the Julia whose socket is standard input
    #[command(hide = true)]
    Assertions,
}

fn passes() -> impl TypedValueParser<Value = &'static Pass> {
    let named = |name: String| PASSES.iter().copied().find(|pass| pass.name == name);
    PossibleValuesParser::new(PASSES.iter().map(|pass| pass.name))
        .try_map(move |name| named(name).ok_or("there is no such pass"))
}

pub fn run(cli: Cli) -> Result<Status> {
    match cli.command {
        None => tui::explore(
            launch(cli.subject, cli.project)?,
            cli.config.as_deref(),
            cli.theme.as_deref(),
        )
        .map(|()| Status::Done),
        Some(Command::Render { subject, project, keys, size, format, theme }) => {
            let launch = launch(subject, project)?;
            let render = || tui::render(launch, &keys, size, format, theme.as_deref());
            emit(&progress::during("rendering", render)?)?;
            Ok(Status::Done)
        }
        Some(Command::Show { print: options, stage }) => {
            with_engine(move || print::show(&options, stage))
        }
        Some(Command::Diff { print: options, pass, against, unfolded }) => {
            with_engine(move || print::diff(&options, pass, against.as_deref(), unfolded))
        }
        Some(Command::Setup { dir }) => install::setup(dir),
        Some(Command::Cache { action }) => cache::cache(action),
        Some(Command::Completions { shell }) => install::completions(Cli::command(), shell),
        Some(Command::Man) => install::man(Cli::command()),
        Some(Command::Assertions) => with_engine(assertions::serve),
        Some(Command::Check(check)) => with_engine(move || check::check(&check)),
        Some(Command::Allocs { subject, format }) => {
            with_engine(move || allocs::allocs(&subject, format))
        }
        Some(Command::Profile(options)) => with_engine(move || profile::profile(&options)),
        Some(Command::Doctor(doctor)) => with_engine(move || doctor::doctor(&doctor)),
        Some(Command::Verify { subject, format }) => {
            with_engine(move || verify::verify(&subject, format))
        }
        Some(Command::Capture { subject, output, no_source, format }) => {
            with_engine(move || capture::capture(&subject, &output, no_source, format))
        }
    }
}

fn launch(subject: Subject, project: Project) -> Result<tui::Launch> {
    Ok(tui::Launch {
        input: subject.input()?,
        calls: subject.calls,
        layers: subject.common.layers,
        wants_reference: !subject.common.no_reference,
        own_modules: project.own,
    })
}

fn with_engine(work: impl FnOnce() -> Result<Status> + Send + 'static) -> Result<Status> {
    on_engine_thread(work)?.join().map_err(|_| anyhow!("rlyeh has a bug, please report it"))?
}
