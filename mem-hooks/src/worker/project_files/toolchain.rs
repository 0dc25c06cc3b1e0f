//! The project's package managers and its commands, by the table in `ecosystems.toml`.

use mem_core::FileFact;
use serde::Deserialize;
use serde_json::Value;

use super::instructions::Instructions;
use super::tree::Tree;

/// The tasks worth knowing, by the names that projects give them.
const TASKS: [(&str, &str); 4] =
    [("build", "Build"), ("test", "Run the tests"), ("lint", "Lint"), ("dev", "Develop")];
/// What `npm init` leaves as the test script.
const PLACEHOLDER: &str = "no test specified";
const MAX_TOOLCHAINS: usize = 3;
/// Where a repository keeps its parts side by side, this many top-level folders are looked into.
const MAX_PARTS: usize = 24;
const NOT_PARTS: [&str; 7] =
    ["docs/", "doc/", "examples/", "example/", "scripts/", "test/", "tests/"];

#[derive(Deserialize)]
struct Ecosystems {
    ecosystem: Vec<Ecosystem>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Ecosystem {
    key: String,
    role: String,
    manifests: Vec<String>,
    tools: Vec<BuildTool>,
    scripts: Option<String>,
    targets: bool,
    tasks: Vec<TaskRule>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BuildTool {
    name: Option<String>,
    declared: Option<String>,
    signs: Vec<String>,
    run: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskRule {
    name: String,
    run: String,
    key: Option<String>,
    word: Option<String>,
    target: Option<String>,
    file: Option<String>,
}

/// One ecosystem as one folder uses it.
pub(super) struct Toolchain {
    pub(super) manifest: String,
    key: String,
    folder: String,
    role: String,
    /// The tool's name, and the file that shows it.
    tool: Option<(String, String)>,
    /// Whether the project picked that tool among several, so that a guess could be wrong.
    is_picked: bool,
    /// Each with the verb for its task.
    commands: Vec<(&'static str, String)>,
    /// Whether the manifest itself lists any of those tasks.
    lists_tasks: bool,
}

/// Each ecosystem in the root, then those that only a top-level folder has.
pub(super) fn find(tree: &Tree<'_>) -> Vec<Toolchain> {
    let table: Ecosystems = toml_edit::de::from_str(include_str!("ecosystems.toml"))
        .expect("ecosystems.toml fits its types");
    let mut parts = tree.list("").folders;
    parts.retain(|folder| !NOT_PARTS.contains(&folder.as_str()));
    let mut found = Vec::<Toolchain>::new();
    for folder in [String::new()].into_iter().chain(parts.into_iter().take(MAX_PARTS)) {
        // The folders of a plain folder with no manifest are likely separate projects.
        if !folder.is_empty() && found.is_empty() && !tree.is_repository() {
            break;
        }
        let files = tree.list(&folder).files;
        for ecosystem in &table.ecosystem {
            let is_wanted = found.len() < MAX_TOOLCHAINS
                && found.iter().all(|other| other.key != ecosystem.key)
                && (folder.is_empty() || !ecosystem.targets);
            found.extend(is_wanted.then(|| ecosystem.read(tree, &folder, &files)).flatten());
        }
    }
    found
}

impl Ecosystem {
    fn read(&self, tree: &Tree<'_>, folder: &str, files: &[String]) -> Option<Toolchain> {
        let first_of = |names: &[String]| {
            let file = names.iter().find_map(|name| files.iter().find(|file| fits(name, file)))?;
            Some(format!("{folder}{file}"))
        };
        let manifest = first_of(&self.manifests)?;
        let (text, data) = (tree.text(&manifest)?, tree.data(&manifest));
        let tools = || self.tools.iter();
        let (tool, source) = tools()
            .find_map(|tool| tool.is_declared(&data).then(|| (tool, manifest.clone())))
            .or_else(|| tools().find_map(|tool| Some((tool, first_of(&tool.signs)?))))
            .or_else(|| Some((tools().find(|tool| tool.signs.is_empty())?, manifest.clone())))?;
        let applies = |task: &&TaskRule| {
            task.key.as_ref().is_none_or(|key| data.pointer(key).is_some())
                && task.word.as_ref().is_none_or(|word| text.contains(word))
                && task.target.as_ref().is_none_or(|name| self.lists(name, &text, &data))
                && task.file.as_ref().is_none_or(|file| files.contains(file))
        };
        let commands = TASKS.iter().filter_map(|&(name, verb)| {
            let known = || self.tasks.iter().filter(|task| task.name == name).find(applies);
            let run = if self.lists(name, &text, &data) { name } else { &known()?.run };
            Some((verb, tool.run.replace("{}", run)))
        });
        let has_rival = tools().any(|other| other.name.is_some() && other.name != tool.name);
        Some(Toolchain {
            is_picked: has_rival && (source != manifest || tool.is_declared(&data)),
            commands: commands.collect(),
            lists_tasks: TASKS.iter().any(|(name, _)| self.lists(name, &text, &data)),
            tool: tool.name.clone().map(|name| (name, source)),
            key: self.key.clone(),
            folder: folder.to_owned(),
            role: self.role.clone(),
            manifest,
        })
    }

    /// Whether the manifest has a task of this name.
    fn lists(&self, name: &str, text: &str, data: &Value) -> bool {
        let script = self.scripts.as_ref().and_then(|key| data.pointer(key)?.get(name));
        let is_target = |line: &str| {
            line.split_once(':').is_some_and(|(head, rest)| {
                head.split(' ').next() == Some(name)
                    && !rest.starts_with('=')
                    && !head.contains(" =")
            })
        };
        script.is_some_and(|script| !script.to_string().contains(PLACEHOLDER))
            || (self.targets && text.lines().any(is_target))
    }
}

impl BuildTool {
    /// By a table of its own, or by a string such as `pnpm@9.1.0`.
    fn is_declared(&self, manifest: &Value) -> bool {
        self.declared.as_ref().and_then(|key| manifest.pointer(key)).is_some_and(|value| {
            value.as_str().is_none_or(|named| named.split('@').next() == self.name.as_deref())
        })
    }
}

impl Toolchain {
    pub(super) fn facts(&self, told: &Instructions) -> impl Iterator<Item = FileFact> + use<> {
        let Self { key, folder, role, manifest, .. } = self;
        let place = if folder.is_empty() { String::new() } else { format!(" in {folder}") };
        let tool = self.tool.iter().find(|(name, _)| !told.names(name)).map(|(name, source)| {
            let text = format!("This project uses {name} as its {role}{place}.");
            FileFact::new(format!("{key} tool"), text, vec![source.clone()])
                .obvious_if(!self.is_picked)
        });
        let untold = self.commands.iter().filter(|(_, command)| !told.says(command));
        let sentences: Vec<_> =
            untold.map(|(verb, command)| format!("{verb}{place} with {command}.")).collect();
        let commands = (!sentences.is_empty()).then(|| {
            FileFact::new(format!("{key} commands"), sentences.join(" "), vec![manifest.clone()])
                .obvious_if(!self.is_picked && !self.lists_tasks)
        });
        tool.into_iter().chain(commands)
    }
}

fn fits(pattern: &str, file: &str) -> bool {
    pattern.strip_prefix('*').map_or(pattern == file, |ending| file.ends_with(ending))
}
