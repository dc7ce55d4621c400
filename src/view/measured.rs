//! Measured time and memory as text.

use super::{Role, Row, place};
use crate::profile::{Cost, Frame, Profile, Run};

/// The cells of [`column`].
const COLUMN: usize = 11;
/// From these shares of the time on, a figure stands out.
const NOTABLE_SHARE: f64 = 0.05;
const HEAVY_SHARE: f64 = 0.3;
/// With fewer samples than these, a share is a rough guess.
const FEW_SAMPLES: u64 = 100;
/// Two times that differ by less than this factor may be the same.
const NOISE: f64 = 1.1;
/// How many rows each table of a report has at most.
const LISTED_LINES: usize = 20;
const LISTED_LEAVES: usize = 5;

pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".to_owned() } else { format!("{:.0}%", share * 100.0) }
}

/// To about three digits, with the unit that keeps it under a thousand.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / step, unit + 1);
    }
    let is_whole = unit == 0 && value.fract() == 0.0;
    let decimals = if is_whole || value >= 99.95 { 0 } else { 1 + usize::from(value < 9.995) };
    format!("{value:.decimals$}{}", units[unit])
}

fn time(seconds: f64) -> String {
    scaled(seconds * 1e9, 1000.0, &[" ns", " µs", " ms", " s"])
}

fn count(allocations: f64) -> String {
    scaled(allocations.round(), 1000.0, &["", " k", " M", " G"])
}

