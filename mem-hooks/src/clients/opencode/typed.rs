//! Which part of a message the person typed. The plugin and the database have the same parts.

use serde::Deserialize;
use serde_json::Value;

/// A text in a message of the user's.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TextPart {
    text: String,
    /// Set on what the client or a plugin adds, such as an `@file`'s content or mem's notes.
    synthetic: bool,
    /// Set on what is only shown.
    ignored: bool,
    /// mem's plugin leaves `mem.is_run` here, and `mem.arguments` on the expansion of a command.
    metadata: Value,
}

pub(super) struct Prompt {
    pub(super) sent: String,
    pub(super) typed: Option<String>,
    pub(super) is_scripted: bool,
    /// Whether the plugin saw it. If not, `typed` may be the expansion of a command.
    pub(super) is_marked: bool,
}

impl Prompt {
    /// `None` for a message that is wholly the client's own.
    pub(super) fn of(mut parts: Vec<TextPart>, is_session_scripted: bool) -> Option<Self> {
        parts.retain(|part| !part.synthetic && !part.ignored);
        let marks = &parts.first()?.metadata["mem"];
        let is_scripted = is_session_scripted || marks["is_run"] == true;
        let sent = Vec::from_iter(parts.iter().map(|part| part.text.as_str())).join("\n");
        let given = marks["arguments"].as_str().unwrap_or(&sent);
        let typed = is_scripted.then(|| unquoted(given)).flatten();
        let typed = Some(typed.as_deref().unwrap_or(given).trim().to_owned());
        let typed = typed.filter(|typed| !typed.is_empty());
        Some(Self { sent, typed, is_scripted, is_marked: !marks.is_null() })
    }
}

/// Whether `opencode run` made the session with these rules: it forbids questions, as nobody is there.
pub(super) fn is_scripted(permission: &Value) -> bool {
    let denies = |name: &str| {
        let mut rules = permission.as_array().into_iter().flatten();
        rules.any(|rule| rule["permission"] == name && rule["action"] == "deny")
    };
    denies("question") && denies("plan_exit")
}

/// `opencode run` puts an argument that has a space in quotation marks, and escapes those in it.
fn unquoted(text: &str) -> Option<String> {
    let rest = text.strip_prefix('"')?;
    let mut marks = rest.match_indices('"').map(|(at, _)| at);
    // An argument may itself end in a backslash.
    let end = marks.find(|&at| !rest[..at].ends_with('\\') || at + 1 == rest.len())?;
    let (argument, after) = (&rest[..end], &rest[end + 1..]);
    let is_whole = after.is_empty() || after.starts_with([' ', '\n']);
    (is_whole && argument.contains(' ')).then(|| argument.replace("\\\"", "\"") + after)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn typed(parts: Value, is_scripted: bool) -> Option<String> {
        Prompt::of(serde_json::from_value(parts).unwrap(), is_scripted)?.typed
    }

    #[test]
    fn only_what_was_typed_is_kept() {
        let command = |arguments: &str| json!([{"text": "Always rebase.", "metadata": {"mem": {"arguments": arguments}}}]);
        let cases = [
            (
                json!([{"text": " @a.md 看看 "}, {"text": "x", "synthetic": true}]),
                Some("@a.md 看看"),
            ),
            (json!([{"text": "Remember: x", "synthetic": true}]), None),
            (json!([{"text": "Remember: x", "ignored": true}]), None),
            (json!([{"text": "\"a b\" is wrong"}]), Some("\"a b\" is wrong")),
            (json!([{"text": "\"a b\"", "metadata": {"mem": {"is_run": true}}}]), Some("a b")),
            (command("the cart"), Some("the cart")),
            (command(""), None),
        ];
        for (parts, expected) in cases {
            assert_eq!(typed(parts.clone(), false).as_deref(), expected, "{parts}");
        }
    }

    #[test]
    fn a_script_loses_only_the_quotation_marks_that_the_client_added() {
        for (sent, expected) in [
            (r#""Remember: say \"hi\" first""#, r#"Remember: say "hi" first"#),
            ("\"sum this up\"\npiped \"text\"", "sum this up\npiped \"text\""),
            (r#""look in C:\""#, r"look in C:\"),
            (r#""word""#, r#""word""#),
            (r#""a b"c"#, r#""a b"c"#),
            (r#""never closed"#, r#""never closed"#),
        ] {
            assert_eq!(typed(json!([{"text": sent}]), true).as_deref(), Some(expected));
        }
    }
}
