//! Reads the common prohibitions from a text, with no model.
//!
//! A clause counts only if every word of it is understood. So "never force push" forbids something,
//! and "never force push someone else's branch" is left to the model that reads it.

use super::phrasing::Term::{self, *};
use super::phrasing::terms;
use super::{Ban, Deed};
use crate::action::Pattern;
use crate::binding::normalise;
use crate::stance::pieces::{Shape, pieces};

/// What `text` forbids outright. With `has_end`, "until Friday" is no condition, as the memory ends then.
pub(super) fn read(text: &str, has_end: bool) -> Vec<Ban> {
    let mut bans = Vec::new();
    for sentence in pieces(text).split_inclusive(|piece| piece.shape == Shape::Stop) {
        if sentence.last().is_some_and(|end| matches!(end.text, "?" | "？")) {
            continue;
        }
        let terms = terms(text, sentence);
        let ends = |term: &Term| *term == Because || (has_end && *term == Until);
        let asserted = terms.split(ends).next().unwrap_or_default();
        let clauses = clauses(asserted);
        for (at, clause) in clauses.iter().enumerate() {
            // "In CI, never …" and "never …, except on a fork".
            if clauses[..at].iter().any(|earlier| sets_scene(earlier))
                || clauses[at + 1..].iter().any(|later| qualifies(later))
            {
                continue;
            }
            match (&clauses[..at], clause) {
                ([], [Command(_) | Tool(_), Not, other])
                | ([[Command(_) | Tool(_)]], [Not, other]) => {
                    bans.extend(named(*other));
                }
                _ => bans.extend(prohibition(clause, text)),
            }
        }
    }
    bans
}

fn clauses<'t, 'a>(terms: &'t [Term<'a>]) -> Vec<&'t [Term<'a>]> {
    // "And" ends a clause unless it only lengthens a list.
    let parts = terms.split(|term| *term == Break).flat_map(|clause| {
        let is_listed = |next: &Term| matches!(next, Branch(_) | Tool(_) | Path(_) | Command(_));
        clause.chunk_by(move |one, next| *one != And || is_listed(next))
    });
    let parts = parts.map(|clause| clause.strip_suffix(&[And]).unwrap_or(clause));
    parts.filter(|clause| !clause.is_empty()).collect()
}

fn sets_scene(clause: &[Term]) -> bool {
    matches!(clause, [Place | To | Until, ..] | [.., Place | To]) || clause.contains(&Hedge)
}

fn qualifies(clause: &[Term]) -> bool {
    // "…, if a hook fails, mend it" goes on to something else, but is not worth telling apart.
    matches!(clause, [Hedge | Until, ..] | [.., Hedge])
}

/// The bans of a clause that has one "never", before or after all that it forbids.
fn prohibition(clause: &[Term], text: &str) -> Vec<Ban> {
    let mut sides = clause.split(|term| *term == Never);
    let (Some(before), Some(after), None) = (sides.next(), sides.next(), sides.next()) else {
        return Vec::new();
    };
    let is_branch = |term: &Term| matches!(term, Branch(_) | To | Or | And);
    let is_verdict = matches!(after, [] | [Use | Run | Edit]);
    if !is_verdict && !before.iter().all(is_branch) {
        return Vec::new();
    }
    let branches =
        clause.iter().filter_map(|term| if let Branch(name) = term { Some(*name) } else { None });
    let branches: Vec<&str> = branches.collect();
    let deeds = if is_verdict { [after, before].concat() } else { after.to_vec() };
    let mut bans = Vec::new();
    let mut verb = None;
    for item in deeds.split(|term| matches!(term, Or | And)) {
        let mut item = item.to_vec();
        if !branches.is_empty() {
            item.retain(|term| !is_branch(term));
        }
        if let [first @ (Use | Run | Edit), ..] = item[..] {
            verb = Some(first);
            item.remove(0);
        }
        let names_branch = !branches.is_empty();
        match (verb, &item[..]) {
            (_, []) => {}
            // In "never force push or push to main", main is not about the force.
            (_, [ForcePush]) if deeds.contains(&Push) => bans.extend(force_pushes(&[], text)),
            (_, [ForcePush]) => bans.extend(force_pushes(&branches, text)),
            (_, [Push] | [Commit, Push]) if names_branch => bans.extend(pushes(&branches)),
            (_, [Commit]) if names_branch => {
                bans.extend(branches.iter().map(|&branch| {
                    Ban::new(format!("commits on {branch}"), Deed::CommitOn(branch.to_owned()))
                }));
                bans.extend(pushes(&branches));
            }
            (_, [Command(command)]) if names_branch && command.starts_with("git push") => {
                let to = |branch| named(Command(&format!("{command} {branch}")));
                bans.extend(branches.iter().filter_map(to));
            }
            _ if names_branch => return Vec::new(),
            (None | Some(Run), [Push]) => bans.extend(named(Command("git push"))),
            (None | Some(Run), [Commit]) => bans.extend(named(Command("git commit"))),
            (_, [Skip, Hooks, rest @ ..]) if rest.iter().all(|term| *term == Hooks) => {
                bans.extend(running("skipping git hooks", "git --no-verify"));
            }
            (Some(Edit), [Path(path)]) => {
                bans.extend(normalise(path).map(|path| Ban::editing(&path)))
            }
            (None | Some(Use | Run), [name @ (Command(_) | Tool(_))]) => bans.extend(named(*name)),
            // In "never rebase or force push" the rest still holds, unless a condition follows.
            (_, unknown) if unknown.iter().all(|term| matches!(term, Unknown(_))) => {}
            _ => return Vec::new(),
        }
    }
    bans
}

fn named(term: Term) -> Option<Ban> {
    match term {
        Tool(name) => Some(Ban::using(name)),
        Command(name) if crate::stance::names::Tool::named(name).is_some() => {
            Some(Ban::using(name))
        }
        Command(command) if !command.contains(['|', ';', '&', '<', '>']) => {
            running(&format!("`{command}`"), command)
        }
        _ => None,
    }
}

/// A lease makes it no less a force push, but who names the lease is asking for it.
fn force_pushes(branches: &[&str], text: &str) -> Vec<Ban> {
    let flag = if text.contains("with-lease") { "--force" } else { "--force*" };
    if branches.is_empty() {
        return Vec::from_iter(running("force pushes", &format!("git push {flag}")));
    }
    let to = |branch| {
        running(&format!("force pushes to {branch}"), &format!("git push {flag} {branch}"))
    };
    branches.iter().filter_map(to).collect()
}

fn pushes(branches: &[&str]) -> Vec<Ban> {
    let to = |branch| running(&format!("pushes to {branch}"), &format!("git push {branch}"));
    branches.iter().filter_map(to).collect()
}

fn running(name: &str, command: &str) -> Option<Ban> {
    Some(Ban::new(name, Deed::Run(Pattern::spelled(command)?)))
}
