//! A table of answers that are worked out once.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The work for one key may ask for another.
pub struct Memo<Key, Answer>(RefCell<FxHashMap<Key, Answer>>);

impl<Key, Answer> Default for Memo<Key, Answer> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Key: Hash + Eq, Answer: Clone> Memo<Key, Answer> {
    pub fn get(&self, key: Key, work: impl FnOnce() -> Answer) -> Answer {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let answer = work();
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}
