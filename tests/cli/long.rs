//! Generated functions, long enough to meet the limits that keep the work in proportion.

use std::process::Command;

use serde_json::Value;

use crate::{BINARY, Run, run};

struct Captured {
    _folder: tempfile::TempDir,
    path: String,
}

impl Captured {
    fn of(program: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [source, path] = ["long.jl", "long.jlir"].map(|it| folder.path().join(it));
        std::fs::write(&source, program).unwrap();
        let mut capture = Command::new(BINARY);
        capture
            .args(["capture", "--no-reference", "--call=main(::Int)", "-o"])
            .args([&path, &source]);
        Run::of(&mut capture).success();
        Self { _folder: folder, path: path.display().to_string() }
    }

    fn run(&self, arguments: &[&str]) -> Run {
        run(&[arguments, &[&self.path]].concat())
    }

    /// The kind and name of each cause, with the number of lines that it harms.
    fn causes(&self) -> Vec<(String, usize)> {
        let checked = self.run(&["check", "--format=json"]).objects();
        let summary = |finding: &Value| {
            let [kind, name] = ["kind", "name"].map(|it| finding["cause"][it].as_str().unwrap());
            (format!("{kind} {name}"), 1 + finding["also"].as_array().unwrap().len())
        };
        checked[0]["findings"].as_array().unwrap().iter().map(summary).collect()
    }
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| line(n) + "\n").collect()
}

#[test]
fn every_line_of_a_long_function_is_traced_to_the_root() {
    let body = lines(2500, |n| format!("x = same(x) + {n}"));
    let long = Captured::of(&format!("g = 1\nsame(x) = x\nfunction main(n)\nx = g\n{body}end"));
    assert_eq!(long.causes(), [("untyped-global g".to_owned(), 2500)]);
    let screen = long.run(&["render", "--size=100x90", "--keys=Gy"]).success();
    assert!(screen.contains("⋮ ") && screen.contains("the global g has no type"), "{screen}");
}

#[test]
fn the_one_wide_assignment_among_many_is_the_root() {
    let body = lines(200, |n| format!("n == {n} && (x = {})", if n == 150 { "g" } else { "n" }));
    let long = Captured::of(&format!("g = 1\nfunction main(n)\nx = 0\n{body}x + 1\nend"));
    assert_eq!(long.causes(), [("untyped-global g".to_owned(), 1)]);
}

#[test]
fn each_line_of_a_loop_has_the_root_that_enters_it() {
    let body = lines(100, |n| format!("n > {n} && (x += {n})"));
    let program =
        format!("function main(n)\nx = Base.inferencebarrier(n)\nfor i in 1:n\n{body}end\nend");
    assert_eq!(
        Captured::of(&program).causes(),
        [("opaque-result inferencebarrier".to_owned(), 100)]
    );
}

#[test]
fn a_trail_that_doubles_with_each_call_is_given_up_in_words() {
    let chain = lines(30, |n| format!("f{n}(x) = f{0}(f{0}(x))", n + 1));
    let long = Captured::of(&format!("g = 1\n{chain}f31(x) = x\nmain(n) = f1(g) + 1"));
    assert_eq!(long.causes(), [("missing-fact the root".to_owned(), 1)]);
}

#[test]
fn a_read_is_kept_if_too_many_writes_lie_between_it_and_its_twin() {
    let writes = |count| lines(count, |n| format!("B[] = {n}.0"));
    let (few, many) = (writes(1000), writes(1001));
    let long = Captured::of(&format!(
        "const A, B = Ref(0), Ref(0.0)\nfunction main(n)\na = A[]\n{few}b = A[]\n{many}(a, b, A[])\nend"
    ));
    let diff = long.run(&["diff", "--unfolded"]).success();
    assert_eq!(diff.matches("with no write to what it reads in between").count(), 1);
    assert_eq!(diff.matches("is too far back to rule out a write").count(), 1);
}

#[test]
fn each_of_many_nested_loops_loses_its_invariant() {
    let nest = |n| format!("while i < {n}; j = 0; while j < i; j += n * {n}; end; i += j; end");
    let long = Captured::of(&format!("function main(n)\ni = n\n{}i\nend", lines(50, nest)));
    let diff = long.run(&["diff", "--pass=licm"]).success();
    assert_eq!(diff.matches("with the same operands in every iteration").count(), 50, "{diff}");
}

#[test]
fn taint_passes_through_every_early_return() {
    let returns = lines(50, |n| format!("b == {n} && return {n}"));
    let long = Captured::of(&format!(
        "@noinline function pick(a, b, c)\na == 0 && return 0\n{returns}last = 7\nend\nmain(n) = pick(n, n, n)"
    ));
    let screen = long.run(&["render", "--layers=+taint", "--keys=<Tab><Enter>G"]).success();
    let row = screen.lines().find(|row| row.contains("last = 7::")).expect(&screen);
    assert!(row.contains("from a, b") && !row.contains("b, c"), "{row}");
}

#[test]
fn a_method_with_too_many_live_variables_is_not_inferred() {
    let (variables, blocks) = (1500, 1500);
    let body = lines(variables, |n| format!("v{n} = n"))
        + &lines(blocks, |n| format!("n == {n} && (n += 1)"))
        + &lines(variables, |n| format!("n += v{n}"));
    let long = Captured::of(&format!("function big(n)\n{body}end\nmain(n) = big(n)"));
    let shown = long.run(&["show"]).success();
    assert!(shown.contains("returns  Any") && shown.contains("too many variables"), "{shown}");
}

#[test]
fn the_one_unguarded_read_among_many_variables_is_found() {
    let guard = |n| if n == 150 { 0 } else { n };
    let body = lines(200, |n| format!("n > {n} && (v{n} = n)\nn > {} && (s += v{n})", guard(n)));
    let long = Captured::of(&format!("function main(n)\ns = 0\n{body}s\nend"));
    assert_eq!(long.causes(), [("maybe-undefined v150".to_owned(), 1)]);
}
