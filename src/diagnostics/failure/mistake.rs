//! The ways in which a statement must throw, though nobody wrote it as a throw.

use std::rc::Rc;

use crate::diagnostics::advice::is_number;
use crate::diagnostics::point::{Point, builtin};
use crate::ir::{Builtin, Op};
use crate::lattice::Elem;
use crate::types::{Module, Shape, Sym, Ty, TypeName, Value};
use crate::world::{Folded, Global};

#[derive(Clone)]
pub enum Mistake {
    NoField {
        owner: Ty,
        name: Sym,
    },
    /// A write to a field that cannot change.
    FixedField {
        owner: Ty,
        name: Option<Sym>,
    },
    /// `setfield!`, which does not convert.
    FieldType {
        declared: Ty,
        given: Ty,
    },
    /// An index that a tuple lacks. A struct's fields count as its items.
    Index {
        owner: Ty,
        index: i64,
    },
    /// Destructuring asks for more items than there are.
    TooFewItems {
        owner: Ty,
        wanted: i64,
    },
    Condition(Ty),
    TypeAssert {
        given: Ty,
        asserted: Ty,
    },
    Assert,
    Constant {
        name: Sym,
    },
    GlobalType {
        name: Sym,
        declared: Ty,
        given: Ty,
    },
    NotCallable(Ty),
    Keyword(Keyword),
    ZeroDivisor,
    /// A function throws for these arguments. The exception's name may be unknown.
    Arguments(Option<Sym>),
}

#[derive(Clone)]
pub enum Keyword {
    Unknown { name: Sym, accepted: Rc<[Sym]> },
    Missing(Sym),
    Type { name: Sym, declared: Ty, given: Ty },
}

impl Mistake {
    /// The name of the type of the exception.
    pub fn exception<'a>(&self, point: Point<'a>) -> &'a str {
        let errors = &point.analysis().world.release.rules.errors;
        match self {
            Mistake::NoField { .. } => errors.no_field,
            Mistake::GlobalType { .. } => errors.global_type,
            Mistake::FixedField { .. } | Mistake::Constant { .. } => "ErrorException",
            Mistake::Index { .. } | Mistake::TooFewItems { .. } => "BoundsError",
            Mistake::FieldType { .. }
            | Mistake::Condition(_)
            | Mistake::TypeAssert { .. }
            | Mistake::Keyword(Keyword::Type { .. }) => "TypeError",
            Mistake::Assert => "AssertionError",
            Mistake::NotCallable(_) | Mistake::Keyword(Keyword::Unknown { .. }) => "MethodError",
            Mistake::Keyword(Keyword::Missing(_)) => "UndefKeywordError",
            Mistake::ZeroDivisor => "DivideError",
            Mistake::Arguments(name) => name.map_or("Exception", |name| point.types().text(name)),
        }
    }

    /// Why a builtin or a branch fails, if the reason is one that is told apart.
    pub fn of_primitive(point: Point) -> Option<Self> {
        let (types, inferred) = (point.types(), point.inferred()?);
        if let Op::GotoIfNot(..) = point.statement().op {
            return Some(Mistake::Condition(inferred.operands[0].ty()));
        }
        match (builtin(inferred)?, inferred.operands.get(1..)?) {
            (Builtin::GetField, &[object, key, ..]) => absent_field(point, object.ty(), key),
            (Builtin::FieldType, &[owner, key, ..]) => {
                absent_field(point, types.type_parameter(owner.ty())?, key)
            }
            (Builtin::SetField, &[object, key, value, ..]) => {
                let owner = object.ty();
                fixed_field(point, owner, key).or(absent_field(point, owner, key)).or_else(|| {
                    let declared = types.declared_field(owner, position(point, owner, key)?);
                    Some(Mistake::FieldType { declared, given: value.ty() })
                })
            }
            (Builtin::TypeAssert, &[value, asserted]) => Some(Mistake::TypeAssert {
                given: value.ty(),
                asserted: types.type_parameter(asserted.ty())?,
            }),
            (Builtin::IfElse, &[condition, _, _]) if !types.overlaps(condition.ty(), Ty::BOOL) => {
                Some(Mistake::Condition(condition.ty()))
            }
            (Builtin::SetGlobal, &[module, name, value, ..]) => global(point, module, name, value),
            (Builtin::Isa | Builtin::Subtype, [_, _]) => {
                Some(Mistake::Arguments(Some(types.sym("TypeError"))))
            }
            (Builtin::ApplyType, _) => {
                let analysis = point.analysis();
                match analysis
                    .world
                    .fold(&analysis.lattice.values_to_fold(inferred.operands)?, None)?
                {
                    Folded::Threw(exception) => Some(Mistake::Arguments(exception)),
                    Folded::Returned(_) => None,
                }
            }
            _ => None,
        }
    }

    /// Why `x.name`, `x.name = value`, `x[key]` or destructuring fails in one of Base's methods.
    /// The call says more than its callee, which may have been inferred without the key.
    pub fn of_access(call: Point, owner: Ty) -> Option<Self> {
        let (types, key) = (call.types(), *call.operands().get(2)?);
        let is_tuple = [TypeName::TUPLE, TypeName::NAMED_TUPLE]
            .into_iter()
            .any(|name| types.params_of(owner, name).is_some());
        match &*call.function_name() {
            "getproperty" => absent_field(call, owner, key),
            "setproperty!" => absent_field(call, owner, key).or(fixed_field(call, owner, key)),
            "getindex" if is_tuple && call.operands().len() == 3 => absent_field(call, owner, key),
            "indexed_iterate" => {
                let wanted = types.as_int(key.constant()?)?;
                let is_counted = is_tuple || types.params_of(owner, TypeName::PAIR).is_some();
                let is_scalar = is_number(types, owner);
                (is_counted || is_scalar).then_some(Mistake::TooFewItems { owner, wanted })
            }
            _ => None,
        }
    }
}

