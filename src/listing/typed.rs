//! The listings of a frame that inference alone gives: its lowered code and its typed code.

use rustc_hash::FxHashSet;

use super::iteration::excuse_iteration;
use super::{
    Callee, Expr, Pick, Quoter, Reads, Refinement, Remark, Span, Stability, Statement, Thrown,
    Typing,
};
use crate::infer::{Analysis, Call, Frame, FrameId, Inferred};
use crate::ir::{Op, Operand, Slot, escaped, function_name};
use crate::lattice::Elem;
use crate::types::{Ty, Types};
use crate::world::Match;
use crate::world::frames::{self, Written};

/// What one set of layers knows of a statement: of its value, or of what it tests or returns.
#[derive(Debug)]
pub struct Reading {
    pub expr: Expr,
    pub is_reached: bool,
    pub typing: Option<Typing>,
    pub remarks: Vec<Remark>,
    pub is_limited: bool,
    /// Whether it reads a variable that may not be assigned.
    pub maybe_undefined: bool,
    /// The field that it is known to be a read of.
    pub alias: Option<String>,
}

/// Describes one frame.
pub struct Lister<'a> {
    analysis: &'a Analysis,
    frame: &'a Frame,
    types: &'a Types,
}

impl<'a> Lister<'a> {
    pub fn new(analysis: &'a Analysis, id: FrameId) -> Self {
        Self { analysis, frame: analysis.frame(id), types: &analysis.world.types }
    }

    /// `scale(x::Float64, by::Const(2))`.
    pub fn heading(&self) -> String {
        let argument = |at: usize| {
            let (name, elem) = (self.slot(Slot(at as _)), self.frame.arguments[at]);
            let name = if name.starts_with(['#', '@']) { "" } else { &name };
            // What a test says of the caller's variables is of no use to a reader of the callee.
            format!("{name}::{}", self.show(self.analysis.lattice.unconditional(elem)))
        };
        let written = Written::frame(&self.analysis.world, &self.frame.instance);
        written.with(self.frame.arguments.len(), argument)
    }

    /// The statements without types.
    pub fn lowered(&self, reads: Reads) -> Vec<Statement> {
        let (code, quoter) = (&self.frame.code, Quoter::new(self.types, self.frame, reads));
        let describe = |at: usize| Statement {
            id: at + 1,
            number: at + 1,
            block: code.cfg.block_of(at) + 1,
            origin: at,
            span: Span::line(code.body.statements[at].line),
            expr: quoter.statement(at),
            function: self.function(at),
            ..Statement::default()
        };
        (0..code.body.statements.len()).map(describe).collect()
    }

    pub fn typed(&self) -> Vec<Statement> {
        let code = &self.frame.code.body.statements;
        let mut is_used: Vec<_> = code.iter().map(|code| code.assigns.is_some()).collect();
        for operand in code.iter().flat_map(|statement| statement.op.operands()) {
            if let Operand::Ssa(at) = *operand {
                is_used[at as usize] = true;
            }
        }
        let bound = self.bound_types();
        let describe = |(lowered, inferred): (Statement, Option<Inferred>)| {
            let (at, op) = (lowered.origin, &code[lowered.origin].op);
            let result = inferred.as_ref().map_or(Elem::BOTTOM, |inferred| inferred.result);
            let is_used = is_used[at] && !lowered.expr.head.gives_token();
            let is_known = self.analysis.lattice.only_value(result).is_some();
            let is_routine = match *op {
                Op::Undefine(_) => true,
                Op::Read(_) if inferred.is_none() => true,
                Op::Read(Operand::Slot(slot)) => bound[slot.index()].contains(&result.ty()),
                Op::Read(Operand::Global(..)) => is_known,
                Op::Read(_) => true,
                _ => false,
            };
            Statement {
                is_routine: is_routine && code[at].assigns.is_none(),
                never_returns: inferred.is_some() && has_result(op) && result.is_bottom(),
                is_unreached: inferred.is_none(),
                is_dynamic: matches!(inferred.and_then(|it| it.call), Some(Call::Dynamic)),
                is_lookup: matches!(op, Op::Read(Operand::Global(..)))
                    && code[at].assigns.is_none()
                    && is_known,
                typing: has_result(op).then(|| self.typing(result, is_used)),
                exception: (inferred.filter(|inferred| inferred.exception != Ty::BOTTOM))
                    .map(|inferred| self.thrown(inferred.exception)),
                effects: inferred.map(|inferred| inferred.effects),
                remarks: self.remarks(at),
                ..lowered
            }
        };
        let lowered = self.lowered(Reads::Named).into_iter();
        let mut statements: Vec<_> =
            lowered.zip(self.frame.statements.iter()).map(describe).collect();
        excuse_iteration(&mut statements);
        statements
    }

