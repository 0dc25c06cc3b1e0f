//! What one person's memories are to another.

use mem_core::store::{Filter, Page, Store};
use mem_core::{
    Draft, Edit, EmbedError, Embedder, Embedding, Engine, FileFact, ImportOptions, Kind, Landmarks,
    Memory, Origin, Profile, Record, Resolution, Retention, Scope, Scopes, Search, Status, Trust,
};

use super::database::{Database, connect};
use super::{open, prepared};
use crate::user::shop;

fn team() -> (Engine, Engine, Database) {
    let database = prepared();
    let [lead, dev] =
        ["lead", "dev"].map(|name| Engine::new(open(&database.member(name)).unwrap()));
    (lead, dev, database)
}

fn say(engine: &mut Engine, text: &str, adjust: impl FnOnce(&mut Draft)) -> Memory {
    let mut draft = Draft::new(text, Origin::Direct);
    adjust(&mut draft);
    engine.remember(&shop(), &draft).unwrap().memory
}

fn edit(engine: &mut Engine, memory: &Memory, adjust: impl FnOnce(&mut Edit)) {
    let mut edit = Edit::default();
    adjust(&mut edit);
    engine.revise(&shop(), std::slice::from_ref(&memory.id), &edit).unwrap();
}

fn texts(engine: &Engine) -> Vec<String> {
    let all = engine.list(&Filter::with_retired(Scopes::All), Page::ALL).unwrap();
    all.into_iter().map(|memory| memory.text).collect()
}

