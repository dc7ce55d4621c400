//! The names of functions and parameters, free of control characters.

use crate::types::{Sym, Ty, Type, Types};

/// The names of the `where`s of a method's own signature.
pub fn static_param_names(types: &Types, signature: Ty) -> Vec<Sym> {
    let name = |var| match *types.get(var) {
        Type::Var { name, .. } => Some(name),
        _ => None,
    };
    types.where_vars(signature).into_iter().filter_map(name).collect()
}

/// The bare name of the function or constructor that has this type.
pub fn function_name(types: &Types, ty: Ty) -> Option<String> {
    let name = match types.type_parameter(ty) {
        Some(constructed) => types.name_parts(types.as_data(types.unwrap(constructed))?.0).name,
        None if types.is_concrete(ty) => types.definition(types.as_data(ty)?.0).function?.name,
        None => return None,
    };
    Some(escaped(types.text(name)))
}

/// The text with each control character spelled out, so that a terminal cannot act on it.
pub fn escaped(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        // The others reorder the text around them, or break its line.
        if letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            out.extend(letter.escape_default());
        } else {
            out.push(letter);
        }
    }
    out
}
