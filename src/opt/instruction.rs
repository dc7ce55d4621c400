//! One instruction of SSA form. Its lists are kept by the function that it is part of.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::lists::List;
use crate::infer::{Effects, FrameId};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::types::{Sym, Val};
use crate::world::{MethodId, NamedConstant};

/// Names an instruction, and the value that it yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// What listings and rulings call it.
    pub fn number(self) -> usize {
        self.index() + 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Value {
    Result(Id),
    Argument(u32),
    Constant(Val),
    /// A constant too large to spell out.
    Named(NamedConstant),
}

impl Value {
    pub fn id(self) -> Option<Id> {
        if let Value::Result(id) = self { Some(id) } else { None }
    }
}

pub type Values = SmallVec<[Value; 6]>;

/// Names one of a function's lowered operations.
#[derive(Clone, Copy, Debug)]
pub struct OpId(pub u32);

/// Blocks and variables are named by their numbers.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// The function, then its arguments; the method is chosen at run time.
    Call,
    /// The function, then its arguments; the method is known.
    Invoke(MethodId),
    /// The arguments alone.
    Primitive(Primitive),
    /// The type, then the fields.
    New,
    /// An operation that no pass looks into. The instruction's operands, if it has any, stand for
    /// the operation's own.
    Lowered(OpId),
    /// Whether bounds are checked here, once inlining has settled it.
    BoundsCheck(Option<bool>),
    ThrowUndefIfNot(Sym),
    /// Its operand, known to lie within the instruction's result.
    Pi,
    /// One operand for each of these predecessors. From any other the value is undefined.
    Phi(List<u32>),
    /// Records a variable's value, or that it has none, for a handler.
    Upsilon,
    /// The value of whichever of its operands, all upsilons, ran last.
    PhiC,
    /// The value of a variable that nothing has assigned. No path that runs uses it.
    Undefined,
    /// Reads a variable. Exists only until `promote` has run.
    Load(u32),
    /// Assigns a variable, or with no operand undefines it. Exists only until `promote` has run.
    Store(u32),
    Goto(u32),
    /// Where to go on true, and on false.
    Branch([u32; 2]),
    /// The body, then the handler or, for want of one, the body again. Its operand, if any, is the
    /// new scope.
    Enter([u32; 2]),
    /// Ends the `try`s that its operands entered.
    Leave(u32),
    Return,
    Unreachable,
}

impl Kind {
    pub const fn builtin(builtin: Builtin) -> Kind {
        Kind::Primitive(Primitive::Builtin(builtin))
    }

    /// The blocks that can run next; `None` unless it ends a block.
    pub fn successors(&self) -> Option<&[u32]> {
        match self {
            Kind::Goto(next) | Kind::Leave(next) => Some(std::slice::from_ref(next)),
            Kind::Enter(arms) if self.handler().is_none() => Some(&arms[..1]),
            Kind::Branch(arms) | Kind::Enter(arms) => Some(arms),
            Kind::Return | Kind::Unreachable => Some(&[]),
            _ => None,
        }
    }

    pub fn handler(self) -> Option<usize> {
        match self {
            Kind::Enter([body, handler]) if handler != body => Some(handler as usize),
            _ => None,
        }
    }

    /// Renames the blocks that it jumps to.
    pub fn redirect(&mut self, to: impl Fn(u32) -> u32) {
        match self {
            Kind::Goto(next) | Kind::Leave(next) => *next = to(*next),
            Kind::Branch(arms) | Kind::Enter(arms) => *arms = arms.map(to),
            _ => {}
        }
    }

    /// Whether it can stand before a phi. In a block, nothing else does.
    pub fn is_join(self) -> bool {
        matches!(self, Kind::Phi(_) | Kind::PhiC | Kind::Undefined)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub kind: Kind,
    pub operands: List<Value>,
    pub result: Elem,
    pub effects: Effects,
    /// The statement of the frame's typed code that it comes from.
    pub origin: u32,
    /// The frames that a call can reach.
    pub targets: List<FrameId>,
    /// Whether a dynamic call can reach no method but those of its targets.
    pub has_all_targets: bool,
    /// If inlining brought it: the callee, and its number in that callee's code, from one.
    pub copied_from: Option<(FrameId, NonZeroU32)>,
    /// The slot of the frame that was first assigned its value. Slot 0 is never assigned.
    pub variable: Option<NonZeroU32>,
    /// Whether, in the method that it was written in, it can only lead to a `throw`.
    pub is_on_error_path: bool,
}

const _: () = assert!(size_of::<Instruction>() <= 72);

impl Instruction {
    /// An instruction with no effects, and no operands yet.
    pub fn new(kind: Kind, result: Elem, origin: usize) -> Self {
        let (operands, targets, origin) = (List::EMPTY, List::EMPTY, origin as u32);
        let (effects, copied_from, variable) = (Effects::TOTAL, None, None);
        Self {
            kind,
            operands,
            result,
            effects,
            origin,
            targets,
            has_all_targets: false,
            copied_from,
            variable,
            is_on_error_path: false,
        }
    }

    pub fn with_effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    pub fn origin(&self) -> usize {
        self.origin as usize
    }

    /// The callee that inlining brought it from, and its index in that callee's code.
    pub fn original(&self) -> Option<(FrameId, u32)> {
        self.copied_from.map(|(callee, number)| (callee, number.get() - 1))
    }

    pub fn builtin(&self) -> Option<Builtin> {
        match self.kind {
            Kind::Primitive(Primitive::Builtin(builtin)) => Some(builtin),
            _ => None,
        }
    }

    /// Turns the call of a builtin or an intrinsic into that primitive.
    pub fn call_directly(&mut self, primitive: Primitive) {
        (self.kind, self.operands) = (Kind::Primitive(primitive), self.operands.without_first());
    }
}
