//! A function of Julia's LLVM IR as blocks, whose instructions know their source line.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Dominators, Edges, reversed};

pub struct Function<'a> {
    /// The first is the entry.
    pub blocks: Vec<Block<'a>>,
    successors: Vec<Edges>,
    predecessors: Vec<Edges>,
}

pub struct Block<'a> {
    pub name: &'a str,
    pub instructions: Vec<Instruction<'a>>,
}

pub struct Instruction<'a> {
    pub text: &'a str,
    /// In the method's own file, or 0.
    pub line: u32,
    /// The inlined function that the method calls there.
    pub callee: Option<&'a str>,
    /// False before its block names a place, since it may then only have that of the block above.
    pub is_placed: bool,
}

/// One level of inlining, from a comment such as ``; │┌ @ int.jl:87 within `+` @ int.jl:90``.
struct Level<'a> {
    function: &'a str,
    /// The greatest of its lines in the method's file, since a macro is defined above its call.
    line: Option<u32>,
}

impl Block<'_> {
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.instructions.iter().filter(|it| it.is_placed && it.line > 0).map(|it| it.line)
    }
}

impl<'a> Function<'a> {
    pub fn read(listing: &'a str, file: &str) -> Self {
        let (mut blocks, mut levels, mut is_placed) = (Vec::<Block>::new(), Vec::new(), false);
        for text in listing.lines().take_while(|&text| text != "}") {
            if let Some(comment) = text.strip_prefix(';') {
                is_placed |= follow(&mut levels, comment, file);
            } else if let Some((name, _)) = text.split_once(':').filter(|_| is_label(text)) {
                blocks.push(Block { name: name.trim_matches('"'), instructions: Vec::new() });
                is_placed = false;
            } else if let Some(block) = blocks.last_mut().filter(|_| !text.trim().is_empty()) {
                // What a macro expands to is still the method's own code.
                let macros =
                    levels.iter().skip(1).take_while(|it| it.function == "macro expansion");
                let own = levels.len().min(macros.count() + 1);
                let line = levels[..own].iter().filter_map(|it| it.line).max().unwrap_or(0);
                let callee = levels.get(own).map(|it| it.function);
                block.instructions.push(Instruction { text, line, callee, is_placed });
            }
        }
        let numbers: FxHashMap<_, _> = blocks.iter().map(|it| it.name).zip(0..).collect();
        let targets = |block: &Block| -> Edges {
            let labels = block.instructions.iter().flat_map(|it| it.text.split("label %").skip(1));
            let name = |rest: &'_ str| match rest.strip_prefix('"') {
                Some(quoted) => numbers.get(quoted.split('"').next()?).copied(),
                None => numbers.get(rest.split([',', ' ']).next()?).copied(),
            };
            labels.filter_map(name).collect()
        };
        let successors: Vec<_> = blocks.iter().map(targets).collect();
        Self { predecessors: reversed(&successors), successors, blocks }
    }

    /// The header of each natural loop, with all its blocks.
    pub fn loops(&self) -> Vec<(usize, FxHashSet<usize>)> {
        let dominators = Dominators::new(&self.successors, 0);
        let body = |header: usize| {
            let from = self.predecessors[header].iter().copied();
            let mut pending: Vec<_> = from.filter(|&it| dominators.dominates(header, it)).collect();
            let mut body: FxHashSet<_> = pending.first().map(|_| header).into_iter().collect();
            while let Some(block) = pending.pop() {
                if body.insert(block) {
                    pending.extend(&self.predecessors[block]);
                }
            }
            (!body.is_empty()).then_some((header, body))
        };
        (0..self.blocks.len()).filter_map(body).collect()
    }

    /// The nearest blocks whose branches decide whether a block runs.
    pub fn tests_before(&self, block: usize) -> Vec<usize> {
        let (mut pending, mut seen, mut tests) = (vec![block], FxHashSet::default(), Vec::new());
        while let Some(block) = pending.pop() {
            for &from in self.predecessors[block].iter().filter(|&&it| seen.insert(it)) {
                if self.successors[from].len() > 1 { &mut tests } else { &mut pending }.push(from);
            }
        }
        tests
    }
}

fn is_label(text: &str) -> bool {
    !text.starts_with(' ') && !text.starts_with("define ")
}

/// Applies a comment to the levels of inlining, and says whether it was about them.
fn follow<'a>(levels: &mut Vec<Level<'a>>, comment: &'a str, file: &str) -> bool {
    let rest = comment.trim_start_matches([' ', '│', '┌', '└']);
    let marks = &comment[..comment.len() - rest.len()];
    let depth = marks.matches(['│', '┌']).count();
    let Some((first, rest)) = rest.strip_prefix("@ ").and_then(|it| it.split_once(" within `"))
    else {
        let is_return = marks.contains('└');
        levels.truncate(if is_return { depth + 1 } else { usize::MAX });
        return is_return;
    };
    let (function, others) = rest.rsplit_once('`').unwrap_or((rest, ""));
    let own_line = |place: &str| {
        let (path, line) = place.trim().rsplit_once(':')?;
        line.parse().ok().filter(|_| Path::new(path).file_name() == Path::new(file).file_name())
    };
    let line = [first].into_iter().chain(others.split(" @ ")).filter_map(own_line).max();
    levels.truncate(depth);
    levels.push(Level { function, line });
    true
}
