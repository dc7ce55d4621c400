//! The type to declare for a box or a global, which inference knows only as `Any`.
//!
//! The variable is assumed to have each type that it is known to get, and what is assigned to it is
//! inferred again under that assumption, until no new type appears. So `s = 0` with `s += 1.5`
//! gives `Int64` and `Float64`. If any value is not known, there is no answer.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::advice::is_number;
use super::contexts::CallTree;
use super::lowered::Lowered;
use super::point::PointId;
use crate::infer::Analysis;
use crate::ir::{Op, Operand};
use crate::lattice::Layers;
use crate::listing::Stability;
use crate::opt::Optimizations;
use crate::types::{Memo, Module, Ty};
use crate::world::{Global, MethodId};

/// More types than this make no small union.
const MOST_TYPES: usize = 4;
/// How many operands are looked at for one assignment.
const MOST_OPERANDS: usize = 200;

/// An operand that is assigned to the variable.
pub struct Value {
    pub code: Rc<Lowered>,
    pub at: usize,
    pub index: usize,
}

/// Tells whether an operand of a method is a read of the variable.
pub type IsRead<'r> = &'r dyn Fn(&Lowered, Operand) -> bool;

#[derive(Default)]
struct Cache {
    /// Apart from the tree's, whose frames these questions must not change.
    analysis: OnceCell<(Analysis, Optimizations)>,
    results: Memo<Ty, Option<Ty>>,
    frames: OnceCell<FxHashMap<MethodId, Vec<PointId>>>,
}

/// The type of an assigned value that does not depend on the variable.
pub fn type_of(calls: &CallTree, value: &Value) -> Option<Ty> {
    evaluate(calls, value, &|_, _| false, Ty::BOTTOM)
}

/// A concrete type or a small union that holds `first` and all the `later` values.
pub fn declared_type(calls: &CallTree, first: Ty, later: &[Value], is_read: IsRead) -> Option<Ty> {
    let types = calls.root().types();
    let members = |ty: Ty| types.members(&ty).to_vec().into_iter().filter(|&it| it != Ty::BOTTOM);
    let (mut all, mut assumed) = (Vec::from_iter(members(first)), 0);
    // With no first value, a read gives nothing in the first round.
    while assumed < all.len().max(1) && all.len() <= MOST_TYPES {
        let held = all.get(assumed).copied();
        assumed += usize::from(held.is_some());
        for value in later {
            for ty in members(evaluate(calls, value, is_read, held.unwrap_or(Ty::BOTTOM))?) {
                if !all.contains(&ty) {
                    all.push(ty);
                }
            }
        }
        all.first()?;
    }
    // A narrower number may start the variable or reset it, but must not be computed for it.
    let keeps = |&widest: &Ty| {
        later.iter().all(|it| {
            matches!(it.code.written(it.at, it.index), Some(Operand::Literal(_)))
                || evaluate(calls, it, is_read, widest) == Some(widest)
        })
    };
    (all.len() <= MOST_TYPES)
        .then(|| widest_number(calls, &all).filter(keeps).unwrap_or_else(|| types.union(all)))
}

/// The one of several types of number that the others are promoted to.
pub fn widest_number(calls: &CallTree, tys: &[Ty]) -> Option<Ty> {
    let (world, types) = (&calls.tree.analysis.world, calls.root().types());
    (tys.len() > 1 && tys.iter().all(|&ty| types.is_concrete(ty) && is_number(types, ty)))
        .then_some(())?;
    let Global::Constant(plus) = world.global(Module::BASE, types.sym("+"))? else { return None };
    let sum = |a, b| result(calls, &[types.type_of(plus), a, b]);
    tys.iter()
        .copied()
        .find(|&wide| tys.iter().all(|&ty| ty == wide || sum(wide, ty) == Some(wide)))
}

