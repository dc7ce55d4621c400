//! Calls, functions and methods as a Julia programmer writes them.

use super::{MethodId, World};
use crate::ir::function_name;
use crate::types::{Ty, TypeName, Types};

/// `f(::Int64, ::T) where T` for a signature.
pub fn call(types: &Types, signature: Ty) -> String {
    let tuple = types.unwrap(signature);
    let Some([function, arguments @ ..]) = types.params_of(tuple, TypeName::TUPLE) else {
        return types.show(signature);
    };
    let arguments: Vec<_> = arguments.iter().map(|&ty| format!("::{}", types.show(ty))).collect();
    format!("{}({}){}", callable(types, *function), arguments.join(", "), wheres(types, signature))
}

/// A variable with bounds shows them wherever it stands, as in `f(::T<:Real)`, and then the
/// signature has no `where`.
fn wheres(types: &Types, signature: Ty) -> String {
    let vars = types.where_vars(signature);
    let names: Vec<_> = vars.iter().map(|&var| types.show(var)).collect();
    match &names[..] {
        _ if vars.iter().any(|&var| types.bounds(var) != (Ty::BOTTOM, Ty::ANY)) => String::new(),
        [] => String::new(),
        [only] => format!(" where {only}"),
        all => format!(" where {{{}}}", all.join(", ")),
    }
}

/// `f` for `f(::Int64)`. A call without arguments is short already.
pub fn short_call(types: &Types, signature: Ty) -> String {
    match types.params_of(types.unwrap(signature), TypeName::TUPLE) {
        Some(&[function, _, ..]) => callable(types, function),
        _ => call(types, signature),
    }
}

/// What stands before the arguments when a value of this type is called.
pub fn callable(types: &Types, ty: Ty) -> String {
    match types.type_parameter(ty) {
        Some(constructed) => types.show(constructed),
        None => function_name(types, ty).unwrap_or_else(|| format!("(::{})", types.show(ty))),
    }
}

/// `f(::Real) at prog.jl:3`, with the declared signature unless another is given.
pub fn method(world: &World, id: MethodId, signature: Option<Ty>) -> String {
    let Some(method) = world.method(id) else {
        return "a method that the capture lacks".to_owned();
    };
    let call = call(&world.types, signature.unwrap_or(method.signature));
    format!("{call} at {}:{}", method.file, method.line)
}

/// Whether `method` is the name that Julia gives the body of a `function` with keywords.
pub fn is_keyword_body(method: &str, function: &str) -> bool {
    let function = function.trim_start_matches('#');
    let rest = method.trim_start_matches('#').strip_prefix(function);
    let number = rest.and_then(|rest| rest.strip_prefix('#'));
    method.starts_with('#') && number.is_some_and(|number| number.parse::<u64>().is_ok())
}

#[cfg(all(test, feature = "julia-tests"))]
mod tests {
    use super::*;
    use crate::testing::{live, svec};

    #[test]
    fn a_call_is_named_in_full_and_without_its_arguments() {
        let world = live(
            "function f end
            struct Scale end
            const SIGNATURES = Core.svec(
                Tuple{typeof(f)},
                Tuple{typeof(f), T, T} where T,
                Tuple{typeof(f), Vector{T}, S, S} where {T, S},
                Tuple{typeof(f), T, T} where T<:Real,
                Tuple{Scale, Int},
            )",
        );
        let (types, signatures) = (&world.types, svec(&world, "SIGNATURES"));
        let signatures = signatures.into_iter().map(|it| types.as_type(it).unwrap());
        let names = signatures.map(|it| [call(types, it), short_call(types, it)]);
        let expected = [
            ["f()", "f()"],
            ["f(::T, ::T) where T", "f"],
            ["f(::Vector{T}, ::S, ::S) where {T, S}", "f"],
            ["f(::T<:Real, ::T<:Real)", "f"],
            ["(::Scale)(::Int64)", "(::Scale)"],
        ];
        assert_eq!(names.collect::<Vec<_>>(), expected);
    }
}
