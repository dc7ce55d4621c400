//! The names of the kinds of symptom and of cause, by which a comment silences them.

use super::coverage::Look;
use super::finding::Scope;

pub struct KindName {
    pub name: &'static str,
    /// The option of `check` without which it is not looked for.
    option: Option<&'static str>,
    /// Whether a method that lacks it for abstract arguments may have it for concrete ones.
    needs_types: bool,
    /// Whether its cause is a declaration, which lies in no method.
    pub is_declared: bool,
}

const fn for_any_types(name: &'static str) -> KindName {
    KindName { needs_types: false, ..usual(name) }
}

const fn usual(name: &'static str) -> KindName {
    KindName { name, option: None, needs_types: true, is_declared: false }
}

const fn optional(name: &'static str, option: &'static str) -> KindName {
    KindName { option: Some(option), ..usual(name) }
}

const fn declared(kind: KindName) -> KindName {
    KindName { is_declared: true, ..kind }
}

impl KindName {
    pub const ALL: &[KindName] = &[
        usual("abstract-argument"),
        declared(usual("abstract-element")),
        declared(usual("abstract-field")),
        optional("allocation", "allocations"),
        for_any_types("box"),
        for_any_types("captured-variable"),
        usual("caught-exception"),
        usual("certain-error"),
        usual("dynamic-call"),
        optional("float-reduction", "loops"),
        optional("invariant-call", "repeats"),
        for_any_types("maybe-undefined"),
        usual("merged-branches"),
        usual("missing-fact"),
        usual("no-method"),
        usual("opaque-result"),
        usual("recursion-limit"),
        optional("repeated-call", "repeats"),
        usual("runtime-type"),
        optional("small-union", "unions"),
        optional("strided-access", "loops"),
        usual("too-many-methods"),
        usual("unchecked"),
        for_any_types("undefined-name"),
        usual("unknown-length-splat"),
        usual("unnarrowed-field"),
        usual("unspecialized-argument"),
        usual("untested-julia"),
        declared(for_any_types("untyped-global")),
        usual("value-in-type"),
    ];

    pub fn find(name: &str) -> Option<&'static KindName> {
        Self::ALL.iter().find(|kind| kind.name == name)
    }

    /// Whether a check that looked at some code in this way would have found it there.
    pub fn is_looked_for(&self, scope: Scope, look: Look) -> bool {
        self.option.is_none_or(|option| scope.on().contains(&option))
            && look >= if self.needs_types { Look::Exact } else { Look::Generic }
    }
}
