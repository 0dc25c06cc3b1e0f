//! Wording each point of an outline so that it can be understood without the document.

use std::collections::HashMap;

use mem_core::Memory;
use mem_core::language::ends_in_colon;

use super::outline::{OutlineSection, Point};
use super::wording::{
    governs, is_fragment, is_sequence, last_sentence, led, prescribes, topic, why_no_rule,
};

pub(super) struct Rule {
    pub(super) text: String,
    /// Why it is not worth a memory, if it is not.
    pub(super) skipped: Option<&'static str>,
    pub(super) topics: Vec<String>,
}

pub(super) fn of(sections: &[OutlineSection]) -> Vec<Rule> {
    let titles = sections.iter().filter(|section| matches!(section.headings[..], [(1, _)])).count();
    let mut rules = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        let headings = &section.headings[..];
        // In plain text, the title is a line like any other.
        if let [Point { text, under }] = &section.points[..]
            && (at == 0 && sections.len() > 1 && under.is_empty())
            && (is_fragment(text) && !text.contains('`'))
        {
            rules.push(Rule { text: text.clone(), skipped: Some("the title"), topics: Vec::new() });
            continue;
        }
        // The title of the whole document is no topic for what has a heading of its own.
        let has_title = titles == 1 && matches!(headings, [(1, _), _, ..]);
        let names = headings[usize::from(has_title)..].iter().map(|(_, name)| name.as_str());
        let topics: Vec<String> = names.clone().filter_map(topic).collect();
        let governing = names.filter(|name| governs(name));
        let lead = governing.fold(String::new(), |lead, name| led(&lead, last_sentence(name)));
        let heading = headings.last().map_or("", |(_, name)| name);
        let mut say = |lead: &str, own: &str| {
            let is_bare = lead.is_empty() && is_fragment(own);
            let lead = topics.last().filter(|_| is_bare).map_or(lead, String::as_str);
            rules.push(Rule {
                text: led(lead, own),
                skipped: why_no_rule(own),
                topics: topics.clone(),
            });
        };
        let has_parts =
            sections.get(at + 1).is_some_and(|next| next.headings.len() > headings.len());
        if section.points.is_empty() && !has_parts && !is_fragment(heading) {
            say("", heading);
        } else if section.points.len() > 1 && is_sequence(heading) {
            say("", &steps(heading, &section.points));
        } else {
            section.points.iter().for_each(|point| walk(point, &lead, &mut say));
        }
    }
    tell_apart(&mut rules);
    rules
}

fn walk(point: &Point, lead: &str, say: &mut impl FnMut(&str, &str)) {
    let Point { text, under } = point;
    let is_label = ends_in_colon(text) || is_fragment(text);
    let are_names = under.iter().all(|one| one.under.is_empty() && is_fragment(&one.text));
    let together = text.clone() + &listed(under, "");
    if under.is_empty() || (!is_label && together.chars().count() <= Memory::ADVISED_CHARS) {
        // What stands under a rule explains it, or makes an exception to it.
        say(lead, &together);
    } else if is_sequence(text) {
        say(lead, &steps(text, under));
    } else if are_names && !prescribes(text) {
        let names: Vec<_> = under.iter().map(|one| one.text.as_str()).collect();
        say(lead, &led(text, &names.join(", ")));
    } else {
        let last = last_sentence(text);
        let before = if is_label { text[..text.len() - last.len()].trim_end() } else { text };
        if !before.is_empty() {
            say(lead, before);
        }
        let lead = led(lead, last);
        under.iter().for_each(|point| walk(point, &lead, say));
    }
}

fn listed(points: &[Point], indent: &str) -> String {
    let deeper = format!("{indent}  ");
    points
        .iter()
        .map(|one| format!("\n{indent}- {}{}", one.text, listed(&one.under, &deeper)))
        .collect()
}

fn steps(lead: &str, points: &[Point]) -> String {
    let step =
        |(n, one): (usize, &Point)| format!("\n{n}. {}{}", one.text, listed(&one.under, "   "));
    led(lead, &(1..).zip(points).map(step).collect::<String>())
}

/// The same words under two headings are two rules, of which the import would keep one.
fn tell_apart(rules: &mut [Rule]) {
    let mut topics: HashMap<String, Option<Vec<String>>> = HashMap::new();
    for rule in rules.iter() {
        let first = topics.entry(rule.text.clone()).or_insert_with(|| Some(rule.topics.clone()));
        first.take_if(|first| *first != rule.topics);
    }
    for rule in rules.iter_mut().filter(|rule| topics[&rule.text].is_none()) {
        rule.text = led(&rule.topics.join(", "), &rule.text);
    }
}
