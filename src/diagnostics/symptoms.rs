//! What is wrong with a single statement, and the roots of that.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use strum::IntoStaticStr;

use super::code::builtin;
use super::failing::is_empty_box_error;
use super::search::Search;
use super::trail::{Hop, Rank, Root, Trail};
use super::width::Width;
use super::{Explainer, Point, Visit};
use crate::infer::{Call, FrameId, Inferred, Remark, Target};
use crate::ir::{Builtin, Op, Operand};
use crate::types::{Sym, Ty};
use crate::world::{Global, names};

/// The gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum SymptomKind {
    UndefinedName,
    NoMethod,
    Box,
    DynamicCall,
    /// A type is applied to parameters at run time.
    RuntimeType,
    /// A fact is missing, so nothing can be said of what the statement calls.
    Unchecked,
    SmallUnion,
}

#[derive(Clone, Copy)]
pub(super) enum Symptom {
    UndefinedName(Sym),
    /// The signature that nothing matches: the whole call's, or that of one member of a union.
    NoMethod {
        signature: Ty,
        is_certain: bool,
    },
    Box(Sym),
    DynamicCall,
    RuntimeType,
    Unchecked,
    SmallUnion,
}

impl Symptom {
    pub fn kind(self) -> SymptomKind {
        match self {
            Symptom::UndefinedName(_) => SymptomKind::UndefinedName,
            Symptom::NoMethod { .. } => SymptomKind::NoMethod,
            Symptom::Box(_) => SymptomKind::Box,
            Symptom::DynamicCall => SymptomKind::DynamicCall,
            Symptom::RuntimeType => SymptomKind::RuntimeType,
            Symptom::Unchecked => SymptomKind::Unchecked,
            Symptom::SmallUnion => SymptomKind::SmallUnion,
        }
    }
}

impl<'a> Explainer<'a> {
    pub(super) fn symptom(&self, point: Point) -> Option<Symptom> {
        let inferred = self.inferred(point)?;
        if let Some(name) = self.undefined_name(point, inferred) {
            return Some(Symptom::UndefinedName(name));
        } else if let Some(name) = self.boxed_at(point) {
            return Some(Symptom::Box(name));
        } else if self.is_folded(inferred) {
            return None;
        } else if inferred.remarks.iter().any(|remark| matches!(remark, Remark::Unmodelled(_))) {
            return Some(Symptom::Unchecked);
        }
        let call = inferred.call?;
        let is_lacking = |remark: &Remark| {
            matches!(
                remark,
                Remark::MissingFact(_) | Remark::TooManyVariables | Remark::OutOfBudget
            )
        };
        let is_unchecked = inferred.remarks.iter().any(is_lacking)
            && !matches!(call, Call::Primitive(_))
            && Search::new(self).remarked(point).is_some();
        let is_split = matches!(call, Call::Methods(dispatch) if dispatch.targets.len() > 1)
            && inferred.operands.iter().any(|&operand| self.width(operand) == Width::SmallUnion);
        if is_unchecked {
            Some(Symptom::Unchecked)
        } else if inferred.remarks.contains(&Remark::NoMethod) && inferred.result.is_bottom() {
            Some(Symptom::NoMethod { signature: self.signature(point), is_certain: true })
        } else if self.is_dynamic(point, call) {
            Some(Symptom::DynamicCall)
        } else if builtin(inferred) == Some(Builtin::ApplyType)
            && self.width(inferred.result) == Width::Wide
        {
            Some(Symptom::RuntimeType)
        } else if let Some(signature) = self.unmatched_arm(point, inferred) {
            Some(Symptom::NoMethod { signature, is_certain: false })
        } else {
            is_split.then_some(Symptom::SmallUnion)
        }
    }

