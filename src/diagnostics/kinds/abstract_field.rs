//! A field of a struct has no concrete type.

use super::prelude::*;
use super::unnarrowed_field;
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::field::{Field, field_index};
use crate::listing::Stability;

pub const KIND: Kind = Kind { root, printed_root, ..Kind::NONE };
pub const NAME: &str = "abstract-field";

pub struct AbstractField(pub Field);

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Value(point) = candidate else { return None };
    let (object, key) = point.field_access().filter(|it| point.is_stable(it.0))?;
    let (types, owner) = (point.types(), object.ty());
    let field = Field { owner, index: field_index(types, owner, key)? };
    field.declared_type(types)?;
    Some(Trace::new(AbstractField(field), point, point.context.owns_type(owner)))
}

impl Root for AbstractField {
    fn describe(&self, read: Point) -> Rc<Cause> {
        let (field, types) = (self.0, read.types());
        if let Some(cause) = unnarrowed_field::describe(read, field) {
            return cause.into();
        }
        let (owner, name) = (field.owner_name(types), field.name(types));
        let ty = types.field_types(field.owner)[field.index];
        let (verb, advice) = if !read.context.owns_type(field.owner) {
            ("is declared", "Assert the type of the value, as in `value::Int`.".to_owned())
        } else if Stability::of_type(types, ty) == Stability::SmallUnion {
            ("is declared", "Read it into a variable and test that before you use it.".to_owned())
        } else if field.is_parameter(types) {
            ("is", format!("Make the {owner} with a concrete type for its parameter."))
        } else {
            let advice =
                format!("Give it a concrete type, or give {owner} a type parameter for it.");
            ("is declared", advice)
        };
        let place = field.declaration(read.context).unwrap_or_else(|| read.nearest_own().place());
        let generic = type_name(types, field.owner).map_or(field.owner, |it| types.wrapper(it));
        Cause::new(NAME, &name, place)
            .saying(format!("{name} {verb} {}", types.show(ty)), advice)
            .identified_by(types.show_qualified(generic))
            .into()
    }

    fn lies_in_type(&self) -> bool {
        true
    }
}

fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    row.calls_any(&["getfield", "getproperty"]).then(|| {
        let name = row.field_name();
        end.cause(NAME, &name).saying(
            format!("the field {name} is read as {}", row.type_text()),
            "Give the field a concrete type, or its struct a type parameter.",
        )
    })
}
