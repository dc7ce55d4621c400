//! The windows that choose a root: a call, a method of the program, or a listing of a paste.

use super::list::{Content, ListWindow, menu};
use super::{package, prompt};
use crate::explore::{Entry, ListMethods, MethodEntry, Page, Stage};
use crate::tui::command::{Command, Target};
use crate::tui::control::Control;
use crate::tui::keys::Action;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::{Field, List};
use crate::view::{self, Role, Row};

pub const CALLS: Control =
    Control::run("l", "list", "list", "list the calls, listings or methods", |state| {
        let lists_methods = state.calls.methods.is_some() && state.calls.finding_row.is_none();
        Some(if lists_methods { fetch_methods() } else { list(state) })
    })
    .hinted_if(|state| state.calls.has_choice());

pub const METHODS: Control =
    Control::run("M", "methods", "methods", "choose among the call's methods", |state| {
        Some(list_matches(&state.doc.as_ref()?.page))
    })
    .hinted_if(|state| state.doc.as_ref().is_some_and(|doc| doc.page.methods.len() > 1));

pub const COMPARE: Control =
    Control::run("D", "compare", "compare", "compare with another listing of the paste", compare)
        .hinted_if(can_compare);

/// Handles the calls of an input that has just been opened.
pub fn begin(entries: Vec<Entry>, state: &mut State) -> Option<Command> {
    state.calls.entries = entries;
    let is_whole_package = state.calls.entries.is_empty() && state.launch.input.package().is_some();
    state.calls.finding_row = is_whole_package.then_some(0);
    Some(match &state.calls.entries[..] {
        [] => fetch_methods(),
        [_] | [Entry { hint: Some(_), .. }, ..] => Command::Go(Target::Entry(0)),
        _ => list(state),
    })
}

pub fn fetch_methods() -> Command {
    Command::Wait(Task::new(ListMethods, "listing the program's methods", |methods, state| {
        state.calls.methods = Some(methods);
        Some(list(state))
    }))
}

enum Root {
    Findings,
    Entry(usize),
    Method(MethodEntry),
}

/// The calls that were given or have been opened, and then the program's methods. A package has its
/// findings as a second list.
pub fn list(state: &State) -> Command {
    if let Some(row) = state.calls.finding_row {
        return package::findings(state, row, CALLS);
    }
    let methods = state.calls.methods.iter().flatten();
    let widest = methods.clone().map(|it| Row::of(Role::Code, &it.heading).width()).max();
    let column = widest.unwrap_or(0).min(usize::from(state.size.columns) / 2);
    let method = |method: &MethodEntry| {
        let call = Row::of(Role::Code, &method.heading);
        let width = call.width().max(column);
        let place = format!("  {}", view::place(&method.file, method.line));
        (call.fitted(width).and(Role::Dim, place), Root::Method(method.clone()))
    };
    let package = state.launch.input.package().filter(|_| state.calls.methods.is_some());
    let title = match state.calls.methods {
        Some(_) if package.is_some() => "Methods of the package",
        Some(_) => "Methods of the program",
        None if state.launch.is_text() => "Listings",
        None => "Calls",
    };
    let roots = entries(state).map(|(row, at)| (row, Root::Entry(at))).chain(methods.map(method));
    let findings =
        package.map(|it| (Row::of(Role::Title, format!("Findings of {it}")), Root::Findings));
    let at = state.entry().map_or(0, |at| at + findings.iter().len());
    let window = menu(title, findings.into_iter().chain(roots), at, |root, _| match root {
        Root::Findings => package::turn_to(Some(0), Command::Act(CALLS.action())),
        Root::Entry(at) => Command::Go(Target::Entry(*at)),
        Root::Method(it) if it.needs.is_empty() => Command::Go(Target::Call(it.call.clone())),
        Root::Method(it) => prompt::ask(prompt::Call, Field::new(&it.call, &it.needs)),
    });
    window.opened_by(CALLS).open()
}

fn entries(state: &State) -> impl Iterator<Item = (Row, usize)> {
    let row = |entry: &Entry| {
        let topic = entry.hint.map(|hint| format!("{:13}", hint.topic)).unwrap_or_default();
        Row::of(Role::Title, topic).and(Role::Code, &entry.call)
    };
    state.calls.entries.iter().map(row).zip(0..)
}

/// The methods that match the root call.
struct Matches;

pub fn list_matches(page: &Page) -> Command {
    let rows = page.methods.iter().map(|method| Row::of(Role::Plain, method));
    ListWindow::new("Methods that match", rows, page.query.method, Matches)
        .opened_by(METHODS)
        .open()
}

impl Content for Matches {
    fn choose(&self, row: usize, _: &State) -> Option<Command> {
        Some(Command::Go(Target::Method(row)))
    }

    fn act(&mut self, action: Action, _: &mut List, state: &State) -> Option<Command> {
        (action == Action::Ascend && state.calls.has_choice()).then(|| list(state))
    }
}

fn can_compare(state: &State) -> bool {
    state.is_paste() && state.calls.has_choice()
}

/// Compares a pasted listing with another, or leaves that comparison.
fn compare(state: &State) -> Option<Command> {
    if let Stage::Versus(_) = state.doc.as_ref()?.page.stage() {
        return Some(Command::Go(Target::Stage(Stage::Typed)));
    }
    let versus = |&at: &usize, _: &State| Command::Go(Target::Stage(Stage::Versus(at)));
    let others: Vec<_> = entries(state).filter(|other| Some(other.1) != state.entry()).collect();
    Some(match &others[..] {
        _ if !can_compare(state) => Command::say("Comparing takes a paste of two listings."),
        [(_, only)] => versus(only, state),
        _ => menu("Compare with", others, state.entry().unwrap_or(0), versus)
            .opened_by(COMPARE)
            .open(),
    })
}
