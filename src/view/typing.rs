//! A type as the toggles have it: warned of or not, and shortened or whole.

use unicode_width::UnicodeWidthStr;

use super::shortening::{Neighbours, shortened};
use super::{Role, Row, Toggle, Toggles, stability_role};
use crate::listing::{Stability, Typing};

/// A type of more cells than this is shortened, and one that is then still too long is cut.
const LONG_TYPE: usize = 48;
const LONGEST_TYPE: usize = 100;
/// How many items of a list that start alike one is compared with.
const MOST_COMPARED: usize = 16;

pub fn typing(typing: &Typing, toggles: Toggles) -> Row {
    typed(&typing.shown, typing.stability, toggles)
}

pub(super) fn typed(text: &str, stability: Stability, toggles: Toggles) -> Row {
    type_text(type_role(stability, toggles), text, toggles)
}

pub(super) fn type_role(stability: Stability, toggles: Toggles) -> Role {
    match stability {
        Stability::Unstable | Stability::SmallUnion if !toggles.has(Toggle::Warnings) => {
            Role::Concrete
        }
        stability => stability_role(stability),
    }
}

pub(super) fn type_text(role: Role, text: &str, toggles: Toggles) -> Row {
    match toggles.has(Toggle::LongTypes) {
        true => Row::of(role, text),
        false => alone(role, text),
    }
}

/// The same for one of several types, which are asked for only if it is shortened.
pub(super) fn type_among<'a>(
    role: Role,
    text: &str,
    toggles: Toggles,
    neighbours: impl FnOnce() -> &'a Neighbours,
) -> Row {
    let row = type_text(role, text, toggles);
    if toggles.has(Toggle::LongTypes) || text.width() <= LONG_TYPE {
        return row;
    }
    match &neighbours().rivals(text, &row.to_string())[..] {
        [] => row,
        rivals => Row::of(role, shortened(text, LONG_TYPE, rivals)).clipped(2 * LONGEST_TYPE),
    }
}

pub(super) fn neighbours<'a>(texts: impl Iterator<Item = &'a str>) -> Neighbours {
    Neighbours::new(texts, |text| alone(Role::Plain, text).to_string())
}

fn alone(role: Role, text: &str) -> Row {
    Row::of(role, folded(text, LONG_TYPE)).clipped(LONGEST_TYPE)
}

/// A type or a call in `width` cells, or as near to that as it can be.
pub fn folded(text: &str, width: usize) -> String {
    shortened(text, width, &[])
}

/// The same for one item of a list, so that it does not come to look like another.
pub(super) fn folded_among<'a>(
    text: &str,
    width: usize,
    all: impl Iterator<Item = &'a str>,
) -> String {
    let alone = folded(text, width);
    let Some((head, _)) = text.split_once('{').filter(|_| alone != text) else { return alone };
    let near = all.filter(|&it| it != text && it.starts_with(head)).take(MOST_COMPARED);
    let rivals: Vec<_> = near.filter(|it| folded(it, width) == alone).collect();
    if rivals.is_empty() { alone } else { shortened(text, width, &rivals) }
}

#[cfg(test)]
mod tests {
    use super::folded_among;

    #[test]
    fn the_items_of_a_list_stay_different() {
        let calls = ["f(::Ref{Set{Int64}})", "f(::Ref{Set{Float64}})", "g(::Ref{Set{Symbol}})"];
        let shown = calls.map(|call| folded_among(call, 10, calls.into_iter()));
        assert_eq!(shown, [calls[0], calls[1], "g(::Ref{Set{…}})"]);
    }
}
