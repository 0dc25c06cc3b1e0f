//! Finds passwords behind the short options of command-line programs.
//!
//! Long options such as `--password` name themselves, and are found as labels.

use super::Span;
use super::value::{Secrecy, ValueText, first_bytes, is_value_char, last_bytes, prefix_while};
use crate::language::words::secrets::OTHER_PROGRAMS;

/// How an option takes its password.
#[derive(Clone, Copy, PartialEq)]
enum OptionStyle {
    /// `-pX` only: after a space comes something else.
    Attached,
    /// `-k X` only: with more letters it is another option.
    Spaced,
    /// `-p X` or `-pX`.
    Either,
    /// `-u user:X`, `-U user%X` or `-b name=X`.
    AfterUser,
}

struct PasswordOption {
    programs: &'static [&'static str],
    flag: &'static str,
    style: OptionStyle,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read the samples"))]
    samples: [&'static str; 2],
}

const fn option(
    programs: &'static [&'static str],
    flag: &'static str,
    style: OptionStyle,
    samples: [&'static str; 2],
) -> PasswordOption {
    PasswordOption { programs, flag, style, samples }
}

impl PasswordOption {
    /// Whether the last program that is named `before` the option is one that has it.
    fn follows_program(&self, before: &str) -> bool {
        let words = last_bytes(before, MAX_BYTES).rsplit(|c| !is_value_char(c));
        let words = words.filter(|word| !word.is_empty()).take(MAX_WORDS);
        let is_program =
            |name: &&str| OTHER_PROGRAMS.has(name) || OPTIONS.iter().any(|it| it.is_for(name));
        words
            .filter(|word| !word.starts_with('-'))
            .filter_map(|word| word.rsplit(['/', '`', '"', '\'', '(', ':']).next())
            .find(is_program)
            .is_some_and(|program| self.is_for(program))
    }

    fn is_for(&self, program: &str) -> bool {
        self.programs.iter().any(|name| name.eq_ignore_ascii_case(program))
    }
}

#[rustfmt::skip]
const OPTIONS: &[PasswordOption] = &[
    option(&["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z", "rar", "unrar"], "-p", OptionStyle::Attached,
        ["mysql -u root -p‹tiger› shop", "mysql -u root -p shop -P3306"]),
    option(&["sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "login", "cqlsh", "useradd"], "-p", OptionStyle::Either,
        ["sshpass -p '‹open sesame›' ssh -p 22 host", "sshpass -e ssh -p 2222 host"]),
    option(&["redis-cli", "valkey-cli"], "-a", OptionStyle::Either, ["redis-cli -a ‹tiger› ping", "redis-cli -a $REDIS_AUTH"]),
    option(&["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"], "-P", OptionStyle::Either,
        ["sqlcmd -U sa -P ‹Tiger1›", "unzip -p logs.zip"]),
    option(&["ldapsearch", "ldapadd", "ldapmodify"], "-w", OptionStyle::Either, ["ldapsearch -w ‹tiger›", "ldapsearch -W -x"]),
    option(&["openssl"], "-k", OptionStyle::Spaced, ["openssl enc -k ‹tiger›", "openssl req -key a.pem -keyout b"]),
    option(&["snmpwalk", "snmpget"], "-c", OptionStyle::Either, ["snmpwalk -c ‹tiger› host", "snmpwalk -c $COMMUNITY"]),
    option(&["ssh-keygen"], "-N", OptionStyle::Either, ["ssh-keygen -N \"‹open sesame›\"", "ssh-keygen -N '' -f id"]),
    option(&["curl", "lftp"], "-u", OptionStyle::AfterUser, ["curl -u bob:‹tiger› host", "curl -u bob:$PASS host"]),
    option(&["curl"], "--user", OptionStyle::AfterUser, ["curl --user 'bob:‹tiger›' host", "curl --user bob host"]),
    option(&["curl"], "-b", OptionStyle::AfterUser, ["curl -b 'me=‹{20}›' host", "curl -b jar.txt host"]),
    option(&["smbclient"], "-U", OptionStyle::AfterUser, ["smbclient -U bob%‹tiger›", "smbclient -U bob"]),
    option(&["http", "https", "xh"], "-a", OptionStyle::AfterUser, ["http -a bob:‹tiger› host", "http -a bob host"]),
];

/// With any of these, a command takes a password from standard input.
const READS_PASSWORD: [&str; 4] =
    ["password-stdin", "sudo -S", "--with-token", "--passphrase-fd 0"];

/// An option belongs to a program at most this many words before it.
const MAX_WORDS: usize = 24;
const MAX_BYTES: usize = 1_024;

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for (at, _) in text.match_indices('-').filter(|(at, _)| !text[..*at].ends_with(is_value_char)) {
        let options = OPTIONS.iter().filter(|option| text[at..].starts_with(option.flag));
        for option in options.filter(|option| option.follows_program(&text[..at])) {
            spans.extend(password(text, at + option.flag.len(), option.style));
        }
    }
    spans.extend(text.match_indices("echo ").filter_map(|(at, echo)| piped(text, at + echo.len())));
    spans
}

/// What is echoed from `start` into a program that reads a password there.
fn piped(text: &str, start: usize) -> Option<Span> {
    let flag = if text[start..].starts_with("-n ") { "-n ".len() } else { 0 };
    let value = ValueText::at(text, start + flag)?;
    let rest = first_bytes(&text[value.end()..], MAX_BYTES).trim_start_matches(['"', '\'', ' ']);
    let reader = rest.strip_prefix('|')?.split(['|', ';', '&', '\n']).next()?;
    let is_read = READS_PASSWORD.iter().any(|sign| reader.contains(sign));
    (is_read && Secrecy::of(value.text) > Secrecy::Reference).then(|| value.span())
}

fn password(text: &str, option_end: usize, style: OptionStyle) -> Option<Span> {
    let spaces = prefix_while(&text[option_end..], |c| c == ' ').len();
    if style == OptionStyle::Spaced && spaces == 0 {
        return None;
    }
    let gap = if style == OptionStyle::Attached { 0 } else { spaces };
    let value = ValueText::at(text, option_end + gap)?;
    let skip = if style == OptionStyle::AfterUser {
        value.text.find([':', '%', '=', ','])? + 1
    } else {
        0
    };
    let password = &value.text[skip..];
    let is_port_mapping =
        password.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_secret = !is_port_mapping
        && !password.starts_with('-')
        && Secrecy::of(password) > Secrecy::Reference;
    is_secret.then_some(value.start + skip..value.end())
}

#[test]
fn every_option_agrees_with_its_samples() {
    OPTIONS.iter().for_each(|option| super::sample::check(find, option.samples));
}

#[test]
fn a_password_is_found_on_its_way_into_a_pipe() {
    for samples in [
        [
            "echo ‹tiger› | docker login -u bob --password-stdin",
            "echo $PASS | docker login --password-stdin",
        ],
        ["echo -n '‹open sesame›' | sudo -S ls", "echo tiger | tee a; sudo -S ls"],
    ] {
        super::sample::check(find, samples);
    }
}
