//! What only a live Julia can be asked: to run code, to compile it, or to name this machine's
//! files. None of these answers is remembered, so none is in a capture.

use std::ops::Range;
use std::path::PathBuf;

use super::whole::Defined;
use crate::read::{Items, Node, Parsed, Reader, RequestLine, Terms, text_request};
use crate::types::{Ty, Types};
use crate::world::{Facts, Match, MethodId, Runnable, Verification};

const NOT_SET_UP: &str = "Julia could not set up the run; RLYEH_LOG=FILE records why";

/// A method returns `None` when Julia gives no answer.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    reader: &'a Reader,
    types: &'a Types,
}

/// A method of the user's, as a call to pick from the method list.
#[derive(Clone, Debug)]
pub struct MethodEntry {
    /// With the declared types, and the keywords that have no default: `scale(x::Any; by::Int64)`.
    pub call: String,
    /// With the other keywords too: `scale(x::Any; by::Int64, shift=…)`.
    pub heading: String,
    /// The bytes of each type in `call` that is abstract, for the user to replace.
    pub needs: Vec<Range<usize>>,
    pub file: String,
    pub line: u32,
}

/// Where Julia looks for the callers of a frame.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ancestry {
    /// The code that Julia has compiled against the frame.
    BackEdges,
    /// The stack of the latest error, innermost first.
    StackTrace,
}

/// A caller that Julia knows of.
pub struct Ancestor {
    pub depth: usize,
    pub call: String,
    /// Whether `call` has its argument types, so that it can be opened.
    pub is_typed: bool,
    pub file: String,
    pub line: u32,
}

/// What Julia concludes about a whole call.
#[derive(Clone, Copy, Debug)]
pub struct Verdicts {
    /// Whether the call is consistent, effect-free, nothrow, and terminates.
    pub effects: [bool; 4],
    pub is_inlineable: bool,
}

#[derive(Debug)]
pub struct Installation {
    pub path: String,
    /// With its suffix, as in `1.13.0-rc1`.
    pub version: String,
    pub platform: String,
}

impl<'a> Live<'a> {
    /// `None` for a capture.
    pub fn of(reader: &'a Reader, types: &'a Types) -> Option<Self> {
        reader.is_live().then_some(Self { reader, types })
    }

