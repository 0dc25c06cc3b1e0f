//! Which parts of a message are the person's own sentences, and where their clauses begin.

use super::cues::{Cues, Folded, is_han, is_pause};

/// The longest sentence that is judged, in bytes. A longer one is data, not speech.
const MAX_SENTENCE: usize = 3_000;
/// Later clauses count as one, which keeps the work on a sentence linear in its length.
const MAX_CLAUSES: usize = 16;

/// How lines of logs, stack traces, diffs, shell sessions and source code begin.
const MACHINE_STARTS: Cues = Cues(
    ">|$ |#|//|/*|*/|<|{|}|@@|+++|---|+ |===|│|└|├|⎿|✗|✓|error:|error[|warning:|warn:|fatal:|hint:|help:|panic:|\
     traceback|caused by:|npm err|npm warn|file \"|thread '|diff --git|= note:|= help:|-->|remote:|todo:|fixme:",
);
const LOG_LEVELS: [&str; 9] =
    ["ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL", "FAIL", "FAILED"];

/// How mem's notices to the person tell them what to do next.
const OWN_NOTICES: [&str; 6] =
    ["(undo: mem ", "; undo: mem ", "(settle it: mem ", "撤销：mem ", "恢复：mem ", "处理：mem "];

/// Words before a colon that hand the floor to another voice.
const INTRODUCES_QUOTE: Cues = Cues(
    "says|said|wrote|writes|reads|saying|prints|printed|replied|commented|translate|proofread|rephrase|reword|\
     summarize|summarise|pasted|pasting|forwarded|quote|here's the|here is the|here's what|this error|the output|\
     this output|this email|this message|this text|this comment|this prompt|from the docs|from the readme|\
     from slack|他说|她说|里说|上说|事说|板说|品说|户说|写着|写道|写的是|翻译|润色|原文|原话|发来|发的|报错如下|\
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
    let mut voice = Voice::Own;
    for (line, raw) in message.lines().enumerate() {
        if !voice.is_own(raw.trim()) {
            continue;
        }
        let item = list_item(raw.trim());
        let mut rest = item.unwrap_or(raw.trim());
        if is_machine_text(rest)
            || is_from_mem(rest)
            || (item.is_none() && (raw.starts_with("    ") || raw.starts_with('\t')))
        {
            continue;
        }
        while !rest.is_empty() {
            let (text, tail) = rest.split_at(sentence_end(rest));
            rest = tail.trim_start();
            if let Some(quoted) = introduced_quote(text) {
                if quoted.is_empty() {
                    voice = Voice::Announced;
                }
                // Quotation marks show where the other voice stops. Without them it has the rest of the line.
                if quoted.starts_with(|c| closer(c).is_some()) {
                    continue;
                }
                break;
            }
            if text.len() <= MAX_SENTENCE {
                found.push(Sentence { text: text.trim_end(), line, listed: item.is_some() });
            }
        }
    }
    found
}

/// Who is speaking at the start of a line.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Own,
    /// Inside a block that this marker ends.
    Fenced(&'static str),
    /// The next paragraph is a quotation.
    Announced,
    Quoting,
}

impl Voice {
    /// Moves past `line`, and says whether the person is speaking in it.
    fn is_own(&mut self, line: &str) -> bool {
        let fence =
            ["```", "~~~", "\"\"\""].into_iter().find(|fence| line.matches(fence).count() % 2 == 1);
        let was = *self;
        *self = match (was, fence) {
            (Self::Fenced(end), _) if line.contains(end) => Self::Own,
            (Self::Fenced(_), _) => was,
            (_, Some(fence)) => Self::Fenced(fence),
            _ if line.ends_with("<mem-notes>") => Self::Fenced("</mem-notes>"),
            (Self::Quoting, _) if line.is_empty() => Self::Own,
            (Self::Announced, _) if !line.is_empty() => Self::Quoting,
            _ => was,
        };
        was == Self::Own && *self == Self::Own
    }
}

/// The text of a bulleted or numbered line.
pub(super) fn list_item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = match line.len() - unnumbered.len() {
        0 => Cues("- |* |•|·").after(line)?,
        1 | 2 => unnumbered.strip_prefix(['.', ')', '、', '）'])?,
        _ => return None,
    };
    let is_decimal = unnumbered.starts_with('.') && item.starts_with(|c: char| c.is_ascii_digit());
    (!is_decimal).then(|| item.trim_start())
}

/// Whether the line is one of mem's notices, or an injected memory with its id and date.
fn is_from_mem(line: &str) -> bool {
    let date = line.strip_prefix('[').and_then(|label| label.split(", ").nth(1));
    date.is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
        || ["mem already has this ", "mem 已经记着这条"].iter().any(|start| line.starts_with(start))
        || OWN_NOTICES.iter().any(|words| line.contains(words))
}

fn is_machine_text(line: &str) -> bool {
    let mut words = line.split([' ', '[', ']']).filter(|word| !word.is_empty());
    let is_clock =
        |word: &str| word.matches(':').count() >= 2 && word.matches(char::is_numeric).count() >= 6;
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    MACHINE_STARTS.opens(line)
        || LOG_LEVELS.contains(&first.trim_end_matches(':'))
        || (matches!(first, "error" | "warning")
            && second.ends_with(':')
            && second.contains(char::is_numeric))
        || first.ends_with("Error:")
        || first.ends_with("Exception:")
        || is_clock(first)
        || (first.starts_with(char::is_numeric) && is_clock(second))
        || (first == "at" && line.ends_with(')'))
        || (first.is_ascii()
            && line.strip_prefix(first).is_some_and(|rest| rest.starts_with(" = ")))
        || (Cues("const|let|var|export").opens(line) && line.contains('='))
        || (Cues("def|class|if|for|with").opens(line) && line.ends_with("):"))
        || line.ends_with('{')
        || line.ends_with(");")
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
