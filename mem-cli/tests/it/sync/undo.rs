//! An undo among several machines.

use super::{RULE, Remote};
use crate::sandbox::Sandbox;

#[test]
fn an_undo_travels_and_a_sync_is_not_undone() {
    let (remote, desk, laptop) = (Remote::new(), Sandbox::new(), Sandbox::new());
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    let sync = || [&here, &there, &here].map(|folder| folder.ok(&["sync", &remote.url]));
    let old = there.add(&[RULE]);
    sync();
    here.add(&["Use bun, not pnpm.", "--replaces", &old]);
    there.add(&["Invoices are PDF files."]);
    sync();
    here.ok(&["undo"]);
    sync();
    assert_eq!(here.known(), ["Invoices are PDF files.", RULE]);
    assert_eq!(there.known(), here.known());
    here.fails(&["undo"]);
}
