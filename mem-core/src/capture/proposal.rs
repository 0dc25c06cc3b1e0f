//! What the model's last reply proposed: one recommendation, or options to choose from.

use super::cues::{Cues, Folded, is_han, word_count};
use super::intent::{FILLERS, is_passing, is_question};
use super::prose::{self, clause_starts, trim};

/// A proposal that awaits an answer is near the reply's end, so only this many bytes of it are read.
const TAIL: usize = 4_000;
const MAX_WORDS: usize = 60;
/// A shorter reply, such as "Done, all tests pass", has found nothing out.
const MIN_FINDING_WORDS: usize = 6;

/// Puts a course of action forward.
const RECOMMENDS: Cues = Cues(
    "i suggest|i'd suggest|i would suggest|i recommend|i'd recommend|i would recommend|i propose|i'd propose|\
     my suggestion is|my recommendation is|my proposal is|recommendation:|proposal:|suggestion:|i think we should|\
     we should|i'd|i would|how about|what about|let's|approach is to|approach would be to|option is to|\
     option would be to|solution is to|best to|better to|cleaner to|simpler to|the plan is to|我建议|建议|我推荐|\
     推荐|我的建议是|我倾向于|我倾向|我更倾向于|我提议|我觉得应该|我的方案是|不如|最好|更好的做法是|最好的办法是|\
     方案是|思路是",
);
/// Offers to do something, which is more often a next step than a choice.
const OFFERS: Cues = Cues(
    "we could|we can|i could|i can|one option is|an option is|shall i|shall we|should i|should we|want me to|\
     do you want me to|would you like me to|do you want to|do you want|要不要|要不|要我|需要我|是否|可以考虑|\
     我们可以|我可以|可以|我打算",
);
/// Makes a course of action a choice of design, which outlasts the task.
const DESIGN: Cues = Cues(
    "use|using|switch|switching|adopt|adopting|go with|instead of|rather than|store|storing|keep|keeping|standardize|\
     standardise|standardizing|migrate|migrating|replace|replacing|pin|pinning|drop|dropping|always|never|all|every|\
     from now on|going forward|convention|用|换成|改成|改为|统一|存|迁|而不是|代替|替代|一律|以后|所有|固定|放弃|都",
);
/// Opens a step of the work in hand.
const STEPS: Cues = Cues(
    "run|running|rerun|commit|committing|push|pushing|fix|fixing|check|checking|look|looking|start|starting|continue|\
     proceed|go ahead|apply|try|trying|test|testing|open|read|restart|restarting|revert|show|explain|investigate|\
     update|rename|delete|clean|do the same|keep going|add a test|add tests|write|first|now|also|you|跑|运行|执行|提交|\
     推送|修|检查|看|先|继续|开始|试|重启|回滚|排查|更新|删|清|补|顺便|现在|接着|帮你|你",
);
/// Tells of work that is done or about to be, which is no proposal.
const REPORTS: Cues = Cues(
    "i've|i have|i'll|i can|i could|done|pass|passed|passing|now|fixed|已经|已|了|通过|我来|我先",
);
/// Extends the work in hand to more places.
const MORE_OF_THE_SAME: Cues = Cues(
    "as well|too|the other|the rest|remaining|this file|this function|其他几|剩下的|其余|也一起|这个文件|这个函数",
);
const LINKS: Cues = Cues("that|to|we|is|我们|咱们|我|是|：|:|，|,");
const ASKS_CONSENT: Cues = Cues(
    "ok|okay|sound good|sounds good|agree|what do you think|does that work|shall i|should i|want me to|which|你看|\
     你觉得|可以吗|行吗|好吗|怎么样|如何|要不要|你选|你想|你倾向|你要|要我",
);

/// How many rows of [`MARKERS`] a sentence can refer to, as in "I recommend option B".
const NAMED_MARKERS: usize = 7;
/// The ways that a reply marks its options, in order.
const MARKERS: [[&str; 4]; 13] = [
    ["option 1", "option 2", "option 3", "option 4"],
    ["option a", "option b", "option c", "option d"],
    ["方案一", "方案二", "方案三", "方案四"],
    ["方案 a", "方案 b", "方案 c", "方案 d"],
    ["方案a", "方案b", "方案c", "方案d"],
    ["方案 1", "方案 2", "方案 3", "方案 4"],
    ["方案1", "方案2", "方案3", "方案4"],
    ["一是", "二是", "三是", "四是"],
    ["1. ", "2. ", "3. ", "4. "],
    ["1)", "2)", "3)", "4)"],
    ["1、", "2、", "3、", "4、"],
    ["a)", "b)", "c)", "d)"],
    ["a. ", "b. ", "c. ", "d. "],
];

