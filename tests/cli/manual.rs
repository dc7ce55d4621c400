//! Runs each `$ rlyeh …` of the manual, and compares what it prints with the lines below it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{BINARY, Run};

/// Stands for any lines that an example leaves out.
const GAP: &str = "⋮";
/// What these print depends on the machine, or on a package of the reader's.
const UNREPEATABLE: [&str; 4] = ["profile ", "doctor", "setup", "check ."];

fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let (mut all, mut is_open) = (Vec::<(&str, Vec<&str>)>::new(), false);
    for line in page.lines() {
        let quoted = line.strip_prefix("    ").or(line.is_empty().then_some(""));
        match (quoted, quoted.and_then(|it| it.strip_prefix("$ rlyeh "))) {
            (_, Some(command)) => {
                all.push((command, Vec::new()));
                is_open = true;
            }
            (Some(text), None) if is_open => all.last_mut().unwrap().1.push(text),
            _ => is_open = false,
        }
    }
    all
}

/// Empty lines do not count.
fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match (expected, printed) {
        (["", rest @ ..], _) => fits(rest, printed),
        (_, ["", rest @ ..]) => fits(expected, rest),
        ([gap, rest @ ..], _) if gap.trim() == GAP => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [same, others @ ..]) => line == same && fits(rest, others),
        _ => expected.is_empty() && printed.is_empty(),
    }
}

#[test]
fn each_example_prints_what_the_manual_shows() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let (mut count, mut faults) = (0, Vec::new());
    for path in pages.chain([PathBuf::from("README.md")]) {
        for (command, expected) in examples(&fs::read_to_string(&path).unwrap()) {
            if UNREPEATABLE.iter().any(|it| command.starts_with(it)) {
                continue;
            }
            let ran = Run::of(Command::new(BINARY).args(shell_words::split(command).unwrap()));
            count += 1;
            if !fits(&expected, &Vec::from_iter(ran.out.lines().map(str::trim_end))) {
                faults.push(format!("{}: rlyeh {command}\n{}{}", path.display(), ran.out, ran.err));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count >= 15, "only {count} examples were found");
}