/// Where a field lies among those that `owner` has.
fn position(point: Point, owner: Ty, key: Elem) -> Option<usize> {
    let (types, key) = (point.types(), key.constant()?);
    match types.as_symbol(key) {
        Some(name) => field_names(point, owner).iter().position(|&field| field == name),
        None => usize::try_from(types.as_int(key)?).ok()?.checked_sub(1),
    }
}

/// A type, as a value, has the fields of its kind.
pub fn field_names<'a>(point: Point<'a>, owner: Ty) -> &'a [Sym] {
    let types = point.types();
    let carrier = types.type_parameter(owner).map_or(owner, |inner| types.kind_of(inner));
    types.field_names(types.unwrap(carrier))
}

fn absent_field(point: Point, owner: Ty, key: Elem) -> Option<Mistake> {
    let (types, val) = (point.types(), key.constant().filter(|_| owner != Ty::MODULE)?);
    let position = position(point, owner, key);
    if let Some(name) = types.as_symbol(val) {
        return position.is_none().then_some(Mistake::NoField { owner, name });
    }
    let (index, count) = (types.as_int(val)?, types.field_count(types.unwrap(owner))?);
    position.is_none_or(|position| position >= count).then_some(Mistake::Index { owner, index })
}

fn fixed_field(point: Point, owner: Ty, key: Elem) -> Option<Mistake> {
    let types = point.types();
    let is_const =
        || Some(types.definition_of(owner)?.fields.get(position(point, owner, key)?)?.is_const);
    let name = key.constant().and_then(|key| types.as_symbol(key));
    (types.shape_of(owner)? != Shape::Mutable || is_const()?)
        .then_some(Mistake::FixedField { owner, name })
}

fn global(point: Point, module: Elem, name: Elem, value: Elem) -> Option<Mistake> {
    let (world, types) = (&point.analysis().world, point.types());
    let &Value::Module(module) = types.value(module.constant()?) else { return None };
    let (name, given) = (types.as_symbol(name.constant()?)?, value.ty());
    match world.global(module, name)? {
        Global::Constant(old) => {
            let may_replace = world.release.rules.errors.replaces_constants
                && types.overlaps(types.type_of(old), given);
            (!may_replace).then_some(Mistake::Constant { name })
        }
        Global::Variable { declared, .. } => Some(Mistake::GlobalType { name, declared, given }),
        Global::Undefined => None,
    }
}

/// An integer division by a constant zero. Inference, like Julia's, gives it a value all the same.
pub fn divides_by_zero(point: Point) -> bool {
    let (types, &[function, dividend, divisor]) = (point.types(), point.operands()) else {
        return false;
    };
    let integer = || types.wrapper(types.name_in(Module::CORE, "Integer"));
    divisor.constant().is_some_and(|val| matches!(types.value(val), Value::Bits { bits: 0, .. }))
        && matches!(point.statement().op, Op::Call(_))
        && matches!(
            &*point.function_name(),
            "div" | "÷" | "rem" | "%" | "mod" | "fld" | "cld" | "divrem"
        )
        && !point.context.owns_type(function.ty())
        && [dividend, divisor]
            .iter()
            .all(|it| types.subtype(it.ty(), integer()) && !point.context.owns_type(it.ty()))
}
