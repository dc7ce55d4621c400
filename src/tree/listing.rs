//! Describes the statements of one frame.

use std::sync::Arc;

use super::{Edge, Stage, Tree};
use crate::infer::{Call, Effects, Frame, FrameId, Inferred};
use crate::ir::{Op, Operand, Printer, Reads, Slot, function_name};
use crate::lattice::Elem;
use crate::listing::{Callee, Diff, Inlined, Inlining, Links, Stability, Statement, Typing};
use crate::opt::{CallSite, Pass, Row};
use crate::types::{Memo, Ty, Types};
use crate::world::names;

/// The statements whose value only pairs them with their end, so that its type does no harm.
const TOKENS: [&str; 2] = ["enter ", "gc_preserve_begin("];

/// What one set of layers knows of a statement: of its value, or of what it tests or returns.
#[derive(Debug)]
pub struct Reading {
    pub text: String,
    pub is_reached: bool,
    pub typing: Option<Typing>,
    pub remarks: Vec<String>,
    pub is_limited: bool,
    /// Whether it reads a variable that may not be assigned.
    pub maybe_undefined: bool,
    /// The field that it is known to be a read of.
    pub alias: Option<String>,
}

pub struct Lister<'a> {
    tree: &'a Tree,
    id: FrameId,
    frame: &'a Frame,
    types: &'a Types,
    printer: Printer<'a>,
    /// By the callee and its typed statement.
    inlined: Memo<(FrameId, usize), Arc<Inlined>>,
}

impl<'a> Lister<'a> {
    pub fn new(tree: &'a Tree, id: FrameId, stage: Stage) -> Self {
        let frame = tree.frame(id);
        let types = &*tree.analysis.world.types;
        let reads = if stage == Stage::Lowered { Reads::Numbered } else { Reads::Named };
        let printer = Printer::new(types, &frame.code, frame.method.signature, reads);
        Self { tree, id, frame, types, printer, inlined: Memo::default() }
    }

    /// `scale(x::Float64, by::Const(2))`.
    pub fn heading(&self) -> String {
        let mut arguments = self.frame.arguments.iter().zip(0..).map(|(&elem, slot)| {
            let name = self.printer.slot(Slot(slot));
            let name = if name.starts_with(['#', '@']) { "" } else { &name };
            format!("{name}::{}", self.show(elem))
        });
        arguments.next();
        let function = self.frame.arguments.first().map_or(Ty::ANY, |function| function.ty());
        let arguments: Vec<_> = arguments.collect();
        format!("{}({})", names::callable(self.types, function), arguments.join(", "))
    }

    pub fn listing(&self, stage: Stage) -> (Vec<Statement>, Option<Diff>) {
        match stage {
            Stage::Lowered => {
                ((0..self.frame.statements.len()).map(|at| self.lowered(at)).collect(), None)
            }
            Stage::Typed => (self.typed(), None),
            Stage::Optimized => {
                (without_idle_warnings(self.optimized(&self.tree.report(self.id).before)), None)
            }
            Stage::Versus(_) => unreachable!("only pastes are compared"),
            Stage::Cse => {
                let diff = self.diff(Pass::Cse);
                (diff.after.clone(), Some(diff))
            }
            Stage::Diff(pass) => {
                let diff = self.diff(pass);
                (diff.unified(), Some(diff))
            }
        }
    }

    fn diff(&self, pass: Pass) -> Diff {
        let step = &self.tree.step(self.id, pass);
        let before = match pass {
            Pass::Ssa | Pass::Inlining => self.unresolved(&step.before),
            _ => self.optimized(&step.before),
        };
        let after = match pass {
            Pass::Ssa => self.unresolved(&step.after),
            _ => self.optimized(&step.after),
        };
        Diff::new(step, before, after)
    }

