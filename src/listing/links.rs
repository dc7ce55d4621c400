//! Which statements of a listing define, use and jump to which.
//!
//! Statements are found by their numbers, so this also holds for a side of a diff and for a pasted
//! fragment. A reference to what is not listed leads nowhere.

use rustc_hash::FxHashMap;

use super::{Head, Mention, Operand, Statement, Target};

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
    incoming: Vec<(u32, u32)>,
    pub has_block_jumps: bool,
}

impl Links {
    pub fn of(statements: &[Statement]) -> Self {
        let mut links = Self::default();
        let mut blocks = FxHashMap::default();
        for (statement, at) in statements.iter().zip(0..) {
            blocks.entry(statement.block).or_insert(at);
            links.definitions.extend(value(statement.number).map(|name| (name, at)));
            if let Some(variable) = &statement.expr.assigns {
                let unused = links.variables.len() as u32;
                let id = *links.variables.entry(variable.to_owned()).or_insert(unused);
                links.definitions.push((Name::Variable(id), at));
            }
        }
        links.definitions.sort_unstable();
        for (statement, at) in statements.iter().zip(0..) {
            for operand in statement.expr.references() {
                let (Operand::Jump(target) | Operand::Next(target)) = *operand else {
                    let name = operand.mention().and_then(|mention| links.name(mention));
                    links.uses.extend(name.map(|name| (name, at)));
                    continue;
                };
                let target = match target {
                    Target::Block(block) => {
                        links.has_block_jumps = true;
                        blocks.get(&block).copied()
                    }
                    Target::Statement(number) => value(number)
                        .and_then(|name| links.definitions(name).next())
                        .map(|target| target as u32),
                };
                links.jumps.extend(target.map(|target| (at, target)));
            }
        }
        links.uses.sort_unstable();
        links.uses.dedup();
        links.incoming = links.jumps.iter().map(|&(from, to)| (to, from)).collect();
        links.incoming.sort_unstable();
        links
    }

    /// What a statement's value goes by: its number, and the variable that it assigns or only reads.
    pub fn names(&self, statement: &Statement) -> Vec<Name> {
        let variable =
            match (&statement.expr.assigns, statement.expr.head, &statement.expr.operands[..]) {
                (Some(name), ..) | (None, Head::Read, [Operand::Variable(name)]) => {
                    self.name(Mention::Variable(name))
                }
                _ => None,
            };
        value(statement.number).into_iter().chain(variable).collect()
    }

    /// The values and variables that a statement reads.
    pub fn operands(&self, statement: &Statement) -> Vec<Name> {
        let mentions = statement.expr.references().filter_map(Operand::mention);
        let mut names: Vec<_> = mentions.filter_map(|mention| self.name(mention)).collect();
        names.sort_unstable();
        names.dedup();
        names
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
        under(&self.incoming, to as u32)
    }

    /// Every jump as its target and its source, in that order.
    pub fn incoming(&self) -> &[(u32, u32)] {
        &self.incoming
    }

    /// `None` for a variable that no statement assigns.
    pub fn name(&self, mention: Mention) -> Option<Name> {
        match mention {
            Mention::Value(number) => value(number),
            Mention::Variable(name) => self.variables.get(name).copied().map(Name::Variable),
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
