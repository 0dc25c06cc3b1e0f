//! What a session is told before its first prompt.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;

use super::Engine;
use crate::rank::Priority;
use crate::store::Key;
use crate::{
    Context, Error, Injection, Kind, Memory, MemoryId, Origin, Scopes, SessionSummary, Trust,
};

const HEADING: &str = "Notes from earlier sessions, kept by mem. Origins direct and auto are the user's own words; \
                       agent, import and file are not.";
/// No line of a briefing costs less, and no injection holds more lines.
const LEAST_LINE_TOKENS: usize = 24;
const MAX_LINES: usize = 200;
const STOPPED: &str = "Where the last session stopped:";
const SO_FAR: &str = "This session so far:";
const LEFT_OUT: &str = "There are more notes than fit here; the recall tool finds them.";
const KINDS: [Kind; 3] = [Kind::Preference, Kind::Decision, Kind::Fact];
/// Among equals the kinds take turns, so that none starves the others. Rules get this many a turn.
const RULES_A_TURN: usize = 2;
/// A rule of this age has stood, and no newer one of the same priority takes its place.
const STANDING: SignedDuration = SignedDuration::from_hours(7 * 24);
/// How far past a flood of new rules the standing ones are looked for.
const MAX_RULES_READ: usize = 400;
/// How far past the rules that the client loads by itself the others are looked for.
const MAX_LOADED: usize = 1_000;
const MAX_TOPICS: usize = 20;
const MAX_TOPIC_BYTES: usize = 160;
/// Kept free for the closing remarks.
const REMARK_TOKENS: usize = 30;

/// The order in which the briefing reads; the kinds come between these.
const PINNED: usize = 0;
const UNCONFIRMED: usize = 1 + KINDS.len();
const LAST_SESSION_REMARK: usize = UNCONFIRMED + 1;
const LAST_SESSION: usize = LAST_SESSION_REMARK + 1;
const REMARKS: usize = LAST_SESSION + 1;

/// What a hook knows about the context that it briefs.
#[derive(Clone, Copy)]
pub struct BriefingOptions<'a> {
    /// Whether `cx.session` is under way, as after a compaction. No other session's state is then given.
    pub is_under_way: bool,
    /// Picks out the memories that have been of use lately.
    pub used: &'a dyn Fn(&[&MemoryId]) -> HashSet<MemoryId>,
    /// Whether the client gives the model a memory's words by itself, as those of an imported file.
    pub is_loaded: &'a dyn Fn(&Memory) -> bool,
}

const FRESH: BriefingOptions<'_> =
    BriefingOptions { is_under_way: false, used: &|_| HashSet::new(), is_loaded: &|_| false };

impl Engine {
    /// The briefing: pinned memories, standing preferences, current decisions, key facts, where the
    /// last session stopped, and the names of the topics.
    pub fn brief(&self, cx: &Context) -> Result<Injection, Error> {
        self.briefing(cx, FRESH, false)
    }

    /// The briefing for a client without hooks. There a model is the only one that can save, so
    /// what it saved is included even where it awaits the person's word, and marked so.
    pub fn brief_with_unconfirmed(&self, cx: &Context) -> Result<Injection, Error> {
        self.briefing(cx, FRESH, true)
    }

    /// The briefing for one context.
    #[doc(hidden)]
    pub fn brief_at(&self, cx: &Context, options: BriefingOptions<'_>) -> Result<Injection, Error> {
        self.briefing(cx, options, false)
    }

    fn briefing(
        &self,
        cx: &Context,
        options: BriefingOptions<'_>,
        with_unconfirmed: bool,
    ) -> Result<Injection, Error> {
        let mut wanted = by_priority(self.briefable(cx, options, with_unconfirmed)?, cx, options);
        // No more could fit, and each costs a search for its rivals.
        let mut left_out = wanted.len() > self.most_lines();
        wanted.truncate(self.most_lines());
        let (summary, stopped) = match cx.session.as_deref().filter(|_| options.is_under_way) {
            Some(session) => (self.summary_of(session)?.filter(Memory::is_active), SO_FAR),
            None => (self.latest_summary(cx, |it| is_briefed(it, with_unconfirmed))?, STOPPED),
        };
        let scopes = cx.scopes();
        // A pinned summary is in already.
        let is_due = |it: &Memory| {
            !it.pinned
                && scopes.contains(it.scope.project_id())
                && says_where_work_stopped(it)
                && !(options.is_loaded)(it)
        };
        if let Some(summary) = summary.filter(is_due) {
            let pinned = wanted.partition_point(|&(section, _)| section == PINNED);
            wanted.insert(pinned, (LAST_SESSION, summary));
        }

        let topics = self.topic_names(&scopes, options, with_unconfirmed)?;
        let mut builder = self.injection(cx, HEADING, wanted.iter().map(|(_, memory)| memory))?;
        builder.holding_back(REMARK_TOKENS + topics.len(), |builder| {
            for (section, memory) in &wanted {
                let fits = builder.add_to(*section, memory);
                if fits && *section == LAST_SESSION {
                    builder.remark(LAST_SESSION_REMARK, stopped, "");
                }
                left_out |= !fits;
            }
        });
        if left_out {
            builder.remark(REMARKS, LEFT_OUT, "");
        }
        if !topics.is_empty() {
            builder.remark(REMARKS, "Topics: ", &topics);
        }
        Ok(builder.finish())
    }

