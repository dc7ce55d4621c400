//! Julia's cost model, and the verdict on inlining that it gives.

use std::cell::LazyCell;

use super::function::{Function, Id, Instruction, Kind, Value};
use crate::infer::{Analysis, Frame};
use crate::ir::{Builtin, Inlining, Intrinsic, Node, Op, Primitive};
use crate::lattice::Elem;
use crate::listing::{Ground, INFINITE_COST};
use crate::types::{Module, Ty};
use crate::world::{Prices, World};

pub const THRESHOLD: i64 = 100;
const TUPLE_RESULT_BONUS: i64 = 250;
const DECLARED_INLINE_BONUS: i64 = 1900;
const PROTOCOL_BONUS: i64 = 400;

pub const KNOWN_CALL: i64 = 20;
const DYNAMIC_CALL: i64 = 1000;
const BACKWARD_JUMP: i64 = 40;

/// All that the model asks about an operand.
#[derive(Clone, Copy)]
pub struct Priced {
    /// `None` for a concrete type that the world does not have, as in a paste.
    pub ty: Option<Ty>,
    pub is_constant: bool,
}

/// What settles whether a frame is inlined, unless it is limited or a mere constant.
pub fn ground(analysis: &Analysis, frame: &Frame) -> Ground {
    match frame.code.body.inlining {
        Inlining::Never => Ground::MarkedNoinline,
        Inlining::Always if analysis.world.types.is_dispatch_tuple(frame.instance.signature) => {
            Ground::MarkedInline
        }
        Inlining::Unstated if frame.result.is_bottom() => Ground::NeverReturns,
        _ => Ground::Cost,
    }
}

/// The most that a frame may cost and still be inlined.
pub fn threshold(analysis: &Analysis, frame: &Frame) -> i64 {
    let types = &analysis.world.types;
    let returns = frame.result.ty();
    let is_protocol = [Module::BASE, Module::CORE].contains(&frame.method.module)
        && ["iterate", "unsafe_convert", "cconvert"].contains(&types.text(frame.method.name));
    let bonuses = [
        (types.subtype(returns, Ty::TUPLE) && !types.is_concrete(returns), TUPLE_RESULT_BONUS),
        (frame.code.body.inlining == Inlining::Always, DECLARED_INLINE_BONUS),
        (is_protocol, PROTOCOL_BONUS),
    ];
    THRESHOLD + bonuses.iter().filter(|bonus| bonus.0).map(|bonus| bonus.1).sum::<i64>()
}

/// Whether a frame's optimized code is within its threshold.
pub fn is_cheap(analysis: &Analysis, frame: &Frame, function: &Function) -> bool {
    let threshold = LazyCell::new(|| threshold(analysis, frame));
    let mut total = 0i64;
    function.code().all(|(block, id)| {
        total = total.saturating_add(cost(analysis, function, block, id));
        total <= THRESHOLD || total <= *threshold
    })
}

/// For each typed statement that is reached, what the instructions that came from it cost together.
pub fn typed_costs(analysis: &Analysis, frame: &Frame, function: &Function) -> Vec<Option<i64>> {
    let mut costs: Vec<_> = frame.statements.iter().map(|one| one.as_ref().map(|_| 0i64)).collect();
    for (block, id) in function.code() {
        let sum = &mut costs[function[id].origin()];
        *sum = Some(sum.unwrap_or(0).saturating_add(cost(analysis, function, block, id)));
    }
    costs
}

/// The cost of an instruction that stands in this block.
pub fn cost(analysis: &Analysis, function: &Function, block: usize, id: Id) -> i64 {
    let (instruction, operands) = (&function[id], function.operands(id));
    let elem = |&operand: &Value| function.elem(analysis, operand);
    let Analysis { world, .. } = analysis;
    let prices = &world.release.rules.prices;
    match &instruction.kind {
        Kind::Call | Kind::Invoke(_) if instruction.result.is_bottom() => 0,
        Kind::Call => dynamic_cost(prices, instruction),
        Kind::Invoke(_) => KNOWN_CALL,
        Kind::Primitive(Primitive::Builtin(Builtin::Isa)) if prices.penalizes_union_tests => {
            let is_union = |elem: Elem| world.types.members(&elem.ty()).len() > 1;
            let is_penalized = operands.first().map(elem).is_some_and(is_union)
                && function.arguments.iter().copied().any(is_union);
            if is_penalized { DYNAMIC_CALL } else { 1 }
        }
        &Kind::Primitive(primitive) => {
            let priced =
                |it: Elem| Priced { ty: Some(it.ty()), is_constant: it.constant().is_some() };
            primitive_cost(
                world,
                primitive,
                instruction,
                operands.iter().map(|it| priced(elem(it))),
            )
        }
        &Kind::Lowered(op) => lowered_cost(world, &function[op], instruction.result),
        Kind::Enter(_) => INFINITE_COST,
        kind => {
            let targets = kind.successors().unwrap_or_default();
            BACKWARD_JUMP
                * targets.iter().filter(|&&target| target as usize <= block).count() as i64
        }
    }
}

