//! A statement in a context, and what inference found out about it.

use std::sync::Arc;

use super::contexts::{Context, ContextId};
use super::finding::{Occurrence, SymptomKind};
use super::program;
use super::source::SourceLoc;
use crate::infer::{Analysis, Call, Inferred, Target};
use crate::ir::{Builtin, Op, Operand, Primitive, Statement, function_name};
use crate::lattice::Elem;
use crate::listing::{Descent, Position, Stability};
use crate::types::{Memo, Module, Sym, Ty, Types, Value};
use crate::world::frames::{self, Written};
use crate::world::{Match, names};

/// The text of each signature, since many paths share it.
#[derive(Default)]
struct CallTexts(Memo<Ty, Arc<str>>);

#[derive(Clone, Copy, PartialEq)]
pub struct Point<'a> {
    pub context: Context<'a>,
    pub at: usize,
}

/// A point that can be stored. `CallTree::point` gives it back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PointId {
    pub context: ContextId,
    pub at: usize,
}

pub fn builtin(inferred: Inferred) -> Option<Builtin> {
    match inferred.call {
        Some(&Call::Primitive(Primitive::Builtin(builtin))) => Some(builtin),
        _ => None,
    }
}

impl<'a> Point<'a> {
    pub fn id(self) -> PointId {
        PointId { context: self.context.id(), at: self.at }
    }

