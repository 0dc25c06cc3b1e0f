//! What was saved is found, in any script, and only in its own project.

use serde_json::json;

use super::client::events;
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, run, write};
use crate::soak::soak;
use crate::status::MODEL_FILE;

fn import(folder: &Folder<'_>, texts: &[&str]) {
    let lines =
        String::from_iter(texts.iter().map(|text| format!("{}\n", json!({ "text": text }))));
    let output = run(folder.command(&["import", "--mine", "-"]), lines.as_bytes());
    assert_eq!(output.code, Some(0), "{output:?}");
}

#[test]
fn short_words_mixed_scripts_and_search_syntax_are_found_as_plain_text() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let cases = [
        ("部署", "周五下午不要部署"),
        ("go", "The gateway is written in Go."),
        ("C盘", "缓存别放在C盘里"),
        ("pnpm", "安装依赖用pnpm就行"),
        ("デプロイ", "金曜日にはデプロイしない"),
        ("배포", "금요일에는 배포하지 않는다"),
        ("c++", "The renderer is C++ throughout."),
        ("\"quoted", "Shell variables are always quoted."),
        ("-verbose", "Pass --verbose to see the plan."),
        ("*.sql", "Migrations are the *.sql files."),
        ("OR tools", "Routing is solved with OR-Tools."),
    ];
    import(&shop, &cases.map(|(_, text)| text));
    for (query, text) in cases {
        assert_eq!(shop.texts(&["search", "--", query]).first().unwrap(), text, "{query}");
    }
    for syntax in ["\"", "-", "*", "OR", "NEAR(", "'; DROP TABLE memories; --", "%", "\\"] {
        assert!(shop.texts(&["search", "--", syntax]).len() < 2, "{syntax}");
    }
    assert_eq!(shop.texts(&["list"]).len(), cases.len());
}

#[test]
fn no_limit_splits_a_character() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    // Characters of two, three and four bytes at every alignment, so that any cut by bytes splits one.
    let leads: &[&str] = soak(&["a"], &["", "a", "ab", "abc"]);
    for lead in leads {
        let long = |chars: usize| format!("{lead}{}", "é汉𠮷".repeat(chars / 3));
        let id = shop.add(&[&long(7_995), "--topic", &long(250)]);
        assert_eq!(shop.json(&["show", &id])["text"], long(7_995));
        import(&shop, &[&long(9_000)]);
        Transcript::new(&shop, &format!("s{lead}"), 1)
            .typed(&format!("修复 {}", long(900)))
            .edit(&long(60))
            .reply(&format!("下一步：{}", long(900)));
        let answers = shop.hooks(&format!("s{lead}"), &format!("记住：{}", long(400)), &long(900));
        let recalled = shop.tool("recall", json!({ "query": long(3_000) }));
        assert!(!format!("{answers:?}{recalled}").contains('\u{FFFD}'));
    }
    settle(&sandbox);
    assert_eq!(shop.texts(&["list", "--kind", "summary"]).len(), leads.len());
    for args in [&["list"][..], &["review"], &["why"], &["export", "--format", "markdown"]] {
        assert!(!shop.ok(args).contains('\u{FFFD}'), "{args:?}");
    }
    assert!(!sandbox.holds("panicked"));
}

#[test]
fn half_a_character_in_a_transcript_costs_only_itself() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Remember: we ship on HALF Tuesdays").typed("Remember: staging is on port 5433");
    let lines = std::fs::read_to_string(&session.path).unwrap();
    std::fs::write(&session.path, lines.replace("HALF", r"\ud83c")).unwrap();
    shop.ok(&["scan"]);
    let texts = shop.texts(&["list", "--origin", "direct"]);
    assert_eq!(texts, ["staging is on port 5433", "we ship on \u{FFFD} Tuesdays"]);
}

