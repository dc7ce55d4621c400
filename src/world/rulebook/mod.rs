//! What differs between the compilers of Julia's releases: one table for each series.
//!
//! Each entry is a choice of precision or of price, read from that series' compiler. So any table
//! gives true answers about any Julia's code, and only its own table gives that Julia's answers.
//! The forms of lowered code differ too, but the server rewrites those into one.

mod prices;

use std::fmt;

pub use prices::Prices;

use crate::types::{Ty, TypeRules, UnionLimit};

/// It displays as its series: `1.12`.
#[derive(Debug)]
pub struct Rulebook {
    /// The major and minor version.
    pub series: [u32; 2],
    pub limits: Limits,
    pub types: TypeRules,
    pub prices: Prices,
    pub error_paths: ErrorPaths,
    pub errors: Errors,
    /// Whether inference knows what each statement may throw. If not, every handler is reached,
    /// catches anything, and leaves its method able to throw.
    pub infers_exceptions: bool,
    /// Whether undefined behaviour is an effect of its own. If not, it costs consistency.
    pub has_ub_effect: bool,
    /// Whether optimized code may prove better effects than inference found.
    pub refines_effects: bool,
    /// Whether the token that `gc_preserve_begin` returns costs consistency.
    pub preserve_tokens_vary: bool,
    /// Whether a variable is narrowed by getting through a `typeassert`, a dispatch or a branch on
    /// the test that it holds.
    pub narrows_on_success: bool,
    /// Whether `isdefined`, and a `new` that leaves fields out, say which are defined.
    pub tracks_definedness: bool,
    /// Whether a `Bool` argument starts as a test of itself. If not, `!` is known by name.
    pub tests_bool_arguments: bool,
    /// Whether a global that has a value is taken to keep one, so that reading it cannot throw.
    pub keeps_globals_assigned: bool,
    /// Whether `Base.depwarn` is inferred like any other function.
    pub infers_depwarn: bool,
    /// Whether a call that repeats one in progress is inferred though its result is unused.
    pub infers_unused_recursion: bool,
    /// Whether an indirect recursion is measured against its earlier call, and not against its
    /// method's declared signature.
    pub compares_recursion_with_ancestor: bool,
    /// Whether a union split ends by throwing `MethodError` itself, and not in a dynamic call.
    pub inlines_method_errors: bool,
    /// Whether a union split tests its last case too, though no other is left.
    pub tests_last_case: bool,
    /// Whether an `ifelse` whose condition is known gives way to its operand.
    pub folds_ifelse: bool,
    /// Whether the tuples of a splat that stays are repacked as `svec`s, at a price.
    pub repacks_splats: bool,
    /// Whether `tuple` and `svec` are known not to throw on an unknown number of arguments.
    pub trusts_splatted_builtins: bool,
    /// Whether reading a field that may never have been written costs consistency. Later, only
    /// making such an object does.
    pub unwritten_fields_vary: bool,
    /// Whether a mutable constant is worth propagating for the sake of its `const` fields.
    pub propagates_const_fields: bool,
    /// Whether reading an `svec` has a rule of its own.
    pub infers_svec_reads: bool,
    /// Whether constants that reach a foldable callee sharpen only its widened, optimized code.
    pub reinterprets_widened_code: bool,
    /// Whether one constant operand can decide `&` and `|`.
    pub decides_logic: bool,
    /// Whether `T{...}` is worked out for each member of a union among its parameters.
    pub splits_type_parameters: bool,
    /// Whether `add_ptr` and `sub_ptr` take a `Ptr`, and not its address.
    pub offsets_pointers: bool,
    /// Whether `memoryrefnew` takes a `Memory`, and not only a reference, before an index.
    pub indexes_memory: bool,
    /// The functions of Julia's runtime whose effects its compiler knows by name.
    pub runtime: &'static [(&'static str, RuntimeCall)],
}

#[derive(Debug)]
pub struct Limits {
    /// `max_methods`, for a module that sets none.
    pub methods: usize,
    /// `max_union_splitting`.
    pub union_split: usize,
    /// `max_apply_union_enum`.
    pub splat_split: usize,
    /// `max_tuple_splat`.
    pub splat_items: usize,
}

/// How the runtime answers a mistake.
#[derive(Debug)]
pub struct Errors {
    /// The exception for a field that a type lacks.
    pub no_field: &'static str,
    /// The exception for a value that does not fit a global's declared type.
    pub global_type: &'static str,
    /// Whether a constant takes a new value of its own type, with only a warning.
    pub replaces_constants: bool,
}

