//! Shortens the text of a type, and keeps what tells it apart from the types around it.
//!
//! Modules go first, then the deepest parameters, and then the others beside one that must stay.
//! It works on text, since a pasted type is nothing else.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

/// Brackets that nest more deeply than this are taken for plain text.
const DEEPEST: usize = 80;
/// A tuple among the parameters, such as a quantity's units, stays if it is this near and short.
const DEEPEST_TUPLE: usize = 4;
const WIDEST_TUPLE: usize = 40;
/// A first parameter as short as `Float64` stays.
const SHORT_NAME: usize = 10;
/// How many other types one is told apart from.
const MOST_RIVALS: usize = 12;
/// Each round keeps one more difference between the parts of a text.
const ROUNDS: usize = 4;

/// The text in `width` cells if it can be. The outermost parameters stay, so it may be wider.
pub fn shortened(text: &str, width: usize, rivals: &[&str]) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut whole = Part::parse(text);
    rivals.iter().for_each(|rival| whole.tell_from(&Part::parse(rival)));
    whole.note_tuples(0);
    let with_tuples = whole.fitted(width, true);
    if with_tuples.width() <= 2 * width { with_tuples } else { whole.fitted(width, false) }
}

/// The types of one page, by the text that each would have on its own.
#[derive(Default)]
pub struct Neighbours(FxHashMap<String, Vec<String>>);

impl Neighbours {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>, alone: impl Fn(&str) -> String) -> Self {
        let mut texts: Vec<_> = texts.collect();
        texts.sort_unstable();
        texts.dedup();
        let mut alike = FxHashMap::<_, Vec<_>>::default();
        for text in texts {
            alike.entry(alone(text)).or_default().push(text.to_owned());
        }
        Self(alike)
    }

    /// The others that would look like `alone`. Of many, those that start most like `text`.
    pub fn rivals(&self, text: &str, alone: &str) -> Vec<&str> {
        let alike = self.0.get(alone).map_or(&[][..], Vec::as_slice);
        let first = alike.partition_point(|it| **it < *text).saturating_sub(MOST_RIVALS / 2);
        let others = alike[first..].iter().map(String::as_str).filter(|&it| it != text);
        others.take(MOST_RIVALS).collect()
    }
}

/// The whole text, or what stands between two commas.
#[derive(Clone, Default)]
struct Part<'a> {
    /// The space, and the name with its `::`, before the type.
    label: &'a str,
    text: &'a str,
    pieces: Vec<Piece<'a>>,
    has_difference: bool,
    differs_in_module: bool,
    has_tuple: bool,
    /// It is left out once more than this many parts are.
    turn: Option<usize>,
}

