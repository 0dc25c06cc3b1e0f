//! The structure that a document has beyond its markup: labels, a title, lead-ins and steps.

use mem_core::language::ends_in_colon;
use mem_core::language::words::documents::{POINTS_AHEAD, SEQUENCES, STEP};

use super::outline::{Block, Item, Section};
use super::tidy::{NUMERALS, numbered_item, numbering};
use super::wording::{is_brief, is_title, labelled, lead_in};

pub(super) fn mark(sections: &mut Vec<Section>) {
    for section in sections.iter_mut() {
        mark_labels(&mut section.blocks);
        section.blocks = with_labelled_steps(std::mem::take(&mut section.blocks));
    }
    raise_title(sections);
    join_steps(sections);
    raise_lead_ins(sections);
}

/// Finds the headings of plain text: a title before anything else, or a few words before a list.
fn mark_labels(blocks: &mut [Block]) {
    for at in (0..blocks.len()).rev() {
        let Block::Paragraph(text) = &blocks[at] else { continue };
        let is_label = match blocks.get(at + 1) {
            Some(Block::List(_) | Block::Table(_)) => is_brief(text),
            Some(Block::Paragraph(next)) => is_title(text) && (at == 0 || !is_title(next)),
            Some(_) if !numbering(text).is_empty() => is_brief(text),
            Some(_) => is_title(text),
            None => false,
        };
        if is_label && labelled(text).is_none() {
            blocks[at] = Block::Label(text.clone());
        }
    }
}

/// Makes a heading of a first line that has nothing but headings after it.
fn raise_title(sections: &mut [Section]) {
    let title = match &sections[0].blocks[..] {
        [Block::Label(title), Block::Label(_), ..] => title.clone(),
        [Block::Label(title) | Block::Paragraph(title)]
            if sections.len() > 1 && is_title(title) =>
        {
            title.clone()
        }
        _ => return,
    };
    sections[0].blocks.remove(0);
    sections.iter_mut().for_each(|section| section.headings.insert(0, title.clone()));
}

/// A line such as "We gave these up:" before sub-headings belongs to each of them.
fn raise_lead_ins(sections: &mut [Section]) {
    for at in (0..sections.len()).rev() {
        let (outer, later) = sections[at..].split_first_mut().expect("`at` is in range");
        let Some(Block::Paragraph(text)) = outer.blocks.last() else { continue };
        let leads_in = ends_in_colon(text) || POINTS_AHEAD.found_in(lead_in(text));
        let is_inner = |inner: &&mut Section| {
            inner.headings.len() > outer.headings.len()
                && inner.headings.starts_with(&outer.headings)
        };
        let mut is_whole = false;
        for inner in later.iter_mut().take_while(is_inner).filter(|_| leads_in) {
            let lead = lead_in(text);
            inner.headings.insert(
                outer.headings.len(),
                lead.trim_end_matches([':', '：', '.', '。']).to_owned(),
            );
            is_whole = lead == text;
        }
        outer.blocks.pop_if(|_| is_whole);
    }
}

/// Makes one list of numbered labels, each with what follows it.
fn with_labelled_steps(blocks: Vec<Block>) -> Vec<Block> {
    let (mut joined, mut is_in_step) = (Vec::new(), false);
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        let step = match &block {
            Block::Label(_) if matches!(blocks.peek(), Some(Block::Label(_))) => Some(None),
            Block::Label(text) => Some(step(text, true)),
            Block::Paragraph(text) if is_step(text) => Some(step(text, true)),
            _ => None,
        };
        is_in_step = step.as_ref().map_or(is_in_step, Option::is_some);
        match (step.flatten(), joined.last_mut().filter(|_| is_in_step)) {
            (Some(step), _) => add_step(&mut joined, step),
            (None, Some(Block::List(steps))) => {
                steps.last_mut().into_iter().for_each(|step| step.put_under(&block));
            }
            (None, _) => joined.push(block),
        }
    }
    joined
}

/// Makes one list of sub-headings such as "Step 2", in the section above them.
fn join_steps(sections: &mut Vec<Section>) {
    sections.dedup_by(|next, outer| {
        let Some((heading, above)) = next.headings.split_last() else { return false };
        let intro = outer.blocks.first().filter(|block| matches!(block, Block::Paragraph(_)));
        let mut leads = above.last().cloned().into_iter().chain(intro.map(Block::to_string));
        let is_sequence = leads.any(|lead| SEQUENCES.found_in(&lead));
        let Some(mut step) = step(heading, is_sequence).filter(|_| above == outer.headings) else {
            return false;
        };
        next.blocks.iter().for_each(|block| step.put_under(block));
        add_step(&mut outer.blocks, step);
        true
    });
}

/// The step that `heading` opens. Outside a sequence, a number alone only counts sections.
fn step(heading: &str, is_sequence: bool) -> Option<Item> {
    let (number, text) = match numbered_item(heading) {
        Some((number @ Some(_), text)) if is_sequence => (number, text),
        _ if is_step(heading) => (None, heading.to_owned()),
        _ => return None,
    };
    Some(Item { number, text, under: Vec::new() })
}

fn add_step(blocks: &mut Vec<Block>, mut step: Item) {
    match blocks.last_mut() {
        Some(Block::List(steps)) if steps[0].number.is_some() => {
            step.number = step.number.or(u32::try_from(steps.len() + 1).ok());
            steps.push(step);
        }
        _ => blocks.push(Block::List(vec![Item { number: step.number.or(Some(1)), ..step }])),
    }
}

/// "Step 2", "步骤二" or "第 2 步".
fn is_step(heading: &str) -> bool {
    let is_numeral = |c: char| c.is_ascii_digit() || NUMERALS.contains(&c);
    let heading = heading.trim_start_matches(|c: char| !c.is_alphanumeric());
    let counted =
        heading.strip_prefix('第').map(|it| it.trim_start_matches(|c| is_numeral(c) || c == ' '));
    STEP.after(heading).is_some_and(|rest| rest.starts_with(is_numeral))
        || counted.is_some_and(|rest| rest.starts_with('步'))
}
