//! Writes requests. Only structure is spelled, so equal questions are equal text in any session.

use std::fmt::Display;

use super::syntax::escape;
use crate::types::{Module, Sym, Ty, Type, TypeName, Types, Val, Value};
use crate::world::{CommandInput, MethodId, Runnable};

/// A type that shares its parts can be exponentially longer as text than in memory.
const LONGEST_REQUEST: usize = 1 << 22;

pub struct RequestLine<'t> {
    types: &'t Types,
    text: String,
    /// The variables of the enclosing binders, outermost first.
    scope: Vec<Ty>,
}

impl<'t> RequestLine<'t> {
    pub fn new(types: &'t Types, verb: &str) -> Self {
        Self { types, text: verb.into(), scope: Vec::new() }
    }

    /// `None` when it is too long to ask.
    pub fn text(&self) -> Option<&str> {
        (self.text.len() <= LONGEST_REQUEST).then_some(&self.text)
    }

    fn word(&mut self, word: impl Display) -> &mut Self {
        use std::fmt::Write;
        let _ = write!(self.text, " {word}");
        self
    }

    fn close(&mut self) -> &mut Self {
        self.text.push(')');
        self
    }

    pub fn method(&mut self, method: impl Into<Option<MethodId>>) -> &mut Self {
        match method.into() {
            Some(MethodId(number)) => self.word(number),
            None => self.word("nothing"),
        }
    }

    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        escape(&mut self.word('"').text, bytes, b"");
        self
    }

    pub fn symbol(&mut self, name: Sym) -> &mut Self {
        let name = self.types.text(name);
        escape(&mut self.word(':').text, name.as_bytes(), b"");
        self
    }

    pub fn module(&mut self, module: Module) -> &mut Self {
        self.word('@').path(module)
    }

    /// A path starts with a letter or an escape, which tells a type's name from every other atom.
    fn path(&mut self, module: Module) -> &mut Self {
        let path = self.types.text(module.0).as_bytes();
        let is_marked = path.first().is_some_and(|first| !first.is_ascii_alphabetic());
        let (first, rest) = path.split_at(is_marked.into());
        escape(&mut self.text, first, first);
        escape(&mut self.text, rest, b"");
        self
    }

    pub fn type_name(&mut self, name: TypeName) -> &mut Self {
        self.word("").bare_name(name)
    }

    fn bare_name(&mut self, name: TypeName) -> &mut Self {
        let parts = self.types.name_parts(name);
        self.path(parts.module).text.push('.');
        escape(&mut self.text, self.types.text(parts.name).as_bytes(), b".");
        if parts.serial > 0 {
            self.text += &format!("~{}", parts.serial);
        }
        self
    }

    fn types(&mut self, all: &[Ty]) -> &mut Self {
        all.iter().fold(self, |request, &ty| request.ty(ty))
    }

    pub fn ty(&mut self, ty: Ty) -> &mut Self {
        if self.text().is_none() {
            return self;
        }
        match self.types.get(ty) {
            Type::Bottom => self.word("bottom"),
            Type::Data { name, params } if params.is_empty() => self.type_name(*name),
            Type::Data { name, params } => self.word('(').bare_name(*name).types(params).close(),
            Type::Union(members) => self.word("(union").types(members).close(),
            Type::Where { var, body } => {
                self.word("(where").variable(*var).scope.push(*var);
                self.ty(*body).scope.pop();
                self.close()
            }
            Type::Var { .. } => match self.scope.iter().rposition(|&bound| bound == ty) {
                Some(level) => self.word(format_args!("'{}", level + 1)),
                None => self.word("(var").variable(ty).close(),
            },
            Type::Vararg { element, length } => {
                self.word("(vararg").ty(*element).types(length.as_slice()).close()
            }
            Type::Value(val) => self.value(*val),
        }
    }

    fn variable(&mut self, var: Ty) -> &mut Self {
        match *self.types.get(var) {
            Type::Var { name, lower, upper, serial } => {
                self.symbol(name).word(serial).ty(lower).ty(upper)
            }
            _ => unreachable!("a `where` binds a variable"),
        }
    }

    pub fn runnable(&mut self, code: &Runnable) -> &mut Self {
        self.method(code.method).word(code.rounds_freely);
        for command in &code.commands {
            self.word(format_args!("({}", command.action)).ty(command.yields).word("(edges");
            command.edges.iter().fold(&mut *self, |request, edge| request.word(edge + 1)).close();
            for &input in &command.inputs {
                match input {
                    CommandInput::Command(at) => self.word(format_args!("%{}", at + 1)),
                    CommandInput::Argument(index) => self.word(format_args!("_{}", index + 1)),
                    CommandInput::Method(MethodId(number)) => self.word(format_args!("*{number}")),
                    CommandInput::Constant(val) => self.value(val),
                };
            }
            self.close();
        }
        self
    }

    pub fn values(&mut self, all: &[Val]) -> &mut Self {
        all.iter().fold(self, |request, &val| request.value(val))
    }

    fn value(&mut self, val: Val) -> &mut Self {
        if self.text().is_none() {
            return self;
        } else if let Some(truth) = val.as_bool() {
            return self.word(truth);
        } else if let Some(int) = self.types.as_int(val) {
            return self.word(int);
        }
        match self.types.value(val) {
            _ if val == Val::NOTHING => self.word("nothing"),
            Value::Type(ty) => self.ty(*ty),
            Value::Bits { ty, bits } => {
                self.word("(bits").ty(*ty).word(format_args!("#{bits:x}")).close()
            }
            Value::Struct { ty, fields } => self.word("(struct").ty(*ty).values(fields).close(),
            Value::Symbol(name) => self.symbol(*name),
            Value::String(bytes) => self.string(bytes),
            Value::Svec(items) => self.word("(svec").values(items).close(),
            Value::Module(module) => self.module(*module),
            Value::TypeName(name) => self.word("(typename").type_name(*name).close(),
            Value::Intrinsic(name) => self.word("(intrinsic").symbol(*name).close(),
            Value::Opaque { ty, id } => self.word("(object").ty(*ty).word(id).close(),
        }
    }
}
