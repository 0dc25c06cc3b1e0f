//! Whether a repository is mem's, for whom, and in which format.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Address;
use super::fetched::{Branch, Changes, Fetched, File};
use super::git::{self, Identity};
use super::layout::{Role, pretty};

/// Rises when an older mem would misread a repository, or lose part of it in writing.
pub(super) const FORMAT: u64 = 2;
const MARKER: &str = "mem.json";
/// The starts of the names that a host may put in a new repository.
const BOILERPLATE: [&str; 5] = ["readme", "license", "licence", ".gitignore", ".gitattributes"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Audience {
    Personal,
    Team,
}

impl Audience {
    /// A team's files hold no history, and come from other people.
    fn max_file_mib(self) -> usize {
        match self {
            Self::Personal => 64,
            Self::Team => 4,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Marker<A> {
    format: u64,
    audience: A,
}

/// The branch of a remote that holds the memories, or is about to.
pub(super) struct Snapshot {
    pub(super) fetched: Fetched,
    pub(super) branch: Branch,
    files: Vec<File>,
    audience: Audience,
    /// The format in its marker; `None` for a new repository.
    marked: Option<u64>,
    /// The format that it has after the next push.
    pub(super) format: u64,
}

impl Snapshot {
    /// Fails for a repository that is not for `audience`, or is the code of the checkout at `checkout`.
    /// A new one is to get `format`.
    pub(super) fn of(
        fetched: Fetched,
        audience: Audience,
        format: u64,
        checkout: &Path,
    ) -> Result<Self> {
        let (address, mut blank) = (fetched.address.clone(), None);
        let foreign = |what: &str| {
            anyhow::anyhow!(
                "{address} {what}, so nothing was sent; give mem an empty repository of its own"
            )
        };
        for branch in fetched.branches()? {
            let files = fetched.files(&branch, audience.max_file_mib())?;
            if let Some(marker) = files.iter().find(|file| file.path == MARKER) {
                let format = check(&fetched, marker, audience)?;
                return Ok(Self { fetched, branch, files, audience, marked: Some(format), format });
            }
            if let Some(file) = files.iter().find(|file| !is_boilerplate(&file.path)) {
                return Err(foreign(&format!("holds other files, such as {:?}", file.path)));
            }
            blank.get_or_insert((branch, files));
        }
        let remotes = git::settings(checkout, r"^remote\..*\.url$");
        let is_code =
            |url: &String| Address::parse(url, checkout).is_ok_and(|url| url.is_same(&address));
        match blank.filter(|_| !remotes.iter().any(is_code)) {
            Some((branch, files)) => {
                Ok(Self { fetched, branch, files, audience, marked: None, format })
            }
            None => Err(foreign("is where this project's code goes")),
        }
    }

    pub(super) fn is_new(&self) -> bool {
        self.marked.is_none()
    }

    /// Whether the next push moves it to a newer format.
    pub(super) fn is_moving(&self) -> bool {
        self.marked.is_some_and(|marked| marked < self.format)
    }

    pub(super) fn is_format_1(&self) -> bool {
        self.format <= 1
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        self.files.iter().filter_map(|file| Role::of(&file.path))
    }

    /// Hands `take` the files that `wanted` picks, and returns what was wrong with any of them.
    pub(super) fn read(
        &self,
        wanted: impl Fn(&Role) -> bool,
        take: impl FnMut(&Role, &str) -> Result<()>,
    ) -> Result<Vec<String>> {
        let roles = self.files.iter().filter_map(|file| Some((file, Role::of(&file.path)?)));
        self.fetched.read(&roles.filter(|(_, role)| wanted(role)).collect::<Vec<_>>(), take)
    }

    pub(super) fn push(&self, mut changes: Changes, message: &str, who: &Identity) -> Result<()> {
        if self.marked != Some(self.format) {
            let marker = Marker { format: self.format, audience: self.audience };
            changes.insert(MARKER.to_owned(), Some(pretty(&marker)?));
        }
        self.fetched.push(&self.branch, &changes, message, who)
    }
}

fn is_boilerplate(path: &str) -> bool {
    !path.contains('/') && BOILERPLATE.iter().any(|name| path.to_lowercase().starts_with(name))
}

/// Returns the format.
fn check(fetched: &Fetched, file: &File, audience: Audience) -> Result<u64> {
    let (address, mut marker) = (&fetched.address, None::<Marker<Option<serde_json::Value>>>);
    let faults = fetched.read(&[(file, ())], |(), text| {
        marker = Some(serde_json::from_str(text)?);
        Ok(())
    })?;
    let Some(Marker { format, audience: found }) = marker else {
        bail!(
            "{address} is not mem's, or is damaged ({}); restore that file with git, or give mem an empty repository",
            faults.concat()
        );
    };
    ensure!(
        format <= FORMAT,
        "{address} has the format {format}, and this mem knows up to {FORMAT}, so nothing was changed; upgrade mem"
    );
    match Audience::deserialize(found.unwrap_or_default()) {
        Ok(found) if found == audience => Ok(format),
        Ok(Audience::Team) => {
            bail!("{address} is a team's, so nothing was sent; join it with `mem sync --team`")
        }
        Ok(Audience::Personal) => bail!(
            "{address} holds one person's memories, so nothing was sent; give the team a repository of its own"
        ),
        Err(cause) => bail!("{address} is damaged ({MARKER}: {cause}); restore that file with git"),
    }
}
