//! What a word means, and what part it plays in a statement.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::stance::phrases::{Phrases, rows};
use crate::stance::pieces::Piece;

/// A word that shapes a statement without being what it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    Filler,
    Preposition,
    /// Sets a value: "is", "=".
    Copula,
    /// Says little beyond linking a subject to a value: "uses", "is stored".
    Verb(Option<Deed>),
    /// Alters the force of a statement, but not its subject.
    Nuance,
    Not,
    /// A negation that is also a change: "no longer", "dropped".
    Cease,
    /// Starts a negated clause: "instead of".
    Contrast,
    /// Announces a change: "now", "switched".
    Change,
    From,
    To,
    /// What follows held only in the past.
    Formerly,
    /// What follows is true as well as something else.
    Also,
    Because,
    But,
    Doubt,
}

/// What a linking verb does, if more than "use": to write tests is not to run them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Run,
    Keep,
    Write,
}

/// What a content word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Plain,
    /// A noun whose value is a number.
    Measure,
    /// One subject of a group, such as staging among environments.
    Subject(&'static str),
    /// One value of a group, such as Friday among days.
    Value(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    Grammar(Grammar),
    /// The name of the meaning, and its sense.
    Meaning(&'static str, Sense),
}

const GRAMMAR: &[(Grammar, &str)] = &[
    (
        Grammar::Filler,
        "the|a|an|our|my|we|i|you|they|it|its|their|this|that|these|we're|we've|i'm|let's|please|\
         do|does|must|should|shall|always|all|every|each|be|been|being|and|of|here|just|currently|\
         the app|anything|everything|entirely|completely|整体|全面|彻底|team|project|repo|repository|codebase|code|library|tool|framework|decision|new decision|\
         note that|remember|instead|enabled|enable|turned on|per|我们|咱们|我|你|请|的|了|地|\
         得|都|要|必须|一定|务必|应该|统一|一律|全部|所有|项目|本项目|这个|目前|和|与|把|被|将|就|\
         库|工具|框架|代码|记住|注意|决定|开启|启用|打开|每|一点|尽量|吧|进行|来|已|已经",
    ),
    (
        Grammar::Preposition,
        "in|on|at|for|with|by|as|via|through|into|under|在|上|里|中|于|通过|内|以内|within",
    ),
    (
        Grammar::Copula,
        "is|are|is too|are too|it's|=|equals|set to|defaults to|是|为|设为|设置为|定为|等于",
    ),
    (
        Grammar::Verb(None),
        "use|uses|using|used|done|backed|powered|have|has|follow|follows|prefer|go with|went with|chose|picked|\
         adopted|based|handle|handled|handling|manage|managed|management|manager|用|使用|采用|选用|\
         基于|管理|处理|走|做|遵循",
    ),
    (
        Grammar::Verb(Some(Deed::Run)),
        "run|runs|running|hosted|hosts|hosting|listen|listens|go out|goes out|happen|happens|跑|\
         运行|监听|托管",
    ),
    (
        Grammar::Verb(Some(Deed::Keep)),
        "store|stored|keep|kept|retain|retained|retention|last|lasts|live|lives|located|存|存储|\
         存放|保存|保留|放",
    ),
    (Grammar::Verb(Some(Deed::Write)), "written in|written with|built|defined|写"),
    (
        Grammar::Nuance,
        "can|may|allowed|allow|permitted|ok|fine|only|or|need|needs|needed|require|requires|\
         required|mandatory|可以|允许|能|只|仅|或|或者|需要|要求",
    ),
    (
        Grammar::Not,
        "not|no|never|don't|doesn't|cannot|can't|mustn't|shouldn't|won't|isn't|aren't|avoid|\
         forbidden|banned|disabled|disable|turned off|不|不要|别|禁止|严禁|不许|不准|不得|\
         不能|避免|关闭|禁用|无需|没有",
    ),
    (
        Grammar::Cease,
        "no longer|no more|stop|stopped|cancelled|dropping|dropped|ditched|abandoned|removed|deprecated|retired|\
         不再|弃用|废弃|放弃|停用|停止|移除|去掉|取消|下线",
    ),
    (
        Grammar::Contrast,
        "instead of|rather than|in place of|and not|and never|而不是|而非|替代|代替|取代",
    ),
    (
        Grammar::Change,
        "now|from now on|going forward|these days|nowadays|over to|anymore|again|back to|went back|switch|switched|switching|\
         moved|moving|migrated|migrating|changed|updated|upgraded|downgraded|bumped|raised|lowered|\
         increased|decreased|reduced|cut to|was cut|extended|shortened|renamed|replaced|replaces|rewrote|\
         rewritten|reverted|correction|actually|现在|以后|今后|从现在起|从今天起|从现在开始|改成|\
         改为|改用|改到|改回|换|换成|换为|换到|换回|换用|替换为|替换成|迁移到|迁到|迁至|搬到|切到|\
         切换到|切换为|升级到|升级为|升到|降到|降为|降低到|提高到|提升到|增加到|减少到|调整为|调整成|修改为|修改成|\
         调整到|调到|调大到|调小到|延长到|缩短到|缩短为|放宽到|变成|变为|更新为|更正|重新",
    ),
    (Grammar::From, "from|away from|off|从|由"),
    (Grammar::To, "to|→|到"),
    (Grammar::Formerly, "was|were|used to|previously|formerly|以前|原来|原先"),
    (
        Grammar::Also,
        "also|too|as well|additionally|another|support|supports|supported|accepts|也|还|另外|同时|支持",
    ),
    (
        Grammar::Because,
        "because|since|so that|due to|as it|which|after the|to save|to avoid|to reduce|to cut|\
         to match|last week|last month|last sprint|yesterday|因为|由于|原因是|以便|以免|否则|为了",
    ),
    (Grammar::But, "but|so|但|但是|不过|所以"),
    (
        Grammar::Doubt,
        "maybe|perhaps|might|could|consider|considering|should we|plan to|planning|proposed|tried|evaluated|attempted|尝试|评估|调研|\
         temporarily|for now|today only|可能|也许|考虑|计划|打算|要不要|是否|吗|临时|暂时",
    ),
];

static GLOSSARY: LazyLock<Phrases<Entry>> = LazyLock::new(|| {
    let meanings = rows(include_str!("glossary.txt")).flat_map(|row| {
        let (kind, meanings) = row.split_once(": ").unwrap_or(("", row));
        let sense = match kind.split_once(' ') {
            Some(("subject", group)) => Sense::Subject(group),
            Some((_, group)) => Sense::Value(group),
            None if kind.is_empty() => Sense::Plain,
            None => Sense::Measure,
        };
        meanings.split(", ").map(move |spellings| {
            (Entry::Meaning(spellings.split('|').next().unwrap_or(spellings), sense), spellings)
        })
    });
    Phrases::new(meanings.chain(GRAMMAR.iter().map(|&(part, words)| (Entry::Grammar(part), words))))
});

/// The longest entry that starts `pieces`, and how many pieces it covers.
pub(super) fn entry_at(pieces: &[Piece]) -> Option<(Entry, usize)> {
    GLOSSARY.longest(pieces)
}

/// One key for a word's inflections, synonyms and translations, and its sense.
pub(super) fn meaning(word: &str) -> (String, Sense) {
    let word = word.to_lowercase();
    let stem = stem(&word);
    let bases = [
        word.clone(),
        word.trim_end_matches('s').to_owned(),
        stem.clone(),
        format!("{stem}e"),
        format!("{}y", stem.trim_end_matches('i')),
    ];
    let listed = bases.iter().find_map(|base| match GLOSSARY.get(base)? {
        Entry::Meaning(name, sense) => Some((name.to_owned(), sense)),
        Entry::Grammar(_) => None,
    });
    listed.unwrap_or((stem, Sense::Plain))
}

/// One key for a word's inflections alone.
pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}
