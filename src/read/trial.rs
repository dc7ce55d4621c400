//! The three requests that run a call. They act on a live Julia, so no answer is remembered.

use super::reader::Reader;
use super::spell::Request;
use super::syntax::{Items, Node};
use super::terms::Terms;
use crate::types::{Ty, Types};
use crate::world::{Runnable, Verification};

const UNANSWERED: &str = "Julia could not set up the run; RLYEH_LOG=FILE records why";

impl Reader {
    /// Evaluates the arguments of a call and holds them for the runs that follow. Gives their
    /// signature, or `None` if the call has a `::Type` in place of a value.
    pub fn hold_arguments(&self, types: &Types, call: &str) -> Result<Option<Ty>, String> {
        let mut request = Request::new(types, "verify arguments");
        let text = request.string(call.as_bytes()).text().ok_or("the call is too long")?;
        let answer = self.perform(text, |items| {
            Ok(match items.atom()? {
                "type" => Ok(Some(Terms::new(types).ty(items)?)),
                "abstract" => Ok(None),
                "error" => Err(items.string()?),
                other => return Err(Node::Atom(other).unexpected("a signature")),
            })
        });
        answer.ok_or(UNANSWERED)?
    }

    /// Runs the call that is held, and then the code. An error says how Julia was lost.
    pub fn try_out(&self, types: &Types, code: &Runnable) -> Result<Verification, String> {
        let mut request = Request::new(types, "verify optimized");
        let Some(text) = request.runnable(code).text() else {
            return Ok(Verification::NotRun(
                "the optimized code is too large to send to Julia".into(),
            ));
        };
        let verification = self.perform("verify original", |items| items.truth()).and_then(|_| {
            self.perform(text, |items| match items.atom()? {
                "same" => items.all(Items::string).map(Verification::Same),
                "differs" => items.string().map(Verification::Differs),
                "skipped" => items.string().map(Verification::NotRun),
                other => Err(Node::Atom(other).unexpected("a verdict")),
            })
        });
        self.first_failure()
            .map_or(Ok(verification.unwrap_or(Verification::NotRun(UNANSWERED.into()))), Err)
    }
}
