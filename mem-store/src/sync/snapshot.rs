//! Whether a repository is mem's, for whom, and in which format.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::git::{self, Address, BareClone, Branch, FileChanges, FileError, Identity, TreeEntry};
use super::layout::{FORMAT, FileKind, pretty};
use super::{Audience, Error};

const MARKER: &str = "mem.json";
/// The starts of the names that a host may put in a new repository.
const BOILERPLATE: [&str; 5] = ["readme", "license", "licence", ".gitignore", ".gitattributes"];

#[derive(Serialize, Deserialize)]
struct Marker<A> {
    format: u64,
    audience: A,
}

/// The branch of a remote that holds the memories, or is about to.
pub(super) struct Snapshot {
    clone: BareClone,
    pub(super) branch: Branch,
    files: Vec<TreeEntry>,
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
        clone: BareClone,
        audience: Audience,
        format: u64,
        checkout: &Path,
    ) -> Result<Self, Error> {
        let (address, mut blank) = (clone.address.clone(), None);
        let foreign =
            |is: &str| Error::unsuitable(&address, is, "give mem an empty repository of its own");
        // A team's files hold no history, and come from other people.
        let max_file_mib = if audience == Audience::Team { 4 } else { 64 };
        for branch in clone.branches()? {
            let files = clone.files(&branch, max_file_mib)?;
            if let Some(marker) = files.iter().find(|file| file.path == MARKER) {
                let format = read_marker(&clone, marker, audience)?;
                return Ok(Self { clone, branch, files, audience, marked: Some(format), format });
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
                Ok(Self { clone, branch, files, audience, marked: None, format })
            }
            None => Err(foreign("is where this project's code goes")),
        }
    }

    pub(super) fn url(&self) -> String {
        self.clone.address.to_string()
    }

    pub(super) fn is_new(&self) -> bool {
        self.marked.is_none()
    }

    /// Whether the next push moves it to a newer format.
    pub(super) fn is_upgrading(&self) -> bool {
        self.marked.is_some_and(|marked| marked < self.format)
    }

    pub(super) fn is_format_1(&self) -> bool {
        self.format <= 1
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = FileKind> {
        self.files.iter().filter_map(|file| FileKind::of(&file.path))
    }

    /// Hands `take` the files that `wanted` picks, and returns what was wrong with any of them.
    pub(super) fn read(
        &self,
        wanted: impl Fn(&FileKind) -> bool,
        take: impl FnMut(&FileKind, &str) -> Result<(), FileError>,
    ) -> Result<Vec<String>, Error> {
        let kinds = self.files.iter().filter_map(|file| Some((file, FileKind::of(&file.path)?)));
        self.clone.read(&kinds.filter(|(_, kind)| wanted(kind)).collect::<Vec<_>>(), take)
    }

    pub(super) fn push(
        &self,
        mut changes: FileChanges,
        message: &str,
        who: &Identity,
        now: Timestamp,
    ) -> Result<(), git::Error> {
        if self.marked != Some(self.format) {
            let marker = Marker { format: self.format, audience: self.audience };
            changes.insert(MARKER.to_owned(), Some(pretty(&marker)));
        }
        self.clone.push(&self.branch, &changes, message, who, now)
    }
}

fn is_boilerplate(path: &str) -> bool {
    !path.contains('/') && BOILERPLATE.iter().any(|name| path.to_lowercase().starts_with(name))
}

/// The format in the marker, if this mem knows it and the repository is for `audience`.
fn read_marker(clone: &BareClone, file: &TreeEntry, audience: Audience) -> Result<u64, Error> {
    let (address, url) = (&clone.address, clone.address.to_string());
    let mut marker = None::<Marker<Option<serde_json::Value>>>;
    let skipped = clone.read(&[(file, ())], |(), text| {
        marker = Some(serde_json::from_str(text)?);
        Ok(())
    })?;
    let Some(Marker { format, audience: found }) = marker else {
        let cause = format!("is not mem's, or is damaged ({})", skipped.concat());
        let hint = "restore that file with git, or give mem an empty repository";
        return Err(Error::Unsuitable { url, cause, hint });
    };
    if format > FORMAT {
        return Err(Error::NewerFormat { url, found: format, supported: FORMAT });
    }
    let (is, hint) = match Audience::deserialize(found.unwrap_or_default()) {
        Ok(found) if found == audience => return Ok(format),
        Ok(Audience::Team) => ("is a team's", "join it with `mem sync --team`"),
        Ok(Audience::Personal) => {
            ("holds one person's memories", "give the team a repository of its own")
        }
        Err(cause) => {
            let cause = format!("is damaged ({MARKER}: {cause})");
            return Err(Error::Unsuitable { url, cause, hint: "restore that file with git" });
        }
    };
    Err(Error::unsuitable(address, is, hint))
}
