//! A method's code as a list of statements: as lowered, or as a paste has it.
//!
//! Statements, slots and static parameters count from zero here, and from one on the screen.

use crate::types::{Module, Sym, Ty, Val};

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub statements: Vec<Statement>,
    /// The arguments come first, starting with the function itself.
    pub slots: Vec<SlotInfo>,
    pub argument_count: usize,
    /// Whether the last argument is a tuple of all that remain.
    pub is_vararg: bool,
    pub inlining: Inlining,
    pub propagates_inbounds: bool,
    /// For a generated body that stands for another method when recursion is limited: that
    /// method's number.
    pub limited_as: Option<u32>,
}

/// An argument or a local variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Slot(pub u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct SlotInfo {
    /// Empty for a temporary.
    pub name: Sym,
}

/// `@inline` and `@noinline`, at a definition or at a call.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Inlining {
    #[default]
    Unstated,
    Always,
    Never,
}

bitflags::bitflags! {
    /// What `@assume_effects` promised, in the order of Julia 1.12's bits.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Assumptions: u16 {
        const CONSISTENT = 1;
        const EFFECT_FREE = 1 << 1;
        const NOTHROW = 1 << 2;
        const TERMINATES_GLOBALLY = 1 << 3;
        const TERMINATES_LOCALLY = 1 << 4;
        const NO_TASK_STATE = 1 << 5;
        const INACCESSIBLE_MEMORY_ONLY = 1 << 6;
        const NO_UB = 1 << 7;
        const NO_UB_IF_NO_INBOUNDS = 1 << 8;
        const CONSISTENT_OVERLAY = 1 << 9;
        const NO_RETURN_TYPE_CALL = 1 << 10;
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub op: Op,
    /// The slot that receives the result.
    pub assigns: Option<Slot>,
    /// The line in the method's own file, or 0.
    pub line: u32,
    pub inbounds: bool,
    pub inlining: Inlining,
    pub assumes: Assumptions,
}

impl Statement {
    /// With no variable, line or flags.
    pub fn of(op: Op) -> Self {
        let (inlining, assumes) = Default::default();
        Self { op, assigns: None, line: 0, inbounds: false, inlining, assumes }
    }

