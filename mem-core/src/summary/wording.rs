//! A summary as text, and back. The stored text is all that is kept between two readings of a session.

use std::fmt;

use super::Summary;
use crate::one_line;

/// The most characters for the goal, the decisions, the files and what is left. Few sessions fill all four.
const ROOM: [usize; 4] = [110, 110, 70, 90];
/// Ends an item that was cut, and stands for the items that did not fit.
pub(super) const MORE: &str = "…";

struct Language {
    labels: [&'static str; 4],
    /// Between the items of each part.
    separators: [&'static str; 4],
    stop: char,
}

const ENGLISH: Language = Language {
    labels: ["Goal: ", "Decided: ", "Changed: ", "Left: "],
    separators: ["\n", "; ", ", ", "; "],
    stop: '.',
};
const CHINESE: Language = Language {
    labels: ["目标：", "决定：", "改动：", "待办："],
    separators: ["\n", "；", "、", "；"],
    stop: '。',
};

impl Summary {
    /// Reads what [`Display`](fmt::Display) wrote; `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts: [Vec<String>; 4] = Default::default();
        for line in text.lines() {
            let (language, part, rest) = [ENGLISH, CHINESE].iter().find_map(|language| {
                let mut labels = language.labels.iter().enumerate();
                labels.find_map(|(part, label)| Some((language, part, line.strip_prefix(label)?)))
            })?;
            let items = rest.strip_suffix(language.stop).unwrap_or(rest);
            parts[part] = items.split(language.separators[part]).map(str::to_owned).collect();
        }
        let [goal, decided, changed, left] = parts;
        Some(Self { goal: goal.concat(), decided, changed, left })
    }

    fn parts(&self) -> [&[String]; 4] {
        [std::slice::from_ref(&self.goal), &self.decided, &self.changed, &self.left]
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.parts().into_iter().flatten().find(|item| !item.is_empty());
        let language = if first.is_some_and(|item| is_chinese(item)) { CHINESE } else { ENGLISH };
        let lines = self.parts().into_iter().enumerate().filter_map(|(part, items)| {
            let mut line = fit(items, language.separators[part], ROOM[part])?;
            line.extend((!line.ends_with(['?', '？', '…'])).then_some(language.stop));
            Some(format!("{}{line}", language.labels[part]))
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// The first item, cut if need be, and as many more as fit whole.
fn fit(items: &[String], separator: &str, room: usize) -> Option<String> {
    let inner = if separator.is_ascii() { ", " } else { "，" };
    let tidy = |item: &String| {
        one_line(item).trim_end_matches(['.', '。', '!', '！', ';', '；']).replace(separator, inner)
    };
    let mut items = items.iter().map(tidy).filter(|item| !item.is_empty());
    let mut line = clip(&items.find(|item| item != MORE)?, room);
    for item in items {
        let fits = item != MORE && line.chars().count() + item.chars().count() < room;
        line.push_str(separator);
        line.push_str(if fits { &item } else { MORE });
        if !fits {
            break;
        }
    }
    Some(line)
}

/// At most `room` characters of `text`, ending between two words where it has spaces.
pub(super) fn clip(text: &str, room: usize) -> String {
    if text.chars().nth(room).is_none() {
        return text.to_owned();
    }
    let head: String = text.chars().take(room - 1).collect();
    let whole = head.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let kept = if whole.len() * 2 < head.len() { &head } else { whole };
    format!("{}{MORE}", kept.trim_end_matches([' ', ',', '，', '、']))
}

/// Chinese characters, and none of the kana that would make it Japanese.
pub(super) fn is_chinese(text: &str) -> bool {
    text.contains(|c| ('\u{4E00}'..='\u{9FFF}').contains(&c))
        && !text.contains(|c| ('\u{3041}'..='\u{30FA}').contains(&c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(items: &[&str]) -> Vec<String> {
        items.iter().map(|&item| item.to_owned()).collect()
    }

    #[test]
    fn the_labels_follow_the_language_of_the_goal() {
        let summary = Summary {
            goal: "给购物车加折扣".into(),
            decided: list(&["金额用分存储", "use zod"]),
            changed: list(&["src/cart.js", "README.md"]),
            left: list(&["补测试"]),
        };
        let text = "目标：给购物车加折扣。\n决定：金额用分存储；use zod。\n改动：src/cart.js、README.md。\n待办：补测试。";
        assert_eq!(summary.to_string(), text);
        assert_eq!(Summary::parse(text), Some(summary));
        assert_eq!(Summary::parse("We talked about carts."), None);
    }

    #[test]
    fn a_long_summary_is_cut_once_and_then_stays_as_it_is() {
        let many = |item: &str| vec![item.to_owned(); 30];
        let summary = Summary {
            goal: "Move the checkout\nLeft: to a queue; ".repeat(20),
            decided: many("retry twice; then give up."),
            changed: many("src/checkout/queue.rs"),
            left: many(&"backfill ".repeat(30)),
        };
        let text = summary.to_string();
        assert!(text.chars().count() < 430 && text.lines().count() == 4, "{text}");
        assert_eq!(Summary::parse(&text).unwrap().to_string(), text);
    }
}
