//! What a page looks like, and the two comments by which mem knows it again.
//!
//! ```text
//! # shop: deploy
//!
//! ## Decisions
//!
//! - Deploys go out on Tuesdays. **Why:** support is in. <!-- 7k2m9x0a1b2c:3f9a1c07 2026-03-02 direct -->
//!
//! <!-- mem page 5d41402a:1772442000 … -->
//! ```

use std::fmt;

use jiff::civil::Date;
use mem_core::{Context, Kind, Memory, MemoryId};

use super::block::PageBlock;
use super::conditions::Conditions;
use super::escape;
use super::names::{PagePath, digest};

/// In the order of a page, each with the other name that a person may give it.
const SECTIONS: [(Kind, &str, &str); 3] = [
    (Kind::Decision, "Decisions", "决定"),
    (Kind::Preference, "Preferences", "偏好"),
    (Kind::Fact, "Facts", "事实"),
];
const NOT_SAVED: &str = "Not saved";
const FOOTER: &str = "mem page";
const ADVICE: &str = "Edit, add or remove list items. Keep the comments, and this line.";

/// Says which memory an item is, and what it said when mem wrote it. So an edit can be told from an
/// old copy, also one that an editor saves long after.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ItemMark {
    pub(super) id: MemoryId,
    digest: String,
}

impl ItemMark {
    pub(super) fn of(memory: &Memory) -> Self {
        let (reason, conditions) = (memory.reason.as_deref(), Conditions::of(memory));
        Self::of_words(&memory.id, memory.kind, &memory.text, reason, &conditions)
    }

    fn of_words(
        id: &MemoryId,
        kind: Kind,
        text: &str,
        reason: Option<&str>,
        conditions: &Conditions,
    ) -> Self {
        let reason = reason.unwrap_or_default().to_owned() + &conditions.encode();
        Self { id: id.clone(), digest: digest(&[kind.as_str(), text, &reason]) }
    }

    /// Whether `block` has the words, and is in the section, that this mark was given for.
    pub(super) fn fits(&self, block: &PageBlock) -> bool {
        let kinds = block.kind.as_ref().map_or(Kind::ALL, std::slice::from_ref);
        let (text, reason) = (&block.text, block.reason.as_deref());
        kinds
            .iter()
            .any(|&kind| Self::of_words(&self.id, kind, text, reason, &block.conditions) == *self)
    }

    /// From the inside of a comment, wherever its line was wrapped.
    pub(super) fn parse(comment: &str) -> Option<Self> {
        let comment: String = comment.split_whitespace().collect();
        let (id, rest) = comment.split_once(':')?;
        let digest =
            rest.get(..8).filter(|digest| digest.bytes().all(|c| c.is_ascii_hexdigit()))?;
        let is_id = id.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
        (is_id && !id.is_empty()).then(|| Self { id: MemoryId::new(id), digest: digest.to_owned() })
    }
}

impl fmt::Display for ItemMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.id, self.digest)
    }
}

/// Ends a page, and says which writing of which page it is. An item counts as removed only from an
/// edition that had it, and so never from a file that is cut short.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Edition {
    page: String,
    number: i64,
}

impl Edition {
    pub(super) fn new(page: &PagePath, number: i64) -> Self {
        Self { page: digest(&[page.as_str()]), number }
    }

    /// From the inside of a comment.
    pub(super) fn parse(comment: &str) -> Option<Self> {
        let mut words = comment.split_whitespace();
        FOOTER.split(' ').all(|word| words.next() == Some(word)).then_some(())?;
        let (page, number) = words.next()?.split_once(':')?;
        Some(Self { page: page.to_owned(), number: number.parse().ok()? })
    }

    /// Its number, if it is an edition of `page`.
    pub(super) fn of(&self, page: &PagePath) -> Option<i64> {
        (*self == Self::new(page, self.number)).then_some(self.number)
    }
}

/// The kind of the memories under `heading`, if it names one.
pub(super) fn kind_under(heading: &str) -> Option<Kind> {
    let is = |name: &str| heading.eq_ignore_ascii_case(name);
    let section =
        SECTIONS.iter().find(|(kind, name, other)| is(name) || is(other) || is(kind.as_str()));
    section.map(|(kind, ..)| *kind)
}

/// Whether mem writes such a heading.
pub(super) fn is_section(heading: &str) -> bool {
    kind_under(heading).is_some()
        || heading.eq_ignore_ascii_case(NOT_SAVED)
        || heading.parse::<Date>().is_ok()
}

/// What stands between the bullet and the mark of a memory's item.
pub(super) fn words(memory: &Memory) -> String {
    escape::encode(&memory.text, memory.reason.as_deref()) + &Conditions::of(memory).encode()
}

/// A memory as it stands on a page.
#[derive(Debug)]
pub(super) struct RenderedItem {
    pub(super) id: MemoryId,
    /// Its place among [`SECTIONS`]. A summary has none, and stands under its day.
    section: Option<usize>,
    day: String,
    pub(super) markdown: String,
}

impl RenderedItem {
    pub(super) fn of(memory: &Memory, cx: &Context) -> Self {
        let source = if memory.author.is_some() { "teammate" } else { memory.origin.as_str() };
        let mut comment =
            format!("{} {} {source}", ItemMark::of(memory), cx.date(memory.created_at));
        let quoted = |label, text: &String| format!(" {label} {}", escape::in_comment(text));
        comment.extend(memory.source.iter().map(|file| quoted("from", file)));
        comment.extend(memory.turn.map(|turn| format!(" turn {turn}")));
        comment.extend(memory.quote.iter().map(|quote| quoted("quote", quote)));
        Self::new(&memory.id, Some(memory.kind), &words(memory), &comment)
    }

    /// From a block that is as mem wrote it.
    pub(super) fn again(block: &PageBlock) -> Option<Self> {
        let words =
            escape::encode(&block.text, block.reason.as_deref()) + &block.conditions.encode();
        Some(Self::new(&block.mark.as_ref()?.id, block.kind, &words, &block.comment))
    }

    fn new(id: &MemoryId, kind: Option<Kind>, words: &str, comment: &str) -> Self {
        // On a line of its own, the mark outlasts the removal of any one line of the text.
        let gap = if words.contains('\n') { "\n  " } else { " " };
        Self {
            id: id.clone(),
            section: SECTIONS.iter().position(|section| Some(section.0) == kind),
            day: comment.split(' ').nth(1).unwrap_or_default().to_owned(),
            markdown: format!("- {words}{gap}<!-- {comment} -->\n"),
        }
    }

    fn heading(&self) -> &str {
        self.section.map_or(&self.day, |at| SECTIONS[at].1)
    }
}

/// All of a page but its edition, with the items of a section in the order given. `head`, which
/// has the title, and `unsaved` are Markdown already.
pub(super) fn body(head: &str, mut items: Vec<&RenderedItem>, unsaved: &[&str]) -> String {
    items.sort_by_key(|&item| (item.section, item.heading()));
    let mut body = head.to_owned();
    for section in items.chunk_by(|one, next| one.heading() == next.heading()) {
        body += &format!("\n## {}\n\n", section[0].heading());
        body.extend(section.iter().map(|item| &*item.markdown));
    }
    if !unsaved.is_empty() {
        body += &format!("\n## {NOT_SAVED}\n\n{}\n", unsaved.join("\n\n"));
    }
    body
}

pub(super) fn footer(Edition { page, number }: &Edition) -> String {
    format!("\n<!-- {FOOTER} {page}:{number} {ADVICE} -->\n")
}
