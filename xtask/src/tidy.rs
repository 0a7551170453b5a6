//! Checks that each crate uses only the layers below it.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::{output_of, root};

/// Each published crate, and the others that it may use. The `fitcheck-` is left off.
const LAYERS: [(&str, &[&str]); 10] = [
    ("core", &[]),
    ("table", &["core"]),
    ("formula", &["core", "table"]),
    ("preprocess", &["core"]),
    ("models", &["core", "table", "formula", "preprocess"]),
    ("validate", &["core"]),
    ("plot", &["core", "table", "formula", "preprocess", "models", "validate"]),
    ("report", &["core", "table", "formula", "preprocess", "models", "validate", "plot"]),
    (
        "fitcheck",
        &["core", "table", "formula", "preprocess", "models", "validate", "plot", "report"],
    ),
    ("cli", &["fitcheck"]),
];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    publish: Option<Vec<String>>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

/// The crates of the workspace that are meant for users.
pub(crate) fn published() -> Result<Vec<Package>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["metadata", "--no-deps", "--format-version", "1"]);
    let metadata: Metadata = serde_json::from_slice(&output_of(&mut cargo)?)?;
    Ok(metadata.packages.into_iter().filter(|package| package.publish.is_none()).collect())
}

pub(crate) fn run() -> Result<()> {
    let packages = published()?;
    for Package { name, dependencies, .. } in &packages {
        let layer = LAYERS.iter().find(|(layer, _)| *layer == name.trim_start_matches("fitcheck-"));
        let (_, allowed) = layer.with_context(|| format!("{name} has no layer; give it one"))?;
        // Tests and examples may reach upward, since users never build them.
        let shipped = dependencies.iter().filter(|used| used.kind.as_deref() != Some("dev"));
        for used in shipped.map(|used| &used.name).filter(|used| used.starts_with("fitcheck")) {
            let is_below = allowed.contains(&used.trim_start_matches("fitcheck-"));
            ensure!(
                is_below,
                "{name} uses {used}, which is not below it; see docs/architecture.md"
            );
        }
    }
    println!("All {} crates use only the layers below them.", packages.len());
    Ok(())
}
