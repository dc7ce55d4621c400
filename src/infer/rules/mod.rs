//! What each operation without methods does to lattice elements: builtins, intrinsics, `new` and
//! globals. A rule's result contains every value that the operation can return, and it claims
//! `nothrow` only when no arguments that the elements allow can throw. A call in a shape that no
//! rule covers may be one that a later Julia takes, so it is unknown, and never a certain throw.

mod apply_type;
mod arithmetic;
mod construct;
mod field_type;
mod fields;
mod foreign;
mod globals;
mod intrinsics;
mod memory;
mod narrowing;
mod stores;
mod type_queries;

use std::ops::RangeInclusive;

use super::remark::Remarks;
use super::{Claim, Effects, Outcome, Remark};
use crate::ir::{Builtin, Primitive};
use crate::lattice::{Elem, Lattice};
use crate::types::{Module, Sym, Ty, Types, Val, Value};
use crate::world::{Folded, Global, Rulebook, World};

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    world: &'a World,
    remarks: &'a Remarks,
    lattice: &'a Lattice,
    types: &'a Types,
}

const MANY: usize = usize::MAX;

impl<'a> Rules<'a> {
    pub fn new(world: &'a World, lattice: &'a Lattice, remarks: &'a Remarks) -> Self {
        Self { world, remarks, lattice, types: &world.types }
    }

    /// A call on `items`, followed by any number of arguments of type `rest`.
    pub fn call(self, primitive: Primitive, items: &[Elem], rest: Option<Ty>) -> Outcome {
        let outcome = match (primitive, rest) {
            _ if !covers_count(primitive, items.len(), rest.is_some()) => {
                return self.miscounted(primitive, items.len(), rest.is_some());
            }
            (_, Some(rest)) => return self.call_with_unknown_count(primitive, items, rest),
            (Primitive::Builtin(builtin), None) => self.builtin(builtin, items),
            (Primitive::Intrinsic(intrinsic), None) => self.intrinsic(intrinsic, items),
        };
        if outcome.result.is_bottom() && !self.is_sure_of_throws(primitive) {
            self.unmodelled(primitive)
        } else {
            outcome
        }
    }

