//! What Julia says about how a type is printed in `Main`.

use super::{Module, Sym, Ty};

/// The default is what holds when Julia has said nothing, as in a paste or an early capture.
#[derive(Clone, Default, Debug)]
pub struct Naming {
    pub prefix: Prefix,
    /// Those that Julia would print for the type, or for a union that has it as a member.
    pub aliases: Vec<Alias>,
}

/// How much of its module's path stands before a name.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Prefix {
    /// The path, without a leading `Core`, `Base` or `Main`.
    #[default]
    Usual,
    /// The user can see the name.
    None,
    /// The usual spelling would mean something else, as `Box` does beside a `Box` of the user's.
    Whole,
}

/// A constant such as `SVector`, which holds a type with some of its parameters fixed.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub module: Module,
    pub name: Sym,
    pub prefix: Prefix,
    pub ty: Ty,
}