/// The end of a reply, without Markdown's emphasis and headings.
pub(super) struct Reply(String);

impl Reply {
    pub(super) fn new(reply: &str) -> Self {
        let mut fenced = false;
        let mut lines: Vec<_> = Vec::new();
        for line in reply.lines().map(str::trim) {
            let fence = line.starts_with("```");
            fenced ^= fence;
            if !fence && !fenced && !line.starts_with('>') {
                lines.push(line.trim_start_matches(['#', ' ']));
            }
        }
        let text = lines.join("\n").replace("**", "");
        let start =
            (text.len().saturating_sub(TAIL)..).find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        Self(text[start..].to_owned())
    }

    /// All that the reply states, if that is short enough for one memory.
    pub(super) fn whole(&self) -> Option<String> {
        let mut text = String::new();
        for sentence in
            prose::sentences(&self.0).iter().filter(|sentence| !is_question(sentence.text))
        {
            prose::append(&mut text, sentence.text);
        }
        short(trim(&text).to_owned()).filter(|text| word_count(text) >= MIN_FINDING_WORDS)
    }

    /// The option at `place`, counted from 0.
    pub(super) fn option(&self, place: usize) -> Option<String> {
        let (lead, options) = self.options()?;
        let option = options.get(place).filter(|option| !is_step(option))?;
        short(match topic(lead) {
            Some(topic) if topic.contains(is_han) => format!("{topic}：{option}"),
            Some(topic) => format!("For {topic}: {option}"),
            None => (*option).to_owned(),
        })
    }

    /// The one option that has a name which `answer` uses.
    pub(super) fn option_named(&self, answer: &str) -> Option<String> {
        let (_, options) = self.options()?;
        let mut named =
            (0..options.len()).filter(|&at| names(answer).any(|name| mentions(options[at], name)));
        named.next().filter(|_| named.next().is_none()).and_then(|place| self.option(place))
    }

    /// The last choice of design that the reply puts forward.
    pub(super) fn recommendation(&self) -> Option<String> {
        let sentences = prose::sentences(&self.0);
        let put = |cues| {
            sentences.iter().rev().filter_map(move |sentence| put_forward(sentence.text, cues))
        };
        let offered = put(OFFERS).filter(|offer| DESIGN.found_in(&Folded::new(offer)));
        let proposal = put(RECOMMENDS).chain(offered).next()?;
        let marked = |place: &usize| {
            MARKERS[..NAMED_MARKERS].iter().any(|row| proposal.to_lowercase().contains(row[*place]))
        };
        (0..4).find(marked).and_then(|place| self.option(place)).or_else(|| short(proposal))
    }

    /// The last sentence that describes a design without putting it forward in so many words.
    pub(super) fn design(&self) -> Option<String> {
        let sentences = prose::sentences(&self.0);
        let said = sentences
            .iter()
            .rev()
            .filter(|sentence| !sentence.listed && !is_question(sentence.text));
        let mut designs = said.map(|sentence| trim(FILLERS.skip(sentence.text))).filter(|text| {
            let folded = Folded::new(text);
            DESIGN.found_in(&folded) && !REPORTS.found_in(&folded) && !is_step(text)
        });
        designs.next().and_then(|text| short(text.to_owned()))
    }

    /// Whether every name in `answer` is from the reply. If not, the person is choosing something else.
    pub(super) fn knows_names_in(&self, answer: &str) -> bool {
        names(answer).all(|name| mentions(&self.0, name))
    }

    /// The text before the options, and the options.
    fn options(&self) -> Option<(&str, Vec<&str>)> {
        MARKERS
            .iter()
            .find_map(|markers| self.marked(markers))
            .or_else(|| self.bulleted())
            .or_else(|| self.either())
    }

    fn marked(&self, markers: &[&str]) -> Option<(&str, Vec<&str>)> {
        let lower = self.0.to_ascii_lowercase();
        let mut from = 0;
        let spans = markers.iter().map_while(|marker| {
            let mut starts = lower[from..].match_indices(marker).map(|(at, _)| from + at);
            let start = starts
                .find(|&start| !lower[..start].ends_with(|c: char| c.is_ascii_alphanumeric()))?;
            from = start + marker.len();
            Some(start..from)
        });
        let spans: Vec<_> = spans.collect();
        let ends = spans.get(1..).filter(|later| !later.is_empty())?.iter().map(|span| span.start);
        let options = spans
            .iter()
            .zip(ends.chain([lower.len()]))
            .map(|(span, end)| gist(&self.0[span.end..end]));
        Some((&self.0[..spans[0].start], options.collect()))
    }

