//! Julia's types and values, interned, with subtyping and intersection. Never knows about IR.
//!
//! Everything is interned by structure, so a handle says nothing about when it was made.
//! Nothing may be ordered by handle: a capture and a live Julia intern in different orders.

mod core;
mod definition;
mod intern;
mod memo;
mod pending;
mod store;
mod term;

pub use definition::{Definition, Definitions, Field, FunctionInfo, Shape};
pub use intern::Interner;
pub use memo::Memo;
pub use store::Types;
pub use term::{Module, NameParts, Sym, Ty, Type, TypeName, Val, Value};
