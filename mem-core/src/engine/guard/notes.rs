//! The memories that bear on a call without forbidding it.

use std::collections::HashSet;

use crate::guard::ResolvedCall;
use crate::language::{Keywords, TokenKind, tokens};
use crate::memory::files::{bound_apart, covering, file_name, is_glob, matches_all};
use crate::stance::mentions;
use crate::stance::paths::is_file_name;
use crate::stance::programs::{everyday_programs, is_everyday};
use crate::store::{Filter, Query, Store};
use crate::{Error, Kind, Memory, Origin, Scopes};

/// Of a call's first few commands, the best keyword matches are read and a few of them noted.
const MAX_COMMANDS: usize = 8;
const MAX_RULES_READ: usize = 24;
const MAX_PROGRAM_NOTES: usize = 3;

/// The rules and lessons about a program of the call, those that name its subcommand too first.
/// Keywords find most of them; `filed` has those on a program whose name is an everyday word.
pub(super) fn about_programs(
    store: &dyn Store,
    scopes: &Scopes,
    resolved: &ResolvedCall,
    filed: &[Memory],
) -> Result<Vec<Memory>, Error> {
    let commands: Vec<(&str, String)> = resolved.effects.commands().take(MAX_COMMANDS).collect();
    if commands.is_empty() {
        return Ok(Vec::new());
    }
    let query: Vec<&str> = commands.iter().map(|(_, command)| command.as_str()).collect();
    let (keywords, filter) = (Keywords::of(&query.join(" ")), Filter::new(scopes.clone()));
    let mut found = store.candidates(&Query::new(&keywords, &filter, MAX_RULES_READ))?;
    found.sort_by(|a, b| b.lexical.total_cmp(&a.lexical));
    let mut met = HashSet::new();
    let is_about = |memory: &&Memory| {
        let names = |(program, command): &(&str, String)| match is_everyday(program) {
            true => {
                everyday_programs(&memory.text).contains(program)
                    || (command != program && mentions(&memory.text, command))
            }
            false => mentions(&memory.text, program),
        };
        let is_rule = matches!(memory.kind, Kind::Preference | Kind::Decision);
        // In a model's fuller sentences a program's bare name is mostly a word in passing.
        let is_on_command = commands.iter().any(|call @ (program, command)| match memory.origin {
            Origin::Agent => {
                gives_command(&memory.text, program, command)
                    || (is_rule && command != program && mentions(&memory.text, command))
            }
            _ => is_rule && names(call),
        });
        is_on_command && met.insert(memory.id.clone()) && resolved.is_governed_by(memory)
    };
    let rules = found.iter().map(|rule| &rule.memory).chain(filed);
    Ok(rules.filter(is_about).take(MAX_PROGRAM_NOTES).cloned().collect())
}

/// Whether some code in `text` is `program`, or opens with the words of `command`.
fn gives_command(text: &str, program: &str, command: &str) -> bool {
    let opens = |code: &str| {
        code.strip_prefix(command).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    tokens(text)
        .iter()
        .any(|it| it.kind == TokenKind::Code && (it.text == program || opens(it.text)))
}

/// Whether `memory` is to be read with the files of this call. A folder that its text merely names
/// has many files on which it does not bear, so that counts only for a rule, and at a change.
pub(super) fn is_note_on(memory: &Memory, call: &ResolvedCall) -> bool {
    let is_note = memory.kind != Kind::Summary && memory.origin != Origin::File;
    let governs_folders = memory.kind == Kind::Preference && call.writes();
    let counts = |binding: &&String| {
        let is_file = is_glob(binding) || is_file_name(file_name(binding));
        !matches_all(binding)
            && (is_file || governs_folders || bound_apart(memory).any(|apart| apart == *binding))
    };
    let mut bindings = memory.files.iter().filter(counts);
    is_note && bindings.any(|file| call.files.iter().map(String::as_str).any(covering(file)))
}
