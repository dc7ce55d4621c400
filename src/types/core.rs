//! The parts of `Core` that the engine names, interned first so that their handles are constants.

use super::{Module, Sym, Ty, Type, TypeName, Types, Val, Value};

macro_rules! core_types {
    (plain { $($plain:ident = $plain_name:literal,)* }
     parametric { $($generic:ident = $generic_name:literal,)* }) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($plain,)* $($generic,)* }
        const PLAIN: &[&str] = &[$($plain_name,)*];
        const PARAMETRIC: &[&str] = &[$($generic_name,)*];
        impl Ty { $(pub const $plain: Ty = Ty(Position::$plain as u32);)* }
        impl TypeName { $(pub const $generic: TypeName = TypeName(Position::$generic as u32);)* }
    };
}

core_types! {
    plain {
        ANY = "Any",
        BOOL = "Bool",
        INT = "Int64",
        INT32 = "Int32",
        INT16 = "Int16",
        INT8 = "Int8",
        INT128 = "Int128",
        UINT64 = "UInt64",
        UINT32 = "UInt32",
        UINT16 = "UInt16",
        UINT8 = "UInt8",
        UINT128 = "UInt128",
        FLOAT64 = "Float64",
        FLOAT32 = "Float32",
        FLOAT16 = "Float16",
        CHAR = "Char",
        NOTHING = "Nothing",
        SYMBOL = "Symbol",
        STRING = "String",
        MODULE = "Module",
        DATA_TYPE = "DataType",
        UNION_ALL = "UnionAll",
        UNION = "Union",
        TYPEOF_BOTTOM = "TypeofBottom",
        TYPEOF_VARARG = "TypeofVararg",
        TYPE_VAR = "TypeVar",
        TYPE_NAME = "TypeName",
        SIMPLE_VECTOR = "SimpleVector",
        FUNCTION = "Function",
        BUILTIN = "Builtin",
        INTRINSIC_FUNCTION = "IntrinsicFunction",
        EXPR = "Expr",
        BOX = "Box",
        METHOD = "Method",
        ERROR_EXCEPTION = "ErrorException",
        TYPE_ERROR = "TypeError",
        BOUNDS_ERROR = "BoundsError",
        ARGUMENT_ERROR = "ArgumentError",
        METHOD_ERROR = "MethodError",
        UNDEF_VAR_ERROR = "UndefVarError",
        DIVIDE_ERROR = "DivideError",
    }
    parametric {
        TUPLE = "Tuple",
        TYPE = "Type",
        NAMED_TUPLE = "NamedTuple",
        ARRAY = "Array",
        ABSTRACT_ARRAY = "AbstractArray",
        GENERIC_MEMORY = "GenericMemory",
        GENERIC_MEMORY_REF = "GenericMemoryRef",
        PTR = "Ptr",
        REF = "Ref",
        PAIR = "Pair",
        OPAQUE_CLOSURE = "OpaqueClosure",
    }
}

impl Ty {
    pub const BOTTOM: Ty = Ty(PLAIN.len() as u32);
    pub const EMPTY_TUPLE: Ty = Ty(Ty::BOTTOM.0 + 1);
    /// `Vararg{Any}`.
    pub const VARARG: Ty = Ty(Ty::BOTTOM.0 + 2);
    /// `Tuple{Vararg{Any}}`.
    pub const TUPLE: Ty = Ty(Ty::BOTTOM.0 + 3);
    /// `Type{T} where T`, which follows its variable and its body.
    pub const TYPE: Ty = Ty(Ty::BOTTOM.0 + 6);
}

impl Val {
    pub const FALSE: Val = Val(0);
    pub const TRUE: Val = Val(1);
    pub const NOTHING: Val = Val(2);

    pub fn of_bool(truth: bool) -> Val {
        if truth { Val::TRUE } else { Val::FALSE }
    }

    pub fn as_bool(self) -> Option<bool> {
        [(Val::FALSE, false), (Val::TRUE, true)]
            .into_iter()
            .find(|pair| pair.0 == self)
            .map(|pair| pair.1)
    }
}

impl Module {
    pub const CORE: Module = Module(Sym(0));
    pub const BASE: Module = Module(Sym(1));
    pub const MAIN: Module = Module(Sym(2));
}

/// Interns, in an empty store, everything that has a constant above.
pub(super) fn install(types: &Types) {
    for module in ["Core", "Base", "Main"] {
        types.sym(module);
    }
    for name in PLAIN {
        types.data(types.name_in(Module::CORE, name), &[]);
    }
    for name in PARAMETRIC {
        types.name_in(Module::CORE, name);
    }
    types.intern(Type::Bottom);
    types.data(TypeName::TUPLE, &[]);
    types.data(TypeName::TUPLE, &[types.vararg(Ty::ANY, None)]);
    let var = types.var(types.sym("T"), Ty::BOTTOM, Ty::ANY);
    let last = types.intern(Type::Where { var, body: types.type_type(var) });
    assert_eq!(last, Ty::TYPE);

    types.bits(Ty::BOOL, 0);
    types.bits(Ty::BOOL, 1);
    types.intern_value(Value::Struct { ty: Ty::NOTHING, fields: Default::default() });
}
