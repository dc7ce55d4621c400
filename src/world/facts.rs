//! What the engine may ask about a Julia program. `None` always means "not known", never "none".

use std::ops::RangeInclusive;

use super::Release;
use crate::ir::{Assumptions, Body};
use crate::types::{Definitions, Module, Sym, Ty, Types, Val};

/// It has meaning only in the Julia or the capture that gave it out. Never print it or sort by it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MethodId(pub u32);

pub trait Facts: Definitions {
    /// The Julia that the facts come from.
    fn release(&self) -> Release;

    /// The signature of a call as the user wrote it, or why it has none.
    fn signature(&self, types: &Types, call: &str) -> Result<Ty, String>;

    /// Every method that overlaps `pattern`, most specific first. The pattern names a function and
    /// leaves its arguments open, as `Tuple{typeof(sin), Vararg{Any}}` does.
    fn methods(&self, types: &Types, pattern: Ty) -> Option<Vec<TableEntry>>;

    fn method(&self, types: &Types, method: MethodId) -> Option<Method>;

    /// The lowered code. For a generated method, its fallback, if it has one.
    fn body(&self, types: &Types, method: MethodId) -> Option<Body>;

    /// What a generated method expands to for a signature.
    fn expansion(&self, types: &Types, method: MethodId, signature: Ty) -> Option<Expansion>;

    fn global(&self, types: &Types, module: Module, name: Sym) -> Option<Global>;

    /// The limit on matching methods for calls made in a module.
    fn max_methods(&self, types: &Types, module: Module) -> Option<usize>;

    /// How many arguments a builtin or an intrinsic takes.
    fn arity(&self, types: &Types, primitive: Val) -> Option<RangeInclusive<usize>>;

    /// Runs `call[0](call[1..]...)`, which the engine has proved foldable; with `method`, runs
    /// that method, as `invoke` would.
    fn fold(&self, types: &Types, call: &[Val], method: Option<MethodId>) -> Option<Folded>;

    /// Whether a method's own `recursion_relation` accepts `signature` as a step on from `parent`.
    fn recursion_allowed(
        &self,
        types: &Types,
        method: MethodId,
        callee: Option<MethodId>,
        signature: Ty,
        parent: Ty,
    ) -> Option<bool>;

    /// The source lines of a method of the user's own, with their numbers.
    fn source(&self, method: MethodId) -> Option<Vec<(u32, String)>>;

    /// The line that each statement of a method was written on, also inside a macro, or 0.
    fn written_lines(&self, method: MethodId) -> Option<Vec<u32>>;

    /// The syntax tree around a method of the user's own.
    fn parsed_source(&self, method: MethodId) -> Option<ParsedSource>;

    /// The lines of the user's source that declare the `field` of the type `name` or, without a
    /// field, that assign the global `name`.
    fn declarations(
        &self,
        types: &Types,
        module: Module,
        name: Sym,
        field: Option<Sym>,
    ) -> Option<Vec<SourceLine>>;

    /// Where a global variable is defined, and what it holds now. Only advice may use it.
    fn holding(&self, types: &Types, module: Module, name: Sym) -> Option<Holding>;

    /// Julia's own inference of a method, to be shown beside ours and never used by it.
    fn reference(&self, types: &Types, method: MethodId, signature: Ty) -> Option<Reference>;

    /// Why no answer can be trusted any more: Julia died or hung, or the capture is damaged.
    fn failure(&self) -> Option<String>;
}

#[derive(Clone, Copy, Debug)]
pub struct TableEntry {
    pub method: MethodId,
    pub signature: Ty,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: Sym,
    pub module: Module,
    pub file: String,
    pub line: u32,
    /// Whether it is defined outside Julia's own Core, Base and standard libraries.
    pub is_users: bool,
    /// Whether it is in a package that Pkg has installed, and that the user so cannot edit.
    pub is_installed: bool,
    /// Its outer `where`s are the static parameters, outermost first.
    pub signature: Ty,
    /// Counts the function itself, and a trailing vararg as one.
    pub argument_count: usize,
    /// In the method that holds the body of one with keywords, these come before the function.
    pub keyword_count: usize,
    pub is_vararg: bool,
    pub is_generated: bool,
    pub is_opaque_closure: bool,
    pub has_recursion_relation: bool,
    pub assumes: Assumptions,
    pub constprop: ConstProp,
    /// Bit `i` stands for argument `i + 1`, the function being argument 0; all bits for "every one".
    pub nospecialize: u32,
    pub nospecialize_infer: bool,
    /// Bit `i` is set when the body calls argument `i + 1`.
    pub called: u8,
    pub max_varargs: Option<u8>,
    /// The methods that overlap this one while neither is more specific.
    pub ambiguous_with: Vec<MethodId>,
}

impl Method {
    /// Whether `@nospecialize` covers an argument, the function being argument 0.
    pub fn is_nospecialize(&self, argument: usize) -> bool {
        (1..=32).contains(&argument) && self.nospecialize >> (argument - 1) & 1 == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ConstProp {
    Heuristic,
    Aggressive,
    Never,
}

#[derive(Clone, Debug)]
pub enum Expansion {
    Body(Body),
    /// The generator threw, or may not be run on a signature this abstract.
    Refused,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Global {
    Constant(Val),
    /// `declared` is `Any` for an untyped global.
    Variable {
        declared: Ty,
        is_assigned: bool,
    },
    Undefined,
}

#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// Not the module that reads it, if that one imports it.
    pub owner: Module,
    /// The type of its value, or `Union{}` if it has none.
    pub ty: Ty,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Folded {
    Returned(Val),
    /// With the name of the exception's type, which older captures lack.
    Threw(Option<Sym>),
}

#[derive(Clone, Debug)]
pub struct SourceLine {
    pub file: String,
    pub number: u32,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub returns: Ty,
    /// The widened type of each lowered statement; `None` where Julia records none, as for an
    /// unused result or a jump.
    pub statements: Vec<Option<Ty>>,
    /// Julia's own listings, as it prints them.
    pub typed: String,
    pub optimized: String,
}

/// The source around a method.
pub struct ParsedSource {
    pub first_line: u32,
    /// Whole lines.
    pub text: String,
    /// Each comes after its children.
    pub nodes: Vec<SyntaxNode>,
}

pub struct SyntaxNode {
    pub kind: String,
    pub flags: u16,
    /// Bytes of the text, from zero.
    pub start: usize,
    pub end: usize,
    pub child_count: usize,
}
