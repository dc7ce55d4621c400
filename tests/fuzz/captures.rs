//! Damages the facts that one call uses, mostly within their grammar, and mends the checksum so
//! that the damage gets as far as the engine.

use std::io::Read;
use std::ops::Range;

use flate2::Crc;
use flate2::read::GzDecoder;

use crate::{Case, Dice};

const CAPTURES: [&[u8]; 4] = [
    include_bytes!("../formats/capture-1.jlir"),
    include_bytes!("../cli/awkward.jlir"),
    include_bytes!("../cli/passes.jlir"),
    include_bytes!("../cli/causes.jlir"),
];
const ATOMS: &str = "0 1 2 -1 255 4294967295 %1 %2 _1 _2 '1 $1 bottom nothing true abstract mutable \
    Core.Any Core.Tuple Core.Type Core.Int64 Core.Array Main.Absent :\\1b[2J \"\\1b]0;\\07 () ( )";

pub struct Seed {
    lines: Vec<String>,
    calls: Range<usize>,
    requests: Range<usize>,
}

pub fn seeds() -> Vec<Seed> {
    let read = |bytes: &[u8]| {
        let mut text = String::new();
        if GzDecoder::new(bytes).read_to_string(&mut text).is_err() {
            text = String::from_utf8(bytes.to_vec()).unwrap();
        }
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        lines.pop();
        let start = |word: &str| lines.iter().position(|line| line.starts_with(word)).unwrap();
        Seed { calls: 3..start("index "), requests: start("index ") + 1..start("answers "), lines }
    };
    CAPTURES.map(read).into()
}

impl Seed {
    fn answer(&self, request: usize) -> usize {
        request + self.requests.len() + 1
    }

    fn find(&self, request: &str) -> Option<usize> {
        let found =
            self.lines[self.requests.clone()].binary_search_by(|line| (**line).cmp(request));
        Some(self.requests.start + found.ok()?)
    }

    /// A request that the call leads to, by a random walk from its signature.
    fn wander(&self, dice: &mut Dice, call: &str) -> usize {
        let mut at = self.find(&format!("signature \"{call}")).unwrap();
        for _ in 0..dice.below(9) {
            let (request, answer) = (&self.lines[at], &self.lines[self.answer(at)]);
            let mut next = Vec::new();
            for atom in answer.split([' ', '(', ')']).filter(|atom| !atom.is_empty()).take(300) {
                let methods = format!("methods (Core.Tuple {atom} (vararg Core.Any))");
                next.extend([self.find(&methods); 4].into_iter().flatten());
                next.extend(
                    self.find(&format!("definition {atom}")).filter(|_| dice.below(3) == 0),
                );
                if let Some((module, name)) =
                    atom.strip_prefix('&').and_then(|it| it.rsplit_once('.'))
                {
                    next.extend(self.find(&format!("global @{module} :{name}")));
                }
                if request.starts_with("methods ") {
                    next.extend(
                        ["body", "body", "body", "body", "method", "source", "reference"]
                            .iter()
                            .filter_map(|verb| self.find(&format!("{verb} {atom}"))),
                    );
                }
            }
            at = next.get(dice.below(next.len())).copied().unwrap_or(at);
            if self.lines[at].starts_with("body ") && dice.below(2) == 0 {
                break;
            }
        }
        at
    }
}

/// Every atom and every list of a line.
fn terms(line: &str) -> Vec<Range<usize>> {
    let (mut terms, mut open, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, letter) in line.match_indices([' ', '(', ')']).chain([(line.len(), " ")]) {
        terms.extend((start < at).then_some(start..at));
        match letter {
            "(" => open.push(at),
            ")" => terms.extend(open.pop().map(|from| from..at + 1)),
            _ => {}
        }
        start = at + 1;
    }
    terms
}

/// Terms of one kind can stand in for each other and still be read.
fn kind(term: &str) -> u8 {
    match term.trim_start_matches('(').bytes().next().unwrap_or(b' ') {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' | b'\'' => b'A',
        b'a'..=b'z' => b'a' + u8::from(term.starts_with('(')),
        b'_' | b'&' => b'%',
        sigil => sigil,
    }
}

fn damaged(dice: &mut Dice, line: &str, donor: &str) -> String {
    let own = terms(line);
    let Some(term) = own.get(dice.below(own.len())).cloned() else { return donor.to_owned() };
    let old = &line[term.clone()];
    let new = match dice.below(12) {
        0 => {
            return format!(
                "{}{}",
                line[..term.start].strip_suffix(' ').unwrap_or(&line[..term.start]),
                &line[term.end..]
            );
        }
        1 => format!("{old} {old}"),
        2 => (*dice.pick(&ATOMS.split(' ').collect::<Vec<_>>())).to_owned(),
        3 => {
            let depth = *dice.pick(&[1, 2, 30, 990, 1100]);
            format!("{}{old}{}", "(Core.Tuple ".repeat(depth), ")".repeat(depth))
        }
        choice => {
            let from = if choice < 9 { line } else { donor };
            let alike: Vec<_> = terms(from)
                .into_iter()
                .map(|it| &from[it])
                .filter(|it| kind(it) == kind(old))
                .collect();
            alike.get(dice.below(alike.len())).unwrap_or(&old).to_string()
        }
    };
    format!("{}{new}{}", &line[..term.start], &line[term.end..])
}

pub fn case(dice: &mut Dice, seeds: &[Seed]) -> Case {
    let seed = dice.pick(seeds);
    let call = dice.pick(&seed.lines[seed.calls.clone()]);
    let mut lines = seed.lines.clone();
    for _ in 0..=dice.below(3) {
        let (at, donor) =
            (seed.answer(seed.wander(dice, call)), seed.answer(seed.wander(dice, call)));
        lines[at] = damaged(dice, &lines[at], &seed.lines[donor]);
    }
    // The capture keeps this one call, so that no command need name it.
    lines.splice(seed.calls.start - 1..seed.calls.end, ["calls 1".to_owned(), call.clone()]);
    if dice.below(30) == 0 {
        lines.remove(dice.below(lines.len()));
    }
    let (text, mut sum) = (lines.join("\n"), Crc::new());
    sum.update(text.as_bytes());
    let mut bytes = format!("{text}\nend {:08x}\n", sum.sum()).into_bytes();
    if dice.below(30) == 0 {
        bytes.truncate(dice.below(bytes.len()));
    }
    Case { bytes, options: Vec::new() }
}
