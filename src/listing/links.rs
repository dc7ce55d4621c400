//! How the statements of a listing refer to one another: definitions, uses and jumps.
//!
//! They are read from the text as it is listed, so they hold alike for inferred code, a diff with
//! its own numbers and a pasted fragment. A reference to what is not listed leads nowhere.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Statement;

/// What stands before a number that names a place to jump to.
const JUMPS: [&str; 4] = ["goto ", "catch ", "enter ", ":enter, "];

#[derive(Clone, Copy, PartialEq, Debug)]
enum Mention<'a> {
    Value(usize),
    /// A variable, if any statement assigns it.
    Word(&'a str),
    JumpToStatement(usize),
    JumpToBlock(usize),
}

/// An SSA value by its number, or a variable by its place among those that are assigned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Name {
    Value(u32),
    Variable(u32),
}

/// Statements are named by their index. Each table is sorted.
#[derive(Default)]
pub struct Links {
    variables: FxHashMap<String, u32>,
    definitions: Vec<(Name, u32)>,
    uses: Vec<(Name, u32)>,
    /// From, to.
    jumps: Vec<(u32, u32)>,
    /// To, from.
    arrivals: Vec<(u32, u32)>,
    pub has_block_jumps: bool,
}

impl Links {
    pub fn of(statements: &[Statement]) -> Self {
        let mut links = Self::default();
        let mut blocks = FxHashMap::default();
        for (statement, at) in statements.iter().zip(0..) {
            blocks.entry(statement.block).or_insert(at);
            links.definitions.extend(value(statement.number).map(|name| (name, at)));
            if let Some(variable) = assigned(&statement.text) {
                let unused = links.variables.len() as u32;
                let id = *links.variables.entry(variable.to_owned()).or_insert(unused);
                links.definitions.push((Name::Variable(id), at));
            }
        }
        links.definitions.sort_unstable();
        for (statement, at) in statements.iter().zip(0..) {
            for (_, mention) in read_mentions(&statement.text) {
                let target = match mention {
                    Mention::JumpToBlock(block) => {
                        links.has_block_jumps = true;
                        blocks.get(&block).copied()
                    }
                    Mention::JumpToStatement(number) => value(number)
                        .and_then(|name| links.definitions(name).next())
                        .map(|target| target as u32),
                    _ => {
                        links.uses.extend(links.name(mention).map(|name| (name, at)));
                        None
                    }
                };
                links.jumps.extend(target.map(|target| (at, target)));
            }
        }
        links.uses.sort_unstable();
        links.uses.dedup();
        links.arrivals = links.jumps.iter().map(|&(from, to)| (to, from)).collect();
        links.arrivals.sort_unstable();
        links
    }

    /// What a statement's value goes by: its number, and the variable that it assigns or only reads.
    pub fn names(&self, statement: &Statement) -> Vec<Name> {
        let word = assigned(&statement.text).unwrap_or(&statement.text);
        value(statement.number).into_iter().chain(self.name(Mention::Word(word))).collect()
    }

