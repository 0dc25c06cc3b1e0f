//! Which memories a call goes against, and how that is put in one line.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::lookup_any;
use crate::engine::file_facts::is_derived_fact;
use crate::guard::{ResolvedCall, Target, prohibitions, rejections};
use crate::language::{clip, one_line};
use crate::memory::files::confining_folders;
use crate::stance::{same_option, stance};
use crate::store::{Key, Store};
use crate::{Action, Error, Memory, Scopes, ToolCall};

/// The sizes of the call and of the person's words in a pause's first line.
const CALL_SIZE: usize = 120;
const WORDS_SIZE: usize = 200;

/// A memory that a call goes against, and the command, package or file that does so.
pub(super) struct Violation<'a> {
    pub(super) memory: &'a Memory,
    part: String,
    is_file: bool,
}

/// The `candidates` that the call goes against, each once.
pub(super) fn find_violations<'a>(
    store: &dyn Store,
    scopes: &Scopes,
    resolved: &ResolvedCall,
    candidates: impl Iterator<Item = &'a Memory>,
) -> Result<Vec<Violation<'a>>, Error> {
    let (mut violations, mut met, mut known) = (Vec::new(), HashSet::new(), HashMap::new());
    for memory in candidates.filter(|memory| met.insert(&memory.id)) {
        let read = std::iter::once_with(|| prohibitions(memory, &stance(&memory.text)));
        for ban in rejections(memory).chain(read.flatten()) {
            let Some(part) = resolved.violation(memory, &ban) else { continue };
            if let Some(option) = &ban.option {
                let choices = match known.entry(option.clone()) {
                    Entry::Occupied(met) => met.into_mut(),
                    Entry::Vacant(new) => new.insert(choices(store, scopes, resolved, option)?),
                };
                if choices.iter().any(|choice| lifts(choice, memory, option)) {
                    continue;
                }
            }
            let is_file = matches!(ban.target, Target::Edit(_));
            violations.push(Violation { memory, part, is_file });
            break;
        }
    }
    Ok(violations)
}

/// The rules that pick `option` where the call acts.
fn choices(
    store: &dyn Store,
    scopes: &Scopes,
    resolved: &ResolvedCall,
    option: &str,
) -> Result<Vec<Memory>, Error> {
    let mut found = lookup_any(store, scopes, Key::choosing(option).collect())?;
    found.retain(|memory| {
        (memory.has_authority() || is_derived_fact(memory))
            && resolved.is_governed_by(memory)
            && stance(&memory.text).chosen.iter().any(|chosen| same_option(chosen, option))
    });
    Ok(found)
}

impl Violation<'_> {
    /// The call and the person's words. Of a long command line, only the command at fault is given.
    pub(super) fn headline(&self, call: &ToolCall<'_>) -> String {
        let short = |text: &str| clip(&one_line(text), CALL_SIZE);
        let what = match call.action {
            Action::Run { command } | Action::RunPowerShell { command }
                if short(command) == command.trim() =>
            {
                format!("`{}`", command.trim())
            }
            _ if self.is_file => format!("editing {}", short(&self.part)),
            Action::Run { .. } | Action::RunPowerShell { .. } => format!("`{}`", short(&self.part)),
            Action::Read { path } | Action::Edit { path, .. } => {
                let path = (call.locate)(path).unwrap_or_else(|| path.to_owned());
                format!("adding {} to {}", short(&self.part), short(&path))
            }
        };
        let words = self.memory.backing_quote().unwrap_or(&self.memory.text);
        let words = clip(&one_line(words), WORDS_SIZE);
        format!("{what} goes against \"{words}\"")
    }
}

/// Whether `memory`'s ban on `option` gives way to a `choice` of it: a closer one, or one as close
/// and later. A later one has already taken the option out of `rejects`, if it was to.
fn lifts(choice: &Memory, memory: &Memory, option: &str) -> bool {
    let is_later = choice.has_authority()
        && choice.created_at > memory.created_at
        && !memory.rejects.iter().any(|own| same_option(own, option));
    (closeness(choice), is_later) > (closeness(memory), false)
}

/// A project's rule is closer than a global one, and a deeper folder's closer still.
fn closeness(memory: &Memory) -> (bool, Option<usize>) {
    (!memory.scope.is_global(), confining_folders(memory).iter().map(|folder| folder.len()).max())
}
