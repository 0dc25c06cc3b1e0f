//! An agent's memory from `mem-core` alone: no file and no model, so recall is by keywords.
#![expect(clippy::print_stdout, reason = "it prints what an agent would give its model")]

use mem_core::store::InMemoryStore;
use mem_core::{Context, Draft, Engine, Origin, Project, Prompt, Timestamp};

fn main() -> Result<(), mem_core::Error> {
    let mut engine = Engine::new(InMemoryStore::default());
    let cx = Context::new(Some(Project::named("shop")), Timestamp::now());

    // The third statement retires the first.
    for said in
        ["We use MobX", "Deploys go out on Tuesdays", "从 MobX 换成 Jotai，因为 MobX 太难学"]
    {
        engine.remember(&cx, &Draft::new(said, Origin::Direct))?;
    }

    let selection = engine.select(&cx, &Prompt::new("Could the cart live in a MobX store?"))?;
    println!("{}", selection.injection.text);
    Ok(())
}
