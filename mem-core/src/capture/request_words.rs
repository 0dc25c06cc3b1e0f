//! The words that ask for something to be remembered, and their look-alikes.

use super::cues::{Cues, Folded, is_pause};
use super::intent::{FILLERS, STANDING, is_passing};
use super::prose::trim;

/// Every request holds one of these, so a message without any needs no closer look.
const STEMS: [&str; 20] = [
    "remember",
    "mind",
    "forget",
    "memor",
    "note",
    "future",
    "save",
    "store",
    "down",
    "jot",
    "记",
    "記",
    "忘",
    "存下",
    "存一下",
    "存起",
    "保存",
    "存到",
    "存进",
    "存進",
];

/// How much a phrase says about what follows it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Force {
    /// Names the memory itself, so whatever follows is meant.
    Explicit,
    /// Usually a request, but also a feature's name or the start of a reminiscence.
    Usual,
    /// A request only when a pause or the sentence's end follows: "save this: …", not "save this to a file".
    Alone,
    /// Usually a reminder within the task, and a request only before a standing rule.
    Reminder,
}

const PHRASES: [(Force, Cues); 4] = [
    (
        Force::Explicit,
        Cues(
            "save to memory|save to your memory|save this to memory|save this to your memory|save that to memory|\
             save it to memory|save this in memory|save this in your memory|save this as a memory|add to memory|\
             add to your memory|add this to memory|add this to your memory|add that to memory|add that to your memory|\
             store this in your memory|put this in your memory|commit this to memory|commit that to memory|\
             commit to memory|note for the future|note for future|note for next time|note for later|note to self|\
             for future reference|for future sessions|保存到记忆|存到记忆|存进记忆|存入记忆|加到记忆|加入记忆|\
             添加到记忆|写进记忆|写入记忆|写到记忆|记到记忆|记入记忆|保存到长期记忆|存到长期记忆|写入长期记忆",
        ),
    ),
    (
        Force::Usual,
        Cues(
            "remember|memorize|memorise|keep in mind|keep this in mind|keep that in mind|bear in mind|\
             bear this in mind|bear that in mind|don't forget|dont forget|do not forget|never forget|make a note|\
             make a note of|make note|make a mental note|take note|note down|jot down|记住|记一下|记下|记下来|记着|\
             记好|记牢|牢记|谨记|切记|记一笔|记一条|记个事|记在心里",
        ),
    ),
    (
        Force::Alone,
        Cues(
            "save this|save that|store this|note this|note that down|note this down|write this down|write that down|\
             jot this down|jot that down|something to remember|one thing to remember|things to remember|\
             a few things to remember|two things to remember|one thing to keep in mind|things to keep in mind|\
             something to keep in mind|记录一下|记录下来|记录下|保存下来|保存一下|存下来|存一下|存起来|备忘",
        ),
    ),
    (
        Force::Reminder,
        Cues(
            "remember to|don't forget to|dont forget to|do not forget to|keep in mind to|记得|别忘了|别忘记|不要忘了|\
             不要忘记|记住了",
        ),
    ),
];

/// Asks politely, so that a question mark does not make a question.
const POLITE: Cues =
    Cues("can you|could you|would you|will you|can u|能不能|能否|可以|能|你能|你可以");
const LEAD_INS: Cues = Cues(
    "please|just|now|do|always|kindly|make sure you|make sure to|be sure to|i want you to|i need you to|\
     i'd like you to|you should|you must|you need to|let's|important|quick|a|你|请|帮我|帮忙|给我|替我|要|得|一定|\
     务必|千万|先|再|也|顺便|以后|都|需要|希望你|我希望你",
);
/// Stands for the statement, before a Chinese verb.
const FRONTED: Cues = Cues(
    "把这条|把这一条|把这点|把这一点|把这个|把这些|把这句话|把这句|把这件事|把这几条|把这几点|把它|把下面|把以下|\
     把上面|这条|这一条|这点|这一点|这个|这些|这几条|这几点|这件事|下面|以下|有件事|有一点|规则|约定|决定|偏好|规矩|\
     信息|内容|的",
);
/// Stands for the statement after the verb, or says for how long or where to keep it.
const TRAILING: Cues = Cues(
    "this|that|it|these|the following|one thing|two things|three things|a few things|things|rule|rules|fact|decision|\
     preference|convention|one|too|as well|please|for me|for later|for next time|next time|for the future|for future|\
     for future sessions|for future reference|for good|going forward|from now on|forever|permanently|globally|\
     everywhere|for all projects|for all my projects|for every project|across projects|across all projects|\
     for this project|for this repo|about me|about this project|这条|这一条|这点|这一点|这个|这些|这几条|这几点|\
     这件事|这两点|这句话|一件事|一点|两点|三点|几点|一条|一下|以下|下面|规则|约定|决定|偏好|规矩|内容|我的偏好|\
     我的习惯|里|中|了|啊|哈|哦|吧|呀|啦|哟|喔|吗",
);

