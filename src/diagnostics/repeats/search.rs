//! Which of a frame's repeats are worth a word.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::closures;
use super::expression::{Expression, assertion, implied_call};
use super::writes::{Written, advances, is_wanted_new, scratch, written};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::diagnostics::runs;
use crate::ir::{Op, Operand};
use crate::opt::repeats::{Obstacle, Purity, Recurrence, Repeat, Repeats, Trust};
use crate::types::Ty;

/// What lowering calls for a loop, a declared type or a list of variables. No source names the call.
const UNWRITTEN: [&str; 4] = ["iterate", "indexed_iterate", "convert", "materialize!"];

pub struct Search<'a> {
    pub context: Context<'a>,
    pub repeats: Rc<Repeats>,
    pub found: Vec<Found<'a>>,
}

pub struct Found<'a> {
    /// The call whose result can serve for all. It is in the frame, or in a closure of the frame's.
    pub first: Point<'a>,
    pub expression: Expression,
    /// The calls of the same frame that repeat it.
    pub later: Vec<Point<'a>>,
    pub cycle: Option<Cycle<'a>>,
    pub verdict: Result<Purity, Obstacle>,
}

impl<'a> Found<'a> {
    /// `None` if it must stay.
    fn trust(&self) -> Option<Trust> {
        self.verdict.as_ref().ok().map(|it| it.trust)
    }

    /// Whether it must stay in its loop, though nothing there is seen to write to what it reads.
    pub fn is_likely(&self) -> bool {
        let (Some(Cycle::Loop(span)), Err(obstacle)) = (&self.cycle, &self.verdict) else {
            return false;
        };
        !matches!(obstacle, Obstacle::Itself(_)) && written(self.first, span) == Written::NotByName
    }

    /// Whether a call is one of its own, or a part of one.
    fn includes(&self, call: Point) -> bool {
        self.later.iter().chain([&self.first]).any(|it| {
            it.context == call.context && Expression::of(*it).statements.contains(&call.at)
        })
    }
}

/// What runs a call again and again.
#[derive(Clone, PartialEq)]
pub enum Cycle<'a> {
    /// By the statements that it spans.
    Loop(RangeInclusive<usize>),
    /// This statement runs the closure that the call is in.
    Closure(Point<'a>),
}

impl<'a> Search<'a> {
    /// `frames` are those of the context's method that must bear each repeat out.
    pub fn of(context: Context<'a>, frames: &[Context<'a>]) -> Self {
        let mut search = Self { context, repeats: repeats(context), found: Vec::new() };
        let own = worthwhile(context, frames);
        for (first, expression, repeat) in own {
            match repeat.recurrence {
                Recurrence::InLoop(span) => {
                    let (cycle, verdict) = (Some(Cycle::Loop(span)), repeat.verdict);
                    search.found.push(Found { first, expression, later: vec![], cycle, verdict });
                }
                Recurrence::After(original) => search.add_later(original, first, repeat.verdict),
                Recurrence::EachCall => {}
            }
        }
        search.add_closures(frames);
        search.drop_parts();
        search
    }

    fn add_later(&mut self, original: usize, later: Point<'a>, verdict: Result<Purity, Obstacle>) {
        let first = self.context.at(original);
        let is_in_step = |found: &Found| match &found.cycle {
            Some(Cycle::Loop(span)) => span.contains(&later.at),
            _ => true,
        };
        let shares = |found: &&mut Found| {
            let trust = verdict.as_ref().ok().map(|it| it.trust);
            found.first == first && trust.is_some() && found.trust() == trust && is_in_step(found)
        };
        match self.found.iter_mut().find(shares) {
            Some(found) => found.later.push(later),
            None => {
                let (expression, later) = (Expression::of(first), vec![later]);
                self.found.push(Found { first, expression, later, cycle: None, verdict });
            }
        }
    }

    fn add_closures(&mut self, frames: &[Context<'a>]) {
        let (analysis, mut done) = (&self.context.calls.tree.analysis, FxHashSet::default());
        let calls = runs::statements(self.context, false).map(|(point, _)| point);
        for call in calls.filter(|call| self.repeats.is_costly(call.at)) {
            let around = Expression::of(call);
            for closure in closures::looped(call, &around) {
                let method = closure[0].frame().instance.method;
                if !done.insert(method) {
                    continue;
                }
                let is_alike = |it: &&Context| has_same_code(**it, self.context);
                let runners = frames.iter().filter(is_alike).map(|it| it.at(call.at));
                let mut alike: Vec<_> = runners
                    .flat_map(|it| closures::looped(it, &Expression::of(it)))
                    .flatten()
                    .collect();
                alike.retain(|it| it.frame().instance.method == method);
                let disturbs =
                    frames.iter().any(|&it| repeats(it).disturbs_itself(analysis, call.at));
                for (first, expression, repeat) in worthwhile(closure[0], &alike) {
                    let verdict = match repeat.verdict {
                        _ if repeat.recurrence != Recurrence::EachCall => continue,
                        Ok(purity) if purity.reads_memory && disturbs => Err(Obstacle::Itself(
                            "what it reads may change as the loop runs".into(),
                        )),
                        verdict => verdict,
                    };
                    let cycle = Some(Cycle::Closure(call));
                    self.found.push(Found { first, expression, later: vec![], cycle, verdict });
                }
            }
        }
    }

    /// A call within one that is reported goes with it, as `a - b` does with `norm(a - b)`.
    fn drop_parts(&mut self) {
        let covers = |outer: &Found, inner: &Found| {
            let holds = |outer: &Point, inner: &Point| {
                outer != inner
                    && outer.context == inner.context
                    && Expression::of(*outer).statements.contains(&inner.at)
            };
            // A note hides no finding.
            let is_note = |it: &Found| it.trust().is_none_or(|it| it == Trust::Libraries);
            outer.verdict.is_ok()
                && (is_note(inner) || !is_note(outer))
                && (inner.cycle.is_none()
                    || inner.cycle == outer.cycle && holds(&outer.first, &inner.first))
                && inner.later.iter().all(|it| outer.later.iter().any(|around| holds(around, it)))
        };
        // That a call must be repeated is no news once it can leave its loop.
        let is_moot = |outer: &Found, inner: &Found| {
            (outer.verdict.is_ok() && outer.cycle.is_some() && inner.verdict.is_err())
                && inner.later.last().is_some_and(|&it| outer.includes(it))
        };
        let is_part = |inner: &Found| {
            self.found.iter().any(|outer| covers(outer, inner) || is_moot(outer, inner))
        };
        let mut is_part = self.found.iter().map(is_part).collect::<Vec<_>>().into_iter();
        self.found.retain(|_| is_part.next() == Some(false));
    }
}

