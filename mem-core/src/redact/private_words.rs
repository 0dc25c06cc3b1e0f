//! Remembers the person's private words and secrets, to hide them where a model repeats them.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};

use super::value::prefix_while;
use super::{FINDERS, Span, mask, private, shape};
use crate::language::words::requests::OFF_THE_RECORD;
use crate::language::words::secrets::{CHINESE_PARTICLES, FUNCTION_WORDS};
use crate::language::{fold, is_cjk};

/// A shorter part of a name, such as the `Mc` of `McAllister`, gives nothing away.
const MIN_PIECE: usize = 3;
/// A shorter secret, or one of letters alone such as `postgres`, is as likely to be met by chance.
const MIN_SECRET: usize = 6;
/// Each is looked for in every reply, so only the latest of a long list are.
const MAX_SECRETS: usize = 64;

/// The words that the person has said in one session only in private. They are never stored.
#[doc(hidden)]
#[derive(Debug, Clone, Default)]
pub struct PrivateWords {
    private: HashSet<String>,
    public: HashSet<String>,
    /// As typed. Away from its label, no rule would know a password.
    secrets: VecDeque<String>,
}

impl PrivateWords {
    /// Takes in a message of the person's, and returns whether it has a private part. A word that
    /// they use outside the tags is stored with that message, and so is not private.
    pub fn hear(&mut self, message: &str) -> bool {
        let parts = private::parts(message);
        for part in &parts {
            let inside = message[part.clone()].split_once('>').map_or("", |(_, inside)| inside);
            self.hear_in_private(inside);
        }
        self.hear_in_public(private::remove(message).as_deref().unwrap_or(message));
        self.hear_secrets(message);
        !parts.is_empty()
    }

    /// Whether the person has typed a secret that a model could repeat.
    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Takes in a message that is private as a whole, but for the words that say so.
    pub fn hear_off_the_record(&mut self, message: &str) {
        OFF_THE_RECORD.iter().for_each(|phrase| self.hear_in_public(phrase));
        self.hear_in_private(message);
    }

    fn hear_secrets(&mut self, message: &str) {
        let spans = FINDERS.iter().flat_map(|find| find(message));
        for secret in spans.chain(shape::password::find(message)).map(|span| &message[span]) {
            let is_telling = secret.len() >= MIN_SECRET && !secret.chars().all(char::is_alphabetic);
            if is_telling && !self.secrets.iter().any(|known| known == secret) {
                self.secrets.push_front(secret.to_owned());
                self.secrets.truncate(MAX_SECRETS);
            }
        }
    }

    fn hear_in_public(&mut self, message: &str) {
        for key in words(message).map(|word| key(&message[word])) {
            self.private.remove(&key);
            self.public.insert(key);
        }
    }

    fn hear_in_private(&mut self, message: &str) {
        let telling = words(message)
            .map(|word| &message[word])
            .filter(|word| !FUNCTION_WORDS.has(word) && !CHINESE_PARTICLES.is_part_of(word));
        let is_new = |word: &String| !self.public.contains(word) && *word != key("private");
        self.private.extend(telling.flat_map(keys).filter(is_new));
    }

    /// `text` with a marker for each secret, and for each private word in any case, in the plural
    /// or inside a name. It is borrowed exactly when it has none.
    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let secrets = self.secrets.iter().flat_map(|secret| text.match_indices(secret));
        let mut spans = Vec::from_iter(secrets.map(|(at, secret)| at..at + secret.len()));
        if !self.private.is_empty() {
            let is_private =
                |word: &Span| keys(&text[word.clone()]).any(|key| self.private.contains(&key));
            spans.extend(words(text).filter(is_private));
        }
        mask(text, spans).map_or(Cow::Borrowed(text), Cow::Owned)
    }
}

/// Each word of two letters or more. Chinese has no spaces, so there every two characters are one.
fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_spelled = |c: char| c.is_alphanumeric() && !is_cjk(c);
    text.char_indices().filter_map(move |(at, first)| {
        let second = text[at + first.len_utf8()..].chars().next()?;
        if is_cjk(first) {
            return is_cjk(second).then_some(at..at + first.len_utf8() + second.len_utf8());
        }
        let starts = is_spelled(first) && is_spelled(second) && !text[..at].ends_with(is_spelled);
        starts.then(|| at..at + prefix_while(&text[at..], is_spelled).len())
    })
}

/// The keys of `word` and of its pieces, as in `ZorblaxExport2`.
fn keys(word: &str) -> impl Iterator<Item = String> {
    let runs_on = |a: &u8, b: &u8| {
        !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
            && a.is_ascii_digit() == b.is_ascii_digit()
    };
    let pieces = word.as_bytes().chunk_by(runs_on).filter_map(|piece| str::from_utf8(piece).ok());
    let pieces = pieces.filter(|piece| (MIN_PIECE..word.len()).contains(&piece.len()));
    pieces.filter(|piece| !FUNCTION_WORDS.has(piece)).chain([word]).map(key)
}

/// One spelling for every case and number of a word.
fn key(word: &str) -> String {
    let word = fold(word).to_lowercase();
    let stem = word.trim_end_matches(['s', 'e']);
    if stem.len() > MIN_PIECE { stem.to_owned() } else { word }
}
