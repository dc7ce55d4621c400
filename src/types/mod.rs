//! Julia's types and values, interned, with subtyping and intersection. Never knows about IR.
//!
//! Everything is interned by structure, so a handle says nothing about when it was made.
//! Nothing may be ordered by handle: a capture and a live Julia intern in different orders.

mod cache;
mod construct;
mod core;
mod definition;
mod embedding;
mod growth;
mod identity;
mod intern;
mod intersect;
mod layout;
mod memo;
mod mutability;
mod naming;
mod nesting;
mod predicates;
mod properties;
mod rules;
mod show;
mod split;
mod store;
mod substitute;
mod subtype;
mod term;
#[cfg(test)]
mod tests;
mod tuple;
mod variables;
mod widen;

pub use definition::{Definition, Field, FunctionInfo, Shape};
pub use intern::Interner;
pub use memo::{DenseMemo, Memo};
pub use naming::{Alias, Naming, Prefix};
pub use nesting::DEEPEST;
pub use rules::{TypeRules, UnionLimit};
pub use store::{Definitions, Types};
pub use term::{Module, NameParts, Sym, Ty, Type, TypeName, Val, Value};
pub use tuple::TupleParts;
