//! The program's methods, as calls to pick from.

use std::ops::Range;

use anyhow::{Context, Result};

use super::Explorer;
use crate::read::Defined;

#[derive(Clone, Debug)]
pub struct MethodEntry {
    /// With the declared types: `scale(x::Any, by::Int64)`.
    pub call: String,
    /// The bytes of each type in `call` that is abstract, for the user to replace.
    pub needs: Vec<Range<usize>>,
    pub file: String,
    pub line: u32,
}

impl Explorer {
    /// In the order of the source.
    pub fn offers(&mut self) -> Result<Vec<MethodEntry>> {
        self.guarded(|explorer| {
            explorer.require_julia("the list of the program's methods")?;
            let defined = explorer.reader.defined_methods();
            let mut offers: Vec<_> = defined
                .context("Julia could not list the methods")?
                .into_iter()
                .map(offer)
                .collect();
            offers.sort_by(|a, b| (&a.file, a.line, &a.call).cmp(&(&b.file, b.line, &b.call)));
            Ok(offers)
        })
    }
}

fn offer(Defined { function, file, line, parameters }: Defined) -> MethodEntry {
    let mut call = function + "(";
    let mut needs = Vec::new();
    for (index, parameter) in parameters.iter().enumerate() {
        call += &format!("{}{}::", if index == 0 { "" } else { ", " }, parameter.name);
        needs.extend(parameter.is_abstract.then_some(call.len()..call.len() + parameter.ty.len()));
        call += &parameter.ty;
    }
    MethodEntry { call: call + ")", needs, file, line }
}
