//! A table that gives equal items one index, and can grow while its items are borrowed.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use elsa::FrozenVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// `Extra` is whatever is derived from an item and kept beside it.
pub struct Interner<Item, Extra = ()> {
    items: FrozenVec<Box<(Item, Extra)>>,
    index: RefCell<HashTable<u32>>,
}

impl<Item, Extra> Default for Interner<Item, Extra> {
    fn default() -> Self {
        Self { items: FrozenVec::new(), index: RefCell::default() }
    }
}

impl<Item: Hash + Eq, Extra> Interner<Item, Extra> {
    /// `derive` runs only for a new item, and must not intern that same item.
    pub fn intern(&self, item: Item, derive: impl FnOnce(&Item) -> Extra) -> u32 {
        if let Some(found) = self.find(&item, |known| *known == item) {
            return found;
        }
        let (hash, extra) = (FxBuildHasher.hash_one(&item), derive(&item));
        let new = self.items.len() as u32;
        self.items.push(Box::new((item, extra)));
        let rehash = |&i: &u32| FxBuildHasher.hash_one(self.item(i));
        self.index.borrow_mut().insert_unique(hash, new, rehash);
        new
    }

    /// Looks an item up without building it. `key` must hash as the item does.
    pub fn find(&self, key: impl Hash, is_it: impl Fn(&Item) -> bool) -> Option<u32> {
        self.index.borrow().find(FxBuildHasher.hash_one(key), |&i| is_it(self.item(i))).copied()
    }

    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn item(&self, index: u32) -> &Item {
        &self.items[index as usize].0
    }

    pub fn extra(&self, index: u32) -> &Extra {
        &self.items[index as usize].1
    }
}

impl<Part: Hash + Eq + ?Sized, Extra> Interner<Box<Part>, Extra>
where
    for<'a> &'a Part: Into<Box<Part>>,
{
    /// Allocates only for an item that is new.
    pub fn intern_copy(&self, item: &Part, derive: impl FnOnce() -> Extra) -> u32 {
        self.find(item, |known| **known == *item)
            .unwrap_or_else(|| self.intern(item.into(), |_| derive()))
    }
}