    /// The values and variables that a statement reads.
    pub fn operands(&self, statement: &Statement) -> Vec<Name> {
        let mentions = read_mentions(&statement.text);
        let mut names: Vec<_> = mentions.filter_map(|(_, mention)| self.name(mention)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Each place where some text names a value or a variable.
    pub fn occurrences(&self, text: &str) -> impl Iterator<Item = (Range<usize>, Name)> {
        mentions(text).filter_map(|(bytes, mention)| Some((bytes, self.name(mention)?)))
    }

    pub fn definitions(&self, name: Name) -> impl ExactSizeIterator<Item = usize> {
        under(&self.definitions, name)
    }

    pub fn uses(&self, name: Name) -> impl ExactSizeIterator<Item = usize> {
        under(&self.uses, name)
    }

    pub fn is_defined_at(&self, name: Name, at: usize) -> bool {
        self.definitions.binary_search(&(name, at as u32)).is_ok()
    }

    pub fn is_used_at(&self, name: Name, at: usize) -> bool {
        self.uses.binary_search(&(name, at as u32)).is_ok()
    }

    /// The first use of a name below a statement.
    pub fn use_after(&self, name: Name, at: usize) -> Option<usize> {
        let next = self.uses.get(self.uses.partition_point(|&one| one <= (name, at as u32)))?;
        (next.0 == name).then_some(next.1 as usize)
    }

    pub fn targets(&self, from: usize) -> impl ExactSizeIterator<Item = usize> {
        under(&self.jumps, from as u32)
    }

    pub fn sources(&self, to: usize) -> impl ExactSizeIterator<Item = usize> {
        under(&self.arrivals, to as u32)
    }

    /// Every jump as its target and its source, in that order.
    pub fn arrivals(&self) -> &[(u32, u32)] {
        &self.arrivals
    }

    fn name(&self, mention: Mention) -> Option<Name> {
        match mention {
            Mention::Value(number) => value(number),
            Mention::Word(word) => self.variables.get(word).copied().map(Name::Variable),
            Mention::JumpToStatement(_) | Mention::JumpToBlock(_) => None,
        }
    }
}

fn value(number: usize) -> Option<Name> {
    u32::try_from(number).ok().filter(|&number| number > 0).map(Name::Value)
}

fn under<K: Ord + Copy>(table: &[(K, u32)], key: K) -> impl ExactSizeIterator<Item = usize> {
    let rest = &table[table.partition_point(|entry| entry.0 < key)..];
    rest[..rest.partition_point(|entry| entry.0 == key)].iter().map(|entry| entry.1 as usize)
}

/// The `x` of `x = …`, or of `(x = …)` as `@code_warntype` has it.
fn assigned(text: &str) -> Option<&str> {
    let text = text.strip_prefix('(').unwrap_or(text);
    let length = text.bytes().take_while(|&byte| is_in_word(byte)).count();
    (length > 0 && text[length..].starts_with(" = ")).then(|| &text[..length])
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'_' | b'!' | b'@' | b'#')
}

/// The mentions other than that of the variable which is assigned.
fn read_mentions(text: &str) -> impl Iterator<Item = (Range<usize>, Mention<'_>)> {
    mentions(text).skip(usize::from(assigned(text).is_some()))
}

/// Passes over literals, symbols, fields, globals with a module and the heads of types.
fn mentions(text: &str) -> impl Iterator<Item = (Range<usize>, Mention<'_>)> {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&byte| test(byte)).count()
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end;
            let first = *bytes.get(start)?;
            end = match first {
                b'\'' if bytes[start..].starts_with(b"'\"'") => start + 3,
                b'"' => string_end(bytes, start),
                b'%' => run(start + 1, is_in_word),
                _ if is_in_word(first) => run(start, is_in_word),
                _ => start + 1,
            };
            if first != b'%' && !is_in_word(first) {
                continue;
            }
            let (before, word) = (&text[..start], &text[start..end]);
            let is_jump = || JUMPS.iter().any(|jump| before.ends_with(jump));
            let mention = match (first, word.trim_start_matches(['%', '#']).parse()) {
                (b'#', Ok(block)) if is_jump() => Mention::JumpToBlock(block),
                (_, Ok(number)) if is_jump() => Mention::JumpToStatement(number),
                (b'%', Ok(number)) => Mention::Value(number),
                _ if before.ends_with(['.', ':']) => continue,
                _ => Mention::Word(word),
            };
            return Some((start..end, mention));
        }
    })
}

fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a block's number and a statement.
    fn listing(lines: &[(usize, &str)]) -> (Vec<Statement>, Links) {
        let statement = |(&(block, text), number): (&(usize, &str), usize)| Statement {
            number,
            block,
            text: text.to_owned(),
            ..Statement::default()
        };
        let statements: Vec<_> = lines.iter().zip(1..).map(statement).collect();
        let links = Links::of(&statements);
        (statements, links)
    }

    #[test]
    fn literals_fields_and_jumps_are_no_uses() {
        let (statements, links) = listing(&[
            (1, "α = f()"),
            (1, r#"g("α \" %1", '"', :α, Main.α, %10)"#),
            (1, "goto %1 if not %2"),
            (2, "(α = h(α, %1))"),
        ]);
        let uses = |at: usize| -> Vec<Vec<usize>> {
            let names = links.names(&statements[at]);
            names.into_iter().map(|name| links.uses(name).collect()).collect()
        };
        assert_eq!(uses(0), [[3], [3]]);
        assert_eq!(uses(1), [[2]]);
        assert!(links.definitions(Name::Variable(0)).eq([0, 3]));
    }

    #[test]
    fn every_spelling_of_a_jump_is_followed() {
        let (_, links) = listing(&[
            (1, "goto #3 if not %9; goto #2"),
            (2, "$(Expr(:enter, #3))"),
            (2, "enter catch %5"),
            (3, "φ (#1 => 1, #2 => 2)"),
            (3, "goto 2"),
            (3, "goto #77"),
        ]);
        let targets: Vec<Vec<_>> = (0..6).map(|at| links.targets(at).collect()).collect();
        assert_eq!(targets, [vec![3, 1], vec![3], vec![4], vec![], vec![1], vec![]]);
        assert!(links.sources(1).eq([0, 4]));
    }
}
