//! Cuts any text into commands, in one pass and with no grammar.
//!
//! It reads PowerShell, and the Bash that tree-sitter finds too long or cannot parse. A shell runs
//! the lines before a syntax error, so such a script is as much worth checking as any.

use std::mem::take;

use super::command::{is_setting, runs_its_input};
use super::script::{Dialect, Step, UNKNOWN};

/// Bash's words after which a command begins.
const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];

struct Scanner<'a> {
    rest: &'a str,
    dialect: Dialect,
    steps: Vec<Step>,
    command: OpenCommand,
    /// The commands that a bracket or a substitution has interrupted, innermost last.
    outer: Vec<OpenCommand>,
    /// The here-documents that follow this line: each one's last line, and whether it is a script.
    documents: Vec<(String, bool)>,
}

#[derive(Default)]
struct OpenCommand {
    words: Vec<String>,
    word: Option<String>,
    role: Role,
    in_quotes: bool,
    in_backticks: bool,
    /// Whether the words are those of a `case` before their `)`.
    in_pattern: bool,
}

/// What the word under way is for.
#[derive(Default)]
enum Role {
    #[default]
    Argument,
    Output,
    Input,
    Delimiter,
}

pub(super) fn steps(script: &str, dialect: Dialect) -> Vec<Step> {
    let (steps, command, outer, documents) = Default::default();
    let mut scanner = Scanner { rest: script, dialect, steps, command, outer, documents };
    while let Some(c) = scanner.next_char() {
        scanner.read(c);
    }
    // A shell does not run the command in which a quotation mark stays open.
    if scanner.command.in_quotes {
        scanner.command = OpenCommand::default();
    }
    while !scanner.outer.is_empty() {
        scanner.close();
    }
    scanner.end_command();
    scanner.steps
}

impl<'a> Scanner<'a> {
    fn read(&mut self, c: char) {
        let is_bash = self.dialect == Dialect::Bash;
        match c {
            _ if c == if is_bash { '\\' } else { '`' } => self.escaped(),
            '$' if is_bash && self.eat("((") => self.unknown_until("))"),
            '$' if self.eat("{") => self.unknown_until("}"),
            '$' if self.eat("(") => self.open(),
            '`' if self.command.in_backticks => self.close(),
            '`' => {
                self.open();
                self.command.in_backticks = true;
            }
            '"' if self.command.in_quotes => self.command.in_quotes = false,
            _ if self.command.in_quotes => self.push(c),
            '"' => {
                self.begin_string();
                self.command.in_quotes = true;
            }
            '\'' => {
                self.command.in_quotes = !self.rest.contains('\'');
                let text = self.until("'");
                self.begin_string();
                text.chars().for_each(|c| self.push(c));
            }
            '#' if self.command.word.is_none() => {
                self.until("\n");
                self.end_line();
            }
            '\n' => self.end_line(),
            _ if c.is_whitespace() => self.end_word(),
            '>' => self.redirect(),
            _ if is_bash => self.read_bash(c),
            _ => self.read_powershell(c),
        }
    }

    fn read_bash(&mut self, c: char) {
        match c {
            '=' if self.eat("(") => {
                self.word().push('=');
                self.unknown_until(")");
            }
            '<' => {
                self.end_word();
                let is_document = !self.eat("<<") && (self.eat("<-") || self.eat("<"));
                self.command.role = if is_document { Role::Delimiter } else { Role::Input };
            }
            '(' | '|' if self.command.in_pattern => {}
            ')' if self.command.in_pattern => {
                self.end_word();
                let is_over = !self.command.in_pattern;
                self.command.in_pattern = false;
                if is_over {
                    self.close();
                }
            }
            // The name of a function that is being defined.
            '(' if self.eat(")") => (self.command.words, self.command.word) = (Vec::new(), None),
            '(' => self.open(),
            ')' => self.close(),
            '&' if self.rest.starts_with('>') => self.end_word(),
            ';' | '|' | '&' => {
                self.end_command();
                self.command.in_pattern = c == ';' && self.eat(";");
            }
            _ => self.word().push(c),
        }
    }

