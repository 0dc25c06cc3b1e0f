//! What a sentence is doing: asking, ordering work, laying down a rule, or speaking of the moment.

use super::cues::{Cues, Folded};
use super::prose::{clause_starts, trim};
use super::request_words::{LEAD_INS, POLITE};
use super::statement::kind_of;
use crate::Kind;

/// Says that something holds beyond the task in hand.
pub(super) const STANDING: Cues = Cues(
    "always|never|from now on|from here on|going forward|in future|in the future|henceforth|every time|each time|\
     whenever|any time|anytime|by default|as a rule|convention|policy|ever|anymore|no longer|in this repo|\
     in this project|in this codebase|for this project|for this repo|all projects|every project|any project|\
     before every|after every|before each|after each|before any|for every|on every|for all|all new|any new|every new|\
     before committing|before pushing|before merging|before deploying|before opening|after changing|after editing|\
     以后|今后|往后|从现在|从今|一律|永远|始终|总是|每次|每当|一直都|统一|默认|禁止|严禁|不许|不准|不允许|必须|一概|\
     从不|从来|绝不|任何|凡是|规范|约定|规矩|原则|惯例|不要再|别再|都要|都得|都用|都不|都别|所有*都|提交前|提交之前",
);

/// Ties something to this task or this day.
pub(super) const PASSING: Cues = Cues(
    "for now|this time|this once|just once|for today|today|tonight|right now|for the moment|temporarily|this task|\
     this pr|this session|this conversation|this chat|this change|this commit|this fix|for this one|this run|\
     you're done|you are done|you finish|afterwards|in a minute|for later in|this afternoon|this morning|yet|\
     meanwhile|next hour|all morning|until i|until you|while i'm|这次|这一次|本次|这回|今天|今晚|暂时|临时|暂且|\
     眼下|待会|等会|等下|等一下|一会|回头|稍后|这个任务|这个 pr|这个pr|这轮|改完记得|先不|先别|等我|我回来",
);
/// Those of them that name one occasion. "For now" may last for years.
const ONCE: Cues = Cues(
    "this time|this once|just once|today|tonight|this afternoon|this morning|this session|this run|\
     这次|这一次|本次|这回|今天|今晚",
);
const ALLOWS: Cues = Cues("you can|you may|is fine|is ok|is okay|feel free|skip|可以|允许");

/// Marks a sentence as news of the work in hand, which ends a statement.
pub(super) const NEWS: Cues = Cues(
    "is failing|are failing|is broken|still|just|i'm getting|i get|^thanks|^thank you|^anyway|^now|^ok|^next|\
     报错了|挂了|失败了|刚才|刚刚|^现在|^谢谢|^好了",
);

/// Words that open a sentence and add nothing to it.
pub(super) const FILLERS: Cues = Cues(
    "oh|ok|okay|hey|hi|hmm|ah|ugh|well|so|and|but|also|plus|btw|by the way|fyi|just so you know|just fyi|heads up|\
     heads-up|one more thing|another thing|actually|anyway|alright|yeah|yep|thanks|please|pls|plz|for the record|\
     for context|对了|另外|还有|此外|顺便说一下|顺便说一句|顺便提一下|顺便一提|顺便说下|补充一下|补充一点|提醒一下|\
     说一下|跟你说一下|其实|话说|哦|噢|嗯|啊|哎|唉|好的|谢谢|但是|不过|而且|请|麻烦|,|，|:|：|—|–|- ",
);

/// Turns from a statement to the work in hand.
const HANDS_OVER: Cues = Cues(
    "can you|could you|would you|will you|can u|go ahead|go fix|fix|carry on|continue|get started|take a look|\
     have a look|help me|i need you to|now let's|let's start|let's continue|let's get|let's move on|redo|try again|\
     rewrite it|redo it|change it back|revert it|帮我|帮忙|给我改|现在帮|现在先|现在把|现在给|现在去|现在来|\
     现在开始|现在请|现在继续|接下来|顺便|顺手|继续|先帮|先把|然后帮|你先|你去|你看|你改|去把|改一下|修一下|看一下|\
     看下|看看|改回|改过来|重新改|重写一|开始吧",
);
const TASK_VERBS: Cues = Cues(
    "add|build|change|check|clean|commit|convert|create|debug|delete|deploy|explain|extract|find|finish|generate|\
     give|implement|install|investigate|list|look|make|merge|migrate|move|open|push|read|refactor|regenerate|remove|\
     rename|replace|rerun|revert|review|rewrite|run|set up|show|split|start|swap|switch|tell|test|try|undo|update|\
     upgrade|wire|write|let's|bump|compare|copy|draft|format|inline|plot|port|print|profile|pull|rebase|restart|\
     search|shorten|simplify|sort|squash|summarize|summarise|translate|verify|wrap|把|给|加|添加|新增|写|改|修|删|\
     跑|运行|执行|查|检查|实现|重构|生成|创建|新建|解释|分析|优化|更新|升级|安装|装|试|找|先|再|去|来|画|列|算|搜|\
     换|拆|合并|整理|对比|总结|排查|补",
);
const URGES: Cues = Cues("now|then|next|just|go|现在|然后|那就|那");
const POINTS_AT_WORK: Cues = Cues("this|that|一下|这个|那个|这些");
pub(super) const CONDITIONS: Cues =
    Cues("if|when|whenever|before|after|unless|once|every time|如果|要是|每次|遇到|凡是|当");

