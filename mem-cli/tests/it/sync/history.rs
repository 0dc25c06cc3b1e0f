//! The history stays on its machine, and erasures come to it.

use super::Remote;
use crate::history_erasure::{OTHER_TURNS, three_turns};
use crate::history_safety::{kept, with_history};

#[test]
fn a_sync_carries_nothing_of_the_history_and_brings_erasures_to_it() {
    let (remote, desk, laptop) = (Remote::new(), with_history(), with_history());
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    let (_, id) = three_turns(&here);
    here.ok(&["sync", &remote.url]);
    there.ok(&["sync", &remote.url]);
    assert!(remote.log().contains("Quetzal") && !remote.log().contains("Numbat"));
    there.ok(&["delete", &id]);
    there.ok(&["sync"]);
    here.ok(&["sync"]);
    assert!(!desk.holds("Numbat"));
    assert_eq!(kept(&desk), OTHER_TURNS);
}