/// After "remember", these begin a reminiscence or the name of a feature.
const LOOK_ALIKES: Cues = Cues(
    "me|when we|when i|when you said|how|what|where|why|who|whether|which|if we|the time|the last|the user's|\
     that time|that bug|that issue|that error|that thing|that one|yesterday|last|about|密码|登录|账号|用户的|用户上|\
     用户选|上次|上一次|当前|的|我功能|我选项|我按钮|我复选|我的功能|我这个|功能|选项|之前|昨天|日志",
);
/// Shows that a run of words is a whole clause, not just the name of a thing.
const PREDICATES: Cues = Cues(
    "^we|^i|^i'm|^you|^we're|^it's|^there|^no|^not|^our|^my|^all|^only|^use|is|are|was|isn't|aren't|has|have|must|\
     should|can't|cannot|don't|doesn't|won't|need|needs|uses|runs|run|lives|live|goes|go|requires|means|takes|expects|\
     returns|listens|owns|comes|gets|stays|prefer|prefers|是|用|要|在|不|别|只|都|得|有|叫|走|放|为|喜欢|负责|我们|会",
);
/// Makes a reminder one of how things are done.
const HABITS: Cues = Cues("use|prefer|avoid|only|not|我们|咱们|这个项目|本项目|项目里");

/// Whether `message` could hold a request.
pub(super) fn may_occur_in(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    STEMS.iter().any(|stem| message.contains(stem))
}

/// A request at the start of a clause.
pub(super) struct Wording<'a> {
    /// What follows the request's words: nothing when they point at another clause or sentence.
    pub(super) rest: &'a str,
    /// Whether it was put as "could you …".
    pub(super) polite: bool,
    force: Force,
}

impl<'a> Wording<'a> {
    pub(super) fn opening(clause: &'a str) -> Option<Self> {
        let clause = FILLERS.skip(clause);
        let asked = POLITE.after(clause);
        let verb = LEAD_INS.skip(FRONTED.skip(LEAD_INS.skip(asked.unwrap_or(clause))));
        let matches = PHRASES.iter().filter_map(|(force, phrases)| {
            Some((*force, phrases.after(verb).or_else(|| phrases.after(clause))?))
        });
        let (force, rest) = matches.min_by_key(|(_, rest)| rest.len())?;
        let polite = asked.is_some();

        let beyond = TRAILING.skip(rest);
        if trim(beyond).trim_end_matches([')', '）', '.']).is_empty() {
            let force = if force == Force::Reminder { Force::Usual } else { force };
            return Some(Self { rest: "", polite, force });
        }
        if beyond.starts_with(is_pause) || beyond.starts_with("- ") || beyond.starts_with("-- ") {
            let force = if beyond.starts_with([':', '：']) { Force::Explicit } else { force };
            return Some(Self {
                rest: beyond.trim_start_matches(is_pause).trim_start(),
                polite,
                force,
            });
        }
        let clause = Cues("that").after(rest);
        let fits = match force {
            Force::Explicit | Force::Reminder => true,
            Force::Usual => !LOOK_ALIKES.opens(rest) && (clause.is_some() || is_clause(rest)),
            Force::Alone => false,
        };
        fits.then_some(Self { rest: clause.unwrap_or(rest), polite, force })
    }

    /// Whether these words ask for `statement` to outlast the task.
    pub(super) fn asks_to_keep(&self, statement: &str) -> bool {
        match self.force {
            Force::Explicit => true,
            Force::Usual | Force::Alone => !is_passing(statement),
            Force::Reminder => {
                !is_passing(statement)
                    && (HABITS.opens(statement) || STANDING.found_in(&Folded::new(statement)))
            }
        }
    }
}

fn is_clause(text: &str) -> bool {
    let text = Folded::new(text);
    PREDICATES.found_in(&text) || STANDING.found_in(&text)
}
