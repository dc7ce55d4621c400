//! The keys that change the stage, step through the optimizer's passes and ask for its reasons.

use strum::VariantArray;

use super::app::{App, Command};
use super::arrival::Arrival;
use super::keys::{Action, Direction};
use super::views::View;
use super::window::{Choice, Window};
use crate::explore::{Destination, Page, Query, Stage};
use crate::listing::Position;
use crate::opt::Pass;
use crate::view::{self, Row};

impl App {
    /// Goes to a stage of the IR, or back from it.
    pub fn switch_stage(&mut self, wanted: Stage) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let is_diff = shown.page.listed_diff().is_some();
        match wanted {
            _ if wanted != shown.page.stage() => self.go_to_stage(wanted),
            _ if is_diff => self.go_to_stage(shown.before_diff),
            _ if self.is_paste() => self.explain(
                "Not available",
                "A paste has only the stage that was printed. The others need Julia and the code: \
                 rlyeh prog.jl --call 'f(1.0)'",
            ),
            _ => self.go_to_stage(Stage::Typed),
        }
    }

    pub fn go_to_stage(&mut self, stage: Stage) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        self.settings.view = View::Typed;
        self.request(Query { stage, ..shown.page.query.clone() }, Arrival::At(shown.site()))
    }

    /// Holds a pasted listing against another, or leaves that comparison.
    pub fn compare_listings(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        if let Stage::Versus(_) = shown.page.stage() {
            return self.go_to_stage(Stage::Typed);
        }
        let others = self.entry_rows().filter(|&(at, _)| Some(at) != self.entry());
        let others: Vec<_> = others.map(|(at, row)| (row, Choice::Versus(at))).collect();
        match others[..] {
            _ if !self.offers(Action::Versus) => {
                self.say("Comparing takes a paste of two listings.")
            }
            [(_, Choice::Versus(only))] => self.go_to_stage(Stage::Versus(only)),
            _ => {
                let window = Window::choices("Compare with", others, self.entry().unwrap_or(0));
                self.show(window.opened_by(Action::Versus))
            }
        }
    }

    /// From other code, forwards starts at the first pass and backwards at the last.
    pub fn step_pass(&mut self, direction: Direction) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let pass = match (shown.page.stage(), direction) {
            (Stage::Diff(pass), Direction::Next) => Pass::VARIANTS.get(pass as usize + 1),
            (Stage::Diff(pass), Direction::Previous) => Pass::VARIANTS[..pass as usize].last(),
            (_, Direction::Next) => Pass::VARIANTS.first(),
            (_, Direction::Previous) => Pass::VARIANTS.last(),
        };
        self.go_to_stage(pass.map_or(shown.before_diff, |&pass| Stage::Diff(pass)))
    }

    pub fn go_to_twin(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        match shown.outline.twin(shown.cursor) {
            Some(twin) => self.reveal(twin),
            None if shown.page.diff.is_some() => self.say("This statement has no twin."),
            None => {
                let key = self.key(Action::Stage(Stage::Diff(Pass::Cse)));
                self.say(&format!("Twins are found in a diff; {key} opens that of CSE."))
            }
        }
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
        self.show(places(&title, page, rows, 0).opened_by(Action::Attributes))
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
        self.show(places(title, &shown.page, rows, at).opened_by(Action::Inlining))
    }
}

/// A window whose rows can be jumped to.
fn places(title: &str, page: &Page, rows: Vec<(Row, Position)>, at: usize) -> Window {
    let choice = |(row, position)| (row, Choice::Place(Destination::new(&page.query, &position)));
    Window::choices(title, rows.into_iter().map(choice), at)
}
