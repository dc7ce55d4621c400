//! The window of allocations: the sites as places to jump to, over the reason and the advice.

use std::sync::Arc;

use super::list::{Content, ListWindow, Placement};
use super::notice;
use crate::diagnostics::allocs::When;
use crate::explore::{Allocating, Allocations, MarkAllocations};
use crate::profile::Cost;
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::edit::{self, EDIT};
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::task::Task;
use crate::tui::widgets::List;
use crate::view::{self, Role, Row};

pub const ALLOCATIONS: Control = Control::run(
    "@",
    "allocations",
    "allocs",
    "list what the whole call allocates, and why",
    |state| match &state.doc.as_ref()?.allocating {
        Some(_) => open_all(state),
        None => search(state.doc.as_ref()?, DOING, |state| open_all(state)).wait(),
    },
);

const DOING: &str = "looking for allocations";

struct Sites {
    all: Arc<Allocations>,
    /// The site of each row.
    listed: Vec<usize>,
    /// The calls that cannot be seen into, while one last row stands for them.
    folded: Vec<usize>,
    /// What the line of each site was measured to cost. It is empty with no profile.
    costs: Vec<Cost>,
    is_whole: bool,
}

/// Says that the page's allocations were asked for in vain.
struct Failed;

fn search(
    doc: &Document,
    doing: &str,
    then: impl FnOnce(&mut State) -> Option<Command> + Send + 'static,
) -> Task {
    let request =
        MarkAllocations { query: doc.page.query.clone(), earlier: doc.allocations.clone() };
    Task::new(request, doing, |found: Allocating, state| {
        let doc = state.doc.as_mut()?;
        (doc.allocations, doc.allocating) = (Some(found.all.clone()), Some(found));
        then(state)
    })
}

fn is_due(doc: &Document) -> bool {
    doc.allocating.is_none() && doc.cached::<Failed>().next().is_none()
}

/// The marks are an extra, so only the window's key reports why they cannot be had.
pub fn fetch(doc: &Document) -> Option<Task> {
    is_due(doc).then(|| {
        search(doc, "", |_| None).on_failure(|_, state| {
            state.doc.as_mut()?.cache(Failed);
            None
        })
    })
}

/// Says why the cursor's statement allocates, or the line of source that the user is on.
pub fn explain_or(
    opener: Control,
    state: &mut State,
    otherwise: impl FnOnce(&mut State) -> Option<Command> + Send + 'static,
) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let then = move |state: &mut State| open_here(opener, state).or_else(|| otherwise(state));
    if is_due(doc) { search(doc, DOING, then).wait() } else { then(state) }
}

fn open_here(opener: Control, state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let (allocating, listing) = (doc.allocating.as_ref()?, doc.listing(state.toggles()));
    let line = doc.leader.map(|leader| leader.line);
    let on_line = line.into_iter().flat_map(|line| doc.outline.on_line(line));
    let statements = on_line.chain(line.is_none().then_some(doc.cursor));
    let placed = line.into_iter().flat_map(|line| allocating.sites_on_line(line));
    let led = statements.flat_map(|at| listing.leads(at)).map(|lead| lead.site);
    let mut listed: Vec<_> = led.chain(placed).collect();
    listed.sort_unstable();
    listed.dedup();
    let title = format!("Why this {} allocates", if line.is_some() { "line" } else { "statement" });
    let (folded, costs) = Default::default();
    let sites = Sites { all: allocating.all.clone(), listed, folded, costs, is_whole: false };
    (!sites.listed.is_empty())
        .then(|| ListWindow::new(&title, sites.rows(), 0, sites).opened_by(opener).open())
}

fn open_all(state: &State) -> Option<Command> {
    let all = state.doc.as_ref()?.allocating.as_ref()?.all.clone();
    let those = |is_it: fn(When) -> bool| -> Vec<_> {
        (0..all.sites.len()).filter(|&site| is_it(all.sites[site].when)).collect()
    };
    let (mut listed, folded) = (those(When::is_known), those(|when| when == When::Unknown));
    let mut count = view::allocation_count(all.sites.iter());
    let mut costs = Vec::new();
    if let Some(profile) = &state.doc.as_ref()?.page.measured.profile
        && !listed.is_empty()
    {
        costs.extend(all.sites.iter().map(|it| profile.cost_at(&it.place.file, it.place.line)));
        listed.sort_by(|&one, &other| costs[one].by_bytes(&costs[other]));
        if listed.iter().any(|&site| costs[site].bytes > 0.0) {
            count += "; by measured bytes of each line";
        }
    }
    match (listed.is_empty() && folded.is_empty(), state.is_paste()) {
        (true, true) => {
            let text = "A listing does not show the values that are boxed. To see those, give \
                        rlyeh the code: rlyeh prog.jl --call 'f(1.0)'";
            Some(notice::open("The listing shows no allocation", text))
        }
        (true, false) => {
            let text = "Every method that it runs was seen into.";
            Some(notice::open(&format!("The call {count}"), text))
        }
        (false, is_paste) => {
            let title =
                format!("In the {}: {count}", if is_paste { "listing" } else { "call tree" });
            let sites = Sites { all, listed, folded, costs, is_whole: true };
            Some(ListWindow::new(&title, sites.rows(), 0, sites).opened_by(ALLOCATIONS).open())
        }
    }
}

impl Sites {
    fn rows(&self) -> Vec<Row> {
        let rows = self.listed.iter().map(|&site| {
            let cost = self.costs.get(site).map(|&it| view::measured::column(it));
            cost.unwrap_or_default().then(view::allocation(&self.all.sites[site], &self.all.sites))
        });
        let fold = (!self.folded.is_empty()).then(|| {
            let count = view::allocation_count(self.folded.iter().map(|&it| &self.all.sites[it]));
            Row::of(Role::Dim, format!("▸ {count}"))
        });
        rows.chain(fold).collect()
    }
}

impl Content for Sites {
    const CAN_FILTER: bool = false;
    const PLACEMENT: Placement = Placement::Docked;

    fn choose(&self, row: usize, _: &State) -> Option<Command> {
        Some(Command::Go(Target::Statement(self.all.destination(*self.listed.get(row)?))))
    }

    fn act(&mut self, action: Action, list: &mut List, state: &State) -> Option<Command> {
        let next = match (action, self.listed.get(list.chosen()?)) {
            (Action::Descend, None) => {
                self.listed.append(&mut self.folded);
                list.fill(self.rows());
                return Some(Command::DONE);
            }
            (Action::Layer(_), _) => Some(Command::Act(action)),
            _ if !self.is_whole && action == ALLOCATIONS.action() => Some(Command::Act(action)),
            (_, Some(&site)) if action == EDIT.action() => {
                let place = &self.all.sites[site].place;
                edit::open(state.doc.as_ref()?, place.file.clone(), place.line)
            }
            _ => return None,
        };
        Some(Command::Close.and(next))
    }

    fn hints(&self) -> Vec<Hint> {
        let all = (!self.is_whole).then_some((ALLOCATIONS.action(), "all allocations"));
        [(Action::Descend, "go there"), (EDIT.action(), "edit")].into_iter().chain(all).collect()
    }

    fn details(&self, row: usize) -> Option<Vec<Row>> {
        Some(match self.listed.get(row) {
            Some(&site) => view::allocation_details(&self.all.sites[site]),
            None => {
                vec![Row::of(Role::Plain, "They may allocate too. Choose this row to list them.")]
            }
        })
    }
}
