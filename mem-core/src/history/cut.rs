//! What is kept of a message, a command and an error, and which passages get a vector.

use std::collections::HashSet;

use super::cause::is_place;
use super::script::Script;
use super::{Passage, PassageKind};
use crate::language::words::failures::{FAILED_TEST, PASSED_TEST};
use crate::language::words::history::{ERRORS, LOG_LEVELS, WRITES_MESSAGE};
use crate::language::{clip, fence, head, is_prose, sentences};

/// The size of a passage, in Latin letters.
const PASSAGE: usize = 700;
/// So many lines of a block of code stay. The rest is a file's content more often than not.
const CODE_LINES: usize = 10;
const LINE: usize = 240;
const COMMAND: usize = 400;
const ERROR_LINES: usize = 8;
pub(super) const MORE: &str = "\n…";
/// The start of a passage that its vector stands for, about 64 tokens.
const EMBEDDED: usize = 280;
/// A shorter passage, such as "yes, go on", says nothing that a vector could find.
const MIN_EMBEDDED: usize = 24;
/// A turn gets one more vector for so many passages, up to `MAX_VECTORS`.
const PASSAGES_A_VECTOR: usize = 12;
const MAX_VECTORS: usize = 8;

/// A text of this kind in passages, without the middle of a very long one.
pub fn pieces(kind: PassageKind, text: &str) -> Vec<String> {
    let mut pieces = Vec::<String>::new();
    for line in kept_lines(text) {
        let is_whole = head(&line, PASSAGE).len() == line.len();
        let parts = if is_whole { vec![&*line] } else { sentences(&line).collect() };
        for (at, part) in parts.into_iter().enumerate() {
            let joined = pieces
                .last()
                .map(|last| format!("{last}{}{part}", if at == 0 { "\n" } else { "" }));
            // A heading belongs to what follows it.
            let limit = if part.starts_with('#') { PASSAGE / 2 } else { PASSAGE };
            match joined.filter(|joined| head(joined, limit).len() == joined.len()) {
                Some(joined) => {
                    pieces.last_mut().into_iter().for_each(|last| last.clone_from(&joined))
                }
                None => pieces.push(clip(part, 2 * PASSAGE)),
            }
        }
    }
    let most = match kind {
        PassageKind::Typed | PassageKind::Report => 8,
        _ => 16,
    };
    if pieces.len() > most {
        pieces.drain(most * 3 / 4..pieces.len() - most / 4);
    }
    pieces
}

/// The lines of `text` that are not blank, with each block of code shortened.
fn kept_lines(text: &str) -> impl Iterator<Item = String> {
    // The marks that opened the block under way, and how many lines it has had.
    let mut block: Option<(&str, usize)> = None;
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).filter_map(move |line| {
        let bare = line.trim_start();
        let opens = fence(line).filter(|marks| bare.starts_with(marks));
        let marks =
            opens.map(|marks| &bare[..bare.len() - bare.trim_start_matches(&marks[..1]).len()]);
        match (&mut block, marks) {
            (None, None) => return Some(line.to_owned()),
            (None, Some(marks)) => block = Some((marks, 0)),
            (Some((opening, _)), Some(marks)) if marks.starts_with(*opening) => block = None,
            (Some((_, count)), _) => {
                *count += 1;
                if *count > CODE_LINES {
                    return (*count == CODE_LINES + 1).then(|| "…".to_owned());
                }
            }
        }
        Some(clip(line, LINE))
    })
}

/// A command without its here-documents, which are files, unless they are a commit's message.
pub fn command_line(command: &str) -> String {
    let (mut lines, mut kept, mut limit) = (command.trim().lines(), Vec::new(), COMMAND);
    while let Some(line) = lines.next() {
        kept.push(line);
        for (at, _) in line.match_indices("<<") {
            let Some(end) = delimiter(&line[at + 2..]) else { continue };
            // `1 << n` has no closing line, and no delimiter in capitals.
            let is_end = |line: &&str| line.trim() == end;
            if end.contains(char::is_lowercase) && !lines.clone().any(|line| is_end(&line)) {
                continue;
            }
            let document = Vec::from_iter(lines.by_ref().take_while(|line| !is_end(line)));
            if line[..at].rsplit([';', '&']).take(1).any(|own| WRITES_MESSAGE.found_in(own)) {
                limit = PASSAGE;
                kept.extend(document.into_iter().chain([end]));
            } else if !document.is_empty() {
                kept.push("…");
            }
        }
    }
    clip(&kept.join("\n"), limit)
}

/// The word that ends a here-document, from what follows its `<<`.
fn delimiter(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = rest.split(|c: char| c.is_whitespace() || "'\"<>|&;()".contains(c)).next()?;
    word.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(word)
}

