//! Runs the examples and counter-examples of every word list.

use crate::language::{Lexicon, Phrases, fold, tokens};

struct List {
    file: &'static str,
    name: &'static str,
    matching: &'static str,
    phrases: Phrases,
    yes: &'static [&'static str],
    no: &'static [&'static str],
}

const LISTS: &[List] = &include!(concat!(env!("OUT_DIR"), "/examples.rs"));

impl List {
    fn matches(&self, text: &str) -> bool {
        match self.matching {
            "anywhere" => self.phrases.found_in(text),
            "start" => self.phrases.opens(text),
            "end" => self.phrases.closes(text),
            "word" => self.phrases.has(text),
            "exact" => self.phrases.has_exactly(text),
            "part" => self.phrases.is_part_of(text),
            "suffix" => self.phrases.is_suffix_of(text),
            "longest" => self.wins_in(text),
            other => panic!("{}: {}: `{other}` is no way to match", self.file, self.name),
        }
    }

    /// Whether a parser that takes the longest phrase of this file at each step meets this list.
    fn wins_in(&self, text: &str) -> bool {
        let all = LISTS.iter().filter(|list| (list.file, list.matching) == (self.file, "longest"));
        let lexicon = Lexicon::new(&Vec::from_iter(all.map(|list| (list.name, list.phrases))));
        let (tokens, mut at) = (tokens(text), 0);
        while at < tokens.len() {
            match lexicon.longest(&tokens[at..]) {
                Some((name, _)) if name == self.name => return true,
                found => at += found.map_or(1, |(_, length)| length),
            }
        }
        false
    }
}

#[test]
fn every_list_matches_its_examples_and_no_counter_example() {
    let mut wrong = Vec::new();
    for list @ List { file, name, yes, no, .. } in LISTS {
        let missed = yes.iter().filter(|text| !list.matches(text));
        wrong.extend(missed.map(|text| format!("{file}: {name} misses {text:?}")));
        let matched = no.iter().filter(|text| list.matches(text));
        wrong.extend(matched.map(|text| format!("{file}: {name} matches {text:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_phrase_is_spelled_so_that_it_can_match() {
    let folding =
        LISTS.iter().filter(|it| matches!(it.matching, "anywhere" | "start" | "end" | "word"));
    for List { file, name, phrases, .. } in folding {
        for phrase in phrases.iter() {
            assert_eq!(
                phrase,
                fold(phrase),
                "{file}: {name}: use lower case and simplified Chinese"
            );
        }
    }
}
