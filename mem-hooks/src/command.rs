//! The commands that a person types into a session, and that mem answers in the model's place.

/// How they are typed where a client takes commands of ours.
pub(crate) const PREFIX: &str = "/mem:";

pub(crate) struct Command {
    pub(crate) name: &'static str,
    /// What may follow it.
    pub(crate) hint: &'static str,
    pub(crate) description: &'static str,
}

pub(crate) const COMMANDS: [Command; 5] = [
    Command {
        name: "why",
        hint: "[a prompt to try]",
        description: "Show what mem gave this session, or what a prompt would bring",
    },
    Command { name: "undo", hint: "", description: "Take back mem's latest save in this project" },
    Command {
        name: "review",
        hint: "[keep|merge|archive|pin ID]",
        description: "List or settle mem's conflicts and doubts",
    },
    Command { name: "search", hint: "[words]", description: "Search the memories" },
    Command {
        name: "history",
        hint: "[a question or a period]",
        description: "Search past sessions, or list the last week's",
    },
];

/// The command with which `prompt` starts, after `prefix`, and the text that follows it.
pub(crate) fn parse<'a>(prompt: &'a str, prefix: &str) -> Option<(&'static Command, &'a str)> {
    let rest = prompt.trim().strip_prefix(prefix)?;
    let (name, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((COMMANDS.iter().find(|command| command.name == name)?, text.trim()))
}
