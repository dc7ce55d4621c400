//! What a statement does, and to which operands.

use crate::ir::{self, Node, Op, escaped};
use crate::types::{Types, Val};

/// As in Julia, a head with a list of operands. Jumps' targets are operands too.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Expr {
    /// The variable that receives the result.
    pub assigns: Option<String>,
    pub head: Head,
    pub operands: Vec<Operand>,
    /// A pasted statement is shown as Julia printed it.
    pub verbatim: Option<Box<Verbatim>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Head {
    #[default]
    Read,
    /// The function, then its arguments.
    Call,
    /// A call whose method is known.
    Invoke,
    New,
    SplatNew,
    /// A `ccall`: the function's symbol or pointer, then each argument followed by its type.
    Foreign,
    NewOpaqueClosure,
    IsDefined,
    ThrowUndefIfNot,
    Undefine,
    CopyAst,
    PreserveBegin,
    PreserveEnd,
    Goto,
    /// The target, then the test.
    GotoIfNot,
    Return,
    /// The handler and the scope, either of which may be absent.
    Enter,
    Leave,
    Exception,
    PopException,
    /// Each edge followed by its value.
    Phi,
    PhiC,
    Upsilon,
    /// A value and its type.
    Pi,
    Unreachable,
    /// Any other head, whose symbol is the first operand.
    Other,
}

/// Names, constants and types are spelled as in Julia, with control characters escaped.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    /// The result of the statement with this number.
    Value(usize),
    Variable(String),
    /// The module is left out where the source leaves it out.
    Global {
        module: Option<String>,
        name: String,
    },
    StaticParam(String),
    Symbol(String),
    Constant(String),
    Type(String),
    /// Whether bounds are checked here, once inlining has settled it.
    BoundsCheck(Option<bool>),
    Undefined,
    Jump(Target),
    /// Where control otherwise goes on, if that is not the next block. It comes last.
    Next(Target),
    /// Where a value of a φ comes from.
    Edge(Target),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Target {
    Statement(usize),
    Block(usize),
}

/// A value or a variable, as a statement names it.
#[derive(Clone, Copy)]
pub enum Mention<'a> {
    Value(usize),
    Variable(&'a str),
}

/// Julia's text for a statement, with holes where it names a value, a variable or a target.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Verbatim {
    pub text: String,
    /// What goes at each byte of the text, in order. A target's `#` or `%` stays in the text.
    pub holes: Vec<(usize, Operand)>,
}

impl Expr {
    pub fn new(head: Head, operands: Vec<Operand>) -> Self {
        Self { head, operands, assigns: None, verbatim: None }
    }

    /// `number` gives the number of the statement at an index.
    pub fn of(
        types: &Types,
        op: &Op,
        operand: impl Fn(ir::Operand) -> Operand,
        number: impl Fn(u32) -> usize,
    ) -> Self {
        let all = op.operands().iter().map(|&it| operand(it));
        let plain = |head| Self::new(head, all.clone().collect());
        let led = |head, first: Option<Operand>| {
            Self::new(head, first.into_iter().chain(all.clone()).collect())
        };
        let symbol = |name| Operand::Symbol(escaped(types.text(name)));
        let ty = |ty| Operand::Type(escaped(&types.show(ty)));
        let jump = || op.target().map(|to| Operand::Jump(Target::Statement(number(to))));
        match op {
            Op::Marker(head) | Op::Unmodelled(head, _) => led(Head::Other, Some(symbol(*head))),
            Op::Read(_) => plain(Head::Read),
            Op::Call(_) => plain(Head::Call),
            Op::New(_) => plain(Head::New),
            Op::SplatNew(_) => plain(Head::SplatNew),
            Op::Foreign(foreign) => {
                let function = foreign.name.map(symbol).or_else(|| all.clone().next());
                let arguments = all.clone().skip(1).zip(&foreign.parameter_types);
                let arguments = arguments.flat_map(|(value, &declared)| [value, ty(declared)]);
                Self::new(Head::Foreign, function.into_iter().chain(arguments).collect())
            }
            Op::NewOpaqueClosure { .. } => plain(Head::NewOpaqueClosure),
            Op::IsDefined(_) => plain(Head::IsDefined),
            Op::ThrowUndefIfNot(name, _) => led(Head::ThrowUndefIfNot, Some(symbol(*name))),
            Op::Undefine(slot) => led(Head::Undefine, Some(operand(ir::Operand::Slot(*slot)))),
            Op::CopyAst(_) => plain(Head::CopyAst),
            Op::PreserveBegin(_) => plain(Head::PreserveBegin),
            Op::PreserveEnd(_) => plain(Head::PreserveEnd),
            Op::Goto(_) => led(Head::Goto, jump()),
            Op::GotoIfNot(..) => led(Head::GotoIfNot, jump()),
            Op::Return(_) => plain(Head::Return),
            Op::Enter { .. } => led(Head::Enter, jump()),
            Op::Leave(enters) => Self::new(
                Head::Leave,
                enters.iter().map(|&at| Operand::Value(number(at))).collect(),
            ),
            Op::Exception => plain(Head::Exception),
            Op::PopException(_) => plain(Head::PopException),
            Op::Optimized(node, _) => match &**node {
                Node::Invoke => plain(Head::Invoke),
                Node::Phi(edges) => {
                    let edges = edges.iter().map(|&from| Target::Statement(number(from)));
                    Self::phi(edges, all.clone())
                }
                Node::PhiC => plain(Head::PhiC),
                Node::Upsilon => plain(Head::Upsilon),
                Node::Pi(known) => Self::new(Head::Pi, all.clone().chain([ty(*known)]).collect()),
                Node::Unreachable => plain(Head::Unreachable),
            },
        }
    }

