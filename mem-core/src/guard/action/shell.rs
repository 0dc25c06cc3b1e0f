//! The steps of a Bash script, read from its syntax tree.
//!
//! tree-sitter parses without recursion, so deep nesting is safe, and its tables are static: a
//! cold process parses a typical line in about 0.2 ms.

use std::collections::HashMap;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::command::runs_its_input;
use super::script::{Step, UNKNOWN};

/// The parser reports once in a hundred steps; this allows a script of some hundred commands.
const MOST_REPORTS: usize = 1_000;
/// Recovering from a syntax error takes quadratic time, so it gets far fewer.
const MOST_REPORTS_IN_ERROR: usize = 100;
/// A single token, such as a here-document, is read without any report.
const MOST_BYTES: usize = 64 << 10;

enum Pending<'tree> {
    Node(Node<'tree>),
    EndOfSubshell,
}

/// `None` if `script` has a syntax error, or would take long to parse.
pub(super) fn steps(script: &str) -> Option<Vec<Step>> {
    let tree = (script.len() <= MOST_BYTES).then(|| parse(script))??;
    let (mut steps, mut pending) = (Vec::new(), vec![Pending::Node(tree.root_node())]);
    let mut uncalled = HashMap::new();
    while let Some(next) = pending.pop() {
        let Pending::Node(node) = next else {
            steps.push(Step::LeaveSubshell);
            continue;
        };
        match node.kind() {
            "function_definition" => {
                let name = node.child_by_field_name("name").map(|name| unquoted(name, script));
                uncalled.extend(name.zip(node.child_by_field_name("body")));
                continue;
            }
            "subshell" | "command_substitution" | "process_substitution" => {
                steps.push(Step::EnterSubshell);
                pending.push(Pending::EndOfSubshell);
            }
            "file_redirect" => steps.extend(redirect_target(node, script).map(Step::Write)),
            "heredoc_redirect" => steps.extend(fed_script(node, script, &steps).map(Step::Feed)),
            "command" => {
                let words = words(node, script);
                let body = words.first().and_then(|name| uncalled.remove(name));
                pending.extend(body.map(Pending::Node));
                steps.push(Step::Run { settings: settings(node, script), words });
            }
            _ => {}
        }
        let first_child = pending.len();
        pending.extend(node.named_children(&mut node.walk()).map(Pending::Node));
        pending[first_child..].reverse();
    }
    Some(steps)
}

fn parse(script: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut reports = 0;
    let mut within_limit = |state: &ParseState| {
        reports += 1;
        let most = if state.has_error() { MOST_REPORTS_IN_ERROR } else { MOST_REPORTS };
        if reports > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut within_limit);
    let mut rest = |offset, _| script.as_bytes().get(offset..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut rest, None, Some(options))?;
    (!tree.root_node().has_error()).then_some(tree)
}

fn words(command: Node, script: &str) -> Vec<String> {
    let name = command.child_by_field_name("name").and_then(|name| name.named_child(0));
    let mut cursor = command.walk();
    let arguments = command.children_by_field_name("argument", &mut cursor);
    name.into_iter().chain(arguments).map(|word| unquoted(word, script)).collect()
}

/// The `NAME=value` words before a command.
fn settings(command: Node, script: &str) -> Vec<String> {
    let mut cursor = command.walk();
    let parts =
        command.named_children(&mut cursor).take_while(|part| part.kind() == "variable_assignment");
    parts.filter_map(|part| Some(script.get(part.byte_range())?.replace(['"', '\''], ""))).collect()
}

fn redirect_target(redirect: Node, script: &str) -> Option<String> {
    let is_output = |child: Node| matches!(child.kind(), ">" | ">>" | ">|" | "&>" | "&>>");
    let writes = redirect.children(&mut redirect.walk()).any(is_output);
    let target = redirect.child_by_field_name("destination").filter(|_| writes)?;
    Some(unquoted(target, script))
}

/// The text of a here-document, if the last of the `earlier` steps is a shell that runs it.
fn fed_script(redirect: Node, script: &str, earlier: &[Step]) -> Option<String> {
    let Step::Run { words, .. } = earlier.last()? else { return None };
    let body =
        redirect.children(&mut redirect.walk()).find(|part| part.kind() == "heredoc_body")?;
    script.get(body.byte_range()).filter(|_| runs_its_input(words)).map(str::to_owned)
}

/// A word as the program receives it.
fn unquoted(word: Node, script: &str) -> String {
    let text = script.get(word.byte_range()).unwrap_or_default();
    match word.kind() {
        "word" | "number" => text.replace('\\', ""),
        "raw_string" => text.trim_matches('\'').to_owned(),
        "string_content" => text.replace("\\\"", "\""),
        "string" | "concatenation" => {
            let mut joined = String::new();
            let mut end = word.start_byte();
            for part in word.named_children(&mut word.walk()) {
                // The line breaks of a string belong to none of its parts.
                let gap = script.get(end..part.start_byte()).unwrap_or_default();
                joined.extend(gap.chars().filter(|c| c.is_whitespace()));
                joined.push_str(&unquoted(part, script));
                end = part.end_byte();
            }
            joined
        }
        _ => UNKNOWN.to_string(),
    }
}
