//! Findings as the workflow commands that annotate a change on GitHub.

use super::review::Summary;
use super::workspace::Workspace;
use crate::diagnostics::{Finding, SourceLoc};
use crate::ir::escaped;
use crate::triage::CommentProblem;
use crate::view;

/// `level` is `error` or `notice`.
pub fn annotation(level: &str, call: &str, finding: &Finding, workspace: &Workspace) -> String {
    let Finding { cause, occurrences } = finding;
    let title = format!("{} {}", cause.kind, cause.name);
    command(level, &occurrences[0].place, &title, &explanation(call, finding), workspace)
}

/// The lines of a finding for a reader who is shown its place.
pub fn explanation(call: &str, finding: &Finding) -> Vec<String> {
    let first = format!("{}, under {call}", finding.occurrences[0].message);
    [first].into_iter().chain(view::finding(finding)[1..].iter().map(ToString::to_string)).collect()
}

pub fn summary(summary: &Summary, workspace: &Workspace) -> String {
    let level = if summary.is_strict { "error" } else { "warning" };
    let problem = |CommentProblem { kind, place, message }: &CommentProblem| {
        command(level, place, kind, std::slice::from_ref(message), workspace)
    };
    let (gone, level) = (summary.gone_lines(), if summary.is_strict { "error" } else { "notice" });
    let gone = (!gone.is_empty())
        .then(|| format!("::{level}::{}\n", data(gone.iter().map(String::as_str))));
    summary.problems.iter().map(problem).chain(gone).collect()
}

fn command(
    level: &str,
    place: &SourceLoc,
    title: &str,
    lines: &[String],
    workspace: &Workspace,
) -> String {
    format!(
        "::{level} file={},line={},title={}::{}\n",
        property(&workspace.path(&place.file)),
        place.line,
        property(title),
        data(lines.iter().map(String::as_str)),
    )
}

pub fn failure(message: &str) -> String {
    format!("::error::{}\n", data(message.lines()))
}

/// The message of a workflow command, which must stay on one line.
fn data<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.map(|line| escaped(line).replace('%', "%25")).collect();
    lines.join("%0A")
}

fn property(text: &str) -> String {
    data([text].into_iter()).replace(':', "%3A").replace(',', "%2C")
}
