//! A listing as code that the engine can infer.
//!
//! The engine works out the primitives that it has the facts for. Any other statement becomes a
//! stand-in: a foreign call that returns the printed type, or a wider one. Each φ becomes a
//! variable. Where the control flow is not all there, or is too large to follow in proportionate
//! time, the jumps are left out and every join is a stand-in too; each value is then still computed
//! from its own operands, so what is inferred of it holds wherever it is reached.

use super::slots::slot_types;
use crate::ir::{
    Assumptions, Body, Builtin, Foreign, Node, Op, Operand, Primitive, Slot, SlotInfo, Statement,
};
use crate::read::paste::{AnnotatedBody, Annotation, Elision, Form, LONGEST_NAME, PastedFacts};
use crate::types::{Ty, TypeName, Types, Val, Value};
use crate::world::{Match, World};

/// The most jumps and variables that control flow is followed with, and the most arguments.
const MOST_JUMPS: usize = 600;
const MOST_VARIABLES: usize = 400;
/// Tuples of tuples double in size with each statement. This bounds the parts of any one value,
/// and a variable is allowed at least `ALLOWANCE`.
const LARGEST_VALUE: u32 = 256;
const ALLOWANCE: u32 = 8;

pub struct Program {
    pub instance: Match,
    /// For each row, the statement that has its result.
    pub places: Vec<u32>,
    /// For each row, whether that result is the engine's own work.
    pub is_inferred: Vec<bool>,
    pub follows_flow: bool,
    /// Whether it has no stand-in, so that its effects are those of the listing.
    pub is_faithful: bool,
    /// For each of the listing's slots, its type as printed or as its uses show.
    pub slot_types: Vec<Option<Ty>>,
    /// For each of the program's slots, its name.
    pub slot_names: Vec<String>,
}

struct Builder<'a> {
    listing: &'a AnnotatedBody,
    world: &'a World,
    types: &'a Types,
    follows_flow: bool,
    slot_types: Vec<Option<Ty>>,
    /// The program's slot for each of the listing's, and for each row that is a φ.
    slots: Vec<Option<Slot>>,
    joins: Vec<Option<Slot>>,
    /// For each of the program's slots, the size of the values that it may be given.
    allowances: Vec<Option<u32>>,
    statements: Vec<Statement>,
    /// For each row so far.
    places: Vec<u32>,
    sizes: Vec<u32>,
    is_faithful: bool,
}

fn phi_edges(op: &Op) -> Option<&[u32]> {
    match op {
        Op::Optimized(node, _) if let Node::Phi(edges) = &**node => Some(edges),
        _ => None,
    }
}

impl Program {
    pub fn new(listing: &AnnotatedBody, world: &World, facts: &PastedFacts) -> Self {
        let (types, code) = (&*world.types, &listing.body.statements);
        let count = |test: fn(&Op) -> bool| code.iter().filter(|it| test(&it.op)).count();
        let follows_flow = !listing.is_fragment
            && !listing.may_hide_jumps()
            && count(|op| matches!(op, Op::Enter { .. })) == 0
            && count(|op| op.target().is_some() || !op.falls_through()) <= MOST_JUMPS
            && count(|op| phi_edges(op).is_some()) + listing.variables.len() <= MOST_VARIABLES;
        let slot_types = slot_types(listing, world);

        // The function itself, the arguments, the local variables, and the φs.
        let (mut names, mut arguments) = (vec![types.sym("#self#")], vec![Ty::ANY]);
        let mut slots = vec![None; listing.variables.len()];
        for wants_arguments in [true, false] {
            for (index, variable) in listing.variables.iter().enumerate() {
                let ty = slot_types[index].unwrap_or(Ty::ANY);
                let is_argument = !variable.is_local
                    && ty != Ty::BOTTOM
                    && !(variable.is_assigned && variable.ty.is_some() && !variable.is_argument);
                let is_followed = follows_flow
                    || (is_argument
                        && listing.is_fixed(Slot(index as u32))
                        && !variable.is_value
                        && names.len() < MOST_VARIABLES);
                if is_followed && is_argument == wants_arguments {
                    slots[index] = Some(Slot(names.len() as u32));
                    names.push(listing.body.slots[index].name);
                    arguments.extend(is_argument.then_some(ty));
                }
            }
        }
        let mut slot_names: Vec<_> = names
            .iter()
            .map(|&name| types.text(name).chars().take(LONGEST_NAME).collect())
            .collect();
        let mut join = |(at, statement): (usize, &Statement)| {
            phi_edges(&statement.op).filter(|_| follows_flow)?;
            names.push(types.sym(""));
            slot_names.push(format!("%{}", at + 1));
            Some(Slot(names.len() as u32 - 1))
        };
        let joins = code.iter().enumerate().map(&mut join).collect();
        let mut builder = Builder {
            listing,
            world,
            types,
            follows_flow,
            slot_types,
            slots,
            joins,
            allowances: vec![None; names.len()],
            statements: Vec::with_capacity(code.len() + 1),
            places: Vec::with_capacity(code.len()),
            sizes: Vec::with_capacity(code.len()),
            is_faithful: follows_flow,
        };
        let is_inferred = builder.build();
        let Builder { statements, places, is_faithful, slot_types, .. } = builder;
        let slots = names.into_iter().map(|name| SlotInfo { name }).collect();
        let body = Body { statements, slots, argument_count: arguments.len(), ..Body::default() };
        let instance = facts.add(types, body, &arguments);
        Self { instance, places, is_inferred, follows_flow, is_faithful, slot_types, slot_names }
    }
}

