//! What is known on one path through a method, and the sets of paths that meet at a block.

use super::term::{Head, Term};
use crate::ir::Slot;

const MOST_FACTS: usize = 32;
const MOST_PATHS: usize = 8;
/// After so many changes, a block's paths are merged into one.
const MOST_CHANGES: usize = 64;
const LARGEST_HELD: usize = 24;

#[derive(Clone, PartialEq, Debug)]
enum Fact {
    /// How a test came out. It is no `Not`.
    Test(Term, bool),
    Holds(Slot, Term),
}

/// Oldest fact first.
#[derive(Clone, Default, Debug)]
pub struct Path(Vec<Fact>);

impl Path {
    /// The term, with each variable replaced by what it is known to hold.
    pub fn resolved(&self, term: &Term) -> Term {
        term.rewritten(&|part| {
            let &Term::Variable(slot) = part else { return None };
            self.0.iter().find_map(|fact| match fact {
                Fact::Holds(holder, held) if *holder == slot => Some(held.clone()),
                _ => None,
            })
        })
    }

    fn tests(&self) -> impl Iterator<Item = (&Term, bool)> {
        self.0.iter().filter_map(|fact| match fact {
            Fact::Test(test, truth) => Some((test, *truth)),
            Fact::Holds(..) => None,
        })
    }

    fn recorded(&self, head: Head, a: &Term, b: &Term) -> Option<bool> {
        let is_it =
            |test: &Term| matches!(test.parts(), Some((it, [x, y])) if (it, x, y) == (head, a, b));
        self.tests().find(|(test, _)| is_it(test)).map(|(_, truth)| truth)
    }

    /// The outcome of a resolved test, if the facts decide it.
    pub fn truth(&self, test: &Term) -> Option<bool> {
        if let Some((_, truth)) = self.tests().find(|(known, _)| *known == test) {
            return Some(truth);
        }
        match (test, test.parts()) {
            (&Term::Bool(truth), _) => Some(truth),
            (_, Some((Head::Not, [inner]))) => self.truth(inner).map(|truth| !truth),
            (_, Some((Head::Or, all))) => {
                let truths = Vec::from_iter(all.iter().map(|it| self.truth(it)));
                truths
                    .contains(&Some(true))
                    .then_some(true)
                    .or((!truths.contains(&None)).then_some(false))
            }
            (_, Some((Head::Equal, [a, b]))) => {
                self.equal(a, b).or_else(|| self.is_last_choice(test).then_some(true))
            }
            (_, Some((head @ (Head::Less | Head::Below | Head::AtMost), [a, b]))) => {
                self.ordered(head, a, b)
            }
            _ => None,
        }
    }

    fn equal(&self, a: &Term, b: &Term) -> Option<bool> {
        let value = self.tests().find_map(|(test, truth)| match test.parts() {
            Some((Head::Equal, [it, value])) if truth && it == a && value.is_constant() => {
                Some(value)
            }
            _ => None,
        });
        let (value, (low, high), (least, most)) =
            (value.unwrap_or(a), self.bounds(a), self.bounds(b));
        let less = [self.recorded(Head::Less, a, b), self.recorded(Head::Less, b, a)];
        match () {
            () if value.is_constant() && b.is_constant() => Some(value == b),
            () if let Some(difference) = difference(a, b) => Some(difference == 0),
            () if high < least || most < low || less.contains(&Some(true)) => Some(false),
            () if (low, least) == (most, high) || less == [Some(false); 2] => Some(true),
            () => self.recorded(Head::Equal, b, a),
        }
    }

    /// Whether one of several tests holds, and all the others have failed.
    fn is_last_choice(&self, test: &Term) -> bool {
        let has_failed = |other: &Term| self.tests().any(|fact| fact == (other, false));
        let is_last_member = match test.parts() {
            Some((_, [value, Term::Constant(_, Some(count))])) => {
                let is_member = |other: &Term| matches!(other.parts(), Some((Head::Equal, [it, Term::Constant(_, Some(_))])) if it == value);
                self.tests().filter(|&(other, truth)| !truth && is_member(other)).count() + 1
                    == *count
            }
            _ => false,
        };
        is_last_member
            || self.tests().any(|(known, truth)| {
                matches!(known.parts(), Some((Head::Or, all))
                    if truth && all.contains(test) && all.iter().all(|it| it == test || has_failed(it)))
            })
    }

