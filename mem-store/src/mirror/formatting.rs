//! Telling a formatter's work on an item from a person's edit.
//!
//! Comparing rendered Markdown would not do: memories are plain text, which formatters misread, so
//! that `src/**/*.ts and *.md` comes back as `src/\*_/_.ts and \*.md`.

use std::ops::Range;

use mem_core::language::is_unspaced;
use similar::{Algorithm, DiffOp, DiffTag};

use super::escape::{self, BREAK};

/// Comparing takes quadratic time at worst, and the store refuses a text long before this.
const MAX_BYTES: usize = 64 << 10;
/// What a formatter may put a backslash before.
const MARKUP: &str = "\\`*_~[]<>&#!|=+-$";

/// `saved` with the spelling of `written` wherever the two differ only in formatting. Both are the
/// words of an item, between its bullet and its mark.
pub(super) fn unformat(saved: &str, written: &str) -> String {
    if saved.len() > MAX_BYTES {
        return saved.to_owned();
    }
    let has_spans = escape::has_plain_spans(written);
    let (old, new) = (Tokens::of(written, has_spans), Tokens::of(saved, has_spans));
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old.keys, &new.keys);
    let is_edit = |step: &DiffOp| match step.tag() {
        DiffTag::Equal => false,
        DiffTag::Delete => old.keys[step.old_range()].iter().any(|key| *key != Key::Escape),
        DiffTag::Insert | DiffTag::Replace => true,
    };
    let (mut words, mut done) = (String::new(), 0);
    for run in steps.split(is_edit) {
        let mut equal = run.iter().filter(|step| step.tag() == DiffTag::Equal);
        let Some(first) = equal.next() else { continue };
        let last = equal.next_back().unwrap_or(first);
        let theirs = new.place(first.new_range().start..last.new_range().end);
        let ours = &written[old.place(run[0].old_range().start..last.old_range().end)];
        // Between two edits, signs alone agree by chance.
        if run.len() == steps.len() || ours.contains(char::is_alphanumeric) {
            words.extend([&saved[done..theirs.start], ours]);
            done = theirs.end;
        }
    }
    words += &saved[done..];
    // A formatter trades `*` and `_` in pairs.
    let parity = |words: &str| words.matches('_').count() % 2;
    if parity(&words) == parity(saved) { words } else { saved.to_owned() }
}

/// What a formatter leaves of a piece of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key<'a> {
    Word(&'a str),
    Char(char),
    Space,
    Break,
    /// That of a step in a list.
    Number,
    /// Emphasis or a bullet, which formatters take for each other at the start of a line.
    Star,
    Backticks,
    /// The bracket after a link, which counts as part of the token before it.
    AddressEnd,
    /// A backslash that Markdown has no need of. A formatter may drop it, but never adds one.
    Escape,
}

impl Key<'_> {
    /// Whether formatters add and drop spaces beside it.
    fn is_loose(self) -> bool {
        match self {
            Self::Word(_) | Self::Escape => false,
            Self::Char(c) => is_unspaced(c) || c == '|',
            _ => true,
        }
    }
}

#[derive(Default)]
struct Tokens<'a> {
    keys: Vec<Key<'a>>,
    places: Vec<Range<usize>>,
    in_span: bool,
    in_link: bool,
    in_address: bool,
}

impl<'a> Tokens<'a> {
    /// With `has_spans`, what stands between backticks counts as it is.
    fn of(words: &'a str, has_spans: bool) -> Self {
        let (mut tokens, mut start, mut at) = (Self::default(), 0, 0);
        while let Some(first) = words[at..].chars().next() {
            let (before, rest) = words.split_at(at);
            let reference = escape::reference(rest).filter(|_| !before.ends_with('\\'));
            let (c, length) = reference.unwrap_or((first, first.len_utf8()));
            let after = &rest[length..];
            let (key, more) = match tokens.line_start(rest).filter(|_| !tokens.in_span) {
                Some((key, whole)) => (Some(key), whole - length),
                None if c == '<' && after.starts_with(&BREAK[1..]) => {
                    (Some(Key::Break), BREAK.len() - 1)
                }
                None if first == '<' && !tokens.in_span && opens_address(before, after) => {
                    tokens.in_address = true;
                    (None, 0)
                }
                None if first.is_ascii_alphanumeric() => {
                    let whole = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
                    (Some(Key::Word(&rest[..whole])), whole - length)
                }
                None => (tokens.sign(before, c, after), 0),
            };
            tokens.in_span ^= has_spans && c == '`';
            at += length + more;
            // What has no key of its own belongs to the next token.
            if let Some(key) = key {
                tokens.push(key, std::mem::replace(&mut start, at)..at);
            }
        }
        tokens
    }

    /// The bullet or the number with which `rest` starts a line, and its length.
    fn line_start(&self, rest: &str) -> Option<(Key<'a>, usize)> {
        matches!(self.keys.last(), None | Some(Key::Break)).then_some(())?;
        let unnumbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let (key, after) = match unnumbered.len() == rest.len() {
            true => (Key::Star, rest.strip_prefix(['-', '+', '*'])?),
            false => (Key::Number, unnumbered.trim_start_matches('\\').strip_prefix(['.', ')'])?),
        };
        after.starts_with(char::is_whitespace).then_some((key, rest.len() - after.len()))
    }

