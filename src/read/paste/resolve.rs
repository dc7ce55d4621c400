//! Resolves the syntax tree of a statement to an operation: numbers to rows, names to variables,
//! globals and primitives, and constants to values. It never takes text apart.

use rustc_hash::FxHashMap;

use super::elision::Elision;
use super::grammar::{Atom, Expr, Kind, Label, Target, c_function, call, is_phrase};
use super::names::{bare_name, is_listed, is_operator};
use super::primitives::{UNMODELLED, primitive};
use super::printed::Row;
use super::references::{Reference, references};
use super::terms::Terms;
use crate::ir::{Assumptions, Foreign, Node, Op, Operand, Slot, SlotInfo};
use crate::types::{Module, Ty, Types, Val, Value};
use crate::world::World;

/// The heads of `Expr` that have no effect and no value.
const MARKERS: &str = "meta loopinfo simdloop inbounds code_coverage_effect latestworld aliasscope \
    popaliasscope inline noinline purity";

/// Resolves the statements of one listing, and gathers the variables that they name.
pub struct Resolver<'a> {
    pub terms: Terms<'a>,
    types: &'a Types,
    rows: &'a [Row],
    /// The index of the row that prints `%n =`, and that of any row by its number.
    values: FxHashMap<u32, u32>,
    numbers: FxHashMap<u32, u32>,
    /// The indices of each block's first row, and of its last.
    starts: FxHashMap<u32, u32>,
    ends: FxHashMap<u32, u32>,
    pub slots: Vec<SlotInfo>,
    pub names: FxHashMap<String, Slot>,
    /// How many opaque objects it has made.
    pub objects: u32,
    pub details: Details<'a>,
}

/// What resolving a statement finds besides its operation.
#[derive(Default)]
pub struct Details<'a> {
    /// The values and blocks that it names, and that are not shown.
    pub missing: Vec<String>,
    /// The bare name of what it calls.
    pub callee: Option<&'a str>,
    pub elision: Elision,
}

impl<'a> Resolver<'a> {
    pub fn new(rows: &'a [Row], world: &'a World) -> Self {
        let index = |key: fn(&Row) -> Option<u32>| {
            rows.iter().zip(0..).filter_map(|(row, at)| Some((key(row)?, at))).collect()
        };
        Self {
            terms: Terms::new(world),
            types: &world.types,
            rows,
            values: index(|row| row.is_numbered.then_some(row.number)),
            numbers: index(|row| Some(row.number)),
            starts: index(|row| row.starts_block().then_some(row.block)),
            ends: index(|row| Some(row.block)),
            slots: Vec::new(),
            names: FxHashMap::default(),
            objects: 0,
            details: Details::default(),
        }
    }

    pub fn slot(&mut self, name: &str) -> Slot {
        if let Some(&slot) = self.names.get(name) {
            return slot;
        }
        let slot = Slot(self.slots.len() as u32);
        self.slots.push(SlotInfo { name: self.types.sym(name) });
        self.names.insert(name.to_owned(), slot);
        slot
    }

    /// Whether an expression is rather a reader's sentence, which has dashes and `in` too.
    pub fn is_prose(&self, expr: &Expr) -> bool {
        let is_prose = |it: &Atom| is_phrase(it.text) && !self.names.contains_key(it.text);
        matches!(expr, Expr::Operator(_, operands) if operands.iter().any(is_prose))
    }

