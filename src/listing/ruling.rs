//! What a pass decided about one statement, and why.

/// Statements are named by `Statement::id`.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub id: usize,
    pub fate: Fate,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fate {
    /// It repeats this statement, which takes its place.
    Removed(usize),
    /// It repeats this statement, but must run again.
    Kept(usize),
    /// It left a loop.
    Moved,
    /// Its operands do not change in its loop, but it must stay there.
    Unmoved,
}

/// A clause that may name one statement, between its two parts.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Reason {
    pub before: String,
    pub statement: Option<usize>,
    pub after: String,
}

impl Ruling {
    /// With other ids for the statements that it names.
    pub fn renumbered(mut self, id: impl Fn(usize) -> usize) -> Self {
        if let Fate::Removed(original) | Fate::Kept(original) = &mut self.fate {
            *original = id(*original);
        }
        self.reason.statement = self.reason.statement.map(&id);
        Self { id: id(self.id), ..self }
    }
}

impl Fate {
    /// The statement that this one repeats.
    pub fn original(self) -> Option<usize> {
        match self {
            Fate::Removed(original) | Fate::Kept(original) => Some(original),
            Fate::Moved | Fate::Unmoved => None,
        }
    }

    /// Whether the statement stays where it was.
    pub fn is_refusal(self) -> bool {
        matches!(self, Fate::Kept(_) | Fate::Unmoved)
    }
}

impl Reason {
    pub fn of(clause: impl Into<String>) -> Self {
        Self { before: clause.into(), ..Self::default() }
    }

    /// The statement is the subject, as in "%3 may write to `c`".
    pub fn about(statement: usize, predicate: impl Into<String>) -> Self {
        Self { before: String::new(), statement: Some(statement), after: predicate.into() }
    }
}
