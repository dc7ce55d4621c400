use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread;

use super::*;
use crate::types::Module;

fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn refusal(options: Options) -> String {
    format!("{:#}", start(&options, &Abort::default()).err().unwrap())
}

fn load_error(program: &str) -> String {
    let directory = tempfile::tempdir().unwrap();
    format!("{:#}", start_on(&directory.path().join("bad.jl"), program, patient()).err().unwrap())
}

/// Options for a shell script that stands in for Julia.
fn impostor(directory: &Path, script: &str) -> Options {
    let path = directory.join("julia");
    // Another process writes it: a file that any of our threads has open cannot be run.
    let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\""];
    assert!(Command::new("/bin/sh").args(write).arg(&path).arg(script).status().unwrap().success());
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    Options { julia: Some(path), ..patient() }
}

#[test]
fn names_what_is_missing() {
    let absent = || Some("no-such-thing".into());
    assert_mentions(&refusal(Options { julia: absent(), ..patient() }), &["cannot run", "--julia"]);
    assert_mentions(&refusal(Options { program: absent(), ..patient() }), &["cannot read no-such"]);
    assert_mentions(&refusal(Options { project: absent(), ..patient() }), &["no project at"]);
    assert_mentions(&refusal(Options { program: Some("src".into()), ..patient() }), &["directory"]);
    let usings = vec!["NoSuchPackage".into()];
    assert_mentions(&refusal(Options { usings, ..patient() }), &["NoSuchPackage", "--project"]);
}

#[test]
fn tells_julia_from_other_programs() {
    let directory = tempfile::tempdir().unwrap();
    let message = refusal(impostor(directory.path(), "echo unknown option >&2"));
    assert_mentions(&message, &["is not Julia", "unknown option"]);
    let silent = impostor(directory.path(), "sleep 1000");
    let message = refusal(Options { timeout: Duration::from_millis(100), ..silent });
    assert_mentions(&message, &["did not answer in time"]);
}

#[test]
fn passes_a_channel_to_juliaup_first() {
    let directory = tempfile::Builder::new().suffix(" my apps").tempdir().unwrap();
    let script = "[ $1 = +lts ] || { echo $1 is not installed; exit 1; }\n\
                  echo julia 1 10 9 >&0; echo ready >&0";
    let launcher = impostor(directory.path(), script).julia.unwrap();
    let with = |channel| Options {
        julia: Some(format!("{} {channel}", launcher.display()).into()),
        ..patient()
    };
    assert!(start(&with("+lts"), &Abort::default()).is_ok());
    assert_mentions(&refusal(with("+1.11")), &["juliaup add 1.11", "+1.11 is not installed"]);
}

#[test]
fn names_a_version_that_is_too_old_or_does_not_load_the_server() {
    let directory = tempfile::tempdir().unwrap();
    let old = refusal(impostor(directory.path(), "echo julia 1 9 4 >&0; echo syntax; exit 1"));
    assert_mentions(&old, &["is Julia 1.9.4", "1.10 to 1.13"]);
    let new = refusal(impostor(directory.path(), "echo julia 2 0 1 >&0; echo syntax; exit 1"));
    assert_mentions(&new, &["Julia 2.0.1 died while loading rlyeh's own code", "syntax"]);
    assert!(!old.contains("syntax") && !new.contains("program"), "{old}\n{new}");
}

#[test]
fn serves_without_a_depot_a_home_or_a_working_directory() {
    let directory = tempfile::tempdir().unwrap();
    let julia = patient().launcher().found().unwrap();
    let script = format!(
        "mkdir \"$0.d\"; cd \"$0.d\"; rmdir \"$0.d\"\n\
         HOME=a JULIA_DEPOT_PATH= JULIA_LOAD_PATH= exec '{}' \"$@\"",
        julia.display()
    );
    let reader = start(&impostor(directory.path(), &script), &Abort::default()).unwrap();
    let world = World::new(Rc::new(reader));
    // A name with the relative home directory in it is no secret.
    let ty = ty(&world, "Val{:banana}");
    assert_eq!(world.types.show(ty), "Val{:banana}");
}

