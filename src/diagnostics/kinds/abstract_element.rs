//! A container's elements are not of one concrete type.

use super::prelude::*;
use crate::diagnostics::advice::{is_any_type, is_julias, is_word, stored_name};
use crate::diagnostics::container::{Origin, contains, holder, origin, passed};
use crate::diagnostics::contexts::{Context, type_name};
use crate::diagnostics::field::{self, Field, field_index};
use crate::diagnostics::uses::{self, Use};
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::listing::Stability;
use crate::types::{Module, Shape, Ty, TypeName, Types};

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
const NAME: &str = "abstract-element";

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
        let (own, name) = (read.nearest_own(), stored_name(&read.analysis().world, container));
        // Where no alias applies, the stored name is the fuller one, as in `Base.RefValue{Any}`.
        let shown =
            Some(types.show(container)).filter(|it| *it != types.plainly(|| types.show(container)));
        let shown = shown.as_ref().unwrap_or(&name);
        // The constructor of a struct with parameters does not convert its arguments, so a field
        // and what is put in it have to change together.
        let detail = || match origin {
            Origin::Field(_) => ", both here and wherever a value for this field is made".into(),
            Origin::Statement(made) => {
                pushed_type(made).unwrap_or_default() + &fields(made, container)
            }
            _ => String::new(),
        };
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
        if !is_own && let Some(cause) = self.of_mixed_items(read, &name) {
            return cause.into();
        }
        let (place, advice) = match place.filter(|_| is_own) {
            Some(place) => {
                let usual = || advice(types, container, &detail());
                (place, record_advice(own, container).unwrap_or_else(usual))
            }
            None => (own.place(), assertion(read)),
        };
        let subject = subject.as_deref().unwrap_or("the container");
        Cause::new(NAME, &name, place)
            .saying(
                format!(
                    "{subject} has the type {shown}, whose elements are not of one concrete type"
                ),
                advice,
            )
            .into()
    }

    /// `print` and `join` take a tuple of mixed types on purpose, so only the user's calls count.
    fn is_curable(&self, symptom: Point, trace: &Trace) -> Option<bool> {
        let is_tuple = type_name(symptom.types(), self.0) == Some(TypeName::TUPLE);
        (is_tuple && trace.rank == Rank::Own).then(|| symptom.is_own())
    }

    fn is_meant(&self, _: Point, read: Point) -> bool {
        !self.is_record(read.types()) && self.is_written_so(read)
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

    /// For `Dict(:a => sin, :b => cos, …)`, whose arguments the library goes through as a tuple.
    fn of_mixed_items(&self, read: Point, name: &str) -> Option<Cause> {
        let (types, call) = (read.types(), read.nearest_own());
        let made = named_type(call).filter(|_| self.is_record(types))?;
        let parameters =
            Vec::from_iter(types.where_vars(made).iter().map(|&it| types.var_name(it)));
        (!parameters.is_empty()).then(|| {
            let (made, parameters) = (call.function_name(), parameters.join(","));
            Cause::new(NAME, name, call.place()).saying(
                format!(
                    "{made} is given items of many types, so its own type is known only at run time"
                ),
                format!(
                    "Write out its parameters, as in `{made}{{{parameters}}}(…)`, with types that \
                     cover all the items."
                ),
            )
        })
    }

    /// Whether the user fixed the container's type, in a field or a global, or else by an accident.
    fn is_oversight(&self, read: Point) -> bool {
        let (container, origin) = origin(read, self.0);
        let is_fixed = match origin {
            Origin::Field(_) => true,
            Origin::Global(module, _) => read.context.owns_module(module),
            Origin::Argument(context, slot) => context.declared_argument(slot) == container,
            Origin::Statement(point) => {
                // A struct of the user's may only name the container, as a parameter.
                let made = point.result().ty();
                spells_type(point)
                    && (made == container || !point.context.owns_type(made))
                    && contains(point.context, made, |ty| ty == container)
            }
        };
        is_fixed && read.types().is_concrete(container) && !self.is_written_so(read)
    }

    /// Whether a local container or an argument is written to hold many types, as `Any[]` is, and
    /// `[]` and `Dict{Pair,Int}()` are not. A method that avoids specialization, or that takes a
    /// `Ref{Any}` or a `Vector{Any}`, means its `[]` too.
    /// So is any container of types, and one that only takes over the element type of another.
    fn is_written_so(&self, read: Point) -> bool {
        let (types, (container, origin)) = (read.types(), origin(read, self.0));
        let is_abstract = |&ty: &Ty| types.shape_of(ty) == Some(Shape::Abstract);
        let has_abstract =
            |ty: Ty| types.as_data(ty).is_some_and(|it| it.1.iter().any(is_abstract));
        let holds_any = |ty: Ty| matches!(types.as_data(ty), Some((_, [Ty::ANY, ..])));
        let parameters = types.as_data(container).map_or(&[][..], |it| it.1);
        match origin {
            _ if parameters.iter().any(|&it| is_any_type(types, it)) => true,
            Origin::Field(_) | Origin::Global(..) => false,
            Origin::Argument(context, slot) => {
                has_abstract(container)
                    && types.members(&context.declared_argument(slot)).contains(&container)
            }
            Origin::Statement(point) => {
                let frame = point.context.frame();
                named_type(point).is_some_and(|ty| is_abstract(&ty) || has_abstract(ty))
                    || (!spells_type(point) && chooses_type(point))
                    || frame.method.nospecialize != 0
                    || (1..frame.arguments.len())
                        .any(|at| holds_any(point.context.declared_argument(Slot(at as _))))
            }
        }
    }
}

