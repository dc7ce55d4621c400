//! Bodies of code and their control flow. Never knows about inference.

mod body;
mod cfg;
mod code;
mod dominators;
mod flow;
mod live;
mod names;
mod primitive;
#[cfg(test)]
mod tests;

pub use body::{
    Assumptions, Body, Foreign, Inlining, Node, Op, Operand, Slot, SlotInfo, Statement,
};
pub use cfg::Cfg;
pub use code::Code;
pub use dominators::{Dominators, Edges, reachable, reversed};
pub use flow::{Flow, handled_enter};
pub use live::MOST_LIVE;
pub use names::{escaped, function_name, static_param_names};
pub use primitive::{Builtin, Intrinsic, Primitive};
