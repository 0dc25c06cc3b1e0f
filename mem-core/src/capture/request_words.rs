//! The words that ask for something to be remembered, and their look-alikes.

use super::cues::{Cues, Folded, is_han, is_pause, word_count};
use super::intent::{FILLERS, STANDING, is_for_once, is_passing, is_task};
use super::omission::Why;
use super::prose::trim;
use super::voice::ends_in_colon;

/// Every request holds one of these, so a message without any needs no closer look.
const STEMS: &str = "remem|remeb|rember|mind|forget|memor|note|future|save|store|down|hold on|keep th|记|記|忘|存|备注|備註|留个|留個";

/// How much a phrase says about what follows it, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    /// Names the memory itself, or comes before a colon, so the statement is kept unless it is for one occasion.
    Explicit,
    /// Usually a request, but also a feature's name or the start of a reminiscence.
    Usual,
    /// A request only before a colon, or with a word that rules out saving a file.
    Saving,
    /// A request on its own, but after a task it is one of the task's requirements.
    Caution,
    /// Usually a reminder within the task, and a request only before a standing rule.
    Reminder,
}

const PHRASES: [(Force, Cues); 5] = [
    (Force::Explicit, EXPLICIT),
    (Force::Usual, USUAL),
    (Force::Saving, SAVING),
    (Force::Caution, CAUTIONS),
    (Force::Reminder, REMINDERS),
];
const EXPLICIT: Cues = Cues(
    "update your memory|save a memory|add a memory|for your memory|save in memory|store in memory|\
     store this in memory|keep this in your memory|put this in memory|put this in your memory|\
     store this in your memory|save to memory|save to your memory|save this to memory|save this to your memory|\
     save that to memory|save that to your memory|save this in memory|save this in your memory|\
     save this as a memory|add to memory|add to your memory|add this to memory|add this to your memory|\
     add that to memory|add that to your memory|add to your notes|add this to your notes|commit this to memory|\
     commit that to memory|commit to memory|note for the future|note for future|note for future sessions|\
     note for future reference|note for next time|note for later|note to self|for future reference|\
     for future sessions|保存到记忆|存到记忆|存进记忆|存入记忆|加到记忆|加入记忆|添加到记忆|写进记忆|写入记忆|\
     写到记忆|记到记忆|记入记忆|记进记忆|保存到长期记忆|存到长期记忆|写入长期记忆|存到你的记忆|加到你的记忆|\
     保存为记忆|存个记忆",
);
const USUAL: Cues = Cues(
    "remember|remeber|rember|rememeber|remembr|rememer|memorize|memorise|\
     never forget|make a note|make a note of|make note|make a mental note|take note|take a note|keep a note|\
     note down|jot down|note that down|note this down|note it down|write this down|write that down|jot this down|\
     jot that down|hold on to this|hold on to that|to remember|to keep in mind|worth remembering|记住|记一下|记下|\
     记下来|记好|记牢|牢记|谨记|切记|记一笔|记一条|记个事|记个东西|记在心里|记住点|记好了",
);
const CAUTIONS: Cues = Cues(
    "keep in mind|keep this in mind|keep that in mind|bear in mind|bear this in mind|bear that in mind|don't forget|\
     dont forget|do not forget|记着|记着点",
);
const SAVING: Cues = Cues(
    "save this|save that|store this|store that|note this|keep this|记录一下|记录下来|记录下|保存下来|保存一下|\
     存下来|存一下|存起来|备忘|留个记录|做个记录",
);
const REMINDERS: Cues = Cues(
    "remember to|don't forget to|dont forget to|do not forget to|keep in mind to|记得|别忘了|别忘记|不要忘了|\
     不要忘记|记住了",
);

/// Asks politely, so that a question mark does not make a question.
pub(super) const POLITE: Cues =
    Cues("can you|could you|would you|will you|can u|能不能|能否|可以|能|你能|你可以");
