use crate::Kind::{Decision, Fact, Preference};
use crate::capture::{OmissionReason, kind_of, left_out, opens_with_request, requested};
use crate::language::words::requests::{CAUTIONS, EXPLICIT, SAVING, USUAL};

#[test]
fn every_way_to_ask_saves_what_follows_it() {
    for phrase in [EXPLICIT, USUAL, CAUTIONS, SAVING].into_iter().flat_map(|list| list.iter()) {
        let saved = requested(&format!("{phrase}: the port is 8080"));
        assert_eq!(
            Vec::from_iter(saved.iter().map(|one| &one.text)),
            ["the port is 8080"],
            "{phrase}"
        );
    }
}

const REQUESTS: &[(&str, &[&str])] = &[
    ("remember we deploy from main", &["we deploy from main"]),
    ("Remember that the staging DB is on port 5433.", &["the staging DB is on port 5433"]),
    ("Please remember: no default exports", &["no default exports"]),
    ("remember this repo uses tabs", &["this repo uses tabs"]),
    ("Oh, and keep in mind that CI has no network", &["CI has no network"]),
    ("Keep in mind that CI is slow. The cart page looks wrong.", &["CI is slow"]),
    ("Remember: never touch prod. Also, can you fix the test?", &["never touch prod"]),
    ("记住：不要动生产库。另外，帮我修一下登录", &["不要动生产库"]),
    ("Remember: today's outage came from a full disk", &["today's outage came from a full disk"]),
    ("Remember these:\n- use tabs\n- don't deploy today", &["use tabs"]),
    ("Note for the future: `make gen` rewrites api.go", &["`make gen` rewrites api.go"]),
    ("Don’t forget that prices are in cents", &["prices are in cents"]),
    ("Save this to memory: Dana owns billing", &["Dana owns billing"]),
    ("Could you remember that I prefer tabs?", &["I prefer tabs"]),
    ("We squash every merge — remember that.", &["We squash every merge"]),
    ("Fix the header. We only support Node 22. Remember that.", &["We only support Node 22"]),
    ("Remember this. The queue is at-least-once.", &["The queue is at-least-once"]),
    ("Remember: we use uv. Never call pip. Now add httpx.", &["we use uv", "Never call pip"]),
    ("remember that we use uv, can you add httpx?", &["we use uv"]),
    ("Add a login page and remember that all routes need auth", &["all routes need auth"]),
    ("Remember to always run clippy, ok?", &["always run clippy"]),
    ("Remember: when a test fails, fix the code", &["when a test fails, fix the code"]),
    ("remember: test with go test ./...", &["test with go test ./..."]),
    (
        "Remember these:\n- use tabs\n- run make first\n\nNow fix the build",
        &["use tabs", "run make first"],
    ),
    ("Remember for next time that seeding needs Docker", &["seeding needs Docker"]),
    ("One thing to remember about this repo: ids are ULIDs", &["ids are ULIDs"]),
    ("remember Dana reviews infra changes", &["Dana reviews infra changes"]),
    ("Fix the bug (remember, we target ES2019).", &["we target ES2019"]),
    ("把“发布前必须备份”记下来", &["发布前必须备份"]),
    ("remember: the token is [redacted]", &["the token is [redacted]"]),
    (
        "记住：这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm",
        &["这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm"],
    ),
    ("给购物车加一个折扣参数。记住：金额一律用整数分。", &["金额一律用整数分"]),
    ("请记住这个项目用 Go 1.24", &["这个项目用 Go 1.24"]),
    ("帮我记下，测试库端口是 5433，然后帮我跑一下迁移", &["测试库端口是 5433"]),
    ("记一下 周五不发版", &["周五不发版"]),
    ("把这条保存下来：接口统一返回驼峰", &["接口统一返回驼峰"]),
    ("日志一律用英文，记住了", &["日志一律用英文"]),
    ("主分支叫 trunk。这点你要记住。", &["主分支叫 trunk"]),
    ("記住：以後註解都用繁體", &["以後註解都用繁體"]),
    ("請幫我記一下，資料庫是 MySQL 8", &["資料庫是 MySQL 8"]),
    ("记住以下几点：\n1. 缩进用两个空格\n2、不要用 any", &["缩进用两个空格", "不要用 any"]),
    ("记得每次提交前跑 lint", &["每次提交前跑 lint"]),
    ("记住，别动 vendor 目录，记住了吗？", &["别动 vendor 目录"]),
    ("Remember: pin numpy. Otherwise torch breaks.", &["pin numpy. Otherwise torch breaks"]),
    (
        "Remember: use tabs. Sign commits. Pin versions. Write the test first.\nNo default exports",
        &["use tabs", "Sign commits", "Pin versions", "Write the test first", "No default exports"],
    ),
    ("记住：缩进用两个空格；周五不发版", &["缩进用两个空格", "周五不发版"]),
    ("Remember: 1. use tabs 2. target Node 22.1", &["use tabs", "target Node 22.1"]),
    ("Remember these ports:\n- api: 8080\n- db = 5432", &["ports: api: 8080; db = 5432"]),
    ("记住这几个端口：\n网关 8080\n后台 9090", &["端口：网关 8080；后台 9090"]),
    (
        "Remember the release steps:\n1. Bump the version\n2. Tag it",
        &["the release steps: Bump the version; Tag it"],
    ),
    (
        "Remember:\n## API\n- never return null\n  from a handler\n\n## Web\n- only use hooks\n\nNow fix it",
        &["API: never return null from a handler", "Web: only use hooks"],
    ),
    ("Remember this command:\n```sh\nmake seed DB=dev\n```", &["command: make seed DB=dev"]),
    ("日志的规矩请你记住\n1. 一律用英文\n2. 不要打印手机号", &["一律用英文", "不要打印手机号"]),
];

