//! Secrets go, and everything else stays.

use std::borrow::Cow;
use std::sync::LazyLock;

use mem_core::{PrivateWords, Redactor};
use proptest::prelude::*;
use proptest::sample::select;
use regex::{Captures, Regex};

const MARKER: &str = "[redacted]";
const FILLER: &str = "q7Zk2Vx9LmB4tR8wYc3HnD6sJf5Gp1Ae0Ku";
static NOISE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([bhHlmutd])(\d+)\}").unwrap());

fn redact(text: &str) -> Cow<'_, str> {
    Redactor::default().redact(text)
}

fn own(patterns: &[&str]) -> Redactor {
    let patterns: Vec<String> = patterns.iter().map(ToString::to_string).collect();
    Redactor::with_patterns(&patterns).unwrap()
}

/// The notes of a data file. Tokens are assembled here so that secret scanners find none there.
fn notes(file: &str) -> Vec<String> {
    let file = (1..100).fold(file.replace("{PRIVATE}", "PRIVATE"), |file, len| {
        file.replace(&format!("{{{len}}}"), &FILLER.chars().cycle().take(len).collect::<String>())
    });
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines.map(|line| with_noise(line).replace('⏎', "\n")).collect()
}

/// `line` with noise for each mark such as `{h32}`. The line is the seed, so it always gets the same.
fn with_noise(line: &str) -> String {
    const DIGITS: &str = "0123456789";
    let (lower, upper) = (String::from_iter('a'..='z'), String::from_iter('A'..='Z'));
    let mut state = line.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(31) ^ u64::from(byte));
    let line = line.replace("{U}", "{h8}-{h4}-{h4}-{h4}-{h12}");
    let noise = NOISE.replace_all(&line, |mark: &Captures| {
        let alphabet = match &mark[1] {
            "b" => [&lower, &upper, DIGITS].concat(),
            "h" => [DIGITS, "abcdef"].concat(),
            "H" => [DIGITS, "ABCDEF"].concat(),
            "l" => lower.clone(),
            "m" => [&lower, DIGITS].concat(),
            "u" => [&upper, DIGITS].concat(),
            "t" => [&upper, "234567"].concat(),
            _ => DIGITS.to_owned(),
        };
        let mut next = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            char::from(alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()])
        };
        (0..mark[2].parse().unwrap()).map(|_: u8| next()).collect::<String>()
    });
    noise.into_owned()
}

fn secret_notes() -> Vec<String> {
    notes(include_str!("redact/secrets.txt"))
}

fn all_secret_notes() -> Vec<String> {
    [secret_notes(), notes(include_str!("redact/shapes.txt"))].concat()
}

fn unmarked(note: &str) -> String {
    note.replace(['‹', '›'], "")
}