pub fn size(bytes: f64) -> String {
    scaled(bytes.round(), 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB"])
}

fn share_role(share: f64) -> Role {
    match share {
        HEAVY_SHARE.. => Role::Unstable,
        NOTABLE_SHARE.. => Role::Union,
        _ => Role::Dim,
    }
}

/// ` 85% 1.20G `, with blanks for what is zero.
pub fn column(cost: Cost) -> Row {
    let share = if cost.share > 0.0 { percent(cost.share) } else { String::new() };
    let bytes = match cost.bytes > 0.0 {
        true => scaled(cost.bytes.round(), 1024.0, &["B", "K", "M", "G", "T"]),
        false => String::new(),
    };
    let row = Row::of(share_role(cost.share), format!("{share:>4} "));
    row.and(Role::Remark, format!("{bytes:>5} ")).fitted(COLUMN)
}

/// `85% of the time, 28.0 M allocations, 1.20 GiB`.
pub fn brief(cost: Cost) -> Row {
    let row = Row::of(share_role(cost.share), format!("{} of the time", percent(cost.share)));
    match cost.allocations > 0.0 {
        true => row.and(Role::Remark, format!(", {}", memory(cost.allocations, cost.bytes))),
        false => row,
    }
}

fn memory(allocations: f64, bytes: f64) -> String {
    match allocations.round() {
        0.0 => "no allocations".to_owned(),
        1.0 => format!("1 allocation, {}", size(bytes)),
        _ => format!("{} allocations, {}", count(allocations), size(bytes)),
    }
}

/// `3.10 s a run, 28.0 M allocations, 1.20 GiB`.
pub fn totals(run: &Run) -> String {
    format!("{} a run, {}", time(run.seconds), memory(run.allocations as f64, run.bytes as f64))
}

/// `3.10 s → 1.20 s (2.6× faster), 28.0 M → 0 allocations, 1.20 GiB → 0 B`.
pub fn comparison(before: &Run, after: &Run) -> Row {
    let (role, verdict) = match before.seconds / after.seconds {
        factor if factor >= NOISE => (Role::Good, format!("{factor:.1}× faster")),
        factor if factor <= 1.0 / NOISE => (Role::Unstable, format!("{:.1}× slower", 1.0 / factor)),
        _ => (Role::Dim, "about the same".to_owned()),
    };
    let [times, counts, sizes] = [
        [before, after].map(|run| time(run.seconds)),
        [before, after].map(|run| count(run.allocations as f64)),
        [before, after].map(|run| size(run.bytes as f64)),
    ]
    .map(|pair| pair.join(" → "));
    Row::of(Role::Plain, times)
        .and(role, format!(" ({verdict})"))
        .and(Role::Plain, format!(", {counts} allocations, {sizes}"))
}

/// How far the figures can be trusted.
pub fn basis(profile: &Profile) -> Vec<String> {
    let plural =
        |count: u64, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let samples = plural(profile.samples, "sample");
    let mut notes = Vec::new();
    match &profile.run {
        None => notes.push(format!("{samples}, and any allocations as they were recorded")),
        Some(run) => {
            let (runs, threads) = (plural(run.runs, "run"), plural(run.threads.into(), "thread"));
            notes.push(format!("{samples} of {runs} on {threads}"));
            if run.allocation_rate < 1.0 {
                let every = 1.0 / run.allocation_rate;
                notes.push(format!("allocations by line are estimated from 1 in {every:.1}"));
            } else if run.allocations > 0 {
                notes.push("every allocation was recorded".to_owned());
            }
            notes.extend(run.is_mutating.then(|| "arguments evaluated anew for each run".into()));
        }
    }
    notes
        .extend((profile.samples < FEW_SAMPLES).then(|| "too few samples for exact shares".into()));
    notes
}

/// What `rlyeh profile` prints.
pub fn report(call: &str, profile: &Profile) -> Vec<Row> {
    let mut heading = Row::of(Role::Title, call);
    if let Some(run) = &profile.run {
        heading.push(Role::Plain, format!(": {}", totals(run)));
        if run.gc_share > 0.0 {
            heading.push(Role::Plain, format!(", {} collecting garbage", percent(run.gc_share)));
        }
    }
    let mut rows = vec![heading, Row::of(Role::Dim, format!("  {}", basis(profile).join("; ")))];
    let mut lines = profile.own_lines();
    let width = lines.iter().map(|(it, _)| place(&it.file, it.line).len()).max().unwrap_or(0);
    let line = |frame: &Frame| format!("{:width$}  {}", place(&frame.file, frame.line), frame.text);
    let left_out = lines.split_off(lines.len().min(LISTED_LINES));
    rows.extend(table("your line, with the libraries that it calls", &lines, line));
    if !left_out.is_empty() {
        let rest = left_out.iter().map(|line| line.1).sum();
        rows.push(table_row(rest, format!("{} more lines", left_out.len())));
    }
    let mut leaves = profile.leaves();
    leaves.retain(|leaf| leaf.1.share > 0.0);
    leaves.truncate(LISTED_LEAVES);
    rows.extend(table("what was running", &leaves, |it| format!("{}  {}", it.name(), it.file)));
    rows
}

fn table(title: &str, costs: &[(&Frame, Cost)], name: impl Fn(&Frame) -> String) -> Vec<Row> {
    if costs.is_empty() {
        return Vec::new();
    }
    let heading = format!("{:>6} {:>12} {:>9}  {title}", "time", "allocations", "bytes");
    let rows = costs.iter().map(|&(frame, cost)| table_row(cost, name(frame)));
    [Row::default(), Row::of(Role::Dim, heading)].into_iter().chain(rows).collect()
}

fn table_row(cost: Cost, name: String) -> Row {
    let (allocations, bytes) = match cost.allocations > 0.0 {
        true => (count(cost.allocations), size(cost.bytes)),
        false => Default::default(),
    };
    Row::of(share_role(cost.share), format!("{:>6}", percent(cost.share)))
        .and(Role::Remark, format!(" {allocations:>12} {bytes:>9}  "))
        .and(Role::Plain, name.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_and_fit_their_column() {
        let times = [2.5e-9, 0.000_999_7, 0.13, 3.1, 4000.0].map(time);
        assert_eq!(times, ["2.50 ns", "1.00 ms", "130 ms", "3.10 s", "4000 s"]);
        assert_eq!([0.0, 999.0, 1000.0, 28e6].map(count), ["0", "999", "1.00 k", "28.0 M"]);
        assert_eq!([48.0, 1010.0, 1.5e9].map(size), ["48 B", "0.99 KiB", "1.40 GiB"]);
        let cells = |share, bytes| column(Cost { share, allocations: 1.0, bytes }).to_string();
        assert_eq!([cells(1.0, 1.5e9), cells(0.001, 0.0)], ["100% 1.40G ", " <1%       "]);
    }

    #[test]
    fn a_comparison_says_which_way_the_time_went() {
        let run = |seconds, allocations| Run {
            seconds,
            allocations,
            bytes: 16 * allocations,
            ..Run::default()
        };
        let said = |before, after| comparison(&before, &after).to_string();
        assert_eq!(
            said(run(3.1, 64), run(1.2, 0)),
            "3.10 s → 1.20 s (2.6× faster), 64 → 0 allocations, 1.00 KiB → 0 B"
        );
        assert!(said(run(1.0, 0), run(2.0, 0)).contains("2.0× slower"));
        assert!(said(run(1.0, 0), run(1.05, 0)).contains("about the same"));
    }
}
