//! Optimized code as a listing.

use std::sync::Arc;

use super::cache::Optimizations;
use super::callees::Callees;
use super::cost::cost;
use super::function::{Function, Id, Instruction, Kind, Resolution, Value};
use super::report::{Report, Reporter};
use crate::infer::{Analysis, Call, Effects, Frame, FrameId, Optimizer};
use crate::ir::{self, Op, Slot, escaped, function_name};
use crate::listing::{
    Callee, Expr, Head, Inlined, Inlining, Lister, Mark, Operand, Quoter, Reads, Span, Statement,
    Target,
};
use crate::types::{Memo, Ty};
use crate::world::Binding;
use crate::world::frames::Written;

/// Where a statement of optimized code leads, for those who need no more of it.
pub struct Lead {
    /// The index of the typed statement that it comes from.
    pub origin: usize,
    /// The frames that it can call.
    pub targets: Vec<FrameId>,
    /// The callees that inlining brought it through, outermost first.
    pub inlined: Vec<FrameId>,
}

/// One for each statement of a frame's optimized code.
pub fn leads(analysis: &Analysis, optimizations: &Optimizations, id: FrameId) -> Vec<Lead> {
    let code = optimizations.code(analysis, id);
    let lead = |it: &Instruction| Lead {
        origin: it.origin(),
        targets: code.targets[it.targets].to_vec(),
        inlined: inlined_through(analysis, optimizations, it).iter().map(|it| it.0).collect(),
    };
    code.instructions.iter().map(lead).collect()
}

/// A frame's optimized code, as Julia would have it.
pub fn listing(
    analysis: &Analysis,
    optimizations: &Optimizations,
    id: FrameId,
    report: &Report,
) -> Vec<Statement> {
    Describer::new(analysis, optimizations, id, report)
        .statements(&optimizations.code(analysis, id))
}

/// The callees that an instruction was inlined through, outermost first, each with its typed statement.
pub fn inlined_through(
    analysis: &Analysis,
    optimizations: &Optimizations,
    instruction: &Instruction,
) -> Vec<(FrameId, usize)> {
    let mut frames = Vec::new();
    let mut next = instruction.original();
    while let Some((callee, index)) = next {
        let original = optimizations.code(analysis, callee).instructions[index as usize];
        frames.push((callee, original.origin()));
        next = original.original();
    }
    frames
}

/// Lists one frame's code at any point of the pipeline.
pub struct Describer<'a> {
    pub analysis: &'a Analysis,
    pub optimizations: &'a Optimizations,
    pub id: FrameId,
    pub frame: &'a Frame,
    pub report: &'a Report,
    pub lister: Lister<'a>,
    /// By the callee and its typed statement.
    inlined: Memo<(FrameId, usize), Arc<Inlined>>,
}

impl<'a> Describer<'a> {
    pub fn new(
        analysis: &'a Analysis,
        optimizations: &'a Optimizations,
        id: FrameId,
        report: &'a Report,
    ) -> Self {
        let (frame, lister) = (analysis.frame(id), Lister::new(analysis, id));
        Self { analysis, optimizations, id, frame, report, lister, inlined: Memo::default() }
    }

