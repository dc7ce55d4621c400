//! A global variable has no concrete type.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::diagnostics::advice::{assertion_of, assigned_text, is_julias};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::lowered::Lowered;
use crate::diagnostics::point::PointId;
use crate::diagnostics::source::SourceLoc;
use crate::diagnostics::stored::{self, Value};
use crate::ir::{Builtin, Op, Operand, escaped};
use crate::read::paste::Form;
use crate::types::{Memo, Module, Sym, Ty, Value as Constant};
use crate::world::Global;

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "untyped-global";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct UntypedGlobal(Module, Sym);

#[derive(Default)]
struct Cache {
    /// A cause lists every assignment, so it is worded once for all the reads.
    causes: Memo<UntypedGlobal, Rc<Cause>>,
    /// The statements of the user's frames that assign each global.
    stores: OnceCell<FxHashMap<UntypedGlobal, Vec<PointId>>>,
}

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Global(point, module, name) = candidate else { return None };
    let (world, is_own) = (&point.analysis().world, point.context.owns_module(module));
    let found = world.global(module, name)?;
    // Base's variables, `stdout` for one, are read through the module that uses them.
    let is_bases = is_own && world.global(Module::BASE, name) == Some(found);
    let module = if is_bases { Module::BASE } else { module };
    Some(Trace::new(UntypedGlobal(module, name), point, is_own && !is_bases))
}

impl Root for UntypedGlobal {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let (read, calls, types) = (point.nearest_own(), point.context.calls, point.types());
        let (world, name) = (&point.analysis().world, types.text(self.1));
        let message = match self.declared(read) {
            Some(ty) => format!("the global {name} is declared {}", types.show(ty)),
            None => format!("the global {name} has no type, so it may hold anything"),
        };
        let cause = |place, advice| {
            Cause::new(NAME, name, place)
                .saying(&message, advice)
                .identified_by(types.text(self.0.0))
        };
        let owns = |module| read.context.owns_module(module);
        let holding = owns(self.0).then(|| world.facts.holding(types, self.0, self.1)).flatten();
        if is_julias(types, self.0) && matches!(name, "stdout" | "stderr" | "stdin") {
            let advice = "Leave it: its type changes when it is redirected, and it costs one \
                          dynamic call. To use it in a hot loop, pass it to a function that holds \
                          the loop.";
            return cause(read.place(), advice.to_owned()).into();
        }
        if !owns(holding.map_or(self.0, |it| it.owner)) {
            let advice = if point == read { assertion_of(name) } else { assertion(read) };
            return cause(read.place(), advice).into();
        }
        let describe = || {
            let lines = calls.sources.declarations(self.0, self.1, None);
            let advice = self.advice(read, holding.map(|it| it.ty), &lines);
            let others = lines.iter().skip(1).map(|place| ("assigned".to_owned(), place.clone()));
            let first = lines.first().cloned().unwrap_or_else(|| read.place());
            Rc::new(cause(first, advice).with_related(others))
        };
        calls.cache::<Cache>().causes.get(*self, describe)
    }

    /// No assertion helps with one of Base's globals, such as `stdout`.
    fn is_curable(&self, symptom: Point, trace: &Trace) -> Option<bool> {
        (trace.rank == Rank::Foreign && is_julias(symptom.types(), self.0)).then_some(false)
    }

    fn holds_for_any_argument(&self, _: Point) -> bool {
        true
    }

    fn is_accidental(&self) -> bool {
        true
    }
}

impl UntypedGlobal {
    fn declared(self, read: Point) -> Option<Ty> {
        match read.analysis().world.global(self.0, self.1)? {
            Global::Variable { declared, .. } if declared != Ty::ANY => Some(declared),
            _ => None,
        }
    }

