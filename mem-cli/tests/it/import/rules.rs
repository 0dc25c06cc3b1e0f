//! Files and folders of rules: where they hold, what the model sees, and importing them again.

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, run, write};

fn save(folder: &Folder<'_>, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| write(&folder.path.join(name), text));
}

fn with_text(folder: &Folder<'_>, words: &str) -> Value {
    let all = folder.json(&["list"]);
    let has_words = |memory: &&Value| memory["text"].as_str().unwrap().contains(words);
    all.as_array().unwrap().iter().find(has_words).unwrap_or_else(|| panic!("{words}")).clone()
}

fn id_of(folder: &Folder<'_>, words: &str) -> String {
    with_text(folder, words)["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_rule_keeps_the_scope_of_its_file_its_front_matter_or_its_heading() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let files = [
        (
            "web/CLAUDE.md",
            "- Use yarn, not npm.\n- Never run `make clean`.\n- Keep `src/a.ts` small.",
        ),
        ("api/AGENTS.md", "- Keep `src/a.ts` small."),
        ("web/.cursor/rules/ui.mdc", "---\nglobs: *.tsx, ui/**\n---\n- Name every prop."),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: '**/*.test.ts'\n---\n- Stay offline.",
        ),
        (".cursor/rules/all.mdc", "---\nglobs: **/*\n---\n- Write type hints."),
        (".cursor/rules/always.mdc", "---\nglobs: *.py\nalwaysApply: true\n---\n- Be brief."),
        (
            "docs/style.md",
            "## Jobs (`server/jobs/`)\n- Retry every job twice, as `lib/retry.py` does.",
        ),
    ];
    save(&shop, &files);
    shop.ok(&[&["import", "--mine"][..], &files.map(|(name, _)| name)].concat());

    for (words, files) in [
        ("yarn", json!(["web/"])),
        ("prop", json!(["web/**/*.tsx", "web/ui/**"])),
        ("offline", json!(["**/*.test.ts"])),
        ("hints", json!([])),
        ("brief", json!([])),
        ("Retry", json!(["server/jobs/"])),
    ] {
        assert_eq!(with_text(&shop, words)["files"], files, "{words}");
    }
    assert_eq!(shop.texts(&["list", "--file", "api/src/a.ts"]), ["Keep `src/a.ts` small."]);
    let calls = ["cd web && npm ci", "cd api && npm ci", "cd web && make clean", "make clean"];
    assert_eq!(calls.map(|call| shop.pauses("s", call)), [true, false, true, false]);
}

#[test]
fn only_an_outright_rule_rejects_an_option() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let rules = "- When offline, use `npm` instead of `pnpm`.\n\
        - Keep it DRY (Don't Repeat Yourself).\n\
        - Use `--flag` for scripts where a file is not possible\n\
        - Never use pipenv.\n  - Exception: the billing service.\n\
        ## Data\nThe following apply only to production.\n- Never use psql.\n\
        ## Tools\n- Use uv, not pip.\n\
        ## Pitfalls\n- Use jest instead of vitest.\n\
        ## 发布时\n- 用 podman，不要用 docker。\n\
        ## Frontend\n- Use bun, not yarn.\n## Backend\n- Use yarn.\n";
    save(&shop, &[("AGENTS.md", rules)]);
    shop.ok(&["import", "--mine", "AGENTS.md"]);
    let all = shop.json(&["list"]);
    let rejects = all.as_array().unwrap().iter().flat_map(|it| it["rejects"].as_array().unwrap());
    assert_eq!(Vec::from_iter(rejects), ["pip"]);
    let calls = ["pnpm i", "vitest", "docker ps", "yarn", "pip install x"];
    assert_eq!(calls.map(|call| shop.pauses("s", call)), [false, false, false, false, true]);
}

#[test]
fn the_briefing_starts_at_the_top_with_headings_and_source() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let small: String = (0..60).map(|n| format!("- Always give form {n} a title.\n")).collect();
    save(
        &shop,
        &[("AGENTS.md", &format!("## Out of scope\n- Never add gift cards.\n## Forms\n{small}"))],
    );
    shop.ok(&["import", "AGENTS.md"]);
    let briefing = shop.briefing("s");
    assert!(briefing.contains("from AGENTS.md] Out of scope: Never add gift cards."), "{briefing}");
    assert!(briefing.contains("form 0 ") && !briefing.contains("form 59 "), "{briefing}");
}

#[test]
fn the_briefing_leaves_out_what_the_client_loads_while_it_does() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let many: String = ('a'..='z')
        .flat_map(|a| ('a'..='e').map(move |b| format!("- Always test {a}{b}.\n")))
        .collect();
    let files = [
        ("STYLE.md", "- Never abbreviate names."),
        ("CLAUDE.md", &format!("@AGENTS.md\n\n- Never push to main.\n{many}")),
        ("AGENTS.md", "## 数据库\n- 金额一律用分存储。"),
        (".claude/rules/tests.md", "- Never sleep."),
    ];
    save(&shop, &files);
    files.iter().for_each(|(name, _)| drop(shop.ok(&["import", name])));
    let briefing = shop.briefing("s");
    assert!(
        briefing.contains("abbreviate") && briefing.matches("\n- [").count() == 1,
        "{briefing}"
    );

    save(&shop, &[("CLAUDE.md", &many)]);
    let briefing = shop.briefing("t");
    assert!(briefing.contains("Never push") && briefing.contains("金额"), "{briefing}");
}

