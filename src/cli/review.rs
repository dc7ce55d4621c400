//! Decides which findings count, and keeps the accounts of a run. Whatever takes `check`'s options
//! goes through here, so that all agree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;

use crate::diagnostics::{Coverage, Finding, Scope};
use crate::editing::files;
use crate::explore::{Findings, Input, Located, Loop};
use crate::triage::{Baseline, CommentProblem, Entry, Silencing};
use crate::view;

// What counts as a finding. `project::parse` adds what the project file says.
#[derive(Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub project: Project,
    /// Report only the findings that this file does not hold
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Also fail for a comment that silences nothing, or a finding of the baseline that is gone
    #[arg(long)]
    strict: bool,
}

// What the explorer shares with `check`.
#[derive(Args)]
#[group(skip)]
pub struct Project {
    /// A module that counts as yours, with those inside it, even in an installed package
    #[arg(long, value_name = "MODULE", value_delimiter = ',')]
    pub own: Vec<String>,
    /// The file of options [default: the nearest rlyeh.toml at or above what is checked]
    #[arg(long, value_name = "FILE")]
    pub project_file: Option<PathBuf>,
    /// Read no rlyeh.toml
    #[arg(long, conflicts_with = "project_file")]
    no_project_file: bool,
}

pub struct Review<'a> {
    options: &'a Options,
    /// Those that are on and report more, by their names.
    widening: Vec<String>,
    baseline: Role<'a>,
    coverage: Coverage,
    silencing: Silencing,
    /// The calls or packages that have been checked.
    checked: BTreeSet<String>,
    has_failed: bool,
}

/// What a baseline is there for.
enum Role<'a> {
    None,
    Compared(Baseline),
    Recorded(Baseline, &'a Path),
}

/// What is left of the findings of one call or package.
pub struct Reviewed {
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub loops: Vec<Loop>,
    pub coverage: Coverage,
    /// How many findings comments have silenced, and how many the baseline holds.
    pub silenced: usize,
    pub known: usize,
    pub is_failure: bool,
}

/// What can be said only when all has been checked.
pub struct Summary<'a> {
    pub coverage: Coverage,
    pub problems: Vec<CommentProblem>,
    /// The findings of the baseline that were looked for and not found.
    pub gone: Vec<Entry>,
    /// How many others were not found, since they came from other calls or options.
    pub unsought: usize,
    /// How many findings were written to a baseline, and where.
    pub recorded: Option<(usize, &'a Path)>,
    pub is_strict: bool,
    baseline: Option<&'a Path>,
}

impl<'a> Review<'a> {
    /// With `record_in`, the findings go into a new baseline there, and none is a failure.
    pub fn new(options: &'a Options, input: &Input, record_in: Option<&'a Path>) -> Result<Self> {
        let on = options.scope.on().into_iter().chain(input.has_workload().then_some("workload"));
        let widening: Vec<_> = on.map(String::from).collect();
        let baseline = match (record_in, &options.baseline) {
            (Some(path), _) => {
                Baseline::may_replace(path)?;
                Role::Recorded(Baseline::new(widening.clone()), path)
            }
            (None, Some(path)) => Role::Compared(Baseline::open(path)?),
            (None, None) => Role::None,
        };
        let (coverage, silencing, checked, has_failed) = Default::default();
        Ok(Self { options, widening, baseline, coverage, silencing, checked, has_failed })
    }

    /// `under` names the call or the package, in a way that is the same in every checkout.
    pub fn take(&mut self, under: &str, found: Findings) -> Reviewed {
        let Findings { findings, notes, coverage, silencing, loops, .. } = found;
        let [mut findings, notes] = [findings, notes]
            .map(|list| list.into_iter().map(|it: Located| it.finding).collect::<Vec<_>>());
        let (mut known, mut is_accepted, silenced) = (0, false, silencing.count());
        match &mut self.baseline {
            Role::None => {}
            Role::Compared(baseline) => known = baseline.sift(under, &mut findings, &silencing),
            Role::Recorded(baseline, _) => {
                baseline.record(under, &findings, &silencing);
                is_accepted = true;
            }
        }
        self.checked.insert(under.to_owned());
        self.coverage.include(coverage.clone());
        self.silencing.include(silencing);
        let is_failure = !findings.is_empty() && !is_accepted;
        Reviewed { findings, notes, loops, coverage, silenced, known, is_failure }
    }

    /// Something could not be checked, so nothing is known to be gone or unused.
    pub fn fail(&mut self) {
        self.has_failed = true;
    }

    /// `is_whole` says that every method was checked. Also writes the baseline, if one is wanted,
    /// and tells how that went.
    pub fn finish(self, is_whole: bool) -> (Summary<'a>, Result<()>) {
        let Self { options, coverage, has_failed, .. } = self;
        let mut problems = self.silencing.problems(&coverage, options.scope, is_whole);
        problems.retain(|problem| !has_failed || !problem.is_unused());
        let (mut gone, mut unsought, mut recorded) = (Vec::new(), Vec::new(), None);
        let mut written = Ok(());
        match self.baseline {
            Role::None => {}
            Role::Compared(baseline) => {
                let is_as_wide = baseline.options.iter().all(|it| self.widening.contains(it));
                let is_unloaded = |file: &String| {
                    let is_unseen = file.contains("/ext/") && !coverage.lines.contains_key(file);
                    is_unseen && !coverage.unloaded.is_empty()
                };
                let was_sought = |Entry { under, file, .. }: &Entry| {
                    is_as_wide && !has_failed && self.checked.contains(under) && !is_unloaded(file)
                };
                (gone, unsought) = baseline.into_unmatched().into_iter().partition(was_sought);
            }
            Role::Recorded(_, path) if has_failed => {
                let path = path.display();
                written = Err(anyhow!("{path} was not written, since not all could be checked"));
            }
            Role::Recorded(baseline, path) => {
                written = baseline.text().and_then(|text| files::replace(path, &text));
                recorded = written.is_ok().then(|| (baseline.cause_count(), path));
            }
        }
        let (is_strict, baseline) = (options.strict, options.baseline.as_deref());
        let unsought = unsought.len();
        (Summary { coverage, problems, gone, unsought, recorded, is_strict, baseline }, written)
    }
}

impl Summary<'_> {
    pub fn is_failure(&self) -> bool {
        self.is_strict && self.problems.len() + self.gone.len() > 0
    }

    /// Empty if nothing is gone.
    pub fn gone_lines(&self) -> Vec<String> {
        let lines =
            |path: &Path| view::gone(&self.gone, &shell_words::quote(&path.to_string_lossy()));
        self.baseline.map(lines).unwrap_or_default()
    }

    /// One for each comment, and one for all that is gone.
    pub fn warnings(&self) -> Vec<String> {
        let comment = |it: &CommentProblem| format!("{}: {}: {}", it.place, it.kind, it.message);
        let gone = Some(self.gone_lines().join("\n")).filter(|it| !it.is_empty());
        self.problems.iter().map(comment).chain(gone).collect()
    }
}