/// The cost of the statement at `at` of code that Julia printed. Only a primitive needs `operands`,
/// which leave out the primitive itself.
pub fn printed_cost(
    world: &World,
    (at, op): (usize, &Op),
    primitive: Option<Primitive>,
    operands: &[Priced],
    result: Elem,
) -> i64 {
    let if_it_returns = |cost| if result.is_bottom() { 0 } else { cost };
    match (op, primitive) {
        (_, Some(primitive)) => {
            let call = Instruction::new(Kind::Primitive(primitive), result, at);
            primitive_cost(world, primitive, &call, operands.iter().copied())
        }
        (Op::Call(_), _) => if_it_returns(DYNAMIC_CALL),
        (Op::Optimized(node, _), _) if **node == Node::Invoke => if_it_returns(KNOWN_CALL),
        (Op::Enter { .. }, _) => INFINITE_COST,
        _ if op.target().is_some_and(|target| target as usize <= at) => BACKWARD_JUMP,
        _ => lowered_cost(world, op, result),
    }
}

fn dynamic_cost(prices: &Prices, call: &Instruction) -> i64 {
    prices.error_path.filter(|_| call.is_on_error_path).unwrap_or(DYNAMIC_CALL)
}

fn lowered_cost(world: &World, op: &Op, result: Elem) -> i64 {
    match op {
        Op::Foreign(_) if world.release.rules.prices.foreign_is_plain_call => {
            if result.is_bottom() { 0 } else { KNOWN_CALL }
        }
        Op::Foreign(foreign) => {
            let name = foreign.name.map(|name| world.types.text(name));
            if name == Some("jl_string_ptr") { 1 } else { KNOWN_CALL }
        }
        Op::CopyAst(_) => 100,
        _ => 0,
    }
}

fn primitive_cost(
    world: &World,
    primitive: Primitive,
    call: &Instruction,
    mut operands: impl ExactSizeIterator<Item = Priced>,
) -> i64 {
    use Builtin::*;
    let (types, prices) = (&world.types, &world.release.rules.prices);
    let builtin = match primitive {
        Primitive::Builtin(builtin) => builtin,
        Primitive::Intrinsic(intrinsic) => return intrinsic_cost(prices, intrinsic, operands),
    };
    let on_known = |memory: Option<Priced>, cost| match memory {
        Some(memory) if memory.ty.is_none_or(|ty| types.is_concrete(ty)) => cost,
        _ => DYNAMIC_CALL,
    };
    let is_one_type = |it: Priced| it.ty.map_or(it.is_constant, |ty| types.only_type(ty).is_some());
    match builtin {
        GetField | Tuple | GetGlobal | Throw | FieldType | DoNotDelete | GetBindingType => 0,
        Identical | Isa | TypeOf | IfElse | IsDefined | SizeOf | FieldCount | MemoryRefNew => 1,
        SvecLen | SvecRef => prices.svec_read,
        SetGlobal => prices.global_assignment,
        MemoryRefGet | MemoryRefIsAssigned => on_known(operands.next(), 1),
        MemoryRefSet => on_known(operands.next(), 5),
        ArrayRef | ConstArrayRef | ArraySet => on_known(operands.nth(1), 4),
        TypeAssert => {
            if operands.nth(1).is_some_and(is_one_type) {
                1
            } else {
                4
            }
        }
        // With its operator resolved, it is priced as the call that it makes.
        ModifyField | ModifyGlobal if call.targets.len() == 1 => KNOWN_CALL,
        SetField | SwapField | ModifyField | ReplaceField | SetFieldOnce | SwapGlobal
        | ModifyGlobal | ReplaceGlobal | SetGlobalOnce => 3,
        ArraySize => 4,
        MemoryRefOffset | CompilerBarrier | Finalizer => 5,
        Subtype | ApplyType | MemoryNew => 10,
        Applicable => 40,
        Expr | TypeVar => 100,
        Invoke if call.result.is_bottom() => 0,
        Invoke => dynamic_cost(prices, call),
        ThrowMethodError => prices.throw_method_error,
        _ => KNOWN_CALL,
    }
}

/// An operation on values of one type is about half price when only one of them varies.
fn intrinsic_cost(
    prices: &Prices,
    intrinsic: Intrinsic,
    mut operands: impl ExactSizeIterator<Item = Priced>,
) -> i64 {
    let full = (prices.intrinsic)(intrinsic);
    let may_be = prices.discounts_constants
        && operands.len() >= 2
        && !matches!(intrinsic, Intrinsic::Cglobal | Intrinsic::Llvmcall);
    let (mut varying, mut shared) = (0, None);
    let is_discounted = may_be
        && operands.all(|operand| {
            varying += usize::from(!operand.is_constant);
            varying <= 1 && *shared.get_or_insert(operand.ty) == operand.ty
        });
    if is_discounted { (full - 1).max(0) / 2 } else { full }
}
