//! Whose sessions the reviewer may be sent. No session goes to another vendor unless the person said so.

use std::path::Path;

use mem_store::config::{Provider, Summary};

use crate::clients::{self, Client};

/// The `summary.provider` under which `client` reviews sessions, if it can.
pub fn provider_of(client: Client) -> Option<Provider> {
    Some(client.descriptor().reviewer?.0)
}

/// The clients that have sessions for a review, and whose are not sent under these `settings`.
pub fn withheld_clients(settings: &Summary) -> Vec<Client> {
    let is_withheld = |client: &Client| {
        client.descriptor().transcripts.is_some() && !allows(settings, client.descriptor().name)
    };
    Client::EVERY.iter().copied().filter(is_withheld).collect()
}

pub(super) fn may_send(settings: &Summary, transcript: &Path) -> bool {
    allows(settings, clients::owner_of(transcript).name)
}

/// The client that reviews. Those who set an endpoint did so for the default client's sessions.
pub(super) fn own_client(provider: Provider) -> Client {
    let own = Client::EVERY.iter().find(|&&client| provider_of(client) == Some(provider));
    own.copied().unwrap_or(Client::DEFAULT)
}

fn allows(settings: &Summary, client: &str) -> bool {
    own_client(settings.provider).descriptor().name == client
        || settings.clients.iter().any(|named| named == client)
}
