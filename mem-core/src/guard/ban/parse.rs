//! Reads the common prohibitions from a text, with no model.
//!
//! A clause counts only if every word of it is understood. So "never force push" forbids something,
//! and "never force push someone else's branch" is left to the model that reads it.

use super::terms::BanTerm::{self, *};
use super::terms::terms;
use super::{Ban, Guarded, Target};
use crate::guard::action::Pattern;
use crate::language::{assertions, tokens};
use crate::memory::files::normalise;
use crate::stance::names;

/// What `text` forbids outright. With `has_end`, "until Friday" is no condition, as the memory ends then.
pub(super) fn parse(text: &str, has_end: bool) -> Vec<Ban> {
    let mut bans = Vec::new();
    for sentence in assertions(&tokens(text)) {
        let terms = terms(text, sentence);
        let ends = |term: &BanTerm| *term == Because || (has_end && *term == Until);
        let asserted = terms.split(ends).next().unwrap_or_default();
        let clauses = clauses(asserted);
        // "In CI, never …" confines all that follows, and "…, except on a fork" all that went before.
        let first = clauses.iter().rposition(|clause| qualifies(clause)).map_or(0, |at| at + 1);
        let end = clauses.iter().position(|clause| sets_condition(clause)).unwrap_or(clauses.len());
        let last_list = clauses.iter().rposition(|clause| clause.contains(&Or));
        for at in first..end {
            match (&clauses[..at], clauses[at]) {
                ([], [Command(_) | Tool(_), Not, other])
                | ([[Command(_) | Tool(_)]], [Not, other]) => bans.extend(named(*other)),
                // "Never commit, log or print secrets."
                (_, [Never, Commit | Push]) if last_list > Some(at) => {}
                (_, clause) => bans.extend(prohibition(clause, text).unwrap_or_default()),
            }
        }
    }
    bans
}

fn clauses<'t, 'a>(terms: &'t [BanTerm<'a>]) -> Vec<&'t [BanTerm<'a>]> {
    // "And" ends a clause unless it only lengthens a list.
    let parts = terms.split(|term| *term == Break).flat_map(|clause| {
        let is_listed = |next: &BanTerm| matches!(next, Branch(_) | Tool(_) | Path(_) | Command(_));
        clause.chunk_by(move |one, next| *one != And || is_listed(next))
    });
    let parts = parts.map(|clause| clause.strip_suffix(&[And]).unwrap_or(clause));
    parts.filter(|clause| !clause.is_empty()).collect()
}

fn sets_condition(clause: &[BanTerm]) -> bool {
    let is_condition = matches!(clause, [Place | To | With | Until, ..] | [.., Place | To]);
    clause.contains(&Hedge) || (is_condition && !clause.contains(&Never))
}

fn qualifies(clause: &[BanTerm]) -> bool {
    matches!(clause, [Hedge | Until, ..] | [.., Hedge])
}