    /// A statement's id is its instruction's, so two listings of one function name them alike.
    pub fn statements(&self, function: &Function) -> Vec<Statement> {
        let Self { analysis, frame, lister, .. } = self;
        let types = &analysis.world.types;
        let quoter = Quoter::new(types, frame, Reads::Numbered);
        let speller = Speller { analysis, function, quoter, positions: function.positions() };
        let describe = |(block, id): (usize, Id)| {
            let instruction = &function[id];
            let (kind, origin) = (instruction.kind, instruction.origin());
            let (expr, name) = (speller.expr(block, instruction), speller.callee(instruction));
            let targets = &function.targets[instruction.targets];
            let through = inlined_through(analysis, self.optimizations, instruction);
            let source = through.last().copied().unwrap_or((self.id, origin));
            let outcome = self.outcome(kind, targets, source);
            let has_value = kind.successors().is_none() || matches!(kind, Kind::Enter(_));
            let is_dynamic = matches!(kind, Kind::Call);
            // Why a call is dynamic is known when it is the frame's own, and not an inlined callee's.
            let is_explained = is_dynamic && lister.function(origin) == name;
            let callee = |&id| Callee::new(analysis, &analysis.frame(id).instance, Some(id), None);
            Statement {
                id: id.number(),
                number: speller.positions[id.index()] as usize + 1,
                block: block + 1,
                origin,
                span: Span::line(frame.code.body.statements[origin].line),
                inlined: through.iter().map(|&place| self.inlined(place)).collect(),
                variable: (instruction.variable)
                    .and_then(|slot| frame.code.body.slots.get(slot.get() as usize))
                    .map(|slot| escaped(types.text(slot.name)))
                    .filter(|name| !name.is_empty() && !name.starts_with('#')),
                function: name,
                callees: targets.iter().map(callee).collect(),
                is_dynamic,
                typing: has_value
                    .then(|| lister.typing(instruction.result, !expr.head.gives_token())),
                exception: outcome.filter(|it| !it.0.nothrow).map(|it| lister.thrown(it.1)),
                effects: outcome.map(|(effects, _)| effects),
                cost: Some(cost(analysis, function, block, id)),
                remarks: if is_explained { lister.remarks(origin) } else { Vec::new() },
                marks: self
                    .refusals(instruction, targets)
                    .into_iter()
                    .map(Mark::Inlining)
                    .collect(),
                expr,
                ..Statement::default()
            }
        };
        function.code().map(describe).collect()
    }

    /// Why a call is still there. Of one that came in with an inlined callee, only its own code can tell.
    fn refusals(&self, call: &Instruction, targets: &[FrameId]) -> Vec<Arc<Inlining>> {
        let is_called =
            |site: &Inlining| site.callee.as_ref().is_some_and(|it| targets.contains(&it.0));
        let sites = self.report.sites_at(call.origin()).filter(|site| is_called(site));
        let mut own: Vec<_> = sites.filter(|site| !site.decision.is_inlined()).cloned().collect();
        if let ([], &[callee], false) = (&own[..], targets, matches!(call.kind, Kind::Call)) {
            let reporter = Reporter { analysis: self.analysis, optimizations: self.optimizations };
            let site = reporter.site(Resolution {
                origin: call.origin(),
                callee: Some(callee),
                overruled: None,
            });
            own.extend((!site.decision.is_inlined()).then(|| Arc::new(site)));
        }
        own
    }

    /// The effects of a call, and what it may throw. A builtin's are those that were inferred for it
    /// in the method that it comes from.
    fn outcome(
        &self,
        kind: Kind,
        targets: &[FrameId],
        (source, at): (FrameId, usize),
    ) -> Option<(Effects, Ty)> {
        match (kind, targets) {
            (Kind::Call, _) => Some((Effects::UNKNOWN, Ty::ANY)),
            (_, &[callee]) => {
                let effects = self.optimizations.refined_effects(self.analysis, callee);
                Some((effects, self.analysis.frame(callee).exception))
            }
            (Kind::Primitive(primitive), _) => {
                let inferred = self.analysis.frame(source).statements.get(at)?;
                let is_same =
                    matches!(inferred.call, Some(&Call::Primitive(it)) if it == primitive);
                is_same.then_some((inferred.effects, inferred.exception))
            }
            _ => None,
        }
    }

    fn inlined(&self, (id, at): (FrameId, usize)) -> Arc<Inlined> {
        self.inlined.get((id, at), || {
            let frame = self.analysis.frame(id);
            let function = self.analysis.world.types.text(frame.method.name).to_owned();
            let name = match function.starts_with('#') {
                true => Written::frame(&self.analysis.world, &frame.instance).noun().to_owned(),
                false => function.clone(),
            };
            Arc::new(Inlined {
                function,
                name,
                file: frame.method.file.clone(),
                line: frame.line(at),
            })
        })
    }
}

/// Turns instructions into expressions.
struct Speller<'a> {
    analysis: &'a Analysis,
    function: &'a Function,
    quoter: Quoter<'a>,
    positions: Vec<u32>,
}

