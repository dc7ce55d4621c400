//! The one walk of the program that runs.
//!
//! From each statement that runs, it goes on to the callees that inference entered, to the further
//! methods of `program`, and to the wider code that Julia compiles for a callee that it does not
//! inline. A library's method behind a dynamic call is not entered, since it is compiled for types
//! that are not known. The deepest loops come first, so a frame is met where it costs most.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::{Context, ContextId, Way};
use super::coverage::{Coverage, Look};
use super::finding::Scope;
use super::generic::Approach;
use super::kind::Symptom;
use super::kinds::dynamic_call;
use super::point::{Point, PointId};
use super::program::{self, Further};
use super::tracer::{Tracer, open_splat};
use super::{container, generic, runs};
use crate::infer::{FrameId, Inferred, Passing, Target};
use crate::ir::Op;
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Memo, Ty};
use crate::world::Match;

/// Up to this depth, a frame is walked again when it is met deeper in loops than before.
const DEEPEST_LOOPS: usize = 16;
/// The same where every method is a root, and so most frames are met from very many.
const DEEPEST_LOOPS_OF_WHOLE: usize = 1;

/// Counts the walk of a context, and says whether a capture's budget covers it. To walk and trace a
/// statement of the user's takes about as long as to infer it, and a library's takes far less.
pub fn spend_on(context: Context) -> bool {
    context.calls.tree.spend(if context.is_own() { context.frame().statements.len() } else { 0 })
}

/// A statement that runs and has a symptom.
pub struct Visit<'v, 'a> {
    pub point: Point<'a>,
    pub symptom: &'v dyn Symptom,
    /// The depth of the innermost context above it that calls by dispatch or starts a task. Below
    /// there, the code is compiled for the types that it really gets.
    pub barrier: Option<usize>,
}

pub fn walk<'a>(
    tracer: &Tracer<'a>,
    root: Context<'a>,
    scope: Scope,
    visit: impl FnMut(Visit<'_, 'a>),
) -> Coverage {
    walk_contexts(tracer, root, scope, drop, visit)
}

/// Also hands each context that runs to `enter`.
pub fn walk_contexts<'a>(
    tracer: &Tracer<'a>,
    root: Context<'a>,
    scope: Scope,
    enter: impl FnMut(Context<'a>),
    visit: impl FnMut(Visit<'_, 'a>),
) -> Coverage {
    walk_on(&mut Walked::default(), tracer, root, scope, enter, visit)
}

/// Where the walks from earlier roots have been.
#[derive(Default)]
pub struct Walked {
    /// The depth in loops at which each is walked.
    deepest: FxHashMap<Key, usize>,
    /// The frames for concrete types of which all that is wrong has been reported.
    settled: FxHashSet<FrameId>,
}

/// Leaves out what has been walked.
pub fn walk_on<'a>(
    walked: &mut Walked,
    tracer: &Tracer<'a>,
    root: Context<'a>,
    scope: Scope,
    mut enter: impl FnMut(Context<'a>),
    mut visit: impl FnMut(Visit<'_, 'a>),
) -> Coverage {
    let Walked { deepest, settled } = walked;
    if settled.contains(&root.frame_id()) {
        return Coverage::default();
    }
    let (pending, passed, coverage) = Default::default();
    let mut walk = Walk { tracer, scope, pending, queued: 0, deepest, passed, coverage };
    walk.enqueue(root, None);
    walk.enqueue_compiled(root, None);
    while let Some((context, barrier)) = walk.next(root).filter(|it| spend_on(it.0)) {
        enter(context);
        if context.is_own()
            && !context.is_wide()
            && generic::approach(context) == Approach::default()
        {
            settled.insert(context.frame_id());
        }
        let (Coverage { own_methods, library_methods, .. }, frame) =
            (&mut walk.coverage, context.frame());
        if context.is_own() { own_methods } else { library_methods }.insert(frame.instance.method);
        if context.is_own() && !context.is_wide() {
            walk.coverage.add_lines(frame.method.file.clone(), looks(context, scope));
        }
        for (point, inferred) in runs::statements(context, scope.error_paths) {
            let symptom = tracer.symptom(point);
            if let Some(symptom) = symptom.as_deref() {
                visit(Visit { point, symptom, barrier });
            }
            let skips_failures = symptom.is_some_and(|it| it.covers_failing_callees());
            walk.statement(point, inferred, barrier, skips_failures);
        }
    }
    let mut coverage = Coverage::default();
    coverage.include(walk.coverage);
    coverage
}

