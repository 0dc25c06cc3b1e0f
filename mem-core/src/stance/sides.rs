//! Decides, from the cues around each name, whether it is chosen or turned down.

use super::clauses::{Clause, Element, Name};
use super::cues::Cue::{self, *};
use super::extent::{Extent, extent, is_condition};
use super::names::{Certainty, compete};

/// How a text treats a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Chosen,
    Rejected,
    /// Turned down only for some place, purpose or version.
    Limited,
}

/// A name, as written, and its side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NameStance<'a> {
    pub(crate) name: &'a str,
    pub(crate) side: Side,
}

/// The wording that puts a name on a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Framing {
    /// "use X"
    Choice,
    /// "never use X"
    Ban,
    /// "we dropped X"
    Dropped,
    /// "Y rather than X", "from X to Y"
    Passed,
}

struct Observation<'a> {
    name: Name<'a>,
    framing: Framing,
    extent: Extent,
}

/// The names that `sentences` choose or turn down, in order.
pub(super) fn sides<'a>(sentences: &[Vec<Clause<'a>>]) -> Vec<NameStance<'a>> {
    let mut reader = SideReader::default();
    for sentence in sentences {
        reader.read_sentence(sentence);
    }
    let mut observations = reader.observations;
    let is_choice = |seen: &Observation| seen.framing == Framing::Choice;
    let is_sure = |seen: &Observation| seen.name.certainty > Certainty::Possible;
    let sure_choice = observations.iter().any(|seen| is_sure(seen) && is_choice(seen));
    let sure_refusal = observations.iter().any(|seen| is_sure(seen) && !is_choice(seen));
    observations.retain(|seen| match seen.framing {
        _ if is_sure(seen) => true,
        Framing::Choice => sure_refusal,
        Framing::Passed => sure_choice,
        // In "use pnpm; avoid recursion" only its spelling could show that the word is a package.
        Framing::Ban | Framing::Dropped => sure_choice && seen.name.text.contains('-'),
    });
    let has_alternative =
        observations.iter().any(|seen| is_choice(seen) && seen.extent == Extent::Everywhere);
    let side = |seen: &Observation| match seen.extent {
        _ if is_choice(seen) => Side::Chosen,
        Extent::Everywhere => Side::Rejected,
        Extent::Purpose if has_alternative && !is_command(seen.name.text) => Side::Rejected,
        _ => Side::Limited,
    };
    observations.iter().map(|seen| NameStance { name: seen.name.text, side: side(seen) }).collect()
}

fn is_command(name: &str) -> bool {
    name.starts_with('-') || (name.contains(' ') && !name.contains(char::is_uppercase))
}

/// What has been said so far in a clause.
#[derive(Default)]
struct ClauseState {
    negated: bool,
    moving: bool,
    preferring: bool,
    /// The clause has a subject of its own, as in "tests must not use Docker".
    subject: bool,
    conditional: bool,
}

/// The list of names before the one in hand.
#[derive(Clone, Copy)]
struct PreviousNames<'t, 'a> {
    names: &'t [Name<'a>],
    framing: Option<Framing>,
    /// It opens its clause or follows a verb, so that "not Y" sets Y against it.
    prominent: bool,
}

#[derive(Default)]
struct SideReader<'t, 'a> {
    observations: Vec<Observation<'a>>,
    clause: ClauseState,
    earlier: Option<PreviousNames<'t, 'a>>,
    /// What "it" stands for in "we tried X but dropped it".
    topic: Option<&'t [Name<'a>]>,
    /// The last list that was chosen in this sentence.
    choice: Option<PreviousNames<'t, 'a>>,
    /// The X of "X is too slow", which a switch to a competitor gives up.
    discussed: Option<&'t [Name<'a>]>,
    about_fault: bool,
}

