//! Julia's own inference of a method. It is no part of `Facts`, so the engine cannot ask for it.

use super::reader::Reader;
use super::request::RequestLine;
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

/// What an inference found for one statement.
#[derive(Clone, Debug)]
pub enum Reach {
    Unreached,
    /// With its value, unless it has none that was worked out.
    Reached(Option<Element>),
}

/// One inference of a method.
#[derive(Clone, Debug)]
pub struct Elements {
    pub returns: Element,
    /// One for each lowered statement.
    pub statements: Vec<Reach>,
}

impl Reader {
    pub fn elements(&self, types: &Types, method: MethodId, signature: Ty) -> Option<Elements> {
        let mut request = RequestLine::new(types, "elements");
        self.ask(request.method(method).ty(signature).text()?, |items| {
            let terms = &mut Terms::new(types);
            let returns = element(terms, items)?;
            Ok(Elements { returns, statements: items.all(|items| reach(terms, items))? })
        })
    }
}

fn reach(terms: &mut Terms, items: &mut Items) -> Parsed<Reach> {
    Ok(if items.accept("unreached") {
        Reach::Unreached
    } else if items.accept("reached") {
        Reach::Reached(None)
    } else {
        Reach::Reached(Some(element(terms, items)?))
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
