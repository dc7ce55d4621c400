//! One file for each kind of finding: its detection, its words and its advice.

pub mod abstract_argument;
pub mod abstract_element;
mod abstract_field;
pub mod allocation;
mod captured_variable;
mod caught_exception;
mod certain_error;
pub mod dynamic_call;
pub mod float_reduction;
mod maybe_undefined;
pub mod merged_branches;
pub mod missing_fact;
mod no_method;
mod opaque_result;
mod prelude;
mod recursion_limit;
pub mod repeated_call;
mod runtime_type;
mod small_union;
pub mod strided_access;
mod too_many_methods;
mod unboxing;
pub mod unchecked;
mod undefined_name;
mod unknown_length_splat;
mod unmatched_case;
mod unnarrowed_field;
pub mod unspecialized_argument;
pub mod untested_julia;
mod untyped_global;
mod value_in_type;

use super::kind::Kind;

/// Where two kinds would claim the same statement or root, the earlier has it.
pub const ALL: &[Kind] = &[
    undefined_name::KIND,
    maybe_undefined::KIND,
    captured_variable::KIND,
    unchecked::KIND,
    certain_error::KIND,
    no_method::KIND,
    dynamic_call::KIND,
    runtime_type::KIND,
    unmatched_case::KIND,
    certain_error::IN_ONE_CASE,
    small_union::KIND,
    unspecialized_argument::KIND,
    unknown_length_splat::KIND,
    abstract_argument::KIND,
    abstract_element::KIND,
    abstract_field::KIND,
    untyped_global::KIND,
    value_in_type::KIND,
    too_many_methods::KIND,
    recursion_limit::KIND,
    caught_exception::KIND,
    merged_branches::KIND,
    opaque_result::KIND,
    missing_fact::KIND,
];
