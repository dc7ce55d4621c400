//! Which values are still needed when a handler starts.
//!
//! Julia hands each such variable to the handler through a `ϒ`, even if it is assigned only once. An
//! object in it then escapes, both for Julia's optimizer and for LLVM.

use super::function::Function;

/// Goes by the order of the blocks, which is that of the source.
pub struct Handlers {
    /// For each block, the first handler of a `try` that is entered there or later.
    next: Vec<usize>,
    /// For each block, the last one that jumps back to it.
    latch: Vec<usize>,
}

impl Handlers {
    pub fn of(function: &Function) -> Self {
        let count = function.blocks.len();
        let (mut next, mut latch) = (vec![usize::MAX; count + 1], vec![0; count]);
        for block in (0..count).rev() {
            let own = function[function.exit(block)].kind.handler();
            next[block] = next[block + 1].min(own.unwrap_or(usize::MAX));
            function
                .next(block)
                .filter(|&to| to <= block)
                .for_each(|to| latch[to] = latch[to].max(block));
        }
        Self { next, latch }
    }

    /// Whether a handler can run between a definition in one block and a use in another.
    pub fn lie_between(&self, defined: usize, used: usize) -> bool {
        let handler = self.next[defined];
        handler != usize::MAX
            && (handler <= used || (defined + 1..=used).any(|head| self.latch[head] >= handler))
    }
}
