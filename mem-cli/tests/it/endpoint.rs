//! `[embedding] endpoint`: another model's vectors, and what happens when they do not come.

pub(crate) mod mock;
mod refusals;

use mock::{Behaviour, Mock, settings};
use serde_json::json;

use crate::sandbox::{Folder, Sandbox, context, write};

const DEPLOYS: &str = "Deploys go out on Tuesdays.";
const DATABASE: &str = "The database is on port 5433.";
/// Port 1 is reserved, so a connection to it is refused.
const DEAD: &str = "http://127.0.0.1:1";

/// A working endpoint, and a sandbox that uses it.
fn served() -> (Mock, Sandbox) {
    let (mock, sandbox) = (Mock::start(Behaviour::Embed(3)), Sandbox::new());
    sandbox.configure(&mock.settings("first", 3));
    (mock, sandbox)
}

fn best(folder: &Folder<'_>, query: &str) -> Option<String> {
    folder.texts(&["search", query]).into_iter().next()
}

fn sent(mock: &Mock) -> Vec<String> {
    mock.take_requests().into_iter().flat_map(|request| request.texts).collect()
}

#[test]
fn many_memories_are_embedded_in_batches_and_each_gets_its_own_vector() {
    let (mock, mut sandbox) = served();
    sandbox.env.extend([("ALL_PROXY", DEAD.into()), ("HTTP_PROXY", DEAD.into())]);
    let shop = sandbox.project("shop");
    // The hub cannot be reached, so this fetched nothing.
    assert!(shop.ok(&["init"]).contains("by meaning"));

    let others = (0..70).map(|number| format!("Aisle {number} is full."));
    let texts = [DEPLOYS.to_owned()].into_iter().chain(others).chain([DATABASE.to_owned()]);
    let lines: Vec<_> = texts.map(|text| json!({ "text": text }).to_string()).collect();
    write(&shop.path.join("notes.jsonl"), lines.join("\n"));
    shop.ok(&["import", "notes.jsonl"]);
    assert_eq!(mock.take_requests().iter().map(|request| request.texts.len()).max(), Some(32));
    assert_eq!(best(&shop, "什么时候部署").unwrap(), DEPLOYS);
    assert_eq!(best(&shop, "storage").unwrap(), DATABASE);
}

