use mem_core::DocumentItem;

use super::{FrontMatter, blocks, item, outline, rules, tidy};

fn parse(document: &str) -> Vec<DocumentItem> {
    let sections = outline::of(blocks::of(&tidy::tidy(document)), &mut |_| {});
    rules::of(&sections, &mut |_| {}).into_iter().map(|rule| item(rule, None)).collect()
}

fn texts(document: &str) -> Vec<String> {
    parse(document).into_iter().map(|item| item.headings + &item.record.text).collect()
}

#[test]
fn each_rule_stands_alone() {
    let cases = include_str!("cases.txt").split("\n====\n").skip(1).map(|case| {
        let (document, wanted) = case.trim_end().split_once("\n=>").unwrap();
        (
            texts(document),
            Vec::from_iter(wanted.split("\n=>").map(str::trim).filter(|it| !it.is_empty())),
        )
    });
    assert_eq!(Vec::from_iter(cases.filter(|(got, wanted)| got != wanted)), []);
}

#[test]
fn every_bullet_gives_the_same_rules() {
    let bullets = "- |* |+ |• |•|·|– |1. |2) |3、|（4）|⑤|- [ ] |- [x] |☐ |\t- |\u{3000}•\t";
    for bullet in bullets.split('|') {
        for gap in ["\n", "\n\n\n", "  \n"] {
            let document = format!("## Style{gap}{bullet}Never use var.{gap}{bullet}禁止直接改表");
            assert_eq!(
                texts(&document),
                ["Style: Never use var.", "Style: 禁止直接改表"],
                "{document:?}"
            );
        }
    }
}

#[test]
fn a_long_list_is_cut_between_items_and_each_part_has_its_lead_in() {
    let steps = Vec::from_iter((1..=200).map(|n| format!("{n}. Check that shard {n} is idle")));
    let parts = texts(&format!("## Failover\nOnly on staging:\n{}", steps.join("\n")));
    let bodies = (1..).zip(&parts).map(|(number, part)| {
        let lead = format!("Failover ({number}/{}): Only on staging:\n", parts.len());
        part.strip_prefix(&lead).unwrap_or_else(|| panic!("{part}"))
    });
    assert!(parts.len() > 1 && Vec::from_iter(bodies).join("\n") == steps.join("\n"));
}

#[test]
fn headings_are_topics() {
    let rules = parse("# CLAUDE.md\nBe brief.\n## 2. 🧪 Testing\n### `api`\nMock nothing.");
    let topics =
        Vec::from_iter(rules.into_iter().map(|rule| rule.record.topics.unwrap().join("/")));
    assert_eq!(topics, ["", "Testing/api"]);
}

#[test]
fn front_matter_is_read_leniently() {
    let (front, body) = FrontMatter::split(
        "---\nname: \"a # b\"\nmetadata: \n  type: user\npaths:\n  - \"*.{ts,js}\"\nglobs: [a, b]\n---\nText",
    );
    assert_eq!(["name", "type"].map(|key| front.get(key).unwrap()), ["a # b", "user"]);
    assert_eq!(body, "Text");
    assert_eq!([front.list("paths"), front.list("globs")].concat(), ["*.{ts,js}", "a", "b"]);
    let (front, body) =
        FrontMatter::split(tidy::unfenced("````instructions\napplyTo: 'a/**'\nText\n````"));
    assert_eq!((front.list("applyTo"), body), (vec!["a/**".to_owned()], "Text\n"));
    let ruled = "---\n# Rules\n- Be brief.\n---\n";
    assert_eq!(FrontMatter::split(ruled).1, ruled);
}

#[test]
fn any_mixture_of_marks_is_read_without_a_panic() {
    let marks = [
        "- ",
        "\n",
        "  ",
        "```",
        "|a|\n|-|\n",
        "**",
        "_",
        "[",
        "](x)",
        "# ",
        "> ",
        "中",
        "a:",
        "<b>",
        "<!--",
        "1、",
        "\n\n",
    ];
    for mut number in (0..marks.len().pow(4)).step_by(13) {
        let mut document = String::new();
        for _ in 0..4 {
            document += marks[number % marks.len()];
            number /= marks.len();
        }
        let document = document.repeat(2);
        assert!(parse(&document).len() <= document.lines().count(), "{document:?}");
    }
    assert_eq!(texts(&("- ".repeat(50_000) + "Never nest this deep.")), ["Never nest this deep."]);
}
