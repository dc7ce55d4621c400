//! A type is built from a value that is known only at run time, as in `Val(n)`.

use super::abstract_field::AbstractField;
use super::prelude::*;
use crate::diagnostics::contexts::type_name;
use crate::ir::Builtin;
use crate::lattice::Elem;
use crate::types::Ty;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

/// The type that is given parameters.
struct ValueInType(Ty);

fn root<'a>(search: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let point = match candidate {
        Candidate::Splat { point, .. } => return Some(trace(point, Ty::TUPLE)),
        Candidate::Value(point) if builtin(point.inferred()?) == Some(Builtin::ApplyType) => point,
        _ => return None,
    };
    let is_stable = |&elem: &Elem| point.is_stable(elem);
    let (head, params) = point.operands()[1..].split_first().filter(|it| is_stable(it.0))?;
    let (types, head) = (point.types(), head.ty());
    let built = trace(point, types.type_parameter(head).unwrap_or(head));
    if params.iter().all(is_stable) {
        return Some(built);
    }
    // A type that is kept in a field is a value like any other.
    let found = search.operands(point, 1..point.operands().len())?;
    let is_field = found.root_as::<AbstractField>().is_some();
    Some(if is_field && types.is_kind(found.point.result().ty()) { built } else { found })
}

/// It is the user's doing if they wrote it, or called something small that did.
fn trace(point: Point<'_>, built: Ty) -> Trace<'_> {
    Trace::new(ValueInType(built), point, point.outwards().take(2).any(Point::is_own))
}

/// Whether all that is not constant in a type is a variable with known bounds, as in `Vector{<:Real}`.
fn is_written_with_bound(point: Point) -> bool {
    let is_fixed = |it: &Elem| it.constant().is_some() || it.ty() == Ty::TYPE_VAR;
    point.inferred().and_then(builtin) == Some(Builtin::ApplyType)
        && point.operands().iter().all(is_fixed)
        && point.types().type_parameter(point.result().ty()).is_some()
}

impl Root for ValueInType {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let name = point.types().show_name(self.0);
        let cause = Cause::new("value-in-type", &name, point.nearest_own().place());
        if is_written_with_bound(point) {
            let message =
                format!("the type {name} is written with `<:`, so Julia builds it anew each time");
            let advice =
                "Give the whole type a name with `const`, outside the function, and use that.";
            return cause.saying(message, advice).into();
        }
        cause
            .saying(
                format!("the type {name} is built from a value that is known only at run time"),
                "Make the value a constant or a type parameter. Or, outside any loop, hand the \
                 result to a function of your own that does the rest of the work, and put `::T` \
                 after that call, where T is the concrete type that it returns.",
            )
            .into()
    }

    /// Of whole modules, a constructor such as `Val(n)` is a root too. Its callers bring constants.
    fn is_curable(&self, _: Point, Trace { point, .. }: &Trace) -> Option<bool> {
        let (context, types) = (point.context, point.types());
        let constructed = types.type_parameter(context.frame().arguments[0].ty());
        let is_constructor =
            constructed.is_some_and(|it| type_name(types, it) == type_name(types, self.0));
        (context.calls.is_whole() && context.depth() == 0 && is_constructor).then_some(false)
    }

    fn is_accidental(&self) -> bool {
        true
    }

    fn lies_in_type(&self) -> bool {
        true
    }
}
