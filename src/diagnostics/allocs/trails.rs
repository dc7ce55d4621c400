//! The statements by which each allocation is reached.
//!
//! The search goes through a method once, however many calls lead to it, so a site's own context
//! tells only one way there. The calls that it passed over are kept here and give the others.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Passage;
use crate::diagnostics::contexts::{Context, ContextId};
use crate::diagnostics::point::Point;
use crate::infer::FrameId;
use crate::world::MethodId;

/// A statement of the user's, the same in every context.
pub type Anchor = (MethodId, usize);

pub fn anchor(own: Point) -> Anchor {
    (own.context.frame().instance.method, own.at)
}

/// A compiled method, with the user's statement that answers for it if it is a library's.
pub type Visit = (FrameId, Option<Anchor>);

#[derive(Default)]
pub struct Trails<'a> {
    visits: FxHashMap<ContextId, Visit>,
    callers: FxHashMap<Visit, Vec<Point<'a>>>,
    /// Where each site happens, by its number, with the user's statement that answers for it.
    points: FxHashMap<usize, (Anchor, Vec<Point<'a>>)>,
}

impl<'a> Trails<'a> {
    pub fn note_call(&mut self, callee: Context<'a>, visit: Visit) {
        self.visits.insert(callee.id(), visit);
        self.callers.entry(visit).or_default().extend(callee.caller().map(|(call, _)| call));
    }

    pub fn note_site(&mut self, number: usize, point: Point<'a>, own: Point<'a>) {
        self.points.entry(number).or_insert_with(|| (anchor(own), Vec::new())).1.push(point);
    }

    /// Takes the sites that stay, each with its user's statement. The ways to those that were left
    /// out as parts go to the first of the same statement.
    pub fn keep(&mut self, kept: Vec<(usize, Point<'a>)>) {
        let numbers: FxHashSet<_> = kept.iter().map(|site| site.0).collect();
        let heirs: FxHashMap<_, _> = kept.iter().rev().map(|it| (anchor(it.1), it.0)).collect();
        let parts: Vec<_> = self.points.extract_if(|number, _| !numbers.contains(number)).collect();
        for (_, (own, points)) in parts {
            if let Some(&heir) = heirs.get(&own) {
                self.points.entry(heir).or_insert((own, Vec::new())).1.extend(points);
            }
        }
    }

    /// Those of a site, each once.
    pub fn passages(&self, number: usize) -> Vec<Passage> {
        let Some((own, starts)) = self.points.get(&number) else { return Vec::new() };
        let mut pending: Vec<_> = starts.iter().map(|&point| (point, true)).collect();
        let (mut contexts, mut visits) = (FxHashSet::default(), FxHashSet::default());
        let mut found = FxHashSet::default();
        while let Some((point, is_start)) = pending.pop() {
            let (context, instance) = (point.context, &point.context.frame().instance);
            found.insert(Passage {
                frame: (instance.method, instance.signature),
                at: point.at,
                is_end: is_start || anchor(point) == *own,
            });
            if contexts.insert(context.id()) {
                let visit = self.visits.get(&context.id()).filter(|&&visit| visits.insert(visit));
                let others = visit.into_iter().flat_map(|visit| &self.callers[visit]).copied();
                let callers = others.chain(context.caller().map(|(call, _)| call));
                pending.extend(callers.map(|call| (call, false)));
            }
        }
        found.into_iter().collect()
    }
}
