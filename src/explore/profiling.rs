//! The requests that take a profile, or hand one over.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::session::Session;
use super::{Failure, Input, Inquiry, Outcome, Page, Program, Query, Request, ShowPage};
use crate::profile::{self, Profile, Progress};

const IN_A_REPL: &str = "rlyeh runs nothing in your REPL. Take a profile there, with \
                         `using Profile; @profile f(x)`, and then open `@rlyeh f(x)`.";
const WITHOUT_JULIA: &str = "Measuring runs the call, so it needs Julia and the program: \
                             rlyeh prog.jl --call 'f(1.0)'";

/// Runs a call in a new Julia, and gives the query's page with what that measured.
#[derive(Debug)]
pub struct Measure {
    pub query: Query,
    /// With values.
    pub call: String,
    pub progress: Progress,
}

impl Measure {
    /// Why an input cannot be run, if it cannot.
    pub fn obstacle(input: &Input) -> Option<&'static str> {
        match input {
            Input::Live(_) => None,
            Input::Repl(_) => Some(IN_A_REPL),
            _ => Some(WITHOUT_JULIA),
        }
    }
}

impl Request for Measure {
    type Answer = Page;

    fn run(self, session: &mut Session) -> Outcome<Page> {
        let Input::Live(options) = &session.input else {
            return Err(Failure::Unavailable(Self::obstacle(&session.input).unwrap_or("").into()));
        };
        let profile = profile::run(options, &self.call, &session.abort, &self.progress)?;
        KeepProfile(self.query.call.clone(), Arc::new(profile)).run(session)?;
        ShowPage(self.query).run(session)
    }
}

/// Makes a profile that of a call.
pub struct KeepProfile(pub String, pub Arc<Profile>);

impl Inquiry for KeepProfile {
    type Answer = ();

    fn of_program(self, program: &mut Program) -> Result<()> {
        program.connection.reader.set_profile(&self.0, &serde_json::to_string(&*self.1)?);
        program.profiles.keep(&self.0, self.1);
        Ok(())
    }
}

/// The profile that a capture holds for a call.
pub struct RecallProfile(pub String);

impl Inquiry for RecallProfile {
    type Answer = Arc<Profile>;
    const WHAT: &str = "a profile";

    fn of_program(self, program: &mut Program) -> Result<Arc<Profile>> {
        let stored = program.connection.reader.profile(&self.0);
        let stored =
            stored.context("the capture holds no profile of it; give the program (.jl)")?;
        Profile::from_json(&stored).map(Arc::new).context("the capture's profile is damaged")
    }
}
