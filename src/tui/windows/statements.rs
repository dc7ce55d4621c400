//! Goes to a definition or along a branch, by way of a window if there are several ends.

use super::list::menu;
use crate::tui::command::Command;
use crate::tui::control::Control;
use crate::tui::state::State;
use crate::view::{Role, Row};

pub const DEFINITION: Control =
    Control::run("U", "definition", "", "the definition of what the statement reads", definition);

pub const BRANCH: Control =
    Control::run("%", "branch", "", "along a branch, or back to where it starts", branch);

/// The most definitions of one variable, or jumps to one place, that are listed.
const LISTED: usize = 200;

fn definition(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let links = &doc.outline.links;
    let names = links.operands(doc.statement()?).into_iter();
    let all = names.flat_map(|name| links.definitions(name).take(LISTED));
    let others = all.filter(|&at| at != doc.cursor).collect();
    pick("Definitions", others, "It reads nothing that a statement here defines.", state)
}

fn branch(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let (links, at) = (&doc.outline.links, doc.cursor);
    let (title, ends) = match links.targets(at).len() {
        0 => ("Jumps that lead here", links.sources(at).take(LISTED).collect()),
        _ => ("Where it leads", links.targets(at).collect()),
    };
    pick(title, ends, "No jump that is listed leaves this statement or leads to it.", state)
}

fn pick(title: &str, mut all: Vec<usize>, if_none: &str, state: &State) -> Option<Command> {
    all.sort_unstable();
    all.dedup();
    let doc = state.doc.as_ref()?;
    let listing = doc.listing(state.toggles());
    let choice = |&at: &usize| {
        let number = Row::of(Role::Value, format!("%{} ", listing.statements[at].number));
        (number.then(listing.code(at)), at)
    };
    let jump = |&at: &usize, _: &State| Command::Remember.and(Command::Reveal(at));
    Some(match &all[..] {
        [] => Command::say(if_none),
        [only] => jump(only, state),
        _ => {
            let nearest = all.partition_point(|&at| at < doc.cursor).saturating_sub(1);
            menu(title, all.iter().map(choice), nearest, jump).open()
        }
    })
}