/// The `T` of `T(…)` or of `T[…]`.
fn named_type(point: Point) -> Option<Ty> {
    let at = usize::from(point.function_name() == "getindex");
    point.types().type_parameter(point.operands().get(at)?.ty())
}

/// Whether the statement is a constructor or a literal, and not a function such as `collect`.
fn spells_type(point: Point) -> bool {
    named_type(point).is_some() || matches!(&*point.function_name(), "vect" | "hvcat" | "vcat")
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

/// Names the one type of all that the frame pushes onto a new vector.
fn pushed_type(made: Point) -> Option<String> {
    let is_push =
        |&(user, index): &Use| index == 1 && user.library_function().as_deref() == Some("push!");
    let pushes = uses::of_value(made)?.into_iter().filter(is_push);
    let items = pushes.flat_map(|(user, _)| user.operands()[2..].iter().map(|it| it.ty()));
    let item = Some(made.types().union(items)).filter(|&it| made.types().is_concrete(it))?;
    Some(format!(" (this method pushes only `{}`)", written_type(made.context, item)?))
}

/// Names the fields that a new container may be put in.
fn fields(made: Point, container: Ty) -> String {
    let all = field::declared_as(made.context, container);
    match &Vec::from_iter(all.iter().map(|it| it.name(made.types())))[..] {
        [] => String::new(),
        names => format!(", and declare {} so too if it is put there", names.join(" or ")),
    }
}

/// For a dictionary of settings, which is read by a key that is written out.
fn record_advice(read: Point, container: Ty) -> Option<String> {
    let (types, &[_, dictionary, key]) = (read.types(), read.operands()) else { return None };
    let is_dictionary = type_name(types, container) == Some(types.name_in(Module::BASE, "Dict"));
    let key = key.constant().filter(|_| is_dictionary && dictionary.ty() == container)?;
    let shown = types.show_value(key);
    let name = shown.strip_prefix(':').or_else(|| shown.strip_prefix('"')?.strip_suffix('"'))?;
    is_word(name).then(|| {
        format!(
            "If its entries never change, make it a named tuple: write `({name} = …, …)` in its \
             place, and `.{name}` in place of `[{shown}]`, and so for each key. Otherwise put \
             `::T` after each one that you take out, where T is its concrete type."
        )
    })
}

fn advice(types: &Types, container: Ty, detail: &str) -> String {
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
        Some(ty) if is_any_type(types, ty) => {
            return "Julia does not know which types it holds, so keep them in a tuple, and go \
                    through it with `map` or `foreach`. Or hand each to a function of your own \
                    that does the rest of the work."
                .to_owned();
        }
        Some(ty) => format!("the concrete type of its elements in place of {}", types.show(ty)),
        None => "one concrete element type".to_owned(),
    };
    format!(
        "Make it with {change}{detail}. If they differ in type, put `::T` after each one that you \
         take out, where T is its concrete type."
    )
}