/// What becomes of the calls that can only lead to a `throw`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorPaths {
    Inferred,
    /// Inferred only while the method is free of effects and sure to end.
    InferredWhilePure,
    /// Inferred only while the method may yet prove foldable.
    InferredWhileFoldable,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RuntimeCall {
    /// Makes an array of the type and the sizes that it is given.
    Allocates,
    Copies,
    Resizes,
}

pub const JULIA_1_10: Rulebook = Rulebook {
    series: [1, 10],
    types: TypeRules { unions: UnionLimit::Strict, has_strict_growth: true, mutation_free: &[] },
    prices: prices::JULIA_1_10,
    error_paths: ErrorPaths::InferredWhilePure,
    infers_exceptions: false,
    has_ub_effect: false,
    refines_effects: false,
    preserve_tokens_vary: false,
    keeps_globals_assigned: true,
    infers_depwarn: false,
    compares_recursion_with_ancestor: false,
    tests_last_case: true,
    folds_ifelse: false,
    reinterprets_widened_code: true,
    decides_logic: false,
    runtime: &[
        ("jl_alloc_array_1d", RuntimeCall::Allocates),
        ("jl_alloc_array_2d", RuntimeCall::Allocates),
        ("jl_alloc_array_3d", RuntimeCall::Allocates),
        ("jl_new_array", RuntimeCall::Allocates),
        ("jl_array_grow_beg", RuntimeCall::Resizes),
        ("jl_array_grow_at", RuntimeCall::Resizes),
        ("jl_array_grow_end", RuntimeCall::Resizes),
        ("jl_array_del_beg", RuntimeCall::Resizes),
        ("jl_array_del_at", RuntimeCall::Resizes),
        ("jl_array_del_end", RuntimeCall::Resizes),
    ],
    ..JULIA_1_11
};

pub const JULIA_1_11: Rulebook = Rulebook {
    series: [1, 11],
    types: TypeRules { mutation_free: &[Ty::TYPEOF_VARARG], ..TypeRules::SINCE_1_12 },
    prices: prices::JULIA_1_11,
    error_paths: ErrorPaths::InferredWhileFoldable,
    errors: Errors {
        no_field: "ErrorException",
        global_type: "ErrorException",
        replaces_constants: true,
    },
    narrows_on_success: false,
    tracks_definedness: false,
    tests_bool_arguments: false,
    infers_unused_recursion: false,
    inlines_method_errors: false,
    repacks_splats: false,
    trusts_splatted_builtins: false,
    unwritten_fields_vary: true,
    infers_svec_reads: false,
    splits_type_parameters: false,
    offsets_pointers: false,
    runtime: &[
        ("jl_alloc_genericmemory", RuntimeCall::Allocates),
        ("jl_genericmemory_copy_slice", RuntimeCall::Copies),
    ],
    ..JULIA_1_12
};

pub const JULIA_1_12: Rulebook = Rulebook {
    series: [1, 12],
    limits: Limits { methods: 3, union_split: 4, splat_split: 8, splat_items: 32 },
    types: TypeRules::SINCE_1_12,
    prices: prices::JULIA_1_12,
    error_paths: ErrorPaths::Inferred,
    errors: Errors { no_field: "FieldError", global_type: "TypeError", replaces_constants: false },
    infers_exceptions: true,
    has_ub_effect: true,
    refines_effects: true,
    preserve_tokens_vary: true,
    narrows_on_success: true,
    tracks_definedness: true,
    tests_bool_arguments: true,
    keeps_globals_assigned: false,
    infers_depwarn: true,
    compares_recursion_with_ancestor: true,
    infers_unused_recursion: true,
    inlines_method_errors: true,
    tests_last_case: false,
    folds_ifelse: true,
    repacks_splats: true,
    trusts_splatted_builtins: true,
    unwritten_fields_vary: false,
    propagates_const_fields: false,
    infers_svec_reads: true,
    reinterprets_widened_code: false,
    decides_logic: true,
    splits_type_parameters: true,
    offsets_pointers: true,
    indexes_memory: false,
    runtime: &[],
};

pub const JULIA_1_13: Rulebook = Rulebook {
    series: [1, 13],
    prices: prices::JULIA_1_13,
    propagates_const_fields: true,
    indexes_memory: true,
    ..JULIA_1_12
};

impl fmt::Display for Rulebook {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.series[0], self.series[1])
    }
}
