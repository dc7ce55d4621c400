//! Which mutable objects each value can be, and so which ones each instruction touches.
//!
//! A value stands for the mutable objects that it is or holds by value. What each new object holds,
//! and what has been stored in old ones, only ever grows. So one state serves the whole function,
//! provided that whatever can run before an instruction has been applied first: the blocks are taken
//! in order, and those that a backward edge spans are repeated until nothing grows. A new object
//! therefore aliases nothing until it has been stored where old ones lead.
//!
//! A pointer stands for the objects that it points into. One whose origin is lost, as when it is
//! made from a number, stands for all that are old or have had their address taken.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::accesses::{Accesses, conclude};
use super::action::{Action, Location, actions, may_be_array};
use super::behaviour::{Behaviour, Hazards};
use super::failing::Failing;
use super::foreign::apply_foreign;
use super::identity::Identities;
use super::objects::{Objects, Part};
use super::pointer::{holds_pointer, is_pointer};
use super::promise::{Promise, may_hold_text};
use super::sharing::{Fates, share_results};
use super::store::Store;
use super::summary::Summary;
use super::values::Values;
use crate::infer::{Analysis, FrameId};
use crate::ir::{Builtin, Edges};
use crate::opt::function::{Function, Id, Kind, Value};
use crate::types::{Ty, TypeName};

pub type Summarize<'a> = &'a dyn Fn(FrameId) -> Rc<Summary>;

pub fn accesses(analysis: &Analysis, function: &Function, callees: Summarize) -> Accesses {
    let (count, failing) = (function.instructions.len(), Failing::of(analysis, function));
    let actions = actions(analysis, function, &failing);
    let mut heap = Heap {
        analysis,
        function,
        callees,
        values: Values::new(analysis, function, &failing.is_doomed),
        store: Store::EMPTY,
        identities: Identities::new(count),
        worded: Objects::NONE,
    };
    let mut each = vec![Behaviour::default(); count];
    let guards = function.handlers(&function.successors());
    let handlers: FxHashSet<_> = guards.iter().flatten().copied().collect();
    for (blocks, is_cycle) in stretches(&function.flow()) {
        loop {
            for block in blocks.clone() {
                if handlers.contains(&block) {
                    heap.store.has_grown |= heap.store.thrown.grow(heap.values.made());
                }
                for &id in function.block(block) {
                    let behaviour = &mut each[id.index()];
                    *behaviour = heap.apply(id, actions[id.index()]);
                    if failing.is_wording[id.index()] || !guards[block].is_empty() {
                        heap.outlast(id, failing.is_wording[id.index()], behaviour);
                    }
                }
            }
            if !(std::mem::take(&mut heap.store.has_grown) && is_cycle) {
                break;
            }
        }
    }
    let mut accesses = conclude(&heap.values, &heap.store, &heap.identities, each);
    let fates = Fates {
        sites: &heap.values.sites,
        identities: &heap.identities,
        escaping: accesses.outliving | heap.worded,
        carried: heap.carried(),
    };
    share_results(function, &fates, &mut accesses.each);
    accesses
}

/// Cuts the blocks into runs that no edge leads back into, each with whether one does so within it.
fn stretches(flow: &[Edges]) -> Vec<(Range<usize>, bool)> {
    let mut stretches: Vec<(Range<usize>, bool)> = Vec::new();
    for (block, next) in flow.iter().enumerate() {
        let back = next.iter().copied().min().filter(|&to| to <= block);
        let mut start = block;
        while let Some((joined, _)) = stretches.pop_if(|(run, _)| run.end > back.unwrap_or(block)) {
            start = joined.start;
        }
        stretches.push((start..block + 1, back.is_some()));
    }
    stretches
}

struct Heap<'a> {
    analysis: &'a Analysis,
    function: &'a Function,
    callees: Summarize<'a>,
    values: Values<'a>,
    store: Store,
    identities: Identities,
    /// The objects that are given to the code that words an error.
    worded: Objects,
}

