//! A temporary user, and rmcp's client connected to the real binary.

use std::path::{Path, PathBuf};
use std::process::Command;

use mem_core::{Draft, Memory, Origin, Timestamp};
use mem_store::platform::HOME_VARIABLE;
use mem_store::{Environment, Home};
use rmcp::model::{CallToolRequestParams, ClientConfig};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;

pub(crate) struct Sandbox {
    user: tempfile::TempDir,
    pub(crate) environment: Environment,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let user = tempfile::tempdir().unwrap();
        let environment = Environment::new(user.path());
        std::fs::create_dir(&environment.home).unwrap();
        Self { user, environment }
    }

    pub(crate) fn folder(&self, name: &str) -> PathBuf {
        let folder = self.user.path().join(name);
        std::fs::create_dir_all(&folder).unwrap();
        folder
    }

    pub(crate) fn configure(&self, settings: &str) {
        std::fs::write(self.environment.config_file(), settings).unwrap();
    }

    pub(crate) fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mem-mcp"));
        command.env_clear().current_dir(folder).env(HOME_VARIABLE, self.user.path());
        command.env("MEM_HOME", &self.environment.home).env("MEM_CACHE", &self.environment.cache);
        command
    }

    /// Claude Code, working in the folder `project`.
    pub(crate) async fn claude_code(&self, project: &str) -> Client {
        Client::start("claude-code", self.command(&self.folder(project))).await
    }

    /// Saves a memory as the person does, in the folder `project` or else globally.
    pub(crate) fn say(&self, project: Option<&str>, text: &str) -> String {
        let mut home = Home::open(&self.environment).unwrap();
        let place = project.map(|name| home.locate(&self.folder(name)).unwrap());
        let cx = home.context(place.as_ref(), Timestamp::now());
        let mut draft = Draft::new(text, Origin::Direct);
        draft.global = place.is_none();
        home.engine.remember(&cx, &draft).unwrap().memory.id.to_string()
    }

    pub(crate) fn stored(&self, id: &str) -> Memory {
        Home::open(&self.environment).unwrap().engine.find(id).unwrap()
    }
}

pub(crate) struct Client(pub(crate) RunningService<RoleClient, ClientConfig>);

impl Client {
    pub(crate) async fn start(name: &str, command: Command) -> Self {
        let mut config = ClientConfig::default();
        config.client_info.name = name.to_owned();
        let transport = TokioChildProcess::new(tokio::process::Command::from(command)).unwrap();
        Self(config.serve(transport).await.unwrap())
    }

    pub(crate) fn instructions(&self) -> String {
        self.0.peer_info().unwrap().instructions.clone().unwrap()
    }

    pub(crate) async fn tools(&self) -> Value {
        serde_json::to_value(self.0.list_all_tools().await.unwrap()).unwrap()
    }

    pub(crate) async fn answer(&self, tool: &'static str, arguments: Value) -> String {
        self.call(tool, arguments).await.unwrap()
    }

    pub(crate) async fn refusal(&self, tool: &'static str, arguments: Value) -> String {
        self.call(tool, arguments).await.unwrap_err()
    }

    /// The id of a new memory.
    pub(crate) async fn remember(&self, arguments: Value) -> String {
        let answer = self.answer("remember", arguments).await;
        answer.strip_prefix("Saved ").expect(&answer).split(' ').next().unwrap().to_owned()
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> Result<String, String> {
        let arguments = serde_json::from_value(arguments).unwrap();
        let request = CallToolRequestParams::new(tool).with_arguments(arguments);
        let result = self.0.call_tool(request).await.unwrap();
        assert_eq!((result.content.len(), &result.structured_content), (1, &None));
        let text = result.content[0].as_text().unwrap().text.clone();
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
    for part in unwanted {
        assert!(!text.contains(part), "{part:?} in:\n{text}");
    }
}
