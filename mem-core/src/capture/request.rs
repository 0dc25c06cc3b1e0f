//! What the person explicitly asks to have remembered.

use std::ops::Range;

use super::intent::{before_task, hands_over, is_passing, is_question, is_task};
use super::list::{inline_list, list_statements};
use super::omission::{Omission, OmissionReason};
use super::rules::{self, SplitRules};
use super::scope::holds_everywhere;
use super::sentence::{Sentence, own_sentences};
use super::statement::Statement;
use super::trigger::{Trigger, is_clause, may_occur_in, subject};
use crate::language::words::intent::FILLERS;
use crate::language::words::requests::{REACTS, SEEKS_ASSENT};
use crate::language::{
    clause_starts, ends_in_colon, is_blank, list_item, trim, unquoted, word_count,
};

/// How many sentences a closing "Remember that." can point back at.
const MAX_POINTED_AT: usize = 3;
/// More rules than this in one message come from a pasted document.
const MAX_RULES: usize = 50;
const MIN_WORDS: usize = 2;

/// The statements that `message` asks to have remembered, without the asking words or any task.
pub fn requested(message: &str) -> Vec<Statement> {
    if !may_occur_in(message) {
        return Vec::new();
    }
    let requests = requests(message, &own_sentences(message));
    requests.into_iter().flat_map(|request| request.statements).collect()
}

/// Whether the first words of `message` ask to have something remembered.
pub fn opens_with_request(message: &str) -> bool {
    let first_line = message.trim_start().lines().next().unwrap_or_default();
    Trigger::naming(first_line).is_some()
        && requests(message, &own_sentences(message))
            .first()
            .is_some_and(|request| request.sentences.start == 0 && !request.statements.is_empty())
}

/// One request, with the sentences that it takes up.
pub(crate) struct RememberRequest {
    pub(crate) sentences: Range<usize>,
    /// The lines of the list that it stands above.
    pub(super) lines: Range<usize>,
    pub(super) omitted: Vec<Omission>,
    statements: Vec<Statement>,
}

/// The requests among the `sentences` of `message`.
pub(crate) fn requests(message: &str, sentences: &[Sentence<'_>]) -> Vec<RememberRequest> {
    let lines = Vec::from_iter(message.lines());
    let message = SplitMessage { lines: &lines, sentences };
    let (mut found, mut room) = (Vec::<RememberRequest>::new(), MAX_RULES);
    for at in 0..sentences.len() {
        let free = found.last().map_or(0, |request| request.sentences.end);
        let Some(mut request) = (at >= free).then(|| message.request_at(at, free)).flatten() else {
            continue;
        };
        let surplus = request.statements.split_off(room.min(request.statements.len()));
        room -= request.statements.len();
        let first = surplus.into_iter().next();
        let is_full = first.is_some() || found.len() == MAX_RULES;
        request
            .omitted
            .extend(first.map(|first| Omission { text: first.text, why: OmissionReason::TooMany }));
        found.push(request);
        if is_full {
            break;
        }
    }
    found
}

struct SplitMessage<'a> {
    lines: &'a [&'a str],
    sentences: &'a [Sentence<'a>],
}