    fn request(self, verb: &str) -> RequestLine<'a> {
        RequestLine::new(self.types, verb)
    }

    /// Asks about a method for some argument types.
    fn ask_about<T>(
        self,
        verb: &str,
        instance: &Match,
        read: impl FnOnce(&mut Items) -> Parsed<T>,
    ) -> Option<T> {
        self.reader.perform(
            self.request(verb).method(instance.method).ty(instance.signature).text()?,
            read,
        )
    }

    /// What `code_llvm` or `code_native` prints with source lines, or why it cannot.
    pub fn machine_code(self, language: &str, instance: &Match) -> Option<Result<String, String>> {
        self.ask_about(&format!("machine {language}"), instance, |items| {
            outcome(items, Items::string)
        })
    }

    /// The full path of a file that a method or a cause names, and where the line is now.
    pub fn path(self, method: MethodId, file: &str, line: u32) -> Option<(PathBuf, u32)> {
        let mut request = self.request(&format!("path {line}"));
        let request = request.method(method).string(file.as_bytes()).text()?;
        self.reader.perform(request, |items| Ok((items.string()?.into(), items.number()?)))
    }

    /// The full path of a file that a method or a cause has named, if it is on the disk.
    pub fn located(self, file: &str) -> Option<PathBuf> {
        let paths = |items: &mut Items| items.all(|items| items.string().map(PathBuf::from));
        self.reader
            .perform(&text_request("located", file), paths)
            .and_then(|mut it: Vec<_>| it.pop())
    }

    /// What was typed at the prompt that Julia calls by a name such as `REPL[3]`.
    pub fn typed_at(self, prompt: &str) -> Option<String> {
        let ask = || self.reader.perform(&text_request("typed", prompt), |items| items.string());
        prompt.starts_with("REPL[").then(ask)?
    }

    /// Whether a module with this full name is loaded.
    pub fn has_module(self, name: &str) -> Option<bool> {
        self.reader.perform(&text_request("loaded", name), |items| items.truth())
    }

    /// The program, what it includes, and the source of the packages that have been reached.
    pub fn files(self) -> Option<Vec<PathBuf>> {
        self.reader.perform("files", |items| items.all(|items| items.string().map(PathBuf::from)))
    }

    /// Of a package, or else of the program.
    pub fn methods(self, package: Option<&str>) -> Option<Vec<MethodEntry>> {
        let request = package.map_or("defined".to_owned(), |name| text_request("defined", name));
        self.reader.perform(&request, |items| items.all(method_entry))
    }

    /// Lets Julia work ahead on the `method` or the `body` of these, which will all be asked for.
    pub fn expect(self, verb: &str, methods: impl Iterator<Item = MethodId>) {
        self.reader.expect(methods.map(|MethodId(number)| format!("{verb} {number}")));
    }

    /// A call that stands for a signature from now on.
    pub fn call_for(self, signature: Ty) -> Option<String> {
        self.reader.perform(self.request("held").ty(signature).text()?, |items| items.string())
    }

    /// The methods of these modules, or why there are none.
    pub fn defined_in(
        self,
        modules: &[String],
        with_compiled: bool,
    ) -> Option<Result<Defined, String>> {
        let mut request = self.request(&format!("roots {with_compiled}"));
        modules.iter().for_each(|name| _ = request.string(name.as_bytes()));
        self.reader.perform(request.text()?, |items| {
            outcome(items, |items| Defined::read(self.types, items))
        })
    }

    /// The call that the REPL was asked to explore.
    pub fn opening_call(self) -> Option<String> {
        self.reader.perform("opening", |items| items.string())
    }

    /// A tree in preorder, or why there is none.
    pub fn ancestors(
        self,
        ancestry: Ancestry,
        instance: &Match,
    ) -> Option<Result<Vec<Ancestor>, String>> {
        let ancestor = |items: &mut Items| {
            let (depth, call, is_typed) = (items.number()?, items.string()?, items.truth()?);
            Ok(Ancestor { depth, call, is_typed, file: items.string()?, line: items.number()? })
        };
        let verb = match ancestry {
            Ancestry::BackEdges => "callers edges",
            Ancestry::StackTrace => "callers trace",
        };
        self.ask_about(verb, instance, |items| outcome(items, |items| items.all(ancestor)))
    }

    /// Has Revise load the edits. Tells whether Revise is there, or else gives its error.
    pub fn revise(self) -> Option<Result<bool, String>> {
        self.reader.perform("revise", |items| outcome(items, Items::truth))
    }

    /// In a REPL, a sentence for each edit to the code reached so far that Julia has not loaded.
    pub fn stale(self, call: Ty) -> Option<Vec<String>> {
        self.reader
            .perform(self.request("stale").ty(call).text()?, |items| items.all(Items::string))
    }

    pub fn installation(self) -> Option<Installation> {
        self.reader.perform("installation", |items| {
            let (path, version) = (items.string()?, items.string()?);
            Ok(Installation { path, version, platform: items.string()? })
        })
    }

    /// Calls into Base that Julia has compiled, each of another method. A smaller sample of the
    /// same seed is the start of a larger one.
    pub fn sample(self, count: u32, seed: u32) -> Option<Vec<String>> {
        self.reader.perform(&format!("sample {count} {seed}"), |items| items.all(Items::string))
    }

    /// For a call of the sample.
    pub fn verdicts(self, instance: &Match) -> Option<Verdicts> {
        self.ask_about("verdicts", instance, |items| {
            let effects = [items.truth()?, items.truth()?, items.truth()?, items.truth()?];
            Ok(Verdicts { effects, is_inlineable: items.truth()? })
        })
    }

    /// Evaluates the arguments of a call and holds them for `verify`. Gives their signature, or
    /// `None` if the call has a `::Type` in place of a value.
    pub fn hold_arguments(self, call: &str) -> Result<Option<Ty>, String> {
        let mut request = self.request("verify arguments");
        let text = request.string(call.as_bytes()).text().ok_or("the call is too long")?;
        let answer = self.reader.perform(text, |items| {
            Ok(match items.atom()? {
                "type" => Ok(Some(Terms::new(self.types).ty(items)?)),
                "abstract" => Ok(None),
                "error" => Err(items.string()?),
                other => return Err(Node::Atom(other).unexpected("a signature")),
            })
        });
        answer.ok_or(NOT_SET_UP)?
    }

    /// Runs the call that is held, and then the code. An error says how Julia was lost.
    pub fn verify(self, code: &Runnable) -> Result<Verification, String> {
        let mut request = self.request("verify optimized");
        let Some(text) = request.runnable(code).text() else {
            return Ok(Verification::NotRun(
                "the optimized code is too large to send to Julia".into(),
            ));
        };
        let original = self.reader.perform("verify original", |items| items.truth());
        let verification = original.and_then(|_| {
            self.reader.perform(text, |items| match items.atom()? {
                "same" => items.all(Items::string).map(Verification::Same),
                "differs" => items.string().map(Verification::Differs),
                "skipped" => items.string().map(Verification::NotRun),
                other => Err(Node::Atom(other).unexpected("a verdict")),
            })
        });
        self.reader
            .failure()
            .map_or(Ok(verification.unwrap_or(Verification::NotRun(NOT_SET_UP.into()))), Err)
    }
}

fn method_entry(items: &mut Items) -> Parsed<MethodEntry> {
    let (mut call, file, line) = (items.string()? + "(", items.string()?, items.number()?);
    let mut needs = Vec::new();
    let mut add = |call: &mut String, mut parameters: Items, mut separator| {
        while !parameters.is_empty() {
            let (name, ty) = (parameters.string()?, parameters.string()?);
            *call += &format!("{}{name}::{ty}", std::mem::replace(&mut separator, ", "));
            needs.extend(parameters.truth()?.then_some(call.len() - ty.len()..call.len()));
        }
        Parsed::Ok(separator)
    };
    add(&mut call, items.list("parameters")?, "")?;
    let separator = add(&mut call, items.list("required")?, "; ")?;
    let optional: Vec<_> = items.list("optional")?.all(Items::string)?;
    let heading = match &optional[..] {
        [] => format!("{call})"),
        _ => format!("{call}{separator}{})", optional.join(", ")),
    };
    Ok(MethodEntry { call: call + ")", heading, needs, file, line })
}

pub(super) fn outcome<'a, T>(
    items: &mut Items<'a>,
    read: impl FnOnce(&mut Items<'a>) -> Parsed<T>,
) -> Parsed<Result<T, String>> {
    match items.atom()? {
        "done" => read(items).map(Ok),
        "error" => items.string().map(Err),
        other => Err(Node::Atom(other).unexpected("done or error")),
    }
}
