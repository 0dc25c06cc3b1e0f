//! The protocol's requests, each handed to the module that answers it.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use mem_core::Timestamp;
use mem_store::{Environment, Log};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams,
    InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::client::Client;
use crate::error::Failure;
use crate::instructions::instructions;
use crate::visit::{Visit, WarmHome};
use crate::{resources, tools};

type Request = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// Its handlers block the runtime's one thread, so one client's calls never overlap.
pub(crate) struct Server {
    environment: Environment,
    folder: Option<PathBuf>,
    home: Mutex<Option<WarmHome>>,
}

impl Server {
    pub(crate) fn new(environment: Environment, folder: Option<PathBuf>) -> Self {
        Self { environment, folder, home: Mutex::default() }
    }

    fn client(&self, request: &Request) -> Client<'_> {
        let name = request.client_info().map(|info| info.name).unwrap_or_default();
        Client::new(&name, self.folder.as_deref())
    }

    /// After a failure the home is closed, so that the next request starts afresh.
    fn visit<T>(
        &self,
        request: &Request,
        answer: impl FnOnce(&mut Visit<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.environment.off {
            return Err(Failure::Off);
        }
        let mut kept = self.home.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = WarmHome::renew(kept.take(), &self.environment).and_then(|mut home| {
            let answer = answer(&mut home.visit(self.client(request))?)?;
            home.update_mirror();
            *kept = Some(home);
            Ok(answer)
        });
        // The other failures are the caller's, and may quote what it sent.
        if let Err(cause @ (Failure::Store(_) | Failure::Engine(mem_core::Error::Store(_)))) =
            &outcome
        {
            Log::new(&self.environment).record(Timestamp::now(), "mcp", Err(&cause.to_string()));
        }
        outcome
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let offered =
            ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools();
        ServerConfig::new(offered.build())
            .with_server_info(Implementation::new("mem", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: Request,
    ) -> Result<InitializeResult, ErrorData> {
        request.peer.set_peer_info(params.clone());
        let instructions = instructions(&self.environment, self.client(&request));
        Ok(self.negotiate_initialize(&params)?.with_instructions(instructions))
    }

    async fn discover(&self, request: Request) -> Result<DiscoverResult, ErrorData> {
        let instructions = instructions(&self.environment, self.client(&request));
        Ok(DiscoverResult::from_server_info(
            self.supported_protocol_versions().into_owned(),
            self.get_info().with_instructions(instructions),
        ))
    }

    async fn list_tools(&self, _: Page, request: Request) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(self.client(&request))))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::find(&params.name)?;
        let arguments = params.arguments.unwrap_or_default();
        let result = match self.visit(&request, |visit| tools::call(tool, visit, arguments)) {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(cause) => CallToolResult::error(vec![ContentBlock::text(cause.to_string())]),
        };
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        _: Page,
        request: Request,
    ) -> Result<ListResourcesResult, ErrorData> {
        // Clients list at start-up. Reading the briefing reports whatever is wrong.
        let topics =
            self.visit(&request, |visit| Ok(visit.home.engine.topics(&visit.cx.scopes())?));
        Ok(ListResourcesResult::with_all_items(resources::list(&topics.unwrap_or_default())))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Request,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::topic_template()]))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: Request,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let subject = resources::Subject::at(&params.uri)?;
        let text = self.visit(&request, |visit| subject.read(visit))?;
        Ok(resources::as_resource(text, params.uri).into())
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(vec![resources::topic_prompt()]))
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        request: Request,
    ) -> Result<GetPromptResponse, ErrorData> {
        let subject = resources::Subject::of_prompt(&params)?;
        Ok(resources::as_prompt(self.visit(&request, |visit| subject.read(visit))?).into())
    }
}

impl From<Failure> for ErrorData {
    fn from(failure: Failure) -> Self {
        Self::internal_error(failure.to_string(), None)
    }
}
