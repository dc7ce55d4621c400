//! The throws that lowering writes into a method with keywords. They are the caller's mistakes.

use std::rc::Rc;

use super::mistake::Keyword;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand, Slot, function_name};
use crate::types::{Module, Sym, Ty, Types};

/// The keywords that a call passes, and the signature that it would have without them.
pub fn split(types: &Types, signature: Ty) -> Option<(&[Sym], Ty)> {
    let parts = types.tuple_parts(signature)?;
    let &[relay, keywords, ref positional @ ..] = parts.leading else { return None };
    let is_kwcall = !positional.is_empty() && function_name(types, relay)? == "kwcall";
    is_kwcall.then(|| (types.field_names(keywords), types.tuple(positional)))
}

/// A call with keywords finds no method, though it would without them.
pub fn unsupported(call: Point) -> Option<Keyword> {
    let (given, positional) = split(call.types(), call.signature())?;
    let matches = call.analysis().world.matches(positional, usize::MAX).ok()?;
    let name = *given.first().filter(|_| !matches.found.is_empty())?;
    Some(Keyword::Unknown { name, accepted: Rc::default() })
}

/// The complaint that a statement makes, if it is one of lowering's. These name `Base.kwerr` and
/// `Core.throw` with their modules.
pub fn complaint(point: Point) -> Option<Keyword> {
    let types = point.types();
    let (Op::Call(_), Operand::Global(module, name)) = (&point.statement().op, point.written(0)?)
    else {
        return None;
    };
    let symbol =
        |point: Point, index: usize| types.as_symbol(point.operands().get(index)?.constant()?);
    match (module, types.text(name)) {
        (Module::BASE, "kwerr") => {
            let accepted = accepted(point.context);
            let given = types.field_names(point.operands().get(1)?.ty());
            let name = *given.iter().find(|name| !accepted.contains(name))?;
            Some(Keyword::Unknown { name, accepted })
        }
        (Module::CORE, "throw") => {
            let made = point.producer(1)?;
            match (&made.statement().op, made.operands()) {
                (Op::New(_), &[_, _, _, declared, given]) => Some(Keyword::Type {
                    name: symbol(made, 2)?,
                    declared: types.type_parameter(declared.ty())?,
                    given: given.ty(),
                }),
                _ if made.function_name() == "UndefKeywordError" => {
                    symbol(made, 1).map(Keyword::Missing)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// A keyword sorter asks its first argument for each keyword that it takes.
fn accepted(sorter: Context) -> Rc<[Sym]> {
    let types = sorter.types();
    let asked = sorter.reached().filter_map(|(point, inferred)| {
        let is_test = point.written(1) == Some(Operand::Slot(Slot(1)))
            && point.function_name() == "isdefined";
        types.as_symbol(inferred.operands.get(2).filter(|_| is_test)?.constant()?)
    });
    asked.collect()
}

/// Whether the statement belongs to the handling of keywords: it is a complaint, or the call by
/// which one method of a definition with optional arguments hands over to another.
pub fn is_generated(point: Point) -> bool {
    let method = &point.context.frame().method;
    let is_sibling = |callee: Context| {
        let other = &callee.frame().method;
        (other.name, other.line, &other.file) == (method.name, method.line, &method.file)
            && other.argument_count > method.argument_count
    };
    complaint(point).is_some() || point.callees().any(is_sibling)
}
