use proptest::prelude::*;

use super::{Action, Effects, effects};

fn run(command: &str) -> Effects {
    effects(&Action::Run { command })
}

impl Effects {
    fn uses(&self, option: &str) -> bool {
        self.invocations.iter().any(super::use_of(option)) || self.added(option).is_some()
    }
}

#[test]
fn lists_programs_without_their_wrappers() {
    let effects = run("cd api && sudo env A=1 uv run pytest -q | tee log; ./bin/uv sync; $CC x.c");
    let commands: Vec<_> = effects.commands().map(|(_, command)| command).collect();
    assert_eq!(commands, ["uv run", "pytest", "tee log"]);
}

#[test]
fn follows_cd() {
    let effects =
        run("ls; (cd web && make > out 2>&1); cd api/src; rm ../a ../../../b 2>/dev/null");
    assert_eq!(effects.folders, ["", "web", "api/src"]);
    assert_eq!(effects.written, ["web/out", "api/a", "../b"]);
    assert_eq!(run("cd /srv/app && touch a").written, ["/srv/app/a"]);
    assert_eq!(run("cd ~/app && touch a").folders, [""; 0]);
}

#[test]
fn reads_every_command_of_a_long_script() {
    for lines in [700, 30_000] {
        let filler = "echo 'a b' | grep -c a\n".repeat(lines);
        let effects = run(&format!("yarn\n{filler}bun i\n{filler}npm i > log"));
        assert!(["yarn", "bun", "npm"].iter().all(|tool| effects.uses(tool)));
        assert_eq!(effects.written, ["log"]);
        let document = run(&format!("cat > a <<'E'\n{}E\nnpm i", "yarn add x\n".repeat(lines)));
        assert!(document.uses("npm") && !document.uses("yarn"));
    }
}

#[test]
fn reads_through_endless_nesting() {
    for (open, close) in [("$(", ")"), ("( ", " )"), ("\"$(a; ", ")\""), ("a | ", " |")] {
        let command = format!("{}npm i{}", open.repeat(20_000), close.repeat(20_000));
        assert!(run(&command).uses("npm"), "{open}");
    }
    assert!(!run(&format!("{}npm i", "eval sudo ".repeat(1_000))).uses("npm"));
}

/// Scripts, and whether each runs npm.
const BASH: &[(&str, bool)] = &[
    ("if true; then npm ci; fi", true),
    ("for d in a b; do (cd $d && CI=1 npm test); done", true),
    ("v=$(npm view x version)", true),
    ("echo \"now `npm -s run x`\"", true),
    ("sudo \\\n  npm i", true),
    ("case $1 in\n a|b) npm ci;;\n *) ls;;\nesac", true),
    ("(case $1 in a) ls;; esac); npm ci", true),
    ("setup() { npm ci; }\nsetup", true),
    ("function setup { npm ci; }\nsetup", true),
    ("bash <<'E'\nnpm ci\nE", true),
    ("bash -euo pipefail -c 'npm ci'", true),
    ("eval npm ci", true),
    ("powershell.exe -NoProfile -Command 'npm.cmd ci'", true),
    ("ls # it's fine\nnpm ci", true),
    ("pushd /tmp; popd; diff <(npm ls) a", true),
    ("echo 'a; npm i' \"b | npm i\" c\\;npm # ; npm i", false),
    ("cat <<-E\n\tnpm i\n\tE", false),
    ("git commit -m \"$(cat <<'E'\nIt's (not)\nnpm i\nE\n)\"", false),
    ("case $1 in\n npm|yarn) ls;;\n npm) ls;;\nesac", false),
    ("tools=(npm yarn); npm=1; for t in npm; do ls; done", false),
    ("grep x < npm; echo $((1 << 2)) ${a:-npm}", false),
];

#[test]
fn a_syntax_error_changes_nothing_about_the_lines_before_it() {
    for &(script, runs_npm) in BASH {
        assert_eq!(run(script).uses("npm"), runs_npm, "{script}");
        assert_eq!(run(&format!("{script}\nls 'open")).uses("npm"), runs_npm, "broken: {script}");
    }
    let effects = run("(cd web && make >out 2>&1); cd api; make &>>log 2>/dev/null\nfi )");
    assert_eq!(effects.written, ["web/out", "api/log"]);
}

