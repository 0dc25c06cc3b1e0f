//! The lines on standard input and output. The library's own transport drops a line that it cannot
//! parse, and the client then waits for ever.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ErrorData, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::envelope::{Envelope, EnvelopeReader};

const MAX_LINE_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A thread of its own reads, so a client may write all that it has before it reads.
pub(crate) struct Stdio(UnboundedReceiver<Line>);

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// It cannot be served, and this says why.
    Refused(Value),
    /// It wants no answer.
    Ignored,
}

impl Stdio {
    pub(crate) fn open() -> io::Result<Self> {
        let (sender, receiver) = unbounded_channel();
        std::thread::Builder::new().spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = read_line(&mut input)
                && sender.send(line).is_ok()
            {}
        })?;
        Ok(Self(receiver))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write_line(&json!(message)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.0.recv().await? {
                Line::Message(message) => return Some(*message),
                Line::Refused(answer) => write_line(&answer).ok()?,
                Line::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &Value) -> io::Result<()> {
    io::stdout().write_all(format!("{message}\n").as_bytes())
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let (mut piece, mut reader) = (Vec::new(), EnvelopeReader::default());
    let mut is_too_long = false;
    while input.take(MAX_LINE_BYTES).read_until(b'\n', &mut piece)? as u64 == MAX_LINE_BYTES
        && !piece.ends_with(b"\n")
    {
        reader.read(&piece);
        piece.clear();
        is_too_long = true;
    }
    let text = piece.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&piece);
    let error = match serde_json::from_slice(text) {
        _ if is_too_long => invalid("the message is over 16 MiB; send less"),
        _ if piece.is_empty() => return Ok(None),
        _ if text.trim_ascii().is_empty() => return Ok(Some(Line::Ignored)),
        // mem asks nothing, so no response is awaited.
        Ok(ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) => {
            return Ok(Some(Line::Ignored));
        }
        Ok(message) => return Ok(Some(Line::Message(Box::new(message)))),
        Err(cause) if cause.is_data() => invalid(&format!("this is no JSON-RPC request: {cause}")),
        Err(cause) => {
            let advice = "send JSON in UTF-8, with whole characters and under 128 levels";
            let message = format!("the message cannot be read ({cause}); {advice}");
            ErrorData::new(ErrorCode::PARSE_ERROR, message, None)
        }
    };
    reader.read(text);
    Ok(Some(refusal(reader, error).map_or(Line::Ignored, Line::Refused)))
}

/// An error for each request that `reader` has found, or one with no id if it found no message.
fn refusal(mut reader: EnvelopeReader, error: ErrorData) -> Option<Value> {
    let is_whole = reader.finish();
    let error = match reader.is_batch {
        true => invalid("batches are not served; send each request on a line of its own"),
        false => error,
    };
    let answer = |id: Option<Value>| json!({"jsonrpc": "2.0", "id": id, "error": error});
    if reader.envelopes.is_empty() {
        return Some(answer(None));
    }
    let mut answers = reader.envelopes.into_iter().filter_map(|envelope| match envelope {
        Envelope { is_response: true, has_method: false, .. } => None,
        Envelope { id: None, has_method: true, .. } if is_whole => None,
        Envelope { id, .. } => Some(answer(id)),
    });
    let first = answers.next()?;
    Some(if reader.is_batch { Value::from_iter([first].into_iter().chain(answers)) } else { first })
}

fn invalid(cause: &str) -> ErrorData {
    ErrorData::invalid_request(cause.to_owned(), None)
}
