//! `config.toml`.

mod ignore;
mod rules;
#[cfg(feature = "postgres")]
mod server_url;

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use mem_core::{GuardMode, RecallSettings, Redactor, Retention};
use serde::Deserialize;
use toml_edit::Document;

pub(crate) use self::ignore::Ignore;
#[cfg(feature = "postgres")]
pub(crate) use self::server_url::{ServerUrl, Verification};
use crate::{Environment, Error, Secret, partial, text};

/// What `mem init` writes: every key commented out, so that defaults can improve.
const TEMPLATE: &str = include_str!("template.toml");

/// The person's settings. Every one has a default.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field is the section of that name")]
pub struct Config {
    pub storage: Storage,
    pub embedding: Embedding,
    pub recall: RecallSettings,
    pub capture: Capture,
    pub summary: Summary,
    pub retention: Retention,
    pub guard: Guard,
    pub history: History,
    pub sync: SyncSettings,
    pub notices: Notices,
}

/// What a hook tells the person.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Notices {
    /// Whether it leaves out the lines on what was saved and injected.
    pub quiet: bool,
}

/// The history of past sessions.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct History {
    /// Whether it is kept and searched. `None` until the person has said, and it is off until then.
    pub enabled: Option<bool>,
    /// For how many days a turn is kept. 0 keeps everything.
    pub keep_days: u32,
}

impl History {
    /// Whether the person has said yes to it.
    #[doc(hidden)]
    pub fn is_on(&self) -> bool {
        self.enabled == Some(true)
    }
}

/// Where memories are kept.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Storage {
    /// The folder of `memories.db`, if it is not mem's home.
    pub path: Option<PathBuf>,
    /// The URL of a PostgreSQL database, in place of that file.
    pub url: Option<Secret>,
}

/// Which model gives the vectors.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Embedding {
    /// A folder with the built-in model's files, in place of a download.
    pub path: Option<PathBuf>,
    /// The URL of an OpenAI-compatible embeddings endpoint, in place of the built-in model.
    pub endpoint: Option<String>,
    /// The endpoint's name for its model.
    pub model: Option<String>,
    /// The length of that model's vectors.
    pub dimension: Option<usize>,
}

/// What mem learns unasked.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Capture {
    /// Whether it learns unasked at all.
    pub auto: bool,
    /// Whether it learns from scripted runs too.
    pub headless: bool,
    /// More things to redact, as regular expressions.
    pub redact: Vec<String>,
    /// Globs of the files and projects that it never reads or records.
    pub ignore: Vec<String>,
}

impl Default for Capture {
    fn default() -> Self {
        Self { auto: true, headless: false, redact: Vec::new(), ignore: Vec::new() }
    }
}

/// How sessions are reviewed and summarised.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Summary {
    /// Who reviews a session.
    pub provider: Provider,
    /// The clients whose sessions it is sent, beside those of its own client.
    pub clients: Vec<String>,
    /// Whether a model is also sent the commands that failed and then worked. `None` until the
    /// person has said, and nothing of the kind is sent until then.
    pub tool_output: Option<bool>,
    /// The URL of an OpenAI-compatible chat endpoint.
    pub endpoint: Option<String>,
    /// The provider's name for its model.
    pub model: Option<String>,
    /// How many old summaries roll up into one.
    pub batch_size: usize,
    /// The most calls to the provider in one day, failed ones included.
    pub daily_limit: u32,
    /// The seconds that one call may take.
    pub timeout: u16,
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            provider: Provider::Builtin,
            clients: Vec::new(),
            tool_output: None,
            endpoint: None,
            model: None,
            batch_size: 40,
            daily_limit: 20,
            timeout: 60,
        }
    }
}

/// Who reviews a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Provider {
    /// mem itself, with no LLM.
    Builtin,
    /// `claude -p`.
    Claude,
    /// An OpenAI-compatible endpoint.
    Endpoint,
    /// `codex exec`.
    Codex,
}

