//! Reads statements as terms. Functions are known by their names, since a wrong guess can only
//! hide a finding or leave one standing.

use super::term::{Head, Term};
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::point::Point;
use crate::ir::{Op, Operand};
use crate::types::{Module, Sym, Ty, TypeName, Val, Value};
use crate::world::{Folded, Global};

/// How deep an expression is read.
const DEPTH: usize = 8;
/// How many statements of it are read, since temporaries can be shared.
const SIZE: usize = 64;

/// What a call does to the facts, beside giving a value.
pub enum Effect {
    /// The collection has an item afterwards: it was given one, or one was read from it.
    Filled {
        collection: Term,
        has_grown: bool,
    },
    Resized(Term),
    Written(Sym),
}

/// The value of a statement or, for a branch, its condition.
pub fn term(point: Point) -> Term {
    Reader { statements_left: SIZE }.statement(point, DEPTH)
}

pub fn effect(point: Point) -> Option<Effect> {
    let (Op::Call(_), &[_, _, ref others @ ..]) = (&point.statement().op, point.operands()) else {
        return None;
    };
    let first = || Reader { statements_left: SIZE }.operand(point, 1, DEPTH);
    Some(match (&*point.function_name(), others) {
        ("push!" | "pushfirst!" | "insert!", _) => {
            Effect::Filled { collection: first(), has_grown: true }
        }
        ("first" | "last" | "only" | "maximum" | "minimum", []) => {
            Effect::Filled { collection: first(), has_grown: false }
        }
        ("getindex", [index]) if index.ty() == Ty::INT => {
            Effect::Filled { collection: first(), has_grown: false }
        }
        (
            "pop!" | "popfirst!" | "popat!" | "append!" | "prepend!" | "empty!" | "resize!"
            | "delete!" | "deleteat!" | "filter!" | "splice!",
            _,
        ) => Effect::Resized(first()),
        ("setproperty!" | "setfield!", [name, ..]) => {
            Effect::Written(point.types().as_symbol(name.constant()?)?)
        }
        _ => return None,
    })
}

struct Reader {
    statements_left: usize,
}

impl Reader {
    fn statement(&mut self, point: Point, depth: usize) -> Term {
        if depth == 0 || self.statements_left == 0 {
            return Term::Unknown;
        }
        self.statements_left -= 1;
        match &point.statement().op {
            Op::Read(_) | Op::GotoIfNot(..) => self.operand(point, 0, depth),
            Op::IsDefined(_) => Term::raw(Head::IsDefined, [self.operand(point, 0, depth)]),
            Op::Call(_) if let Some(val) = point.result().constant() => constant(point, val),
            Op::Call(operands) => {
                let all = (0..operands.len()).map(|index| self.operand(point, index, depth - 1));
                let all = Vec::from_iter(all);
                known_call(point, &all).unwrap_or_else(|| other_call(point, all))
            }
            _ => Term::Unknown,
        }
    }

    fn operand(&mut self, point: Point, index: usize, depth: usize) -> Term {
        let held = point.operands().get(index).filter(|held| !held.maybe_undefined());
        match (point.statement().op.operands()[index], held.and_then(|held| held.constant())) {
            (Operand::Literal(val), _) | (_, Some(val)) => constant(point, val),
            (Operand::Slot(slot), _) => Term::Variable(slot),
            (Operand::Ssa(at), _) => self.statement(point.context.at(at as usize), depth),
            (name, _) => Term::Name(name),
        }
    }
}

fn constant(point: Point, val: Val) -> Term {
    let types = point.types();
    let is_named = |ty: Ty, wanted: &str| {
        type_name(types, ty).is_some_and(|name| types.text(types.name_parts(name).name) == wanted)
    };
    match *types.value(val) {
        _ if let Some(truth) = val.as_bool() => Term::Bool(truth),
        _ if let Some(n) = types.as_int(val) => Term::Number(n as f64),
        Value::Bits { ty: Ty::FLOAT64, bits } if !f64::from_bits(bits as u64).is_nan() => {
            Term::Number(f64::from_bits(bits as u64))
        }
        Value::Bits { ty, .. } if is_named(types.supertype(ty), "Enum") => {
            Term::Constant(val, member_count(point, ty))
        }
        Value::Struct { ty, ref fields } if types.params_of(ty, TypeName::TUPLE).is_some() => {
            Term::raw(Head::Items, Vec::from_iter(fields.iter().map(|&it| constant(point, it))))
        }
        Value::Struct { ty, ref fields } if is_named(ty, "UnitRange") => {
            Term::raw(Head::Range(1), Vec::from_iter(fields.iter().map(|&it| constant(point, it))))
        }
        _ => Term::Constant(val, None),
    }
}

fn member_count(point: Point, enumeration: Ty) -> Option<usize> {
    let (world, types) = (&point.analysis().world, point.types());
    let Global::Constant(instances) = world.global(Module::BASE, types.sym("instances"))? else {
        return None;
    };
    match world.fold(&[instances, types.param_value(enumeration)], None)? {
        Folded::Returned(members) => types.field_count(types.type_of(members)),
        Folded::Threw(_) => None,
    }
}

