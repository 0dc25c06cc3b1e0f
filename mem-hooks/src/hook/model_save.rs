//! PostToolUse: showing the person what the model saved.

use mem_store::{Channel, Error};

use super::{Call, Reply, notice};

/// The answers of `remember` and `forget` name the memory before any other.
pub(super) fn after(call: &mut Call<'_>) -> Result<Reply, Error> {
    let Call { event, home, cx, .. } = &*call;
    let mut reply = Reply::default();
    let (Some("mcp__mem__remember" | "mcp__mem__forget"), Some(response)) =
        (event.tool_name.as_deref(), &event.tool_response)
    else {
        return Ok(reply);
    };
    let response = response.to_string();
    let mut words = response.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    if let Some(memory) = words
        .find_map(|word| home.engine.find(word).ok().filter(|memory| memory.id.as_str() == word))
    {
        reply.messages.push(notice::by_model(&memory));
        reply.note_failure(home.state.record_ids(
            cx,
            call.agent(),
            Channel::Prompt,
            &[memory.id],
            0,
        ));
    }
    Ok(reply)
}
