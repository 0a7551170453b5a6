//! Checks of the paths to be written, made before any work is done.

use std::path::{Path, PathBuf};

use fitcheck::{Error, ErrorKind, Result};
use same_file::Handle;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses to write over an input under any of its names, over another output, or to no folder.
pub(crate) fn require_safe_paths(reads: &[PathBuf], writes: &[(&str, PathBuf)]) -> Result<()> {
    let open = |path: &PathBuf| match is_standard_input(path) {
        true => Handle::stdin().ok().filter(is_regular),
        false => regular_file(path),
    };
    let inputs: Vec<_> = reads.iter().filter_map(open).collect();
    if Handle::stdout().is_ok_and(|out| inputs.contains(&out)) {
        let problem = "standard output is redirected to the input";
        return Err(Error::new(ErrorKind::Io, problem, "send it to another file"));
    }
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for (flag, path) in writes {
        let refuse = |problem: &str| {
            let problem = format!("{flag} {problem}");
            Error::new(ErrorKind::Io, problem, "give it another path").in_file(path)
        };
        if regular_file(path).is_some_and(|output| inputs.contains(&output)) {
            return Err(refuse("would write over the input"));
        }
        if path.is_dir() || is_standard_input(path) {
            return Err(refuse("needs the name of a file"));
        }
        let target = resolved(path).ok_or_else(|| refuse("names a folder that does not exist"))?;
        if let Some((other, _)) = taken.iter().find(|(_, earlier)| *earlier == target) {
            return Err(refuse(&format!("would write over the file of {other}")));
        }
        taken.push((flag, target));
    }
    Ok(())
}

/// Opening anything else, such as a named pipe, could block or use it up.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// The one name of a file that need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })
}
