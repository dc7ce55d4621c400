//! What one instruction does to memory, before it is known which objects its operands are.
//!
//! Only builtins and intrinsics are known by name. One that is not listed here is judged by its
//! effects alone, and so is a call whose code is not known.

use super::behaviour::Hazards;
use super::objects::Part;
use crate::infer::{Analysis, Claim, Effects, FrameId};
use crate::ir::{Builtin, Intrinsic, Op, Operand, Primitive};
use crate::opt::function::{Function, Instruction, Kind, Value};
use crate::types::{Shape, Ty};

pub enum Action {
    /// Yields one of its operands, or an immutable value made of them.
    Passes,
    /// Touches no memory that can change, and yields anything that its operands lead to.
    Computes,
    /// Makes a mutable object that holds its operands.
    Allocates,
    Loads(Place),
    Stores(Place, Value),
    Invokes(FrameId),
    /// Yields the exception in hand, which may hold any object.
    Catches,
    /// May do anything to whatever its operands or the globals lead to.
    Escapes,
}

/// Where a value is loaded from or stored to.
#[derive(Clone, Copy)]
pub struct Place {
    /// `None` for a global or a raw address.
    pub holder: Option<Value>,
    /// `None` if it cannot change.
    pub part: Option<Part>,
    pub may_be_mutable: bool,
    pub may_be_immutable: bool,
}

impl Place {
    const fn new(holder: Option<Value>, part: Part) -> Place {
        Place { holder, part: Some(part), may_be_mutable: true, may_be_immutable: false }
    }
}

const GLOBAL: Place = Place::new(None, Part::Global);
const RAW: Place = Place::new(None, Part::Anything);
const ATOMIC: (Action, Hazards) = (Action::Escapes, Hazards::ATOMIC);

pub fn action(
    analysis: &Analysis,
    function: &Function,
    instruction: &Instruction,
) -> (Action, Hazards) {
    let reader = Reader { analysis, function, instruction };
    let effects = instruction.effects;
    let is_sealed = effects.consistent.holds()
        && effects.effect_free.holds()
        && effects.inaccessible_memory_only.holds()
        && analysis.world.types.is_mutation_free(instruction.result.ty());
    match &instruction.kind {
        Kind::Call | Kind::Invoke(_) if is_sealed => plain(Action::Computes),
        Kind::Invoke(_) if let [callee] = function.targets[instruction.targets] => {
            plain(Action::Invokes(callee))
        }
        Kind::Call | Kind::Invoke(_) => (Action::Escapes, Hazards::UNKNOWN_CALL),
        &Kind::Primitive(Primitive::Builtin(builtin)) => reader.builtin(builtin),
        &Kind::Primitive(Primitive::Intrinsic(intrinsic)) => reader.intrinsic(intrinsic),
        Kind::New => reader.construction(),
        &Kind::Lowered(op) => match function[op] {
            Op::SplatNew(_) => reader.construction(),
            Op::Read(Operand::Global(..)) | Op::IsDefined(Operand::Global(..)) => {
                plain(Action::Loads(GLOBAL))
            }
            Op::Read(_) | Op::IsDefined(_) => plain(Action::Computes),
            Op::PreserveBegin(_) | Op::PreserveEnd(_) | Op::PopException(_) => {
                plain(Action::Passes)
            }
            Op::Exception => (Action::Catches, Hazards::VARIES),
            _ => (Action::Escapes, Hazards::FOREIGN),
        },
        // Code that runs within a scope can reach it.
        Kind::Enter(_) if let [scope] = function.values[instruction.operands] => {
            plain(Action::Stores(Place { part: None, ..GLOBAL }, scope))
        }
        _ => plain(Action::Passes),
    }
}

/// An instruction's effects, with the promises that Julia forgets when it inlines a `ccall`.
pub fn promised(function: &Function, instruction: &Instruction) -> Effects {
    match &instruction.kind {
        &Kind::Lowered(op) if let Op::Foreign(foreign) = &function[op] => {
            instruction.effects.assuming(foreign.assumes)
        }
        _ => instruction.effects,
    }
}

fn plain(action: Action) -> (Action, Hazards) {
    (action, Hazards::empty())
}

struct Reader<'a> {
    analysis: &'a Analysis,
    function: &'a Function,
    instruction: &'a Instruction,
}