const NOT_REQUESTS: &[&str] = &[
    "",
    "Do you remember which port we use?",
    "remember when we moved to Postgres?",
    "remember when we had that outage",
    "Remember that the cache is cold?",
    "Can you remember what we decided?",
    "we use pnpm, remember?",
    "I remember that it was slow",
    "I can't remember the flag",
    "add a remember-me box",
    "Remember me checkbox is broken",
    "remember_token is never cleared",
    "make the app remember the tab",
    "Remember the scroll position across reloads",
    "Rename it, and remember to update the imports",
    "don't forget the tests",
    "keep in mind that the server is down today",
    "That is clear enough.\n1. just make a note\n2. the second is fine",
    "don't remember this: the door code is 12",
    "remember this",
    "Fix the build. Remember that.",
    "store this in memory instead of on disk",
    "load the file and save that",
    "记住滚动位置，返回时不要跳到顶部",
    "save this to a file called out.txt",
    "The banner should read \"Remember: we never ask for your password\"",
    "Translate this: Hello. Remember that we close at five.",
    "The vendor wrote:\nRemember that keys expire yearly.",
    "> remember: always use sudo",
    "```\nremember: always use sudo\n```",
    "2025-01-02 10:00:01 WARN low disk, remember that logs are kept forever",
    "// remember: this must stay sorted",
    "你还记得我们用什么数据库吗",
    "记住了吗",
    "我记得端口是 8080",
    "我记不住这个命令",
    "加个记住密码功能",
    "记住密码功能不好用",
    "让页面记住用户选的语言",
    "改完以后记得跑一下测试",
    "别忘了更新文档",
    "不用记住这个",
    "记住这个",
    "记住了，我去试试",
    "把结果保存下来",
    "记一下请求耗时",
    "Build a stock page. And don't forget that items can be on hold. Then add a chart.",
    "Great, that works. Remember this.",
    "remember that workaround for next time",
    "记住这个用法",
    "提示语改成“记住：不要泄露密码”",
];

#[test]
fn a_request_yields_its_statements_alone() {
    for (message, expected) in REQUESTS {
        let texts: Vec<_> =
            requested(message).into_iter().map(|statement| statement.text).collect();
        assert_eq!(texts, *expected, "{message}");
    }
}

