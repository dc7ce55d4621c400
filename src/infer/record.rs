//! What inference found at each statement of a frame, packed so that going through it is cheap.

use super::{Call, Effects, Outcome, Remark};
use crate::ir::Code;
use crate::lattice::Elem;
use crate::types::Ty;

#[derive(Clone, Copy, Debug)]
pub struct Inferred<'a> {
    /// The statement's value, used or not; for an assignment, the value assigned. `Union{}` when
    /// the statement never finishes, and `Any` for one that has no value, such as a jump.
    pub result: Elem,
    /// One for each of `Op::operands`. A slot that may be unassigned is marked so.
    pub operands: &'a [Elem],
    pub exception: Ty,
    pub effects: Effects,
    pub call: Option<&'a Call>,
    pub remarks: &'a [Remark],
}

#[derive(Debug)]
pub struct Record {
    /// `None` for a statement that is never reached.
    entries: Box<[Option<Entry>]>,
    operands: Vec<Elem>,
    details: Vec<CallDetails>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    result: Elem,
    effects: Effects,
    exception: Ty,
    /// Where its operands start, or `NOWHERE` when its only operand is its result.
    first_operand: u32,
    operand_count: u32,
    details: u32,
}

const NOWHERE: u32 = u32::MAX;

/// Stored apart, as few statements have either.
#[derive(Debug)]
struct CallDetails {
    call: Option<Call>,
    remarks: Box<[Remark]>,
}

impl Record {
    pub(super) fn new(code: &Code) -> Self {
        Self {
            entries: vec![None; code.body.statements.len()].into(),
            operands: Vec::with_capacity(code.flow().operand_count),
            details: Vec::with_capacity(code.flow().call_count),
        }
    }

    /// Of all statements, reached or not.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// `None` for a statement that is never reached.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<Inferred<'_>> {
        Some(self.unpack(self.entries.get(at)?.as_ref()?))
    }

    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Option<Inferred<'_>>> + ExactSizeIterator {
        self.entries.iter().map(|entry| Some(self.unpack(entry.as_ref()?)))
    }

    pub fn result(&self, at: usize) -> Option<Elem> {
        Some(self.entries.get(at)?.as_ref()?.result)
    }

    /// Never panics, so that the fields that a caller leaves unread cost nothing.
    #[inline(always)]
    fn unpack<'a>(&'a self, entry: &'a Entry) -> Inferred<'a> {
        let &Entry { result, effects, exception, first_operand, operand_count, details } = entry;
        let first = first_operand as usize;
        let operands = self.operands.get(first..first + operand_count as usize);
        let details = self.details.get(details as usize);
        Inferred {
            result,
            operands: operands.unwrap_or(std::slice::from_ref(&entry.result)),
            exception,
            effects,
            call: details.and_then(|details| details.call.as_ref()),
            remarks: details.map_or(&[], |details| &details.remarks),
        }
    }

    /// Notes a statement that only names a constant.
    pub(super) fn set_constant(&mut self, at: usize, result: Elem) {
        let (effects, exception) = (Effects::TOTAL, Ty::BOTTOM);
        let (first_operand, operand_count, details) = (NOWHERE, 1, NOWHERE);
        self.entries[at] =
            Some(Entry { result, effects, exception, first_operand, operand_count, details });
    }

    #[inline]
    pub(super) fn set(
        &mut self,
        at: usize,
        Outcome { result, exception, effects }: Outcome,
        operands: &[Elem],
        call: Option<Call>,
        remarks: Box<[Remark]>,
    ) {
        let (mut first_operand, mut details) =
            self.entries[at].map_or((NOWHERE, NOWHERE), |old| (old.first_operand, old.details));
        if first_operand == NOWHERE {
            first_operand = self.operands.len() as u32;
            self.operands.extend(operands.iter().copied());
        } else {
            self.operands[first_operand as usize..][..operands.len()].copy_from_slice(operands);
        }
        if details != NOWHERE {
            self.details[details as usize] = CallDetails { call, remarks };
        } else if call.is_some() || !remarks.is_empty() {
            details = self.details.len() as u32;
            self.details.push(CallDetails { call, remarks });
        }
        let operand_count = operands.len() as u32;
        self.entries[at] =
            Some(Entry { result, effects, exception, first_operand, operand_count, details });
    }

    /// Frees the room that was kept for statements which were never reached.
    pub(super) fn trim(&mut self) {
        self.operands.shrink_to_fit();
        self.details.shrink_to_fit();
    }

    /// See `Elem::settled_from`. Says whether a result is still limited.
    pub(super) fn settle_from(&mut self, depth: usize) -> bool {
        let limited = self.entries.iter_mut().flatten().filter(|entry| entry.result.is_limited());
        limited.fold(false, |any, entry| {
            entry.result = entry.result.settled_from(depth);
            any | entry.result.is_limited()
        })
    }
}
