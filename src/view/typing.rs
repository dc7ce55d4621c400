//! A type as the toggles have it: warned of or not, and folded or whole.

use unicode_width::UnicodeWidthStr;

use super::{Role, Row, Toggle, Toggles, stability_role};
use crate::listing::{Stability, Typing};

/// A type of more cells than this is folded, and one that is then still too long is cut.
const LONG_TYPE: usize = 48;
const LONGEST_TYPE: usize = 100;

pub fn typing(typing: &Typing, toggles: Toggles) -> Row {
    typed(&typing.shown, typing.stability, toggles)
}

pub(super) fn typed(text: &str, stability: Stability, toggles: Toggles) -> Row {
    let role = match stability {
        Stability::Unstable | Stability::SmallUnion if !toggles.has(Toggle::Warnings) => {
            Role::Concrete
        }
        stability => stability_role(stability),
    };
    type_text(role, text, toggles)
}

pub(super) fn type_text(role: Role, text: &str, toggles: Toggles) -> Row {
    match toggles.has(Toggle::LongTypes) {
        true => Row::of(role, text),
        false => Row::of(role, folded(text, LONG_TYPE)).clipped(LONGEST_TYPE),
    }
}

/// The text with its deepest parameters as `{…}`, as few as it takes to fit into `width` cells.
/// The outermost ones always stay, so the result may be wider.
pub fn folded(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut best = to_depth(text, 1);
    for depth in 2.. {
        let deeper = to_depth(text, depth);
        if deeper.width() > width || deeper == best {
            break;
        }
        best = deeper;
    }
    best
}

fn to_depth(text: &str, deepest: usize) -> String {
    let mut out = String::new();
    let mut depth = 0_usize;
    for letter in text.chars() {
        depth = depth.saturating_sub(usize::from(letter == '}'));
        if depth <= deepest {
            out.push(letter);
        }
        if letter == '{' {
            out.extend((depth == deepest).then_some('…'));
            depth += 1;
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::folded;

    #[test]
    fn the_deepest_parameters_go_first() {
        let text = "Zip{Tuple{Vector{Int64}, Dict{Symbol, Set{UInt8}}}}";
        assert_eq!(folded(text, 60), text);
        assert_eq!(folded(text, 48), "Zip{Tuple{Vector{Int64}, Dict{Symbol, Set{…}}}}");
        assert_eq!(folded(text, 40), "Zip{Tuple{Vector{…}, Dict{…}}}");
        assert_eq!(folded(text, 5), "Zip{Tuple{…}}");
    }
}
