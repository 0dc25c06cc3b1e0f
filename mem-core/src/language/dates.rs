//! The days that a text names: "last week", "in March", "on 8 May 2023", 上周, 5月8日.

use jiff::civil::Date;
use jiff::fmt::strtime;
use jiff::{Span, ToSpan};

use super::numeral;

/// Things are told after they happen, so a period fades over this many more days.
const FADE_DAYS: f32 = 14.0;
/// How far back a period may start and be recent.
const RECENT_DAYS: i64 = 62;

/// A stretch of days, both ends included.
#[derive(Debug, PartialEq)]
pub(crate) struct Period {
    first: Date,
    last: Date,
    /// No year was named, so it comes round in each.
    yearly: bool,
}

impl Period {
    /// The first period that `query` names.
    pub(crate) fn named_in(query: &str, today: Date) -> Option<Self> {
        let query = query.to_lowercase();
        let words = words(&query);
        (0..words.len()).find_map(|at| {
            Self::relative(&words[at..], today).or_else(|| Self::calendar(&words[at..], today))
        })
    }

    /// 1 for a day in the period, falling to 0 over the days after it.
    pub(crate) fn fit(&self, day: Date) -> f32 {
        let years = if self.yearly { self.first.year() - day.year() } else { 0 };
        let day = day.saturating_add(Span::new().try_years(years).unwrap_or_default());
        let late = day.duration_since(self.last).as_hours().max(0) as f32 / 24.0;
        if day < self.first { 0.0 } else { (1.0 - late / FADE_DAYS).max(0.0) }
    }

    pub(crate) fn is_before(&self, day: Date) -> bool {
        self.first < day
    }

    /// Its first day, if that was not long before `today`.
    pub(crate) fn recent_start(&self, today: Date) -> Option<Date> {
        let days = today.duration_since(self.first).as_hours() / 24;
        (0..=RECENT_DAYS).contains(&days).then_some(self.first)
    }

    fn relative(words: &[&str], today: Date) -> Option<Self> {
        let (back, unit) = match *words {
            ["today", ..] | ["今", "天", ..] => (0, "day"),
            ["yesterday", ..] | ["昨", "天" | "晚", ..] => (1, "day"),
            ["前", "天", ..] => (2, "day"),
            ["这", "个", name, ..] | ["this" | "这" | "本", name, ..] => (0, name),
            ["上", "个", name, ..] | ["last" | "上", name, ..] => (1, name),
            [count, "个", name, "前", ..] | [count, name, "ago" | "前", ..] => {
                (number(count)?, name)
            }
            _ => return None,
        };
        let (start, length) = match unit {
            "day" | "days" | "天" => (today, 1.day()),
            "week" | "weeks" | "周" | "星" => {
                (today.checked_sub(today.weekday().to_monday_zero_offset().days()).ok()?, 1.week())
            }
            "month" | "months" | "月" => (today.first_of_month(), 1.month()),
            _ => return None,
        };
        let first = start.checked_sub(length.checked_mul(back.into()).ok()?).ok()?;
        Some(Self { first, last: first.checked_add(length).ok()?.yesterday().ok()?, yearly: false })
    }

    fn calendar(words: &[&str], today: Date) -> Option<Self> {
        let year = |word: &str| number(word).filter(|_| word.len() == 4);
        let day = |word: &str| word.parse::<i8>().ok();
        let named = |word: &str| strtime::parse("%B", word).ok()?.month();
        let counted = |word: &str| i8::try_from(number(word)?).ok();
        let at = |place: usize| words.get(place).copied().unwrap_or_default();
        let marked_day = |place| day(at(place)).filter(|_| matches!(at(place + 1), "日" | "号"));
        let (year, month, day) = match *words {
            [y, "-", m, "-", d, ..] => (Some(year(y)?), day(m)?, Some(day(d)?)),
            [y, "年", m, "月", ..] => (year(y), counted(m)?, marked_day(4)),
            ["十", m, "月", ..] => (None, counted(m)?.checked_add(10)?, marked_day(3)),
            [m, "月", ..] => (None, counted(m)?, marked_day(2)),
            [d, m, ..] if day(d).is_some() => (year(at(2)), named(m)?, day(d)),
            [m, d, ..] if day(d).is_some() => (year(at(2)), named(m)?, day(d)),
            [m, y, ..] if year(y).is_some() => (year(y), named(m)?, None),
            // Alone, "may" and "march" are more often verbs.
            ["in" | "during" | "last", m, ..] if number(at(2)).is_none() => (None, named(m)?, None),
            _ => return None,
        };
        let first = Date::new(year.unwrap_or(today.year()), month, day.unwrap_or(1)).ok()?;
        let last = if day.is_some() { first } else { first.last_of_month() };
        Some(Self { first, last, yearly: year.is_none() })
    }
}

