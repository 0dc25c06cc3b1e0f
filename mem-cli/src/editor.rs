//! Rewording a memory in the person's editor.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mem_core::{Edit, Memory};
use mem_store::platform::{self, DEFAULT_EDITOR};
use mem_store::text;

use crate::app::App;
use crate::view;

/// Opens the memory's text in `$VISUAL` or `$EDITOR`, and saves what comes back.
pub(crate) fn reword(app: &mut App, memory: &Memory) -> Result<Memory> {
    let variables = ["VISUAL", "EDITOR"].map(|name| std::env::var(name).ok());
    let set = variables.into_iter().flatten().find(|editor| !editor.trim().is_empty());
    let editor = set.or_else(|| view::is_interactive().then(|| DEFAULT_EDITOR.to_owned()));
    let editor = editor
        .context("there is no terminal and $EDITOR is not set; give --text or another option")?;
    // A program's path may have spaces in it, and a command line such as `code --wait` does.
    let is_path = Path::new(&editor).is_file();
    let words = if is_path { Some(vec![editor.clone()]) } else { shlex::split(&editor) };
    let words = words
        .filter(|words| !words.is_empty())
        .with_context(|| format!("cannot read the editor command {editor:?}; check its quotes"))?;

    let file = tempfile::Builder::new().prefix("mem-").suffix(".md").tempfile();
    let mut file = file.context("cannot create a file to edit")?;
    writeln!(file, "{}", memory.text)?;
    let path = file.into_temp_path();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let status = platform::command(&words[0], &search_path).args(&words[1..]).arg(&path).status();
    let status =
        status.with_context(|| format!("cannot start the editor {editor:?}; set $EDITOR"))?;
    ensure!(status.success(), "the editor ended with {status}, so nothing was changed");

    let edited = File::open(&path).and_then(text::read);
    let edited = edited.with_context(|| format!("cannot read {}", path.display()));
    match edited.and_then(|text| save(app, memory, text.trim())) {
        Err(error) if path.metadata().is_ok_and(|file| file.len() > 1) => Err(error.context(
            format!("nothing was changed, and your text is in {}", path.keep()?.display()),
        )),
        other => other,
    }
}

/// Makes `text` the memory's text as of now, however long the typing took.
pub(crate) fn save(app: &mut App, memory: &Memory, text: &str) -> Result<Memory> {
    let mut edit = Edit::default();
    edit.text = Some(text.to_owned());
    app.cx.now = jiff::Timestamp::now();
    Ok(app.revise(std::slice::from_ref(memory), &edit)?.remove(0))
}
