//! What each key does while no overlay is open, and the moves within one page.

use super::app::{App, Aside, Command};
use super::keys::{Action, Direction, Motion};
use super::layout::Areas;
use super::prompt::Topic;
use super::widgets::Field;
use super::window::{Choice, Window};
use super::work::Purpose;
use crate::explore::{Job, Question};
use crate::view::{Changes, Listing, Role, Row, Toggle, Toggles};

/// How many definitions of one variable, or jumps to one place, are offered.
const LISTED_STATEMENTS: usize = 200;

impl App {
    /// Whether the action would do something now, so that its hint is worth its room.
    pub fn offers(&self, action: Action) -> bool {
        let Some(shown) = &self.shown else { return action == Action::Quit };
        match action {
            Action::Calls => self.calls.has_choice(),
            Action::Methods => shown.page.methods.len() > 1,
            Action::History(direction) => self.history.leads(direction),
            Action::Twin => shown.outline.twin(shown.cursor).is_some(),
            Action::Versus => self.is_paste() && self.calls.has_choice(),
            Action::Edit => self.session.is_live(),
            Action::CallTree | Action::Pass(_) | Action::Survey | Action::View(_) => {
                !self.is_paste()
            }
            _ => true,
        }
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        match action {
            Action::Quit => Some(Command::Quit),
            Action::Help => self.show(Window::help()),
            Action::Cancel => self.clear(),
            Action::Move(motion) => self.move_cursor(motion),
            Action::Pan(direction) => self.pan(direction),
            Action::CallSite(direction) => self.seek(
                direction,
                self.listing_toggles(),
                "No call here leads further down.",
                |listing, index| {
                    let statement = &listing.statements[index];
                    !statement.callees.is_empty() || statement.is_dynamic
                },
            ),
            Action::Mark(direction) => {
                // Whatever is marked is among what hiding leaves, which is the shorter to go through.
                let toggles = self.toggles().with(Toggle::HideStable, true);
                self.seek(direction, toggles, "No statement is marked.", |it, at| it.is_marked(at))
            }
            Action::Search => self.prompt(Topic::Search, Field::default()),
            Action::Match(direction) => self.seek_match(direction),
            Action::NextUse => self.go_to_next_use(),
            Action::Definition => self.go_to_definition(),
            Action::Branch => self.go_along_branch(),
            Action::Focus => self.switch_focus(),
            Action::Descend => self.descend(),
            Action::Ascend => self.ascend(),
            Action::History(direction) => self.retrace(direction),
            Action::Compiled => self.enter_compiled(),
            Action::Layer(layer) => self.switch_layer(layer),
            Action::Toggle(toggle) => {
                self.settings.toggles = self.toggles().with(toggle, !self.has(toggle));
                None
            }
            Action::Stage(stage) => self.switch_stage(stage),
            Action::View(view) => self.switch_view(view),
            Action::Julia => self.show_julias(),
            Action::Why => self.ask(Question::Why),
            Action::WhereItStarts => self.ask(Question::WhereItStarts),
            Action::Findings => self.ask(|_| Question::Findings),
            Action::Survey => {
                let is_open = self.aside == Aside::Survey;
                self.aside = if is_open { Aside::Following } else { Aside::Survey };
                None
            }
            Action::Pass(direction) => self.step_pass(direction),
            Action::Twin => self.go_to_twin(),
            Action::Versus => self.compare_listings(),
            Action::Attributes => self.show_attributes(),
            Action::Inlining => self.show_call_sites(),
            Action::CallTree | Action::Finder | Action::Callers => self.show_graph(action),
            Action::Calls if self.calls.lists_methods() => self.ask_for_offers(),
            Action::Calls => self.list_calls(),
            Action::Call(direction) => self.open_neighbour(direction),
            Action::Methods => self.list_methods(),
            Action::OpenCall => self.prompt(Topic::Call, Field::default()),
            Action::Bookmark => self.toggle_bookmark(),
            Action::Bookmarks => self.list_bookmarks(0),
            Action::Edit => self.edit_here(),
            Action::Reload => self.reload(),
            Action::SaveCapture => self.ask_for_capture_name(),
            Action::Copy => self.copy(),
            Action::Theme => {
                self.settings.themes.rotate_left(1);
                let (name, key) = (&self.settings.theme().name, self.key(Action::SaveDefaults));
                self.say(&format!("Theme: {name}. {key} saves it as the default."))
            }
            Action::SaveDefaults => self.save_defaults(),
        }
    }

    /// Goes to a statement of this page, leaving a place to go back to.
    pub fn leap(&mut self, index: usize) -> Option<Command> {
        self.history.leave(self.shown.as_ref()?);
        self.reveal(index)
    }

    pub fn reveal(&mut self, index: usize) -> Option<Command> {
        let shown = self.shown.as_mut()?;
        shown.put_cursor(index.min(shown.page.statements.len().saturating_sub(1)));
        self.unhide_cursor()
    }