#[test]
fn does_not_blame_the_program_for_a_fault_of_the_server() {
    let directory = tempfile::tempdir().unwrap();
    let julia = patient().launcher().found().unwrap();
    let script = format!(
        "RLYEH_SERVER=$(printf %s \"$RLYEH_SERVER\" | sed 's/  name_root_modules()/  gone()/')\n\
         exec '{}' \"$@\"",
        julia.display()
    );
    let message = refusal(Options { cache: None, ..impostor(directory.path(), &script) });
    assert_mentions(&message, &["rlyeh's own code failed in Julia 1.", "gone"]);
    assert!(!message.contains("program"), "{message}");
}

#[test]
fn warns_of_an_untested_version_and_gives_up_on_a_hang() {
    let directory = tempfile::tempdir().unwrap();
    let script = "echo julia 1 99 0 >&0; echo ready >&0; read _; echo '(' >&0; sleep 1000";
    let options = Options { timeout: Duration::from_secs(3), ..impostor(directory.path(), script) };
    let reader = Rc::new(start(&options, &Abort::default()).unwrap());
    let world = World::new(reader.clone());
    assert_eq!((world.max_methods(Module::BASE), world.facts.failure()), (None, None));
    assert_mentions(&reader.warnings().concat(), &["1.99.0 is untested", "unreadable"]);

    assert_eq!(world.max_methods(Module::MAIN), None);
    assert_mentions(&world.facts.failure().unwrap(), &["still answering", "--timeout"]);
    let capture = directory.path().join("out.jlir");
    assert!(reader.save(&[], &capture).is_err() && !capture.exists());
}

#[test]
fn points_at_the_line_that_stops_a_program_from_loading() {
    assert_mentions(&load_error("x = 1\nf(x = )\n"), &["does not parse", "bad.jl:2"]);
    let thrown = load_error("println(\"so far\")\nf() = error(\"boom\")\n\nf()\n");
    assert_mentions(&thrown, &["threw while loading", "bad.jl:2", "boom", "so far"]);
    assert_mentions(&load_error("\n\nexit(3)\n"), &["called exit()", "bad.jl:3", "PROGRAM_FILE"]);
    let killed = load_error("print(\"x\"^10^7); ccall(:raise, Cint, (Cint,), 9)");
    assert_mentions(&killed, &["died while loading", "SIGKILL"]);
    assert!(killed.len() < 5000);
}

#[test]
fn an_abort_ends_a_program_that_never_loads_and_what_it_started() {
    let directory = tempfile::tempdir().unwrap();
    let (program, ids) = (directory.path().join("spin.jl"), directory.path().join("ids"));
    let spin = r#"
        child = run(`sleep 1000`; wait = false)
        write("$(@__DIR__)/partial", "$(getpid()),$(getpid(child))")
        mv("$(@__DIR__)/partial", "$(@__DIR__)/ids")
        while true end"#;
    fs::write(&program, spin).unwrap();
    let abort = Abort::default();
    let options = Options { program: Some(program), ..patient() };
    thread::scope(|scope| {
        let starting = scope.spawn(|| start(&options, &abort).err().unwrap().to_string());
        while !ids.exists() && !starting.is_finished() {
            thread::sleep(Duration::from_millis(20));
        }
        abort.abort();
        assert_eq!(starting.join().unwrap(), "Julia was stopped");
    });
    assert!(loading::have_ended(&fs::read_to_string(ids).unwrap()));
}

#[test]
fn a_load_is_timed_from_its_last_new_file() {
    let directory = tempfile::tempdir().unwrap();
    let loading = |file: &str| {
        let script = format!(
            "echo julia 1 12 5 >&0; echo loading >&0\n\
             for n in 1 2 3 4 5 6 7 8 9 10; do echo progress reached {file} >&0; sleep 0.4; done\n\
             echo ready >&0"
        );
        Options { timeout: Duration::from_secs(3), ..impostor(directory.path(), &script) }
    };
    assert!(start(&loading("$n.jl"), &Abort::default()).is_ok());
    assert_mentions(&refusal(loading("same.jl")), &["still loading the program", "never ends"]);
}
