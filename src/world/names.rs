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
    let whole = types.show(signature);
    let wheres = whole.strip_prefix(&types.show(tuple)).unwrap_or_default();
    format!("{}({}){wheres}", callable(types, *function), arguments.join(", "))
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
