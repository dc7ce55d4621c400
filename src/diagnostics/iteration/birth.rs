//! The statement that made an array, by which two methods' names for it are known to be one.

use super::access::Path;
use super::terms::Atom;
use crate::diagnostics::point::Point;
use crate::infer::Passing;
use crate::types::Sym;
use crate::world::MethodId;

/// Through how many calls, returns and constructors an array is followed.
const LONGEST_WAY: usize = 32;

pub type Birth = (MethodId, usize);

/// For an operand. `None` where the way back forks, or leads through a collection.
pub fn birth(mut point: Point, mut index: usize) -> Option<Birth> {
    // Those that are still to be read, the next one last.
    let mut fields: Vec<Sym> = Vec::new();
    for _ in 0..LONGEST_WAY {
        let (context, types, path) = (point.context, point.types(), Path::of(point, index));
        let body = &context.frame().code.body;
        fields.extend(path.fields.iter().rev());
        (point, index) = match path.root {
            Atom::Variable(slot) if slot.index() < body.argument_count && !body.is_vararg => {
                let (call, Passing::InOrder) = context.caller()? else { return None };
                (call, slot.index())
            }
            Atom::Made(at) => {
                let (made, ty) = (context.at(at), context.at(at).result().ty());
                let constructs = made.function().and_then(|it| types.type_parameter(it)).is_some();
                match fields.last() {
                    Some(&field) if constructs && types.is_concrete(ty) => {
                        let given = made.operands()[1..].iter().map(|it| it.ty());
                        given.eq(types.field_types(ty).iter().copied()).then_some(())?;
                        fields.pop();
                        (made, 1 + types.field_names(ty).iter().position(|&it| it == field)?)
                    }
                    None if made.library_function().is_some() => {
                        return Some((context.frame().instance.method, at));
                    }
                    _ => {
                        let returns: Vec<_> = made.callees().flat_map(|it| it.returns()).collect();
                        let &[only] = &returns[..] else { return None };
                        (only, 0)
                    }
                }
            }
            _ => return None,
        };
        point.statement().op.operands().get(index)?;
    }
    None
}
