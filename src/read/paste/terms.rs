//! Printed types and constants. Only `Core`'s types are known, so for any other the engine gets
//! the nearest type that surely contains it.

use std::rc::Rc;

use super::brackets::{enclosed, parts, split_once};
use super::elision::is_placeholder;
use super::facts::BUILTINS;
use super::grammar::{Literal, literal};
use super::names::is_listed;
use crate::ir::Primitive;
use crate::types::{Module, Ty, Types, Val, Value};
use crate::world::World;

/// The types that print without `Core.`. Any other bare name, such as `Box`, is the user's.
const EXPORTED: &str = "Int64 Bool Any Float64 Nothing UInt64 Tuple Union Array Symbol String Ptr \
    Int8 Int16 Int32 Int128 UInt8 UInt16 UInt32 UInt128 Float16 Float32 Char Type DataType \
    UnionAll TypeVar Function Module Expr Method Task Number Real Integer Signed Unsigned IO Ref \
    Pair NamedTuple AbstractFloat AbstractString AbstractChar AbstractArray DenseArray Exception \
    ArgumentError AssertionError BoundsError DivideError DomainError ErrorException InexactError \
    MethodError OverflowError TypeError UndefVarError UndefRefError QuoteNode GlobalRef \
    LineNumberNode VecElement GenericMemory GenericMemoryRef \
    Int UInt Missing Vector Matrix AbstractVector AbstractMatrix Memory MemoryRef NTuple Vararg";
/// Base's types that are abstract, whatever their parameters, though their names do not say so.
const ABSTRACT: &str = "OrdinalRange DenseVector DenseMatrix StridedArray StridedVector \
    StridedMatrix Factorization Enum Period TimeType";
/// Base's types that are abstract without their parameters.
const PARAMETRIC: &str = "Dict IdDict Set Complex Rational UnitRange StepRange StepRangeLen OneTo \
    RefValue Val SubArray SubString BitArray Generator Pairs Channel Some Broadcasted Adjoint \
    CartesianIndex";
/// Types and constants that nest deeper, or have more parts or bytes, are not looked into.
const DEEPEST_TERM: usize = 8;
const WIDEST_TERM: usize = 32;
const LONGEST_TERM: usize = 1024;

/// What a printed type says.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// A type that contains the printed one.
    pub bound: Ty,
    pub is_exact: bool,
    /// Whether it is one concrete type, or one `Type{T}`. For a type outside `Core` this is a guess
    /// from its name, which the engine never sees.
    pub is_concrete: bool,
    pub outline: Outline,
    pub is_constant: bool,
    /// The constant, if its text tells which.
    pub value: Option<Val>,
    /// Whether it is an element of Julia's lattice that says more than a type.
    pub is_extended: bool,
}

/// The unions and tuples that a printed type is made of, down to what is known or guessed.
#[derive(Clone, Debug)]
pub enum Outline {
    Exact(Ty),
    Concrete,
    Abstract,
    Union(Rc<[Outline]>),
    Tuple(Rc<[Outline]>),
}

impl Annotation {
    fn exact(types: &Types, ty: Ty) -> Self {
        let is_concrete = types.is_concrete(ty) || types.is_dispatch_element(ty);
        Self { is_exact: true, outline: Outline::Exact(ty), ..Self::within(ty, is_concrete) }
    }

    fn within(bound: Ty, is_concrete: bool) -> Self {
        Self {
            bound,
            is_exact: false,
            is_concrete,
            outline: if is_concrete { Outline::Concrete } else { Outline::Abstract },
            is_constant: false,
            value: None,
            is_extended: false,
        }
    }
}

/// Whether colourless `@code_warntype` has put the type in capitals, to call it unstable.
pub fn is_in_capitals(text: &str) -> bool {
    !text.contains(char::is_lowercase)
        && (text == "ANY" || text.matches(char::is_uppercase).nth(3).is_some())
}