    fn sign(&mut self, before: &str, c: char, after: &str) -> Option<Key<'a>> {
        self.in_link = c != ')' && (self.in_link || (c == '(' && before.ends_with(']')));
        self.in_address &= !c.is_whitespace();
        let is_step =
            || before.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(['.', ')']);
        Some(match c {
            _ if c.is_whitespace() => Key::Space,
            '`' => Key::Backticks,
            _ if self.in_span => Key::Char(c),
            '*' | '_' => Key::Star,
            '\\' if after.starts_with(|c| MARKUP.contains(c)) || is_step() => return None,
            '\\' if after.starts_with(|c: char| c.is_ascii_punctuation()) => Key::Escape,
            '\'' if self.in_link => Key::Char('"'),
            '>' if self.in_address && !word(after).contains('>') => {
                self.in_address = false;
                Key::AddressEnd
            }
            _ => Key::Char(c),
        })
    }

    fn push(&mut self, key: Key<'a>, place: Range<usize>) {
        let last = self.keys.last().copied();
        let goes_on = (key == Key::Backticks && last == Some(key)) || key == Key::AddressEnd;
        if let Some(last) = self.places.last_mut().filter(|_| goes_on) {
            last.end = place.end;
        } else if key != Key::Space || last.is_some_and(|last| !last.is_loose()) {
            if key.is_loose() && last == Some(Key::Space) {
                self.keys.pop();
                self.places.pop();
            }
            self.keys.push(key);
            self.places.push(place);
        }
    }

    /// Where these tokens, of which there is at least one, stand in the text.
    fn place(&self, tokens: Range<usize>) -> Range<usize> {
        self.places[tokens.start].start..self.places[tokens.end - 1].end
    }
}

/// A linter puts a bare link or mail address in angle brackets.
fn opens_address(before: &str, after: &str) -> bool {
    !before.ends_with('\\') && ["://", "www.", "@"].iter().any(|sign| word(after).contains(sign))
}

/// As much of `text` as a linter may take for a link.
fn word(text: &str) -> &str {
    text.split(['<', ' ']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_formatters_make_of_an_item_is_undone() {
        for (written, saved) in [
            ("Keep __version__ and *only* that", "Keep **version** and _only_ that"),
            ("Lint lib/**/*.js and *.css", r"Lint lib/\*_/_.js and \*.css"),
            ("It is 2 * 8 * 9", "It is 2 *8* 9"),
            (r"\(\w+\.\w+\) in D:\_tmp\", r"(\\w+.\\w+) in D:\_tmp\\"),
            ("缓存用Redis7，*不要*用`etcd`", "缓存用 Redis7，_不要_ 用 `etcd`"),
            (
                "Ask ops@example.com, https://example.com/a",
                "Ask <ops@example.com>, <https://example.com/a>",
            ),
            ("See [it](x.md 'Title')", "See [it](x.md \"Title\")"),
            ("&#35; &lt;i> &amp;lt; &lt;br>", r"\# \<i> \&lt; \<br>"),
            ("Do:<br>\n  1. a<br>\n  2. b<br>\n  * c", "Do:<br>1. a<br>1. b<br>-   c"),
            ("&#96;``sh<br>\n  ls<br>\n  &#96;``", "\\``sh<br>ls<br>``"),
            ("/**<br>\n  &#32;* a<br>\n  &#32;* b", "/**<br>&#32;_ a<br>&#32;_ b"),
            ("&lt;a href='https://example.com'>", "&lt;a href='<https://example.com'>>"),
            ("&lt;a href=http://a.example>&lt;b> c", "&lt;a href=<http://a.example>&lt;b>> c"),
            ("Slow **Why:** it  is", "Slow __Why:__ it is"),
        ] {
            assert_eq!(unformat(saved, written), written);
        }
    }

    #[test]
    fn an_edit_stands_however_small() {
        for (written, saved) in [
            ("Lint *.js", "Lint **/*.js"),
            ("Keys start with tmp_", "Keys start with tmp*"),
            ("Use the data base", "Use the database"),
            ("Call it myvar", "Call it my_var"),
            ("Clear / tmp", "Clear /tmp"),
            ("Keep n < 5", "Keep n > 5"),
            ("Quote with '", "Quote with \""),
            ("Match a.b", r"Match a\.b"),
            (r"Match `a\*` or `_b_`", "Match `a*` or `*b*`"),
            ("Push often", "Push **often**"),
            ("Wait 3. Then go", "Wait 5. Then go"),
            ("部署到东京。", "部署到东京？"),
            ("", "_"),
        ] {
            assert_eq!(unformat(saved, written), saved);
        }
    }

    #[test]
    fn an_edit_that_was_formatted_keeps_the_spelling_of_the_rest() {
        let written = "On Monday run __main__.py with *.toml, 用Redis缓存";
        let saved = r"On Friday run **main**.py with \*.toml, 用 Valkey 缓存";
        assert_eq!(
            unformat(saved, written),
            "On Friday run __main__.py with *.toml, 用 Valkey 缓存"
        );
    }
}
