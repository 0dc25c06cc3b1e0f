//! Finding the ids in a line that a JSON parser refuses, or that is too long to keep.

use serde_json::{Map, Value};

/// No id or method is longer.
const MAX_MEMBER_BYTES: usize = 1 << 10;
const MAX_MESSAGES: usize = 10_000;

/// The members of a message that say whether it wants an answer, and under which id.
#[derive(Debug, Default)]
pub(crate) struct Envelope {
    pub(crate) id: Option<Value>,
    pub(crate) has_method: bool,
    pub(crate) is_response: bool,
}

/// Reads a line byte by byte, and parses only the short members of its outermost objects.
#[derive(Default)]
pub(crate) struct EnvelopeReader {
    pub(crate) envelopes: Vec<Envelope>,
    pub(crate) is_batch: bool,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The member under way, without what is nested in it.
    member: Vec<u8>,
}

impl EnvelopeReader {
    pub(crate) fn read(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.read_byte(byte));
    }

    /// Takes in the last member of a line that breaks off, and says whether the line is whole.
    pub(crate) fn finish(&mut self) -> bool {
        self.end_member();
        self.depth == 0
    }

    fn read_byte(&mut self, byte: u8) {
        let is_in_message = self.depth == 1 + usize::from(self.is_batch);
        match byte {
            _ if self.in_string => {
                self.in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
            }
            b'"' => self.in_string = true,
            b'[' | b'{' => {
                self.is_batch |= self.depth == 0 && byte == b'[' && self.envelopes.is_empty();
                let opens_message = byte == b'{' && self.depth == usize::from(self.is_batch);
                if opens_message && self.envelopes.len() < MAX_MESSAGES {
                    self.envelopes.push(Envelope::default());
                }
                self.member.extend(if is_in_message { &b"null"[..] } else { b"" });
                self.depth += 1;
                return;
            }
            b',' | b']' | b'}' => {
                self.depth = self.depth.saturating_sub(usize::from(byte != b','));
                if is_in_message {
                    self.end_member();
                }
                return;
            }
            _ => {}
        }
        if is_in_message && self.member.len() < MAX_MEMBER_BYTES {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let object = [b"{", &std::mem::take(&mut self.member)[..], b"}"].concat();
        let member: Map<String, Value> = serde_json::from_slice(&object).unwrap_or_default();
        let Some((envelope, (name, value))) =
            self.envelopes.last_mut().zip(member.into_iter().next())
        else {
            return;
        };
        match name.as_str() {
            "id" => envelope.id = Some(value),
            "method" => envelope.has_method = true,
            "result" | "error" => envelope.is_response = true,
            _ => {}
        }
    }
}
