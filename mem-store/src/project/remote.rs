//! One spelling for the many ways to write a remote's address.

use std::path::Path;

use crate::platform::real_path;

/// `host/path` with no scheme, credentials, port or `.git`, or the real path of a bare repository.
/// `None` for a clone of another checkout, which is recognised by its root commit.
pub(super) fn normalise(url: &str, checkout: &Path) -> Option<String> {
    let url = url.trim();
    let address = match url.split_once("://") {
        Some(("file", _)) => None,
        Some((_, rest)) => Some(rest.split_once('/').unwrap_or((rest, ""))),
        // `host:path`, unless it is a Windows drive.
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/')),
    };
    let Some((authority, path)) = address else {
        let folder = real_path(&checkout.join(url.trim_start_matches("file://")));
        let is_checkout = folder.join(".git").exists() || folder.ends_with(".git");
        return (!is_checkout).then(|| folder.to_string_lossy().into_owned());
    };
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let host = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(host, _)| host);
    // A password may hold a `/`, and then part of it looks like the path.
    if let Some((_, rest)) = path.rsplit_once('@').filter(|_| host.contains(':')) {
        return normalise(&format!("https://{rest}"), checkout);
    }
    let path = path.split(['?', '#']).next().unwrap_or(path).trim_matches('/');
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_is_the_same_and_has_no_credentials() {
        for url in [
            "https://example.com/Team/shop.git",
            "https://example.com/team/shop/",
            "https://ci:s3cret@example.com:8443/team/shop",
            "https://ci:s3c/ret@example.com/team/shop",
            "https://example.com/team/shop.git?token=s3cret",
            "git@example.com:team/shop.git",
            "ssh://git@EXAMPLE.com:22/team/shop.git",
        ] {
            assert_eq!(
                normalise(url, Path::new("/")).as_deref(),
                Some("example.com/team/shop"),
                "{url}"
            );
        }
    }
}
