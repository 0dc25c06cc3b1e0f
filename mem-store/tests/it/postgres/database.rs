//! A database and roles of a test's own, on the server that `.ci/postgres` starts.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use postgres::{Client, NoTls};

pub(crate) const PASSWORD: &str = "tr0ub4dor";

pub(crate) struct Database {
    name: String,
    roles: RefCell<Vec<String>>,
}

impl Database {
    /// With no schema yet.
    pub(crate) fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        connect(&format!("{}/postgres", server()))
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .unwrap();
        Self { name, roles: RefCell::default() }
    }

    /// The superuser's URL.
    pub(crate) fn url(&self) -> String {
        format!("{}/{}", server(), self.name)
    }

    pub(crate) fn execute(&self, sql: &str) {
        connect(&self.url()).batch_execute(sql).unwrap();
    }

    /// The URL of a new role whose name starts with `name`, admitted as the manual says.
    pub(crate) fn member(&self, name: &str) -> String {
        let role = format!("{name}_{}", self.name);
        self.execute(&format!(
            "CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; GRANT USAGE ON SCHEMA mem TO {role}"
        ));
        self.roles.borrow_mut().push(role.clone());
        format!("postgres://{role}:{PASSWORD}@{}", self.url().split_once('@').unwrap().1)
    }

    /// Ends mem's sessions as a restart does, and waits until they are gone.
    pub(crate) fn disconnect_all(&self) {
        let sql = "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
                   WHERE datname = current_database() AND application_name = 'mem'";
        assert!(connect(&self.url()).execute(sql, &[]).unwrap() > 0);
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let mut admin = connect(&format!("{}/postgres", server()));
        admin.batch_execute(&format!("DROP DATABASE {} WITH (FORCE)", self.name)).unwrap();
        for role in self.roles.take() {
            admin.batch_execute(&format!("DROP ROLE {role}")).unwrap();
        }
    }
}

pub(crate) fn connect(url: &str) -> Client {
    Client::connect(url, NoTls).unwrap()
}

fn server() -> String {
    std::env::var("MEM_TEST_POSTGRES").expect("`.ci/postgres start` gives MEM_TEST_POSTGRES")
}
