//! Whether some words say that they hold in every project.

use super::cues::{Cues, is_pause};
use super::prose::own_words;

/// Says so wherever it stands.
const OUTRIGHT: Cues = Cues(
    "all my projects|all of my projects|any of my projects|all my repos|across projects|across repos|\
     whatever the project|whatever project|whatever the repo|whatever repo|whichever project|whichever repo|\
     no matter*project|no matter*repo|regardless of*project|regardless of*repo|not just this project|\
     not just this repo|not just in this project|not just in this repo|not just this one|anything i work on|\
     everything i work on|project i work on|^globally|^everywhere|remember globally|remember this globally|\
     remember everywhere|remember this everywhere|global preference|global rule|global memory|all our chats|\
     all our conversations|不管*项目|无论*项目|不论*项目|不管*仓库|无论*仓库|跨项目|我所有的项目|我的所有项目|\
     全局偏好|全局记|全局规则|不只是这个项目|不限于这个项目|不光是这个项目|所有对话|任何对话|哪次对话",
);
/// Projects are also what many programs are about, so these count only as the place where a rule
/// holds: "in every project", not "every project has an owner".
const PROJECTS: Cues = Cues(
    "in all projects|for all projects|across all projects|to all projects|on all projects|in every project|\
     for every project|to every project|on every project|in any project|for any project|on any project|\
     in all repos|for all repos|across all repos|in every repo|for every repo|in any repo|in any codebase|\
     in every codebase|in every chat|in every conversation|in all conversations",
);
const EVERY_PROJECT: Cues = Cues(
    "所有项目|所有的项目|任何项目|每个项目|全部项目|哪个项目|什么项目|所有仓库|任何仓库|每个仓库",
);
const HOLDS_THERE: Cues = Cues("都|里|中|一律|统一|通用|适用|均|也");
/// Makes them the parts of this project.
const WITHIN: Cues = Cues(
    "project in this|projects in this|project in the|projects in the|project of this|projects of this|monorepo|\
     仓库里的|仓库下",
);

/// Whether `words` say that they hold in all of the person's projects.
pub(crate) fn holds_everywhere(words: &str) -> bool {
    let words = own_words(words);
    let text = words.as_str();
    let as_place = text
        .char_indices()
        .filter_map(|(at, _)| EVERY_PROJECT.after(&text[at..]))
        .any(|rest| rest.is_empty() || rest.starts_with(is_pause) || HOLDS_THERE.opens(rest));
    OUTRIGHT.found_in(&words)
        || ((as_place || PROJECTS.found_in(&words)) && !WITHIN.found_in(&words))
}
