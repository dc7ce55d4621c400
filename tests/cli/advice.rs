//! Follows each piece of advice to the letter. The finding must go, and the result must stay.
//!
//! A case, in any `.txt` file of `advice/`, is a title, some keys and a program. A line that starts
//! with `- ` is there only before the change, and one with `+ ` only after it. That goes for keys too.
//!
//! ```text
//! == a global that is assigned once
//! # call: price(2.0)
//! # cause: untyped-global tax
//! # advice: Write `const` before
//! - tax = 0.2
//! + const tax = 0.2
//! price(net) = net * tax
//! ```
//!
//! | key | meaning |
//! |---|---|
//! | `call` | what is checked and run, `main()` by default; its arguments cannot use the program's names |
//! | `cause` | the kind and the name |
//! | `advice`, `message` | words that each must have; may be repeated |
//! | `place` | words of the line that is given as the place to change |
//! | `throws` | the exception before the change, after which the call must succeed |
//! | `run` | an expression to run in place of the call, which may use the program's names |
//! | `option` | a flag of `check` |
//! | `paste` | `warntype` or `typed`: Julia's listing is checked in place of the program |
//! | `keys` | for advice that only the explorer gives, the keys that show it |
//!
//! Where a cause gives the lines to write, the program after the change must have just those.
//!
//! Each version of a program is a module of one file, so that a few Julias serve for all.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{BINARY, Run, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/advice");

/// A case's keys and program, before the change or after it.
struct Version {
    module: String,
    keys: Vec<(String, String)>,
    code: String,
}

impl Version {
    fn read(module: String, text: &str, own: &str, other: &str) -> Self {
        let (mut keys, mut code) = (Vec::new(), String::new());
        for line in text.lines().filter(|line| !line.starts_with(other)) {
            let line = line.strip_prefix(own).unwrap_or(line);
            match line.strip_prefix("# ").and_then(|line| line.split_once(": ")) {
                Some((key, value)) => keys.push((key.to_owned(), value.to_owned())),
                None => writeln!(code, "{line}").unwrap(),
            }
        }
        Self { module, keys, code }
    }

    fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.keys.iter().filter(move |it| it.0 == key).map(|it| &*it.1)
    }

    fn get<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.all(key).next()
    }

    fn plain_call(&self) -> &str {
        self.get("call").unwrap_or("main()")
    }

    fn call(&self) -> String {
        format!("--call={}.{}", self.module, self.plain_call())
    }

    /// Has `run.jl` write the listing that a paste or the explorer's advice is judged by.
    fn listing(&self) -> String {
        let form = self.get("paste").or(self.get("keys").map(|_| "typed"));
        let write = |form| format!("listing({}, :{form}, :({}))\n", self.module, self.plain_call());
        form.map(write).unwrap_or_default()
    }

    fn outcome(&self) -> String {
        format!("outcome({}, :({}))", self.module, self.get("run").unwrap_or(self.plain_call()))
    }

    fn listing_file(&self, folder: &Path) -> String {
        folder.join(format!("{}.txt", self.module)).to_str().unwrap().to_owned()
    }

    fn check(&self) -> Vec<&str> {
        ["check", "--format=json"].into_iter().chain(self.all("option")).collect()
    }

    fn findings(&self, folder: &Path, checked: &Checked) -> Vec<Value> {
        let of_listing = || {
            let run = run(&[&self.check()[..], &[&self.listing_file(folder)]].concat());
            run.objects().pop().expect(&run.err)
        };
        let object = checked.get(&self.call()).cloned().unwrap_or_else(of_listing);
        object["findings"].as_array().unwrap_or_else(|| panic!("{object}")).clone()
    }

    fn screen(&self, folder: &Path, keys: &str) -> String {
        let input = match self.get("paste") {
            Some(_) => vec![self.listing_file(folder)],
            None => vec!["all.jl".to_owned(), self.call(), "--no-reference".to_owned()],
        };
        let command = ["render", "--size=600x60", "--keys", keys];
        run_in(folder, Command::new(BINARY).args(command).args(input)).success()
    }
}

/// What `check` says of each call.
type Checked = BTreeMap<String, Value>;

/// One Julia for each set of options.
fn check_all<'a>(folder: &Path, versions: impl Iterator<Item = &'a Version>) -> Checked {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for version in versions.filter(|it| it.listing().is_empty()) {
        groups.entry(version.check()).or_default().push(version.call());
    }
    let check = |(command, calls): (Vec<&str>, Vec<String>)| {
        let run = run_in(folder, Command::new(BINARY).args(command).arg("all.jl").args(&calls));
        assert_eq!(run.objects().len(), calls.len(), "{}", run.err);
        calls.into_iter().zip(run.objects())
    };
    groups.into_iter().flat_map(check).collect()
}

struct Case {
    title: String,
    before: Version,
    after: Version,
}

