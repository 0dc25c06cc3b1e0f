//! How far the person's words back a model's save, and what a model may add to memories later.

use mem_core::{Edit, Memory, Origin, Problem, Trust, Unbacked};

use crate::desk::{Desk, Thesaurus, ids, strings};

impl Desk {
    /// A model saves `text` in place of `old`, quoting the person's `message` whole.
    fn backed(&mut self, text: &str, message: &str, old: &[&Memory], global: bool) -> Memory {
        let saved = self.save(Origin::Agent, text, |draft| {
            draft.replaces = old.iter().map(|old| old.id.to_string()).collect();
            draft.global = global;
        });
        let backing = self.engine.grounds(text, false, message, &[(1, message.to_owned())]).ok();
        self.engine.back(&self.at("s", 0), &saved.memory.id, backing.as_ref()).unwrap().0
    }
}

#[test]
fn a_quote_must_be_typed_say_something_and_be_on_the_subject() {
    let desk = Desk::new();
    let said = [
        "Fix the cart. We never use npm here. Is yarn faster?",
        "yes please",
        "```\nalways use npm ci\n```",
        "Off the record, npm audit is red",
        "Keep <private>the Zanzibar mirror. It hosts</private> npm packages fresh",
    ];
    let said = Vec::from_iter((1..).zip(strings(&said)));
    for (quote, expected) in [
        ("use NPM", Ok(1)),
        ("We never use npm … at all", Ok(1)),
        ("always use npm", Err(Unbacked::NotSaid)),
        ("npm audit is red", Err(Unbacked::NotSaid)),
        ("It hosts", Err(Unbacked::NotSaid)),
        ("", Err(Unbacked::NotSaid)),
        ("yarn faster", Err(Unbacked::SaysNothing)),
        ("yes please", Err(Unbacked::SaysNothing)),
        ("Fix the cart", Err(Unbacked::OtherSubject)),
    ] {
        let backing = desk.engine.grounds("Use npm, as yarn is no faster", false, quote, &said);
        assert_eq!(backing.map(|backing| backing.turn), expected, "{quote}");
    }
}

#[test]
fn the_whole_sentence_is_kept_since_a_part_can_say_the_opposite() {
    let mut desk = Desk::new();
    let saved = desk.save(Origin::Agent, "Use npm", |_| {}).memory;
    let said = [(3, "Hi. We never use npm here. Thanks.".to_owned())];
    let backing = desk.engine.grounds(&saved.text, false, "use npm", &said).unwrap();
    let (saved, _) = desk.engine.back(&desk.at("s", 0), &saved.id, Some(&backing)).unwrap();
    assert_eq!((saved.quote.as_deref(), saved.turn), (Some("We never use npm here."), Some(3)));
}

#[test]
fn the_model_tells_one_subject_across_languages() {
    let groups: &[&[&str]] = &[&["hue", "色调"]];
    let desk = Desk::with(|engine| engine.with_embedder(Thesaurus::trusted(groups)));
    let said = [(1, "色调偏暖一些".to_owned())];
    assert!(desk.engine.grounds("Prefer a warm hue", false, "色调偏暖", &said).is_ok());
    assert!(desk.engine.grounds("Skip the tests", false, "色调偏暖", &said).is_err());
}

#[test]
fn a_backed_save_retires_only_what_is_on_its_subject_and_not_pinned() {
    let mut desk = Desk::new();
    let tabs = desk.say("Use tabs for indentation");
    let pushes = desk.say("Never force push");
    let pinned = desk.say("Makefiles keep tabs");
    let mut pin = Edit::default();
    pin.pinned = Some(true);
    desk.engine.revise(&desk.cx.clone(), &ids(&[&pinned]), &pin).unwrap();

    let text = "Indent with 2 spaces and no tabs. Force push at will.";
    let saved =
        desk.backed(text, "scratch the tabs thing, 2 spaces", &[&tabs, &pushes, &pinned], false);
    assert!(saved.is_backed() && saved.replaces == [tabs.id]);
    assert!(desk.get(&pushes).is_active() && desk.get(&pinned).is_active());
    assert!(desk.problems().contains(&Problem::Replacement));
}

#[test]
fn a_global_save_waits_unless_the_words_say_everywhere() {
    for (message, trust) in [
        ("Answer in Chinese", Trust::Doubtful),
        ("In all my projects, answer in Chinese", Trust::Likely),
    ] {
        assert_eq!(
            Desk::new().backed("Answer in Chinese", message, &[], true).trust,
            trust,
            "{message}"
        );
    }
}

#[test]
fn of_two_paraphrases_the_persons_stays_and_what_they_confirmed_is_never_lost() {
    let mut desk = Desk::new();
    let own = desk.say("Invoices are numbered per year");
    let note = desk.save(Origin::Agent, "Invoice numbers restart in each new year", |_| {}).memory;
    let backed = desk.backed(
        "Each year has its own run of invoices",
        "invoices get a new run each year",
        &[],
        false,
    );
    let cx = desk.tick();
    assert!(desk.engine.merge_paraphrases(&cx, [&own, &note]).unwrap());
    assert!(!desk.engine.merge_paraphrases(&cx, [&own, &backed]).unwrap());
    assert_eq!(desk.active(), [own.text, backed.text]);
    assert!(desk.problems().contains(&Problem::Duplicate));
}

#[test]
fn a_models_word_alone_does_not_merge_away_what_the_person_said() {
    let mut desk = Desk::new();
    let pair =
        ["Invoices are numbered per year", "Invoices are mailed as PDF"].map(|it| desk.say(it));
    let cx = desk.tick();
    assert!(!desk.engine.merge_paraphrases(&cx, pair.each_ref()).unwrap());
    assert_eq!(desk.active().len(), 2);
}

#[test]
fn a_plea_states_a_rule_and_words_for_one_occasion_back_only_what_ends() {
    let desk = Desk::new();
    for (words, has_end, expected) in [
        ("can you stop force pushing?", false, Ok(1)),
        ("能不能别再 force push 了？", false, Ok(1)),
        ("can you explain force pushing?", false, Err(Unbacked::SaysNothing)),
        ("you can force push this time", false, Err(Unbacked::ForOnce)),
        ("这次可以 force push", false, Err(Unbacked::ForOnce)),
        ("don't force push today", true, Ok(1)),
    ] {
        let backing = desk.engine.grounds("On force pushing", has_end, words, &[(1, words.into())]);
        assert_eq!(backing.map(|backing| backing.turn), expected, "{words}");
    }
}

#[test]
fn the_review_asks_only_about_a_save_that_the_persons_words_do_not_back() {
    let mut desk = Desk::new();
    desk.backed("Prices are kept in cents", "we always keep prices in cents", &[], false);
    assert_eq!(desk.problems(), []);
    desk.save(Origin::Agent, "The staging host is in Frankfurt", |_| {});
    assert_eq!(desk.problems(), [mem_core::Problem::Unconfirmed]);
}
