//! What the settings must be, beyond what their types say.

use super::{Config, Embedding, Provider};
use crate::{Environment, Secret};

/// Four times the widest common model; a batch of such vectors still fits in an answer.
const MAX_DIMENSION: usize = 16_384;
const NEEDS_DIMENSION: &str =
    "needs embedding.dimension to be set (guess, and `mem init` names the right one)";
const NEEDS_ENDPOINT: &str = "needs embedding.endpoint to be set";
const ONLY_BUILTIN: &str = "is for the built-in model, but an endpoint is set";

/// The section and the key at fault, and what that must be.
pub(super) fn first_broken(
    config: &Config,
    environment: &Environment,
) -> Option<(&'static str, &'static str, &'static str)> {
    let Config { storage, recall, summary, retention, .. } = config;
    let Embedding { path, endpoint, model, dimension } = &config.embedding;
    let is_threshold = recall.threshold.is_none_or(|value| (0.0..=1.5).contains(&value));
    let has_endpoint = summary.provider != Provider::Endpoint || summary.endpoint.is_some();
    let is_one_store = storage.path.is_none() || storage.url.is_none();
    let is_folder = storage.path.iter().all(|path| !path.to_string_lossy().contains("://"));
    let url_fault = storage.url.as_ref().and_then(|url| describe_server(url, environment).err());
    let is_http =
        endpoint.iter().all(|url| url.starts_with("http://") || url.starts_with("https://"));
    let builtin = endpoint.is_none();
    let is_named = model.iter().all(|name| !name.trim().is_empty());
    let is_in_range = dimension.is_none_or(|length| (1..=MAX_DIMENSION).contains(&length));
    let rules = [
        ("recall", "threshold", is_threshold, "must be from 0 to 1.5"),
        ("recall", "top_k", recall.top_k > 0, "must be 1 or more"),
        ("recall", "max_tokens", recall.max_tokens > 0, "must be 1 or more"),
        ("summary", "timeout", summary.timeout > 0, "must be 1 or more"),
        ("summary", "batch_size", summary.batch_size > 1, "must be 2 or more"),
        ("summary", "provider", has_endpoint, "needs summary.endpoint to be set"),
        ("retention", "doubtful", retention.doubtful > 0, "must be 1 or more"),
        ("retention", "fact", retention.fact > 0, "must be 1 or more"),
        ("retention", "summary", retention.summary > 0, "must be 1 or more"),
        ("storage", "path", is_one_store, "is for SQLite, but storage.url is set"),
        ("storage", "path", is_folder, "must be a folder, and a server goes in storage.url"),
        ("storage", "url", url_fault.is_none(), url_fault.unwrap_or_default()),
        ("embedding", "endpoint", is_http, "must start with http:// or https://"),
        ("embedding", "endpoint", builtin || model.is_some(), "needs embedding.model to be set"),
        ("embedding", "endpoint", builtin || dimension.is_some(), NEEDS_DIMENSION),
        ("embedding", "path", builtin || path.is_none(), ONLY_BUILTIN),
        ("embedding", "model", !builtin || model.is_none(), NEEDS_ENDPOINT),
        ("embedding", "model", is_named, "must not be empty"),
        ("embedding", "dimension", !builtin || dimension.is_none(), NEEDS_ENDPOINT),
        ("embedding", "dimension", is_in_range, "must be from 1 to 16384"),
    ];
    let (section, key, _, rule) = rules.into_iter().find(|(_, _, holds, _)| !holds)?;
    Some((section, key, rule))
}

/// The URL without its password, or the rule that it breaks.
#[cfg(feature = "postgres")]
pub(super) fn describe_server(url: &Secret, at: &Environment) -> Result<String, &'static str> {
    super::ServerUrl::parse(&url.0, at).map(|server| server.to_string())
}

#[cfg(not(feature = "postgres"))]
pub(super) fn describe_server(_: &Secret, _: &Environment) -> Result<String, &'static str> {
    Err("needs a mem that was built with the cargo feature `postgres`, and this one was not")
}
