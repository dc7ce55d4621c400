//! The requests that serve the user and not the engine. Only `syntax` and `place` are kept in a
//! capture: the others name this machine's files, or act on a live Julia.

use std::path::PathBuf;

use super::reader::Reader;
use super::spell::Request;
use super::syntax::{Items, Node, Parsed, escape};
use crate::types::{Ty, Types};
use crate::world::MethodId;

/// The source around a method, as Julia's parser sees it.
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

/// A method of the user's, in words that can be evaluated.
pub struct Defined {
    pub function: String,
    pub file: String,
    pub line: u32,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: String,
    pub ty: String,
    pub is_abstract: bool,
}

/// A caller that Julia knows of.
pub struct Ancestor {
    pub depth: usize,
    pub call: String,
    /// Whether `call` has its argument types, so that it can be opened.
    pub is_typed: bool,
    pub file: String,
    pub line: u32,
}

impl Reader {
    /// Only the source of the user's own methods is kept.
    pub fn syntax(&self, MethodId(number): MethodId, is_users: bool) -> Option<ParsedSource> {
        let node = |items: &mut Items| {
            let (kind, flags) = (items.string()?, items.number()?);
            let (start, end, child_count) = (items.number()?, items.number()?, items.number()?);
            Ok(SyntaxNode { kind, flags, start, end, child_count })
        };
        let read = |items: &mut Items| {
            let (first_line, text) = (items.number()?, items.string()?);
            Ok(ParsedSource { first_line, text, nodes: items.all(node)? })
        };
        let request = format!("syntax {number}");
        if is_users { self.ask(&request, read) } else { self.perform(&request, read) }
    }

    /// What `code_llvm` or `code_native` prints with source lines, or why it cannot.
    pub fn machine_code(
        &self,
        types: &Types,
        language: &str,
        method: MethodId,
        signature: Ty,
    ) -> Option<Result<String, String>> {
        let mut request = Request::new(types, &format!("machine {language}"));
        self.perform(request.method(method).ty(signature).text()?, |items| {
            outcome(items, Items::string)
        })
    }

    /// Where the file is that goes by this name in a method or in a cause, and the line by now.
    pub fn path(
        &self,
        types: &Types,
        method: MethodId,
        file: &str,
        line: u32,
    ) -> Option<(PathBuf, u32)> {
        let mut request = Request::new(types, &format!("path {line}"));
        let request = request.method(method).string(file.as_bytes()).text()?;
        self.perform(request, |items| Ok((items.string()?.into(), items.number()?)))
    }

    /// The call that the REPL was asked to explore.
    pub fn opening_call(&self) -> Option<String> {
        self.perform("opening", |items| items.string())
    }

    /// The program, what it includes, and the source of the packages that have been reached.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        self.perform("files", |items| items.all(|items| items.string().map(PathBuf::from)))
    }

    pub fn defined_methods(&self) -> Option<Vec<Defined>> {
        let parameter = |items: &mut Items| {
            let (name, ty) = (items.string()?, items.string()?);
            Ok(Parameter { name, ty, is_abstract: items.truth()? })
        };
        self.perform("defined", |items| {
            items.all(|items| {
                let (function, file, line) = (items.string()?, items.string()?, items.number()?);
                let parameters = items.list("parameters")?.all(parameter)?;
                Ok(Defined { function, file, line, parameters })
            })
        })
    }

    /// A tree in preorder, from the `origin` `edges` or `trace`, or why there is none.
    pub fn ancestors(
        &self,
        types: &Types,
        origin: &str,
        method: MethodId,
        signature: Ty,
    ) -> Option<Result<Vec<Ancestor>, String>> {
        let ancestor = |items: &mut Items| {
            let (depth, call, is_typed) = (items.number()?, items.string()?, items.truth()?);
            Ok(Ancestor { depth, call, is_typed, file: items.string()?, line: items.number()? })
        };
        let mut request = Request::new(types, &format!("callers {origin}"));
        self.perform(request.method(method).ty(signature).text()?, |items| {
            outcome(items, |items| items.all(ancestor))
        })
    }

    /// Has Revise take in the edits. Tells whether it is loaded, or else gives its error.
    pub fn revise(&self) -> Option<Result<bool, String>> {
        self.perform("revise", |items| outcome(items, Items::truth))
    }

    /// In a REPL, a sentence for each edit that Julia has not taken in, in what was reached.
    pub fn stale(&self, types: &Types, call: Ty) -> Option<Vec<String>> {
        let mut request = Request::new(types, "stale");
        self.perform(request.ty(call).text()?, |items| items.all(Items::string))
    }

    /// Where the explorer was in a call when it saved the capture.
    pub fn saved_place(&self) -> Option<String> {
        (!self.is_live()).then(|| self.ask("place", |items| items.string()))?
    }

    pub fn set_saved_place(&self, place: &str) {
        let mut answer = String::from('"');
        escape(&mut answer, place.as_bytes(), b"");
        self.remember("place", &answer);
    }
}

fn outcome<'a, T>(
    items: &mut Items<'a>,
    read: impl FnOnce(&mut Items<'a>) -> Parsed<T>,
) -> Parsed<Result<T, String>> {
    match items.atom()? {
        "done" => read(items).map(Ok),
        "error" => items.string().map(Err),
        other => Err(Node::Atom(other).unexpected("done or error")),
    }
}
