//! The trait through which a layer is added from outside the engine.

use std::hash::Hash;

/// A kind of knowledge that travels beside a value's type.
///
/// `None` stands for "nothing known" wherever a fact is optional. A layer is sound when each fact
/// that it returns holds for every value that its inputs allow.
pub trait Layer: 'static {
    type Fact: Clone + Eq + Hash;

    /// What `--layers` and the layer bar call it.
    const NAME: &'static str;
    /// Completes "This layer knows …" in the help.
    const KNOWS: &'static str;
    /// Whether switching it on switches constants on too.
    const NEEDS_CONSTANTS: bool = true;
    /// Whether a fact speaks of its frame's arguments, and so means nothing in another frame. Such
    /// a layer overrides [`argument`](Layer::argument) and [`returned`](Layer::returned).
    const IS_RELATIVE: bool = false;

    /// A fact that follows from either of these.
    fn join(a: &Self::Fact, b: &Self::Fact) -> Option<Self::Fact>;

    /// Replaces `new`, which follows from `old`, where a loop or recursion keeps changing a fact.
    /// Applied over and over it must settle. The default suits a layer with few facts.
    fn widen(_old: &Self::Fact, new: &Self::Fact) -> Option<Self::Fact> {
        Some(new.clone())
    }

    /// The fact about an operation's result. `result` already has a fact when the operation hands
    /// on an operand, as `typeassert` does.
    fn transfer(
        operation: Operation,
        operands: &[Value<Self::Fact>],
        result: &Value<Self::Fact>,
    ) -> Option<Self::Fact>;

    /// The fact about a constant.
    fn constant(_value: &Value<Self::Fact>) -> Option<Self::Fact> {
        None
    }

    /// The one integer that a fact allows, a `Bool` being 0 or 1. The value becomes a constant.
    fn only_integer(_fact: &Self::Fact) -> Option<i128> {
        None
    }

    /// A sharper fact about the operand at `position`, where a test gave `outcome`.
    fn branch(
        _test: Operation,
        _operands: &[Value<Self::Fact>],
        _position: usize,
        _outcome: bool,
    ) -> Option<Self::Fact> {
        None
    }

    /// Whether to infer a callee again with the facts about these arguments.
    fn wants_callee(_arguments: &[Value<Self::Fact>], _result: &Value<Self::Fact>) -> bool {
        false
    }

    /// The fact that a frame starts with about an argument. The function is at position 0, and a
    /// vararg is one tuple.
    fn argument(_position: usize, passed: Option<Self::Fact>) -> Option<Self::Fact> {
        passed
    }

    /// A callee's fact about its result, as its caller sees it.
    fn returned(fact: &Self::Fact, _arguments: &[Value<Self::Fact>]) -> Option<Self::Fact> {
        Some(fact.clone())
    }

    /// The fact in a few words, or none if it is not worth showing.
    fn show(fact: &Self::Fact, argument_name: &dyn Fn(usize) -> String) -> Option<String>;
}

/// What makes a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Operation {
    /// A builtin or intrinsic that reads no memory that can change, by its Julia name, such as
    /// `add_int` or `tuple`.
    Primitive(&'static str),
    /// An immutable struct, from its fields.
    New,
    /// The field at this index, counted from zero, of the only operand. It cannot change.
    Field(usize),
    /// The first operand, assigned or returned under tests that are the other operands. One
    /// `Bool` may stand for several tests, as the result of this operation on them.
    Guarded,
    /// An integer from the first operand up to the second: the variable of a `for` over such a
    /// range. A fact about it replaces what the layer worked out from the code of `iterate`.
    Between,
    /// Anything else: a load, a `ccall`, a call that was not looked into.
    Other {
        /// Whether the result may differ between two runs on the same operands.
        varies: bool,
    },
}

/// An operand or a result, as a layer sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Value<Fact> {
    pub fact: Option<Fact>,
    /// Present when the value is surely a `Bool` or one machine integer type of up to 64 bits.
    pub integer_type: Option<IntegerType>,
    /// Present for a constant of such a type.
    pub integer: Option<i128>,
}

/// A `Bool` is one unsigned bit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntegerType {
    pub bits: u32,
    pub is_signed: bool,
}

impl IntegerType {
    pub fn min(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    /// The value of this type that has the same low bits.
    pub fn wrap(self, n: i128) -> i128 {
        self.min() + n.wrapping_sub(self.min()).rem_euclid(1 << self.bits)
    }
}
