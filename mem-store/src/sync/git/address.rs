//! The address of a remote, which may hold a password and so is never shown as it is.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::platform::real_path;
use crate::sync::Error;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Address(String);

impl Address {
    /// A relative path is taken from `folder`, so that it means the same from anywhere later.
    pub(crate) fn parse(given: &str, folder: &Path) -> Result<Self, Error> {
        let given = given.trim();
        if given.is_empty() || given.contains(char::is_control) {
            return Err(Error::Address);
        }
        // This is how git tells `host:path` and a URL from a folder.
        let is_url = given.split_once(':').is_some_and(|(host, _)| !host.contains('/'));
        if is_url && !Path::new(given).is_absolute() {
            return Ok(Self(given.to_owned()));
        }
        Ok(Self(real_path(&folder.join(given)).to_string_lossy().into_owned()))
    }

    /// For git alone.
    pub(super) fn expose(&self) -> &str {
        &self.0
    }

    pub(crate) fn without_secrets(&self) -> Self {
        Self(self.to_string())
    }

    /// Whether the two differ at most in their credentials and their ending.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|address| {
            address.to_string().trim_end_matches('/').trim_end_matches(".git").to_owned()
        });
        one == other
    }

    /// What git said, without any part of the credentials.
    pub(super) fn scrub(&self, said: &str) -> String {
        let [_, user, _, query] = self.parts();
        let pieces =
            [user, query].into_iter().flat_map(|part| part.split([':', '@', '/', '?', '&']));
        // Shorter pieces are parts of ordinary words.
        let secrets = pieces.filter(|piece| piece.len() > 3);
        secrets.fold(said.replace(&self.0, &self.to_string()), |said, piece| {
            said.replace(piece, "***")
        })
    }

    /// The scheme, the credentials, the rest and the query. A token can stand as a user's name, and
    /// a password can hold a `/` or an `@`.
    fn parts(&self) -> [&str; 4] {
        let Some(at) = self.0.find("://").filter(|_| !self.0.starts_with("file:")) else {
            return ["", "", &self.0, ""];
        };
        let (scheme, rest) = self.0.split_at(at + "://".len());
        let (user, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        [scheme, user, rest, query]
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [scheme, _, rest, _] = self.parts();
        write!(f, "{scheme}{rest}")
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_never_shown() {
        for given in [
            "https://s3cret@example.com/me/notes.git",
            "https://me:s3cret@example.com/me/notes.git",
            "https://me:s3cret/w1th@signs@example.com/me/notes.git",
            "https://example.com/me/notes.git?token=s3cret",
        ] {
            let address = Address::parse(given, Path::new("/")).unwrap();
            assert_eq!(address.to_string(), "https://example.com/me/notes.git");
            let said = address.scrub(&format!("no access to {given}; {}", &given[8..]));
            let said = format!("{said} {address:?}");
            assert!(!said.contains("s3cret") && !said.contains("w1th"), "{said}");
        }
        let ssh = "git@example.com:me/notes.git";
        assert_eq!(Address::parse(ssh, Path::new("/")).unwrap().to_string(), ssh);
    }
}
