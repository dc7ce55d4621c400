//! A field of a struct has no concrete type.

use super::prelude::*;
use super::unnarrowed_field;
use crate::diagnostics::advice::{is_absent, is_any_type};
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::field::{Field, field_index};
use crate::listing::Stability;
use crate::types::{Module, Shape, Ty, Type, TypeName, Types};

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
pub const NAME: &str = "abstract-field";

pub struct AbstractField(pub Field);

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Value(point) = candidate else { return None };
    if let Some(field) = of_open_struct(point) {
        return Some(Trace::new(AbstractField(field), point, true));
    }
    let (object, key) = point.field_access().filter(|it| point.is_stable(it.0))?;
    let (types, owner) = (point.types(), object.ty());
    let field = Field { owner, index: field_index(types, owner, key)? };
    field.declared_type(types)?;
    Some(Trace::new(AbstractField(field), point, point.context.owns_type(owner)))
}

/// The field that a generic method reads of one of the user's structs, if no choice of the struct's
/// parameters makes it concrete.
fn of_open_struct(read: Point) -> Option<Field> {
    let (types, &[_, object, key]) = (read.types(), read.operands()) else { return None };
    let name = types.as_symbol(key.constant()?).filter(|_| !read.is_stable(object))?;
    let owner = types.wrapper(type_name(types, object.ty())?);
    let is_read = generic::is_at(read)
        && read.context.owns_type(owner)
        && matches!(&*read.function_name(), "getproperty" | "getfield")
        && !read.callees().any(|it| it.is_own());
    let fields = &types.definition_of(owner).filter(|_| is_read)?.fields;
    let index = fields.iter().position(|it| it.name == name && is_never_concrete(types, it.ty))?;
    Some(Field { owner, index })
}

fn is_never_concrete(types: &Types, ty: Ty) -> bool {
    match types.get(ty) {
        _ if !types.has_free_vars(ty) => Stability::of_type(types, ty) == Stability::Unstable,
        Type::Where { .. } => true,
        Type::Union(parts) | Type::Data { name: TypeName::TUPLE, params: parts } => {
            parts.iter().any(|&part| is_never_concrete(types, part))
        }
        Type::Data { name: TypeName::TYPE, .. } => false,
        Type::Data { .. } => types.shape_of(ty) == Some(Shape::Abstract),
        _ => false,
    }
}

impl Root for AbstractField {
    fn describe(&self, read: Point) -> Rc<Cause> {
        let (field, types) = (self.0, read.types());
        if let Some(cause) = unnarrowed_field::describe(read, field) {
            return cause.into();
        }
        let (owner, name) = (field.owner_name(types), field.name(types));
        let is_as_made = field.is_parameter(types) || !read.context.owns_type(field.owner);
        let ty = if is_as_made { field.ty(types) } else { as_declared(types, field) };
        let is_own = read.context.owns_type(field.owner);
        let (verb, advice) = if !is_own {
            ("is declared", assertion(read))
        } else if Stability::of_type(types, field.ty(types)) == Stability::SmallUnion {
            let advice = "Read it into a variable, and test that with `isa` before you use it.";
            ("is declared", advice.to_owned())
        } else if field.is_parameter(types) {
            ("is", format!("Make the {owner} with a concrete type for its parameter."))
        } else {
            ("is declared", redeclaration(read, field))
        };
        let declaration = is_own.then(|| field.declaration(read.context)).flatten();
        let place = declaration.unwrap_or_else(|| read.nearest_own().place());
        let generic = type_name(types, field.owner).map_or(field.owner, |it| types.wrapper(it));
        Cause::new(NAME, &name, place)
            .saying(format!("{name} {verb} {}", types.show(ty)), advice)
            .identified_by(types.show_qualified(generic))
            .into()
    }

    fn holds_for_any_argument(&self, read: Point) -> bool {
        read.context.owns_type(self.0.owner)
    }

