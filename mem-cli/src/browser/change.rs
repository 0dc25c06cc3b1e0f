//! Changing memories, and taking the changes back.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use mem_core::{Concern, Edit, Memory, MemoryId};

use super::input::Input;
use super::state::{Browser, BrowserPage, Focus, TerminalRequest};
use crate::app::{App, ids};
use crate::concern::ReviewAction;
use crate::erasure;
use crate::view::{clip, count};

/// One change that can be undone.
pub(super) struct UndoStep {
    label: String,
    /// Each memory that changed, before and after.
    versions: Vec<(Memory, Memory)>,
    /// The item of the review that it settled.
    concern: Option<Concern>,
}

impl Browser {
    /// What a change is for, as the store has it now: the marked memories, or else the one in view.
    pub(super) fn targets(&self) -> Result<Vec<Memory>> {
        let ids = match &self.page {
            BrowserPage::Review(queue) => {
                Vec::from_iter(queue.current().map(|it| &it.memories[0].id))
            }
            BrowserPage::List if !self.marked.is_empty() => self.marked.iter().collect(),
            _ => Vec::from_iter(self.rows.selected().map(|memory| &memory.id)),
        };
        ensure!(!ids.is_empty(), "no memory is selected");
        ids.into_iter().map(|id| Ok(self.app.home.engine.get(id)?)).collect()
    }

    pub(super) fn pin(&mut self) -> Result<()> {
        let mut targets = self.targets()?;
        let pin = targets.iter().any(|memory| !memory.pinned);
        targets.retain(|memory| memory.pinned != pin);
        let mut edit = Edit::default();
        edit.pinned = Some(pin);
        let verb = if pin { "Pinned" } else { "Unpinned" };
        self.change(format!("{verb} {}", name(&targets)), &targets, |app| {
            app.revise(&targets, &edit)
        })
    }

    pub(super) fn move_to_topic(&mut self, topic: Option<String>) -> Result<()> {
        let targets = self.targets()?;
        let label = match &topic {
            Some(topic) => format!("Moved {} to #{topic}", name(&targets)),
            None => format!("Took the topics off {}", name(&targets)),
        };
        let mut edit = Edit::default();
        edit.topics = Some(Vec::from_iter(topic));
        let revise = |app: &mut App| app.revise(&targets, &edit);
        if self.is_on_review() {
            return self.settle(ReviewAction::Topic, revise);
        }
        self.change(label, &targets, revise)
    }

    pub(super) fn archive(&mut self) -> Result<()> {
        let mut targets = self.targets()?;
        targets.retain(Memory::is_active);
        ensure!(!targets.is_empty(), "that is retired already; r restores it");
        self.change(format!("Archived {}", name(&targets)), &targets, |app| {
            Ok(app.home.engine.archive(&app.cx, &ids(&targets), None)?)
        })
    }

    pub(super) fn restore(&mut self) -> Result<()> {
        let mut targets = self.targets()?;
        targets.retain(|memory| !memory.is_active());
        ensure!(!targets.is_empty(), "that is active already; R shows the retired memories");
        // Restoring a memory also changes those that replaced it.
        let mut chains = Vec::new();
        for memory in &targets {
            chains.extend(self.app.home.engine.chain(memory)?);
        }
        let rival =
            if chains.iter().any(Memory::is_active) { ", beside its successor" } else { "" };
        self.change(format!("Restored {}{rival}", name(&targets)), &chains, |app| {
            Ok(app.home.engine.restore(&app.cx, &ids(&targets))?)
        })
    }

    /// Records a change to all the targets at once, which uses up the marks.
    fn change<T>(
        &mut self,
        label: String,
        affected: &[Memory],
        change: impl FnOnce(&mut App) -> Result<T>,
    ) -> Result<()> {
        self.record(label, affected, None, change)?;
        if self.is_on_list() {
            self.marked.clear();
        }
        self.reload()
    }

    /// A short line is edited in place, and anything else in the person's editor.
    pub(super) fn begin_edit(&mut self) -> Result<()> {
        let memory = self.targets()?.remove(0);
        let input = Input::new(&memory.text);
        if input.text() == memory.text && memory.text.chars().count() <= Memory::ADVISED_CHARS {
            self.focus = Focus::Edit(memory.id, input);
        } else {
            self.request = Some(TerminalRequest::Editor(memory.id));
        }
        Ok(())
    }

