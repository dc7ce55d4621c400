//! Each question of `Facts`: how it is asked, and how its answer is read.

use std::ops::RangeInclusive;

use super::body::body;
use super::reader::Reader;
use super::request::RequestLine;
use super::syntax::{Items, Node, Parsed, parse_number};
use super::terms::{Terms, counted};
use crate::ir::{Assumptions, Body};
use crate::types::{
    Alias, Definition, Definitions, Field, FunctionInfo, Module, Naming, Prefix, Shape, Sym, Ty,
    TypeName, Types, Val,
};
use crate::world::{
    ConstProp, Expansion, Facts, Folded, Global, Holding, Method, MethodId, ParsedSource,
    Reference, Release, SourceLine, TableEntry,
};

const CONST_FIELD: u8 = 1;
const ATOMIC_FIELD: u8 = 2;

impl Reader {
    fn fetch<T>(
        &self,
        types: &Types,
        request: &RequestLine,
        read: impl FnOnce(&mut Terms, &mut Items) -> Parsed<T>,
    ) -> Option<T> {
        self.ask(request.text()?, |items| read(&mut Terms::new(types), items))
    }
}

impl Definitions for Reader {
    fn definition(&self, types: &Types, name: TypeName) -> Option<Definition> {
        let mut request = RequestLine::new(types, "definition");
        let found = self.fetch(types, request.type_name(name), |terms, items| {
            let found = definition(terms, items)?;
            counted(name, found.params.len()).map(|_| found)
        });
        // The engine knows names in `Core` that older versions of Julia lack.
        if found.is_none() && types.name_parts(name).module != Module::CORE {
            self.require(request.text()?);
        }
        found
    }

    fn worlds(&self, types: &Types, name: TypeName) -> Option<[u64; 2]> {
        let mut request = RequestLine::new(types, "worlds");
        self.fetch(types, request.type_name(name), |_, items| {
            Ok([items.number()?, items.number()?])
        })
    }

    fn naming(&self, types: &Types, name: TypeName) -> Option<Naming> {
        self.fetch(types, RequestLine::new(types, "naming").type_name(name), |terms, items| {
            Ok(Naming { prefix: prefix(items)?, aliases: items.all(|items| alias(terms, items))? })
        })
    }

    fn shown(&self, types: &Types, val: Val) -> Option<String> {
        self.fetch(types, RequestLine::new(types, "shown").values(&[val]), |_, it| it.string())
    }
}

impl Facts for Reader {
    fn release(&self) -> Release {
        let release = Release::of(self.version);
        if self.has_own_rules() { release } else { release.with_rules_since_1_12() }
    }

    fn signature(&self, types: &Types, call: &str) -> Result<Ty, String> {
        let mut request = RequestLine::new(types, "signature");
        let answer = self.fetch(types, request.string(call.as_bytes()), |terms, items| {
            Ok(match items.atom()? {
                "type" => Ok(terms.ty(items)?),
                "error" => Err(items.string()?),
                other => return Err(Node::Atom(other).unexpected("a signature")),
            })
        });
        answer.unwrap_or_else(|| {
            Err(self.failure().unwrap_or_else(|| match self.is_live() {
                true => "the call's types are too large to analyse; try simpler arguments".into(),
                false => format!(
                    "the capture does not hold this call; capture it too, or choose from: {}",
                    self.calls().join(", ")
                ),
            }))
        })
    }

    fn methods(&self, types: &Types, pattern: Ty) -> Option<Vec<TableEntry>> {
        self.fetch(types, RequestLine::new(types, "methods").ty(pattern), |terms, items| {
            items.all(|items| {
                Ok(TableEntry { method: method_id(items)?, signature: terms.ty(items)? })
            })
        })
    }

    fn method(&self, types: &Types, id: MethodId) -> Option<Method> {
        self.fetch(types, RequestLine::new(types, "method").method(id), method)
    }

