//! Checking every method of a package or a program.

use std::fs;

use crate::run;

#[test]
fn what_is_no_package_is_refused_before_julia_starts() {
    let folder = tempfile::tempdir().unwrap();
    let (path, project) = (folder.path().to_str().unwrap(), folder.path().join("Project.toml"));
    run(&["check", path]).refusal(&["no Project.toml"]);
    for (text, words) in [
        ("[deps]\n", "is an environment"),
        ("name = \n", "cannot read"),
        ("name = \"A; exit()\"", "is not the name of a package"),
        ("\u{feff}name = \"A\"\r\n", "cannot run `julia`"),
    ] {
        fs::write(&project, text).unwrap();
        run(&["check", path]).refusal(&[words]);
    }
    run(&["check", path, "--package=A"]).refusal(&["not both"]);
    run(&["check", "--package=A.jl"]).refusal(&["without .jl"]);
    run(&["check", path, "--workload=absent.jl"]).refusal(&["cannot read absent.jl"]);
    run(&["check", path, "--workload=a.jl", "--call=f()"]).refusal(&["with no --call"]);
    run(&["check", crate::CAUSES, "--package=A"]).refusal(&["need Julia code"]);
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::fs;
    use std::process::Command;

    use serde_json::{Value, json};

    use crate::{BINARY, Run};

    const ORBITS: &str = "tests/programs/package/Orbits";
    const DECLARED: [&str; 11] = [
        "abstract-element Set{Any}",
        "abstract-element Vector{Any}",
        "abstract-field Body.mass",
        "captured-variable count",
        "no-method +",
        "undefined-name graphemse",
        "undefined-name ofset",
        "undefined-name shfit",
        "undefined-name tow",
        "unnarrowed-field Log.notes",
        "untyped-global gravity",
    ];

    fn run(arguments: &[&str]) -> Run {
        Run::of(Command::new(BINARY).args(arguments).arg("--timeout=600"))
    }

    fn findings(answer: &Value) -> &[Value] {
        answer["findings"].as_array().unwrap()
    }

    fn cause(finding: &Value) -> String {
        ["kind", "name"].map(|key| finding["cause"][key].as_str().unwrap()).join(" ")
    }

    fn causes(answer: &Value) -> Vec<String> {
        let mut causes: Vec<_> = findings(answer).iter().map(cause).collect();
        causes.sort();
        causes
    }

    #[test]
    fn a_package_is_blamed_once_for_each_cause_and_never_for_being_generic() {
        let by_folder = run(&["check", ORBITS, "--format=json"]);
        assert_eq!(by_folder.status, 1, "{}", by_folder.err);
        let [answer] = &by_folder.objects()[..] else { panic!("{}", by_folder.out) };
        assert_eq!(answer["call"], "Orbits");
        assert_eq!(causes(answer), DECLARED);
        let field = findings(answer).iter().find(|it| cause(it).ends_with("Body.mass")).unwrap();
        let others =
            field["also"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap());
        assert_eq!(field["file"], "Orbits/ext/OrbitsUnicodeExt.jl");
        assert_eq!(Vec::from_iter(others), [14, 15, 83]);
        let checked = &answer["checked"];
        assert_eq!(checked["unloaded_extensions"], json!(["OrbitsAbsentExt (needs Absent)"]));
        assert_eq!(checked["uninferred"], json!(["count_fields(::Any)"]));

        let by_name = run(&["check", "--package=Orbits", "--project", ORBITS, "--format=json"]);
        assert_eq!(by_name.out, by_folder.out);
    }

    #[test]
    fn a_workload_adds_what_only_its_types_bring_about() {
        let workload = format!("--workload={ORBITS}/test/runtests.jl");
        let mut added = causes(&run(&["check", ORBITS, &workload, "--format=json"]).objects()[0]);
        added.retain(|it| !DECLARED.contains(&it.as_str()));
        assert_eq!(added, ["no-method -", "value-in-type Val"]);
    }

    #[test]
    fn a_program_is_checked_whole_unless_it_is_empty_or_its_workload_fails() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name).to_str().unwrap().to_owned()
        };
        let program = write("shop.jl", "tax = 0.2\nprice(x) = x * tax\ntotal(xs) = sum(xs)\n");
        let answer = &run(&["check", &program, "--format=json"]).objects()[0];
        assert_eq!(
            (&answer["call"], causes(answer)),
            (&json!("shop.jl"), vec!["untyped-global tax".into()])
        );
        assert_eq!(answer["checked"]["generic_methods"], 2);

        let broken = write("broken.jl", "\nerror(\"no data\")\n");
        run(&["check", &program, "--workload", &broken]).refusal(&["broken.jl:2", "no data"]);
        run(&["check", &write("empty.jl", "x = 1\n")]).refusal(&["no method to check"]);
    }

    #[test]
    fn the_explorer_opens_on_the_findings_and_lists_methods_with_their_keywords() {
        let screen = |keys| run(&["render", ORBITS, "--no-reference", "--keys", keys]).success();
        let first = screen("");
        assert!(first.contains("Orbits: 11 findings") && first.contains("ofset is not"), "{first}");
        let visited = screen("/Orbits.jl:16<Enter>");
        assert!(visited.contains("fall(::Any)"), "{visited}");
        let methods = screen("l/scaled");
        assert!(methods.contains("scaled(x::Float64; by::Int64, shift=…, others...)"), "{methods}");
        let opened = screen("l/scaled<Enter>");
        assert!(opened.contains("shfit") && !opened.contains("UndefKeywordError"), "{opened}");
    }
}