impl Speller<'_> {
    fn expr(&self, block: usize, instruction: &Instruction) -> Expr {
        let types = &self.analysis.world.types;
        let values = self.function.values[instruction.operands].iter().map(|&it| self.value(it));
        let operands = values.clone().map(|operand| self.quoter.operand(operand, 0));
        let expr = |head, first: Option<Operand>, last: Option<Operand>| {
            Expr::new(head, first.into_iter().chain(operands.clone()).chain(last).collect())
        };
        let to = |block: u32| Target::Block(block as usize + 1);
        let jump = |block: u32| Some(Operand::Jump(to(block)));
        // The next block is named, unless control simply falls into it.
        let onward = |next: u32| (next as usize != block + 1).then(|| Operand::Next(to(next)));
        match instruction.kind {
            Kind::Call => expr(Head::Call, None, None),
            Kind::Invoke(_) => expr(Head::Invoke, None, None),
            Kind::Primitive(primitive) => {
                expr(Head::Call, Some(Operand::Constant(primitive.name().to_owned())), None)
            }
            Kind::New => expr(Head::New, None, None),
            Kind::Lowered(lowered) => {
                let mut lowered = self.function[lowered].clone();
                lowered.operands_mut().iter_mut().zip(values).for_each(|(old, new)| *old = new);
                self.quoter.op(&lowered, 0)
            }
            Kind::BoundsCheck(checks) => expr(Head::Read, Some(Operand::BoundsCheck(checks)), None),
            Kind::ThrowUndefIfNot(name) => {
                expr(Head::ThrowUndefIfNot, Some(Operand::Symbol(escaped(types.text(name)))), None)
            }
            Kind::Pi => {
                let ty = escaped(&types.show(instruction.result.ty()));
                expr(Head::Pi, None, Some(Operand::Type(ty)))
            }
            Kind::Phi(edges) => {
                Expr::phi(self.function.edges[edges].iter().map(|&from| to(from)), operands)
            }
            Kind::Upsilon => {
                expr(Head::Upsilon, (values.len() == 0).then_some(Operand::Undefined), None)
            }
            Kind::PhiC => expr(Head::PhiC, None, None),
            Kind::Undefined => expr(Head::Read, Some(Operand::Undefined), None),
            Kind::Load(_) | Kind::Store(_) => {
                unreachable!("variables are promoted before they are listed")
            }
            Kind::Goto(next) => expr(Head::Goto, jump(next), None),
            Kind::Branch([yes, no]) => expr(Head::GotoIfNot, jump(no), onward(yes)),
            Kind::Enter([body, handler]) => {
                expr(Head::Enter, jump(handler).filter(|_| handler != body), onward(body))
            }
            Kind::Leave(next) => expr(Head::Leave, None, onward(next)),
            Kind::Return => expr(Head::Return, None, None),
            Kind::Unreachable => expr(Head::Unreachable, None, None),
        }
    }

    fn value(&self, value: Value) -> ir::Operand {
        match value {
            Value::Result(id) => ir::Operand::Ssa(self.positions[id.index()]),
            Value::Argument(index) => ir::Operand::Slot(Slot(index)),
            Value::Constant(val) => ir::Operand::Literal(val),
            Value::Named(named) => {
                let Binding { module, name, .. } = self.analysis.world.binding(named);
                ir::Operand::Global(module, name)
            }
        }
    }

    /// The bare name of the function, builtin or intrinsic that an instruction calls.
    fn callee(&self, instruction: &Instruction) -> Option<String> {
        let (types, function) = (&self.analysis.world.types, self.function);
        match instruction.kind {
            Kind::Primitive(primitive) => Some(primitive.name().to_owned()),
            Kind::Call | Kind::Invoke(_) => {
                let called = function.values[instruction.operands][0];
                function_name(types, function.elem(self.analysis, called).ty())
            }
            Kind::Lowered(op) if let Op::Foreign(foreign) = &function[op] => {
                Some(escaped(types.text(foreign.name?)))
            }
            _ => None,
        }
    }
}
