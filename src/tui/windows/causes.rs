//! The window of causes: a chain or the findings, as places to jump to, over the root's details.

use std::sync::{Arc, OnceLock};

use super::list::{Content, ListWindow, Placement};
use super::{allocations, notice};
use crate::diagnostics::{Cause, Chain, Scope};
use crate::explore::{
    CountFindings, Destination, Explain, Explanation, Findings, ListFindings, Located, Query,
    Sharpening, TryLayers,
};
use crate::profile::Cost;
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::edit::{self, EDIT};
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::task::Task;
use crate::tui::widgets::List;
use crate::view::{self, Role, Row};

pub const WHY: Control = Control::run(
    "y",
    "why",
    "why",
    "why this is unstable or allocates, down to the cause",
    |state| explain(state, true, open_chain),
);

pub const ROOT_CAUSE: Control =
    Control::run("Y", "root_cause", "", "go to where the instability starts", |state| {
        explain(state, false, go_to_root)
    });

pub const FINDINGS: Control = Control::run(
    "f",
    "findings",
    "findings",
    "list the problems of the whole call, with their cures",
    list_findings,
);

const DOING: &str = "tracing causes";

struct Causes {
    /// For each row, where it leads and the index of its root.
    targets: Vec<(Destination, usize)>,
    /// What was looked at, which is the last row of the findings.
    coverage: Vec<String>,
    /// Whether that is said under every row, since the rest are only notes.
    is_clean: bool,
    roots: Vec<Root>,
    /// `None` for the findings.
    chain: Option<ChainStart>,
}

struct Root {
    details: Vec<Row>,
    /// The line to change.
    file: String,
    line: u32,
}

/// The typed statement that a chain explains.
struct ChainStart {
    query: Query,
    at: usize,
    /// Inferring under the layers that are off can be slow, so the window opens without these.
    sharpenings: Arc<OnceLock<Vec<Sharpening>>>,
}

impl Root {
    fn of(cause: &Cause) -> Self {
        let details = [view::cause_heading(cause)].into_iter().chain(view::cause_details(cause));
        Self { details: details.collect(), file: cause.place.file.clone(), line: cause.place.line }
    }
}

/// Where nothing is unstable, the findings stand in for the chain. Before those, or the chain of
/// another statement, comes why this one allocates, if that is wanted.
fn explain(
    state: &State,
    with_allocations: bool,
    then: fn(&Chain, &Query, Query, &mut State) -> Option<Command>,
) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let here = || Destination { query: doc.page.query.clone(), site: doc.site() };
    let Destination { query, site } = doc.in_task().unwrap_or_else(here);
    let request = Explain(query.clone(), site.origin);
    let is_warned_of = doc.statement().is_some_and(|it| {
        it.is_dynamic || it.typing.as_ref().is_some_and(|it| it.stability.is_warned_of())
    });
    // The cursor that a page opens with asks about the frame, unless its own statement allocates.
    let allocates = doc.listing(state.toggles()).leads(doc.cursor).iter().any(|it| it.is_end);
    let is_about_frame = doc.top.is_some() && !allocates;
    let show = move |explanation, state: &mut State| match explanation {
        Explanation::Chain(chain, root) => then(&chain, &root, query, state),
        Explanation::Findings(found) if found.findings.is_empty() => Some(notice::open(
            &format!(
                "Nothing here is unstable, and there are no findings{}",
                view::set_aside(found.silencing.count(), 0)
            ),
            &checked(&found).join("\n"),
        )),
        Explanation::Findings(found) => {
            Some(open_findings(&found, "Nothing here is unstable, but there is more: "))
        }
    };
    let task = Task::new(request, DOING, move |explanation, state| match &explanation {
        Explanation::Chain(chain, _)
            if is_warned_of || is_about_frame || chain.at == site.origin =>
        {
            show(explanation, state)
        }
        Explanation::Findings(found) if is_about_frame && !found.findings.is_empty() => {
            show(explanation, state)
        }
        _ if with_allocations => {
            allocations::explain_or(WHY, state, |state| show(explanation, state))
        }
        _ => show(explanation, state),
    });
    task.wait()
}

/// Says that the page's findings were counted in vain.
struct Uncounted;

/// For the top line. The count is an extra, so only the window's key reports why it cannot be had.
pub fn count(doc: &Document) -> Option<Task> {
    let is_due = doc.findings.is_none() && doc.cached::<Uncounted>().next().is_none();
    let request = is_due.then(|| CountFindings(doc.page.query.clone()))?;
    let task = Task::new(request, "", |count, state| {
        state.doc.as_mut()?.findings = Some(count);
        None
    });
    Some(task.on_failure(|_, state| {
        state.doc.as_mut()?.cache(Uncounted);
        None
    }))
}

fn list_findings(state: &State) -> Option<Command> {
    let request = ListFindings(state.doc.as_ref()?.page.query.clone(), Scope::explored());
    Task::new(request, DOING, |found, _| Some(open_findings(&found, ""))).wait()
}

fn checked(found: &Findings) -> Vec<String> {
    let mut sentences = view::coverage(&found.coverage, Scope::explored());
    // What is off comes last, as options that the explorer does not have.
    sentences.last_mut().into_iter().for_each(|off| *off += " `rlyeh check` takes these.");
    sentences
}

fn go_to_root(chain: &Chain, root: &Query, _: Query, _: &mut State) -> Option<Command> {
    let news =
        view::cause_heading(&chain.cause).and(Role::Key, format!(" ({})", chain.cause.place));
    let destination = Destination::new(root, &chain.links.last()?.position);
    Some(Command::Say(news).and(Command::Go(Target::Statement(destination))))
}

