//! Which repository a remote leads to, past this machine's aliases and its host's other addresses.

use std::path::Path;

use super::remote::normalise;
use super::ssh;

/// Hosts that take SSH on port 443 under a second name.
const SECOND_NAMES: [(&str, &str); 3] = [
    ("ssh.github.com", "github.com"),
    ("altssh.gitlab.com", "gitlab.com"),
    ("altssh.bitbucket.org", "bitbucket.org"),
];

pub(super) struct Resolver<'a> {
    pub(super) user_home: &'a Path,
    pub(super) checkout: &'a Path,
    /// git's `insteadOf` rules: a prefix, and what takes its place.
    pub(super) rewrites: Vec<(&'a str, &'a str)>,
}

impl Resolver<'_> {
    /// As [`normalise`], but the same for every route to one repository.
    pub(super) fn resolve(&self, url: &str) -> Option<String> {
        let rules = self.rewrites.iter().filter(|(prefix, _)| url.starts_with(prefix));
        let longest = rules.rev().max_by_key(|(prefix, _)| prefix.len());
        let url = longest.map_or(url.to_owned(), |(old, new)| url.replacen(old, new, 1));
        // A download proxy is written before the whole address.
        let url = url.rfind("/https://").map_or(&*url, |at| &url[at + 1..]);
        let remote = normalise(url, self.checkout)?;
        let Some((host, path)) = remote.split_once('/').filter(|(host, _)| !host.is_empty()) else {
            return Some(remote);
        };
        let is_ssh = url.split_once("://").is_none_or(|(scheme, _)| scheme.contains("ssh"));
        let named = is_ssh.then(|| ssh::host_name(self.user_home, host)).flatten();
        let host = named.as_deref().unwrap_or(host);
        let host = SECOND_NAMES.iter().find(|(second, _)| *second == host).map_or(host, |it| it.1);
        Some(on_azure(host, path).unwrap_or_else(|| format!("{host}/{path}")))
    }

    /// Whether `stored`, a remote that was only normalised, leads to the resolved `remote`.
    pub(super) fn leads_to(&self, stored: &str, remote: &str) -> bool {
        // Comparing the names first saves reading SSH's settings for each project.
        stored.rsplit('/').next() == remote.rsplit('/').next()
            && self.resolve(&stored.replacen('/', ":", 1)).as_deref() == Some(remote)
    }
}

/// Azure DevOps has another path for each of its hosts. This is the one for HTTPS.
fn on_azure(host: &str, path: &str) -> Option<String> {
    let path = path.replace(' ', "%20");
    let steps = Vec::from_iter(path.split('/').filter(|&step| step != "defaultcollection"));
    let (organisation, rest) = match (host, &steps[..]) {
        ("ssh.dev.azure.com" | "vs-ssh.visualstudio.com", ["v3", organisation, rest @ ..])
        | ("dev.azure.com", [organisation, rest @ ..]) => (*organisation, rest),
        _ => (host.strip_suffix(".visualstudio.com")?, &steps[..]),
    };
    let (project, name) = match rest {
        // A project's first repository has its name.
        ["_git", name] => (name, name),
        [project, "_git", name] | [project, name] => (project, name),
        _ => return None,
    };
    Some(format!("dev.azure.com/{organisation}/{project}/_git/{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(url: &str) -> String {
        let home = tempfile::tempdir().unwrap();
        let rewrites = vec![
            ("gh:", "https://ci:s3cret@github.com/"),
            ("gh:us/", "git@github.com:team/"),
            ("https://github.com/", "https://proxy.example/https://s3cret@github.com/"),
        ];
        Resolver { user_home: home.path(), checkout: home.path(), rewrites }.resolve(url).unwrap()
    }

    #[test]
    fn every_route_leads_to_one_repository_and_has_no_credentials() {
        for url in [
            "gh:team/shop",
            "gh:us/shop.git",
            "https://github.com/team/shop",
            "ssh://git@ssh.github.com:443/team/shop.git",
        ] {
            assert_eq!(resolve(url), "github.com/team/shop", "{url}");
        }
    }

    #[test]
    fn azure_has_one_address() {
        for url in [
            "https://Acme@dev.azure.com/Acme/Web%20Shop/_git/api",
            "git@ssh.dev.azure.com:v3/Acme/Web%20Shop/api",
            "ssh://git@ssh.dev.azure.com/v3/Acme/Web Shop/api",
            "acme@vs-ssh.visualstudio.com:v3/acme/Web%20Shop/api",
            "https://acme.visualstudio.com/Web%20Shop/_git/api",
            "https://acme.visualstudio.com/DefaultCollection/Web%20Shop/_git/api",
        ] {
            assert_eq!(resolve(url), "dev.azure.com/acme/web%20shop/_git/api", "{url}");
        }
        for url in ["https://dev.azure.com/acme/_git/api", "https://acme.visualstudio.com/_git/api"]
        {
            assert_eq!(resolve(url), "dev.azure.com/acme/api/_git/api", "{url}");
        }
    }
}
