//! Findings as a SARIF 2.1.0 log, which code scanning and editors read.

use std::collections::BTreeSet;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::github::explanation;
use super::review::Summary;
use super::workspace::Workspace;
use crate::diagnostics::{Finding, Severity, SourceLoc};
use crate::triage::CommentProblem;

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub struct Log {
    rules: BTreeSet<&'static str>,
    results: Vec<Value>,
    failures: Vec<Value>,
}

impl Log {
    pub fn add(&mut self, call: &str, finding: &Finding, is_note: bool, workspace: &Workspace) {
        let Finding { cause, occurrences } = finding;
        let level = match occurrences[0].kind.severity {
            _ if is_note => "note",
            Severity::Error => "error",
            _ => "warning",
        };
        let parts = cause.related.iter().map(|(part, place)| (part, place));
        let others = occurrences[1..].iter().map(|it| (&it.message, &it.place));
        let related = [(&cause.message, &cause.place)].into_iter().chain(parts).chain(others);
        let related = related.enumerate().map(|(id, (text, place))| {
            json!({"id": id, "physicalLocation": location(place, workspace), "message": message(text)})
        });
        let text = explanation(call, finding).join("\n");
        let mut result = self.result(cause.kind, level, &text, &occurrences[0].place, workspace);
        result["relatedLocations"] = related.collect();
        self.results.push(result);
    }

    pub fn fail(&mut self, why: &str) {
        self.failures.push(json!({"level": "error", "message": message(why)}));
    }

    pub fn finish(mut self, summary: &Summary, workspace: &Workspace) -> Result<String> {
        for CommentProblem { kind, place, message } in &summary.problems {
            let result = self.result(kind, "warning", message, place, workspace);
            self.results.push(result);
        }
        let (is_whole, mut notifications) = (self.failures.is_empty(), self.failures);
        if !summary.gone.is_empty() {
            let text = summary.gone_lines().join("\n");
            notifications.push(json!({"level": "note", "message": message(&text)}));
        }
        let rule =
            |id: &&str| json!({"id": id, "shortDescription": message(&id.replace('-', " "))});
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "rlyeh",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": self.rules.iter().map(rule).collect::<Value>(),
                }},
                "invocations": [{
                    "executionSuccessful": is_whole,
                    "toolExecutionNotifications": notifications,
                }],
                "results": self.results,
            }],
        });
        Ok(serde_json::to_string_pretty(&log)? + "\n")
    }

    fn result(
        &mut self,
        rule: &'static str,
        level: &str,
        text: &str,
        place: &SourceLoc,
        workspace: &Workspace,
    ) -> Value {
        self.rules.insert(rule);
        let locations = [json!({"physicalLocation": location(place, workspace)})];
        json!({"ruleId": rule, "level": level, "message": message(text), "locations": locations})
    }
}

/// In SARIF `[text](target)` is a link, and Julia's `fs[i](x)` must not be taken for one.
fn message(text: &str) -> Value {
    let is_like_link = text.contains("](");
    let escape = || text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": if is_like_link { escape() } else { text.to_owned() }})
}

fn location(place: &SourceLoc, workspace: &Workspace) -> Value {
    let uri = utf8_percent_encode(&workspace.path(&place.file), ESCAPED_IN_PATH).to_string();
    json!({
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": place.line.max(1)},
    })
}
