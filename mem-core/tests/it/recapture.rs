//! Reading a conversation again doubles nothing, and brings back nothing.

use jiff::SignedDuration;
use mem_core::{Context, Draft, Edit, Error, Memory, MemoryId, Origin, Trust};

use crate::desk::{Desk, ids};

const RULE: &str = "Never edit src/generated/";

fn capture(desk: &mut Desk, cx: &Context, text: &str, origin: Origin) -> Option<Memory> {
    desk.engine.capture(cx, &Draft::new(text, origin)).unwrap().map(|saved| saved.memory)
}

#[test]
fn the_hook_and_the_worker_save_one_memory_whichever_clock_is_ahead() {
    for skew in [-40, 0, 40] {
        let mut desk = Desk::new();
        let mut cx = desk.at("first", 0);
        let saved = capture(&mut desk, &cx, RULE, Origin::Direct).unwrap();
        cx.now += SignedDuration::from_millis(skew);
        capture(&mut desk, &cx, RULE, Origin::Direct);
        capture(&mut desk, &cx, RULE, Origin::Auto);
        assert_eq!(desk.all(), [saved]);
    }
}

#[test]
fn no_rescan_or_fork_undoes_what_the_person_did_since() {
    let mut edit = Edit::default();
    edit.text = Some("Formatting is left to the editor".into());
    type Action<'a> = &'a dyn Fn(&mut Desk, &Context, &[MemoryId]) -> Result<Vec<Memory>, Error>;
    let actions: [(&str, Action<'_>); 4] = [
        ("nothing", &|_, _, _| Ok(Vec::new())),
        ("edit", &|desk, cx, ids| desk.engine.revise(cx, ids, &edit)),
        ("archive", &|desk, cx, ids| desk.engine.archive(cx, ids, None)),
        ("erase", &|desk, cx, ids| desk.engine.erase(cx, ids)),
    ];
    let shouted = RULE.replace("Never", "NEVER");
    let said = [("first", 0, RULE), ("second", 1, RULE), ("third", 2, &shouted)];
    for origin in [Origin::Direct, Origin::Auto] {
        for (name, action) in actions {
            let mut desk = Desk::new();
            for (session, hour, text) in said {
                let cx = desk.at(session, hour);
                capture(&mut desk, &cx, text, origin).unwrap();
            }
            let [memory] = &desk.all()[..] else { panic!("{:?}", desk.all()) };
            assert_eq!(memory.repeats, 2);
            let later = desk.at("later", 24);
            action(&mut desk, &later, &ids(&[memory])).unwrap();
            let before = desk.all();
            for (session, hour, text) in said {
                for cx in [desk.at(session, hour), desk.at("fork", hour)] {
                    assert_eq!(capture(&mut desk, &cx, text, origin), None, "{name}: {text}");
                }
            }
            assert_eq!(desk.all(), before, "{name}");
        }
    }
}

#[test]
fn a_request_outranks_the_same_words_captured_unasked() {
    let mut desk = Desk::new();
    let cx = desk.at("first", 0);
    let learned = capture(&mut desk, &cx, RULE, Origin::Auto).unwrap();
    let asked = capture(&mut desk, &cx, RULE, Origin::Direct).unwrap();
    assert_eq!((asked.id, asked.origin, asked.repeats), (learned.id, Origin::Direct, 0));
}

#[test]
fn a_doubtful_capture_is_believed_when_it_is_said_again() {
    let mut desk = Desk::new();
    let mut draft = Draft::new(RULE, Origin::Auto);
    draft.confidence = 0.5;
    for (cx, trust) in
        [(desk.at("first", 0), Trust::Doubtful), (desk.at("second", 1), Trust::Likely)]
    {
        assert_eq!(desk.engine.capture(&cx, &draft).unwrap().unwrap().memory.trust, trust);
        assert_eq!(desk.briefing().contains(RULE), trust == Trust::Likely);
    }
}

#[test]
fn only_a_fresh_request_brings_an_erased_statement_back() {
    let mut desk = Desk::new();
    let (first, later) = (desk.at("first", 0), desk.at("first", 2));
    let erased = capture(&mut desk, &first, RULE, Origin::Direct).unwrap();
    desk.engine.erase(&desk.at("first", 1), &ids(&[&erased])).unwrap();
    assert!(matches!(desk.engine.find(erased.id.as_str()), Err(Error::UnknownId(_))));
    assert_eq!(capture(&mut desk, &later, RULE, Origin::Auto), None);
    assert_ne!(capture(&mut desk, &later, RULE, Origin::Direct).unwrap().id, erased.id);

    desk.enter("blog");
    let elsewhere = desk.at("second", 0);
    assert!(capture(&mut desk, &elsewhere, RULE, Origin::Auto).is_some());
}

#[test]
fn erasing_a_session_takes_its_memories_and_ends_its_capture() {
    let mut desk = Desk::new();
    let (first, second, later) = (desk.at("first", 0), desk.at("second", 1), desk.at("first", 3));
    capture(&mut desk, &first, RULE, Origin::Auto);
    capture(&mut desk, &second, "Deploys go out on Tuesdays", Origin::Auto);
    assert_eq!(desk.engine.erase_session(&desk.at("other", 2), "first").unwrap().len(), 1);
    assert_eq!(capture(&mut desk, &later, "Logs are kept for a month", Origin::Direct), None);
    assert_eq!(desk.active(), ["Deploys go out on Tuesdays"]);
}

#[test]
fn erasing_is_all_or_nothing() {
    let mut desk = Desk::new();
    let doomed = [desk.say(RULE).id, MemoryId::new("missing")];
    assert!(matches!(desk.engine.erase(&desk.cx, &doomed), Err(Error::UnknownId(_))));
    assert_eq!(desk.active(), [RULE]);
}
