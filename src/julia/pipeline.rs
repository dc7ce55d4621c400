//! Sends Julia the requests that are likely to come, and holds their answers until they do.
//!
//! What is sent depends only on what has been asked and answered, never on timing. So Julia numbers
//! its methods alike in every run.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prefetch::{likely_after, likely_with};
use crate::read::Loss;

/// Requests that await their answers must fit in any socket's buffer, or each side could block
/// writing to the other.
const WINDOW_BYTES: usize = 2048;

/// Expected requests are sent only while fewer answers than this are awaited, so that a request
/// which the engine waits for has little before it.
const AHEAD: usize = 2;

/// A Julia that answers requests in their order.
pub trait Lines {
    /// Takes whole lines.
    fn send(&mut self, requests: &str);

    /// The answer to the oldest request that has none, which is this one.
    fn receive(&mut self, request: &str) -> Result<String, Loss>;
}

#[derive(Default)]
pub struct Pipeline {
    sent: FxHashSet<String>,
    /// Oldest first.
    awaited: VecDeque<String>,
    /// The answers that have come before they were asked for.
    prefetched: FxHashMap<String, String>,
    /// What will be asked for in the end, the soonest first.
    expected: VecDeque<String>,
}

impl Pipeline {
    pub fn expect(&mut self, requests: Vec<String>) {
        self.expected.extend(requests);
    }

    /// Leaves Julia with some of the expected requests, to answer while the engine works.
    pub fn exchange(&mut self, julia: &mut impl Lines, request: &str) -> Result<String, Loss> {
        let (answer, mut lines) = (self.answer(julia, request)?, String::new());
        while self.awaited.len() < AHEAD
            && let Some(next) = self.expected.pop_front()
        {
            lines += &self.prefetch([next]);
        }
        if !lines.is_empty() {
            julia.send(&lines);
        }
        Ok(answer)
    }

    fn answer(&mut self, julia: &mut impl Lines, request: &str) -> Result<String, Loss> {
        if let Some(answer) = self.prefetched.remove(request) {
            return Ok(answer);
        }
        if !self.awaited.iter().any(|awaited| awaited == request) {
            while !self.awaited.is_empty() && !self.has_room(request) {
                self.receive(julia)?;
            }
            let line = self.enqueue(request.to_owned());
            julia.send(&(line + &self.prefetch(likely_with(request))));
        }
        loop {
            self.receive(julia)?;
            if let Some(answer) = self.prefetched.remove(request) {
                return Ok(answer);
            }
        }
    }

    /// Once the user's code has run, the prefetched answers may be out of date.
    pub fn forget_prefetched(&mut self) {
        self.prefetched.clear();
    }

    fn receive(&mut self, julia: &mut impl Lines) -> Result<(), Loss> {
        let request = self.awaited.pop_front().expect("an answer is awaited");
        let answer = julia.receive(&request)?;
        let lines = self.prefetch(likely_after(&request, &answer));
        if !lines.is_empty() {
            julia.send(&lines);
        }
        self.prefetched.insert(request, answer);
        Ok(())
    }

    /// The lines for those requests that are new and fit.
    fn prefetch(&mut self, requests: impl IntoIterator<Item = String>) -> String {
        let mut lines = String::new();
        for request in requests {
            if !self.sent.contains(&request) && self.has_room(&request) {
                lines += &self.enqueue(request);
            }
        }
        lines
    }

    fn has_room(&self, request: &str) -> bool {
        request.len() + self.awaited.iter().map(String::len).sum::<usize>() <= WINDOW_BYTES
    }

    fn enqueue(&mut self, request: String) -> String {
        let line = format!("{request}\n");
        // A longer one is never prefetched.
        if request.len() <= WINDOW_BYTES {
            self.sent.insert(request.clone());
        }
        self.awaited.push_back(request);
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Scripted {
        writes: Vec<String>,
        unanswered: VecDeque<String>,
    }

    impl Lines for Scripted {
        fn send(&mut self, requests: &str) {
            let is_alone = self.unanswered.is_empty();
            self.writes.push(requests.into());
            self.unanswered.extend(requests.lines().map(String::from));
            let bytes: usize = self.unanswered.iter().map(String::len).sum();
            assert!(bytes <= WINDOW_BYTES || is_alone && self.unanswered.len() == 1);
        }

        fn receive(&mut self, request: &str) -> Result<String, Loss> {
            assert_eq!(self.unanswered.pop_front().unwrap(), request);
            Ok(match request {
                "body 1" => r"&Base.sin (call &Main.M.\2e+ %1) (return &Base.sin)".into(),
                "body 2" => (0..500).map(|n| format!("&Main.g{n} ")).collect(),
                "global @Base :sin" => "constant (struct Base.#sin)".into(),
                _ => format!("answer to {request}"),
            })
        }
    }

    #[test]
    fn a_prefetch_is_sent_once_and_its_answer_waits() {
        let (mut pipeline, mut julia) = (Pipeline::default(), Scripted::default());
        for request in ["method 1", "body 1", "global @Main.M :.+", "definition Base.#sin"] {
            let answer = pipeline.exchange(&mut julia, request).unwrap();
            assert!(request == "body 1" || answer == format!("answer to {request}"));
        }
        let function = "definition Base.#sin\nmethods (Core.Tuple Base.#sin (vararg Core.Any))\n";
        let globals = "global @Base :sin\nglobal @Main.M :.+\n";
        assert_eq!(julia.writes, ["method 1\nbody 1\n", globals, function]);

        pipeline.forget_prefetched();
        pipeline.exchange(&mut julia, "global @Base :sin").unwrap();
        assert_eq!(julia.writes[3..], ["global @Base :sin\n"]);
    }

    #[test]
    fn expected_requests_go_ahead_a_few_at_a_time() {
        let (mut pipeline, mut julia) = (Pipeline::default(), Scripted::default());
        pipeline.expect((3..8).map(|number| format!("body {number}")).collect());
        for request in ["method 4", "body 3", "body 4", "core", "body 7"] {
            assert_eq!(pipeline.exchange(&mut julia, request), Ok(format!("answer to {request}")));
        }
        let expected = ["method 4\nbody 4\n", "body 3\n", "body 5\nbody 6\n", "core\n", "body 7\n"];
        assert_eq!(julia.writes, expected);
    }

    #[test]
    fn a_long_request_waits_for_the_answers_before_it() {
        let (mut pipeline, mut julia) = (Pipeline::default(), Scripted::default());
        pipeline.exchange(&mut julia, "body 2").unwrap();
        for request in ["x".repeat(WINDOW_BYTES * 2), "global @Main :g499".into()] {
            assert_eq!(pipeline.exchange(&mut julia, &request), Ok(format!("answer to {request}")));
        }
    }
}
