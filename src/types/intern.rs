//! A table that gives equal items one index, and can grow while its items are borrowed.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use append_only_vec::AppendOnlyVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// `Extra` is whatever is derived from an item and kept beside it.
pub struct Interner<Item, Extra = ()> {
    items: AppendOnlyVec<(Item, Extra)>,
    index: RefCell<HashTable<u32>>,
}

impl<Item, Extra> Default for Interner<Item, Extra> {
    fn default() -> Self {
        Self { items: AppendOnlyVec::new(), index: RefCell::default() }
    }
}

impl<Item: Hash + Eq, Extra> Interner<Item, Extra> {
    /// `derive` runs only for a new item, and must not intern that same item.
    pub fn intern(&self, item: Item, derive: impl FnOnce(&Item) -> Extra) -> u32 {
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(&found) = self.index.borrow().find(hash, |&i| *self.item(i) == item) {
            return found;
        }
        let extra = derive(&item);
        let new = self.items.push((item, extra)) as u32;
        let rehash = |&i: &u32| FxBuildHasher.hash_one(self.item(i));
        self.index.borrow_mut().insert_unique(hash, new, rehash);
        new
    }

    pub fn item(&self, index: u32) -> &Item {
        &self.items[index as usize].0
    }

    pub fn extra(&self, index: u32) -> &Extra {
        &self.items[index as usize].1
    }
}
