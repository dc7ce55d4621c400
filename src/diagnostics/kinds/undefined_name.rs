//! A global is read, and nothing gives it a value.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::failure::nearest;
use crate::infer::{FrameId, Inferred};
use crate::ir::{Op, Operand};
use crate::types::{Memo, Module, Sym};
use crate::world::Global;

pub const KIND: Kind = Kind { symptom, root, ..Kind::NONE };
const NAME: &str = "undefined-name";

#[derive(Clone, Copy)]
struct UndefinedName(Sym);

/// For each frame, the first statement that asks whether a name is defined.
#[derive(Default)]
struct Tests(Memo<FrameId, Rc<FxHashMap<Sym, usize>>>);

fn symptom(_: &Tracer, point: Point, _: Inferred) -> Option<Box<dyn Symptom>> {
    let direct = point.statement().op.operands().iter().find_map(|&operand| match operand {
        Operand::Global(module, name) if is_undefined(point, module, name) => Some(name),
        _ => None,
    });
    let qualified = point.global_read().filter(|&(module, name)| is_undefined(point, module, name));
    let name = direct.or(qualified.map(|(_, name)| name))?;
    (!is_tested(point.nearest_own(), name)).then(|| Box::new(UndefinedName(name)) as _)
}

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Global(point, module, name) = candidate else { return None };
    is_undefined(point, module, name)
        .then(|| Trace::new(UndefinedName(name), point, point.context.owns_module(module)))
}

fn is_undefined(point: Point, module: Module, name: Sym) -> bool {
    point.analysis().world.global(module, name) == Some(Global::Undefined)
}

/// The variables of a method, and the globals in it that are defined.
fn names_in(context: Context) -> Vec<Sym> {
    let (body, start) = (&context.frame().code.body, context.at(0));
    let operands = body.statements.iter().flat_map(|it| it.op.operands());
    let globals = operands.filter_map(|&operand| match operand {
        Operand::Global(module, name) if context.owns_module(module) => {
            (!is_undefined(start, module, name)).then_some(name)
        }
        _ => None,
    });
    let names = body.slots.iter().map(|it| it.name).chain(globals);
    names.filter(|&it| !context.types().text(it).contains('#')).collect()
}

/// Whether the code up to a statement asks if the name is defined.
fn is_tested(Point { context, at }: Point, name: Sym) -> bool {
    let tests = context.calls.cache::<Tests>().0.get(context.frame_id(), || {
        let last_first = (0..context.frame().statements.len()).rev();
        let names = |at| names_tested(context.at(at)).into_iter().map(move |name| (name, at));
        Rc::new(last_first.flat_map(names).collect())
    });
    tests.get(&name).is_some_and(|&first| first <= at)
}

fn names_tested(point: Point) -> Vec<Sym> {
    match point.statement().op {
        Op::IsDefined(Operand::Global(_, name)) => vec![name],
        Op::Call(_) if matches!(&*point.function_name(), "isdefined" | "isdefinedglobal") => point
            .operands()
            .iter()
            .filter_map(|it| point.types().as_symbol(it.constant()?))
            .collect(),
        _ => Vec::new(),
    }
}

impl Symptom for UndefinedName {
    fn kind(&self) -> SymptomKind {
        SymptomKind { severity: Severity::Error, name: NAME }
    }

    fn message(&self, point: Point) -> String {
        format!("{} is not defined", point.types().text(self.0))
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |_| Some(Trace::new(*self, point, point.is_own())))
    }

    /// `Module.name` reads the global one call down, in `getproperty`.
    fn is_reported(&self, point: Point, _: Scope) -> bool {
        point.is_own()
            || (point.context.caller().is_some_and(|(call, _)| call.is_own())
                && point.inferred().is_some_and(|inferred| inferred.call.is_some()))
    }

    /// That the read happens inside `getproperty` is not worth saying.
    fn adjust(&self, _: Point, _: &Cause, _: &mut Occurrence) {}
}

impl Root for UndefinedName {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let (own, name) = (point.nearest_own(), point.types().text(self.0));
        Cause::new(NAME, name, own.place())
            .saying(
                format!("nothing gives {name} a value"),
                match nearest(point.types(), self.0, &names_in(own.context)) {
                    Some(question) => format!("{question} If not, define or import it first."),
                    None => "Check the spelling, or define or import it before it is used.".into(),
                },
            )
            .identified_by(point.types().text(own.context.frame().method.module.0))
            .into()
    }

    fn holds_for_any_argument(&self, _: Point) -> bool {
        true
    }

    /// The read is reported, so what follows from it need not be.
    fn is_curable(&self, _: Point, _: &Trace) -> Option<bool> {
        Some(false)
    }
}
