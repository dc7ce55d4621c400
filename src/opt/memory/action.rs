//! What one instruction does to memory, before it is known which objects its operands are.
//!
//! Only builtins, intrinsics and foreign functions are known by name, each with the operands that it takes. Julia's
//! effects for them overlook some reads, so they are not asked. One that is not listed here, or is
//! called in another form, may do anything.

use super::behaviour::Hazards;
use super::failing::Failing;
use super::objects::Part;
use super::pointer::is_pointer;
use super::promise::Promise;
use crate::infer::{Analysis, Claim, FrameId};
use crate::ir::{Builtin, Intrinsic, Op, Operand, Primitive};
use crate::opt::foreign::{Signature, Yield, signature};
use crate::opt::function::{Function, Instruction, Kind, Value};
use crate::types::{Shape, Ty, TypeName, Types};
use crate::world::MethodId;

#[derive(Clone, Copy)]
pub enum Action {
    /// Yields one of its operands, or an immutable value made of them.
    Passes,
    /// Touches no memory that can change, and yields anything that its operands lead to.
    Computes,
    /// Casts a value or adds to it. If it is an address, so is the result.
    Offsets(Value),
    /// Compares two objects, or two numbers that may be addresses.
    Compares(Value, Value),
    /// Makes a mutable object that holds its operands.
    Allocates,
    Loads(Location),
    Stores(Location, Value),
    /// Yields a tuple of the items of its operands, of which some may be arrays.
    Gathers,
    /// Runs one of its targets, or else this frame.
    Invokes(Option<FrameId>),
    Foreign(Signature),
    /// Gives a part of an error's message.
    Words,
    /// Yields the exception in hand, which may hold any object.
    Catches,
    /// May do anything to whatever its operands or the globals lead to.
    Escapes,
}

/// Where a value is loaded from or stored to.
#[derive(Clone, Copy)]
pub struct Location {
    /// `None` for a global. For `Part::Bytes`, the pointer.
    pub holder: Option<Value>,
    /// `None` if it cannot change.
    pub part: Option<Part>,
    pub may_be_mutable: bool,
    pub may_be_immutable: bool,
}

impl Location {
    const fn new(holder: Option<Value>, part: Part) -> Location {
        Location { holder, part: Some(part), may_be_mutable: true, may_be_immutable: false }
    }
}

const GLOBAL: Location = Location::new(None, Part::Global);
const ATOMIC: (Action, Hazards) = (Action::Escapes, Hazards::ATOMIC);
const FOREIGN: (Action, Hazards) = (Action::Escapes, Hazards::FOREIGN);
const UNKNOWN_CALL: (Action, Hazards) = (Action::Escapes, Hazards::UNKNOWN_CALL);
const UNMODELLED: (Action, Hazards) = (Action::Escapes, Hazards::UNMODELLED);

/// By `Id`.
pub fn actions(
    analysis: &Analysis,
    function: &Function,
    failing: &Failing,
) -> Vec<(Action, Hazards)> {
    let mut actions = vec![plain(Action::Passes); function.instructions.len()];
    for (_, id) in function.code() {
        actions[id.index()] = match failing.is_wording[id.index()] {
            true => (Action::Words, Hazards::WHEN_THROWING),
            false => action(analysis, function, &function[id]),
        };
    }
    actions
}

fn action(
    analysis: &Analysis,
    function: &Function,
    instruction: &Instruction,
) -> (Action, Hazards) {
    let reader = Reader { analysis, function, instruction };
    let is_sealed = || Promise::of_instruction(analysis, function, instruction).is_sealed();
    match &instruction.kind {
        Kind::Call | Kind::Invoke(_) if is_sealed() => plain(Action::Computes),
        Kind::Invoke(_) if instruction.targets.len() == 1 => plain(Action::Invokes(None)),
        &Kind::Invoke(method) if let Some(callee) = reader.uninferred(method) => {
            plain(Action::Invokes(Some(callee)))
        }
        Kind::Call if instruction.has_all_targets => plain(Action::Invokes(None)),
        Kind::Call | Kind::Invoke(_) => UNKNOWN_CALL,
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
            Op::CopyAst(_) if instruction.result.ty() == Ty::EXPR => {
                (Action::Allocates, Hazards::VARIES)
            }
            Op::Exception => (Action::Catches, Hazards::VARIES),
            _ => reader.foreign(),
        },
        // Code that runs within a scope can reach it.
        Kind::Enter(_) if let [scope] = function.values[instruction.operands] => {
            plain(Action::Stores(Location { part: None, ..GLOBAL }, scope))
        }
        _ => plain(Action::Passes),
    }
}

