//! Editing, reloading and the REPL, in a pseudo-terminal with a real Julia.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs};

use portable_pty::CommandBuilder;

use crate::terminal::Terminal;
use crate::{BINARY, run};

pub fn julia() -> OsString {
    env::var_os("JULIA").unwrap_or("julia".into())
}

pub fn command(program: impl Into<OsString>, folder: &Path) -> CommandBuilder {
    let mut command = CommandBuilder::new(program.into());
    command.cwd(folder);
    command.env("TERM", "xterm");
    for setting in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "VISUAL", "JULIA_EDITOR"]
    {
        command.env_remove(setting);
    }
    command
}

#[track_caller]
fn dismiss_failure(terminal: &mut Terminal, reason: &str) {
    terminal.press("", "The reload failed");
    terminal.press("", reason);
    terminal.press("\x1b", "Last good view");
    terminal.wait_until(|screen| !screen.contents().contains("The reload failed"));
}

#[test]
fn an_edit_is_seen_in_the_same_frame_and_a_broken_one_keeps_the_view() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("main.jl"), "include(\"-a part.jl\")\nouter(x::Int) = inner(x)\n").unwrap();
    fs::write(file("-a part.jl"), "\ninner(x::Int) = x + 1\n").unwrap();
    // It notes its arguments, and saves by renaming a new file over the old.
    let editor = "#!/bin/sh\nprintf '%s\\n' \"$@\" > arguments\n\
                  printf 'other() = 0\\n\\n\\ninner(x::Int) = x + 0.5\\n' > new; mv new \"$3\"\n";
    fs::write(file("my editor"), editor).unwrap();
    fs::set_permissions(file("my editor"), fs::Permissions::from_mode(0o755)).unwrap();

    let mut rlyeh = command(BINARY, folder.path());
    rlyeh.args(["main.jl", "--no-reference"]);
    rlyeh.env("JULIA_EDITOR", "'./my editor' --wait");
    rlyeh.env("VISUAL", "false");
    let mut terminal = Terminal::spawn(rlyeh);
    terminal.press("", "outer(x::Int64)");
    terminal.press("j\r", "returns Int64");
    terminal.press("\t\r", "outer(::Int64) › inner(::Int64)");

    terminal.press("E", "Reloaded: 1 changed");
    terminal.press("", "returns Float64");
    terminal.press("", "outer(::Int64) › inner(::Int64)");
    let part = fs::canonicalize(file("-a part.jl")).unwrap();
    let arguments = fs::read_to_string(file("arguments")).unwrap();
    assert_eq!(arguments, format!("--wait\n+2\n{}\n", part.display()));

    fs::write(&part, "inner(x::Int) = (x +\n").unwrap();
    dismiss_failure(&mut terminal, "does not parse");
    terminal.press("\t\r", "› +(::Int64, ::Float64)");

    fs::write(&part, "inner(x::Int) = x\n").unwrap();
    terminal.press("", "that call is no longer made");
    fs::write(file("main.jl"), "renamed(x::Int) = x\n").unwrap();
    dismiss_failure(&mut terminal, "Reload again to pick another");
    terminal.press("R", "renamed(x::Int64)");
    terminal.press("q", "");
    assert!(terminal.restored());
}

#[test]
fn the_repl_explores_revises_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let load = run(&["setup", "--dir", folder.path().to_str().unwrap()]).success();
    let revise = "module Revise\nrevise(; throw) = Core.eval(Main, :(half(x) = x ÷ 2))\nend\n";
    fs::write(folder.path().join("start.jl"), load + revise).unwrap();
    let mut repl = command(julia(), folder.path());
    repl.args(["--startup-file=no", "--history-file=no", "--banner=no", "--load=start.jl"]);
    let mut terminal = Terminal::spawn(repl);
    let evaluate = |terminal: &mut Terminal, code: &str, expected: &str| {
        terminal.wait_until(|screen| {
            !screen.alternate_screen() && screen.contents().trim_end().ends_with("julia>")
        });
        terminal.press(&format!("{code}\r"), expected);
    };

    evaluate(&mut terminal, "half(x) = x / 2; n = 7; string(:rea, :dy)", "ready");
    evaluate(&mut terminal, "@rlyeh no_reference=true half(n)", "returns Float64");
    terminal.press("SZ", "(x::Int64 / 2)::Float64");
    terminal.press("TR", "returns Int64");
    terminal.press("q", "");
    evaluate(&mut terminal, "twice(x) = 2half(x); twice(n) * 111", "666");

    evaluate(&mut terminal, "rlyeh(half, Tuple{Int}; no_reference=true)", "half(::Int64)");
    terminal.press("H\t", "twice(::Int64)");
    terminal.press("\x03", "");
    evaluate(&mut terminal, "struct Tin; x::Real; end; twofold(t) = 2t.x; 8 * 111", "888");
    evaluate(&mut terminal, "@rlyeh no_reference=true twofold(Tin(1))", "returns Any");
    terminal.press("f", "struct Tin; x::Real");
    terminal.press("\x03", "");

    let (file, text) = (folder.path().join("can.jl"), "struct Can\nx::Real\nend\nget_x(c) = c.x\n");
    fs::write(&file, text).unwrap();
    evaluate(&mut terminal, "include(\"can.jl\"); 5 * 111", "555");
    evaluate(&mut terminal, "@rlyeh no_reference=true get_x(Can(1))", "can.jl:4");
    fs::write(&file, format!("\n\n{}", text.replace("Real", "Float64"))).unwrap();
    terminal.press("R", "Out of date: Julia does not have the struct Can");
    terminal.press("", "can.jl:6");
    terminal.press("\x03", "");
    evaluate(&mut terminal, "rlyeh(half, Tuple{Int,Int})", "no method matches");
    evaluate(&mut terminal, "n * 111", "777");
    evaluate(&mut terminal, "exit()", "");
    assert!(terminal.restored());
}
