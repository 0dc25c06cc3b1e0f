use proptest::prelude::*;

use super::Relation::{self, Conflicts, Repeats, Replaces, Rewords, Unrelated};
use super::relate;
use crate::language::words::rows;

/// Each row of the table with this label, and its relation.
fn judged(label: &str, with_model: bool) -> Vec<(&'static str, Relation)> {
    let labelled = rows(include_str!("pairs.txt")).filter(|row| row.starts_with(label));
    let judge = |row: &'static str| {
        let cells: Vec<_> = row.split(" ¦ ").collect();
        (row, relate(cells[2], cells[3], with_model.then(|| cells[1].parse().unwrap())))
    };
    labelled.map(judge).collect()
}

fn percent(label: &str, with_model: bool, counts: fn(&Relation) -> bool) -> usize {
    let judged = judged(label, with_model);
    100 * judged.iter().filter(|(_, relation)| counts(relation)).count() / judged.len()
}

#[test]
fn never_retires_a_true_statement() {
    for (row, relation) in ["independent", "extends", "restates"].map(|l| judged(l, true)).concat()
    {
        assert!(!matches!(relation, Replaces(_)), "{row}: {relation:?}");
    }
}

#[test]
fn never_drops_a_statement_that_says_something_new() {
    for (row, relation) in ["independent", "extends", "replaces"].map(|l| judged(l, true)).concat()
    {
        assert_ne!(relation, Repeats, "{row}");
    }
}

#[test]
fn only_equal_words_repeat() {
    for (old, new, is_repeat) in [
        ("Use pnpm, not npm", "use  PNPM, not npm.", true),
        ("日志保留 30 天", "日志保留３０天。", true),
        ("The link carries 40 Gb", "The link carries 40 GB", false),
        ("缓存上限 64MB", "缓存上限 64Mb", false),
        ("带宽：100MB", "带宽：100Mb", false),
        ("The cap is `50MB/s`", "The cap is `50Mb/s`", false),
        ("Never run `git branch -d`", "Never run `git branch -D`", false),
        ("Sign-up is optional", "Sign-up is turned off", false),
        ("The cache TTL is 60 minutes", "The cache TTL is 1 hour", false),
    ] {
        let relation = relate(old, new, Some(0.95));
        assert_eq!(relation == Repeats, is_repeat, "{new}");
        assert!(matches!(relation, Repeats | Rewords | Conflicts), "{new}: {relation:?}");
    }
}

#[test]
fn words_with_one_translation_are_no_evidence() {
    assert_eq!(relate("图片保留 7 天", "镜像保留改为 90 天", Some(0.85)), Conflicts);
    assert!(matches!(relate("图片保留 7 天", "图片保留改为 90 天", Some(0.85)), Replaces(_)));
}

#[test]
fn settles_most_changes_and_queues_the_rest() {
    for with_model in [true, false] {
        assert!(percent("replaces", with_model, |relation| matches!(relation, Replaces(_))) >= 75);
        assert!(percent("replaces", with_model, |relation| *relation != Unrelated) >= 95);
        assert!(percent("restates", with_model, |relation| *relation != Unrelated) >= 80);
        assert!(percent("independent", with_model, |relation| *relation != Unrelated) <= 35);
    }
}

#[test]
fn says_why_it_replaces() {
    for (old, new, why) in [
        ("We use MobX for state", "状态管理从 MobX 换成 Jotai", "it rejects MobX"),
        ("不要用 lodash", "Use lodash again", "it chooses lodash again"),
        ("The timeout is 30s", "超时改成 1 分钟", "the number changed"),
        ("The default branch is master", "The default branch is main", "the value changed"),
        ("We use pnpm, not npm", "We switched to yarn", "the value changed"),
        ("Commit the lockfile", "Don't commit the lockfile", "it says the opposite"),
    ] {
        let Replaces(evidence) = relate(old, new, None) else { panic!("{new} replaces nothing") };
        assert_eq!(evidence.to_string(), why);
    }
}

const ANY_TEXT: &str = "(use |not |now |from |port |is |npm |pnpm |不再|改成|三十|秒|第|3|1,000|[ ,.`'(:-]|\\PC){0,25}";

proptest! {
    #[test]
    fn numbered_items_are_unrelated(
        item in "note |worker |step |rule #|shard-|任务 |笔记",
        rest in "| is about billing| uses Redis| logs to disk|：缓存用 Redis",
        number in 0..5000u32,
    ) {
        let [old, new] = [number, number + 1].map(|n| format!("{item}{n}{rest}"));
        prop_assert_eq!(relate(&old, &new, Some(0.99)), Unrelated);
    }

    #[test]
    fn another_number_never_repeats(before in ANY_TEXT, after in ANY_TEXT, number in 100..5000u32) {
        let [old, new] = [number, number + 1].map(|n| format!("{before} {n} {after}"));
        prop_assert!(!matches!(relate(&old, &new, Some(1.0)), Repeats | Rewords));
    }

    #[test]
    fn a_full_stop_replaces_nothing(text in ANY_TEXT) {
        let relation = relate(&text, &format!("{text}。"), None);
        prop_assert!(!matches!(relation, Replaces(_)), "{relation:?}");
    }
}
