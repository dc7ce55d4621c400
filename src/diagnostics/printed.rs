//! A pasted listing as the kinds see it: rows with printed types, and no frames to look into.
//!
//! An unstable value is followed back along those types, to the last row that shows anything.

use super::finding::{Cause, Occurrence, SymptomKind};
use super::source::SourceLoc;
use crate::ir::{Node, Op, Operand, Slot, Statement, escaped};
use crate::listing::{Position, Stability};
use crate::read::paste::{AnnotatedBody, Entry, Printed, Typed};
use crate::types::Ty;
use crate::world::World;

/// How many returns a cause names.
const MOST_RETURNS: usize = 16;
const NOT_PRINTED: &str = "not printed";

#[derive(Clone, Copy)]
pub struct PrintedCode<'a> {
    pub file: &'a str,
    /// No other listing of the paste has this name.
    pub name: &'a str,
    pub printed: &'a Printed,
    pub listing: &'a AnnotatedBody,
    pub world: &'a World,
    /// For each variable, its type as printed or as its uses show.
    pub slot_types: &'a [Option<Ty>],
}

#[derive(Clone, Copy)]
pub struct PrintedRow<'a> {
    pub code: PrintedCode<'a>,
    pub at: usize,
}

impl<'a> PrintedCode<'a> {
    pub fn row(self, at: usize) -> PrintedRow<'a> {
        PrintedRow { code: self, at }
    }

    pub fn rows(self) -> impl DoubleEndedIterator<Item = PrintedRow<'a>> {
        (0..self.printed.rows.len()).map(move |at| self.row(at))
    }

    pub fn stability(self, ty: &Typed) -> Stability {
        Stability::of_printed(&self.world.types, &ty.says)
    }

    pub fn stability_of(self, operand: Operand) -> Option<Stability> {
        self.listing.type_of(operand).map(|ty| self.stability(ty))
    }

    pub fn variable_name(self, slot: Slot) -> String {
        escaped(self.world.types.text(self.listing.body.slots[slot.index()].name))
    }
}

impl<'a> PrintedRow<'a> {
    pub fn statement(self) -> &'a Statement {
        &self.code.listing.body.statements[self.at]
    }

    pub fn entry(self) -> &'a Entry {
        &self.code.listing.entries[self.at]
    }

    /// The `n` of `%n`.
    pub fn number(self) -> u32 {
        self.code.printed.rows[self.at].number
    }

    pub fn stability(self) -> Option<Stability> {
        self.code.stability_of(Operand::Ssa(self.at as u32))
    }

    pub fn has_type(self, wanted: Ty) -> bool {
        self.entry().ty.as_ref().is_some_and(|ty| ty.says.bound == wanted)
    }

    /// Whether its type is unstable or is not printed.
    pub fn may_be_unstable(self) -> bool {
        let ty = self.code.listing.type_at(self.at);
        ty.is_none_or(|ty| self.code.stability(ty) == Stability::Unstable)
    }

    pub fn has_operand(self, wanted: Stability) -> bool {
        self.statement().op.operands().iter().any(|&it| self.code.stability_of(it) == Some(wanted))
    }

    /// Whether it calls a function that is neither a builtin nor an intrinsic.
    pub fn is_generic_call(self) -> bool {
        matches!(self.statement().op, Op::Call(_))
            && self.code.listing.primitive(self.code.world, self.at).is_none()
    }

    pub fn calls_any(self, functions: &[&str]) -> bool {
        self.entry().callee.as_deref().is_some_and(|name| functions.contains(&name))
    }

    pub fn makes_box(self) -> bool {
        let (Op::Call(operands) | Op::New(operands)) = &self.statement().op else { return false };
        matches!(self.code.listing.source(operands[0]), Operand::Literal(val)
            if self.code.world.types.as_type(val) == Some(Ty::BOX))
    }

    /// Whether it ends the run, as `throw` does.
    pub fn never_returns(self) -> bool {
        matches!(&self.statement().op, Op::Optimized(node, _) if **node == Node::Unreachable)
            || self.has_type(Ty::BOTTOM)
    }

    pub fn function_name(self) -> String {
        self.entry().callee.as_deref().map_or("a function that is not known".to_owned(), escaped)
    }

    /// The variable that it assigns, or else `%3`.
    pub fn value_name(self) -> String {
        let variable = self.statement().assigns.map(|slot| self.code.variable_name(slot));
        variable.unwrap_or_else(|| format!("%{}", self.number()))
    }

    /// The field that it reads, or else the name of its value.
    pub fn field_name(self) -> String {
        let types = &self.code.world.types;
        match self.statement().op.operands().get(2) {
            Some(&Operand::Literal(val)) if let Some(name) = types.as_symbol(val) => {
                escaped(types.text(name))
            }
            _ => self.value_name(),
        }
    }

    /// The type of the value that it gives or returns.
    pub fn type_text(self) -> String {
        let ty = match self.statement().op {
            Op::Return(value) => self.code.listing.type_of(value),
            _ => self.code.listing.type_at(self.at),
        };
        ty.map_or(NOT_PRINTED.to_owned(), |ty| escaped(&ty.text))
    }

    pub fn place(self) -> SourceLoc {
        let (entry, row) = (self.entry(), &self.code.printed.rows[self.at]);
        let ty = entry.ty.as_ref().map_or(String::new(), |ty| format!("::{}", ty.text));
        let value = if row.is_numbered { format!("%{} = ", row.number) } else { String::new() };
        let source = Some(escaped(&format!("{value}{}{ty}", entry.text)));
        SourceLoc { file: self.code.file.to_owned(), line: row.line, source }
    }

    pub fn position(self) -> Position {
        Position { calls: Vec::new(), at: self.at }
    }

    pub fn occurrence(self, kind: SymptomKind, message: String) -> Occurrence {
        let path = vec![self.code.name.into()];
        Occurrence { path, ..Occurrence::new(kind, message, self.place(), self.position()) }
    }
}

