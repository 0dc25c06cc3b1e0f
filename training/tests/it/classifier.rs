use std::path::PathBuf;

use mem_core::Kind::{self, Decision, Preference};
use mem_core::capture::{Statement, lasting};
use mem_store::model::Model;

/// A message that is not in the training data, the text kept from it, its kind and whether it is global.
const KEPT: &[(&str, &str, Kind, bool)] = &[
    (
        "no, we never stub the payment gateway",
        "we never stub the payment gateway",
        Preference,
        false,
    ),
    ("We went with NATS because Kafka was too heavy to run", "We went with NATS", Decision, false),
    (
        "I always want short answers, in every project",
        "I always want short answers, in every project",
        Preference,
        true,
    ),
    ("以后所有代码注释都用中文", "以后所有代码注释都用中文", Preference, false),
    ("图表库最后选了 ECharts，因为文档全", "图表库最后选了 ECharts", Decision, false),
    ("我习惯用 fish，不用 bash", "我习惯用 fish，不用 bash", Preference, false),
];

const DROPPED: &[&str] = &[
    "today I feel like Fira Code",
    "Add a search box. It should filter as you type.",
    "the upload always fails on the second try",
    "maybe we could try Deno some day",
    "把按钮改成蓝色",
    "这次先不用管类型报错",
    "页面每次刷新都会闪一下",
];

fn judge(message: &str) -> Vec<Statement> {
    let cache =
        PathBuf::from(std::env::var_os("MEM_CACHE").expect("MEM_CACHE names the model's folder"));
    let model = Model::open(&cache).unwrap().expect("the model is in MEM_CACHE");
    lasting(message, None, Some(&model)).unwrap()
}

#[test]
#[ignore = "needs the model"]
fn what_lasts_is_kept_with_its_kind_and_scope() {
    for &(message, text, kind, global) in KEPT {
        let found: Vec<_> = judge(message)
            .into_iter()
            .map(|found| (found.text, found.kind, found.global))
            .collect();
        assert_eq!(found, [(text.to_owned(), kind, global)]);
    }
}

#[test]
#[ignore = "needs the model"]
fn tasks_moods_and_bug_reports_are_dropped() {
    for message in DROPPED {
        assert_eq!(judge(message), [], "{message}");
    }
}
