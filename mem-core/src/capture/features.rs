//! The numbers that describe a claim to the head: its meaning, its cues, its setting and its words.

use super::claim::Claim;
use super::cues::{Cues, Folded, is_han, word_count};
use super::intent::{NEWS, PASSING, STANDING, is_task, opens_with_order};
use super::prose::{clause_starts, own_words};
use super::statement::{DECIDES, EVERYWHERE, LOCAL, PERSONAL, PRESCRIBES};
use crate::Embedding;

const MEANING: usize = 384;
const SIGNS: usize = CUES.len() + 16;
/// Words and pairs of words are hashed into this many features.
const BUCKETS: usize = 4096;
/// How many features there are.
pub const WIDTH: usize = MEANING + SIGNS + BUCKETS;

/// The scales set how freely training may lean on each group. Cross-validation chose them.
const MEANING_SCALE: f32 = 2.5;
const SIGN_SCALE: f32 = 0.5;
const WORDS_SCALE: f32 = 1.2;

pub(super) const HEDGES: Cues = Cues(
    "maybe|might|perhaps|not sure|wonder|wondering|thinking about|thinking of|considering|what if|someday|some day|\
     one day|at some point|eventually|would be|could|probably|i guess|suppose|imagine|hypothetically|tempted|\
     feel like|haven't decided|undecided|i wish|if we|leaning|whether|也许|或许|可能|要不|说不定|没准|在想|考虑一下|\
     在考虑|纠结|没想好|还没定|要是|假如|假设|万一|哪天|有空|感觉|好像|试试|玩玩|有点想|以后再说|再说吧|倾向|\
     还得*商量|如果我们|再考虑",
);
pub(super) const HEARSAY: Cues = Cues(
    "says|said|claims|suggests|suggested|thinks|according to|i heard|i read|apparently|someone|some people|used to|\
     my old|my last|my previous|docs say|told me|blog|reddit|article|saying|听说|据说|有人说|他说|她说|里说|上说|\
     事说|户说|网上|文章|上家|以前|别的团队|网说|档说|客说|跟我说他|写着|他们|朋友|者说|作者",
);
pub(super) const TROUBLE: Cues = Cues(
    "fails|failing|failed|broken|crash|crashes|crashing|bug|error|hangs|keeps|returns|shows|throws|times out|wrong|\
     doesn't work|not working|报错|失败|崩|卡|挂了|不对|不生效|没生效|出错|白屏|不了|老是|总是|闪",
);
const CUES: [Cues; 18] = [
    STANDING,
    PASSING,
    DECIDES,
    PRESCRIBES,
    EVERYWHERE,
    PERSONAL,
    LOCAL,
    NEWS,
    HEDGES,
    HEARSAY,
    TROUBLE,
    FROM_NOW_ON,
    Cues("because|since|otherwise|so that|因为|由于|否则|不然|免得|毕竟"),
    Cues("instead of|rather than|^not|over|in favour of|in favor of|而不是|^不是|^不用|^不要|^别"),
    Cues("this|that|these|those|这个|那个|这里|这段|这行|这块|这些|这两"),
    Cues("all|every|any|each|only|everything|anything|所有|全部|都|每个|只"),
    Cues("^it|^they|^that|^this is|^that's|^it's|^它|^这样|^那样"),
    Cues("一下|帮我|看看|先|一个|加个|for me|let me|quickly|again"),
];
const SETTLED: Cues = Cues(
    "we decided|we've decided|we have decided|i've decided|^decided|^decision|we chose|we picked|we settled on|\
     we went with|we're going with|we agreed|我们决定|^决定|最终决定|最后决定|最后选|最终选|敲定|拍板",
);
const FROM_NOW_ON: Cues = Cues(
    "from now on|from here on|going forward|^in future|^in the future|as a rule|we always|we never|we prefer|\
     our convention|our policy|we only use|^always use|^always run|^always write|^always add|^always put|\
     ^always keep|^always ask|^always check|^never use|^never run|^never commit|^never push|^never edit|^never add|\
     ^never log|^never touch|i always use|i always want|i never want|i never use|i prefer*over|i prefer*to|^we use|\
     repo uses|project uses|^we don't use|don't ever|^以后|^今后|^往后|项目以后|我们以后|从现在|从今|一律|永远不|\
     严禁|我们统一|项目统一|我习惯|我们从不|我们不用|我们用的是|项目用的是",
);

/// The features of `claim` that are not zero, each with its index.
pub fn features(claim: &Claim<'_>, meaning: &Embedding) -> Vec<(usize, f32)> {
    let meaning =
        meaning.values().iter().take(MEANING).map(|value| value * MEANING_SCALE).enumerate();
    let folded = own_words(claim.text);
    let signs = signs(claim, &folded).enumerate().filter(|&(_, present)| present);
    let buckets = buckets(folded.as_str());
    let share = WORDS_SCALE / (buckets.len() as f32).sqrt();
    meaning
        .chain(signs.map(|(index, _)| (MEANING + index, SIGN_SCALE)))
        .chain(buckets.into_iter().map(|bucket| (MEANING + SIGNS + bucket, share)))
        .collect()
}

/// Whether `text` has a cue that seldom misleads, and none that casts doubt on it.
fn is_plainly_lasting(text: &Folded) -> bool {
    [FROM_NOW_ON, SETTLED, EVERYWHERE].iter().any(|cues| cues.found_in(text))
        && ![PASSING, HEDGES, HEARSAY, TROUBLE].iter().any(|cues| cues.found_in(text))
}

fn signs(claim: &Claim<'_>, folded: &Folded) -> impl Iterator<Item = bool> {
    let (setting, words) = (claim.setting, word_count(claim.text));
    let others: [bool; SIGNS - CUES.len()] = [
        // Always present, so its weight is the intercept.
        true,
        claim.text.contains(is_han),
        is_task(claim.text),
        opens_with_order(claim.text),
        clause_starts(claim.text)
            .into_iter()
            .skip(1)
            .any(|start| opens_with_order(&claim.text[start..])),
        is_plainly_lasting(folded),
        words < 5,
        words < 8,
        words > 14,
        setting.corrects,
        setting.insists,
        setting.aside,
        setting.before_question,
        setting.before_task,
        setting.after_task,
        setting.after_passing,
    ];
    others.into_iter().chain(CUES.map(|cues| cues.found_in(folded)))
}

/// The buckets of each word and each pair of neighbours, where a Chinese character is a word.
fn buckets(folded: &str) -> Vec<usize> {
    let runs = folded.split(|c: char| !c.is_alphanumeric() && c != '\'');
    let words = runs.flat_map(|run| run.split_inclusive(is_han)).flat_map(|piece| {
        let (latin, han) = piece.split_at(piece.find(is_han).unwrap_or(piece.len()));
        [latin, han]
    });
    let mut buckets = Vec::new();
    let mut previous = "";
    for word in words.filter(|word| !word.is_empty()) {
        buckets.extend([bucket(&[word]), bucket(&[previous, " ", word])]);
        previous = word;
    }
    buckets.sort_unstable();
    buckets.dedup();
    buckets
}

/// FNV-1a, because the weights need a hash that is the same in every release and on every machine.
fn bucket(parts: &[&str]) -> usize {
    let bytes = parts.iter().flat_map(|part| part.bytes());
    let hash = bytes
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (hash ^ (hash >> 16)) as usize % BUCKETS
}
