//! `check --repeats`, and what the diffs and the explorer say of repeats.

use serde_json::Value;

use crate::commands::{calls_of, object};
use crate::run;

const REPEATS: &str = "tests/cli/repeats.jlir";

/// A call, and the rest of each `finds:` and `stays:` line below it.
struct Case<'a> {
    call: &'a str,
    finds: Vec<&'a str>,
    stays: Vec<&'a str>,
}

fn cases() -> Vec<Case<'static>> {
    let case = |text: &'static str| {
        let with = |key| text.lines().filter_map(|line| line.strip_prefix(key)).collect();
        let call = text.lines().next().unwrap();
        Case { call, finds: with("# finds: "), stays: with("# stays: ") }
    };
    include_str!("repeats.jl").split("\n# capture: ").skip(1).map(case).collect()
}

fn screen(call: &str, keys: &str, size: &str) -> String {
    run(&["render", REPEATS, "--call", call, "--keys", keys, "--size", size]).success()
}

#[test]
fn each_call_has_just_its_findings() {
    let checked = run(&["check", REPEATS, "--repeats", "--format=json"]).objects();
    assert_eq!(checked.len(), cases().len());
    for (Case { call, finds, stays }, checked) in cases().into_iter().zip(checked) {
        let findings = checked["findings"].as_array().unwrap();
        assert_eq!(findings.len(), finds.len(), "{call}: {checked}");
        let aliases = stays.iter().filter(|it| it.contains("may be"));
        assert_eq!(checked["notes"].as_array().unwrap().len(), aliases.count(), "{call}");
        for (finding, expected) in findings.iter().zip(finds) {
            let [kind, name] = ["kind", "name"].map(|key| finding["cause"][key].as_str().unwrap());
            let mut words = expected.split(" ;; ");
            assert_eq!(words.next(), Some(&*format!("{kind} {name}")), "{call}");
            assert!(words.all(|it| finding.to_string().contains(it)), "{call}: {finding}");
        }
    }
}

#[test]
fn repeats_are_off_unless_asked_for() {
    let out = run(&["check", REPEATS]).success();
    assert!(out.contains("--repeats") && !out.contains("-call"), "{out}");
}

#[test]
fn a_repeat_that_must_stay_says_why_in_the_explorer() {
    let staying: Vec<_> = cases().into_iter().filter(|case| !case.stays.is_empty()).collect();
    assert!(staying.len() >= 2);
    for (Case { call, stays, .. }, keys) in staying.iter().flat_map(|it| [(it, "f"), (it, "S")]) {
        let screen = screen(call, keys, "260x50");
        assert!(stays.iter().all(|words| screen.contains(words)), "{screen}");
    }
}

#[test]
fn a_note_says_what_it_is_before_a_narrow_window_cuts_it() {
    let shown = |call| screen(call, "f", "80x24");
    assert!(shown("in_place!(::Vector{Float64})").contains(": must stay: `size_of(v)`"));
    let normalised = shown("normalised!(::Vector{Float64}, ::Vector{Float64})");
    assert!(normalised.contains(": not proved: `size_of(v)`"), "{normalised}");
    assert!(!shown("decayed!(::Vector{Float64})").contains("note:"));
}

#[test]
fn a_callee_with_branches_merges_whole() {
    let diffed = object("diff", REPEATS, "whole(::Vector{Float64})", &[]);
    let roots = ["before", "after"].map(|side| calls_of(&diffed[side], "sqrt_llvm").len());
    assert_eq!(roots, [2, 1]);
    let ids = |list: &Value, key: &str| -> Vec<_> {
        list.as_array().unwrap().iter().map(|it| it[key].as_u64().unwrap()).collect()
    };
    let removed = ids(&diffed["removed"], "id");
    assert!(ids(&diffed["removed"], "same_as").iter().all(|it| !removed.contains(it)));
    assert_eq!(
        ids(&diffed["before"], "id").len() - removed.len(),
        ids(&diffed["after"], "id").len()
    );
    assert_eq!(diffed["repeats"][0]["attribute"], "readonly");
}

#[test]
fn a_callee_with_a_loop_leaves_a_loop_whole() {
    let diffed = object("diff", REPEATS, "spread(::Vector{Float64})", &["--pass=licm"]);
    let root = &calls_of(&diffed["before"], "sqrt_llvm")[0]["id"];
    assert!(diffed["moved"].as_array().unwrap().iter().any(|it| it["id"] == *root), "{diffed}");
}

#[test]
fn a_diff_is_folded_unless_that_is_turned_off() {
    let diff = ["diff", REPEATS, "--call=spread(::Vector{Float64})", "--pass=licm"];
    let (folded, whole) =
        (run(&diff).success(), run(&[&diff[..], &["--unfolded"]].concat()).success());
    assert!(!whole.contains('⋮') && whole.lines().count() > 3 * folded.lines().count());
}

