//! `storage.url`: what a `postgres://` URL says.

use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use postgres::config::{Config, SslMode};

use crate::Environment;
use crate::platform::postgres_host;

const FORM: &str = "must read postgres://ROLE@HOST/DATABASE";
const UNESCAPED: &str =
    "must have any @, / or ? in its role or password written as %40, %2F or %3F";
const UNSUPPORTED: &str = "has a port or a parameter that is wrong, or that mem does not support";

/// A server, and how to reach it. It is displayed as its URL without the password.
#[derive(Debug, Clone)]
pub(crate) struct ServerUrl {
    pub(crate) config: Config,
    pub(crate) verification: Verification,
}

/// How far a server's certificate is checked, as libpq's `sslmode` and `sslrootcert` mean it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Verification {
    /// It is from an authority in this file, or with none, from anyone. Its name does not count.
    Issuer(Option<PathBuf>),
    /// It has the server's name, and is from an authority in this file, or else one of the system's.
    Full(Option<PathBuf>),
}

impl ServerUrl {
    /// An error is the rule that `url` breaks. It quotes nothing, as any part may be a misplaced password.
    pub(crate) fn parse(url: &str, environment: &Environment) -> Result<Self, &'static str> {
        let url = url.trim();
        let rest = url.strip_prefix("postgres://").or(url.strip_prefix("postgresql://"));
        let (login, _) = rest.and_then(|rest| rest.rsplit_once('@')).ok_or(FORM)?;
        if login.contains(['@', '/', '?']) {
            return Err(UNESCAPED);
        }
        // The client library leaves certificates to its caller, and so refuses these two.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut root, mut others) = (None, None, Vec::new());
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", value)) => {
                    root = Some(percent_decode_str(value).decode_utf8_lossy());
                }
                _ => others.push(parameter),
            }
        }
        let mut config: Config =
            format!("{base}?{}", others.join("&")).parse().map_err(|_| UNSUPPORTED)?;
        if config.get_hosts().is_empty() || config.get_user().is_none_or(str::is_empty) {
            return Err(FORM);
        }
        if let (None, Some(password)) = (config.get_password(), &environment.postgres_password) {
            config.password(&password.0);
        }
        if config.get_application_name().is_none() {
            config.application_name("mem");
        }

        // libpq's default, `prefer`, would hand memories to anyone on the way to another machine.
        let default = if is_local(&config) && root.is_none() { "prefer" } else { "verify-full" };
        let is_system = root.as_deref() == Some("system");
        let file = root.filter(|_| !is_system).map(|file| environment.resolve(Path::new(&*file)));
        let (ssl_mode, verification) = match (mode.unwrap_or(default), file) {
            ("verify-full", file) => (SslMode::Require, Verification::Full(file)),
            _ if is_system => return Err("needs sslmode=verify-full with sslrootcert=system"),
            ("verify-ca", None) => return Err("needs sslrootcert with sslmode=verify-ca"),
            ("verify-ca" | "require", file) => (SslMode::Require, Verification::Issuer(file)),
            ("prefer", file) => (SslMode::Prefer, Verification::Issuer(file)),
            ("disable", _) => (SslMode::Disable, Verification::Issuer(None)),
            _ => {
                return Err("takes the sslmode disable, prefer, require, verify-ca or verify-full");
            }
        };
        config.ssl_mode(ssl_mode);
        Ok(Self { config, verification })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (config, role) = (&self.config, self.config.get_user().unwrap_or_default());
        let host = postgres_host(&config.get_hosts()[0]).replace('/', "%2F");
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        let port = config.get_ports().first().map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "postgres://{role}@{host}{port}/{}", config.get_dbname().unwrap_or(role))
    }
}

fn is_local(config: &Config) -> bool {
    let is_here = |host: String| {
        host.starts_with('/')
            || host == "localhost"
            || host.parse().is_ok_and(|at| IpAddr::is_loopback(&at))
    };
    config.get_hosts().iter().map(postgres_host).all(is_here)
        && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Result<ServerUrl, &'static str> {
        ServerUrl::parse(url, &Environment::new(Path::new("/home/dev")))
    }

    #[test]
    fn another_machine_is_verified_unless_the_url_says_otherwise() {
        let file = || Some("/home/dev/my ca.pem".into());
        for (rest, ssl_mode, verification) in [
            ("db.example.com/mem", SslMode::Require, Verification::Full(None)),
            ("localhost?hostaddr=192.0.2.1", SslMode::Require, Verification::Full(None)),
            ("[::1]:5433/mem", SslMode::Prefer, Verification::Issuer(None)),
            ("localhost?sslrootcert=~/my%20ca.pem", SslMode::Require, Verification::Full(file())),
            ("example.com?sslrootcert=system", SslMode::Require, Verification::Full(None)),
            ("example.com?sslmode=require", SslMode::Require, Verification::Issuer(None)),
            (
                "example.com?sslmode=require&connect_timeout=3&sslrootcert=~/my%20ca.pem",
                SslMode::Require,
                Verification::Issuer(file()),
            ),
        ] {
            let server = parse(&format!("postgres://dev@{rest}")).unwrap();
            assert_eq!(
                (server.config.get_ssl_mode(), server.verification),
                (ssl_mode, verification)
            );
        }
    }

    #[test]
    fn a_password_is_never_shown() {
        for url in ["dev:hunter2@example.com/mem", "dev@example.com/mem?password=hunter2"] {
            let server = parse(&format!("postgresql://{url}")).unwrap();
            assert_eq!(server.config.get_password(), Some(&b"hunter2"[..]));
            assert_eq!(server.to_string(), "postgres://dev@example.com:5432/mem");
            assert!(!format!("{server:?}").contains("hunter2"));
        }
    }

    #[test]
    fn what_is_unclear_or_unsupported_is_refused() {
        for (url, rule) in [
            ("mysql://dev@example.com/mem", FORM),
            ("postgres://example.com/mem", FORM),
            ("postgres://dev@/mem", FORM),
            ("postgres://dev:hun@ter2@example.com/mem", UNESCAPED),
            ("postgres://example.com/mem?password=hun@ter2", UNESCAPED),
            ("postgres://dev@example.com/mem?sslcert=me.crt", UNSUPPORTED),
            ("postgres://dev@example.com/mem?sslmode=allow", "takes the sslmode"),
            ("postgres://dev@example.com/mem?sslmode=verify-ca", "needs sslrootcert"),
            ("postgres://dev@example.com/mem?sslmode=require&sslrootcert=system", "needs sslmode"),
        ] {
            assert!(parse(url).unwrap_err().starts_with(rule), "{url}");
        }
    }
}