    /// Saves a new text by way of `save`. If that fails, what was typed in place stays there to be
    /// mended. Marked memories are edited one after another.
    pub(super) fn finish_edit(
        &mut self,
        id: &MemoryId,
        save: impl FnOnce(&mut App, &Memory) -> Result<Memory>,
    ) -> Result<()> {
        let old = [self.app.home.engine.get(id)?];
        if self.is_on_review() {
            self.settle(ReviewAction::Edit, |app| save(app, &old[0]))?;
        } else {
            self.record(format!("Edited {}", name(&old)), &old, None, |app| save(app, &old[0]))?;
            self.reload()?;
        }
        self.focus = Focus::Page;
        if self.is_on_list() && self.marked.contains(id) {
            self.marked.retain(|marked| marked != id);
            if !self.marked.is_empty() {
                self.begin_edit()?;
            }
        }
        Ok(())
    }

    /// Runs `change`, and notes what it did to the `affected` memories so that it can be undone.
    pub(super) fn record<T>(
        &mut self,
        label: String,
        affected: &[Memory],
        concern: Option<Concern>,
        change: impl FnOnce(&mut App) -> Result<T>,
    ) -> Result<()> {
        change(&mut self.app)?;
        let mut versions = Vec::new();
        for (id, &before) in &BTreeMap::from_iter(affected.iter().map(|it| (&it.id, it))) {
            let after = self.app.home.engine.get(id)?;
            if after.revision != before.revision {
                versions.push((before.clone(), after));
            }
        }
        if versions.is_empty() && concern.is_none() {
            self.say("Nothing changed.");
        } else {
            self.say(format!("{label}. Press u to undo."));
            self.undo_stack.push(UndoStep { label, versions, concern });
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let step = self.undo_stack.pop().context("there is nothing to undo")?;
        let App { home, cx, .. } = &mut self.app;
        let reverted = home.engine.revert(cx, &step.versions).and_then(|()| {
            step.concern.iter().try_for_each(|concern| home.engine.reopen(cx, concern))
        });
        if let Err(error) = reverted {
            // A busy store may work next time. A step that can never work would bar the earlier ones.
            if matches!(error, mem_core::Error::Store(_)) {
                self.undo_stack.push(step);
            }
            return Err(error).context("cannot undo");
        }
        self.say(format!("Undone: {}.", step.label));
        self.reload()?;
        let row = step.versions.iter().filter_map(|(it, _)| self.rows.position(&it.id)).min();
        match self.page {
            BrowserPage::Review(_) => self.open_review(step.concern.as_ref()),
            _ => self.select(row.unwrap_or(self.rows.cursor)),
        }
    }

    pub(super) fn ask_to_erase(&mut self) -> Result<()> {
        let (targets, home) = (self.targets()?, &self.app.home);
        let turns = erasure::turns(home, &home.engine.erasures_for(&targets)?);
        self.focus = Focus::Erase(targets, turns);
        Ok(())
    }

    pub(super) fn erase(&mut self, targets: &[Memory]) -> Result<()> {
        let erasures = self.app.home.engine.erasures_for(targets)?;
        let turns = erasure::name_turns(erasure::turns(&self.app.home, &erasures));
        let erased = self.app.home.engine.erase(&self.app.cx, &ids(targets))?;
        // An earlier step would quote the text, or fail for want of the memory.
        let gone: HashSet<_> = erased.iter().map(|memory| &memory.id).collect();
        self.marked.retain(|id| !gone.contains(id));
        self.undo_stack.retain_mut(|step| {
            step.versions.retain(|(memory, _)| !gone.contains(&memory.id));
            match &step.concern {
                Some(concern) => concern.memories.iter().all(|memory| !gone.contains(&memory.id)),
                None => !step.versions.is_empty(),
            }
        });
        let backups = erasure::backups(&self.app.home, &erased, turns.is_some());
        let backups: Vec<_> = backups.iter().map(|path| path.display().to_string()).collect();
        let turns = turns.map_or(String::new(), |turns| format!(" and {turns}"));
        let mut message = format!("Erased {}{turns}.", count(erased.len(), "memory"));
        if !backups.is_empty() {
            message += &format!(" A backup may still hold the text: {}", backups.join(", "));
        }
        let echoes = erasure::advice_on_echoes(&self.app.home, &erased);
        let remotes = erasure::advice_on_remotes(&self.app.home, &erased);
        let history = erasure::advice_on_history(&self.app.home, &erasures);
        for sentence in echoes.into_iter().chain(remotes).chain(history) {
            message += &format!(" {sentence}");
        }
        if let Err(cause) = self.app.home.update_mirror(self.app.cx.now) {
            message += &format!(" The Markdown mirror may still hold the text: {cause}");
        }
        self.say(message);
        self.reload()
    }
}

/// One memory by its first words, and several by their number.
pub(super) fn name(memories: &[Memory]) -> String {
    match memories {
        [memory] => format!("\"{}\"", clip(&memory.text, 32)),
        _ => count(memories.len(), "memory"),
    }
}