#[test]
fn a_fold_opens_for_its_key_and_for_a_search() {
    let folds = |keys| screen("whole(::Vector{Float64})", keys, "110x400").matches('⋮').count();
    let closed = folds("c");
    assert!(closed >= 2);
    assert_eq!([folds("cZ"), folds("cZZ"), folds("c/%25<Enter>")], [0, closed, closed - 1]);
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::process::Command;

    use super::*;
    use crate::{BINARY, Run};

    const PROGRAM: &str = r#"
const table = Dict("rate" => 0.5)
const weights = [1.0, 2.0]
@noinline total(v) = (s = 0.0; for x in v; s += x; end; s)
@noinline refill!(v) = copyto!(weights, v)
function printing(n)
    for i in 1:n
        println(i * total(weights))
    end
end
function storing(n)
    for i in 1:n
        table["rate"] = exp(table["rate"])
    end
end
function copying(v)
    for i in 1:2
        copyto!(v, (total(weights), 1.0))
    end
end
function refilling(v, counts)
    for i in 1:2
        counts[i] = total(weights) > 1
        refill!(v)
    end
end
"#;

    #[test]
    fn trust_gives_a_note_beside_unseen_code_and_nothing_beside_a_write() {
        let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
        std::fs::write(&file, PROGRAM).unwrap();
        let checked = Run::of(Command::new(BINARY).args([
            "check",
            file.path().to_str().unwrap(),
            "--repeats",
            "--format=json",
            "--call=printing(3)",
            "--call=storing(3)",
            "--call=copying([1.0, 2.0])",
            "--call=refilling([1.0, 2.0], [0, 0])",
        ]))
        .objects();
        let counts =
            |it: &Value| ["findings", "notes"].map(|key| it[key].as_array().unwrap().len());
        assert_eq!(Vec::from_iter(checked.iter().map(counts)), [[0, 1], [0, 0], [0, 1], [0, 0]]);
        let note = checked[0]["notes"][0].to_string();
        assert!(note.contains("never changes, if `weights` does not change in the loop"), "{note}");
        assert!(note.contains("`println` at line 8"), "{note}");
    }

    const SIMULATION: &str = r#"
using LinearAlgebra, Random
struct Model
    contact::Matrix{Float64}
    levels::Vector{Float64}
    travel::Matrix{Float64}
end
radius(c, work) = maximum(work .= abs.(eigvals(c)))
tally!(counts) = (for i in eachindex(counts); counts[i] += 1; end; counts[1])
function step!(model, rng, n)
    work, fresh, counts, s = Vector{Float64}(undef, 2), zeros(2), zeros(2), 0.0
    for i in 1:n
        s += radius(model.contact, work) * randn(rng) + sum(model.contact)
        fresh .= i
        model.levels .= i
        s += sum(fresh) + sum(model.levels) + rand(rng, 2)[1] + tally!(counts)
    end
    return s
end
function travels(n)
    t = zeros(n, n)
    for i in 1:n, j in 1:n
        t[i, j] = i
    end
    return t
end
function leaving(model, i, n)
    most = 0.0
    for j in 1:n
        most = max(most, model.travel[i, j])
    end
    return most
end
function simulate(n)
    model, s = Model(ones(2, 2), ones(2), travels(n)), 0.0
    for i in 1:n
        s += leaving(model, i, n) + step!(model, MersenneTwister(i), n)
    end
    return s
end
"#;

    #[test]
    fn a_simulation_gets_each_piece_of_advice_once_and_none_that_conflicts() {
        let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
        std::fs::write(&file, SIMULATION).unwrap();
        let checked = Run::of(Command::new(BINARY).arg("check").arg(file.path()).args([
            "--repeats",
            "--loops",
            "--allocations",
            "--format=json",
            "--call=simulate(::Int)",
        ]))
        .objects();
        let of_kind = |list: &str, kind: &str, key: &str| -> Vec<_> {
            let causes = checked[0][list].as_array().unwrap().iter().map(|it| &it["cause"]);
            causes.filter(|it| it["kind"] == kind).map(|it| it[key].as_str().unwrap()).collect()
        };
        assert_eq!(of_kind("notes", "invariant-call", "name"), ["radius", "sum"]);
        assert!(checked[0]["notes"][1].to_string().contains("`sum(model.contact)` is computed"));
        assert!(of_kind("notes", "invariant-call", "advice")[0].contains("`work` is only scratch"));
        assert_eq!(of_kind("findings", "strided-access", "name"), ["model.travel"]);
        let reasons = of_kind("findings", "allocation", "message");
        assert_eq!(reasons.iter().filter(|it| it.starts_with("eigvals")).count(), 1);
    }
}
