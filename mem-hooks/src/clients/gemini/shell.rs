//! How a command ended, which the client says only in its report to the model.

use super::typed::without_hook_context;

/// The labels of the lines that close a report, last first.
const CLOSING: [&str; 4] = ["Process Group PGID: ", "Background PIDs: ", SIGNAL, EXIT_CODE];
const SIGNAL: &str = "Signal: ";
const EXIT_CODE: &str = "Exit Code: ";
const OUTPUT: &str = "Output: ";

/// `None` if the command was refused, stopped or left to run in the background.
pub(super) fn exit_and_output(report: &str) -> Option<(i32, String)> {
    let report = unwrapped(report);
    let (mut rest, mut exit) = (report, 0);
    for label in CLOSING {
        let Some((before, last)) = rest.rsplit_once('\n') else { break };
        let Some(value) = last.strip_prefix(label) else { continue };
        match label {
            SIGNAL if !matches!(value, "0" | "(none)") => return None,
            EXIT_CODE => exit = value.parse().ok()?,
            _ => {}
        }
        rest = before;
    }
    // An older client puts the command first, and a long report has a notice there.
    let output = match rest.split_once(OUTPUT) {
        Some((before, output)) if before.is_empty() || rest != report => output,
        _ if rest != report => rest,
        _ => return None,
    };
    let output = output.trim_end_matches("\nError: (none)");
    Some((exit, if output == "(empty)" { String::new() } else { output.to_owned() }))
}

/// A tool's result without the tags that the client and its hooks put around it.
pub(super) fn unwrapped(result: &str) -> &str {
    let result = without_hook_context(result);
    let result = result.rsplit_once("\n</untrusted_context>").map_or(result, |(inner, _)| inner);
    let opened = result.strip_prefix("<untrusted_context").and_then(|rest| rest.split_once(">\n"));
    opened.map_or(result, |(_, inner)| inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exit_code_is_in_the_closing_lines_alone() {
        let cases = [
            (
                "<untrusted_context>\nOutput: 失败\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>\n\n<hook_context>a note</hook_context>",
                Some((2, "失败")),
            ),
            ("Output: Exit Code: 1\nok\nProcess Group PGID: 7", Some((0, "Exit Code: 1\nok"))),
            ("Output: (empty)", Some((0, ""))),
            (
                "Command: make\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 7",
                Some((2, "no rule")),
            ),
            ("Output: half\nSignal: 9\nProcess Group PGID: 7", None),
            ("Command was cancelled by user before it could complete.", None),
            ("Command is running in background. PID: 7. Initial Output: none", None),
        ];
        for (report, expected) in cases {
            let expected = expected.map(|(exit, output)| (exit, output.to_owned()));
            assert_eq!(exit_and_output(report), expected, "{report}");
        }
    }
}