    /// One for each operand that is to blame.
    pub(super) fn roots(&self, point: Point, symptom: Symptom) -> Vec<Trail> {
        let is_own = self.is_own(point.visit);
        let mut search = Search::new(self);
        let direct = match symptom {
            Symptom::UndefinedName(name) => Some(Trail::new(Root::Undefined(name), point, is_own)),
            Symptom::Box(_) => Some(Trail::new(Root::Box, point, is_own)),
            Symptom::NoMethod { signature, is_certain: true } => {
                Some(Trail::new(Root::NoMethod(signature), point, is_own))
            }
            Symptom::RuntimeType => return Vec::from_iter(search.value(point, None)),
            Symptom::Unchecked => search.remarked(point),
            _ => search.crowded(point),
        };
        let suspects = search.suspects(self.operands(point).iter().copied().enumerate());
        let direct = direct.or_else(|| suspects.is_empty().then(|| search.spread(point))?);
        let blame = |index| Search::run(self, |search| search.operand(point, index, None));
        let mut trails: Vec<_> = match direct {
            Some(trail) => vec![trail],
            None => suspects.into_iter().filter_map(blame).collect(),
        };
        trails.sort_by_key(|trail| std::cmp::Reverse(trail.rank));
        let telling = trails.iter().filter(|trail| trail.rank > Rank::Circular).count();
        trails.truncate(telling.max(1));
        trails.into_iter().map(|trail| self.through(trail, Hop::Statement(point))).collect()
    }

    pub(super) fn symptom_in_words(&self, point: Point, symptom: Symptom) -> String {
        let call = |signature| names::call(self.types, signature);
        let text = |name| self.types.text(name);
        match symptom {
            Symptom::UndefinedName(name) => format!("{} is not defined", text(name)),
            Symptom::Box(name) => format!("{} is kept in a box", text(name)),
            Symptom::NoMethod { signature, is_certain: true } => {
                format!("no method matches {}", call(signature))
            }
            Symptom::NoMethod { signature, .. } => {
                format!("{}, one case of a union, finds no method", call(signature))
            }
            Symptom::DynamicCall => format!("dynamic call {}", call(self.signature(point))),
            Symptom::RuntimeType => "a type is made at run time".to_owned(),
            Symptom::Unchecked => format!("cannot check {}", call(self.signature(point))),
            Symptom::SmallUnion => format!("union split {}", call(self.signature(point))),
        }
    }

    /// The types of a call's operands. For a splat, those of the function and the items.
    pub(super) fn signature(&self, point: Point) -> Ty {
        let operands = self.operands(point).iter().map(|operand| operand.ty());
        let Some(Call::Splat(splats)) = self.inferred(point).and_then(|it| it.call) else {
            return self.types.tuple(&operands.collect::<Vec<_>>());
        };
        let mut params: Vec<_> = operands.skip(2).take(1).collect();
        let mut spreads = splats.iter().take(1).flat_map(|splat| &splat.spreads);
        while let Some(spread) = spreads.next() {
            params.extend(spread.items.iter().map(|item| item.ty()));
            if let Some(rest) = spread.rest {
                let item = if spreads.next().is_some() { Ty::ANY } else { rest };
                params.push(self.types.vararg(item, None));
                break;
            }
        }
        self.types.tuple(&params)
    }

    /// Whether the optimizer puts a constant in the call's place, so that nothing of it runs.
    pub(super) fn is_folded(&self, inferred: Inferred) -> bool {
        inferred.effects.is_removable()
            && self.analysis.lattice.only_value(inferred.result).is_some()
    }

    fn is_dynamic(&self, point: Point, call: &Call) -> bool {
        match call {
            Call::Dynamic => true,
            Call::Methods(dispatch) => {
                dispatch.targets.iter().any(|target| !self.is_resolved(point, target))
            }
            Call::Splat(splats) => splats.iter().any(|splat| self.is_dynamic(point, &splat.call)),
            _ => false,
        }
    }

    /// Whether the compiler can call compiled code for the method directly, or inline it.
    pub(super) fn is_resolved(&self, call: Point, target: &Target) -> bool {
        self.optimizer.is_resolved(self.analysis, self.frame_id(call.visit), call.at, target)
    }

