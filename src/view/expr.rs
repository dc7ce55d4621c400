//! A statement as Julia-like text, on one line. Nothing else words one.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use crate::listing::{Expr, Head, Mention, Operand, Target, Verbatim};

/// A statement's text, with the variable that it assigns but without its own number.
#[derive(Default)]
pub struct Printed<'a> {
    pub text: String,
    /// Where the text names each value and variable.
    pub mentions: Vec<(Range<usize>, Mention<'a>)>,
}

impl Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&Printed::of(self).text)
    }
}

impl<'a> Printed<'a> {
    pub fn of(expr: &'a Expr) -> Self {
        let mut out = Self::default();
        if let Some(verbatim) = &expr.verbatim {
            out.verbatim(verbatim);
            return out;
        }
        if let Some(name) = &expr.assigns {
            out.mentions.push((0..name.len(), Mention::Variable(name)));
            out.put(name).put(" = ");
        }
        match &expr.operands[..] {
            [operands @ .., next @ Operand::Next(_)] => {
                out.operation(expr.head, operands).put("; goto ").operand(next)
            }
            operands => out.operation(expr.head, operands),
        };
        out
    }

    fn verbatim(&mut self, Verbatim { text, holes }: &'a Verbatim) {
        let mut done = 0;
        for (at, operand) in holes {
            self.put(&text[done..*at]);
            match operand {
                Operand::Jump(to) | Operand::Edge(to) => {
                    let (Target::Statement(number) | Target::Block(number)) = to;
                    self.put(number)
                }
                _ => self.operand(operand),
            };
            done = *at;
        }
        self.put(&text[done..]);
    }

    fn operation(&mut self, head: Head, operands: &'a [Operand]) -> &mut Self {
        match (head, operands) {
            (Head::Read, _) => self.list(operands),
            (Head::Call, [function, arguments @ ..]) => self.call(function, arguments),
            (Head::Call, []) => self.form("", operands),
            (Head::Invoke, _) => self.put("invoke ").operation(Head::Call, operands),
            (Head::New, _) => self.form("%new", operands),
            (Head::SplatNew, _) => self.form("%splatnew", operands),
            (Head::Foreign, [Operand::Symbol(name), arguments @ ..]) => {
                self.put("@ccall ").put(name).pairs(arguments, "::")
            }
            (Head::Foreign, _) => {
                let (pointer, arguments) = operands.split_at(operands.len().min(1));
                self.put("@ccall $").list(pointer).pairs(arguments, "::")
            }
            (Head::NewOpaqueClosure, _) => self.form("%new_opaque_closure", operands),
            (Head::IsDefined, _) => self.form("@isdefined", operands),
            (Head::ThrowUndefIfNot, _) => self.form("throw_undef_if_not", operands),
            (Head::Undefine, _) => self.put("local ").list(operands),
            (Head::CopyAst, _) => self.form("copyast", operands),
            (Head::PreserveBegin, _) => self.form("gc_preserve_begin", operands),
            (Head::PreserveEnd, _) => self.form("gc_preserve_end", operands),
            (Head::GotoIfNot, [target, test]) => {
                self.put("goto ").operand(target).put(" if not ").operand(test)
            }
            (Head::Goto | Head::GotoIfNot, _) => self.put("goto ").list(operands),
            (Head::Return, _) => self.put("return ").list(operands),
            (Head::Enter, _) => operands.iter().fold(self.put("enter"), |out, operand| {
                let is_handler = matches!(operand, Operand::Jump(_));
                out.put(if is_handler { " catch " } else { " with scope " }).operand(operand)
            }),
            (Head::Leave, _) => self.form("leave", operands),
            (Head::Exception, _) => self.form("the_exception", operands),
            (Head::PopException, _) => self.form("pop_exception", operands),
            (Head::Phi, _) => self.put("φ ").pairs(operands, " => "),
            (Head::PhiC, _) => self.form("φᶜ ", operands),
            (Head::Upsilon, _) => self.form("ϒ ", operands),
            (Head::Pi, _) => self.form("π ", operands),
            (Head::Unreachable, _) => self.put("unreachable"),
            (Head::Other, _) => self.form("$(Expr", operands).put(")"),
        }
    }

    /// `f(x, y)`, `(%1)(x, y)`, or `(x + y)` for an operator.
    fn call(&mut self, function: &'a Operand, arguments: &'a [Operand]) -> &mut Self {
        let name = match function {
            Operand::Variable(name)
            | Operand::Global { module: None, name }
            | Operand::StaticParam(name)
            | Operand::Constant(name) => name,
            _ => "",
        };
        let needs_brackets = matches!(function, Operand::Value(_))
            || (name.starts_with(['%', '@', '#']) && name.len() > 1);
        match arguments {
            [left, right] if is_infix(name) => {
                self.put("(").operand(left).put(" ").operand(function);
                self.put(" ").operand(right).put(")")
            }
            _ if needs_brackets => self.put("(").operand(function).form(")", arguments),
            _ => self.operand(function).form("", arguments),
        }
    }

    fn form(&mut self, head: &str, operands: &'a [Operand]) -> &mut Self {
        self.put(head).put("(").list(operands).put(")")
    }

    fn list(&mut self, operands: &'a [Operand]) -> &mut Self {
        for (nth, operand) in operands.iter().enumerate() {
            self.put(if nth > 0 { ", " } else { "" }).operand(operand);
        }
        self
    }

    /// `(a => b, c => d)`.
    fn pairs(&mut self, operands: &'a [Operand], joint: &str) -> &mut Self {
        self.put("(");
        for (nth, [left, right]) in operands.as_chunks().0.iter().enumerate() {
            self.put(if nth > 0 { ", " } else { "" }).operand(left).put(joint).operand(right);
        }
        self.put(")")
    }

    fn operand(&mut self, operand: &'a Operand) -> &mut Self {
        let start = self.text.len();
        match operand {
            Operand::Value(number) => self.put("%").put(number),
            Operand::Global { module: Some(module), name } => {
                self.put(module).put(if is_infix(name) { ".:" } else { "." }).put(name)
            }
            Operand::Variable(text)
            | Operand::Global { module: None, name: text }
            | Operand::StaticParam(text)
            | Operand::Constant(text)
            | Operand::Type(text) => self.put(text),
            Operand::Symbol(name) => self.put(":").put(name),
            Operand::BoundsCheck(None) => self.put("$(Expr(:boundscheck))"),
            Operand::BoundsCheck(Some(checks)) => {
                self.put(format_args!("$(Expr(:boundscheck, {checks}))"))
            }
            Operand::Undefined => self.put("#undef"),
            Operand::Jump(to) | Operand::Next(to) | Operand::Edge(to) => match to {
                Target::Statement(number) => self.put("%").put(number),
                Target::Block(number) => self.put("#").put(number),
            },
        };
        self.mentions.extend(operand.mention().map(|it| (start..self.text.len(), it)));
        self
    }

    fn put(&mut self, text: impl Display) -> &mut Self {
        write!(self.text, "{text}").expect("a string takes any text");
        self
    }
}

fn is_infix(name: &str) -> bool {
    let is_symbolic = |letter| "+-*/\\^%<>=!&|÷⊻≤≥≠≡≢∈∉∘:".contains(letter);
    !name.is_empty() && name != "!" && name.chars().all(is_symbolic)
}
