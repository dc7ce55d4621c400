//! The Julia of a test suite, which has started us once and comes back for each assertion.
//!
//! It visits as a REPL does. A visit starts with Julia's greeting, and ends with our empty line.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Repl;
use crate::read::{Items, text_request};
use crate::unix;

/// The package expects this very line. Its number changes whenever both must change together.
const GREETING: &str = "rlyeh assertions 1\n";

pub struct Suite(Repl);

/// One run of `check`.
pub struct Assertion {
    /// Whether the answer is to be JSON's values, and not text.
    pub wants_data: bool,
    /// Julia's working directory.
    pub directory: PathBuf,
    /// The folder of the package that is checked, or else that directory.
    pub folder: PathBuf,
    pub arguments: Vec<String>,
}

impl Suite {
    /// Returns once the first assertion has come.
    pub fn attach() -> Result<Self> {
        let mut socket = unix::inherited_socket()
            .context("this command is for `@test_rlyeh` in the Julia package Rlyeh")?;
        socket.write_all(GREETING.as_bytes())?;
        Repl::attach().map(Self)
    }

    pub fn assertion(&self) -> Result<Assertion> {
        let assertion = self.0.reader().perform("assertion", |items| {
            self.0.keep_method_tables(items.number()?);
            let (wants_data, directory) = (items.truth()?, items.string()?.into());
            let (folder, arguments) = (items.string()?.into(), items.all(Items::string)?);
            Ok(Assertion { wants_data, directory, folder, arguments })
        });
        assertion.context("Julia did not say what to check; RLYEH_LOG=FILE records why")
    }

    /// Ends the visit, and waits for the next. Tells whether one has come.
    pub fn answer(&self, status: u8, printed: &Value, complaints: &str) -> bool {
        let mut request = format!("verdict {status}");
        write_term(&mut request, printed);
        write_term(&mut request, &complaints.into());
        self.0.reader().perform(&request, |items| items.atom().map(drop));
        self.0.await_next_visit()
    }
}

/// An object is its names, and then its values.
fn write_term(out: &mut String, value: &Value) {
    match value {
        Value::Null => *out += " nothing",
        Value::Number(number) if number.as_i64().is_none() => *out += &format!(" (float {number})"),
        Value::Bool(_) | Value::Number(_) => *out += &format!(" {value}"),
        Value::String(text) => *out += &text_request("", text),
        Value::Array(items) => {
            *out += " (list";
            items.iter().for_each(|item| write_term(out, item));
            *out += ")";
        }
        Value::Object(fields) => {
            *out += " (object";
            fields.keys().for_each(|name| *out += &format!(" :{name}"));
            fields.values().for_each(|field| write_term(out, field));
            *out += ")";
        }
    }
}
