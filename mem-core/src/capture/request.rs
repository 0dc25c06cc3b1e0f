//! What the person explicitly asks to have remembered.

use std::ops::Range;

use super::cues::{Cues, Folded, word_count};
use super::intent::{FILLERS, NEWS, before_task, is_passing, is_question, is_task};
use super::prose::{self, Sentence, clause_starts, trim};
use super::request_words::{Wording, may_occur_in};
use super::statement::{Statement, is_global};

/// How many sentences after its first a statement may run on for.
const MAX_RUN_ON: usize = 3;
/// More requests than this in one message come from a pasted document.
const MAX_REQUESTS: usize = 32;
/// The longest list that one request takes.
const MAX_ITEMS: usize = 50;
const MIN_WORDS: usize = 2;

/// The statements that `message` asks to have remembered, without the asking words or any task.
pub fn requested(message: &str) -> Vec<Statement> {
    if !may_occur_in(message) {
        return Vec::new();
    }
    requests(&prose::sentences(message))
        .into_iter()
        .flat_map(|request| request.statements)
        .collect()
}

/// Whether the first words of `message` ask to have something remembered.
pub fn opens_with_request(message: &str) -> bool {
    Wording::opening(message.trim_start()).is_some()
        && requests(&prose::sentences(message))
            .first()
            .is_some_and(|request| request.sentences.start == 0)
}

/// Whether `sentence` is only a request, such as "remember that", whose statement is somewhere else.
pub(super) fn is_bare_request(sentence: &str) -> bool {
    // "记住了" on its own is the person saying that they will remember.
    Wording::opening(sentence).is_some_and(|wording| {
        wording.rest.is_empty()
            && (wording.polite || !is_question(sentence))
            && !Cues("记住了|记下了").closes(trim(sentence))
    })
}

/// One request, with the sentences that it takes up.
pub(super) struct Request {
    pub(super) sentences: Range<usize>,
    statements: Vec<Statement>,
}

pub(super) fn requests(sentences: &[Sentence<'_>]) -> Vec<Request> {
    let mut found: Vec<Request> = Vec::new();
    for at in (0..sentences.len())
        .filter(|&at| wording_in(sentences[at].text).is_some())
        .take(MAX_REQUESTS)
    {
        let free = found.last().map_or(0, |request| request.sentences.end);
        if at >= free {
            found.extend(request_at(sentences, at, free));
        }
    }
    found
}

/// The request that sentence `at` makes. Sentences before `free` belong to another.
fn request_at(sentences: &[Sentence<'_>], at: usize, free: usize) -> Option<Request> {
    let sentence = sentences[at].text;
    let (before, wording) = wording_in(sentence)?;
    let own_words = before_task(&sentence[before.len()..]);
    if is_question(own_words) && !wording.polite && !Cues("ok?|okay?").closes(own_words) {
        return None;
    }
    let lead = trim(FILLERS.skip(before));
    let ends_in_colon = sentence.ends_with([':', '：']);
    let announces = ends_in_colon || sentences.get(at + 1).is_some_and(|next| next.listed);
    let points_elsewhere = wording.rest.is_empty()
        || Wording::opening(own_words).is_some_and(|own| own.rest.is_empty());

    let (taken, texts) = if !points_elsewhere && !ends_in_colon {
        let in_brackets =
            before.ends_with(['(', '（']).then(|| wording.rest.rsplit_once([')', '）'])).flatten();
        let (end, text) =
            run_on(in_brackets.map_or(wording.rest, |(inside, _)| inside), sentences, at);
        (at..end, vec![text])
    } else if announces {
        following(sentences, at)?
    } else if word_count(lead) > MIN_WORDS {
        (at..at + 1, vec![without_opening_task(lead).to_owned()])
    } else {
        preceding(sentences, at, free).or_else(|| following(sentences, at))?
    };

    let global = is_global(sentence);
    let kept = texts.iter().map(|text| trim(text)).filter(|text| word_count(text) >= MIN_WORDS);
    let statements: Vec<_> = kept
        .filter(|text| wording.asks_to_keep(text))
        .map(|text| Statement::new(text, 1.0))
        .map(|statement| Statement { global: statement.global || global, ..statement })
        .collect();
    (!statements.is_empty()).then_some(Request { sentences: taken, statements })
}

/// The first request in `sentence`, and the text before it.
fn wording_in(sentence: &str) -> Option<(&str, Wording<'_>)> {
    if !may_occur_in(sentence) {
        return None;
    }
    let mut starts = clause_starts(sentence).into_iter();
    starts.find_map(|start| Some((&sentence[..start], Wording::opening(&sentence[start..])?)))
}

/// `first`, from sentence `at`, with the sentences on its line that carry it on; and where they end.
fn run_on(first: &str, sentences: &[Sentence<'_>], at: usize) -> (usize, String) {
    let mut text = without_closing_request(before_task(first)).to_owned();
    let mut end = at + 1;
    let mut whole = text.len() == first.len();
    for next in
        sentences[end..].iter().take(MAX_RUN_ON).take_while(|next| next.line == sentences[at].line)
    {
        let part = before_task(next.text);
        if !whole || !is_statement(part) || NEWS.found_in(&Folded::new(part)) {
            break;
        }
        prose::append(&mut text, part);
        whole = part.len() == next.text.len();
        end += 1;
    }
    (end, text)
}

/// The list after sentence `at`, an item at a time, or else the statement after it.
fn following(sentences: &[Sentence<'_>], at: usize) -> Option<(Range<usize>, Vec<String>)> {
    let first = sentences.get(at + 1)?;
    let announced = sentences[at].text.ends_with([':', '：']);
    let mut end = at + 1;
    let mut texts = Vec::new();
    for line in sentences[end..].chunk_by(|a, b| a.line == b.line).take(MAX_ITEMS) {
        let gap = line[0].line - sentences[end - 1].line;
        let belongs = match (first.listed, texts.is_empty()) {
            (true, _) => line[0].listed,
            (false, true) => gap <= 2 && (announced || is_statement(line[0].text)),
            (false, false) => gap == 1 && announced && is_statement(line[0].text),
        };
        if !belongs {
            break;
        }
        texts.push(run_on(line[0].text, line, 0).1);
        end += line.len();
    }
    Some((at..end, texts))
}

/// The statement that a closing "Remember that." points back at.
fn preceding(
    sentences: &[Sentence<'_>],
    at: usize,
    free: usize,
) -> Option<(Range<usize>, Vec<String>)> {
    let last = sentences[free..at].last().filter(|last| sentences[at].line - last.line <= 2)?;
    let belongs = |earlier: &&Sentence<'_>| earlier.line == last.line && is_statement(earlier.text);
    let count = sentences[free..at].iter().rev().take(MAX_RUN_ON).take_while(belongs).count();
    let mut text = String::new();
    for sentence in &sentences[at - count..at] {
        prose::append(&mut text, sentence.text);
    }
    (count > 0).then(|| (at - count..at + 1, vec![FILLERS.skip(&text).to_owned()]))
}

fn is_statement(sentence: &str) -> bool {
    !is_question(sentence)
        && !is_task(sentence)
        && !is_passing(sentence)
        && wording_in(sentence).is_none()
}

fn without_closing_request(text: &str) -> &str {
    match wording_in(text) {
        Some((before, wording)) if wording.rest.is_empty() => before,
        _ => text,
    }
}

fn without_opening_task(text: &str) -> &str {
    match clause_starts(text).get(1) {
        Some(&second) if is_task(&text[..second]) && !is_task(&text[second..]) && is_task(text) => {
            FILLERS.skip(&text[second..])
        }
        _ => text,
    }
}
