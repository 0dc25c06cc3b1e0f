//! The memories that bear on a call without forbidding it.

use std::collections::HashSet;

use crate::guard::ResolvedCall;
use crate::language::Keywords;
use crate::memory::files::{bound_apart, covering, file_name, matches_all};
use crate::stance::mentions;
use crate::stance::paths::is_file_name;
use crate::stance::programs::{everyday_programs, is_everyday};
use crate::store::{Filter, Query, Store};
use crate::{Error, Kind, Memory, Origin, Scopes};

/// Of a call's first few commands, the best keyword matches are read and a few of them noted.
const MAX_COMMANDS: usize = 8;
const MAX_RULES_READ: usize = 24;
const MAX_PROGRAM_NOTES: usize = 3;

/// The rules that name a program of the call, those that name its subcommand too first.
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
        // In a model's fuller sentences, a program's bare name is mostly a word in passing.
        let is_meant = |(_, command): &(&str, String)| {
            memory.origin != Origin::Agent
                || (!memory.is_unbacked() && mentions(&memory.text, command))
        };
        matches!(memory.kind, Kind::Preference | Kind::Decision)
            && met.insert(memory.id.clone())
            && commands.iter().any(|call| names(call) && is_meant(call))
            && resolved.is_governed_by(memory)
    };
    let rules = found.iter().map(|rule| &rule.memory).chain(filed);
    Ok(rules.filter(is_about).take(MAX_PROGRAM_NOTES).cloned().collect())
}

/// Whether `memory` is to be read with any of these files. A model names a folder in passing, and
/// its note bears on few of the files there.
pub(super) fn is_note_on(memory: &Memory, paths: &[String]) -> bool {
    let is_note = memory.kind != Kind::Summary && memory.origin != Origin::File;
    let is_meant = |binding: &String| {
        memory.origin != Origin::Agent
            || is_file_name(file_name(binding))
            || bound_apart(memory).any(|apart| apart == binding)
    };
    let mut bindings = memory.files.iter().filter(|it| !matches_all(it) && is_meant(it));
    is_note && bindings.any(|file| paths.iter().map(String::as_str).any(covering(file)))
}
