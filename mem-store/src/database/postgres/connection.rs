//! The connection, on a thread of its own. The client library has no time limit for an answer, and
//! panics when it is called from within an async runtime, such as the MCP server's.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use postgres::{Client, Row};

use super::sql::Sql;
use super::{Result, ServerError, migrate, tls, vector_index};
use crate::config::ServerUrl;

/// How long a person or a worker waits for one answer.
const PATIENCE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The server gives up when its client has, and frees the locks of one that was suspended.
/// Compiling a query would take longer than running it. The probes are the lists of the vector
/// index that a search reads.
const SETTINGS: &str =
    "SET statement_timeout = '60s'; SET idle_in_transaction_session_timeout = '20s';
    SET jit = off; SET ivfflat.probes = 16";

type Task = Box<dyn FnOnce(&mut Client) + Send>;

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) server: ServerUrl,
    /// When a hook stops waiting, over all of its calls.
    deadline: Option<Instant>,
    /// Dropping this ends the thread, and with it the session and any transaction.
    tasks: RefCell<Option<Sender<Task>>>,
    in_transaction: Cell<bool>,
    /// The schema's format when the session began. The statements of one work in the next too.
    format: Cell<usize>,
    pgvector: RefCell<String>,
}

impl Connection {
    pub(super) fn new(mut server: ServerUrl, budget: Option<Duration>) -> Self {
        if server.config.get_connect_timeout().is_none() {
            server.config.connect_timeout(CONNECT_TIMEOUT);
        }
        let deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
        let (tasks, in_transaction, format, pgvector) = Default::default();
        Self { server, deadline, tasks, in_transaction, format, pgvector }
    }

    pub(super) fn connect(&self) -> Result<()> {
        let (server, (tasks, queue)) = (self.server.clone(), mpsc::channel::<Task>());
        let (report, outcome) = mpsc::channel();
        let serve = move || match open(&server) {
            Ok((mut client, format, pgvector)) => {
                let _ = report.send(Ok((format, pgvector)));
                queue.iter().for_each(|task| task(&mut client));
            }
            Err(failure) => drop(report.send(Err(failure))),
        };
        std::thread::Builder::new().spawn(serve).map_err(|_| ServerError::Thread)?;
        let (format, pgvector) = self.wait(&outcome, self.patience())?;
        self.format.set(format);
        self.pgvector.replace(pgvector);
        self.tasks.replace(Some(tasks));
        Ok(())
    }

    pub(super) fn is_format_1(&self) -> bool {
        self.format.get() == 1
    }

    /// The quoted name of the schema that has pgvector's types and operators.
    pub(super) fn pgvector(&self) -> String {
        self.pgvector.borrow().clone()
    }

    /// Waits for as long as the server takes.
    pub(super) fn upgrade(&self) -> Result<()> {
        self.format.set(self.call(Duration::MAX, migrate::upgrade)?);
        let pgvector = self.pgvector();
        let built = self.call(Duration::MAX, move |client| vector_index::build(client, &pgvector));
        // The session no longer has its time limit.
        self.connect().and(built)
    }

    /// Runs a statement, and converts each row of its answer as it arrives.
    pub(super) fn query<T: Send + 'static>(
        &self,
        statement: Sql,
        read: impl Fn(&Row) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let work = Arc::new(move |client: &mut Client| statement.run(client, &read));
        let attempt = || {
            let work = Arc::clone(&work);
            self.call(self.patience(), move |client| work(client))
        };
        if self.in_transaction.get() {
            return attempt();
        }
        // Outside a transaction there are only reads, which can be repeated after a restart.
        if self.tasks.borrow().is_some() {
            match attempt() {
                Err(failure) if failure.is_disconnection() => {}
                answer => return answer,
            }
        }
        self.connect().and_then(|()| attempt())
    }

    pub(super) fn execute(&self, statement: Sql) -> Result<()> {
        self.query(statement, |_| Ok(())).map(drop)
    }

    /// Runs `write`, and commits unless it fails.
    pub(super) fn transaction(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        // Each check must see what was committed while it waited for its lock.
        self.execute(Sql::new("BEGIN ISOLATION LEVEL READ COMMITTED"))?;
        self.in_transaction.set(true);
        let outcome = write().and_then(|()| self.execute(Sql::new("COMMIT")));
        if outcome.is_err() && self.execute(Sql::new("ROLLBACK")).is_err() {
            self.tasks.take();
        }
        self.in_transaction.set(false);
        outcome
    }

    fn call<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Client) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // What is reported as too late must not be sent, least of all a commit.
        if patience.is_zero() {
            return Err(ServerError::Timeout);
        }
        let (report, outcome) = mpsc::channel();
        let task: Task = Box::new(move |client| drop(report.send(work(client))));
        self.tasks.borrow().as_ref().and_then(|tasks| tasks.send(task).ok());
        self.wait(&outcome, patience)
    }

    fn wait<T>(&self, outcome: &Receiver<Result<T>>, patience: Duration) -> Result<T> {
        let failure = match outcome.recv_timeout(patience) {
            Ok(Err(failure)) if failure.is_disconnection() => failure,
            Ok(answer) => return answer,
            Err(RecvTimeoutError::Timeout) => ServerError::Timeout,
            Err(RecvTimeoutError::Disconnected) => ServerError::Thread,
        };
        self.tasks.take();
        Err(failure)
    }

    fn patience(&self) -> Duration {
        self.deadline
            .map_or(PATIENCE, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

fn open(server: &ServerUrl) -> Result<(Client, usize, String)> {
    let mut client = server.config.connect(tls::connector(&server.verification)?)?;
    client.batch_execute(SETTINGS)?;
    let format = migrate::prepare(&mut client)?;
    let pgvector = migrate::pgvector(&mut client)?;
    Ok((client, format, pgvector))
}
