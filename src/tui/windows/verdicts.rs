//! The windows of the optimizer's reasons: why an attribute is missing, and why a call is inlined.

use super::list::{ListWindow, Menu, menu};
use crate::explore::{Destination, Page};
use crate::listing::Position;
use crate::tui::command::{Command, Target};
use crate::tui::control::Control;
use crate::tui::state::State;
use crate::view::{self, Row};

pub const ATTRIBUTES: Control =
    Control::run("a", "attributes", "", "attributes, and what costs the missing ones", attributes);

pub const INLINING: Control =
    Control::run("I", "inlining", "", "why each call is inlined or not", inlining);

fn attributes(state: &State) -> Option<Command> {
    let page = &state.doc.as_ref()?.page;
    let title = match page.summary.attributes.join(" ") {
        none if none.is_empty() => "Attributes: none".to_owned(),
        held => format!("Attributes: {held}"),
    };
    Some(match &page.summary.lacks[..] {
        [] => Command::say(format!("{title}. No other is missing.")),
        lacks => positions(&title, page, view::lacks(lacks), 0).opened_by(ATTRIBUTES).open(),
    })
}

fn inlining(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let rows = view::call_sites(&doc.page.summary.sites);
    if rows.is_empty() {
        return Some(Command::say("This frame calls no method."));
    }
    let origin = doc.site().origin;
    let is_here = |position: &Position| position.calls.is_empty() && position.at >= origin;
    let at = rows.iter().position(|row| is_here(&row.1)).unwrap_or(0);
    let title = "Each call, and its costliest statements";
    Some(positions(title, &doc.page, rows, at).opened_by(INLINING).open())
}

fn positions(
    title: &str,
    page: &Page,
    rows: Vec<(Row, Position)>,
    at: usize,
) -> ListWindow<Menu<Destination>> {
    let choice = |(row, position)| (row, Destination::new(&page.query, &position));
    menu(title, rows.into_iter().map(choice), at, |to, _| {
        Command::Go(Target::Statement(to.clone()))
    })
}
