//! Going from one page to another: which page a key asks for, and where its cursor goes.

use super::command::{Command, Reason, Target};
use super::keys::{Action, Direction, TYPED_VIEW};
use super::state::{Document, State};
use super::task::{NoAnswer, Purpose, Task};
use super::windows::calls;
use crate::explore::{
    Destination, Enter, Entry, Follow, Goal, Page, Query, Request, ShowPage, Site, Stage, Step,
    WithWarnings,
};
use crate::lattice::{Layers, Switch};
use crate::listing::Edit;
use crate::opt::{PASSES, Pass};
use crate::view::{self, Changes, Role, Row};

const LOST_CALL: &str = "that call is no longer made; this is its caller";

pub struct Navigator {
    /// The stage that leaving a diff returns to.
    before_diff: Stage,
    /// Where the user was when a switch of layers removed that call, to return to once it is back.
    lost_place: Option<(Vec<Step>, Site)>,
    /// The layer that was switched last, with the layers before that.
    latest_switch: Option<(Switch, Layers)>,
}

impl Navigator {
    pub fn new() -> Self {
        Self { before_diff: Stage::Typed, lost_place: None, latest_switch: None }
    }

    /// `None` for an action that leads to no other page.
    pub fn act(&mut self, action: Action, state: &mut State) -> Option<Command> {
        if let Action::History(direction) = action {
            return step_in_history(direction, state);
        }
        let doc = state.doc.as_ref()?;
        let (page, mut query) = (&doc.page, doc.page.query.clone());
        let target = match action {
            Action::Ascend => {
                return match query.path.pop() {
                    Some(Step::Call(site, _)) => {
                        request(Query { stage: site.stage, ..query }, Reason::Jump(site))
                    }
                    Some(Step::Compiled) => request(query, Reason::Jump(doc.site())),
                    None if page.methods.len() > 1 => Some(calls::list_matches(page)),
                    None if state.calls.has_choice() => Some(calls::list(state)),
                    None => Some(Command::say("This is the outermost call.")),
                };
            }
            Action::Layer(layer) => {
                let (path, site) = self.lost_place.clone().unwrap_or((query.path, doc.site()));
                return self.switch_layer(layer, Query { path, ..query }, site);
            }
            Action::Compiled if page.summary.compiled_for.is_none() => {
                return Some(Command::say("Julia compiles this method for no wider signature."));
            }
            Action::Compiled => Target::Step(Step::Compiled),
            Action::Call(direction) => {
                Target::Entry(direction.round(state.entry()?, state.calls.entries.len()).next()?)
            }
            Action::Pass(direction) => Target::Stage(
                next_pass(page.stage(), direction).map_or(self.before_diff, Stage::Diff),
            ),
            // The key of a stage also leads back from it.
            Action::Stage(stage) if stage != page.stage() => Target::Stage(stage),
            Action::Stage(_) if page.listed_diff().is_some() => Target::Stage(self.before_diff),
            Action::Stage(_) if state.is_paste() => {
                return Some(Command::unavailable(
                    "A paste has only the stage that was printed. The others need Julia and the \
                     code: rlyeh prog.jl --call 'f(1.0)'",
                ));
            }
            Action::Stage(_) => Target::Stage(Stage::Typed),
            _ => return None,
        };
        Some(Command::Go(target))
    }

    /// Pressing a layer's key twice changes nothing, even if the first press took other layers along.
    pub fn switch_layer(&mut self, layer: Switch, query: Query, site: Site) -> Option<Command> {
        let now = query.layers;
        let layers = match self.latest_switch.replace((layer, now)) {
            Some((latest, before)) if latest == layer && before.toggled(layer) == now => before,
            _ => now.toggled(layer),
        };
        request(Query { layers, ..query }, Reason::LayerSwitch(site))
    }

