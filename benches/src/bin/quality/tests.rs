use serde_json::{from_value, json};

use super::*;

#[test]
#[ignore = "needs the model in MEM_CACHE"]
fn the_coding_set_stays_above_its_floor() {
    let figures = score(&Set::read(OWN_SET.as_ref(), QUERIES).unwrap(), true, None).unwrap();
    assert!(figures["search hit@5"].percent() >= 87.0, "{figures:#?}");
    assert!(figures["inject hit"].percent() >= 65.0, "{figures:#?}");
    assert!(figures["inject false"].percent() <= 10.0, "{figures:#?}");
}

#[test]
#[ignore = "needs the model in MEM_CACHE"]
fn hints_raise_that_floor() {
    let mut set = Set::read(OWN_SET.as_ref(), QUERIES).unwrap();
    set.hint(OWN_SET.as_ref()).unwrap();
    let figures = score(&set, true, None).unwrap();
    assert!(figures["search hit@5"].percent() >= 95.0, "{figures:#?}");
    assert!(figures["inject hit"].percent() >= 80.0, "{figures:#?}");
    assert!(figures["inject false"].percent() <= 10.0, "{figures:#?}");
}

#[test]
#[ignore = "needs the model in MEM_CACHE"]
fn a_lone_chinese_rule_answers_an_english_prompt_and_no_other() {
    let text = "这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm";
    let query = |query: &str, relevant: &[&str]| {
        let line = json!({"project": "p", "query": query, "relevant": relevant, "category": ""});
        from_value(line).unwrap()
    };
    let set = Set {
        memories: from_value(json!([{"key": "rule", "project": "p", "text": text}])).unwrap(),
        queries: vec![
            query("How do I add a dependency?", &["rule"]),
            query("Make the login button blue", &[]),
            query("这个项目用的是什么数据库", &[]),
            query("继续", &[]),
        ],
    };
    let figures = score(&set, true, None).unwrap();
    assert_eq!((figures["inject hit"].percent(), figures["inject false"].percent()), (100.0, 0.0));
}
