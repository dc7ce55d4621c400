//! Follows an unstable value back to where its type was lost.
//!
//! The search is depth first: through variables to the assignments that reach them, down into
//! what callees return, and up from an argument to the operand of the call that was actually made.
//! The first root that the user can change ends the search.

use rustc_hash::FxHashSet;

use super::code::{FieldOf, builtin};
use super::reaching::TELLING;
use super::search::{Part, Search};
use super::trail::{Hop, Rank, Root, Trail};
use super::width::Width;
use super::{Point, Visit};
use crate::infer::Passing;
use crate::infer::{Call, Inferred, Remark};
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::lattice::Elem;
use crate::types::{Module, Sym, Ty, TypeName};
use crate::world::Global;

impl<'a> Search<'_, 'a> {
    pub fn examine(&mut self, point: Point, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        let inferred = ex.inferred(point)?;
        let trail = match (&ex.statement(point).op, builtin(inferred)) {
            (Op::Read(_) | Op::Return(_), _) => self.operand(point, 0, part),
            (Op::Exception, _) => Some(Trail::new(Root::Exception, point, false)),
            (Op::New(_), _) => self.construction(point, part.map(|part| part + 1), 0..1),
            (Op::SplatNew(_), _) => self.operand(point, 0, None),
            (Op::Foreign(_), _) => Some(self.opaque(point)),
            (Op::Call(_), Some(builtin)) => self.builtin(point, inferred, builtin, part),
            (Op::Call(_), None) => self.call(point, inferred, part),
            _ => self.remarked(point).or_else(|| Some(self.opaque(point))),
        };
        Some(ex.through(trail?, Hop::Statement(point)))
    }

    pub fn operand(&mut self, point: Point, index: usize, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        match ex.statement(point).op.operands()[index] {
            Operand::Ssa(at) => self.value(point.visit.at(at as usize), part),
            Operand::Slot(slot) => self.variable(point, slot, ex.operands(point)[index], part),
            Operand::Global(module, name) => Some(self.global(point, module, name)),
            Operand::StaticParam(_) => {
                let arguments = ex.frame(point.visit).arguments.iter().copied().enumerate();
                self.best(self.suspects(arguments), |search, slot| {
                    search.argument(point.visit, Slot(slot as u32), None)
                })
            }
            Operand::Literal(_) | Operand::BoundsCheck => None,
        }
    }

    /// The root, if the statement is a call that too many of the user's methods match. They are
    /// not to blame for an argument that is abstract by accident.
    pub fn crowded(&mut self, point: Point) -> Option<Trail> {
        let ex = self.explainer;
        let limit = ex.inferred(point)?.remarks.iter().find_map(|remark| match remark {
            Remark::TooManyMethods { limit } => Some(*limit),
            _ => None,
        })?;
        let is_own = |&ty: &Ty| ex.width_of(ty) == Width::Exact && ex.is_own_type(point.visit, ty);
        ex.function(point).filter(is_own)?;
        let accident = self.operands(point, 0..ex.operands(point).len()).filter(|trail| {
            trail.rank == Rank::Own
                && matches!(trail.root, Root::Global(..) | Root::Box | Root::ValueInType(_))
        });
        accident.or(Some(Trail::new(Root::TooManyMethods(limit), point, true)))
    }

    /// The wide ones, or else the small unions.
    pub fn suspects<T>(&self, candidates: impl IntoIterator<Item = (T, Elem)>) -> Vec<T> {
        let mut all: Vec<_> =
            candidates.into_iter().map(|(item, elem)| (item, self.explainer.width(elem))).collect();
        let widest = all.iter().map(|one| one.1).fold(Width::SmallUnion, Width::max);
        all.retain(|one| one.1 == widest || (self.suspects_unions && one.1 > Width::Exact));
        all.into_iter().map(|one| one.0).collect()
    }

    fn operands(&mut self, point: Point, among: impl Iterator<Item = usize>) -> Option<Trail> {
        let operands = self.explainer.operands(point);
        let suspects = self.suspects(among.filter_map(|at| Some((at, *operands.get(at)?))));
        self.best(suspects, |search, index| search.operand(point, index, None))
    }

    fn variable(&mut self, point: Point, slot: Slot, held: Elem, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        let reaching = ex.reaching(point, slot);
        let passed = reaching.is_argument.then(|| {
            (Hop::Argument(point.visit, slot), ex.frame(point.visit).arguments[slot.index()])
        });
        let assigned = reaching.assignments.iter().map(|&at| (Hop::Statement(at), ex.result(at)));
        self.merge(point, Some(slot), held, passed.into_iter().chain(assigned).collect(), part)
    }

    /// An input as wide as the whole explains it. If there is none, the merge itself does.
    fn merge(
        &mut self,
        point: Point,
        slot: Option<Slot>,
        whole: Elem,
        mut inputs: Vec<(Hop, Elem)>,
        part: Part,
    ) -> Option<Trail> {
        let ex = self.explainer;
        inputs.retain(|input| !input.1.is_bottom());
        let is_mixed = inputs.iter().any(|input| input.1.ty() != inputs[0].1.ty());
        let least = if is_mixed { ex.width(whole).max(Width::SmallUnion) } else { Width::Exact };
        let wide: Vec<_> = inputs.iter().filter(|input| ex.width(input.1) >= least).collect();
        let followed = self.best(&wide, |search, &&(hop, _)| match hop {
            Hop::Statement(point) => search.value(point, part),
            Hop::Argument(visit, slot) => search.argument(visit, slot, part),
        });
        self.or(followed, |_| {
            let mut tys = FxHashSet::default();
            let all = inputs.iter().map(|&(hop, elem)| (hop, elem.ty()));
            let telling = all.filter(|source| tys.insert(source.1) || inputs.len() <= TELLING);
            let sources = telling.take(TELLING).collect();
            let trail = Trail::new(Root::Merge(slot, sources), point, ex.is_own(point.visit));
            let rank = if wide.is_empty() { trail.rank } else { Rank::Circular };
            is_mixed.then_some(Trail { rank, ..trail })
        })
    }

    fn argument(&mut self, visit: Visit, slot: Slot, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        let hop = Hop::Argument(visit, slot);
        let declared = Trail::new(Root::Argument(slot), hop.point(), ex.is_own(visit));
        let Some((call, callee)) = ex.entry(visit) else { return Some(ex.through(declared, hop)) };
        let (body, operands) = (&ex.frame(visit).code.body, ex.operands(call));
        let is_rest = body.is_vararg && slot.index() + 1 == body.argument_count;
        let first = match (callee.passing, slot.index()) {
            (Passing::InOrder, position) => position,
            (Passing::Invoked, 0) => 1,
            (Passing::Invoked, position) => position + 2,
            (Passing::Splatted, 0) => 2,
            (Passing::Splatted, _) => 3,
            (Passing::Unknown, _) => 0,
        };
        let is_in_order = matches!(callee.passing, Passing::InOrder | Passing::Invoked);
        let (among, part) = match (is_in_order, is_rest, part) {
            (true, false, _) => (first..first + 1, part),
            (true, true, Some(item)) => (first + item..first + item + 1, None),
            _ => (first..operands.len(), None),
        };
        let suspects = self.suspects(among.filter_map(|at| Some((at, *operands.get(at)?))));
        let trail = if suspects.is_empty() {
            match self.remarked(call).or_else(|| self.spread(call)) {
                Some(trail) => trail,
                None => return Some(ex.through(declared, hop)),
            }
        } else {
            self.best(suspects, |search, index| search.operand(call, index, part))?
        };
        Some(ex.through(ex.through(trail, Hop::Statement(call)), hop))
    }

    fn call(&mut self, point: Point, inferred: Inferred<'a>, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        if let Some(trail) = self.crowded(point) {
            return Some(trail);
        }
        let all = 0..inferred.operands.len();
        let is_wide = |elem: &Elem| ex.width(*elem) == Width::Wide;
        let has_wide_operand = inferred.operands.iter().any(is_wide);
        if let Some(trail) = self.remarked(point) {
            let is_blameless = has_wide_operand && matches!(trail.root, Root::RecursionLimit);
            let passed = is_blameless.then(|| self.operands(point, all)).flatten();
            return passed.filter(|passed| passed.rank > Rank::Circular).or(Some(trail));
        }
        // What a library does with an abstract argument is beside the point, unless it only takes
        // a tuple apart.
        let is_tuple = |elem: &Elem| ex.type_name(elem.ty()) == Some(TypeName::TUPLE);
        let unpacks = part.is_some() && inferred.operands.iter().any(is_tuple);
        if has_wide_operand && !unpacks && !ex.entered_at(point).any(|visit| ex.is_own(visit)) {
            return self.operands(point, all);
        }
        let least = ex.width(inferred.result);
        let mut callees = inferred.callees();
        callees.retain(|callee| ex.width(callee.target.result) >= least);
        let is_explained = callees.iter().any(|callee| callee.frame().is_some());
        let inside = self.best(callees, |search, callee| {
            let is_open = |outer: Point| Some(ex.frame_id(outer.visit)) == callee.frame();
            let is_recursive = ex.outwards(point).any(is_open);
            search.returned(ex.enter(point, callee).filter(|_| !is_recursive)?, part)
        });
        if is_explained && (inside.is_some() || !has_wide_operand) {
            return inside;
        }
        let passed = self.operands(point, all);
        let has_suspect = inferred.operands.iter().any(|&elem| ex.width(elem) > Width::Exact);
        self.or(passed, |search| {
            search.spread(point).or_else(|| (!has_suspect).then(|| search.opaque(point)))
        })
    }

    fn returned(&mut self, visit: Visit, part: Part) -> Option<Trail> {
        let ex = self.explainer;
        let returns = ex.returns(visit);
        let inputs = returns.iter().map(|&exit| (Hop::Statement(exit), ex.operands(exit)[0]));
        self.merge(*returns.last()?, None, ex.frame(visit).result, inputs.collect(), part)
    }

    fn builtin(
        &mut self,
        point: Point,
        inferred: Inferred,
        builtin: Builtin,
        part: Part,
    ) -> Option<Trail> {
        let ex = self.explainer;
        if let Some((module, name)) = ex.global_read(inferred) {
            return Some(self.global(point, module, name));
        }
        let all = 1..inferred.operands.len();
        let is_exact = |elem: &Elem| ex.width(*elem) == Width::Exact;
        match (builtin, &inferred.operands[1..]) {
            (Builtin::GetField, &[object, key, ..]) => self.field(point, object, key),
            (Builtin::Tuple, _) => self.construction(point, part.map(|part| part + 1), all),
            (Builtin::TypeAssert, [value, _]) if !is_exact(value) => self.operand(point, 1, part),
            (Builtin::MemoryRefGet, [storage, ..])
            | (Builtin::ArrayRef | Builtin::ConstArrayRef, [_, storage, ..])
                if is_exact(storage) =>
            {
                Some(ex.element_root(point, storage.ty()))
            }
            (Builtin::ApplyType, [head, params @ ..]) if is_exact(head) => {
                let built = ex.types.type_parameter(head.ty()).unwrap_or(head.ty());
                if params.iter().all(is_exact) {
                    return Some(self.value_in_type(point, built));
                }
                // A type that is kept as data is a value like any other.
                self.operands(point, all).map(|trail| match trail.root {
                    Root::Field(_) if ex.types.is_kind(ex.result(trail.point).ty()) => {
                        self.value_in_type(point, built)
                    }
                    _ => trail,
                })
            }
            (Builtin::IfElse, &[_, yes, no]) if is_exact(&yes) && is_exact(&no) => {
                let sources = [yes, no].map(|arm| (Hop::Statement(point), arm.ty())).into();
                Some(Trail::new(Root::Merge(None, sources), point, ex.is_own(point.visit)))
            }
            (Builtin::InvokeLatest | Builtin::InvokeInWorld | Builtin::CompilerBarrier, _) => {
                Some(self.opaque(point))
            }
            (_, given) if given.iter().all(is_exact) => Some(self.opaque(point)),
            _ => self.operands(point, all),
        }
    }

    fn construction(
        &mut self,
        point: Point,
        wanted: Option<usize>,
        otherwise: std::ops::Range<usize>,
    ) -> Option<Trail> {
        let ex = self.explainer;
        let is_suspect = |&index: &usize| {
            ex.operands(point).get(index).is_some_and(|&elem| ex.width(elem) > Width::Exact)
        };
        match wanted.filter(is_suspect) {
            Some(index) => self.operand(point, index, None),
            None => self.operands(point, otherwise),
        }
    }

    fn field(&mut self, point: Point, object: Elem, key: Elem) -> Option<Trail> {
        let (ex, owner) = (self.explainer, object.ty());
        let index = ex.field_index(owner, key);
        if owner == Ty::BOX {
            return Some(Trail::new(Root::Box, point, ex.is_own(point.visit)));
        } else if ex.width(object) > Width::Exact {
            return self.operand(point, 1, index);
        }
        let is_record =
            matches!(ex.type_name(owner), Some(TypeName::TUPLE | TypeName::NAMED_TUPLE));
        let is_own = ex.is_own_type(point.visit, owner);
        let declared = index.and_then(|index| ex.types.definition_of(owner)?.fields.get(index));
        Some(match index.zip(declared) {
            _ if is_record => ex.element_root(point, owner),
            Some((_, field)) if !is_own && ex.types.is_var(field.ty) => {
                ex.element_root(point, owner)
            }
            Some((index, _)) => Trail::new(Root::Field(FieldOf { owner, index }), point, is_own),
            None => self.opaque(point),
        })
    }

    fn global(&self, point: Point, module: Module, name: Sym) -> Trail {
        let ex = self.explainer;
        let (world, is_own) = (&ex.analysis.world, ex.is_own_module(point.visit, module));
        match world.global(module, name) {
            Some(Global::Undefined) => Trail::new(Root::Undefined(name), point, is_own),
            // Base's variables, `stdout` for one, are read through the module that uses them.
            found @ Some(_) => {
                let is_bases = is_own && world.global(Module::BASE, name) == found;
                let module = if is_bases { Module::BASE } else { module };
                Trail::new(Root::Global(module, name), point, is_own && !is_bases)
            }
            None => self.remarked(point).unwrap_or_else(|| self.opaque(point)),
        }
    }

    /// The root, if inference itself gave up on the statement.
    pub fn remarked(&self, point: Point) -> Option<Trail> {
        let ex = self.explainer;
        let inferred = ex.inferred(point)?;
        let callees = inferred.callees();
        let is_whole = !callees.is_empty() && callees.iter().all(|one| one.frame().is_some());
        inferred.remarks.iter().find_map(|remark| match remark {
            Remark::RecursionLimited => {
                let is_own = ex.is_own_type(point.visit, ex.function(point)?);
                Some(Trail::new(Root::RecursionLimit, point, is_own))
            }
            Remark::MissingFact(_)
            | Remark::Unmodelled(_)
            | Remark::NestedTooDeep
            | Remark::TooManyVariables
            | Remark::OutOfBudget
                if !is_whole =>
            {
                Some(Trail::new(Root::Missing(remark.clone()), point, false))
            }
            _ => None,
        })
    }

    /// The root, if the statement splats a collection whose items or length are not known.
    pub fn spread(&self, point: Point) -> Option<Trail> {
        let ex = self.explainer;
        let Some(Call::Splat(splats)) = &ex.inferred(point)?.call else { return None };
        let mut spreads = splats.first()?.spreads.iter().zip(ex.operands(point).get(3..)?);
        let (item, collection) = spreads.find_map(|(spread, elem)| Some((spread.rest?, elem)))?;
        Some(match ex.width_of(item) {
            Width::Wide => ex.element_root_of(point, collection.ty(), item),
            _ => self.value_in_type(point, Ty::TUPLE),
        })
    }

    /// It is the user's doing if they wrote it, or called something small that did, like `Val(n)`.
    fn value_in_type(&self, point: Point, built: Ty) -> Trail {
        let ex = self.explainer;
        let is_own = ex.outwards(point).take(2).any(|point| ex.is_own(point.visit));
        Trail::new(Root::ValueInType(built), point, is_own)
    }

    /// A container may keep its elements where inference cannot look, as an `IdDict` does.
    fn opaque(&self, point: Point) -> Trail {
        let ex = self.explainer;
        let is_foreign = matches!(ex.statement(point).op, Op::Foreign(_));
        match ex.holder(point, None).filter(|_| is_foreign) {
            Some(container) => ex.element_root(point, container),
            None => Trail::new(Root::Opaque, point, false),
        }
    }
}
