use jiff::Timestamp;

use super::*;

/// A line each: `$` passed, `!` failed, `E` its error, `F` a file, `>` typed, and else a reply.
pub(in crate::history) fn session(lines: &str) -> Vec<Passage> {
    let passage = |(second, line): (i64, &str)| {
        let (kind, exit, text) = match line.trim().split_once(' ') {
            Some(("$", text)) => (PassageKind::Command, Some(0), text),
            Some(("!", text)) => (PassageKind::Command, Some(1), text),
            Some(("E", text)) => (PassageKind::Error, None, text),
            Some(("F", text)) => (PassageKind::File, None, text),
            Some((">", text)) => (PassageKind::Typed, None, text),
            _ => (PassageKind::Reply, None, line.trim()),
        };
        let at = Timestamp::from_second(second).unwrap();
        Passage { turn: 1, kind, text: text.replace(" ¦ ", "\n"), at, exit }
    };
    (0..).zip(lines.lines()).map(passage).collect()
}

/// What a session that fails in the same way is given.
fn fix(lines: &str) -> Option<Fix> {
    let sequel = session(lines);
    Failure::new(&sequel[0].text, &sequel[1].text)?.fix_in(&sequel)
}

fn told(lines: &str) -> Option<String> {
    let fix = fix(lines)?;
    Some(Vec::from_iter(fix.passages[2..].iter().map(|it| &*it.text)).join(" / "))
}

const REFUSED: &str = "! npm test\nE Error: connect ECONNREFUSED 127.0.0.1:5432\n";

#[test]
fn a_fix_is_what_was_run_or_changed_until_the_same_work_passed() {
    for (after, expected) in [
        (
            "$ ls\nIt is down.\n$ docker start db\n$ npm run test",
            "It is down. / docker start db / npm run test",
        ),
        ("F .env.test\nF .env.test\n$ npm test 2>&1", ".env.test / npm test 2>&1"),
        ("$ PGPORT=5433 npm test", "PGPORT=5433 npm test"),
        ("$ make db\n$ npm test | tail\nAll 9 tests pass.", "make db / npm test | tail"),
        (
            "$ make db\n! npm test\nE AssertionError: 1 != 2\nF cart.js\n$ npm test",
            "make db / npm test",
        ),
    ] {
        assert_eq!(told(&format!("{REFUSED}{after}")).as_deref(), Some(expected));
    }
    assert_eq!(
        told("! yarn test\nE ERROR this project is set up for bun\n$ bun test").unwrap(),
        "bun test"
    );
    let ungenerated = "! sh build.sh\nE error: cannot find the schema\n$ sh gen.sh\n$ sh build.sh";
    assert_eq!(told(ungenerated).unwrap(), "sh gen.sh / sh build.sh");
    let unformatted = "! make lint\nE cart.go:3:1: File is not properly formatted (gofmt)\n";
    assert_eq!(
        told(&format!("{unformatted}$ make fmt\n$ make lint")).unwrap(),
        "make fmt / make lint"
    );
}

#[test]
fn passing_by_luck_by_doing_less_or_by_hiding_the_status_is_no_fix() {
    for after in [
        "$ npm test",
        "$ cat .env\n$ npm test --verbose 2>&1",
        "$ make db\n$ npm run lint",
        "$ npm test -- cart/total.test.js",
        "$ npm test -- --grep cart",
        "$ make db\n$ npm test | tail\nThe same failure, though the rest pass.",
        "$ make db\n$ npm test || true",
        "F a.js\nF b.js\nF c.js\nF d.js\n$ npm test",
    ] {
        assert_eq!(told(&format!("{REFUSED}{after}")), None, "{after}");
    }
    assert_eq!(
        told("! git push\nE error: the hook refused this push\n$ git push --no-verify"),
        None
    );
}

#[test]
fn mending_the_code_is_ordinary_work() {
    for lines in [
        "! go build\nE cart.go:9:2: undefined: money.Round\nF money.go\n$ go build",
        "! cargo build\nE error[E0425]: cannot find value `total`\n$ sed -i s/a/b/ lib.rs\n$ cargo build",
        "! pytest\nE ValueError: no such coupon ¦ FAILED a.py::test_b\nF cart.py\n$ pytest",
        "! pytest\nE ValueError: no such coupon ¦ FAILED a.py::test_b\n$ git stash\n$ pytest",
        "! ls build\nE ls: cannot access 'build': No such file\n$ make\n$ ls build",
    ] {
        assert_eq!(told(lines), None, "{lines}");
    }
}

#[test]
fn a_scratch_file_is_no_part_of_a_fix_on_any_system() {
    for file in ["/tmp/notes", "C:/Temp/notes"] {
        let lines = format!("{REFUSED}$ make db\n$ cat log > {file}\n$ npm test");
        assert_eq!(told(&lines).as_deref(), Some("make db / npm test"), "{file}");
    }
}

#[test]
fn a_line_that_two_test_runs_share_does_not_make_them_one_error() {
    let log = "app_test.go:9: cannot reach the metrics server";
    let failure = Failure::new("go test", &format!("{log}\nerror: no such table: carts")).unwrap();
    assert!(failure.is_in(&format!("{log}\nerror: no such table: carts")));
    assert!(!failure.is_in(&format!("{log}\nerror: the disk is full")));
    assert!(!failure.is_in(log));
}

#[test]
fn a_rewritten_command_is_not_offered_to_one_that_has_the_change() {
    let sequel = session(&format!("{REFUSED}$ PGPORT=5433 npm test"));
    let failure = Failure::new("PGPORT=5433 npm test", &sequel[1].text).unwrap();
    assert!(failure.fix_in(&sequel).is_none());
}

#[test]
fn fixes_that_agree_win_and_fixes_that_all_differ_are_silent() {
    let best = |ways: &[&str]| {
        let fixes = ways.iter().map(|way| fix(&format!("{REFUSED}{way}\n$ npm test")).unwrap());
        Fix::best(fixes.enumerate().collect()).map(|(at, _)| at)
    };
    assert_eq!(best(&["F a.js"]), Some(0));
    assert_eq!(best(&["F a.js", "$ make db", "$ make db"]), Some(1));
    assert_eq!(best(&["F a.js", "F b.js"]), None);
    assert_eq!(best(&["$ make db", "$ npm ci", "$ git pull"]), None);
}
