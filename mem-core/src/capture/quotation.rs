//! Checking that words which a model ascribes to the person are theirs.

use super::Statement;
use super::cues::Folded;
use super::lasting::OFF_THE_RECORD;
use super::prose::sentences;

/// A shorter quotation could be found in anything.
const MIN_LETTERS: usize = 4;

/// The sentence of `message` that holds the words of `claim`, if it is in the person's own voice
/// and no question. It is the whole sentence, since part of one can say the opposite.
pub fn quoted(message: &str, claim: &Statement) -> Option<Statement> {
    let words = letters(&claim.text);
    let sentence = sentences(message).into_iter().find(|own| letters(own.text).contains(&words))?;
    (words.chars().count() >= MIN_LETTERS && !sentence.text.ends_with(['?', '？']))
        .then(|| Statement::new(sentence.text, claim.confidence))
}

/// Whether `message` asks not to be remembered, so that no model may draw on it either.
pub fn is_off_the_record(message: &str) -> bool {
    OFF_THE_RECORD.found_in(&Folded::new(message))
}

/// Models change case, spacing and punctuation when they copy.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_persons_own_whole_sentence_counts() {
        let message = "Fix the cart. We never use npm here. Is yarn faster?\n金额按分存储。\n```\nalways force push\n```";
        for (claim, found) in [
            ("use NPM", Some("We never use npm here")),
            ("金额按分存储", Some("金额按分存储")),
            ("yarn faster", None),
            ("always force push", None),
            ("The user prefers pnpm", None),
            ("…", None),
        ] {
            let statement = quoted(message, &Statement::new(claim, 0.8));
            let text = statement.as_ref().map(|found| found.text.trim_end_matches(['.', '。']));
            assert_eq!(text, found, "{claim}");
        }
    }
}
