//! Tells a relative path from the other things that have dots and slashes.

use std::collections::HashSet;

use super::names::Tool;
use super::phrases::listed;
use super::pieces::{Piece, Shape, pieces};

const EXTENSIONS: &str = "astro bat c cc cfg cjs conf cpp cs csproj css csv dart env erb ex exs go \
    gradle graphql h hcl hpp html ini ipynb java js json jsonc jsonl jsx kt kts less lock lua md \
    mdx mjs mod nix pbxproj pem php plist png prisma properties proto ps1 py pyi rb rs rst scala \
    scss sh snap sql sum svelte svg swift tf tfstate tfvars toml ts tsv tsx txt vue xml yaml yml zig";

/// Code that reads like a file's name.
const EXPRESSIONS: &str =
    "process.env import.meta.env res.json response.json req.json request.json";

/// Files without an extension, in their exact case.
const FILES: &str = "Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile Justfile Podfile \
    Pipfile Vagrantfile Caddyfile CODEOWNERS LICENSE";

/// Folders whose name shows that `a/b` is a path and not a pair of alternatives.
const FOLDERS: &str = "app apps assets bin charts cmd components conf config configs crates db \
    deploy dist docs examples fixtures gen generated include infra internal k8s legacy lib libs \
    locales migrations modules node_modules packages pkg proto public scripts services spec src \
    static target templates terraform tests third_party tools utils vendor";

/// Words that open a reason, a comparison or a pointer.
const ASIDES: &str = "as like since see same except 除了 因为 就像 像 跟 参考 参见 详见 见";

/// The relative files, folders and globs that `text` names, in order and each once.
///
/// URLs, routes, versions, `and/or` and `Node.js` are not paths.
pub(crate) fn paths(text: &str) -> Vec<String> {
    let pieces = pieces(text);
    let mut seen = HashSet::new();
    let found = (0..pieces.len()).filter_map(|index| path_at(&pieces[index..]));
    found.filter(|path| seen.insert(*path)).map(str::to_owned).collect()
}

/// Whether the last step of a path is a file's name, by its look.
pub(crate) fn is_file_name(name: &str) -> bool {
    name.contains('.') || is_file(name)
}

/// Whether `text` names `path` only in an aside: "use pnpm, as scripts/ does", or "except in docs/".
pub(crate) fn is_named_in_passing(text: &str, path: &str) -> bool {
    let pieces = pieces(text);
    let sentences = pieces.split(|piece| piece.shape == Shape::Stop);
    let mut mentions = sentences
        .flat_map(|sentence| {
            let is_path = move |&at: &usize| path_at(&sentence[at..]) == Some(path);
            (0..sentence.len()).filter(is_path).map(move |at| sentence.split_at(at))
        })
        .peekable();
    let is_aside = |(before, after): (&[Piece], &[Piece])| {
        let clause = before.rsplit(|piece| piece.shape == Shape::Comma).next().unwrap_or_default();
        let opening: String = clause.iter().take(2).map(|piece| piece.text).collect();
        clause.first().is_some_and(|first| listed(ASIDES, first.text) || listed(ASIDES, &opening))
            || clause.iter().any(|piece| piece.text == "because")
            || String::from_iter(after.iter().take(6).map(|piece| piece.text)).contains("除外")
    };
    mentions.peek().is_some() && mentions.all(is_aside)
}

/// The path that the first of `pieces` spells, without a leading `./` or a line number.
pub(crate) fn path_at<'a>(pieces: &[Piece<'a>]) -> Option<&'a str> {
    let (first, rest) = pieces.split_first()?;
    if !matches!(first.shape, Shape::Word | Shape::Code) {
        return None;
    }
    let written = match first.text.split_once(':') {
        Some((path, line)) if line.starts_with(|c: char| c.is_ascii_digit()) => path,
        _ => first.text,
    };
    let path = written.strip_prefix("./").unwrap_or(written);
    let is_spelled_as_path = path.contains(char::is_alphabetic)
        && !path.starts_with(['/', '-', '@'])
        && !path.starts_with("..")
        && path.chars().all(|c| c.is_alphanumeric() || "._-/*@[]{},".contains(c));
    if !is_spelled_as_path || Tool::named(path).is_some() || listed(EXPRESSIONS, path) {
        return None;
    }
    let is_path = match path.split_once('/') {
        _ if path != written => true,
        Some((host, _)) if host.contains('.') && !host.starts_with('.') => false,
        Some((top, _)) => is_nested_path(path, top) || is_called_folder(rest),
        None if is_file(path) => !is_library(path),
        None => is_called_folder(rest) && (first.shape == Shape::Code || listed(FOLDERS, path)),
    };
    is_path.then_some(path)
}

fn is_nested_path(path: &str, top: &str) -> bool {
    let is_folder = |name: &str| FOLDERS.split_ascii_whitespace().any(|folder| folder == name);
    let last = path.rsplit('/').next().unwrap_or(path);
    last.is_empty()
        || (is_file(last) && Tool::named(last).is_none())
        || top.starts_with('.')
        || path.contains("**")
        || is_folder(top)
        || (!listed("feature feat fix origin api", top) && path.split('/').any(is_folder))
}

fn is_file(name: &str) -> bool {
    match name.rsplit_once('.') {
        // A bare `.ts` is a kind of file and `.unwrap` a method, but `.env` is a file.
        Some(("", rest)) => {
            listed("env editorconfig github gitattributes gitmodules vscode venv git", rest)
                || ["rc", "ignore", "-version", "-versions"].iter().any(|end| rest.ends_with(end))
        }
        Some((stem, extension)) => {
            stem == ".env" || EXTENSIONS.split_ascii_whitespace().any(|known| known == extension)
        }
        None => FILES.split_ascii_whitespace().any(|file| file == name),
    }
}

/// `Three.js` is a library, while `App.js` and `index.js` are files.
fn is_library(name: &str) -> bool {
    name.strip_suffix(".js").is_some_and(|stem| {
        let is_one_capitalised_word = stem.starts_with(char::is_uppercase)
            && stem.chars().skip(1).all(|c| c.is_ascii_lowercase());
        is_one_capitalised_word && stem != "App"
    })
}

fn is_called_folder(rest: &[Piece]) -> bool {
    let next: String = rest.iter().take(3).map(|piece| piece.text).collect();
    rest.first().is_some_and(|word| listed("folder directory dir", word.text))
        || next.starts_with("目录")
        || next.starts_with("文件夹")
}
