//! The engine behind `@test_rlyeh`. Each assertion is a whole `rlyeh check`, with its own arguments
//! and its own inference, so the two cannot disagree and no answer depends on an earlier one.

use std::env;
use std::ffi::OsString;

use anyhow::{Context, Error, Result, anyhow};
use clap::Parser;
use serde_json::Value;

use super::check::{Check, check};
use super::output::{Printed, Status, captured, complain};
use super::project;
use crate::julia::{Assertion, Suite};

#[derive(Parser)]
#[command(disable_help_flag = true)]
struct Arguments {
    #[command(flatten)]
    check: Check,
}

pub fn serve() -> Result<Status> {
    let suite = Suite::attach()?;
    loop {
        let assertion = suite.assertion()?;
        let (status, Printed { out, mut err }) = captured(|| {
            run(&assertion).unwrap_or_else(|error| {
                complain("error", &format!("{error:#}"));
                Status::Failed
            })
        });
        let printed = if assertion.wants_data {
            let objects: Vec<Value> =
                out.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
            err.extend(objects.iter().filter_map(failure));
            objects.into()
        } else {
            out.into()
        };
        if !suite.answer(status as u8, &printed, &err) {
            return Ok(Status::Done);
        }
    }
}

fn run(Assertion { wants_data, directory, folder, arguments }: &Assertion) -> Result<Status> {
    env::set_current_dir(directory)
        .with_context(|| format!("cannot enter {}", directory.display()))?;
    let own = ["check", "--repl"].into_iter().chain(wants_data.then_some("--format=json"));
    let words: Vec<_> =
        own.chain(arguments.iter().map(String::as_str)).map(OsString::from).collect();
    check(&project::parse::<Arguments>(words, Some(folder)).map_err(without_usage)?.check)
}

/// The usage of the command line would be of no help in Julia.
fn without_usage(error: Error) -> Error {
    if !error.is::<clap::Error>() {
        return error;
    }
    let text = error.to_string();
    let problem = text.split("\n\nUsage:").next().unwrap_or_default();
    anyhow!("{}", problem.trim_start_matches("error: ").trim_end())
}

/// What a line of JSON says of a call that could not be checked.
fn failure(object: &Value) -> Option<String> {
    Some(format!("{}: {}\n", object["call"].as_str()?, object["error"].as_str()?))
}
