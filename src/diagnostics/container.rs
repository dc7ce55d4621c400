//! Names the container whose element a library reads, and follows it back to where it was made.

use super::contexts::{Context, type_name};
use super::field::Field;
use super::generic;
use super::point::Point;
use super::reaching::reaching;
use crate::infer::Passing;
use crate::ir::{Operand, Slot};
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Module, Sym, Ty, TypeName, Types};

/// How deep inside other types a container is looked for.
const NESTING: usize = 4;
/// How many statements back a container is followed.
const DISTANCE: usize = 64;

/// The outermost argument of the library frames round `read` that has `element`, or any unstable
/// type, for a parameter: the `Dict`, and not the `Memory` inside it.
pub fn holder(read: Point, element: Option<Ty>) -> Option<Ty> {
    let types = read.types();
    let is_library = |point: &Point| !point.is_own() || point.context.depth() == 0;
    let contexts = read.outwards().take_while(is_library).map(|point| point.context);
    let mut found = None;
    for frame in contexts.filter(|it| !it.owns_module(it.frame().method.module)).map(Context::frame)
    {
        // An iterator such as `values(d)` reads the storage without passing `d` anywhere.
        let is_storage = found.is_none_or(|ty| {
            matches!(
                type_name(types, ty),
                Some(TypeName::ARRAY | TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF)
            )
        });
        let arguments = frame.arguments.iter().map(|argument| argument.ty());
        let wrapped = arguments.clone().filter(|&ty| is_storage && types.is_concrete(ty));
        let wrapped = wrapped.filter_map(|ty| types.as_data(ty)).flat_map(|data| data.1);
        let mut candidates = arguments.chain(wrapped.copied());
        found = candidates.find(|&ty| is_container_of(types, ty, element)).or(found);
    }
    found
}

fn is_container_of(types: &Types, ty: Ty, element: Option<Ty>) -> bool {
    let is_element = |&param: &Ty| match element {
        Some(element) => param == element,
        None => Stability::of_type(types, param) == Stability::Unstable,
    };
    let params = types.as_data(ty).filter(|_| types.is_concrete(ty));
    params.is_some_and(|(_, params)| params.iter().any(is_element))
}

/// The user's call, and the operand of it, that hands a container to the library.
pub fn passed(read: Point<'_>, container: Ty) -> Option<(Point<'_>, usize)> {
    let call = read.nearest_own();
    let holds = |elem: &Elem| contains(call.context, elem.ty(), |ty| ty == container);
    Some((call, call.operands().iter().position(holds)?))
}

/// Whether a value can carry an abstract type of the user's choosing into a library. A closure's
/// box does not count, since only the closure reads it.
pub fn holds_unstable(context: Context, ty: Ty) -> bool {
    contains(context, ty, |ty| {
        ty != Ty::BOX && Stability::of_type(context.types(), ty).is_warned_of()
    })
}

/// Looks through parameters, and through the fields of the user's own types.
pub fn contains(context: Context, ty: Ty, is_wanted: impl Fn(Ty) -> bool) -> bool {
    let types = context.types();
    let mut level = vec![ty];
    for _ in 0..NESTING {
        let members = || level.iter().flat_map(|ty| types.members(ty)).copied();
        if level.iter().copied().chain(members()).any(&is_wanted) {
            return true;
        }
        let mut next = Vec::new();
        for ty in members() {
            let params = types.as_data(ty).map_or(&[][..], |data| data.1);
            let is_open = types.is_concrete(ty) && context.owns_type(ty);
            for &part in params.iter().chain(if is_open { types.field_types(ty) } else { &[] }) {
                if !next.contains(&part) {
                    next.push(part);
                }
            }
        }
        level = next;
    }
    false
}

/// Where a container gets its type.
pub enum Origin<'a> {
    Statement(Point<'a>),
    Argument(Context<'a>, Slot),
    Field(Field),
    Global(Module, Sym),
}

/// Follows the container that is read at `read` back to where it is made. A `Pair` that came out of a
/// dictionary is replaced by the dictionary.
pub fn origin(read: Point<'_>, mut container: Ty) -> (Ty, Origin<'_>) {
    let (types, element) = (read.types(), Some(read.result().ty()));
    let Some((mut point, mut index)) = passed(read, container) else {
        return (container, Origin::Statement(read.nearest_own()));
    };
    for _ in 0..DISTANCE {
        point = match point.statement().op.operands()[index] {
            Operand::Ssa(at) => point.context.at(at as usize),
            Operand::Global(module, name) => return (container, Origin::Global(module, name)),
            Operand::Slot(slot) => {
                let reaching = reaching(point, slot);
                match (reaching.is_argument, point.context.caller(), reaching.assignments.first()) {
                    (true, Some(_), _) if is_accepted(point.context, slot, container) => {
                        return (container, Origin::Argument(point.context, slot));
                    }
                    (true, Some((call, Passing::InOrder)), _)
                        if slot.index() < call.operands().len() =>
                    {
                        (point, index) = (call, slot.index());
                        continue;
                    }
                    (true, None, _) => return (container, Origin::Argument(point.context, slot)),
                    (true, Some((call, _)), _) => call,
                    (false, _, Some(&first)) => first,
                    (false, _, None) => break,
                }
            }
            _ => break,
        };
        if let Some((module, name)) = qualified_global(point) {
            return (container, Origin::Global(module, name));
        }
        if let Some(field) = Field::read_at(point)
            && point.context.owns_type(field.owner)
            && field.declared_type(types).is_some_and(|ty| !types.is_var(ty))
            && Stability::of_type(types, field.ty(types)) != Stability::Unstable
        {
            return (container, Origin::Field(field));
        }
        let mut tys = point.operands().iter().map(|operand| operand.ty());
        if type_name(types, container) == Some(TypeName::PAIR) {
            let source = tys.clone().find(|&ty| is_container_of(types, ty, element));
            container = source.or_else(|| holder(point, element)).unwrap_or(container);
        }
        let carries = |ty: Ty| {
            types.type_parameter(ty).is_none() && contains(point.context, ty, |ty| ty == container)
        };
        let exit = point.callees().find(|it| it.is_own()).and_then(|maker| maker.returns().pop());
        match (exit, tys.position(carries)) {
            (Some(exit), _) => (point, index) = (exit, 0),
            (None, Some(carrier)) => index = carrier,
            (None, None) => break,
        }
    }
    (container, Origin::Statement(point.nearest_own()))
}

/// Whether a package's method names the container as one of several types that it takes.
fn is_accepted(context: Context, slot: Slot, container: Ty) -> bool {
    generic::is_in_package(context.at(0))
        && context.is_own()
        && matches!(context.types().members(&context.declared_argument(slot)),
            members @ [_, _, ..] if members.contains(&container))
}

/// The global that `Module.name` reads.
fn qualified_global(point: Point) -> Option<(Module, Sym)> {
    let mut inside = point.callees().flat_map(Context::reached).map(|(point, _)| point);
    let is_module = point.operands().get(1).is_some_and(|it| it.ty() == Ty::MODULE);
    point.global_read().or_else(|| is_module.then(|| inside.find_map(Point::global_read))?)
}
