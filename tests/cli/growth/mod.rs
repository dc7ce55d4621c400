//! Holds `check` against what Julia does when it runs a program. Where allocations grow with the
//! input because of dispatch there must be a finding, and in stable code there must be none.
//!
//! A case is `# call: CALL ;; cause: CAUSE`. The cause is a kind, `any`, `none`, or `none in hot`
//! where the way to the function `hot` may have findings of its own.

mod generator;

use std::process::Command;
use std::{env, fs, thread};

use serde_json::Value;

use crate::{BINARY, Run};

const WRITTEN: &str = include_str!("../../programs/growth/written.jl");
const MEASURE: &str = "tests/programs/growth/measure.jl";
/// Allocations for each further element. Dispatch makes at least one, and a growing buffer far less.
const GROWTH: f64 = 0.5;

/// `RLYEH_PROGRAMS` sets how many are generated, and `RLYEH_SEED` the first.
#[test]
fn there_is_a_finding_where_dispatch_allocates_and_none_in_stable_code() {
    let setting = |name, usual| env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, count) = (setting("RLYEH_SEED", 0), setting("RLYEH_PROGRAMS", 60));
    let generated: Vec<_> = (first..first + count).map(generator::program).collect();
    let program = WRITTEN.to_owned() + &generated.concat();
    let cases = program.lines().filter_map(|line| line.strip_prefix("# call: "));
    let (calls, causes): (Vec<_>, Vec<_>) =
        cases.map(|case| case.split_once(" ;; cause: ").unwrap()).unzip();
    let (growths, reports) = measure_and_check(&program, &calls);

    let mut faults = 0;
    for (at, call) in calls.iter().enumerate() {
        if let Some(fault) = fault(causes[at], growths[at], &reports[at]) {
            let source = generated.iter().find(|source| source.contains(call));
            println!("{}{call}: {fault}\n", source.map_or("", String::as_str));
            faults += 1;
        }
    }
    let unstable = causes.iter().filter(|cause| !cause.starts_with("none")).count();
    let growing = growths.iter().filter(|&&growth| growth >= GROWTH).count();
    println!("of {} programs, {unstable} are unstable and {growing} allocate", calls.len());
    assert_eq!(faults, 0, "the programs are printed above");
    assert!(10 * growing >= 9 * unstable, "Julia optimizes away what the programs are to show");
}

/// For each call, its allocations for each further element, and what `check` says of it.
fn measure_and_check(program: &str, calls: &[&str]) -> (Vec<f64>, Vec<Value>) {
    let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
    fs::write(&file, program).unwrap();
    let mut julia = Command::new(env::var_os("JULIA").unwrap_or("julia".into()));
    julia.args(["--startup-file=no", MEASURE]).arg(file.path()).args(calls);
    let mut check = Command::new(BINARY);
    check.args(["check", "--format=json", "--no-reference"]).arg(file.path());
    check.args(calls.iter().map(|call| format!("--call={call}")));

    let measuring = thread::spawn(move || Run::of(&mut julia).success());
    let checked = Run::of(&mut check);
    let growths: Vec<_> = measuring.join().unwrap().lines().map(|it| it.parse().unwrap()).collect();
    let reports = checked.objects();
    assert_eq!([growths.len(), reports.len()], [calls.len(); 2], "{}", checked.err);
    (growths, reports)
}

fn fault(cause: &str, growth: f64, report: &Value) -> Option<String> {
    let Some(findings) = report["findings"].as_array() else { return Some(report.to_string()) };
    let is_in_hot = |finding: &Value| finding["path"].to_string().contains("hot(");
    let is_right = match cause {
        "none" => growth < GROWTH && findings.is_empty(),
        "none in hot" => growth < GROWTH && !findings.iter().any(is_in_hot),
        // An unstable call need not allocate, and then the measurement shows nothing.
        _ if growth < GROWTH => true,
        "any" => !findings.is_empty(),
        _ => findings.iter().any(|finding| finding["cause"]["kind"] == cause),
    };
    let found = findings.iter().map(|it| format!("\n  {}: {}", it["cause"]["kind"], it["message"]));
    let found: String = found.collect();
    (!is_right).then(|| format!("{growth} allocations an element, expected {cause}, found:{found}"))
}
