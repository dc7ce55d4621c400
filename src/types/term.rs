//! The handles, and the structures that they name.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

/// A type, or whatever else can stand as a type's parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ty(pub(super) u32);

/// A run-time value. Equal handles are `===`, and only types can be `===` with different handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Val(pub(super) u32);

impl Ty {
    /// For packing it with other things. Never print it or order by it.
    pub const fn number(self) -> u32 {
        self.0
    }

    pub const fn numbered(number: u32) -> Ty {
        Ty(number)
    }
}

impl Val {
    /// See `Ty::number`.
    pub const fn number(self) -> u32 {
        self.0
    }

    pub const fn numbered(number: u32) -> Val {
        Val(number)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Sym(pub(super) u32);

/// A module, named by its dotted path, such as `Base.Math`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Module(pub Sym);

/// A type without its parameters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TypeName(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NameParts {
    pub module: Module,
    pub name: Sym,
    /// Above zero for a second type of the same name, as when a struct is defined again.
    pub serial: u32,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Type {
    /// `Union{}`.
    Bottom,
    /// Julia's `DataType`, tuples and `Type{T}` included.
    Data { name: TypeName, params: SmallVec<[Ty; 4]> },
    /// Two or more members, none a union, in Julia's order.
    Union(SmallVec<[Ty; 4]>),
    /// `body where var`. An inner binding of the same variable hides the outer one.
    Where { var: Ty, body: Ty },
    /// `serial` tells apart variables that agree in everything else.
    Var { name: Sym, lower: Ty, upper: Ty, serial: u32 },
    /// The last parameter of a tuple. A bare `Vararg` has the element `Any`.
    Vararg { element: Ty, length: Option<Ty> },
    /// A parameter that is no type, such as the `1` of `Array{T,1}`.
    Value(Val),
}

/// A `DataType` hashes as the pair of its name and parameters, by which it can be looked up.
impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Type::Bottom => {}
            Type::Data { name, params } => (name, &params[..]).hash(state),
            Type::Union(members) => members.hash(state),
            Type::Where { var, body } => (var, body).hash(state),
            Type::Var { name, lower, upper, serial } => (name, lower, upper, serial).hash(state),
            Type::Vararg { element, length } => (element, length).hash(state),
            Type::Value(val) => val.hash(state),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Value {
    /// A type, a `TypeVar` or a `Vararg`; never a `Type::Value`.
    Type(Ty),
    /// An instance of a primitive type, extended with zeros.
    Bits {
        ty: Ty,
        bits: u128,
    },
    /// An immutable struct, tuple or singleton. Trailing fields that are undefined are left out.
    Struct {
        ty: Ty,
        fields: SmallVec<[Val; 4]>,
    },
    Symbol(Sym),
    String(Box<[u8]>),
    Svec(Box<[Val]>),
    Module(Module),
    TypeName(TypeName),
    Intrinsic(Sym),
    /// An object known only by its identity: a mutable one, or one too large to spell out.
    Opaque {
        ty: Ty,
        id: u32,
    },
}
