//! A server with the rows that the release of format 2 wrote.

use super::database::Database;
use super::{clone, person};
use crate::formats::{assert_erasure_holds, assert_has_only, frozen_items};

const SCHEMA: [&str; 3] = [
    include_str!("../../../../mem-store/src/database/postgres/migrations/1.sql"),
    include_str!("../../../../mem-store/src/database/postgres/migrations/2.sql"),
    include_str!("../../../../mem-store/src/database/postgres/migrations/2-search.sql"),
];

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_of_format_2_opens_whole() {
    let database = Database::new();
    database.execute(&format!("{}; UPDATE mem.format SET version = 2", SCHEMA.concat()));
    let url = database.member("dev");
    let role = url.trim_start_matches("postgres://").split(':').next().unwrap();
    let rows = include_str!("../../formats/2/postgres.sql").replace("'dev'", &format!("'{role}'"));
    // The rows include what the triggers derived.
    database.execute(&format!("SET session_replication_role = replica; {rows}"));
    let sandbox = person(&url);
    let shop = clone(&sandbox);

    assert_has_only(&shop, &frozen_items("2/postgres.json"));
    assert!(shop.pauses("s", "git push --force"));
    assert_erasure_holds(&shop);
    shop.add(&["Refunds are paid in whole cents."]);
    let found = shop.texts(&["search", "cents", "--all-projects"]).concat();
    assert!(found.contains("integer cents") && found.contains("whole cents"), "{found}");
}
