//! Running the peers, in their own virtual environment, on a workload's data.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fitcheck::output::write_file;
use fitcheck_benches::{Inputs, Workload, root};
use serde::{Deserialize, Serialize};

/// What one configuration of a peer did.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    pub(super) peer: String,
    pub(super) seconds: f64,
    pub(super) answer: Vec<f64>,
}

fn folder() -> PathBuf {
    root().join("target/compare")
}

fn python() -> PathBuf {
    folder().join("venv/bin/python")
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Installs the pinned peers, unless they are there.
pub(super) fn install() -> Result<()> {
    if !python().exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(folder().join("venv")))?;
    }
    let pins = root().join("benches/peers/requirements.txt");
    run(Command::new(python()).args(["-m", "pip", "install", "--quiet", "-r"]).arg(pins))?;
    Ok(())
}

/// Times every configuration that is not outrun by one that agrees with `ours`,
/// or with `reuse` recalls the last times if there are any.
pub(super) fn time(
    workload: &Workload,
    inputs: &Inputs,
    ours: &[f64],
    reuse: bool,
) -> Result<Vec<Timing>> {
    let record = format!("{}-{}.json", workload.name.replace('/', "-"), inputs.y.len());
    let record = folder().join(record);
    if !(reuse && record.exists()) {
        let data = folder().join("data");
        export(workload, inputs, ours, &data)?;
        let mut script = Command::new(python());
        script.arg(root().join("benches/peers/run.py")).arg(&data).env("PYTHONWARNINGS", "ignore");
        run(script.arg(&record))?;
        fs::remove_dir_all(data)?;
    }
    Ok(serde_json::from_slice(&fs::read(record)?)?)
}

fn export(workload: &Workload, inputs: &Inputs, ours: &[f64], folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let about = serde_json::json!({
        "task": workload.task,
        "tolerance": workload.goal.map(|goal| goal.tolerance),
        "file": inputs.file,
        "layout": format!("{:?}", workload.shape.layout),
        "has_classes": inputs.has_classes(),
        "weighted": inputs.weights.is_some(),
    });
    fs::write(folder.join("about.json"), about.to_string())?;
    let write = |name: &str, values: &mut dyn Iterator<Item = f64>| {
        write_file(&folder.join(name).with_extension("f64"), |file| {
            file.write_all(&values.flat_map(f64::to_le_bytes).collect::<Vec<_>>())
        })
    };
    write("answer", &mut ours.iter().copied())?;
    write("x", &mut inputs.x().iter().copied())?;
    write("y", &mut inputs.y.iter().copied())?;
    write("weights", &mut inputs.weights.iter().flatten().copied())?;
    write("groups", &mut inputs.groups.iter().map(|&group| group as f64))?;
    let tests = inputs.test_rows()?;
    write("tests", &mut tests.iter().flatten().map(|&row| row as f64))?;
    let mut end = 0.0;
    write(
        "ends",
        &mut tests.iter().map(|test| {
            end += test.len() as f64;
            end
        }),
    )?;
    Ok(())
}
