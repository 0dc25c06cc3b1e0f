//! Dates as people write them.

use jiff::civil::date;

use super::*;

/// A Wednesday.
const TODAY: Date = date(2026, 4, 15);

fn named_in(query: &str) -> Option<Period> {
    Period::split_from(query, TODAY, Tense::Past).map(|(period, _)| period)
}

/// Each row has texts between bars, and the days that `read` must make of them all.
fn check(rows: &[(&str, &str)], read: impl Fn(&str) -> Option<Period>) {
    let mut wrong = Vec::new();
    for (texts, expected) in rows {
        for text in texts.split('|') {
            let days = read(text).map_or(String::new(), |it| format!("{} {}", it.first, it.last));
            let days = days.replace("2026-", "");
            wrong.extend((days != *expected).then(|| format!("{text}: {days}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn periods_are_read_in_both_languages() {
    let rows = [
        ("today|this morning|今天|on Wednesday|周三", "04-15 04-15"),
        (
            "what broke yesterday?|昨天改了什么|2026-04-14|2026/4/14|on April 14th|Apr 14",
            "04-14 04-14",
        ),
        ("last night|on Tuesday|last Tuesday|星期二|这周二|週二|四月十四号", "04-14 04-14"),
        ("the day before yesterday|前天|礼拜一下午|马上周一", "04-13 04-13"),
        ("3 days ago|三天前的决定|3天以前|大前天|Sunday|上周日|上个星期天", "04-12 04-12"),
        ("上周二|Tuesday last week|last week Tuesday|Tuesday of last week", "04-07 04-07"),
        ("last Wednesday", "04-08 04-08"),
        ("十五天前", "03-31 03-31"),
        ("Last week's fix|上周|上个星期|a week ago|上周一直在改|上周日志", "04-06 04-12"),
        ("上上周|two weeks ago", "03-30 04-05"),
        ("last weekend|上周末|over the weekend", "04-11 04-12"),
        ("this week|这周|本周", "04-13 04-19"),
        ("the past week|last 7 days|最近七天|过去一周", "04-08 04-15"),
        ("since Monday|周一以来|Monday to Wednesday|前天到今天", "04-13 04-15"),
        ("this month|这个月|本月", "04-01 04-30"),
        ("in March|last month|上个月|3月的故障|三月|一个月前", "03-01 03-31"),
        ("十一月|in november|去年11月", "2025-11-01 2025-11-30"),
        ("last year|去年", "2025-01-01 2025-12-31"),
        ("29 February", "2024-02-29 2024-02-29"),
        ("on 8 May, 2023|May 8, 2023|8th of May 2023|2023年5月8日", "2023-05-08 2023-05-08"),
        ("in May 2023|2023 年 5 月", "2023-05-01 2023-05-31"),
    ];
    check(&rows, named_in);
}

#[test]
fn other_words_and_impossible_dates_name_none() {
    let words = "it may fail|8 sep|in marches|the last commit|the cat sat|expire in 30 days|the last day|\
        monday.com|today()|is_friday|上线|保留三个月|目前天气|版本周期|每周五|一周一次";
    check(
        &[(words, ""), ("31 February|1-2-3|9999-99-99|127月|十127月|30000 years ago|", "")],
        named_in,
    );
}

#[test]
fn a_name_alone_may_be_short_and_looks_the_way_it_is_asked_to() {
    let past =
        [("fri|on Friday", "04-10 04-10"), ("march|2026-03", "03-01 03-31"), ("yesterday ok", "")];
    check(&past, |text| Period::parse(text, TODAY, Tense::Past));
    let future = [
        ("Fri|this friday|周五|本周五|后天|in two days|两天后|17 Apr", "04-17 04-17"),
        ("next Monday|下周一|monday", "04-20 04-20"),
        ("end of the month|end of April|月底|4月底", "04-30 04-30"),
        ("Jan 5|1月5日", "2027-01-05 2027-01-05"),
    ];
    check(&future, |text| Period::parse(text, TODAY, Tense::Future));
}

#[test]
fn the_rest_of_a_query_is_kept_as_it_was_typed() {
    for (query, rest) in [
        ("What did we do on Tuesday", "What did we do"),
        ("Bob’s fix in the past 3 days for CORS", "Bob’s fix for CORS"),
        ("last week’s OOM", "OOM"),
        ("上週二的資料庫", "資料庫"),
        ("yesterday", ""),
    ] {
        assert_eq!(Period::split_from(query, TODAY, Tense::Past).unwrap().1, rest);
    }
}

#[test]
fn a_period_fades_after_its_end_and_recurs_without_a_year() {
    let march = named_in("in March").unwrap();
    let days = [date(2026, 2, 28), date(2021, 3, 9), date(2026, 4, 7), date(2026, 6, 1)];
    assert_eq!(days.map(|day| march.fit(day)), [0.0, 1.0, 0.5, 0.0]);
    assert_eq!(named_in("March 2026").unwrap().fit(days[1]), 0.0);
}

#[test]
fn a_statement_has_a_last_day_only_if_its_words_leave_no_doubt() {
    let rows = [
        (
            "code freeze until Friday|Until Friday, don't merge|no deploys till Fri|\
             use the mirror through April 17th|main is locked until 2026-04-17|\
             no releases for the next two days|no merges until the day after tomorrow",
            "04-17 04-17",
        ),
        (
            "周五之前不要发布|本周五前别合并|不要在4月17日之前发版|代码冻结到周五|到后天为止用旧接口|接下来两天不要发布",
            "04-17 04-17",
        ),
        ("no upgrades until the end of the month|月底之前禁止升级依赖", "04-30 04-30"),
        ("freeze until next Monday|下周一之前不要发布", "04-20 04-20"),
        (
            "freeze until Wednesday|freeze until next Friday|freeze until next week|until March 3 no deploys",
            "",
        ),
        (
            "deploys run Monday through Friday|every sprint is frozen until Friday|每周五之前不要发布",
            "",
        ),
        (
            "use v1 until Friday, then v2|we use pnpm, and v1 until Friday|Freeze until Friday. We use pnpm.",
            "",
        ),
        (
            "staging was down until Monday|wait until Friday's release|wait until CI passes|freeze until May",
            "",
        ),
        (
            "we deploy on Friday|the report is due by Friday|周五之前要交报告|发布推迟到周五|keep logs for two days",
            "",
        ),
        ("we ran MySQL until 2024-01-01|we used npm until yesterday|we used npm until today", ""),
    ];
    let as_period = |last| Period { first: last, last, cycle: None };
    check(&rows, |text| last_day(text, TODAY).map(as_period));
}
