//! `remember`: saves a statement as the model's, and says what that did.

use mem_core::{Draft, Invalid, Memory, Origin, Remembered, Trust};

use super::arguments::{ToolArguments, wrong};
use crate::error::Reply;
use crate::notes::Notes;
use crate::request::McpRequest;

pub(super) fn call(request: &mut McpRequest<'_>, mut arguments: ToolArguments) -> Reply {
    let mut draft = Draft::new(arguments.required("text")?, Origin::Agent);
    draft.kind = arguments.optional("kind")?;
    let scope = arguments.optional::<String>("scope")?.map(|scope| scope.to_lowercase());
    draft.global = match scope.as_deref() {
        None => request.cx.project.is_none(),
        Some("global") => true,
        Some("project") => false,
        Some(other) => return Err(wrong("scope", Invalid::Scope(other.to_owned()))),
    };
    draft.reason = arguments.optional("reason")?;
    draft.topics = arguments.list("topics")?;
    draft.files = arguments.list("files")?.iter().map(|file| request.relative(file)).collect();
    draft.rejects = arguments.list("rejects")?;
    draft.replaces = arguments.list("replaces")?;
    draft.when = arguments.list("when")?;
    draft.forbids = arguments.list("forbids")?;
    let until = arguments.optional::<String>("until")?;
    let end = until.map(|until| request.cx.parse_until(&until)).transpose();
    draft.expires_at = end.map_err(|cause| wrong("until", cause))?;
    // Only a hook can see what the person typed, so the hook after this call checks the quote.
    let is_checked = arguments.optional::<String>("quote")?.is_some() && request.has_hooks;
    arguments.finish()?;
    let saved = request.home.engine.remember(&request.cx, &draft)?;
    Ok(report(request, &draft, &saved, is_checked))
}

/// The new id comes before any other: the hook that tells the person takes the first.
fn report(request: &McpRequest<'_>, draft: &Draft, saved: &Remembered, is_checked: bool) -> String {
    let Remembered { memory, replaced, .. } = saved;
    let (id, cx) = (&memory.id, &request.cx);
    let verb = if saved.repeated { "Already saved as" } else { "Saved" };
    let is_named = |old: &Memory| {
        draft.replaces.iter().any(|prefix| old.id.as_str().starts_with(prefix.trim()))
    };
    // A neighbour that the call asked to retire is one that a model may not.
    let (protected, unclear): (Vec<_>, Vec<_>) =
        saved.neighbours.iter().cloned().partition(is_named);
    let overridden: Vec<_> = memory.overrides.iter().map(|id| id.as_str()).collect();
    let awaiting = if request.has_hooks {
        "It stays out of the briefing until the user confirms it with `mem review`."
    } else {
        "It is marked unconfirmed until the user confirms it with `mem review`."
    };
    let lost_conditions = (draft.expires_at.is_some() && memory.expires_at.is_none())
        || draft.forbids.iter().any(|call| !memory.forbids.contains(call));
    let end = memory.expires_at.map(|end| cx.zone.to_datetime(end).strftime("%F %R").to_string());
    let lines = [
        (true, format!("{verb} {id} ({} {}).", memory.scope.as_str(), memory.kind)),
        (!replaced.is_empty(), Notes::new("It replaced:", replaced, cx).text),
        (!overridden.is_empty(), format!("In this project it overrides {}.", overridden.join(", "))),
        (!protected.is_empty() && !is_checked, Notes::new("Only the user can retire:", &protected, cx).text),
        (!unclear.is_empty(), Notes::new("It may contradict or repeat:", &unclear, cx).text),
        (
            !unclear.is_empty(),
            "If one of those is outdated, call remember again with the same text and its id in `replaces`.".to_owned(),
        ),
        (
            saved.repeated && lost_conditions,
            "It is the user's own, so `forbids` and `until` were not added. To add them, word the text anew and give their `quote`.".to_owned(),
        ),
        (end.is_some(), format!("It ends at {}.", end.unwrap_or_default())),
        (saved.redacted, "A secret or private part was removed before saving.".to_owned()),
        (
            memory.is_overlong(),
            format!(
                "It is over {} characters and may crowd out other notes; a shorter one can replace it.",
                Memory::ADVISED_CHARS
            ),
        ),
        (memory.trust == Trust::Doubtful && !is_checked, awaiting.to_owned()),
        (
            !protected.is_empty() && !is_checked && request.has_hooks,
            "If the user has said so, call remember again with their exact words in `quote`.".to_owned(),
        ),
    ];
    let lines = lines.into_iter().filter_map(|(applies, line)| applies.then_some(line));
    lines.collect::<Vec<_>>().join("\n")
}
