//! What a listed foreign function does to the objects that its arguments lead to.

use super::action::may_be_array;
use super::behaviour::Behaviour;
use super::objects::{Objects, Part};
use super::pointer::is_pointer;
use super::promise::may_hold_text;
use super::store::Store;
use super::values::Values;
use crate::opt::foreign::{Access, Signature, Yield};
use crate::opt::function::Id;

/// Gives the objects that the call may yield.
pub fn apply_foreign(
    id: Id,
    signature: Signature,
    values: &mut Values,
    store: &mut Store,
    revealed: &mut Objects,
    behaviour: &mut Behaviour,
) -> Objects {
    let types = &values.analysis.world.types;
    let arguments = &values.function.operands(id)[1..];
    let (mut filled, mut elements) = (Objects::NONE, Objects::NONE);
    for (access, &argument) in signature.arguments().zip(arguments) {
        let ty = values.ty(argument);
        let is_array = may_be_array(types, ty) && !is_pointer(types, ty);
        let objects = match access {
            Access::None => continue,
            Access::Identifies => {
                *revealed |= values.of(argument);
                if may_hold_text(types, ty) {
                    behaviour.reads.add(Part::Text, Objects::ELSEWHERE);
                }
                continue;
            }
            _ => values.pointee(argument, store),
        };
        let contents = if is_array { Part::elements_of(types, ty) } else { Part::Bytes };
        if is_array {
            behaviour.reads.add(Part::Field(ty, None), objects);
        }
        if access != Access::Locates {
            behaviour.reads.add(contents, objects);
        }
        if matches!(access, Access::Writes | Access::Resizes | Access::Fills) {
            behaviour.writes.add(contents, objects);
        }
        match access {
            Access::Resizes => behaviour.writes.add(Part::Field(ty, None), objects),
            Access::Fills => filled |= objects,
            Access::Reads if values.may_have_live_elements(ty) => {
                elements |= store.load(objects);
            }
            _ => {}
        }
    }
    store.put(filled, elements);
    if let Yield::New | Yield::Copy | Yield::Overlay(_) | Yield::Blank = signature.yields {
        behaviour.makes = values.site(id);
    }
    match signature.yields {
        Yield::Plain | Yield::New => behaviour.makes,
        Yield::Address(of) => store.take_address(values.pointee(arguments[of], store)),
        Yield::Overlay(of) => {
            behaviour.makes | store.take_address(values.pointee(arguments[of], store))
        }
        Yield::Copy => {
            store.fill(behaviour.makes, elements);
            behaviour.makes
        }
        Yield::Blank => {
            values.strings |= behaviour.makes;
            Objects::NONE
        }
        Yield::Found => values.all_of(arguments) | elements,
    }
}
