//! The one set-up of HTTP, for the model's download and for the endpoints that the person names.

mod refusal;
mod retry;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::config::ConfigBuilder;
use ureq::http::{Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

pub(crate) use self::refusal::Confidential;
#[doc(hidden)]
pub use self::refusal::Refusal;
pub(crate) use self::retry::send;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: u64 = 16 << 20;

/// Why an endpoint gave no answer. It quotes neither the request nor the answer, so it can be logged.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address is wrong, or the connection failed.
    #[error("the endpoint did not answer ({0}); check its address and that it is running")]
    Connection(String),
    /// Time ran out.
    #[error("the endpoint did not answer in time; check that it is running and not overloaded")]
    Timeout,
    /// The answer is larger than any that is expected.
    #[error("the endpoint's answer is over {} MiB; check its address", MAX_ANSWER_BYTES >> 20)]
    TooLarge,
    /// The status is not one of success.
    #[error("the endpoint answered with the status {0}; check its address, model and key")]
    Status(u16),
    /// The answer is something else.
    #[error("the endpoint's answer is not JSON; check its address")]
    NotJson,
}

/// An [`Error`], but with the server's reason for a refusal. That quotes no key and no text of the
/// request, so it can be logged too.
#[doc(hidden)]
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Unanswered(#[from] Error),
    #[error(
        "the endpoint answered with {0}; {hint}",
        hint = if .0.is_busy() { "try again later, and check its load or your quota" } else { "check its address, model and key" }
    )]
    Refused(Refusal),
}

/// Posts `body` to `url`, with `key` as the bearer token, and waits at most `timeout` in all. Within
/// that time it asks again after the status 429 or 503.
///
/// It follows no redirect, and uses the environment's proxy unless `url` is on this machine.
pub fn post_json(
    url: &str,
    key: Option<&str>,
    body: &Value,
    timeout: Duration,
) -> Result<Value, Error> {
    exchange(url, key, body, timeout)?.map_err(|refusal| Error::Status(refusal.status))
}

/// As [`post_json`], but it keeps the server's reason, and an answer with an `error` is a refusal.
#[doc(hidden)]
pub fn post(
    url: &str,
    key: Option<&str>,
    body: &Value,
    timeout: Duration,
) -> Result<Value, Failure> {
    let answer = exchange(url, key, body, timeout)?.map_err(Failure::Refused)?;
    match Refusal::within(&answer, &confidential(url, key, body)) {
        Some(refusal) => Err(Failure::Refused(refusal)),
        None => Ok(answer),
    }
}

fn exchange(
    url: &str,
    key: Option<&str>,
    body: &Value,
    timeout: Duration,
) -> Result<Result<Value, Refusal>, Error> {
    let failed = |cause: ureq::Error| match cause {
        ureq::Error::Timeout(_) => Error::Timeout,
        ureq::Error::BodyExceedsLimit(_) => Error::TooLarge,
        // Its message quotes the address, which may hold a password.
        ureq::Error::BadUri(_) => Error::Connection("the address is malformed".to_owned()),
        cause => Error::Connection(cause.to_string()),
    };
    let proxy = Proxy::try_from_env().filter(|_| !is_local(url));
    let request = |left| {
        let config = config(proxy.clone()).timeout_global(Some(left)).max_redirects(0);
        let mut request = config.build().new_agent().post(url).content_type("application/json");
        if let Some(key) = key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {key}"));
        }
        request.send(body.to_string())
    };
    let mut response =
        match send(timeout, &confidential(url, key, body), request).map_err(failed)? {
            Ok(response) => response,
            Err(refusal) => return Ok(Err(refusal)),
        };
    let answer = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
    serde_json::from_slice(&answer.map_err(failed)?).map(Ok).map_err(|_| Error::NotJson)
}

/// A credential may also be in the address. The person's texts are in the body's lists, while its
/// other fields, such as the model's name, are what a reason should name.
fn confidential<'a>(url: &'a str, key: Option<&'a str>, body: &'a Value) -> Confidential<'a> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let password = address.rsplit_once('@').and_then(|(login, _)| login.rsplit([':', '/']).next());
    let values = query.split('&').map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
    let lists = body.as_object().into_iter().flatten().filter_map(|(_, field)| field.as_array());
    let texts = lists.flatten().filter_map(|item| item.as_str().or(item["content"].as_str()));
    Confidential { keys: values.chain(key).chain(password).collect(), texts: texts.collect() }
}

/// Trusts the system's certificates, which a company's proxy needs.
pub(crate) fn config(proxy: Option<Proxy>) -> ConfigBuilder<AgentScope> {
    // ureq's default provider, aws-lc, is a long C build. `ring` lacks only post-quantum key exchange.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        .http_status_as_error(false)
        .user_agent(concat!("mem/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
}

/// Whoever runs a model locally does not want its input to pass through a proxy.
fn is_local(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
