//! The commands that take each call in turn, where one bad call does not stop the others.

use anyhow::{Result, bail, ensure};

use super::args::{Format, Print, Subject};
use super::output::{complain, emit, json_line, report_failure};
use super::{Status, json, progress};
use crate::explore::{Agreement, Entry, Explorer, Input, Page, Query, Stage, Step};
use crate::julia::Abort;
use crate::opt::Pass;
use crate::view::{self, Listing, Outline, Toggle, Toggles};

pub fn show(print: &Print, stage: Stage) -> Result<Status> {
    print_each(print, |explorer, call| {
        let page = whole_page(explorer, &print.query(call, stage))?;
        let is_compared =
            !print.subject.common.no_reference && stage != Stage::Lowered && page.form.is_none();
        let agreement = is_compared.then(|| explorer.agreement(&page.claims)).transpose()?;
        match print.format {
            Format::Text => {
                let is_audited = stage != Stage::Lowered && !explorer.has_lapsed();
                let audit = if is_audited { explorer.audit(&page.query)? } else { None };
                let caution = audit.map(|audit| format!("{}\n", view::audit(&audit)));
                Ok(caution.unwrap_or_default() + &text(print, &page, agreement.as_ref()))
            }
            Format::Json => json_line(&json::shown(&page, agreement.as_ref())),
        }
    })
}

pub fn diff(print: &Print, pass: Pass, against: Option<&str>) -> Result<Status> {
    print_each(print, |explorer, call| {
        let stage = against.map_or(Ok(Stage::Diff(pass)), |other| explorer.versus(other))?;
        // Of all the listings, the one that they are compared with is left out.
        if against.is_some() && print.subject.calls.is_empty() && explorer.versus(call)? == stage {
            return Ok(String::new());
        }
        let page = whole_page(explorer, &print.query(call, stage))?;
        match print.format {
            Format::Text => Ok(text(print, &page, None)),
            Format::Json => json_line(&json::diffed(&page)),
        }
    })
}

pub fn open(subject: &Subject) -> Result<(Explorer, Vec<Entry>)> {
    let input = subject.input()?;
    let is_live = matches!(input, Input::Live(_));
    ensure!(
        !is_live || !subject.calls.is_empty(),
        "name the call to explore, as in --call 'f(1.0, ::Int)'"
    );
    let mut explorer =
        progress::during(if is_live { "starting Julia" } else { "reading" }, || {
            Explorer::open(&input, &Abort::default(), progress::MONITOR.clone())
        })?;
    if subject.common.no_reference {
        explorer.forgo_reference();
    }
    let entries = explorer.entries(&subject.calls)?;
    Ok((explorer, entries))
}

/// Starts a new Julia if an earlier call ended the last one, and tells whether it did.
pub fn revive(explorer: &mut Explorer, subject: &Subject) -> Result<bool> {
    let is_lost = explorer.has_lost_julia();
    if is_lost {
        *explorer = open(subject)?.0;
    }
    Ok(is_lost)
}

pub fn warn(explorer: &mut Explorer) {
    explorer.new_warnings().iter().for_each(|warning| complain("warning", warning));
}

fn print_each(
    print: &Print,
    describe: impl Fn(&mut Explorer, &str) -> Result<String>,
) -> Result<Status> {
    let (mut explorer, entries) = open(&print.subject)?;
    let mut status = Status::Done;
    let mut separator = "";
    for Entry { call, .. } in &entries {
        revive(&mut explorer, &print.subject)?;
        let outcome = progress::during(call, || describe(&mut explorer, call));
        warn(&mut explorer);
        match outcome {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => {
                emit(&format!("{separator}{answer}"))?;
                separator = if print.format == Format::Text { "\n" } else { "" };
            }
            Err(error) => {
                status = Status::Failed;
                report_failure(call, &error, print.format)?;
            }
        }
    }
    explorer.close();
    Ok(status)
}

/// The page for a query, which must be followed to its end.
fn whole_page(explorer: &mut Explorer, query: &Query) -> Result<Page> {
    let page = explorer.page(query)?;
    let frame = &page.summary.heading;
    match page.lost {
        None => Ok(page),
        Some(Step::Compiled) => bail!("Julia compiles {frame} for no wider signature"),
        Some(Step::Call(site, _)) => {
            bail!("%{} of {frame} has no such callee; › marks those that have one", site.index + 1)
        }
    }
}

fn text(print: &Print, page: &Page, julia: Option<&Agreement>) -> String {
    let outline = Outline::of(page);
    let toggles = (Toggles::default().with(Toggle::LongTypes, true))
        .with(Toggle::Costs, print.costs)
        .with(Toggle::Effects, print.effects);
    let comparison = julia.and_then(Agreement::comparison);
    let listing = Listing { comparison, ..Listing::new(page, &outline, toggles) };
    view::report(&listing, julia).iter().map(|row| format!("{row}\n")).collect()
}
