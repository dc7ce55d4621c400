//! Notes on why a statement's result is less precise than it might be.

use std::cell::RefCell;
use std::fmt;

use crate::types::DEEPEST;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Remark {
    TooManyMethods {
        limit: usize,
    },
    NoMethod,
    UnknownCallee,
    OtherWorld,
    RecursionLimited,
    OnErrorPath,
    Deprecation,
    Sketched,
    /// Names the fact that neither Julia nor the capture gave.
    MissingFact(String),
    /// Names the construct.
    Unmodelled(String),
    GeneratorNotRun,
    NestedTooDeep,
    TooManyVariables,
    OutOfBudget,
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remark::TooManyMethods { limit } => write!(out, "more than {limit} methods match"),
            Remark::NoMethod => write!(out, "no method matches"),
            Remark::UnknownCallee => write!(out, "the function is not known"),
            Remark::OtherWorld => {
                write!(out, "the call runs in another world, whose methods are not known")
            }
            Remark::RecursionLimited => write!(out, "recursion was cut short"),
            Remark::OnErrorPath => write!(out, "this Julia does not infer the way to a throw"),
            Remark::Deprecation => write!(out, "this Julia does not infer `depwarn`"),
            Remark::Sketched => {
                write!(out, "the library is not followed further for abstract types")
            }
            Remark::MissingFact(fact) => write!(out, "missing fact: {fact}"),
            Remark::Unmodelled(construct) => write!(out, "not modelled: {construct}"),
            Remark::GeneratorNotRun => {
                write!(out, "the generated method has no code for these types")
            }
            Remark::NestedTooDeep => {
                write!(out, "the result nests more than {DEEPEST} levels deep")
            }
            Remark::TooManyVariables => {
                write!(out, "the method keeps too many variables alive through too many blocks")
            }
            Remark::OutOfBudget => write!(out, "inference ran out of its budget"),
        }
    }
}

/// The remarks on the statement that is being evaluated.
#[derive(Default)]
pub struct Remarks(RefCell<Vec<Remark>>);

impl Remarks {
    pub fn add(&self, remark: Remark) {
        let mut remarks = self.0.borrow_mut();
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub fn replace(&self, remarks: Box<[Remark]>) {
        self.0.replace(remarks.into_vec());
    }

    #[inline]
    pub fn take(&self) -> Box<[Remark]> {
        if self.0.borrow().is_empty() { Box::default() } else { self.0.take().into() }
    }
}
