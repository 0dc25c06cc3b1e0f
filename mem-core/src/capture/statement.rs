//! A statement worth keeping, and the cues to its kind, scope and reason.

use super::cues::{Cues, Folded, word_count};
use super::prose::{trim, unquoted};
use super::reach::holds_everywhere;
use crate::Kind;
use crate::stance::stance;

/// Something that the person said, cut to stand alone.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Statement {
    /// The statement, in the person's words.
    pub text: String,
    /// Why, where the person said so and the text stands without it.
    pub reason: Option<String>,
    /// What sort of thing it says. Never a summary.
    pub kind: Kind,
    /// Whether its words say that it holds in every project.
    pub global: bool,
    /// From 0 to 1, where 1 means that the person asked for it to be kept.
    pub confidence: f32,
}

impl Statement {
    /// `said`, with the kind, scope and reason that its words show.
    pub fn new(said: &str, confidence: f32) -> Self {
        let (text, reason) =
            split_reason(said).map_or((said, None), |(text, reason)| (text, Some(reason)));
        Self {
            text: trim(text).to_owned(),
            reason: reason.map(str::to_owned),
            kind: kind_of(said),
            global: holds_everywhere(said),
            confidence,
        }
    }
}

pub(super) const DECIDES: Cues = Cues(
    "decided|decision|chose|chosen|picked|opted|settled on|agreed|going with|go with|went with|stick with|\
     sticking with|staying with|switched|switching to|switching from|moved to|moving to|migrating to|we're dropping|\
     we dropped|ruled out|rejected|we'll use|we will use|let's use|we'll keep|we're keeping|we won't|standardize on|\
     决定|选了|选用|选择了|选定|选型|敲定|定了|定下|定为|拍板|采用|改用|换成|换到|迁到|迁移到|放弃|弃用|否决|否了|最终|\
     最后选|最后用|就用|不考虑|商量|讨论过|结论",
);
pub(super) const PRESCRIBES: Cues = Cues(
    "always|never|prefer|prefers|preferred|i like|i want|i hate|i dislike|i'd rather|must|should|shouldn't|avoid|\
     from now on|going forward|in future|in the future|make sure|whenever|every time|convention|please|^use|^don't|\
     ^do not|^dont|^no|^keep|^write|^run|^put|^only|^stop|^ask|^reply|^answer|^respond|^call me|^name|^add|^when|\
     ^before|we don't|have to|has to|以后|今后|一律|永远|始终|总是|每次|统一|禁止|严禁|不许|不准|不要|不能|不得|别用|\
     别再|^别|必须|务必|尽量|优先|喜欢|习惯|偏好|讨厌|希望|都要|都用|要用|要先|要写|要加|要带|只用|^用|^请|规范|约定|叫我",
);

/// Says outright that it holds in every project.
pub(super) const EVERYWHERE: Cues = Cues(
    "all projects|all my projects|all of my projects|every project|any project|any of my projects|across projects|\
     all repos|all my repos|every repo|any repo|any codebase|every codebase|whatever the project|whatever project|\
     which project|remember globally|remember this globally|global preference|not just this|all our chats|\
     every chat|every conversation|all conversations|all our conversations|regardless of project|\
     regardless of the project|no matter the project|whatever the repo|anything i work on|everything i work on|\
     所有项目|所有的项目|任何项目|每个项目|哪个项目|什么项目|全部项目|所有仓库|任何仓库|哪个仓库|跨项目|全局偏好|\
     全局记|不只是这个|不限于这个|不光是这个|所有对话|哪次对话|任何对话",
);
/// Is about the person, or how to talk to them.
pub(super) const PERSONAL: Cues = Cues(
    "my name|call me|about me|i'm a|i am a|i'm an|i am an|i'm new to|colorblind|colourblind|color blind|my timezone|\
     my time zone|my editor|my shell|my machine|my laptop|i work on a|i'm based|i live|native language|i prefer|i like|\
     i hate|i dislike|i always|i personally|i use|reply in|respond in|answer in|reply to me|talk to me|answer me|\
     your answers|your replies|your responses|keep answers|keep replies|keep responses|我叫|叫我|称呼我|我是一|我是个|\
     我是做|色盲|色弱|我的时区|我的电脑|我的编辑器|我的母语|我个人|我习惯|我喜欢|我不喜欢|我更喜欢|我偏好|我讨厌|我平时|\
     我一般|我的习惯|回答我|回复我|跟我说|跟我交流|和我交流|文回答|文回复|回答*简洁|回复*简洁|回答*简短|回复*简短",
);
/// Ties a statement to this project or team.
pub(super) const LOCAL: Cues = Cues(
    "this project|this repo|this repository|this codebase|this app|this service|this package|this crate|this team|\
     here|we|we're|our|这个项目|本项目|该项目|这项目|这个仓库|本仓库|这个服务|这个库|这里|我们|咱们|团队|项目里|\
     项目中|咱",
);

const BECAUSE: Cues = Cues(
    "because|the reason is that|the reason is|the reason being|reason:|this is because|that's because|mainly because|\
     mostly because|因为|是因为|主要是因为|这是因为|原因是|理由是|原因：|理由：",
);
/// After a comma this gives a reason; with none it usually gives a time.
const SINCE: Cues = Cues(", since|，由于|，毕竟");
/// A text that ends like this is waiting for its reason.
const DANGLING: Cues = Cues("not|just|only|is|it's|was|and|but|or|不|只|就|正|要|能|别|都|会");
const MIN_WORDS_ALONE: usize = 3;

/// The kind that the wording of `text` suggests: a fact unless it decides, prescribes or rejects something.
pub fn kind_of(text: &str) -> Kind {
    let rule = Folded::new(split_reason(text).map_or(text, |(rule, _)| rule));
    if DECIDES.found_in(&rule) {
        Kind::Decision
    } else if PRESCRIBES.found_in(&rule) {
        Kind::Preference
    } else if stance(text).rejected.is_empty() {
        Kind::Fact
    } else {
        Kind::Decision
    }
}

/// The two halves of "X because Y", if X stands alone and Y is nothing but the reason.
fn split_reason(said: &str) -> Option<(&str, &str)> {
    let starts_word =
        |&(at, c): &(usize, char)| !c.is_ascii_alphabetic() || said[..at].ends_with([' ', '(']);
    let (text, reason) = unquoted(said).filter(starts_word).find_map(|(at, _)| {
        let reason = BECAUSE.after(&said[at..]).or_else(|| SINCE.after(&said[at..]))?;
        Some((trim(&said[..at]), trim(reason)))
    })?;
    let goes_on = reason.contains(['。', '；', ')', '）'])
        || Cues("so|所以|因此|. |; ").found_in(&Folded::new(reason))
        || Cues("of").opens(reason)
        || reason.starts_with(char::is_numeric);
    let stands =
        word_count(text) >= MIN_WORDS_ALONE && !DANGLING.closes(text) && !text.contains("之所以");
    (stands && !goes_on && !reason.is_empty()).then_some((text, reason))
}