/// What a call with these types gives, if that is concrete or a small union.
fn result(calls: &CallTree, call: &[Ty]) -> Option<Ty> {
    let (world, cache) = (&calls.tree.analysis.world, calls.cache::<Cache>());
    let start = || {
        let analysis = Analysis::new(world.clone(), Layers::julia(), Default::default());
        (analysis, Optimizations::default())
    };
    let signature = world.types.tuple(call);
    cache.results.get(signature, || {
        let (analysis, optimizations) = cache.analysis.get_or_init(start);
        let matches = world.matches(signature, MOST_TYPES).ok()?;
        let frames = matches.found.iter().map(|it| analysis.infer(it, optimizations).ok());
        let results = frames.map(|id| Some(analysis.frame(id?).result.ty()));
        known(calls, world.types.union(results.collect::<Option<Vec<_>>>()?))
    })
}

fn known(calls: &CallTree, ty: Ty) -> Option<Ty> {
    (Stability::of_type(calls.root().types(), ty) != Stability::Unstable).then_some(ty)
}

fn evaluate(calls: &CallTree, value: &Value, is_read: IsRead, held: Ty) -> Option<Ty> {
    let frames = calls.cache::<Cache>().frames.get_or_init(|| {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for context in calls.users_contexts() {
            all.entry(context.frame().instance.method).or_default().push(context.at(0).id());
        }
        all
    });
    let frames = frames.get(&value.code.id).map_or(&[][..], Vec::as_slice);
    let (code, operands_left) = (&*value.code, MOST_OPERANDS);
    Evaluation { calls, code, frames, is_read, held, operands_left }.operand(value.at, value.index)
}

struct Evaluation<'e, 'a> {
    calls: &'e CallTree<'a>,
    code: &'e Lowered,
    /// Those of the method. There are none if it was never inferred.
    frames: &'e [PointId],
    is_read: IsRead<'e>,
    /// The type that the variable is assumed to have.
    held: Ty,
    operands_left: usize,
}

impl Evaluation<'_, '_> {
    fn operand(&mut self, at: usize, index: usize) -> Option<Ty> {
        self.operands_left = self.operands_left.checked_sub(1)?;
        let (calls, types) = (self.calls, self.calls.root().types());
        let points = self.frames.iter().map(|&id| calls.point(id).context.at(at));
        let inferred = points.filter_map(|point| Some(point.operands().get(index)?.ty()));
        // A union may be due only to the variable's being `Any`, as that of `s * "a"` is.
        match known(calls, types.union(inferred)).filter(|_| !self.frames.is_empty()) {
            Some(ty) if types.members(&ty).len() <= 1 => Some(ty),
            Some(ty) => Some(self.source(at, index).map_or(ty, |it| types.intersect(it, ty))),
            None => self.source(at, index),
        }
    }

    fn source(&mut self, at: usize, index: usize) -> Option<Ty> {
        let (calls, code) = (self.calls, self.code);
        let (world, types) = (&calls.tree.analysis.world, calls.root().types());
        match code.written(at, index)? {
            operand if (self.is_read)(code, operand) => Some(self.held),
            Operand::Literal(val) => Some(types.dispatch_type_of(val)),
            Operand::Global(module, name) => match world.global(module, name)? {
                Global::Constant(val) => Some(types.dispatch_type_of(val)),
                Global::Variable { declared, .. } => known(calls, declared),
                Global::Undefined => None,
            },
            Operand::Ssa(from) => self.statement(from as usize),
            Operand::Slot(slot) if slot.index() >= code.code.body.argument_count => {
                let values = code.assignments(slot).iter().map(|&at| self.statement(at));
                Some(types.union(values.collect::<Option<Vec<_>>>()?))
            }
            _ => None,
        }
    }

    fn statement(&mut self, at: usize) -> Option<Ty> {
        match &self.code.statement(at).op {
            Op::Read(_) => self.operand(at, 0),
            Op::Call(operands) => {
                let call = (0..operands.len()).map(|index| self.operand(at, index));
                let call = call.collect::<Option<Vec<_>>>()?;
                if call.contains(&Ty::BOTTOM) {
                    Some(Ty::BOTTOM)
                } else {
                    result(self.calls, &call)
                }
            }
            _ => None,
        }
    }
}
