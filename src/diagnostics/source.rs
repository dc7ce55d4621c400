//! Lines of the user's source: those of methods, and those that declare globals and fields.

use std::fmt;
use std::rc::Rc;

use crate::infer::Frame;
use crate::types::{Memo, Module, Sym};
use crate::world::{MethodId, SourceLine, World, names};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SourceLoc {
    pub file: String,
    pub line: u32,
    /// The line's text, where it is the user's own and known.
    pub source: Option<String>,
}

impl fmt::Display for SourceLoc {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

pub struct Sources<'a> {
    world: &'a World,
    lines: Memo<MethodId, Rc<[(u32, String)]>>,
    declarations: Memo<(Module, Sym, Option<Sym>), Rc<[SourceLoc]>>,
}

impl<'a> Sources<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, lines: Memo::default(), declarations: Memo::default() }
    }

    /// Line 0 stands for the method's first.
    pub fn line(&self, Frame { method, instance, .. }: &Frame, line: u32) -> SourceLoc {
        let line = if line == 0 { method.line } else { line };
        let read = || self.world.facts.source(instance.method).unwrap_or_default().into();
        let lines = method.is_users.then(|| self.lines.get(instance.method, read));
        let source = lines.and_then(|lines| {
            Some(lines[lines.binary_search_by_key(&line, |numbered| numbered.0).ok()?].1.clone())
        });
        SourceLoc { file: method.file.clone(), line, source }
    }

    /// The lines that assign a global or, given a field, that declare that field of a struct.
    pub fn declarations(&self, module: Module, name: Sym, field: Option<Sym>) -> Rc<[SourceLoc]> {
        self.declarations.get((module, name, field), || {
            let found = self.world.facts.declarations(&self.world.types, module, name, field);
            let place = |SourceLine { file, number, text }| SourceLoc {
                file,
                line: number,
                source: Some(text),
            };
            found.into_iter().flatten().map(place).collect()
        })
    }

    /// Each method as a call, with its first line.
    pub fn methods(&self, ids: impl Iterator<Item = MethodId>) -> Vec<(String, SourceLoc)> {
        let places = ids.filter_map(|id| self.world.method(id)).map(|method| {
            let place = SourceLoc { file: method.file.clone(), line: method.line, source: None };
            (names::call(&self.world.types, method.signature), place)
        });
        places.collect()
    }
}