    /// What is known of each typed statement's value, or of the value that it tests or returns.
    pub fn readings(&self) -> Vec<Reading> {
        let lattice = &self.tree.analysis.lattice;
        let read = |(at, inferred): (usize, Option<Inferred>)| {
            let op = &self.frame.code.body.statements[at].op;
            let elem = inferred.as_ref().and_then(|inferred| match has_result(op) {
                true => Some(inferred.result),
                false => inferred.operands.first().copied(),
            });
            let mut operands = inferred.iter().flat_map(|inferred| inferred.operands);
            let alias = elem.and_then(|elem| lattice.alias(elem));
            Reading {
                text: self.printer.statement(at),
                is_reached: inferred.is_some(),
                typing: elem.map(|elem| self.typing(elem, true)),
                remarks: inferred
                    .into_iter()
                    .flat_map(|inferred| self.remarks(op, inferred))
                    .collect(),
                is_limited: elem.is_some_and(Elem::is_limited),
                maybe_undefined: operands.any(|operand| operand.maybe_undefined()),
                alias: alias
                    .map(|place| lattice.show_place(place, &|slot| self.printer.slot(slot))),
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
        let facts = self.tree.analysis.lattice.shown_facts(elem, &|slot| self.printer.slot(slot));
        Typing { shown: self.show(elem), qualified, stability, facts }
    }

    /// The optimizer may prove that nothing is thrown where inference could not.
    pub fn exception(&self, inferred: Ty, effects: Effects) -> String {
        self.printer.ty(if effects.nothrow { Ty::BOTTOM } else { inferred })
    }

    fn show(&self, elem: Elem) -> String {
        self.tree.analysis.lattice.show(elem, &|slot| self.printer.slot(slot))
    }

    fn lowered(&self, at: usize) -> Statement {
        let statement = &self.frame.code.body.statements[at];
        let inferred = self.frame.statements.get(at);
        Statement {
            id: at + 1,
            number: at + 1,
            block: self.frame.code.cfg.block_of(at) + 1,
            origin: at,
            line: statement.line,
            text: self.printer.statement(at),
            function: inferred.and_then(|inferred| self.function(&statement.op, inferred)),
            ..Statement::default()
        }
    }

    fn typed(&self) -> Vec<Statement> {
        let code = &self.frame.code.body.statements;
        let mut is_used: Vec<_> = code.iter().map(|code| code.assigns.is_some()).collect();
        for operand in code.iter().flat_map(|statement| statement.op.operands()) {
            if let Operand::Ssa(at) = *operand {
                is_used[at as usize] = true;
            }
        }
        let report = self.tree.report(self.id);
        let describe = |(at, inferred): (usize, Option<Inferred>)| {
            let op = &code[at].op;
            let is_token = matches!(op, Op::Enter { .. } | Op::PreserveBegin(_));
            let result = inferred.as_ref().map_or(Elem::BOTTOM, |inferred| inferred.result);
            let call = inferred.as_ref().and_then(|inferred| inferred.call);
            Statement {
                is_unreached: inferred.is_none(),
                is_dynamic: matches!(call, Some(Call::Dynamic)),
                is_return: matches!(op, Op::Return(_)),
                is_lookup: matches!(op, Op::Read(Operand::Global(..)))
                    && code[at].assigns.is_none()
                    && self.tree.analysis.lattice.only_value(result).is_some(),
                typing: has_result(op).then(|| self.typing(result, is_used[at] && !is_token)),
                exception: (inferred.as_ref())
                    .filter(|inferred| inferred.exception != Ty::BOTTOM)
                    .map(|inferred| self.printer.ty(inferred.exception)),
                cost: report.typed_costs[at],
                effects: inferred.as_ref().map(|inferred| inferred.effects),
                callees: self.callees(self.tree.typed_edges(self.id, at)),
                remarks: inferred
                    .into_iter()
                    .flat_map(|inferred| self.remarks(op, inferred))
                    .collect(),
                inlining: self.inlining(at, |_| true),
                ..self.lowered(at)
            }
        };
        let mut statements: Vec<_> =
            self.frame.statements.iter().enumerate().map(describe).collect();
        // Inference may know every method that matches while the choice is still made at run time.
        for row in report.before.iter().filter(|row| row.is_dynamic) {
            let statement = &mut statements[row.origin];
            statement.is_dynamic |= statement.function == row.callee;
        }
        statements
    }

    fn optimized(&self, rows: &[Row]) -> Vec<Statement> {
        let describe = |row: &Row| {
            let through = self.tree.optimizations.inlined_through(&self.tree.analysis, row);
            let outcome =
                self.outcome(row, through.last().copied().unwrap_or((self.id, row.origin)));
            let is_token = TOKENS.iter().any(|head| row.text.starts_with(head));
            let thrown = outcome.filter(|(effects, _)| !effects.nothrow);
            Statement {
                id: row.id,
                number: row.number,
                block: row.block,
                origin: row.origin,
                line: row.line,
                text: row.text.clone(),
                is_dynamic: row.is_dynamic,
                typing: row.result.map(|result| self.typing(result, !is_token)),
                variable: row.variable.clone(),
                exception: thrown.map(|(_, exception)| self.printer.ty(exception)),
                inlined: self.inlined(&through),
                cost: Some(row.cost),
                effects: outcome.map(|(effects, _)| effects),
                function: row.callee.clone(),
                callees: self.callees(self.tree.optimized_edges(&row.targets)),
                remarks: self.dynamic_remarks(row).unwrap_or_default(),
                inlining: self.verdicts(row),
                ..Statement::default()
            }
        };
        rows.iter().map(describe).collect()
    }

    /// Code from before inlining, whose calls are still those of the typed code.
    fn unresolved(&self, rows: &[Row]) -> Vec<Statement> {
        let typed = self.typed();
        let resolve = |statement: Statement| {
            let call = &typed[statement.origin];
            let is_call = statement.function.is_some() || statement.is_dynamic;
            if !is_call || statement.function != call.function {
                return statement;
            }
            let Statement { is_dynamic, effects, callees, inlining, .. } = call.clone();
            Statement { is_dynamic, effects, callees, inlining, ..statement }
        };
        self.optimized(rows).into_iter().map(resolve).collect()
    }

    /// Why a call of the optimized code is still there.
    fn verdicts(&self, row: &Row) -> Vec<Inlining> {
        let is_called = |site: &CallSite| site.callee.is_some_and(|it| row.targets.contains(&it));
        let own = self.inlining(row.origin, |site| is_called(site) && !site.decision.is_inlined());
        if !own.is_empty() {
            return own;
        }
        let inherited = self.tree.optimizations.inherited_site(&self.tree.analysis, row);
        inherited.iter().map(|site| self.tree.inlining(site)).collect()
    }

    fn inlining(&self, origin: usize, is_wanted: impl Fn(&CallSite) -> bool) -> Vec<Inlining> {
        let sites = &self.tree.report(self.id).sites;
        let from_here = sites[sites.partition_point(|site| site.origin < origin)..].iter();
        let here = from_here.take_while(|site| site.origin == origin);
        here.filter(|site| is_wanted(site)).map(|site| self.tree.inlining(site)).collect()
    }

    /// Why a call is dynamic, when it is the frame's own and not from an inlined callee.
    fn dynamic_remarks(&self, row: &Row) -> Option<Vec<String>> {
        let op = &self.frame.code.body.statements[row.origin].op;
        let inferred = self.frame.statements.get(row.origin).filter(|_| row.is_dynamic)?;
        (self.function(op, inferred) == row.callee).then(|| self.remarks(op, inferred))
    }

    /// The effects of a call in the optimized code, and what it may throw. A builtin's are those
    /// that were inferred for it in the method that it comes from.
    fn outcome(&self, row: &Row, (source, at): (FrameId, usize)) -> Option<(Effects, Ty)> {
        match row.targets[..] {
            _ if row.is_dynamic => Some((Effects::UNKNOWN, Ty::ANY)),
            [callee] => Some((self.tree.effects(callee), self.tree.frame(callee).exception)),
            _ => {
                let inferred = self.tree.frame(source).statements.get(at)?;
                let Some(Call::Primitive(primitive)) = inferred.call else { return None };
                let is_same = row.callee.as_deref() == Some(primitive.name());
                is_same.then_some((inferred.effects, inferred.exception))
            }
        }
    }

    fn inlined(&self, through: &[(FrameId, usize)]) -> Vec<Arc<Inlined>> {
        let describe = |(id, at): (FrameId, usize)| {
            let Frame { method, code, .. } = self.tree.frame(id);
            let line = code.body.statements[at].line;
            Arc::new(Inlined {
                function: self.types.text(method.name).to_owned(),
                file: method.file.clone(),
                line: if line == 0 { method.line } else { line },
            })
        };
        through.iter().map(|&place| self.inlined.get(place, || describe(place))).collect()
    }

    fn function(&self, op: &Op, inferred: Inferred) -> Option<String> {
        let Op::Call(_) = op else { return None };
        let function = *inferred.operands.first()?;
        let value = self.tree.analysis.lattice.only_value(function);
        match value.and_then(|value| self.tree.analysis.world.primitive(value)) {
            Some(primitive) => Some(primitive.name().to_owned()),
            None => function_name(self.types, function.ty()),
        }
    }

    fn remarks(&self, op: &Op, inferred: Inferred) -> Vec<String> {
        let mut remarks: Vec<_> = inferred.remarks.iter().map(ToString::to_string).collect();
        for (operand, elem) in op.operands().iter().zip(inferred.operands) {
            match *operand {
                Operand::Slot(slot) if elem.maybe_undefined() => {
                    remarks.push(format!("{} may be undefined", self.printer.slot(slot)));
                }
                _ => {}
            }
        }
        remarks.dedup();
        remarks
    }

    fn callees(&self, edges: Vec<Edge>) -> Vec<Callee> {
        edges.iter().map(|edge| self.tree.callee(edge)).collect()
    }
}

/// An abstract value that nothing uses does no harm.
fn without_idle_warnings(mut statements: Vec<Statement>) -> Vec<Statement> {
    let links = Links::of(&statements);
    for statement in &mut statements {
        let is_used = links.names(statement).into_iter().any(|name| links.uses(name).len() > 0);
        if let Some(typing) = &mut statement.typing {
            typing.stability = typing.stability.unless_unused(is_used);
        }
    }
    statements
}

/// Leaves out the statements that run only for their effect, whose value is always `nothing`.
pub fn has_result(op: &Op) -> bool {
    op.has_value()
        && !matches!(
            op,
            Op::PopException(_) | Op::PreserveEnd(_) | Op::ThrowUndefIfNot(..) | Op::Marker(_)
        )
}
