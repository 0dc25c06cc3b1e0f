//! A personal remote, which holds all that the store does.

use std::collections::HashMap;

use mem_core::sync::{Lineage, Replica, Synced};

use super::Merger;
use crate::sync::git::{FileChanges, FileError};
use crate::sync::layout::{FileKind, read_lines, read_project, write_lines, write_project};
use crate::sync::{Error, Outgoing, memory_file};

impl Merger<'_> {
    pub(crate) fn personal(self) -> Result<(Synced, FileChanges), Error> {
        let Self { engine, cx, snapshot, options, consent, report } = self;
        let (mut replica, mut paths) = (Replica::default(), HashMap::<_, Vec<String>>::new());
        replica.is_format_1 = snapshot.is_format_1();
        report.skipped = snapshot.read(|_| true, |kind, text| read(kind, text, &mut replica))?;
        for kind in snapshot.kinds() {
            if let FileKind::Memory(_, id) = &kind {
                paths.entry(id.clone()).or_default().push(kind.path());
            }
        }
        let Replica { projects, tombstones, flags, .. } = &replica;
        let (projects, tombstones, flags) = (projects.clone(), tombstones.clone(), flags.clone());
        let synced = engine.sync(cx, &mut replica)?;
        let count = synced.sent.len();
        let is_first_push = snapshot.is_new() && count > 0 && !options.receive_only;
        if is_first_push && !consent(Outgoing::Personal { count }) {
            let emptied = |_| Error::Emptied { url: snapshot.url() };
            return Err(options.unattended.map_or(Error::Declined, emptied));
        }

        // Removals come first, as a memory that is written again may keep its path.
        let outdated = synced.sent.iter().chain(&synced.removed).filter_map(|id| paths.remove(id));
        let mut changes: FileChanges = outdated.flatten().map(|path| (path, None)).collect();
        let merged_away = projects.keys().filter(|id| !replica.projects.contains_key(id));
        changes.extend(merged_away.map(|id| (FileKind::Project(id.clone()).path(), None)));
        let mut put = |kind: FileKind, text| changes.insert(kind.path(), Some(text));
        for lineage in synced.sent.iter().map(|id| &replica.memories[id]) {
            put(file_of(lineage), memory_file::write(lineage, replica.is_format_1));
        }
        for (id, known) in replica.projects.iter().filter(|(id, it)| projects.get(id) != Some(it)) {
            put(FileKind::Project(id.clone()), write_project(known));
        }
        if replica.tombstones != tombstones {
            put(FileKind::Tombstones, write_lines(&replica.tombstones));
        }
        if replica.flags != flags {
            put(FileKind::Reviews, write_lines(&replica.flags));
        }
        Ok((synced, changes))
    }
}

fn read(kind: &FileKind, text: &str, replica: &mut Replica) -> Result<(), FileError> {
    match kind {
        FileKind::Tombstones => read_lines(text, &mut replica.tombstones)?,
        FileKind::Reviews => read_lines(text, &mut replica.flags)?,
        FileKind::Project(id) => drop(replica.projects.insert(id.clone(), read_project(id, text)?)),
        FileKind::Memory(_, id) => {
            let lineage = memory_file::read(text)?;
            if file_of(&lineage) != *kind {
                return Err("its id or its project is not that of its path".into());
            }
            if replica.memories.contains_key(id) {
                return Err("another file has its id".into());
            }
            replica.memories.insert(id.clone(), lineage);
        }
        FileKind::Removed(_) => {}
    }
    Ok(())
}

fn file_of(lineage: &Lineage) -> FileKind {
    FileKind::Memory(lineage.memory.scope.project_id().cloned(), lineage.memory.id.clone())
}
