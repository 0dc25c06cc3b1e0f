//! What the project is: one descriptive sentence, quoted from its README or its manifest.

use mem_core::capture::{kind_of, requested};
use mem_core::language::words::documents::{INTRODUCTIONS, NOT_DESCRIPTIVE};
use mem_core::language::{clip_chars, sentences};
use mem_core::{FileFact, Kind, Redactor, one_line};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::instructions::Instructions;
use super::tree::Tree;

const READMES: [&str; 5] = ["readme.md", "readme.markdown", "readme.txt", "readme", "readme.rst"];
const DESCRIPTIONS: [(&str, &str); 5] = [
    ("package.json", "/description"),
    ("Cargo.toml", "/package/description"),
    ("pyproject.toml", "/project/description"),
    ("pyproject.toml", "/tool/poetry/description"),
    ("composer.json", "/description"),
];
const MAX_CHARS: usize = 160;
/// A title or a row of language links is shorter.
const MIN_BYTES: usize = 12;
const MAX_PARAGRAPHS: usize = 4;
const MAX_README_CHARS: usize = 16_000;

/// Text is redacted before it is cut, as no pattern knows half a secret.
pub(super) fn fact(tree: &Tree<'_>, told: &Instructions, redactor: &Redactor) -> Option<FileFact> {
    let (file, sentence) = from_readme(tree, redactor).or_else(|| {
        DESCRIPTIONS.iter().find_map(|(file, pointer)| {
            let manifest = tree.data(file);
            let text = redactor.redact(manifest.pointer(pointer)?.as_str()?);
            Some((file.to_string(), description(&text)?))
        })
    })?;
    let text = format!("About this project, {file} says: \"{sentence}\"");
    (!told.says(&sentence)).then(|| FileFact::new("about", text, vec![file]))
}

fn from_readme(tree: &Tree<'_>, redactor: &Redactor) -> Option<(String, String)> {
    let files = tree.list("").files;
    let named = |name: &&str| files.iter().find(|file| file.eq_ignore_ascii_case(name));
    let file = READMES.iter().find_map(named)?;
    let start: String = tree.text(file)?.chars().take(MAX_README_CHARS).collect();
    let paragraphs = introduction(&redactor.redact(&start));
    let sentence = paragraphs.iter().take(MAX_PARAGRAPHS).find_map(|text| description(text))?;
    Some((file.clone(), sentence))
}

/// The opening paragraphs as plain text, without badges, rows of links, lists, code and HTML.
fn introduction(markdown: &str) -> Vec<String> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TABLES;
    let (mut paragraphs, mut text) = (Vec::new(), String::new());
    let (mut titled, mut is_introduction) = (false, true);
    let (mut hidden, mut links, mut unlinked) = (0, 0, 0);
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) => {
                (text, unlinked) = (String::new(), 0)
            }
            Event::Start(Tag::Image { .. } | Tag::List(_)) => hidden += 1,
            Event::End(TagEnd::Image | TagEnd::List(_)) => hidden -= 1,
            Event::Start(Tag::Link { .. }) => links += 1,
            Event::End(TagEnd::Link) => links -= 1,
            Event::Text(part) | Event::Code(part) if hidden == 0 => {
                unlinked += if links == 0 { part.trim().len() } else { 0 };
                text += &part;
            }
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                is_introduction = !titled || INTRODUCTIONS.found_in(&text);
                titled = true;
            }
            Event::End(TagEnd::Paragraph) if is_introduction && unlinked >= MIN_BYTES => {
                paragraphs.push(std::mem::take(&mut text));
            }
            _ => {}
        }
    }
    paragraphs
}

/// The first sentence of `paragraph`, clipped, unless it tells the reader what to do.
fn description(paragraph: &str) -> Option<String> {
    let text = one_line(paragraph).replace(['"', '“', '”'], "'");
    let sentence = sentences(&text).next()?.trim();
    let describes = sentence.len() >= MIN_BYTES
        && !sentence.ends_with([':', '：'])
        && !NOT_DESCRIPTIVE.found_in(sentence)
        && kind_of(sentence) == Kind::Fact
        && requested(sentence).is_empty();
    describes.then(|| clip_chars(sentence, MAX_CHARS))
}
