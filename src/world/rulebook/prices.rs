//! What each series' inliner charges.

use crate::ir::Intrinsic;

#[derive(Debug)]
pub struct Prices {
    /// An intrinsic's price before any discount.
    pub intrinsic: fn(Intrinsic) -> i64,
    /// Whether an intrinsic is about half price when only one of its operands varies.
    pub discounts_constants: bool,
    /// What a dynamic call costs on the way to a `throw`, if less than elsewhere.
    pub error_path: Option<i64>,
    /// Whether `isa` on a union costs a dynamic call, in a method whose signature has a union.
    pub penalizes_union_tests: bool,
    /// Whether a foreign call is priced like a known call, and so is free if it never returns.
    /// Otherwise taking a string's address is the only cheap one.
    pub foreign_is_plain_call: bool,
    pub throw_method_error: i64,
    pub svec_read: i64,
    /// Before 1.12 it is a statement of its own, and no call of `setglobal!`.
    pub global_assignment: i64,
}

pub const JULIA_1_10: Prices = Prices {
    intrinsic: intrinsic_in_1_10,
    discounts_constants: false,
    penalizes_union_tests: true,
    foreign_is_plain_call: true,
    ..JULIA_1_11
};

pub const JULIA_1_11: Prices =
    Prices { error_path: Some(20), svec_read: 20, global_assignment: 20, ..JULIA_1_12 };

pub const JULIA_1_12: Prices = Prices {
    intrinsic,
    discounts_constants: true,
    error_path: None,
    penalizes_union_tests: false,
    foreign_is_plain_call: false,
    throw_method_error: 1000,
    svec_read: 1,
    global_assignment: 3,
};

pub const JULIA_1_13: Prices = Prices { throw_method_error: 0, ..JULIA_1_12 };

fn intrinsic(intrinsic: Intrinsic) -> i64 {
    use Intrinsic::*;
    match intrinsic {
        Bitcast | SextInt | ZextInt | TruncInt | NegInt | NotInt => 0,
        AddInt | SubInt | AndInt | OrInt | XorInt | ShlInt | LshrInt | AshrInt | EqInt | NeInt
        | SltInt | SleInt | UltInt | UleInt | CtlzInt | CttzInt | CtpopInt | BswapInt
        | FlipsignInt | Sitofp | Uitofp | Fptosi | Fptoui | Fptrunc | Fpext | Fpiseq | NegFloat
        | NegFloatFast | MinFloat | MinFloatFast | MaxFloat | MaxFloatFast | EqFloatFast
        | NeFloatFast | LtFloatFast | LeFloatFast | AddPtr | SubPtr | HaveFma => 1,
        AddFloat | AddFloatFast | SubFloat | SubFloatFast | EqFloat | NeFloat | LtFloat
        | LeFloat | AbsFloat | CopysignFloat | CheckedSaddInt | CheckedUaddInt | CheckedSsubInt
        | CheckedUsubInt => 2,
        MulInt => 3,
        Pointerref | AtomicPointerref | AtomicFence | Arraylen => 4,
        CheckedSmulInt | CheckedUmulInt | Pointerset | AtomicPointerset | AtomicPointerswap
        | AtomicPointermodify | AtomicPointerreplace | Cglobal => 5,
        MulFloat | MulFloatFast | FmaFloat | MuladdFloat => 8,
        DivFloat | DivFloatFast | CeilLlvm | FloorLlvm | TruncLlvm | RintLlvm => 10,
        // Julia's table says 10, but its check of the operand count never lets that apply.
        Llvmcall => 20,
        SdivInt | UdivInt | SremInt | UremInt | SqrtLlvm | SqrtLlvmFast => 20,
        CheckedSdivInt | CheckedUdivInt | CheckedSremInt | CheckedUremInt => 40,
    }
}

fn intrinsic_in_1_10(of: Intrinsic) -> i64 {
    use Intrinsic::*;
    match of {
        Bitcast | SextInt | ZextInt | TruncInt | NegInt | AddFloat | AddFloatFast | SubFloat
        | SubFloatFast => 1,
        MulFloatFast => 2,
        MulInt | MulFloat => 4,
        FmaFloat | MuladdFloat => 5,
        CheckedSaddInt | CheckedUaddInt | CheckedSsubInt | CheckedUsubInt | CheckedSmulInt
        | CheckedUmulInt | Llvmcall => 10,
        DivFloat => 20,
        SdivInt | UdivInt | SremInt | UremInt => 30,
        _ => intrinsic(of),
    }
}
