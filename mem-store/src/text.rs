//! The one place where the bytes of a file that a person saved become text.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// `source` as UTF-8 with no byte-order mark, transcoded if it starts with that of UTF-16.
/// Bytes that are not UTF-8 pass through unchanged.
pub fn decode(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// All of `source`. If it is not text, the error is [`io::ErrorKind::InvalidData`] and names the line.
pub fn read(source: impl Read) -> io::Result<String> {
    String::from_utf8(decoded_bytes(source)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        let message = format!("line {line} is not UTF-8; save the file as UTF-8 and try again");
        io::Error::new(io::ErrorKind::InvalidData, message)
    })
}

/// All of `source`, with U+FFFD for what is not text.
pub fn read_lossy(source: impl Read) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&decoded_bytes(source)?).into_owned())
}

fn decoded_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decode(source).read_to_end(&mut bytes).map(|_| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_says_the_encoding_and_is_not_text() {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            Vec::from_iter("\u{feff}部署 a".encode_utf16().flat_map(order))
        };
        for bytes in ["\u{feff}部署 a".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(read(&bytes[..]).unwrap(), "部署 a");
        }
    }

    #[test]
    fn another_encoding_is_refused_by_line_or_replaced() {
        let latin = &b"one\ncaf\xe9"[..];
        assert!(read(latin).unwrap_err().to_string().starts_with("line 2 is not UTF-8"));
        assert_eq!(read_lossy(latin).unwrap(), "one\ncaf\u{fffd}");
    }
}