impl Case {
    /// What is wrong with the advice that is given before the change.
    fn misadvice(&self, folder: &Path, checked: &Checked, program: &str) -> Option<String> {
        let before = &self.before;
        let (kind, name) = before.get("cause").unwrap().split_once(' ').unwrap();
        assert!(before.get("advice").is_some(), "{}", self.title);
        if let Some(keys) = before.get("keys") {
            let screen = before.screen(folder, keys);
            let is_shown = before.all("advice").chain([kind]).all(|words| screen.contains(words));
            return (!is_shown).then(|| screen.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let findings = before.findings(folder, checked);
        let is_expected = |cause: &&Value| {
            let has = |key| before.all(key).all(|it| cause[key].as_str().unwrap().contains(it));
            let line = program.lines().nth(cause["line"].as_u64().unwrap() as usize - 1);
            let is_at = |words| cause["file"] == "all.jl" && line.unwrap().contains(words);
            (cause["kind"] == kind && cause["name"] == name)
                && (has("advice") && has("message") && before.all("place").all(is_at))
                && rewritten(program, &cause["rewrite"])
                    .is_none_or(|it| it.contains(&self.after.code))
        };
        let causes: Vec<_> = findings.iter().map(|finding| &finding["cause"]).collect();
        (!causes.iter().any(is_expected)).then(|| format!("before: {}", summary(&findings)))
    }

    /// What is still found after the change. The explorer explains even a value that does no
    /// harm, so for its advice on a program Julia's own listing is the judge.
    fn remainder(&self, folder: &Path, checked: &Checked) -> Option<String> {
        let after = &self.after;
        if let (Some(keys), Some(_)) = (after.get("keys"), after.get("paste")) {
            let screen = after.screen(folder, keys);
            return after.all("advice").any(|words| screen.contains(words)).then_some(screen);
        }
        let findings = after.findings(folder, checked);
        (!findings.is_empty()).then(|| format!("after: {}", summary(&findings)))
    }
}

/// The program with the lines that a cause gives, if it gives any.
fn rewritten(program: &str, rewrite: &Value) -> Option<String> {
    let [first, last] = ["first_line", "last_line"].map(|key| rewrite[key].as_u64());
    let new = rewrite["lines"].as_array()?.iter().map(|line| line.as_str().unwrap());
    let mut lines: Vec<_> = program.lines().collect();
    lines.splice(first? as usize - 1..last? as usize, new);
    Some(lines.join("\n"))
}

fn summary(findings: &[Value]) -> String {
    let keys = ["kind", "name", "file", "line", "message", "advice", "rewrite"];
    let one = |finding: &Value| keys.map(|key| finding["cause"][key].to_string()).join(" ");
    findings.iter().map(one).collect::<Vec<_>>().join("\n    ")
}

/// `ADVICE=words` keeps the cases with these words in their file's name or their title.
fn cases() -> Vec<Case> {
    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.filter(|it| it.extension() == Some("txt".as_ref())).collect();
    files.sort();
    let mut cases = Vec::new();
    for file in files {
        for case in format!("\n{}", fs::read_to_string(&file).unwrap()).split("\n== ").skip(1) {
            let ((title, text), number) = (case.split_once('\n').unwrap(), cases.len());
            cases.push(Case {
                title: format!("{}: {title}", file.file_name().unwrap().display()),
                before: Version::read(format!("Before{number}"), text, "- ", "+ "),
                after: Version::read(format!("After{number}"), text, "+ ", "- "),
            });
        }
    }
    cases.retain(|case| case.title.contains(&std::env::var("ADVICE").unwrap_or_default()));
    cases
}

/// Runs in the folder, where it finds the package `Tables` as if Pkg had installed it.
fn run_in(folder: &Path, command: &mut Command) -> Run {
    let depots = std::env::var("JULIA_DEPOT_PATH").unwrap_or_default();
    command.env("JULIA_DEPOT_PATH", format!("{depots}:{FOLDER}/depot"));
    command.env("JULIA_LOAD_PATH", format!("{FOLDER}/depot/packages:@stdlib"));
    Run::of(command.current_dir(folder))
}

#[test]
fn following_the_advice_cures_the_finding_and_keeps_the_result() {
    let (cases, folder) = (cases(), tempfile::tempdir().unwrap());
    let (folder, versions) = (folder.path(), cases.iter().flat_map(|it| [&it.before, &it.after]));
    let module = |it: &Version| format!("module {}\n{}end\n", it.module, it.code);
    let program: String = versions.clone().map(module).collect();
    let mut script = format!("include(\"all.jl\")\n{}", include_str!("advice/run.jl"));
    for Case { before, after, .. } in &cases {
        let (old, new, thrown) = (before.outcome(), after.outcome(), before.get("throws"));
        script.extend([before.listing(), after.listing()]);
        writeln!(script, "judge({old}, {new}, {:?})", thrown.unwrap_or_default()).unwrap();
    }
    fs::write(folder.join("all.jl"), &program).unwrap();
    fs::write(folder.join("run.jl"), script).unwrap();

    let julia = std::env::var("JULIA").unwrap_or("julia".into());
    let verdicts =
        run_in(folder, Command::new(julia).args(["--startup-file=no", "run.jl"])).success();
    let verdicts: Vec<_> = verdicts.lines().filter_map(|it| it.strip_prefix("verdict ")).collect();
    assert_eq!(verdicts.len(), cases.len());
    let checked = check_all(folder, versions);

    let mut failures = String::new();
    for (case, verdict) in cases.iter().zip(verdicts) {
        let difference = (verdict != "right").then(|| verdict.to_owned());
        for fault in [
            case.misadvice(folder, &checked, &program),
            case.remainder(folder, &checked),
            difference,
        ] {
            failures.extend(fault.map(|fault| format!("{}\n    {fault}\n", case.title)));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
