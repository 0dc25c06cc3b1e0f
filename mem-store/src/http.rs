//! The one set-up of HTTP, for the model's download and for the endpoints that the person names.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::config::ConfigBuilder;
use ureq::http::{Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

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

/// Posts `body` to `url`, with `key` as the bearer token, and waits at most `timeout` in all.
///
/// It follows no redirect, and uses the environment's proxy unless `url` is on this machine.
pub fn post_json(
    url: &str,
    key: Option<&str>,
    body: &Value,
    timeout: Duration,
) -> Result<Value, Error> {
    let failed = |cause: ureq::Error| match cause {
        ureq::Error::Timeout(_) => Error::Timeout,
        ureq::Error::BodyExceedsLimit(_) => Error::TooLarge,
        // Its message quotes the address, which may hold a password.
        ureq::Error::BadUri(_) => Error::Connection("the address is malformed".to_owned()),
        cause => Error::Connection(cause.to_string()),
    };
    let proxy = Proxy::try_from_env().filter(|_| !is_local(url));
    let config = config(proxy).timeout_global(Some(timeout)).max_redirects(0);
    let agent = config.http_status_as_error(false).build().new_agent();
    let mut request = agent.post(url).content_type("application/json");
    if let Some(key) = key {
        request = request.header(header::AUTHORIZATION, format!("Bearer {key}"));
    }
    let mut response = request.send(body.to_string()).map_err(failed)?;
    if !response.status().is_success() {
        return Err(Error::Status(response.status().as_u16()));
    }
    let answer = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
    serde_json::from_slice(&answer.map_err(failed)?).map_err(|_| Error::NotJson)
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