/// The line of each statement, and how well the walk looks at it.
fn looks(context: Context, scope: Scope) -> impl Iterator<Item = (u32, Look)> {
    let (frame, is_on_error_path) = (context.frame(), runs::error_paths(context));
    let is_exact = context.types().is_dispatch_tuple(frame.instance.signature);
    frame.code.body.statements.iter().enumerate().map(move |(at, statement)| {
        let look = match frame.statements.get(at) {
            None => Look::Unreached,
            Some(_) if !scope.error_paths && is_on_error_path(at) => Look::Skipped,
            Some(_) if is_exact => Look::Exact,
            Some(_) => Look::Generic,
        };
        (if statement.line == 0 { frame.method.line } else { statement.line }, look)
    })
}

type Barrier = Option<usize>;

/// Contexts with the same key have the same findings. An abstract argument, or a container of
/// abstract elements, may have another root at each call that passes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    frame: u32,
    guide: Option<u32>,
    container: Option<(u32, usize)>,
    abstract_call: Option<(u32, usize)>,
    approach: Approach,
}

struct Walk<'w, 'a> {
    tracer: &'w Tracer<'a>,
    scope: Scope,
    /// By the depth in loops, then the earliest first.
    pending: BinaryHeap<(usize, Reverse<usize>, Key, ContextId, Barrier)>,
    queued: usize,
    deepest: &'w mut FxHashMap<Key, usize>,
    /// The user's functions that were handed to unseen code. They are walked last, unless they
    /// have been met with better types by then.
    passed: Vec<(PointId, Match)>,
    coverage: Coverage,
}

impl<'a> Walk<'_, 'a> {
    fn next(&mut self, Context { calls, .. }: Context<'a>) -> Option<(Context<'a>, Barrier)> {
        loop {
            while let Some((loops, _, key, id, barrier)) = self.pending.pop() {
                if self.deepest[&key] == loops {
                    return Some((calls.context(id), barrier));
                }
            }
            let (point, method) = self.passed.pop()?;
            let Point { context, at } = calls.point(point);
            if !self.coverage.own_methods.contains(&method.method) {
                match context.enter_late(at, &method, Passing::Unknown, Way::Dispatch) {
                    Some(inner) => self.enqueue(inner, Some(context.depth())),
                    None => self.give_up(context, &method),
                }
            }
        }
    }

    fn statement(
        &mut self,
        point: Point<'a>,
        inferred: Inferred,
        barrier: Barrier,
        skips_failures: bool,
    ) {
        let (context, behind) = (point.context, Some(point.context.depth()));
        // A splat of unknown length picks its method at run time too.
        let is_direct = |target: &Target| point.resolves(target) && open_splat(point).is_none();
        let mut is_open = program::calls_in_other_world(point);
        let enters_libraries = LazyCell::new({
            let is_wanted = self.scope.libraries || !context.calls.is_whole();
            let tracer = self.tracer;
            move || is_wanted || may_trouble_library(tracer, point)
        });
        for callee in inferred.callees() {
            let Target { matched, result, .. } = callee.target;
            if !(program::is_own(context, matched) || result.is_bottom() || *enters_libraries) {
                is_open |= !is_direct(callee.target);
                self.coverage.library_methods.insert(matched.method);
                continue;
            }
            let is_covered = skips_failures && callee.target.result.is_bottom();
            if is_covered || program::is_compiled_anew(point, callee.target) {
                continue;
            }
            let is_direct = is_direct(callee.target);
            let inner = context.enter(point.at, callee);
            let is_entered = is_direct || program::is_own(context, &callee.target.matched);
            is_open |= !is_entered && callee.passing != Passing::Unknown;
            match inner.filter(|_| is_entered) {
                // What wide code calls by dispatch, or as the exact code does, is walked from there.
                Some(inner) if context.is_wide() && !(is_direct && inner.is_wide()) => {}
                Some(inner) if !is_direct => {
                    self.enqueue(inner, behind);
                    self.enqueue_compiled(inner, behind);
                }
                Some(inner) => {
                    self.enqueue(inner, barrier);
                    if !point.inlines(callee.target) {
                        self.enqueue_compiled(inner, barrier);
                    }
                }
                None => {}
            }
        }
        if context.is_wide() || generic::is_sketched(point) {
            return;
        }
        let Further { contexts, failed, is_open: has_others } =
            program::further(point, self.scope.libraries);
        for (inner, target) in contexts {
            let barrier = if target.is_some_and(is_direct) { barrier } else { behind };
            self.enqueue(inner, barrier);
            self.enqueue_compiled(inner, barrier);
        }
        failed.iter().for_each(|method| self.give_up(context, method));
        // A sketch may stop short of where a library calls the closure that it gets.
        if is_open || has_others || (point.is_own() && generic::is_at(point)) {
            let passed = program::passed_functions(point);
            self.passed.extend(passed.into_iter().map(|method| (point.id(), method)));
            let is_dispatched = point.is_own() && !generic::is_at(point);
            self.coverage.open_calls.extend(is_dispatched.then(|| point.place()));
        }
        if !point.is_own() && !generic::is_at(point) && dynamic_call::is_at(point, inferred) {
            self.coverage.library_calls.insert((context.frame().instance.method, point.at));
        }
        if let Op::Foreign(foreign) = &point.statement().op {
            let name = foreign.name.map_or("", |name| point.types().text(name));
            self.coverage.foreign.insert(name.to_owned());
        }
    }

    /// Only in the user's own methods can the signature be changed.
    fn enqueue_compiled(&mut self, exact: Context<'a>, barrier: Barrier) {
        let is_wanted = self.scope.libraries || exact.owns_module(exact.frame().method.module);
        if is_wanted
            && !generic::is_at(exact.at(0))
            && let Some(wide) = exact.compiled()
        {
            self.enqueue(wide, barrier);
        }
    }

    fn enqueue(&mut self, context: Context<'a>, barrier: Barrier) {
        let deepest = if context.calls.is_whole() { DEEPEST_LOOPS_OF_WHOLE } else { DEEPEST_LOOPS };
        let (key, loops) = (key(self.tracer, context), context.loop_depth().min(deepest));
        let is_recursive = || {
            let mut callers = context.at(0).outwards().skip(1);
            callers.any(|call| call.context.frame_id() == context.frame_id())
        };
        if self.deepest.get(&key).is_none_or(|&known| known < loops && !is_recursive()) {
            self.deepest.insert(key, loops);
            self.pending.push((loops, Reverse(self.queued), key, context.id(), barrier));
            self.queued += 1;
        }
    }

    fn give_up(&mut self, context: Context, method: &Match) {
        self.coverage.give_up(&context.calls.tree.analysis.world, method);
    }
}

