//! The root of an instability, in the user's words.

use strum::IntoStaticStr;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum CauseKind {
    UntypedGlobal,
    CapturedVariable,
    AbstractArgument,
    AbstractField,
    UnnarrowedField,
    AbstractElement,
    ValueInType,
    TooManyMethods,
    RecursionLimit,
    NoMethod,
    UndefinedName,
    MergedBranches,
    CaughtException,
    /// Inference cannot see into what makes the value, as with `eval` or a `ccall`.
    OpaqueResult,
    MissingFact,
    /// The tests have never run on this Julia, and its own inference does not bear ours out.
    UntestedJulia,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Cause {
    pub kind: CauseKind,
    pub name: String,
    /// What is wrong, as a sentence without its full stop.
    pub statement: String,
    pub advice: String,
    /// The line to change.
    pub place: SourceLoc,
    /// Other lines that play a part, each with that part.
    pub related: Vec<(String, SourceLoc)>,
    /// Tells the cause from others of its kind and name.
    pub identity: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SourceLoc {
    pub file: String,
    pub line: u32,
    /// The line's text, where it is the user's own and known.
    pub source: Option<String>,
}

impl Cause {
    /// Equal for two that are the same cause.
    pub fn key(&self) -> (CauseKind, String, String) {
        (self.kind, self.name.clone(), self.identity.clone())
    }
}

impl std::fmt::Display for SourceLoc {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
