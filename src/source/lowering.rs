//! Whether a lowered statement is what an expression lowers to: the same function, on operands
//! that are in turn what the arguments lower to.

use super::syntax::Node;
use crate::ir::{Body, Op, Operand};
use crate::types::{Module, Sym, Types};

/// An operand of a statement.
#[derive(Clone, Copy)]
pub struct Use {
    pub at: usize,
    pub index: usize,
}

pub struct Lowered<'a> {
    pub types: &'a Types,
    pub body: &'a Body,
    pub static_params: Vec<Sym>,
}

/// A variable as the source names it.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub is_global: bool,
}

/// An expression that lowers to one call.
struct Shape<'a> {
    function: Result<&'a str, Node<'a>>,
    /// `None` stands for the closure of a `do`.
    arguments: Vec<Option<Node<'a>>>,
    field: Option<&'a str>,
    has_keywords: bool,
    has_splat: bool,
}

impl<'a> Shape<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let all = || node.children().collect();
        let (function, children): (_, Vec<_>) = match node.kind() {
            "ref" => (Ok("getindex"), all()),
            "juxtapose" => (Ok("*"), all()),
            "tuple" => (Ok("tuple"), all()),
            "vect" => (Ok("vect"), all()),
            "." if node.children().len() == 2 => (Ok("getproperty"), Vec::from_iter(node.first())),
            _ => node.called().map(|(function, rest)| (function.name().ok_or(function), rest))?,
        };
        let field = node.last().filter(|_| node.kind() == ".");
        let field = field.map(|field| field.text().trim_start_matches(':'));
        let mut shape =
            Self { function, arguments: Vec::new(), field, has_keywords: false, has_splat: false };
        for child in children {
            match child.kind() {
                // Splatted keywords lower to a branch with a call on each side.
                "parameters" if child.children().any(|it| it.kind() == "...") => return None,
                "parameters" | "=" => shape.has_keywords |= !child.is_leaf(),
                "do" => shape.arguments.insert(0, None),
                "..." => shape.has_splat = true,
                _ => shape.arguments.push(Some(child)),
            }
        }
        let is_special = matches!(shape.function, Ok("ccall" | "cglobal" | "new"))
            || shape.has_keywords && (shape.has_splat || node.kind() != "call");
        (!is_special).then_some(shape)
    }
}

impl<'a> Lowered<'a> {
    pub fn is_call(node: Node) -> bool {
        Shape::of(node).is_some()
    }

