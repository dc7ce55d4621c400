//! What the code generator does for each kind of instruction.

use smallvec::SmallVec;

use super::escape::Escapes;
use super::layout::{has_ready_boxes, has_some_ready_boxes, is_inline_slot, unboxed};
use super::{Origin, Sink, Work};
use crate::infer::{Analysis, Frame};
use crate::ir::{Builtin, Foreign, Intrinsic, Op, Operand, Primitive};
use crate::opt::foreign::{Runtime, runtime, standard_name};
use crate::opt::function::{Function, Id, Kind, Value};
use crate::types::{Shape, Ty, TypeName, Types};
use crate::world::MethodId;

/// How many statements of an escape are told.
const LONGEST_CHAIN: usize = 8;

/// The most bytes of a `Memory` that are surely small enough for LLVM to put on the stack.
const LARGEST_ON_STACK: u64 = 1024;

type Emit<'e> = &'e mut dyn FnMut(Work);

pub struct Rules<'a> {
    analysis: &'a Analysis,
    types: &'a Types,
    frame: &'a Frame,
    code: &'a Function,
    escapes: Escapes,
    origin: &'a dyn Fn(Id) -> Origin,
}

impl<'a> Rules<'a> {
    pub fn new(
        analysis: &'a Analysis,
        frame: &'a Frame,
        code: &'a Function,
        is_live: &[bool],
        origin: &'a dyn Fn(Id) -> Origin,
    ) -> Self {
        let escapes = Escapes::of(analysis, code, is_live);
        Self { analysis, types: &analysis.world.types, frame, code, escapes, origin }
    }

