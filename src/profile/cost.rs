//! The time and the memory that some code took.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Allocations and bytes are those of one run, and are estimates if only some were recorded.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Cost {
    /// Of all the samples, from 0 to 1.
    pub share: f64,
    pub allocations: f64,
    pub bytes: f64,
}

/// One of the two things that are measured.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Weight {
    Time,
    Bytes,
}

impl Cost {
    pub fn weight(self, weight: Weight) -> f64 {
        match weight {
            Weight::Time => self.share,
            Weight::Bytes => self.bytes,
        }
    }

    /// Puts the slowest first, and of those that tie the one that allocates most.
    pub fn by_time(&self, other: &Self) -> Ordering {
        other.share.total_cmp(&self.share).then(self.by_bytes(other))
    }

    /// Puts the one that allocates most first.
    pub fn by_bytes(&self, other: &Self) -> Ordering {
        other.bytes.total_cmp(&self.bytes)
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.share += other.share;
        self.allocations += other.allocations;
        self.bytes += other.bytes;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        let mut total = Self::default();
        costs.for_each(|cost| total += cost);
        total
    }
}