    /// If the statement `at` gives the value of the expression, the operand for each argument.
    pub fn arguments<'n>(&self, node: Node<'n>, at: usize) -> Option<Vec<(Node<'n>, Use)>> {
        if node.kind() != "dotcall" {
            return self.aligned(node, at);
        }
        let lazy =
            self.called(at, 0, "materialize").then(|| self.source(Use { at, index: 1 }))??;
        self.aligned(node, lazy)
    }

    /// As `arguments`, but a dotted call is the lazy `broadcasted`.
    pub fn aligned<'n>(&self, node: Node<'n>, at: usize) -> Option<Vec<(Node<'n>, Use)>> {
        let shape = Shape::of(node)?;
        let Op::Call(operands) = &self.body.statements[at].op else { return None };
        let mut index = 0;
        for (applies, helper, width) in [
            (shape.has_splat, "_apply_iterate", 2),
            (node.kind() == "dotcall", "broadcasted", 1),
            (shape.has_keywords, "kwcall", 2),
        ] {
            if applies {
                self.called(at, index, helper).then_some(())?;
                index += width;
            }
        }
        let is_literal_power =
            matches!(shape.function, Ok("^")) && self.called(at, index, "literal_pow");
        index += usize::from(is_literal_power);
        let is_same_function = match shape.function {
            Ok(name) => self.called(at, index, name),
            Err(function) => self.fits(function, Use { at, index }, false),
        };
        if shape.has_splat || !is_same_function {
            return is_same_function.then(Vec::new);
        }

        let count = index + 1 + shape.arguments.len() + usize::from(shape.field.is_some());
        let is_same_field = shape.field.is_none() || shape.field == self.symbol(*operands.last()?);
        (operands.len() == count && is_same_field).then_some(())?;
        let uses =
            (index + 1..count - usize::from(is_literal_power)).map(|index| Use { at, index });
        let pairs = shape.arguments.into_iter().zip(uses);
        let pairs: Vec<_> = pairs.filter_map(|(node, used)| Some((node?, used))).collect();
        let is_fused = node.kind() == "dotcall";
        pairs.iter().all(|&(node, used)| self.fits(node, used, is_fused)).then_some(pairs)
    }

    /// What it cannot tell from its shape, such as a ternary, fits any operand.
    fn fits(&self, node: Node, used: Use, is_fused: bool) -> bool {
        let (node, Some(operand)) = (node.bare(), self.operand(used)) else { return false };
        if let Some(name) = node.name() {
            return self.variable(operand).is_some_and(|variable| variable.name == name);
        } else if let ("Integer", Ok(written)) = (node.kind(), node.text().parse()) {
            return matches!(operand, Operand::Literal(it) if self.types.as_int(it) == Some(written));
        }
        !Self::is_call(node)
            || self.source(used).is_some_and(|at| match is_fused {
                true => self.aligned(node, at).is_some(),
                false => self.arguments(node, at).is_some(),
            })
    }

    pub fn operand(&self, used: Use) -> Option<Operand> {
        self.body.statements[used.at].op.operands().get(used.index).copied()
    }

    /// The statement that computes an operand.
    pub fn source(&self, used: Use) -> Option<usize> {
        match self.operand(used)? {
            Operand::Ssa(at) if (at as usize) < used.at => Some(at as usize),
            _ => None,
        }
    }

    fn called(&self, at: usize, index: usize, name: &str) -> bool {
        let function = self.operand(Use { at, index }).and_then(|it| self.variable(it));
        function.is_some_and(|function| function.name == name)
    }

    /// The variable that an operand reads, also out of a closure or a box.
    pub fn variable(&self, operand: Operand) -> Option<Variable<'a>> {
        let local = |name| Variable { name: self.types.text(name), is_global: false };
        match operand {
            Operand::Slot(slot) => Some(local(self.body.slots[slot.index()].name)),
            Operand::StaticParam(index) => {
                self.static_params.get(index as usize).copied().map(local)
            }
            Operand::Global(_, name) => Some(Variable { is_global: true, ..local(name) }),
            Operand::Ssa(at) => self.read_by(at as usize),
            Operand::Literal(_) | Operand::BoundsCheck => None,
        }
    }

    /// The variable whose value is that of a statement.
    pub fn read_by(&self, at: usize) -> Option<Variable<'a>> {
        let earlier = |operand| match operand {
            Operand::Ssa(other) if other as usize >= at => None,
            _ => self.variable(operand),
        };
        match self.body.statements.get(at)?.op {
            Op::Read(operand) => earlier(operand),
            Op::Call(ref operands) => match (&operands[..], self.builtin(at)?) {
                (&[_, object, field], "getfield") => match self.symbol(field)? {
                    "contents" => earlier(object),
                    name if self.is_closure(earlier(object)?.name) => {
                        Some(Variable { name, is_global: false })
                    }
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether a variable is the function itself. The body of one with keywords has its own name for it.
    fn is_closure(&self, name: &str) -> bool {
        name.starts_with('#') && name == self.types.text(self.body.slots[0].name)
    }

    /// The variable whose box a statement fills.
    pub fn boxed_by(&self, at: usize) -> Option<Variable<'a>> {
        match (self.body.statements[at].op.operands(), self.builtin(at)?) {
            (&[_, object, field, _], "setfield!") if self.symbol(field)? == "contents" => {
                self.variable(object)
            }
            _ => None,
        }
    }

    /// Lowering names the builtins that it calls in place, where the user's calls go through `Main`.
    fn builtin(&self, at: usize) -> Option<&'a str> {
        match *self.body.statements[at].op.operands().first()? {
            Operand::Global(module, name) if module == Module::CORE => Some(self.types.text(name)),
            _ => None,
        }
    }

    fn symbol(&self, operand: Operand) -> Option<&'a str> {
        let Operand::Literal(val) = operand else { return None };
        Some(self.types.text(self.types.as_symbol(val)?))
    }
}
