//! The right margin, which names inlined calls. Julia prints it first and the statement over it,
//! so the end of a name may be stuck to a long statement: `::ComplexF32etindex`.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::brackets::outermost;
use super::grammar;
use super::names::is_listed;
use super::printed::{LONGEST_NAME, Printed, Row, WIDEST_NAME};
use super::terms::is_exported;

/// The functions that are inlined most often.
const COMMON_CALLS: &str = "getindex setindex! getproperty setproperty! iterate indexed_iterate \
    length size axes eachindex checkbounds checkindex convert promote _promote unsafe_convert \
    isempty materialize materialize! broadcasted literal_pow similar Colon UnitRange OneTo Array \
    Type Box macro expansion";
/// Types that take no parameters and are not `Core`'s.
const BASE_TYPES: &str = "ComplexF16 ComplexF32 ComplexF64 BigInt BigFloat BitVector BitMatrix \
    BitSet IOBuffer IOStream Regex Cstring Box SimpleVector";
/// Hardly any other type's name is one of these and then a small letter.
const UNMISTAKABLE: &str = "Any Bool Nothing";
/// So many letters of a function's name do not end a type's by chance.
const TELLING_END: usize = 5;

/// Where a type ends.
enum Ending {
    Clean,
    /// The margin is stuck to it, from this offset on.
    Stuck(usize),
    Unclear,
}

/// Tells types from what is left of the margin, by the names that the listing has elsewhere.
pub struct Overprint<'a> {
    printed: &'a Printed,
    words: OnceCell<FxHashSet<&'a str>>,
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '#')
}

impl<'a> Overprint<'a> {
    pub fn new(printed: &'a Printed) -> Self {
        Self { printed, words: OnceCell::new() }
    }

    /// Cuts what is left of the margin off a row, and gives a remark if its type is in doubt.
    pub fn trim(&self, row: &Row, syntax: &mut grammar::Row) -> Option<String> {
        let comment = syntax.comment;
        let is_one_name = !comment.trim_end_matches(" expansion").contains(' ')
            && (!comment.starts_with(['[', '(', '#', '<']) || comment.len() <= 2);
        if self.covers(row) && is_one_name {
            syntax.comment = "";
        }
        if syntax.ty.is_none() && comment.is_empty() {
            syntax.code = self.code(row, syntax.code);
        }
        let ty = syntax.ty.filter(|_| matches!(comment, "" | "expansion"))?;
        match self.ending(row, ty) {
            Ending::Clean => None,
            Ending::Stuck(at) => {
                syntax.ty = Some(&ty[..at]);
                Some(format!("`{}` is read as the rest of the right margin", &ty[at..]))
            }
            Ending::Unclear => {
                Some("its type is unclear: the right margin may be stuck to it".to_owned())
            }
        }
    }

    /// Whether the listing has a margin, and the row was printed over it.
    fn covers(&self, row: &Row) -> bool {
        self.printed.margin.is_some() && !row.has_margin
    }

