//! The window with Julia's own listing of the frame in view.

use std::rc::Rc;

use super::list::{Content, ListWindow, Placement};
use crate::explore::{FetchListings, Listings, Stage};
use crate::tui::command::{Command, Hint};
use crate::tui::control::Control;
use crate::tui::keys::Action;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::List;
use crate::view::{Role, Row};

pub const JULIA: Control =
    Control::run("J", "julia", "", "Julia's own typed and optimized listing", show);

const OTHER_STAGE: Action = Action::Stage(Stage::Optimized);

struct JuliaListing {
    listings: Rc<Listings>,
    is_optimized: bool,
}

fn show(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let is_optimized = doc.page.stage().is_optimized();
    match doc.cached().next() {
        Some(listings) => Some(open(listings, is_optimized)),
        None if state.is_paste() => Some(Command::say("A paste is Julia's own listing.")),
        None if state.is_compared() => {
            let request = FetchListings(doc.page.claims.clone());
            let task = Task::new(request, "asking Julia for its listing", move |answer, state| {
                Some(match answer {
                    Ok(listings) => open(state.doc.as_mut()?.cache(listings), is_optimized),
                    Err(reason) => Command::say(format!("No listing from Julia: {reason}.")),
                })
            });
            task.wait()
        }
        None => Some(Command::say("Julia is not asked under --no-reference.")),
    }
}

fn open(listings: Rc<Listings>, is_optimized: bool) -> Command {
    let (title, text) = match is_optimized {
        true => ("Julia's own optimized code", &listings.optimized),
        false => ("Julia's own typed code", &listings.typed),
    };
    let rows: Vec<_> = text.lines().map(|line| Row::of(Role::Code, line)).collect();
    ListWindow::new(title, rows, 0, JuliaListing { listings, is_optimized }).opened_by(JULIA).open()
}

impl Content for JuliaListing {
    const HAS_CURSOR: bool = false;
    const PLACEMENT: Placement = Placement::Full;

    fn act(&mut self, action: Action, _: &mut List, _: &State) -> Option<Command> {
        (action == OTHER_STAGE).then(|| open(self.listings.clone(), !self.is_optimized))
    }

    fn hints(&self) -> Vec<Hint> {
        vec![(OTHER_STAGE, if self.is_optimized { "typed" } else { "optimized" })]
    }
}
