//! rlyeh beside Julia: `cargo bench --features benchmarks --bench speed [-- PART...]`.
//! `docs/speed.md` says what each side does.

mod allocs;
mod budget;
mod captures;
mod engine;
mod julia;
mod meter;
mod packages;
mod process;
mod scaling;
mod terminal;

use std::path::PathBuf;

use anyhow::Result;

type Part = fn() -> Result<()>;

const PARTS: [(&str, Part); 8] = [
    ("engine", engine::compare),
    ("process", process::compare),
    ("packages", packages::compare),
    ("scaling", scaling::compare),
    ("captures", captures::compare),
    ("budget", budget::compare),
    ("allocs", allocs::compare),
    ("operations", engine::operations),
];

fn main() -> Result<()> {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    rlyeh::benchmark::with_stack(move || {
        let is_chosen = |name| chosen.is_empty() || chosen.iter().any(|word| word == name);
        PARTS.iter().filter(|part| is_chosen(part.0)).try_for_each(|part| part.1())
    })
}

/// A file of this benchmark.
fn beside(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "benches", "speed", name].iter().collect()
}

/// Starts a table in Markdown.
fn heading(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}
