//! Tables of answers that are worked out once.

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
    #[inline]
    pub fn get(&self, key: Key, work: impl FnOnce() -> Answer) -> Answer {
        self.get_by(key, |_| work())
    }

    #[inline]
    pub fn get_by(&self, key: Key, work: impl FnOnce(&Key) -> Answer) -> Answer {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        self.work_out(key, work)
    }

    #[inline(never)]
    fn work_out(&self, key: Key, work: impl FnOnce(&Key) -> Answer) -> Answer {
        let answer = work(&key);
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}

/// A `Memo` for keys that are numbered from zero, with few gaps.
pub struct DenseMemo<Answer>(RefCell<Vec<Option<Answer>>>);

impl<Answer> Default for DenseMemo<Answer> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Answer: Clone> DenseMemo<Answer> {
    #[inline]
    pub fn get(&self, key: u32, work: impl FnOnce() -> Answer) -> Answer {
        if let Some(Some(known)) = self.0.borrow().get(key as usize) {
            return known.clone();
        }
        self.work_out(key as usize, work)
    }

    #[inline(never)]
    fn work_out(&self, key: usize, work: impl FnOnce() -> Answer) -> Answer {
        let answer = work();
        let mut answers = self.0.borrow_mut();
        if answers.len() <= key {
            answers.resize(key + 1, None);
        }
        answers[key].insert(answer).clone()
    }
}