    /// Makes a page the one in view. `asked` is the query that led to it, if one did.
    pub fn show(
        &mut self,
        page: Page,
        asked: Option<Query>,
        reason: Reason,
        state: &mut State,
    ) -> Command {
        let (old, mut new) = (state.doc.take(), Document::new(page));
        let had_lost_place = self.lost_place.take().is_some();
        let top = old.as_ref().and_then(|old| Some(old.page.site(old.top?)));
        let mut news = place_cursor(&mut new, reason, top);
        let has_stepped_on =
            asked.as_ref().is_some_and(|asked| asked.path.len() < new.page.query.path.len());
        // A first screen keeps its hints.
        if has_stepped_on && !matches!(reason, Reason::NewRoot) {
            let key = state.key(Action::Ascend);
            let text = format!("Stepped on to the code that does the work; {key} goes back up.");
            news = Some(Command::say(text));
        }
        let say = |title, outcome| {
            Some(Command::Say(Row::of(Role::Title, title).and(Role::Changed, outcome)))
        };
        let is_lost = new.page.lost.is_some();
        match (reason, &old) {
            (Reason::Reload, Some(old)) => {
                let outcome =
                    if is_lost { LOST_CALL.to_owned() } else { compare_edit(old, &mut new, state) };
                news = say("Reloaded: ".to_owned(), outcome);
            }
            (Reason::LayerSwitch(site), Some(old)) => {
                let outcome = if is_lost {
                    self.lost_place = asked.map(|asked| (asked.path, site));
                    LOST_CALL.to_owned()
                } else if had_lost_place {
                    "back in the frame that you were in".to_owned()
                } else {
                    let changes = Changes::between(&old.page, &new.page);
                    note_changes(&old.page, &mut new, changes, state)
                };
                news = say(switched_layers(old.page.query.layers, new.page.query.layers), outcome);
            }
            (Reason::History(direction, _), Some(old)) => state.history.step(direction, old),
            (_, Some(old)) if !is_same_frame(&old.page.query, &new.page.query) => {
                state.history.leave(old);
            }
            _ => {}
        }
        match old {
            Some(_) if matches!(reason, Reason::Reload) && !is_lost => {}
            Some(old) if !matches!(reason, Reason::Reload) => {
                if old.page.listed_diff().is_none() {
                    self.before_diff = old.page.stage();
                }
                let (was, now) = (&old.page.query, &new.page.query);
                new.audit =
                    old.audit.filter(|_| (&was.call, was.method) == (&now.call, now.method));
                new.reload_error = old.reload_error;
                new.allocations = old.allocations;
                new.findings = old.findings.filter(|it| it.holds_for(now));
            }
            _ => self.before_diff = Stage::Typed,
        }
        if !matches!(reason, Reason::Reload) {
            state.calls.remember(&new.page.query.call);
        }
        let has_choice = matches!(reason, Reason::NewRoot) && new.page.methods.len() > 1;
        let matches = has_choice.then(|| calls::list_matches(&new.page));
        state.doc = Some(new);
        Command::DONE.and(news).and(matches)
    }
}

/// Asks for the page of a target.
pub fn go(target: Target, state: &mut State) -> Option<Command> {
    let is_optimized = state.settings.is_optimized && !state.launch.is_text();
    let stage = if is_optimized { Stage::Optimized } else { Stage::Typed };
    let open = |call: &str, layers| request(Query::root(call, layers, stage), Reason::NewRoot);
    let here = state.doc.as_ref().map(|doc| (doc.page.query.clone(), doc.site()));
    match target {
        Target::Entry(at) => {
            // Each sample of the tour starts from the layers that the explorer began with.
            let Entry { call, hint } = &state.calls.entries[at];
            open(call, if hint.is_some() { state.launch.layers } else { state.layers() })
        }
        Target::Call(call) => {
            state.calls.latest.clone_from(&call);
            open(&call, state.layers())
        }
        Target::Method(method) => {
            request(Query { method, path: Vec::new(), ..here?.0 }, Reason::Descent)
        }
        Target::Step(step) => {
            let mut query = here?.0;
            query.path.push(step);
            // Each listing of a paste has a stage of its own.
            let stage = if state.is_paste() { Stage::Typed } else { query.stage };
            request(Query { stage, ..query }, Reason::Descent)
        }
        Target::Stage(stage) => {
            let (query, site) = here?;
            state.settings.view = TYPED_VIEW;
            request(Query { stage, ..query }, Reason::Restage(site))
        }
        Target::Frame(query) => request(query, Reason::Visit),
        Target::Statement(Destination { query, site }) => request(query, Reason::Jump(site)),
        Target::Bookmark(goal, site) => {
            page_task(WithWarnings(Follow(goal)), None, Reason::Jump(site))
        }
    }
}

fn step_in_history(direction: Direction, state: &mut State) -> Option<Command> {
    let Some(visit) = state.history.nearest(direction).cloned() else {
        return Some(Command::say(match direction {
            Direction::Previous => "There is no earlier place to go back to.",
            Direction::Next => "There is no later place to go forward to.",
        }));
    };
    let (doc, reason) = (state.doc.as_ref()?, Reason::History(direction, visit.site));
    if visit.is_stale {
        let goal =
            Goal { route: visit.route, layers: visit.query.layers, stage: visit.query.stage };
        page_task(WithWarnings(Follow(goal)), None, reason)
    } else if visit.query == doc.page.query {
        state.history.step(direction, doc);
        Some(Command::Reveal(visit.site.index))
    } else {
        request(visit.query, reason)
    }
}

/// Opening a call and descending both step on past any wrappers.
fn request(query: Query, reason: Reason) -> Option<Command> {
    let asked = Some(query.clone());
    match reason {
        Reason::NewRoot | Reason::Descent => page_task(WithWarnings(Enter(query)), asked, reason),
        _ => page_task(WithWarnings(ShowPage(query)), asked, reason),
    }
}