impl SplitMessage<'_> {
    /// The request that sentence `at` makes. Sentences before `free` belong to another.
    fn request_at(&self, at: usize, free: usize) -> Option<RememberRequest> {
        let Sentence { text: sentence, line, .. } = self.sentences[at];
        let (before, trigger) = trigger_in(sentence)?;
        let own_words = before_task(&sentence[before.len()..]);
        if is_question(own_words) && !trigger.polite && !SEEKS_ASSENT.closes(own_words) {
            return None;
        }
        let lead = trim(FILLERS.skip(before));
        let points_elsewhere = trigger.rest.is_empty()
            || Trigger::opening(own_words).is_some_and(|own| own.rest.is_empty());
        let rest_of_line = || self.lines[line].split_once(trigger.rest).map(|(_, rest)| rest);
        let inline = (trigger.rest.starts_with('1'))
            .then(|| inline_list(&[trigger.rest, rest_of_line()?].concat()))
            .flatten();

        let (mut start, mut lines) = (at, line..line);
        let heads_list = self.heads_list(at, &trigger);
        let cut = if heads_list {
            let (items, count) = list_statements(subject(trigger.rest), &self.lines[line + 1..]);
            lines.end = line + 1 + count;
            self.listed(at, items, lines.end)
        } else if let Some(items) = inline {
            self.listed(at, items, line + 1)
        } else if trigger.names_a_thing {
            return None;
        } else if !points_elsewhere {
            let bracketed =
                before.ends_with(['(', '（']).then(|| trigger.rest.rsplit_once([')', '）']));
            let first = bracketed.flatten().map_or(trigger.rest, |(inside, _)| inside);
            rules::cut(without_closing_request(first), self.carrying_on(at, &trigger))
        } else if word_count(lead) > MIN_WORDS && !REACTS.opens(lead) {
            rules::cut(without_opening_task(lead), [].into_iter())
        } else if self.sentences[at].listed {
            // A numbered "just note it" answers the model's question, not the line beside it.
            return None;
        } else if let Some(first) = self.pointed_at(at, free) {
            start = first;
            let later = self.sentences[first + 1..at].iter().map(|sentence| sentence.text);
            SplitRules { taken: 0, ..rules::cut(FILLERS.skip(self.sentences[first].text), later) }
        } else {
            let next = self.sentences.get(at + 1).filter(|next| {
                next.line - line <= 2 && is_statement(next.text) && !REACTS.opens(next.text)
            })?;
            let cut = rules::cut(next.text, self.carrying_on(at + 1, &trigger));
            SplitRules { taken: cut.taken + 1, ..cut }
        };

        let sentences = start..at + 1 + cut.taken;
        let mut request =
            RememberRequest { sentences, lines, omitted: Vec::new(), statements: Vec::new() };
        let after_task =
            is_task(before) || self.sentences[..at].iter().any(|one| is_task(one.text));
        // The request's own words speak for all its rules, and a rule's for itself alone.
        let asking = if heads_list { sentence } else { sentence.trim_end_matches(trigger.rest) };
        let mut omitted = cut.omitted;
        for (nth, rule) in cut.rules.iter().enumerate() {
            // A mere "keep in mind" vouches for its own sentence, and not for what follows that.
            let (rule, after_task) = (trim(rule), after_task || (nth > 0 && !heads_list));
            let why = (word_count(rule) < MIN_WORDS).then_some(OmissionReason::TooShort);
            if let Some(why) = why.or_else(|| trigger.refuses(rule, after_task)) {
                omitted.push((rule.to_owned(), why));
                continue;
            }
            let statement = Statement::new(rule, 1.0);
            let global = statement.global || holds_everywhere(asking);
            request.statements.push(Statement { global, ..statement });
        }
        // Nobody expects "don't forget the tests" to be saved.
        if !trigger.is_reminder() {
            let told = omitted.iter().map(|(text, why)| (trim(text).to_owned(), *why));
            let told = told.filter(|(text, _)| !text.is_empty());
            request.omitted.extend(told.map(|(text, why)| Omission { text, why }));
        }
        (!request.statements.is_empty() || !request.omitted.is_empty()).then_some(request)
    }

    /// Whether sentence `at` ends its line, and announces what stands under it.
    fn heads_list(&self, at: usize, trigger: &Trigger<'_>) -> bool {
        let Sentence { text, line, listed } = self.sentences[at];
        let below = self.lines[line + 1..].iter().find(|line| !is_blank(line));
        let is_above_list = !listed && below.is_some_and(|below| list_item(below.trim()).is_some());
        let awaits_more = trigger.rest.is_empty() || trigger.names_a_thing;
        below.is_some()
            && self.lines[line].trim_end().ends_with(text)
            && (ends_in_colon(text) || (is_above_list && awaits_more))
    }

    /// The `items` of the list that sentence `at` announces, which ends before line `end`.
    fn listed(&self, at: usize, items: Vec<String>, end: usize) -> SplitRules {
        let taken = self.sentences[at + 1..].iter().take_while(|next| next.line < end).count();
        let (tasks, rules): (Vec<_>, _) = (items.into_iter())
            .partition(|item| is_question(item) || (hands_over(item) && is_task(item)));
        let omitted = tasks.into_iter().map(|task| (task, OmissionReason::Task)).collect();
        SplitRules { rules, omitted, taken }
    }

    /// The sentences after `at` that may belong to its request: those on its line, or after a plain
    /// "Remember:" those of its paragraph.
    fn carrying_on(&self, at: usize, trigger: &Trigger<'_>) -> impl Iterator<Item = &str> {
        let reach = usize::from(trigger.is_explicit() && !self.sentences[at].listed);
        let belongs = move |pair: &&[Sentence<'_>]| {
            pair[1].line - pair[0].line <= reach && trigger_in(pair[1].text).is_none()
        };
        self.sentences[at..].windows(2).take_while(belongs).map(|pair| pair[1].text)
    }

    /// The first sentence of the statement that a closing "Remember that." points back at.
    fn pointed_at(&self, at: usize, free: usize) -> Option<usize> {
        let earlier = &self.sentences[free..at];
        let last = earlier.last().filter(|last| self.sentences[at].line - last.line <= 2)?;
        let belongs = |one: &&Sentence<'_>| one.line == last.line && is_statement(one.text);
        let count = earlier.iter().rev().take(MAX_POINTED_AT).take_while(belongs).count();
        (at - count..at).find(|&first| {
            let text = FILLERS.skip(self.sentences[first].text);
            let states = is_clause(text) || (first + 1 == at && word_count(text) > MIN_WORDS);
            states && !REACTS.opens(text)
        })
    }
}

/// The first request in `sentence`, and the text before it.
fn trigger_in(sentence: &str) -> Option<(&str, Trigger<'_>)> {
    if !may_occur_in(sentence) {
        return None;
    }
    // Chinese puts its topic first with no comma: "写接口的原则请你记住".
    let pleas = unquoted(sentence)
        .filter(|&(at, c)| matches!(c, '请' | '請') && !sentence[..at].ends_with(['申', '邀']));
    let starts = clause_starts(sentence).into_iter().chain(pleas.map(|(at, _)| at).take(1));
    let found = starts.filter_map(|at| Some((&sentence[..at], Trigger::naming(&sentence[at..])?)));
    found.min_by_key(|(_, trigger)| trigger.names_a_thing)
}

fn is_statement(sentence: &str) -> bool {
    !is_question(sentence)
        && !is_task(sentence)
        && !is_passing(sentence)
        && trigger_in(sentence).is_none()
}

fn without_closing_request(text: &str) -> &str {
    match trigger_in(text) {
        Some((before, trigger)) if trigger.rest.is_empty() => before,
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
