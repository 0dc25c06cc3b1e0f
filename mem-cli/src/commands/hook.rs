//! `mem hook`.

use jiff::Timestamp;

use crate::{app, view};

pub(crate) fn run() {
    // A panic's message may quote a prompt, and the client would show it.
    std::panic::set_hook(Box::new(|_| {}));
    mem_store::platform::survive_file_size_limit();
    let answer = || mem_hooks::handle(std::io::stdin(), app::host().ok()?, Timestamp::now());
    if let Ok(Some(output)) = std::panic::catch_unwind(answer) {
        let _ = view::line(output);
    }
}
