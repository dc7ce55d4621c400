//! How far a value is from having one known type.

/// The most members of a union that Julia splits into branches.
pub const SMALL_UNION: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stability {
    Constant,
    Concrete,
    /// A few concrete types, which Julia handles with branches.
    SmallUnion,
    /// Abstract or boxed.
    Unstable,
    /// The value is never made or never used, so its type does no harm.
    Moot,
}

impl Stability {
    pub fn is_warned_of(self) -> bool {
        matches!(self, Stability::SmallUnion | Stability::Unstable)
    }
}
