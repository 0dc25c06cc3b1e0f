//! Cuts English, Chinese or mixed text into words, single Han characters and punctuation.

/// Characters that hold a name, path, flag or URL together.
const JOINERS: &str = "._-/@+#*'’=:~$%";

/// What a piece of text is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A word, number, name, path or flag.
    Word,
    /// The text between a pair of backticks.
    Code,
    /// One character of a script that is written without spaces.
    Han,
    /// The end of a clause.
    Comma,
    /// The end of a sentence.
    Stop,
    /// Any other sign.
    Sign,
}

/// A slice of the text and the byte at which it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    pub(crate) shape: Shape,
}

impl Piece<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The pieces of `text` in order, without white space and quotation marks.
pub(crate) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if let Some(code) = code_span(rest) {
            found.push(Piece { text: code.trim(), start: start + 1, shape: Shape::Code });
            start += code.len() + 2;
        } else if is_word_char(first) {
            let run = &rest[..word_length(rest)];
            push_run(&mut found, run, start, text[..start].ends_with(' '));
            start += run.len();
        } else {
            let text = &rest[..first.len_utf8()];
            found.extend(shape_of(first).map(|shape| Piece { text, start, shape }));
            start += text.len();
        }
    }
    found
}

/// Whether `c` belongs to Chinese, Japanese or Korean script.
pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{2ffff}')
}

fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() && !is_han(c)) || JOINERS.contains(c)
}

fn shape_of(c: char) -> Option<Shape> {
    match c {
        '\n' | '。' | '!' | '！' | '?' | '？' | ';' | '；' => Some(Shape::Stop),
        ',' | '，' | '：' | '(' | ')' | '（' | '）' | '—' | '–' => Some(Shape::Comma),
        '"' | '“' | '”' | '‘' | '「' | '」' | '`' => None,
        _ if c.is_whitespace() => None,
        _ if is_han(c) => Some(Shape::Han),
        _ => Some(Shape::Sign),
    }
}

fn code_span(rest: &str) -> Option<&str> {
    let inner = rest.strip_prefix('`')?;
    let end = inner.find(['`', '\n'])?;
    (inner[end..].starts_with('`') && !inner[..end].trim().is_empty()).then(|| &inner[..end])
}

/// The length of the word that starts `rest`, taking in `1,000`, `unwrap()` and `docs/部署.md`.
fn word_length(rest: &str) -> usize {
    let mut end = 0;
    loop {
        end += rest[end..].find(|c| !is_word_char(c)).unwrap_or(rest.len() - end);
        let (word, after) = rest.split_at(end);
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let after_han = || after.trim_start_matches(is_han);
        let opens_extension = |text: &str| {
            text.strip_prefix('.').is_some_and(|e| e.starts_with(|c: char| c.is_ascii_lowercase()))
        };
        if word.ends_with(|c: char| c.is_ascii_digit())
            && after.strip_prefix(',').is_some_and(|group| digits(group) == 3)
        {
            end += 1;
        } else if word.ends_with('/') && opens_extension(after_han()) {
            end = rest.len() - after_han().len();
        } else {
            return end + if after.starts_with("()") { 2 } else { 0 };
        }
    }
}

/// Parts a run of word characters from the quotes, emphasis and punctuation around it.
fn push_run<'a>(found: &mut Vec<Piece<'a>>, run: &'a str, start: usize, after_space: bool) {
    // The dot of `git add .` is an argument, and ends no sentence.
    if run == "." && after_space {
        return found.push(Piece { text: run, start, shape: Shape::Word });
    }
    let is_glob = run.contains('/') || run.starts_with("*.");
    let wraps = |c| matches!(c, '\'' | '’' | ':') || (c == '*' && !is_glob);
    let opened = run.trim_start_matches(wraps);
    let text = opened.trim_end_matches(|c| c == '.' || wraps(c));
    let word_start = start + run.len() - opened.len();
    if !text.is_empty() {
        // The dashes of `git checkout -- .` are an argument too.
        let is_dash =
            matches!(text, "-" | "--") && found.last().is_none_or(|last| last.text != "checkout");
        let shape = if is_dash { Shape::Comma } else { Shape::Word };
        found.push(Piece { text, start: word_start, shape });
    }
    let trailing = if opened.is_empty() { run } else { &opened[text.len()..] };
    let start = start + run.len() - trailing.len();
    if trailing.contains('.') && !matches!(text, "e.g" | "i.e" | "vs") {
        found.push(Piece { text: trailing, start, shape: Shape::Stop });
    } else if trailing.contains(':') {
        found.push(Piece { text: trailing, start, shape: Shape::Comma });
    }
}
