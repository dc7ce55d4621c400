//! How much of a module's path a name needs.

use super::spelling::identifier;
use crate::types::{Module, Prefix, Sym, Types, Val, Value};

/// The constant that a name holds in some module: `Some(None)` if it holds none, and `None` if that
/// is not known.
pub type Constants<'a> = &'a dyn Fn(Sym) -> Option<Option<Val>>;

/// Each module that stands before the name, with its dot.
pub(super) fn text(types: &Types, module: Module, prefix: Prefix) -> String {
    let mut path = types.text(module.0).split('.').peekable();
    match prefix {
        Prefix::None => return String::new(),
        Prefix::Usual => _ = path.next_if(|root| is_always_seen(root)),
        Prefix::Whole => {}
    }
    dotted(path)
}

/// The shortest path by which code that has these constants reaches a module, if it can.
pub(super) fn path_from(types: &Types, constants: Constants, module: Module) -> Option<String> {
    let path: Vec<_> = types.text(module.0).split('.').collect();
    let is_seen = |&at: &usize| {
        let is_it = |val: Val| matches!(*types.value(val), Value::Module(it) if types.text(it.0) == path[..=at].join("."));
        // Without the fact, the root is the best guess.
        is_always_seen(path[at])
            || constants(types.sym(path[at])).map_or(at == 0, |val| val.is_some_and(is_it))
    };
    (0..path.len()).rfind(is_seen).map(|at| dotted(path[at..].iter().copied()))
}

fn is_always_seen(root: &str) -> bool {
    matches!(root, "Core" | "Base" | "Main")
}

fn dotted<'a>(path: impl Iterator<Item = &'a str>) -> String {
    path.map(|part| identifier(part) + ".").collect()
}