pub(super) const LEAD_INS: Cues = Cues(
    "please|just|now|do|always|kindly|make sure you|make sure to|be sure to|i want you to|i need you to|\
     i'd like you to|you should|you must|you need to|let's|important|quick|a|you can|you have to|try to|also|really|\
     go ahead and|so you|it's important that you|it's important to|something|one thing|things|a few things|\
     two things|few things|你|请|帮我|帮忙|给我|替我|要|得|一定|务必|千万|先|再|也|顺便|以后|都|需要|希望你|\
     我希望你|好好|可以|那就|那|就|还要|永久|长期|全局|有个事",
);
/// Stands for the statement, before a Chinese verb.
const FRONTED: Cues = Cues(
    "把这条|把这一条|把这点|把这一点|把这个|把这些|把这句话|把这句|把这件事|把这几条|把这几点|把它|把下面|把以下|\
     把上面|这条|这一条|这点|这一点|这个|这些|这几条|这几点|这件事|下面|以下|有件事|有一点|规则|约定|决定|偏好|规矩|\
     信息|内容|的|这句话|这句|这事|把这事|上面|刚才|这两条|把这两条|以上|把以上|结论|习惯|说的|这段|把这段",
);
/// Stands for the statement, after the verb.
const POINTERS: Cues = Cues(
    "this|that|it|these|the following|one thing|two things|three things|a few things|a couple of things|things|rule|\
     rules|fact|decision|preference|convention|detail|one|my preference|这条|这一条|这点|这一点|这个|这些|这几条|\
     这几点|这件事|这两点|这句话|这事|一件事|两件事|几件事|一点|两点|三点|几点|一条|以下|下面|规则|约定|决定|偏好|\
     规矩|内容|信息|我的偏好|我的习惯|这次的教训|教训|里|中",
);
/// Says for how long or where to keep it, or only softens the request.
pub(super) const MANNERS: Cues = Cues(
    "too|also|as well|please|ok|okay|thanks|somewhere|for me|for later|for next time|for the future|for future|\
     for future sessions|for future reference|for good|going forward|from now on|in future|in the future|forever|\
     permanently|long term|globally|everywhere|for all projects|for all my projects|for every project|\
     in every project|across projects|across all projects|for this project|for this repo|about me|\
     about this project|about this repo|about this codebase|一下|了|啊|哈|哦|吧|呀|啦|哟|喔|吗",
);

/// Opens the name of something that was said or done before.
const DEMONSTRATIVES: Cues = Cues(
    "this|that|these|those|the above|all this|all that|all of this|all of that|what we|what you|what i|how we|how you|\
     why we|这|那|刚才|刚刚|上面|以上|你刚|我刚|我们刚|你说的",
);
/// Says only that rules follow, and nothing of what they are about.
const GENERIC: Cues = Cues(
    "these|those|following|two|three|four|five|few|points|items|notes|facts|conventions|preferences|all|of|标准|原则|规范|\
     要求|这几个|这两个|这三个|几条|几个|两条|三条|的",
);
/// Shows that a program is to do the remembering.
const PERSISTS: Cues = Cues("between|across|on reload|after reload|after restart|刷新|重启");

/// Shows that "save" is about memory.
const MEANS_MEMORY: Cues = Cues(
    "future|later|next time|rule|preference|这条|这一条|这点|这一点|这句|这件事|规则|约定|偏好",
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
    STEMS.split('|').any(|stem| message.contains(stem))
}

/// A request at the start of a clause.
pub(super) struct Wording<'a> {
    /// What follows the request's words: nothing when they point at another clause or sentence.
    pub(super) rest: &'a str,
    /// Whether it was put as "could you …".
    pub(super) polite: bool,
    /// Whether `rest` only names something, as in "remember this fix", and states nothing.
    pub(super) names_a_thing: bool,
    force: Force,
}

impl<'a> Wording<'a> {
    /// The request that opens `clause`, if a statement or nothing follows it.
    pub(super) fn opening(clause: &'a str) -> Option<Self> {
        Self::naming(clause).filter(|wording| !wording.names_a_thing)
    }

    /// The request that opens `clause`, even if it only names what is to be remembered.
    pub(super) fn naming(clause: &'a str) -> Option<Self> {
        let clause = FILLERS.skip(clause);
        let asked = POLITE.after(clause);
        let polite = asked.is_some();
        let stating = |rest, force| Some(Self { rest, polite, names_a_thing: false, force });
        let naming = |rest, force| Some(Self { rest, polite, names_a_thing: true, force });
        let object = LEAD_INS.skip(asked.unwrap_or(clause));
        if let Some(statement) = fronted_object(object).and_then(enclosed) {
            return stating(statement, Force::Explicit);
        }
        let verb = LEAD_INS.skip(FRONTED.skip(object));
        let matches = PHRASES.iter().filter_map(|(force, phrases)| {
            Some((*force, phrases.after(verb).or_else(|| phrases.after(clause))?))
        });
        let Some((force, rest)) = matches.min_by_key(|(_, rest)| rest.len()) else {
            let first = object.split_inclusive(is_pause).next()?;
            let thing = fronted_object(object).or_else(|| fronted_object(first))?;
            return naming(thing, Force::Usual);
        };

        let beyond = MANNERS.skip(POINTERS.skip(MANNERS.skip(POINTERS.skip(rest))));
        let after_pause = beyond.trim_start_matches(is_pause).trim_start();
        let ends = trim(beyond).trim_end_matches([')', '）', '.']).is_empty();
        if beyond.starts_with([':', '：']) {
            return stating(after_pause, Force::Explicit);
        }
        if force == Force::Saving
            && !MEANS_MEMORY.found_in(&Folded::new(&clause[..clause.len() - beyond.len()]))
        {
            return None;
        }
        if ends {
            // "记住了" on its own is the person saying that they will remember.
            let acknowledges = Cues("记住了|记下了").closes(trim(clause));
            return stating(
                "",
                if acknowledges || force >= Force::Caution { Force::Caution } else { Force::Usual },
            );
        }
        if beyond.starts_with(is_pause) || Cues("- |-- ").opens(beyond) {
            return stating(
                after_pause,
                if force == Force::Explicit { Force::Saving } else { force },
            );
        }
        let rest = MANNERS.skip(rest);
        let that = Cues("that").after(rest);
        let is_look_alike =
            matches!(force, Force::Usual | Force::Caution) && LOOK_ALIKES.opens(rest);
        let states = match force {
            Force::Reminder => true,
            Force::Explicit | Force::Saving => that.is_some() || is_clause(rest),
            Force::Usual | Force::Caution => {
                that.is_some() || is_clause(rest) || is_bare_clause(rest)
            }
        };
        if states && !is_look_alike && !is_short_pointer(rest) {
            return stating(that.unwrap_or(rest), force);
        }
        // "Can you remember what we decided?" asks for it back.
        let orders = !polite && !Cues("that").opens(rest) && points(rest);
        naming(rest, force).filter(|_| !is_look_alike || orders || ends_in_colon(rest))
    }

