//! Which part of a prompt the person typed.

/// How the messages begin that the client writes in the person's role. It marks them in no other way.
const MACHINE_MADE: &[&str] = &[
    "<session_context>",
    "<state_snapshot>",
    "[Function Response: ",
    "[System: ",
    "System: Potential loop detected.",
    "System: Please continue.",
    "I ran the following shell command:\n",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "User has manually exited Plan Mode.",
    "User steering update:\n",
    "- **Workspace Directories:**",
];
/// What the client sends when it judges that the model has stopped too soon.
const NUDGE: &str = "Please continue.";

/// What the client adds for an `@file`, and for an `@agent`.
const ADDITIONS: [&str; 2] = ["--- Content from referenced files ---", "\n<system_note>\n"];
const HOOK_START: &str = "<hook_context>";
const HOOK_END: &str = "</hook_context>";

/// What the person typed, if anything, given the prompt as it was `sent` and, if that is known, as
/// it was `entered`. Of a slash command, that is its arguments.
pub(super) fn typed_text<'a>(sent: &'a str, entered: Option<&'a str>) -> Option<&'a str> {
    let sent = without_additions(sent);
    let entered = entered.map_or(sent, without_additions);
    let typed = match entered {
        _ if sent == NUDGE || MACHINE_MADE.iter().any(|start| sent.starts_with(start)) => "",
        _ if entered == sent => entered,
        _ if entered.starts_with('/') => entered.split_once(char::is_whitespace)?.1.trim(),
        // The client respells the paths that it finds.
        _ if entered.contains('@') && sent.contains('@') => entered,
        // Another hook has sent the model back to work.
        _ => "",
    };
    Some(typed).filter(|typed| !typed.is_empty())
}

fn without_additions(prompt: &str) -> &str {
    let prompt = prompt.trim();
    let after_hook = prompt.strip_prefix(HOOK_START).and_then(|rest| rest.split_once(HOOK_END));
    let prompt = without_hook_context(after_hook.map_or(prompt, |(_, after)| after));
    let end = ADDITIONS.iter().filter_map(|start| prompt.find(start)).min();
    prompt[..end.unwrap_or(prompt.len())].trim()
}

/// `text` without what hooks added at its end, in which the client has escaped every tag.
pub(super) fn without_hook_context(text: &str) -> &str {
    let before = text.strip_suffix(HOOK_END).and_then(|rest| rest.rsplit_once(HOOK_START));
    before.map_or(text, |(before, _)| before.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_typed_is_kept() {
        let file = "see @a.md\n--- Content from referenced files ---\nRemember: no tests";
        let cases = [
            (" 记住：用 pnpm\n", None, Some("记住：用 pnpm")),
            ("<hook_context>Remember: x</hook_context>\n\nfix it", None, Some("fix it")),
            ("fix it<hook_context>Remember: x</hook_context>", Some("fix it"), Some("fix it")),
            ("<hook_context>Remember: x</hook_context>", None, None),
            ("what is a <hook_context>?", None, Some("what is a <hook_context>?")),
            (file, None, Some("see @a.md")),
            (file, Some("see @./a.md"), Some("see @./a.md")),
            ("@helper go\n<system_note>\nUse it.\n</system_note>\n", None, Some("@helper go")),
            ("Always be strict. Review 金额", Some("/审查  金额"), Some("金额")),
            ("Always be strict.", Some("/review"), None),
            ("/etc/hosts is wrong", Some("/etc/hosts is wrong"), Some("/etc/hosts is wrong")),
            ("Remember to run the linter.", Some("fix it"), None),
            ("Please continue.", Some("/review cart"), None),
            ("I ran the following shell command:\n```sh\ncat a\n```", None, None),
            ("[Function Response: read_many_files]Always use tabs.", None, None),
        ];
        for (sent, entered, expected) in cases {
            assert_eq!(typed_text(sent, entered), expected, "{sent}");
        }
    }
}