impl<'t, 'a> SideReader<'t, 'a> {
    fn read_sentence(&mut self, sentence: &'t [Clause<'a>]) {
        let elements = || sentence.iter().flat_map(|clause| &clause.elements);
        let asserted = || elements().take_while(|element| **element != Element::Cue(Because));
        if asserted().any(|element| *element == Element::Cue(Doubt)) {
            return;
        }
        let first_seen = self.observations.len();
        (self.earlier, self.choice, self.about_fault) = (None, None, false);
        let mut conditional = false;
        for clause in sentence {
            self.clause = ClauseState { conditional, ..ClauseState::default() };
            self.read_clause(clause);
            conditional |= is_condition(clause);
        }
        // "In CI, npm ci rather than npm install" says how to use a tool that stays in use.
        if asserted().any(|element| *element == Element::Cue(Condition)) {
            let found = self.observations[first_seen..].iter_mut();
            for seen in found.filter(|seen| is_command(seen.name.text)) {
                seen.extent = Extent::Part;
            }
        }
    }

    fn read_clause(&mut self, clause: &'t Clause<'a>) {
        if let Some(topic) = self.topic.filter(|_| is_verdict(&clause.elements)) {
            self.topic = None;
            return self.record(topic, Framing::Dropped, Extent::Everywhere);
        }
        for (index, element) in clause.elements.iter().enumerate() {
            match element {
                Element::Names(names) => self.read_names(names, clause, index),
                Element::Cue(Never | Not | Unable | Cease | Avoid | Tried) => {
                    self.clause.negated = true
                }
                Element::Cue(Move) => self.clause.moving = true,
                Element::Cue(Prefer | Use) => {
                    self.clause.preferring |= *element == Element::Cue(Prefer);
                    self.about_fault = false;
                    self.earlier = self.earlier.filter(|_| self.clause.negated);
                }
                Element::Cue(Condition) => self.clause.conditional = true,
                Element::Cue(Fault) => self.about_fault = true,
                Element::Word(_) | Element::Paths(_) => self.clause.subject = true,
                _ => {}
            }
        }
    }

    fn read_names(&mut self, names: &'t [Name<'a>], clause: &Clause<'a>, index: usize) {
        let (before, after) = (&clause.elements[..index], &clause.elements[index + 1..]);
        let cue = |back: usize| match before.len().checked_sub(back).map(|at| &before[at]) {
            Some(Element::Cue(cue)) => Some(*cue),
            _ => None,
        };
        let competes = |other: &[Name]| compete(other[0].text, names[0].text);
        // In "uv for Python packages, not pip" the contrast passes over Python.
        self.earlier = self.choice.filter(|choice| competes(choice.names)).or(self.earlier);
        let framing = self.framing(names, [cue(2), cue(1)], before, after);
        let is_sure = names.iter().any(|name| name.certainty > Certainty::Possible);
        if let Some(framing) = framing {
            if framing == Framing::Passed && matches!(cue(1), Some(Contrast | Not | Never | Over)) {
                self.choose_earlier();
            }
            let is_switch = matches!(cue(1), Some(Replaced | Become | To | With | For));
            if framing == Framing::Choice
                && is_switch
                && !self.clause.subject
                && let Some(discussed) = self.discussed.take().filter(|names| competes(names))
            {
                self.record(discussed, Framing::Passed, Extent::Everywhere);
            }
            let extent = self.extent(names, framing, clause, after);
            if is_sure || matches!(extent, Extent::Everywhere | Extent::Purpose) {
                self.record(names, framing, extent);
            }
            // In "不要用 npm 用 pnpm" the negation ends without a comma.
            self.clause.negated &= !matches!(after.first(), Some(Element::Cue(Use | Become)));
        } else {
            self.clause.subject = true;
        }
        if is_sure || framing.is_some() {
            let prominent = before.is_empty() || matches!(cue(1), Some(Run | With));
            self.earlier = Some(PreviousNames { names, framing, prominent });
            if framing == Some(Framing::Choice) {
                self.choice = self.earlier;
            }
            let is_confined =
                || after.iter().any(|element| matches!(element, Element::Cue(For | Condition)));
            self.discussed =
                (framing.is_none() && before.is_empty() && !is_confined()).then_some(names);
            let is_described = before.is_empty() && after.first() == Some(&Element::Cue(Is));
            self.topic = (is_described || cue(1) == Some(Tried)).then_some(names);
        }
    }

    /// Reads the two cues before `names`, and failing those the words after them.
    fn framing(
        &self,
        names: &[Name],
        cues: [Option<Cue>; 2],
        before: &[Element],
        after: &[Element],
    ) -> Option<Framing> {
        let follows_drop = matches!(before, [.., Element::Names(_), _])
            && self.earlier.is_some_and(|earlier| earlier.framing == Some(Framing::Dropped));
        match cues {
            [Some(Never | Not | Avoid), Some(Use | Prefer | Run)] | [_, Some(Avoid)] => {
                Some(Framing::Ban)
            }
            [Some(Cease), Some(Use | Run)] => Some(Framing::Dropped),
            [_, Some(Not | Never)] if self.opposes(names) => Some(Framing::Passed),
            [_, Some(Never)] if before.len() == 1 && after.is_empty() => Some(Framing::Ban),
            _ if self.clause.negated => None,
            [Some(Drop), Some(Use)] | [_, Some(Drop)] => Some(Framing::Dropped),
            [Some(Contrast), Some(Use | Run)] | [_, Some(Contrast)] => (self.opposes(names)
                || names[0].certainty == Certainty::Known && !self.about_fault)
                .then_some(Framing::Passed),
            [_, Some(Over)] if self.clause.preferring => Some(Framing::Passed),
            [_, Some(From)] if self.clause.moving => Some(Framing::Passed),
            _ if is_succeeded(names, cues[1], after) => Some(Framing::Passed),
            [_, Some(Use | Prefer | Replaced | Become)] => Some(Framing::Choice),
            [_, Some(To)] if self.clause.moving => Some(Framing::Choice),
            [_, Some(To)]
                if self.clause.preferring
                    && self.earlier.is_some_and(|e| compete(e.names[0].text, names[0].text)) =>
            {
                Some(Framing::Passed)
            }
            [_, Some(With | For)] if follows_drop || cues[0] == Some(Drop) => Some(Framing::Choice),
            _ if before.is_empty() && after.starts_with(&[Element::Cue(Is), Element::Cue(Use)]) => {
                Some(Framing::Choice)
            }
            _ => (before.is_empty() && is_verdict(after)).then_some(Framing::Dropped),
        }
    }

    /// Whether `names` stand against an earlier choice, unlike "the bug is in X, not Y".
    fn opposes(&self, names: &[Name]) -> bool {
        self.earlier.is_some_and(|earlier| match earlier.framing {
            Some(framing) => framing == Framing::Choice,
            None if self.about_fault => false,
            None => {
                let (one, other) = (earlier.names[0], names[0]);
                let one_is_known = one.certainty.max(other.certainty) == Certainty::Known;
                compete(one.text, other.text) || (earlier.prominent && one_is_known)
            }
        })
    }

    fn choose_earlier(&mut self) {
        if let Some(PreviousNames { names, framing: None, .. }) = self.earlier {
            self.record(names, Framing::Choice, Extent::Everywhere);
        }
    }

    fn extent(
        &self,
        names: &[Name],
        framing: Framing,
        clause: &Clause,
        after: &[Element],
    ) -> Extent {
        let after = if is_verdict(after) { &[] } else { after };
        let extent = extent(names, after);
        match framing {
            Framing::Choice if self.clause.subject => extent.max(Extent::Purpose),
            Framing::Choice | Framing::Passed if extent < Extent::Compound => Extent::Everywhere,
            Framing::Ban
                if self.clause.conditional || after.first() == Some(&Element::Cue(With)) =>
            {
                Extent::Part
            }
            Framing::Ban if self.clause.subject || clause.directly => extent.max(Extent::Purpose),
            _ => extent,
        }
    }

    fn record(&mut self, names: &[Name<'a>], framing: Framing, extent: Extent) {
        for &name in names {
            let is_one_version = name.versioned && framing != Framing::Choice;
            let extent = if is_one_version { extent.max(Extent::Purpose) } else { extent };
            self.observations.push(Observation { name, framing, extent });
        }
    }
}

/// Whether `elements` turn down what was named before them: "is banned", "不用了".
fn is_verdict(elements: &[Element]) -> bool {
    matches!(
        elements.strip_prefix(&[Element::Cue(Is)]).unwrap_or(elements),
        [Element::Cue(Drop | Avoid)]
            | [Element::Cue(Never | Not | Cease | Avoid), Element::Cue(Use)]
            | [Element::Cue(Drop), Element::Cue(Replaced), Element::Names(_), ..]
    )
}

/// Whether `after` names the successor of `names`. In "Django 改用 PostgreSQL" it does not.
fn is_succeeded(names: &[Name], before: Option<Cue>, after: &[Element]) -> bool {
    match after.strip_prefix(&[Element::Cue(Is)]).unwrap_or(after) {
        [Element::Cue(Replaced | Become), ..] if before == Some(From) => true,
        [Element::Cue(Replaced), Element::Names(_), ..] => true,
        [Element::Cue(Become), Element::Names(next), ..] => compete(names[0].text, next[0].text),
        _ => false,
    }
}
