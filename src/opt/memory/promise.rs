//! How far Julia's effects can be taken at their word.
//!
//! Julia calls some code consistent though it reads memory that can change: the splat of an array,
//! the `sizeof` of one in 1.10, and whatever reads a string, over whose bytes `unsafe_wrap` can lay
//! an array. Callers inherit the claim. So consistency rules out the reads of mutable objects only
//! where a programmer declared it, or where the code is given no such object.

use super::behaviour::{Behaviour, Hazards};
use super::objects::{Footprint, Objects, Part};
use crate::infer::{Analysis, Effects, Frame};
use crate::ir::{Assumptions, Op};
use crate::opt::function::{Function, Instruction, Kind, Value};
use crate::types::{Shape, Ty, TypeName, Types};

/// How many levels of fields are searched for a string before one is assumed.
const DEEPEST_FIELD: usize = 4;

/// What Julia says of an instruction or a frame.
pub struct Promise<'a> {
    types: &'a Types,
    effects: Effects,
    /// Whether `@assume_effects` says that it is consistent.
    is_declared: bool,
    inputs: Vec<Ty>,
    result: Ty,
}

impl<'a> Promise<'a> {
    pub fn of_frame(analysis: &'a Analysis, frame: &Frame, effects: Effects) -> Self {
        Promise {
            types: &analysis.world.types,
            effects,
            is_declared: frame.method.assumes.contains(Assumptions::CONSISTENT),
            inputs: frame.arguments.iter().map(|argument| argument.ty()).collect(),
            result: frame.result.ty(),
        }
    }

    pub fn of_instruction(
        analysis: &'a Analysis,
        function: &Function,
        instruction: &Instruction,
    ) -> Self {
        // Julia forgets these when it inlines a `ccall`.
        let assumes = match instruction.kind {
            Kind::Lowered(op) if let Op::Foreign(foreign) = &function[op] => foreign.assumes,
            _ => Assumptions::empty(),
        };
        let ty = |&value: &Value| function.elem(analysis, value).ty();
        Promise {
            types: &analysis.world.types,
            effects: instruction.effects.assuming(assumes),
            is_declared: assumes.contains(Assumptions::CONSISTENT),
            inputs: function.values[instruction.operands].iter().map(ty).collect(),
            result: instruction.result.ty(),
        }
    }

    /// Whether it is a function of values that cannot change, and gives such a value.
    pub fn is_sealed(&self) -> bool {
        self.is_consistent()
            && self.is_closed()
            && !self.takes_text()
            && self.types.is_mutation_free(self.result)
    }

    /// Drops what the effects rule out. They say nothing of atomics, take a module for an object
    /// that cannot change, and overlook a new object in an `svec`. So on new objects they count
    /// only for code that is not seen.
    pub fn apply(&self, behaviour: &mut Behaviour) {
        if !self.effects.effect_free.holds() {
            return;
        }
        let unseen = behaviour.hazards & Hazards::UNSEEN;
        behaviour.writes = Footprint::default();
        behaviour.hazards -= unseen | Hazards::WHEN_THROWING;
        if !self.is_consistent() {
            if !unseen.is_empty() {
                behaviour.hazards |= Hazards::VARIES;
                behaviour.reads.add(Part::Anything, Objects::ELSEWHERE);
            }
            return;
        }
        behaviour.hazards -= Hazards::VARIES;
        if !unseen.is_empty() || self.types.is_mutation_free(self.result) {
            behaviour.makes = Objects::NONE;
        }
        // Foreign code is consistent only by a declaration, unlike the methods behind a call.
        if unseen.contains(Hazards::UNKNOWN_CALL) {
            behaviour.reads.add(Part::Anything, Objects::ELSEWHERE);
        }
        let mut may_read_text = unseen.contains(Hazards::FOREIGN);
        // Nothing that code reads on its way to a throw can change a result.
        if self.result == Ty::BOTTOM || self.is_declared || self.is_closed() {
            may_read_text |=
                [Part::Anything, Part::Bytes, Part::Text].iter().any(|&it| behaviour.reads.has(it));
            behaviour.reads.keep(Part::Global);
        }
        if may_read_text && self.result != Ty::BOTTOM && self.takes_text() {
            behaviour.reads.add(Part::Text, Objects::ELSEWHERE);
        }
    }

    fn is_consistent(&self) -> bool {
        self.effects.consistent.holds() && self.effects.effect_free.holds()
    }

    /// Whether it can reach no old object that Julia takes to be mutable.
    fn is_closed(&self) -> bool {
        self.effects.inaccessible_memory_only.holds()
            && self.inputs.iter().all(|&ty| self.types.is_mutation_free(ty))
    }

    fn takes_text(&self) -> bool {
        let is_pointer = |ty| self.types.params_of(ty, TypeName::PTR).is_some();
        self.inputs.iter().any(|&ty| is_pointer(ty) || may_hold_text(self.types, ty))
    }
}

/// Whether a value of the type may be a string, or hold one in a field that cannot change.
pub fn may_hold_text(types: &Types, ty: Ty) -> bool {
    holds_text_within(types, ty, DEEPEST_FIELD)
}

fn holds_text_within(types: &Types, ty: Ty, levels: usize) -> bool {
    types.alternatives(ty).into_iter().any(|member| match member {
        Ty::STRING | Ty::SIMPLE_VECTOR => true,
        Ty::SYMBOL | Ty::MODULE | Ty::TYPE_NAME | Ty::TYPE_VAR | Ty::TYPEOF_VARARG => false,
        _ if types.is_bits(member) || types.subtype(member, Ty::TYPE) => false,
        _ if types.definition_of(member).is_some_and(|found| {
            found.shape == Shape::Mutable && found.fields.iter().all(|field| !field.is_const)
        }) =>
        {
            false
        }
        _ if levels == 0 || !types.is_concrete(member) => true,
        _ => types.field_types(member).iter().any(|&it| holds_text_within(types, it, levels - 1)),
    })
}
