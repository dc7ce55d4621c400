//! What the advice of several kinds has in common. Code in advice must work as it is written, so a
//! type that is not known is `T`, and never an example.

use super::contexts::{Context, type_name};
use super::point::Point;
use super::source::SourceLoc;
use crate::ir::Op;
use crate::types::{Module, Ty, Types};
use crate::world::{Global, World};

/// The longest expression that advice repeats.
const LONGEST_QUOTE: usize = 40;

/// For a value whose type is lost in code that the user cannot change.
pub fn assertion(lost: Point) -> String {
    let (own, types) = (lost.nearest_own(), lost.types());
    let field = own.operands().get(2).and_then(|it| types.as_symbol(it.constant()?));
    let value = match (&own.statement().op, &*own.function_name(), field) {
        (Op::Call(_), "getproperty" | "getfield", Some(field)) => {
            format!("`.{}`", types.text(field))
        }
        (Op::Call(_), "getindex" | "iterate" | "indexed_iterate", _) => "the element".to_owned(),
        (Op::Call(_), function, _) => format!("what {function} gives"),
        _ => "the value".to_owned(),
    };
    assertion_of(&value)
}

pub fn assertion_of(value: &str) -> String {
    format!(
        "Assert the type of {value} at this line: put `::T` after it, where T is the concrete type \
         that `typeof` gives for it. Put the two in parentheses if an index or a dot follows."
    )
}

/// Whether the statement is in the user's source. A library's method that they ask about is not.
pub fn is_editable(point: Point) -> bool {
    point.context.owns_module(point.context.frame().method.module)
}

/// Whether the values are types, as those of `DataType` and `Type` are, and may be any.
pub fn is_any_type(types: &Types, ty: Ty) -> bool {
    types.is_kind(ty) || ty == Ty::TYPE
}

/// `nothing` and `missing` are mostly ruled out by something that inference cannot see.
pub fn is_absent(types: &Types, ty: Ty) -> bool {
    ty == Ty::NOTHING || type_name(types, ty) == Some(types.name_in(Module::BASE, "Missing"))
}

pub fn is_number(types: &Types, ty: Ty) -> bool {
    types.subtype(ty, types.wrapper(types.name_in(Module::CORE, "Number")))
}

/// Whether advice can use the text as the name of a variable or a field.
pub fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// Whether a module is part of Base or Core.
pub fn is_julias(types: &Types, module: Module) -> bool {
    matches!(types.text(module.0).split('.').next(), Some("Base" | "Core"))
}

/// A type with its module, if `Main` does not see its name. Baselines hold this text.
pub fn stored_name(world: &World, ty: Ty) -> String {
    let types = &world.types;
    let hidden = type_name(types, ty).map(|name| types.name_parts(name)).filter(|parts| {
        let is_alias = types.show_name(ty) != types.text(parts.name);
        !is_alias && world.global(Module::MAIN, parts.name) == Some(Global::Undefined)
    });
    let plain = types.plainly(|| types.show(ty));
    match hidden {
        Some(parts) => format!("{}.{plain}", types.text(parts.module.0)),
        None => plain,
    }
}

fn as_code(world: &World, from: Module, ty: Ty) -> Option<String> {
    world.types.show_as_code(ty, &|name| match world.global(from, name)? {
        Global::Constant(val) => Some(Some(val)),
        _ => Some(None),
    })
}

/// A type as the code of a context can write it. That of a closure has no name.
pub fn written_type(context: Context, ty: Ty) -> Option<String> {
    let name = as_code(&context.calls.tree.analysis.world, context.frame().method.module, ty)?;
    (ty != Ty::BOTTOM && !name.contains("typeof(")).then_some(name)
}

/// A type that advice must name, as near as can be to what code in a module would write.
pub fn declared_type(world: &World, from: Module, ty: Ty) -> String {
    as_code(world, from, ty).unwrap_or_else(|| world.types.plainly(|| world.types.show(ty)))
}

/// What follows `name =`, if a line starts so. It is `…` unless it is short and surely whole.
pub fn assigned_text<'p>(place: &'p SourceLoc, name: &str) -> Option<&'p str> {
    let rest = place.source.as_ref()?.trim().strip_prefix(name)?.trim_start();
    let value = rest.strip_prefix('=').filter(|it| !it.starts_with('='))?.trim();
    let count = |marks: &[char]| value.matches(marks).count();
    let is_whole = count(&['(', '[', '{']) == count(&[')', ']', '}'])
        && count(&['"']).is_multiple_of(2)
        && value.ends_with(|last: char| last.is_alphanumeric() || ")]}\"'".contains(last))
        && !value.contains(['#', ';', '=', '`'])
        && !value.split_whitespace().any(|it| ["if", "begin", "let", "try", "do"].contains(&it));
    Some(if is_whole && value.chars().count() <= LONGEST_QUOTE { value } else { "…" })
}
