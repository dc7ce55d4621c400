//! The tests that stand before a failing statement, and that inference could not decide.
//!
//! Code behind `hasproperty(x, :name)` is dead if `x` lacks that field, whether or not this Julia
//! folds the test. So a test that asks the very question that the statement fails on excuses it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::advice::is_julias;
use super::contexts::{Context, type_name};
use super::point::Point;
use super::reaching::reaching;
use super::runs;
use crate::infer::FrameId;
use crate::ir::{Dominators, Op, Operand, Slot};
use crate::types::{Memo, Sym, Ty, TypeName};

/// How many dominating blocks are searched for a test.
const BLOCKS: usize = 256;
/// How many statements of one expression are looked at.
const EXPRESSION_SIZE: usize = 48;

pub fn dominators(context: Context) -> Rc<Dominators> {
    context.calls.cache::<Memo<FrameId, Rc<Dominators>>>().get(context.frame_id(), || {
        let blocks = context.frame().code.cfg.blocks.iter();
        Rc::new(Dominators::new(&Vec::from_iter(blocks.map(|it| it.successors.clone())), 0))
    })
}

/// The undecided branches that every path to a statement passes, nearest first.
fn open_tests(point: Point<'_>) -> impl Iterator<Item = Point<'_>> {
    let (cfg, tree) = (&point.context.frame().code.cfg, dominators(point.context));
    let above = std::iter::successors(Some(cfg.block_of(point.at)), move |&it| tree.parent(it));
    let ends = above
        .skip(1)
        .take(BLOCKS)
        .map(move |it| point.context.at(cfg.blocks[it].statements.end - 1));
    ends.filter(|end| {
        matches!((&end.statement().op, end.operands()), (Op::GotoIfNot(..), &[condition])
            if end.analysis().lattice.truth(condition).is_none())
    })
}

/// Whether any test but that of a `for` loop stands before the statement.
pub fn follows_test(point: Point) -> bool {
    open_tests(point).any(|test| test.producer(0).is_none_or(|it| it.function_name() != "not_int"))
}

/// Whether an undecided `isa` or `<:` stands before the statement.
pub fn follows_type_test(point: Point) -> bool {
    let mut conditions = open_tests(point).filter_map(|test| test.producer(0));
    conditions.any(|it| matches!(&*it.function_name(), "isa" | "<:"))
}

/// Whether each union among the operands is what another's package gives, of its own types. Which
/// one it gives mostly follows from an option, as it does for DataFrames' `combine`.
pub fn has_only_packages_unions(point: Point) -> bool {
    let types = point.types();
    let is_packages = |&ty: &Ty| {
        let module = type_name(types, ty).map(|name| types.name_parts(name).module);
        module.is_some_and(|it| !is_julias(types, it) && !point.context.owns_module(it))
    };
    let is_given = |made: Point| {
        let call =
            if let Op::Read(_) = made.statement().op { made.producer(0) } else { Some(made) };
        call.is_some_and(|it| it.callees().next().is_some() && !it.callees().any(Context::is_own))
    };
    let sources = |index| match point.written(index) {
        Some(Operand::Slot(slot)) => reaching(point, slot).assignments,
        _ => point.producer(index).into_iter().collect(),
    };
    let tys = point.operands().iter().map(|it| it.ty()).enumerate();
    let mut unions = tys.filter(|(_, ty)| types.members(ty).len() > 1).peekable();
    unions.peek().is_some()
        && unions.all(|(index, ty)| {
            types.members(&ty).iter().all(is_packages)
                && matches!(sources(index)[..], [only] if is_given(only))
        })
}

/// Whether a test rules the failure out, here or in the user's callers. `field` is the missing one.
pub fn is_guarded(point: Point, field: Option<Sym>) -> bool {
    point.outwards().filter(|point| point.is_own()).any(|point| {
        let subjects = Expression::of(point).variables;
        open_tests(point).map(Expression::of).any(|test| {
            let is_related = !test.variables.is_disjoint(&subjects);
            let symbols = test.symbols();
            let names_field = symbols.is_empty() || field.is_none_or(|it| symbols.contains(&it));
            test.statements.iter().any(|&part| {
                asks_about_julia(part) || (is_related && names_field && asks_about_type(part))
            })
        })
    })
}

/// Whether the statement is all that a `try` holds, as in `try x.name catch; "none" end`.
pub fn is_probe(point: Point) -> bool {
    point.outwards().filter(|point| point.is_own()).any(|point| {
        let code = &point.context.frame().code;
        code.cfg.catcher(&code.body, point.at).is_some_and(|(enter, handler)| {
            let is_call = |at: &usize| matches!(code.body.statements[*at].op, Op::Call(_));
            let mut calls = (enter..handler).filter(is_call);
            calls.all(|at| code.body.statements[at].line == point.statement().line)
                && !runs::error_paths(point.context)(handler)
        })
    })
}

fn asks_about_julia(point: Point) -> bool {
    let is_version = |operand: &Operand| matches!(*operand, Operand::Global(_, name) if point.types().text(name) == "VERSION");
    point.statement().op.operands().iter().any(is_version)
        || point.operands().get(1).is_some_and(|first| {
            first.ty() == Ty::MODULE && point.function_name().starts_with("isdefined")
        })
}

fn asks_about_type(point: Point) -> bool {
    let (Op::Call(_), Some(first)) = (&point.statement().op, point.operands().get(1)) else {
        return false;
    };
    let (types, ty) = (point.types(), first.ty());
    match &*point.function_name() {
        "applicable" | "hasmethod" | "hasproperty" | "hasfield" | "propertynames"
        | "fieldnames" | "nfields" | "fieldcount" | "ismutable" | "ismutabletype" | "isconst"
        | "ndims" => true,
        // These ask about a value too, and then say nothing of its type.
        "isa" | "typeof" => types.is_concrete(ty),
        "isdefined" => ty != Ty::BOX,
        "length" | "isempty" | "haskey" | "keys" | "lastindex" | "eachindex" => {
            types.subtype(ty, Ty::TUPLE) || types.subtype(ty, types.wrapper(TypeName::NAMED_TUPLE))
        }
        _ => false,
    }
}

/// A statement, with those that compute its operands and the variables that they read.
struct Expression<'a> {
    statements: Vec<Point<'a>>,
    variables: FxHashSet<Slot>,
}

impl<'a> Expression<'a> {
    fn of(root: Point<'a>) -> Self {
        let (mut statements, mut variables) = (vec![root], FxHashSet::default());
        for next in 0..EXPRESSION_SIZE {
            let Some(&point) = statements.get(next) else { break };
            for &operand in point.statement().op.operands() {
                match operand {
                    Operand::Ssa(at) => statements.push(point.context.at(at as usize)),
                    Operand::Slot(slot) if variables.insert(slot) => {
                        statements.extend(reaching(point, slot).assignments);
                    }
                    _ => {}
                }
            }
        }
        Self { statements, variables }
    }

    fn symbols(&self) -> Vec<Sym> {
        let operands = self.statements.iter().flat_map(|point| {
            point.operands().iter().filter_map(|it| point.types().as_symbol(it.constant()?))
        });
        operands.collect()
    }
}