impl Reader<'_> {
    fn builtin(&self, builtin: Builtin) -> (Action, Hazards) {
        use Builtin::*;
        let types = &self.analysis.world.types;
        let elements = |array| Place::new(Some(array), Part::Elements);
        match (builtin, &self.function.values[self.instruction.operands]) {
            (Tuple | Svec | SvecRef | IfElse | TypeAssert | MemoryRefNew, _) => {
                plain(Action::Passes)
            }
            (MemoryNew | Expr | TypeVar, _) => plain(Action::Allocates),
            (GetField | IsDefined, &[object, name, ref options @ ..]) => {
                let (place, hazards) = self.field(object, name);
                self.ordered(options, (Action::Loads(place), hazards))
            }
            (SetField, &[object, name, value, ref options @ ..]) => {
                // Without an ordering, a store to an atomic field only throws.
                self.ordered(options, plain(Action::Stores(self.field(object, name).0, value)))
            }
            (MemoryRefGet | MemoryRefIsAssigned, &[reference, ref options @ ..]) => {
                self.ordered(options, plain(Action::Loads(elements(reference))))
            }
            (MemoryRefSet, &[reference, value, ref options @ ..]) => {
                self.ordered(options, plain(Action::Stores(elements(reference), value)))
            }
            (ArrayRef | ConstArrayRef, &[_, array, ..]) => plain(Action::Loads(elements(array))),
            (ArraySet, &[_, array, value, ..]) => plain(Action::Stores(elements(array), value)),
            (ArraySize, &[array, ..]) => self.measure(array),
            (SizeOf, &[object]) if !types.is_mutation_free(self.ty(object)) => self.measure(object),
            (GetGlobal | IsDefinedGlobal, _) if self.instruction.effects.consistent.holds() => {
                plain(Action::Computes)
            }
            (GetGlobal | IsDefinedGlobal, [_, _, options @ ..]) => {
                self.ordered(options, plain(Action::Loads(GLOBAL)))
            }
            (SetGlobal, &[_, _, value, ref options @ ..]) => {
                self.ordered(options, plain(Action::Stores(GLOBAL, value)))
            }
            (
                SwapField | ModifyField | ReplaceField | SetFieldOnce | SwapGlobal | ModifyGlobal
                | ReplaceGlobal | SetGlobalOnce | MemoryRefSwap | MemoryRefModify
                | MemoryRefReplace | MemoryRefSetOnce,
                _,
            ) => ATOMIC,
            (ApplyIterate | Invoke | InvokeLatest | InvokeInWorld | CallInWorldTotal, _) => {
                (Action::Escapes, Hazards::UNKNOWN_CALL)
            }
            _ => self.by_effects(),
        }
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> (Action, Hazards) {
        use Intrinsic::*;
        match (intrinsic, &self.function.values[self.instruction.operands]) {
            (Pointerref, _) => plain(Action::Loads(RAW)),
            (Pointerset, &[_, value, ..]) => plain(Action::Stores(RAW, value)),
            (Arraylen, &[array]) => self.measure(array),
            (
                AtomicFence | AtomicPointermodify | AtomicPointerref | AtomicPointerreplace
                | AtomicPointerset | AtomicPointerswap,
                _,
            ) => ATOMIC,
            // The answer depends on the machine, which stays the same during a run.
            (HaveFma, _) => plain(Action::Computes),
            _ => self.by_effects(),
        }
    }

    fn by_effects(&self) -> (Action, Hazards) {
        let effects = self.instruction.effects;
        match (effects.effect_free.holds(), effects.consistent.holds()) {
            (true, true) => plain(Action::Computes),
            (true, false) => (Action::Computes, Hazards::VARIES),
            (false, _) => (Action::Escapes, Hazards::FOREIGN),
        }
    }

    fn construction(&self) -> (Action, Hazards) {
        let Instruction { result, effects, .. } = *self.instruction;
        match self.analysis.world.types.shape_of(result.ty()) {
            Some(Shape::Mutable) => plain(Action::Allocates),
            // A field of plain bits is left undefined.
            Some(Shape::Immutable) if effects.consistent == Claim::UNPROVEN => {
                (Action::Passes, Hazards::VARIES)
            }
            Some(Shape::Immutable) => plain(Action::Passes),
            _ => (Action::Escapes, Hazards::UNKNOWN_CALL),
        }
    }

    /// Reads the size of an array, which is no field in Julia 1.10.
    fn measure(&self, array: Value) -> (Action, Hazards) {
        plain(Action::Loads(Place::new(Some(array), Part::Field(self.ty(array), None))))
    }

    /// An access is as given, unless one of its options may be an atomic ordering.
    fn ordered(&self, options: &[Value], access: (Action, Hazards)) -> (Action, Hazards) {
        let analysis = self.analysis;
        let is_plain =
            |&option: &Value| analysis.is_plain_option(self.function.elem(analysis, option));
        if options.iter().all(is_plain) { access } else { ATOMIC }
    }

    /// A field, with what a read of it risks though it names no ordering.
    fn field(&self, object: Value, name: Value) -> (Place, Hazards) {
        let types = &self.analysis.world.types;
        let (owner, name) = (self.ty(object), self.function.known(self.analysis, name));
        let symbol = name.and_then(|name| types.as_symbol(name));
        let position = name.and_then(|name| types.as_int(name));
        let mut place = Place {
            holder: Some(object),
            part: None,
            may_be_mutable: false,
            may_be_immutable: false,
        };
        let mut hazards = Hazards::empty();
        if owner == Ty::MODULE {
            return (GLOBAL, hazards);
        }
        for member in types.alternatives(owner) {
            match types.definition_of(member).filter(|_| member != Ty::MODULE) {
                Some(found) if found.shape == Shape::Mutable => {
                    place.may_be_mutable = true;
                    let picked = found.fields.iter().zip(1..).filter(|&(field, index)| {
                        name.is_none() || symbol == Some(field.name) || position == Some(index)
                    });
                    for (field, _) in picked.filter(|(field, _)| !field.is_const) {
                        let named = Part::Field(owner, Some(field.name));
                        let is_alone = place.part.is_none_or(|part| part == named);
                        place.part = Some(if is_alone { named } else { Part::Field(owner, None) });
                        if field.is_atomic {
                            hazards |= Hazards::ATOMIC;
                        }
                    }
                }
                Some(found) if found.shape != Shape::Abstract => place.may_be_immutable = true,
                // It may be a module, or have an atomic field.
                _ => {
                    let unknown = Place::new(Some(object), Part::Anything);
                    return (Place { may_be_immutable: true, ..unknown }, Hazards::VARIES);
                }
            }
        }
        (place, hazards)
    }

    fn ty(&self, value: Value) -> Ty {
        self.function.elem(self.analysis, value).ty()
    }
}
