//! The guard reads any text as a command, or as the file that its first line names.

#![no_main]

use mem_core::{Action, Caution, Context, Engine, GuardMode, ToolCall};

thread_local! {
    static ENGINE: (Engine, Context) = mem_fuzz::engine();
}

libfuzzer_sys::fuzz_target!(|text: &str| ENGINE.with(|(engine, cx)| {
    let (path, after) = text.split_once('\n').unwrap_or_default();
    let commands = [Action::Run { command: text }, Action::RunPowerShell { command: text }];
    for action in commands.into_iter().chain([Action::Edit { path, before: "", after }]) {
        let call = ToolCall::new(action, &|path| Some(path.to_owned()));
        if let Caution::Note(said) | Caution::Objection(said) =
            engine.guard(cx, &call, GuardMode::Pause).unwrap()
        {
            mem_fuzz::assert_fenced(&said.text);
        }
    }
}));