    fn rulebook(self) -> &'a Rulebook {
        self.world.release.rules
    }

    /// It throws only if Julia's own record of the primitive rules the count out.
    #[cold]
    fn miscounted(self, primitive: Primitive, count: usize, has_more: bool) -> Outcome {
        let facts = &self.world.facts;
        match self.function(primitive).and_then(|function| facts.arity(self.types, function)) {
            Some(arity) if !allows(&arity, count, has_more) => Outcome::throws(Ty::ARGUMENT_ERROR),
            _ => self.unmodelled(primitive),
        }
    }

    /// A Julia that was never run here may take what the others reject, except in the builtins
    /// whose throws the language itself defines.
    fn is_sure_of_throws(self, primitive: Primitive) -> bool {
        use Builtin::*;
        self.world.release.is_tested()
            || matches!(
                primitive,
                Primitive::Builtin(
                    Throw
                        | ThrowMethodError
                        | TypeAssert
                        | GetField
                        | SetField
                        | FieldType
                        | ApplyType
                )
            )
    }

    #[cold]
    fn unmodelled(self, primitive: Primitive) -> Outcome {
        let name = primitive.name();
        self.remarks.add(Remark::Unmodelled(format!("`{name}` with these arguments")));
        Outcome::UNKNOWN
    }

    fn call_with_unknown_count(self, primitive: Primitive, items: &[Elem], rest: Ty) -> Outcome {
        let arity = arity(primitive);
        let of_count = |count: usize| {
            let mut padded = items.to_vec();
            padded.resize(count.max(items.len()), Elem::of(rest));
            self.call(primitive, &padded, None)
        };
        let packs = Effects { nothrow: self.rulebook().trusts_splatted_builtins, ..Effects::TOTAL };
        match primitive {
            Primitive::Builtin(Builtin::Tuple) => {
                Outcome::new(self.lattice.tuple(items, Some(rest)), packs)
            }
            Primitive::Builtin(Builtin::Svec) => Outcome::new(Elem::of(Ty::SIMPLE_VECTOR), packs),
            Primitive::Builtin(Builtin::ApplyType) => {
                Outcome::new(self.apply_type_to_unknown_count(items), Effects::THROWS)
            }
            // For the other variadic ones, further arguments change nothing.
            _ if *arity.end() == MANY => of_count(*arity.start()).or_throws(Ty::ANY),
            _ => arity
                .map(of_count)
                .fold(Outcome::throws(Ty::ARGUMENT_ERROR), |all, one| all.or(one, self.lattice)),
        }
    }

    fn builtin(self, builtin: Builtin, args: &[Elem]) -> Outcome {
        use Builtin::*;
        let lattice = self.lattice;
        let pure = |(result, nothrow): (Elem, bool)| {
            Outcome::new(result, Effects { nothrow, ..Effects::TOTAL })
        };
        match builtin {
            Tuple => Outcome::total(lattice.tuple(args, None)),
            Svec => Outcome::total(match lattice.values_to_fold(args) {
                Some(values) => {
                    lattice.constant(self.types.intern_value(Value::Svec(values[..].into())))
                }
                None => Elem::of(Ty::SIMPLE_VECTOR),
            }),
            SvecRef if !self.rulebook().infers_svec_reads => {
                Outcome::new(Elem::ANY, Effects::OPAQUE)
            }
            SvecLen | SvecRef => self.read_svec(args[0], args.get(1).copied()),
            Identical => Outcome::total(self.identical(args[0], args[1])),
            TypeOf => Outcome::total(self.type_of(args[0])),
            FieldCount => Outcome::total(self.field_count(args[0])),
            Isa => pure((self.isa(args[0], args[1]), lattice.is_a(args[1], Ty::TYPE))),
            Subtype => pure((
                self.subtype(args[0], args[1]),
                args.iter().all(|&arg| lattice.is_a(arg, Ty::TYPE)),
            )),
            TypeAssert => pure(self.type_assert(args[0], args[1])),
            SizeOf => self.size_of(args[0]),
            FieldType => pure(self.field_type(args[0], args[1])),
            ApplyType => pure(self.apply_type(args[0], &args[1..])),
            IfElse => {
                pure((self.if_else(args[0], args[1], args[2]), lattice.is_a(args[0], Ty::BOOL)))
            }
            TypeVar => self.type_variable(args[0], args[1], args[2]),
            Throw => Outcome::throws(args[0].ty()),
            ThrowMethodError => Outcome::throws(Ty::METHOD_ERROR),
            GetField => self.get_field(args[0], args[1], &args[2..]),
            IsDefined => self.is_defined(args[0], args[1], &args[2..]),
            SetField => self.set_field(args[0], args[1], args[2], args.get(3).copied()),
            SwapField | ModifyField | ReplaceField | SetFieldOnce => {
                self.update_field(builtin, args)
            }
            GetGlobal | SetGlobal | SwapGlobal | ModifyGlobal | ReplaceGlobal | SetGlobalOnce
            | IsDefinedGlobal | GetBindingType => self.global_builtin(builtin, args),
            MemoryNew | MemoryRefNew | MemoryRefOffset | MemoryRefGet | MemoryRefIsAssigned
            | MemoryRefSet | MemoryRefSwap | MemoryRefModify | MemoryRefReplace
            | MemoryRefSetOnce => self.memory_builtin(builtin, args),
            ArrayRef | ConstArrayRef | ArraySet | ArraySize => self.array_builtin(builtin, args),
            CompilerBarrier => self.barrier(args[0], args[1]),
            DoNotDelete => Outcome::new(
                lattice.constant(Val::NOTHING),
                Effects { effect_free: Claim::UNPROVEN, ..Effects::TOTAL },
            ),
            Expr => Outcome::new(
                Elem::of(Ty::EXPR),
                Effects { nothrow: lattice.is_a(args[0], Ty::SYMBOL), ..Effects::OPAQUE },
            ),
            CurrentScope => {
                Outcome::new(Elem::ANY, Effects { no_task_state: false, ..Effects::VARIES })
            }
            ComputeSparams => Outcome::new(Elem::ANY, Effects::OPAQUE),
            Finalizer => Outcome::new(lattice.constant(Val::NOTHING), Effects::UNKNOWN),
            Applicable => Outcome::total(Elem::BOOL),
            // These run other code. Where inference can follow it, it does so before coming here.
            ApplyIterate | Invoke | InvokeLatest | InvokeInWorld | CallInWorldTotal => {
                Outcome::UNKNOWN
            }
        }
    }

    fn if_else(self, condition: Elem, if_true: Elem, if_false: Elem) -> Elem {
        match self.lattice.truth(condition) {
            Some(truth) => [if_false, if_true][usize::from(truth)],
            None if self.lattice.may_be_a(condition, Ty::BOOL) => {
                self.lattice.merge(if_true, if_false)
            }
            None => Elem::BOTTOM,
        }
    }

    fn barrier(self, setting: Elem, value: Elem) -> Outcome {
        match self.symbol(setting).map(|setting| self.types.text(setting)) {
            Some("conditional") => Outcome::total(self.lattice.unconditional(value)),
            Some("const") => Outcome::new(Elem::of(value.ty()), Effects::VARIES),
            Some("type") => Outcome::new(Elem::ANY, Effects::VARIES),
            Some(_) => Outcome::throws(Ty::ANY),
            None => Outcome::new(Elem::ANY, Effects::VARIES).or_throws(Ty::ANY),
        }
    }

    /// Its length, or with an index its item.
    fn read_svec(self, svec: Elem, index: Option<Elem>) -> Outcome {
        let items = svec.constant().and_then(|val| match self.types.value(val) {
            Value::Svec(items) => Some(items),
            _ => None,
        });
        let (result, nothrow) = match (items, index.map(|index| self.integer(index))) {
            (Some(items), None) => (self.lattice.integer(items.len() as i64), true),
            (None, None) => (Elem::of(Ty::INT), self.lattice.is_a(svec, Ty::SIMPLE_VECTOR)),
            (Some(items), Some(Some(index))) => {
                match from_one(index).and_then(|index| items.get(index)) {
                    Some(&item) => (self.lattice.constant(item), true),
                    None => return Outcome::throws(Ty::BOUNDS_ERROR),
                }
            }
            _ => (Elem::ANY, false),
        };
        Outcome::new(
            result,
            Effects { nothrow, inaccessible_memory_only: Claim::ARGUMENT_MEMORY, ..Effects::TOTAL },
        )
    }

    fn symbol(self, elem: Elem) -> Option<Sym> {
        self.types.as_symbol(elem.constant()?)
    }

    fn integer(self, elem: Elem) -> Option<i64> {
        self.types.as_int(elem.constant()?)
    }

    /// The type, `TypeVar` or `Vararg` that the element surely is.
    fn the_type(self, elem: Elem) -> Option<Ty> {
        self.types.as_type(self.lattice.only_value(elem)?)
    }

    fn function(self, primitive: Primitive) -> Option<Val> {
        let name = self.types.sym(primitive.name());
        match primitive {
            Primitive::Intrinsic(_) => Some(self.types.intern_value(Value::Intrinsic(name))),
            Primitive::Builtin(_) => match self.world.global(Module::CORE, name)? {
                Global::Constant(function) => Some(function),
                _ => None,
            },
        }
    }

    /// Has Julia run a pure primitive on constants. `None` when the facts do not say.
    fn evaluate(self, primitive: Primitive, arguments: &[Val]) -> Option<Elem> {
        let function = self.function(primitive)?;
        match self.world.fold(&[&[function], arguments].concat(), None) {
            Some(Folded::Returned(val)) => Some(self.lattice.constant(val)),
            Some(Folded::Threw(_)) => Some(Elem::BOTTOM),
            None => {
                self.remarks
                    .add(Remark::MissingFact(format!("the value of `{}`", primitive.name())));
                None
            }
        }
    }

    /// Applies a rule to each member of a union and merges, last first, as Julia's nesting has it.
    fn over_members(self, ty: Ty, rule: impl Fn(Ty) -> Elem) -> Elem {
        self.types
            .alternatives(ty)
            .into_iter()
            .rfold(Elem::BOTTOM, |later, member| self.lattice.merge(rule(member), later))
    }
}