pub fn is_exported(name: &str) -> bool {
    is_listed(EXPORTED, name)
}

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    world: &'a World,
    types: &'a Types,
    depth: usize,
    ignores_case: bool,
}

impl<'a> Terms<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, types: &world.types, depth: 0, ignores_case: false }
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    /// `is_warned` says that Julia printed it in red or in capitals.
    pub fn annotation(self, text: &str, is_warned: bool) -> Annotation {
        let found = Self { ignores_case: is_warned && is_in_capitals(text), ..self }.element(text);
        match is_warned && found.is_concrete {
            true => Annotation { is_concrete: false, outline: Outline::Abstract, ..found },
            false => found,
        }
    }

    fn element(self, text: &str) -> Annotation {
        let call = enclosed(text, '(').filter(|_| self.depth < DEEPEST_TERM);
        let Some((head, inside)) = call else { return self.ty(text) };
        let first = parts(inside, ",").next().unwrap_or_default();
        let found =
            match ["Core.", "Base.", "Compiler."].into_iter().fold(head, str::trim_start_matches) {
                "Const" => {
                    let value = self.inner().constant(first);
                    let ty =
                        value.map_or(self.type_of(first), |val| self.types.dispatch_type_of(val));
                    Annotation {
                        is_exact: ty != Ty::ANY,
                        is_constant: true,
                        value,
                        ..Annotation::within(ty, true)
                    }
                }
                "PartialStruct" | "MaybeUndef" | "LimitedAccuracy" => self.inner().element(first),
                "Conditional" | "InterConditional" => Annotation::exact(self.types, Ty::BOOL),
                "PartialTypeVar" => Annotation::exact(self.types, Ty::TYPE_VAR),
                _ => return self.ty(text),
            };
        Annotation { is_extended: true, ..found }
    }

    /// The name in `Core`, or the alias for one, that a printed name stands for.
    fn known_name(self, name: &'a str) -> Option<&'a str> {
        let (module, bare) = name.rsplit_once('.').unwrap_or(("", name));
        let is = |a: &str, b: &str| a == b || (self.ignores_case && a.eq_ignore_ascii_case(b));
        if !bare.starts_with(|first: char| first.is_ascii_uppercase()) {
            return None;
        }
        let is_defined = || {
            let name = self.types.name_in(Module::CORE, bare);
            self.world.facts.definition(self.types, name).is_some()
        };
        match EXPORTED.split(' ').find(|known| is(known, bare)) {
            Some(known) if matches!(module, "" | "Main" | "Core") || module.starts_with("Base") => {
                Some(known)
            }
            _ if is(name, "Core.Box") => Some("Box"),
            _ => (module == "Core" && is_defined()).then_some(bare),
        }
    }

    fn ty(self, text: &'a str) -> Annotation {
        let types = self.types;
        let keyword = if self.ignores_case { " WHERE " } else { " where " };
        let (body, is_open) = split_once(text, keyword).map_or((text, false), |it| (it.0, true));
        let applied = enclosed(body, '{');
        let (head, inside) = applied.unwrap_or((body, ""));
        let params: Vec<_> = parts(inside, ",").collect();
        let is_open =
            is_open || params.iter().any(|it| it.starts_with("<:") || it.starts_with(">:"));
        let Some(name) = self.known_name(head) else {
            let name = head.rsplit('.').next().unwrap_or(head);
            let is_abstract = name.starts_with("Abstract")
                || name.starts_with("ABSTRACT")
                || is_listed(ABSTRACT, name)
                || (applied.is_none() && is_listed(PARAMETRIC, name));
            return Annotation::within(Ty::ANY, !is_open && !is_abstract);
        };
        let (wrapper, before, after) = self.expansion(name);
        if applied.is_none() && !is_open && before.is_empty() && after.is_empty() {
            return Annotation {
                is_exact: name != "NTuple" && name != "Vararg",
                ..Annotation::exact(types, wrapper)
            };
        }
        let bound = if name == "Union" { Ty::ANY } else { wrapper };
        if is_open || applied.is_none() {
            return Annotation::within(bound, false);
        }
        if self.depth >= DEEPEST_TERM || params.len() > WIDEST_TERM || text.len() > LONGEST_TERM {
            return Annotation::within(bound, name != "Union");
        }
        let inner = self.inner();
        match (name, &params[..]) {
            ("Union" | "Tuple", _) if params.iter().any(|it| is_placeholder(it)) => {
                Annotation::within(bound, name == "Tuple")
            }
            ("Union", &[only]) => inner.ty(only),
            ("Union", _) => {
                let all: Vec<_> = params.iter().map(|member| inner.ty(member)).collect();
                let bound = types.union(all.iter().map(|member| member.bound));
                if all.iter().all(|member| member.is_exact) {
                    return Annotation::exact(types, bound);
                }
                let outline = Outline::Union(all.into_iter().map(|it| it.outline).collect());
                Annotation { outline, ..Annotation::within(bound, false) }
            }
            ("Tuple", _) => inner.tuple(&params),
            ("NTuple", &[count, element]) => match count.parse() {
                Ok(count @ 0..=WIDEST_TERM) if !element.contains('{') => {
                    inner.tuple(&vec![element; count])
                }
                length => {
                    Annotation::within(Ty::TUPLE, length.is_ok() && inner.ty(element).is_concrete)
                }
            },
            ("NTuple" | "Vararg", _) => Annotation::within(bound, false),
            _ => {
                let given: Option<Vec<_>> = params.iter().map(|it| inner.parameter(it)).collect();
                let applied = given.and_then(|given| {
                    types.apply(wrapper, &[&before[..], &given, &after].concat())
                });
                let is_full =
                    types.where_vars(wrapper).len() == before.len() + params.len() + after.len();
                let is_abstract =
                    name.starts_with("Abstract") || matches!(name, "Ref" | "DenseArray");
                match applied {
                    Some(ty) if is_full => Annotation::exact(types, ty),
                    _ => Annotation::within(wrapper, is_full && !is_abstract),
                }
            }
        }
    }

    /// The type that a name stands for, and the parameters that it puts around the printed ones.
    fn expansion(self, name: &str) -> (Ty, Vec<Ty>, Vec<Ty>) {
        let types = self.types;
        let core = |name| types.wrapper(types.name_in(Module::CORE, name));
        let array = |name, rank| (core(name), Vec::new(), vec![types.param_of_int(rank)]);
        let memory = |name| {
            let kind = types.intern_value(Value::Symbol(types.sym("not_atomic")));
            let module = types.value_param(types.intern_value(Value::Module(Module::CORE)));
            let cpu =
                types.bits(types.data(types.name_in(Module::CORE, "AddrSpace"), &[module]), 0);
            (core(name), vec![types.value_param(kind)], vec![types.value_param(cpu)])
        };
        let plain = match name {
            "Vector" => return array("Array", 1),
            "Matrix" => return array("Array", 2),
            "AbstractVector" => return array("AbstractArray", 1),
            "AbstractMatrix" => return array("AbstractArray", 2),
            "Memory" => return memory("GenericMemory"),
            "MemoryRef" => return memory("GenericMemoryRef"),
            "Int" => Ty::INT,
            "UInt" => Ty::UINT64,
            "NTuple" => Ty::TUPLE,
            "Vararg" => Ty::ANY,
            "Missing" => types.data(types.name_in(Module::BASE, "Missing"), &[]),
            _ => core(name),
        };
        (plain, Vec::new(), Vec::new())
    }

    fn tuple(self, params: &[&'a str]) -> Annotation {
        let is_vararg = |it: &&str| it.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("Vararg"));
        let fixed = params.iter().position(is_vararg).unwrap_or(params.len());
        let items: Vec<_> = params[..fixed].iter().map(|item| self.ty(item)).collect();
        let rest = (fixed < params.len()).then_some(Ty::VARARG);
        let bounds: Vec<_> = items.iter().map(|item| item.bound).chain(rest).collect();
        let bound = self.types.tuple(&bounds);
        let is_concrete = items.iter().all(|item| item.is_concrete);
        if rest.is_some() {
            Annotation::within(bound, false)
        } else if items.iter().all(|item| item.is_exact) {
            Annotation::exact(self.types, bound)
        } else if is_concrete {
            Annotation::within(bound, true)
        } else {
            let outline = Outline::Tuple(items.into_iter().map(|it| it.outline).collect());
            Annotation { outline, ..Annotation::within(bound, false) }
        }
    }

    fn parameter(self, text: &'a str) -> Option<Ty> {
        let val = self.constant(text).filter(|_| !(self.ignores_case && text.contains(':')))?;
        let is_string = matches!(self.types.value(val), Value::String(_));
        (!is_string).then(|| self.types.value_param(val))
    }

    /// The value that a text stands for, if it can stand for only one.
    pub fn constant(self, text: &'a str) -> Option<Val> {
        let types = self.types;
        if text.len() > LONGEST_TERM {
            return None;
        }
        let Ok((_, literal)) = literal(text) else {
            let ty = text.starts_with(|c: char| c.is_ascii_uppercase()).then(|| self.ty(text))?;
            return ty.is_exact.then(|| types.param_value(ty.bound));
        };
        Some(match literal {
            Literal::Bool(value) => Val::of_bool(value),
            Literal::Nothing => Val::NOTHING,
            Literal::Integer(digits) => types.int(digits.parse().ok()?),
            Literal::Unsigned(digits) => {
                let sizes = [Ty::UINT8, Ty::UINT16, Ty::UINT32, Ty::UINT64, Ty::UINT128];
                let ty = sizes.into_iter().zip(1..).find(|size| digits.len() == 1 << size.1)?.0;
                types.bits(ty, u128::from_str_radix(digits, 16).ok()?)
            }
            Literal::Float(text) if text.contains('f') => {
                let value: f32 = text.replace('f', "e").parse().ok()?;
                types.bits(Ty::FLOAT32, value.to_bits().into())
            }
            Literal::Float(text) => {
                types.bits(Ty::FLOAT64, text.parse::<f64>().ok()?.to_bits().into())
            }
            Literal::String(text) => types.intern_value(Value::String(text.as_bytes().into())),
            Literal::Symbol(name) => types.intern_value(Value::Symbol(types.sym(name))),
            Literal::Tuple(items) if self.depth < DEEPEST_TERM && items.len() <= WIDEST_TERM => {
                let fields = items.iter().map(|item| self.inner().constant(item));
                let fields: Vec<_> = fields.collect::<Option<_>>()?;
                let params: Vec<_> = fields.iter().map(|&val| types.type_of(val)).collect();
                types
                    .intern_value(Value::Struct { ty: types.tuple(&params), fields: fields.into() })
            }
            Literal::Tuple(_) => return None,
        })
    }

    /// A type that contains a constant whose value the text does not tell.
    pub fn type_of(self, text: &str) -> Ty {
        match text {
            "NaN" | "Inf" | "-Inf" => Ty::FLOAT64,
            "NaN16" | "Inf16" | "-Inf16" => Ty::FLOAT16,
            _ if text.starts_with("Float16(") => Ty::FLOAT16,
            "NaN32" | "Inf32" | "-Inf32" => Ty::FLOAT32,
            _ if text.starts_with('\'') => Ty::CHAR,
            _ => Ty::ANY,
        }
    }

    pub fn primitive(self, primitive: Primitive) -> Val {
        let types = self.types;
        types.intern_value(match primitive {
            Primitive::Intrinsic(_) => Value::Intrinsic(types.sym(primitive.name())),
            Primitive::Builtin(_) => {
                let name = types.name_in(Module(types.sym(BUILTINS)), primitive.name());
                Value::Struct { ty: types.data(name, &[]), fields: Default::default() }
            }
        })
    }
}
