use proptest::prelude::*;

use super::{Stance, mentions, paths, stance};
use crate::language::words::rows;

fn list(cell: Option<&str>) -> Vec<String> {
    let items = cell.unwrap_or_default().split(',').map(str::trim);
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

#[test]
fn reads_each_statement_of_the_table() {
    let mut wrong = Vec::new();
    for row in rows(include_str!("statements.txt")) {
        let mut cells = row.split('¦');
        let found = stance(cells.next().unwrap().trim());
        let [chosen, rejected, protected] = [(); 3].map(|()| list(cells.next()));
        if found != (Stance { chosen, rejected, protected }) {
            wrong.push(format!("{row}\n    {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn finds_relative_paths() {
    for (text, expected) in [
        ("Auth lives in src/auth/jwt.rs:42, see ./run and docs/.", "src/auth/jwt.rs, run, docs/"),
        ("配置在config/app.yaml里，文档在docs/部署.md", "config/app.yaml, docs/部署.md"),
        ("Ignore *.snap, `**/fixtures/**` and .env.local", "*.snap, **/fixtures/**, .env.local"),
        ("The Makefile (and Makefile) builds services/billing", "Makefile, services/billing"),
        ("See .github/workflows and the migrations folder", ".github/workflows, migrations"),
        ("`app/[id]/page.tsx` imports index.js", "app/[id]/page.tsx, index.js"),
    ] {
        assert_eq!(paths(text), list(Some(expected)), "{text}");
    }
}

#[test]
fn lookalikes_are_not_paths() {
    let text = "https://example.com/a/b.html and/or CI/CD Node.js Three.js React/Next.js v1.2.3 \
        /api/users GET api/v1/users /etc/hosts ~/.zshrc ../x.rs github.com/a/b.go @scope/pkg 24/7 \
        read/write dev/staging/prod origin/main application/json e.g. example.com process.env \
        console.log .ts 前端/后端 me@example.com the same folder";
    assert_eq!(paths(text), [""; 0]);
}

#[test]
fn a_mention_is_a_whole_name() {
    for (text, option, expected) in [
        ("run NPM install", "npm", true),
        ("用npm装一下", "npm", true),
        ("pnpm, then npm.", "npm", true),
        ("use pnpm", "npm", false),
        ("see .npmrc", "npm", false),
        ("add react-query", "react", false),
        ("bring back moment", "Moment.js", true),
        ("what is next", "Next.js", false),
        ("write it in C++!", "c++", true),
        ("git  push --force now", "git push --force", true),
        ("git push --force-with-lease", "git push --force", false),
        ("迁到阿里云ECS", "阿里云", true),
        ("anything", " ", false),
    ] {
        assert_eq!(mentions(text, option), expected, "{option} in {text}");
    }
}

proptest! {
    #[test]
    fn findings_are_slices_of_any_text(
        text in "(never |use |edit |不要|用|换成|npm|Foo|src/|\\.rs|1,000|[ ,.`'’*:/(、é-]|\\PC){0,30}",
    ) {
        let Stance { chosen, rejected, protected } = stance(&text);
        for found in [chosen, rejected, protected, paths(&text)].concat() {
            prop_assert!(!found.is_empty() && text.contains(&found), "{found:?}");
        }
    }
}