    /// `None` if it lacks an operand that its head requires. `text` is what it was parsed from.
    pub fn op(&mut self, expr: &Expr<'a>, text: &str, label: Label) -> Option<Op> {
        let node = |node, operands| Op::Optimized(Box::new(node), operands);
        Some(match *expr {
            Expr::Elided => {
                self.details.elision = Elision::Operation;
                self.unmodelled("elided", text)
            }
            Expr::Goto(target, None) => Op::Goto(self.jump(target)),
            Expr::Goto(target, Some(condition)) => {
                let target = self.jump(target);
                Op::GotoIfNot(self.operand(condition), target)
            }
            Expr::Return(None) => Op::Return(Operand::Literal(Val::NOTHING)),
            Expr::Return(Some(value)) => Op::Return(self.operand(value)),
            Expr::Unreachable => node(Node::Unreachable, Vec::new()),
            Expr::Enter(handler, scope) => Op::Enter {
                handler: handler
                    .filter(|it| !matches!(it, Target::Statement(0) | Target::Block(0)))
                    .map(|it| self.jump(it)),
                scope: scope.map(|scope| self.operand(scope)),
            },
            Expr::Declaration(keyword) => Op::Marker(self.types.sym(keyword)),
            Expr::Phi(ref edges) => {
                if edges.contains(&None) {
                    self.details.elision = Elision::Operands;
                }
                let defined = edges.iter().flatten().filter(|(_, value)| value.text != "#undef");
                let (edges, values) =
                    defined.map(|&(from, value)| (self.edge(from), self.operand(value))).unzip();
                node(Node::Phi(edges), values)
            }
            Expr::PhiC(ref values) => node(Node::PhiC, self.operands(values)),
            Expr::Upsilon(ref values) => node(Node::Upsilon, self.operands(values)),
            Expr::Pi(value, ty) => {
                node(Node::Pi(self.terms.annotation(ty, false).bound), vec![self.operand(value)])
            }
            Expr::Invoke(function, ref arguments) => {
                let operands = self.arguments(function, arguments, Label::Dynamic);
                // From Julia 1.13 on, a function that is no global has its type: `(f::typeof(g))`.
                if let Ok((_, (Atom { text: "typeof", .. }, inside))) = call(function.ty) {
                    self.details.callee = inside.first().map(|name| bare_name(name.text));
                }
                node(Node::Invoke, operands)
            }
            Expr::NewVariable(name) => Op::Undefine(self.slot(name)),
            Expr::Special(head, ref arguments) => self.special(head, arguments)?,
            Expr::Call(function, ref arguments) => self.call(function, arguments, label)?,
            Expr::Operator(operator, ref operands) => {
                let operands = self.arguments(operator, operands, label);
                // Only a global is assigned here, since `assignment` has taken any variable.
                match self.details.callee.take_if(|name| *name == "=") {
                    Some(head) => Op::Unmodelled(self.types.sym(head), operands),
                    None => Op::Call(operands),
                }
            }
            Expr::Read(value @ Atom { kind: Kind::Global(module, name), .. }) => Op::Read(
                self.primitive(module, name, Label::Absent).unwrap_or_else(|| self.operand(value)),
            ),
            Expr::Read(value) => Op::Read(self.operand(value)),
        })
    }

    /// A statement of which only the values in its text are known.
    pub fn unmodelled(&self, head: &str, text: &str) -> Op {
        let value = |(_, reference)| match reference {
            Reference::Value(number) => self.values.get(&number).copied().map(Operand::Ssa),
            _ => None,
        };
        let values = references(text, None, |_| None).into_iter().filter_map(value);
        Op::Unmodelled(self.types.sym(head), values.collect())
    }

    /// A jump to what is not shown leads one past the last row.
    fn jump(&mut self, target: Target) -> u32 {
        let (rows, sigil, number) = match target {
            Target::Statement(number) => (&self.numbers, '%', number),
            Target::Block(number) => (&self.starts, '#', number),
        };
        rows.get(&number).copied().unwrap_or_else(|| {
            self.details.missing.push(format!("{sigil}{number}"));
            self.rows.len() as u32
        })
    }

    fn edge(&self, from: Target) -> u32 {
        let row = match from {
            Target::Statement(number) => self.numbers.get(&number),
            Target::Block(number) => self.ends.get(&number),
        };
        row.copied().unwrap_or(self.rows.len() as u32)
    }

