//! `config.toml`.

use std::fs;

use mem_core::RecallSettings;
use mem_store::{Error, Home};

use crate::user::{User, say};

#[test]
fn a_wrong_setting_is_named_with_its_line() {
    for (config, key, expected) in [
        ("[recall]\n\ntop_kk = 5", "top_kk", 3),
        ("# 设置\n[recal]\ntop_k = 5", "recal", 2),
        ("[recall]\ntop_k = \"five\"", "top_k", 2),
        ("[recall]\ntop_k = -1", "top_k", 2),
        ("[recall]\ntop_k = 5\nmax_tokens = 0", "max_tokens", 3),
        ("[recall]\nthreshold = nan", "threshold", 2),
        ("[recall]\r\ntop_k = 5\r\ntop_k = 6", "top_k", 3),
        ("recall.threshold = 7", "threshold", 1),
        ("[guard]\nmode = \"loud\"", "mode", 2),
        ("[guard]\nmode = pause", "mode", 2),
        ("[summary]\nprovider = \"endpoint\"", "summary.endpoint", 2),
        ("[capture]\nauto = true\nredact = ['(']", "redact", 3),
        ("[capture]\nignore = ['a[']", "ignore", 2),
    ] {
        match Home::open(&User::with_config(config).environment) {
            Err(Error::Config { line, cause, .. }) => {
                assert!(line == expected && cause.contains(key), "{config}\nline {line}: {cause}");
            }
            other => panic!("{config}\n{other:?}"),
        }
    }
}

#[test]
fn the_template_parses_as_it_is_and_with_every_setting_on() {
    let user = User::new();
    user.open().write_default_config().unwrap();
    assert_eq!(user.open().config.recall, RecallSettings::default());

    let template = fs::read_to_string(user.environment.config_file()).unwrap();
    let lines = template.lines().map(|line| {
        line.strip_prefix("# ").filter(|setting| setting.contains(" = ")).unwrap_or(line)
    });
    let all_on = lines.collect::<Vec<_>>().join("\n");
    fs::write(user.environment.config_file(), &all_on).unwrap();
    let home = user.open();
    assert!(home.config.recall.threshold.is_some() && !home.config.capture.ignore.is_empty());
    home.write_default_config().unwrap();
    assert_eq!(fs::read_to_string(user.environment.config_file()).unwrap(), all_on);
}

#[test]
fn the_database_goes_where_it_is_told_and_the_persons_patterns_are_redacted() {
    let user = User::with_config(
        "storage.path = '~/同步 盘'\ncapture.redact = ['10\\.\\d+\\.\\d+\\.\\d+']",
    );
    assert_eq!(say(&mut user.open(), "Staging is at 10.1.2.3").text, "Staging is at [redacted]");
    assert!(user.path("同步 盘/memories.db").exists());
}

#[test]
fn ignored_files_and_projects_are_told_by_pattern() {
    let user =
        User::with_config("capture.ignore = ['**/.env*', '~/work/客户', 'secrets/', '*.pem']");
    let mut home = user.open();
    for (path, ignored) in [
        ("shop/.env.local", true),
        ("shop/env.rs", false),
        ("work/客户/src/a.rs", true),
        ("work/客户甲/a.rs", false),
        ("shop/deploy/secrets/a.txt", true),
        ("shop/secrets.rs", false),
        ("shop/tls/key.pem", true),
    ] {
        assert_eq!(home.ignores(&user.path(path)), ignored, "{path}");
    }
    assert!(home.locate(&user.folder("work/客户/src")).unwrap().ignored);
    assert!(
        user.files_with("work/客户/src").is_empty() && home.engine.projects().unwrap().is_empty()
    );
}

#[test]
fn settings_are_read_as_a_windows_editor_saves_them() {
    let (user, settings) = (User::with_config(""), "\u{feff}[recall]\r\ntop_k = 3\r\n");
    for bytes in
        [settings.into(), Vec::from_iter(settings.encode_utf16().flat_map(u16::to_le_bytes))]
    {
        fs::write(user.environment.config_file(), bytes).unwrap();
        assert_eq!(user.open().config.recall.top_k, 3);
    }
}