    fn body(&self, types: &Types, id: MethodId) -> Option<Body> {
        self.fetch(types, RequestLine::new(types, "body").method(id), body)
    }

    fn expansion(&self, types: &Types, id: MethodId, signature: Ty) -> Option<Expansion> {
        let mut request = RequestLine::new(types, "expansion");
        self.fetch(types, request.method(id).ty(signature), |terms, items| {
            match items.accept("refused") {
                true => Ok(Expansion::Refused),
                false => body(terms, items).map(Expansion::Body),
            }
        })
    }

    fn global(&self, types: &Types, module: Module, name: Sym) -> Option<Global> {
        let mut request = RequestLine::new(types, "global");
        self.fetch(types, request.module(module).symbol(name), |terms, items| {
            match items.atom()? {
                "constant" => terms.value(items).map(Global::Constant),
                "variable" => {
                    Ok(Global::Variable { declared: terms.ty(items)?, is_assigned: items.truth()? })
                }
                "undefined" => Ok(Global::Undefined),
                other => Err(Node::Atom(other).unexpected("a kind of global")),
            }
        })
    }

    fn max_methods(&self, types: &Types, module: Module) -> Option<usize> {
        let mut request = RequestLine::new(types, "max_methods");
        self.fetch(types, request.module(module), |_, items| items.number())
    }

    fn arity(&self, types: &Types, primitive: Val) -> Option<RangeInclusive<usize>> {
        let mut request = RequestLine::new(types, "arity");
        self.fetch(types, request.values(&[primitive]), |_, items| {
            Ok(items.number()?..=items.number()?)
        })
    }

    fn fold(&self, types: &Types, call: &[Val], method: Option<MethodId>) -> Option<Folded> {
        let mut request = RequestLine::new(types, "fold");
        self.fetch(types, request.method(method).values(call), |terms, items| {
            match items.atom()? {
                "returned" => terms.value(items).map(Folded::Returned),
                "threw" if items.is_empty() => Ok(Folded::Threw(None)),
                "threw" => terms.symbol(items).map(|name| Folded::Threw(Some(name))),
                other => Err(Node::Atom(other).unexpected("an outcome")),
            }
        })
    }

    fn recursion_allowed(
        &self,
        types: &Types,
        method: MethodId,
        callee: Option<MethodId>,
        signature: Ty,
        parent: Ty,
    ) -> Option<bool> {
        let mut request = RequestLine::new(types, "recursion");
        request.method(method).method(callee).ty(signature).ty(parent);
        self.fetch(types, &request, |_, items| items.truth())
    }

    fn parsed_source(&self, method: MethodId) -> Option<ParsedSource> {
        self.syntax(method, true)
    }

    fn source(&self, MethodId(number): MethodId) -> Option<Vec<(u32, String)>> {
        self.ask(&format!("source {number}"), |items| {
            let first = items.number()?;
            let lines: Vec<_> = items.all(Items::string)?;
            Ok((first..=u32::MAX).zip(lines).collect())
        })
    }

    fn written_lines(&self, MethodId(number): MethodId) -> Option<Vec<u32>> {
        self.ask(&format!("lines {number}"), |items| items.all(Items::number))
    }

    fn declarations(
        &self,
        types: &Types,
        module: Module,
        name: Sym,
        field: Option<Sym>,
    ) -> Option<Vec<SourceLine>> {
        let mut request = RequestLine::new(types, "declarations");
        request.module(module).symbol(name);
        if let Some(field) = field {
            request.symbol(field);
        }
        self.fetch(types, &request, |_, items| {
            items.all(|items| {
                Ok(SourceLine {
                    file: items.string()?,
                    number: items.number()?,
                    text: items.string()?,
                })
            })
        })
    }

    fn holding(&self, types: &Types, module: Module, name: Sym) -> Option<Holding> {
        let mut request = RequestLine::new(types, "holding");
        self.fetch(types, request.module(module).symbol(name), |terms, items| {
            Ok(Holding { owner: terms.module(items)?, ty: terms.ty(items)? })
        })
    }

