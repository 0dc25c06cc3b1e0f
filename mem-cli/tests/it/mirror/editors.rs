//! What editors, their plug-ins and formatters do to a page, beside what the person means.

use serde_json::json;

use super::{DEPLOYS, STAGING, append, cut, read, replace, shop, sorted};
use crate::sandbox::{Sandbox, write};

#[test]
fn a_formatter_neither_changes_nor_confirms_a_memory() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let lines = [
        json!({ "text": "The version is in __about__.py.", "reason": "builds read *it*", "forbids": ["Edit(dist/**)"] }),
        json!({ "text": "缓存用Redis，每周一清空。" }),
    ];
    write(&shop.path.join("in.jsonl"), String::from_iter(lines.map(|line| format!("{line}\n"))));
    shop.ok(&["import", "in.jsonl"]);
    let (before, page) = (shop.json(&["list"]), sandbox.data(super::GENERAL));
    let format = || {
        replace(&page, "__about__", "**about**");
        replace(&page, "*it*", "_it_");
        replace(&page, "dist/**", r"dist/\*\*");
        replace(&page, "**Why:**", "__Why:__");
        replace(&page, "用Redis", "用 Redis");
        replace(&page, "\n- ", "\n*   ");
    };
    format();
    assert!(shop.run(&["list"]).stderr.contains("ignored the new formatting of"));
    assert_eq!(shop.json(&["list"]), before);

    replace(&page, "version", "licence");
    format();
    assert_eq!(sorted(&shop), ["The licence is in __about__.py.", "缓存用Redis，每周一清空。"]);
    assert!(read(&page).contains("**Why:** builds read *it* **Forbids:** Edit(dist/**)"));
}

#[test]
fn front_matter_and_a_table_of_contents_stay_and_are_no_memories() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let front = "---\ntags:\n  - work\n# a remark\naliases:\n- 商店\n---\n\n";
    let contents = "## Contents\n\n<!-- TOC -->\n- [shop](#shop-general)\n  - [Facts](#facts)\n<!-- /TOC -->\n\n";
    write(
        &page,
        front.to_owned() + &read(&page).replace("## Facts", &format!("{contents}## Facts")),
    );
    assert_eq!(shop.run(&["list"]).stderr, "");
    shop.add(&["Invoices are PDFs.", "--kind", "fact"]);
    assert_eq!(sorted(&shop), [DEPLOYS, "Invoices are PDFs.", STAGING]);
    let page = read(&page);
    assert!(page.starts_with(&format!("{front}# shop: general\n\n{contents}## Facts")), "{page}");
}

#[test]
fn a_secret_in_front_matter_or_a_comment_is_redacted() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let comments = "<!-- password: hunter2secret2 -->\n<!-- - password: hunter2secret3 -->\n";
    write(&page, format!("---\npassword: hunter2secret1\n---\n{}{comments}", read(&page)));
    shop.ok(&["list"]);
    assert!(!sandbox.holds("hunter2"));
}

#[test]
fn commenting_an_item_out_archives_it_until_it_is_taken_out_again() {
    type Hide = fn(&str) -> String;
    let ways: [Hide; 6] = [
        |item| format!("<!-- {item} -->"),
        |item| format!("<!--\n{item}\n- Logs last a month.\n-->"),
        |item| format!("<!-- {item}"),
        |item| item.replace(DEPLOYS, &format!("<!-- {DEPLOYS} -->")),
        |item| format!("%% {item} %%"),
        |item| format!("[//]: # ({item})"),
    ];
    for hide in ways {
        let sandbox = Sandbox::new();
        let (shop, [deploys, _], page) = shop(&sandbox);
        let item = read(&page).lines().find(|line| line.contains(DEPLOYS)).unwrap().to_owned();
        replace(&page, &item, &hide(&item));
        assert_eq!(sorted(&shop), [STAGING], "{}", hide(&item));

        let hidden = cut(&page, DEPLOYS);
        append(&page, &format!("{}\n", &hidden["<!-- ".len()..hidden.len() - " -->\n".len()]));
        assert_eq!(sorted(&shop), [DEPLOYS, STAGING]);
        assert_eq!(shop.json(&["show", &deploys])["status"], "active");
    }
}

#[test]
fn an_erased_memory_leaves_a_comment_too() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, _], page) = shop(&sandbox);
    let comment = format!("<!-- {} -->\n", cut(&page, DEPLOYS).trim());
    append(&page, &comment);
    write(&page.with_file_name("general.md~"), read(&page));
    shop.ok(&["delete", &deploys]);
    assert!(!sandbox.holds("Tuesdays"));
}

#[test]
fn fenced_code_is_no_memory_and_stray_fences_take_none_away() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let code = "````md\n```yaml\n- name: build\n```\n~~~\n- run: make\n````\n";
    append(&page, code);
    assert_eq!(sorted(&shop), [DEPLOYS, STAGING]);
    assert!(read(&page).contains(code));

    cut(&page, "## Not saved");
    replace(&page, code, "- run: test\n```\n");
    replace(&page, "## Facts\n", "## Facts\n```\n");
    assert_eq!(sorted(&shop), [DEPLOYS, STAGING]);
    assert!(read(&page).contains("- run: test"));
}

#[test]
fn of_a_line_that_is_saved_while_it_is_typed_only_the_last_state_counts() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let buffer = read(&page);
    for typed in [
        "fa piao",
        "发票",
        "发票保存七年。",
        "发票保存十年。",
        "发票保存十年。 **When:** 审",
        "发票保存十年。 **When:** 审计",
    ] {
        write(&page, format!("{buffer}- Logs last a month\n- {typed}\n"));
        let text = typed.split(" **").next().unwrap();
        let mut expected = [DEPLOYS, "Logs last a month", STAGING, text];
        expected.sort_unstable();
        assert_eq!(sorted(&shop), expected);
    }
    assert!(read(&page).contains("**When:** 审计"));

    // Another editor's old copy takes away no whole sentence.
    write(&page, buffer + "- Mail goes by SES.\n");
    assert_eq!(sorted(&shop), [DEPLOYS, "Mail goes by SES.", "发票保存十年。", STAGING]);
}

#[test]
fn a_new_file_may_be_saved_while_it_is_typed_too() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let page = page.with_file_name("mail.md");
    for typed in ["- Mail go", "- Mail goes by SES", ""] {
        write(&page, typed);
        shop.ok(&["list"]);
    }
    assert_eq!(shop.texts(&["list", "--topic", "mail"]), ["Mail goes by SES"]);
}

#[test]
fn pasting_before_cutting_moves_the_memory() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, staging], page) = shop(&sandbox);
    let item = read(&page).lines().find(|line| line.contains(DEPLOYS)).unwrap().to_owned();
    let target = sandbox.data("memory/global/release.md");
    write(&target, format!("## Decisions\n{item}\n"));
    write(&page.with_file_name("general copy.md"), read(&page).replace(&item, ""));
    shop.ok(&["list"]);

    cut(&page, DEPLOYS);
    cut(&page, STAGING);
    let moved = shop.json(&["show", &deploys]);
    let fields = ["scope", "kind", "status"].map(|field| moved[field].as_str().unwrap());
    assert_eq!((fields, &moved["topics"]), (["global", "decision", "active"], &json!(["release"])));
    assert!(read(&target).contains(DEPLOYS));
    assert_eq!(shop.json(&["show", &staging])["status"], "archived");
}