#[test]
fn a_project_is_its_repository_wherever_that_is_and_never_its_name() {
    let sandbox = Sandbox::new();
    sandbox.project("").sh(
        "for name in one/api two/api; do git init -q $name; git -C $name commit -qm $name --allow-empty; done
         git -C one/api worktree add -q ../../login; git clone -q one/api clone; ln -s one/api link",
    );
    for name in ["one/api", "two/api", "新闻", "暂存"] {
        import(&sandbox.project(name), &[&format!("This is {name}.")]);
    }
    let known = |name| sandbox.project(name).texts(&["list"]);
    for name in ["one/api/src/deep", "login", "clone", "link"] {
        assert_eq!(known(name), ["This is one/api."], "{name}");
    }
    for name in ["two/api", "新闻", "暂存"] {
        assert_eq!(known(name), [format!("This is {name}.")]);
    }
    sandbox.project("").sh("mv two/api moved; git -C moved remote add origin ../elsewhere.git");
    assert_eq!(known("moved"), ["This is two/api."]);
}

#[test]
fn no_hook_query_or_tool_shows_another_project_and_each_shows_global_preferences() {
    let sandbox = Sandbox::new();
    let (shop, blog) = (sandbox.project("shop"), sandbox.project("blog"));
    let labels = ["--topic", "packages", "--rejects", "npm", "--kind", "preference"];
    let own = shop.add(&[&["Never use npm for packages, says Quokka."], &labels[..]].concat());
    let global =
        blog.add(&[&["Never use npm, whatever the packages.", "--global"], &labels[..]].concat());
    let prompt = "let's use npm for packages";
    let shown = |folder: &Folder<'_>| {
        let hooks = events(prompt, "npm install").into_iter().take(4).map(|(name, fields)| {
            folder.hook(name, &format!("{name}{}", folder.path.display()), fields).to_string()
        });
        let commands = [
            &["list"][..],
            &["list", "--topic", "packages"],
            &["search", "npm", "--threshold", "0"],
            &["why", prompt],
            &["export"],
        ];
        let tools = [
            ("overview", json!({})),
            ("recall", json!({ "query": "npm" })),
            ("recall", json!({ "topic": "packages" })),
        ];
        let tools = tools.map(|(name, arguments)| folder.tool(name, arguments));
        Vec::from_iter(hooks.chain(commands.map(|args| folder.ok(args))).chain(tools))
    };
    for text in shown(&shop) {
        assert!(text.contains(&own), "{text}");
    }
    for text in shown(&blog) {
        assert!(
            text.contains(&global) && !text.contains(&own) && !text.contains("Quokka"),
            "{text}"
        );
    }
    shop.hook("Stop", "s", json!({}));
    settle(&sandbox);
}

#[test]
fn a_truncated_model_is_named_once_and_keywords_go_on_working() {
    survives_a_model_cut_to(&[Vec::new(), vec![7; 100_000]]);
}

#[test]
#[ignore = "needs the model"]
fn the_real_model_cut_short_anywhere_is_named() {
    let cache = std::path::PathBuf::from(std::env::var_os("MEM_CACHE").unwrap());
    let whole = std::fs::read(cache.join(MODEL_FILE)).unwrap();
    for length in [4_096, whole.len() / 2, whole.len() - 4_096, whole.len() - 1] {
        survives_a_model_cut_to(&[&whole[..length]]);
    }
}

fn survives_a_model_cut_to(contents: &[impl AsRef<[u8]>]) {
    for content in contents {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let cache = mem_store::Environment::new(&sandbox.home).cache;
        write(&cache.join(MODEL_FILE), content);
        let first = shop.session("a", "Remember: the invoice renderer needs wkhtmltopdf");
        settle(&sandbox);
        let told = first[0]["systemMessage"].as_str().unwrap();
        assert!(told.contains("keywords only") && told.contains("truncated"), "{told}");
        assert!(
            shop.prompt("b", "why does the invoice renderer need wkhtmltopdf").contains("needs")
        );
        assert!(!shop.hook("SessionStart", "c", json!({})).to_string().contains("keywords only"));
        assert!(shop.tool("recall", json!({ "query": "invoice" })).contains("wkhtmltopdf"));
        settle(&sandbox);
        let status = shop.run(&["status"]);
        assert!(status.code == Some(1) && status.stdout.contains("truncated"), "{status:?}");
    }
}
