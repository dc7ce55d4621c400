//! The commands that fit rlyeh into Julia, the shell and the manual.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use etcetera::BaseStrategy;

use super::output::{Status, complain, emit};
use crate::julia;

pub fn setup(folder: Option<PathBuf>) -> Result<Status> {
    let usual = || anyhow::Ok(etcetera::choose_base_strategy()?.data_dir().join("rlyeh/julia"));
    let folder = folder.map_or_else(usual, Ok).context("name a folder with --dir")?;
    let line = julia::write_package(&path::absolute(&folder)?, &env::current_exe()?)?;
    let note = format!(
        "wrote the Julia package Rlyeh into {}\nFor `@rlyeh f(x)`, run this line in Julia, or \
         add it to your startup.jl:",
        folder.display()
    );
    complain("note", &note);
    emit(&format!("{line}\n"))?;
    Ok(Status::Done)
}

pub fn completions(mut cli: Command, shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "rlyeh", &mut script);
    emit(&String::from_utf8(script)?)?;
    Ok(Status::Done)
}

/// One page, with a section for each command.
pub fn man(cli: Command) -> Result<Status> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let whole = Man::new(cli.clone());
    let mut page = Vec::new();
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_description_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    let mut page = String::from_utf8(page)?;
    for command in cli.get_subcommands().filter(|it| !it.is_hide_set()) {
        let (part, mut text) = (Man::new(command.clone()), Vec::new());
        part.render_synopsis_section(&mut text)?;
        part.render_description_section(&mut text)?;
        part.render_options_section(&mut text)?;
        page += &format!(".SH \"RLYEH {}\"\n", command.get_name().to_uppercase());
        page += &String::from_utf8(text)?.replace(".SH ", ".SS ");
    }
    emit(&page)?;
    Ok(Status::Done)
}