/// `all` starts with the function.
fn known_call(call: Point, all: &[Term]) -> Option<Term> {
    let (types, name) = (call.types(), call.function_name());
    let of = |head, operands: &[&Term]| {
        Term::raw(head, Vec::from_iter(operands.iter().copied().cloned()))
    };
    let is_float = |ty| [Ty::FLOAT64, Ty::FLOAT32, Ty::FLOAT16].contains(&ty);
    let has_float = call.operands().iter().any(|operand| is_float(operand.ty()));
    let less = |a, b| of(if has_float { Head::Below } else { Head::Less }, &[a, b]);
    let at_most = |a, b| if has_float { of(Head::AtMost, &[a, b]) } else { less(b, a).negated() };
    let (nothing, zero, one) =
        (Term::Constant(Val::NOTHING, None), Term::Number(0.0), Term::Number(1.0));
    let indices = |items: &Term| of(Head::Range(1), &[&one, &of(Head::Length, &[items])]);
    let vector = |items: &[Term]| {
        of(Head::Reordered, &[&Term::raw(Head::Items, vec![Term::Unknown; items.len()])])
    };
    let given = |index: usize| call.operands().get(index)?.constant();
    let is_test = call.result().ty() == Ty::BOOL;
    Some(match (&*name, all.get(1..)?) {
        ("!" | "not_int", [a]) => a.clone().negated(),
        ("|", [a, b]) if is_test => of(Head::Or, &[a, b]),
        ("&", [a, b]) if is_test => {
            of(Head::Or, &[&a.clone().negated(), &b.clone().negated()]).negated()
        }
        ("==" | "===" | "≡" | "isequal", [a, b]) => of(Head::Equal, &[a, b]),
        ("!=" | "!==" | "≠" | "≢", [a, b]) => of(Head::Equal, &[a, b]).negated(),
        ("<", [a, b]) | (">", [b, a]) => less(a, b),
        ("<=" | "≤", [a, b]) | (">=" | "≥", [b, a]) => at_most(a, b),
        ("in" | "∈", [a, b]) => of(Head::In, &[a, b]),
        ("∉", [a, b]) => of(Head::In, &[a, b]).negated(),
        ("isnothing", [a]) => of(Head::Equal, &[a, &nothing]),
        ("isa", [a, _]) => {
            let (value, tested) = (call.operands().get(1)?.ty(), types.as_type(given(2)?)?);
            let is_nothing = of(Head::Equal, &[a, &nothing]);
            match types.members(&value) {
                _ if tested == Ty::NOTHING => is_nothing,
                [Ty::NOTHING, other] | [other, Ty::NOTHING] if types.subtype(*other, tested) => {
                    is_nothing.negated()
                }
                _ => return None,
            }
        }
        ("iszero", [a]) => of(Head::Equal, &[a, &zero]),
        ("isone", [a]) => of(Head::Equal, &[a, &one]),
        ("isinf" | "isfinite", [a]) => {
            let is = |n| of(Head::Equal, &[a, &Term::Number(n)]);
            let is_infinite = of(Head::Or, &[&is(f64::INFINITY), &is(f64::NEG_INFINITY)]);
            if name == "isinf" { is_infinite } else { is_infinite.negated() }
        }
        ("isodd" | "iseven", [a]) => {
            let is_odd = of(Head::IsOdd, &[a]);
            if name == "isodd" { is_odd } else { is_odd.negated() }
        }
        ("isempty", [a]) => of(Head::Less, &[&zero, &of(Head::Length, &[a])]).negated(),
        ("length" | "lastindex", [a]) => of(Head::Length, &[a]),
        ("firstindex", [_]) => one,
        ("+", [a, b]) if !has_float => of(Head::Add, &[a, b]),
        ("-", [a, b]) if !has_float => of(Head::Subtract, &[a, b]),
        (":" | "Colon", [a, b]) => of(Head::Range(1), &[a, b]),
        (":" | "Colon", [a, _, b]) => {
            of(Head::Range(i32::try_from(types.as_int(given(2)?)?).ok()?.into()), &[a, b])
        }
        ("OneTo", [n]) => of(Head::Range(1), &[&one, n]),
        ("eachindex", [items, ..]) => indices(items),
        ("axes", [array, axis]) => of(Head::Range(1), &[&one, &of(Head::Size, &[array, axis])]),
        ("size", [array, axis]) => of(Head::Size, &[array, axis]),
        ("enumerate" | "pairs", [items]) => of(Head::Numbered, &[items]),
        ("reverse" | "keys" | "values" | "sort" | "collect" | "zip", [items, ..]) => {
            of(Head::Reordered, &[items])
        }
        ("tuple", items) => Term::raw(Head::Items, items),
        ("vect", items) => vector(items),
        ("getindex", [_, items @ ..]) if types.as_type(given(1)?).is_some() => vector(items),
        ("iterate", [items]) => of(Head::Turn(0), &[items]),
        ("iterate", [_, _]) => of(Head::NextTurn, &[&Term::Variable(call.statement().assigns?)]),
        ("first", [items]) => of(Head::Part(1), &[&of(Head::Turn(0), &[items])]),
        ("indexed_iterate", [items, ..]) => {
            of(Head::Items, &[&of(Head::Part(types.as_int(given(2)?)?), &[items]), &Term::Unknown])
        }
        ("getfield" | "getproperty", [object, _]) => match types.as_symbol(given(2)?) {
            Some(field) => of(Head::Field(field), &[object]),
            None => of(Head::Part(types.as_int(given(2)?)?), &[object]),
        },
        _ => return None,
    })
}

/// The same call is taken to give the same value, unless it looks like one that is made for change.
fn other_call(call: Point, all: Vec<Term>) -> Term {
    let name = call.function_name();
    let varies = name.ends_with('!')
        || ["rand", "read", "time", "eof"].iter().any(|it| name.starts_with(it));
    if varies { Term::Unknown } else { Term::raw(Head::Call, all) }
}
