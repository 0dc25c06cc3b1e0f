//! Which memories a call goes against, and how that is put in one line.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::ToolCall;
use super::scene::Scene;
use crate::ban::{Deed, prohibitions, rejections};
use crate::binding::territory;
use crate::engine::follow::is_finding;
use crate::stance::{same_option, stance};
use crate::store::Key;
use crate::text::{clip, one_line};
use crate::{Action, Engine, Error, Memory, Scopes, Trust};

/// The sizes of the call and of the person's words in a pause's first line.
const CALL_SIZE: usize = 120;
const WORDS_SIZE: usize = 200;

/// A memory that a call goes against, and the command, package or file that does so.
pub(super) struct Breach<'a> {
    pub(super) memory: &'a Memory,
    part: String,
    is_file: bool,
}

impl Engine {
    /// The `suspects` that the call goes against, each once.
    pub(super) fn breaches<'a>(
        &self,
        scopes: &Scopes,
        scene: &Scene,
        suspects: impl Iterator<Item = &'a Memory>,
    ) -> Result<Vec<Breach<'a>>, Error> {
        let (mut breaches, mut met, mut choices) = (Vec::new(), HashSet::new(), HashMap::new());
        for memory in suspects.filter(|memory| met.insert(&memory.id)) {
            let read = std::iter::once_with(|| prohibitions(memory, &stance(&memory.text)));
            for ban in rejections(memory).chain(read.flatten()) {
                let Some(part) = scene.breach(memory, &ban) else { continue };
                if let Some(option) = &ban.option {
                    let choices = match choices.entry(option.clone()) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(self.choices(scopes, scene, option)?),
                    };
                    if choices.iter().any(|choice| lifts(choice, memory, option)) {
                        continue;
                    }
                }
                breaches.push(Breach { memory, part, is_file: matches!(ban.deed, Deed::Edit(_)) });
                break;
            }
        }
        Ok(breaches)
    }

    /// The rules that pick `option` where the call acts.
    fn choices(&self, scopes: &Scopes, scene: &Scene, option: &str) -> Result<Vec<Memory>, Error> {
        let mut found = self.lookup_any(scopes, Key::choosing(option).collect())?;
        found.retain(|memory| {
            (memory.has_authority() || is_finding(memory))
                && scene.is_governed_by(memory)
                && stance(&memory.text).chosen.iter().any(|chosen| same_option(chosen, option))
        });
        Ok(found)
    }
}

impl Breach<'_> {
    /// The call and the person's words. Of a long command line, only the command at fault is given.
    pub(super) fn headline(&self, call: &ToolCall<'_>) -> String {
        let short = |text: &str| clip(&one_line(text), CALL_SIZE);
        let what = match call.action {
            Action::Run { command } if short(command) == command.trim() => {
                format!("`{}`", command.trim())
            }
            _ if self.is_file => format!("editing {}", short(&self.part)),
            Action::Run { .. } => format!("`{}`", short(&self.part)),
            Action::Read { path } | Action::Edit { path, .. } => {
                let path = (call.locate)(path).unwrap_or_else(|| path.to_owned());
                format!("adding {} to {}", short(&self.part), short(&path))
            }
        };
        // A text that the person has confirmed may have been reworded since its quote.
        let rests_on_quote = self.memory.is_backed() && self.memory.trust != Trust::Confirmed;
        let quote = self.memory.quote.as_ref().filter(|_| rests_on_quote);
        let words = clip(&one_line(quote.unwrap_or(&self.memory.text)), WORDS_SIZE);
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
    (!memory.scope.is_global(), territory(memory).iter().map(|folder| folder.len()).max())
}