    fn bulleted(&self) -> Option<(&str, Vec<&str>)> {
        let start = self.0.find("\n- ")?;
        let options: Vec<_> = self.0[start + 1..]
            .lines()
            .map_while(|line| line.strip_prefix("- "))
            .map(gist)
            .collect();
        (options.len() > 1).then(|| (&self.0[..start], options))
    }

    /// The two halves of "X or Y?".
    fn either(&self) -> Option<(&str, Vec<&str>)> {
        let sentences = prose::sentences(&self.0);
        let halves = sentences.iter().rev().find_map(|sentence| {
            let asks = is_question(sentence.text) || OFFERS.opens(sentence.text);
            [" or ", "还是", "或者"]
                .into_iter()
                .find_map(|or| sentence.text.split_once(or))
                .filter(|_| asks)
        })?;
        let (lead, first) =
            halves.0.split_at(halves.0.find(": ").or(halves.0.find('：')).unwrap_or(0));
        Some((lead, [first, halves.1].map(|half| LINKS.skip(OFFERS.skip(gist(half)))).to_vec()))
    }
}

/// What `sentence` proposes after one of `cues`, behind any words that say what it is for.
fn put_forward(sentence: &str, cues: Cues) -> Option<String> {
    let mut starts = prose::unquoted(sentence)
        .filter(|&(at, c)| is_han(c) || at == 0 || sentence[..at].ends_with(' '));
    let (lead, rest) =
        starts.find_map(|(at, _)| Some((&sentence[..at], cues.after(&sentence[at..])?)))?;
    // Chinese puts the topic straight before "我建议"; English sets it off with a comma.
    let lead = if lead.contains(is_han) || lead.ends_with(", ") { lead } else { "" };
    let course = gist(LINKS.skip(rest));
    let is_choice =
        ![" or ", "还是"].iter().any(|or| course.contains(or)) || !is_question(sentence);
    let negated = lead.ends_with('不') || Cues("need|have to|like to|be").opens(course);
    (!course.is_empty() && is_choice && !negated && !is_step(course))
        .then(|| format!("{}{course}", FILLERS.skip(lead)))
}

fn is_step(course: &str) -> bool {
    let folded = Folded::new(course);
    let is_rule =
        Cues("always|never|every|instead of|rather than|from now on|一律|以后|统一|每次|而不是")
            .found_in(&folded);
    is_passing(course) || ((STEPS.opens(course) || MORE_OF_THE_SAME.found_in(&folded)) && !is_rule)
}

/// The first sentence of `text`, without a closing "what do you think?".
fn gist(text: &str) -> &str {
    let text = trim(text.trim_start_matches(['.', ')', '）']));
    let first = prose::sentences(text).first().map_or("", |sentence| sentence.text);
    let asks = clause_starts(first)
        .into_iter()
        .skip(1)
        .find(|&start| ASKS_CONSENT.opens(&first[start..]) && is_question(first));
    let first = trim(&first[..asks.unwrap_or(first.len())]);
    trim(Cues("or|吗|呢|吧|怎么样|如何").before(first).unwrap_or(first))
}

/// What a choice is about, from "two options for the queue:" or "队列有两个方案：".
fn topic(lead: &str) -> Option<&str> {
    let sentence = trim(prose::sentences(lead).last()?.text);
    let chinese = ["有两", "有三", "有几", "有四", "有 "]
        .into_iter()
        .find_map(|count| sentence.split_once(count));
    let english = || [" for ", "For "].into_iter().find_map(|word| sentence.split_once(word));
    let topic = chinese.map(|(before, _)| before).or_else(|| english().map(|(_, after)| after))?;
    let ends = [",", "，", " there ", " we ", " I ", " you "]
        .into_iter()
        .filter_map(|end| topic.find(end));
    Some(trim(&topic[..ends.min().unwrap_or(topic.len())]))
        .filter(|topic| (1..=8).contains(&word_count(topic)))
}

/// The words of an answer that could name an option.
fn names(answer: &str) -> impl Iterator<Item = &str> {
    const PLAIN: Cues = Cues(
        "go|going|with|for|do|that|this|it|is|let's|lets|use|take|the|one|sounds|good|right|great|makes|sense|agreed|\
         agree|i|idea|call|works|me|ahead|deal|approved|lgtm|your|suggestion|recommendation|way|like|then|please|we|\
         we'll|and|to|approach|plan|option|proposal|just|yes|ok|a|that's|of|thanks|make|rule|so|switch|over|sold|from|now|on|default",
    );
    let words = answer.split(|c: char| !c.is_ascii_alphanumeric() && c != '\'');
    words.filter(|word| !word.is_empty() && !PLAIN.opens(word))
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word.eq_ignore_ascii_case(name))
}

fn short(text: String) -> Option<String> {
    (2..=MAX_WORDS).contains(&word_count(&text)).then_some(text)
}
