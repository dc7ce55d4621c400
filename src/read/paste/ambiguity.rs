//! What prints alike in one statement, but can be told apart by the types around it.

use super::body::AnnotatedBody;
use super::terms::Terms;
use crate::ir::{Builtin, Intrinsic, Node, Op, Operand, Primitive};
use crate::types::{Module, Ty, Value};
use crate::world::World;

/// The integers whose literals print as an `Int64` does, with their bits.
const LOOKALIKES: [(Ty, &str, u32); 4] = [
    (Ty::INT8, "Int8", 8),
    (Ty::INT16, "Int16", 16),
    (Ty::INT32, "Int32", 32),
    (Ty::INT128, "Int128", 128),
];

impl AnnotatedBody {
    /// `objects` counts the opaque objects so far.
    pub(super) fn settle_ambiguities(&mut self, world: &World, mut objects: u32) {
        for at in 0..self.entries.len() {
            self.settle_ifelse(world, at);
            self.settle_memoryref(world, at);
            self.settle_integers(world, at, &mut objects);
        }
    }

    /// Before Julia 1.8, `Base.ifelse` was the builtin. On a `Bool` it still does the same.
    fn settle_ifelse(&mut self, world: &World, at: usize) {
        let entry = &self.entries[at];
        if let Op::Call(operands) = &self.body.statements[at].op
            && let [Operand::Global(..), test, _, _] = operands[..]
            && entry.callee.as_deref() == Some("ifelse")
            && self.type_of(test).map_or(entry.ty.is_some(), |ty| ty.says.bound == Ty::BOOL)
        {
            let builtin = Terms::new(world).primitive(Primitive::Builtin(Builtin::IfElse));
            self.body.statements[at].op.operands_mut()[0] = Operand::Literal(builtin);
        }
    }

    /// Before Julia 1.11's release, `Base.memoryref` was the builtin. No method takes a bounds flag.
    fn settle_memoryref(&mut self, world: &World, at: usize) {
        if let Op::Call(operands) = &mut self.body.statements[at].op
            && let [function @ Operand::Global(Module::BASE, _), _, _, _] = &mut operands[..]
            && self.entries[at].callee.as_deref() == Some("memoryref")
        {
            let builtin = Terms::new(world).primitive(Primitive::Builtin(Builtin::MemoryRefNew));
            *function = Operand::Literal(builtin);
        }
    }

    /// An integer takes the type of what it is computed with, or merged into. Where that may be
    /// one of several, it is not known.
    fn settle_integers(&mut self, world: &World, at: usize, objects: &mut u32) {
        use Intrinsic::{AshrInt, LshrInt, ShlInt};
        let (types, op) = (&world.types, &self.body.statements[at].op);
        let count = op.operands().len();
        let (alike, is_mixed) = match (self.primitive(world, at), op) {
            (Some(Primitive::Intrinsic(it)), _) if it.takes_one_type() => (1..count, false),
            (Some(Primitive::Intrinsic(ShlInt | LshrInt | AshrInt)), _) => (1..count.min(2), false),
            (Some(Primitive::Builtin(Builtin::Identical | Builtin::IfElse)), _) => {
                (1..count, false)
            }
            (Some(Primitive::Builtin(Builtin::Tuple)), _) => (1..count, true),
            (None, Op::Read(_) | Op::Return(_)) => (0..count, false),
            (None, Op::Optimized(node, _)) if **node != Node::Invoke => (0..count, false),
            _ => return,
        };
        let integer = |operand: &Operand| match *operand {
            Operand::Literal(val) => types.as_int(val),
            _ => None,
        };
        let operands = &op.operands()[alike.clone()];
        if !operands.iter().any(|operand| integer(operand).is_some()) {
            return;
        }
        let neighbours = operands.iter().filter(|_| !is_mixed).filter_map(|&it| self.type_of(it));
        let result = if matches!(op, Op::Return(_)) { &self.returns } else { &self.entries[at].ty };
        let Some((typed, (ty, _, bits))) = neighbours.chain(result).find_map(|typed| {
            // Colourless `@code_warntype` prints a union in capitals.
            let names = |name: &str| {
                let (text, name) = (typed.text.to_uppercase(), name.to_uppercase());
                text.match_indices(&name).any(|it| !text[..it.0].ends_with('U'))
            };
            let is_telling = is_mixed || !typed.says.is_concrete;
            let mut lookalikes = LOOKALIKES.into_iter();
            Some((
                typed,
                lookalikes.find(|it| {
                    typed.says.bound == it.0
                        || (is_telling && typed.text.len() < 1024 && names(it.1))
                })?,
            ))
        }) else {
            return;
        };
        let is_known = typed.says.bound == ty;
        for operand in &mut self.body.statements[at].op.operands_mut()[alike] {
            let Some(value) = integer(operand) else { continue };
            *objects += 1;
            *operand = Operand::Literal(match is_known {
                true => types.bits(ty, i128::from(value) as u128 & (u128::MAX >> (128 - bits))),
                false => types.intern_value(Value::Opaque { ty: Ty::ANY, id: *objects }),
            });
        }
    }
}
