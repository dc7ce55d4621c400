//! A container's elements are not of one concrete type.
//!
//! The read happens deep in a library, so the container is first named as the user sees it, and
//! then followed back to where it was made.

use super::prelude::*;
use crate::diagnostics::advice::{is_julias, name_from};
use crate::diagnostics::contexts::{Context, type_name};
use crate::diagnostics::field::{Field, field_index};
use crate::diagnostics::reaching::reaching;
use crate::infer::Passing;
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::lattice::Elem;
use crate::listing::Stability;
use crate::types::{Module, Shape, Sym, Ty, TypeName, Types};

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "abstract-element";

/// How deep inside other types a container is looked for.
const NESTING: usize = 4;
/// How many statements back a container is followed.
const DISTANCE: usize = 64;

/// The container's type.
struct AbstractElement(Ty);

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let (read, storage, element) = match candidate {
        Candidate::Value(read) => (read, storage_read(read)?, read.result().ty()),
        Candidate::Splat { point, collection, item }
            if Stability::of_type(point.types(), item) == Stability::Unstable =>
        {
            (point, collection, item)
        }
        // A container may keep its elements where inference cannot look, as an `IdDict` does.
        Candidate::DeadEnd(read) if matches!(read.statement().op, Op::Foreign(_)) => {
            (read, holder(read, None)?, read.result().ty())
        }
        _ => return None,
    };
    let container = holder(read, Some(element)).unwrap_or(storage);
    let is_macros = |(call, index): (Point, usize)| {
        let slots = &call.context.frame().code.body.slots;
        call.operands()[index].ty() == container
            && matches!(call.written(index), Some(Operand::Slot(slot))
                if call.types().text(slots[slot.index()].name).contains('#'))
    };
    let is_own = passed(read, container).map_or(read.is_own(), |it| !is_macros(it));
    Some(Trace::new(AbstractElement(container), read, is_own))
}

/// The type that a builtin reads an element of: an array's memory, a tuple, or a library's struct
/// whose field has the type of a parameter.
fn storage_read(read: Point) -> Option<Ty> {
    let types = read.types();
    let storage = match (builtin(read.inferred()?)?, read.operands()) {
        (Builtin::MemoryRefGet, &[_, storage, ..])
        | (Builtin::ArrayRef | Builtin::ConstArrayRef, &[_, _, storage, ..]) => storage,
        _ => read.field_access()?.0,
    };
    let owner = Some(storage).filter(|&it| read.is_stable(it))?.ty();
    let Some((_, key)) = read.field_access() else { return Some(owner) };
    let is_record =
        matches!(type_name(types, owner), Some(TypeName::TUPLE | TypeName::NAMED_TUPLE));
    let is_parameter = |index| Field { owner, index }.is_parameter(types);
    let is_wrapper = || {
        !read.context.owns_type(owner) && field_index(types, owner, key).is_some_and(is_parameter)
    };
    (is_record || is_wrapper()).then_some(owner)
}

impl Root for AbstractElement {
    fn describe(&self, read: Point) -> Rc<Cause> {
        let (types, (container, origin)) = (read.types(), origin(read, self.0));
        let (own, name) =
            (read.nearest_own(), name_from(&read.analysis().world, Module::MAIN, container));
        let (subject, place) = match origin {
            Origin::Statement(point) => (None, chooses_type(point).then(|| point.place())),
            Origin::Argument(context, slot) => {
                let name = context.variable_name(slot).map(|it| format!("the argument {it}"));
                (name, Some(context.place(0)))
            }
            Origin::Field(field) => {
                (Some(field.name(types)), field.declaration(read.context).or(Some(own.place())))
            }
            Origin::Global(module, name) => {
                let declarations = read.context.calls.sources.declarations(module, name, None);
                let place = declarations.first().cloned().unwrap_or_else(|| own.place());
                let holding = read.analysis().world.facts.holding(types, module, name);
                let is_own = own.context.owns_module(holding.map_or(module, |it| it.owner));
                (Some(types.text(name).to_owned()), is_own.then_some(place))
            }
        };
        let is_own = read.is_own() || passed(read, self.0).is_some();
        let (place, advice) = match place.filter(|_| is_own) {
            Some(place) => (place, advice(types, container)),
            None => (own.place(), assertion(read)),
        };
        let subject = subject.as_deref().unwrap_or("the container");
        Cause::new(NAME, &name, place)
            .saying(
                format!(
                    "{subject} has the type {name}, whose elements are not of one concrete type"
                ),
                advice,
            )
            .into()
    }

    /// `print` and `join` take a tuple of mixed types on purpose, so only the user's calls count.
    fn is_curable(&self, symptom: Point, trace: &Trace) -> Option<bool> {
        let read = trace.point;
        if generic::is_in_package(read) && !self.is_record(read.types()) && self.is_meant(read) {
            return Some(false);
        }
        let is_tuple = type_name(symptom.types(), self.0) == Some(TypeName::TUPLE);
        (is_tuple && trace.rank == Rank::Own).then(|| symptom.is_own())
    }

    /// The index into a tuple may be a constant once the types are known.
    fn holds_for_any_argument(&self, read: Point) -> bool {
        !self.is_record(read.types()) && self.is_oversight(read)
    }

    fn lies_in_type(&self) -> bool {
        true
    }
}

impl AbstractElement {
    fn is_record(&self, types: &Types) -> bool {
        matches!(type_name(types, self.0), Some(TypeName::TUPLE | TypeName::NAMED_TUPLE))
    }

