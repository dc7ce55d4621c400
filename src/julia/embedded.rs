//! The source of the server, which is embedded in rlyeh and sent to Julia in parts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::LazyLock;

use crate::read::load_request;

/// The server's compiled part, which is the module `Rlyeh`.
const COMPILED: &str = concat!(
    include_str!("server/names.jl"),
    include_str!("server/terms.jl"),
    include_str!("server/requests.jl"),
    include_str!("server/bodies.jl"),
    include_str!("server/facts.jl"),
    include_str!("server/printing.jl"),
    include_str!("server/channel.jl"),
);

/// Its interpreted part, `Rlyeh.Session`, which follows `SESSION_START`.
const SESSION: &str = concat!(
    include_str!("server/session/prelude.jl"),
    include_str!("server/session/terms.jl"),
    include_str!("server/session/bodies.jl"),
    include_str!("server/session/tasks.jl"),
    include_str!("server/session/facts.jl"),
    include_str!("server/session/calls.jl"),
    include_str!("server/session/call_forms.jl"),
    include_str!("server/session/progress.jl"),
    include_str!("server/session/serve.jl"),
);
const SESSION_START: &str = concat!("module Session\n", include_str!("server/session/options.jl"));

pub const SOURCES: &str = include_str!("server/session/sources.jl");
const DECLARATIONS: &str = include_str!("server/session/declarations.jl");
const REFERENCE: &str = include_str!("server/session/reference.jl");
const LISTINGS: &str = include_str!("server/session/listings.jl");
const SAMPLE: &str = include_str!("server/session/sample.jl");
const FILES: &str = include_str!("server/session/files.jl");
const SHOWN: &str = include_str!("server/session/shown.jl");
const METHOD_TABLES: &str = include_str!("server/session/method_tables.jl");
const WHOLE_MODULES: &str = include_str!("server/session/modules.jl");
pub const SYNTAX: &str = concat!(
    include_str!("server/session/syntax.jl"),
    include_str!("server/session/syntax_output.jl")
);
pub const CALL_TEXT: &str = include_str!("server/session/call_text.jl");

/// For each verb, the code that the server is sent just before its first request. Sending it at
/// the start would delay the first screen.
const PARTS: &[(&str, &[&str])] = &[
    ("source", &[SOURCES]),
    ("typed", &[SOURCES]),
    ("lines", &[include_str!("server/session/lines.jl")]),
    ("declarations", &[SOURCES, DECLARATIONS]),
    ("holding", &[SOURCES, DECLARATIONS]),
    ("elements", &[REFERENCE]),
    ("reference", &[REFERENCE, LISTINGS]),
    ("installation", &[SAMPLE]),
    ("sample", &[CALL_TEXT, SAMPLE]),
    ("verdicts", &[REFERENCE, SAMPLE]),
    ("syntax", &[SOURCES, SYNTAX]),
    ("shown", &[SHOWN]),
    ("arity", &[include_str!("server/session/builtins.jl")]),
    ("files", &[FILES]),
    ("path", &[SOURCES, FILES]),
    ("machine", &[REFERENCE, include_str!("server/session/machine_code.jl")]),
    (
        "defined",
        &[CALL_TEXT, METHOD_TABLES, WHOLE_MODULES, include_str!("server/session/method_list.jl")],
    ),
    ("roots", &[METHOD_TABLES, WHOLE_MODULES]),
    ("extensions", &[WHOLE_MODULES]),
    ("workload", &[WHOLE_MODULES]),
    ("held", &[CALL_TEXT]),
    ("opening", &[CALL_TEXT]),
    ("assertion", &[CALL_TEXT]),
    ("stale", &[CALL_TEXT]),
    ("callers", &[CALL_TEXT, include_str!("server/session/callers.jl")]),
    ("verify", &[VERIFIER]),
    ("profiled", &[include_str!("server/repl/profiled.jl")]),
    ("profile", &[SOURCES, PROFILER]),
    ("image", &[include_str!("server/image/compile.jl")]),
];

/// The parts that the image in the cache holds from the start. Any part may be one of them if it
/// only defines things, and reads nothing of the running Julia while it loads.
const IMAGE_PARTS: &[&str] = &[
    SOURCES,
    DECLARATIONS,
    REFERENCE,
    LISTINGS,
    SYNTAX,
    FILES,
    SHOWN,
    METHOD_TABLES,
    WHOLE_MODULES,
];

const IMAGE_LOADER: &str = include_str!("server/image/load.jl");
const IMAGE_ENTRY: &str = include_str!("server/image/entry.jl");
pub const REHEARSAL: &str = include_str!("server/image/rehearsal.jl");
pub const REHEARSED_REQUESTS: &str = include_str!("server/image/requests.txt");

const PROFILER: &str = concat!(
    "module Profiler\n",
    include_str!("server/profiler/prelude.jl"),
    include_str!("server/profiler/arguments.jl"),
    include_str!("server/profiler/records.jl"),
    include_str!("server/profiler/frames.jl"),
    include_str!("server/profiler/running.jl"),
    "end\nconst answer_profile = Profiler.answer\n",
);

