//! What differs in types between Julia's releases.

use super::Ty;

#[derive(Debug)]
pub struct TypeRules {
    pub unions: UnionLimit,
    /// Whether a recursive signature also counts as grown when it gains a `where` or a `Type{X}`,
    /// or reuses an earlier type inside a parameter.
    pub has_strict_growth: bool,
    /// The parts of types that Julia declares free of mutation, whatever their fields.
    pub mutation_free: &'static [Ty],
}

impl TypeRules {
    pub const SINCE_1_12: TypeRules = TypeRules {
        unions: UnionLimit::ByName,
        has_strict_growth: false,
        mutation_free: &[Ty::TYPEOF_VARARG, Ty::TYPE_NAME, Ty::UNION, Ty::UNION_ALL],
    };
}

/// How a union that has grown too large is cut back.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnionLimit {
    /// Members merge with those of an ancestor's name too, and unrelated ones stay, however many.
    ByName,
    /// An abstract member counts twice, only members of one name merge, and a union that is still
    /// too large becomes `Any`.
    Strict,
}
