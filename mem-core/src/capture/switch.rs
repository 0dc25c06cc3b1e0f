//! Whether a message does nothing but switch mem off or on.

use crate::language::canonical;
use crate::language::words::requests::{SWITCH_OFF, SWITCH_ON};

/// No longer message is looked at.
const MAX_BYTES: usize = 32;

/// Where the person wants mem's switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    /// `mem off`.
    Off,
    /// `mem on`.
    On,
}

/// What `message` asks for, if that is all that it says.
pub fn switch(message: &str) -> Option<Switch> {
    let short = Some(message.trim()).filter(|message| message.len() <= MAX_BYTES)?;
    // Chinese is typed with and without a space beside a Latin word.
    let words = canonical(short).replace(' ', "");
    SWITCH_OFF.has(&words).then_some(Switch::Off).or(SWITCH_ON.has(&words).then_some(Switch::On))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bare_words_are_a_switch() {
        for off in ["mem off", " Mem  OFF!\n", "关闭 mem", "關掉mem。", "ｍｅｍ　ｏｆｆ"]
        {
            assert_eq!(switch(off), Some(Switch::Off), "{off}");
        }
        assert_eq!([switch("mem on"), switch("开启 mem")], [Some(Switch::On); 2]);
        for other in ["mem off?", "is mem off", "`mem off`", "mem off by one", "不要关闭 mem", ""]
        {
            assert_eq!(switch(other), None, "{other}");
        }
    }
}
