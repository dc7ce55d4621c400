//! Intrinsics, by family: the members of one take, return and throw the same things.

use std::ops::RangeInclusive;

use super::arithmetic::compute;
use super::memory::LOADS;
use super::{MANY, Rules};
use crate::infer::{Claim, Effects, Outcome};
use crate::ir::{Intrinsic, Primitive};
use crate::lattice::Elem;
use crate::types::{Shape, Ty, TypeName, Val, Value};

#[derive(Clone, Copy, PartialEq)]
enum Family {
    /// Operands of one primitive type, which is also the result's.
    Arithmetic {
        operands: usize,
    },
    Comparison,
    Shift,
    /// Returns the result and whether it overflowed.
    Overflowing,
    CheckedDivision,
    /// Takes the type to convert to, then the value.
    Conversion,
    /// Pointers, foreign code and the machine: each has a rule of its own.
    Other {
        operands: usize,
    },
}

fn family(intrinsic: Intrinsic) -> Family {
    use Intrinsic::*;
    match intrinsic {
        NegInt | NotInt | BswapInt | CtpopInt | CtlzInt | CttzInt | NegFloat | NegFloatFast
        | AbsFloat | CeilLlvm | FloorLlvm | TruncLlvm | RintLlvm | SqrtLlvm | SqrtLlvmFast => {
            Family::Arithmetic { operands: 1 }
        }
        AddInt | SubInt | MulInt | SdivInt | UdivInt | SremInt | UremInt | AndInt | OrInt
        | XorInt | FlipsignInt | AddFloat | SubFloat | MulFloat | DivFloat | MinFloat
        | MaxFloat | AddFloatFast | SubFloatFast | MulFloatFast | DivFloatFast | MinFloatFast
        | MaxFloatFast | CopysignFloat => Family::Arithmetic { operands: 2 },
        FmaFloat | MuladdFloat => Family::Arithmetic { operands: 3 },
        EqInt | NeInt | SltInt | UltInt | SleInt | UleInt | EqFloat | NeFloat | LtFloat
        | LeFloat | EqFloatFast | NeFloatFast | LtFloatFast | LeFloatFast | Fpiseq => {
            Family::Comparison
        }
        ShlInt | LshrInt | AshrInt => Family::Shift,
        CheckedSaddInt | CheckedUaddInt | CheckedSsubInt | CheckedUsubInt | CheckedSmulInt
        | CheckedUmulInt => Family::Overflowing,
        CheckedSdivInt | CheckedUdivInt | CheckedSremInt | CheckedUremInt => {
            Family::CheckedDivision
        }
        Bitcast | SextInt | ZextInt | TruncInt | Fptoui | Fptosi | Uitofp | Sitofp | Fptrunc
        | Fpext => Family::Conversion,
        HaveFma | AtomicFence | Arraylen | Cglobal => Family::Other { operands: 1 },
        AddPtr | SubPtr | AtomicPointerref => Family::Other { operands: 2 },
        Pointerref | AtomicPointerset | AtomicPointerswap | Llvmcall => {
            Family::Other { operands: 3 }
        }
        Pointerset | AtomicPointermodify => Family::Other { operands: 4 },
        AtomicPointerreplace => Family::Other { operands: 5 },
    }
}

pub(super) fn arity(intrinsic: Intrinsic) -> RangeInclusive<usize> {
    match (intrinsic, family(intrinsic)) {
        (Intrinsic::Llvmcall, _) => 3..=MANY,
        (Intrinsic::Cglobal, _) => 1..=2,
        (_, Family::Arithmetic { operands } | Family::Other { operands }) => operands..=operands,
        _ => 2..=2,
    }
}