impl Heap<'_> {
    fn apply(&mut self, id: Id, (action, hazards): (Action, Hazards)) -> Behaviour {
        let (types, instruction) = (&self.analysis.world.types, &self.function[id]);
        let ty = instruction.result.ty();
        let mut behaviour = Behaviour { hazards, ..Behaviour::default() };
        let operands = self.values.all_of(self.function.operands(id));
        let result = match action {
            Action::Passes => operands,
            Action::Computes | Action::Words => self.apply_computation(id, action, operands),
            Action::Offsets(value) if is_pointer(types, ty) => {
                self.values.pointee(value, &self.store)
            }
            Action::Offsets(value) => {
                self.store.has_grown |= self.identities.number(id, self.values.of(value));
                if self.values.is_inert(ty) {
                    Objects::NONE
                } else {
                    self.values.pointee(value, &self.store)
                }
            }
            Action::Compares(a, b) => self.apply_comparison(id, [a, b], &mut behaviour),
            Action::Allocates => {
                let site = self.values.site(id);
                self.store.fill(site, operands);
                // An `Expr` keeps its arguments in an array that is made along with it.
                if ty == Ty::EXPR {
                    self.store.fill(site, site);
                }
                behaviour.makes = site;
                site
            }
            Action::Loads(place) => self.apply_load(id, place, &mut behaviour),
            Action::Stores(place, value) => {
                let holder = self.holder(place);
                self.store.put(holder, self.values.of(value));
                place.part.inspect(|&part| behaviour.writes.add(part, holder));
                operands
            }
            Action::Gathers => self.apply_splat(id, &mut behaviour),
            Action::Invokes(other) => {
                let callees = self.function.targets[instruction.targets].iter().chain(&other);
                callees
                    .fold(Objects::NONE, |all, &it| all | self.apply_call(id, it, &mut behaviour))
            }
            Action::Foreign(signature) => {
                let Heap { values, store, identities, .. } = self;
                apply_foreign(
                    id,
                    signature,
                    values,
                    store,
                    &mut identities.revealed,
                    &mut behaviour,
                )
            }
            Action::Catches => self.store.expose(self.values.made() | Objects::OLD),
            Action::Escapes => self.store.expose(operands),
        };
        self.store.has_grown |= self.values.define(id, result);
        if !is_pointer(types, ty) || !matches!(action, Action::Offsets(_)) {
            self.store.has_grown |= self.identities.follow(self.function, id, &action);
        }
        // Other code knows a new string only as some string.
        for footprint in [&mut behaviour.reads, &mut behaviour.writes] {
            let touched = footprint.places().fold(Objects::NONE, |all, place| all | place.1);
            footprint.add(Part::Text, touched & self.values.strings);
        }
        if behaviour != Behaviour::default() {
            Promise::of_instruction(self.analysis, self.function, instruction)
                .apply(&mut behaviour);
        }
        behaviour
    }

    /// For an instruction that words an error or is in a `try`, so that more of the frame may run
    /// after what it does when throwing.
    fn outlast(&mut self, id: Id, is_wording: bool, behaviour: &mut Behaviour) {
        let operands = self.values.all_of(self.function.operands(id));
        if is_wording {
            behaviour.hazards |= Hazards::WORDING;
        }
        if !behaviour.hazards.contains(Hazards::WHEN_THROWING) {
            return;
        }
        if self.values.is_doomed[id.index()] {
            behaviour.hazards |= Hazards::WORDING;
            self.worded |= self.store.reach(operands);
        } else {
            behaviour.hazards |= Hazards::UNKNOWN_CALL;
            self.store.expose(operands);
        }
    }

    fn apply_computation(&mut self, id: Id, action: Action, operands: Objects) -> Objects {
        let instruction = &self.function[id];
        // A sealed call may compare what it is given, and so may whoever catches an exception.
        let is_call = matches!(instruction.kind, Kind::Call | Kind::Invoke(_));
        if instruction.builtin() == Some(Builtin::Throw) || matches!(action, Action::Words) {
            self.identities.compared[id.index()] = self.store.reach(operands);
        } else if is_call {
            self.identities.revealed |= self.store.reach(operands);
        }
        match instruction.result.ty() {
            ty if self.values.is_inert(ty) => Objects::NONE,
            ty if holds_pointer(&self.analysis.world.types, ty) => {
                self.store.take_address(self.store.reach(operands)) | self.store.elsewhere()
            }
            _ => self.store.reach(operands | Objects::ELSEWHERE),
        }
    }

    fn apply_comparison(&mut self, id: Id, pair: [Value; 2], behaviour: &mut Behaviour) -> Objects {
        let types = &self.analysis.world.types;
        if pair.iter().all(|&it| may_hold_text(types, self.values.ty(it))) {
            behaviour.reads.add(Part::Text, Objects::ELSEWHERE);
        }
        let [a, b] = pair.map(|it| self.values.of(it) | self.identities.numbered(it.id()));
        if a != Objects::NONE && b != Objects::NONE {
            self.identities.compared[id.index()] = a | b;
        }
        Objects::NONE
    }

    fn apply_load(&mut self, id: Id, place: Location, behaviour: &mut Behaviour) -> Objects {
        let (types, ty) = (&self.analysis.world.types, self.function[id].result.ty());
        let holder = self.holder(place);
        place.part.inspect(|&part| behaviour.reads.add(part, holder));
        let when = |holds: bool, objects| if holds { objects } else { Objects::NONE };
        let mut found = when(place.may_be_mutable, self.store.load(holder))
            | when(place.may_be_immutable, holder);
        if !matches!(place.part, Some(Part::Elements(_) | Part::Bytes))
            && let Some(owner) = place.holder.map(|it| self.values.ty(it))
            && types.overlaps(ty, types.wrapper(TypeName::PTR))
        {
            // The only pointer among the fields of these is the address of the elements.
            let buffers = [TypeName::GENERIC_MEMORY, TypeName::GENERIC_MEMORY_REF];
            let name = types.as_data(types.unwrap(owner)).map(|it| it.0);
            if is_pointer(types, ty) && name.is_some_and(|name| buffers.contains(&name)) {
                return self.store.take_address(holder);
            }
            if buffers.iter().any(|&name| types.overlaps(owner, types.wrapper(name))) {
                found |= self.store.take_address(holder);
            }
        }
        // It may have been written as bytes.
        if place.may_be_mutable && holds_pointer(types, ty) {
            found |= self.store.elsewhere();
        }
        found
    }

    fn apply_splat(&self, id: Id, behaviour: &mut Behaviour) -> Objects {
        let types = &self.analysis.world.types;
        let mut items = Objects::NONE;
        for &collection in &self.function.operands(id)[2..] {
            let holder = self.values.of(collection);
            if may_be_array(types, self.values.ty(collection)) {
                // The elements lie in the array itself, or in a `Memory` that it holds.
                let buffer = holder | self.store.load(holder);
                behaviour.reads.add(Part::elements_of(types, self.values.ty(collection)), buffer);
                behaviour.reads.add(Part::Field(types.wrapper(TypeName::ARRAY), None), holder);
                items |= self.store.load(buffer);
            }
            items |= holder;
        }
        items
    }

    fn apply_call(&mut self, id: Id, callee: FrameId, behaviour: &mut Behaviour) -> Objects {
        let summary = (self.callees)(callee);
        let operands = self.function.operands(id);
        let hands_out = (summary.returns | summary.stored).meets(Objects::NEW);
        let site = if hands_out { self.values.site(id) } else { Objects::NONE };
        let mut meanings = vec![(Objects::NEW, site), (Objects::TEXT, Objects::TEXT)];
        let last = self.analysis.frame(callee).arguments.len() - 1;
        for (position, &operand) in operands.iter().enumerate() {
            let (argument, objects) =
                (Objects::argument(position.min(last)), self.values.of(operand));
            meanings.push((argument, objects));
            meanings.push((argument.behind(), self.store.reach(self.store.load(objects))));
        }
        // The callee may lose track of a pointer that it has itself taken.
        self.store.take_address(meant(&meanings, summary.addressed));
        // A new object that it gets at in another way has already escaped, or been revealed.
        self.identities.compared[id.index()] |= meant(&meanings, summary.compared);
        self.identities.revealed |= meant(&meanings, summary.revealed);
        meanings.push((Objects::ELSEWHERE, self.store.elsewhere()));
        let here = |there| meant(&meanings, there);
        self.store.fill(site, here(summary.new_objects_hold));
        self.store.put(here(summary.stored_into), here(summary.stored));
        let touched = |there| here(there).or_elsewhere();
        behaviour.reads.include(&summary.behaviour.reads, touched);
        behaviour.writes.include(&summary.behaviour.writes, touched);
        behaviour.hazards |= summary.behaviour.hazards;
        behaviour.makes |= here(summary.behaviour.makes);
        here(summary.returns)
    }

    /// The objects that may still be at hand when a loop comes round, or in a handler.
    fn carried(&self) -> Objects {
        let function = self.function;
        let mut carried = Objects::NONE;
        for (block, id) in function.code() {
            let comes_round = function.incoming(id).any(|(from, _)| from as usize >= block);
            if comes_round || matches!(function[id].kind, Kind::PhiC) {
                carried |= self.values.of(Value::Result(id)) | self.identities.numbered(Some(id));
            }
        }
        self.store.reach(carried | self.store.assigned)
    }

    fn holder(&self, place: Location) -> Objects {
        let objects = place.holder.map_or(Objects::NONE, |holder| self.values.of(holder));
        match (place.part, place.holder) {
            (Some(Part::Bytes), Some(pointer)) => self.values.pointee(pointer, &self.store),
            (Some(Part::Anything), _) => objects | self.store.elsewhere(),
            _ if place.may_be_mutable => objects.or_elsewhere(),
            _ => objects,
        }
    }
}

/// What a callee's objects are to its caller, given the same for each kind of them.
fn meant(meanings: &[(Objects, Objects)], there: Objects) -> Objects {
    let found = meanings.iter().filter(|meaning| there.meets(meaning.0));
    found.fold(Objects::NONE, |all, meaning| all | meaning.1)
}