    fn read_powershell(&mut self, c: char) {
        let begun = self.command.words.len() + usize::from(self.command.word.is_some());
        match c {
            '<' if self.eat("#") => drop(self.until("#>")),
            '@' if self.eat("'") => self.unknown_until("\n'@"),
            '@' if self.eat("\"") => self.unknown_until("\n\"@"),
            // What stands before it is assigned to, and a command may follow.
            '=' if begun == 1 => (self.command.words, self.command.word) = (Vec::new(), None),
            '&' if self.eat("&") => self.end_command(),
            '&' if begun == 0 => self.command.words.push(c.into()),
            '(' => self.open(),
            ')' => self.close(),
            ';' | '|' | '&' | '{' | '}' => self.end_command(),
            _ => self.push(c),
        }
    }

    fn escaped(&mut self) {
        if self.eat("\n") || self.eat("\r\n") {
            return;
        }
        if let Some(c) = self.next_char() {
            let is_line_break =
                self.dialect == Dialect::PowerShell && self.command.in_quotes && c == 'n';
            self.word().push(if is_line_break { '\n' } else { c });
        }
    }

    fn redirect(&mut self) {
        // The `2` of `2>` is no argument.
        self.command.word.take_if(|word| word == "*" || word.parse::<u8>().is_ok());
        self.end_word();
        let _ = self.eat(">") || self.eat("|");
        self.command.role = if self.eat("&") { Role::Input } else { Role::Output };
    }

    /// In PowerShell, a statement that starts with a string runs nothing.
    fn begin_string(&mut self) {
        let is_first = self.command.words.is_empty() && self.command.word.is_none();
        if is_first && self.dialect == Dialect::PowerShell {
            self.command.words.push(UNKNOWN.into());
        }
        self.word();
    }

    fn open(&mut self) {
        self.outer.push(take(&mut self.command));
        self.steps.extend((self.dialect == Dialect::Bash).then_some(Step::EnterSubshell));
    }

    fn close(&mut self) {
        self.end_command();
        if let Some(outer) = self.outer.pop() {
            self.steps.extend((self.dialect == Dialect::Bash).then_some(Step::LeaveSubshell));
            self.command = outer;
            self.word().push(UNKNOWN);
        }
    }

    fn end_word(&mut self) {
        let command = &mut self.command;
        let Some(word) = command.word.take() else { return };
        match take(&mut command.role) {
            Role::Output => self.steps.push(Step::Write(word)),
            Role::Input => {}
            Role::Delimiter => self.documents.push((word, runs_its_input(&command.words))),
            Role::Argument => match &command.words[..] {
                _ if self.dialect == Dialect::PowerShell => command.words.push(word),
                _ if command.in_pattern => command.in_pattern = word != "esac",
                [] if KEYWORDS.contains(&word.as_str()) => {}
                [case, _] if case == "case" && word == "in" => {
                    (command.words, command.in_pattern) = (Vec::new(), true);
                }
                [function, _] if function == "function" => command.words.clear(),
                _ => command.words.push(word),
            },
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.command.role = Role::Argument;
        let mut settings = take(&mut self.command.words);
        let is_assignment = |word: &str| is_setting(&word.to_ascii_uppercase());
        if let Some(program) = settings.iter().position(|word| !is_assignment(word)) {
            let words = settings.split_off(program);
            self.steps.push(Step::Run { settings, words });
        }
    }

    fn end_line(&mut self) {
        self.end_command();
        for (delimiter, is_script) in take(&mut self.documents) {
            let lines = std::iter::from_fn(|| (!self.rest.is_empty()).then(|| self.until("\n")));
            let body = Vec::from_iter(lines.take_while(|line| line.trim() != delimiter));
            self.steps.extend(is_script.then(|| Step::Feed(body.join("\n"))));
        }
    }

    fn word(&mut self) -> &mut String {
        self.command.word.get_or_insert_default()
    }

    /// To PowerShell, a backslash parts the steps of a path.
    fn push(&mut self, c: char) {
        let is_separator = c == '\\' && self.dialect == Dialect::PowerShell;
        self.word().push(if is_separator { '/' } else { c });
    }

    fn unknown_until(&mut self, end: &str) {
        self.until(end);
        self.word().push(UNKNOWN);
    }

    /// Moves past `end`, or else past all that is left, and returns what came before it.
    fn until(&mut self, end: &str) -> &'a str {
        let text;
        (text, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        text
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }
}