/// What happens before a tool call that goes against a memory.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Guard {
    /// How firmly mem steps in.
    pub mode: GuardMode,
}

/// When memories are exchanged through git.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SyncSettings {
    /// Whether the worker syncs with the remembered remotes.
    pub auto: bool,
}

/// The settings with their patterns compiled.
pub(crate) struct CompiledConfig {
    pub(crate) config: Config,
    pub(crate) redactor: Redactor,
    pub(crate) ignore: Ignore,
}

impl Config {
    /// The settings of this environment's home, which need not exist or open.
    pub fn read(environment: &Environment) -> Result<Self, Error> {
        Self::load(environment).map(|compiled| compiled.config)
    }

    /// The path of `memories.db`. A relative `storage.path` starts at the home, beside the file that sets it.
    pub fn database(&self, environment: &Environment) -> PathBuf {
        let folder = self.storage.path.as_deref().unwrap_or(Path::new(""));
        environment.resolve(folder).join("memories.db")
    }

    /// `storage.url` without its password. With one, `memories.db` is not used.
    pub fn server(&self, environment: &Environment) -> Option<String> {
        rules::describe_server(self.storage.url.as_ref()?, environment).ok()
    }

    /// Writes the template, unless the home has settings or gets them meanwhile.
    pub(crate) fn write_default(environment: &Environment) -> Result<(), Error> {
        let path = environment.config_file();
        let write = || -> io::Result<()> {
            let mut file = partial::create_in(&environment.home)?;
            file.write_all(TEMPLATE.as_bytes())?;
            Ok(file.persist_noclobber(&path).map(drop)?)
        };
        match (!path.exists()).then(write) {
            Some(Err(cause)) if !path.exists() => Err(Error::io("write", &path)(cause)),
            _ => Ok(()),
        }
    }

    pub(crate) fn load(environment: &Environment) -> Result<CompiledConfig, Error> {
        let path = environment.config_file();
        let text = match File::open(&path).and_then(text::read) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(Error::io("read", &path))?,
        };
        Self::parse(&text, environment).map_err(|(at, cause)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            let assignment = text.lines().nth(line - 1).and_then(|line| line.split_once('='));
            let key = assignment.map(|(key, _)| key.trim()).filter(|key| !cause.contains(key));
            let named = key.map(|key| format!("`{key}`: ")).unwrap_or_default();
            // A mistyped line may be quoted, with the password in its URL.
            let cause = mem_core::one_line(&Redactor::default().redact(&(named + &cause)));
            Error::Config { path, line, cause }
        })
    }

    /// An error is a byte offset in `text` and what is wrong there.
    fn parse(text: &str, environment: &Environment) -> Result<CompiledConfig, (usize, String)> {
        let start = |span: Option<std::ops::Range<usize>>| span.map_or(0, |span| span.start);
        let document = Document::parse(text.to_owned())
            .map_err(|error| (start(error.span()), error.message().to_owned()))?;
        let wrong = |section: &str, key: &str, cause: &dyn std::fmt::Display| {
            let item = document.get(section).and_then(|table| table.get(key));
            (start(item.and_then(toml_edit::Item::span)), format!("{section}.{key}: {cause}"))
        };
        let config: Self = toml_edit::de::from_document(document.clone())
            .map_err(|error| (start(error.span()), error.message().to_owned()))?;
        if let Some((section, key, rule)) = rules::first_broken(&config, environment) {
            return Err(wrong(section, key, &rule));
        }
        let redactor = Redactor::with_patterns(&config.capture.redact)
            .map_err(|cause| wrong("capture", "redact", &cause))?;
        let ignore = Ignore::new(&config.capture.ignore, environment)
            .map_err(|cause| wrong("capture", "ignore", &cause))?;
        Ok(CompiledConfig { config, redactor, ignore })
    }
}