const VERIFIER: &str = concat!(
    "module Verifier\n",
    include_str!("server/verifier/prelude.jl"),
    include_str!("server/verifier/actions.jl"),
    include_str!("server/verifier/machine.jl"),
    include_str!("server/verifier/state.jl"),
    include_str!("server/verifier/snapshot.jl"),
    include_str!("server/verifier/wording.jl"),
    include_str!("server/verifier/compare.jl"),
    "end\nconst answer_verify = Verifier.answer\n",
);

/// Sends the version first, with code that any Julia can run, in case the server does not load.
/// The source travels in the environment, which keeps it off the disk and out of `ps`. Its module
/// is bound to no name, so the program finds `Main` empty. The first garbage collection takes a
/// quarter of a second, so the collector is off until the user's code runs or much is allocated.
pub const BOOTSTRAP: &str = concat!(
    r#"GC.enable(false); let line = IOBuffer(); write(line, "julia "); "#,
    r#"print(line, Int(VERSION.major)); write(line, " "); "#,
    r#"print(line, Int(VERSION.minor)); write(line, " "); "#,
    r#"print(line, Int(VERSION.patch)); write(line, "\n"); "#,
    r#"write(stdin, String(take!(line))) end; "#,
    r#"include_string(identity, Module(:Rlyeh), ENV["RLYEH_LOADER"], "rlyeh"); "#,
    r#"include_string(identity, Module(:Rlyeh), ENV["RLYEH_SERVER"], "rlyeh")"#,
);

/// What a REPL needs beside the server and `SOURCES`.
pub const ATTACHING: &str = concat!(
    include_str!("server/repl/attach.jl"),
    include_str!("server/repl/assertion.jl"),
    include_str!("server/repl/lines.jl"),
    include_str!("server/repl/redefined.jl"),
    include_str!("server/repl/declared.jl"),
    include_str!("server/repl/stale.jl"),
);

pub fn server() -> String {
    format!("{COMPILED}{SESSION_START}{SESSION}end\n")
}

pub fn on_one_thread() -> String {
    server() + "Session.serve(nothing)"
}

pub fn on_two_threads() -> String {
    let source = literal(&[SESSION, include_str!("server/session/compiling.jl")].concat());
    let lowering = include_str!("server/session/lowering.jl");
    format!(
        "{SESSION_START}const SOURCE = {source}\n{lowering}end\n{COMPILED}\
         Core.eval(Session, fetch(Session.LOWERING))\n\
         Session.serve(Session.compile_ahead())"
    )
}

/// The package that is compiled into an image, beside a file with the trace of a rehearsal. Its
/// code is loaded as text, so that no method names a file in the cache.
pub fn image_source() -> String {
    let (server, parts) = (literal(&(server() + IMAGE_ENTRY)), literal(&IMAGE_PARTS.concat()));
    format!(
        "module Rlyeh\n\
         include_string(Rlyeh, {server}, \"rlyeh\")\n\
         include_string(Session, {parts}, \"rlyeh\")\n\
         compile_all(joinpath(@__DIR__, \"rehearsed\"))\n\
         end\n"
    )
}

/// The name in the cache of this server's image, for a build of Julia as the loader names it.
pub fn image_entry(build: &str) -> String {
    static FINGERPRINT: LazyLock<u64> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        (server(), IMAGE_PARTS, IMAGE_ENTRY, REHEARSAL, REHEARSED_REQUESTS).hash(&mut hasher);
        env!("CARGO_PKG_VERSION").hash(&mut hasher);
        hasher.finish()
    });
    format!("{:016x}-{build}", *FINGERPRINT)
}

/// The code that looks for the image in a folder, whose name must be Unicode.
pub fn image_loader(folder: &Path) -> Option<String> {
    let prefix = literal(folder.join(image_entry("")).to_str()?);
    Some(IMAGE_LOADER.replace("string(PREFIX", &format!("string({prefix}")))
}

/// A Julia string on one line.
pub fn literal(text: &str) -> String {
    let letter = |letter: char| match letter {
        '\\' | '"' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(letter).collect::<String>())
}

/// Those of `PARTS` that a server has been sent.
#[derive(Default)]
pub struct Parts(pub Vec<&'static str>);

impl Parts {
    pub fn of_image() -> Self {
        Self(IMAGE_PARTS.to_vec())
    }

    /// The requests that bring the code which a request needs.
    pub fn loads_before(&mut self, request: &str) -> Vec<String> {
        let verb = request.split(' ').next();
        let needed = PARTS.iter().filter(|parts| Some(parts.0) == verb).flat_map(|parts| parts.1);
        let new: Vec<_> = needed.copied().filter(|part| !self.0.contains(part)).collect();
        self.0.extend(&new);
        new.into_iter().map(load_request).collect()
    }
}