    pub fn apply(&self, id: Id, emit: Emit) {
        let (operands, result) = (self.code.operands(id), self.code[id].result.ty());
        match self.code[id].kind {
            Kind::Call => self.dispatch(operands, result, emit),
            Kind::Invoke(method) => self.invoke(id, method, emit),
            Kind::New => self.construct(id, &operands[1..], emit),
            Kind::Primitive(Primitive::Builtin(builtin)) => self.builtin(id, builtin, emit),
            Kind::Primitive(Primitive::Intrinsic(intrinsic)) => {
                // With an operand of unknown type, the runtime does the work.
                let is_typed =
                    operands.iter().all(|&it| self.types.is_dispatch_element(self.ty(it)));
                let is_copy = intrinsic == Intrinsic::Pointerref
                    && result != Ty::ANY
                    && !self.types.is_bits(result);
                if (!is_typed && !matches!(intrinsic, Intrinsic::Llvmcall | Intrinsic::Cglobal))
                    || is_copy
                {
                    emit(Work::Runtime { ty: result, is_certain: false });
                }
            }
            Kind::Phi(_) | Kind::Upsilon | Kind::PhiC => self.join(operands, result, emit),
            Kind::Return => {
                let ty = self.frame.result.ty();
                self.pass(operands[0], ty, Sink::Result(ty), emit);
            }
            Kind::Lowered(op) => match &self.code[op] {
                Op::Foreign(foreign) => self.foreign(id, foreign, emit),
                Op::SplatNew(_) | Op::CopyAst(_) | Op::NewOpaqueClosure { .. } => {
                    emit(Work::Runtime { ty: result, is_certain: true });
                }
                Op::Unmodelled(..) => {
                    emit(Work::Opaque { result });
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn builtin(&self, id: Id, builtin: Builtin, emit: Emit) {
        use Builtin::*;
        let (types, operands) = (self.types, self.code.operands(id));
        let result = self.code[id].result.ty();
        match (builtin, operands) {
            (Tuple, _) => self.construct(id, operands, emit),
            (GetField, &[object, name, ..]) => self.read(object, name, result, emit),
            (SetField | SwapField | SetFieldOnce, &[object, name, value, ..])
            | (ReplaceField, &[object, name, _, value, ..]) => {
                let ty = self.field_type(object, name).unwrap_or(Ty::ANY);
                if !is_inline_slot(types, ty) && self.escapes.leaks_contents(self.code, object) {
                    self.boxed(value, Sink::Field(self.ty(object)), emit);
                }
            }
            (MemoryRefSet | MemoryRefSwap | MemoryRefSetOnce, &[container, value, ..])
            | (ArraySet, &[_, container, value, ..]) => {
                let element = self.element_type(container).unwrap_or(Ty::ANY);
                if !is_inline_slot(types, element) {
                    self.boxed(value, Sink::Element(element), emit);
                }
            }
            (MemoryRefGet | MemoryRefNew, &[container, ..])
            | (ArrayRef | ConstArrayRef, &[_, container, ..])
                if self.element_type(container).is_none() =>
            {
                emit(Work::Box { ty: result, sink: Sink::Read, is_certain: false });
            }
            (MemoryNew, &[_, length]) => self.memory(id, length, emit),
            (SetGlobal | SwapGlobal | SetGlobalOnce, &[_, _, value, ..]) => {
                self.boxed(value, Sink::Global, emit);
            }
            (IfElse, [_, arms @ ..]) => self.join(arms, result, emit),
            (ApplyIterate | Invoke | InvokeLatest | InvokeInWorld | CallInWorldTotal, _) => {
                self.dispatch(operands, result, emit);
            }
            (Svec | Expr | TypeVar | ComputeSparams | ApplyType, _) => {
                operands.iter().for_each(|&it| self.boxed(it, Sink::Argument, emit));
                emit(Work::Runtime { ty: result, is_certain: builtin != ApplyType });
            }
            (Throw | ThrowMethodError, _) => emit(Work::Runtime { ty: Ty::ANY, is_certain: true }),
            (ModifyField, &[object, name, ..])
                if self.field_type(object, name).is_some_and(|it| types.is_bits(it)) => {}
            (
                ModifyField | ModifyGlobal | ReplaceGlobal | MemoryRefModify | MemoryRefReplace,
                _,
            ) => {
                emit(Work::Opaque { result });
            }
            _ => {}
        }
    }

    /// A dynamic call takes each argument in a box, and gives its result in one.
    fn dispatch(&self, operands: &[Value], result: Ty, emit: Emit) {
        operands.iter().for_each(|&it| self.boxed(it, Sink::DynamicCall, emit));
        emit(Work::Dispatch { result });
    }

    fn invoke(&self, id: Id, method: MethodId, emit: Emit) {
        let (types, world) = (self.types, &self.analysis.world);
        let (operands, result) = (self.code.operands(id), self.code[id].result.ty());
        let exact = self.code.targets[self.code[id].targets].first().copied();
        let given: Vec<_> = operands.iter().map(|&it| self.dispatch_type(it)).collect();
        let known = exact.map(|it| self.analysis.frame(it).instance.clone());
        let Some(instance) = world.specialize(method, types.tuple(&given)).or(known) else {
            return self.dispatch(operands, result, emit);
        };
        let instance = world.wider_instance(&instance).unwrap_or(instance);
        // With open varargs there is no signature to call by, so all is passed as to a dynamic call.
        let parts = types.tuple_parts(instance.signature).filter(|it| it.repeated.is_none());
        for (position, &operand) in operands.iter().enumerate() {
            let parameter = parts.and_then(|parts| parts.element(position));
            if !parameter.is_some_and(|ty| types.is_stored_inline(ty)) {
                self.boxed(operand, Sink::Argument, emit);
            }
        }
        for ty in unboxed(types, result).into_iter().filter(|_| parts.is_none()) {
            self.emit_box(ty, Sink::Result(result), false, emit);
        }
        emit(Work::Invoke { instance, exact });
    }

    fn construct(&self, id: Id, fields: &[Value], emit: Emit) {
        let (types, ty) = (self.types, self.code[id].result.ty());
        if !types.is_concrete(ty) {
            fields.iter().for_each(|&it| self.boxed(it, Sink::Argument, emit));
            return emit(Work::Runtime { ty, is_certain: true });
        }
        if !types.is_stored_inline(ty) {
            self.object(id, emit);
        }
        if self.escapes.leaks_contents(self.code, Value::Result(id)) {
            for (&value, &declared) in fields.iter().zip(types.field_types(ty)) {
                if !is_inline_slot(types, declared) {
                    self.boxed(value, Sink::Field(ty), emit);
                }
            }
        }
    }

    /// An escape that only a failed check leads to may be optimized away with that check.
    fn object(&self, id: Id, emit: Emit) {
        let Some(chain) = self.escapes.chain(id) else { return };
        let chain: Vec<_> = chain.take(LONGEST_CHAIN).collect();
        let is_certain = chain.last().is_none_or(|last| !self.code[last.0].result.is_bottom());
        let escape = chain.into_iter().map(|(user, how)| ((self.origin)(user), how)).collect();
        emit(Work::Object { ty: self.code[id].result.ty(), escape, is_certain });
    }

    /// An empty `Memory` is shared, and a short one of fixed length is an object like any other.
    fn memory(&self, id: Id, length: Value, emit: Emit) {
        let (types, element) = (self.types, self.element_type(Value::Result(id)));
        let size = element.filter(|&it| types.is_bits(it)).and_then(|it| types.size_of(it));
        let fits =
            |length| size.is_some_and(|size| size.saturating_mul(length) <= LARGEST_ON_STACK);
        match self.code.known(self.analysis, length).and_then(|it| types.as_int(it)) {
            Some(0) => {}
            Some(length) if fits(length.unsigned_abs()) => self.object(id, emit),
            _ => emit(Work::Runtime { ty: self.code[id].result.ty(), is_certain: true }),
        }
    }

    /// The runtime reads a field whose place is not known, and boxes both the object and the field.
    fn read(&self, object: Value, name: Value, result: Ty, emit: Emit) {
        let (types, owner) = (self.types, self.ty(object));
        let is_module_or_type = owner == Ty::MODULE || types.subtype(owner, Ty::TYPE);
        let is_uniform = || {
            let fields = types.field_types(owner);
            let is_position = self.ty(name) == Ty::INT;
            is_position
                && (fields.iter().all(|&it| it == fields[0])
                    || fields.iter().all(|&it| !is_inline_slot(types, it)))
        };
        let is_in_place = types.is_concrete(owner)
            && (self.code.known(self.analysis, name).is_some() || is_uniform());
        let may_be_value = types.members(&result).iter().any(|&it| {
            !types.is_concrete(it) && types.shape_of(it) != Some(Shape::Mutable)
                || types.is_stored_inline(it) && !has_ready_boxes(types, it)
        });
        if !is_module_or_type && !is_in_place {
            self.boxed(object, Sink::Read, emit);
            if may_be_value {
                emit(Work::Box { ty: result, sink: Sink::Read, is_certain: false });
            }
        }
    }

    fn foreign(&self, id: Id, foreign: &Foreign, emit: Emit) {
        let result = self.code[id].result.ty();
        // An intrinsic of LLVM's becomes a few instructions, and knows nothing of Julia's heap.
        if foreign.name.is_some_and(|it| self.types.text(it).starts_with("llvm.")) {
            return;
        }
        let name = standard_name(self.analysis, self.code, &self.code[id]).unwrap_or_default();
        // The code generator hashes plain data where it lies.
        if name != "jl_object_id" {
            let arguments = self.code.operands(id).iter().skip(1).zip(&foreign.parameter_types);
            for (&argument, _) in arguments.filter(|(_, ty)| **ty == Ty::ANY) {
                self.boxed(argument, Sink::Argument, emit);
            }
        }
        match runtime(name) {
            Some(Runtime::Silent) => {}
            Some(known) => {
                // What grows in place is the first argument.
                let grown = self.code.operands(id).get(1).filter(|_| self.types.is_bits(result));
                let ty = grown.map_or(result, |&it| self.ty(it));
                emit(Work::Runtime { ty, is_certain: known == Runtime::Allocates });
            }
            None => emit(Work::Opaque { result }),
        }
    }

    /// Values of several types meet in one of type `ty`.
    fn join(&self, values: &[Value], ty: Ty, emit: Emit) {
        for &value in values {
            self.pass(value, ty, Sink::Variable(ty), &mut |work| match work {
                Work::Box { ty, sink, .. } => emit(Work::Box { ty, sink, is_certain: false }),
                work => emit(work),
            });
        }
    }

    /// Hands a value to a register of type `to`.
    fn pass(&self, value: Value, to: Ty, sink: Sink, emit: Emit) {
        let kept = unboxed(self.types, to);
        for ty in self
            .unboxed(value)
            .into_iter()
            .filter(|ty| !kept.contains(ty) && self.types.subtype(*ty, to))
        {
            self.emit_box(ty, sink, ty == self.ty(value), emit);
        }
    }

    fn boxed(&self, value: Value, sink: Sink, emit: Emit) {
        self.pass(value, Ty::ANY, sink, emit);
    }

    fn emit_box(&self, ty: Ty, sink: Sink, is_certain: bool, emit: Emit) {
        if !has_ready_boxes(self.types, ty) {
            emit(Work::Box { ty, sink, is_certain: is_certain && !has_some_ready_boxes(ty) });
        }
    }

    /// The types that a value may have while it has no box. One that came in a box keeps it.
    fn unboxed(&self, mut value: Value) -> SmallVec<[Ty; 2]> {
        let (code, ty) = (self.code, self.ty(value));
        if code.known(self.analysis, value).is_some() {
            return SmallVec::new();
        }
        while let Some(id) = value.id()
            && (matches!(code[id].kind, Kind::Pi)
                || code[id].builtin() == Some(Builtin::TypeAssert))
        {
            value = code.operands(id)[0];
        }
        let has_box = match value {
            Value::Result(id) => match code[id].kind {
                Kind::Lowered(op) => matches!(code[op], Op::Read(Operand::Global(..))),
                kind => {
                    matches!(kind, Kind::Call) || code[id].builtin() == Some(Builtin::GetGlobal)
                }
            },
            // A union is passed in a box.
            _ => !self.types.is_concrete(self.ty(value)),
        };
        let mut all = if has_box { SmallVec::new() } else { unboxed(self.types, self.ty(value)) };
        all.retain(|member| self.types.subtype(*member, ty));
        all
    }

    fn field_type(&self, object: Value, name: Value) -> Option<Ty> {
        let (types, name) = (self.types, self.code.known(self.analysis, name)?);
        let owner = Some(self.ty(object)).filter(|&ty| types.is_concrete(ty))?;
        let index = match types.as_symbol(name) {
            Some(name) => types.field_names(owner).iter().position(|&field| field == name)?,
            None => usize::try_from(types.as_int(name)? - 1).ok()?,
        };
        types.field_types(owner).get(index).copied()
    }

    /// Of an array, a memory or a reference into one. `None` unless its type is concrete.
    fn element_type(&self, container: Value) -> Option<Ty> {
        let ty = Some(self.ty(container)).filter(|&ty| self.types.is_concrete(ty))?;
        let (name, params) = self.types.as_data(ty)?;
        params.get(usize::from(name != TypeName::ARRAY)).copied()
    }

    fn dispatch_type(&self, value: Value) -> Ty {
        let known = self.code.known(self.analysis, value);
        known.map_or(self.ty(value), |val| self.types.dispatch_type_of(val))
    }

    fn ty(&self, value: Value) -> Ty {
        self.code.elem(self.analysis, value).ty()
    }
}