impl Rules<'_> {
    pub(super) fn intrinsic(self, intrinsic: Intrinsic, args: &[Elem]) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let name = Primitive::Intrinsic(intrinsic).name();
        let first = args[0].ty();
        let takes_floats = ["_float", "_llvm", "_fast"].iter().any(|end| name.ends_with(end))
            || intrinsic == Intrinsic::Fpiseq;
        let are_alike = args.iter().all(|arg| arg.ty() == first)
            && self.width(first).is_some()
            && (!takes_floats || self.is_float(first));
        let (ty, nothrow) = match family(intrinsic) {
            Family::Arithmetic { .. } => (first, are_alike),
            Family::Comparison => (Ty::BOOL, are_alike),
            Family::Shift => (first, args.iter().all(|arg| self.width(arg.ty()).is_some())),
            Family::Overflowing => (types.tuple(&[first, Ty::BOOL]), are_alike),
            Family::CheckedDivision => {
                (first, are_alike && self.can_divide(intrinsic, args[0], args[1]))
            }
            Family::Conversion => {
                let target = self.instances(args[0]);
                (
                    target.ty,
                    target.is_concrete && self.can_convert(intrinsic, args[1].ty(), target.ty),
                )
            }
            Family::Other { .. } => return self.other_intrinsic(intrinsic, args),
        };
        let constants =
            lattice.values_to_fold(args).filter(|_| intrinsic != Intrinsic::SqrtLlvmFast);
        let result = self
            .logic(intrinsic, args)
            .or_else(|| {
                let computed = compute(types, intrinsic, constants.as_ref().filter(|_| nothrow)?);
                computed.map(|val| lattice.constant(val))
            })
            .or_else(|| self.evaluate(Primitive::Intrinsic(intrinsic), &constants?))
            .unwrap_or(Elem::of(ty));
        // Fast math may round differently from one compilation to the next.
        let outcome = Outcome::new(
            result,
            Effects { consistent: Claim::when(!name.ends_with("_fast")), ..Effects::TOTAL },
        );
        match family(intrinsic) {
            _ if nothrow => outcome,
            Family::CheckedDivision if are_alike => outcome.or_throws(Ty::DIVIDE_ERROR),
            _ => outcome.or_throws(Ty::ANY),
        }
    }

    /// What `!`, `&` and `|` give when only part of their operands is known.
    fn logic(self, intrinsic: Intrinsic, args: &[Elem]) -> Option<Elem> {
        let lattice = self.lattice;
        let decided_by = |truth: bool| {
            let is_decided = self.rulebook().decides_logic
                && args.iter().all(|arg| arg.ty() == Ty::BOOL)
                && args.iter().any(|&arg| lattice.truth(arg) == Some(truth));
            is_decided.then(|| lattice.boolean(Some(truth)))
        };
        match intrinsic {
            Intrinsic::NotInt => {
                Some(lattice.conditional(lattice.as_conditional(args[0])?.negated()))
            }
            Intrinsic::AndInt => decided_by(false),
            Intrinsic::OrInt => decided_by(true),
            _ => None,
        }
    }

    /// The size in bytes of a primitive type.
    fn width(self, ty: Ty) -> Option<u32> {
        match self.types.shape_of(ty)? {
            Shape::Primitive { bytes } => Some(bytes),
            _ => None,
        }
    }

    fn is_float(self, ty: Ty) -> bool {
        matches!(ty, Ty::FLOAT16 | Ty::FLOAT32 | Ty::FLOAT64)
    }

    fn can_divide(self, intrinsic: Intrinsic, dividend: Elem, divisor: Elem) -> bool {
        let bits = |elem: Elem| match *self.types.value(elem.constant()?) {
            Value::Bits { bits, .. } => Some(bits),
            _ => None,
        };
        let (Some(by), Some(bytes @ 1..=16)) = (bits(divisor), self.width(divisor.ty())) else {
            return false;
        };
        let (minus_one, minimum) = (u128::MAX >> (128 - 8 * bytes), 1 << (8 * bytes - 1));
        let may_overflow = intrinsic == Intrinsic::CheckedSdivInt
            && by == minus_one
            && bits(dividend).is_none_or(|bits| bits == minimum);
        by != 0 && !may_overflow
    }

    fn can_convert(self, intrinsic: Intrinsic, from: Ty, to: Ty) -> bool {
        let (Some(from_width), Some(to_width)) = (self.width(from), self.width(to)) else {
            return false;
        };
        match intrinsic {
            Intrinsic::Bitcast => from_width == to_width,
            Intrinsic::Fptoui | Intrinsic::Fptosi => self.is_float(from),
            Intrinsic::Uitofp | Intrinsic::Sitofp => self.is_float(to),
            Intrinsic::Fpext => self.is_float(from) && self.is_float(to) && to_width > from_width,
            Intrinsic::Fptrunc => self.is_float(from) && self.is_float(to) && to_width < from_width,
            Intrinsic::TruncInt => to_width < from_width,
            _ => to_width > from_width,
        }
    }

    fn other_intrinsic(self, intrinsic: Intrinsic, args: &[Elem]) -> Outcome {
        use Intrinsic::*;
        let (types, lattice) = (self.types, self.lattice);
        let pointer = args[0];
        let pointee = self.item_type(pointer.ty(), TypeName::PTR, 0);
        let is_pointer = types.params_of(types.unwrap(pointer.ty()), TypeName::PTR).is_some();
        let declared = (is_pointer && types.is_concrete(pointer.ty())).then_some(pointee);
        let can_access = |indices: &[Elem]| {
            declared.is_some_and(|ty| ty == Ty::ANY || types.is_concrete(ty))
                && indices.iter().all(|index| index.ty() == Ty::INT)
        };
        let stores = Effects { consistent: Claim::ALWAYS, ..Effects::OPAQUE };
        match intrinsic {
            AddPtr | SubPtr => {
                let folded = lattice
                    .values_to_fold(args)
                    .and_then(|values| self.evaluate(Primitive::Intrinsic(intrinsic), &values));
                let is_address = match self.rulebook().offsets_pointers {
                    true => is_pointer,
                    false => pointer.ty() == Ty::UINT64,
                };
                let nothrow = is_address && args[1].ty() == Ty::UINT64;
                Outcome::new(
                    folded.unwrap_or(Elem::of(pointer.ty())),
                    Effects { nothrow, ..Effects::TOTAL },
                )
            }
            HaveFma => Outcome::new(
                Elem::BOOL,
                Effects {
                    nothrow: self.width(self.instances(args[0]).ty).is_some(),
                    ..Effects::VARIES
                },
            ),
            Arraylen => {
                let nothrow = lattice.is_a(args[0], types.wrapper(TypeName::ARRAY));
                Outcome::new(Elem::of(Ty::INT), Effects { nothrow, ..LOADS })
            }
            Cglobal => {
                let target =
                    args.get(1).map_or(Some(Ty::NOTHING), |ty| types.type_parameter(ty.ty()));
                let ty = target.map_or_else(
                    || types.wrapper(TypeName::PTR),
                    |target| types.data(TypeName::PTR, &[target]),
                );
                Outcome::new(Elem::of(ty), Effects::VARIES).or_throws(Ty::ANY)
            }
            Pointerref => {
                let effects = Effects {
                    nothrow: can_access(&args[1..]),
                    inaccessible_memory_only: Claim::UNPROVEN,
                    ..Effects::VARIES
                };
                Outcome::new(Elem::of(pointee), effects)
            }
            Pointerset => Outcome::new(
                pointer,
                Effects {
                    nothrow: can_access(&args[2..]) && lattice.is_a(args[1], pointee),
                    ..stores
                },
            ),
            AtomicFence => Outcome::new(lattice.constant(Val::NOTHING), stores),
            AtomicPointerset => Outcome::new(pointer, stores),
            AtomicPointerref | AtomicPointerswap => {
                Outcome::new(Elem::of(pointee), Effects::OPAQUE)
            }
            AtomicPointerreplace => Outcome::new(self.old_and_success(declared), Effects::OPAQUE),
            AtomicPointermodify => Outcome::new(self.old_and_new(declared), Effects::UNKNOWN),
            _ => Outcome::new(Elem::of(self.denoted(args[1]).ty), Effects::UNKNOWN),
        }
    }
}