    fn most_lines(&self) -> usize {
        (self.settings.max_tokens / LEAST_LINE_TOKENS).clamp(1, MAX_LINES)
    }

    /// More memories than fit, each kind in the order of its index.
    fn briefable(
        &self,
        cx: &Context,
        options: BriefingOptions<'_>,
        with_unconfirmed: bool,
    ) -> Result<Vec<Memory>, Error> {
        let scopes = cx.scopes();
        let overridden = self.overridden(&scopes)?;
        let lines = self.most_lines();
        let filed_under = |key: Key, limit: usize| -> Result<_, Error> {
            let (keys, wanted) = ([key], limit + overridden.len());
            let mut limit = wanted;
            loop {
                let mut found = self.store.lookup(&scopes, &keys, limit)?;
                let is_all = found.len() < limit;
                found.retain(|memory| memory.pinned || !(options.is_loaded)(memory));
                // A client without hooks may have no way to look at the files.
                found.retain(|memory| with_unconfirmed || !memory.is_obvious());
                if is_all || found.len() >= wanted || limit >= MAX_LOADED {
                    found.truncate(wanted);
                    return Ok(found);
                }
                limit *= 4;
            }
        };
        let mut memories = filed_under(Key::briefed(KINDS[0]), lines)?;
        let is_new = |rule: &Memory| rule.is_own_rule() && !has_stood(rule, cx);
        if memories.len() >= lines && memories.last().is_some_and(is_new) {
            memories = filed_under(Key::briefed(KINDS[0]), MAX_RULES_READ)?;
        }
        // Reading is most of a session start's time, and a kind gets few lines where rules abound.
        let share = lines - memories.len().min(2 * lines / 3);
        for &kind in &KINDS[1..] {
            memories.extend(filed_under(Key::briefed(kind), share)?);
        }
        memories.extend(filed_under(Key::pinned(), lines)?);
        if with_unconfirmed {
            let doubtful = filed_under(Key::doubtful(), MAX_LINES)?;
            memories.extend(doubtful.into_iter().filter(|memory| memory.origin == Origin::Agent));
        }
        memories.retain(|memory| {
            is_briefed(memory, with_unconfirmed)
                && !overridden.contains(&memory.id)
                && !memory.is_over(cx.now)
        });
        Ok(memories)
    }

    /// As many names as fit. A topic stays out if all of its memories do.
    fn topic_names(
        &self,
        scopes: &Scopes,
        options: BriefingOptions<'_>,
        with_unconfirmed: bool,
    ) -> Result<String, Error> {
        let (mut names, mut bytes, mut is_cut) = (Vec::new(), 0, false);
        for topic in self.topics(scopes)? {
            if names.len() == MAX_TOPICS || bytes + topic.len() > MAX_TOPIC_BYTES {
                is_cut = true;
                continue;
            }
            let best = self.store.lookup(scopes, &[Key::topic(&topic)], 1)?;
            let counts = |memory: &Memory| {
                memory.trust != Trust::Doubtful
                    && is_briefed(memory, with_unconfirmed)
                    && !(options.is_loaded)(memory)
            };
            if best.iter().any(counts) {
                bytes += topic.len() + ", ".len();
                names.push(topic);
            }
        }
        names.extend((is_cut && !names.is_empty()).then(|| "…".to_owned()));
        Ok(names.join(", "))
    }
}

/// `memories` in the order of their claims on the budget, each with the section in which it reads.
/// The person's rules come straight after the pins, so that no other kind of note pushes one out.
fn by_priority(
    memories: Vec<Memory>,
    cx: &Context,
    options: BriefingOptions<'_>,
) -> Vec<(usize, Memory)> {
    let used = (options.used)(&Vec::from_iter(memories.iter().map(|memory| &memory.id)));
    let mut counts = HashMap::<_, usize>::new();
    let claims = memories.into_iter().map(|memory| {
        let section = match KINDS.iter().position(|&kind| kind == memory.kind) {
            _ if memory.trust == Trust::Doubtful => UNCONFIRMED,
            _ if memory.pinned => PINNED,
            Some(kind) => PINNED + 1 + kind,
            None => UNCONFIRMED,
        };
        let is_rule = memory.is_own_rule();
        let priority = Priority::of(&memory, used.contains(&memory.id));
        let class = (section == PINNED, is_rule, priority, is_rule && has_stood(&memory, cx));
        let before = counts.entry((class, section)).or_default();
        let turn = *before / if memory.kind == Kind::Preference { RULES_A_TURN } else { 1 };
        *before += 1;
        ((Reverse(class), turn, section), memory)
    });
    let mut claims = Vec::from_iter(claims);
    claims.sort_by_key(|&(claim, _)| claim);
    claims.into_iter().map(|((.., section), memory)| (section, memory)).collect()
}

/// A model's own save ranks last in each lookup, so leaving it out makes room for nothing else.
fn is_briefed(memory: &Memory, with_unconfirmed: bool) -> bool {
    with_unconfirmed || memory.pinned || !memory.is_unbacked()
}

fn says_where_work_stopped(summary: &Memory) -> bool {
    summary.trust == Trust::Confirmed
        || !SessionSummary::of(summary).is_some_and(|it| it.is_scraps())
}

fn has_stood(rule: &Memory, cx: &Context) -> bool {
    cx.now.duration_since(rule.created_at) >= STANDING
}
