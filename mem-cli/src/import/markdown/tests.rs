use super::{FrontMatter, parse};

fn texts(document: &str) -> Vec<String> {
    let rules = parse(document).into_iter().filter(|rule| rule.skipped.is_none());
    rules.map(|rule| rule.text.trim().to_owned()).collect()
}

#[test]
fn each_rule_stands_alone() {
    let cases: &[(&str, &[&str])] = &[
        (
            "- Keep every function\n  under forty lines.\n- 注释一律\n  用中文。",
            &["Keep every function under forty lines.", "注释一律用中文。"],
        ),
        (
            "Never push to main.\nSquash before merging.",
            &["Never push to main.", "Squash before merging."],
        ),
        ("Deploys go out on\nthe first Tuesday.", &["Deploys go out on the first Tuesday."]),
        (
            "CI is slow. In tests:\n- never sleep\n- always seed the generator",
            &["CI is slow.", "In tests: never sleep", "In tests: always seed the generator"],
        ),
        ("- 数据库\n  - 表名必须用复数", &["数据库：表名必须用复数"]),
        (
            "1. Never use a default export.\n  - except in pages",
            &["Never use a default export.\n- except in pages"],
        ),
        ("Supported browsers:\n* Firefox\n* Safari", &["Supported browsers: Firefox, Safari"]),
        (
            "Release steps:\n1. Bump the version\n2. Push the tag",
            &["Release steps:\n1. Bump the version\n2. Push the tag"],
        ),
        ("## Don't\n- Log the request body anywhere", &["Don't: Log the request body anywhere"]),
        ("In CI:\n- never cache\n\n| A |\n|--|\n| x |", &["In CI: never cache", "A: x"]),
        ("前端规范\n\n一、命名规范\n1、变量一律用小驼峰", &["变量一律用小驼峰"]),
        ("## Database\n- PostgreSQL 16", &["Database: PostgreSQL 16"]),
        ("## Never commit generated files\n## Other", &["Never commit generated files"]),
        (
            "## Go\n- Lines end at column 100.\n## C\n- Lines end at column 100.",
            &["Go: Lines end at column 100.", "C: Lines end at column 100."],
        ),
        (
            "| Use | Instead of |\n\n|---|---|\n\n| dayjs | moment |\n\n| A | B |\n|--|--|\n| x | |",
            &["Use: dayjs; Instead of: moment", "A: x"],
        ),
        (
            "```sh\n# Run the tests\nmake test\nmake lint # Check style\n```",
            &["Run the tests: `make test`", "Check style: `make lint`"],
        ),
        ("Build it with:\n\n```\nmake all\n```", &["Build it with: `make all`"]),
        ("Configure it so:\n```yaml\n* a\n1) b\n```", &["Configure it so:\n```\n* a\n1) b\n```"]),
        (
            "- **Never** edit __init__.py or src/**/gen/**/x, and return Vec<T>.",
            &["Never edit __init__.py or src/**/gen/**/x, and return Vec<T>."],
        ),
        (
            "<important>\n- Never force a push.\n</important>\n\n<!--\n- an old rule\n-->",
            &["Never force a push."],
        ),
        ("- [Style](#style)\n- ~~Use tabs everywhere.~~\n\n@docs/more.md\n\n* * *", &[]),
    ];
    let wrong = cases
        .iter()
        .map(|(document, wanted)| (texts(document), wanted))
        .filter(|(got, wanted)| got != *wanted);
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn every_bullet_gives_the_same_rules() {
    for bullet in [
        "- ",
        "* ",
        "+ ",
        "• ",
        "•",
        "·",
        "– ",
        "1. ",
        "2) ",
        "3、",
        "（4）",
        "⑤",
        "- [ ] ",
        "- [x] ",
        "☐ ",
        "\t- ",
        "\u{3000}•\t",
    ] {
        for gap in ["\n", "\n\n\n", "  \n"] {
            let document = [
                "## Style".to_owned(),
                format!("{bullet}Never use var."),
                format!("{bullet}禁止直接改表"),
            ]
            .join(gap);
            assert_eq!(texts(&document), ["Never use var.", "禁止直接改表"], "{document:?}");
        }
    }
}

#[test]
fn headings_are_topics() {
    let rules = parse(
        "# CLAUDE.md\nBe brief.\n## 2. 🧪 Testing\n### `api`\nMock nothing.\n\n三、命名\n1.变量用驼峰命名法",
    );
    let topics: Vec<_> = rules.iter().map(|rule| rule.topics.join("/")).collect();
    assert_eq!(topics, ["", "Testing/api", "命名"]);
}

#[test]
fn front_matter_is_read_leniently() {
    let (front, body) = FrontMatter::split(
        "---\nname: \"a # b\"\nmetadata: \n  type: user\npaths:\n  - \"*.{ts,js}\"\nglobs: [a, b]\n---\nText",
    );
    assert_eq!((front.get("name"), front.get("type"), body), (Some("a # b"), Some("user"), "Text"));
    assert_eq!([front.list("paths"), front.list("globs")].concat(), ["*.{ts,js}", "a", "b"]);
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
