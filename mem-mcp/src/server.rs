//! The protocol's requests, each handed to the module that answers it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use mem_core::Timestamp;
use mem_store::{Environment, Log};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation,
    InitializeRequestParams, InitializeResult, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents, Role,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::caller::{Caller, Start};
use crate::error::RequestError;
use crate::instructions::instructions;
use crate::request::McpRequest;
use crate::warm_home::WarmHome;
use crate::{resources, tools};

type Rpc = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;

/// Its handlers block the runtime's one thread, so one client's calls never overlap.
pub(crate) struct McpServer {
    environment: Environment,
    start: Start,
    home: Mutex<Option<WarmHome>>,
}

impl McpServer {
    pub(crate) fn new(environment: Environment, start: Start) -> Self {
        Self { environment, start, home: Mutex::default() }
    }

    fn caller<'a>(&'a self, rpc: &'a Rpc) -> Caller<'a> {
        let name = rpc.client_info().map(|info| info.name).unwrap_or_default();
        let named_session = rpc.meta.get("sessionId").and_then(|id| id.as_str());
        Caller { named_session, ..Caller::new(&name, &self.start, &self.environment.user_home) }
    }

    /// After a failure the home is closed, so that the next request starts afresh.
    fn answer<T>(
        &self,
        rpc: &Rpc,
        handler: impl FnOnce(&mut McpRequest<'_>) -> Result<T, RequestError>,
    ) -> Result<T, RequestError> {
        if self.environment.off {
            return Err(RequestError::Off);
        }
        let mut kept = self.home.lock().unwrap_or_else(PoisonError::into_inner);
        let serve = || {
            let mut home = WarmHome::renew(kept.take(), &self.environment)?;
            let answer = handler(&mut home.request(self.caller(rpc))?)?;
            home.update_mirror();
            *kept = Some(home);
            Ok(answer)
        };
        let outcome = catch_unwind(AssertUnwindSafe(serve)).unwrap_or(Err(RequestError::Panicked));
        // The other failures are the caller's, and may quote what it sent.
        if let Some(cause) = outcome.as_ref().err().filter(|cause| cause.is_in_storage()) {
            Log::new(&self.environment).record(Timestamp::now(), "mcp", Err(&cause.to_string()));
        }
        outcome
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        let offered =
            ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools();
        ServerConfig::new(offered.build())
            .with_server_info(Implementation::new("mem", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        rpc: Rpc,
    ) -> Result<InitializeResult, ErrorData> {
        rpc.peer.set_peer_info(params.clone());
        let instructions = instructions(&self.environment, self.caller(&rpc));
        Ok(self.negotiate_initialize(&params)?.with_instructions(instructions))
    }

    async fn discover(&self, rpc: Rpc) -> Result<DiscoverResult, ErrorData> {
        let instructions = instructions(&self.environment, self.caller(&rpc));
        Ok(DiscoverResult::from_server_info(
            self.supported_protocol_versions().into_owned(),
            self.get_info().with_instructions(instructions),
        ))
    }

    async fn list_tools(&self, _: Paging, rpc: Rpc) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(&self.environment, self.caller(&rpc))))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        rpc: Rpc,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::find(&params.name)?;
        let arguments = params.arguments.unwrap_or_default();
        let result = match self.answer(&rpc, |request| tools::call(tool, request, arguments)) {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(cause) => CallToolResult::error(vec![ContentBlock::text(cause.to_string())]),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, _: Paging, rpc: Rpc) -> Result<ListResourcesResult, ErrorData> {
        // Clients list at start-up. Reading the briefing reports whatever is wrong.
        let topics =
            self.answer(&rpc, |request| Ok(request.home.engine.topics(&request.cx.scopes())?));
        Ok(ListResourcesResult::with_all_items(resources::list(&topics.unwrap_or_default())))
    }

    async fn list_resource_templates(
        &self,
        _: Paging,
        _: Rpc,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::topic_template()]))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        rpc: Rpc,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let attachment = resources::Attachment::at(&params.uri)?;
        let text = self.answer(&rpc, |request| attachment.read(request))?;
        Ok(ReadResourceResult::new(vec![ResourceContents::text(text, params.uri)]).into())
    }

    async fn list_prompts(&self, _: Paging, _: Rpc) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(vec![resources::topic_prompt()]))
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        rpc: Rpc,
    ) -> Result<GetPromptResponse, ErrorData> {
        let attachment = resources::Attachment::of_prompt(&params)?;
        let text = self.answer(&rpc, |request| attachment.read(request))?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

impl From<RequestError> for ErrorData {
    fn from(error: RequestError) -> Self {
        Self::internal_error(error.to_string(), None)
    }
}
