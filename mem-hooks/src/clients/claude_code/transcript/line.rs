//! One line of a transcript, and who speaks in it.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::clients::claude_code::typed;
use crate::json;
use crate::transcript::{Activity, TurnEntry};

/// The model name on messages that the client wrote in the model's place, such as API errors.
const SYNTHETIC_MODEL: &str = "<synthetic>";

/// A line of the conversation. Tool output and other bulk is stepped over, never copied.
pub(super) struct TranscriptLine<'a> {
    text: &'a str,
    fields: LineFields<'a>,
    blocks: Vec<ContentBlock<'a>>,
}

#[derive(Default, Deserialize)]
pub(super) struct ContentBlock<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    text: Option<String>,
    pub(super) id: Option<String>,
    pub(super) name: Option<String>,
    #[serde(borrow)]
    pub(super) input: Option<&'a RawValue>,
    pub(super) tool_use_id: Option<String>,
    pub(super) is_error: Option<bool>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LineFields<'a> {
    #[serde(rename = "type")]
    kind: LineType,
    #[serde(borrow)]
    uuid: Cow<'a, str>,
    #[serde(borrow)]
    session_id: Cow<'a, str>,
    timestamp: jiff::Timestamp,
    #[serde(borrow)]
    cwd: Cow<'a, str>,
    git_branch: Option<String>,
    entrypoint: Option<String>,
    origin: Option<Sender>,
    prompt_source: Option<String>,
    row_source: Option<String>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    #[serde(borrow)]
    message: Option<ApiMessage<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LineType {
    User,
    Assistant,
    Attachment,
}

#[derive(Deserialize)]
struct Sender {
    kind: String,
}

#[derive(Deserialize)]
struct ApiMessage<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
}

/// The one attachment that the person writes: a message typed while the model was working.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    prompt: &'a RawValue,
    origin: Option<Sender>,
    command_mode: Option<String>,
    is_meta: Option<bool>,
}

/// The line at `offset` as text. Only a file's start needs decoding, so the rest is not copied.
pub(super) fn text_of(line: &[u8], offset: u64) -> io::Result<Cow<'_, str>> {
    Ok(match offset {
        0 => json::mend(mem_store::text::read_lossy(line)?.as_bytes()).into_owned().into(),
        _ => json::mend(line),
    })
}

impl<'a> TranscriptLine<'a> {
    /// `None` for bookkeeping, unknown line types and junk.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let fields: LineFields = serde_json::from_str(text).ok()?;
        let content = match fields.kind {
            LineType::User | LineType::Assistant => fields.message.as_ref()?.content,
            LineType::Attachment => fields.attachment.as_ref()?.prompt,
        };
        Some(Self { text, blocks: ContentBlock::all_in(content)?, fields })
    }

    pub(super) fn in_subagent(&self) -> bool {
        self.fields.is_sidechain == Some(true)
    }

    pub(super) fn cwd(&self) -> PathBuf {
        self.fields.cwd.as_ref().into()
    }

    /// The client's own record of the tool result in this line. Few are worth parsing.
    pub(super) fn record(&self) -> Option<Value> {
        let mut line: Value = serde_json::from_str(self.text).ok()?;
        Some(line.get_mut("toolUseResult")?.take())
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &ContentBlock<'a>> {
        self.blocks("tool_use").filter(|_| self.fields.kind == LineType::Assistant)
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &ContentBlock<'a>> {
        self.blocks("tool_result").filter(|_| self.fields.kind == LineType::User)
    }

    /// What the person or the model says to the other in this line.
    pub(super) fn speech(&self) -> Option<Activity> {
        let LineFields { is_sidechain, is_meta, is_compact_summary, is_api_error_message, .. } =
            self.fields;
        if [is_sidechain, is_meta, is_compact_summary, is_api_error_message].contains(&Some(true)) {
            return None;
        }
        match self.fields.kind {
            LineType::Assistant => self
                .scheduled()
                .map(Activity::Scheduled)
                .or_else(|| self.reply().map(Activity::Reply)),
            _ => {
                let typed = self.is_from_person().then(|| typed::recorded_text(self.texts()));
                typed.flatten().map(Activity::Typed).or_else(|| self.texts().find_map(relayed))
            }
        }
    }

    pub(super) fn entry(&self, activity: Activity, turn: Option<u32>) -> TurnEntry {
        let fields = &self.fields;
        // Editors drive the client through the SDK for a person, and differ from scripts only in their entry point.
        let driver = fields.entrypoint.as_ref().or(fields.prompt_source.as_ref());
        TurnEntry {
            id: fields.uuid.to_string(),
            session_id: fields.session_id.to_string(),
            turn,
            at: fields.timestamp,
            cwd: self.cwd(),
            branch: fields
                .git_branch
                .clone()
                .filter(|branch| !matches!(branch.as_str(), "" | "HEAD")),
            headless: driver.is_some_and(|driver| driver.starts_with("sdk")),
            activity,
        }
    }

    fn is_from_person(&self) -> bool {
        let fields = &self.fields;
        let is_human =
            |origin: &Option<Sender>| origin.as_ref().is_none_or(|it| it.kind == "human");
        match &fields.attachment {
            Some(queued) if fields.kind == LineType::Attachment => {
                is_human(&queued.origin)
                    && queued.kind == "queued_command"
                    && queued.command_mode.as_ref().is_none_or(|mode| mode == "prompt")
                    && queued.is_meta != Some(true)
            }
            _ => {
                is_human(&fields.origin)
                    && fields.prompt_source.as_deref() != Some("system")
                    && fields.row_source.as_deref() != Some("harness")
                    && self.results().next().is_none()
            }
        }
    }

    fn scheduled(&self) -> Option<String> {
        let schedules = |call: &&ContentBlock| {
            matches!(call.name.as_deref(), Some("CronCreate" | "ScheduleWakeup"))
        };
        let input = self.calls().find(schedules)?.input?;
        Some(serde_json::from_str::<Value>(input.get()).ok()?["prompt"].as_str()?.to_owned())
    }

    fn reply(&self) -> Option<String> {
        if self.fields.message.as_ref()?.model.as_deref() == Some(SYNTHETIC_MODEL) {
            return None;
        }
        let paragraphs: Vec<_> =
            self.texts().map(str::trim).filter(|text| !text.is_empty()).collect();
        (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.blocks("text").filter_map(|block| block.text.as_deref())
    }

    fn blocks(&self, kind: &'static str) -> impl Iterator<Item = &ContentBlock<'a>> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

/// A plan that a new session starts from, or the report of a subagent that ran in the background.
fn relayed(text: &str) -> Option<Activity> {
    if let Some(plan) = text.strip_prefix("Implement the following plan:") {
        let plan = plan.split("If you need specific details from before").next().unwrap_or(plan);
        return Some(Activity::Planned(plan.trim().to_owned()));
    }
    let (_, rest) = text.strip_prefix("<task-notification>")?.split_once("<result>")?;
    Some(Activity::Reported(rest.rsplit_once("</result>")?.0.trim().to_owned()))
}

impl<'a> ContentBlock<'a> {
    /// Content is a list of blocks, or the text of its only one.
    fn all_in(content: &'a RawValue) -> Option<Vec<Self>> {
        let content = content.get();
        if !content.starts_with('"') {
            return serde_json::from_str(content).ok();
        }
        let text = serde_json::from_str(content).ok();
        Some(vec![Self { kind: "text".into(), text, ..Self::default() }])
    }

    /// The text of a tool's result.
    pub(super) fn output(&self) -> Option<String> {
        Some(Self::all_in(self.content?)?.into_iter().filter_map(|block| block.text).collect())
    }
}
