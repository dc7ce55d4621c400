//! Reads types and values. Uses the raw constructors alone, so it never asks for a definition.

use smallvec::SmallVec;

use super::syntax::{Items, Malformed, Node, Parsed, parse_number, unescape, unescape_text};
use crate::types::{Module, NameParts, Sym, Ty, Type, TypeName, Types, Val, Value};

pub struct Terms<'t> {
    types: &'t Types,
    /// The variables of the enclosing binders, outermost first.
    scope: Vec<Ty>,
}

impl<'t> Terms<'t> {
    pub fn new(types: &'t Types) -> Self {
        Self { types, scope: Vec::new() }
    }

    pub fn symbol(&self, items: &mut Items) -> Parsed<Sym> {
        self.sym(items.marked(':')?)
    }

    pub fn module(&self, items: &mut Items) -> Parsed<Module> {
        self.sym(items.marked('@')?).map(Module)
    }

    fn sym(&self, escaped: &str) -> Parsed<Sym> {
        Ok(self.types.sym(&unescape_text(escaped)?))
    }

    /// Splits `Base.Math.sin` into its module and its name.
    pub fn qualified(&self, atom: &str) -> Parsed<(Module, Sym)> {
        let (path, name) =
            atom.rsplit_once('.').ok_or_else(|| Node::Atom(atom).unexpected("a term"))?;
        Ok((Module(self.sym(path)?), self.sym(name)?))
    }

    fn type_name(&self, atom: &str) -> Parsed<TypeName> {
        self.types.name_spelled(atom, || {
            let (plain, serial) = atom.split_once('~').unwrap_or((atom, "0"));
            let (module, name) = self.qualified(plain)?;
            Ok(NameParts { module, name, serial: parse_number(serial)? })
        })
    }

    /// Reads `(vars ...)`, whose variables stay in scope for the rest of the line.
    pub fn binders(&mut self, items: &mut Items) -> Parsed<Vec<Ty>> {
        items.list("vars")?.all(|items| {
            let var = self.variable(items)?;
            self.scope.push(var);
            Ok(var)
        })
    }

    fn variable(&mut self, items: &mut Items) -> Parsed<Ty> {
        let (name, serial) = (self.symbol(items)?, items.number()?);
        let (lower, upper) = (self.ty(items)?, self.ty(items)?);
        Ok(self.types.intern(Type::Var { name, lower, upper, serial }))
    }

    pub fn ty(&mut self, items: &mut Items) -> Parsed<Ty> {
        Ok(match self.term(items.next()?)? {
            Term::Type(ty) => ty,
            Term::Value(val) => self.types.value_param(val),
        })
    }

    pub fn value(&mut self, items: &mut Items) -> Parsed<Val> {
        self.value_of(items.next()?)
    }

    pub fn value_of(&mut self, node: Node) -> Parsed<Val> {
        Ok(match self.term(node)? {
            Term::Type(ty) => self.types.param_value(ty),
            Term::Value(val) => val,
        })
    }

    fn term(&mut self, node: Node) -> Parsed<Term> {
        match node {
            Node::Atom(atom) => self.atom(atom),
            Node::List(mut items) => {
                let term = self.list(&mut items)?;
                items.end().map(|()| term)
            }
        }
    }

    fn atom(&self, atom: &str) -> Parsed<Term> {
        let types = self.types;
        let value = |value| Term::Value(types.intern_value(value));
        Ok(match atom.split_at_checked(1).unwrap_or_default() {
            (":", name) => value(Value::Symbol(self.sym(name)?)),
            ("\"", text) => value(Value::String(unescape(text)?.into())),
            ("@", path) => value(Value::Module(Module(self.sym(path)?))),
            ("'", level) => {
                let var = self.scope.get(parse_number::<usize>(level)?.wrapping_sub(1));
                Term::Type(*var.ok_or_else(|| Node::Atom(atom).unexpected("a bound variable"))?)
            }
            _ if atom.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Term::Value(types.int(parse_number(atom)?))
            }
            _ => match atom {
                "bottom" => Term::Type(Ty::BOTTOM),
                "nothing" => Term::Value(Val::NOTHING),
                "true" => Term::Value(Val::TRUE),
                "false" => Term::Value(Val::FALSE),
                _ => Term::Type(types.data(counted(self.type_name(atom)?, 0)?, &[])),
            },
        })
    }

    fn list(&mut self, items: &mut Items) -> Parsed<Term> {
        let types = self.types;
        let ty = |ty| Term::Type(types.intern(ty));
        let value = |value| Term::Value(types.intern_value(value));
        Ok(match items.atom()? {
            "where" => {
                let var = self.variable(items)?;
                self.scope.push(var);
                let body = self.ty(items)?;
                self.scope.pop();
                ty(Type::Where { var, body })
            }
            "var" => Term::Type(self.variable(items)?),
            "union" => {
                let members: SmallVec<_> = items.all(|items| self.ty(items))?;
                let is_nested = |&member: &Ty| matches!(types.get(member), Type::Union(_));
                if members.len() < 2 || members.iter().any(is_nested) {
                    return Err(Malformed("a union is not a flat list of two or more".into()));
                }
                ty(Type::Union(members))
            }
            "vararg" => {
                let element = self.ty(items)?;
                let length = (!items.is_empty()).then(|| self.ty(items)).transpose()?;
                ty(Type::Vararg { element, length })
            }
            "bits" => {
                let (ty, digits) = (self.ty(items)?, items.marked('#')?);
                let bits = u128::from_str_radix(digits, 16)
                    .map_err(|_| Node::Atom(digits).unexpected("hexadecimal digits"))?;
                value(Value::Bits { ty, bits })
            }
            "struct" => value(Value::Struct {
                ty: self.ty(items)?,
                fields: items.all(|items| self.value(items))?,
            }),
            "svec" => value(Value::Svec(items.all(|items| self.value(items))?)),
            "object" => value(Value::Opaque { ty: self.ty(items)?, id: items.number()? }),
            "typename" => value(Value::TypeName(self.type_name(items.atom()?)?)),
            "intrinsic" => value(Value::Intrinsic(self.symbol(items)?)),
            name => {
                let params: SmallVec<[_; 8]> = items.all(|items| self.ty(items))?;
                Term::Type(types.data(counted(self.type_name(name)?, params.len())?, &params))
            }
        })
    }
}

/// Checks the number of parameters of a type that the engine knows, since it indexes them.
pub fn counted(name: TypeName, parameters: usize) -> Parsed<TypeName> {
    let wanted = match name {
        TypeName::TYPE | TypeName::PTR | TypeName::REF => 1,
        TypeName::NAMED_TUPLE
        | TypeName::ARRAY
        | TypeName::ABSTRACT_ARRAY
        | TypeName::PAIR
        | TypeName::OPAQUE_CLOSURE => 2,
        TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF => 3,
        _ => parameters,
    };
    let problem = || Malformed(format!("a type of Core has {parameters} parameters, not {wanted}"));
    (parameters == wanted).then_some(name).ok_or_else(problem)
}

/// A type or a value. Keeping them apart avoids interning each one as the other too.
enum Term {
    Type(Ty),
    Value(Val),
}