    pub fn analysis(self) -> &'a Analysis {
        &self.context.calls.tree.analysis
    }

    pub fn types(self) -> &'a Types {
        self.context.types()
    }

    pub fn statement(self) -> &'a Statement {
        &self.context.frame().code.body.statements[self.at]
    }

    /// `None` if the statement is never reached.
    pub fn inferred(self) -> Option<Inferred<'a>> {
        self.context.frame().statements.get(self.at)
    }

    pub fn operands(self) -> &'a [Elem] {
        self.inferred().map_or(&[], |inferred| inferred.operands)
    }

    pub fn result(self) -> Elem {
        self.inferred().map_or(Elem::BOTTOM, |inferred| inferred.result)
    }

    /// The stability of one of the statement's values, which is `Concrete` at best.
    pub fn stability(self, elem: Elem) -> Stability {
        Stability::of(self.types(), elem).max(Stability::Concrete)
    }

    pub fn is_stable(self, elem: Elem) -> bool {
        !self.stability(elem).is_warned_of()
    }

    pub fn is_own(self) -> bool {
        self.context.is_own()
    }

    /// The statement, then the calls that led to it, innermost first.
    pub fn outwards(self) -> impl Iterator<Item = Point<'a>> {
        std::iter::successors(Some(self), |point| Some(point.context.caller()?.0))
    }

    pub fn nearest_own(self) -> Point<'a> {
        self.outwards().find(|point| point.is_own()).unwrap_or(self)
    }

    pub fn place(self) -> SourceLoc {
        self.context.place(self.statement().line)
    }

    pub fn position(self) -> Position {
        let descents = |Point { context, .. }| {
            let call = context.entry().map(|it| Descent::Call(it.call.at, it.method, it.signature));
            context.is_compiled().then_some(Descent::Compiled).into_iter().chain(call)
        };
        let mut calls: Vec<_> = self.outwards().flat_map(descents).collect();
        calls.reverse();
        Position { calls, at: self.at }
    }

    /// A symptom of this statement, which is the user's own.
    pub fn occurrence(self, kind: SymptomKind, message: String) -> Occurrence {
        let occurrence = Occurrence::new(kind, message, self.place(), self.position());
        let is_called_in_loop = self.context.loop_depth() > 0;
        Occurrence {
            loop_depth: Some(self.loop_depth()),
            is_called_in_loop,
            path: self.path(),
            ..occurrence
        }
    }

    /// The calls from the root to its frame.
    pub fn path(self) -> Vec<Arc<str>> {
        let cache = self.context.calls.cache::<CallTexts>();
        let call = |point: Point| {
            let instance = &point.context.frame().instance;
            cache
                .0
                .get(instance.signature, || frames::call(&self.analysis().world, instance).into())
        };
        let mut path: Vec<_> = self.outwards().map(call).collect();
        path.reverse();
        path
    }

    /// The contexts of the callees that inference looked inside.
    pub fn callees(self) -> impl Iterator<Item = Context<'a>> {
        let callees = self.inferred().map(Inferred::callees).unwrap_or_default();
        callees.into_iter().filter_map(move |callee| self.context.enter(self.at, callee))
    }

    /// Those, and the further methods that run from here.
    pub fn successors(self) -> impl Iterator<Item = Context<'a>> {
        self.callees().chain(program::further(self, false).contexts.into_iter().map(|it| it.0))
    }

    /// The user's methods behind a dynamic call, and those of the functions that it hands on.
    pub fn unseen_methods(self) -> Vec<Match> {
        program::unseen_methods(self)
    }

    /// The context of one of those, or of any other method that may run from here.
    pub fn enter_unseen(self, instance: &Match) -> Option<Context<'a>> {
        program::enter_unseen(self, instance)
    }

    /// Whether the compiler can call compiled code for the method directly, or inline it.
    pub fn resolves(self, target: &Target) -> bool {
        let tree = self.context.calls.tree;
        tree.optimizations.is_resolved(&tree.analysis, self.context.frame_id(), self.at, target)
    }

    /// Whether the compiler puts the method's code, or its result, in the place of the call.
    pub fn inlines(self, target: &Target) -> bool {
        let tree = self.context.calls.tree;
        tree.optimizations.is_inlined(&tree.analysis, self.context.frame_id(), self.at, target)
    }

    /// How many loops it lies in, along the calls that lead to it.
    pub fn loop_depth(self) -> usize {
        self.context.nesting_at(self.at).depth
    }

    /// An operand as the source has it, without the copies that lowering puts in between.
    pub fn written(self, index: usize) -> Option<Operand> {
        let mut operand = *self.statement().op.operands().get(index)?;
        while let Operand::Ssa(at) = operand
            && let Op::Read(source) = self.context.at(at as usize).statement().op
        {
            operand = source;
        }
        Some(operand)
    }

    /// The statement that computes an operand, if no variable stands in between.
    pub fn producer(self, index: usize) -> Option<Point<'a>> {
        match self.written(index)? {
            Operand::Ssa(at) => Some(self.context.at(at as usize)),
            _ => None,
        }
    }

    /// The type of the function that is called, also through a splat or with keywords.
    pub fn function(self) -> Option<Ty> {
        let operands = self.operands();
        let first = operands.first()?.ty();
        let is_relay = function_name(self.types(), first)
            .is_some_and(|name| name == "kwcall" || name == "_apply_iterate");
        Some(operands.get(2).filter(|_| is_relay).map_or(first, |function| function.ty()))
    }

    pub fn function_name(self) -> String {
        let (types, function) = (self.types(), self.function().unwrap_or(Ty::ANY));
        let is_direct = self.operands().first().is_some_and(|first| first.ty() == function);
        let written = match self.written(0) {
            Some(Operand::Global(_, name)) if is_direct => Some(types.text(name).to_owned()),
            _ => function_name(types, function),
        };
        written.unwrap_or_else(|| types.plainly(|| names::callable(types, function)))
    }

    /// The same for a reader, to whom a closure's number means nothing.
    pub fn callee_name(self) -> String {
        match self.function_name() {
            name if !name.starts_with('#') => name,
            _ => {
                let signature = self.types().tuple(&[self.function().unwrap_or(Ty::ANY)]);
                Written::new(&self.analysis().world, signature, None).function
            }
        }
    }

    /// The name of the function that it calls, unless that is the user's own.
    pub fn library_function(self) -> Option<String> {
        let is_call = matches!(self.statement().op, Op::Call(_));
        self.function().filter(|&ty| is_call && !self.context.owns_type(ty))?;
        Some(self.function_name())
    }

    /// The types of a call's operands. For a splat, those of the function and the items.
    pub fn signature(self) -> Ty {
        let (types, operands) = (self.types(), self.operands().iter().map(|it| it.ty()));
        let Some(Call::Splat(splats)) = self.inferred().and_then(|it| it.call) else {
            return types.tuple(&operands.collect::<Vec<_>>());
        };
        let mut params: Vec<_> = operands.skip(2).take(1).collect();
        let mut spreads = splats.iter().take(1).flat_map(|splat| &splat.spreads);
        while let Some(spread) = spreads.next() {
            params.extend(spread.items.iter().map(|item| item.ty()));
            if let Some(rest) = spread.rest {
                let item = if spreads.next().is_some() { Ty::ANY } else { rest };
                params.push(types.vararg(item, None));
                break;
            }
        }
        types.tuple(&params)
    }

    /// `f(::Int64)`.
    pub fn call_text(self) -> String {
        let world = &self.analysis().world;
        Written::new(world, self.signature(), None).with_types(world)
    }

    /// The global that a `getglobal` or a `getfield` of a module reads.
    pub fn global_read(self) -> Option<(Module, Sym)> {
        let (inferred, types) = (self.inferred()?, self.types());
        let (Builtin::GetGlobal | Builtin::GetField, &[_, module, name, ..]) =
            (builtin(inferred)?, inferred.operands)
        else {
            return None;
        };
        match *types.value(module.constant()?) {
            Value::Module(module) => Some((module, types.as_symbol(name.constant()?)?)),
            _ => None,
        }
    }

    /// The object and the key of a `getfield` that reads no global.
    pub fn field_access(self) -> Option<(Elem, Elem)> {
        let inferred = self.inferred().filter(|&it| builtin(it) == Some(Builtin::GetField))?;
        let &[_, object, key, ..] = inferred.operands else { return None };
        self.global_read().is_none().then_some((object, key))
    }
}
