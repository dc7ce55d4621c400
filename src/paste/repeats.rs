//! CSE on a listing: which of its operands surely name one value, and which ways lead where.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use super::inference::Inference;
use crate::ir::{Edges, Node, Op, Operand, Slot};
use crate::lattice::Elem;
use crate::listing::{Diff, Ruling, Statement};
use crate::opt::{Computation, PrintedBlock, PrintedFunction, printed_repeats};
use crate::types::{Ty, Value};

impl Subject<'_> {
    /// The statements that stay keep the numbers that they were printed with.
    pub(super) fn merged(self, inference: &Inference, before: Vec<Statement>) -> Diff {
        let mut rulings =
            printed_repeats(&inference.tree.analysis, inference.frame(), &self.outline());
        // A row that assigns a variable has that to do still.
        let assigns = |it: &Ruling| self.listing.body.statements[it.id - 1].assigns.is_some();
        rulings.retain(|it| it.fate.is_refusal() || !assigns(it));
        let number = |nth: usize| before.get(nth.wrapping_sub(1)).map_or(nth, |it| it.number);
        let rulings: Vec<_> = rulings.into_iter().map(|it| it.renumbered(number)).collect();
        let removed = rulings.iter().filter(|it| !it.fate.is_refusal());
        let originals: FxHashMap<_, _> =
            removed.filter_map(|it| Some((it.id, it.fate.original()?))).collect();
        let rewrite = |it: &Statement| Statement {
            expr: it.expr.renumbered(|id| *originals.get(&id).unwrap_or(&id), |block| block),
            ..it.clone()
        };
        let after =
            before.iter().filter(|it| !originals.contains_key(&it.id)).map(rewrite).collect();
        Diff::new(before, after, rulings)
    }

    fn outline(self) -> PrintedFunction {
        let (listing, world) = (self.listing, &self.paste.world);
        let bound =
            |operand| Elem::of(listing.type_of(operand).map_or(Ty::ANY, |ty| ty.says.bound));
        let (mut unknowns, mut named) = (Vec::new(), FxHashMap::default());
        // An impure call is never merged, so its operands need only look the same.
        let mut value = |operand: Operand, must_be_same: bool| {
            let is_fixed = match operand {
                Operand::Ssa(_) => return operand,
                Operand::Literal(val)
                    if !matches!(world.types.value(val), Value::Opaque { .. }) =>
                {
                    return operand;
                }
                Operand::Slot(slot) => listing.is_fixed(slot),
                Operand::StaticParam(_) => true,
                _ => !must_be_same,
            };
            let mut fresh = || {
                unknowns.push(bound(operand));
                Operand::Slot(Slot(unknowns.len() as u32 - 1))
            };
            if is_fixed { *named.entry(operand).or_insert_with(fresh) } else { fresh() }
        };
        let computation = |(at, statement): (usize, &crate::ir::Statement)| {
            let primitive = listing.primitive(world, at);
            let computation = match &statement.op {
                Op::Read(source) => Computation::Copy(value(
                    *source,
                    !listing.entries[at].ty.as_ref().is_some_and(|ty| ty.says.is_constant),
                )),
                Op::Optimized(node, operands) if matches!(**node, Node::Pi(_)) => {
                    Computation::Copy(value(operands[0], true))
                }
                Op::Optimized(node, _) if **node != Node::Invoke => Computation::Other,
                Op::Call(operands) | Op::Optimized(_, operands) => Computation::Call(
                    primitive,
                    operands.iter().map(|&it| value(it, primitive.is_some())).collect(),
                ),
                _ => Computation::Other,
            };
            (computation, bound(Operand::Ssa(at as u32)))
        };
        let statements = listing.body.statements.iter().enumerate().map(computation).collect();
        PrintedFunction { unknowns, statements, blocks: self.blocks() }
    }

    /// Julia marks a block that has several ways in. Unless all of the code is there and is
    /// understood, some of those may not be seen.
    fn blocks(self) -> Vec<PrintedBlock> {
        let (rows, listing) = (&self.printed.rows, self.listing);
        let code = &listing.body.statements;
        let is_whole = !listing.is_fragment && !listing.may_hide_jumps();
        let targets: FxHashSet<_> = code.iter().filter_map(|it| it.op.target()).collect();
        let is_unseen =
            |at: usize| at == 0 || rows[at].follows_gap || listing.entries[at - 1].is_dead;
        let starts_block = |&at: &usize| {
            is_unseen(at)
                || rows[at].starts_block()
                || targets.contains(&(at as u32))
                || code[at - 1].op.target().is_some()
                || !code[at - 1].op.falls_through()
        };
        let starts: Vec<_> = (0..rows.len()).filter(starts_block).chain([rows.len()]).collect();
        let block = |range: &[usize]| {
            let (start, end) = (range[0], range[1]);
            let op = &code[end - 1].op;
            let next = Some(end).filter(|&end| {
                op.falls_through() && rows.get(end).is_some_and(|row| !row.follows_gap)
            });
            let target = op.target().map(|target| target as usize).filter(|&it| it < rows.len());
            let successors: Edges = next
                .into_iter()
                .chain(target)
                .filter_map(|at| starts.binary_search(&at).ok())
                .collect();
            // Without a gutter, nothing tells where a block starts, but a φ or a jump hints at it.
            let may_join = rows[start].is_join() || !rows[start].starts_block();
            PrintedBlock {
                statements: start..end,
                successors,
                is_entry: start == 0 || rows[start].follows_gap || (!is_whole && may_join),
            }
        };
        let mut blocks: Vec<_> = starts.windows(2).map(block).collect();
        let reached: FxHashSet<_> = blocks.iter().flat_map(|it| it.successors.clone()).collect();
        for (index, block) in blocks.iter_mut().enumerate() {
            block.is_entry |= !is_whole && !reached.contains(&index);
        }
        blocks
    }
}
