//! The command that opens the user's editor at a line. No shell is involved.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::Command;
use std::{env, fmt};

use anyhow::{Context, Result, anyhow, ensure};

use crate::unix;

const ADVICE: &str = "Set $JULIA_EDITOR to your editor, as in `export JULIA_EDITOR='code -w'`";

#[derive(Clone, Debug)]
pub struct Editor {
    program: String,
    arguments: Vec<OsString>,
}

impl Editor {
    /// The editor that Julia's `edit` would open.
    pub fn chosen(file: &Path, line: u32) -> Result<Self> {
        let mut settings = ["JULIA_EDITOR", "VISUAL", "EDITOR"].into_iter().flat_map(env::var);
        let setting = settings.find(|setting| !setting.trim().is_empty());
        Self::new(&setting.unwrap_or_else(unix::default_editor), file, line)
    }

    fn new(setting: &str, file: &Path, line: u32) -> Result<Self> {
        // The path of a program may hold spaces, and is then often left unquoted.
        let words = match Path::new(setting).is_file() {
            true => vec![setting.to_owned()],
            false => shell_words::split(setting)
                .with_context(|| format!("cannot read the editor `{setting}`. {ADVICE}"))?,
        };
        let (program, given) =
            words.split_first().with_context(|| format!("the editor is empty. {ADVICE}"))?;
        // An absolute path starts with neither `-` nor `+`, so it is never taken for an option.
        let file = path::absolute(file)?.into_os_string();
        let line = line.max(1);
        let joined = || OsString::from_iter([file.clone(), format!(":{line}").into()]);
        let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
        let target = match name.to_lowercase().as_str() {
            "code" | "code-insiders" | "code-oss" | "codium" | "vscodium" | "cursor"
            | "windsurf" | "positron" => vec!["--goto".into(), joined()],
            "subl" | "sublime_text" | "zed" | "zeditor" | "hx" | "helix" | "atom" | "pulsar"
            | "lapce" => vec![joined()],
            "idea" | "pycharm" | "clion" | "kate" | "kwrite" | "mate" => {
                vec!["--line".into(), line.to_string().into(), file]
            }
            "open" | "xdg-open" => vec![file],
            _ => vec![format!("+{line}").into(), file],
        };
        let arguments = given.iter().map(OsString::from).chain(target).collect();
        Ok(Self { program: program.clone(), arguments })
    }

    /// Runs it on the terminal, which the caller has given up, and waits for it to end.
    pub fn run(&self) -> Result<()> {
        let keyboard = unix::keyboard().context("cannot open the terminal for the editor")?;
        let status = Command::new(&self.program).args(&self.arguments).stdin(keyboard).status();
        let status =
            status.map_err(|error| anyhow!("cannot run `{}`: {error}. {ADVICE}", self.program))?;
        ensure!(status.success(), "`{}` ended with {status}", self.program);
        Ok(())
    }
}

impl fmt::Display for Editor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = self.arguments.iter().map(|argument| argument.to_string_lossy());
        out.write_str(&shell_words::join(
            [self.program.as_str().into()].into_iter().chain(arguments),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(setting: &str, file: &str) -> String {
        Editor::new(setting, Path::new(file), 7).unwrap().to_string()
    }

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        assert_eq!(command("vim", "/a/b.jl"), "vim +7 /a/b.jl");
        assert_eq!(command("/usr/bin/code -w", "/a/b.jl"), "/usr/bin/code -w --goto /a/b.jl:7");
        assert_eq!(command("hx", "/a/b.jl"), "hx /a/b.jl:7");
        assert_eq!(command("kate -b", "/a/b.jl"), "kate -b --line 7 /a/b.jl");
        assert_eq!(command("emacsclient -a '' -t", "/a/b.jl"), "emacsclient -a '' -t +7 /a/b.jl");
        assert_eq!(command("'/my apps/subl' -w", "/a/b.jl"), "'/my apps/subl' -w /a/b.jl:7");
    }

    #[test]
    fn a_file_is_one_argument_and_never_an_option() {
        let editor = Editor::new("vi", Path::new("-c $(x); y.jl"), 0).unwrap();
        let file = env::current_dir().unwrap().join("-c $(x); y.jl");
        assert_eq!(editor.arguments, ["+1".into(), file.into_os_string()]);
        assert!(Editor::new("vi 'open", Path::new("/a"), 1).is_err());
    }
}
