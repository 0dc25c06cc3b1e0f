//! The figures of a cross-validation, in percent of messages.

use mem_core::capture::training::{KEEP, Verdict};
use mem_core::capture::{SURE, kind_of, lasting};

use crate::data::{LANGUAGES, Message};

/// Prints how `verdicts`, one for each of `messages`, compare with the labels and with cues alone.
pub fn print(messages: &[Message], verdicts: &[Option<Verdict>]) -> anyhow::Result<()> {
    println!(
        "{:<22}{}",
        "precision/recall",
        LANGUAGES.map(|language| format!("{language:>12}")).concat()
    );
    for (name, threshold) in
        [("", 0.4), ("", 0.5), ("kept", KEEP), ("", 0.7), ("sure", SURE), ("", 0.9)]
    {
        let kept = verdicts
            .iter()
            .map(|verdict| verdict.is_some_and(|verdict| verdict.lasts >= threshold));
        print_row(
            &format!("classifier {threshold:.2} {name}"),
            messages,
            &kept.collect::<Vec<_>>(),
        );
    }
    let cued = messages.iter().map(|message| Ok(!lasting(&message.text, None, None)?.is_empty()));
    print_row("cues alone", messages, &cued.collect::<anyhow::Result<Vec<_>>>()?);

    let kept = || {
        messages
            .iter()
            .zip(verdicts)
            .filter_map(|(m, verdict)| Some((&m.text, m.label?, (*verdict)?)))
    };
    let by_classifier = percent(kept().map(|(_, label, verdict)| verdict.kind == label.kind));
    let by_cues = percent(kept().map(|(text, label, _)| kind_of(text) == label.kind));
    println!("\nright kind: {by_classifier:.1} by the classifier, {by_cues:.1} by cues");
    let scopes = || kept().map(|(text, label, verdict)| (verdict.is_global(text), label.global));
    let right = percent(scopes().map(|(said, is)| said == is));
    println!(
        "right scope: {right:.1}; precision/recall of global: {}",
        precision_and_recall(scopes())
    );
    Ok(())
}

fn print_row(name: &str, messages: &[Message], kept: &[bool]) {
    let cells = LANGUAGES.map(|language| {
        let own = messages.iter().zip(kept).filter(|(message, _)| message.language == language);
        format!(
            "{:>12}",
            precision_and_recall(own.map(|(message, &kept)| (kept, message.label.is_some())))
        )
    });
    println!("{name:<22}{}", cells.concat());
}

/// Each outcome is what was predicted, and what is so.
fn precision_and_recall(outcomes: impl Iterator<Item = (bool, bool)> + Clone) -> String {
    let precision = percent(outcomes.clone().filter_map(|(said, is)| said.then_some(is)));
    let recall = percent(outcomes.filter_map(|(said, is)| is.then_some(said)));
    format!("{precision:.1}/{recall:.1}")
}

fn percent(marks: impl Iterator<Item = bool>) -> f64 {
    let (right, all) = marks.fold((0, 0), |(right, all), mark| (right + u32::from(mark), all + 1));
    100.0 * f64::from(right) / f64::from(all)
}
