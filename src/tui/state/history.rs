//! Back and forward through the places that the user has been.

use super::Document;
use crate::explore::{Query, Route, Site};
use crate::tui::keys::Direction;

const LONGEST: usize = 500;

/// Both lists have the nearest place last.
#[derive(Default)]
pub struct History {
    behind: Vec<Visit>,
    ahead: Vec<Visit>,
}

#[derive(Clone)]
pub struct Visit {
    pub query: Query,
    pub route: Route,
    /// After a reload the query is void, and only the route leads there.
    pub is_stale: bool,
    pub site: Site,
}

impl Visit {
    fn of(doc: &Document) -> Self {
        let (query, route) = (doc.page.query.clone(), doc.page.route.clone());
        Self { query, route, is_stale: false, site: doc.site() }
    }
}

impl History {
    /// Notes the place that a jump starts from.
    pub fn leave(&mut self, doc: &Document) {
        self.ahead.clear();
        if self.behind.len() == LONGEST {
            self.behind.remove(0);
        }
        self.behind.push(Visit::of(doc));
    }

    /// Notes that a step back or forward was taken from a place.
    pub fn step(&mut self, direction: Direction, from: &Document) {
        self.forget_nearest(direction);
        let left = if direction == Direction::Next { &mut self.behind } else { &mut self.ahead };
        left.push(Visit::of(from));
    }

    pub fn nearest(&self, direction: Direction) -> Option<&Visit> {
        if direction == Direction::Next { self.ahead.last() } else { self.behind.last() }
    }

    pub fn leads(&self, direction: Direction) -> bool {
        self.nearest(direction).is_some()
    }

    pub fn forget_nearest(&mut self, direction: Direction) {
        let taken = if direction == Direction::Next { &mut self.ahead } else { &mut self.behind };
        taken.pop();
    }

    pub fn note_reload(&mut self) {
        self.behind.iter_mut().chain(&mut self.ahead).for_each(|visit| visit.is_stale = true);
    }
}
