//! Signatures and functions in Julia's syntax, as the compiler sees them.

use crate::ir::function_name;
use crate::types::{Ty, TypeName, Types};

/// `f(::Int64, ::T) where T` for a signature.
pub fn call(types: &Types, signature: Ty) -> String {
    call_with(types, signature, |ty| types.show(ty))
}

/// The same, with another spelling of the arguments' types.
pub fn call_with(types: &Types, signature: Ty, show: impl Fn(Ty) -> String) -> String {
    let tuple = types.unwrap(signature);
    let Some([function, arguments @ ..]) = types.params_of(tuple, TypeName::TUPLE) else {
        return types.show(signature);
    };
    let arguments: Vec<_> = arguments.iter().map(|&ty| format!("::{}", show(ty))).collect();
    format!("{}({}){}", callable(types, *function), arguments.join(", "), wheres(types, signature))
}

/// A variable with bounds shows them wherever it stands, as in `f(::T<:Real)`, and then the
/// signature has no `where`.
pub(super) fn wheres(types: &Types, signature: Ty) -> String {
    let vars = types.where_vars(signature);
    let names: Vec<_> = vars.iter().map(|&var| types.show(var)).collect();
    match &names[..] {
        _ if vars.iter().any(|&var| types.bounds(var) != (Ty::BOTTOM, Ty::ANY)) => String::new(),
        [] => String::new(),
        [only] => format!(" where {only}"),
        all => format!(" where {{{}}}", all.join(", ")),
    }
}

/// What stands before the arguments when a value of this type is called.
pub fn callable(types: &Types, ty: Ty) -> String {
    match types.type_parameter(ty) {
        Some(constructed) => types.show(constructed),
        None => function_name(types, ty).unwrap_or_else(|| format!("(::{})", types.show(ty))),
    }
}

/// A function that is defined inside another, or has no name.
#[derive(Clone, Copy)]
pub(super) enum Closure<'a> {
    Named(&'a str),
    Anonymous,
}

impl<'a> Closure<'a> {
    /// Lowering calls their types `#inner#3`, `#inner#f##0`, `#3#4` or `#f##0#f##1`.
    pub fn of(types: &'a Types, ty: Ty) -> Option<Self> {
        let name = types.text(types.name_parts(types.as_data(types.unwrap(ty))?.0).name);
        let (first, rest) = name.strip_prefix('#')?.split_once('#')?;
        match first.chars().next()? {
            letter if letter.is_ascii_digit() || rest.starts_with('#') => Some(Self::Anonymous),
            _ => Some(Self::Named(first)),
        }
    }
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
    use crate::world::frames::Written;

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
        let short = |it| Written::new(&world, it, None).without_arguments(&world);
        let names = signatures.map(|it| [call(types, it), short(it)]);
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