fn powershell(command: &str) -> Effects {
    effects(&Action::RunPowerShell { command })
}

#[test]
fn finds_the_programs_of_powershell() {
    for script in [
        "Get-Date; npm i",
        "git pull && NPM.CMD ci | Out-Null",
        r#"& "C:\Program Files\nodejs\npm.cmd" ci"#,
        r".\node_modules\.bin\npm.ps1 ci",
        "n`pm `\r\n  ci",
        "$out = npm ls",
        "$out=& 'npm' ls",
        "if (Test-Path a) { npm ci } else { ls }",
        "1..2 | ForEach-Object {npm test}",
        r#"Write-Host "at $(npm root)""#,
        r#"Set-Location "C:\a\"; npm ci"#,
        "Invoke-Expression 'npm ci'",
        "Start-Process -Wait npm -ArgumentList 'run', 'dev'",
        "cmd /c npm ci",
    ] {
        assert!(powershell(script).uses("npm"), "{script}");
    }
    for script in [
        "'npm ci' | Out-File a.txt",
        "$tool = \"npm\"",
        "Write-Host \"say `\"; npm ci\" 'it''s; npm ci' a`;npm",
        "@'\nit's\nnpm ci\n'@ | Set-Content a",
        "<# first\nnpm ci #> ls # ; npm ci",
        "$h = @{ npm = 1; a = 2 }",
        "Get-Command npm; npm.cmd --version",
    ] {
        assert!(!powershell(script).uses("npm"), "{script}");
    }
}

#[test]
fn finds_the_writes_of_powershell() {
    let cases: &[(&str, &[&str])] = &[
        (r"Remove-Item -Recurse -Force .\dist\, a,b -ErrorAction Stop", &["dist", "a", "b"]),
        (r"Set-Content -Value x -Encoding utf8 -Path:src\a.ts", &["src/a.ts"]),
        (r"add-content '配置\a b.txt' .env", &["配置/a b.txt"]),
        (r"ls | Out-File -Append -FilePath log\a", &["log/a"]),
        (r"cd web; 'x' > a; make 2>&1 *>> ..\b 2>$null", &["web/a", "b"]),
        (r"Copy-Item -Destination b -Path a; Move-Item c d", &["b", "c", "d"]),
        (r"New-Item -ItemType File -Path src -Name a.ts", &["src/a.ts"]),
        (r"Push-Location web; del C:\x\a; Pop-Location; ri b", &["C:/x/a", "b"]),
        (r"cd C:\x; del ..\..\a, D:/b", &["C:/../a", "D:/b"]),
        (r"Remove-Item a -WhatIf; Get-Content b", &[]),
    ];
    for (script, written) in cases {
        assert_eq!(powershell(script).written, *written, "{script}");
    }
}

proptest! {
    #[test]
    fn any_text_is_read_and_hides_no_earlier_line(rest in "(case|in|esac|E|rm|-Path|[ -/:-@`{-~\n\\\\中]){0,40}") {
        let script = format!("npm ci\n{rest}");
        prop_assert!(powershell(&script).uses("npm"));
        let broken = format!("npm ci\n)\n{rest}");
        prop_assert!(run(&broken).uses("npm"));
    }

    #[test]
    fn a_quoted_message_runs_nothing(message in "(npm i|[ ;&|`$()\"\n<>]|[^'\\pC]){0,20}") {
        let effects = run(&format!("git commit -m '{message}'"));
        prop_assert_eq!(effects.programs, ["git"]);
    }

    #[test]
    fn an_edit_that_changes_nothing_adds_nothing(
        path in "package\\.json|Cargo\\.toml|go\\.mod|pom\\.xml|Gemfile|build\\.gradle|pubspec\\.yaml",
        text in "(moment|dependencies|[\"'=:{}<>\\[\\]\n .^1]|\\PC){0,30}",
    ) {
        let edit = Action::Edit { path: &path, before: &text, after: &text };
        prop_assert!(!effects(&edit).uses("moment"));
    }
}
