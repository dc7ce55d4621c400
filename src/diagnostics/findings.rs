//! Walks the call tree for symptoms, keeps those that the user can cure, and groups them by cause.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Search;
use super::symptoms::Symptom;
use super::trail::{Rank, Root, Trail};
use super::width::Width;
use super::{Cause, Explainer, Point, Position, SourceLoc, SymptomKind, Visit};
use crate::ir::Operand;
use crate::types::{Module, Ty, TypeName};
use crate::world::names;

/// What is reported beyond the usual.
#[derive(Clone, Copy, Default, Debug)]
pub struct Scope {
    pub small_unions: bool,
    pub error_paths: bool,
}

/// All that one cause brings about.
#[derive(Debug)]
pub struct Finding {
    pub cause: Cause,
    /// At least one, and one a line at most. The gravest comes first.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Debug)]
pub struct Occurrence {
    pub kind: SymptomKind,
    pub message: String,
    /// The nearest statement of the user's own.
    pub place: SourceLoc,
    pub position: Position,
    /// Whether it happens inside a library that the statement calls.
    pub is_inside: bool,
    /// The calls from the root to the frame where it happens.
    pub path: Vec<Arc<str>>,
}

impl Explainer<'_> {
    pub fn findings(&self, scope: Scope) -> Vec<Finding> {
        let mut findings: Vec<(Rc<Cause>, BTreeMap<SourceLoc, Occurrence>)> = Vec::new();
        let (mut places, mut sighted) = (FxHashMap::default(), FxHashSet::default());
        self.for_each_curable(scope, |point, symptom, trail| {
            let cause = self.cause(trail);
            let place = *places.entry(cause.key()).or_insert_with(|| {
                findings.push((cause.clone(), BTreeMap::new()));
                findings.len() - 1
            });
            // Many operands of one call may have the same cause.
            if !sighted.insert((point, place)) {
                return;
            }
            let new = self.occurrence(point, symptom, &cause);
            let lines = &mut findings[place].1;
            let is_graver =
                |old: &Occurrence| (new.kind, new.is_inside) < (old.kind, old.is_inside);
            if lines.get(&new.place).is_none_or(is_graver) {
                lines.insert(new.place.clone(), new);
            }
        });
        let finish = |(cause, lines): (Rc<Cause>, BTreeMap<SourceLoc, Occurrence>)| {
            let mut occurrences: Vec<_> = lines.into_values().collect();
            occurrences.sort_by_key(|occurrence| occurrence.kind);
            Finding { cause: Rc::unwrap_or_clone(cause), occurrences }
        };
        let mut findings: Vec<_> = findings.into_iter().map(finish).collect();
        findings.sort_by(|a, b| a.occurrences[0].place.cmp(&b.occurrences[0].place));
        findings
    }

    /// Asks for the facts that findings and the chains of the user's own frames need.
    pub fn gather(&self) {
        for scope in [Scope { small_unions: true, error_paths: true }, Scope::default()] {
            self.for_each_curable(scope, |_, _, trail| drop(self.cause(trail)));
        }
        for (point, _) in self.users_statements() {
            self.complaint(point).map(|(_, trail)| self.cause(&trail));
        }
    }

    fn for_each_curable(&self, scope: Scope, mut found: impl FnMut(Point, Symptom, &Trail)) {
        let mut seen = FxHashSet::default();
        // Each visit comes with the innermost dynamic call above it.
        let mut pending = VecDeque::from([(Visit::ROOT, None)]);
        while let Some((visit, barrier)) = pending.pop_front() {
            let cfg = &self.frame(visit).code.cfg;
            let only_fails = self.error_blocks(visit);
            for (point, inferred) in self.reached(visit) {
                if only_fails[cfg.block_of(point.at)] && !scope.error_paths {
                    continue;
                }
                let symptom = self.symptom(point);
                // The case of a union that fails is judged here, where the union is known.
                let has_failing_case = matches!(symptom, Some(Symptom::NoMethod { .. }));
                if let Some(symptom) = symptom {
                    for trail in self.curable_roots(point, symptom, barrier, scope) {
                        found(point, symptom, &trail);
                    }
                }
                for callee in inferred.callees().into_iter().filter(|_| !self.is_folded(inferred)) {
                    let Some(inner) = self.enter(point, callee) else { continue };
                    // A splat of unknown length picks its method at run time too.
                    let is_resolved = self.is_resolved(point, callee.target)
                        && Search::new(self).spread(point).is_none();
                    let is_run = (is_resolved || self.is_own(inner))
                        && !(has_failing_case && callee.target.result.is_bottom());
                    if is_run && seen.insert((self.frame_id(inner), self.context(inner, point))) {
                        pending.push_back((inner, if is_resolved { barrier } else { Some(point) }));
                    }
                }
            }
        }
    }

    /// What makes a visit worth making though its frame has been seen: an abstract argument or a
    /// loose container may have another root each time that it is passed.
    fn context(&self, inner: Visit, call: Point) -> impl Eq + std::hash::Hash + use<> {
        let carries = |call: &Point| {
            self.operands(*call).iter().any(|operand| self.is_loose(call.visit, operand.ty()))
        };
        let site = |call: Point| (self.frame_id(call.visit), call.at);
        let mut arguments = self.frame(inner).arguments.iter();
        let is_abstract = arguments.any(|&argument| self.width(argument) == Width::Wide);
        (Some(self.nearest_own(call)).filter(carries).map(site), is_abstract.then(|| site(call)))
    }