    /// Whether it only names a global or a literal, as half of all statements do.
    pub fn is_bare_name(&self) -> bool {
        matches!(self.op, Op::Read(Operand::Global(..) | Operand::Literal(_)))
            && self.assigns.is_none()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    /// The result of the statement at this index.
    Ssa(u32),
    Slot(Slot),
    Literal(Val),
    Global(Module, Sym),
    StaticParam(u32),
    /// Whether bounds are checked here: `Expr(:boundscheck)`.
    BoundsCheck,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Op {
    /// No effect and the value `nothing`: `meta`, `loopinfo`, `inbounds` and the like, by head.
    Marker(Sym),
    Read(Operand),
    /// The function, then its arguments.
    Call(Vec<Operand>),
    /// The type, then the fields.
    New(Vec<Operand>),
    /// The type and a tuple of the fields.
    SplatNew([Operand; 2]),
    Foreign(Box<Foreign>),
    /// The argument type, the bounds of the return type, whether inference may look inside, then
    /// the captures. `method` is the number of the closure's method.
    NewOpaqueClosure {
        method: u32,
        operands: Vec<Operand>,
    },
    IsDefined(Operand),
    /// Throws `UndefVarError(name)` unless the operand is true.
    ThrowUndefIfNot(Sym, Operand),
    /// Makes a variable undefined again, as at the top of a loop's body.
    Undefine(Slot),
    CopyAst(Operand),
    PreserveBegin(Vec<Operand>),
    PreserveEnd(Operand),
    Goto(u32),
    GotoIfNot(Operand, u32),
    Return(Operand),
    /// Starts a `try`. Without a handler it only sets the dynamic scope.
    Enter {
        handler: Option<u32>,
        scope: Option<Operand>,
    },
    /// Ends the `try`s that these `Enter` statements started.
    Leave(Vec<u32>),
    /// The exception being handled.
    Exception,
    PopException(Operand),
    /// A head that the engine does not model: its result is `Any`, with the worst effects.
    Unmodelled(Sym, Vec<Operand>),
    /// Only in a listing that Julia printed after optimizing it. Inference never meets one.
    Optimized(Box<Node>, Vec<Operand>),
}

/// The statements that only Julia's optimizer makes.
#[derive(Clone, PartialEq, Debug)]
pub enum Node {
    /// Of the function, then its arguments.
    Invoke,
    /// For each operand, the last statement of the block that it comes from.
    Phi(Vec<u32>),
    PhiC,
    Upsilon,
    /// Its operand, known to be of this type.
    Pi(Ty),
    Unreachable,
}

/// A `ccall`. Its types may mention the variables of the method's signature.
#[derive(Clone, PartialEq, Debug)]
pub struct Foreign {
    /// The C function's name, when it is a constant.
    pub name: Option<Sym>,
    /// Whether the name surely means the function of the C library or of Julia's own libraries.
    pub is_standard: bool,
    pub returns: Ty,
    pub parameter_types: Vec<Ty>,
    pub assumes: Assumptions,
    /// The function, the arguments, then the objects kept alive.
    pub operands: Vec<Operand>,
}

impl Op {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Op::Call(all)
            | Op::New(all)
            | Op::PreserveBegin(all)
            | Op::NewOpaqueClosure { operands: all, .. }
            | Op::Unmodelled(_, all)
            | Op::Optimized(_, all) => all,
            Op::SplatNew(all) => all,
            Op::Foreign(foreign) => &foreign.operands,
            Op::Read(one)
            | Op::IsDefined(one)
            | Op::ThrowUndefIfNot(_, one)
            | Op::CopyAst(one)
            | Op::PreserveEnd(one)
            | Op::GotoIfNot(one, _)
            | Op::Return(one)
            | Op::PopException(one) => std::slice::from_ref(one),
            Op::Enter { scope, .. } => scope.as_slice(),
            Op::Marker(_) | Op::Undefine(_) | Op::Goto(_) | Op::Leave(_) | Op::Exception => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Operand] {
        match self {
            Op::Call(all)
            | Op::New(all)
            | Op::PreserveBegin(all)
            | Op::NewOpaqueClosure { operands: all, .. }
            | Op::Unmodelled(_, all)
            | Op::Optimized(_, all) => all,
            Op::SplatNew(all) => all,
            Op::Foreign(foreign) => &mut foreign.operands,
            Op::Read(one)
            | Op::IsDefined(one)
            | Op::ThrowUndefIfNot(_, one)
            | Op::CopyAst(one)
            | Op::PreserveEnd(one)
            | Op::GotoIfNot(one, _)
            | Op::Return(one)
            | Op::PopException(one) => std::slice::from_mut(one),
            Op::Enter { scope, .. } => scope.as_mut_slice(),
            Op::Marker(_) | Op::Undefine(_) | Op::Goto(_) | Op::Leave(_) | Op::Exception => &mut [],
        }
    }

    /// The statement that this one may jump to.
    pub fn target(&self) -> Option<u32> {
        match *self {
            Op::Goto(target) | Op::GotoIfNot(_, target) => Some(target),
            Op::Enter { handler, .. } => handler,
            _ => None,
        }
    }

    /// False for what only steers control or undefines a variable.
    pub fn has_value(&self) -> bool {
        self.falls_through()
            && !matches!(
                self,
                Op::Enter { .. } | Op::Leave(_) | Op::Undefine(_) | Op::GotoIfNot(..)
            )
    }

    pub fn falls_through(&self) -> bool {
        match self {
            Op::Optimized(node, _) => **node != Node::Unreachable,
            _ => !matches!(self, Op::Goto(_) | Op::Return(_)),
        }
    }
}
