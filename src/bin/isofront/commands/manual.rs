//! `isofront completions` and `isofront man`, both made from the definition of the arguments.

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::console::Console;
use crate::report::Status;

pub fn completions(shell: Shell, mut command: Command, console: &Console) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "isofront", &mut script);
    console.print(&String::from_utf8(script)?);
    Ok(Status::Done)
}

/// One page, with a section for each command.
pub fn man(mut command: Command, console: &Console) -> Result<Status> {
    command = command.disable_help_subcommand(true);
    command.build();
    let (mut page, top) = (Vec::new(), Man::new(command.clone()));
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_extra_section,
    ] {
        section(&top, &mut page)?;
    }
    let mut page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH DESCRIPTION\n.nf") + ".fi\n";
    command.get_subcommands().try_for_each(|subcommand| add_sections(subcommand, &mut page))?;
    console.print(&page);
    Ok(Status::Done)
}

fn add_sections(command: &Command, page: &mut String) -> Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands().try_for_each(|subcommand| add_sections(subcommand, page));
    }
    let (man, mut text) = (Man::new(command.clone()), Vec::new());
    for section in
        [Man::render_description_section, Man::render_synopsis_section, Man::render_options_section]
    {
        section(&man, &mut text)?;
    }
    if command.get_after_help().is_some() {
        man.render_extra_section(&mut text)?;
    }
    let title = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
    let body = String::from_utf8(text)?
        .replace(".SH DESCRIPTION\n", "")
        .replace(".SH EXTRA", ".PP\n.nf")
        .replace(".SH ", ".SS ");
    *page += &format!(".SH \"{title}\"\n{body}.fi\n");
    Ok(())
}