fn page_task(
    request: impl Request<Answer = (Page, Vec<String>)>,
    asked: Option<Query>,
    reason: Reason,
) -> Option<Command> {
    let (doing, purpose) = match &asked {
        Some(query) => (format!("inferring {}", query.call), Purpose::Page(query.clone(), reason)),
        None => ("inferring".to_owned(), Purpose::Other),
    };
    let task = Task::new(request, doing, move |(page, warnings), _| {
        Some(Command::Show(Box::new(page), asked, reason).and(Command::warn(&warnings)))
    });
    let task = task.on_failure(move |why, state| {
        // A place that cannot be reached would block the way to those beyond it.
        if let (Reason::History(direction, _), false) = (reason, matches!(why, NoAnswer::Cancelled))
        {
            state.history.forget_nearest(direction);
        }
        why.report()
    });
    task.purpose(purpose).wait()
}

/// From code that is no diff, forwards starts at the first pass and backwards at the last.
fn next_pass(stage: Stage, direction: Direction) -> Option<&'static Pass> {
    let pass = match (stage, direction) {
        (Stage::Diff(pass), Direction::Next) => PASSES.get(pass.position() + 1),
        (Stage::Diff(pass), Direction::Previous) => PASSES[..pass.position()].last(),
        (_, Direction::Next) => PASSES.first(),
        (_, Direction::Previous) => PASSES.last(),
    };
    pass.copied()
}

/// Says so if the page is only the caller of the frame that was asked for. `top` is that of the
/// page before, if the cursor there had not been moved.
fn place_cursor(new: &mut Document, reason: Reason, top: Option<Site>) -> Option<Command> {
    let is_diff = new.page.listed_diff().is_some();
    match reason {
        Reason::NewRoot | Reason::Descent | Reason::Visit if !is_diff => new.point(),
        Reason::Restage(site) if is_diff => new.select_site(top.unwrap_or(site)),
        Reason::Restage(site) | Reason::LayerSwitch(site) => {
            new.select_site(site);
            new.top = top.map(|top| new.index_of(top));
        }
        Reason::Jump(site) | Reason::History(_, site) => new.select_site(site),
        _ => {}
    }
    let mut news = None;
    if let Some(Step::Call(site, _)) = new.page.lost {
        new.select_site(site);
        news = Some(Command::say("That call is no longer made; this is its caller."));
    }
    let is_new_code = match reason {
        Reason::NewRoot | Reason::Descent | Reason::Visit => true,
        Reason::Jump(site) | Reason::Restage(site) => site.stage != new.page.stage(),
        Reason::LayerSwitch(_) | Reason::History(..) | Reason::Reload => false,
    };
    // A diff opens on the next statement that its pass has something to say about.
    if is_new_code && is_diff {
        let folds = view::folds(&new.page);
        let is_shown = |at: &usize| {
            !folds.get(folds.partition_point(|it| it.end <= *at)).is_some_and(|it| it.contains(at))
        };
        let onward =
            || (new.cursor..new.page.statements.len()).chain(0..new.cursor).filter(is_shown);
        let ruled = onward().find(|&at| new.page.statements[at].ruling().is_some());
        let edited = || onward().find(|&at| new.page.statements[at].edit != Edit::Same);
        new.select(ruled.or_else(edited).unwrap_or(new.cursor));
    }
    news
}

fn is_same_frame(one: &Query, other: &Query) -> bool {
    (&one.call, one.method, &one.path) == (&other.call, other.method, &other.path)
}

/// `const, partial off: `.
fn switched_layers(old: Layers, new: Layers) -> String {
    let group = |(from, to, state): (Layers, Layers, &str)| {
        let only = Switch::all().filter(|&layer| from.has(layer) && !to.has(layer));
        let names: Vec<_> = only.map(|layer| layer.name()).collect();
        (!names.is_empty()).then(|| format!("{} {state}: ", names.join(", ")))
    };
    [(old, new, "off"), (new, old, "on")].into_iter().filter_map(group).collect()
}

/// Keeps the cursor on its statement across an edit, and says what the edit changed.
fn compare_edit(old: &Document, new: &mut Document, state: &State) -> String {
    let (changes, places) = Changes::after_edit(&old.page, &new.page);
    new.select(places.get(old.cursor).copied().unwrap_or(0));
    new.top = old.top.map(|_| 0);
    let fewer = old.page.statements.len().saturating_sub(new.page.statements.len());
    let fewer = (fewer > 0).then(|| format!("{fewer} fewer statements; "));
    fewer.unwrap_or_default() + &note_changes(&old.page, new, changes, state)
}

/// Marks how a frame has changed since its last page, and says so in words.
fn note_changes(old: &Page, new: &mut Document, changes: Changes, state: &State) -> String {
    let mut words = match changes.count() {
        0 => "no statement changed here".to_owned(),
        count => format!("{count} changed (*)"),
    };
    (new.changes, new.keeps_scroll) = (changes, true);
    let (was, now) = (&old.summary, &new.page.summary);
    if was.returns.shown != now.returns.shown {
        words += &format!("; result was {}", was.returns.shown);
    } else if was.effects != now.effects {
        words += &format!("; {}", view::effects_change(was.effects, now.effects));
    }
    let folded = new.listing(state.toggles()).folded_changes();
    if folded > 0 && state.settings.view == TYPED_VIEW {
        words += &format!(
            "; {folded} of the changed rows {} folded",
            if folded == 1 { "is" } else { "are" }
        );
    }
    words
}
