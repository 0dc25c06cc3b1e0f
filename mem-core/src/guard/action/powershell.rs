//! PowerShell's commands, each followed by what a POSIX shell would call it, so that one rule covers both.

use super::scanner;
use super::script::{Dialect, Step};

/// Cmdlets with their aliases, and the program that does the same.
const CMDLETS: &[(&[&str], &str)] = &[
    (&["set-location", "sl", "cd", "chdir"], "cd"),
    (&["push-location", "pushd"], "pushd"),
    (&["pop-location", "popd"], "popd"),
    (&["remove-item", "ri", "rm", "rmdir", "rd", "del", "erase"], "rm"),
    (&["move-item", "mi", "mv", "move", "rename-item", "rni", "ren"], "mv"),
    (&["copy-item", "cpi", "cp", "copy"], "cp"),
    (&["set-content", "add-content", "ac", "clear-content", "clc", "out-file"], "tee"),
    (&["tee-object", "tee", "export-csv"], "tee"),
    (&["new-item", "ni"], "touch"),
    (&["invoke-expression", "iex"], "pwsh"),
    (&["start-process", "saps", "start"], "exec"),
];

#[derive(Clone, Copy)]
enum Parameter {
    /// What the cmdlet acts on. Without its name, that comes first.
    Subject,
    /// Where that goes, or what it is given. Without its name, that comes second.
    Object,
    /// It takes a value that is of no interest.
    Setting,
    /// It takes no value, and is this flag of the program.
    Switch(&'static str),
}

/// Any start of a name will do for it, so the order settles what `-f` means. Others take no value.
const PARAMETERS: &[(&[&str], Parameter)] = &[
    (&["recurse"], Parameter::Switch("-r")),
    (&["force"], Parameter::Switch("-f")),
    (&["whatif"], Parameter::Switch("--dry-run")),
    (&["path", "literalpath", "filepath", "command"], Parameter::Subject),
    (&["destination", "newname", "name", "argumentlist", "args"], Parameter::Object),
    (&["value", "inputobject", "encoding", "itemtype", "type", "width"], Parameter::Setting),
    (&["filter", "include", "exclude", "variable", "erroraction", "ea"], Parameter::Setting),
    (&["workingdirectory", "windowstyle", "verb", "delimiter"], Parameter::Setting),
];

pub(super) fn steps(script: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    for step in scanner::steps(script, Dialect::PowerShell) {
        let Step::Run { mut words, .. } = step else {
            steps.push(step);
            continue;
        };
        if matches!(words[0].as_str(), "&" | "." | "return") {
            words.remove(0);
        }
        let Some((name, arguments)) = words.split_first_mut() else { continue };
        name.make_ascii_lowercase();
        let cmdlet = CMDLETS.iter().find(|(names, _)| names.contains(&name.as_str()));
        let posix = cmdlet.map(|(_, program)| as_posix(program, arguments));
        // A rule may name the cmdlet too.
        let own = (cmdlet.is_none() || name.contains('-')).then_some(words);
        let run = |words| Step::Run { settings: Vec::new(), words };
        steps.extend(own.into_iter().chain(posix).map(run));
    }
    steps
}

/// The command by which `program` does what its cmdlet does with `arguments`.
fn as_posix(program: &str, arguments: &[String]) -> Vec<String> {
    let (mut words, mut subject, mut object) = (vec![program], None, None);
    let mut unnamed = Vec::new();
    let mut rest = arguments.chunk_by(|word, next| word.ends_with(',') || next.starts_with(','));
    while let Some(list) = rest.next() {
        let Some(name) = list[0].strip_prefix('-') else {
            unnamed.push(items(list));
            continue;
        };
        let mut parts = name.splitn(2, ':');
        let (name, attached) = (parts.next().unwrap_or_default(), parts.next());
        let mut value = || attached.map(|value| vec![value]).or_else(|| rest.next().map(items));
        match parameter(name) {
            Some(Parameter::Subject) => subject = value(),
            Some(Parameter::Object) => object = value(),
            Some(Parameter::Setting) => drop(value()),
            Some(Parameter::Switch(flag)) => words.push(flag),
            // The flags of `rm -rf`, where that is the program and no alias.
            None => words.extend((program == "rm").then_some(list[0].as_str())),
        }
    }
    let mut unnamed = unnamed.into_iter();
    let [subject, object] = [subject, object].map(|named| named.or_else(|| unnamed.next()));
    let (subject, object) = (subject.unwrap_or_default(), object.unwrap_or_default());
    let line;
    match program {
        // The second is the content, or the name of a new item in the folder that is first.
        "tee" => words.extend(subject),
        "touch" => {
            line = [subject, object].concat().join("/");
            words.push(&line);
        }
        "pwsh" => {
            line = subject.join(",");
            words.extend(["-Command", &line]);
        }
        "exec" => {
            words.extend(subject);
            words.extend(object.iter().flat_map(|arguments| arguments.split_whitespace()));
        }
        _ => words.extend(subject.into_iter().chain(object).chain(unnamed.flatten())),
    }
    words.into_iter().map(str::to_owned).collect()
}

fn parameter(name: &str) -> Option<Parameter> {
    let name = name.to_ascii_lowercase();
    let fits = |names: &[&str]| names.iter().any(|whole| whole.starts_with(&name));
    PARAMETERS.iter().find(|(names, _)| fits(names)).map(|&(_, parameter)| parameter)
}

/// The items of `a, b,c`.
fn items(list: &[String]) -> Vec<&str> {
    list.iter().flat_map(|word| word.split(',')).filter(|item| !item.is_empty()).collect()
}