    /// `held` is the type of its value, and `lines` assign it.
    fn advice(self, read: Point, held: Option<Ty>, lines: &[SourceLoc]) -> String {
        let (name, stores) = (read.types().text(self.1), self.stores(read));
        let first = lines.first().and_then(|line| assigned_text(line, name));
        let is_alone =
            |line: &SourceLoc| line.source.as_ref().is_some_and(|it| !it.contains("global "));
        if first.is_some() && stores.is_empty() && matches!(lines, [only] if is_alone(only)) {
            return "Write `const` before this assignment, or pass it as an argument.".to_owned();
        }
        let ty = held.and_then(|held| self.declared_type(read, held, &stores));
        let written =
            ty.filter(|&ty| ty != Ty::NOTHING).and_then(|it| written_type(read.context, it));
        let is_function = held.is_some_and(|ty| read.types().subtype(ty, Ty::FUNCTION));
        if is_function && held != Some(Ty::BOTTOM) {
            return "Pass it as an argument, since each function has a type of its own.".to_owned();
        }
        let is_seen = |line: &SourceLoc| {
            stores
                .iter()
                .map(|it| it.place())
                .any(|it| (&it.file, it.line) == (&line.file, line.line))
        };
        let are_seen = !lines.is_empty() && lines.iter().skip(first.iter().len()).all(is_seen);
        let (ty, condition) = match (written, held) {
            (Some(ty), _) if are_seen => (ty, String::new()),
            (Some(ty), _) => {
                let condition = format!(
                    " If it is ever assigned another type than {ty}, declare one that holds both."
                );
                (ty, condition)
            }
            (None, held) => {
                let ty = if held == Some(Ty::NOTHING) { "Union{Nothing, T}" } else { "T" };
                (
                    ty.to_owned(),
                    " T is the concrete type of the values that it is given.".to_owned(),
                )
            }
        };
        let change = match (self.declared(read), first) {
            (Some(_), _) => format!("Change its declaration to `{name}::{ty}`"),
            (None, Some(value)) => format!("Declare its type here, as `{name}::{ty} = {value}`"),
            (None, None) => {
                format!("Write `global {name}::{ty}` at the top level, before any use of it")
            }
        };
        format!("{change}, or pass it as an argument.{condition}")
    }

    fn stores<'a>(self, read: Point<'a>) -> Vec<Point<'a>> {
        let (calls, types) = (read.context.calls, read.types());
        let assigned = |point: Point| {
            let &[_, module, name, _, ..] = point.operands() else { return None };
            let Constant::Module(module) = *types.value(module.constant()?) else { return None };
            Some(UntypedGlobal(module, types.as_symbol(name.constant()?)?))
        };
        let all = calls.cache::<Cache>().stores.get_or_init(|| {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (point, inferred) in calls.users_contexts().flat_map(Context::reached) {
                if let Some(global) = assigned(point)
                    && (builtin(inferred) == Some(Builtin::SetGlobal)
                        || point.function_name() == "setproperty!")
                {
                    all.entry(global).or_default().push(point.id());
                }
            }
            all
        });
        all.get(&self).into_iter().flatten().map(|&id| calls.point(id)).collect()
    }

    fn declared_type(self, read: Point, held: Ty, stores: &[Point]) -> Option<Ty> {
        let calls = read.context.calls;
        let value = |store: &Point| {
            let instance = &store.context.frame().instance;
            let code = Lowered::of(calls, instance.method, instance.signature)?;
            Some(Value { code, at: store.at, index: 3 })
        };
        let later = stores.iter().map(value).collect::<Option<Vec<_>>>()?;
        let is_read = |_: &Lowered, operand| operand == Operand::Global(self.0, self.1);
        stored::declared_type(calls, held, &later, &is_read)
    }
}

/// In optimized code, a global that is an operand of a call is a constant.
fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    let values = match &row.statement().op {
        op @ Op::Read(_) => op.operands(),
        _ if row.code.listing.form == Form::Optimized => return None,
        op => op.operands().get(1..)?,
    };
    let name = values.iter().find_map(|operand| match *operand {
        Operand::Global(_, name) => Some(escaped(row.code.world.types.text(name))),
        _ => None,
    })?;
    Some(end.cause(NAME, &name).identified_by(row.code.name).saying(
        format!("the global {name} gives {}", row.type_text()),
        format!(
            "If nothing assigns it again, write `const` before its assignment. Otherwise declare \
             it as `{name}::T = …`, where T is the concrete type of its values."
        ),
    ))
}