    /// Whether the user fixed the container's type, in a field or a global, or else by an accident.
    fn is_oversight(&self, read: Point) -> bool {
        let (container, origin) = origin(read, self.0);
        let is_fixed = match origin {
            Origin::Field(_) => true,
            Origin::Global(module, _) => read.context.owns_module(module),
            Origin::Argument(context, slot) => context.declared_argument(slot) == container,
            Origin::Statement(point) => {
                (named_type(point).is_some() || point.function_name() == "vect")
                    && contains(point.context, point.result().ty(), |ty| ty == container)
            }
        };
        is_fixed && read.types().is_concrete(container) && !self.is_meant(read)
    }

    /// Whether a local container or an argument is written to hold many types, as `Any[]` is, and
    /// `[]` and `Dict{Pair,Int}()` are not. A method that avoids specialization means its `[]` too.
    fn is_meant(&self, read: Point) -> bool {
        let (types, (container, origin)) = (read.types(), origin(read, self.0));
        let is_abstract = |&ty: &Ty| types.shape_of(ty) == Some(Shape::Abstract);
        let has_abstract =
            |ty: Ty| types.as_data(ty).is_some_and(|it| it.1.iter().any(is_abstract));
        let is_cell = |ty: Ty| {
            type_name(types, ty) == Some(types.name_in(Module::BASE, "RefValue"))
                && has_abstract(ty)
        };
        match origin {
            Origin::Field(_) | Origin::Global(..) => false,
            Origin::Argument(context, slot) => {
                has_abstract(container) && context.declared_argument(slot) == container
            }
            Origin::Statement(point) => {
                let frame = point.context.frame();
                named_type(point).is_some_and(|ty| is_abstract(&ty) || has_abstract(ty))
                    || frame.method.nospecialize != 0
                    || frame.arguments.iter().any(|it| is_cell(it.ty()))
            }
        }
    }
}

/// The `T` of `T(…)` or of `T[…]`.
fn named_type(point: Point) -> Option<Ty> {
    let at = usize::from(point.function_name() == "getindex");
    point.types().type_parameter(point.operands().get(at)?.ty())
}

fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    row.calls_any(&["getindex", "arrayref", "memoryrefget", "iterate"]).then(|| {
        let name = row.value_name();
        let message = format!("the element {name} is {}", row.type_text());
        end.cause(NAME, &name).saying(message, "If you make the container, give it a concrete element type. If not, put `::T` after the \
             read, where T is the element's concrete type.")
    })
}

/// Whether the statement that makes a container chooses its type. A package's function may choose
/// for itself, while Base's go by their arguments, as `Dict()` and `[]` do.
fn chooses_type(point: Point) -> bool {
    let is_packages = |callee: Context| {
        !callee.is_own() && !is_julias(point.types(), callee.frame().method.module)
    };
    let is_constructor =
        point.function().is_some_and(|ty| point.types().type_parameter(ty).is_some());
    let is_field = Field::read_at(point).is_some_and(|it| !point.context.owns_type(it.owner));
    !is_field && (is_constructor || !point.callees().any(is_packages))
}

fn advice(types: &Types, container: Ty) -> String {
    let (name, params) = types.as_data(container).unwrap_or((TypeName::ARRAY, &[]));
    let is_unstable = |&ty: &Ty| Stability::of_type(types, ty) == Stability::Unstable;
    let change = match params.iter().copied().find(is_unstable) {
        _ if matches!(name, TypeName::TUPLE | TypeName::NAMED_TUPLE) => {
            return "Go through it with `map` or `foreach`, which Julia unrolls, or index it with \
                    constants."
                .to_owned();
        }
        Some(Ty::FUNCTION) => {
            return "Each function has a type of its own, so keep them in a tuple, and go through \
                    it with `map` or `foreach`."
                .to_owned();
        }
        Some(ty) => format!("the concrete type of its elements in place of {}", types.show(ty)),
        None => "one concrete element type".to_owned(),
    };
    format!(
        "Make it with {change}. If they differ in type, put `::T` after each one that you take \
         out, where T is its concrete type."
    )
}

/// The outermost argument of the library frames round `read` that has `element`, or any unstable
/// type, for a parameter: the `Dict`, and not the `Memory` inside it.
fn holder(read: Point, element: Option<Ty>) -> Option<Ty> {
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
fn passed(read: Point<'_>, container: Ty) -> Option<(Point<'_>, usize)> {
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
fn contains(context: Context, ty: Ty, is_wanted: impl Fn(Ty) -> bool) -> bool {
    let types = context.types();
    let mut level = vec![ty];
    for _ in 0..NESTING {
        if level.iter().any(|&ty| is_wanted(ty)) {
            return true;
        }
        let mut next = Vec::new();
        for ty in level.iter().flat_map(|ty| types.members(ty)).copied() {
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
enum Origin<'a> {
    Statement(Point<'a>),
    Argument(Context<'a>, Slot),
    Field(Field),
    Global(Module, Sym),
}

/// Follows the container that is read at `read` back to where it is made. A `Pair` that came out of a
/// dictionary is replaced by the dictionary.
fn origin(read: Point<'_>, mut container: Ty) -> (Ty, Origin<'_>) {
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

/// The global that `Module.name` reads.
fn qualified_global(point: Point) -> Option<(Module, Sym)> {
    let mut inside = point.callees().flat_map(Context::reached).map(|(point, _)| point);
    let is_module = point.operands().get(1).is_some_and(|it| it.ty() == Ty::MODULE);
    point.global_read().or_else(|| is_module.then(|| inside.find_map(Point::global_read))?)
}
