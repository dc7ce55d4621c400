//! The requests for Julia's own answers. They are no part of `Facts`, so the engine cannot ask them.

use super::reader::Reader;
use super::spell::Request;
use super::syntax::{Items, Node, Parsed};
use super::terms::Terms;
use crate::types::{Ty, Types, Val};
use crate::world::MethodId;

/// What is known of a value, in the terms that Julia's lattice and ours share.
#[derive(Clone, Debug)]
pub enum Element {
    Type(Ty),
    Constant(Val),
    /// With what is known of its leading fields.
    Partial(Ty, Vec<Element>),
}

#[derive(Clone, Debug)]
pub enum Fate {
    Unreached,
    /// With its value, unless it has none that was worked out.
    Reached(Option<Element>),
}

/// One inference of a method.
#[derive(Clone, Debug)]
pub struct Elements {
    pub returns: Element,
    /// One for each lowered statement.
    pub statements: Vec<Fate>,
}

#[derive(Clone, Copy, Debug)]
pub struct Verdicts {
    /// Whether the call is consistent, effect-free, nothrow, and terminates.
    pub effects: [bool; 4],
    pub is_inlineable: bool,
}

#[derive(Debug)]
pub struct Installation {
    pub path: String,
    /// With its suffix, as in `1.13.0-rc1`.
    pub version: String,
    pub platform: String,
}

impl Reader {
    pub fn elements(&self, types: &Types, method: MethodId, signature: Ty) -> Option<Elements> {
        let mut request = Request::new(types, "elements");
        self.ask(request.method(method).ty(signature).text()?, |items| {
            let terms = &mut Terms::new(types);
            let returns = element(terms, items)?;
            Ok(Elements { returns, statements: items.all(|items| fate(terms, items))? })
        })
    }

    /// For a call of the sample.
    pub fn verdicts(&self, types: &Types, method: MethodId, signature: Ty) -> Option<Verdicts> {
        let mut request = Request::new(types, "verdicts");
        self.perform(request.method(method).ty(signature).text()?, |items| {
            let effects = [items.truth()?, items.truth()?, items.truth()?, items.truth()?];
            Ok(Verdicts { effects, is_inlineable: items.truth()? })
        })
    }

    /// Calls into Base that Julia has compiled, each of another method.
    pub fn sample(&self, count: u32, seed: u32) -> Option<Vec<String>> {
        self.perform(&format!("sample {count} {seed}"), |items| items.all(Items::string))
    }

    pub fn installation(&self) -> Option<Installation> {
        self.perform("installation", |items| {
            let (path, version) = (items.string()?, items.string()?);
            Ok(Installation { path, version, platform: items.string()? })
        })
    }
}

fn fate(terms: &mut Terms, items: &mut Items) -> Parsed<Fate> {
    Ok(if items.accept("unreached") {
        Fate::Unreached
    } else if items.accept("reached") {
        Fate::Reached(None)
    } else {
        Fate::Reached(Some(element(terms, items)?))
    })
}

fn element(terms: &mut Terms, items: &mut Items) -> Parsed<Element> {
    let mut parts = match items.next()? {
        Node::List(parts) => parts,
        atom => return Err(atom.unexpected("an element")),
    };
    let found = match parts.atom()? {
        "type" => Element::Type(terms.ty(&mut parts)?),
        "const" => Element::Constant(terms.value(&mut parts)?),
        "partial" => Element::Partial(terms.ty(&mut parts)?, parts.all(|it| element(terms, it))?),
        other => return Err(Node::Atom(other).unexpected("a kind of element")),
    };
    parts.end().map(|()| found)
}
