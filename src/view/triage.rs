//! What comments and a baseline have made of the findings, in words.

use super::causes::counted;
use crate::triage::Entry;

/// `, 2 silenced, 1 in the baseline`, to follow a count of findings.
pub fn set_aside(silenced: usize, known: usize) -> String {
    let parts = [(silenced, "silenced"), (known, "in the baseline")].into_iter();
    parts.filter(|it| it.0 > 0).map(|(count, how)| format!(", {count} {how}")).collect()
}

/// `Shop/src/Shop.jl, in total: untyped-global rate`.
fn baseline_entry(Entry { file, function, kind, name, .. }: &Entry) -> String {
    let within = if function.is_empty() { String::new() } else { format!(", in {function}") };
    format!("{file}{within}: {kind} {name}")
}

/// The lines that say which findings of a baseline are no longer there.
pub fn gone(entries: &[Entry], baseline: &str) -> Vec<String> {
    let (count, verb) = (entries.len(), if entries.len() == 1 { "is" } else { "are" });
    let heading = format!(
        "{} of the baseline {verb} gone; update it with --write-baseline {baseline}",
        counted(count, "finding")
    );
    let lines = entries.iter().map(|entry| format!("  {}", baseline_entry(entry)));
    (count > 0).then_some(heading).into_iter().chain(lines).collect()
}

pub fn unsought(count: usize) -> String {
    format!("Not looked for: {} of the baseline.", counted(count, "finding"))
}
