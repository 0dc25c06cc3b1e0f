//! What keys do to the store, and that undoing gives it all back.

use mem_core::{Draft, Edit, MemoryId, Origin, Status, Trust};

use super::Harness;
use crate::browser::state::TerminalRequest;
use crate::concern;

#[test]
fn undo_gives_back_every_field_one_change_at_a_time() {
    let mut ui = Harness::new();
    let mut earlier = Vec::new();
    let changes = [
        ("/Tuesdays\np", "Pinned \"Staging"),
        ("e, never with Jenkins\n", "Edited \"Staging"),
        ("⎋*t发布\n", "Moved 6 memories to #发布"),
        ("RGr", "Restored \"订单服务用 MySQL\", beside its successor"),
        ("g  a", "Archived 2 memories"),
        ("tno topic⌫⌫⌫⌫⌫⌫⌫⌫↓\n", "Took the topics off"),
    ];
    for (keys, message) in changes {
        earlier.push(ui.contents());
        assert_ne!(Some(&ui.press(keys).shows(message).contents()), earlier.last());
    }
    assert_eq!(ui.memory("t5w").trust, Trust::Confirmed);
    assert_eq!(ui.memory("b8n").replaces, []);
    while let Some(contents) = earlier.pop() {
        assert_eq!(ui.press("u").shows("Undone").contents(), contents);
    }
    ui.press("u").shows("nothing to undo");
    ui.press("/Tuesdays\n\n⇟").shows("History").shows("edited (by an undo)");
}

#[test]
fn undo_leaves_alone_what_was_changed_elsewhere_since() {
    let mut ui = Harness::new();
    let app = &mut ui.press("p").browser.app;
    let mut edit = Edit::default();
    edit.text = Some("Use bun".into());
    app.home.engine.revise(&app.cx, &[MemoryId::new("k3v9x2m7qa4d")], &edit).unwrap();
    assert_eq!(ui.press("u").shows("changed since").memory("k3v").text, "Use bun");
}

#[test]
fn erasing_asks_first_and_cannot_be_undone() {
    let mut ui = Harness::new();
    assert_eq!(ui.press("p  D\n").shows("Nothing was erased").contents().len(), 8);
    assert_eq!(ui.press("Dy").shows("Erased 2 memories").contents().len(), 6);
    assert!(!ui.press("u").shows("nothing to undo").screen().contains("pnpm"));
}

#[test]
fn a_refused_text_stays_to_be_mended() {
    let mut ui = Harness::new();
    ui.press("e").press(&"⌫".repeat(17)).press("\n").shows("Error:").shows("Edit k3v");
    assert_eq!(ui.press("改用 bun\n").memory("k3v").text, "改用 bun");
}

#[test]
fn marked_memories_are_edited_in_turn_and_several_lines_go_to_the_editor() {
    let mut ui = Harness::new();
    assert_eq!(ui.press(" G e!\n").memory("k3v").text, "Use pnpm, not npm!");
    let summary = ui.memory("p9a").id;
    assert_eq!(ui.browser.request, Some(TerminalRequest::Editor(summary.clone())));
    ui.browser.attempt(|it| it.finish_edit(&summary, |_, _| anyhow::bail!("no such editor")));
    ui.press("").shows("Error: no such editor").shows("1 marked");
}

#[test]
fn each_answer_in_the_review_settles_and_can_be_undone() {
    let mut ui = Harness::new();
    let app = &mut ui.browser.app;
    let mut draft = Draft::new("We switched from pnpm to yarn", Origin::Agent);
    draft.replaces = vec!["k3v9x2m7qa4d".into()];
    app.home.engine.remember(&app.cx, &draft).unwrap();
    let pending = |ui: &Harness| concern::pending(&ui.browser.app, false).unwrap().len();
    let before = ui.press("v").shows("Old: Use pnpm").contents();
    for keys in ["k", "m", "a", "e!\n", "tjs\n", "sk", "a"] {
        assert_ne!(ui.press(keys).shows("Review 1 of 1").contents(), before, "{keys}");
        assert_eq!(pending(&ui), 1, "{keys}");
        assert_eq!(ui.press("u").shows(" of 2").contents(), before, "{keys}");
        assert_eq!(pending(&ui), 2, "{keys}");
    }
    ui.press("km").shows("Nothing needs review").press("⎋").shows("yarn");
    assert_eq!(ui.memory("k3v").status, Status::Superseded);
}