#[test]
fn each_secret_becomes_a_marker_and_the_rest_is_kept() {
    let wrong = all_secret_notes().into_iter().filter_map(|note| {
        let expected = note.split(['‹', '›']).step_by(2).collect::<Vec<_>>().join(MARKER);
        let actual = redact(&unmarked(&note)).into_owned();
        (actual != expected).then(|| format!("{note:?} became {actual:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn harmless_notes_are_borrowed_unchanged() {
    let notes = [include_str!("redact/harmless.txt"), include_str!("redact/look_alikes.txt")]
        .map(notes)
        .concat();
    let changed =
        notes.iter().map(|note| redact(note)).filter(|note| matches!(note, Cow::Owned(_)));
    let changed: Vec<_> = changed.collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn private_parts_are_removed() {
    for (text, public) in [
        ("a<private>b</private>c<PRIVATE>d\ne</Private>f", "acf"),
        ("甲<private>乙<private>丙</private>丁</private>戊", "甲戊"),
        ("a<private>b<private>c</private>d", "a"),
        ("a<private >b</private >c< Private\n>d< / private>e", "ace"),
        ("a<private reason=\"nda\">b</private>c<private why='x'>d", "ac"),
        ("a<private nda>b <private key> c</private>d", "ad"),
        (
            "ssh -i <private key> <private-ip> <PrivateRoute>",
            "ssh -i <private key> <private-ip> <PrivateRoute>",
        ),
        ("a</private>b", "a</private>b"),
        ("a<pri<private>b</private>vate>c", "a"),
        ("password=<private>b</private>Tiger1", "password=[redacted]"),
    ] {
        assert_eq!(redact(text), public);
    }
}

#[test]
fn private_words_are_hidden_where_they_are_repeated() {
    let mut words = PrivateWords::default();
    assert!(words.hear(
        "Fix the export for <private why=\"nda\">the Quillmore export, 星河科技的王总</private>"
    ));
    for (text, hidden) in [
        ("Sent the export to QUILLMORE's team", "Sent the export to [redacted]'s team"),
        (
            "cat quillmore_v2.csv QuillmoreClient quillmores",
            "cat [redacted]_v2.csv [redacted] [redacted]",
        ),
        ("已通知王总，星河的导出好了", "已通知[redacted]，[redacted]的导出好了"),
        ("Why is it private?", "Why is it private?"),
    ] {
        assert_eq!(words.hide(text), hidden);
    }
    words.hear_off_the_record("Off the record, Brandvale");
    assert_eq!(words.hide("The record of Brandvale"), "The record of [redacted]");
    assert!(!words.hear("Quillmore is public now"));
    assert_eq!(words.hide("Quillmore"), "Quillmore");
}

#[test]
fn the_users_patterns_add_to_the_built_in_rules() {
    let redactor = own(&[r"10\.\d+\.\d+\.\d+", "凤凰计划"]);
    assert_eq!(
        redactor.redact("凤凰计划在10.1.2.3，密码是Tiger1"),
        "[redacted]在[redacted]，密码是[redacted]"
    );
}

#[test]
fn a_pattern_that_matches_nothing_or_the_marker_leaves_the_text_whole() {
    assert!(matches!(own(&["", r"\b", "z*"]).redact("部署 on Friday"), Cow::Borrowed(_)));
    assert_eq!(own(&[r"\d*"]).redact("room 42"), "room [redacted]");
    assert_eq!(own(&["red"]).redact("a red door"), "a [redacted] door");
    assert!(matches!(own(&["red"]).redact("a [redacted] door"), Cow::Borrowed(_)));
}

#[test]
fn a_bad_pattern_is_named_with_its_cause() {
    let error = Redactor::with_patterns(&["fine".into(), "(open".into()]).unwrap_err().to_string();
    assert!(error.contains("`(open`") && error.contains("unclosed group"), "{error}");
}

#[test]
fn a_secret_of_any_length_goes_whole() {
    let long = "aB3!".repeat(1000);
    for form in ["password=‹› ok", "password: \"‹›\" ok", "sshpass -p ‹› ok", "Cookie: id=‹› ok"]
    {
        assert_eq!(redact(&form.replace("‹›", &long)), form.replace("‹›", MARKER));
    }
}

#[test]
fn text_that_never_settles_becomes_one_marker() {
    let onion = (0..20).fold("x".to_owned(), |inner, _| format!("<pri{inner}vate></private>"));
    assert_eq!(redact(&onion.replace('x', "<private></private>")), MARKER);
}

/// Scraps of secret notes, cut anywhere and joined to arbitrary characters.
fn scraps() -> impl Strategy<Value = String> {
    let scrap = (select(all_secret_notes()), 0..40_usize, 1..60_usize)
        .prop_map(|(note, from, len)| unmarked(&note).chars().skip(from).take(len).collect());
    let sign = select(vec![" ", "\n", "\"", "=", "：", MARKER, "<private>", "</private>"]);
    let piece = prop_oneof![3 => scrap, 1 => sign.prop_map(String::from), 1 => "(?s).{0,4}"];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #[test]
    fn a_planted_secret_never_survives(
        before in "[^<]{0,40}",
        note in select(secret_notes()),
        after in "(?s).{0,40}",
        gap in select(vec!["\n", "。", ". "]),
    ) {
        let text = format!("{before}{gap}{}{gap}{after}", unmarked(&note));
        let redacted = redact(&text);
        for secret in note.split(['‹', '›']).skip(1).step_by(2) {
            prop_assert!(redacted.matches(secret).count() < text.matches(secret).count(), "{redacted}");
        }
    }

    #[test]
    fn any_generated_password_goes_whole(
        form in select(vec![
            "DB_PASSWORD=‹›", "the password for staging is ‹› for now", "数据库密码是‹›，别外传",
            "postgres://app:‹›@db/shop", "mysql -p‹› shop", "{\"password\": \"‹›\"}",
        ]),
        password in "[A-Za-z]{2}[0-9][A-Za-z0-9!@#$%^&*_+./-]{5,20}[A-Za-z0-9]",
    ) {
        let text = form.replace("‹›", &password);
        prop_assert_eq!(redact(&text), form.replace("‹›", MARKER));
    }

    #[test]
    fn redacting_twice_is_redacting_once(text in prop_oneof![3 => scraps(), 1 => "(?s).{0,200}"]) {
        let once = redact(&text);
        prop_assert_eq!(matches!(once, Cow::Borrowed(_)), once == text);
        prop_assert!(matches!(redact(&once), Cow::Borrowed(_)));
    }
}