#[derive(Clone)]
enum Piece<'a> {
    Text(&'a str),
    Quoted(&'a str),
    /// The closing bracket is empty if the text ends first.
    Group {
        open: &'a str,
        parts: Vec<Part<'a>>,
        close: &'a str,
    },
}

/// How much is left out.
#[derive(Clone, Copy)]
struct Cut {
    /// The levels of braces that are shown.
    levels: usize,
    keeps_tuples: bool,
    parts: usize,
}

impl<'a> Part<'a> {
    fn parse(text: &'a str) -> Self {
        Self::take(&mut { text }, 0)
    }

    fn take(rest: &mut &'a str, depth: usize) -> Self {
        let is_mark = |it: char| "{([\"'".contains(it) || depth > 0 && "}]),".contains(it);
        let lead = &rest[..rest.find(is_mark).unwrap_or(rest.len())];
        let spaces = lead.len() - lead.trim_start().len();
        let label = split_off(rest, lead.find("::").map_or(spaces, |at| at + 2));
        let (start, mut pieces) = (*rest, Vec::new());
        while !rest.is_empty() && (depth == 0 || !rest.starts_with(['}', ']', ')', ','])) {
            pieces.push(match rest.find(is_mark).unwrap_or(rest.len()) {
                0 if rest.starts_with(['"', '\'']) => Piece::Quoted(split_off(rest, quoted(rest))),
                0 if depth < DEEPEST => {
                    let (open, mut parts) = (split_off(rest, 1), vec![Self::take(rest, depth + 1)]);
                    while let Some(after) = rest.strip_prefix(',') {
                        *rest = after;
                        parts.push(Self::take(rest, depth + 1));
                    }
                    Piece::Group { open, parts, close: split_off(rest, rest.len().min(1)) }
                }
                length => Piece::Text(split_off(rest, length.max(1))),
            });
        }
        Self { label, text: &start[..start.len() - rest.len()], pieces, ..Self::default() }
    }

    /// Keeps the way to the first place where the two differ.
    fn tell_from(&mut self, other: &Part) {
        self.has_difference = true;
        for pair in self.pieces.iter_mut().zip(&other.pieces) {
            match pair {
                (Piece::Text(own), Piece::Text(theirs)) if own != theirs => {
                    self.differs_in_module |= without_modules(own) == without_modules(theirs);
                    return;
                }
                (Piece::Group { parts, .. }, Piece::Group { parts: theirs, .. }) => {
                    let mut pairs = parts.iter_mut().zip(theirs);
                    if let Some((own, theirs)) = pairs.find(|(own, it)| own.whole() != it.whole()) {
                        return own.tell_from(theirs);
                    } else if parts.len() != theirs.len() {
                        return parts.iter_mut().for_each(|part| part.has_difference = true);
                    }
                }
                _ => {}
            }
        }
    }

    fn whole(&self) -> (&str, &str) {
        (self.label, self.text)
    }

    fn note_tuples(&mut self, level: usize) -> bool {
        for (is_braced, parts) in groups(&mut self.pieces) {
            let level = level + usize::from(is_braced);
            for part in parts.iter_mut().filter(|_| level <= DEEPEST_TUPLE) {
                let is_tuple = is_braced && part.text.starts_with('(');
                part.has_tuple = is_tuple && part.text.width() <= WIDEST_TUPLE;
                self.has_tuple |= part.note_tuples(level);
            }
        }
        self.has_tuple
    }

    fn stays(&self, cut: Cut) -> bool {
        self.has_difference || cut.keeps_tuples && self.has_tuple
    }

    fn fitted(&mut self, width: usize, keeps_tuples: bool) -> String {
        let mut cut = self.least_cut(width, keeps_tuples);
        for _ in 0..ROUNDS {
            if !self.tell_parts_apart(cut, 0) {
                break;
            }
            cut = self.least_cut(width, keeps_tuples);
        }
        self.label.to_owned() + &self.written(cut, 0)
    }

    fn least_cut(&mut self, width: usize, keeps_tuples: bool) -> Cut {
        let room = width.saturating_sub(self.label.width());
        let mut cut = Cut { levels: 1, keeps_tuples, parts: 0 };
        let mut text = self.written(cut, 0);
        if text.width() > room {
            let mut spare = Vec::new();
            Self::find_spare(&mut self.pieces, cut, 0, &mut spare);
            spare.sort_by_key(|&(level, _)| level);
            let counts: Vec<_> = (0..spare.len()).collect();
            spare.into_iter().rev().zip(0..).for_each(|((_, turn), at)| *turn = Some(at));
            let is_wide = |&parts: &usize| self.written(Cut { parts, ..cut }, 0).width() > room;
            return Cut { parts: counts.partition_point(is_wide), ..cut };
        }
        while text.contains("{…}") && cut.levels < DEEPEST {
            let deeper = Cut { levels: cut.levels + 1, ..cut };
            text = self.written(deeper, 0);
            if text.width() > room {
                break;
            }
            cut = deeper;
        }
        cut
    }

    /// The parameters that stand beside one that stays, each with its level.
    fn find_spare<'p>(
        pieces: &'p mut [Piece<'a>],
        cut: Cut,
        level: usize,
        spare: &mut Vec<(usize, &'p mut Option<usize>)>,
    ) {
        let mut head = "";
        for piece in pieces {
            let Piece::Group { open, parts, .. } = piece else {
                head = if let Piece::Text(text) = piece { text } else { "" };
                continue;
            };
            let is_braced = *open == "{";
            let is_open =
                is_braced && !head.ends_with("Union") && parts.iter().any(|it| it.stays(cut));
            let level = level + usize::from(is_braced);
            for (at, part) in parts.iter_mut().enumerate() {
                let is_short = part.text.width() <= if at == 0 { SHORT_NAME } else { 1 };
                part.turn = None;
                if is_open && !part.stays(cut) && !is_short {
                    spare.push((level, &mut part.turn));
                } else {
                    Self::find_spare(&mut part.pieces, cut, level, spare);
                }
            }
        }
    }

    /// Whether some parts of one list looked alike though they differ, and now will not.
    fn tell_parts_apart(&mut self, cut: Cut, level: usize) -> bool {
        let mut has_changed = false;
        for (is_braced, parts) in groups(&mut self.pieces) {
            let level = level + usize::from(is_braced);
            if is_braced && is_closed(parts, cut, level) {
                continue;
            }
            let mut alike = FxHashMap::<_, Vec<usize>>::default();
            for at in 0..parts.len() {
                if parts[at].is_left_out(cut) {
                    continue;
                }
                let (before, part) = parts.split_at_mut(at);
                let part = &mut part[0];
                let earlier = alike.entry(part.written(cut, level)).or_default();
                for &other in earlier.iter().rev().take(MOST_RIVALS) {
                    if before[other].text != part.text {
                        before[other].tell_from(part);
                        part.tell_from(&before[other]);
                        has_changed = true;
                    }
                }
                earlier.push(at);
                has_changed |= part.tell_parts_apart(cut, level);
            }
        }
        has_changed
    }

    fn is_left_out(&self, cut: Cut) -> bool {
        !self.stays(cut) && self.turn.is_some_and(|turn| turn < cut.parts)
    }

    fn written(&self, cut: Cut, level: usize) -> String {
        let mut out = String::new();
        self.write(cut, level, &mut out);
        out
    }

    fn write(&self, cut: Cut, level: usize, out: &mut String) {
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) if !self.differs_in_module => {
                    out.push_str(&without_modules(text))
                }
                Piece::Text(text) | Piece::Quoted(text) => out.push_str(text),
                Piece::Group { open: "{", parts, .. } if is_closed(parts, cut, level + 1) => {
                    out.push_str("{…}");
                }
                Piece::Group { open, parts, close } => {
                    out.push_str(open);
                    for (at, part) in parts.iter().enumerate() {
                        if !part.is_left_out(cut) {
                            out.extend([if at > 0 { "," } else { "" }, part.label]);
                            part.write(cut, level + usize::from(*open == "{"), out);
                        } else if at == 0 || !parts[at - 1].is_left_out(cut) {
                            out.push_str(if at > 0 { ", …" } else { "…" });
                        }
                    }
                    out.push_str(close);
                }
            }
        }
    }
}

