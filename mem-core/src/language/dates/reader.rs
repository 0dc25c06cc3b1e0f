//! The grammar of dates. Each rule reads from the first word, and returns the words that it left.

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::fmt::strtime;

use super::amounts::{Read, Unit, Words, number, shift, unit};
use super::{Cycle, Period, Tense};
use crate::language::words::dates::OVERLAPS_END;

/// 29 February may be this many years away.
const LEAP_GAP: i16 = 8;

#[derive(Clone, Copy)]
pub(super) struct DateReader {
    pub(super) today: Date,
    pub(super) tense: Tense,
    /// Whether "may" and "sat" can only be dates here.
    pub(super) expects_date: bool,
}

impl DateReader {
    pub(super) fn period(self, words: Words<'_>) -> Read<'_, Period> {
        let to_today = |from: Period| days(from.first, self.today.max(from.last));
        if let ["since", rest @ ..] = words {
            return self.single(rest).map(|(from, rest)| (to_today(from), rest));
        }
        let (from, rest) = self.single(words)?;
        let range = match rest {
            ["以", "来", rest @ ..] | ["至", "今", rest @ ..] => Some((to_today(from), rest)),
            ["to" | "through" | "到" | "至", rest @ ..] => self.single(rest).map(|(to, rest)| {
                let next = || Self { today: from.first, tense: Tense::Future, ..self };
                let to = if to.cycle == Some(Cycle::Weekly) {
                    day(next().nearest(to.first.weekday().to_monday_zero_offset()))
                } else {
                    to
                };
                (days(from.first.min(to.first), from.last.max(to.last)), rest)
            }),
            _ => None,
        };
        range.or(Some((from, rest)))
    }

    fn single(self, words: Words<'_>) -> Read<'_, Period> {
        let (period, rest) = match words {
            ["end", rest @ ..] => {
                let this =
                    || unit(rest).and_then(|(unit, rest)| Some((self.whole(unit, 0)?, rest)));
                let (whole, rest) = self
                    .shifted(rest)
                    .or_else(this)
                    .or_else(|| Self { expects_date: true, ..self }.calendar(rest))?;
                return Some((day(whole.last), rest));
            }
            ["月", "底", ..] => (self.whole(Unit::Month, 0)?, &words[1..]),
            ["年", "底", ..] => (self.whole(Unit::Year, 0)?, &words[1..]),
            _ => (self.named_day(words))
                .or_else(|| self.counted(words))
                .or_else(|| self.in_week(words))
                .or_else(|| self.calendar(words))
                .or_else(|| self.shifted(words))?,
        };
        Some(match rest {
            ["底", rest @ ..] => (day(period.last), rest),
            ["morning" | "afternoon" | "evening" | "night", rest @ ..]
            | ["上" | "中" | "下", "午", rest @ ..]
            | ["早" | "晚", "上", rest @ ..] => (period, rest),
            _ => (period, rest),
        })
    }

    /// "Yesterday", 后天.
    fn named_day(self, words: Words<'_>) -> Read<'_, Period> {
        let (ahead, length) = match words {
            ["day", "before", "yesterday", ..] => (-2, 3),
            ["day", "after", "tomorrow", ..] => (2, 3),
            ["yesterday", ..] => (-1, 1),
            ["today" | "tonight", ..] => (0, 1),
            ["tomorrow", ..] => (1, 1),
            ["大", "前", "天", ..] => (-3, 3),
            ["大", "后", "天", ..] => (3, 3),
            ["前", "天", ..] => (-2, 2),
            ["last", "night", ..] | ["昨", "天" | "日" | "晚", ..] => (-1, 2),
            ["this", "morning" | "afternoon" | "evening", ..]
            | ["今", "天" | "日" | "早" | "晚", ..] => (0, 2),
            ["明", "天" | "日" | "早" | "晚", ..] => (1, 2),
            ["后", "天", ..] => (2, 2),
            _ => return None,
        };
        Some((self.whole(Unit::Day, ahead)?, &words[length..]))
    }

    /// "3 days ago", "in two weeks", "the past 7 days", 三天前, 最近一个月.
    fn counted(self, words: Words<'_>) -> Read<'_, Period> {
        fn amount(words: Words<'_>) -> Read<'_, (i16, Unit)> {
            let (count, rest) = number(words)?;
            unit(rest).map(|(unit, rest)| ((count, unit), rest))
        }
        let away = |count: i16, unit: Unit| self.today.checked_add(unit.times(count)?).ok();
        let stretch = |sign: i16, ((count, unit), rest)| {
            let other = away(sign * count, unit)?;
            Some((days(other.min(self.today), other.max(self.today)), rest))
        };
        match words {
            ["past", rest @ ..] if unit(rest).is_some() => {
                stretch(-1, unit(rest).map(|(unit, rest)| ((1, unit), rest))?)
            }
            ["last" | "past" | "近", rest @ ..]
            | ["最", "近", rest @ ..]
            | ["过", "去", rest @ ..] => stretch(-1, amount(rest)?),
            ["next", rest @ ..] | ["未", "来", rest @ ..] | ["接", "下", "来", rest @ ..] => {
                stretch(1, amount(rest)?)
            }
            _ => match amount(words)? {
                ((count, unit), ["ago" | "前", rest @ ..] | ["以" | "之", "前", rest @ ..]) => {
                    Some((self.whole(unit, -count)?, rest))
                }
                // In a query these are lengths of time: "logs expire in 30 days".
                ((count, unit), ["后", rest @ ..] | ["以" | "之", "后", rest @ ..] | rest @ [])
                    if self.expects_date && self.tense == Tense::Future =>
                {
                    Some((day(away(count, unit)?), rest))
                }
                _ => None,
            },
        }
    }

    /// "Tuesday", "last Friday", "Monday last week", "this weekend", 上周二.
    fn in_week(self, words: Words<'_>) -> Read<'_, Period> {
        fn whole_week(words: Words<'_>) -> Read<'_, i16> {
            let (shift, rest) = shift(words)?;
            unit(rest).filter(|(unit, _)| *unit == Unit::Week).map(|(_, rest)| (shift, rest))
        }
        let (weeks, named) = shift(words).map_or((None, words), |(by, rest)| (Some(by), rest));
        let (mut weeks, ((weekday, more), mut rest)) = match self.weekday(named) {
            Some(read) => (weeks, read),
            None => {
                whole_week(words).and_then(|(by, rest)| Some((Some(by), self.weekday(rest)?)))?
            }
        };
        if let Some((by, after)) = whole_week(rest).filter(|_| weeks.is_none()) {
            (weeks, rest) = (Some(by), after);
        }
        let first = match (words, weeks) {
            (["last", name, ..], _) if *name != "week" => {
                let today = self.today.checked_sub((1 + more).days()).ok()?;
                Self { today, tense: Tense::Past, ..self }.nearest(weekday)
            }
            (["this", ..], _) if self.tense == Tense::Future => self.nearest(weekday),
            (_, Some(by)) => self.whole(Unit::Week, by)?.first.checked_add(weekday.days()).ok()?,
            (_, None) => self.nearest(weekday),
        };
        let cycle = weeks.is_none().then_some(Cycle::Weekly);
        Some((Period { first, last: first.checked_add(more.days()).ok()?, cycle }, rest))
    }

    /// Its place after Monday, and how many more days it covers.
    fn weekday(self, words: Words<'_>) -> Read<'_, (i8, i8)> {
        let place = match (unit(words), words) {
            (_, ["weekend", rest @ ..] | ["周" | "週", "末", rest @ ..]) => {
                return Some(((5, 1), rest));
            }
            (Some((Unit::Week, [name, rest @ ..])), [first, ..]) if !first.is_ascii() => {
                let overlaps =
                    rest.first().is_some_and(|it| OVERLAPS_END.has(&[*name, it].concat()));
                let place = ["一", "二", "三", "四", "五", "六", "日", "天"]
                    .iter()
                    .position(|it| it == name);
                (i8::try_from(place.filter(|_| !overlaps)?.min(6)).ok()?, rest)
            }
            (_, [name, rest @ ..]) => {
                (self.name(name, "%A", "%a")?.weekday()?.to_monday_zero_offset(), rest)
            }
            _ => return None,
        };
        Some(((place.0, 0), place.1))
    }

    /// "Last week", "this year", 上个月.
    fn shifted(self, words: Words<'_>) -> Read<'_, Period> {
        let (by, rest) = shift(words)?;
        let (unit, rest) = unit(rest).filter(|(unit, _)| *unit != Unit::Day)?;
        Some((self.whole(unit, by)?, rest))
    }

    /// "2026-03-01", "8 May", "March 2023", 5月8日, 去年三月.
    fn calendar(self, words: Words<'_>) -> Read<'_, Period> {
        let year = |word: &str| word.parse::<i16>().ok().filter(|_| word.len() == 4);
        let digits = |word: &str| word.parse::<i8>().ok();
        let month = |word: &str| self.name(word, "%B", "%b")?.month();
        let surely_month = |word: &str| Self { expects_date: true, ..self }.name(word, "%B", "%b");
        let with_year = |month, day, at: usize| {
            let year = words.get(at).and_then(|word| year(word));
            (year, month, day, &words[at + usize::from(year.is_some())..])
        };
        let chinese = |year, at: usize| {
            let (month, ["月", rest @ ..]) = number(&words[at..])? else { return None };
            let (day, rest) = match (number(rest), rest) {
                (Some((day, ["日" | "号", rest @ ..])), _) => {
                    (Some(i8::try_from(day).ok()?), rest)
                }
                (_, ["份", rest @ ..] | rest) => (None, rest),
            };
            Some((year, i8::try_from(month).ok()?, day, rest))
        };
        let (year, month, date, rest) = match words {
            [y, "-" | "/", m, "-" | "/", d, rest @ ..] => {
                (Some(year(y)?), digits(m)?, Some(digits(d)?), rest)
            }
            [y, "-", m] if self.expects_date => (Some(year(y)?), digits(m)?, None, &[][..]),
            [_, "年", ..] => {
                let named = || Some(self.shifted(words)?.0.first.year());
                chinese(Some(year(words[0]).or_else(named)?), 2)?
            }
            [_, "月", ..] | ["十", _, "月", ..] => chinese(None, 0)?,
            [d, m, ..] if digits(d).is_some() => with_year(month(m)?, digits(d), 2),
            [m, d, ..] if digits(d).is_some() => with_year(surely_month(m)?.month()?, digits(d), 2),
            [m, y, ..] if year(y).is_some() => with_year(month(m)?, None, 1),
            // Alone, "may" and "march" are more often verbs.
            ["in" | "during" | "last", m, rest @ ..] if number(rest).is_none() => {
                (None, month(m)?, None, rest)
            }
            [m, rest @ ..] if self.expects_date => (None, month(m)?, None, rest),
            _ => return None,
        };
        let in_year = |number: i16| {
            let first = Date::new(number, month, date.unwrap_or(1)).ok()?;
            let last = if date.is_some() { first } else { first.last_of_month() };
            Some(Period { first, last, cycle: year.is_none().then_some(Cycle::Yearly) })
        };
        let nearest = |away: i16| match self.tense {
            Tense::Past => in_year(self.today.year() - away).filter(|it| it.first <= self.today),
            Tense::Future => in_year(self.today.year() + away).filter(|it| it.last >= self.today),
        };
        Some((year.map_or_else(|| (0..=LEAP_GAP).find_map(nearest), in_year)?, rest))
    }

    /// The English name of a month or a weekday, in its `full` or its `short` format.
    fn name(self, word: &str, full: &str, short: &str) -> Option<strtime::BrokenDownTime> {
        // Most words are no names, and a failed parse allocates its error.
        let could_be = (3..=9).contains(&word.len()) && word.is_ascii();
        let parse = |format| could_be.then(|| strtime::parse(format, word).ok()).flatten();
        parse(full).or_else(|| parse(short).filter(|_| self.expects_date))
    }

    /// The nearest day that is `weekday` days after a Monday.
    fn nearest(self, weekday: i8) -> Date {
        let ahead = weekday - self.today.weekday().to_monday_zero_offset();
        let sign = if self.tense == Tense::Past { -1 } else { 1 };
        self.today.saturating_add((sign * (sign * ahead).rem_euclid(7)).days())
    }

    /// The whole day, week, month or year that is `ahead` of the present one.
    fn whole(self, unit: Unit, ahead: i16) -> Option<Period> {
        let start = match unit {
            Unit::Day => self.today,
            Unit::Week => Self { tense: Tense::Past, ..self }.nearest(0),
            Unit::Month => self.today.first_of_month(),
            Unit::Year => self.today.first_of_year(),
        };
        let first = start.checked_add(unit.times(ahead)?).ok()?;
        Some(days(first, first.checked_add(unit.times(1)?).ok()?.yesterday().ok()?))
    }
}

fn days(first: Date, last: Date) -> Period {
    Period { first, last, cycle: None }
}

fn day(date: Date) -> Period {
    days(date, date)
}