pub fn repeats(context: Context) -> Rc<Repeats> {
    let tree = context.calls.tree;
    tree.optimizations.repeats(&tree.analysis, context.frame_id())
}

/// The costly repeats that the user wrote, and that are avoidable in all of `frames` if in one.
fn worthwhile<'a>(
    context: Context<'a>,
    frames: &[Context<'a>],
) -> Vec<(Point<'a>, Expression, Repeat)> {
    let (own, is_on_error_path) = (repeats(context), runs::error_paths(context));
    let judged = |repeat: &Repeat| {
        let point = context.at(repeat.at);
        let is_idle = match &repeat.verdict {
            Ok(_) => false,
            Err(obstacle) => !has_used_value(point) || is_needed(point, repeat, obstacle),
        };
        if is_idle
            || is_on_error_path(point.at)
            || is_routine(point)
            || is_cached(point, repeat)
            || is_second_literal(point, repeat)
        {
            return None;
        }
        // An operand can be a constant, though working it out has effects.
        let expression = Expression::of(point);
        let mut operands = expression.statements.iter().filter(|&&at| at != point.at);
        if operands.any(|&at| own.has_effects(at)) {
            return None;
        }
        let mut repeat = repeat.clone();
        let others = frames.iter().filter(|it| has_same_code(**it, context));
        for other in others.filter(|it| it.at(point.at).inferred().is_some()) {
            let Ok(purity) = &mut repeat.verdict else { break };
            let all = repeats(*other);
            let is_same = |it: &&Repeat| it.at == point.at && it.recurrence == repeat.recurrence;
            *purity = purity.and(*all.all.iter().find(is_same)?.verdict.as_ref().ok()?);
        }
        Some((point, expression, repeat))
    };
    own.all.iter().filter(|repeat| own.is_costly(repeat.at)).filter_map(judged).collect()
}

/// Whether a call that must stay plainly does new work each time, so that it is no repeat at all.
fn is_needed(call: Point, repeat: &Repeat, obstacle: &Obstacle) -> bool {
    let span = match &repeat.recurrence {
        Recurrence::InLoop(span) => Some(span),
        _ => None,
    };
    let has_purpose = match obstacle {
        Obstacle::Mutates => span.is_none() || scratch(call).is_empty(),
        Obstacle::Itself(_) => advances(call) || is_wanted_new(call),
        Obstacle::Alias { .. } | Obstacle::Statement(..) => false,
    };
    has_purpose || span.is_some_and(|it| written(call, it) == Written::Surely)
}

/// A generated method has other code for each signature.
fn has_same_code(one: Context, other: Context) -> bool {
    one.frame_id() == other.frame_id() || !one.frame().method.is_generated
}

/// Whether a call stands behind a test, and a variable keeps its result for the later turns.
fn is_cached(call: Point, repeat: &Repeat) -> bool {
    let Point { context, at } = assertion(call).unwrap_or(call);
    let (Recurrence::InLoop(span), Ok(Purity { is_on_every_turn: false, .. })) =
        (&repeat.recurrence, &repeat.verdict)
    else {
        return false;
    };
    let code = &context.frame().code;
    let (live, result) = (&code.flow().live, Op::Read(Operand::Ssa(at as u32)));
    let carried = live.slots(code.cfg.block_of(*span.start()));
    let holders =
        (at..=*span.end()).filter(|&it| it == at || code.body.statements[it].op == result);
    holders.filter_map(|it| code.body.statements[it].assigns).any(|slot| carried.contains(&slot))
}

/// An array that is spelt out twice reads better so, and costs little outside a loop.
fn is_second_literal(point: Point, repeat: &Repeat) -> bool {
    matches!(repeat.recurrence, Recurrence::After(_))
        && matches!(implied_call(point), Some("vect" | "vcat" | "hcat" | "hvcat"))
}

fn has_used_value(point: Point) -> bool {
    point.statement().assigns.is_some() || point.context.frame().code.flow().is_used(point.at)
}

/// Whether a call is one that no source names, or one that is cheap on all but a rare path: making a
/// range of integers, or indexing a string.
fn is_routine(point: Point) -> bool {
    let types = point.types();
    let is_integer_range = || {
        let fields = types.field_types(point.result().ty());
        point.function_name() == ":" && fields.iter().all(|&it| it == Ty::INT)
    };
    implied_call(point).is_some_and(|name| UNWRITTEN.contains(&name))
        || point.function_name() == "getindex" && types.show(point.result().ty()) == "Char"
        || types.is_concrete(point.result().ty()) && is_integer_range()
}
