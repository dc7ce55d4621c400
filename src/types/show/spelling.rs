//! The spelling of names and characters.

use std::borrow::Cow;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "baremodule", "begin", "break", "catch", "const", "continue", "do", "else", "elseif", "end",
    "export", "false", "finally", "for", "function", "global", "if", "import", "let", "local",
    "macro", "module", "quote", "return", "struct", "true", "try", "using", "while",
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "+", "-", "*", "/", "\\", "^", "%", "÷", "&", "|", "⊻", "~", "!", "<", ">", "<=", ">=", "==",
    "!=", "===", "!==", "<<", ">>", ">>>", "//", "|>", "=>", "<:", ">:", ":", "∘", "∈", "∉", "⊆",
    "⊇", "√",
];

pub(super) fn is_identifier(name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '!';
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(is_part)
        && (name.starts_with(char::is_uppercase) || !KEYWORDS.contains(&name))
}

pub(super) fn is_operator(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_alphabetic()) && OPERATORS.contains(&name)
}

pub(super) fn identifier(name: &str) -> Cow<'_, str> {
    if is_identifier(name) {
        return name.into();
    }
    // Nothing but a quote is escaped in `var""`, though a control character has to be.
    let spelled = |c: char| if c.is_control() || c == '"' { escape(c, '"') } else { c.into() };
    format!("var\"{}\"", name.chars().map(spelled).collect::<String>()).into()
}

/// A character as it is written between two of `quote`.
fn escape(c: char, quote: char) -> String {
    match c {
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        '\r' => "\\r".into(),
        '\x1b' => "\\e".into(),
        _ if c == '\\' || c == quote || (c == '$' && quote == '"') => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\x{:02x}", c as u32),
        _ if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') => {
            format!("\\u{:04x}", c as u32)
        }
        _ => c.into(),
    }
}

pub(super) fn escape_bytes(bytes: &[u8], quote: char) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(move |chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}"));
        chunk.valid().chars().map(move |c| escape(c, quote)).chain(invalid)
    })
}
