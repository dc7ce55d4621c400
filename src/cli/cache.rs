//! `rlyeh cache`: says where the cache is, fills it or empties it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;

use super::output::{Status, emit};
use super::progress;
use crate::julia::{self, Cache, Options};

#[derive(Subcommand)]
pub enum Action {
    /// Compile rlyeh's Julia code now, where a first run would do so in the background
    Build {
        /// The Julia to compile it for: a path, or a juliaup channel such as +1.10 [default: $JULIA, else julia]
        #[arg(long, value_name = "PATH")]
        julia: Option<PathBuf>,
        /// Do nothing if another process is writing to the cache
        #[arg(long, hide = true)]
        unless_busy: bool,
    },
    /// Delete all that the cache holds
    Clear,
}

pub fn cache(action: Option<Action>) -> Result<Status> {
    let cache =
        Cache::chosen().context("the cache is switched off; unset RLYEH_CACHE to use it")?;
    let folder = cache.folder().display();
    match action {
        Some(Action::Build { julia, unless_busy }) => {
            let options = Options { julia, ..Options::default() };
            progress::during("compiling", || julia::build_image(&cache, &options, unless_busy))?;
        }
        Some(Action::Clear) => cache.clear().with_context(|| format!("cannot empty {folder}"))?,
        None => {}
    }
    let (count, bytes) = cache.size();
    let (plural, megabytes) = (if count == 1 { "" } else { "s" }, bytes as f64 / 1e6);
    emit(&format!("{folder} holds {count} image{plural}, {megabytes:.1} MB\n"))?;
    Ok(Status::Done)
}