    pub fn phi(edges: impl Iterator<Item = Target>, values: impl Iterator<Item = Operand>) -> Self {
        let pairs = edges.zip(values).flat_map(|(from, value)| [Operand::Edge(from), value]);
        Self::new(Head::Phi, pairs.collect())
    }

    /// The operands that it is shown with. A pasted statement may name values though it is dead
    /// or was not understood.
    pub fn references(&self) -> impl Iterator<Item = &Operand> {
        let holes = self.verbatim.iter().flat_map(|it| &it.holes).map(|hole| &hole.1);
        let own = self.operands.iter().filter(|_| self.verbatim.is_none());
        own.chain(holes.skip(usize::from(self.assigns.is_some())))
    }

    /// With other numbers for its statements and its blocks.
    pub fn renumbered(
        &self,
        statement: impl Fn(usize) -> usize,
        block: impl Fn(usize) -> usize,
    ) -> Self {
        let mut expr = self.clone();
        for operand in expr.operands_mut() {
            match operand {
                Operand::Value(number) => *number = statement(*number),
                Operand::Jump(to) | Operand::Next(to) | Operand::Edge(to) => match to {
                    Target::Statement(number) => *number = statement(*number),
                    Target::Block(number) => *number = block(*number),
                },
                _ => {}
            }
        }
        expr
    }

    /// Equal for two statements that read alike. Two pastes may make different sense of one text.
    pub fn as_shown(&self) -> Result<&Verbatim, &Self> {
        self.verbatim.as_deref().ok_or(self)
    }

    /// Without the numbers that an edit of the program shifts: those of statements and blocks, and
    /// those that Julia puts into the names of temporaries and closures.
    pub fn shape(&self) -> Self {
        let mut expr = self.renumbered(|_| 0, |_| 0);
        let unnumber = |name: &mut String| {
            let mut is_numbered = false;
            name.retain(|letter| {
                let is_number = is_numbered && letter.is_ascii_digit();
                is_numbered = is_number || matches!(letter, '#' | '_');
                !is_number
            });
        };
        expr.assigns.iter_mut().for_each(unnumber);
        for operand in expr.operands_mut() {
            if let Operand::Variable(name)
            | Operand::Global { name, .. }
            | Operand::Symbol(name)
            | Operand::Constant(name) = operand
            {
                unnumber(name);
            }
        }
        expr
    }

    fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let holes = self.verbatim.iter_mut().flat_map(|it| &mut it.holes).map(|hole| &mut hole.1);
        self.operands.iter_mut().chain(holes)
    }
}

impl Head {
    /// Whether its value only pairs the statement with its end, so that its type does no harm.
    pub fn gives_token(self) -> bool {
        matches!(self, Head::Enter | Head::PreserveBegin)
    }
}

impl Operand {
    pub fn literal(types: &Types, val: Val) -> Self {
        Operand::Constant(escaped(&types.show_value(val)))
    }

    pub fn mention(&self) -> Option<Mention<'_>> {
        match self {
            Operand::Value(number) => Some(Mention::Value(*number)),
            Operand::Variable(name) => Some(Mention::Variable(name)),
            _ => None,
        }
    }
}
