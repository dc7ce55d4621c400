//! The method list: the program's methods, as calls to pick from.

use anyhow::{Context, Result};

use super::{Inquiry, Program};
use crate::julia::MethodEntry;

/// Its answer is in the order of the source.
#[derive(Debug)]
pub struct ListMethods;

impl Inquiry for ListMethods {
    type Answer = Vec<MethodEntry>;
    const WHAT: &str = "the list of the program's methods";
    const MAY_LOAD_FILES: bool = true;

    fn of_program(self, Program { connection, .. }: &mut Program) -> Result<Self::Answer> {
        let methods = connection.julia(Self::WHAT)?.methods(connection.input.package());
        let mut methods = methods.context("Julia could not list the methods")?;
        methods.sort_by(|a, b| (&a.file, a.line, &a.call).cmp(&(&b.file, b.line, &b.call)));
        Ok(methods)
    }
}
