//! Keeps count of a search for a root, and shares its answers with the searches after it.
//!
//! No question is examined twice in a search, so a way round a loop comes to nothing and the next
//! way is tried. An answer is kept for good if it cannot be bettered, or if it met no question
//! that was opened before its own: then it is the same wherever the search began. A function's
//! statements thus take one step each, and not one for every statement before them.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::trail::{Rank, Root, Trail};
use super::{Explainer, Point};
use crate::infer::FrameId;

/// How often one search may examine statements that were met before, by another path of calls.
/// Such paths can be exponentially many.
const REPEATS: usize = 4000;
/// How many more each new statement earns it, so that a long function can be followed to its start.
const REPEATS_EARNED: usize = 16;
/// How many questions may be open at once, so that the stack holds.
const DEPTH: usize = 20_000;

/// The field of the value that the question is about, if it is about just one.
pub(super) type Part = Option<usize>;

/// What all the searches of a call tree have come to.
#[derive(Default)]
pub(super) struct Settled {
    /// By the question, and whether small unions were suspected.
    answers: RefCell<FxHashMap<(Point, Part, bool), Option<Trail>>>,
    examined: RefCell<FxHashSet<(FrameId, usize)>>,
}

pub(super) struct Search<'s, 'a> {
    pub explainer: &'s Explainer<'a>,
    /// Whether a small union is suspected even beside a wide value.
    pub suspects_unions: bool,
    /// Numbered in the order of their opening.
    opened: FxHashMap<(Point, Part), usize>,
    /// The first of those that the question at hand has led back to.
    earliest_met: usize,
    depth: usize,
    repeats_left: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(explainer: &'s Explainer<'a>) -> Self {
        let (suspects_unions, opened, depth) = Default::default();
        let (earliest_met, repeats_left) = (usize::MAX, REPEATS);
        Self { explainer, suspects_unions, opened, earliest_met, depth, repeats_left }
    }

    /// A wide value that leads only back to itself grew in a loop, out of unions too many to split.
    pub fn run(
        explainer: &'s Explainer<'a>,
        ask: impl Fn(&mut Self) -> Option<Trail>,
    ) -> Option<Trail> {
        let mut search = Self::new(explainer);
        match ask(&mut search) {
            Some(trail) if trail.rank > Rank::Circular => Some(trail),
            circular => search
                .or(circular, |_| ask(&mut Self { suspects_unions: true, ..Self::new(explainer) })),
        }
    }

    /// Why the value of a statement is not of one known type.
    pub fn value(&mut self, point: Point, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        let question = (point, part, self.suspects_unions);
        if let Some(answer) = ex.settled.answers.borrow().get(&question) {
            return answer.clone();
        } else if let Some(&number) = self.opened.get(&(point, part)) {
            self.earliest_met = self.earliest_met.min(number);
            return None;
        }
        if self.repeats_left == 0 || self.depth == DEPTH {
            return Some(Trail::new(Root::TooFar, point, false));
        }
        match ex.settled.examined.borrow_mut().insert((ex.frame_id(point.visit), point.at)) {
            true => self.repeats_left += REPEATS_EARNED,
            false => self.repeats_left -= 1,
        }
        let number = self.opened.len();
        self.opened.insert((point, part), number);
        let met_before = std::mem::replace(&mut self.earliest_met, usize::MAX);
        self.depth += 1;
        let answer = self.examine(point, part);
        self.depth -= 1;
        if self.earliest_met >= number || answer.as_ref().is_some_and(|it| it.rank == Rank::Own) {
            ex.settled.answers.borrow_mut().insert(question, answer.clone());
        }
        self.earliest_met = self.earliest_met.min(met_before);
        answer
    }

    pub fn best<T>(
        &mut self,
        candidates: impl IntoIterator<Item = T>,
        mut follow: impl FnMut(&mut Self, T) -> Option<Trail>,
    ) -> Option<Trail> {
        let step = |best, candidate| self.or(best, |search| follow(search, candidate));
        candidates.into_iter().fold(None, step)
    }

    /// The better of two, where the second is not sought if the first cannot be bettered.
    pub fn or(
        &mut self,
        first: Option<Trail>,
        second: impl FnOnce(&mut Self) -> Option<Trail>,
    ) -> Option<Trail> {
        let rank = |trail: &Option<Trail>| trail.as_ref().map(|trail| trail.rank);
        if rank(&first) == Some(Rank::Own) {
            return first;
        }
        let second = second(self);
        if rank(&second) > rank(&first) { second } else { first }
    }
}