    fn special(&mut self, head: &str, arguments: &[Atom<'a>]) -> Option<Op> {
        let first = |this: &mut Self| this.operands(arguments).first().copied();
        Some(match head {
            _ if is_listed(MARKERS, head) => Op::Marker(self.types.sym(head)),
            "the_exception" => Op::Exception,
            "leave" => {
                let enter = |operand| if let Operand::Ssa(at) = operand { Some(at) } else { None };
                Op::Leave(self.operands(arguments).into_iter().filter_map(enter).collect())
            }
            "enter" => return None,
            "new" => Op::New(Some(self.operands(arguments)).filter(|all| !all.is_empty())?),
            "pop_exception" => Op::PopException(first(self)?),
            "gc_preserve_begin" => Op::PreserveBegin(self.operands(arguments)),
            "gc_preserve_end" => Op::PreserveEnd(first(self)?),
            "copyast" => Op::CopyAst(first(self)?),
            "isdefined" => Op::IsDefined(first(self)?),
            "throw_undef_if_not" => {
                let name = self.types.sym(bare_name(arguments.first()?.text));
                Op::ThrowUndefIfNot(name, *self.operands(arguments).get(1)?)
            }
            "foreigncall" => {
                let name = c_function(arguments.first()?.text).ok().map(|(_, name)| name);
                self.details.callee = name;
                // The second and third arguments are its types.
                let given = arguments[..1].iter().chain(arguments.iter().skip(3));
                let is_passed = |it: &Operand| matches!(it, Operand::Ssa(_) | Operand::Slot(_));
                Op::Foreign(Box::new(Foreign {
                    name: name.map(|name| self.types.sym(name)),
                    is_standard: false,
                    returns: Ty::ANY,
                    parameter_types: Vec::new(),
                    assumes: Assumptions::empty(),
                    operands: given.map(|&it| self.operand(it)).filter(is_passed).collect(),
                }))
            }
            _ => Op::Unmodelled(self.types.sym(head), self.operands(arguments)),
        })
    }

    /// A call, or a statement that prints as one.
    fn call(&mut self, function: Atom<'a>, arguments: &[Atom<'a>], label: Label) -> Option<Op> {
        Some(match function.text {
            "%new" => self.special("new", arguments)?,
            "%splatnew" => Op::SplatNew(self.operands(arguments).try_into().ok()?),
            _ => {
                let operands = self.arguments(function, arguments, label);
                let is_unmodelled = |name: &&str| {
                    matches!(operands[0], Operand::Global(..))
                        && (label == Label::Primitive || is_listed(UNMODELLED, name))
                };
                match self.details.callee.filter(is_unmodelled) {
                    Some(name) => Op::Unmodelled(self.types.sym(name), operands),
                    None => Op::Call(operands),
                }
            }
        })
    }

    /// The operands of a call, which start with its function.
    fn arguments(&mut self, function: Atom<'a>, arguments: &[Atom], label: Label) -> Vec<Operand> {
        let function = self.callee(function, label);
        [function].into_iter().chain(arguments.iter().map(|&it| self.operand(it))).collect()
    }

    fn callee(&mut self, function: Atom<'a>, label: Label) -> Operand {
        let is_operator = is_operator(function.text);
        let (module, name) = match function.kind {
            Kind::Global(module, name) => (module, name),
            _ if self.names.contains_key(function.text) => return self.operand(function),
            Kind::Name => ("", function.text),
            Kind::Other if is_operator => ("", function.text),
            _ => return self.operand(function),
        };
        self.details.callee = Some(name);
        self.primitive(module, name, label).unwrap_or_else(|| match is_operator {
            true => Operand::Global(Module::MAIN, self.types.sym(name)),
            false => self.operand(function),
        })
    }

    fn primitive(&self, module: &str, name: &str, label: Label) -> Option<Operand> {
        primitive(module, name, label).map(|found| Operand::Literal(self.terms.primitive(found)))
    }

    fn operands(&mut self, atoms: &[Atom]) -> Vec<Operand> {
        atoms.iter().map(|&atom| self.operand(atom)).collect()
    }

    /// A value that is not shown becomes a variable of its name. A constant that cannot be told
    /// from others with the same text becomes an opaque object.
    fn operand(&mut self, Atom { text, kind, .. }: Atom) -> Operand {
        let (types, terms) = (self.types, self.terms);
        match kind {
            Kind::Elided => {
                self.details.elision = Elision::Operands;
                self.object(Ty::ANY)
            }
            Kind::Value(number) if let Some(&at) = self.values.get(&number) => Operand::Ssa(at),
            Kind::Value(_) => {
                self.details.missing.push(text.to_owned());
                Operand::Slot(self.slot(text))
            }
            Kind::Slot(position) => Operand::Slot(self.slot(&format!("_{position}"))),
            _ if let Some(&slot) = self.names.get(text) => Operand::Slot(slot),
            Kind::BoundsCheck => Operand::BoundsCheck,
            Kind::StaticParameter(nth) => Operand::StaticParam(nth - 1),
            Kind::Quoted(inside) if let Some(val) = terms.constant(inside) => Operand::Literal(val),
            _ if let Some(val) = terms.constant(text) => Operand::Literal(val),
            Kind::Global(module, name) => {
                Operand::Global(Module(types.sym(module)), types.sym(name))
            }
            Kind::Name if terms.type_of(text) == Ty::ANY => Operand::Slot(self.slot(text)),
            _ => self.object(terms.type_of(text)),
        }
    }

    fn object(&mut self, ty: Ty) -> Operand {
        self.objects += 1;
        Operand::Literal(self.types.intern_value(Value::Opaque { ty, id: self.objects }))
    }
}
