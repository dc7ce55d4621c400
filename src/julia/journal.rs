//! What a Julia has been asked, so that another can be brought to the same state.
//!
//! Julia numbers methods and objects in the order in which it mentions them. So a new Julia that
//! is asked the same questions in the same order gives them the same numbers.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::pipeline::Lines;

#[derive(Default)]
pub struct Journal {
    /// Whole lines.
    requests: String,
    answered: usize,
    /// Of the answers that tell which method has which number.
    digest: FxHasher,
}

/// Whether the request runs a package's `show`. It numbers nothing, and we can do without it.
pub fn is_dispensable(request: &str) -> bool {
    request.starts_with("shown ")
}

impl Journal {
    pub fn note_requests(&mut self, lines: &str) {
        self.requests.push_str(lines);
    }

    pub fn note_answer(&mut self, request: &str, answer: &str) {
        self.answered += 1;
        if request.starts_with("method") {
            self.digest.write(answer.as_bytes());
        }
    }

    /// Leaves a new Julia with the requests that await their answers. `None` if it fails, or if it
    /// has other methods, as when the program has been edited in the meantime.
    pub fn replay(&self, julia: &mut impl Lines) -> Option<()> {
        let mut replayed = Self::default();
        let requests = self.requests.split_inclusive('\n').enumerate();
        for (number, request) in requests.filter(|(_, request)| !is_dispensable(request)) {
            julia.send(request);
            if number < self.answered {
                replayed.note_answer(request, &julia.receive(request).ok()?);
            }
        }
        (replayed.digest.finish() == self.digest.finish()).then_some(())
    }
}