    fn curable_roots(
        &self,
        point: Point,
        symptom: Symptom,
        barrier: Option<Point>,
        scope: Scope,
    ) -> Vec<Trail> {
        let is_own = self.is_own(point.visit);
        let is_wanted = match symptom {
            Symptom::Box(name) => is_own && !self.types.text(name).contains('#'),
            Symptom::UndefinedName(_) => {
                self.outwards(point).take(2).any(|point| self.is_own(point.visit))
                    && (is_own || self.inferred(point).is_some_and(|it| it.call.is_some()))
            }
            Symptom::NoMethod { signature, is_certain: true } => {
                self.is_users_mistake(point, signature)
            }
            Symptom::NoMethod { .. } => is_own,
            Symptom::SmallUnion => is_own && scope.small_unions,
            Symptom::RuntimeType => is_own,
            Symptom::DynamicCall | Symptom::Unchecked => true,
        };
        let mut trails = if is_wanted { self.roots(point, symptom) } else { Vec::new() };
        // Behind a dynamic call, the method is compiled for the types that it really gets.
        let crosses = |trail: &Trail| {
            let depths = trail.way.outermost.zip(barrier.map(|call| self.depth(call.visit)));
            depths.is_some_and(|(reached, barrier)| reached <= barrier)
        };
        trails.retain(|trail| !crosses(trail));
        match symptom {
            Symptom::DynamicCall | Symptom::SmallUnion => {
                trails.retain(|trail| self.is_curable(point, trail));
            }
            Symptom::RuntimeType => trails.retain(|trail| {
                trail.point == point && trail.rank == Rank::Own && self.is_curable(point, trail)
            }),
            Symptom::NoMethod { signature, is_certain: false } if !scope.small_unions => {
                trails.retain(|trail| match trail.root {
                    Root::Field(field) if self.earlier_test(trail.point, field).is_some() => true,
                    _ => !self.has_absent_argument(signature) && self.is_curable(point, trail),
                });
            }
            _ => {}
        }
        trails
    }

    /// A root in a library counts only if its value reaches a call that the user wrote, where a
    /// type assertion would help. None helps with `stdout` or with a caught exception.
    fn is_curable(&self, point: Point, trail: &Trail) -> bool {
        match (trail.rank, &trail.root) {
            (_, Root::Undefined(_)) => false,
            // A tuple of mixed types is how one hands `print` or `join` its items.
            (Rank::Own, &Root::Element(container))
                if self.type_name(container) == Some(TypeName::TUPLE) =>
            {
                self.is_own(point.visit)
            }
            (Rank::Own, _) => true,
            (Rank::Foreign, Root::Global(..) | Root::Exception) => false,
            (Rank::Circular, _) if !self.is_own(trail.point.visit) => false,
            _ => {
                trail.way.passes_own_code
                    && !trail.way.passes_macro
                    && (trail.rank != Rank::Foreign || self.reaches_user(point, trail))
            }
        }
    }

    /// Whether the value leaves the library that made it, to be used or passed on by the user.
    fn reaches_user(&self, point: Point, trail: &Trail) -> bool {
        self.is_own(point.visit) || self.nearest_own(trail.point) != self.nearest_own(point)
    }

    /// What the user writes is looked up in their own module, and what lowering adds in Base or
    /// Core. Any other module gives away a library's macro, such as `@info`.
    pub(super) fn is_from_macro(&self, point: Point) -> bool {
        let own = self.frame(point.visit).method.module;
        matches!(self.written(point, 0), Some(Operand::Global(module, _))
            if ![own, Module::BASE, Module::CORE].contains(&module)
                && !self.is_own_module(point.visit, module))
    }

    /// Libraries have paths that fail for some types and are never taken with them. A missing
    /// method counts if the user's call cannot succeed, or if it is wanted of the user's own type
    /// for more than the sum of nothing.
    fn is_users_mistake(&self, point: Point, signature: Ty) -> bool {
        let mut library = self.outwards(point).take_while(|point| !self.is_own(point.visit));
        let is_own = |ty: Ty| self.is_own_type(point.visit, ty);
        let arguments = self.types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
        self.result(self.nearest_own(point)).is_bottom()
            || (self.types.is_dispatch_tuple(signature)
                && arguments.iter().any(|&ty| is_own(ty))
                && !library.any(|point| {
                    self.types.text(self.frame(point.visit).method.name).ends_with("reduce_empty")
                }))
    }

    /// `nothing` and `missing` are mostly ruled out by something that inference cannot see.
    fn has_absent_argument(&self, signature: Ty) -> bool {
        let arguments = self.types.tuple_parts(signature).map_or(&[][..], |parts| parts.leading);
        arguments.iter().any(|&ty| ty == Ty::NOTHING || self.types.show(ty) == "Missing")
    }

    fn occurrence(&self, point: Point, symptom: Symptom, cause: &Cause) -> Occurrence {
        let own = self.nearest_own(point);
        let mut message = self.symptom_in_words(point, symptom);
        if own != point && !matches!(symptom, Symptom::UndefinedName(_)) {
            message += &format!(", inside {}", self.function_name(own));
        }
        let call = |point: Point| {
            let signature = self.frame(point.visit).instance.signature;
            self.calls.get(signature, || names::call(self.types, signature).into())
        };
        let mut path: Vec<_> = self.outwards(point).map(call).collect();
        path.reverse();
        // A box is made on entry, so its line says nothing.
        let place =
            if let Symptom::Box(_) = symptom { cause.place.clone() } else { self.place(own) };
        Occurrence {
            kind: symptom.kind(),
            message,
            place,
            position: self.position(own),
            is_inside: own != point,
            path,
        }
    }
}
