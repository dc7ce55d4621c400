//! What Julia says about a type name.

use super::{Sym, Ty};

#[derive(Clone, Debug)]
pub struct Definition {
    /// The variables that `supertype` and the fields are written in, outermost first.
    pub params: Vec<Ty>,
    pub supertype: Ty,
    pub shape: Shape,
    /// Empty for `Tuple` and `NamedTuple`, whose fields follow from their parameters.
    pub fields: Vec<Field>,
    /// How many leading fields every constructor fills.
    pub initialized: usize,
    /// Present for subtypes of `Function`.
    pub function: Option<FunctionInfo>,
    /// Julia's `constprop_heuristic`: 1 always, 2 array indexing, 3 iterate, 4 arithmetic on one
    /// type.
    pub constprop_heuristic: u8,
    /// Overrides the calling module's limit on matching methods.
    pub max_methods: Option<u8>,
    /// The most arguments that a method of this callable names, which bounds specialization.
    pub max_args: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    Abstract,
    Primitive { bytes: u32 },
    Immutable,
    Mutable,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Sym,
    pub ty: Ty,
    pub is_const: bool,
    pub is_atomic: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionInfo {
    /// The function's own name: `sin` for the type `#sin`.
    pub name: Sym,
    /// Whether the type's module has a constant of that name holding it, so `typeof(M.name)` works.
    pub is_global: bool,
}