    fn ordered(&self, head: Head, a: &Term, b: &Term) -> Option<bool> {
        let ((low, high), (least, most)) = (self.bounds(a), self.bounds(b));
        let holds = |head, a, b| self.recorded(head, a, b) == Some(true);
        let is_strict = head != Head::AtMost;
        let is_within = (high < least || (!is_strict && high == least))
            && (head == Head::Less || !(self.may_be_nan(a) || self.may_be_nan(b)));
        let is_equal = holds(Head::Equal, a, b) || holds(Head::Equal, b, a);
        match difference(a, b).or(is_equal.then_some(0)) {
            Some(difference) => Some(difference < i64::from(!is_strict)),
            None if is_within || holds(Head::Below, a, b) => Some(true),
            None if low > most || holds(Head::Less, b, a) || holds(Head::Below, b, a) => {
                Some(false)
            }
            None if is_strict && (low == most || holds(Head::AtMost, b, a)) => Some(false),
            None => {
                let is_not = |head, a, b| self.recorded(head, a, b) == Some(false);
                let differs = is_not(Head::Equal, a, b) || is_not(Head::Equal, b, a);
                (head == Head::Less && differs && is_not(head, b, a)).then_some(true)
            }
        }
    }

    /// Whether all that is known of a float is that comparisons of it failed.
    fn may_be_nan(&self, term: &Term) -> bool {
        let compares = |test: &Term| test.parts().is_some_and(|(_, sides)| sides.contains(term));
        !term.is_constant() && !self.tests().any(|(test, truth)| truth && compares(test))
    }