    /// Of whole modules, the methods that show an exception are roots too, and need no speed.
    fn is_curable(&self, symptom: Point, _: &Trace) -> Option<bool> {
        let types = symptom.types();
        let exception = || types.wrapper(types.name_in(Module::CORE, "Exception"));
        (symptom.context.calls.is_whole() && types.subtype(self.0.owner, exception()))
            .then_some(false)
    }

    fn lies_in_type(&self) -> bool {
        true
    }
}

/// The field's type as its struct declares it, where a parameter stands by its name alone.
fn as_declared(types: &Types, field: Field) -> Ty {
    let ty = field.declared_type(types).unwrap_or(Ty::ANY);
    let bare = |var| (var, types.var(types.sym(types.var_name(var)), Ty::BOTTOM, Ty::ANY));
    types.substitute(ty, &Vec::from_iter(types.free_vars(ty).map(bare)))
}

fn redeclaration(read: Point, field: Field) -> String {
    let types = read.types();
    let (owner, ty) = (field.owner_name(types), as_declared(types, field));
    let name = field.symbol(types).map_or("", |name| types.text(name));
    let own = type_name(types, field.owner);
    let held = types.union(types.members(&ty).iter().copied().filter(|&it| !is_absent(types, it)));
    let taken = types.where_vars(own.map_or(field.owner, |it| types.wrapper(it)));
    let is_free = |letter: &&str| !taken.iter().any(|&it| types.var_name(it) == *letter);
    // Each abstract field of a struct gets a letter of its own.
    let earlier = types.definition_of(field.owner).map_or(&[][..], |it| &it.fields[..field.index]);
    let rank = earlier.iter().filter(|it| is_never_concrete(types, it.ty)).count();
    let letter = ["T", "S", "R", "Q", "P", "U", "V", "W"].into_iter().filter(is_free).nth(rank);
    let letter = letter.map_or_else(|| format!("T{}", field.index + 1), str::to_owned);
    let home = own.map_or(Module::MAIN, |it| types.name_parts(it).module);
    let bound = if ty == Ty::ANY {
        String::new()
    } else {
        format!("<:{}", declared_type(&read.analysis().world, home, ty))
    };
    let parameter =
        format!("add a parameter `{letter}{bound}` to {owner} and declare `{name}::{letter}`");
    let is_abstract = types.shape_of(held) == Some(Shape::Abstract);
    let open = Vec::from_iter(types.where_vars(held).into_iter().map(|it| types.var_name(it)));
    // With a parameter, each length of a list would have a type of its own.
    let is_list = read.context.owns_type(held)
        && own.zip(type_name(types, held)).is_some_and(|it| types.inherits(it.0, it.1));
    match ty {
        Ty::FUNCTION => format!("Each function has a type of its own, so {parameter}."),
        _ if is_any_type(types, ty) => format!(
            "Julia does not know which type it holds, so add a parameter `{letter}` to {owner} and \
             declare `{name}::Type{{{letter}}}`."
        ),
        _ if !is_abstract && !open.is_empty() && !open.iter().any(|it| it.contains('#')) => {
            let (open, held) = (open.join(" and "), types.show_name(held));
            let other = if is_list { String::new() } else { format!(", or {parameter}") };
            format!(
                "That leaves {open} of {held} open. Declare the type with all its parameters{other}."
            )
        }
        _ if is_list => format!(
            "Declare it as a `Union` of the few concrete types that it holds, of which {owner} \
             itself may be one."
        ),
        _ => {
            let given =
                field.given_type(read.context).and_then(|it| written_type(read.context, it));
            let given = given.filter(|_| !types.has_free_vars(ty));
            let seen =
                given.map_or(String::new(), |it| format!(" (`{it}` in the code that was checked)"));
            format!("Declare the concrete type that it holds{seen}, or {parameter}.")
        }
    }
}

fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    row.calls_any(&["getfield", "getproperty"]).then(|| {
        let name = row.field_name();
        end.cause(NAME, &name).saying(
            format!("the field {name} is read as {}", row.type_text()),
            "If the struct is yours, declare the field with a concrete type or a type parameter. \
             If not, put `::T` after the read, where T is the value's concrete type.",
        )
    })
}
