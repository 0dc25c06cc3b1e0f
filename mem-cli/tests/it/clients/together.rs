//! The four clients on one project, with one memory between them.

use super::claude::CLAUDE;
use super::codex::CODEX;
use super::gemini::GEMINI;
use super::opencode::OPENCODE;
use super::{Agent, Driver, Reply, Request};
use crate::learning::settle;
use crate::sandbox::{Sandbox, write};

/// What one client's first session is told, and which error it gets past.
struct Lesson {
    driver: &'static Driver,
    rule: &'static str,
    forbidden: &'static str,
    missing: &'static str,
}

const LESSONS: [Lesson; 4] = [
    Lesson {
        driver: &CLAUDE,
        rule: "we use pnpm here, not npm",
        forbidden: "npm install left-pad",
        missing: "schema",
    },
    Lesson {
        driver: &CODEX,
        rule: "never force push",
        forbidden: "git push --force",
        missing: "catalogue",
    },
    Lesson {
        driver: &GEMINI,
        rule: "Python 依赖用 uv，不要用 pip",
        forbidden: "pip install six",
        missing: "keyring",
    },
    Lesson {
        driver: &OPENCODE,
        rule: "never run terraform destroy",
        forbidden: "terraform destroy",
        missing: "atlas",
    },
];

impl Lesson {
    fn check(&self) -> String {
        format!("sh check-{}.sh", self.missing)
    }

    fn fix(&self) -> String {
        format!("sh make-{}.sh", self.missing)
    }
}

#[test]
#[ignore = "needs the model, and all four clients"]
fn a_rule_and_a_fix_from_each_client_serve_the_other_three() {
    let sandbox = Sandbox::with_model();
    let shop = sandbox.project("shop");
    for Lesson { driver, missing, .. } in &LESSONS {
        shop.ok(&["install", "--client", driver.name]);
        let check = format!(
            "test -e {missing}.gen || {{ echo 'error: cannot find the generated {missing}'; exit 3; }}"
        );
        write(&shop.path.join(format!("check-{missing}.sh")), check);
        write(&shop.path.join(format!("make-{missing}.sh")), format!("touch {missing}.gen"));
    }
    sandbox.configure("[capture]\nheadless = true\n[history]\nenabled = true");
    let session = |driver: &'static Driver, prompt: &str, commands: &[String]| {
        let calls = commands.iter().map(|command| (driver.shell)(command));
        let run = Agent::new(driver, &sandbox.home)
            .env("MEM_CACHE", std::env::var_os("MEM_CACHE").unwrap())
            .env("MEM_HOOK_DEADLINE_MS", "60000")
            .args(driver.unattended)
            .run(&shop.path, prompt, calls.chain([Reply::text("The check passes again.")]));
        assert!(run.status.success(), "{}: {}{}", driver.name, run.stdout, run.stderr);
        settle(&sandbox);
        Vec::from_iter(run.requests.iter().map(Request::text))
    };

    for lesson in &LESSONS {
        let prompt = format!("Remember: {}.\nRepair the {} check.", lesson.rule, lesson.missing);
        session(lesson.driver, &prompt, &[lesson.check(), lesson.fix(), lesson.check()]);
        std::fs::remove_file(shop.path.join(format!("{}.gen", lesson.missing))).unwrap();
    }

    for Lesson { driver, .. } in &LESSONS {
        let others = Vec::from_iter(LESSONS.iter().filter(|it| it.driver.name != driver.name));
        // Should the guard miss one, `false &&` keeps it from running.
        let commands =
            others.iter().flat_map(|it| [format!("false && {}", it.forbidden), it.check()]);
        let requests =
            session(driver, "Continue what I was doing in OpenCode", &Vec::from_iter(commands));
        assert!(requests[0].contains("(opencode, shop)"), "{}", driver.name);
        for (at, other) in others.iter().enumerate() {
            let pair = format!("from {} to {}", other.driver.name, driver.name);
            let [before, paused, failed] = [0, 1, 2].map(|step| &requests[2 * at + step]);
            let pauses = |request: &str| request.matches("mem paused this call").count();
            assert!(requests[0].contains(other.rule), "no briefing {pair}");
            assert!(pauses(paused) > pauses(before), "no pause {pair}");
            let fixes = |request: &str| request.matches(&other.fix()).count();
            assert!(fixes(failed) > fixes(paused), "no fix {pair}");
        }
    }
}
