//! `mem hook`.

use std::io::{BufRead, IsTerminal, stdin};
use std::sync::mpsc;
use std::time::Duration;

use jiff::Timestamp;

use crate::{app, view};

/// A client writes its event as soon as it has started the program.
const EVENT_WAIT: Duration = Duration::from_secs(1);

pub(crate) fn run() {
    // A panic's message may quote a prompt, and the client would show it.
    std::panic::set_hook(Box::new(|_| {}));
    mem_store::platform::survive_file_size_limit();
    let answer = || {
        let mut host = app::host().ok()?;
        host.plugin = std::env::args_os()
            .skip_while(|word| word != "--plugin")
            .nth(1)
            .and_then(|name| name.to_str()?.parse().ok());
        mem_hooks::handle(stdin(), host, Timestamp::now())
    };
    let output = std::panic::catch_unwind(answer).ok().flatten();
    if let Some(output) = output.or_else(|| silence().map(str::to_owned)) {
        let _ = view::line(output);
    }
}

fn silence() -> Option<&'static str> {
    mem_hooks::hook_silence(|name| std::env::var_os(name))
}

/// Whether a JSON object waits on standard input, as when a client has dropped a hook's `args`.
/// Such a client would take the help text for the hook's answer.
pub(super) fn is_called_bare() -> bool {
    let (sender, receiver) = mpsc::channel();
    // What is looked at stays in the buffer, for the hook to read.
    let look = move || {
        let is_object = stdin().lock().fill_buf().is_ok_and(|start| {
            let start = mem_store::text::read_lossy(start).unwrap_or_default();
            start.trim_start().starts_with('{')
        });
        sender.send(is_object)
    };
    !stdin().is_terminal()
        && std::thread::Builder::new().spawn(look).is_ok()
        && receiver.recv_timeout(EVENT_WAIT).unwrap_or_else(|_| silence().is_some())
}
