//! `rlyeh show` and `rlyeh diff`: the page of each call, as text or as JSON.

use std::ops::Range;

use anyhow::{Result, bail};

use super::args::{Format, Print};
use super::batch::each_call;
use super::json;
use super::output::{Status, emit, json_line, report_failure};
use crate::explore::{
    Agreement, CompareWithJulia, Explorer, Page, Query, RunAudit, ShowPage, Stage, Step, Versus,
};
use crate::opt::Pass;
use crate::view::{self, Listing, Outline, Toggle, Toggles};

pub fn show(print: &Print, stage: Stage) -> Result<Status> {
    print_each(print, |explorer, call| {
        let page = whole_page(explorer, print.query(call, stage))?;
        let is_compared =
            !print.subject.common.no_reference && stage != Stage::Lowered && page.form.is_none();
        let agreement =
            is_compared.then(|| explorer.ask(CompareWithJulia(page.claims.clone()))).transpose()?;
        match print.format {
            Format::Text => {
                let is_audited = stage != Stage::Lowered && !explorer.has_lapsed();
                let audit =
                    if is_audited { explorer.ask(RunAudit(page.query.clone()))? } else { None };
                let caution = audit.map(|audit| format!("{}\n", view::audit(&audit)));
                Ok(caution.unwrap_or_default() + &text(print, &page, agreement.as_ref(), &[]))
            }
            Format::Json => json_line(&json::shown(&page, agreement.as_ref())),
        }
    })
}

pub fn diff(
    print: &Print,
    pass: &'static Pass,
    against: Option<&str>,
    is_unfolded: bool,
) -> Result<Status> {
    print_each(print, |explorer, call| {
        let mut versus = |listing: &str| explorer.ask(Versus(listing.to_owned()));
        let stage = against.map_or(Ok(Stage::Diff(pass)), &mut versus)?;
        // When every listing is compared, none is compared with itself.
        if against.is_some() && print.subject.calls.is_empty() && versus(call)? == stage {
            return Ok(String::new());
        }
        let page = whole_page(explorer, print.query(call, stage))?;
        match print.format {
            Format::Text if is_unfolded => Ok(text(print, &page, None, &[])),
            Format::Text => Ok(text(print, &page, None, &view::folds(&page))),
            Format::Json => json_line(&json::diffed(&page)),
        }
    })
}

fn print_each(
    print: &Print,
    describe: impl Fn(&mut Explorer, &str) -> Result<String>,
) -> Result<Status> {
    let mut separator = "";
    let ask = |explorer: &mut Explorer, call: &str| {
        explorer.set_plain(print.format == Format::Json);
        describe(explorer, call)
    };
    each_call(&print.subject, ask, |call, outcome| {
        match outcome {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => {
                emit(&format!("{separator}{answer}"))?;
                separator = if print.format == Format::Text { "\n" } else { "" };
            }
            Err(error) => return report_failure(call, &error, print.format),
        }
        Ok(Status::Done)
    })
}

/// The page for a query, which must be followed to its end.
fn whole_page(explorer: &mut Explorer, query: Query) -> Result<Page> {
    let page = explorer.ask(ShowPage(query))?;
    let frame = &page.summary.heading;
    match page.lost {
        None => Ok(page),
        Some(Step::Compiled) => bail!("Julia compiles {frame} for no wider signature"),
        Some(Step::Call(site, _)) => {
            bail!("%{} of {frame} has no such callee; › marks those that have one", site.index + 1)
        }
    }
}

fn text(print: &Print, page: &Page, julia: Option<&Agreement>, folds: &[Range<usize>]) -> String {
    let outline = Outline::of(page);
    let toggles = (Toggles::default().with(Toggle::LongTypes, true))
        .with(Toggle::Costs, print.costs)
        .with(Toggle::Effects, print.effects);
    let comparison = julia.and_then(Agreement::comparison);
    let listing = Listing { comparison, ..Listing::new(page, &outline, toggles) };
    view::report(&listing, julia, folds).iter().map(|row| format!("{row}\n")).collect()
}