/// The start of its author's name, and its trust.
fn standing(engine: &Engine, memory: &Memory) -> (String, Trust) {
    let Memory { author, trust, .. } = engine.find(memory.id.as_str()).unwrap();
    (author.unwrap_or_default().split('_').next().unwrap().to_owned(), trust)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_server_shows_no_other_role_what_is_a_persons_own() {
    let (mut lead, _, database) = team();
    let global = say(&mut lead, "Answer in Chinese", |draft| draft.global = true);
    edit(&mut lead, &global, |edit| edit.text = Some("Answer in English".into()));
    say(&mut lead, "Answer in English please", |draft| {
        (draft.global, draft.origin, draft.replaces) =
            (true, Origin::Agent, vec![global.id.to_string()]);
    });
    say(&mut lead, "Maybe the vendor is lying", |draft| draft.confidence = 0.1);
    let erased = say(&mut lead, "Worked on payroll", |draft| draft.kind = Some(Kind::Summary));
    say(&mut lead, "Worked on hiring", |draft| draft.kind = Some(Kind::Summary));
    lead.erase(&shop(), &[erased.id]).unwrap();
    lead.follow(&shop(), &[FileFact::new("manager", "It uses pnpm.", Vec::new())]).unwrap();
    lead.identify(&Landmarks::new("notes", "/home/lead/notes")).unwrap();

    let url = database.member("other");
    let (mut admin, mut other) = (connect(&database.url()), connect(&url));
    let tables = ["memories", "keys", "postings", "totals", "history", "tombstones", "flags"];
    for rows in tables.into_iter().chain(["aliases WHERE alias ~ 'home'"]) {
        let [all, seen] = [&mut admin, &mut other]
            .map(|client| client.execute(&format!("SELECT FROM mem.{rows}"), &[]).unwrap());
        assert!(all > 0 && seen == 0, "{seen} of {all} {rows}");
        assert_eq!(other.execute(&format!("DELETE FROM mem.{rows}"), &[]).unwrap(), 0);
    }
    // Row-level security does not bind a superuser, whose mem must keep to its own all the same.
    let store = open(&database.url()).unwrap();
    assert_eq!((store.flags().unwrap().len(), store.tombstones_under("").unwrap().len()), (0, 0));
    assert_eq!(texts(&Engine::new(store)), [""; 0]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_teammates_words_are_confirmed_only_for_those_who_said_them() {
    let (mut lead, mut dev, _database) = team();
    let rule = say(&mut lead, "Use pnpm, not npm", |_| {});
    edit(&mut dev, &rule, |edit| edit.topics = Some(vec!["tools".into()]));
    assert_eq!(standing(&dev, &rule), ("lead".into(), Trust::Likely));
    assert_eq!(standing(&lead, &rule), (String::new(), Trust::Confirmed));
    assert!(dev.find(rule.id.as_str()).unwrap().tokens > rule.tokens, "the label costs tokens");

    say(&mut dev, "Use yarn", |draft| {
        (draft.origin, draft.replaces) = (Origin::Agent, vec![rule.id.to_string()]);
    });
    assert_eq!(lead.find(rule.id.as_str()).unwrap().status, Status::Active);

    assert_eq!(say(&mut dev, &rule.text, |_| {}).id, rule.id);
    assert_eq!(standing(&dev, &rule), ("lead".into(), Trust::Confirmed));
    edit(&mut lead, &rule, |edit| edit.text = Some("Use pnpm, not npm or bun".into()));
    assert_eq!(standing(&dev, &rule), ("lead".into(), Trust::Likely));
    edit(&mut dev, &rule, |edit| edit.text = Some("Use bun, not pnpm".into()));
    assert_eq!(standing(&dev, &rule), (String::new(), Trust::Confirmed));
    assert_eq!(standing(&lead, &rule), ("dev".into(), Trust::Likely));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_person_accepts_a_teammates_rule_in_their_own_review() {
    let (mut lead, mut dev, database) = team();
    let other = Engine::new(open(&database.member("other")).unwrap());
    let rule = say(&mut lead, "Use pnpm, not npm", |_| {});
    let review = |engine: &Engine| engine.review(&Scopes::All, |_, _| false).unwrap();
    let concern = review(&dev).remove(0);
    dev.settle(&shop(), &concern, Resolution::Keep).unwrap();
    assert_eq!(standing(&dev, &rule), ("lead".into(), Trust::Confirmed));
    assert_eq!([&lead, &dev, &other].map(|engine| review(engine).len()), [0, 0, 1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn only_its_author_lets_a_capture_expire() {
    let (mut lead, mut dev, _database) = team();
    say(&mut lead, "Staging is on port 8443", |draft| {
        (draft.origin, draft.kind) = (Origin::Auto, Some(Kind::Fact));
    });
    let (scope, workdays) =
        (Scope::Project(shop().project.unwrap()), [jiff::civil::Date::MAX; 999]);
    let expired = [&mut dev, &mut lead].map(|engine| {
        engine.expire(&shop(), &scope, &Retention::default(), &workdays, |_| None).unwrap().len()
    });
    assert_eq!(expired, [0, 1]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sharing_leaves_the_past_private_and_erasing_holds_for_everyone() {
    let (mut lead, mut dev, database) = team();
    let memory = say(&mut lead, "A first draft", |draft| draft.global = true);
    edit(&mut lead, &memory, |edit| {
        edit.text = Some("We deploy on Tuesdays".into());
        edit.scope = shop().project.map(Scope::Project);
    });
    assert_eq!(texts(&dev), ["We deploy on Tuesdays"]);
    assert_eq!([&lead, &dev].map(|engine| engine.history(&memory.id).unwrap().len()), [1, 0]);

    dev.erase(&shop(), &[memory.id]).unwrap();
    assert_eq!(connect(&database.url()).execute("SELECT FROM mem.history", &[]).unwrap(), 0);
    let again = vec![Record::new("We deploy on Tuesdays")];
    assert_eq!(lead.import(&shop(), again, ImportOptions::default(), |_| {}).unwrap().erased, 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_history_that_loses_an_erased_wording_keeps_its_private_part_private() {
    let (mut lead, dev, _database) = team();
    let memory = say(&mut lead, "A first draft", |draft| draft.global = true);
    edit(&mut lead, &memory, |edit| {
        (edit.text, edit.scope) =
            (Some("Zorblax pays late".into()), shop().project.map(Scope::Project));
    });
    edit(&mut lead, &memory, |edit| edit.text = Some("We deploy on Tuesdays".into()));
    let again = say(&mut lead, "Zorblax pays late", |_| {});
    lead.erase(&shop(), &[again.id]).unwrap();
    let [own, seen] = [&lead, &dev].map(|engine| {
        Vec::from_iter(engine.history(&memory.id).unwrap().into_iter().map(|past| past.memory.text))
    });
    assert_eq!(own, ["A first draft", "[erased]"]);
    assert_eq!(seen, ["[erased]"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_people_can_derive_one_id() {
    let (mut lead, mut dev, _database) = team();
    let fact = [FileFact::new("manager", "It uses pnpm.", Vec::new())];
    for engine in [&mut lead, &mut dev] {
        assert_eq!(engine.follow(&shop(), &fact).unwrap(), 1);
    }
    let memory = say(&mut lead, &fact[0].text, |_| {});
    assert_eq!(texts(&dev), ["It uses pnpm."]);
    assert_eq!(say(&mut dev, &fact[0].text, |_| {}).id, memory.id);
    dev.erase(&shop(), &[memory.id]).unwrap();
    assert_eq!(texts(&lead), ["It uses pnpm."]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_global_memory_is_compared_only_with_the_persons_own_projects() {
    let (mut lead, mut dev, _database) = team();
    let rule = say(&mut lead, "Use pnpm, not npm", |_| {});
    let prefer_npm = |engine: &mut Engine| {
        let mut draft = Draft::new("Use npm, not pnpm", Origin::Direct);
        draft.global = true;
        let global = engine.remember(&shop(), &draft).unwrap().memory;
        engine.find(rule.id.as_str()).unwrap().overrides.contains(&global.id)
    };
    assert_eq!([&mut dev, &mut lead].map(prefer_npm), [false, true]);
}

struct Constant(Profile);

impl Embedder for Constant {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        Ok(vec![Embedding::new(vec![1.0; self.0.dimension()]); texts.len()])
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_model_keeps_its_vectors() {
    let (lead, dev, _database) = team();
    let mut lead = lead.with_embedder(Constant(Profile::new("small", 4)));
    let mut dev = dev.with_embedder(Constant(Profile::new("large", 9)));
    let memory = say(&mut lead, "We deploy on Tuesdays", |_| {});
    assert_eq!(dev.embed_missing(&shop(), 9).unwrap(), 1);
    for engine in [&lead, &dev] {
        let mut search = Search::new(&shop(), "unrelated");
        search.threshold = Some(0.0);
        assert_eq!(engine.recall(&shop(), &search).unwrap().hits.len(), 1);
        assert_eq!(engine.missing_vectors(9).unwrap(), 0);
    }
    assert_eq!(lead.find(memory.id.as_str()).unwrap(), memory);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_project_is_the_teams_and_its_folders_are_each_persons() {
    let (mut lead, mut dev, _database) = team();
    let checkout = |path: &str, remote: Option<&str>| {
        let mut landmarks = Landmarks::new("shop", path);
        landmarks.inode = Some(format!("of {path}"));
        landmarks.remote = remote.map(|owner| format!("example.com/{owner}/shop"));
        landmarks
    };
    let project = lead.identify(&checkout("/lead", Some("team"))).unwrap();
    let mut cx = shop();
    cx.project = Some(project.clone());
    lead.remember(&cx, &Draft::new("We deploy on Tuesdays", Origin::Direct)).unwrap();
    for remote in ["team", "fork"] {
        assert_eq!(dev.identify(&checkout("/dev", Some(remote))).unwrap(), project);
    }
    assert_eq!(lead.recognise(&checkout("/clone", Some("team"))).unwrap().project, project);
    assert_eq!(Vec::from_iter(dev.projects().unwrap()[0].paths()), ["/dev"]);

    let stray = dev.identify(&checkout("/copy", None)).unwrap();
    lead.merge_projects(&cx, &stray, &project).unwrap();
    assert_eq!(dev.identify(&checkout("/copy", None)).unwrap(), project);
}
