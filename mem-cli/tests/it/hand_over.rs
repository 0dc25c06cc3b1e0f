//! Going on with the last session of a client that the person names.

use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

/// A project whose last session stopped in the middle of its second task.
fn shop(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "older", 2)
        .typed("add a footer to the checkout page")
        .edit("footer.js")
        .reply("The checkout page has a footer with the legal links.");
    Transcript::new(&shop, "last", 3)
        .typed("add vouchers to the cart total")
        .edit("cart.js")
        .reply("Vouchers are taken off the cart total.\n\nNext steps:\n- Translate the labels")
        .typed("make the vouchers expire after a month")
        .edit("voucher.js")
        .failed("npm run build", "Error: Cannot find module 'dayjs'")
        .reply("The expiry needs a date library, which is missing.");
    Transcript::new(&sandbox.project("blog"), "elsewhere", 4)
        .typed("add a feed to the blog's front page")
        .edit("feed.js")
        .reply("The blog has a feed of its latest posts.");
    shop.ok(&["scan", "--all-projects"]);
    shop
}

#[test]
fn the_named_clients_last_session_here_is_brought_by_its_summary() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    for prompt in ["Continue what I was doing in Claude Code", "接着我在Claude里做的继续"]
    {
        let told = shop.prompt(prompt, prompt);
        assert!(told.contains("last session in Claude Code") && told.contains("expire"), "{told}");
        assert!(!told.contains("footer") && !told.contains("feed"), "{told}");
    }
    assert_eq!(shop.prompt("plain", "rename the Claude client class"), "");
}

#[test]
fn the_history_adds_where_it_stopped_and_what_still_fails() {
    let sandbox = Sandbox::new();
    sandbox.configure("[history]\nenabled = true\n");
    let told = shop(&sandbox).prompt("next", "pick up where Claude left off");
    for part in ["cart total", "needs a date library", "exit 1] npm run build", "'dayjs'"] {
        assert!(told.contains(part), "{part}: {told}");
    }
    assert_eq!(told.matches("mem-notes>").count(), 2);
}

#[test]
fn a_client_with_no_session_here_is_said_to_have_none() {
    let sandbox = Sandbox::new();
    shop(&sandbox);
    let told = sandbox.project("wiki").prompt("next", "Continue what I was doing in Claude Code");
    assert_eq!(told, "mem has no record of a session in Claude Code in this project.");
}