/// Where a row gets an unstable value from.
#[derive(Clone, Copy)]
pub enum Input {
    Row(usize),
    /// A variable that no earlier row assigns.
    Argument(Slot),
}

/// The way back from each row.
pub struct Trails<'a> {
    code: PrintedCode<'a>,
    pub inputs: Vec<Option<Input>>,
    ends: Vec<usize>,
}

/// The row where a trail ends, which is offered to the kinds as its root.
#[derive(Clone, Copy)]
pub struct TrailEnd<'a> {
    pub row: PrintedRow<'a>,
    /// The unstable argument that the row reads, if there is one.
    pub argument: Option<Slot>,
}

impl<'a> Trails<'a> {
    /// One pass, since only earlier rows are followed.
    pub fn new(code: PrintedCode<'a>) -> Self {
        let (mut inputs, mut ends) = (Vec::new(), Vec::new());
        let mut assignments: Vec<Option<usize>> = vec![None; code.listing.variables.len()];
        for row in code.rows() {
            let (at, Statement { op, assigns, .. }) = (row.at, row.statement());
            let input = |wanted| {
                op.operands().iter().find_map(|&operand| match operand {
                    _ if code.stability_of(operand) != Some(wanted) => None,
                    Operand::Ssa(from) if (from as usize) < at => Some(Input::Row(from as usize)),
                    Operand::Slot(slot) => {
                        Some(assignments[slot.index()].map_or(Input::Argument(slot), Input::Row))
                    }
                    _ => None,
                })
            };
            // A small union does not explain an unstable result.
            let may_be_union = row.stability() != Some(Stability::Unstable);
            let found = input(Stability::Unstable)
                .or_else(|| input(Stability::SmallUnion).filter(|_| may_be_union))
                .filter(|_| !row.makes_box());
            ends.push(if let Some(Input::Row(from)) = found { ends[from] } else { at });
            inputs.push(found);
            if let Some(slot) = assigns {
                // A literal is no cause, and a variable that feeds itself keeps its first one.
                let is_literal = matches!(op, Op::Read(Operand::Literal(_)));
                let earlier = assignments[slot.index()].filter(|&from| {
                    is_literal || ends[from] == ends[at] || code.row(from).makes_box()
                });
                assignments[slot.index()] = earlier.or(Some(at));
            }
        }
        Self { code, inputs, ends }
    }

