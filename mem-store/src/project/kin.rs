//! Another project whose memories a person may expect in this one. Only they can join the two.

use std::path::Path;

use mem_core::store::{Filter, KnownProject};
use mem_core::{Engine, Landmarks, Scopes, one_line};

use super::Place;
use super::repository::Repository;
use crate::config::Ignore;
use crate::{Error, platform};

/// What is the case, and after a semicolon what to do about it.
pub(crate) fn hint(
    engine: &Engine,
    ignore: &Ignore,
    user_home: &Path,
    place: &Place,
) -> Result<Option<String>, Error> {
    let here = &place.project;
    let is_plain = Repository::around(&place.root).is_none();
    let kin = if is_plain {
        above(engine, user_home, place)?
    } else {
        engine.projects_sharing_a_remote(&here.id)?
    };
    for known in kin {
        let (other, path) = (&known.project, known.paths().next());
        let own = Filter::new(Scopes::Only(vec![Some(other.id.clone())]));
        let is_ignored = path.is_some_and(|path| ignore.covers(Path::new(path)));
        if other.id == here.id || is_ignored || engine.count(&own)? == 0 {
            continue;
        }
        let name = path.unwrap_or(&other.name);
        let merge = format!("`mem project merge {} {}`", here.id, other.id);
        return Ok(Some(one_line(&match is_plain {
            true => format!(
                "outside git a folder is a project of its own, so the memories of {name} do not \
                 hold here; start there, or join the two with {merge}"
            ),
            false => format!(
                "{name} has the same remote, but is another project with its own memories; \
                 join the two with {merge}"
            ),
        })));
    }
    Ok(None)
}

/// The projects of the folders around `place`, nearest first. The home folder is around everything.
fn above(engine: &Engine, user_home: &Path, place: &Place) -> Result<Vec<KnownProject>, Error> {
    let user_home = platform::real_path(user_home);
    let folders = place.root.ancestors().skip(1).take_while(|it| !user_home.starts_with(it));
    folders.map(|it| Ok(engine.recognise(&Landmarks::new("", it.to_string_lossy()))?)).collect()
}
