//! Nothing is lost by way of the mirror, and nothing that was erased or is secret stays in it.

use std::fs;
use std::io::Write;

use serde_json::Value;

use super::{DEPLOYS, STAGING, append, cut, read, replace, shop, sorted};
use crate::sandbox::{Folder, Sandbox, write};

/// The level and the detail of the first line about the mirror in `mem status`.
fn status(folder: &Folder<'_>) -> String {
    let status: Value = serde_json::from_str(&folder.run(&["status", "--json"]).stdout).unwrap();
    let mut checks = status["checks"].as_array().unwrap().iter();
    let check = checks.find(|check| check["name"] == "mirror").unwrap();
    format!("{} {}", check["level"], check["detail"])
}

#[test]
fn a_damaged_empty_or_missing_page_loses_nothing_and_is_reported() {
    let damages: [(Option<&[u8]>, &str); 4] = [
        (None, "was missing"),
        (Some(b""), "was empty"),
        (Some(b"# shop: general\n\n- Deploys go out"), "was damaged"),
        (Some(b"\x00\xff\x13\x80"), "was not text"),
    ];
    for (damage, words) in damages {
        let sandbox = Sandbox::new();
        let (shop, _, page) = shop(&sandbox);
        damage.map_or_else(|| fs::remove_file(&page), |bytes| fs::write(&page, bytes)).unwrap();
        let told = shop.run(&["list"]).stderr;
        assert!(told.contains(&format!("memory/shop/general.md: it {words}")), "{told}");
        assert_eq!(sorted(&shop), [DEPLOYS, STAGING]);
        assert!(read(&page).contains(DEPLOYS) && read(&page).contains(STAGING));
        let status = status(&shop);
        assert!(status.starts_with("\"note\"") && status.contains(words), "{status}");
    }
}

#[test]
fn a_page_in_another_encoding_is_left_alone_except_by_an_erasure() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, _], page) = shop(&sandbox);
    let (clean, gbk) = (read(&page), b"- \xb2\xbf\xca\xf0\n");
    write(&page, [clean.as_bytes(), gbk].concat());
    shop.add(&["Invoices are PDFs."]);
    assert_eq!(fs::read(&page).unwrap(), [clean.as_bytes(), gbk].concat());
    assert!(status(&shop).starts_with("\"broken\""));

    shop.ok(&["delete", &deploys]);
    assert!(!sandbox.holds("Tuesdays") && fs::read(&page).unwrap().ends_with(gbk));
    write(&page, clean + "- 部署\n");
    assert_eq!(sorted(&shop), ["Invoices are PDFs.", STAGING, "部署"]);
    assert!(status(&shop).starts_with("\"ok\""));
}

#[test]
fn saving_an_old_copy_undoes_nothing_and_its_edit_stands() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, staging], page) = shop(&sandbox);
    let [mail, logs] = ["Mail goes by SES.", "Logs last a month."].map(|text| shop.add(&[text]));
    let buffer = read(&page);
    shop.add(&["Invoices are PDFs."]);
    shop.ok(&["edit", &staging, "--text", "测试环境在东京。"]);
    shop.ok(&["edit", &deploys, "--text", "Deploys go out on Mondays."]);
    shop.ok(&["archive", &mail]);
    shop.ok(&["delete", &logs]);

    write(&page, buffer.replace("Tuesdays", "Fridays"));
    assert!(shop.run(&["list"]).stderr.contains("had changed in the store too"));
    assert_eq!(
        sorted(&shop),
        ["Deploys go out on Fridays.", "Invoices are PDFs.", "测试环境在东京。"]
    );
    assert!(shop.ok(&["show", &deploys]).contains("Mondays"));
    assert!(!sandbox.holds("Logs last"));
}

#[test]
fn what_is_not_saved_stays_on_the_page_until_it_is_mended() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, _], page) = shop(&sandbox);
    let long = "and again ".repeat(900);
    replace(&page, "Tuesdays", &format!("{long}Fridays"));
    append(&page, "A loose thought.\n");
    assert!(shop.run(&["list"]).stderr.contains("the limit is 8000"));
    shop.add(&["Invoices are PDFs."]);
    assert_eq!(sorted(&shop), [DEPLOYS, "Invoices are PDFs.", STAGING]);
    assert!(status(&shop).contains("Not saved"));

    replace(&page, &long, "");
    cut(&page, "A loose thought.");
    assert_eq!(shop.json(&["show", &deploys])["text"], "Deploys go out on Fridays.");
    assert!(status(&shop).starts_with("\"ok\""));
}

#[test]
fn lines_that_land_while_mem_writes_are_all_taken_in() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    let mut typed = Vec::new();
    for round in 0..4 {
        let mut adding = shop.command(&["add", &format!("命令{round}号")]);
        let mut adding = adding
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while adding.try_wait().unwrap().is_none() && typed.len() < 15 * (round + 1) {
            typed.push(format!("item{}x", typed.len()));
            let mut file = fs::OpenOptions::new().append(true).open(&page).unwrap();
            file.write_all(format!("- {}\n", typed[typed.len() - 1]).as_bytes()).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(40));
        }
        assert!(adding.wait().unwrap().success());
    }
    let saved = shop.texts(&["list", "--all"]);
    typed.retain(|text| !saved.contains(text));
    assert_eq!(typed, [""; 0]);
    assert!(shop.json(&["list"]).as_array().unwrap().iter().all(|memory| memory["repeats"] == 0));
}

#[test]
fn losing_the_state_or_the_database_loses_no_edit() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    replace(&page, "Tuesdays", "Fridays");
    fs::remove_file(sandbox.data("state.db")).unwrap();
    assert_eq!(sorted(&shop), ["Deploys go out on Fridays.", STAGING]);

    fs::remove_file(sandbox.data("memories.db")).unwrap();
    assert!(status(&shop).contains("the store has no memory"));
    assert!(read(&page).contains("Fridays") && read(&page).contains(STAGING));
}

#[test]
fn an_erased_memory_leaves_every_file() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, _], page) = shop(&sandbox);
    let (backup, swap) =
        (page.with_file_name("general.md~"), page.with_file_name(".general.md.swp"));
    write(&backup, read(&page));
    write(&swap, read(&page).replace('\n', "\0"));
    write(&sandbox.data("memory/shop/old/notes.txt"), format!("- {DEPLOYS}\n"));
    replace(&page, DEPLOYS, &DEPLOYS.repeat(400));
    shop.ok(&["delete", &deploys]);
    assert!(!sandbox.holds("Tuesdays"));
    assert!(read(&page).contains(STAGING) && read(&backup).contains(STAGING));
}

#[test]
fn a_secret_that_is_typed_in_is_redacted_there_too() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    replace(&page, "Tuesdays.", "Tuesdays; password: hunter2secret1");
    append(&page, "- 测试库密码是hunter2secret2\n\npassword = hunter2secret3\n");
    append(&page, "\n- Plans <private>hunter2\n- hunter2</private> wait.\n");
    append(&page, &format!("- password: hunter2secret4 {}\n", "long ".repeat(2_000)));
    shop.ok(&["list"]);
    assert!(!sandbox.holds("hunter2"));
    assert_eq!(read(&page).matches("[redacted]").count(), 4);
}
