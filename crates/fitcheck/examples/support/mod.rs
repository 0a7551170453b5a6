//! Where the examples find their data and leave their pictures, whatever the working folder.

use std::fs;
use std::path::{Path, PathBuf};

use fitcheck::prelude::*;

fn checkout() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package)
}

/// The path of a file in `datasets/`.
pub(crate) fn dataset(name: &str) -> PathBuf {
    checkout().join("datasets").join(name)
}

/// Writes `target/plots/NAME.svg` and `NAME.png`.
pub(crate) fn save(name: &str, figure: Figure) -> Result<()> {
    let folder = checkout().join("target").join("plots");
    fs::create_dir_all(&folder).map_err(|cause| Error::io(&folder, &cause))?;
    figure.save(folder.join(format!("{name}.svg")))?;
    figure.save(folder.join(format!("{name}.png")))?;
    println!("Drew {}.{{svg,png}}", folder.join(name).display());
    Ok(())
}
