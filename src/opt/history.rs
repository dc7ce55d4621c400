//! The code on both sides of a pass, for listings that can be compared.
//!
//! Dead code is swept after each of Julia's passes. The last sweep is shown as a pass of its own, so
//! the pass before it is shown unswept.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Optimizations;
use super::callees::{Callees, constant_result};
use super::cost::KNOWN_CALL;
use super::dead_code::DCE;
use super::function::{Function, Kind};
use super::inline::INLINING;
use super::listing::Describer;
use super::pass::{Owner, Pass};
use super::pipeline::{by_owner, run};
use super::report::Report;
use super::simplify::{merge_blocks, sweep};
use super::whole;
use crate::infer::{Analysis, FrameId};
use crate::listing::{Decision, Reads, Ruling, Statement};

/// A statement of `before` has its number for its id. One of `after` has the id of the statement
/// that it continues, or a higher one if it is new.
pub struct Sides {
    pub before: Vec<Statement>,
    pub after: Vec<Statement>,
    pub rulings: Vec<Ruling>,
}

/// Only the code that Julia ends with is kept, so the passes run anew each time.
pub fn sides(
    analysis: &Analysis,
    optimizations: &Optimizations,
    (id, report): (FrameId, &Report),
    pass: &'static Pass,
) -> Sides {
    let describer = Describer::new(analysis, optimizations, id, report);
    if pass.owner == Owner::Julia {
        return History::of(describer).sides(pass);
    }
    let (julias, ours) = by_owner();
    let earlier = &ours[..pass.position() - julias.len()];
    let mut code = optimizations.code_after(analysis, id, earlier).renumbered();
    let before = describer.statements(&code);
    let apply = |passes: &[&'static Pass], code: &mut Function| {
        let mut unit = optimizations.unit(analysis, describer.frame, &[], code);
        run(passes, &mut unit, |_, _| {});
        unit.rulings
    };
    let Some((mut new, early)) = optimizations.rebuilt(analysis, id, &ours[..=earlier.len()])
    else {
        let rulings = apply(&[pass], &mut code);
        return Sides { before, rulings, after: describer.statements(&code) };
    };
    apply(earlier, &mut new);
    new = new.renumbered();
    let numbers = whole::continued(&code, &new);
    let late = apply(&[pass], &mut new);
    // The pass may add instructions, which get numbers above all the others.
    let continued = |own: usize| *numbers.get(own - 1).unwrap_or(&(before.len() + own));
    let mut after = describer.statements(&new);
    after.iter_mut().for_each(|statement| statement.id = continued(statement.id));
    let early = early.rulings(&code, &numbers.iter().copied().collect());
    let late = late.into_iter().map(|ruling| ruling.renumbered(continued));
    let rulings = combined(early, late.filter(|ruling| ruling.id <= before.len()));
    Sides { before, rulings, after }
}

/// The rulings from before inlining and from after it, one for each statement, in order.
fn combined(early: Vec<Ruling>, late: impl Iterator<Item = Ruling>) -> Vec<Ruling> {
    let mut all: BTreeMap<_, _> = late.map(|ruling| (ruling.id, ruling)).collect();
    for mut ruling in early {
        // An original may turn out to be a repeat itself.
        if let Some(first) = ruling.fate.original().and_then(|original| all.get(&original))
            && !first.fate.is_refusal()
        {
            ruling.fate = first.fate;
        }
        all.insert(ruling.id, ruling);
    }
    all.into_values().collect()
}

/// The code as each of Julia's passes leaves it.
struct History<'a> {
    describer: Describer<'a>,
    /// Whether the frame comes down to a constant, whatever the passes leave.
    is_constant: bool,
    /// For each instruction as now numbered, a serial that renumbering does not change. Those of
    /// the typed statements are their indices.
    serials: Vec<usize>,
    next_serial: usize,
    /// For each pass that changed the code, its position, and the code before its sweep and after it.
    passes: Vec<(usize, Snapshot, Snapshot)>,
}

struct Snapshot {
    function: Function,
    serials: Vec<usize>,
}

impl<'a> History<'a> {
    fn of(describer: Describer<'a>) -> Self {
        let Describer { analysis, optimizations, frame, .. } = describer;
        let caller = optimizations.caller(analysis, frame);
        let effects = caller.statement_effects();
        let is_constant =
            constant_result(analysis, frame, caller.frame_effects(&effects)).is_some();
        let (serials, next_serial, passes, mut code) = Default::default();
        let mut history = Self { describer, is_constant, serials, next_serial, passes };
        let mut unit = optimizations.unit(analysis, frame, &effects, &mut code);
        run(by_owner().0, &mut unit, |pass, function| history.sweep(pass, function));
        name_primitives(analysis, &mut history.passes[0].2.function);
        history
    }

    /// Sweeps up after a pass, and notes the code on both sides of that.
    fn sweep(&mut self, pass: &Pass, function: &mut Function) {
        let added = function.instructions.len() - self.serials.len();
        self.serials.extend(self.next_serial..self.next_serial + added);
        self.next_serial += added;
        let unswept = Snapshot { function: tidied(function), serials: self.serials.clone() };
        sweep(function);
        self.serials = function.code().map(|(_, old)| self.serials[old.index()]).collect();
        *function = function.renumbered();
        let swept = Snapshot { function: function.clone(), serials: self.serials.clone() };
        self.passes.pop_if(|last| last.0 == pass.position());
        self.passes.push((pass.position(), unswept, swept));
    }

