//! Uses fitcheck as a stranger would: from outside the checkout, a crate at a time.
//!
//! Each program is the example in its crate's README. It is built once against the packaged
//! crates, and once against the last commit through a git URL.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tidy::{Package, published};
use crate::{output_of, root};

const COMMAND: &str = "fitcheck-cli";

pub(crate) fn run() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (packages, url) = (published()?, format!("file://{}", root().canonicalize()?.display()));

    output_of(cargo(root()).args(["package", "--workspace", "--locked", "--allow-dirty"]))?;
    let mut patches = String::from("[patch.crates-io]\n");
    for package in &packages {
        let folder = unpack(package, outside.path())?;
        patches += &format!("{} = {{ path = {:?} }}\n", package.name, folder);
    }
    let version = format!("version = {:?}", packages[0].version);
    run_programs(&packages, &outside.path().join("packaged"), &version, &patches)?;
    run_programs(&packages, &outside.path().join("git"), &format!("git = {url:?}"), "")?;

    let mut install = cargo(outside.path());
    output_of(install.args(["install", "--locked", "--git", &url, COMMAND, "--root", "."]))?;
    let mut check = Command::new(outside.path().join("bin/fitcheck"));
    check.current_dir(outside.path()).arg("check").arg(root().join("datasets/penguins.csv"));
    let verdict = output_of(check.args([
        "body_mass_g ~ flipper_length_mm + species",
        "--html",
        "report.html",
    ]))?;
    let page = fs::read_to_string(outside.path().join("report.html"))?;
    ensure!(page.contains("<svg") && page.contains("speciesGentoo"), "the page lacks its content");
    println!(
        "installed command: {}",
        String::from_utf8(verdict)?.lines().next().context("no verdict")?
    );
    Ok(())
}

fn target() -> PathBuf {
    root().join("target/smoke")
}

/// All builds share a target folder, so that the dependencies are compiled once.
fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).arg("--quiet").env("CARGO_TARGET_DIR", target());
    cargo
}

fn unpack(Package { name, version, .. }: &Package, outside: &Path) -> Result<PathBuf> {
    let archive = target().join(format!("package/{name}-{version}.crate"));
    output_of(Command::new("tar").arg("-xzmf").arg(archive).current_dir(outside))?;
    let folder = outside.join(format!("{name}-{version}"));
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        ensure!(folder.join(file).is_file(), "the package {name} lacks {file}");
    }
    Ok(folder)
}

/// Builds and runs a program on each library, and one on the facade without its features.
fn run_programs(packages: &[Package], folder: &Path, source: &str, patches: &str) -> Result<()> {
    let libraries =
        packages.iter().map(|package| package.name.as_str()).filter(|&name| name != COMMAND);
    let mut programs = Vec::new();
    for (library, has_defaults) in libraries.map(|name| (name, true)).chain([("fitcheck", false)]) {
        let program = format!("{}-{library}", if has_defaults { "on" } else { "on-bare" });
        let readme = fs::read_to_string(root().join("crates").join(library).join("README.md"))?;
        let code = readme.split("```").find_map(|block| block.strip_prefix("rust"));
        let code = code.with_context(|| format!("the README of {library} has no example"))?;
        let arrays = if code.contains("ndarray::") { "ndarray = \"0.17\"" } else { "" };
        let manifest = format!(
            "[package]\nname = {program:?}\nedition = \"2024\"\n\n[dependencies]\n\
             {library} = {{ {source}, default-features = {has_defaults} }}\n{arrays}\n"
        );
        fs::create_dir_all(folder.join(&program).join("src"))?;
        fs::write(folder.join(&program).join("Cargo.toml"), manifest)?;
        fs::write(folder.join(&program).join("src/main.rs"), code)?;
        programs.push(program);
    }
    let workspace = format!("[workspace]\nresolver = \"3\"\nmembers = {programs:?}\n\n{patches}");
    fs::write(folder.join("Cargo.toml"), workspace)?;
    for program in programs {
        // Built alone, it gets no feature that only its neighbours ask for.
        output_of(cargo(folder).args(["run", "--package", &program]))?;
        println!("{}: {program} runs", folder.file_name().unwrap_or_default().display());
    }
    Ok(())
}
