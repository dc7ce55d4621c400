//! Which Julia gave the facts, and so by whose rules they are read.

use std::fmt;

use super::rulebook::{JULIA_1_10, JULIA_1_11, JULIA_1_12, JULIA_1_13, Rulebook};

/// It displays as its version: `1.12.5`.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pub version: [u32; 3],
    pub support: Support,
    /// The release's own rules or, if it has none, those of the nearest release that has.
    pub rules: &'static Rulebook,
}

/// How far a release's rules are known.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Support {
    /// The tests run on it.
    Run,
    /// Its rules were read from its source, and never run.
    Read,
    Unknown,
}

/// Oldest first.
const KNOWN: [(&Rulebook, Support); 4] = [
    (&JULIA_1_10, Support::Run),
    (&JULIA_1_11, Support::Read),
    (&JULIA_1_12, Support::Run),
    (&JULIA_1_13, Support::Read),
];

impl Release {
    pub fn of(version @ [major, minor, _]: [u32; 3]) -> Self {
        let latest = KNOWN.into_iter().rfind(|(rules, _)| rules.series <= [major, minor]);
        let (rules, support) = latest.unwrap_or(KNOWN[0]);
        let support = if rules.series == [major, minor] { support } else { Support::Unknown };
        Self { version, support, rules }
    }

    /// For a capture that an older rlyeh made by the rules of 1.12 alone. It lacks facts that the
    /// rules of an earlier series would ask for.
    pub fn with_rules_since_1_12(self) -> Self {
        let is_earlier = self.rules.series < JULIA_1_12.series;
        Self { rules: if is_earlier { &JULIA_1_12 } else { self.rules }, ..self }
    }

    /// Whether the tests run on this series of Julia.
    pub fn is_tested(self) -> bool {
        self.support == Support::Run
    }

    /// The series that the tests run on, as `1.10 and 1.12`.
    pub fn tested_series() -> String {
        let run = KNOWN.iter().filter(|known| known.1 == Support::Run);
        run.map(|known| known.0.to_string()).collect::<Vec<String>>().join(" and ")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.version;
        write!(out, "{major}.{minor}.{patch}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_takes_its_own_rules_or_the_nearest() {
        for (version, series, support) in [
            ([1, 9, 4], [1, 10], Support::Unknown),
            ([1, 10, 12], [1, 10], Support::Run),
            ([1, 11, 9], [1, 11], Support::Read),
            ([1, 12, 5], [1, 12], Support::Run),
            ([1, 13, 0], [1, 13], Support::Read),
            ([1, 14, 0], [1, 13], Support::Unknown),
            ([2, 0, 0], [1, 13], Support::Unknown),
        ] {
            let release = Release::of(version);
            assert_eq!((release.rules.series, release.support), (series, support), "{release}");
        }
    }
}
