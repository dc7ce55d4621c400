//! A field of a struct has no concrete type.

use super::prelude::*;
use super::unnarrowed_field;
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
        let ty = field.ty(types);
        let is_own = read.context.owns_type(field.owner);
        let (verb, advice) = if !is_own {
            ("is declared", assertion(read))
        } else if Stability::of_type(types, ty) == Stability::SmallUnion {
            let advice = "Read it into a variable, and test that with `isa` before you use it.";
            ("is declared", advice.to_owned())
        } else if field.is_parameter(types) {
            ("is", format!("Make the {owner} with a concrete type for its parameter."))
        } else {
            ("is declared", redeclaration(types, field))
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

fn redeclaration(types: &Types, field: Field) -> String {
    let (owner, ty) = (field.owner_name(types), field.ty(types));
    let name = field.symbol(types).map_or("", |name| types.text(name));
    let generic = type_name(types, field.owner).map_or(field.owner, |it| types.wrapper(it));
    let taken: Vec<_> = types.where_vars(generic).iter().map(|&var| types.show(var)).collect();
    let is_free =
        |letter: &&str| !taken.iter().any(|it| it.split(['<', ':']).any(|it| it == *letter));
    let letter = ["T", "S", "R", "Q"].into_iter().find(is_free).unwrap_or("Value");
    let bound = if ty == Ty::ANY { String::new() } else { format!("<:{}", types.show(ty)) };
    let parameter =
        format!("add a parameter `{letter}{bound}` to {owner} and declare `{name}::{letter}`");
    match ty {
        Ty::FUNCTION => format!("Each function has a type of its own, so {parameter}."),
        _ => format!("Declare the concrete type that it holds, or {parameter}."),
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
