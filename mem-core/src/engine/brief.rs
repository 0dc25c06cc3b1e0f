//! What a session is told before its first prompt.

use super::Engine;
use crate::inject::Builder;
use crate::store::Key;
use crate::{Context, Error, Injection, Kind, Memory, Origin, Scopes, Trust};

const HEADING: &str = "Notes from earlier sessions, kept by mem. Origins direct and auto are the user's own words; \
                       agent, import and file are not.";
/// No line of a briefing costs less, and no injection holds more lines.
const LEAST_LINE_TOKENS: usize = 24;
const MAX_LINES: usize = 200;
const STOPPED: &str = "Where the last session stopped:";
/// The kinds take turns in this order, so that none starves the others and rules get the most room.
const TURNS: [usize; 4] = [0, 0, 1, 2];
const KINDS: [Kind; 3] = [Kind::Preference, Kind::Decision, Kind::Fact];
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

impl Engine {
    /// The briefing: pinned memories, standing preferences, current decisions, key facts, where the
    /// last session stopped, and the names of the topics.
    pub fn brief(&self, cx: &Context) -> Result<Injection, Error> {
        self.briefing(cx, Vec::new())
    }

    /// The briefing for a client without hooks. There a model is the only one that can save, so
    /// what it saved is included even where it awaits the person's word, and marked so.
    pub fn brief_with_unconfirmed(&self, cx: &Context) -> Result<Injection, Error> {
        let mut doubtful = self.store.lookup(&cx.scopes(), &[Key::doubtful()], MAX_LINES)?;
        doubtful.retain(|memory| memory.origin == Origin::Agent);
        self.briefing(cx, doubtful)
    }

    fn briefing(&self, cx: &Context, unconfirmed: Vec<Memory>) -> Result<Injection, Error> {
        let scopes = cx.scopes();
        let overridden = self.overridden(&scopes)?;
        let lines = (self.settings.max_tokens / LEAST_LINE_TOKENS).clamp(1, MAX_LINES);
        let filed_under = |key: Key, limit: usize| -> Result<_, Error> {
            let memories = self.store.lookup(&scopes, &[key], limit + overridden.len())?;
            Ok(memories.into_iter().filter(|memory| !overridden.contains(&memory.id)))
        };
        let mut wanted: Vec<(usize, Memory)> =
            filed_under(Key::pinned(), lines)?.map(|memory| (PINNED, memory)).collect();
        let pinned = wanted.len();
        // Reading is most of a session start's time, and a kind gets few lines where rules abound.
        let rules: Vec<_> = filed_under(Key::briefed(KINDS[0]), lines)?.collect();
        let share = lines - rules.len().min(2 * lines / 3);
        let mut kinds = vec![rules.into_iter()];
        for &kind in &KINDS[1..] {
            kinds.push(Vec::from_iter(filed_under(Key::briefed(kind), share)?).into_iter());
        }
        let mut unconfirmed = unconfirmed.into_iter();
        for _ in 0..lines {
            wanted.extend(
                TURNS.iter().filter_map(|&turn| Some((PINNED + 1 + turn, kinds[turn].next()?))),
            );
            wanted.extend(unconfirmed.next().map(|memory| (UNCONFIRMED, memory)));
        }
        if let Some(summary) = self.last_session(cx)? {
            wanted.insert(pinned, (LAST_SESSION, summary));
        }

        let topics = self.topic_names(&scopes)?;
        let mut builder = Builder::new(cx, HEADING, self.settings.max_tokens);
        let mut left_out = false;
        builder.holding_back(REMARK_TOKENS + topics.len(), |builder| {
            for (section, memory) in &wanted {
                let fits = builder.add_to(*section, memory);
                if fits && *section == LAST_SESSION {
                    builder.remark(LAST_SESSION_REMARK, STOPPED, "");
                }
                left_out |= !fits;
            }
        });
        if left_out {
            builder.remark(
                REMARKS,
                "There are more notes than fit here; the recall tool finds them.",
                "",
            );
        }
        if !topics.is_empty() {
            builder.remark(REMARKS, "Topics: ", &topics);
        }
        Ok(builder.finish())
    }

    /// As many names as fit. A topic with only doubtful memories stays out, as they do.
    fn topic_names(&self, scopes: &Scopes) -> Result<String, Error> {
        let (mut names, mut bytes, mut is_cut) = (Vec::new(), 0, false);
        for topic in self.topics(scopes)? {
            if names.len() == MAX_TOPICS || bytes + topic.len() > MAX_TOPIC_BYTES {
                is_cut = true;
                continue;
            }
            let best = self.store.lookup(scopes, &[Key::topic(&topic)], 1)?;
            if best.iter().any(|memory| memory.trust != Trust::Doubtful) {
                bytes += topic.len() + ", ".len();
                names.push(topic);
            }
        }
        names.extend((is_cut && !names.is_empty()).then(|| "…".to_owned()));
        Ok(names.join(", "))
    }
}
