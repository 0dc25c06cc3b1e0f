//! What a person can attach to a conversation: the briefing or a topic, as a resource or a prompt.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{GetPromptRequestParams, Prompt, PromptArgument, Resource, ResourceTemplate};

use crate::error::Reply;
use crate::request::McpRequest;
use crate::tools;

const BRIEFING: &str = "mem://briefing";
const TOPICS: &str = "mem://topic/";
const PROMPT: &str = "topic";
const ARGUMENT: &str = "name";
const ABOUT_TOPIC: &str = "The memories of one topic";
/// The template reaches the topics beyond these.
const MAX_LISTED: usize = 200;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub(crate) enum Attachment {
    Briefing,
    Topic(String),
}

impl Attachment {
    pub(crate) fn at(uri: &str) -> Result<Self, ErrorData> {
        match uri.strip_prefix(TOPICS).filter(|name| !name.is_empty()) {
            Some(name) => Ok(Self::Topic(percent_decode_str(name).decode_utf8_lossy().into())),
            None if uri == BRIEFING => Ok(Self::Briefing),
            None => Err(ErrorData::resource_not_found(
                format!("there is no resource {uri:?}; read {BRIEFING} or {TOPICS}NAME"),
                None,
            )),
        }
    }

    pub(crate) fn of_prompt(params: &GetPromptRequestParams) -> Result<Self, ErrorData> {
        let name = params.arguments.as_ref().and_then(|given| given.get(ARGUMENT)?.as_str());
        let name = name.filter(|name| params.name == PROMPT && !name.trim().is_empty());
        name.map(|name| Self::Topic(name.to_owned())).ok_or_else(|| {
            let cause =
                format!("the one prompt is `{PROMPT}`, and it needs a topic's `{ARGUMENT}`");
            ErrorData::invalid_params(cause, None)
        })
    }

    pub(crate) fn read(self, request: &mut McpRequest<'_>) -> Reply {
        match self {
            Self::Briefing => tools::overview(request),
            Self::Topic(name) => tools::topic(request, name),
        }
    }
}

pub(crate) fn list(topics: &[String]) -> Vec<Resource> {
    let briefing = Resource::new(BRIEFING, "briefing")
        .with_description("Standing preferences, current decisions and key facts");
    let topics = topics.iter().take(MAX_LISTED).map(|name| {
        Resource::new(format!("{TOPICS}{}", utf8_percent_encode(name, ESCAPED)), name)
            .with_description(ABOUT_TOPIC)
    });
    std::iter::once(briefing).chain(topics).collect()
}

pub(crate) fn topic_template() -> ResourceTemplate {
    ResourceTemplate::new(format!("{TOPICS}{{{ARGUMENT}}}"), PROMPT).with_description(ABOUT_TOPIC)
}

pub(crate) fn topic_prompt() -> Prompt {
    let name = PromptArgument::new(ARGUMENT).with_description("The topic").with_required(true);
    Prompt::new(PROMPT, Some("Load the memories of one topic"), Some(vec![name]))
}
