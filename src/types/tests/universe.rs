//! A few type definitions, and a reader for Julia's type syntax, so that tests need no Julia.

use std::rc::Rc;

use crate::types::{
    Definition, Definitions, Field, Module, Shape, Ty, Type, TypeName, Types, Value,
};

/// Each line has a shape, a name with its variables, a supertype, and fields.
const DECLARATIONS: &str = "\
    abstract Any <: Any
    abstract Type{T} <: Any
    struct Tuple <: Any
    mutable DataType <: Type{Any}
    struct UnionAll <: Type{Any}
    struct Union <: Type{Any}
    struct TypeofBottom <: Type{Union{}}
    abstract Number <: Any
    abstract Real <: Number
    abstract Integer <: Real
    primitive8 Int64 <: Integer
    primitive1 Int8 <: Integer
    primitive1 UInt8 <: Integer
    primitive1 Bool <: Integer
    primitive8 Float64 <: Real
    primitive4 Float32 <: Real
    primitive2 Float16 <: Real
    primitive4 Char <: Any
    mutable String <: Any
    mutable Symbol <: Any
    struct Nothing <: Any
    struct Val{x} <: Any
    abstract Ref{T} <: Any
    mutable Cell{T} <: Ref{T}
    abstract AbstractArray{T, N} <: Any
    mutable Array{T, N} <: AbstractArray{T, N}; size Int64
    struct Range{T<:Real} <: AbstractArray{T, 1}; first T; last T
    struct Pair{A, B} <: Any; first A; second B
    struct List{T} <: Any; head T; tail Union{Nothing, List{T}}
    struct Unfolding{T} <: Any; next Unfolding{Unfolding{T}}";

struct Universe;

impl Definitions for Universe {
    fn definition(&self, types: &Types, name: TypeName) -> Option<Definition> {
        let wanted = types.text(types.name_parts(name).name);
        let mut lines = DECLARATIONS.lines().filter_map(|line| line.trim().split_once(' '));
        let (shape, rest) = lines.find(|line| line.1.split(['{', ' ']).next() == Some(wanted))?;
        let mut parser = Parser { types, rest: &rest[wanted.len()..], scope: Vec::new() };
        let params = if parser.eat("{") { parser.list(Parser::declare) } else { Vec::new() };
        parser.eat("<:");
        let supertype = parser.ty();
        let mut fields = Vec::new();
        while parser.eat(";") {
            let (name, ty) = (types.sym(parser.word()), parser.ty());
            fields.push(Field { name, ty, is_const: false, is_atomic: false });
        }
        let shape = match shape {
            "abstract" => Shape::Abstract,
            "struct" => Shape::Immutable,
            "mutable" => Shape::Mutable,
            _ => Shape::Primitive { bytes: shape["primitive".len()..].parse().ok()? },
        };
        Some(Definition {
            params,
            supertype,
            shape,
            initialized: fields.len(),
            fields,
            function: None,
            constprop_heuristic: 0,
            max_methods: None,
            max_args: 0,
        })
    }
}

pub fn universe() -> Types {
    Types::new(Rc::new(Universe), &crate::types::TypeRules::SINCE_1_12)
}

/// Reads Julia's syntax, except that variables come first: `[T<:Real, S] Pair{T, S}`.
pub fn parse(types: &Types, text: &str) -> Ty {
    let mut parser = Parser { types, rest: text, scope: Vec::new() };
    let ty = parser.ty();
    assert_eq!(parser.rest.trim(), "", "in {text}");
    ty
}

struct Parser<'a> {
    types: &'a Types,
    rest: &'a str,
    scope: Vec<(&'a str, Ty)>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
        assert_ne!(word, "", "before {text}");
        word
    }

    fn list(&mut self, item: fn(&mut Self) -> Ty) -> Vec<Ty> {
        let mut items = Vec::new();
        while !self.eat("}") && !self.eat("]") {
            items.push(item(self));
            self.eat(",");
        }
        items
    }

    fn declare(&mut self) -> Ty {
        let name = self.word();
        let lower = if self.eat(">:") { self.ty() } else { Ty::BOTTOM };
        let upper = if self.eat("<:") { self.ty() } else { Ty::ANY };
        let var = self.types.var(self.types.sym(name), lower, upper);
        self.scope.push((name, var));
        var
    }

    fn ty(&mut self) -> Ty {
        let types = self.types;
        if self.eat("[") {
            let vars = self.list(Self::declare);
            let body = self.ty();
            self.scope.truncate(self.scope.len() - vars.len());
            return vars.into_iter().rfold(body, |body, var| types.where_all(var, body));
        } else if self.eat(":") {
            return types.value_param(types.intern_value(Value::Symbol(types.sym(self.word()))));
        }
        let word = self.word();
        if let Ok(number) = word.parse() {
            return types.param_of_int(number);
        } else if let Some(&(_, var)) = self.scope.iter().rfind(|named| named.0 == word) {
            return var;
        }
        let name = types.name_in(Module::CORE, if word == "Int" { "Int64" } else { word });
        let Some(params) = self.eat("{").then(|| self.list(Self::ty)) else {
            let is_parametric = word == "Tuple" || DECLARATIONS.contains(&format!(" {word}{{"));
            return if is_parametric && word != "Union" {
                types.wrapper(name)
            } else {
                types.data(name, &[])
            };
        };
        match (word, &params[..]) {
            ("Union", []) => Ty::BOTTOM,
            ("Union", _) => types.intern(Type::Union(params.into())),
            ("Tuple", _) => types.tuple(&params),
            ("Vararg", _) => types.vararg(params[0], params.get(1).copied()),
            ("Vector", _) => types.data(TypeName::ARRAY, &[params[0], types.param_of_int(1)]),
            _ => types.data(name, &params),
        }
    }
}
