//! The findings of a whole package, as places to jump to.

use std::sync::Arc;

use super::list::{Content, ListWindow, Placement};
use crate::diagnostics::Scope;
use crate::explore::{CheckModules, ListModuleFindings, ModuleFindings};
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::edit::{self, EDIT};
use crate::tui::keys::Action;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::List;
use crate::view::{self, Role, Row};

struct Findings {
    found: Arc<ModuleFindings>,
    /// For each row but the last, the index of its finding and that of its occurrence.
    rows: Vec<(usize, usize)>,
    /// The key that opens the list, and here turns to the methods.
    list: Action,
}

/// Makes the list that of the findings, at a row, or that of the methods, and then goes on.
pub fn turn_to(row: Option<usize>, next: Command) -> Command {
    let turn = move |state: &mut State| {
        state.calls.finding_row = row;
        None
    };
    Command::Resume(Box::new(turn)).and(next)
}

/// The package is checked first if it has not been.
pub fn findings(state: &State, row: usize, list: Control) -> Command {
    let name = state.launch.input.package().unwrap_or_default();
    let Some(found) = state.calls.findings.clone() else { return check(state, name, row, list) };
    let lines = found.findings.iter().flat_map(|(finding, _)| view::listed(finding));
    let lines: Vec<_> = lines.chain([Row::of(Role::Dim, coverage(&found).join(" "))]).collect();
    let counts = found.findings.iter().map(|(finding, _)| finding.occurrences.len()).enumerate();
    let rows = counts.flat_map(|(index, count)| (0..count).map(move |nth| (index, nth))).collect();
    let count = view::finding_count(found.findings.len());
    let title = format!("{name}: {count}{}", view::set_aside(found.silenced, 0));
    let row = row.min(lines.len() - 1);
    ListWindow::new(&title, lines, row, Findings { found, rows, list: list.action() }).open()
}

fn check(state: &State, name: &str, row: usize, list: Control) -> Command {
    let request = CheckModules {
        modules: vec![name.to_owned()],
        with_compiled: state.launch.input.has_workload(),
        layers: state.launch.layers,
        scope: Scope::default(),
    };
    let task =
        Task::new(ListModuleFindings(request), format!("checking {name}"), move |found, state| {
            state.calls.findings = Some(Arc::new(found));
            Some(findings(state, row, list))
        });
    Command::Wait(task.on_failure(|why, state| {
        state.calls.finding_row = None;
        why.report()
    }))
}

fn coverage(found: &ModuleFindings) -> Vec<String> {
    view::coverage(&found.coverage, Scope::default())
}

impl Content for Findings {
    const PLACEMENT: Placement = Placement::Full;

    fn choose(&self, row: usize, _: &State) -> Option<Command> {
        let next = match self.rows.get(row) {
            Some(&(index, nth)) => {
                Command::Go(Target::Statement(self.found.findings[index].1[nth].clone()))
            }
            None => super::notice::open("What was looked at", &coverage(&self.found).join("\n")),
        };
        Some(turn_to(Some(row), next))
    }

    fn act(&mut self, action: Action, list: &mut List, _: &State) -> Option<Command> {
        if action == self.list {
            return Some(Command::Close.and(turn_to(None, Command::Act(action))));
        }
        let row = list.chosen().filter(|_| action == EDIT.action())?;
        let (finding, destinations) = &self.found.findings[self.rows.get(row)?.0];
        let (query, place) = (destinations[0].query.clone(), &finding.cause.place);
        Some(turn_to(Some(row), edit::open_near(query, place.file.clone(), place.line)?))
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            (Action::Descend, "go there"),
            (self.list, "methods"),
            (EDIT.action(), "edit the cause"),
        ]
    }

    fn details(&self, row: usize) -> Option<Vec<Row>> {
        let Some(&(index, _)) = self.rows.get(row) else {
            return Some(coverage(&self.found).iter().map(|it| Row::of(Role::Plain, it)).collect());
        };
        let cause = &self.found.findings[index].0.cause;
        Some([view::cause_heading(cause)].into_iter().chain(view::cause_details(cause)).collect())
    }
}
