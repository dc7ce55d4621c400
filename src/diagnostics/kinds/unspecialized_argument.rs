//! Julia compiles a method for a wider type than the call gives it.
//!
//! To save code it does not specialize on a function or a type that is only passed on, nor on a
//! long list of varargs. A `where` parameter makes it.

use super::prelude::*;
use crate::diagnostics::barrier;
use crate::infer::Optimizer;
use crate::ir::Slot;
use crate::types::Ty;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

pub struct UnspecializedArgument(Slot);

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Argument(context, slot) = candidate else { return None };
    let is_own = context.owns_module(context.frame().method.module);
    context
        .exact_argument(slot)
        .map(|_| Trace::new(UnspecializedArgument(slot), context.at(0), is_own))
}

/// Whether the symptom is one dispatch that no caller would make, since callers inline the method.
pub fn is_only_at_top(symptom: Point, trace: &Trace) -> bool {
    let (context, tree) = (trace.point.context, trace.point.context.calls.tree);
    let is_inlined = |exact| tree.optimizations.is_inlineable(&tree.analysis, exact);
    trace.root_as::<UnspecializedArgument>().is_some()
        && context.caller().is_none()
        && context.guide().is_some_and(is_inlined)
        && !barrier::is_repeated(symptom)
}

impl Root for UnspecializedArgument {
    fn describe(&self, Point { context, .. }: Point) -> Rc<Cause> {
        let (frame, types, slot) = (context.frame(), context.types(), self.0);
        let (name, function) = (context.quoter().slot(slot), context.name());
        let name = context.variable_name(slot).unwrap_or(&name);
        let wide = frame.arguments[slot.index()].ty();
        let is_rest =
            frame.code.body.is_vararg && slot.index() + 1 == frame.code.body.argument_count;
        let declared = context.declared_argument(slot);
        let written =
            || declared_type(&context.calls.tree.analysis.world, frame.method.module, declared);
        let taken = types.where_vars(frame.method.signature);
        let is_free = |letter: &&str| taken.iter().all(|&var| types.show_name(var) != *letter);
        let fresh = |letters: [&'static str; 3]| letters.into_iter().find(is_free).unwrap_or("X");
        let (reason, declaration, parameter) = if is_rest {
            let count = fresh(["N", "M", "K"]);
            let declaration = format!("{name}::Vararg{{{}, {count}}}", written());
            ("Julia does not count a long list of varargs", declaration, count.to_owned())
        } else if types.subtype(wide, Ty::TYPE) {
            let parameter = fresh(["T", "S", "U"]);
            let parameter = if parameter == name { fresh(["S", "U", "V"]) } else { parameter };
            let declaration = format!("{name}::Type{{{parameter}}}");
            ("the method only passes this type on", declaration, parameter.to_owned())
        } else {
            let parameter = fresh(["F", "G", "H"]);
            let bound =
                if declared == Ty::ANY { String::new() } else { format!("<:{}", written()) };
            let declaration = format!("{name}::{parameter}");
            ("the method only passes this function on", declaration, format!("{parameter}{bound}"))
        };
        let message = format!("Julia compiles {function} for {name}::{}", types.show(wide));
        let cause = Cause::new("unspecialized-argument", name, context.place(0));
        Rc::new(if frame.method.is_nospecialize(slot.index()) {
            let advice = "Its author asked for that. Assert the types of the results that matter.";
            cause.saying(format!("{message}, since it is marked @nospecialize"), advice)
        } else if !context.owns_module(frame.method.module) {
            let advice =
                "The method is a library's. Call it outside your loops, or write the work out.";
            cause.saying(format!("{message}, since {reason}"), advice)
        } else {
            let advice = format!(
                "Declare it as `{declaration}`, and add `where {{{parameter}}}` after the arguments."
            );
            cause.saying(format!("{message}, since {reason}"), advice)
        })
    }

    fn is_curable(&self, _: Point, trace: &Trace) -> Option<bool> {
        Some(
            trace.rank == Rank::Own
                && !trace.point.context.frame().method.is_nospecialize(self.0.index()),
        )
    }

    fn is_accidental(&self) -> bool {
        true
    }
}
