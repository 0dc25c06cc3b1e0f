//! Finds passwords behind the short options of command-line programs.
//!
//! Long options such as `--password` name themselves, and are found as labels.

use super::Span;
use super::value::{Look, Value, is_value_char, run};
use super::vocabulary::lists;

/// How an option takes its password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-pX` only: after a space comes something else.
    Attached,
    /// `-p X` or `-pX`.
    Either,
    /// `-u user:X` or `-U user%X`.
    AfterUser,
}

struct Command {
    programs: &'static str,
    option: &'static str,
    form: Form,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read the samples"))]
    samples: [&'static str; 2],
}

const fn command(
    programs: &'static str,
    option: &'static str,
    form: Form,
    samples: [&'static str; 2],
) -> Command {
    Command { programs, option, form, samples }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z rar unrar", "-p", Form::Attached,
        ["mysql -u root -p‹tiger› shop", "mysql -u root -p shop -P3306"]),
    command("sshpass mongo mongosh mongodump mongorestore login cqlsh", "-p", Form::Either,
        ["sshpass -p '‹open sesame›' ssh -p 22 host", "sshpass -e ssh -p 2222 host"]),
    command("redis-cli valkey-cli", "-a", Form::Either, ["redis-cli -a ‹tiger› ping", "redis-cli -a $REDIS_AUTH"]),
    command("sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P", Form::Either,
        ["sqlcmd -U sa -P ‹Tiger1›", "unzip -p logs.zip"]),
    command("ldapsearch ldapadd ldapmodify", "-w", Form::Either, ["ldapsearch -w ‹tiger›", "ldapsearch -W -x"]),
    command("ssh-keygen", "-N", Form::Either, ["ssh-keygen -N \"‹open sesame›\"", "ssh-keygen -N '' -f id"]),
    command("curl", "-u", Form::AfterUser, ["curl -u bob:‹tiger› host", "curl -u bob:$PASS host"]),
    command("curl", "--user", Form::AfterUser, ["curl --user 'bob:‹tiger›' host", "curl --user bob host"]),
    command("smbclient", "-U", Form::AfterUser, ["smbclient -U bob%‹tiger›", "smbclient -U bob"]),
    command("http https xh", "-a", Form::AfterUser, ["http -a bob:‹tiger› host", "http -a bob host"]),
];

/// Programs that end a command's options, because they have a `-p` or `-u` of their own.
const OTHER_PROGRAMS: &str = "ssh scp sftp rsync mkdir docker find && || | ;";
/// An option belongs to a program at most this many words before it.
const MAX_WORDS: usize = 24;

pub(super) fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let (mut program, mut distance, mut at) = ("", 0, 0);
    while let Some(gap) = text[at..].find(is_value_char) {
        let start = at + gap;
        let word = run(&text[start..], is_value_char);
        at = start + word.len();
        distance += 1;
        if !word.starts_with('-') {
            let name = word.rsplit(['/', '`', '"', '\'', '(', ':']).next().unwrap_or(word);
            if lists(OTHER_PROGRAMS, name) || COMMANDS.iter().any(|c| lists(c.programs, name)) {
                (program, distance) = (name, 0);
            }
        } else if distance <= MAX_WORDS {
            let applies = |c: &&Command| word.starts_with(c.option) && lists(c.programs, program);
            let commands = COMMANDS.iter().filter(applies);
            spans.extend(commands.filter_map(|c| password(text, start + c.option.len(), c.form)));
        }
    }
    spans
}

fn password(text: &str, option_end: usize, form: Form) -> Option<Span> {
    let gap = if form == Form::Attached { 0 } else { run(&text[option_end..], |c| c == ' ').len() };
    let value = Value::at(text, option_end + gap)?;
    let skip = if form == Form::AfterUser { value.text.find([':', '%'])? + 1 } else { 0 };
    let password = &value.text[skip..];
    let is_port_mapping =
        password.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_secret =
        !is_port_mapping && !password.starts_with('-') && Look::of(password) > Look::Reference;
    is_secret.then_some(value.start + skip..value.end())
}

#[test]
fn every_command_agrees_with_its_samples() {
    COMMANDS.iter().for_each(|command| super::sample::check(find, command.samples));
}
