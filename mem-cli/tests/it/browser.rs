//! The browser in a real terminal.

use std::process::Command;

use crate::sandbox::{Folder, Sandbox};
use crate::tmux::Tmux;

/// Runs the browser, and reports how it ended and whether the terminal's settings came back.
const SCRIPT: &str = r#"
before=$(stty -g)
echo "the shell's screen"
sh -c 'echo $$ > pid; exec "$MEM"'
code=$?
[ "$(stty -g)" = "$before" ] && echo "exit $code, same settings"
read -r line
"#;

impl<'a> Tmux<'a> {
    fn browse(sandbox: &'a Sandbox, folder: &Folder, name: &str) -> Self {
        let tmux = Self::start(sandbox, folder, name, SCRIPT);
        tmux.wait_for("Press / to search");
        assert_eq!(tmux.state(), "alternate 1, cursor 0");
        tmux
    }

    #[track_caller]
    fn assert_restored(&self, code: u8) {
        let screen = self.wait_for(&format!("exit {code}, same settings"));
        assert!(screen.starts_with("the shell's screen"), "{screen}");
        assert_eq!(self.state(), "alternate 0, cursor 1");
    }
}

#[test]
fn without_a_terminal_there_is_help() {
    assert!(Sandbox::new().project("shop").ok(&[]).contains("Usage: mem"));
}

#[test]
#[ignore = "needs tmux"]
fn a_person_searches_and_edits_in_chinese_and_gets_the_terminal_back() {
    let mut sandbox = Sandbox::new();
    sandbox.env.push(("EDITOR", r#"sh -c 'echo 然后重启 >> "$0"'"#.into()));
    let shop = sandbox.project("shop");
    shop.add(&["部署之前先跑迁移"]);
    shop.add(&["Use pnpm, not npm"]);

    let tmux = Tmux::browse(&sandbox, &shop, "tmux");
    tmux.send(&["/", "部署"]);
    assert!(!tmux.wait_for("Match 1 of 1").contains("pnpm"));
    tmux.send(&["Enter", "e", "脚本", "Enter", "E"]);
    tmux.wait_for("部署之前先跑迁移脚本 然后重启");
    tmux.run(&["resize-window", "-x", "110", "-y", "20"]);
    tmux.wait_for("┬");
    tmux.send(&["q"]);
    tmux.assert_restored(0);
    assert_eq!(shop.texts(&["search", "部署"]), ["部署之前先跑迁移脚本\n然后重启"]);
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_comes_back_after_ctrl_c_and_signals() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let tmux = Tmux::browse(&sandbox, &shop, "ctrl-c");
    tmux.send(&["/", "C-c"]);
    tmux.assert_restored(0);
    for (signal, code) in [("TERM", 143), ("HUP", 129)] {
        let tmux = Tmux::browse(&sandbox, &shop, signal);
        let kill = format!("kill -{signal} $(cat pid)");
        let status = Command::new("sh").args(["-c", &kill]).current_dir(&shop.path).status();
        assert!(status.unwrap().success());
        tmux.assert_restored(code);
    }
}
