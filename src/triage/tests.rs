use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::baseline::without_serials;
use super::*;
use crate::diagnostics::{
    Cause, Coverage, Finding, KindName, Look, Occurrence, Scope, SourceLoc, dynamic_call,
};
use crate::listing::Position;

/// The first and last line that each comment covers.
fn covered(text: &str) -> Vec<(u32, u32)> {
    Outline::of(text).comments.into_iter().map(|it| it.covers.into_inner()).collect()
}

#[test]
fn a_comment_covers_its_statement_or_its_method() {
    let cases: [(&str, (u32, u32)); 17] = [
        ("a = 1\nb = 2 ‼\nc = 3", (2, 2)),
        ("‼\n\n# why\nb = 2\nc = 3", (4, 4)),
        (
            "function f(x) ‼\n  for i in x[begin:end]\n  end\n  [i for i in x if i]\nend\ng() = 1",
            (1, 5),
        ),
        ("‼\n@inline function f(x)\n  x.end + :end\nend\ng() = 1", (2, 4)),
        ("‼\n\"\"\"\nend\n\"\"\"\nfunction f(x)\n  x\nend", (5, 7)),
        ("function f(x,\n  y) ‼\n  x\nend", (1, 4)),
        ("f(x) = ‼\n  x +\n  1\ng() = 1", (1, 3)),
        ("f(x) = begin ‼\n  x\nend\ng() = 1", (1, 3)),
        ("function f(x)\n  g(1,\n    x, ‼\n    2)\n  x\nend", (2, 4)),
        ("function f(x)\n  @inbounds for i in x ‼\n    g(i)\n  end\nend", (2, 2)),
        ("function f(x)\n  if x\n    1\n  elseif y ‼\n    2\n  end\nend", (4, 4)),
        ("y = map(x) do i ‼\n  i\nend\nz = 1", (1, 3)),
        ("g(x -> begin\n  a\n  b ‼\nend)", (3, 3)),
        ("module M ‼\nf() = 1\nend", (1, 1)),
        ("import Base: +, -\nf() = 1 ‼", (2, 2)),
        ("abstract type A end\nstruct B ‼\n  x\nend\nf() = 1", (2, 4)),
        ("f() = 1\n‼", (2, 2)),
    ];
    for (text, lines) in cases {
        let text = text.replace('‼', "# rlyeh: ignore box");
        assert_eq!(covered(&text), [lines], "{text}");
        assert_eq!(covered(&text.replace('\n', "\r\n")), [lines], "{text}");
    }
}

#[test]
fn text_inside_a_string_is_no_comment() {
    for code in [
        r#""‼""#,
        "\"\"\"\n\" ‼\n\"\"\"",
        r#""\" ‼""#,
        r#""$(f(")", ')', "‼")) ‼""#,
        r#"raw"$(" * "‼""#,
        "`echo ‼`",
        r#"'"' * "‼""#,
        r#"'\'' * '#' * x' * "' ‼""#,
        "#= #= =#\n‼\n=# 1",
        "# y = 1 ‼\n1",
    ] {
        let text = format!("{code} ‼").replace('‼', "# rlyeh: ignore box");
        let lines: Vec<_> = Outline::of(&text).comments.iter().map(|it| it.line).collect();
        assert_eq!(lines, [text.lines().count() as u32], "{text}");
    }
    assert_eq!(
        covered("f(#= rlyeh: ignore box =# x)\ny # why #rlyeh:ignore box"),
        [(1, 1), (2, 2)]
    );
}

