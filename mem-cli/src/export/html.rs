//! One web page that needs nothing else. The memories are data in it, which `page.js` shows as text.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::ExportDocument;

pub(crate) fn write(out: &mut impl Write, document: &ExportDocument) -> io::Result<()> {
    // A browser hashes these after it has turned CRLF, as a checkout on Windows has it, into LF.
    let [style, script] =
        [include_str!("page.css"), include_str!("page.js")].map(|text| text.replace("\r\n", "\n"));
    let [style_hash, script_hash] =
        [&style, &script].map(|text| STANDARD.encode(Sha256::digest(text)));
    // Without `<`, nothing in a memory can end the element around it.
    let data = serde_json::to_string(document)?.replace('<', r"\u003c");
    write!(
        out,
        include_str!("page.html"),
        style = style,
        style_hash = style_hash,
        script = script,
        script_hash = script_hash,
        data = data
    )
}
