//! Decides, from the cues around each name, whether it is chosen or turned down.

use super::clauses::{Clause, Name, Token};
use super::cues::Cue::{self, *};
use super::names::{Certainty, rivals};
use super::reach::{Reach, is_condition, reach};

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
pub(crate) struct Leaning<'a> {
    pub(crate) name: &'a str,
    pub(crate) side: Side,
}

/// The wording that puts a name on a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wording {
    /// "use X"
    Choice,
    /// "never use X"
    Ban,
    /// "we dropped X"
    Dropped,
    /// "Y rather than X", "from X to Y"
    Passed,
}

struct Finding<'a> {
    name: Name<'a>,
    wording: Wording,
    reach: Reach,
}

/// The names that `sentences` choose or turn down, in order.
pub(super) fn sides<'a>(sentences: &[Vec<Clause<'a>>]) -> Vec<Leaning<'a>> {
    let mut reader = Reader::default();
    for sentence in sentences {
        reader.read_sentence(sentence);
    }
    let mut findings = reader.findings;
    let is_choice = |finding: &Finding| finding.wording == Wording::Choice;
    let is_sure = |finding: &Finding| finding.name.certainty > Certainty::Possible;
    let sure_choice = findings.iter().any(|finding| is_sure(finding) && is_choice(finding));
    let sure_refusal = findings.iter().any(|finding| is_sure(finding) && !is_choice(finding));
    findings.retain(|finding| match finding.wording {
        _ if is_sure(finding) => true,
        Wording::Choice => sure_refusal,
        Wording::Passed => sure_choice,
        // In "use pnpm; avoid recursion" only its spelling could show that the word is a package.
        Wording::Ban | Wording::Dropped => sure_choice && finding.name.text.contains('-'),
    });
    let has_alternative = findings.iter().any(|f| is_choice(f) && f.reach == Reach::Everywhere);
    let side = |finding: &Finding| match finding.reach {
        _ if is_choice(finding) => Side::Chosen,
        Reach::Everywhere => Side::Rejected,
        Reach::Purpose if has_alternative && !is_command(finding.name.text) => Side::Rejected,
        _ => Side::Limited,
    };
    findings.iter().map(|f| Leaning { name: f.name.text, side: side(f) }).collect()
}

fn is_command(name: &str) -> bool {
    name.starts_with('-') || (name.contains(' ') && !name.contains(char::is_uppercase))
}

/// What has been said so far in a clause.
#[derive(Default)]
struct SoFar {
    negated: bool,
    moving: bool,
    preferring: bool,
    /// The clause has a subject of its own, as in "tests must not use Docker".
    subject: bool,
    conditional: bool,
}

/// The list of names before the one in hand.
#[derive(Clone, Copy)]
struct Earlier<'t, 'a> {
    names: &'t [Name<'a>],
    wording: Option<Wording>,
    /// It opens its clause or follows a verb, so that "not Y" sets Y against it.
    prominent: bool,
}

#[derive(Default)]
struct Reader<'t, 'a> {
    findings: Vec<Finding<'a>>,
    clause: SoFar,
    earlier: Option<Earlier<'t, 'a>>,
    /// What "it" stands for in "we tried X but dropped it".
    topic: Option<&'t [Name<'a>]>,
    /// The last list that was chosen in this sentence.
    choice: Option<Earlier<'t, 'a>>,
    /// The X of "X is too slow", which a switch to its rival gives up.
    discussed: Option<&'t [Name<'a>]>,
    about_fault: bool,
}

