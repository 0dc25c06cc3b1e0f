//! Which parts of a message are the person's own sentences, and where their clauses begin.

use super::cues::{Cues, Folded, is_han, is_pause};
use super::request_words::Wording;
use super::voice::OwnLines;

/// The longest sentence that is judged, in bytes. A longer one is data, unless it is a request.
const MAX_SENTENCE: usize = 3_000;
/// Later clauses count as one, which keeps the work on a sentence linear in its length.
const MAX_CLAUSES: usize = 16;

/// Words before a colon that hand the floor to another voice.
const INTRODUCES_QUOTE: Cues = Cues(
    "says|said|wrote|writes|reads|saying|prints|printed|replied|commented|translate|proofread|rephrase|reword|\
     summarize|summarise|pasted|pasting|forwarded|quote|here's the|here is the|here's what|this error|the output|\
     this output|this email|this message|this text|this comment|this prompt|from the docs|from the readme|\
     from slack|feedback|review comment|review comments|following plan|他说|她说|里说|上说|事说|板说|品说|户说|写着|写道|写的是|翻译|润色|原文|原话|发来|发的|报错如下|\
     日志如下|输出如下|内容如下|报错信息|这段话|这段文|提示说|加一句|写一句|文案改成|文案是|提示词",
);
const ABBREVIATIONS: Cues = Cues("e.g|i.e|eg|ie|vs|cf|approx|incl|mr|ms|dr|..");
const CONJUNCTIONS: Cues = Cues("and|but|so|- |-- ");

/// One sentence in the person's own voice, with its closing punctuation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sentence<'a> {
    pub(super) text: &'a str,
    /// The number of its line in the message.
    pub(super) line: usize,
    /// Whether its line is an item of a list.
    pub(super) listed: bool,
}

/// The sentences of `message`, without code, logs and quotations.
pub(super) fn sentences(message: &str) -> Vec<Sentence<'_>> {
    let mut found = Vec::new();
    let mut lines = OwnLines::of(message);
    while let Some(line) = lines.next() {
        let mut rest = line.text;
        while !rest.is_empty() {
            let (text, tail) = rest.split_at(sentence_end(rest));
            rest = tail.trim_start();
            let is_request = || Wording::naming(text).is_some();
            if let Some(quoted) = introduced_quote(text).filter(|_| !is_request()) {
                if quoted.is_empty() {
                    lines.skip_quotation();
                }
                // Quotation marks show where the other voice stops. Without them it has the rest of the line.
                if quoted.starts_with(|c| closer(c).is_some()) {
                    continue;
                }
                break;
            }
            if text.len() <= MAX_SENTENCE || is_request() {
                let text = text.trim_end();
                found.push(Sentence { text, line: line.number, listed: line.listed });
            }
        }
    }
    found
}

/// What follows the colon in "the README says: …".
fn introduced_quote(sentence: &str) -> Option<&str> {
    let (at, colon) = unquoted(sentence)
        .find(|&(at, c)| matches!(c, ':' | '：') && ends_clause(sentence, at, c))?;
    let introduces = at < MAX_SENTENCE && INTRODUCES_QUOTE.found_in(&Folded::new(&sentence[..at]));
    introduces.then(|| sentence[at + colon.len_utf8()..].trim())
}

fn sentence_end(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| {
        is_stop(c)
            && ends_clause(text, at, c)
            && !text[..at].ends_with(' ')
            && !ABBREVIATIONS.closes(&text[..at])
    };
    unquoted(text)
        .find(ends)
        .map_or(text.len(), |(at, _)| text.len() - text[at..].trim_start_matches(is_stop).len())
}

pub(super) fn is_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '.' | '!' | '?')
}

/// ASCII punctuation also occurs inside paths, numbers and URLs, where no space or Chinese follows it.
fn ends_clause(text: &str, at: usize, mark: char) -> bool {
    !mark.is_ascii()
        || text[at + 1..].chars().next().is_none_or(|next| next.is_whitespace() || is_han(next))
        || (mark != '.' && text[..at].ends_with(is_han))
}

/// Where each clause of `sentence` begins, the first at 0.
pub(super) fn clause_starts(sentence: &str) -> Vec<usize> {
    let mut starts = vec![0];
    for (at, c) in unquoted(sentence) {
        let rest = sentence[at + c.len_utf8()..].trim_start();
        let chinese_gap = || rest.starts_with(is_han) && sentence[..at].ends_with(is_han);
        let breaks = match c {
            ' ' => CONJUNCTIONS.opens(rest) || chinese_gap() || sentence[..at].ends_with(" -"),
            '(' | '（' => true,
            _ => is_pause(c) && ends_clause(sentence, at, c),
        };
        if breaks && !rest.is_empty() {
            starts.push(sentence.len() - rest.len());
        }
    }
    starts.dedup();
    starts.truncate(MAX_CLAUSES);
    starts
}

/// The characters of `text` that are outside quotation marks and backticks.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut awaited = None;
    text.char_indices().filter(move |&(at, c)| {
        let after_word = || text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let before_word =
            || text[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        if let Some(end) = awaited {
            if c == end && !(after_word() && before_word()) {
                awaited = None;
            }
            return false;
        }
        // After a letter or digit, a straight mark is an apostrophe or inches.
        awaited = closer(c).filter(|_| !(matches!(c, '\'' | '"') && after_word()));
        awaited.is_none()
    })
}

/// `text` for matching cues, without what it quotes.
pub(super) fn own_words(text: &str) -> Folded {
    Folded::new(&unquoted(text).map(|(_, c)| c).collect::<String>())
}

fn closer(opener: char) -> Option<char> {
    match opener {
        '"' | '\'' | '`' => Some(opener),
        '“' => Some('”'),
        '‘' => Some('’'),
        '「' => Some('」'),
        '『' => Some('』'),
        _ => None,
    }
}

/// `text` without the punctuation that joined it to its neighbours.
pub(super) fn trim(text: &str) -> &str {
    let is_loose = |c: char| {
        c.is_whitespace() || is_pause(c) || matches!(c, '。' | '！' | '？' | '、' | '…' | '～')
    };
    let text = Cues("- |-- |... ").skip(text.trim_start_matches(is_loose));
    let text = text.trim_end_matches(|c| is_loose(c) || matches!(c, '!' | '?' | '(' | '（'));
    // A dot that ends no word belongs to a command, as in `go test ./...`.
    let bare = text.trim_end_matches('.');
    let text = if bare.ends_with([' ', '/']) { text } else { bare };
    text.strip_suffix(" -").or(text.strip_suffix(" --")).unwrap_or(text)
}

/// Appends a sentence to `text`, with a space between them unless they are Chinese.
pub(super) fn append(text: &mut String, sentence: &str) {
    if text.ends_with(|c: char| c.is_ascii()) {
        text.push(' ');
    }
    text.push_str(sentence);
}