/// A one-based index, counted from zero.
fn from_one(index: i64) -> Option<usize> {
    usize::try_from(index).ok()?.checked_sub(1)
}

/// Whether a rule covers a call on this many arguments, followed by any number if it `has_more`.
pub(super) fn covers_count(primitive: Primitive, count: usize, has_more: bool) -> bool {
    allows(&arity(primitive), count, has_more)
}

fn allows(arity: &RangeInclusive<usize>, count: usize, has_more: bool) -> bool {
    count <= *arity.end() && (has_more || count >= *arity.start())
}

pub(super) fn arity(primitive: Primitive) -> RangeInclusive<usize> {
    match primitive {
        Primitive::Builtin(builtin) => builtin_arity(builtin),
        Primitive::Intrinsic(intrinsic) => intrinsics::arity(intrinsic),
    }
}

fn builtin_arity(builtin: Builtin) -> RangeInclusive<usize> {
    use Builtin::*;
    match builtin {
        CurrentScope => 0..=0,
        TypeOf | FieldCount | SizeOf | Throw | SvecLen | MemoryRefOffset => 1..=1,
        MemoryRefNew => 1..=3,
        Identical | Isa | Subtype | TypeAssert | SvecRef | GetBindingType | MemoryNew
        | CompilerBarrier | ArraySize => 2..=2,
        FieldType | IsDefined | GetGlobal => 2..=3,
        GetField | Finalizer | IsDefinedGlobal => 2..=4,
        IfElse | TypeVar | MemoryRefGet | MemoryRefIsAssigned => 3..=3,
        SetField | SwapField | SetGlobal | SwapGlobal => 3..=4,
        SetFieldOnce | SetGlobalOnce => 3..=5,
        MemoryRefSet | MemoryRefSwap => 4..=4,
        ModifyField | ModifyGlobal => 4..=5,
        ReplaceField | ReplaceGlobal => 4..=6,
        MemoryRefModify | MemoryRefSetOnce => 5..=5,
        MemoryRefReplace => 6..=6,
        Tuple | Svec | DoNotDelete => 0..=MANY,
        ApplyType | Expr | ThrowMethodError | Applicable | InvokeLatest | ComputeSparams => {
            1..=MANY
        }
        ApplyIterate | Invoke | InvokeInWorld | CallInWorldTotal => 2..=MANY,
        ArrayRef | ConstArrayRef => 3..=MANY,
        ArraySet => 4..=MANY,
    }
}
