use crate::run;

#[test]
fn the_calls_of_a_capture_are_not_run() {
    let verified = run(&["verify", "--format=json"]);
    let objects = verified.objects();
    assert!(!objects.is_empty());
    for object in objects {
        assert_eq!((&object["ran"], object.get("same")), (&false.into(), None));
        assert!(object["reason"].as_str().unwrap().contains("capture"), "{object}");
    }
    verified.success();
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::process::Command;

    use serde_json::json;

    use crate::{BINARY, Run};

    const PROGRAM: &str = "
        double(x) = 2x
        die() = ccall(:_exit, Cvoid, (Cint,), 3)
        @generated fatal(x) = die()
        calls_fatal(x) = fatal(x)
        forever() = while true end

        # The promise is false, so merging the two calls changes the result.
        const COUNT = Ref(0)
        Base.@assume_effects :total @noinline liar(x) = COUNT[] += x
        deceived(x) = liar(x) + liar(x)
    ";

    fn on_program(arguments: &[&str], calls: &[&str]) -> Run {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program.jl");
        std::fs::write(&program, PROGRAM).unwrap();
        let calls = calls.iter().flat_map(|call| ["--call", call]);
        Run::of(Command::new(BINARY).args(arguments).arg(program).args(calls))
    }

    #[test]
    fn a_difference_is_named_and_gives_status_one() {
        let verified = on_program(&["verify"], &["double(2)", "deceived(1)", "double(::Int)"]);
        let lines: Vec<_> = verified.out.lines().collect();
        assert_eq!((verified.status, lines[0]), (1, "double(2): same"));
        assert!(lines[1].starts_with("deceived(1): DIFFERENT: "), "{}", lines[1]);
        assert!(lines[2].starts_with("double(::Int): not verified: "), "{}", lines[2]);
    }

    #[test]
    fn verify_goes_on_after_a_crash_and_a_hang() {
        let calls = ["die()", "forever()", "missing_name(1)", "double(2)"];
        let verified = on_program(&["verify", "--format=json", "--timeout=15"], &calls);
        let objects = verified.objects();
        let says = |at: usize, key, words| objects[at][key].as_str().unwrap().contains(words);
        assert!(says(0, "reason", "died while running the original call"), "{}", verified.out);
        assert!(says(1, "reason", "still running the original call"), "{}", verified.out);
        assert!(says(2, "error", "`missing_name` is not defined"), "{}", verified.out);
        assert_eq!(objects[3], json!({"call": "double(2)", "ran": true, "same": true}));
        assert_eq!(verified.status, 2);
    }

    #[test]
    fn show_goes_on_after_a_generator_ends_julia() {
        let shown = on_program(&["show", "--format=json"], &["calls_fatal(1)", "double(2)"]);
        let objects = shown.objects();
        let error = objects[0]["error"].as_str().unwrap();
        assert!(error.contains("died while expanding a generated function"), "{error}");
        assert_eq!((shown.status, &objects[1]["return_type"]), (2, &json!("Core.Int64")));
    }
}
