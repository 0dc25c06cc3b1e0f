//! A client that npm installed on Windows, where its program is a batch file.

use serde_json::json;

use super::{IMPROVED, answer, log, scanned, session};
use crate::sandbox::{Sandbox, write};

#[test]
fn claude_cmd_reviews_a_session() {
    let mut sandbox = Sandbox::new();
    sandbox.configure("[summary]\nprovider = 'claude'");
    let programs = sandbox.project("npm programs").path;
    let result = json!({ "result": answer(json!([])).to_string() });
    write(&programs.join("result.json"), result.to_string());
    write(&programs.join("claude.cmd"), "@type \"%~dp0result.json\"\r\n");
    // npm puts a script for Git Bash beside it.
    write(&programs.join("claude"), "#!/bin/sh\n");
    sandbox.env.push(("PATH", programs.into()));
    let shop = sandbox.project("shop");
    session(&shop, "a");
    assert!(scanned(&shop)[0].contains(IMPROVED), "{}", log(&sandbox));
}