/// The bans of a clause that has one "never", before or after all that it forbids.
fn prohibition(clause: &[BanTerm], text: &str) -> Option<Vec<Ban>> {
    let is_never = |term: &BanTerm| matches!(term, Never | Forbidden);
    let never = clause.iter().position(is_never)?;
    let (before, after) = (&clause[..never], &clause[never + 1..]);
    let mut targets = match (clause[never], after) {
        (Forbidden, []) | (_, [Use | Run | Edit | Skip]) => [after, before].concat(),
        _ if before.iter().all(|term| matches!(term, Branch(_) | To | Or | And | InGit)) => {
            after.to_vec()
        }
        _ => return None,
    };
    let branch =
        |term: &BanTerm<'_>| if let Branch(name) = term { Some(name.to_string()) } else { None };
    let branches = Vec::from_iter(clause.iter().filter_map(branch));
    targets
        .retain(|term| *term != InGit && (branches.is_empty() || !matches!(term, Branch(_) | To)));
    let is_unknown = |term: &BanTerm| matches!(term, Unknown(_));
    let (mut bans, mut verb) = (Vec::new(), None);
    for mut item in targets.split(|term| matches!(term, Or | And)) {
        if let [first @ (Use | Run | Edit), rest @ ..] = item {
            (verb, item) = (Some(*first), rest);
        }
        match item {
            // In "never rebase or force push" the rest still holds, unless a condition follows.
            _ if item.iter().all(is_unknown) => {}
            // The object in "never commit or share secrets" is that of both.
            [Commit | Push] if branches.is_empty() && targets.iter().any(is_unknown) => {}
            // In "never force push or push to main", main is not about the force.
            [ForcePush] if branches.is_empty() || targets.contains(&Push) => {
                bans.push(running(Guarded::ForcePush(None), force_push(text))?);
            }
            _ if branches.is_empty() => bans.push(anywhere(verb, item)?),
            _ => {
                for branch in &branches {
                    bans.extend(on_branch(item, branch, text)?);
                }
            }
        }
    }
    // "When committing, don't run the build" leaves the build alone at other times.
    let is_about_git = |ban: &Ban| match &ban.name {
        Guarded::Command(command) => command.contains("git ") || command.contains("--no-verify"),
        name => *name == Guarded::SkipHooks,
    };
    bans.retain(|ban| !clause.contains(&InGit) || is_about_git(ban));
    Some(bans)
}

/// One target of a list, after the list's `verb`.
fn anywhere(verb: Option<BanTerm>, target: &[BanTerm]) -> Option<Ban> {
    let command = |term: &BanTerm| match *term {
        Push => Some("git push".to_owned()),
        Commit => Some("git commit".to_owned()),
        Command(name) | Tool(name) => Some(name.to_owned()),
        _ => None,
    };
    match (verb, target) {
        (Some(Edit), [Path(path)]) => Some(Ban::editing(&normalise(path).ok()?)),
        (Some(Edit), _) => None,
        (_, [Skip, Hooks] | [Skip, Hooks, With, Flag(_)]) => {
            running(Guarded::SkipHooks, "git --no-verify")
        }
        (None | Some(Run), [target @ (Push | Commit)]) => named(Command(&command(target)?)),
        (_, [program, With, Flag(flag)] | [Flag(flag), With, program]) => {
            named(Command(&format!("{} {flag}", command(program)?)))
        }
        (_, [name]) => named(*name),
        _ => None,
    }
}

fn on_branch(target: &[BanTerm], branch: &str, text: &str) -> Option<Vec<Ban>> {
    let name = || branch.to_owned();
    let pushes = running(Guarded::Push(name()), &format!("git push {branch}"))?;
    Some(match target {
        [Push] | [Command("git push")] => vec![pushes],
        [Commit] => vec![Ban::new(Guarded::Commit(name()), Target::CommitOn(name())), pushes],
        [ForcePush] => {
            let command = format!("{} {branch}", force_push(text));
            vec![running(Guarded::ForcePush(Some(name())), &command)?]
        }
        [Command(push)] if push.starts_with("git push ") => {
            vec![named(Command(&format!("{push} {branch}")))?]
        }
        _ => return None,
    })
}

fn named(term: BanTerm) -> Option<Ban> {
    match term {
        Tool(name) => Some(Ban::using(name)),
        Flag(flag) if flag.starts_with("--") => Some(Ban::using(flag)),
        Command(name) if names::Tool::named(name).is_some() => Some(Ban::using(name)),
        Command(command) if !command.contains(['|', ';', '&', '<', '>']) => {
            running(Guarded::Command(command.to_owned()), command)
        }
        _ => None,
    }
}

/// A lease makes it no less a force push, but who names the lease is asking for it.
fn force_push(text: &str) -> &'static str {
    if text.contains("with-lease") { "git push --force" } else { "git push --force*" }
}

fn running(name: Guarded, command: &str) -> Option<Ban> {
    Some(Ban::new(name, Target::Run(Pattern::spelled(command)?)))
}
