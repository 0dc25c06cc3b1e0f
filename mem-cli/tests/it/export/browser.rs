//! The `chromium` on PATH, driven through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Chromium reads commands from descriptor 3 and answers on 4, which only a shell can arrange safely.
const START: &str = "exec chromium --headless --remote-debugging-pipe --lang=en-US --disable-gpu --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=\"$HOME/browser\" \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u32,
}

impl Browser {
    /// Opens `page`, and waits until it has loaded.
    pub(super) fn open(page: &Path, home: &Path) -> Self {
        let is_root = home.metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", START, "sh"])
            .args(is_root.then_some("--no-sandbox"))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: None, calls: 0 };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].clone());
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        let started = Instant::now();
        while browser.evaluate("location.protocol + document.readyState") != "file:complete" {
            assert!(started.elapsed() < PATIENCE, "the page did not load");
            std::thread::sleep(Duration::from_millis(50));
        }
        browser
    }

    pub(super) fn evaluate(&mut self, expression: &str) -> Value {
        let call = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let answer = self.call("Runtime.evaluate", call);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].clone()
    }

    pub(super) fn click(&mut self, id: &str) {
        self.evaluate(&format!("document.getElementById({id:?}).click()"));
    }

    /// Types over what the field holds.
    pub(super) fn type_into(&mut self, id: &str, text: &str) {
        self.evaluate(&format!(
            "{{ const field = document.getElementById({id:?}); field.focus(); field.select(); }}"
        ));
        self.call("Input.insertText", json!({ "text": text }));
    }

    pub(super) fn choose(&mut self, id: &str, value: &str) {
        self.evaluate(&format!(
            "Object.assign(document.getElementById({id:?}), {{ value: {value:?} }})
                .dispatchEvent(new Event('change', {{ bubbles: true }}))"
        ));
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").expect("chromium is on PATH");
        loop {
            let mut message = Vec::new();
            self.answers.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "chromium is not on PATH, or it stopped");
            let answer: Value = serde_json::from_slice(&message).unwrap();
            if answer["id"] == self.calls {
                assert!(answer["error"].is_null(), "{method}: {answer}");
                return answer["result"].clone();
            }
        }
    }
}

impl Drop for Browser {
    /// Chromium exits when its pipe closes, and waiting closes it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
