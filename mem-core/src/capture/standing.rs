//! Whether a claim says in so many words that it outlasts the task.
//!
//! In real sessions most sentences that read like a rule are a requirement of the feature in hand.
//! So the wording must be plain, and the less it says, the more the claim must stand on its own.

use super::claim::Claim;
use super::cues::{Cues, Folded, is_pause, word_count};
use super::features::{HEARSAY, HEDGES, TROUBLE};
use super::intent::{FILLERS, PASSING};
use super::prose::{clause_starts, own_words};
use super::reach::holds_everywhere;
use super::statement::PRESCRIBES;

/// A longer claim explains a design.
const MAX_WORDS: usize = 40;

/// Speaks of the time to come.
const HENCEFORTH: Cues = Cues(
    "from now on|from here on|going forward|^in future|^in the future|as a rule|^以后|^今后|^往后|项目以后|我们以后|\
     你以后|请以后|从现在起|从现在开始|从今",
);
/// Opens a clause on how the team or the person works, or on what they settled.
const CUSTOM: Cues = Cues(
    "we always|we never|we use|we only use|we don't use|we do not use|we prefer|our convention|our policy|\
     the convention|this repo uses|this project uses|this codebase uses|the project uses|the repo uses|in this repo|\
     in this project|in this codebase|i prefer|i always use|i always want|i never use|i never want|we decided|\
     we've decided|we have decided|i've decided|decided|decision:|we chose|we picked|we settled on|we went with|\
     we're going with|we agreed|我们统一|我们一律|我们从不|我们不用|我们用的是|我们约定|我们团队|我们项目|这个项目|\
     本项目|项目统一|我习惯|决定",
);
/// Settles a choice, wherever it stands: Chinese puts the topic first.
const SETTLES: Cues = Cues("我们决定|最后选了|最终选了|最终选用|最后决定|最终决定|敲定|拍板");
/// Opens an order that has no end.
const ORDERS: Cues = Cues("always|never|don't ever|do not ever");
const CHINESE_ORDERS: Cues = Cues("一律|永远不要|永远别|严禁|^禁止|统一用|统一使用");
/// After "always" or "never", these begin a report or an idiom.
const NO_VERB: Cues = Cues("mind|seen|been|had|heard|got|thought|the|a|an|on|in|at|true|false");
/// "这个项目" opens requests for work as often as rules.
const NAMES_PROJECT: Cues = Cues("这个项目|本项目|我们项目|我们团队");
const SAYS_HOW: Cues = Cues("用的是|只用|不用|都用|统一|一律|不要|不许|不能|禁止|必须|约定");

/// Whether `claim` is plainly meant to last.
pub(super) fn is_standing(claim: &Claim<'_>) -> bool {
    let (setting, words) = (claim.setting, own_words(claim.text));
    if setting.listed_rule {
        return true;
    }
    if !is_asserted(claim) {
        return false;
    }
    if HENCEFORTH.found_in(&words) || (holds_everywhere(claim.text) && PRESCRIBES.found_in(&words))
    {
        return true;
    }
    // In "it is set but never read" and in brackets, a clause speaks of what came before it.
    let is_free = |&at: &usize| at == 0 || claim.text[..at].trim_end().ends_with(is_pause);
    let clauses =
        || clause_starts(claim.text).into_iter().filter(is_free).map(|at| &claim.text[at..]);
    let is_order = clauses().any(is_endless_order) || CHINESE_ORDERS.found_in(&words);
    let is_custom = clauses().any(is_custom) || SETTLES.found_in(&words);
    !setting.before_question
        && ((is_order && !setting.after_task) || (is_custom && !TROUBLE.found_in(&words)))
}

/// Whether `claim` is short, firm, the person's own, and not tied to the moment or to a list of work.
pub(super) fn is_asserted(claim: &Claim<'_>) -> bool {
    let words = own_words(claim.text);
    !claim.setting.listed
        && !claim.setting.after_passing
        && word_count(claim.text) <= MAX_WORDS
        && ![PASSING, HEDGES, HEARSAY].iter().any(|cues| cues.found_in(&words))
}

fn is_endless_order(clause: &str) -> bool {
    ORDERS.after(FILLERS.skip(clause)).is_some_and(|rest| {
        // "Always fails" and "never called" have lost their subject.
        let verb = rest.split(' ').next().unwrap_or_default();
        let is_inflected = (verb.ends_with('s') && !verb.ends_with("ss"))
            || (verb.ends_with("ed") && !verb.ends_with("eed") && verb != "embed");
        !verb.is_empty() && !is_inflected && !NO_VERB.opens(rest)
    })
}

fn is_custom(clause: &str) -> bool {
    let clause = FILLERS.skip(clause);
    CUSTOM.opens(clause)
        && (!NAMES_PROJECT.opens(clause) || SAYS_HOW.found_in(&Folded::new(clause)))
}