/// Whether a value of the type may be an `Array` or a `Memory`.
pub fn may_be_array(types: &Types, ty: Ty) -> bool {
    let is_array = |member: Ty| match types.as_data(types.unwrap(member)) {
        Some((name, _)) if name.hides_elements() => true,
        _ => types.shape_of(member).is_none_or(|shape| shape == Shape::Abstract),
    };
    types.alternatives(ty).into_iter().any(is_array)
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
        let elements = |array| Location::new(Some(array), Part::elements_of(types, self.ty(array)));
        match (builtin, &self.function.values[self.instruction.operands]) {
            (Tuple | Svec, _)
            | (IfElse, [_, _, _])
            | (TypeAssert, [_, _])
            | (SvecRef, [_, _] | [_, _, _])
            // Its first operand is a memory or a reference into one, whose length cannot change.
            | (MemoryRefNew, [_] | [_, _] | [_, _, _]) => plain(Action::Passes),
            (MemoryNew, [_, _]) | (Expr, _) => plain(Action::Allocates),
            // It may be handed out inside a type, where objects are not followed.
            (TypeVar, [_, _, _]) => (Action::Allocates, Hazards::VARIES),
            (Identical, &[a, b]) => plain(Action::Compares(a, b)),
            (SizeOf, &[object]) if may_be_array(types, self.ty(object)) => self.measure(object),
            (TypeOf | FieldCount | SizeOf | SvecLen | MemoryRefOffset | Throw, [_])
            | (Isa | Subtype, [_, _])
            | (FieldType, [_, _] | [_, _, _])
            // Methods stay as they are within one world.
            | (ApplyType | Applicable | ComputeSparams | ThrowMethodError, _) => {
                plain(Action::Computes)
            }
            (CompilerBarrier, [_, _]) => (Action::Passes, Hazards::VARIES),
            (CurrentScope, []) => (Action::Computes, Hazards::VARIES),
            (GetField | IsDefined, &[object, name, ref options @ ..]) if options.len() <= 2 => {
                let (place, hazards) = self.field(object, name);
                self.ordered(options, (Action::Loads(place), hazards))
            }
            (SetField, &[object, name, value, ref options @ ..]) if options.len() <= 1 => {
                // Without an ordering, a store to an atomic field only throws.
                self.ordered(options, plain(Action::Stores(self.field(object, name).0, value)))
            }
            (MemoryRefGet | MemoryRefIsAssigned, &[reference, order, _]) => {
                self.ordered(&[order], plain(Action::Loads(elements(reference))))
            }
            (MemoryRefSet, &[reference, value, order, _]) => {
                self.ordered(&[order], plain(Action::Stores(elements(reference), value)))
            }
            (ArrayRef | ConstArrayRef, &[_, array, _, ..]) => plain(Action::Loads(elements(array))),
            (ArraySet, &[_, array, value, _, ..]) => plain(Action::Stores(elements(array), value)),
            (ArraySize, &[array, _]) => self.measure(array),
            (GetGlobal | IsDefinedGlobal, [_, _, options @ ..]) if options.len() <= 2 => {
                let is_constant = self.instruction.effects.consistent.holds();
                let read = if is_constant { Action::Computes } else { Action::Loads(GLOBAL) };
                self.ordered(options, plain(read))
            }
            (GetBindingType, [_, _]) => plain(Action::Loads(GLOBAL)),
            (SetGlobal, &[_, _, value, ref options @ ..]) if options.len() <= 1 => {
                self.ordered(options, plain(Action::Stores(GLOBAL, value)))
            }
            (
                SwapField | ModifyField | ReplaceField | SetFieldOnce | SwapGlobal | ModifyGlobal
                | ReplaceGlobal | SetGlobalOnce | MemoryRefSwap | MemoryRefModify
                | MemoryRefReplace | MemoryRefSetOnce,
                _,
            ) => ATOMIC,
            (ApplyIterate, &[_, callee, ref collections @ ..])
                if self.only_gathers(callee, collections) =>
            {
                plain(Action::Gathers)
            }
            (ApplyIterate | Invoke | InvokeLatest | InvokeInWorld | CallInWorldTotal, _) => {
                UNKNOWN_CALL
            }
            (DoNotDelete | Finalizer, _) => FOREIGN,
            _ => UNMODELLED,
        }
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> (Action, Hazards) {
        use Intrinsic::*;
        let types = &self.analysis.world.types;
        let name: &str = intrinsic.into();
        let bytes = |pointer| Location::new(Some(pointer), Part::Bytes);
        match (intrinsic, &self.function.values[self.instruction.operands]) {
            // What is not plain data may come as a new mutable copy.
            (Pointerref, [_, _, _]) if !types.is_bits(self.instruction.result.ty()) => {
                (Action::Loads(Location::new(None, Part::Anything)), Hazards::VARIES)
            }
            (Pointerref, &[from, _, _]) => plain(Action::Loads(bytes(from))),
            (Pointerset, &[to, value, _, _]) => plain(Action::Stores(bytes(to), value)),
            // It orders nothing else, and no pass moves a store. This is how Base clears an element.
            (AtomicPointerset, &[to, value, order]) if self.is_symbol(order, "monotonic") => {
                plain(Action::Stores(bytes(to), value))
            }
            (Bitcast, &[_, value]) | (AddPtr | SubPtr, &[value, _]) => {
                plain(Action::Offsets(value))
            }
            (EqInt | NeInt | UltInt | UleInt, &[a, b]) => plain(Action::Compares(a, b)),
            (Arraylen, &[array]) => self.measure(array),
            (
                AtomicFence | AtomicPointermodify | AtomicPointerref | AtomicPointerreplace
                | AtomicPointerset | AtomicPointerswap,
                _,
            ) => ATOMIC,
            (Llvmcall, _) => FOREIGN,
            (Cglobal, [_] | [_, _]) => (Action::Computes, Hazards::VARIES),
            // Fast math may round differently from one place in the code to the next.
            _ if name.ends_with("_fast") => (Action::Computes, Hazards::VARIES),
            _ if intrinsic.takes_one_type() => plain(Action::Computes),
            // The answer depends on the machine, which stays the same during a run.
            (HaveFma, [_])
            | (
                ShlInt | LshrInt | AshrInt | SextInt | ZextInt | TruncInt | Fptoui | Fptosi
                | Uitofp | Sitofp | Fptrunc | Fpext | Fpiseq,
                [_, _],
            ) => plain(Action::Computes),
            _ => UNMODELLED,
        }
    }

    /// Julia 1.10 does not infer a recursive call whose result is unused, though it has the frame.
    fn uninferred(&self, method: MethodId) -> Option<FrameId> {
        let operands = self.function.values[self.instruction.operands].iter();
        let arguments: Vec<_> = operands.map(|&operand| self.ty(operand)).collect();
        self.analysis.frame_for(method, self.analysis.world.types.tuple(&arguments))
    }

    fn foreign(&self) -> (Action, Hazards) {
        let types = &self.analysis.world.types;
        // An immutable value has an address only while it is boxed for the call.
        let stays_put = |position: usize| {
            let ty = self.ty(self.function.values[self.instruction.operands][1 + position]);
            is_pointer(types, ty) || types.shape_of(ty) == Some(Shape::Mutable)
        };
        match signature(self.analysis, self.function, self.instruction) {
            Some(Signature { yields: Yield::Address(of), .. }) if !stays_put(of) => FOREIGN,
            Some(signature) => plain(Action::Foreign(signature)),
            None => FOREIGN,
        }
    }

    fn is_symbol(&self, value: Value, text: &str) -> bool {
        let types = &self.analysis.world.types;
        let symbol = self.function.known(self.analysis, value).and_then(|it| types.as_symbol(it));
        symbol.is_some_and(|symbol| types.text(symbol) == text)
    }

    /// Whether a splat calls no method: it makes a tuple, from what Julia reads without `iterate`.
    fn only_gathers(&self, callee: Value, collections: &[Value]) -> bool {
        let world = &self.analysis.world;
        let types = &world.types;
        let callee = self.function.known(self.analysis, callee).and_then(|it| world.primitive(it));
        let is_direct = |member: Ty| {
            let name = types.as_data(types.unwrap(member)).map(|data| data.0);
            member == Ty::SIMPLE_VECTOR
                || name.is_some_and(|name| {
                    matches!(name, TypeName::TUPLE | TypeName::NAMED_TUPLE) || name.hides_elements()
                })
        };
        matches!(callee, Some(Primitive::Builtin(Builtin::Tuple | Builtin::Svec)))
            && collections.iter().flat_map(|&it| types.alternatives(self.ty(it))).all(is_direct)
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
            _ => UNKNOWN_CALL,
        }
    }

    /// Reads the size of an array, which is no field in Julia 1.10.
    fn measure(&self, array: Value) -> (Action, Hazards) {
        plain(Action::Loads(Location::new(Some(array), Part::Field(self.ty(array), None))))
    }

    /// An access is as given, unless one of its options may be an atomic ordering.
    fn ordered(&self, options: &[Value], access: (Action, Hazards)) -> (Action, Hazards) {
        let analysis = self.analysis;
        let is_plain =
            |&option: &Value| analysis.is_plain_option(self.function.elem(analysis, option));
        if options.iter().all(is_plain) { access } else { ATOMIC }
    }

    /// A field, with what a read of it risks though it names no ordering.
    fn field(&self, object: Value, name: Value) -> (Location, Hazards) {
        let types = &self.analysis.world.types;
        let (owner, name) = (self.ty(object), self.function.known(self.analysis, name));
        let symbol = name.and_then(|name| types.as_symbol(name));
        let position = name.and_then(|name| types.as_int(name));
        let mut place = Location {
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
                    let unknown = Location::new(Some(object), Part::Anything);
                    return (Location { may_be_immutable: true, ..unknown }, Hazards::VARIES);
                }
            }
        }
        (place, hazards)
    }

    fn ty(&self, value: Value) -> Ty {
        self.function.elem(self.analysis, value).ty()
    }
}