    fn sides(&self, pass: &Pass) -> Sides {
        let mut after = if pass == DCE { self.last() } else { self.after(pass.position()) };
        let mut before = match pass.position().checked_sub(1) {
            Some(earlier) => self.after(earlier),
            None => self.typed(&after),
        };
        let mut ids: FxHashMap<_, _> = before.iter().map(|it| (it.id, it.number)).collect();
        for statement in before.iter_mut().chain(&mut after) {
            let unused = ids.len() + 1;
            statement.id = *ids.entry(statement.id).or_insert(unused);
        }
        if pass == INLINING {
            self.identify_calls(&before, &mut after);
        }
        Sides { before, after, rulings: Vec::new() }
    }

    /// The code that Julia ends with. Here and below, a statement has its serial for its id.
    fn last(&self) -> Vec<Statement> {
        let Describer { analysis, optimizations, id, .. } = self.describer;
        let mut statements = self.describer.statements(&optimizations.code(analysis, id));
        for Statement { id, .. } in &mut statements {
            *id = if self.is_constant { self.next_serial } else { self.serials[*id - 1] };
        }
        statements
    }

    /// A pass that changed nothing leaves what the one before it did.
    fn after(&self, position: usize) -> Vec<Statement> {
        let count = self.passes.partition_point(|pass| pass.0 <= position);
        let (_, unswept, swept) = &self.passes[count - 1];
        let Snapshot { function, serials } =
            if count == self.passes.len() { unswept } else { swept };
        let mut statements = self.describer.statements(function);
        statements.iter_mut().for_each(|it| it.id = serials[it.id - 1]);
        if position < INLINING.position() {
            self.price_calls(&mut statements);
        }
        statements
    }

    /// The typed code, each statement priced and named as in its SSA form.
    fn typed(&self, ssa: &[Statement]) -> Vec<Statement> {
        let Describer { analysis, frame, lister, .. } = &self.describer;
        let describe = |lowered: Statement| {
            let at = lowered.origin;
            let has_value = frame.code.body.statements[at].op.has_value();
            let result = frame.statements.get(at).filter(|_| has_value).map(|it| it.result);
            let is_used = !lowered.expr.head.gives_token();
            let typing = result.map(|it| lister.typing(analysis.lattice.plain(it), is_used));
            Statement { id: at, function: None, typing, cost: Some(0), ..lowered }
        };
        let mut typed: Vec<_> = lister.lowered(Reads::Numbered).into_iter().map(describe).collect();
        for from in ssa {
            let own = &mut typed[from.origin];
            own.cost = own.cost.zip(from.cost).map(|(sum, cost)| sum.saturating_add(cost));
            if from.id == own.id {
                Statement {
                    function: own.function,
                    is_dynamic: own.is_dynamic,
                    effects: own.effects,
                    exception: own.exception,
                    remarks: own.remarks,
                    ..
                } = from.clone();
            }
        }
        typed
    }

    /// Before inlining, a call that will be resolved costs what it would if it were not inlined.
    fn price_calls(&self, statements: &mut [Statement]) {
        let report = self.describer.report;
        let is_resolved = |at| report.sites_at(at).all(|site| site.decision != Decision::Dynamic);
        for call in statements.iter_mut().filter(|it| it.is_dynamic && is_resolved(it.origin)) {
            (call.is_dynamic, call.effects, call.exception) = (false, None, None);
            call.cost = call.cost.min(Some(KNOWN_CALL));
            call.remarks.clear();
        }
    }

    /// The inliner writes each call of a method anew. One that it only resolves is still the same statement.
    fn identify_calls(&self, before: &[Statement], after: &mut [Statement]) {
        let is_inlined = |at| self.describer.report.sites_at(at).any(|it| it.decision.is_inlined());
        let present: FxHashSet<_> = after.iter().map(|it| it.id).collect();
        let mut gone: FxHashMap<_, _> = (before.iter())
            .filter(|it| it.is_call() && !present.contains(&it.id) && !is_inlined(it.origin))
            .map(|it| ((it.origin, it.function.clone()), it.id))
            .collect();
        for call in after.iter_mut().filter(|it| it.id > before.len() && it.is_call()) {
            call.id = gone.remove(&(call.origin, call.function.clone())).unwrap_or(call.id);
        }
    }
}

/// The code without the copies and jumps that a pass leaves as scaffolding.
fn tidied(function: &Function) -> Function {
    let mut is_used = vec![false; function.instructions.len()];
    let mut pending: Vec<_> = function
        .code()
        .map(|(_, id)| id)
        .filter(|&id| !matches!(function[id].kind, Kind::Pi))
        .collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_used[id.index()], true) {
            pending.extend(function.used(id));
        }
    }
    let mut function = function.clone();
    function.retain(|id| is_used[id.index()]);
    merge_blocks(&mut function);
    function
}

/// Marks the calls of builtins and intrinsics as such, as inlining will, so that they have a price.
fn name_primitives(analysis: &Analysis, function: &mut Function) {
    function.visit(|function, _, id| {
        if matches!(function[id].kind, Kind::Call)
            && let Some(called) = function.known(analysis, function.operands(id)[0])
            && let Some(primitive) = analysis.world.primitive(called)
        {
            function[id].call_directly(primitive);
        }
    });
}
