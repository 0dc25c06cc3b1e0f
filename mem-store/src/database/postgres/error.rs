//! What can go wrong with a server, and the next step for each.

use std::error::Error as _;
use std::path::PathBuf;

use postgres::error::SqlState;

use crate::Error;
use crate::config::ServerUrl;

pub(super) type Result<T, E = ServerError> = std::result::Result<T, E>;

const IS_IT_UP: &str = "check that the server is running, and storage.url in the settings";
const CERTIFICATES: &str = "check sslmode and sslrootcert in storage.url";
const PASSWORD: &str = "check the role and its password, in storage.url or PGPASSWORD";
const NOT_OURS: &str = "check that only mem writes to the schema `mem`";

#[derive(Debug, thiserror::Error)]
pub(super) enum ServerError {
    #[error("another writer got in between")]
    Conflict,
    #[error("it did not answer in time")]
    Timeout,
    #[error("it has format {found}, and this mem reads up to format {supported}")]
    NewerFormat { found: usize, supported: usize },
    #[error("{}", describe(.0))]
    Client(postgres::Error),
    #[error("{}", describe(.0))]
    SetUp(postgres::Error),
    #[error("{}", describe(.0))]
    Upgrade(postgres::Error),
    #[error("pgvector is in the schema {schema}, which this role may not use")]
    Pgvector { schema: String },
    #[error("cannot run the connection's thread")]
    Thread,
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] rustls::Error),
    #[error("cannot read {}: {cause}", file.display())]
    Authorities { file: PathBuf, cause: String },
    #[error("a row is not as mem writes it: {0}")]
    Json(#[from] serde_json::Error),
    #[error("a row is not as mem writes it: {0}")]
    Word(#[from] mem_core::UnknownName),
}

impl From<postgres::Error> for ServerError {
    fn from(cause: postgres::Error) -> Self {
        match cause.code() {
            // Two writers took one id, or the same rows in opposite orders.
            Some(&SqlState::UNIQUE_VIOLATION | &SqlState::T_R_DEADLOCK_DETECTED) => Self::Conflict,
            _ => Self::Client(cause),
        }
    }
}

impl ServerError {
    pub(super) fn at(self, server: &ServerUrl) -> Error {
        Error::Server { server: server.to_string(), cause: self.to_string(), hint: self.hint() }
    }

    /// Whether the server or the network has ended the connection.
    pub(super) fn is_disconnection(&self) -> bool {
        let Self::Client(cause) = self else { return false };
        match cause.as_db_error() {
            Some(refusal) => refusal.parsed_severity() == Some(postgres::error::Severity::Fatal),
            None => cause.is_closed() || cause.source().is_some_and(|it| it.is::<std::io::Error>()),
        }
    }

    fn hint(&self) -> &'static str {
        match self {
            Self::Conflict | Self::Thread => "try again",
            Self::Timeout => {
                "check that the server is running and not overloaded, and for a distant one raise MEM_HOOK_DEADLINE_MS"
            }
            Self::NewerFormat { .. } => "upgrade mem",
            Self::SetUp(_) => {
                "have an administrator run `mem init`, on PostgreSQL 15 or later with pgvector 0.7 or later"
            }
            Self::Upgrade(_) => "have the schema's owner run `mem init --upgrade`",
            Self::Pgvector { .. } => {
                "have an administrator run `GRANT USAGE ON SCHEMA` for that schema and this role"
            }
            Self::Tls(_) | Self::Authorities { .. } => CERTIFICATES,
            Self::Json(_) | Self::Word(_) => NOT_OURS,
            Self::Client(cause) => match cause.code() {
                Some(&SqlState::INVALID_PASSWORD) => PASSWORD,
                Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) => {
                    "check the role in storage.url, and the server's pg_hba.conf"
                }
                Some(&SqlState::INVALID_CATALOG_NAME) => "create it, or correct storage.url",
                Some(&SqlState::INSUFFICIENT_PRIVILEGE) => {
                    "have an administrator run `GRANT USAGE ON SCHEMA mem TO` this role"
                }
                Some(&SqlState::UNTRANSLATABLE_CHARACTER) => {
                    "use a database that was created with ENCODING 'UTF8'"
                }
                Some(_) => "try again, and see the server's log if it stays",
                // The library tells these apart only in words.
                None if describe(cause).contains("TLS") => CERTIFICATES,
                None if describe(cause).contains("password") => PASSWORD,
                None => IS_IT_UP,
            },
        }
    }
}

/// Leaves out the server's detail, which can quote a whole row.
fn describe(error: &postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => mem_core::one_line(refusal.message()),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}