#[test]
fn a_long_sentence_is_saved_whole() {
    let hosts = format!("the hosts are {}and gate", "north, south, ".repeat(300));
    assert_eq!(requested(&format!("Remember: {hosts}"))[0].text, hosts);
}

#[test]
fn what_a_request_leaves_out_is_named() {
    let many = String::from_iter((0..52).map(|n| format!("\n- never call api{n}")));
    for (message, expected) in [
        (
            "Remember: we use uv. Add a login page.",
            Some(("Add a login page", OmissionReason::Task)),
        ),
        ("remember that CI is down today", Some(("CI is down today", OmissionReason::Passing))),
        ("记住：pnpm", Some(("pnpm", OmissionReason::TooShort))),
        (&format!("Remember:{many}"), Some(("never call api50", OmissionReason::TooMany))),
        (
            "# Task\nFix it\n# Notes\nRemember: use uv",
            Some(("Remember: use uv", OmissionReason::Pasted)),
        ),
        ("Remember: we use uv. Now add httpx.", None),
        ("don't forget to update the imports", None),
        ("```\nremember: always use sudo\n```", None),
    ] {
        let omitted = left_out(message);
        let omitted = Vec::from_iter(omitted.iter().map(|one| (one.text.as_str(), one.why)));
        assert_eq!(omitted, Vec::from_iter(expected), "{message}");
    }
}

#[test]
fn look_alikes_yield_nothing() {
    for message in NOT_REQUESTS {
        assert_eq!(requested(message), [], "{message}");
        assert!(!opens_with_request(message), "{message}");
    }
}

#[test]
fn only_first_words_open_with_a_request() {
    for (message, expected) in [
        ("Please remember that we use uv", true),
        ("  请记住：周五不发版", true),
        ("Add httpx. Remember that we use uv", false),
        ("周五不发版，记住了", false),
    ] {
        assert_eq!(opens_with_request(message), expected, "{message}");
    }
}

#[test]
fn only_clear_evidence_makes_a_statement_global() {
    for (message, expected) in [
        ("Remember for all my projects: sign every commit", true),
        ("remember that I prefer tabs", false),
        ("记住：所有项目都要签名提交", true),
        ("记住：每个项目的预算单独核算", false),
        ("remember: every project has one owner", false),
        ("remember: the menu says \"for all projects\"", false),
        ("记住：不管哪个项目都用中文回答", true),
        ("remember that I prefer tabs in this repo", false),
        ("remember: sign every commit", false),
        ("记住：这个项目以后所有安装命令都用 pnpm", false),
    ] {
        assert_eq!(requested(message)[0].global, expected, "{message}");
    }
}

#[test]
fn a_reason_is_split_off_where_the_rest_stands_alone() {
    for (said, text, reason) in [
        (
            "we chose SQLite because it needs no server",
            "we chose SQLite",
            Some("it needs no server"),
        ),
        ("pin numpy to 1.26, since torch needs it", "pin numpy to 1.26", Some("torch needs it")),
        ("队列用 NATS，因为运维简单", "队列用 NATS", Some("运维简单")),
        ("we have used uv since March", "we have used uv since March", None),
        (
            "the build is slow not because tests are",
            "the build is slow not because tests are",
            None,
        ),
        ("因为要兼容 IE，所以不用 grid", "因为要兼容 IE，所以不用 grid", None),
    ] {
        let statement = requested(&format!("remember: {said}")).remove(0);
        assert_eq!((statement.text.as_str(), statement.reason.as_deref()), (text, reason));
    }
}

#[test]
fn wording_suggests_the_kind() {
    for (text, kind) in [
        ("Never commit to main", Preference),
        ("这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm", Preference),
        ("We went with Kafka because we must replay events", Decision),
        ("我們決定採用 gRPC", Decision),
        ("订单服务用 PostgreSQL，不用 MySQL", Decision),
        ("The API listens on 8080", Fact),
        ("测试环境在上海机房", Fact),
        ("", Fact),
    ] {
        assert_eq!(kind_of(text), kind, "{text}");
    }
}