/// The first day from `today` on that has this name.
pub(crate) fn coming_day(name: &str, today: Date) -> Option<Date> {
    const CHINESE: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日天"];
    let name = name.to_lowercase();
    let numeral = ["周", "週", "星期"].iter().find_map(|week| name.strip_prefix(week));
    let is_named = |day: &Date| {
        let numerals = CHINESE[day.weekday().to_monday_zero_offset() as usize];
        day.strftime("%A").to_string().eq_ignore_ascii_case(&name)
            || numeral.is_some_and(|one| numerals.chars().any(|c| one.chars().eq([c])))
    };
    match name.as_str() {
        "today" | "今天" => Some(today),
        "tomorrow" | "明天" => today.tomorrow().ok(),
        _ => std::iter::successors(Some(today), |day| day.tomorrow().ok()).take(7).find(is_named),
    }
}

/// Runs of letters or of digits, and single other characters, without those that only join them.
fn words(text: &str) -> Vec<&str> {
    let same = |a: &u8, b: &u8| {
        let continues_character = b & 0xC0 == 0x80;
        continues_character
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
            || (a.is_ascii_digit() && b.is_ascii_digit())
    };
    let words = text.as_bytes().chunk_by(same).filter_map(|word| str::from_utf8(word).ok());
    words.filter(|word| !matches!(*word, " " | "," | "of" | "st" | "nd" | "rd" | "th")).collect()
}

fn number(word: &str) -> Option<i16> {
    let spelled = if word == "a" { Some(1) } else { numeral(word) };
    spelled.map(i16::from).or_else(|| word.parse().ok())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// A Wednesday.
    const TODAY: Date = date(2026, 4, 15);

    #[test]
    fn periods_are_read_in_both_languages() {
        for (queries, expected) in [
            (
                "what broke yesterday?|昨天改了什么|2026-04-14|on April 14th",
                "2026-04-14 2026-04-14",
            ),
            ("3 days ago|三天前的决定", "2026-04-12 2026-04-12"),
            ("Last week's fix|上周|上个星期|a week ago", "2026-04-06 2026-04-12"),
            ("this week|这周|本周", "2026-04-13 2026-04-19"),
            ("in March|last month|上个月|3月的故障|三月|一个月前", "2026-03-01 2026-03-31"),
            ("十一月|in november", "2026-11-01 2026-11-30"),
            ("on 8 May, 2023|May 8, 2023|8th of May 2023|2023年5月8日", "2023-05-08 2023-05-08"),
            ("in May 2023|2023 年 5 月", "2023-05-01 2023-05-31"),
        ] {
            for query in queries.split('|') {
                let period = Period::named_in(query, TODAY).expect(query);
                assert_eq!(format!("{} {}", period.first, period.last), expected, "{query}");
            }
        }
    }

    #[test]
    fn other_words_and_impossible_dates_name_none() {
        for query in [
            "it may fail",
            "8 sep",
            "in marches",
            "the last commit",
            "上线",
            "保留三个月",
            "31 February",
            "1-2-3",
            "9999-99-99",
            "127月",
            "十127月",
            "",
        ] {
            assert_eq!(Period::named_in(query, TODAY), None, "{query}");
        }
    }

    #[test]
    fn a_period_fades_after_its_end_and_recurs_without_a_year() {
        let march = Period::named_in("in March", TODAY).unwrap();
        let days = [date(2026, 2, 28), date(2021, 3, 9), date(2026, 4, 7), date(2026, 6, 1)];
        assert_eq!(days.map(|day| march.fit(day)), [0.0, 1.0, 0.5, 0.0]);
        assert_eq!(Period::named_in("March 2026", TODAY).unwrap().fit(days[1]), 0.0);
    }
}
