//! Waiting for the answer until the deadline, and keeping what could be said before it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use mem_store::{Environment, State};

use crate::answer::Answer;
use crate::clients::HookProtocol;
use crate::event::Event;

/// How long past its deadline a hook waits to note what it has told. Otherwise that is told again.
const SETTLING: Duration = Duration::from_millis(400);
/// However short the deadline, there is this long for the first offer.
const FIRST_OFFER: Duration = Duration::from_millis(250);

/// How long a hook waits for a sequel. A client may stop a hook after 3 seconds.
const PATIENCE: Duration = Duration::from_millis(2_500);

type Sequel = Box<dyn FnOnce() -> String + Send>;

/// An answer as the client gets it.
#[derive(Default)]
pub(super) struct Output {
    text: Option<String>,
    settled: Vec<String>,
    /// Slow work, whose text is printed instead if it comes in time.
    sequel: Option<Sequel>,
}

/// Makes `silence` what the client gets if nothing is offered.
pub(super) fn begin_with(silence: Option<&str>, sender: &Sender<Option<Output>>) {
    let _ = sender.send(Some(Output { text: silence.map(str::to_owned), ..Output::default() }));
}

/// Takes the answer to one event as it grows.
pub(super) struct Outlet<'a> {
    pub(super) event: &'a Event,
    pub(super) protocol: &'static dyn HookProtocol,
    pub(super) sender: &'a Sender<Option<Output>>,
}

impl Outlet<'_> {
    /// Makes `answer` what the client gets, unless another is offered in time.
    pub(super) fn offer(&self, answer: &Answer) {
        let text = self.protocol.render(self.event, &answer.printable());
        let settled = answer.settled.clone();
        let _ = self.sender.send(Some(Output { text, settled, ..Output::default() }));
    }

    /// The same for a text in the client's own format.
    pub(super) fn offer_text(&self, text: String, sequel: Option<Sequel>) {
        let _ = self.sender.send(Some(Output { text: Some(text), sequel, ..Output::default() }));
    }

    /// The same for `answer` with one more line for the person.
    pub(super) fn offer_with(&self, answer: &Answer, line: String) {
        let messages = answer.messages.iter().cloned().chain([line]).collect();
        self.offer(&Answer { messages, settled: answer.settled.clone(), ..Answer::default() });
    }
}

/// The last output that `work` offers within `deadline`, and why it did not finish, if it did not.
pub(super) fn await_output<T: Default + Send + 'static>(
    deadline: Duration,
    work: impl FnOnce(&Sender<Option<T>>) + Send + 'static,
) -> (T, Result<(), String>) {
    let (started, (sender, receiver)) = (Instant::now(), mpsc::channel());
    let spawned = std::thread::Builder::new().spawn(move || {
        work(&sender);
        sender.send(None)
    });
    let mut last = T::default();
    if let Err(cause) = spawned {
        return (last, Err(format!("cannot start a thread: {cause}")));
    }
    let mut limit = deadline.max(FIRST_OFFER);
    let cause = loop {
        match receiver.recv_timeout(limit.saturating_sub(started.elapsed())) {
            Ok(Some(output)) => (last, limit) = (output, deadline),
            Ok(None) => return (last, Ok(())),
            Err(RecvTimeoutError::Timeout) => break "gave up at the deadline",
            Err(RecvTimeoutError::Disconnected) => break "panicked; please report this",
        }
    };
    (last, Err(cause.to_owned()))
}

impl Output {
    /// The text to print. Only now do its notices count as told, so a hook that is killed sooner loses none.
    pub(super) fn deliver(self, environment: Environment) -> Option<String> {
        let Self { text, settled, sequel } = self;
        if let Some(sequel) = sequel {
            let patience = PATIENCE.max(environment.hook_deadline);
            let (later, _): (Output, _) = await_output(patience, move |sender| {
                let _ = sender.send(Some(Self { text: Some(sequel()), ..Self::default() }));
            });
            return later.text.or(text);
        }
        if !settled.is_empty() {
            let _ = await_output::<()>(SETTLING, move |_| {
                let _ = State::open_in_a_hurry(&environment)
                    .and_then(|state| settled.iter().try_for_each(|key| state.remove_note(key)));
            });
        }
        text
    }
}