    fn reference(&self, types: &Types, id: MethodId, signature: Ty) -> Option<Reference> {
        let mut request = RequestLine::new(types, "reference");
        self.fetch(types, request.method(id).ty(signature), |terms, items| {
            Ok(Reference {
                returns: terms.ty(items)?,
                typed: items.string()?,
                optimized: items.string()?,
                statements: items.all(|items| items.optional(|items| terms.ty(items)))?,
            })
        })
    }

    fn failure(&self) -> Option<String> {
        self.loss().map(ToString::to_string)
    }
}

fn method_id(items: &mut Items) -> Parsed<MethodId> {
    items.number().map(MethodId)
}

fn method(terms: &mut Terms, items: &mut Items) -> Parsed<Method> {
    let (name, module) = (terms.symbol(items)?, terms.module(items)?);
    let (file, line) = (items.string()?, items.number()?);
    let (signature, argument_count) = (terms.ty(items)?, items.number()?);
    let flags = items.flags()?;
    let has = |flag| flags.contains(&flag);
    Ok(Method {
        name,
        module,
        file,
        line,
        signature,
        argument_count,
        is_users: has("users"),
        is_installed: has("installed"),
        is_vararg: has("vararg"),
        is_generated: has("generated"),
        is_opaque_closure: has("opaque_closure"),
        has_recursion_relation: has("recursion_relation"),
        nospecialize_infer: has("nospecializeinfer"),
        constprop: match (has("aggressive_constprop"), has("no_constprop")) {
            (true, _) => ConstProp::Aggressive,
            (_, true) => ConstProp::Never,
            _ => ConstProp::Heuristic,
        },
        assumes: Assumptions::from_bits_truncate(items.number()?),
        nospecialize: items.number()?,
        called: items.number()?,
        keyword_count: items.number()?,
        max_varargs: items.optional(Items::number)?,
        ambiguous_with: items.all(method_id)?,
    })
}

fn definition(terms: &mut Terms, items: &mut Items) -> Parsed<Definition> {
    Ok(Definition {
        params: terms.binders(items)?,
        supertype: terms.ty(items)?,
        shape: shape(items)?,
        fields: items.list("fields")?.all(|items| field(terms, items))?,
        initialized: items.number()?,
        function: items.optional(|items| {
            let items = &mut items.list("function")?;
            Ok(FunctionInfo { name: terms.symbol(items)?, is_global: items.truth()? })
        })?,
        constprop_heuristic: items.number()?,
        max_methods: Some(items.number()?).filter(|&limit| limit > 0),
        max_args: items.number()?,
    })
}

fn alias(terms: &mut Terms, items: &mut Items) -> Parsed<Alias> {
    let (module, name) = (terms.module(items)?, terms.symbol(items)?);
    Ok(Alias { module, name, prefix: prefix(items)?, ty: terms.ty(items)? })
}

fn prefix(items: &mut Items) -> Parsed<Prefix> {
    match items.atom()? {
        "usual" => Ok(Prefix::Usual),
        "none" => Ok(Prefix::None),
        "whole" => Ok(Prefix::Whole),
        other => Err(Node::Atom(other).unexpected("a prefix")),
    }
}

fn shape(items: &mut Items) -> Parsed<Shape> {
    Ok(match items.atom()? {
        "abstract" => Shape::Abstract,
        "immutable" => Shape::Immutable,
        "mutable" => Shape::Mutable,
        size => Shape::Primitive { bytes: parse_number(size)? },
    })
}

fn field(terms: &mut Terms, items: &mut Items) -> Parsed<Field> {
    let (name, ty, marks) = (terms.symbol(items)?, terms.ty(items)?, items.number::<u8>()?);
    Ok(Field { name, ty, is_const: marks & CONST_FIELD != 0, is_atomic: marks & ATOMIC_FIELD != 0 })
}