#[test]
fn importing_again_follows_the_file_but_for_what_the_person_changed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let rules =
        |names: &[&str]| String::from_iter(names.iter().map(|it| format!("- Never {it}.\n")));
    let import = |names: &[&str], flags: &[&str]| {
        save(&shop, &[("AGENTS.md", &format!("## Habits\n{}", rules(names)))]);
        shop.ok(&[&["import", "AGENTS.md"], flags].concat())
    };
    let all = ["stay", "leave", "edit", "archive", "erase"];
    import(&all, &[]);
    let stay = id_of(&shop, "stay");
    shop.ok(&["edit", &id_of(&shop, "edit"), "--text", "Rarely edit."]);
    shop.ok(&["archive", &id_of(&shop, "archive")]);
    shop.ok(&["delete", &id_of(&shop, "erase")]);
    // Another file of the same name is not this one.
    save(&sandbox.project("blog"), &[("AGENTS.md", "- Never blog.")]);
    shop.ok(&["import", "../blog/AGENTS.md"]);

    let changed = "1 memory; 1 already here; 1 retired, as the source no longer says so; 1 left as you changed";
    assert!(import(&["stay", "come"], &["--dry-run"]).contains(changed));
    assert!(import(&["stay", "come"], &[]).contains(changed));
    let sorted = || std::collections::BTreeSet::from_iter(shop.texts(&["list"]));
    let expected = |last: &str| {
        ["Habits: Never stay.", "Never blog.", "Rarely edit.", last].map(String::from).into()
    };
    assert_eq!(sorted(), expected("Habits: Never come."));
    import(&all, &[]);
    assert_eq!((sorted(), id_of(&shop, "stay")), (expected("Habits: Never leave."), stay));
    assert!(import(&[], &[]).contains("2 retired"));
}

#[test]
fn a_folder_comes_in_whole_and_a_file_that_left_it_is_retired() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    save(
        &shop,
        &[
            (".cursor/rules/a.mdc", "---\ndescription: 注释里不要写客套话\nglobs:\n---\n"),
            (
                ".cursor/rules/db/b.mdc",
                "---\ndescription: When writing a migration\n---\n- Add a rollback. <!-- why? -->",
            ),
            (".cursor/rules/logo.svg", "<svg/>"),
        ],
    );
    let said = shop.ok(&["import", ".cursor/rules"]);
    assert_eq!(
        said,
        "Imported 2 memories.\nSkipped 1: comments.\nSkipped 1: files that are not Markdown.\n"
    );
    assert_eq!(
        with_text(&shop, "When writing a migration: Add a rollback.")["source"],
        ".cursor/rules/db/b.mdc"
    );

    std::fs::remove_dir_all(shop.path.join(".cursor/rules/db")).unwrap();
    write(&shop.path.join(".cursor/rules/c.md"), b"caf\xe9");
    let refusal = shop.fails(&["import", ".cursor/rules"]);
    assert!(
        refusal.contains("c.md: line 1 is not UTF-8") && shop.texts(&["list"]).len() == 2,
        "{refusal}"
    );
    std::fs::remove_file(shop.path.join(".cursor/rules/c.md")).unwrap();
    shop.ok(&["import", ".cursor/rules"]);
    assert_eq!(shop.texts(&["list"]), ["注释里不要写客套话"]);
}

#[test]
fn rules_that_came_in_without_headings_or_a_source_give_way_to_their_file() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let early =
        ["Never log a token.", "Never log a body.", "Never log a name.", "Deploy on Tuesdays."];
    let lines = String::from_iter(early.map(|text| format!("{}\n", json!({ "text": text }))));
    run(shop.command(&["import", "-"]), lines.as_bytes());
    shop.ok(&["delete", &id_of(&shop, "body")]);
    shop.ok(&["edit", &id_of(&shop, "name"), "--text", "Log initials."]);

    save(&shop, &[("AGENTS.md", &format!("## Logs\n- {}", early[..3].join("\n- ")))]);
    shop.ok(&["import", "AGENTS.md"]);
    assert_eq!(shop.texts(&["list"]), ["Logs: Never log a token.", early[3], "Log initials."]);
}

#[test]
fn undo_takes_back_all_that_an_import_did_to_a_file_and_it_can_be_done_again() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let import = |rules| {
        save(&shop, &[("AGENTS.md", rules)]);
        shop.ok(&["import", "AGENTS.md"]);
        shop.texts(&["list"])
    };
    let first = import("- Never guess.");
    let second = import("- Never rush.");
    shop.ok(&["undo"]);
    assert_eq!(shop.texts(&["list"]), first);
    assert_eq!((import("- Never rush."), import("- Never guess.")), (second, first));
}

#[test]
fn a_file_can_be_renamed_and_can_become_the_persons_own() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    save(&shop, &[("a.md", "- Use pnpm, not npm.")]);
    shop.ok(&["import", "a.md"]);
    std::fs::rename(shop.path.join("a.md"), shop.path.join("b.md")).unwrap();
    shop.ok(&["import", "b.md"]);
    assert!(with_text(&shop, "pnpm")["source"] == "b.md" && !shop.pauses("s", "npm ci"));
    shop.ok(&["import", "--mine", "b.md"]);
    shop.ok(&["import", "b.md"]);
    assert!(shop.texts(&["list"]).len() == 1 && shop.pauses("s", "npm ci"));
}
