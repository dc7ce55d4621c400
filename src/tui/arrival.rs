//! Asking for a page, and putting the cursor on it when it comes.

use super::app::{App, Command};
use super::keys::{Action, Direction};
use super::shown::Shown;
use super::work::Purpose;
use crate::explore::{Destination, Edit, Job, Page, Query, Site, Step};
use crate::lattice::{Layers, Switch};
use crate::view::{Changes, Role, Row};

/// Why a page was asked for, which settles where its cursor goes.
#[derive(Clone, Copy)]
pub enum Arrival {
    /// A new root call.
    Opened,
    Entered,
    At(Site),
    /// The same frame under other layers.
    Switched(Site),
    /// Back or forward through the history.
    Retraced(Direction, Site),
}

impl App {
    /// A frame that is opened or entered is the first one past any wrappers.
    pub fn request(&mut self, query: Query, arrival: Arrival) -> Option<Command> {
        let job = match arrival {
            Arrival::Opened | Arrival::Entered => Job::Enter(query.clone()),
            _ => Job::Page(query.clone()),
        };
        self.overlay = None;
        let doing = format!("inferring {}", query.call);
        self.work.wait(job, Purpose::Page(Some(query), arrival), doing)
    }

    pub fn jump(&mut self, Destination { query, site }: Destination) -> Option<Command> {
        self.request(query, Arrival::At(site))
    }

    /// The layers that the user last asked for.
    pub fn wanted_layers(&self) -> Layers {
        match (self.work.purpose(), &self.shown) {
            (Some(Purpose::Page(Some(query), _)), _) => query.layers,
            (_, Some(shown)) => shown.page.query.layers,
            (_, None) => self.session.layers,
        }
    }

    pub fn arrive(&mut self, page: Page, asked: Option<Query>, arrival: Arrival) {
        let old = self.shown.take();
        let mut new = Shown::new(page);
        self.calls.remember(&new.page.query.call);
        if let Arrival::At(site) | Arrival::Switched(site) | Arrival::Retraced(_, site) = arrival {
            new.go_to(site);
        }
        if let Some(Step::Call(site, _)) = new.page.lost {
            new.go_to(site);
            self.say("That call is no longer made; this is its caller.");
        }
        let is_new_diff = match arrival {
            Arrival::Opened | Arrival::Entered => true,
            Arrival::At(site) => site.stage != new.page.stage(),
            Arrival::Switched(_) | Arrival::Retraced(..) => false,
        };
        if is_new_diff && new.page.listed_diff().is_some() {
            let onward = || (new.cursor..new.page.statements.len()).chain(0..new.cursor);
            let ruled = onward().find(|&at| new.page.statements[at].ruling.is_some());
            let edited = || onward().find(|&at| new.page.statements[at].edit != Edit::Same);
            new.put_cursor(ruled.or_else(edited).unwrap_or(new.cursor));
        }
        if asked.as_ref().is_some_and(|asked| asked.path.len() < new.page.query.path.len()) {
            let key = self.key(Action::Ascend);
            self.say(&format!("Stepped on to the code that does the work; {key} goes back up."));
        }

        match (arrival, &old) {
            (Arrival::Switched(site), Some(old)) => {
                let outcome = if new.page.lost.is_some() {
                    new.exile = asked.map(|asked| (asked.path, site));
                    "that call is no longer made; this is its caller".to_owned()
                } else if old.exile.is_some() {
                    "back in the frame that you were in".to_owned()
                } else {
                    new.take_place_of(old, Changes::between(&old.page, &new.page));
                    changes_in_words(&old.page, &new)
                };
                let switched = switched_layers(old.page.query.layers, new.page.query.layers);
                self.message = Some(Row::of(Role::Title, switched).and(Role::Changed, outcome));
            }
            (Arrival::Retraced(direction, _), Some(old)) => self.history.retrace(direction, old),
            (_, Some(old)) if !is_same_frame(&old.page.query, &new.page.query) => {
                self.history.leave(old);
            }
            _ => {}
        }
        if let Some(old) = old {
            let was_diff = old.page.listed_diff().is_some();
            new.before_diff = if was_diff { old.before_diff } else { old.page.stage() };
            new.breakage = old.breakage;
            let (was, now) = (&old.page.query, &new.page.query);
            new.audit = old.audit.filter(|_| (&was.call, was.method) == (&now.call, now.method));
        }
        let offers_methods = matches!(arrival, Arrival::Opened) && new.page.methods.len() > 1;
        self.shown = Some(new);
        if offers_methods {
            self.list_methods();
        }
    }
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

pub fn changes_in_words(old: &Page, new: &Shown) -> String {
    let (was, now) = (&old.summary, &new.page.summary);
    let mut words = match new.changes.count() {
        0 => "no statement changed here".to_owned(),
        count => format!("{count} changed (*)"),
    };
    if was.returns.shown != now.returns.shown {
        words += &format!("; result was {}", was.returns.shown);
    } else if was.effects != now.effects {
        words += &format!("; effects {} → {}", was.effects, now.effects);
    }
    words
}
