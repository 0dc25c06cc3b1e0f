//! File memory: a handful of facts read off a project's README, manifests and layout.
//!
//! A repository may be a stranger's. So apart from one quoted sentence and the names of folders,
//! every word of a fact comes from mem's own tables.

mod about;
mod instructions;
mod layout;
mod toolchain;
mod tree;

use std::path::Path;

use mem_core::{FileFact, Redactor, Timestamp};
use mem_store::{Error, Home, Place};

use self::instructions::Instructions;
use self::tree::Tree;

/// Brings the facts of the project at `place` up to date, and returns how many changed.
pub(super) fn follow(home: &mut Home, place: &Place, now: Timestamp) -> Result<usize, Error> {
    let user_home = &home.environment.user_home;
    if !home.config.capture.auto || place.ignored || home.environment.off {
        return Ok(0);
    }
    let ignores = |path: &Path| home.ignores(path);
    // A folder that is gone may only be unmounted, so its facts stay.
    let Some(tree) = Tree::open(&place.root, &ignores).filter(|tree| !tree.contains(user_home))
    else {
        return Ok(0);
    };
    let facts = facts(&tree, home.engine.redactor());
    let cx = home.context(Some(place), now);
    // A fact that was reworded or deleted by hand must be known as such first.
    home.engine.absorb_edits(&cx, usize::MAX)?;
    Ok(home.engine.follow(&cx, &facts)?)
}

fn facts(tree: &Tree<'_>, redactor: &Redactor) -> Vec<FileFact> {
    let told = Instructions::of(tree);
    let toolchains = toolchain::find(tree);
    let manifests = toolchains.iter().map(|found| found.manifest.clone()).collect();
    let general = [about::fact(tree, &told, redactor), layout::fact(tree, &told, manifests)];
    let tools = toolchains.iter().flat_map(|found| found.facts(&told));
    general.into_iter().flatten().map(|fact| fact.obvious_if(true)).chain(tools).collect()
}

#[cfg(test)]
mod tests;