/// Whether braces at some level are written as `{…}`.
fn is_closed(parts: &[Part], cut: Cut, level: usize) -> bool {
    let is_tiny = matches!(parts, [only] if only.label.len() + only.text.len() <= 1);
    level > cut.levels && !is_tiny && !parts.iter().any(|part| part.stays(cut))
}

/// The parts within each pair of brackets, and whether those are braces.
fn groups<'p, 'a>(pieces: &'p mut [Piece<'a>]) -> impl Iterator<Item = (bool, &'p mut [Part<'a>])> {
    pieces.iter_mut().filter_map(|piece| match piece {
        Piece::Group { open, parts, .. } => Some((*open == "{", &mut parts[..])),
        _ => None,
    })
}

fn split_off<'a>(text: &mut &'a str, length: usize) -> &'a str {
    let (first, rest) = text.split_at(length);
    *text = rest;
    first
}

/// The length of the string or the character that a text starts with. A lone mark has length 1.
fn quoted(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    let end = if bytes[0] == b'"' { bytes.len() } else { bytes.len().min("'\\u0000'".len()) };
    while at < end && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    if at < end { at + 1 } else { 1 }
}

/// `FreeUnits` for `Unitful.FreeUnits`. A module's name starts with a capital.
fn without_modules(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('.') {
        let start = before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
        let is_module = before[start..].starts_with(char::is_uppercase)
            && after.starts_with(char::is_alphabetic);
        out.extend(if is_module { [&before[..start], ""] } else { [before, "."] });
        rest = after;
    }
    out + rest
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn the_deepest_parameters_go_first() {
        let text = "Zip{Tuple{Vector{Int64}, Dict{Symbol, Set{UInt8}}}}";
        assert_eq!(shortened(text, 60, &[]), text);
        assert_eq!(shortened(text, 48, &[]), "Zip{Tuple{Vector{Int64}, Dict{Symbol, Set{…}}}}");
        assert_eq!(shortened(text, 40, &[]), "Zip{Tuple{Vector{…}, Dict{…}}}");
        assert_eq!(shortened(text, 5, &[]), "Zip{Tuple{…}}");
    }

    #[test]
    fn a_quantity_keeps_its_units() {
        let speed = "Quantity{Float64, 𝐋 𝐓^-1, Unitful.FreeUnits{(m, s^-1), 𝐋 𝐓^-1, nothing}}";
        assert_eq!(shortened(speed, 48, &[]), "Quantity{Float64, …, FreeUnits{(m, s^-1), …}}");
        assert_eq!(
            shortened(&format!("Vector{{{speed}}}"), 48, &[]),
            "Vector{Quantity{Float64, …, FreeUnits{(m, s^-1), …}}}"
        );
    }

    #[test]
    fn the_parts_of_a_list_stay_different() {
        let grid = |last| format!("Grid{{Vector{{Float64}}, Dict{{Symbol, Int64}}, {last}}}");
        let union = format!("Union{{{}, {}}}", grid("Open"), grid("Periodic"));
        assert_eq!(shortened(&union, 40, &[]), "Union{Grid{…, Open}, Grid{…, Periodic}}");
        let call = format!("f(a::Ref{{{}}}, b::Ref{{{}}})", grid("A.Edge"), grid("B.Edge"));
        assert_eq!(
            shortened(&call, 40, &[]),
            "f(a::Ref{Grid{…, A.Edge}}, b::Ref{Grid{…, B.Edge}})"
        );
    }

    #[test]
    fn a_type_keeps_what_its_rival_lacks() {
        let [first, second] = ["Int64", "Float32"]
            .map(|it| format!("Ref{{Pair{{Dict{{Symbol, String}}, Set{{Tuple{{Bool, {it}}}}}}}}}"));
        assert_eq!(shortened(&first, 30, &[]), shortened(&second, 30, &[]));
        assert_eq!(shortened(&first, 30, &[&second]), "Ref{Pair{…, Set{Tuple{Bool, Int64}}}}");
    }

    #[test]
    fn brackets_in_strings_and_unpaired_ones_are_text() {
        let text = "Const(\"a{b{c}}, A.b\", '{', Ref{Ref{Int64}})";
        assert_eq!(shortened(text, 10, &[]), "Const(\"a{b{c}}, A.b\", '{', Ref{Ref{…}})");
        for text in ["A{B}}), x'", "\"é\\", "'\\é", "{(,[é", &"{".repeat(100_000)] {
            assert!(!shortened(text, 1, &["A{", ""]).is_empty());
        }
    }
}
