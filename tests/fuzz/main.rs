//! Feeds the real binary damaged pastes and captures, under a cap on memory. Whatever it accepts
//! goes through the engine, the views and the explorer. A panic, a hang, a crash or a control
//! character in the output fails the test, and leaves the input behind.
//!
//! `docs/contributing.md` lists the variables that make a run longer, or another.

mod captures;
mod pastes;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

/// How many inputs a run tries when no length is given.
const SHORT_RUN: usize = 30;
/// The processor time and the address space that one command gets.
const LIMITS: &str = "ulimit -t 30; ulimit -v 1048576; exec \"$@\"";
const KEYS: &str = "<Tab> <Tab> <Enter> <Enter> <Backspace> <Down> <Esc> <End> 1 2 3 7 8 \
    o i c y e v f d w h z u % = D K F S W";
const LAYERS: [&str; 5] = ["julia", "julia", "all", "none", "+range,-partial"];

/// SplitMix64.
pub struct Dice(u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound.max(1) as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

/// An input, and the options that name what is in it.
pub struct Case {
    pub bytes: Vec<u8>,
    pub options: Vec<String>,
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().expect(name))
}

fn command(dice: &mut Dice) -> Vec<String> {
    let keys: Vec<_> = KEYS.split(' ').collect();
    let keys: String = ["<Enter>"].into_iter().chain((0..8).map(|_| *dice.pick(&keys))).collect();
    let words = match dice.below(8) {
        0 | 1 => vec!["show", "--costs", "--effects"],
        2 => vec!["show", "--format=json", "--stage=cse"],
        3 | 4 => vec!["diff"],
        5 | 6 => vec!["check", "--unions", "--error-paths"],
        _ => vec!["render", "--keys", &keys],
    };
    words.into_iter().chain(["--layers", *dice.pick(&LAYERS)]).map(str::to_owned).collect()
}

fn fuzz(reader: &str, mut case: impl FnMut(&mut Dice, &str) -> Case) {
    let (seed, length) = (setting("RLYEH_FUZZ_SEED").unwrap_or(1), setting("RLYEH_FUZZ_SECONDS"));
    let (mut dice, start, folder) = (Dice(seed), Instant::now(), tempfile::tempdir().unwrap());
    let binary = env::var("RLYEH_FUZZ_BINARY").unwrap_or(env!("CARGO_BIN_EXE_rlyeh").into());
    let path = folder.path().join("input");
    let (mut tried, mut accepted, mut faults) = (0, 0, Vec::new());
    while length.map_or(tried < SHORT_RUN, |seconds| start.elapsed() < Duration::from_secs(seconds))
    {
        let mut words = command(&mut dice);
        let Case { bytes, options } = case(&mut dice, &words[0]);
        words.extend(options);
        fs::write(&path, &bytes).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", LIMITS, "sh", &binary]).args(&words).arg(&path);
        let shell = shell.env("XDG_CONFIG_HOME", folder.path()).env("XDG_DATA_HOME", folder.path());
        let ran = shell.env("JULIA", "/no/julia").stdin(Stdio::null()).output().unwrap();
        let (out, err) =
            (String::from_utf8_lossy(&ran.stdout), String::from_utf8_lossy(&ran.stderr));
        let is_control = |letter: char| letter.is_control() && letter != '\n';
        let fault = match ran.status.code() {
            _ if err.contains("panicked") || err.contains("has a bug") => Some("panicked"),
            Some(0..=2) => (out.contains(is_control) || err.contains(is_control))
                .then_some("printed a control character"),
            _ => Some("crashed, hung or ran out of memory"),
        };
        tried += 1;
        accepted += usize::from(ran.status.code() < Some(2));
        if let Some(fault) = fault {
            let kept = format!("{}/{reader}-{seed}-{tried}", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&kept, &bytes).unwrap();
            println!(
                "rlyeh {} {kept}\n  {fault}, {}: {:.300}",
                shell_words::join(&words),
                ran.status,
                err.trim().replace('\n', " ")
            );
            faults.push(kept);
        }
    }
    println!(
        "{reader}: {tried} inputs in {:.0?}, {accepted} accepted, {} faults",
        start.elapsed(),
        faults.len()
    );
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(accepted > 0, "every input was refused, so the engine never ran");
}

#[test]
fn no_damaged_paste_panics_or_hangs() {
    let seeds = pastes::seeds();
    fuzz("paste", |dice, command| pastes::case(dice, &seeds, command));
}

#[test]
fn no_damaged_capture_panics_or_hangs() {
    let seeds = captures::seeds();
    fuzz("capture", |dice, _| captures::case(dice, &seeds));
}
