//! A global variable has no concrete type.

use super::prelude::*;
use crate::diagnostics::source::SourceLoc;
use crate::ir::{Op, Operand, escaped};
use crate::read::paste::Form;
use crate::types::{Memo, Module, Sym, Ty};
use crate::world::Global;

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "untyped-global";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct UntypedGlobal(Module, Sym);

/// A cause lists every assignment, so it is worded once for all the reads: once for those that own
/// the global, and once for the others.
#[derive(Default)]
struct Causes(Memo<(UntypedGlobal, bool), Rc<Cause>>);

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
        let (read, calls) = (point.nearest_own(), point.context.calls);
        let is_own = read.context.owns_module(self.0);
        match &*calls.sources.declarations(self.0, self.1, None) {
            [] => self.cause(read, is_own, read.place(), &[]),
            [first, others @ ..] => (calls.cache::<Causes>().0)
                .get((*self, is_own), || self.cause(read, is_own, first.clone(), others)),
        }
    }

    /// No assertion helps with a library's global, such as `stdout`.
    fn is_curable(&self, _: Point, trace: &Trace) -> Option<bool> {
        (trace.rank == Rank::Foreign).then_some(false)
    }

    fn is_accidental(&self) -> bool {
        true
    }
}

impl UntypedGlobal {
    fn cause(self, read: Point, is_own: bool, first: SourceLoc, others: &[SourceLoc]) -> Rc<Cause> {
        let (types, name) = (read.types(), read.types().text(self.1));
        let message = match read.analysis().world.global(self.0, self.1) {
            Some(Global::Variable { declared, .. }) if declared != Ty::ANY => {
                format!("the global {name} is declared {}", types.show(declared))
            }
            _ => format!("the global {name} has no type, so it may hold anything"),
        };
        let advice = match (is_own, others) {
            (false, _) => "Pass it as an argument to a function that does the work.".to_owned(),
            (_, []) => {
                "Make it `const`, give it a concrete type, or pass it as an argument.".into()
            }
            _ => format!(
                "Give it a concrete type, as in `{name}::T = …`, or pass it as an argument."
            ),
        };
        Cause::new(NAME, name, first)
            .saying(message, advice)
            .with_related(others.iter().map(|place| ("assigned".to_owned(), place.clone())))
            .identified_by(types.text(self.0.0))
            .into()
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
        "Make it const, give it a type, or pass it as an argument.",
    ))
}