impl<'t, 'a> Reader<'t, 'a> {
    fn read_sentence(&mut self, sentence: &'t [Clause<'a>]) {
        let tokens = || sentence.iter().flat_map(|clause| &clause.tokens);
        let asserted = || tokens().take_while(|token| **token != Token::Cue(Because));
        if asserted().any(|token| *token == Token::Cue(Doubt)) {
            return;
        }
        let first_finding = self.findings.len();
        (self.earlier, self.choice, self.about_fault) = (None, None, false);
        let mut conditional = false;
        for clause in sentence {
            self.clause = SoFar { conditional, ..SoFar::default() };
            self.read_clause(clause);
            conditional |= is_condition(clause);
        }
        // "In CI, npm ci rather than npm install" says how to use a tool that stays in use.
        if asserted().any(|token| *token == Token::Cue(Condition)) {
            let found = self.findings[first_finding..].iter_mut();
            found.filter(|f| is_command(f.name.text)).for_each(|f| f.reach = Reach::Part);
        }
    }

    fn read_clause(&mut self, clause: &'t Clause<'a>) {
        if let Some(topic) = self.topic.filter(|_| is_verdict(&clause.tokens)) {
            self.topic = None;
            return self.record(topic, Wording::Dropped, Reach::Everywhere);
        }
        for (index, token) in clause.tokens.iter().enumerate() {
            match token {
                Token::Names(names) => self.read_names(names, clause, index),
                Token::Cue(Never | Not | Unable | Cease | Avoid | Tried) => {
                    self.clause.negated = true
                }
                Token::Cue(Move) => self.clause.moving = true,
                Token::Cue(Prefer | Use) => {
                    self.clause.preferring |= *token == Token::Cue(Prefer);
                    self.about_fault = false;
                    self.earlier = self.earlier.filter(|_| self.clause.negated);
                }
                Token::Cue(Condition) => self.clause.conditional = true,
                Token::Cue(Fault) => self.about_fault = true,
                Token::Word(_) | Token::Paths(_) => self.clause.subject = true,
                _ => {}
            }
        }
    }

    fn read_names(&mut self, names: &'t [Name<'a>], clause: &Clause<'a>, index: usize) {
        let (before, after) = (&clause.tokens[..index], &clause.tokens[index + 1..]);
        let cue = |back: usize| match before.len().checked_sub(back).map(|at| &before[at]) {
            Some(Token::Cue(cue)) => Some(*cue),
            _ => None,
        };
        let is_rival = |other: &[Name]| rivals(other[0].text, names[0].text);
        // In "uv for Python packages, not pip" the contrast passes over Python.
        self.earlier = self.choice.filter(|choice| is_rival(choice.names)).or(self.earlier);
        let wording = self.wording(names, [cue(2), cue(1)], before, after);
        let is_sure = names.iter().any(|name| name.certainty > Certainty::Possible);
        if let Some(wording) = wording {
            if wording == Wording::Passed && matches!(cue(1), Some(Contrast | Not | Never | Over)) {
                self.choose_earlier();
            }
            let is_switch = matches!(cue(1), Some(Replaced | Become | To | With | For));
            if wording == Wording::Choice
                && is_switch
                && !self.clause.subject
                && let Some(discussed) = self.discussed.take().filter(|names| is_rival(names))
            {
                self.record(discussed, Wording::Passed, Reach::Everywhere);
            }
            let reach = self.reach(names, wording, clause, after);
            if is_sure || matches!(reach, Reach::Everywhere | Reach::Purpose) {
                self.record(names, wording, reach);
            }
            // In "不要用 npm 用 pnpm" the negation ends without a comma.
            self.clause.negated &= !matches!(after.first(), Some(Token::Cue(Use | Become)));
        } else {
            self.clause.subject = true;
        }
        if is_sure || wording.is_some() {
            let prominent = before.is_empty() || matches!(cue(1), Some(Run | With));
            self.earlier = Some(Earlier { names, wording, prominent });
            if wording == Some(Wording::Choice) {
                self.choice = self.earlier;
            }
            let is_confined =
                || after.iter().any(|token| matches!(token, Token::Cue(For | Condition)));
            self.discussed =
                (wording.is_none() && before.is_empty() && !is_confined()).then_some(names);
            let is_described = before.is_empty() && after.first() == Some(&Token::Cue(Is));
            self.topic = (is_described || cue(1) == Some(Tried)).then_some(names);
        }
    }

    /// Reads the two cues before `names`, and failing those the words after them.
    fn wording(
        &self,
        names: &[Name],
        cues: [Option<Cue>; 2],
        before: &[Token],
        after: &[Token],
    ) -> Option<Wording> {
        let follows_drop = matches!(before, [.., Token::Names(_), _])
            && self.earlier.is_some_and(|earlier| earlier.wording == Some(Wording::Dropped));
        match cues {
            [Some(Never | Not | Avoid), Some(Use | Prefer | Run)] | [_, Some(Avoid)] => {
                Some(Wording::Ban)
            }
            [Some(Cease), Some(Use | Run)] => Some(Wording::Dropped),
            [_, Some(Not | Never)] if self.opposes(names) => Some(Wording::Passed),
            [_, Some(Never)] if before.len() == 1 && after.is_empty() => Some(Wording::Ban),
            _ if self.clause.negated => None,
            [Some(Drop), Some(Use)] | [_, Some(Drop)] => Some(Wording::Dropped),
            [Some(Contrast), Some(Use | Run)] | [_, Some(Contrast)] => (self.opposes(names)
                || names[0].certainty == Certainty::Known && !self.about_fault)
                .then_some(Wording::Passed),
            [_, Some(Over)] if self.clause.preferring => Some(Wording::Passed),
            [_, Some(From)] if self.clause.moving => Some(Wording::Passed),
            _ if is_succeeded(names, cues[1], after) => Some(Wording::Passed),
            [_, Some(Use | Prefer | Replaced | Become)] => Some(Wording::Choice),
            [_, Some(To)] if self.clause.moving => Some(Wording::Choice),
            [_, Some(To)]
                if self.clause.preferring
                    && self.earlier.is_some_and(|e| rivals(e.names[0].text, names[0].text)) =>
            {
                Some(Wording::Passed)
            }
            [_, Some(With | For)] if follows_drop || cues[0] == Some(Drop) => Some(Wording::Choice),
            _ if before.is_empty() && after.starts_with(&[Token::Cue(Is), Token::Cue(Use)]) => {
                Some(Wording::Choice)
            }
            _ => (before.is_empty() && is_verdict(after)).then_some(Wording::Dropped),
        }
    }

    /// Whether `names` stand against an earlier choice, unlike "the bug is in X, not Y".
    fn opposes(&self, names: &[Name]) -> bool {
        self.earlier.is_some_and(|earlier| match earlier.wording {
            Some(wording) => wording == Wording::Choice,
            None if self.about_fault => false,
            None => {
                let (one, other) = (earlier.names[0], names[0]);
                let one_is_known = one.certainty.max(other.certainty) == Certainty::Known;
                rivals(one.text, other.text) || (earlier.prominent && one_is_known)
            }
        })
    }

    fn choose_earlier(&mut self) {
        if let Some(Earlier { names, wording: None, .. }) = self.earlier {
            self.record(names, Wording::Choice, Reach::Everywhere);
        }
    }

    fn reach(&self, names: &[Name], wording: Wording, clause: &Clause, after: &[Token]) -> Reach {
        let after = if is_verdict(after) { &[] } else { after };
        let reach = reach(names, after);
        match wording {
            Wording::Choice if self.clause.subject => reach.max(Reach::Purpose),
            Wording::Choice | Wording::Passed if reach < Reach::Compound => Reach::Everywhere,
            Wording::Ban if self.clause.conditional || after.first() == Some(&Token::Cue(With)) => {
                Reach::Part
            }
            Wording::Ban if self.clause.subject || clause.directly => reach.max(Reach::Purpose),
            _ => reach,
        }
    }

    fn record(&mut self, names: &[Name<'a>], wording: Wording, reach: Reach) {
        self.findings.extend(names.iter().map(|&name| {
            let reach = if name.versioned && wording != Wording::Choice {
                reach.max(Reach::Purpose)
            } else {
                reach
            };
            Finding { name, wording, reach }
        }));
    }
}

/// Whether `tokens` turn down what was named before them: "is banned", "不用了".
fn is_verdict(tokens: &[Token]) -> bool {
    matches!(
        tokens.strip_prefix(&[Token::Cue(Is)]).unwrap_or(tokens),
        [Token::Cue(Drop | Avoid)]
            | [Token::Cue(Never | Not | Cease | Avoid), Token::Cue(Use)]
            | [Token::Cue(Drop), Token::Cue(Replaced), Token::Names(_), ..]
    )
}

/// Whether `after` names the successor of `names`. In "Django 改用 PostgreSQL" it does not.
fn is_succeeded(names: &[Name], before: Option<Cue>, after: &[Token]) -> bool {
    match after.strip_prefix(&[Token::Cue(Is)]).unwrap_or(after) {
        [Token::Cue(Replaced | Become), ..] if before == Some(From) => true,
        [Token::Cue(Replaced), Token::Names(_), ..] => true,
        [Token::Cue(Become), Token::Names(next), ..] => rivals(names[0].text, next[0].text),
        _ => false,
    }
}