    pub fn move_cursor(&mut self, motion: Motion) -> Option<Command> {
        if let Some(sheet) = self.sheet_in_focus() {
            return self.move_in_sheet(sheet, motion);
        }
        let (toggles, height) = (self.toggles(), Areas::of(self).listing_height(false));
        self.shown.as_mut()?.move_cursor(motion, toggles, height);
        None
    }

    fn pan(&mut self, direction: Direction) -> Option<Command> {
        if let Some(sheet) = self.sheet_in_focus() {
            return self.pan_sheet(sheet, direction);
        }
        let (toggles, height) = (self.toggles(), Areas::of(self).listing_height(false));
        self.shown.as_mut()?.pan(direction, toggles, height);
        None
    }

    fn clear(&mut self) -> Option<Command> {
        self.search.clear();
        self.shown.as_mut()?.changes = Changes::default();
        if self.aside == Aside::Leading {
            self.aside = Aside::Following;
        }
        self.cancel_background()
    }

    fn unhide_cursor(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        if shown.is_hidden(shown.cursor, self.listing_toggles()) {
            self.settings.toggles = self.toggles().with(Toggle::HideStable, false);
            self.say("The stable statements are shown again, since this is one.");
        }
        None
    }

    fn seek(
        &mut self,
        direction: Direction,
        toggles: Toggles,
        lack: &str,
        test: impl Fn(&Listing, usize) -> bool,
    ) -> Option<Command> {
        match self.shown.as_ref()?.find(direction, toggles, test) {
            Some(index) => self.reveal(index),
            None => self.say(lack),
        }
    }

    fn seek_match(&mut self, direction: Direction) -> Option<Command> {
        let wanted = self.search.to_ascii_lowercase();
        if wanted.is_empty() {
            return self.say(&format!("Press {} to search first.", self.key(Action::Search)));
        }
        let (shown, sheet) = (self.shown.as_ref()?, self.sheet_in_focus());
        let found = match sheet {
            Some(sheet) => self.find_in_sheet(sheet, direction, &wanted),
            None => shown.find(direction, self.toggles(), |it, at| shown.matches(it, at, &wanted)),
        };
        match (found, sheet) {
            (None, _) => self.say(&format!("No match for {}", self.search)),
            (Some(at), Some(sheet)) => self.point_in_sheet(sheet, at),
            (Some(at), None) => self.reveal(at),
        }
    }

    /// Goes round the uses and back to the value, whose marks stay meanwhile.
    fn go_to_next_use(&mut self) -> Option<Command> {
        let shown = self.shown.as_mut()?;
        let (links, subject) = (&shown.outline.links, shown.subject());
        let after = |at| subject.names.iter().filter_map(|&name| links.use_after(name, at)).min();
        let first = subject.names.iter().filter_map(|&name| links.uses(name).next()).min();
        let Some(first) = first else { return self.say("Nothing here uses this value.") };
        let home = Some(subject.index).filter(|&home| home > shown.cursor);
        let next = after(shown.cursor).into_iter().chain(home).min();
        let next = next.unwrap_or(first.min(subject.index));
        if shown.cursor == subject.index {
            self.history.leave(shown);
        }
        (shown.cursor, shown.leader) = (next, None);
        self.unhide_cursor()
    }

    fn go_to_definition(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let links = &shown.outline.links;
        let names = links.operands(shown.statement()?).into_iter();
        let all = names.flat_map(|name| links.definitions(name).take(LISTED_STATEMENTS));
        let others = all.filter(|&at| at != shown.cursor).collect();
        self.pick_statement(
            "Definitions",
            others,
            "It reads nothing that a statement here defines.",
        )
    }

    fn go_along_branch(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let (links, at) = (&shown.outline.links, shown.cursor);
        let (title, ends) = match links.targets(at).len() {
            0 => ("Jumps that lead here", links.sources(at).take(LISTED_STATEMENTS).collect()),
            _ => ("Where it leads", links.targets(at).collect()),
        };
        self.pick_statement(
            title,
            ends,
            "No jump that is listed leaves this statement or leads to it.",
        )
    }

    fn pick_statement(&mut self, title: &str, mut all: Vec<usize>, lack: &str) -> Option<Command> {
        all.sort_unstable();
        all.dedup();
        let shown = self.shown.as_ref()?;
        let listing = shown.listing(self.toggles());
        let choice = |&at: &usize| {
            let number = Row::of(Role::Value, format!("%{} ", listing.statements[at].number));
            (number.then(listing.code(at)), Choice::Statement(at))
        };
        match all[..] {
            [] => self.say(lack),
            [only] => self.leap(only),
            _ => {
                let nearest = all.partition_point(|&at| at < shown.cursor).saturating_sub(1);
                self.show(Window::choices(title, all.iter().map(choice), nearest))
            }
        }
    }

    pub fn show_julias(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        match &shown.julias_listings {
            Some(listings) => self.show(Window::julia(listings, shown.page.stage().is_optimized())),
            None if self.is_paste() => self.say("A paste is Julia's own listing."),
            None if self.is_compared() => {
                let job = Job::Listings(shown.page.claims.clone());
                self.work.wait(job, Purpose::Other, "asking Julia for its listing")
            }
            None => self.say("Julia is not asked under --no-reference."),
        }
    }
}
