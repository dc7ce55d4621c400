use crate::{CAUSES, run};

const MEASURED: &str = "tests/programs/profile/cases.jlir";

#[test]
fn a_capture_gives_the_measurements_that_it_keeps() {
    let object = &run(&["profile", MEASURED, "--format=json"]).objects()[0];
    assert_eq!(
        (&object["call"], &object["lines"][0]["file"]),
        (&"run(2000)".into(), &"cases.jl".into())
    );
    let text = run(&["profile", MEASURED]).success();
    assert!(
        text.contains("every allocation was recorded") && text.contains("cases.jl:22"),
        "{text}"
    );
}

#[test]
fn what_cannot_be_run_is_refused() {
    run(&["profile"]).refusal(&["name the call to run"]);
    run(&["profile", CAUSES]).refusal(&["holds no profile"]);
    run(&["profile", "tests/pastes/fragment.txt"]).refusal(&["needs Julia"]);
    run(&["profile", "--call=f()", "-o", "out.txt"]).refusal(&["ends in .jlir"]);
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::fs;
    use std::process::Command;

    use serde_json::{Value, json};

    use crate::editing::{command, julia};
    use crate::terminal::Terminal;
    use crate::{BINARY, Run, run};

    const PROGRAM: &str = "tests/programs/profile/cases.jl";

    /// With two threads, and a load path that lacks the standard library.
    fn profile(options: &[&str], calls: &[&str]) -> Run {
        let mut command = Command::new(BINARY);
        command.env("JULIA_NUM_THREADS", "2").env("JULIA_LOAD_PATH", "@");
        command.args(["profile", PROGRAM, "--format=json"]).args(options);
        Run::of(command.args(calls.iter().flat_map(|call| ["--call", call])))
    }

    fn sum(object: &Value, lines: std::ops::RangeInclusive<u64>, field: &str) -> f64 {
        let all = object["lines"].as_array().unwrap().iter();
        let chosen = all.filter(|it| lines.contains(&it["line"].as_u64().unwrap()));
        chosen.map(|it| it[field].as_f64().unwrap()).sum()
    }

    #[test]
    fn time_and_allocations_go_to_their_lines() {
        let profiled = profile(&[], &["run(2000)", "cells(1_000_000)", "spawned(10^7)"]);
        assert!(profiled.err.contains("running run(2000)"), "{}", profiled.err);
        let [few, many, spawned] = &profiled.objects()[..] else { panic!("{}", profiled.out) };
        assert!(sum(few, 9..=15, "share") > 0.5, "{few}");
        assert_eq!(
            (few["allocation_rate"].as_f64(), sum(few, 22..=22, "allocations")),
            (Some(1.0), 2000.0)
        );
        assert!(many["allocation_rate"].as_f64().unwrap() < 0.1, "{many}");
        assert!((sum(many, 22..=22, "allocations") / 1e6 - 1.0).abs() < 0.1, "{many}");
        assert!(sum(spawned, 9..=15, "share") > 0.5, "{spawned}");
    }

    #[test]
    fn arguments_are_made_anew_only_if_they_change_and_add_no_allocation() {
        let profiled = profile(&[], &["drain!([1, 2, 3]; count=3)", "same(Float64, 1000)"]);
        let facts = |it: &Value| json!([it["fresh_arguments"], it["allocations"]]);
        let facts: Vec<_> = profiled.objects().iter().map(facts).collect();
        assert_eq!(facts, [json!([true, 0]), json!([false, 0])], "{}", profiled.out);
    }

    #[test]
    fn a_call_that_cannot_be_measured_says_why() {
        let profiled =
            profile(&["--timeout=20"], &["slow(::Int)", "fails(1)", "leaves()", "forever()"]);
        let reasons = [
            "needs a value",
            "cases.jl:38\nno 1",
            "ended Julia with exit()",
            "still running the call",
        ];
        assert_eq!((profiled.status, profiled.objects().len()), (2, reasons.len()));
        for (object, reason) in profiled.objects().iter().zip(reasons) {
            assert!(object["error"].as_str().unwrap().contains(reason), "{object}");
        }
    }

    #[test]
    fn a_capture_keeps_what_was_measured() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.jlir");
        let path = path.to_str().unwrap();
        let taken = profile(&["-o", path, "--no-reference"], &["run(2000)"]).objects();
        let kept = run(&["profile", path, "--format=json"]).objects();
        assert_eq!(taken[0]["samples"], kept[0]["samples"]);
        assert_eq!(sum(&kept[0], 22..=22, "allocations"), 2000.0);
        if std::env::var_os("RLYEH_RECAPTURE").is_some() {
            fs::copy(path, super::MEASURED).unwrap();
        }
    }

    #[test]
    fn the_explorer_asks_can_be_stopped_and_compares_after_an_edit() {
        let folder = tempfile::tempdir().unwrap();
        let (program, mark) = (folder.path().join("main.jl"), folder.path().join("ran"));
        let text = "make(n) = n == 0 ? (touch(\"ran\"); while true end) : 0\nf(n) = [n]\n";
        fs::write(&program, text).unwrap();
        let mut rlyeh = command(BINARY, folder.path());
        rlyeh.args(["main.jl", "--no-reference", "--call=f(1)"]);
        let mut terminal = Terminal::spawn(rlyeh);
        terminal.press("", "returns Vector{Int64}");
        terminal.press("!\x15make(0)", "run: make(0)");
        assert!(!mark.exists());
        terminal.press("\r", "warming up");
        terminal.press("\x1b", "Cancelled.");
        terminal.press("!\r", "Measured: ");
        fs::write(&program, text.replace("[n]", "(n,)")).unwrap();
        terminal.press("", "Before the reload: ");
        terminal.press("!\r", "→ 0 allocations");
        terminal.press("q", "");
        assert!(terminal.restored());
    }

    #[test]
    fn the_repl_shows_the_profile_that_was_taken() {
        let folder = tempfile::tempdir().unwrap();
        let load = run(&["setup", "--dir", folder.path().to_str().unwrap()]).success();
        fs::copy(PROGRAM, folder.path().join("cases.jl")).unwrap();
        fs::write(folder.path().join("start.jl"), load + "using Profile; include(\"cases.jl\")")
            .unwrap();
        let mut repl = command(julia(), folder.path());
        repl.args(["--startup-file=no", "--history-file=no", "--banner=no", "--load=start.jl"]);
        let mut terminal = Terminal::spawn(repl);
        terminal.press("", "julia>");
        terminal.press("run(1); @profile run(400_000); 5 * 111\r", "555");
        terminal.press("@rlyeh no_reference=true run(1)\r", "samples of your @profile");
        terminal.press("*", "› slow(::Int64)");
        terminal.press("!", "rlyeh runs nothing in your REPL");
    }
}