    /// Whether it names the memory itself or has a colon, so that it cannot be meant otherwise.
    pub(super) fn is_explicit(&self) -> bool {
        self.force == Force::Explicit
    }

    /// Whether the same words are mostly said with no thought of memory.
    pub(super) fn is_reminder(&self) -> bool {
        self.force == Force::Reminder
    }

    /// Whether it asks to save something that was said or done before.
    pub(super) fn points(&self) -> bool {
        let thing = self.names_a_thing && points(self.rest);
        self.force < Force::Caution && (self.rest.is_empty() || thing)
    }

    /// Why these words do not ask for `statement` to outlast the task.
    pub(super) fn refuses(&self, statement: &str, after_task: bool) -> Option<Why> {
        let is_standing = || STANDING.found_in(&Folded::new(statement));
        let lasts = match self.force {
            Force::Explicit => return is_for_once(statement).then_some(Why::Passing),
            Force::Usual => true,
            Force::Saving => !is_task(statement),
            Force::Caution => !after_task || is_standing(),
            Force::Reminder => (!after_task && HABITS.opens(statement)) || is_standing(),
        };
        is_passing(statement).then_some(Why::Passing).or((!lasts).then_some(Why::Task))
    }
}

/// Whether `thing` is the name of something that was said or done before.
pub(super) fn points(thing: &str) -> bool {
    DEMONSTRATIVES.opens(thing) && !PERSISTS.found_in(&Folded::new(thing))
}

/// Whether `rest` is too short for a statement: "that workaround for next time", "这个用法".
fn is_short_pointer(rest: &str) -> bool {
    const MAX_WORDS: usize = 3;
    let thing = std::iter::successors(Some(trim(rest)), |thing| MANNERS.before(thing)).last();
    let thing = thing.unwrap_or_default();
    DEMONSTRATIVES.opens(thing)
        && word_count(thing) <= MAX_WORDS
        && !(thing.is_ascii() && is_clause(Cues("that").skip(thing)))
}

/// What the list under "remember …:" is about, or nothing if `rest` says only that one follows.
pub(super) fn subject(rest: &str) -> &str {
    let mut subject = trim(rest);
    while let Some(shorter) = [POINTERS, GENERIC, MANNERS].iter().find_map(|w| w.after(subject)) {
        subject = shorter;
    }
    if is_clause(subject) { trim(rest) } else { subject }
}

/// What stands between "把" and a closing "记下来".
fn fronted_object(clause: &str) -> Option<&str> {
    let clause = trim(clause.strip_prefix('把')?).trim_end_matches(['吧', '里', '中']);
    let object = USUAL.before(clause).or_else(|| EXPLICIT.before(clause))?;
    Some(object.trim_end_matches(['给', '都', '也']))
}

/// The statement inside "把“…”记下来" or "把…这件事记住".
fn enclosed(object: &str) -> Option<&str> {
    let quoted = || object.trim().strip_prefix(['“', '「', '"'])?.strip_suffix(['”', '」', '"']);
    Cues("这件事|这一点|这点|这条")
        .before(object)
        .filter(|statement| is_clause(statement))
        .or_else(quoted)
}

pub(super) fn is_clause(text: &str) -> bool {
    let first = Folded::new(text.split(is_pause).next().unwrap_or(text));
    let labels_a_value = trim(text).contains(": ") || trim(text).contains('：');
    labels_a_value || PREDICATES.found_in(&first) || STANDING.found_in(&Folded::new(text))
}

/// In English the name of a thing to remember has an article, and "remember Dana reviews infra" has none.
fn is_bare_clause(text: &str) -> bool {
    let names_a_thing =
        Cues("the|a|an|their|his|her|its|each|this|these|those|user|users|selected|scroll")
            .opens(text);
    let persists_state = PERSISTS.found_in(&Folded::new(text));
    !names_a_thing && !persists_state && !text.contains(is_han) && word_count(text) > 3
}
