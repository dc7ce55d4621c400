//! The keys that step through the optimizer's passes and ask for its reasons.

use strum::VariantArray;

use super::app::{App, Arrival, Command};
use super::keys::{Action, Direction, key_for};
use super::overlay::{Overlay, Purpose};
use crate::explore::{Destination, Page, Stage};
use crate::infer::explain::Position;
use crate::opt::Pass;
use crate::view::{self, Row};

impl App {
    /// From other code, forwards starts at the first pass and backwards at the last.
    pub fn step_pass(&mut self, direction: Direction) -> Option<Command> {
        let pass = match (self.shown.as_ref()?.page.stage(), direction) {
            (Stage::Diff(pass), Direction::Next) => Pass::VARIANTS.get(pass as usize + 1),
            (Stage::Diff(pass), Direction::Previous) => Pass::VARIANTS[..pass as usize].last(),
            (_, Direction::Next) => Pass::VARIANTS.first(),
            (_, Direction::Previous) => Pass::VARIANTS.last(),
        };
        self.switch_stage(pass.map_or(self.before_diff, |&pass| Stage::Diff(pass)))
    }

    pub fn go_to_twin(&mut self) -> Option<Command> {
        let shown = self.shown.as_mut()?;
        match shown.page.twin(shown.cursor) {
            Some(twin) => shown.cursor = twin,
            None if shown.page.diff.is_some() => return self.say("This statement has no twin."),
            None => {
                let key = key_for(Action::Stage(Stage::Diff(Pass::Cse)));
                return self.say(&format!("Twins are found in a diff; {key} opens that of CSE."));
            }
        }
        None
    }

    pub fn show_attributes(&mut self) -> Option<Command> {
        let page = &self.shown.as_ref()?.page;
        let title = match page.summary.attributes.join(" ") {
            none if none.is_empty() => "Attributes: none".to_owned(),
            held => format!("Attributes: {held}"),
        };
        if page.summary.lacks.is_empty() {
            return self.say(&format!("{title}. No other is missing."));
        }
        let rows = view::lacks(&page.summary.lacks);
        self.overlay = Some(places(&title, Action::Attributes, page, rows, 0));
        None
    }

    pub fn show_call_sites(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let rows = view::call_sites(&shown.page.summary.sites);
        if rows.is_empty() {
            return self.say("This frame calls no method.");
        }
        let origin = shown.site().origin;
        let is_here = |position: &Position| position.calls.is_empty() && position.at >= origin;
        let at = rows.iter().position(|row| is_here(&row.1)).unwrap_or(0);
        let title = "Each call, and its costliest statements";
        self.overlay = Some(places(title, Action::Inlining, &shown.page, rows, at));
        None
    }

    pub fn jump(&mut self, Destination { query, site }: Destination) -> Option<Command> {
        self.request(query, Arrival::At(site))
    }
}

/// A window whose rows can be jumped to, and which the key that opened it closes.
fn places(title: &str, key: Action, page: &Page, rows: Vec<(Row, Position)>, at: usize) -> Overlay {
    let destination = |(row, position)| (row, Destination::new(&page.query, &position));
    let (rows, destinations): (Vec<_>, _) = rows.into_iter().map(destination).unzip();
    Overlay::window(title, Purpose::Places(key, destinations), at, rows)
}
