//! A method is inferred for an abstract argument.

use super::prelude::*;
use crate::ir::{Operand, Slot, escaped};

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "abstract-argument";

pub struct AbstractArgument(Slot);

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Argument(context, slot) = candidate else { return None };
    Some(Trace::new(AbstractArgument(slot), context.at(0), context.is_own()))
}

impl Root for AbstractArgument {
    fn describe(&self, point: Point) -> Rc<Cause> {
        describe(point, self.0).into()
    }

    /// `@nospecialize` is the author's choice.
    fn is_curable(&self, _: Point, trace: &Trace) -> Option<bool> {
        let context = trace.point.context;
        (context.caller().is_some() && context.frame().method.is_nospecialize(self.0.index()))
            .then_some(false)
    }
}

fn describe(Point { context, .. }: Point, slot: Slot) -> Cause {
    let name = context.quoter().slot(slot);
    let name = context.variable_name(slot).unwrap_or(&name);
    let ty = context.types().show(context.frame().arguments[slot.index()].ty());
    let advice = match context.caller() {
        None => "Name concrete types in the call: Julia compiles a method for those it gets.",
        Some(_) if !context.frame().method.is_nospecialize(slot.index()) => {
            "What passes it is not seen into. At run time Julia compiles the method for the types \
             that it gets, so this may cost nothing."
        }
        Some(_) => {
            "The method is not inferred for the types that it gets. If it is yours, remove its \
             `@nospecialize`."
        }
    };
    Cause::new(NAME, name, context.place(0))
        .saying(format!("the argument {name} is only known to be {ty}"), advice)
}

fn printed_root(end: TrailEnd) -> Option<Cause> {
    let (slot, code) = (end.argument?, end.row.code);
    let (name, ty) = (code.variable_name(slot), code.listing.type_of(Operand::Slot(slot))?);
    let message = format!("{name} is {} when the listing starts", escaped(&ty.text));
    Some(
        end.cause(NAME, &name)
            .saying(message, "Print the listing for the concrete types that the caller passes."),
    )
}