    /// The code of a row without a type, less a name that follows its last bracket.
    fn code<'t>(&self, row: &Row, code: &'t str) -> &'t str {
        let close = || outermost(code).filter(|it| it.1 == b')').last();
        match self.covers(row).then(close).flatten() {
            Some((at, _)) if !code[at + 1..].trim_start().contains([' ', '.', '"']) => &code[..=at],
            _ => code,
        }
    }

    /// `ty` is the last thing on the row.
    fn ending(&self, row: &Row, ty: &str) -> Ending {
        if row.has_margin || ty.ends_with(['}', ')', '"']) {
            return Ending::Clean;
        }
        let head = ty.trim_end_matches(|c| !is_letter(c) && !"})\"".contains(c));
        let start = head.trim_end_matches(is_letter).len();
        let (word, name) = (&ty[start..], &head[start..]);
        if start == 0 && name.is_empty() || word.len() > LONGEST_NAME || is_standard(word) {
            return Ending::Clean;
        }
        let cuts = || word.char_indices().rev().map(|it| it.0).filter(|&at| at > 0);
        let is_telling =
            |at: &usize| word.len() - at >= TELLING_END && self.ends_call(&word[*at..]);
        let Some(margin) = &self.printed.margin else {
            return self.ending_by_words(word, start);
        };
        if ty[..start].ends_with(['}', ')', '"']) {
            return Ending::Stuck(start);
        }
        if self.is_known(name) {
            return if name == word { Ending::Clean } else { Ending::Stuck(head.len()) };
        }
        let reaches_names =
            (margin.column + 1..=margin.column + WIDEST_NAME).contains(&(row.width as usize));
        // A short row would show the margin, so its spacing is not Julia's.
        let is_reflowed = (1..margin.start).contains(&(row.width as usize));
        let is_stuck = |&at: &usize| {
            let (known, rest) = word.split_at(at);
            let is_sized = known.ends_with(char::is_numeric) && !rest.chars().all(char::is_numeric);
            // `Float64x2` is a type.
            let is_lanes = rest.strip_prefix('x').is_some_and(|it| it.parse::<u32>().is_ok());
            let is_evident = (is_sized && is_standard(known) && !is_lanes)
                || (is_listed(UNMISTAKABLE, known) && !rest.starts_with(char::is_uppercase));
            is_evident
                || (self.is_known(known)
                    && (is_telling(&at)
                        || (reaches_names && rest.len() > 2 && self.ends_call(rest))))
        };
        // The call that makes an object has the name of its type.
        let repeats = |&at: &usize| {
            let (ty, rest) = word.split_at(at);
            ty.ends_with(rest) && (rest.len() > 2 || (rest.len() > 1 && self.is_known(ty)))
        };
        match cuts().find(is_stuck).or_else(|| cuts().rfind(repeats)) {
            Some(at) => Ending::Stuck(start + at),
            None if reaches_names
                || is_reflowed
                || name != word
                || cuts().any(|at| is_telling(&at)) =>
            {
                Ending::Unclear
            }
            None => Ending::Clean,
        }
    }

    /// Every row may be printed over the margin, and then only its words give it away. `word`
    /// ends a type, and starts at `start` in it.
    fn ending_by_words(&self, word: &str, start: usize) -> Ending {
        let mut ending = Ending::Clean;
        let cuts = word.char_indices().rev().map(|it| word.split_at(it.0));
        for (ty, rest) in cuts.take_while(|(ty, rest)| !ty.is_empty() && self.ends_call(rest)) {
            let (is_small, is_telling) =
                (rest.starts_with(char::is_lowercase), rest.len() >= TELLING_END);
            if is_small && (is_telling || ty.ends_with(char::is_numeric)) && is_standard(ty) {
                return Ending::Stuck(start + ty.len());
            }
            // `SetProperty` ends as `getproperty` does.
            let is_odd = is_small && is_telling && !ty.ends_with(char::is_uppercase);
            ending = if is_odd { Ending::Unclear } else { Ending::Clean };
        }
        ending
    }

    fn ends_call(&self, rest: &str) -> bool {
        let own = self.printed.margin.iter().flat_map(|it| &it.names).map(String::as_str);
        own.chain(COMMON_CALLS.split(' ')).any(|name| name.ends_with(rest))
    }

    /// Whether it is the name of a type of Julia's, or one that the listing has with a clear end.
    fn is_known(&self, name: &str) -> bool {
        let printed = self.printed;
        let words = || {
            let rows = printed.rows.iter().map(|row| match row.has_margin {
                true => &*row.text,
                false => row.text.trim_end_matches(|c| !",({})".contains(c)),
            });
            let head = printed.variables.iter().map(|it| &*it.text);
            let whole = [&printed.signature, &printed.returns].into_iter().flatten();
            let texts = rows.chain(head).chain(whole.map(String::as_str));
            let words = texts.flat_map(|text| text.split(|c| !is_letter(c)));
            words.filter(|word| word.starts_with(char::is_uppercase)).collect()
        };
        is_standard(name) || self.words.get_or_init(words).contains(name)
    }
}

/// Julia never prints `Int` or `UInt`.
fn is_standard(name: &str) -> bool {
    !matches!(name, "Int" | "UInt") && (is_exported(name) || is_listed(BASE_TYPES, name))
}
