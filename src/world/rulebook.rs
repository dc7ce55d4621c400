//! What differs between the compilers of Julia's releases: one table for each series.

use std::fmt;

/// It displays as its series: `1.12`.
#[derive(Debug)]
pub struct Rulebook {
    /// The major and minor version.
    pub series: [u32; 2],
}

pub const JULIA_1_10: Rulebook = Rulebook { series: [1, 10] };
pub const JULIA_1_11: Rulebook = Rulebook { series: [1, 11] };
pub const JULIA_1_12: Rulebook = Rulebook { series: [1, 12] };
pub const JULIA_1_13: Rulebook = Rulebook { series: [1, 13] };

impl fmt::Display for Rulebook {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.series[0], self.series[1])
    }
}