#[test]
fn incomplete_and_contradictory_settings_are_named_with_their_line() {
    let url = "endpoint = 'http://127.0.0.1:1'";
    for (lines, expected) in [
        (vec![url], "line 2: embedding.endpoint: needs embedding.model"),
        (vec!["model = 'm'", url], "line 3: embedding.endpoint: needs embedding.dimension"),
        (vec!["model = 'm'"], "line 2: embedding.model: needs embedding.endpoint"),
        (vec!["dimension = 3"], "line 2: embedding.dimension: needs embedding.endpoint"),
        (vec!["endpoint = 'localhost:1'"], "line 2: embedding.endpoint: must start with http"),
        (vec![url, "model = ' '", "dimension = 3"], "line 3: embedding.model: must not be empty"),
        (vec![url, "model = 'm'", "dimension = 0"], "line 4: embedding.dimension: must be from"),
        (vec![url, "model = 'm'", "dimension = 3", "path = 'x'"], "line 5: embedding.path"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.configure(&format!("[embedding]\n{}", lines.join("\n")));
        let message = sandbox.project("shop").fails(&["init"]);
        assert!(message.contains(expected), "{lines:?}: {message}");
    }
}

#[test]
fn each_wrong_answer_is_named() {
    let (mock, sandbox) = served();
    let body = |body: &str| Behaviour::Fixed(200, body.to_owned());
    let vector = |values: &str| body(&format!(r#"{{"data":[{{"embedding":[{values}]}}]}}"#));
    for (behaviour, expected) in [
        (Behaviour::Embed(5), "embedding.dimension is 3; set it to 5"),
        (Behaviour::Fixed(401, String::new()), "status 401"),
        (Behaviour::Fixed(500, "No such model".to_owned()), "status 500, \"No such model\""),
        (body(r#"{"error":{"message":"No credit"}}"#), "No credit"),
        (body(""), "not JSON"),
        (body(r#"{"embeddings":[[1,0,0]]}"#), "ends in /v1/embeddings"),
        (body(r#"{"data":[]}"#), "(0 for 1)"),
        (body(r#"{"data":[{"index":1,"embedding":[1,0,0]}]}"#), "one vector for each text"),
        (vector(""), "empty"),
        (vector("0,0,0"), "all zeros"),
        (vector("1,null,0"), "not finite"),
        (vector("1,1e99,0"), "not finite"),
        (body(&" ".repeat(17 << 20)), "over 16 MiB"),
    ] {
        mock.behave(behaviour);
        let message = sandbox.project("shop").fails(&["init"]);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn secrets_do_not_leave_in_a_query_even_where_it_is_cut() {
    let (mock, sandbox) = served();
    let shop = sandbox.project("shop");
    let long = "We spoke about the weather. ".repeat(200);
    shop.ok(&["search", "deploy with the password q7Zk2Vx9LmB4"]);
    shop.prompt("one", &format!("How do we deploy? <private>{long} Ask Quetzal.</private> Well?"));
    let sent = sent(&mock).join("\n");
    assert!(sent.contains("deploy with") && sent.contains("How do we deploy?"), "{sent}");
    assert!(!sent.contains("q7Zk2Vx9LmB4") && !sent.contains("Quetzal"), "{sent}");
}

#[test]
fn the_key_reaches_the_endpoint_and_nothing_else() {
    let (mock, mut sandbox) = served();
    sandbox.env.push(("MEM_EMBEDDING_KEY", "plainkey\n".into()));
    sandbox
        .configure(&mock.settings("first", 3).replace("embeddings\"", "embeddings?k=plainurl\""));
    let shop = sandbox.project("shop");
    mock.behave(Behaviour::Fixed(401, "plainkey is wrong for /v1?k=plainurl".to_owned()));
    let answer = shop.hook("UserPromptSubmit", "one", json!({ "prompt": "How do we deploy?" }));
    assert!(mock.take_requests()[0].head.lines().any(|line| line.ends_with(": Bearer plainkey")));

    let log = std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap();
    assert!(log.contains("status 401") && log.contains("is wrong"), "{log}");
    let shown = format!("{answer} {log} {:?} {:?}", shop.run(&["init"]), shop.run(&["status"]));
    assert!(!shown.contains("plainkey") && !shown.contains("plainurl"), "{shown}");
}

#[test]
fn a_hanging_endpoint_costs_a_hook_one_wait_and_no_write() {
    let (mock, mut sandbox) = served();
    sandbox.env.push(("MEM_HOOK_DEADLINE_MS", "30000".into()));
    let shop = sandbox.project("shop");
    mock.behave(Behaviour::Hang);
    let prompt = json!({ "prompt": format!("Remember: {DEPLOYS}") });
    let answer = shop.hook("UserPromptSubmit", "one", prompt);
    let told = answer["systemMessage"].as_str().unwrap();
    assert!(told.contains("mem saved") && told.contains("slower than a hook can wait"), "{told}");
    assert_eq!(mock.take_requests().len(), 1);

    mock.behave(Behaviour::Embed(3));
    assert!(best(&shop, "when do we ship").unwrap().contains("Tuesdays"));
}

#[test]
fn without_the_endpoint_hooks_answer_by_keywords_and_say_so_once() {
    let (mock, sandbox) = served();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    shop.add(&[DATABASE]);
    let is_told = |session: &str| {
        let answer =
            shop.hook("UserPromptSubmit", session, json!({ "prompt": "database port 5433" }));
        assert!(context(&answer).contains(DATABASE), "{session}: {answer}");
        answer["systemMessage"].as_str().is_some_and(|told| told.contains("keywords only"))
    };
    let dead = settings(DEAD, "first", 3);
    sandbox.configure(&dead);
    assert!(is_told("one") && !is_told("two"));
    sandbox.configure(&mock.settings("first", 3));
    assert!(!is_told("three"));
    sandbox.configure(&dead);
    assert!(is_told("four"));
}

#[test]
fn another_model_or_dimension_embeds_everything_again_and_meets_no_old_vector() {
    let (mock, sandbox) = served();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    assert!(shop.prompt("first", "when do we ship").contains(DEPLOYS));
    for (model, dimension, command) in
        [("second", 3, &["init"][..]), ("second", 4, &["search", "x"]), ("third", 4, &["scan"])]
    {
        mock.behave(Behaviour::Embed(dimension));
        sandbox.configure(&mock.settings(model, dimension));
        let session = format!("{model}-{dimension}");
        assert_eq!(shop.prompt(&session, "when do we ship"), "");
        mock.take_requests();
        shop.ok(command);
        let again = |request: &mock::Request| request.model == model && request.texts == [DEPLOYS];
        assert!(mock.take_requests().iter().any(again));
        assert!(shop.prompt(&session, "when do we ship").contains(DEPLOYS));
    }
}

#[test]
fn a_served_model_never_passes_for_the_built_in_one() {
    let (mock, sandbox) = (Mock::start(Behaviour::Embed(384)), Sandbox::new());
    sandbox.configure(&mock.settings(mem_core::Profile::builtin().name(), 384));
    let environment = mem_store::Environment::new(&sandbox.home);
    assert!(!mem_store::Home::open(&environment).unwrap().engine.profile().unwrap().is_tuned());
}

#[test]
#[ignore = "needs a server: MEM_TEST_EMBEDDINGS=\"URL MODEL DIMENSION\""]
fn a_real_server_finds_memories_by_meaning() {
    let named = std::env::var("MEM_TEST_EMBEDDINGS").expect("MEM_TEST_EMBEDDINGS is set");
    let [url, model, dimension] = named.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("MEM_TEST_EMBEDDINGS is URL MODEL DIMENSION");
    };
    let (sandbox, dimension) = (Sandbox::new(), dimension.parse().unwrap());
    let shop = sandbox.project("shop");
    sandbox.configure(&settings(url, model, dimension + 1));
    assert!(shop.fails(&["init"]).contains(&format!("set it to {dimension}")));

    let pairs = [
        ("Prices are stored as integer cents.", "how do we represent money"),
        ("The office dog is called Biscuit.", "name of our pet"),
        ("Passwords are hashed with argon2.", "securing login credentials"),
    ];
    for (text, _) in pairs {
        shop.add(&[text]);
    }
    sandbox.configure(&settings(url, model, dimension));
    shop.ok(&["init"]);
    for (text, query) in pairs {
        assert_eq!(best(&shop, query).unwrap(), text);
    }
    shop.ok(&["status"]);
}
