//! Walks a command line's syntax tree, following `cd`.
//!
//! tree-sitter parses without recursion, so deep nesting is safe, and its tables are static: a
//! cold process parses a typical line in about 0.2 ms.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::writes::resolve;
use super::{Effects, command};

/// The parser reports once in a hundred steps; this allows a script of some thousand commands.
const MOST_REPORTS: usize = 1_000;
/// Recovering from a syntax error takes quadratic time, so it gets far fewer.
const MOST_REPORTS_IN_ERROR: usize = 100;

/// Stands for the unknown value of a variable or a substitution.
pub(super) const UNKNOWN: char = '$';

enum WalkStep<'tree> {
    Visit(Node<'tree>),
    /// A subshell ends, and its `cd` with it.
    ReturnTo(Option<String>),
}

/// Adds the effects of `script`, which starts in `folder` if that is known.
pub(super) fn read(script: &str, mut folder: Option<String>, depth: usize, effects: &mut Effects) {
    let Some(tree) = parse(script) else { return };
    let mut steps = vec![WalkStep::Visit(tree.root_node())];
    while let Some(step) = steps.pop() {
        let node = match step {
            WalkStep::Visit(node) => node,
            WalkStep::ReturnTo(outer) => {
                folder = outer;
                continue;
            }
        };
        match node.kind() {
            "function_definition" => continue,
            "subshell" | "command_substitution" | "process_substitution" => {
                steps.push(WalkStep::ReturnTo(folder.clone()));
            }
            "file_redirect" => {
                let target = redirect_target(node, script);
                effects.written.extend(target.and_then(|path| resolve(folder.as_deref(), &path)));
            }
            "command" => match &words(node, script)[..] {
                [program, rest @ ..] if matches!(program.as_str(), "cd" | "pushd" | "popd") => {
                    let target = rest.iter().find(|word| !word.starts_with('-'));
                    folder = target.and_then(|target| resolve(folder.as_deref(), target));
                }
                words => {
                    command::read(&settings(node, script), words, folder.as_deref(), depth, effects)
                }
            },
            _ => {}
        }
        let first_child = steps.len();
        steps.extend(node.named_children(&mut node.walk()).map(WalkStep::Visit));
        steps[first_child..].reverse();
    }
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
    let target = unquoted(redirect.child_by_field_name("destination")?, script);
    (writes && !target.starts_with("/dev/")).then_some(target)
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
