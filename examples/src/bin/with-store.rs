//! One turn of an agent that shares the memories of the `mem` command, and its model if installed.
//!
//! It saves what the message in its arguments asks to have remembered, for the current folder's
//! project, and prints the notes that the model should read with that message.
#![expect(clippy::print_stdout, reason = "it prints what an agent would give its model")]

use jiff::tz::TimeZone;
use mem_core::{Draft, Origin, Prompt, Timestamp, capture};
use mem_store::{Environment, Home};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let message = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let environment = Environment::from_variables(|name| std::env::var_os(name), TimeZone::UTC)?;
    let mut home = Home::open(&environment)?;
    let place = home.locate(&std::env::current_dir()?)?;
    if environment.off || place.ignored {
        return Ok(());
    }
    let cx = home.context(Some(&place), Timestamp::now());

    let mut saved = Vec::new();
    for statement in capture::requested(&home.engine.redactor().redact(&message)) {
        saved.push(home.engine.remember(&cx, &Draft::from_statement(statement, Origin::Direct))?);
    }

    let mut prompt = Prompt::new(&message);
    prompt.saved = &saved;
    println!("{}", home.engine.select(&cx, &prompt)?.injection.text);
    Ok(())
}
