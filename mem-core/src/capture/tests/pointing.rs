use crate::capture::RequestKind::{File, Forget, Save};
use crate::capture::pointing;

#[test]
fn a_request_that_points_outside_the_message_is_told_from_its_look_alikes() {
    for (message, expected) in [
        ("remember this", Some(Save)),
        ("Nice, save that for later.", Some(Save)),
        ("That fixed it. Remember that.", Some(Save)),
        ("can you remember this fix for next time?", Some(Save)),
        ("remember what we just decided", Some(Save)),
        ("把这个结论和理由记下来", Some(Save)),
        ("好，把刚才的排查过程存到记忆里，以后用得上", Some(Save)),
        ("forget that", Some(Forget)),
        ("Please forget what I said about tabs.", Some(Forget)),
        ("把刚才那条忘掉", Some(Forget)),
        ("删掉这条记忆", Some(Forget)),
        ("file this under deploy-runbook", Some(File("deploy-runbook"))),
        ("Good. Save that under the \"On call\" topic, please", Some(File("On call"))),
        ("把这条归到部署主题下", Some(File("部署"))),
        ("Remember: we use uv", None),
        ("We only support Node 22. Remember that.", None),
        ("do you remember this?", None),
        ("Can you remember what we decided?", None),
        ("remember that time the build hung", None),
        ("don't remember this", None),
        ("remember this choice across reloads", None),
        ("load the file and save that", None),
        ("save this under docs/notes.md", None),
        ("forget it, fix the header", None),
        ("don't forget that", None),
        ("remove that memory leak", None),
        ("记住了", None),
        ("把请求耗时记下来", None),
        ("> remember this", None),
    ] {
        assert_eq!(pointing(message).map(|found| found.act), expected, "{message}");
    }
}

#[test]
fn it_comes_with_its_own_sentence() {
    let found = pointing("Fix the header. And remember this fix. Thanks!").unwrap();
    assert_eq!(found.sentence, "And remember this fix.");
}
