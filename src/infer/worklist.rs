//! The blocks of a frame that are still to run, lowest first.

use smallvec::SmallVec;

const BITS: usize = u64::BITS as usize;

pub struct Worklist {
    words: SmallVec<[u64; 2]>,
    /// No earlier word has a bit set.
    lowest: usize,
}

impl Worklist {
    /// The first of this many blocks.
    pub fn first_of(count: usize) -> Self {
        let mut pending = Self { words: SmallVec::from_elem(0, count.div_ceil(BITS)), lowest: 0 };
        pending.insert(0);
        pending
    }

    pub fn insert(&mut self, block: usize) {
        self.words[block / BITS] |= 1 << (block % BITS);
        self.lowest = self.lowest.min(block / BITS);
    }

    pub fn extend(&mut self, blocks: impl IntoIterator<Item = usize>) {
        blocks.into_iter().for_each(|block| self.insert(block));
    }

    pub fn is_empty(&self) -> bool {
        self.words[self.lowest..].iter().all(|&word| word == 0)
    }

    pub fn pop_first(&mut self) -> Option<usize> {
        self.lowest += self.words[self.lowest..].iter().position(|&word| word != 0)?;
        let word = &mut self.words[self.lowest];
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(self.lowest * BITS + bit)
    }
}
