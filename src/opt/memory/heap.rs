//! Which mutable objects each value can be, and so which ones each instruction touches.
//!
//! A value stands for the mutable objects that it is or holds by value. What each new object holds,
//! and what has been stored in old ones, only ever grows. So one state serves the whole function,
//! provided that whatever can run before an instruction has been applied first: the blocks are taken
//! in order, and those that a backward edge spans are repeated until nothing grows. A new object
//! therefore aliases nothing until it has been stored where old ones lead.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::action::{Action, Location, action, may_be_array};
use super::behaviour::Behaviour;
use super::objects::{Objects, Part, SITES};
use super::promise::Promise;
use super::summary::Summary;
use crate::infer::{Analysis, FrameId};
use crate::ir::Edges;
use crate::opt::function::{Function, Id, Kind, Value};
use crate::types::{Shape, Ty, TypeName};

/// What a function's instructions do, one by one and together.
pub struct Accesses {
    /// By `Id`.
    pub each: Vec<Behaviour>,
    /// The sites whose objects outlive the frame.
    pub outliving: Objects,
    pub summary: Summary,
}

pub type Summarize<'a> = &'a dyn Fn(FrameId) -> Rc<Summary>;

pub fn accesses(analysis: &Analysis, function: &Function, callees: Summarize) -> Accesses {
    let count = function.instructions.len();
    let mut heap = Heap {
        analysis,
        function,
        callees,
        values: vec![Objects::NONE; count],
        sites: Vec::new(),
        holds: [Objects::NONE; SITES],
        stored: Objects::NONE,
        stored_into: Objects::NONE,
        thrown: Objects::NONE,
        has_grown: false,
    };
    let mut each = vec![Behaviour::default(); count];
    let handlers: FxHashSet<_> =
        function.code().filter_map(|(_, id)| function[id].kind.handler()).collect();
    for (blocks, is_cycle) in stretches(&function.flow()) {
        loop {
            for block in blocks.clone() {
                if handlers.contains(&block) {
                    let made = heap.made();
                    heap.has_grown |= grow(&mut heap.thrown, made);
                }
                for &id in function.block(block) {
                    each[id.index()] = heap.apply(id);
                }
            }
            if !(std::mem::take(&mut heap.has_grown) && is_cycle) {
                break;
            }
        }
    }
    heap.conclude(each)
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
    values: Vec<Objects>,
    /// The instructions that make objects, by site number.
    sites: Vec<Id>,
    holds: [Objects; SITES],
    /// What has been stored in old objects, and in which.
    stored: Objects,
    stored_into: Objects,
    /// What an exception may hold, which any code in a handler can ask the runtime for.
    thrown: Objects,
    has_grown: bool,
}

