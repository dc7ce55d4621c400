//! What the user has said, or shown, of which code is theirs. Only diagnostics go by it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::facts::Method;
use crate::types::{Module, Types};

#[derive(Default)]
pub struct Ownership {
    named: RefCell<Vec<String>>,
    /// Whether the user has given a program, which is then what they want checked.
    pub has_program: Cell<bool>,
    /// The package of each extension whose methods have been met.
    parents: RefCell<FxHashMap<String, String>>,
}

impl Ownership {
    /// The full names of the modules that the user calls theirs.
    pub fn named(&self) -> Vec<String> {
        self.named.borrow().clone()
    }

    pub fn name(&self, modules: &[String]) {
        self.named.replace(modules.to_vec());
    }

    /// An extension is a module at the top level, but its files are named from its package.
    pub(super) fn meet(&self, types: &Types, method: &Method) {
        if let Some((package, path)) = method.file.split_once('/')
            && path.starts_with("ext/")
            && top(types, method.module) != "Main"
        {
            self.parents.borrow_mut().insert(top(types, method.module).into(), package.into());
        }
    }

    /// Whether the module is one that the user has named, lies in one, or extends one.
    pub fn is_named(&self, types: &Types, module: Module) -> bool {
        self.named.borrow().iter().any(|name| {
            let rest = types.text(module.0).strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                || self.parents.borrow().get(top(types, module)) == Some(name)
        })
    }

    /// Whether two modules lie in the same package or its extensions, or both in `Main`.
    pub fn is_same_package(&self, types: &Types, one: Module, other: Module) -> bool {
        let parents = self.parents.borrow();
        let package = |name| parents.get(name).map_or(name, String::as_str);
        package(top(types, one)) == package(top(types, other))
    }

    /// Whether a method's package is taken for the user's, if it is the first on the path of calls.
    pub fn may_be_users(&self, types: &Types, method: &Method, is_root: bool) -> bool {
        let is_likely = match is_root {
            true => !(method.is_installed && self.has_program.get()),
            false => !method.is_installed && self.named.borrow().is_empty(),
        };
        is_likely && method.is_users && top(types, method.module) != "Main"
    }
}

fn top(types: &Types, module: Module) -> &str {
    let path = types.text(module.0);
    path.split_once('.').map_or(path, |parts| parts.0)
}