    /// For each variable, the types that it is passed or assigned with.
    fn bound_types(&self) -> Vec<FxHashSet<Ty>> {
        let body = &self.frame.code.body;
        let mut bound = vec![FxHashSet::default(); body.slots.len()];
        for (types, argument) in bound.iter_mut().zip(self.frame.arguments.iter()) {
            types.insert(argument.ty());
        }
        for (code, inferred) in body.statements.iter().zip(self.frame.statements.iter()) {
            if let (Some(slot), Some(inferred)) = (code.assigns, inferred) {
                bound[slot.index()].insert(inferred.result.ty());
            }
        }
        bound
    }

    pub fn readings(&self) -> Vec<Reading> {
        let lattice = &self.analysis.lattice;
        let quoter = Quoter::new(self.types, self.frame, Reads::Named);
        let read = |(at, inferred): (usize, Option<Inferred>)| {
            let op = &self.frame.code.body.statements[at].op;
            let elem = inferred.as_ref().and_then(|inferred| match has_result(op) {
                true => Some(inferred.result),
                false => inferred.operands.first().copied(),
            });
            let mut operands = inferred.iter().flat_map(|inferred| inferred.operands);
            let alias = elem.and_then(|elem| lattice.alias(elem));
            Reading {
                expr: quoter.statement(at),
                is_reached: inferred.is_some(),
                typing: elem.map(|elem| self.typing(elem, true)),
                remarks: self.remarks(at),
                is_limited: elem.is_some_and(Elem::is_limited),
                maybe_undefined: operands.any(|operand| operand.maybe_undefined()),
                alias: alias.map(|place| lattice.show_path(place, &|slot| self.slot(slot))),
            }
        };
        self.frame.statements.iter().enumerate().map(read).collect()
    }

    pub fn typing(&self, elem: Elem, is_used: bool) -> Typing {
        let ty = elem.ty();
        let stability = Stability::of(self.types, elem).unless_unused(is_used);
        let qualified = if elem.is_bottom() {
            self.types.show(ty).into()
        } else {
            self.types.show_qualified(ty)
        };
        let facts = self.analysis.lattice.shown_facts(elem, &|slot| self.slot(slot));
        let refinement = Refinement::of(&self.analysis.lattice, elem);
        Typing { shown: self.show(elem), qualified, stability, facts, refinement }
    }

    pub fn thrown(&self, exception: Ty) -> Thrown {
        match exception {
            Ty::BOTTOM => Thrown::Nothing,
            _ => Thrown::Type(escaped(&self.types.show(exception))),
        }
    }

    /// The bare name of what a typed statement calls.
    pub fn function(&self, at: usize) -> Option<String> {
        let Op::Call(_) = self.frame.code.body.statements[at].op else { return None };
        let function = *self.frame.statements.get(at)?.operands.first()?;
        let value = self.analysis.lattice.only_value(function);
        match value.and_then(|value| self.analysis.world.primitive(value)) {
            Some(primitive) => Some(primitive.name().to_owned()),
            None => function_name(self.types, function.ty()),
        }
    }

    pub fn remarks(&self, at: usize) -> Vec<Remark> {
        let Some(inferred) = self.frame.statements.get(at) else { return Vec::new() };
        let mut remarks: Vec<_> = inferred.remarks.iter().cloned().map(Remark::Inference).collect();
        let operands = self.frame.code.body.statements[at].op.operands();
        for (&operand, elem) in operands.iter().zip(inferred.operands) {
            if let Operand::Slot(slot) = operand
                && elem.maybe_undefined()
            {
                remarks.push(Remark::MaybeUndefined(self.slot(slot)));
            }
        }
        remarks.dedup();
        remarks
    }

    fn show(&self, elem: Elem) -> String {
        self.analysis.lattice.show(elem, &|slot| self.slot(slot))
    }

    fn slot(&self, slot: Slot) -> String {
        self.frame.code.slot_name(self.types, slot)
    }
}

impl Callee {
    /// `how` says how the statement leads there, unless by a plain call.
    pub fn new(
        analysis: &Analysis,
        &Match { method, signature, .. }: &Match,
        frame: Option<FrameId>,
        how: Option<&str>,
    ) -> Self {
        let has_constants = frame.is_some_and(|id| analysis.frame(id).is_specialized);
        let mut label = frames::method(&analysis.world, method, Some(signature));
        label.extend(how.or(has_constants.then_some("with constants")).map(|it| format!(", {it}")));
        Self { label, pick: Pick::Method(method, signature), frame, is_task: false }
    }
}

/// Leaves out the statements that run only for their effect, whose value is always `nothing`.
pub fn has_result(op: &Op) -> bool {
    op.has_value()
        && !matches!(
            op,
            Op::PopException(_) | Op::PreserveEnd(_) | Op::ThrowUndefIfNot(..) | Op::Marker(_)
        )
}
