//! `rlyeh allocs`: the heap allocations that each call can make.

use anyhow::Result;
use serde::Serialize;

use super::args::{Format, Subject};
use super::batch::each_call;
use super::output::{Status, emit, json_line, report_failure};
use crate::diagnostics::allocs::{Allocation, When};
use crate::explore::{Explorer, ListAllocations, Query, Stage};
use crate::ir::escaped;
use crate::view::{self, Row};

pub fn allocs(subject: &Subject, format: Format) -> Result<Status> {
    let ask = |explorer: &mut Explorer, call: &str| {
        explorer.set_plain(format == Format::Json);
        explorer.ask(ListAllocations(Query::root(call, subject.common.layers, Stage::Typed)))
    };
    each_call(subject, ask, |call, outcome| {
        let sites: Vec<_> = match outcome {
            Ok(found) => found.into_iter().map(|(_, site)| site).collect(),
            Err(error) => return report_failure(call, &error, format),
        };
        match format {
            Format::Text => emit(&text(call, &sites))?,
            Format::Json => {
                emit(&json_line(&Listed { call, sites: sites.iter().map(json).collect() })?)?
            }
        }
        Ok(Status::Done)
    })
}

/// Nearly every line can throw, so only JSON lists what errors allocate.
fn text(call: &str, sites: &[Allocation]) -> String {
    let line = |indent: usize, row: &Row| format!("{:indent$}{}\n", "", row.to_string().trim_end());
    let mut text = format!("{}: {}\n", escaped(call), view::allocation_count(sites.iter()));
    let mut listed = sites.iter().filter(|site| site.when != When::Error).peekable();
    let end = if listed.peek().is_some() { "\n" } else { "" };
    for site in listed {
        text = text + "\n" + &line(0, &view::allocation(site, sites));
        text.extend(view::allocation_details(site).iter().map(|row| line(2, row)));
    }
    text + end
}

#[derive(Serialize)]
struct Listed<'a> {
    call: &'a str,
    sites: Vec<Site<'a>>,
}

#[derive(Serialize)]
struct Site<'a> {
    file: &'a str,
    line: u32,
    #[serde(rename = "type")]
    ty: &'a str,
    when: &'static str,
    loop_depth: usize,
    reason: &'a str,
    advice: Option<&'a str>,
    escape: Vec<Step<'a>>,
    path: Vec<&'a str>,
}

#[derive(Serialize)]
struct Step<'a> {
    part: &'a str,
    file: &'a str,
    line: u32,
}

fn json(site: &Allocation) -> Site<'_> {
    let steps = site.escape.iter().map(|(part, at)| Step { part, file: &at.file, line: at.line });
    Site {
        file: &site.place.file,
        line: site.place.line,
        ty: &site.qualified,
        when: site.when.into(),
        loop_depth: site.loop_depth,
        reason: &site.reason,
        advice: site.advice.as_deref(),
        escape: steps.collect(),
        path: site.path.iter().map(|call| &**call).collect(),
    }
}
