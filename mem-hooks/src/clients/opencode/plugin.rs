//! The plugin's file, which is mem's as a whole or not at all.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{OpenCode, folders, transcript};
use crate::clients::{HookSettings, Places};
use crate::settings::server::is_gone;
use crate::settings::{Diagnosis, Error, Layers, Scope, SettingsFile, Syntax};

const SOURCE: &str = include_str!("plugin.js");
/// How the file starts in every release.
const MARK: &str = "// mem's plugin for OpenCode.";
const PROGRAM: &str = "const PROGRAM = ";

impl HookSettings for OpenCode {
    fn file(&self, places: &Places, scope: &Scope) -> PathBuf {
        let folder = match scope {
            Scope::User => folders::config(places),
            Scope::Project(root) => root.join(".opencode"),
        };
        folder.join("plugins").join("mem.js")
    }

    fn syntax(&self) -> Syntax {
        Syntax::Text
    }

    fn layers(&self, places: &Places, _: &Path) -> Layers<PathBuf> {
        Layers { managed: Vec::new(), unmanaged: vec![self.file(places, &Scope::User)] }
    }

    fn programs(&self, file: &SettingsFile) -> Vec<PathBuf> {
        Vec::from_iter(program(file).map(PathBuf::from))
    }

    fn is_outdated(&self, file: &SettingsFile) -> bool {
        program(file).is_some_and(|program| file.text() != script(&program))
    }

    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error> {
        if !is_ours(file) && !file.is_blank() {
            let cause = "this plugin is not mem's, and needs another name".into();
            return Err(Error::Malformed { path: file.path.clone(), line: 1, cause });
        }
        let script = script(program);
        if file.text() != script {
            file.edits.push(format!("{} the plugin", if is_ours(file) { "update" } else { "add" }));
        }
        file.replace_text(script)
    }

    fn remove_hooks(&self, file: &mut SettingsFile) -> Result<(), Error> {
        if is_ours(file) {
            file.edits.push("remove the plugin".into());
            file.replace_text(String::new())?;
        }
        Ok(())
    }

    fn check(&self, places: &Places, diagnosis: &mut Diagnosis<'_>) {
        let program = diagnosis.layers.all().find_map(program);
        if let Some(program) = program.filter(|program| is_gone(Path::new(program))) {
            diagnosis.needs_install(format!("the plugin runs {program}, which does not exist"));
        }
        for database in folders::databases(places) {
            if let Err(cause) = transcript::sessions(&database) {
                let cause = format!("cannot read the sessions in {}: {cause}", database.display());
                diagnosis.needs(cause, "start OpenCode once; if that does not help, update mem");
            }
        }
    }
}

/// A string in JSON is one in JavaScript too, so no path can become code.
fn script(program: &str) -> String {
    let line = |program: &str| format!("{PROGRAM}{};", json!(program));
    SOURCE.replacen(&line("mem"), &line(program), 1)
}

fn is_ours(file: &SettingsFile) -> bool {
    file.text().starts_with(MARK)
}

fn program(file: &SettingsFile) -> Option<String> {
    let value = file.text().lines().find_map(|line| line.strip_prefix(PROGRAM))?;
    serde_json::from_str(value.trim_end_matches(';')).ok().filter(|_| is_ours(file))
}