    /// From a row to the end of its trail.
    pub fn steps(&self, row: PrintedRow<'a>) -> Vec<PrintedRow<'a>> {
        let earlier = |row: &PrintedRow| match self.inputs[row.at]? {
            Input::Row(from) => Some(self.code.row(from)),
            Input::Argument(_) => None,
        };
        std::iter::successors(Some(row), earlier).collect()
    }

    pub fn end(&self, row: PrintedRow) -> TrailEnd<'a> {
        let row = self.code.row(self.ends[row.at]);
        match self.inputs[row.at] {
            Some(Input::Argument(slot)) => TrailEnd { row, argument: Some(slot) },
            _ => TrailEnd { row, argument: None },
        }
    }
}

impl TrailEnd<'_> {
    /// All the reads of one argument have the same cause. Any other row is a cause of its own.
    pub fn cause(self, kind: &'static str, name: &str) -> Cause {
        let (row, cause) = (self.row, Cause::new(kind, name, self.row.place()));
        match self.argument {
            Some(_) => cause.identified_by(row.code.name),
            None => cause.identified_by(format!("{} {}", row.code.name, row.at)),
        }
    }
}

/// A result that is not of one type, with the returns that the listing shows.
pub struct PrintedResult<'a> {
    code: PrintedCode<'a>,
    pub ty: String,
    pub returns: Vec<Return<'a>>,
    /// The types that they give, each once.
    pub types: Vec<String>,
}

pub struct Return<'a> {
    pub row: PrintedRow<'a>,
    /// `None` if the listing does not tell.
    pub ty: Option<String>,
    pub is_concrete: bool,
}

impl<'a> PrintedResult<'a> {
    /// `None` if the result is of one type, as far as the listing shows.
    pub fn of(code: PrintedCode<'a>) -> Option<Self> {
        let (returns, mut types) = (Vec::from_iter(code.rows().filter_map(Return::at)), Vec::new());
        for ty in returns.iter().filter_map(|it| it.ty.as_ref()) {
            if types.len() < MOST_RETURNS && !types.contains(ty) {
                types.push(ty.clone());
            }
        }
        let ty = match &code.listing.returns {
            Some(ty) => code.stability(ty).is_warned_of().then(|| escaped(&ty.text))?,
            None => (types.len() > 1).then(|| types.join(" or "))?,
        };
        Some(Self { code, ty, returns, types })
    }

    /// The first return, or else the last row.
    pub fn row(&self) -> PrintedRow<'a> {
        self.returns.first().map_or(self.code.row(self.code.printed.rows.len() - 1), |it| it.row)
    }

    pub fn cause(&self, kind: &'static str) -> Cause {
        let name = escaped(self.code.printed.function().unwrap_or("the result"));
        let related = self.returns.iter().take(MOST_RETURNS);
        Cause::new(kind, &name, self.row().place())
            .with_related(related.map(|it| (it.type_text(), it.row.place())))
            .identified_by(self.code.name)
    }
}

impl<'a> Return<'a> {
    fn at(row: PrintedRow<'a>) -> Option<Self> {
        let (Op::Return(value), code) = (&row.statement().op, row.code) else { return None };
        let types = &code.world.types;
        let exact = match (code.listing.type_of(*value), *value) {
            (Some(ty), _) if ty.says.is_extended && ty.says.is_exact => Some(ty.says.bound),
            (Some(ty), _) => {
                let is_concrete = !code.stability(ty).is_warned_of();
                return Some(Self { row, ty: Some(escaped(&ty.text)), is_concrete });
            }
            (None, Operand::Literal(val)) => Some(types.dispatch_type_of(val)),
            (None, Operand::Slot(slot)) => code.slot_types[slot.index()],
            _ => None,
        };
        let ty = exact.filter(|&ty| ty != Ty::ANY).map(|ty| types.show(ty));
        Some(Self { row, is_concrete: ty.is_some(), ty })
    }

    pub fn type_text(&self) -> String {
        self.ty.clone().unwrap_or_else(|| NOT_PRINTED.to_owned())
    }
}
