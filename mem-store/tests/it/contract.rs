//! SQLite keeps the contract of every store.

mem_core::store_contract!({
    let folder = tempfile::tempdir().unwrap();
    (mem_store::SqliteStore::open(&folder.path().join("memories.db")).unwrap(), folder)
});
