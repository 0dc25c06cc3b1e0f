//! `capture.ignore`: the files and projects that mem never reads or records.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use crate::{Environment, platform};

#[derive(Debug, Clone)]
pub(crate) struct Ignore(GlobSet);

impl Ignore {
    /// A pattern that is not absolute matches at any depth.
    pub(crate) fn new(
        patterns: &[String],
        environment: &Environment,
    ) -> Result<Self, globset::Error> {
        let globs = patterns.iter().map(|pattern| {
            let pattern = pattern.trim_start_matches("./").trim_end_matches("/**");
            let path = environment.expand(Path::new(pattern.trim_end_matches('/')));
            // Projects are known by their real paths, so a pattern that goes through a link must be too.
            let path = if path.is_absolute() {
                platform::real_path(&path)
            } else {
                Path::new("**").join(path)
            };
            GlobBuilder::new(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
                .literal_separator(true)
                .build()
        });
        GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?).map(Self)
    }

    /// Whether `path`, or a folder around it, is ignored.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        !self.0.is_empty()
            && platform::real_path(path).ancestors().any(|ancestor| self.0.is_match(ancestor))
    }
}