const QUESTION_STARTS: Cues = Cues(
    "do you|do we|do i|did you|did we|does it|does this|does the|should we|should i|shall we|can we|can i|could we|\
     is it|is there|is this|is that|is the|are we|are you|are there|would it|have you|have we|why|how do|how does|\
     how can|how should|how come|how about|what about|what is|what's the|what are|what do|what does|what if|\
     where is|where do|where's|which one|any idea|what's our|remind me|为什么|为啥|怎么|如何|是不是|是否|要不要|\
     能不能|有没有|可不可以|难道|想问|请问|问一下",
);
const QUESTION_ENDS: Cues =
    Cues("吗|呢|没|没有|啥|来着|对吧|是吧|怎么样|如何|多少|哪里|哪儿|了么|是什么|行不|是哪个");
/// Chinese often asks "what if" with no question mark.
const SUPPOSES: Cues = Cues(
    "如果*能*多少|如果*要*多少|如果*多大|如果*会怎|要是*会怎|假如*会怎|如果*会不会|如果*有什么",
);
/// Asks only whether the listener has understood.
const TAGS: Cues = Cues(
    "ok|okay|got it|understood|alright|please|thanks|thank you|will you|记住了吗|记住了没|记住没|知道了吗|知道吗|\
     明白了吗|明白吗|懂了吗|好吗|好不好|行吗|可以吗|谢谢",
);

pub(super) fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches('!').ends_with(['?', '？'])
        || QUESTION_ENDS.closes(trim(sentence))
        || opens_question(sentence)
        || SUPPOSES.found_in(&Folded::new(sentence))
}

pub(super) fn opens_question(clause: &str) -> bool {
    QUESTION_STARTS.opens(FILLERS.skip(clause))
}

/// Whether `sentence` orders a piece of work, and no rule with it.
pub(super) fn is_task(sentence: &str) -> bool {
    opens_with_order(sentence) && !STANDING.found_in(&Folded::new(sentence))
}

pub(super) fn opens_with_order(clause: &str) -> bool {
    hands_over(clause) || TASK_VERBS.opens(URGES.skip(FILLERS.skip(clause)))
}

/// Whether `text` is about this task or day alone.
pub(super) fn is_passing(text: &str) -> bool {
    let text = Folded::new(text);
    PASSING.found_in(&text) && !STANDING.found_in(&text)
}

/// Whether `text` orders, forbids or allows something for one occasion.
pub(crate) fn is_for_once(text: &str) -> bool {
    let words = Folded::new(text);
    ONCE.found_in(&words)
        && !STANDING.found_in(&words)
        && (ALLOWS.found_in(&words) || kind_of(text) == Kind::Preference)
}

/// Whether `sentence` puts a ban or a rule as a question: "can you stop using npm?"
pub(crate) fn pleads(sentence: &str) -> bool {
    POLITE.after(FILLERS.skip(sentence)).is_some_and(|plea| {
        let plea = LEAD_INS.skip(plea);
        Cues("stop|not|别|不要").opens(plea) || STANDING.found_in(&Folded::new(sentence))
    })
}

/// `sentence` up to the clause that turns to the work in hand, and without a closing "ok?".
pub(super) fn before_task(sentence: &str) -> &str {
    let starts = clause_starts(sentence);
    // In "when it fails, fix it" the order is the rule's second half.
    let conditional = CONDITIONS.opens(FILLERS.skip(sentence));
    let is_aside = |rest: &str| {
        TAGS.after(trim(rest)) == Some("")
            || (hands_over(rest) && !STANDING.found_in(&Folded::new(rest)))
    };
    let cut = starts
        .into_iter()
        .skip(1 + usize::from(conditional))
        .find(|&start| is_aside(&sentence[start..]));
    cut.map_or(sentence, |start| trim(&sentence[..start]))
}

pub(super) fn hands_over(clause: &str) -> bool {
    let clause = FILLERS.skip(clause);
    let order = URGES.skip(clause);
    let acts_now = |object| Cues("now|现在").opens(clause) || POINTS_AT_WORK.opens(object);
    HANDS_OVER.opens(clause)
        || HANDS_OVER.opens(order)
        || TASK_VERBS.after(order).is_some_and(acts_now)
}
