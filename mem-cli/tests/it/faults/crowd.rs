//! Writers, readers and workers of every kind, in one new home at once.

use std::collections::BTreeSet;

use serde_json::json;

use super::client::harmless;
use super::interruption::{Blow, fact, facts, shelved};
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, run};
use crate::soak::soak;
use crate::tool_call::{tool_answer, tool_call};

const PROCESSES: usize = 32;

/// What must be in the home at the end, and what must be in none of its files.
enum Promise {
    Kept(String),
    Erased(String),
}

/// Plays the part that falls to `number`. A process that is not killed must succeed.
fn act(sandbox: &Sandbox, shop: &Folder<'_>, number: usize, blow: Option<Blow>) -> Option<Promise> {
    let (text, session) = (fact(number), format!("s{number}"));
    let start = |args: &[&str], input: &str| {
        let output = match blow {
            Some(blow) => blow.strike(shop.command(args), input, &sandbox.data("")),
            None => run(shop.command(args), input.as_bytes()),
        };
        assert!(output.code.map_or(blow.is_some(), |code| code == 0), "{args:?}: {output:?}");
        Some(output).filter(|output| output.code.is_some())
    };
    let hook = |name, fields| {
        Some(harmless(name, &start(&["hook"], &shop.event(name, &session, fields).to_string())?))
    };
    match number % 8 {
        0 => start(&["add", &text], "").map(|_| Promise::Kept(text)),
        1 => {
            // A hook waits only briefly for other writers, and says so if that was not enough.
            let answer =
                hook("UserPromptSubmit", json!({ "prompt": format!("Remember: {text}") }))?;
            let message = answer["systemMessage"].as_str().unwrap();
            assert!(message.contains("mem saved") || message.contains("not save"), "{message}");
            message.contains("mem saved").then_some(Promise::Kept(text))
        }
        2 => {
            let output = start(&["mcp"], &tool_call("remember", json!({ "text": text })))?;
            tool_answer(&output.stdout).unwrap_or_else(|| panic!("{output:?}"));
            Some(Promise::Kept(text))
        }
        3 => start(&["import", "-"], &facts(number, 10))
            .map(|_| Promise::Kept(fact(format!("{number}x9")))),
        4 => {
            Transcript::new(shop, &session, 1).typed(&format!("Remember: {text}")).edit("cart.js");
            hook("Stop", json!({})).map(|_| Promise::Kept(text))
        }
        5 => {
            let text = fact(format!("Quetzal{number}z"));
            start(&["delete", &shop.add(&[&text])], "").map(|_| Promise::Erased(text))
        }
        6 => hook("SessionStart", json!({})).and(start(&["search", "shelf"], "")).and(None),
        _ => start(&["scan"], "").and(start(&["backup", "../"], "")).and(None),
    }
}

fn crowd(rounds: usize, blow: fn(usize) -> Option<Blow>) {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let promises: Vec<Promise> = std::thread::scope(|scope| {
        let (sandbox, shop) = (&sandbox, &shop);
        let play = move |seat: usize| {
            let numbers = (0..rounds).map(|round| seat * rounds + round);
            Vec::from_iter(numbers.filter_map(|number| act(sandbox, shop, number, blow(number))))
        };
        let seats = Vec::from_iter((0..PROCESSES).map(|seat| scope.spawn(move || play(seat))));
        seats.into_iter().flat_map(|seat| seat.join().unwrap()).collect()
    });
    shop.hook("Stop", "last", json!({}));
    settle(&sandbox);

    let stored: BTreeSet<String> = shelved(&sandbox, &shop);
    assert!(promises.len() > rounds * PROCESSES / 4);
    for promise in promises {
        match promise {
            Promise::Kept(text) => assert!(stored.contains(&text), "{text}"),
            Promise::Erased(text) => assert!(!sandbox.holds(&text), "{text}"),
        }
    }
}

#[test]
fn thirty_two_writers_readers_and_workers_share_a_new_home() {
    crowd(1, |_| None);
}

#[test]
fn thirty_two_keep_their_promises_while_a_third_are_killed() {
    crowd(soak(1, 9), |number| (number % 3 == 0).then_some(Blow::Kill(1 + number * 37 % 200)));
}