/// The lines of a failed `command`'s output that say what went wrong, or else its last ones. They end
/// with `MORE` if the output has too many such lines to tell which matter.
pub fn error_lines(command: &str, output: &str) -> String {
    let lines = output.lines().map(str::trim).filter(|line| line.contains(char::is_alphabetic));
    let (lines, mut met) = (Vec::from_iter(lines.map(|line| head(line, LINE))), HashSet::new());
    let mut telling =
        Vec::from_iter(lines.iter().copied().filter(|line| is_telling(line) && met.insert(*line)));
    // Tests print the errors that they provoke, and pass.
    let is_noisy =
        telling.len() > ERROR_LINES || telling.iter().any(|line| PASSED_TEST.is_part_of(line));
    if is_noisy {
        telling.retain(|line| !PASSED_TEST.is_part_of(line) && !LOG_LEVELS.is_part_of(line));
        telling
            .sort_by_key(|line| !is_placed(line) && !FAILED_TEST.is_part_of(&line.to_lowercase()));
        telling.truncate(ERROR_LINES);
    }
    // What `diff` or `cat` prints is a file's content.
    if telling.is_empty() && !Script::read(command).jobs.is_empty() {
        telling.extend(&lines[lines.len().saturating_sub(3)..]);
    }
    let (all, mark) = (telling.join("\n"), if is_noisy { MORE } else { "" });
    clip(&all, PASSAGE) + mark
}

fn is_telling(line: &str) -> bool {
    is_placed(line) || ERRORS.is_part_of(&line.to_lowercase())
}

/// Whether it opens with a place in a file, as a compiler's message does.
fn is_placed(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(first, _)| is_place(first))
}

/// Which of the passages of one turn get a vector: what was asked or planned, how the closing reply
/// starts and ends, and in a long turn its fullest explanations.
pub fn embedded(passages: &[Passage]) -> Vec<usize> {
    let of_kind = |kind| {
        let is_worth =
            move |&at: &usize| passages[at].kind == kind && passages[at].text.len() >= MIN_EMBEDDED;
        (0..passages.len()).filter(is_worth)
    };
    let replies = Vec::from_iter(of_kind(PassageKind::Reply));
    let closing = replies.last().map(|&last| passages[last].at);
    let (closing, mut earlier): (Vec<usize>, Vec<_>) =
        replies.iter().partition(|&&at| Some(passages[at].at) == closing);
    let prose = |&at: &usize| {
        passages[at].text.lines().filter(|line| is_prose(line)).map(str::len).sum::<usize>()
    };
    earlier.extend(closing.iter().skip(1));
    earlier.sort_by_cached_key(|at| std::cmp::Reverse(prose(at)));
    earlier.truncate((1 + passages.len() / PASSAGES_A_VECTOR).min(MAX_VECTORS));
    let openings = [
        of_kind(PassageKind::Typed).next(),
        of_kind(PassageKind::Plan).next(),
        closing.first().copied(),
    ];
    openings.into_iter().flatten().chain(earlier).collect()
}

impl Passage {
    /// The part of a passage's `text` that is embedded.
    pub fn gist(text: &str) -> &str {
        head(text, EMBEDDED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_between_lines_and_loses_long_code_and_its_middle() {
        let code = String::from_iter((0..30).map(|line| format!("let x{line};\n")));
        let [short] = &pieces(PassageKind::Reply, &format!("So:\n\n```\n{code}```\nDone."))[..]
        else {
            panic!()
        };
        assert!(short.ends_with("let x9;\n…\n```\nDone."), "{short}");
        let long = String::from_iter((0..900).map(|line| format!("第{line}行说完了。\n")));
        let cut = pieces(PassageKind::Typed, &long);
        assert!(
            cut.len() == 8 && cut[0].starts_with("第0行") && cut[7].ends_with("第899行说完了。")
        );
    }

    #[test]
    fn a_here_document_stays_only_as_a_message() {
        assert_eq!(command_line("cat > a <<'EOF'\nkey\nEOF\nmake"), "cat > a <<'EOF'\n…\nmake");
        assert!(command_line("git commit -F - <<EOF\nFix the cart\nEOF").contains("Fix the cart"));
        for (command, kept) in [
            ("cat <<\\EOF\nkey\nEOF", "cat <<\\EOF\n…"),
            ("cat <<'_end-of-it'\nkey\n_end-of-it\nmake", "cat <<'_end-of-it'\n…\nmake"),
            ("git commit -am wip && cat <<EOF\nkey", "git commit -am wip && cat <<EOF\n…"),
            (
                "ls\ngit commit -F - <<A\nFix\nA\ncat <<B\nkey\nB",
                "ls\ngit commit -F - <<A\nFix\nA\ncat <<B\n…",
            ),
            ("python -c 'print(1 << n)'\nmake", "python -c 'print(1 << n)'\nmake"),
        ] {
            assert_eq!(command_line(command), kept);
        }
    }

    #[test]
    fn a_block_inside_a_block_does_not_end_it() {
        let text = format!("````md\n```\n{}```\n````\nDone.", "line\n".repeat(30));
        assert_eq!(pieces(PassageKind::Reply, &text).concat().matches("line").count(), 9);
    }

    #[test]
    fn the_last_lines_stand_for_an_error_unless_the_command_only_shows_files() {
        assert_eq!(error_lines("./deploy.sh", "the disk is full"), "the disk is full");
        assert_eq!(error_lines("diff a.csv b.csv", "< ann,90000\n---\n> ann,95000"), "");
    }

    #[test]
    fn among_many_errors_the_failed_test_is_kept_and_the_rest_is_marked() {
        assert_eq!(error_lines("make", "Compiling\nerror: no linker\nbye"), "error: no linker");
        let provoked =
            String::from_iter((0..20).map(|n| format!("INFO retry {n} failed\nError: item {n}\n")));
        let kept = error_lines("make", &format!("{provoked}--- FAIL: TestCart"));
        assert!(
            kept.starts_with("--- FAIL") && kept.ends_with(MORE) && !kept.contains("INFO"),
            "{kept}"
        );
    }
}