/// Whether a call hands a library anything of the user's that could cause a finding there: one of
/// their types or functions, a container of abstract elements, or a value whose type they lost.
fn may_trouble_library<'a>(tracer: &Tracer<'a>, call: Point<'a>) -> bool {
    let (context, types) = (call.context, call.types());
    let (stable, unstable): (Vec<Elem>, Vec<Elem>) =
        call.operands().iter().partition(|&&it| call.is_stable(it));
    let is_users = |ty: Ty| context.mentions_own(ty) || container::holds_unstable(context, ty);
    let is_closure = |ty: Ty| context.owns_type(ty) && types.subtype(ty, Ty::FUNCTION);
    stable.iter().any(|it| it.ty() == Ty::MODULE || is_users(it.ty()))
        || unstable.iter().any(|it| is_closure(it.ty()))
        || (!unstable.is_empty() && passes_cause(tracer, call))
}

#[derive(Default)]
struct PassedCauses(Memo<PointId, bool>);

/// Whether an operand of a call may be unstable for any reason but that its method is generic.
fn passes_cause<'a>(tracer: &Tracer<'a>, call: Point<'a>) -> bool {
    let find = || tracer.blame(call, |_| None).iter().any(|it| !generic::is_root_of(it));
    !generic::is_above(call) || call.context.calls.cache::<PassedCauses>().0.get(call.id(), find)
}

fn key<'a>(tracer: &Tracer<'a>, inner: Context<'a>) -> Key {
    let call = inner.caller().map(|(call, _)| call);
    let site = |call: Point| (call.context.frame_id().number(), call.at);
    let passes_container = |call: &Point| {
        call.operands().iter().any(|it| container::holds_unstable(call.context, it.ty()))
    };
    let mut arguments = inner.frame().arguments.iter();
    let is_abstract = arguments.any(|&it| Stability::of(inner.types(), it) == Stability::Unstable);
    Key {
        frame: inner.frame_id().number(),
        guide: inner.guide().map(FrameId::number),
        container: call.map(Point::nearest_own).filter(passes_container).map(site),
        abstract_call: call.filter(|&call| is_abstract && passes_cause(tracer, call)).map(site),
        approach: generic::approach(inner),
    }
}