    /// The least and the greatest number that a term can be, if it is no NaN.
    fn bounds(&self, term: &Term) -> (f64, f64) {
        let (base, offset) = term.linear();
        let (mut low, mut high) = match (base, base.parts()) {
            (&Term::Number(n), _) => return (n, n),
            (_, Some((Head::Length, _))) => (0.0, f64::INFINITY),
            (_, Some((Head::Size, [array, _]))) => {
                (self.bounds(&array.clone().length()).0.clamp(0.0, 1.0), f64::INFINITY)
            }
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let mut excluded = Vec::new();
        for (test, truth) in self.tests() {
            let (head, side, limit, is_left) = match test.parts() {
                Some((head, [side, Term::Number(limit)])) => (head, side, limit, true),
                Some((head, [Term::Number(limit), side])) => (head, side, limit, false),
                _ => continue,
            };
            let (tested, shift) = side.linear();
            let limit = limit - shift as f64;
            match (head, truth, is_left) {
                _ if tested != base => {}
                (Head::Equal, true, _) => (low, high) = (limit, limit),
                (Head::Equal, false, _) => excluded.push(limit),
                (Head::Less, true, true) => high = high.min(limit - 1.0),
                (Head::Less, true, false) => low = low.max(limit + 1.0),
                (Head::Below, true, true) | (Head::AtMost, false, false) => {
                    high = high.min(limit.next_down())
                }
                (Head::Below, true, false) | (Head::AtMost, false, true) => {
                    low = low.max(limit.next_up())
                }
                (Head::Less | Head::Below, false, false) | (Head::AtMost, true, true) => {
                    high = high.min(limit)
                }
                (Head::Less | Head::Below, false, true) | (Head::AtMost, true, false) => {
                    low = low.max(limit)
                }
                _ => {}
            }
        }
        for _ in 0..excluded.len() {
            low += f64::from(excluded.contains(&low));
            high -= f64::from(excluded.contains(&high));
        }
        (low + offset as f64, high + offset as f64)
    }

    /// Notes how a resolved test came out.
    pub fn assume(&mut self, test: &Term, truth: bool) {
        match test.parts() {
            Some((Head::Not, [inner])) => self.assume(inner, !truth),
            Some((Head::Or, all)) if !truth => all.iter().for_each(|it| self.assume(it, false)),
            _ if self.truth(test).is_some() || is_unknown(test) => {}
            _ => self.add(Fact::Test(test.clone(), truth)),
        }
    }

    fn add(&mut self, fact: Fact) {
        if self.0.len() == MOST_FACTS {
            self.0.remove(self.0.iter().position(|it| matches!(it, Fact::Test(..))).unwrap_or(0));
        }
        self.0.push(fact);
    }

    /// Gives a variable a resolved value.
    pub fn assign(&mut self, slot: Slot, value: Term) {
        let variable = Term::Variable(slot);
        let value = self.truth(&value).map_or(value, Term::Bool);
        self.0.retain(|fact| !matches!(*fact, Fact::Holds(holder, _) if holder == slot));
        self.forget(&|part| *part == variable);
        match value.parts() {
            // A vector's items and length can change, so it is not held.
            Some((Head::Reordered, [items])) if let Some((Head::Items, all)) = items.parts() => {
                let count = Term::Number(all.len() as f64);
                self.assume(&Term::apply(Head::Equal, &[variable.length(), count]), true);
            }
            _ if value.size() > LARGEST_HELD || value.any(&|part| *part == variable) => {}
            Some((Head::Turn(_) | Head::Items, _)) => self.add(Fact::Holds(slot, value)),
            _ if is_unknown(&value) => {}
            _ => self.add(Fact::Holds(slot, value)),
        }
    }

    /// Drops what speaks of a value that has changed. A variable that holds a copy keeps its facts.
    pub fn forget(&mut self, has_changed: &impl Fn(&Term) -> bool) {
        let is_stale =
            |fact: &mut Fact| matches!(fact, Fact::Holds(_, held) if held.any(has_changed));
        let copies = Vec::from_iter(self.0.extract_if(.., is_stale));
        for copy in copies {
            let Fact::Holds(slot, held) = copy else { continue };
            if let Some(truth) = self.truth(&held) {
                self.0.push(Fact::Holds(slot, Term::Bool(truth)));
                continue;
            }
            for fact in &mut self.0 {
                if let Fact::Test(test, _) = fact {
                    *test = test.rewritten(&|part| (*part == held).then_some(Term::Variable(slot)));
                }
            }
        }
        self.0.retain(|fact| !matches!(fact, Fact::Test(test, _) if test.any(has_changed)));
    }

    /// Drops what no later test can ask about.
    pub fn keep_live(&mut self, is_live: impl Fn(Slot) -> bool) {
        self.0.retain(|fact| !matches!(*fact, Fact::Holds(slot, _) if !is_live(slot)));
        let is_held = |variable: &Term| {
            self.0
                .iter()
                .any(|fact| matches!(fact, Fact::Holds(_, held) if held.any(&|it| it == variable)))
        };
        let is_dead =
            |part: &Term| matches!(*part, Term::Variable(slot) if !is_live(slot) && !is_held(part));
        let is_kept = |fact: &Fact| !matches!(fact, Fact::Test(test, _) if test.any(&is_dead));
        let mut kept = Vec::from_iter(self.0.iter().map(is_kept)).into_iter();
        self.0.retain(|_| kept.next().unwrap_or(true));
    }

    fn beyond<'p>(&'p self, other: &'p Path) -> impl Iterator<Item = &'p Fact> {
        self.0.iter().filter(|fact| !other.0.contains(fact))
    }

    /// Whether it knows nothing that the other does not.
    fn covers(&self, other: &Path) -> bool {
        self.beyond(other).next().is_none()
    }

    fn merge(&mut self, other: &Path) {
        self.0.retain(|fact| other.0.contains(fact));
    }

    /// How many facts a merge would lose. Two that differ only in how one test came out lose none.
    fn distance(&self, other: &Path) -> usize {
        match Vec::from_iter(self.beyond(other).chain(other.beyond(self)))[..] {
            [Fact::Test(a, _), Fact::Test(b, _)] if a == b => 0,
            ref lost => lost.len(),
        }
    }
}

fn is_unknown(term: &Term) -> bool {
    term.any(&|part| *part == Term::Unknown)
}

/// `a - b`, if they differ by a constant.
fn difference(a: &Term, b: &Term) -> Option<i64> {
    let ((a, above), (b, below)) = (a.linear(), b.linear());
    (a == b && !is_unknown(a)).then(|| above.saturating_sub(below))
}

/// The paths that reach a block. It only ever comes to allow more.
#[derive(Clone, Default)]
pub struct Paths {
    pub all: Vec<Path>,
    changes: usize,
}

impl Paths {
    /// Says whether that changed them.
    pub fn add(&mut self, mut path: Path) -> bool {
        if self.all.iter().any(|known| known.covers(&path)) {
            return false;
        }
        self.changes += 1;
        let is_spent = self.changes > MOST_CHANGES;
        while let Some(twin) = self.all.iter().position(|it| is_spent || it.distance(&path) == 0) {
            path.merge(&self.all.remove(twin));
        }
        self.all.retain(|known| !path.covers(known));
        self.all.push(path);
        if self.all.len() > MOST_PATHS {
            let pairs = (0..self.all.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            if let Some((a, b)) = pairs.min_by_key(|&(a, b)| self.all[a].distance(&self.all[b])) {
                let other = self.all.remove(b);
                self.all[a].merge(&other);
            }
        }
        true
    }
}