impl Builder<'_> {
    /// For each row, whether the engine works it out.
    fn build(&mut self) -> Vec<bool> {
        let code = &self.listing.body.statements;
        // For the last row of each block, the φs that it leads to, with their values from there.
        let mut leaving = vec![Vec::new(); if self.follows_flow { code.len() + 1 } else { 0 }];
        let mut ways_in = vec![Vec::new(); leaving.len()];
        for (at, statement) in code.iter().enumerate().filter(|_| self.follows_flow) {
            statement.op.target().into_iter().for_each(|to| ways_in[to as usize].push(at));
        }
        let mut block = Vec::new();
        for (at, statement) in code.iter().enumerate().filter(|_| self.follows_flow) {
            if !ways_in[at].is_empty() || (at > 0 && code[at - 1].op.target().is_some()) {
                block = std::mem::take(&mut ways_in[at]);
                block.extend(at.checked_sub(1).filter(|&before| code[before].op.falls_through()));
            }
            let Some(edges) = phi_edges(&statement.op) else { continue };
            let given = edges.iter().zip(statement.op.operands());
            given.for_each(|(&from, &value)| leaving[from as usize].push((at, Some(value))));
            let silent = block.iter().filter(|&&from| !edges.contains(&(from as u32)));
            silent.for_each(|&from| leaving[from].push((at, None)));
        }

        let (mut starts, mut is_inferred) = (Vec::new(), Vec::new());
        for (at, statement) in code.iter().enumerate() {
            starts.push(self.statements.len() as u32);
            let incoming = leaving.get(at).map_or(&[][..], Vec::as_slice);
            let is_jump = statement.op.target().is_some();
            incoming.iter().filter(|_| is_jump).for_each(|&edge| self.arrive(edge));
            is_inferred.push(self.row(at));
            incoming.iter().filter(|_| !is_jump).for_each(|&edge| self.arrive(edge));
        }
        self.push(Op::Return(Operand::Literal(Val::NOTHING)));
        for statement in &mut self.statements {
            if let Op::Goto(target) | Op::GotoIfNot(_, target) = &mut statement.op {
                *target = starts[*target as usize];
            }
        }
        is_inferred
    }

    fn push(&mut self, op: Op) -> Operand {
        self.statements.push(Statement::of(op));
        Operand::Ssa(self.statements.len() as u32 - 1)
    }

    /// Some value of a type, which depends on the operands.
    fn stand_in(&mut self, ty: Ty, operands: Vec<Operand>) -> Operand {
        self.is_faithful = false;
        // A foreign call's `Ref{T}` stands for a `T`.
        let returns = self.types.data(TypeName::REF, &[ty]);
        let (name, parameter_types, assumes) = (None, Vec::new(), Assumptions::empty());
        self.push(Op::Foreign(Box::new(Foreign {
            name,
            is_standard: false,
            returns,
            parameter_types,
            assumes,
            operands,
        })))
    }

    fn printed(&self, at: usize) -> Option<&Annotation> {
        self.listing
            .type_at(at)
            .map(|ty| &ty.says)
            .filter(|says| says.bound != Ty::BOTTOM || self.follows_flow)
    }

    fn bound(&self, at: usize) -> Ty {
        self.printed(at).map_or(Ty::ANY, |says| says.bound)
    }

    /// Gives a φ its value on one edge. On an edge that it does not list, it may hold anything.
    fn arrive(&mut self, (phi, value): (usize, Option<Operand>)) {
        let Some(slot) = self.joins[phi] else { return };
        let value = value.filter(|&it| self.is_at_hand(it) && !self.is_vague(it));
        let value = value.map(|it| (self.operand(it), self.size(it)));
        self.assign(slot, value, self.bound(phi));
    }

    fn assign(&mut self, slot: Slot, value: Option<(Operand, u32)>, ty: Ty) {
        let size = value.map_or(0, |value| value.1);
        let fits = size <= *self.allowances[slot.index()].get_or_insert(size.max(ALLOWANCE));
        let value = value.filter(|_| fits).map_or_else(|| self.stand_in(ty, Vec::new()), |it| it.0);
        self.statements.push(Statement { assigns: Some(slot), ..Statement::of(Op::Read(value)) });
    }

    fn is_at_hand(&self, operand: Operand) -> bool {
        match operand {
            Operand::Ssa(at) => (at as usize) < self.places.len(),
            Operand::Slot(slot) => self.slots[slot.index()].is_some(),
            Operand::Literal(val) => !matches!(self.types.value(val), Value::Opaque { .. }),
            Operand::BoundsCheck => true,
            Operand::Global(..) | Operand::StaticParam(_) => false,
        }
    }

    /// Whether Julia knew more of an operand's type than the engine can.
    fn is_vague(&self, operand: Operand) -> bool {
        let is_exact = self.listing.type_of(operand).map(|ty| ty.says.is_exact);
        match operand {
            _ if self.listing.form == Form::Lowered => false,
            Operand::Ssa(_) => is_exact == Some(false),
            Operand::Slot(slot) => !is_exact.unwrap_or(self.slot_types[slot.index()].is_some()),
            _ => !self.is_at_hand(operand),
        }
    }

    fn size(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::Ssa(at) => self.sizes.get(at as usize).copied().unwrap_or(1),
            Operand::Slot(slot) if self.listing.variables[slot.index()].is_assigned => self.slots
                [slot.index()]
            .map_or(1, |slot| *self.allowances[slot.index()].get_or_insert(ALLOWANCE)),
            _ => 1,
        }
    }

    fn operand(&mut self, operand: Operand) -> Operand {
        let ty = match operand {
            Operand::Ssa(at) if self.is_at_hand(operand) => {
                return Operand::Ssa(self.places[at as usize]);
            }
            Operand::Slot(slot) if let Some(own) = self.slots[slot.index()] => {
                return Operand::Slot(own);
            }
            _ if self.is_at_hand(operand) => return operand,
            Operand::Ssa(at) => self.bound(at as usize),
            Operand::Slot(slot) => self.slot_types[slot.index()].unwrap_or(Ty::ANY),
            Operand::Literal(val) => self.types.type_of(val),
            _ => Ty::ANY,
        };
        self.stand_in(if ty == Ty::BOTTOM { Ty::ANY } else { ty }, Vec::new())
    }

    fn operands(&mut self, operands: &[Operand]) -> Vec<Operand> {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    /// Tells whether the engine works the row out.
    fn row(&mut self, at: usize) -> bool {
        let Statement { op, assigns, .. } = &self.listing.body.statements[at];
        let parts = op.operands().iter().map(|&operand| self.size(operand));
        let (sum, most) =
            parts.fold((1u32, 1), |(sum, most), it| (sum.saturating_add(it), it.max(most)));
        let size = match (self.joins[at], self.listing.primitive(self.world, at)) {
            (Some(slot), _) => *self.allowances[slot.index()].get_or_insert(ALLOWANCE),
            (
                _,
                Some(
                    Primitive::Intrinsic(_) | Primitive::Builtin(Builtin::Isa | Builtin::Identical),
                ),
            ) => 1,
            (_, None | Some(Primitive::Builtin(Builtin::GetField))) => most,
            _ => sum,
        };
        // With operands left out, a call would seem to have another shape than it has.
        let is_whole =
            !matches!(op, Op::Call(_)) || self.listing.entries[at].elision == Elision::Nothing;
        let own = if is_whole && size <= LARGEST_VALUE { self.inferable(at, op) } else { None };
        let is_inferred = own.is_some();
        let result = match (own, self.printed(at).and_then(|says| says.value)) {
            (Some(op), _) => self.push(op),
            (None, Some(val)) => {
                self.is_faithful &= matches!(op, Op::Read(_));
                self.push(Op::Read(Operand::Literal(val)))
            }
            (None, None) => {
                let known: Vec<_> =
                    op.operands().iter().copied().filter(|&it| self.is_at_hand(it)).collect();
                let known = self.operands(&known);
                self.stand_in(self.bound(at), known)
            }
        };
        let size = if is_inferred { size } else { 1 };
        self.places.push(self.statements.len() as u32 - 1);
        self.sizes.push(size);
        if let Some(slot) = assigns.and_then(|slot| self.slots[slot.index()]) {
            self.assign(slot, Some((result, size)), self.bound(at));
        }
        is_inferred
    }

    /// The operation for the engine, if it knows as much of the operands as Julia did.
    fn inferable(&mut self, at: usize, op: &Op) -> Option<Op> {
        use Builtin::*;
        let nothing = Op::Marker(self.types.sym("nothing"));
        let is_vague = op.operands().iter().any(|&operand| self.is_vague(operand));
        Some(match *op {
            Op::Read(value) if self.is_at_hand(value) && !is_vague => Op::Read(self.operand(value)),
            Op::Call(ref operands) => {
                let is_known = match self.listing.primitive(self.world, at)? {
                    Primitive::Intrinsic(_) => !is_vague || self.bound(at) == Ty::BOOL,
                    Primitive::Builtin(Isa | Identical | Subtype | Tuple) => true,
                    Primitive::Builtin(TypeOf | IfElse | FieldCount) => !is_vague,
                    // The fields of any other type differ from one Julia to the next.
                    Primitive::Builtin(GetField) => operands.get(1).is_some_and(|&object| {
                        self.listing
                            .type_of(object)
                            .is_none_or(|ty| self.types.subtype(ty.says.bound, Ty::TUPLE))
                            && (!is_vague || self.bound(at) == Ty::ANY)
                    }),
                    Primitive::Builtin(TypeAssert | Throw) => self.follows_flow && !is_vague,
                    Primitive::Builtin(_) => false,
                };
                let function = self.listing.source(operands[0]);
                is_known
                    .then(|| Op::Call([vec![function], self.operands(&operands[1..])].concat()))?
            }
            Op::Marker(_) => nothing,
            Op::Goto(_) | Op::GotoIfNot(..) | Op::Return(_) | Op::Undefine(_)
                if !self.follows_flow =>
            {
                nothing
            }
            _ if !self.follows_flow => return None,
            Op::Goto(target) => Op::Goto(target),
            Op::GotoIfNot(test, target) => Op::GotoIfNot(self.operand(test), target),
            Op::Return(value) => Op::Return(self.operand(value)),
            Op::Undefine(slot) => Op::Undefine(self.slots[slot.index()]?),
            Op::IsDefined(Operand::Slot(slot)) => {
                Op::IsDefined(Operand::Slot(self.slots[slot.index()]?))
            }
            Op::Optimized(ref node, ref operands) => match **node {
                Node::Phi(_) => Op::Read(Operand::Slot(self.joins[at]?)),
                Node::Pi(ty) => {
                    let function = Operand::Literal(self.listing.type_assertion);
                    Op::Call(vec![
                        function,
                        self.operand(operands[0]),
                        Operand::Literal(self.types.param_value(ty)),
                    ])
                }
                Node::Unreachable => {
                    let is_faithful = self.is_faithful;
                    self.stand_in(Ty::BOTTOM, Vec::new());
                    self.is_faithful = is_faithful;
                    nothing
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
