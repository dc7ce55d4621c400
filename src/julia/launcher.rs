//! The command that starts Julia: a program and, for juliaup, a channel.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

const USUAL_PROGRAM: &str = "julia";

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Launcher {
    program: PathBuf,
    /// Without its `+`.
    channel: Option<String>,
}

impl Launcher {
    /// The Julia that `--julia` names, else `$JULIA`, else `julia` on `PATH`.
    pub(super) fn chosen(option: Option<&Path>) -> Self {
        let variable = env::var_os("JULIA").filter(|named| !named.is_empty());
        let named = option.map(OsString::from).or(variable);
        Self::parse(named.as_deref().unwrap_or(USUAL_PROGRAM.as_ref()))
    }

    /// Reads `PATH`, `+CHANNEL` or `PATH +CHANNEL`. Any other space belongs to the path.
    fn parse(named: &OsStr) -> Self {
        let with_channel = || {
            let text = named.to_str()?.trim();
            let (program, last) = text.rsplit_once(' ').unwrap_or((USUAL_PROGRAM, text));
            let channel =
                last.strip_prefix('+').filter(|it| !it.is_empty() && !it.contains('/'))?;
            Some(Self { program: program.trim_end().into(), channel: Some(channel.into()) })
        };
        // Only a name with a slash is run as a file of this name.
        let is_file = named.as_encoded_bytes().contains(&b'/') && Path::new(named).is_file();
        let parsed = if is_file { None } else { with_channel() };
        parsed.unwrap_or_else(|| Self { program: named.into(), channel: None })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The program's file, looked up on `PATH` if it is a bare name.
    pub fn found(&self) -> Option<PathBuf> {
        if self.program.components().count() > 1 {
            return Some(self.program.clone()).filter(|file| file.is_file());
        }
        let folders = env::var_os("PATH")?;
        env::split_paths(&folders).map(|it| it.join(&self.program)).find(|file| file.is_file())
    }

    /// juliaup looks for its channel in the first argument only.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.channel.iter().map(|channel| format!("+{channel}")));
        command
    }

    /// What to do when it starts no Julia.
    pub(super) fn remedy(&self) -> String {
        match &self.channel {
            Some(channel) => format!(
                "a channel needs juliaup's `julia` (https://julialang.org/install), \
                 and `juliaup add {channel}`"
            ),
            None => {
                "install Julia from https://julialang.org, or name it with --julia or $JULIA".into()
            }
        }
    }
}

impl fmt::Display for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.program.display())?;
        self.channel.iter().try_for_each(|channel| write!(f, " +{channel}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(named: &str) -> Vec<String> {
        let command = Launcher::parse(named.as_ref()).command();
        let words = [command.get_program()].into_iter().chain(command.get_args());
        words.map(|word| word.to_str().unwrap().into()).collect()
    }

    #[test]
    fn a_last_word_with_a_plus_is_a_channel() {
        assert_eq!(words("+1.10"), ["julia", "+1.10"]);
        assert_eq!(words("julia  +lts "), ["julia", "+lts"]);
        assert_eq!(words("/my apps/julia +1.11.7+0~x64"), ["/my apps/julia", "+1.11.7+0~x64"]);
        for path in ["julia", "/my apps/julia", "/c +d/julia", "+x/julia", "julia+1", "julia +"] {
            assert_eq!(words(path), [path]);
        }
        assert_eq!(Launcher::parse("+rc".as_ref()).to_string(), "julia +rc");
    }

    #[test]
    fn a_file_keeps_its_whole_name() {
        let file = tempfile::Builder::new().suffix(" +1.10").tempfile().unwrap();
        let path = file.path().to_str().unwrap();
        assert_eq!(words(path), [path]);
        assert_eq!(Launcher::parse(path.as_ref()).found().as_deref(), Some(file.path()));
    }
}