/// `query` is that of the frame that was asked about.
fn open_chain(chain: &Chain, root: &Query, query: Query, state: &mut State) -> Option<Command> {
    let targets = chain.links.iter().map(|link| (Destination::new(root, &link.position), 0));
    let (mut targets, mut rows): (Vec<_>, _) = (targets.collect(), view::chain(&chain.links));
    if chain.left_out > 0 {
        let middle = rows.len() / 2;
        rows.insert(middle, Row::of(Role::Dim, format!("⋮ {} more", chain.left_out)));
        targets.insert(middle, targets[middle - 1].clone());
    }
    let doc = state.doc.as_mut().filter(|doc| doc.page.query == query);
    match doc {
        Some(doc) if doc.site().origin != chain.at => doc.select_site(targets[0].0.site),
        Some(doc) => doc.top = None,
        None => {}
    }
    let start = ChainStart { query, at: chain.at, sharpenings: Arc::default() };
    let (roots, coverage) = (vec![Root::of(&chain.cause)], Vec::new());
    let causes = Causes { targets, coverage, is_clean: false, roots, chain: Some(start) };
    Some(ListWindow::new(&format!("Why {}", chain.question), rows, 0, causes).opened_by(WHY).open())
}

fn open_findings(found: &Findings, preamble: &str) -> Command {
    let count = view::finding_count(found.findings.len());
    let silenced = view::set_aside(found.silencing.count(), 0);
    let title = format!("{preamble}{count} in the call tree{silenced}");
    let coverage = checked(found);
    if found.findings.is_empty() && found.notes.is_empty() {
        return notice::open(&format!("No findings{silenced}"), &coverage.join("\n"));
    }
    let (mut rows, mut targets, mut roots) = (Vec::new(), Vec::new(), Vec::new());
    for (index, Located { root, finding, cost }) in
        found.findings.iter().chain(&found.notes).enumerate()
    {
        let first = rows.len();
        match index < found.findings.len() {
            true => rows.extend(view::listed(finding)),
            false => rows.extend(view::note(finding)),
        }
        if let Some(cost) = *cost {
            let cells = [cost].into_iter().chain(std::iter::repeat(Cost::default()));
            for (row, cost) in rows[first..].iter_mut().zip(cells) {
                *row = view::measured::column(cost).then(std::mem::take(row));
            }
        }
        let places = finding.occurrences.iter().map(|it| Destination::new(root, &it.position));
        targets.extend(places.map(|destination| (destination, index)));
        roots.push(Root::of(&finding.cause));
    }
    rows.push(Row::of(Role::Dim, coverage.join(" ")));
    let is_clean = found.findings.is_empty();
    let causes = Causes { targets, coverage, is_clean, roots, chain: None };
    ListWindow::new(&title, rows, 0, causes).opened_by(FINDINGS).open()
}

impl Content for Causes {
    const CAN_FILTER: bool = false;
    /// It explains the cursor's statement, so it must not cover it.
    const PLACEMENT: Placement = Placement::Docked;

    fn choose(&self, row: usize, _: &State) -> Option<Command> {
        Some(match self.targets.get(row) {
            Some((destination, _)) => Command::Go(Target::Statement(destination.clone())),
            None => notice::open("What was looked at", &self.coverage.join("\n")),
        })
    }

    fn act(&mut self, action: Action, list: &mut List, state: &State) -> Option<Command> {
        let is_chain = self.chain.is_some();
        let next = match action {
            Action::Layer(_) => Some(Command::Act(action)),
            _ if is_chain && action == FINDINGS.action() => Some(Command::Act(action)),
            _ if is_chain && action == ROOT_CAUSE.action() => {
                self.choose(self.targets.len().checked_sub(1)?, state)
            }
            _ if action == EDIT.action() => {
                let root = &self.roots[self.targets.get(list.chosen()?)?.1];
                edit::open(state.doc.as_ref()?, root.file.clone(), root.line)
            }
            _ => return None,
        };
        Some(Command::Close.and(next))
    }

    fn hints(&self) -> Vec<Hint> {
        let root = self.chain.is_some().then_some((ROOT_CAUSE.action(), "go to the root"));
        let edit = (EDIT.action(), "edit the cause");
        [(Action::Descend, "go there")].into_iter().chain(root).chain([edit]).collect()
    }

    fn details(&self, row: usize) -> Option<Vec<Row>> {
        let sharpenings = self.chain.iter().flat_map(|start| start.sharpenings.get()).flatten();
        let root = self.targets.get(row).map(|target| &self.roots[target.1]);
        let details = root.iter().flat_map(|root| root.details.iter().cloned());
        let coverage = self.coverage.iter().filter(|_| root.is_none() || self.is_clean);
        let coverage = coverage.map(|sentence| Row::of(Role::Plain, sentence));
        Some(details.chain(sharpenings.map(view::sharpening)).chain(coverage).collect())
    }

    fn prefetch(&self, _: &State) -> Option<Task> {
        let start = self.chain.as_ref().filter(|start| start.sharpenings.get().is_none())?;
        let request = TryLayers(start.query.clone(), start.at);
        let (on_answer, on_failure) = (start.sharpenings.clone(), start.sharpenings.clone());
        let task = Task::new(request, "inferring under each layer", move |found, _| {
            on_answer.get_or_init(|| found);
            None
        });
        Some(task.on_failure(move |why, _| {
            on_failure.get_or_init(Vec::new);
            why.report_unless_unavailable()
        }))
    }
}
