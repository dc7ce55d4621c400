//! What an instruction or a whole frame may do to memory, and how to say so.

use super::objects::{Footprint, Objects, Part};
use crate::infer::{Analysis, Frame};
use crate::ir::{Slot, escaped};

bitflags::bitflags! {
    /// What reads and writes do not express.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Hazards: u8 {
        const ATOMIC = 1;
        /// C, LLVM or the runtime: I/O, clocks, the task's random numbers and the scheduler.
        const FOREIGN = 1 << 1;
        const UNKNOWN_CALL = 1 << 2;
        /// The result may change though no memory does.
        const VARIES = 1 << 3;
        /// A builtin or an intrinsic that no rule covers, of which no effect is believed.
        const UNMODELLED = 1 << 4;
        /// Unknown code, but only in a run that ends in a throw.
        const WHEN_THROWING = 1 << 5;
        /// The same, as the rest of that run sees it.
        const WORDING = 1 << 6;
    }
}

impl Hazards {
    pub const UNSEEN: Hazards = Hazards::FOREIGN.union(Hazards::UNKNOWN_CALL);
    /// Any memory may have changed after these, if only because another task ran.
    pub const BARRIERS: Hazards =
        Hazards::UNSEEN.union(Hazards::ATOMIC).union(Hazards::UNMODELLED).union(Hazards::WORDING);
}

#[derive(Clone, PartialEq, Default, Debug)]
pub struct Behaviour {
    pub reads: Footprint,
    pub writes: Footprint,
    pub hazards: Hazards,
    /// The sites of the new objects that it may hand out.
    pub makes: Objects,
    /// Whether it hands out new objects that are only read, so that those of one run serve for all.
    pub shares: bool,
    /// Whether its writes are trusted to reach no object of another type.
    pub is_typed: bool,
}

/// One reason why code is not a pure function of its operands.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Impurity {
    Hazard(Hazards),
    Writes(Part, Objects),
    Allocates,
    Reads(Part, Objects),
}

impl Behaviour {
    /// Adds what can be seen of `other` by one who knows only these objects.
    pub fn include(&mut self, other: &Behaviour, known: Objects) {
        self.reads.include(&other.reads, |objects| objects & known);
        self.writes.include(&other.writes, |objects| objects & known);
        self.hazards |= other.hazards - Hazards::WORDING;
    }

    /// The gravest first.
    pub fn impurities(&self) -> impl Iterator<Item = Impurity> {
        let hazards = |kinds: Hazards| (self.hazards & kinds).iter().map(Impurity::Hazard);
        hazards(Hazards::BARRIERS)
            .chain(self.writes.places().map(|(part, objects)| Impurity::Writes(part, objects)))
            .chain((self.makes != Objects::NONE).then_some(Impurity::Allocates))
            .chain(hazards(Hazards::VARIES))
            .chain(self.reads.places().map(|(part, objects)| Impurity::Reads(part, objects)))
    }

    /// What forbids running it once for twice, even if no memory changes in between.
    pub fn unrepeatable(&self) -> Option<Impurity> {
        self.impurities().find(|impurity| !matches!(impurity, Impurity::Reads(..)))
    }

    pub fn may_change_memory(&self) -> bool {
        self.hazards.intersects(Hazards::BARRIERS) || !self.writes.is_empty()
    }

    /// How it may change what these reads find.
    pub fn disturbs(&self, reads: &Footprint, analysis: &Analysis) -> Option<Impurity> {
        let barrier = (self.hazards & Hazards::BARRIERS).iter().next();
        barrier.filter(|_| !reads.is_empty()).map(Impurity::Hazard).or_else(|| {
            let types = &analysis.world.types;
            // Nobody writes to a string as such, so the array that may lie over it is named.
            let (part, objects) = match reads.overlap(&self.writes, types, self.is_typed)? {
                (Part::Text, _) => self.writes.overlap(reads, types, self.is_typed)?,
                read => read,
            };
            Some(Impurity::Writes(part, objects))
        })
    }
}

impl Impurity {
    /// What follows the culprit's name in a sentence, such as ``may write to `c` ``.
    pub fn describe(self, analysis: &Analysis, frame: &Frame) -> String {
        let place = |part, objects| place(analysis, frame, part, objects);
        match self {
            Impurity::Hazard(Hazards::ATOMIC) => {
                "uses an atomic, which may synchronise with another task".to_owned()
            }
            Impurity::Hazard(Hazards::FOREIGN) => {
                "runs foreign code, which may have side effects or yield".to_owned()
            }
            Impurity::Hazard(Hazards::UNKNOWN_CALL) => {
                "runs unknown code, which may have side effects or yield".to_owned()
            }
            Impurity::Hazard(Hazards::UNMODELLED) => {
                "uses a builtin in a way that rlyeh does not know, which may do anything".to_owned()
            }
            Impurity::Hazard(Hazards::WORDING) => {
                "words an error, which may run any code".to_owned()
            }
            Impurity::Hazard(_) => "may give a different result each time".to_owned(),
            Impurity::Writes(part, objects) => format!("may write to {}", place(part, objects)),
            Impurity::Allocates => "may make a new mutable object each time".to_owned(),
            Impurity::Reads(part, objects) => format!("reads {}", place(part, objects)),
        }
    }
}

fn place(analysis: &Analysis, frame: &Frame, part: Part, objects: Objects) -> String {
    let types = &analysis.world.types;
    let show = |ty| escaped(&types.show(ty));
    let argument = objects.first_argument().filter(|&index| index < frame.arguments.len());
    match (part, argument) {
        (Part::Anything, _) => "memory that may lie anywhere".to_owned(),
        (Part::Global, _) => "a global variable".to_owned(),
        (Part::Text, _) => "a string's bytes".to_owned(),
        (_, Some(index)) => format!("`{}`", frame.code.slot_name(types, Slot(index as u32))),
        (Part::Elements(_), None) => "an array's elements".to_owned(),
        (Part::Bytes, None) => "memory behind a pointer".to_owned(),
        (Part::Field(owner, None), None) => format!("a field of `{}`", show(owner)),
        (Part::Field(owner, Some(name)), None) => {
            format!("`{}.{}`", show(owner), escaped(types.text(name)))
        }
    }
}
