//! Starts Julia from the compiled image of the server, and builds the image where there is none.
//!
//! The image holds code and no facts. It is made of the same source that Julia is otherwise sent,
//! by a Julia that has loaded nothing of the user's. So it changes only how soon answers come.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::cache::{Cache, Writer};
use super::child::{Options, Server, launch, prepare_package};
use super::embedded::{REHEARSAL, REHEARSED_REQUESTS, image_source};
use super::{Abort, Launcher};
use crate::read::{FactSource, Reader, text_request};
use crate::unix;

/// For any one step of a build, which takes some seconds on an idle machine.
const BUILD_TIMEOUT: Duration = Duration::from_secs(600);
const REHEARSED_CALLS: [&str; 3] =
    ["total(::Vector{Sample}; start=1)", "total([Sample(1.0)])", "size_of(\"text\")"];
/// How many methods and objects are asked about, in the order in which Julia mentions them.
const REHEARSED_METHODS: usize = 400;
/// One in this many is parsed too, for the sake of Julia's own source files.
const SYNTAX_STRIDE: usize = 100;

/// The Julia for which this process has missed an image.
static MISSED: Mutex<Option<Launcher>> = Mutex::new(None);

/// Starts Julia and loads the program. Julia ends when the reader is dropped.
pub fn start(options: &Options, abort: &Abort) -> Result<Reader> {
    let server = launch(options, &[], abort)?;
    if let (Some(cache), Some(image)) = (&options.cache, &server.image) {
        if image.is_loaded {
            cache.touch(&image.entry);
        } else if !cache.has_failed_lately(&image.entry)
            && let Ok(Some(writer)) = cache.try_lock()
        {
            if cache.waits {
                // This run does without the image in any case.
                let _ = build_with(&writer, options, abort);
            } else if let Ok(mut missed) = MISSED.lock() {
                *missed = Some(options.launcher());
            }
        }
    }
    let reader = server.into_reader();
    prepare_package(&reader, options)?;
    Ok(reader)
}

/// For the end of a run that missed its image: leaves `rlyeh cache build` running. To start it any
/// sooner would slow down the run itself.
pub fn build_missed_image() {
    let missed = MISSED.lock().ok().and_then(|mut missed| missed.take());
    if let (Some(julia), Ok(rlyeh)) = (missed, env::current_exe()) {
        let julia = format!("--julia={julia}");
        let _ = unix::leave_running(&rlyeh, &["cache", "build", "--unless-busy", &julia]);
    }
}

/// Sees to it that the Julia of the options has an image.
pub fn build_image(cache: &Cache, options: &Options, unless_busy: bool) -> Result<()> {
    let writer = if unless_busy { cache.try_lock() } else { cache.lock().map(Some) };
    let writer = writer.with_context(|| format!("cannot write {}", cache.folder().display()))?;
    let options = Options { cache: Some(cache.clone()), ..options.clone() };
    writer.map_or(Ok(()), |writer| build_with(&writer, &options, &Abort::default()))
}

fn build_with(writer: &Writer, users: &Options, abort: &Abort) -> Result<()> {
    let draft = writer.draft()?;
    let (julia, cache) = (users.julia.clone(), users.cache.clone());
    let bare = Options { julia, cache, timeout: BUILD_TIMEOUT, ..Options::default() };
    let program = draft.join("rehearsal.jl");
    fs::write(&program, REHEARSAL)?;
    let tracing = format!("--trace-compile={}", draft.join("trace").display());
    let mut server =
        launch(&Options { program: Some(program), ..bare.clone() }, &[&tracing], abort)?;
    let image = server.image.take().context("this Julia cannot load an image")?;
    if image.is_loaded {
        return Ok(());
    }
    let built = compile(&mut server, &draft).and_then(|()| {
        writer.publish(&draft.join("image"), &image.entry)?;
        let is_loaded = launch(&bare, &[], abort)?.image.is_some_and(|it| it.is_loaded);
        ensure!(is_loaded, "Julia cannot load the image; the folder may not allow running code");
        Ok(())
    });
    if let Err(error) = &built
        && !abort.is_aborted()
    {
        writer.publish_failure(&format!("{error:#}\n"), &image.entry)?;
    }
    built
}

/// Leaves the image in `image` within the folder.
fn compile(server: &mut Server, folder: &Path) -> Result<()> {
    rehearse(server)?;
    fs::write(folder.join("Rlyeh.jl"), image_source())?;
    let request = text_request("image", &folder.display().to_string());
    let answer = server.answer(&request)?.unwrap_or_default();
    ensure!(answer == "done", "Julia could not compile the image");
    Ok(())
}

/// Asks every usual kind of question, so that Julia compiles what of Base the answers need.
fn rehearse(server: &mut Server) -> Result<()> {
    let mut ask = |request: &str| anyhow::Ok(server.answer(request)?.unwrap_or_default());
    for call in REHEARSED_CALLS {
        let answer = ask(&text_request("signature", call))?;
        let signature = answer.strip_prefix("type ").context("the rehearsal did not load")?;
        let table = ask(&format!("methods {signature}"))?;
        let method = table.split(' ').next().unwrap_or_default();
        for verb in ["source", "syntax"] {
            ask(&format!("{verb} {method}"))?;
        }
        let is_generated = ask(&format!("method {method}"))?.contains(" generated");
        for verb in ["elements", "reference"].into_iter().chain(is_generated.then_some("expansion"))
        {
            ask(&format!("{verb} {method} {signature}"))?;
        }
    }
    for number in 1..=REHEARSED_METHODS {
        ask(&format!("method {number}"))?;
        ask(&format!("body {number}"))?;
        if number % SYNTAX_STRIDE == 0 {
            ask(&format!("syntax {number}"))?;
        }
    }
    REHEARSED_REQUESTS.lines().try_for_each(|request| ask(request).map(drop))
}