#[test]
fn a_line_belongs_to_the_outermost_method() {
    let text = "module M\nfunction Base.show(io, x)\n  g(y) = y\nend\n@inline (f::F)(x)::T where T = x\n\
                x = h(1)\nstruct S\n  S() = new()\nend\nxs[f(1)] = 2\nend";
    let outline = Outline::of(text);
    let names = (1..=11).map(|line| outline.method_at(line).map_or("-", |it| &it.function));
    let expected = "- Base.show Base.show Base.show (f::F) - - S - - -";
    assert_eq!(names.collect::<Vec<_>>().join(" "), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_has_an_outline(text in r#"(# rlyeh: x|function |end|if |#=|=#|\$\(|"""|[é∘"'`\\()\[\]=, \n])*"#) {
        for comment in Outline::of(&text).comments {
            prop_assert!(comment.covers.start() <= comment.covers.end());
            prop_assert!(*comment.covers.end() as usize <= text.split('\n').count());
        }
    }
}

/// A file `p.jl`, in which each mention of a word in capitals is a dynamic call for that global.
fn program(text: &str) -> (Vec<Finding>, Silencing) {
    let mut findings = Vec::<Finding>::new();
    for (line, source) in (1..).zip(text.lines()) {
        let place = SourceLoc { file: "p.jl".into(), line, source: Some(source.into()) };
        for name in source.matches(char::is_uppercase) {
            let position = Position { calls: Vec::new(), at: 0 };
            let new =
                Occurrence::new(dynamic_call::SYMPTOM, String::new(), place.clone(), position);
            let cause = Cause::new("untyped-global", name, place.clone()).identified_by("Main");
            match findings.iter_mut().find(|it| it.cause.name == name) {
                Some(finding) => finding.occurrences.push(new),
                None if source.starts_with(name) => {
                    findings.push(Finding { cause, occurrences: vec![] })
                }
                None => findings.push(Finding { cause, occurrences: vec![new] }),
            }
        }
    }
    let mut silencing = Silencing::default();
    let file = SourceFile { path: None, outline: Outline::of(text) };
    silencing.files.insert("p.jl".into(), Arc::new(file));
    findings.retain_mut(|finding| silencing.sift(finding));
    (findings, silencing)
}

fn lines(findings: &[Finding]) -> Vec<u32> {
    findings.iter().flat_map(|it| &it.occurrences).map(|it| it.place.line).collect()
}

#[test]
fn a_comment_silences_its_kinds_at_its_lines_or_a_whole_cause() {
    let left = |first: &str, second: &str| {
        let (findings, silencing) = program(&format!("A = 1 {first}\nf() = A {second}\ng() = A"));
        (lines(&findings), silencing.count())
    };
    assert_eq!(left("", "# rlyeh: ignore box"), (vec![2, 3], 0));
    assert_eq!(left("", "# rlyeh: ignore box,dynamic-call because"), (vec![3], 1));
    assert_eq!(left("", "# rlyeh: ignore untyped-global: box"), (vec![3], 1));
    assert_eq!(left("", "# rlyeh: ignore box -- not dynamic-call"), (vec![2, 3], 0));
    assert_eq!(left("# rlyeh: ignore untyped-global", ""), (vec![], 1));
    assert_eq!(left("# rlyeh: ignore dynamic-call", ""), (vec![2, 3], 0));
}

#[test]
fn a_comment_is_unused_only_where_its_kind_was_looked_for() {
    let problems = |comment: &str, looks: [Look; 2], scope| {
        let text = format!("function f(x) # rlyeh: {comment}\n  A\n  x\nend");
        let mut seen = Coverage::default();
        seen.add_lines("p.jl".into(), [2, 3].into_iter().zip(looks));
        let problems = program(&text).1.problems(&seen, scope, false);
        problems.into_iter().map(|it| it.message).collect::<Vec<_>>().join("\n")
    };
    let (usual, exact) = (Scope::default(), [Look::Exact, Look::Skipped]);
    let unused = |kind| format!("this check found no {kind} here to silence");
    assert_eq!(problems("ignore dynamic-call, box", exact, usual), unused("box"));
    assert_eq!(problems("ignore box", [Look::Exact, Look::Unreached], usual), "");
    assert_eq!(problems("ignore box", [Look::Skipped; 2], usual), "");
    assert_eq!(problems("ignore no-method, box", [Look::Generic; 2], usual), unused("box"));
    assert_eq!(problems("ignore allocation", exact, usual), "");
    let allocations = Scope { allocations: true, ..usual };
    assert_eq!(problems("ignore allocation", exact, allocations), unused("allocation"));

    let unseen = [Look::Unreached; 2];
    assert!(problems("ignore dynamic_cal", unseen, usual).ends_with("mean `dynamic-call`?"));
    assert!(problems("ignore everything", unseen, usual).contains("the kinds are abstract-"));
    for comment in ["ignore", "disable box"] {
        assert!(problems(comment, unseen, usual).ends_with("`# rlyeh: ignore dynamic-call`"));
    }
}

#[test]
fn every_kind_in_the_manual_can_be_silenced() {
    let manual = include_str!("../../docs/causes.md");
    let tables = manual
        .split("\n\n")
        .filter(|it| it.starts_with("| kind |") || it.starts_with("| finding |"));
    let kinds: Vec<_> =
        tables.flat_map(str::lines).filter_map(|row| row.split('`').nth(1)).collect();
    assert!(kinds.len() > 25);
    for kind in kinds {
        assert!(KindName::find(kind).is_some(), "{kind} is missing from KindName::ALL");
    }
}

fn recorded(text: &str) -> String {
    let ((findings, sources), mut baseline) = (program(text), Baseline::default());
    baseline.record("p.jl", &findings, &sources);
    baseline.text().unwrap()
}

/// The lines that are new, and the functions whose findings are gone.
fn compared(old: &str, new: &str) -> (Vec<u32>, Vec<String>) {
    let (mut baseline, (mut findings, sources)) =
        (Baseline::parse(&recorded(old)).unwrap(), program(new));
    baseline.sift("p.jl", &mut findings, &sources);
    (lines(&findings), baseline.into_unmatched().into_iter().map(|it| it.function).collect())
}

#[test]
fn a_baseline_outlasts_edits_and_counts_equal_findings() {
    let old = "f(x::a) = A\ng(x) = B";
    let same = (vec![], vec![]);
    assert_eq!(compared(old, "\n\ng(x) = B\n  f(x::a) = A"), same);
    assert_eq!(compared(old, "function f(x::a)\n y = A\n y + A\nend\ng(x) = B"), same);
    assert_eq!(compared("function f()\n A\nend", "function h()\n A\nend"), same);
    assert_eq!(compared(old, "f(x::b) = A\nf(x::a) = A\ng(x) = B"), (vec![1], vec![]));
    assert_eq!(compared(old, "f(x::a) = A\ng(x) = B\nh(x) = A"), (vec![3], vec![]));
    assert_eq!(compared(old, "f(x::a) = A\ng(x) = C"), (vec![2], vec!["g".to_owned()]));
    assert_eq!(compared("f(x) = A\nf(x) = A", "f(x) = A"), (vec![], vec!["f".to_owned()]));
    assert_eq!(recorded(old), recorded("\ng(x) = B\n\nf(x::a) = A"));
}

#[test]
fn a_closure_has_one_name_whatever_its_number() {
    for name in ["#3#4", "#12#13", "#total##0#total##1"] {
        assert_eq!(
            without_serials(&format!("Vector{{var\"{name}\"{{Int64}}}}")),
            "Vector{var\"#\"{Int64}}"
        );
    }
    assert_eq!(without_serials("NTuple{3, var\"#f\"}"), "NTuple{3, var\"#f\"}");
}

#[test]
fn the_first_version_of_a_baseline_is_read_and_written() {
    let text = include_str!("../../tests/formats/baseline-1.jsonl");
    assert_eq!(recorded("f(x) = A * x\ng(x) = \"$B\""), text);
    assert_eq!(Baseline::parse(&text.replace('\n', "\r\n\n")).unwrap().text().unwrap(), text);
    let problem = |text: &str| format!("{:#}", Baseline::parse(text).err().unwrap());
    assert!(problem(&text.replace(":1,", ":2,")).contains("version 2"));
    assert!(problem(&text[..text.len() - 9]).starts_with("line 3 is not one whole"));
    assert!(problem(&format!("{text}<<<<<<< HEAD")).starts_with("line 4 starts a merge conflict"));
    assert!(problem("f(x) = 1").contains("did not write it"));
}
