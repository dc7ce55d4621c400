//! What each key does while the listing has the focus.

use super::app::{App, Arrival, Command};
use super::keys::{Action, Direction, key_for};
use super::overlay::Overlay;
use super::shown::Shown;
use crate::explore::{Agreement, Pick, Query, Question, Stage, Step};
use crate::lattice::Switch;
use crate::view::{Changes, Listing, Row};

impl App {
    /// Whether the action would do something now, so that its hint is worth its room.
    pub fn offers(&self, action: Action) -> bool {
        let Some(shown) = &self.shown else { return action == Action::Quit };
        match action {
            Action::Calls => self.entries.len() > 1,
            Action::Methods => shown.page.methods.len() > 1,
            Action::Twin => shown.page.twin(shown.cursor).is_some(),
            Action::Julia => shown.agreement.as_ref().and_then(Agreement::comparison).is_some(),
            _ => true,
        }
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        let height = self.listing_height();
        match action {
            Action::Quit => return Some(Command::Quit),
            Action::Descend => return self.descend(),
            Action::Ascend => return self.ascend(),
            Action::Compiled => return self.enter_compiled(),
            Action::Toggle(layer) => return self.toggle(layer),
            Action::Stage(stage) => return self.switch_stage(stage),
            Action::Call(direction) => return self.open_neighbour(direction),
            Action::Julia => return self.show_julias(),
            Action::Why => return self.ask(Question::Why),
            Action::WhereItStarts => return self.ask(Question::WhereItStarts),
            Action::Findings => return self.ask(|_| Question::Findings),
            Action::Pass(direction) => return self.step_pass(direction),
            Action::Twin => return self.go_to_twin(),
            Action::Attributes => return self.show_attributes(),
            Action::Inlining => return self.show_call_sites(),
            Action::Survey => {
                self.shows_survey ^= true;
                return Some(self.background_job().map_or(Command::Cancel, Command::Submit));
            }
            Action::Costs => self.columns.costs ^= true,
            Action::Effects => self.columns.effects ^= true,
            Action::Help => self.overlay = Some(Overlay::help()),
            Action::Search => self.overlay = Some(Overlay::Search(String::new())),
            Action::Calls => {
                self.overlay = Some(Overlay::calls(&self.entries, self.entry().unwrap_or(0)));
            }
            Action::Methods => self.overlay = Some(Overlay::methods(&self.shown.as_ref()?.page)),
            Action::Cancel => {
                self.search.clear();
                self.shown.as_mut()?.changes = Changes::default();
            }
            Action::Move(motion) => self.shown.as_mut()?.move_cursor(motion, height),
            Action::Pan(columns) => {
                let shown = self.shown.as_mut()?;
                let widest = shown.widest(self.columns, height);
                let left = shown.left.saturating_add_signed(columns);
                if columns < 0 || left < widest? {
                    shown.left = left;
                }
            }
            Action::CallSite(direction) => {
                self.seek(direction, "No call here leads further down.", |listing, index| {
                    let statement = &listing.statements[index];
                    !statement.callees.is_empty() || statement.is_dynamic
                });
            }
            Action::Mark(direction) => {
                self.seek(direction, "No statement is marked.", |listing, at| {
                    listing.is_marked(at)
                });
            }
            Action::Match(_) if self.search.is_empty() => {
                self.say(&format!("Press {} to search first.", key_for(Action::Search)));
            }
            Action::Match(direction) => {
                let wanted = self.search.to_ascii_lowercase();
                self.seek(direction, &format!("No match for {}", self.search), |listing, at| {
                    let reasons = Row::joined(listing.reasons(at), " ");
                    let row = listing.code(at).then(listing.margin(at)).then(reasons);
                    row.to_string().to_ascii_lowercase().contains(&wanted)
                        || wanted == format!("%{}", listing.statements[at].number)
                });
            }
        }
        None
    }

    pub fn enter(&mut self, pick: Pick) -> Option<Command> {
        let site = self.shown.as_ref()?.site();
        self.take_step(Step::Call(site, pick))
    }

    fn take_step(&mut self, step: Step) -> Option<Command> {
        let mut query = self.shown.as_ref()?.page.query.clone();
        query.path.push(step);
        self.request(query, Arrival::Entered)
    }

    fn seek(&mut self, direction: Direction, lack: &str, test: impl Fn(&Listing, usize) -> bool) {
        let Some(shown) = &mut self.shown else { return };
        let listing = shown.listing(self.columns);
        match shown.find(direction, |index| test(&listing, index)) {
            Some(index) => shown.cursor = index,
            None => drop(self.say(lack)),
        }
    }

    fn descend(&mut self) -> Option<Command> {
        let statement = self.shown.as_ref()?.statement()?;
        match (&statement.callees[..], &statement.function) {
            ([only], _) => self.enter(only.pick),
            ([_, _, ..], _) => {
                self.overlay = Some(Overlay::callees(statement));
                None
            }
            _ if statement.is_unreached => self.say("This statement is never reached."),
            _ if statement.is_dynamic => self.say("The method is not known until run time."),
            (_, Some(name)) if statement.remarks.is_empty() => {
                self.say(&format!("{name} has no Julia code to descend into."))
            }
            _ => {
                let key = key_for(Action::CallSite(Direction::Next));
                self.say(&format!("Nothing to descend into here; {key} finds the next call."))
            }
        }
    }

    fn ascend(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let mut query = shown.page.query.clone();
        match query.path.pop() {
            Some(Step::Call(site, _)) => {
                self.request(Query { stage: site.stage, ..query }, Arrival::At(site))
            }
            Some(Step::Compiled) => self.request(query, Arrival::At(shown.site())),
            None if self.offers(Action::Methods) => self.act(Action::Methods),
            None if self.offers(Action::Calls) => self.act(Action::Calls),
            None => self.say("This is the outermost call."),
        }
    }

    fn enter_compiled(&mut self) -> Option<Command> {
        match self.shown.as_ref()?.page.summary.compiled_for {
            Some(_) => self.take_step(Step::Compiled),
            None => self.say("Julia compiles this method for no wider signature."),
        }
    }

    fn toggle(&mut self, layer: Switch) -> Option<Command> {
        let layers = self.switch(layer);
        let shown = self.shown.as_ref()?;
        let Shown { page, exile, .. } = shown;
        let (path, site) = exile.clone().unwrap_or((page.query.path.clone(), shown.site()));
        let query = Query { path, layers, ..page.query.clone() };
        self.request(query, Arrival::Switched(site))
    }

    pub fn switch_stage(&mut self, wanted: Stage) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let current = shown.page.stage();
        let stage = match wanted {
            Stage::Diff(_) if current == wanted => self.before_diff,
            _ if current == wanted => Stage::Typed,
            _ => wanted,
        };
        if !matches!(current, Stage::Diff(_)) {
            self.before_diff = current;
        }
        self.request(Query { stage, ..shown.page.query.clone() }, Arrival::At(shown.site()))
    }

    fn open_neighbour(&mut self, direction: Direction) -> Option<Command> {
        let count = self.entries.len();
        let step = if direction == Direction::Next { 1 } else { count - 1 };
        self.open((self.entry()? + step) % count)
    }

    fn show_julias(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        match &shown.agreement {
            Some(Agreement::Compared(comparison)) => {
                self.overlay = Some(Overlay::julia(comparison, shown.page.stage().is_optimized()));
                None
            }
            Some(Agreement::Unknown(reason)) => {
                self.say(&format!("No listing from Julia: {reason}."))
            }
            None if self.wants_reference => self.say("Julia has not answered yet."),
            None => self.say("Julia is not asked under --no-reference."),
        }
    }
}
