//! A printed listing as a body, with one statement for each row, and what else the text says.

use std::ops::Range;
use std::rc::Rc;

use super::elision::Elision;
use super::references::Reference;
use super::terms::Annotation;
use crate::ir::{Body, Op, Operand, Primitive, Slot};
use crate::types::Val;
use crate::world::World;

pub struct AnnotatedBody {
    /// A jump or an edge to what is not shown leads one past the last statement, and a value that
    /// is not shown is a slot. So this is no body to run: it need not even end in a jump.
    pub body: Body,
    pub entries: Vec<Entry>,
    /// One for each slot.
    pub variables: Vec<Variable>,
    pub returns: Option<Rc<Typed>>,
    pub form: Form,
    pub is_fragment: bool,
    /// The builtin `typeassert`, which does what a π only states.
    pub type_assertion: Val,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    Lowered,
    Unoptimized,
    Optimized,
}

/// What a row says besides its operation.
#[derive(Default)]
pub struct Entry {
    /// Without its number, label and type.
    pub text: String,
    /// What `text` names, by byte range and in order. An assigned variable comes first.
    pub references: Vec<(Range<usize>, Reference)>,
    pub ty: Option<Rc<Typed>>,
    /// The bare name of what it calls.
    pub callee: Option<String>,
    /// For an `invoke`, the types of the arguments in its callee's signature.
    pub invoked: Vec<Rc<Typed>>,
    pub remarks: Vec<String>,
    pub is_opaque: bool,
    pub elision: Elision,
    /// Whether Julia printed it as code that is never reached.
    pub is_dead: bool,
    /// Whether it is the `unreachable` that follows a call which never returns.
    pub is_unreachable: bool,
}

pub struct Typed {
    pub text: String,
    pub says: Annotation,
}

#[derive(Clone, Default)]
pub struct Variable {
    pub ty: Option<Rc<Typed>>,
    /// Whether the listing's head names it as an argument, or as a local variable.
    pub is_argument: bool,
    pub is_local: bool,
    pub is_assigned: bool,
    /// Whether it stands for a `%n` that is not shown.
    pub is_value: bool,
}

impl AnnotatedBody {
    /// The builtin or intrinsic that a statement calls.
    pub fn primitive(&self, world: &World, at: usize) -> Option<Primitive> {
        let Op::Call(operands) = &self.body.statements[at].op else { return None };
        match self.source(operands[0]) {
            Operand::Literal(val) => world.primitive(val),
            _ => None,
        }
    }

    /// Whether a row that cannot be read may be a jump. One with a type is none.
    pub fn may_hide_jumps(&self) -> bool {
        let is_blank = |entry: &Entry| entry.elision == Elision::Operation && entry.ty.is_none();
        self.entries.iter().any(|entry| entry.is_opaque || is_blank(entry))
    }

    /// What an operand stands for, if it is the value of a statement that only reads that.
    pub fn source(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Ssa(at) if let Op::Read(read) = self.body.statements[at as usize].op => read,
            _ => operand,
        }
    }

    /// Whether a variable surely holds one value throughout. In a fragment of code that has
    /// assignments, any but an argument may be assigned in what is left out.
    pub fn is_fixed(&self, slot: Slot) -> bool {
        let Variable { is_assigned, is_argument, is_value, .. } = self.variables[slot.index()];
        !is_assigned
            && (is_argument || is_value || self.form == Form::Optimized || !self.is_fragment)
    }

    /// The type that the paste gives a row, or else the variable that it assigns.
    pub fn type_at(&self, at: usize) -> Option<&Rc<Typed>> {
        let assigned = || self.type_of(Operand::Slot(self.body.statements[at].assigns?));
        self.entries[at].ty.as_ref().or_else(assigned)
    }

    /// The type that the paste gives a value.
    pub fn type_of(&self, operand: Operand) -> Option<&Rc<Typed>> {
        match operand {
            Operand::Ssa(at) => self.entries[at as usize].ty.as_ref(),
            Operand::Slot(slot) => self.variables[slot.index()].ty.as_ref(),
            _ => None,
        }
    }
}
