//! The server as the official Python SDK sees it, which checks each answer against the specification.

use std::process::Command;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

#[test]
#[ignore = "needs a Python with the package mcp in MEM_TEST_PYTHON"]
fn the_official_sdk_uses_every_part_with_either_handshake() {
    for mode in ["auto", "legacy"] {
        let sandbox = Sandbox::new();
        let output = Command::new(std::env::var_os("MEM_TEST_PYTHON").unwrap())
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sdk_client.py"))
            .args([env!("CARGO_BIN_EXE_mem-mcp"), mode])
            .current_dir(sandbox.folder("shop"))
            .env_clear()
            .env(mem_store::platform::HOME_VARIABLE, &sandbox.environment.user_home)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let answers: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answers["tools"]["tools"].as_array().unwrap().len(), 4);
        assert_eq!(answers["forget"]["is_error"], true);
        for part in
            ["recall", "overview", "prompt", "mem://briefing", "mem://topic/%E5%8F%91%E5%B8%83"]
        {
            assert_has(&answers[part].to_string(), &["部署之前先跑数据库迁移"], &[]);
        }
    }
}
