//! What becomes of findings: comments, the project file, baselines, annotations and SARIF.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Run, run, without_julia};

const CAPTURE: &str = "tests/cli/guard.jlir";
const PRICE: &str = "--call=price(2.0)";
const TAXED: &str = "--call=taxed(2.0)";
const PLAIN: &str = "--call=plain(2.0)";

/// A repository that has the program and its capture in the folder `my lib`.
fn checkout() -> TempDir {
    let top = tempfile::tempdir().unwrap();
    for (name, text) in [(".git", ""), ("my lib/guard.jl", include_str!("guard.jl"))] {
        write(&top.path().join(name), text);
    }
    fs::copy(CAPTURE, top.path().join("my lib/guard.jlir")).unwrap();
    top
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn check(top: &TempDir, options: &[&str]) -> Run {
    let mut command = without_julia(&[&["check", "guard.jlir"], options].concat());
    Run::of(command.current_dir(top.path().join("my lib")))
}

#[test]
fn comments_silence_findings_and_those_that_do_not_are_reported() {
    let run = run(&["check", CAPTURE, "--format=json"]);
    let objects = run.objects();
    let counts =
        objects.iter().map(|it| json!([it["findings"].as_array().unwrap().len(), it["silenced"]]));
    assert_eq!(counts.collect::<Value>(), json!([[1, 0], [1, 1], [0, 1], [0, 0]]));
    let comments = objects[3]["comments"].as_array().unwrap().iter();
    assert_eq!(
        comments.map(|it| json!([it["kind"], it["line"], it["message"]])).collect::<Value>(),
        json!([
            ["unused-comment", 24, "this check found no dynamic-call here to silence"],
            ["bad-comment", 24, "there is no kind of finding `boxx`; did you mean `box`?"],
        ])
    );

    let top = &checkout();
    assert!(check(top, &[PLAIN]).success().contains("\nguard.jl:24: unused-comment: "));
    assert!(check(top, &[PLAIN, "--allocations"]).success().contains("no allocation here"));
    assert_eq!(check(top, &[PLAIN, "--strict"]).status, 1);
    assert!(!check(top, &[PRICE]).out.contains("unused-comment"));
}

#[test]
fn the_explorer_leaves_out_what_is_silenced_and_says_how_much() {
    let screen = |call| run(&["render", CAPTURE, call, "--keys=f"]).success();
    assert!(screen(TAXED).contains("1 finding in the call tree, 1 silenced"));
    assert!(screen("--call=counter(3)").contains("No findings, 1 silenced"));
}

#[test]
fn a_baseline_leaves_what_is_new_and_names_what_is_gone() {
    let top = &checkout();
    let file = top.path().join("my lib/known");
    assert!(
        check(top, &[PRICE, "--write-baseline=known"])
            .success()
            .contains("Recorded 1 finding in known.")
    );
    let known = check(top, &[PRICE, "--baseline=known"]).success();
    assert!(known.starts_with("price(2.0): no findings, 1 in the baseline\n"), "{known}");
    let wider = check(top, &[PRICE, TAXED, "--baseline=known"]);
    assert!(
        wider.status == 1 && wider.out.contains("\nguard.jl:13: dynamic call"),
        "{}",
        wider.out
    );
    assert!(
        check(top, &[PLAIN, "--baseline=known"]).success().contains("Not looked for: 1 finding")
    );

    let text = fs::read_to_string(&file).unwrap();
    write(&file, &format!("{text}{}\n", text.lines().last().unwrap().replace("rate", "fee")));
    let gone = "is gone; update it with --write-baseline known\n  guard.jl, in price: untyped-global fee\n";
    assert!(check(top, &[PRICE, "--baseline=known"]).success().contains(gone));
    let strict = check(top, &[PRICE, "--baseline=known", "--strict", "--format=json"]);
    assert_eq!((strict.status, &strict.objects()[0]["gone"][0]["name"]), (1, &json!("fee")));
    assert!(!check(top, &[PRICE, "--call=absent()", "--baseline=known"]).out.contains("gone"));
}

#[test]
fn writing_a_baseline_loses_no_file() {
    let top = &checkout();
    check(top, &["--write-baseline=known"]).success();
    let read = |name: &str| fs::read(top.path().join("my lib").join(name)).unwrap();
    let before = [read("known"), read("guard.jl")];
    check(top, &[PLAIN, "--call=absent()", "--write-baseline=known"]).refusal(&["not written"]);
    check(top, &["--write-baseline=guard.jl"]).refusal(&["is not a baseline"]);
    assert_eq!(before, [read("known"), read("guard.jl")]);
    check(top, &["--write-baseline=absent/known"]).refusal(&["folder that exists"]);
    check(top, &["--baseline=absent"]).refusal(&["--write-baseline absent"]);
}

#[test]
fn the_project_file_gives_the_options_that_the_command_line_leaves_open() {
    let top = &checkout();
    write(&top.path().join("rlyeh.toml"), include_str!("../formats/project-1.toml"));
    check(top, &["--write-baseline=../known.jsonl"]).success();
    let asked = |options: &[&str]| {
        let [object] = &check(top, &[&["--format=json"], options].concat()).objects()[..] else {
            panic!("{options:?} checks several calls")
        };
        let is_on = |name| !object["checked"]["off"].as_array().unwrap().contains(&json!(name));
        json!([object["call"], is_on("allocations"), is_on("unions"), object["in_baseline"]])
    };
    assert_eq!(asked(&[]), json!(["price(2.0)", true, false, 1]));
    assert_eq!(
        asked(&[PLAIN, "--unions", "--allocations=false"]),
        json!(["plain(2.0)", false, true, 0])
    );
    assert_eq!(asked(&[PRICE, "--no-project-file"]), json!(["price(2.0)", false, false, 0]));
    assert!(check(top, &[]).success().ends_with("rlyeh.toml.\n"));
}

#[test]
fn a_mistake_in_the_project_file_is_given_its_line() {
    let top = &checkout();
    for (text, words) in [
        ("alocations = true", "no option `alocations`; there are call,"),
        ("unions = \"yes\"", "unions is true or false"),
        ("layers = \"cnst\"", "cnst"),
        ("baseline = [\"a\"]", "a value in quotes"),
        ("julia = \"/opt/julia\"", "only on the command line"),
        ("[check]", "no [check] above"),
        ("version = 2", "only version = 1"),
        ("own = Shop", "quoted"),
    ] {
        write(&top.path().join("rlyeh.toml"), &format!("\u{feff}# Ours\r\n{text}"));
        check(top, &[]).refusal(&["rlyeh.toml, line 2: ", words]);
    }
}

#[test]
fn annotations_and_sarif_have_paths_from_the_top_of_the_checkout() {
    let top = &checkout();
    let out = check(top, &[PRICE, PLAIN, "--format=github"]).out;
    assert!(out.starts_with("::error file=my lib/guard.jl,line=9,"), "{out}");
    assert!(
        out.contains("\n::warning file=my lib/guard.jl,line=24,title=unused-comment::"),
        "{out}"
    );

    let sarif = check(top, &[PRICE, "--call=absent()", "--format=sarif"]);
    let run = &serde_json::from_str::<Value>(&sarif.out).unwrap()["runs"][0];
    let (result, invocation) = (&run["results"][0], &run["invocations"][0]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        json!([result["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"]]),
        json!(["untyped-global", "my%20lib/guard.jl", 9])
    );
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 6);
    assert_eq!((sarif.status, &invocation["executionSuccessful"]), (2, &json!(false)));
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::process::Command;

    use super::*;
    use crate::BINARY;

    fn rlyeh(folder: &Path, arguments: &[&str]) -> Run {
        Run::of(
            Command::new(BINARY).env_remove("GITHUB_WORKSPACE").current_dir(folder).args(arguments),
        )
    }

    const PROJECT: &str = r#"name = "Shop"
uuid = "0b6c1f0e-6f0b-4d6b-9d53-0d6a4f1f2a72"
version = "0.1.0"
[weakdeps]
Dates = "ade2ca70-3891-5945-98fb-dc099432e06a"
[extensions]
ShopDatesExt = "Dates"
"#;

    /// The package lies under a folder `src`, which is not its own.
    fn shop(code: &str) -> TempDir {
        let top = tempfile::tempdir().unwrap();
        let extension =
            "module ShopDatesExt\nusing Shop, Dates\nShop.price(::Date) = Shop.rate + 1\nend\n";
        for (name, text) in [
            (".git", ""),
            ("src/Shop/Project.toml", PROJECT),
            ("src/Shop/src/Shop.jl", &format!("module Shop\n{code}\nend\n")),
            ("src/Shop/ext/ShopDatesExt.jl", extension),
        ] {
            write(&top.path().join(name), text);
        }
        top
    }

    #[test]
    fn a_package_keeps_its_baseline_in_another_checkout_after_edits() {
        let price = "price(x::Float64) = sum(y -> y * rate, (x, x))";
        let old = shop(&format!("rate = 2\nfee = 1\n{price}\ncharge(x::Int) = x + fee"));
        let written = ["check", "src/Shop", "--write-baseline=known", "--format=github"];
        let out = rlyeh(old.path(), &written).success();
        assert!(out.contains("::error file=src/Shop/src/Shop.jl,line=5,"), "{out}");

        let new = shop(&format!(
            "const fee = 1 # rlyeh: ignore untyped-global\nrate = 2\ntip = 3 # rlyeh: ignore untyped-global\n\
             twice(x::Int) = map(y -> 2y, (x, x))\ncharge(x::Int) = x + fee + tip\n\n{price}"
        ));
        let known = fs::read_to_string(old.path().join("known")).unwrap();
        assert!(known.contains(r#""file":"Shop/ext/ShopDatesExt.jl""#), "{known}");
        let without_extension = known.lines().filter(|line| !line.contains("/ext/"));
        write(
            &new.path().join("src/Shop/known"),
            &without_extension.collect::<Vec<_>>().join("\n"),
        );
        write(&new.path().join("src/Shop/rlyeh.toml"), "baseline = \"known\"");
        let run = rlyeh(&new.path().join("src"), &["check", "Shop", "--format=github"]);
        let [finding, unused, gone] = run.out.lines().collect::<Vec<_>>()[..] else {
            panic!("{}", run.out)
        };
        assert!(
            finding.starts_with("::error file=src/Shop/ext/ShopDatesExt.jl,line=3,"),
            "{finding}"
        );
        assert!(unused.starts_with("::warning file=src/Shop/src/Shop.jl,line=2,"), "{unused}");
        assert!(gone.ends_with("Shop/src/Shop.jl, in charge: untyped-global fee"), "{gone}");
    }

    #[test]
    fn an_installed_package_is_a_library_until_it_is_named() {
        let top = tempfile::tempdir().unwrap();
        let project = "name = \"Tools\"\nuuid = \"1b6c1f0e-6f0b-4d6b-9d53-0d6a4f1f2a73\"\nversion = \"2.0.0\"";
        let code = "__precompile__(false)\nmodule Tools\nlevel = 1\n\
                    @noinline inner(x) = (x + level; x)\nouter(x) = inner(x)\nend";
        let program =
            "push!(LOAD_PATH, joinpath(@__DIR__, \"Tools\"))\nusing Tools\nf(x) = Tools.outer(x)";
        for (name, text) in
            [("Tools/Project.toml", project), ("Tools/src/Tools.jl", code), ("p.jl", program)]
        {
            write(&top.path().join(name), text);
        }
        let calls = ["--call=f(1)", "--call=Tools.outer(1)"];
        rlyeh(
            top.path(),
            &[&["capture", "p.jl", "--no-reference", "-o", "p.jlir"], &calls[..]].concat(),
        )
        .success();
        let files = |options: &[&str]| {
            let run = rlyeh(top.path(), &[&["check", "p.jlir", "--format=json"], options].concat());
            run.objects().iter().map(|it| it["findings"][0]["file"].clone()).collect::<Value>()
        };
        assert_eq!(files(&[]), json!([null, null]));
        assert_eq!(files(&["--libraries"])[0], "p.jl");
        assert_eq!(files(&["--own=Tools"]), json!(["Tools/src/Tools.jl", "Tools/src/Tools.jl"]));
    }
}