impl Heap<'_> {
    fn apply(&mut self, id: Id) -> Behaviour {
        let instruction = &self.function[id];
        let (action, hazards) = action(self.analysis, self.function, instruction);
        let mut behaviour = Behaviour { hazards, ..Behaviour::default() };
        let operands = self.all_of(self.function.operands(id));
        let result = match action {
            Action::Passes => operands,
            Action::Computes if self.is_inert(instruction.result.ty()) => Objects::NONE,
            Action::Computes => self.reach(operands | Objects::ELSEWHERE),
            Action::Allocates => {
                let site = self.site(id);
                self.store(site, operands);
                // An `Expr` keeps its arguments in an array that is made along with it.
                if instruction.result.ty() == Ty::EXPR {
                    self.store(site, site);
                }
                behaviour.makes = site;
                site
            }
            Action::Loads(place) => self.apply_load(id, place, &mut behaviour),
            Action::Stores(place, value) => {
                let holder = self.holder(place);
                self.store(holder, self.of(value));
                place.part.inspect(|&part| behaviour.writes.add(part, holder));
                operands
            }
            Action::Gathers => self.apply_splat(id, &mut behaviour),
            Action::Invokes(callee) => self.apply_call(id, callee, &mut behaviour),
            Action::Catches => self.expose(self.made() | Objects::OLD),
            Action::Escapes => self.expose(operands),
        };
        if !self.is_inert(instruction.result.ty()) {
            self.has_grown |= grow(&mut self.values[id.index()], result);
        }
        if behaviour != Behaviour::default() {
            Promise::of_instruction(self.analysis, self.function, instruction)
                .apply(&mut behaviour);
        }
        behaviour
    }

    fn apply_load(&mut self, id: Id, place: Location, behaviour: &mut Behaviour) -> Objects {
        let types = &self.analysis.world.types;
        let holder = self.holder(place);
        place.part.inspect(|&part| behaviour.reads.add(part, holder));
        // An address can be made into an array that shares the object's memory.
        let is_buffer = |holder: Value| {
            let ty = self.function.elem(self.analysis, holder).ty();
            [TypeName::GENERIC_MEMORY, TypeName::GENERIC_MEMORY_REF]
                .iter()
                .any(|&name| types.overlaps(ty, types.wrapper(name)))
        };
        if place.part != Some(Part::Elements)
            && types.overlaps(self.function[id].result.ty(), types.wrapper(TypeName::PTR))
            && place.holder.is_some_and(is_buffer)
        {
            self.store(Objects::ELSEWHERE, holder);
        }
        let when = |holds: bool, objects| if holds { objects } else { Objects::NONE };
        when(place.may_be_mutable, self.load(holder)) | when(place.may_be_immutable, holder)
    }

    fn apply_splat(&self, id: Id, behaviour: &mut Behaviour) -> Objects {
        let types = &self.analysis.world.types;
        let mut items = Objects::NONE;
        for &collection in &self.function.operands(id)[2..] {
            let (ty, holder) =
                (self.function.elem(self.analysis, collection).ty(), self.of(collection));
            if may_be_array(types, ty) {
                // The elements lie in the array itself, or in a `Memory` that it holds.
                let buffer = holder | self.load(holder);
                behaviour.reads.add(Part::Elements, buffer);
                behaviour.reads.add(Part::Field(types.wrapper(TypeName::ARRAY), None), holder);
                items |= self.load(buffer);
            }
            items |= holder;
        }
        items
    }

    fn apply_call(&mut self, id: Id, callee: FrameId, behaviour: &mut Behaviour) -> Objects {
        let summary = (self.callees)(callee);
        let operands = self.function.operands(id);
        let hands_out = (summary.returns | summary.stored).meets(Objects::NEW);
        let site = if hands_out { self.site(id) } else { Objects::NONE };
        let elsewhere = self.reach(self.thrown | Objects::ELSEWHERE);
        let mut meanings = vec![(Objects::NEW, site), (Objects::ELSEWHERE, elsewhere)];
        let last = self.analysis.frame(callee).arguments.len() - 1;
        for (position, &operand) in operands.iter().enumerate() {
            let (argument, objects) = (Objects::argument(position.min(last)), self.of(operand));
            meanings.push((argument, objects));
            meanings.push((argument.behind(), self.reach(self.load(objects))));
        }
        let here = |there: Objects| {
            let meant = meanings.iter().filter(|meaning| there.meets(meaning.0));
            meant.fold(Objects::NONE, |all, meaning| all | meaning.1)
        };
        self.store(site, here(summary.new_objects_hold));
        self.store(here(summary.stored_into), here(summary.stored));
        // An argument that seems to be no object may be a type, whose fields can be reached.
        let touched = |there| nonempty(here(there));
        behaviour.reads.include(&summary.behaviour.reads, touched);
        behaviour.writes.include(&summary.behaviour.writes, touched);
        behaviour.hazards = summary.behaviour.hazards;
        behaviour.makes = here(summary.behaviour.makes);
        here(summary.returns)
    }

    fn conclude(self, each: Vec<Behaviour>) -> Accesses {
        let function = self.function;
        let mut behaviour = Behaviour::default();
        let mut returned = Objects::NONE;
        let mut is_fresh = true;
        for (_, id) in function.code() {
            behaviour.include(&each[id.index()], Objects::OLD);
            if let (Kind::Return, &[value]) = (&function[id].kind, function.operands(id)) {
                let ty = function.elem(self.analysis, value).ty();
                returned |= self.of(value);
                is_fresh &= self.analysis.world.types.shape_of(ty) == Some(Shape::Mutable)
                    && self.of(value).meets(Objects::NEW);
            }
        }
        let outliving = self.reach(returned | self.stored) & Objects::NEW;
        // Callers see all of the frame's sites as one.
        let outside = |objects: Objects| {
            let new = if objects.meets(Objects::NEW) { Objects::site(0) } else { Objects::NONE };
            (objects & Objects::OLD) | new
        };
        behaviour.makes = outside(outliving);
        let summary = Summary {
            returns_fresh: is_fresh
                && returned != Objects::NONE
                && !returned.meets(Objects::OLD | self.reach(self.stored)),
            behaviour,
            returns: outside(returned),
            new_objects_hold: outside(self.load(outliving)),
            stored: outside(self.stored),
            stored_into: self.stored_into,
        };
        Accesses { each, outliving, summary }
    }

    fn of(&self, value: Value) -> Objects {
        match value {
            Value::Result(id) => self.values[id.index()],
            _ if self.is_inert(self.function.elem(self.analysis, value).ty()) => Objects::NONE,
            Value::Argument(index) => Objects::argument(index as usize),
            Value::Constant(_) | Value::Named(..) => Objects::ELSEWHERE,
        }
    }

    fn all_of(&self, values: &[Value]) -> Objects {
        values.iter().fold(Objects::NONE, |all, &value| all | self.of(value))
    }

    /// Whether its values neither are nor hold an object that can change or be told from a copy.
    fn is_inert(&self, ty: Ty) -> bool {
        let types = &self.analysis.world.types;
        types.members(&ty).iter().all(|&member| {
            types.is_bits(member)
                || (types.is_mutation_free(member)
                    && (types.is_identity_free(member) || types.subtype(member, Ty::TYPE)))
        })
    }

    fn holder(&self, place: Location) -> Objects {
        let objects = place.holder.map_or(Objects::NONE, |holder| self.of(holder));
        match place.part {
            Some(Part::Anything) => objects | Objects::ELSEWHERE,
            _ if place.may_be_mutable => nonempty(objects),
            _ => objects,
        }
    }

    fn made(&self) -> Objects {
        (0..self.sites.len()).map(Objects::site).fold(Objects::NONE, |all, site| all | site)
    }

    fn site(&mut self, id: Id) -> Objects {
        Objects::site(self.sites.iter().position(|&site| site == id).unwrap_or_else(|| {
            self.sites.push(id);
            self.sites.len() - 1
        }))
    }

    /// What these objects may hold.
    fn load(&self, holders: Objects) -> Objects {
        let stored = if holders.meets(Objects::OLD) { self.stored } else { Objects::NONE };
        holders.sites().fold(holders.behind() | stored, |all, site| all | self.holds[site])
    }

    /// These objects, and all that they lead to.
    fn reach(&self, mut objects: Objects) -> Objects {
        loop {
            let held = self.load(objects);
            if !grow(&mut objects, held) {
                return objects;
            }
        }
    }

    fn store(&mut self, holders: Objects, objects: Objects) {
        for site in holders.sites() {
            self.has_grown |= grow(&mut self.holds[site], objects);
        }
        if holders.meets(Objects::OLD) && objects != Objects::NONE {
            self.has_grown |= grow(&mut self.stored, objects);
            self.stored_into |= holders & Objects::OLD;
        }
    }

    /// Hands objects to unseen code, which may link all that it reaches in any way.
    fn expose(&mut self, objects: Objects) -> Objects {
        let all = self.reach(objects | self.thrown | Objects::ELSEWHERE);
        self.store(all, all);
        all
    }
}

fn nonempty(objects: Objects) -> Objects {
    if objects == Objects::NONE { Objects::ELSEWHERE } else { objects }
}

/// Adds to a set, and says whether that changed it.
fn grow(set: &mut Objects, more: Objects) -> bool {
    let old = *set;
    *set |= more;
    *set != old
}
