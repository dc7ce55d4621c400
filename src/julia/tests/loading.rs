//! A package that is slow to precompile. It takes until a file `go` appears beside it.

use std::path::PathBuf;
use std::process::Command;
use std::thread;

use super::*;

struct Slow {
    directory: tempfile::TempDir,
    options: Options,
}

impl Slow {
    /// `used` is `Slow`, or `SlowUser`, which depends on it.
    fn new(used: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let file = |name: &str| directory.path().join(name);
        let id = "\"0d1f6a0e-3c57-4a5e-8f0b-6f1f4b7c9a1";
        let package = |name: &str, project: &str, code: &str| {
            fs::create_dir_all(file(&format!("{name}/src"))).unwrap();
            let project = format!("name = \"{name}\"\n{project}\n");
            fs::write(file(&format!("{name}/Project.toml")), project).unwrap();
            fs::write(file(&format!("{name}/src/{name}.jl")), code).unwrap();
        };
        let project = format!("uuid = {id}2\"\n[deps]\nSlow = {id}1\"");
        package("SlowUser", &project, "module SlowUser\nusing Slow\nend");
        let code = r#"module Slow
            cd("$(@__DIR__)/../..")
            write("partial", string(getpid()))
            mv("partial", "id"; force = true)
            while !isfile("go") sleep(0.05) end
            end"#;
        package("Slow", &format!("uuid = {id}1\""), code);
        let program = format!(
            "pushfirst!(DEPOT_PATH, \"$(@__DIR__)/depot\"); push!(LOAD_PATH, @__DIR__)\nusing {used}"
        );
        fs::write(file("main.jl"), program).unwrap();
        Self { options: Options { program: Some(file("main.jl")), ..patient() }, directory }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Loads the package, and calls `meanwhile` once its code runs.
    fn load(&self, abort: &Abort, meanwhile: impl FnOnce()) -> Result<()> {
        thread::scope(|scope| {
            let loading = scope.spawn(|| start(&self.options, abort).map(drop));
            while !self.file("id").exists() && !loading.is_finished() {
                thread::sleep(Duration::from_millis(20));
            }
            meanwhile();
            loading.join().unwrap()
        })
    }

    fn cache_files(&self) -> Vec<String> {
        let version = fs::read_dir(self.file("depot/compiled")).unwrap().next().unwrap().unwrap();
        let packages = fs::read_dir(version.path()).unwrap();
        let files = packages.flat_map(|package| fs::read_dir(package.unwrap().path()).unwrap());
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }
}

#[test]
fn precompiling_is_shown_and_outlasts_the_timeout() {
    let mut slow = Slow::new("Slow");
    slow.options.timeout = Duration::from_secs(15);
    let shown = &slow.options.precompiling;
    let wait = || {
        while shown.now().is_some_and(|it| it.1 < slow.options.timeout + Duration::from_secs(1)) {
            thread::sleep(Duration::from_millis(100));
        }
        let doing = shown.now().map(|it| it.0);
        fs::write(slow.file("go"), "").unwrap();
        assert_eq!(doing.as_deref(), Some("precompiling Slow"));
    };
    slow.load(&Abort::default(), wait).unwrap();
    assert_eq!(shown.now(), None);
}

#[test]
fn a_cancelled_load_leaves_no_lock_and_no_child() {
    let (slow, abort) = (Slow::new("SlowUser"), Abort::default());
    let mut had_lock = false;
    let cancel = || {
        had_lock = slow.cache_files().iter().any(|file| file.ends_with(".pidfile"));
        abort.abort();
    };
    assert_eq!(slow.load(&abort, cancel).unwrap_err().to_string(), "Julia was stopped");
    assert!(had_lock);
    assert_eq!(slow.cache_files(), [""; 0]);
    assert!(have_ended(&fs::read_to_string(slow.file("id")).unwrap()));
}

#[test]
fn a_package_that_never_precompiles_is_named() {
    let mut slow = Slow::new("Slow");
    slow.options.precompile_timeout = Duration::from_secs(2);
    let message = format!("{:#}", slow.load(&Abort::default(), || ()).unwrap_err());
    assert!(message.contains("still precompiling Slow after 2s"), "{message}");
    assert_eq!(slow.cache_files(), [""; 0]);
}

/// Whether the processes of a list with commas end soon.
pub fn have_ended(ids: &str) -> bool {
    (0..1000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        let states = Command::new("ps").args(["-o", "stat=", "-p", ids]).output().unwrap().stdout;
        String::from_utf8(states).unwrap().lines().all(|state| state.trim().starts_with('Z'))
    })
}