    /// A case of a union split that no method takes, here or further in, while others succeed.
    fn unmatched_arm(&self, point: Point, inferred: Inferred<'a>) -> Option<Ty> {
        let types = self.types;
        let tys: Vec<_> = inferred.operands.iter().map(|operand| operand.ty()).collect();
        if !matches!(inferred.call, Some(Call::Methods(_)))
            || inferred.result.is_bottom()
            || !types.can_split(
                tys.iter().copied(),
                self.analysis.world.release.rules.limits.union_split,
            )
        {
            return None;
        }
        let mut working = inferred.callees();
        working.retain(|&mut callee| {
            let inside = self.enter(point, callee).filter(|_| callee.target.result.is_bottom());
            let failure = inside.and_then(|it| self.failure_in(it, &mut FxHashSet::default()));
            !failure.is_some_and(|trail| matches!(trail.root, Root::NoMethod(_)))
        });
        types.splits(&tys).into_iter().map(|arm| types.tuple(&arm)).find(|&arm| {
            !working.iter().any(|callee| types.overlaps(arm, callee.target.matched.signature))
        })
    }

    /// The missing method or name that keeps a statement from finishing.
    pub(super) fn failure_at(&self, point: Point, seen: &mut FxHashSet<FrameId>) -> Option<Trail> {
        if !self.inferred(point)?.result.is_bottom() {
            return None;
        } else if let Some(symptom @ (Symptom::NoMethod { .. } | Symptom::UndefinedName(_))) =
            self.symptom(point)
        {
            return self.roots(point, symptom).into_iter().next();
        }
        let trail = self.entered_at(point).find_map(|visit| self.failure_in(visit, seen));
        Some(self.through(trail?, Hop::Statement(point)))
    }

    fn failure_in(&self, visit: Visit, seen: &mut FxHashSet<FrameId>) -> Option<Trail> {
        let is_new = seen.insert(self.frame_id(visit));
        is_new.then(|| self.reached(visit).find_map(|(point, _)| self.failure_at(point, seen)))?
    }

    fn undefined_name(&self, point: Point, inferred: Inferred) -> Option<Sym> {
        let frame = self.frame(point.visit);
        let op = &self.statement(point).op;
        let is_missing =
            |module, name| self.analysis.world.global(module, name) == Some(Global::Undefined);
        let mut operands = op.operands().iter().zip(inferred.operands);
        let direct = operands.find_map(|(&operand, elem)| match operand {
            Operand::Global(module, name) if is_missing(module, name) => Some(name),
            Operand::Slot(slot) if elem.is_bottom() && !is_empty_box_error(frame, point.at) => {
                self.variable_name(point.visit, slot).map(|name| self.types.sym(name))
            }
            _ => None,
        });
        let qualified =
            self.global_read(inferred).filter(|&(module, name)| is_missing(module, name));
        let name = direct.or(qualified.map(|(_, name)| name))?;
        (!self.asks_if_defined(self.nearest_own(point), name)).then_some(name)
    }

    /// Whether the code up to a statement tests that the name is defined.
    fn asks_if_defined(&self, point: Point, name: Sym) -> bool {
        let asked = self.asked_names.get(self.frame_id(point.visit), || {
            let last_first = (0..self.frame(point.visit).statements.len()).rev();
            let names =
                |at| self.names_asked_at(point.visit.at(at)).into_iter().map(move |it| (it, at));
            Rc::new(last_first.flat_map(names).collect())
        });
        asked.get(&name).is_some_and(|&first| first <= point.at)
    }

    fn names_asked_at(&self, point: Point) -> Vec<Sym> {
        let slots = &self.frame(point.visit).code.body.slots;
        match self.statement(point).op {
            Op::IsDefined(Operand::Global(_, name)) => vec![name],
            Op::IsDefined(Operand::Slot(slot)) => vec![slots[slot.index()].name],
            Op::Call(_) if self.function_name(point).starts_with("isdefined") => {
                self.operands(point).iter().filter_map(|&operand| self.symbol(operand)).collect()
            }
            _ => Vec::new(),
        }
    }
}
